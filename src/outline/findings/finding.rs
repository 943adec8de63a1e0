//! A group, with the fate of each member.

use std::collections::BTreeSet;

use super::cost::Cost;
use super::fate::{Fate, Verdict};
use crate::outline::hazard::Hazard;
use crate::outline::plan::Merge;
use crate::similar::Candidate;
use crate::wording::counted;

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
    /// The `size` policy's own number for it, which is the same in each run.
    pub(crate) id: usize,
    /// Two or more, of one length and in module order.
    pub members: Vec<Member>,
    /// The last estimate, if the group came that far.
    pub cost: Option<Cost>,
    /// If it is outlined: how many groups go before it.
    pub turn: Option<usize>,
    /// If it is outlined: how.
    pub merge: Option<Box<Merge>>,
    /// What LLVM 22 gets wrong in the members that are outlined, the gravest first.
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
