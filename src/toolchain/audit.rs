//! Finding out what `opt` gets wrong in a module.

use std::sync::Arc;

use super::compare::OptRun;
use super::llvm::Llvm;
use super::process::Cancel;
use crate::outline::{Choices, Explained, Options, Policy, Progress, Survey};
use crate::pair::{Cause, Pair};
use crate::syntax::Document;
use crate::transform::{Blame, Outline, Transform, blame};
use crate::wording::counted;

/// A run of LLVM's outliner, verified and validated.
#[derive(Clone, Debug)]
pub struct Audit {
    /// What the `llvm` policy makes of the module. The faults name its findings.
    pub survey: Arc<Survey>,
    /// The run.
    pub opt: OptRun,
    /// What is wrong or not proved, the gravest first.
    pub faults: Vec<Blame>,
}

impl Llvm {
    /// Runs `opt -passes=iroutliner` with the flags that match `options`, and traces each fault in its result.
    pub fn audit(
        &self,
        document: &Document,
        options: &Options,
        progress: &Progress,
        cancel: &Cancel,
    ) -> anyhow::Result<Audit> {
        let options =
            Options { policy: Policy::Llvm, choices: Choices::default(), explained: Explained::All, ..*options };
        let survey = Arc::new(Survey::new(document, &options, progress)?);
        progress.begin("running opt -passes=iroutliner", 0)?;
        let opt = self.run_opt(&Outline::winners(&*survey).counterpart().map_err(anyhow::Error::msg)?, cancel)?;
        progress.begin("validating its result", 0)?;
        let faults = blame(&survey, &Pair::new(document.clone(), opt.document.clone()), &opt.faults);
        Ok(Audit { survey, opt, faults })
    }
}

impl Audit {
    /// The outcome in a sentence or two: the gravest fault with its group and its phase, or that there is none.
    pub fn summary(&self) -> String {
        let Some(fault) = self.faults.first() else {
            return format!(
                "LLVM's outliner makes {}, and its result is proved right.",
                counted(self.opt.added.len(), "function")
            );
        };
        let more = match self.faults.len() - 1 {
            0 => String::new(),
            count => format!(" There {} {}.", if count == 1 { "is" } else { "are" }, counted(count, "more fault")),
        };
        self.describe(fault) + &more
    }

    /// One of the faults in a few sentences.
    pub fn describe(&self, fault: &Blame) -> String {
        let what = match fault.cause {
            Cause::Invalid => "is invalid IR",
            Cause::Behaviour => "is wrong",
            Cause::Attribute | Cause::Legality => "might go wrong",
            Cause::Unmatched => "could not be proved right",
        };
        let group = fault.group.map(|group| {
            let finding = &self.survey.findings()[group];
            let place = self.survey.whereabouts(finding.representative().candidate);
            format!(" It comes from the group of {}, at {place}.", finding.extent())
        });
        let bug = fault.hazard.map_or("No known bug explains it".into(), |hazard| hazard.warning());
        format!("LLVM's result {what}: {}.{} {bug}.", fault.message, group.unwrap_or_default())
    }
}
