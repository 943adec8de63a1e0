//! What became of a function, and of a pair.

use crate::ir::Inst;
use crate::legality::Barrier;
use crate::similar::Illegal;
use crate::syntax::Global;

/// Why a function is merged with no other.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Refusal {
    /// It fails the verifier.
    Broken,
    /// The user ruled it out, or some of its code.
    Excluded,
    /// It gives up no code.
    Host(Barrier),
    /// It is compiled for speed, or a profile marks it.
    Hot,
    /// Its header has something that a merged function is not known to keep: "it …".
    Header(&'static str),
    /// This instruction cannot move to another function.
    Instruction(Inst, Illegal),
}

/// The end of a pair of functions that were aligned.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Fate {
    /// The two become one.
    Merged,
    /// That costs as much as it saves, or more.
    Unprofitable,
    /// This one of the two saves more with another partner.
    Taken(Global),
    /// One of them would need a much larger stack frame.
    Frame,
    /// A tail call that must remain one might not.
    TailCall,
    /// Linking showed that it does harm.
    Spared,
    /// The result was not proved right.
    FailedCheck,
}
