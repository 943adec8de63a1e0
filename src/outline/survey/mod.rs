//! All that a policy found and decided, before anything is rewritten.

mod choices;
mod cost;
mod explain;
mod fate;
mod measuring;
mod narration;
mod progress;
mod remarks;
mod report;
mod rewrite;
mod why;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use self::choices::{Choice, Choices, GroupKey, MemberKey, Overrides};
pub use self::cost::{Cost, CostItem};
pub use self::fate::{Fate, Verdict};
pub use self::measuring::{Bytes, Measure};
pub use self::narration::phases;
pub use self::progress::{Cancelled, Progress};
pub use self::rewrite::DryRunError;
pub use self::why::{AlignedRow, Comparison};
use super::plan::Merge;
use super::{Barrier, Hazard, Options, llvm};
use crate::ir::{Function, Linkage};
use crate::legality::Legality;
use crate::similar::{Candidate, Sequence, Tokens, Whereabouts, Window};
use crate::syntax::Document;
use crate::trace::counted;

/// What a policy works from.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub document: &'a Document,
    pub options: &'a Options,
    pub rules: &'a Legality<'a>,
    pub tokens: &'a dyn Tokens,
    pub sequence: &'a Sequence,
    pub progress: &'a Progress<'a>,
}

impl Search<'_> {
    /// Why a function gives up no code. Another copy of a `linkonce_odr` one may be the one that is linked.
    pub fn barrier(self, function: &Function, allows_linkonce_odr: bool) -> Option<Barrier> {
        let is_copy = function.header.linkage == Linkage::LinkonceOdr && !allows_linkonce_odr;
        match self.rules.host(function).barrier() {
            asked @ Some(Barrier::OptNone | Barrier::NoOutline) => asked,
            other => is_copy.then_some(Barrier::LinkonceOdr).or(other),
        }
    }
}

/// A candidate and its fate.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct Member {
    pub candidate: Candidate,
    pub fate: Fate,
}

/// A group, and what the policy made of it.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    /// Two or more, of one length and in module order.
    pub members: Vec<Member>,
    /// The last estimate, if the group came that far.
    pub cost: Option<Cost>,
    /// If it is outlined: how many groups go before it.
    pub turn: Option<usize>,
    /// If it is outlined: how.
    pub merge: Option<Box<Merge>>,
    /// What LLVM 22 gets wrong in the members that are outlined.
    pub hazards: Vec<Hazard>,
}

impl Finding {
    /// How many instructions each member has.
    pub fn length(&self) -> u32 {
        self.members[0].candidate.len
    }

    /// Its size in words: "7 instructions in 3 places".
    pub fn extent(&self) -> String {
        format!("{} in {}", counted(self.length() as usize, "instruction"), counted(self.members.len(), "place"))
    }

    /// The members' places.
    pub fn candidates(&self) -> impl ExactSizeIterator<Item = Candidate> + Clone + '_ {
        self.members.iter().map(|member| member.candidate)
    }

    /// The places of the members that have this fate.
    pub fn with_fate(&self, fate: Fate) -> impl Iterator<Item = Candidate> + Clone + '_ {
        self.members.iter().filter(move |member| member.fate == fate).map(|member| member.candidate)
    }

    /// The places of the members that are outlined, or of all if none is.
    pub fn regions(&self) -> impl Iterator<Item = Candidate> + Clone + '_ {
        self.members.iter().filter(|it| it.fate == Fate::Outlined || self.merge.is_none()).map(|it| it.candidate)
    }

    /// The estimated gain.
    pub fn gain(&self) -> Option<i64> {
        self.cost.as_ref().map(Cost::gain)
    }

    /// All that LLVM 22 gets wrong here, be it in members that are outlined or in those that were dropped for it.
    pub fn all_hazards(&self) -> BTreeSet<Hazard> {
        let refused = self.members.iter().filter_map(|member| match member.fate {
            Fate::Unsound { hazard, .. } => Some(hazard),
            _ => None,
        });
        refused.chain(self.hazards.iter().copied()).collect()
    }

    /// The member whose fate speaks for the group.
    pub fn representative(&self) -> Member {
        self.members.iter().copied().min_by_key(|member| member.fate.verdict()).unwrap_or(self.members[0])
    }

    /// What became of the group as a whole.
    pub fn verdict(&self) -> Verdict {
        self.representative().fate.verdict()
    }
}

/// Every group of a module, with the fate of every candidate.
#[derive(Debug)]
pub struct Survey {
    document: Document,
    options: Options,
    sequence: Sequence,
    findings: Vec<Finding>,
    /// By start: the end of each outlined candidate, and the index of its finding.
    outlined: BTreeMap<u32, (u32, usize)>,
}

impl Survey {
    /// Finds the groups of `document` and decides on each. Functions that do not parse are passed over.
    pub fn new(document: &Document, options: &Options, progress: &Progress) -> Result<Self, Cancelled> {
        progress.begin("reading functions", 0)?;
        let rules = Arc::new(Legality::for_outlining(document));
        let tokens = options.tokens_under(document, || rules.clone());
        let sequence = Sequence::new(document, &*tokens);
        progress.begin("finding repeats", 0)?;
        let search = Search { document, options, rules: &rules, tokens: &*tokens, sequence: &sequence, progress };
        let findings = match options.policy {
            super::Policy::Size => super::size::decide(search)?,
            super::Policy::Llvm => llvm::decide(search)?,
        };
        let (document, options) = (document.clone(), options.clone());
        let mut survey = Self { document, options, sequence, findings, outlined: BTreeMap::new() };
        survey.rank();
        Ok(survey)
    }

    /// The items behind the `size` policy's estimates, for calibrating them.
    #[doc(hidden)]
    pub fn tally(&self) -> Result<super::Tally, Cancelled> {
        let (document, options, sequence) = (&self.document, &self.options, &self.sequence);
        let (rules, progress) = (&Arc::new(Legality::for_outlining(document)), &Progress::default());
        let tokens = &*options.tokens_under(document, || rules.clone());
        super::size::tally(Search { document, options, rules, tokens, sequence, progress })
    }

    fn rank(&mut self) {
        self.findings.sort_by_cached_key(|finding| {
            let covered = finding.length() as usize * finding.members.len();
            (finding.turn.unwrap_or(usize::MAX), Reverse((finding.gain(), covered)), finding.members[0].candidate)
        });
        let winners = self.findings.iter().enumerate().take_while(|(_, finding)| finding.turn.is_some());
        self.outlined = winners
            .flat_map(|(index, finding)| finding.with_fate(Fate::Outlined).map(move |it| (it.start, (it.end(), index))))
            .collect();
    }

    /// The module that was surveyed.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The settings that it was surveyed with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// How the policy sees the instructions. Under some policies, this takes a walk over the functions' headers.
    pub fn tokens(&self) -> Box<dyn Tokens + '_> {
        self.options.tokens(&self.document)
    }

    /// The instructions that candidates are ranges of.
    pub fn sequence(&self) -> &Sequence {
        &self.sequence
    }

    /// The groups: those that are outlined, in their turn, and then the others by gain.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The groups that are outlined.
    pub fn winners(&self) -> &[Finding] {
        &self.findings[..self.findings.partition_point(|finding| finding.turn.is_some())]
    }

    /// For each group, the index of the one that it is only a part of, or else its own. That is the winner which holds
    /// all that it lost, or the longest group with members that end in the same places.
    pub fn heads(&self) -> Vec<usize> {
        let winner_over = |index: usize| {
            let Member { candidate, fate: Fate::Taken(rival) } = self.findings[index].representative() else {
                return None;
            };
            (rival.start <= candidate.start && candidate.end() <= rival.end()).then(|| self.outlined_at(rival.start))?
        };
        let head = |(index, longest): (usize, usize)| match self.findings[index].turn {
            Some(_) => index,
            None => winner_over(index).or_else(|| winner_over(longest)).unwrap_or(longest),
        };
        crate::similar::heads(self.findings.iter().map(Finding::candidates)).into_iter().enumerate().map(head).collect()
    }

    /// The index of the group that outlines the instruction at `position`.
    pub fn outlined_at(&self, position: u32) -> Option<usize> {
        let (_, &(end, finding)) = self.outlined.range(..=position).next_back()?;
        (position < end).then_some(finding)
    }

    /// The members that overlap `range`, each with the index of its group, in the order of the groups.
    pub fn overlapping(&self, range: Candidate) -> impl Iterator<Item = (usize, Member)> + '_ {
        let members =
            self.findings.iter().enumerate().flat_map(|(index, it)| it.members.iter().map(move |&it| (index, it)));
        members.filter(move |(_, member)| member.candidate.overlaps(range))
    }

    /// The instructions of a candidate.
    pub fn window(&self, candidate: Candidate) -> Window<'_> {
        self.sequence.window(candidate)
    }

    /// Where a candidate lies.
    pub fn whereabouts(&self, candidate: Candidate) -> Whereabouts {
        Whereabouts::of(&self.document, self.window(candidate))
    }

    /// What [`Choices`] know a group by.
    pub fn key(&self, finding: &Finding) -> GroupKey {
        GroupKey::of(&self.document, &*self.tokens(), self.window(finding.members[0].candidate))
    }

    /// The same for many groups.
    pub fn keys<'a>(&'a self, findings: impl Iterator<Item = &'a Finding>) -> impl Iterator<Item = GroupKey> {
        let tokens = self.tokens();
        findings.map(move |finding| GroupKey::of(&self.document, &*tokens, self.window(finding.members[0].candidate)))
    }

    /// What they know its members by.
    pub fn member_keys(&self, finding: &Finding) -> Vec<MemberKey> {
        MemberKey::all(&self.document, finding.candidates().map(|member| self.window(member)))
    }

    /// The name that a group's function gets, unless the module has that name already.
    pub fn outlined_as(&self, finding: &Finding) -> Option<String> {
        finding.turn.map(|turn| format!("@{}{turn}", super::merge::NAME))
    }
}
