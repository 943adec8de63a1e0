//! What happened to one group, as growth and selection record it when they are asked to watch that group.

use std::collections::BTreeMap;

use crate::ir::Value;
use crate::similar::Candidate;

/// How one group came about, and what it met. Amounts are in whole bytes.
pub struct GroupHistory {
    /// For each region that was asked about: its operands, in the order of their elements.
    pub operands: BTreeMap<Candidate, Vec<(Value, EncodedOperand)>>,
    pub stages: Vec<GrowthStage>,
    /// Its place among the groups that pay, from 0, unless it does not pay.
    pub rank: Option<usize>,
    /// How many groups pay.
    pub competitors: usize,
    pub is_forced: bool,
    pub events: Vec<SelectionEvent>,
}

/// What an operand is to matching.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EncodedOperand {
    Constant,
    /// A register that the region has not mentioned before.
    New,
    /// The region last mentioned it this many elements back.
    Back(u32),
}

/// A run of growth between two splits.
pub struct GrowthStage {
    /// What its members agreed on at the split that began it.
    pub origin: StageStart,
    /// The instruction of the group's first member at which that split happened.
    pub at: Candidate,
    /// How many members it began with.
    pub places: usize,
    /// How many instructions they had at its end.
    pub instructions: u32,
    /// The gain at its best length, if any length paid.
    pub gain: Option<i64>,
    pub ending: StageEnd,
}

/// How a [`GrowthStage`] began.
#[derive(Clone, Copy)]
pub enum StageStart {
    SameOperation,
    SameDataFlow,
    SameConstant,
    /// Their constants differ, and are passed in.
    LiftedConstant,
}

/// Why a [`GrowthStage`] ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StageEnd {
    /// Its members differ, or come to code that matches nothing.
    Split,
    /// Fewer than two members are left.
    TooFew,
    /// It has too many parameters or exits.
    TooWide,
    /// It is only the end of a longer repeat.
    Suffix,
}

/// Something that happened to the group in selection.
pub enum SelectionEvent {
    /// It asked for this many regions. The gain is less what its rivals would lose.
    Proposed { regions: usize, gain: i64, contests: Vec<Contest> },
    /// It got them.
    Accepted { regions: usize },
    /// A later group took this region, which had saved so much.
    Displaced { region: Candidate, saving: i64, by: Rival },
    /// When all had had their turn, it still paid with this many regions.
    Confirmed { regions: usize, gain: i64 },
}

/// A region that the group wanted while another held some of its code.
pub struct Contest {
    pub region: Candidate,
    pub holder: Rival,
    /// What the group would save there.
    pub saving: i64,
    /// What the holders would lose, unless one is forced.
    pub loss: Option<i64>,
    pub is_won: bool,
}

/// Another group.
#[derive(Clone, Copy)]
pub struct Rival {
    /// Its `Finding::id`.
    pub id: usize,
    pub instructions: u32,
    pub places: usize,
}
