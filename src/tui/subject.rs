//! The transformation that a screen is about. Nothing that takes one knows which it is.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};

use super::jobs::Control;
use crate::syntax::Document;
use crate::trace::Trace;
use crate::transform::{self, Applied, Dropped, Transform};
use crate::wording::listed;
use crate::workspace::names::{capitalised, readable};
use crate::workspace::{Notice, title};

/// What is stepped through, accepted, measured, compared or exported.
#[derive(Clone)]
pub struct Subject {
    pub transform: Arc<dyn Transform>,
    /// The bytes that it saves, once they are measured.
    pub saved: Arc<OnceLock<i64>>,
}

/// What a subject gives.
#[derive(Clone)]
pub struct Transformed {
    /// The module, which is validated.
    pub document: Document,
    /// A sentence on each part that is not in it.
    pub dropped: Vec<Notice>,
}

impl Subject {
    pub fn new(transform: impl Transform + 'static) -> Self {
        Self { transform: Arc::new(transform), saved: Arc::default() }
    }

    /// Applies all parts that pass their check. It is an error if none does.
    pub fn apply(&self, control: &Control, trace: &mut Trace) -> Result<Transformed> {
        let Applied { document, dropped, .. } = transform::run(&*self.transform, &control.progress(), trace)?;
        let hosts = self.transform.hosts_by_part();
        let describe = |Dropped { part, reason }: &Dropped| {
            let mut names: Vec<_> = hosts[*part].iter().map(|&host| title(self.transform.input(), host)).collect();
            names.dedup();
            let (input, text) = (self.transform.input(), readable(&reason.to_string()));
            let function = hosts[*part].first().map(|&host| input.pool.spelling(input.name(host)).into());
            Notice { text: format!("The code of {} stays: {text}", listed(names.into_iter())), function }
        };
        match &dropped[..] {
            [only] if hosts.len() == 1 => bail!(capitalised(&only.reason.to_string())),
            [_, ..] if dropped.len() == hosts.len() => {
                bail!(Vec::from_iter(dropped.iter().map(|it| describe(it).text)).join("\n"))
            }
            _ => Ok(Transformed { document, dropped: dropped.iter().map(describe).collect() }),
        }
    }
}
