//! What became of a candidate, and why.

use crate::analysis::Site;
use crate::ir::{Block, Inst, Value};
use crate::legality::{Barrier, Reason, Violation};
use crate::outline::hazard::Hazard;
use crate::similar::Candidate;

/// The end of one candidate. Instructions and blocks are those of its own function.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Fate {
    Outlined,
    /// The user ruled it out.
    Excluded,
    /// It is a call and a branch, which is what would replace it.
    CallAndBranch,
    AddressTaken(Block),
    Host(Barrier),
    /// Its function fails the verifier.
    BrokenHost,
    /// It overlaps this member of its own group.
    Overlap(Candidate),
    /// It holds an instruction that the policy matches but does not move, for this reason.
    Instruction(Inst, &'static str),
    /// This instruction of it, or this phi after it, breaks a rule of legality.
    #[strum(serialize = "instruction")]
    Illegal(Inst, Reason),
    /// No other member is left.
    Alone,
    /// A leading phi has a second edge from outside, from this block.
    PhiEdges {
        phi: Inst,
        from: Block,
    },
    /// It starts or ends between two phis of one block.
    AmongPhis(Inst),
    /// A block other than its first is entered from outside.
    SideEntry {
        from: Block,
        to: Block,
    },
    /// Only it uses this `alloca`, which extraction would take along.
    OwnsAlloca(Inst),
    /// A phi after it takes, on an edge from it, a value that it never mentions.
    ExitPhi {
        phi: Inst,
        value: Value,
    },
    /// This block of it is hot, by a profile or by the loops around it.
    Hot(Block),
    /// A call in its place would save nothing.
    Costly,
    /// It needs other values back than the members that gain more.
    OtherOutputs,
    /// Compiling showed that it saves nothing.
    Measured,
    /// The result of outlining the group was not proved right.
    FailedCheck,
    /// It would pay, but other groups held its code when its turn came.
    #[strum(serialize = "outbid")]
    Outranked,
    /// The group costs as much as it saves, or more.
    Unprofitable,
    /// It overlaps this candidate, which another group outlined first.
    Taken(Candidate),
    /// The group would have paid, but not with the members that are left.
    NoLongerPays,
    /// Outlining it would be wrong, because of this instruction, or because it differs from this member.
    Unsound {
        hazard: Hazard,
        at: Option<Inst>,
        unlike: Option<Candidate>,
    },
}

/// Fates, as coarse as a filter needs them. A group has the first verdict that any of its members has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
pub enum Verdict {
    Outlined,
    Excluded,
    Unsound,
    Unprofitable,
    Overlapped,
    Refused,
    Alone,
}

impl Fate {
    /// The fate of a candidate that starts with `first` and breaks a rule.
    pub(crate) fn of_violation(Violation { reason, site }: Violation, first: Inst) -> Self {
        match (reason, site) {
            (Reason::Host(barrier), _) => Self::Host(barrier),
            (_, Site::Inst(inst)) => Self::Illegal(inst, reason),
            _ => Self::Illegal(first, reason),
        }
    }

    /// The rule's name in reports.
    pub fn rule(self) -> &'static str {
        self.into()
    }

    /// Its coarse kind.
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Outlined => Verdict::Outlined,
            Self::Excluded => Verdict::Excluded,
            Self::Unsound { .. } => Verdict::Unsound,
            Self::Unprofitable | Self::NoLongerPays | Self::Costly | Self::Measured => Verdict::Unprofitable,
            Self::Overlap(_) | Self::Taken(_) | Self::Outranked => Verdict::Overlapped,
            Self::Alone => Verdict::Alone,
            _ => Verdict::Refused,
        }
    }

    /// The instruction, block or edge behind it.
    pub fn site(self) -> Option<Site> {
        match self {
            Self::AddressTaken(block) | Self::Hot(block) => Some(Site::Block(block)),
            Self::SideEntry { from, to } => Some(Site::Edge(from, to)),
            Self::Instruction(inst, _)
            | Self::Illegal(inst, _)
            | Self::PhiEdges { phi: inst, .. }
            | Self::AmongPhis(inst)
            | Self::OwnsAlloca(inst)
            | Self::ExitPhi { phi: inst, .. } => Some(Site::Inst(inst)),
            Self::Unsound { at, .. } => at.map(Site::Inst),
            _ => None,
        }
    }

    /// The other candidate behind it.
    pub fn rival(self) -> Option<Candidate> {
        match self {
            Self::Overlap(rival) | Self::Taken(rival) => Some(rival),
            Self::Unsound { unlike, .. } => unlike,
            _ => None,
        }
    }
}
