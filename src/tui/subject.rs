//! The transformation that a screen is about.

use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::jobs::Control;
use crate::outline::{DryRunError, Survey};
use crate::syntax::{Document, Global};
use crate::trace::{Step, Trace, counted};
use crate::workspace::{Excerpt, MarkedRegion, Marks};

/// What is stepped through, accepted, measured, compared or exported.
#[derive(Clone)]
pub enum Subject {
    Region(MarkedRegion),
    Group(Group),
}

/// One finding of a survey.
#[derive(Clone)]
pub struct Group {
    pub survey: Arc<Survey>,
    pub index: usize,
    /// For each finding, the bytes that it was measured to save.
    pub saved: Arc<[OnceLock<i64>]>,
}

/// A transformation that was recorded.
pub struct Walk {
    /// What it does, as in "extract @scan.loop".
    pub title: String,
    /// Its phases, of which there is at least one.
    pub steps: Vec<Step>,
    /// The ranges that it starts from, unless it takes whole blocks.
    pub ranges: Vec<Excerpt>,
    /// The module that it gives, or why that is not to be used.
    pub result: Result<Document, String>,
}

impl Group {
    /// The functions that its members are in.
    pub fn hosts(&self) -> Vec<Global> {
        let members = self.survey.findings()[self.index].candidates();
        let mut hosts: Vec<_> = members.map(|member| self.survey.window(member).body.global).collect();
        hosts.dedup();
        hosts
    }
}

impl Subject {
    /// What the history calls it.
    pub fn title(&self) -> String {
        match self {
            Self::Region(region) => region.title(),
            Self::Group(Group { survey, index, .. }) => {
                format!("outline a group of {}", counted(survey.findings()[*index].length() as usize, "instruction"))
            }
        }
    }

    /// The module that it gives, which is checked.
    pub fn apply(&self) -> Result<Document> {
        match self {
            Self::Region(region) => region.extract(),
            Self::Group(group) => Ok(group.survey.dry_run(group.index, &Default::default(), &mut Trace::off())?),
        }
    }

    /// The same, phase by phase.
    pub fn record(&self, control: &Control) -> Result<Walk> {
        let mut trace = Trace::recording();
        let (result, ranges) = match self {
            Self::Region(region) => {
                let mut document = region.sheet.document.clone();
                region.eligible()?.apply(&mut document, &mut trace);
                let checked = trace.check(&document).map_err(|mismatch| format!("The result is wrong: {mismatch}"));
                let ranges = match region.marks {
                    Marks::Range(first, last) => vec![Excerpt { global: region.sheet.global, first, last }],
                    Marks::Blocks(_) => Vec::new(),
                };
                (checked.map(|()| document), ranges)
            }
            Self::Group(Group { survey, index, .. }) => {
                let result = match survey.dry_run(*index, &control.progress(), &mut trace) {
                    Err(DryRunError::Cancelled(cancelled)) => return Err(cancelled.into()),
                    result => result.map_err(|error| error.to_string()),
                };
                (result, survey.findings()[*index].regions().map(|region| Excerpt::of(survey.window(region))).collect())
            }
        };
        Ok(Walk { title: self.title(), ranges, steps: trace.into_steps(), result })
    }
}
