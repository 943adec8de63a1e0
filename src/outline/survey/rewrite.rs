//! Carrying a survey out. Nothing here validates its result: the driver in `transform` does.

use super::groups::Survey;
use super::narration::{Narrator, phases};
use crate::outline::findings::{Fate, Finding};
use crate::outline::input::{Choice, Options};
use crate::outline::rewrite::rewrite;
use crate::progress::{Cancelled, Progress};
use crate::syntax::Document;
use crate::trace::{Step, Trace};

impl Survey {
    /// The module with the winners at these indices outlined. A trace tells of the first.
    pub(crate) fn rewrite(&self, winners: &[usize], trace: &mut Trace) -> Document {
        self.rewrite_forced(winners, None, trace)
    }

    /// The same, where the first may have won only by force, and fared otherwise `unforced`.
    fn rewrite_forced(&self, winners: &[usize], unforced: Option<Narrator>, trace: &mut Trace) -> Document {
        let merges: Vec<_> =
            winners.iter().filter_map(|&index| self.findings[index].merge.as_deref().cloned()).collect();
        let mut document = self.document.clone();
        match winners.first().filter(|_| trace.is_recording()) {
            Some(&first) => {
                let (narrator, mut rewriting) =
                    (Narrator { survey: self, finding: &self.findings[first] }, Trace::recording());
                narrator.tell_of_choosing(unforced, trace);
                rewrite(&mut document, &self.rules(), &merges, &mut rewriting);
                narrator.retell(rewriting.into_steps(), trace);
            }
            None => _ = rewrite(&mut document, &self.rules(), &merges, trace),
        }
        document
    }

    /// The module with only the group at this index outlined, even if it lost or does not pay; or why it cannot be.
    pub(crate) fn rewrite_alone(
        &self,
        group: usize,
        progress: &Progress,
        trace: &mut Trace,
    ) -> Result<Result<Document, String>, Cancelled> {
        let finding = &self.findings[group];
        if finding.merge.is_some() {
            return Ok(Ok(self.rewrite(&[group], trace)));
        }
        // The policy itself knows best what it would make of the group.
        let choices = self.options.choices.only(self.key(finding), Choice::Force);
        let forced = Self::new(&self.document, &Options { choices, ..self.options.clone() }, progress)?;
        let is_member = |candidate| finding.members.binary_search_by_key(&candidate, |member| member.candidate).is_ok();
        let same = forced.findings.iter().position(|other| other.candidates().any(is_member));
        if let Some(winner) = same.filter(|&index| forced.findings[index].merge.is_some()) {
            return Ok(Ok(forced.rewrite_forced(&[winner], Some(Narrator { survey: self, finding }), trace)));
        }
        let (survey, loser) = same.map_or((self, finding), |index| (&forced, &forced.findings[index]));
        Narrator { survey, finding: loser }.tell_of_choosing(None, trace);
        survey.tell_of_later_hazards(loser, trace);
        Ok(Err(survey.explain(loser, loser.representative())))
    }

    /// A group that is dropped has no phases after `prune`. LLVM goes on with it, so those that it gets wrong are shown.
    fn tell_of_later_hazards(&self, dropped: &Finding, trace: &mut Trace) {
        let (Some(last), hazards) = (trace.last().cloned(), dropped.all_hazards()) else { return };
        for phase in phases(self.options.policy).into_iter().skip_while(|&phase| phase != last.phase).skip(1) {
            let here = hazards.iter().filter(|hazard| hazard.phase() == phase.name);
            let llvm_errs: Vec<_> = here.map(|&hazard| hazard.into()).collect();
            if !llvm_errs.is_empty() {
                let note = "irx-tui has dropped the group by now, but LLVM goes on to this phase.".into();
                trace.record(|| Step { phase, note, llvm_errs, idle: false, ..last.clone() });
            }
        }
    }

    /// Notes that the winners at these indices failed their check, so that no report counts them as outlined.
    /// The others move up, as their functions' numbers have.
    pub fn withdraw(&mut self, failed: &[usize]) {
        if failed.is_empty() {
            return;
        }
        let (count, mut turns) = (self.winners().len(), 0..);
        for (index, finding) in self.findings[..count].iter_mut().enumerate() {
            if failed.contains(&index) {
                let outlined = finding.members.iter_mut().filter(|member| member.fate == Fate::Outlined);
                outlined.for_each(|member| member.fate = Fate::FailedCheck);
                finding.merge = None;
            }
            finding.turn = finding.merge.as_ref().and_then(|_| turns.next());
        }
        self.rank();
    }
}
