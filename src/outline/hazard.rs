//! The ways in which LLVM 22's outliner changes what a program does.

use crate::legality::Reason;
use crate::trace::{LlvmError, Severity};

/// One such way. For some there is a sound form to write; for the others the region stays where it is.
///
/// They are ordered by [`severity`](Self::severity), the gravest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[allow(missing_docs)]
pub enum Hazard {
    NestedConstant,
    ImmediateOperand,

    SwappedArguments,
    UnliftedConstant,
    LiftedExitCode,
    PhiConstant,
    SelectorNumbers,
    MergedSchemes,
    MetadataOperand,
    Frame,

    PoisonFlags,
    HostAttributes,
    HostClass,
    FixedOperand,
    CallShape,
    PinnedCall,
    TailCall,
    Crossing,
    LocalConstant,
    Helper,
    Recursion,
}

impl Hazard {
    /// What LLVM does where it breaks this rule.
    pub(super) fn of(reason: Reason) -> Option<Self> {
        Some(match reason {
            Reason::CannotCross | Reason::CannotPass => Self::Crossing,
            Reason::Unmergeable => Self::PinnedCall,
            Reason::TailCall | Reason::MustTail | Reason::GuardedSlot => Self::TailCall,
            Reason::BlockAddress | Reason::PhiConstant => Self::LocalConstant,
            Reason::OwnFrame
            | Reason::StackPointer
            | Reason::VaStart
            | Reason::ReturnsTwice
            | Reason::Deoptimize
            | Reason::Coroutine
            | Reason::Bundle
            | Reason::UnknownIntrinsic => Self::Frame,
            _ => return None,
        })
    }

    /// What it does to the module.
    pub fn severity(self) -> Severity {
        match self {
            Self::NestedConstant | Self::ImmediateOperand => Severity::InvalidIr,
            Self::SwappedArguments
            | Self::UnliftedConstant
            | Self::LiftedExitCode
            | Self::PhiConstant
            | Self::SelectorNumbers
            | Self::MergedSchemes
            | Self::MetadataOperand
            | Self::Frame => Severity::WrongResult,
            _ => Severity::Risk,
        }
    }

    /// The name of the phase in which LLVM goes wrong.
    pub fn phase(self) -> &'static str {
        match self {
            Self::MetadataOperand | Self::CallShape => "number",
            Self::Frame | Self::PinnedCall => "prune",
            Self::Crossing => "interface",
            Self::UnliftedConstant | Self::ImmediateOperand | Self::FixedOperand => "constants",
            Self::PoisonFlags | Self::HostAttributes | Self::HostClass | Self::Helper => "build",
            Self::NestedConstant | Self::LiftedExitCode => "arguments",
            Self::PhiConstant | Self::LocalConstant => "exit-phis",
            Self::SelectorNumbers | Self::MergedSchemes => "outputs",
            Self::SwappedArguments | Self::TailCall | Self::Recursion => "calls",
        }
    }

    /// What it does there: "LLVM 22 would …".
    pub fn consequence(self) -> &'static str {
        match self {
            Self::NestedConstant => {
                "write invalid IR: it turns a constant into a parameter even inside a constant expression or aggregate"
            }
            Self::ImmediateOperand => "write invalid IR, by passing a parameter where an intrinsic demands a constant",
            Self::SwappedArguments => {
                "pass the operands in the wrong order where one region has `a < b` and another `b > a`"
            }
            Self::UnliftedConstant => "leave a constant in the shared body although the regions differ in it",
            Self::LiftedExitCode => "replace an exit code by the parameter for a constant of the same value",
            Self::PhiConstant => "give a later region's exit phi the first region's constant",
            Self::SelectorNumbers => "number the sets of outputs differently at each exit, and store the wrong set",
            Self::MergedSchemes => "mistake two different sets of outputs for the same, and lose stores",
            Self::PoisonFlags => "apply the first region's flags and metadata to all",
            Self::HostAttributes => "apply the first function's attributes, such as `nounwind`, to all",
            Self::HostClass => "compile all regions for the first function's target, section and instrumentation",
            Self::FixedOperand => {
                "turn an operand that must be constant, or a callee that must be named, into a parameter"
            }
            Self::MetadataOperand => "use the first region's metadata operand for all",
            Self::Frame => "move code that depends on its function's frame",
            Self::CallShape => "give all calls the first one's signature and tail marker",
            Self::PinnedCall => "merge calls that are `convergent`, `noduplicate` or `nomerge`",
            Self::TailCall => {
                "turn a tail call into an ordinary one, so that recursion through it could overflow the stack"
            }
            Self::Crossing => "pass a value of a type that the target does not pass intact",
            Self::LocalConstant => "move a phi whose constant other functions cannot compute",
            Self::Helper => "force `minsize` on code that may then need a helper from a library, or a division",
            Self::Recursion => "leave `norecurse` on functions that the shared one can make recursive",
        }
    }

    /// The whole warning.
    pub fn warning(self) -> String {
        format!("LLVM 22 would {} (phase `{}`)", self.consequence(), self.phase())
    }
}

impl From<Hazard> for LlvmError {
    fn from(hazard: Hazard) -> Self {
        Self { severity: hazard.severity(), text: format!("LLVM 22 would {}.", hazard.consequence()) }
    }
}
