//! A single-entry part of a region: what it would save, what it would cost, and its fate.

use crate::extract::{Plan, Refusal};
use crate::ir::{Block, Inst, Value};

/// The part of a region that one of its blocks dominates. This is what may become a function.
#[derive(Clone, Debug)]
pub struct SubRegion {
    /// The index of the cold block that it grew from.
    pub cold_block: usize,
    /// Its blocks, the header first.
    pub blocks: Vec<Block>,
    /// LLVM's estimate, unless it is ineligible.
    pub cost: Option<Cost>,
    /// What becomes of it.
    pub fate: Fate,
    /// The `N` of `parent.cold.N`, if LLVM accepts it.
    pub number: Option<u32>,
    /// Whether its function would get `minsize`.
    pub min_size: MinSize,
    /// Its extraction, if it is split.
    pub(in crate::split) extraction: Option<Box<Plan>>,
}

/// What becomes of a sub-region. The first of the refusals that applies is given.
#[derive(Clone, PartialEq, Eq, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Fate {
    /// It becomes a function.
    Split,
    /// The function's entry does not reach its header.
    Unreachable,
    /// LLVM's extractor refuses it.
    Ineligible(Refusal),
    /// It has too many inputs, outputs and exit phis.
    TooManyParameters,
    /// The cost model has no size for this instruction.
    InvalidCost(Inst),
    /// Its benefit does not exceed its penalty.
    Unprofitable,
    /// It shares blocks with the sub-region of this index, which was accepted first.
    Overlap(usize),
    /// LLVM splits it, although it grew from a [hot join](super::Cause::HotJoin).
    Hot,
    /// LLVM splits it, although it may not move.
    Unsound(Refusal),
    /// It was accepted, but then the whole function was found cold.
    ColdFunction,
    /// Its result was not proved right, and was dropped. That is a fault of ours.
    FailedCheck,
}

/// Whether a cold function gets `minsize`, as it always does in LLVM.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum MinSize {
    /// It does.
    #[default]
    Added,
    /// It is `optdebug`, and both together are invalid IR.
    OptDebug,
    /// Its code might then call a helper of the compiler's, and it is not known to be linked with one.
    NeedsHelper,
}

/// Benefit against penalty, in LLVM's units of code size. The values are counted before any phase of the extraction.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Cost {
    /// The size of all instructions but the terminators.
    pub benefit: i64,
    /// The items of the penalty, less those that come to nothing.
    pub items: Vec<PenaltyItem>,
    /// The values from outside that it uses.
    pub inputs: Vec<Value>,
    /// Its values that are used outside.
    pub outputs: Vec<Inst>,
    /// The phis after it that have several edges from it. Each becomes an output.
    pub exit_phis: Vec<Inst>,
    /// The blocks outside that it branches to.
    pub exits: Vec<Block>,
}

/// One line of a penalty.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct PenaltyItem {
    pub kind: Penalty,
    pub amount: i64,
}

/// What a penalty is for.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Penalty {
    Threshold,
    Inputs,
    Outputs,
    ExitPhis,
    /// The exits after the first.
    Exits,
    /// A bonus for each block of a sub-region that never returns.
    NoReturn,
}

impl Cost {
    /// The sum of the items.
    pub fn penalty(&self) -> i64 {
        self.items.iter().map(|item| item.amount).sum()
    }

    /// Splitting pays if this is positive.
    pub fn gain(&self) -> i64 {
        self.benefit - self.penalty()
    }

    /// What counts against the limit on parameters.
    pub fn parameters(&self) -> usize {
        self.inputs.len() + self.outputs.len() + self.exit_phis.len()
    }
}
