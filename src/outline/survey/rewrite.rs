//! Carrying a survey out: all of it, or one group.

use super::groups::Survey;
use super::narration::Narrator;
use crate::analysis::Mismatch;
use crate::outline::findings::Finding;
use crate::outline::input::{Cancelled, Choice, Options, Progress};
use crate::outline::merge;
use crate::syntax::Document;
use crate::trace::Trace;

/// Why one group gives no result.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum DryRunError {
    #[error("this group cannot be outlined: {0}")]
    Dropped(String),
    #[error(transparent)]
    Wrong(#[from] Mismatch),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Survey {
    /// The module with all winners outlined, once the checker agrees. A trace tells of the first.
    pub fn outline(&self, trace: &mut Trace) -> Result<Document, Mismatch> {
        self.carry_out(self.winners(), trace)
    }

    /// The module with only the group at this index outlined, even if it lost or does not pay.
    pub fn dry_run(&self, group: usize, progress: &Progress, trace: &mut Trace) -> Result<Document, DryRunError> {
        let finding = &self.findings[group];
        if finding.merge.is_some() {
            return Ok(self.carry_out(std::slice::from_ref(finding), trace)?);
        }
        // The policy itself knows best what it would make of the group.
        let choices = self.options.choices.only(self.key(finding), Choice::Force);
        let forced = Self::new(&self.document, &Options { choices, ..self.options.clone() }, progress)?;
        let is_same = |other: &&Finding| {
            other.candidates().any(|it| finding.members.binary_search_by_key(&it, |member| member.candidate).is_ok())
        };
        match forced.findings.iter().find(is_same) {
            Some(winner) if winner.merge.is_some() => Ok(forced.carry_out(std::slice::from_ref(winner), trace)?),
            other => {
                let (survey, loser) = other.map_or((self, finding), |loser| (&forced, loser));
                Narrator { survey, finding: loser }.tell_of_choosing(trace);
                Err(DryRunError::Dropped(survey.explain(loser, loser.representative())))
            }
        }
    }

    fn carry_out(&self, findings: &[Finding], trace: &mut Trace) -> Result<Document, Mismatch> {
        let merges: Vec<_> = findings.iter().filter_map(|finding| finding.merge.as_deref().cloned()).collect();
        let mut document = self.document.clone();
        match findings.first().filter(|_| trace.is_recording()) {
            Some(finding) => {
                let (narrator, mut rewriting) = (Narrator { survey: self, finding }, Trace::recording());
                narrator.tell_of_choosing(trace);
                merge::rewrite(&mut document, &merges, &mut rewriting);
                narrator.retell(rewriting.into_steps(), trace);
            }
            None => _ = merge::rewrite(&mut document, &merges, trace),
        }
        trace.check(&document)?;
        Ok(document)
    }
}
