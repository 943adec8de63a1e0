//! Why code stays where it is.

use crate::analysis::Site;

/// A rule that code breaks. Its text goes on from the name of what breaks it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Reason {
    #[error("is not selected: the region is empty")]
    Empty,
    #[error("is in a function that {}", .0.predicate())]
    #[strum(transparent)]
    Host(Barrier),
    #[error("is a second entry into the region, and a function has only one")]
    SecondEntry,
    #[error("would be the header, but a pad is entered only by unwinding, never by a call")]
    HeaderIsPad,
    #[error("has its address taken, which would then point into another function")]
    AddressTaken,
    #[error("mentions a `blockaddress`, which invites a jump between functions")]
    BlockAddress,
    #[error("jumps to block addresses, which another function cannot reach")]
    IndirectBranch,
    #[error("allocates memory that would die when the new function returns")]
    Alloca,
    #[error("unwinds out of the region, and an unwind edge cannot become a return code")]
    UnwindsOut,
    #[error("belongs to a funclet, which must stay whole")]
    SplitFunclet,
    #[error("runs in several funclets, and a call can name only one")]
    SeveralFunclets,
    #[error("reads the variable arguments, which belong to this function's frame")]
    VaStart,
    #[error("asks for a type id, and those are numbered function by function")]
    TypeId,
    #[error("would number its selector in the new function, while `eh.typeid.for` numbers the types in this one")]
    Selector,
    #[error("is `convergent` in a function with convergence tokens, and the new call would have none")]
    Convergence,
    #[error("must stay at the top of its function or loop, and the range would put a call above it")]
    Anchored,
    #[error("is a guaranteed tail call, which needs this function's signature and its `ret`")]
    MustTail,
    #[error(
        "is or completes a tail call that may be recursive, and in a new function it would use more stack each time"
    )]
    TailCall,
    #[error("would need a stack slot, and the stack protector's check would then prevent this function's tail calls")]
    GuardedSlot,
    #[error("saves or restores the stack pointer for code outside the region, and that holds for one frame only")]
    StackPointer,
    #[error("is a token that would cross the region's border, and a token cannot be passed")]
    CannotCross,
    #[error("would cross the region's border, but this target is not known to pass its type intact")]
    CannotPass,
    #[error("would be an output, but the registers for results cannot hold it")]
    Unreturnable,
    #[error("would move with the region, but takes a constant that other functions cannot compute")]
    PhiConstant,
    #[error("ends its block and is used outside, so there is no place to store it")]
    TerminatorOutput,
    #[error("is used outside, but its `catchswitch` block has no place to store it")]
    CatchSwitchPhi,
    #[error("leaves through deoptimization, which needs this function's return type and its `ret`")]
    Deoptimize,
    #[error("is a `swifterror` value, and only one can be passed, as a parameter of its own")]
    SwiftError,
    #[error("has no fixed size, so it cannot be a field of the aggregate")]
    Unsized,
    #[error("would be an output, but its type cannot be stored")]
    Unstorable,
    #[error("is a pointer for the garbage collector, which would not find it in a stack slot")]
    Managed,
    #[error("would separate a landing pad from its `resume`, which must be in the same function")]
    PartedResume,
    #[error("may return twice, the second time into a frame that would be gone")]
    ReturnsTwice,
    #[error("refers to this function's own frame, and would then refer to the new function's")]
    OwnFrame,
    #[error("is part of a coroutine's structure, which must stay in one function")]
    Coroutine,
    #[error("is an intrinsic that is not known to mean the same in another function")]
    UnknownIntrinsic,
    #[error("has an operand bundle that may tie it to this function")]
    Bundle,
    #[error("must keep a place of its own, as inline assembly, probes and `convergent` or `nomerge` calls do")]
    Unmergeable,
    #[error("has left the section of its function, and at times only the code in that section may be able to run")]
    Section,
    #[error("heads a region with more inputs and outputs than a call on this target can pass")]
    TooManyArguments,
    #[error("heads a region with more exits than an `i16` code can tell apart")]
    TooManyExits,
    #[error("heads a region with thousands of inputs and outputs, too many for one aggregate")]
    TooManyFields,
    #[error("is a phi, and a range cannot separate the phis of one block")]
    CutsPhis,
    #[error("is in unreachable code whose values would be used before they are defined")]
    DeadCode,
}

impl Reason {
    /// What goes wrong where LLVM 22 extracts such a region. It refuses the others too, in silence.
    pub fn llvm_errs(self) -> Option<&'static str> {
        Some(match self {
            Self::IndirectBranch => "LLVM 22 extracts this, and the new function jumps into its caller.",
            Self::CannotCross => "LLVM 22 passes it like any other value, which for a token is invalid IR.",
            Self::TerminatorOutput => "LLVM 22 puts the store after the terminator, and writes invalid IR.",
            Self::CatchSwitchPhi => "LLVM 22 stores it in the `catchswitch` block, and writes invalid IR.",
            Self::Deoptimize => "LLVM 22 extracts this with the wrong return type, and writes invalid IR.",
            Self::SwiftError => "LLVM 22 passes it like any pointer, and writes invalid IR.",
            Self::Unsized => "LLVM 22 makes it a field all the same, and writes invalid IR.",
            Self::Unstorable => "LLVM 22 stores it all the same, and writes invalid IR.",
            Self::Selector => "LLVM 22 extracts this, and an exception may reach the wrong `catch`.",
            Self::Convergence => "LLVM 22 extracts this, and the new call no longer converges.",
            Self::Host(Barrier::SetsUpSme) => "LLVM 22 extracts this, and the new function loses or leaves that state.",
            Self::Managed => "LLVM 22 stores it, and the collector leaves that copy stale.",
            Self::Host(Barrier::AvailableExternally) => {
                "LLVM 22 emits the new function, whose symbols may exist nowhere."
            }
            Self::PartedResume => "LLVM 22 extracts this, and `llc` deletes the `resume`, so the exception is lost.",
            Self::ReturnsTwice => "LLVM 22 extracts this, and the second return finds its frame gone.",
            Self::OwnFrame => "LLVM 22 extracts this, which then means the new function's frame.",
            Self::SeveralFunclets => "LLVM 22 makes a call that names none, which does not run in a funclet.",
            Self::Host(Barrier::AwaitsConstants) => "LLVM 22 extracts this, and the constants may no longer arrive.",
            Self::Host(Barrier::Convention | Barrier::ReservedRegister) => {
                "LLVM 22 extracts this, and the back end may not be able to make the call."
            }
            Self::TailCall | Self::GuardedSlot | Self::Host(Barrier::Realigns) => {
                "LLVM 22 extracts this, and the stack may then overflow."
            }
            Self::CannotPass => "LLVM 22 passes it like any other value, which the back end may reject or convert.",
            Self::UnknownIntrinsic | Self::Bundle => "LLVM 22 extracts this, whatever it then means.",
            Self::TooManyArguments => "LLVM 22 extracts this, and the back end rejects the call.",
            Self::TooManyExits => "LLVM 22 lets the exit codes wrap around.",
            Self::DeadCode => "LLVM 22 extracts this, and writes invalid IR.",
            _ => return None,
        })
    }
}

/// A rule that is broken, and where.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Violation {
    pub reason: Reason,
    pub site: Site,
}

/// `Ok` if a rule `holds`.
pub(crate) fn require(holds: bool, reason: Reason, site: Site) -> Result<(), Violation> {
    if holds { Ok(()) } else { Err(Violation { reason, site }) }
}

/// Why no code is taken from a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Barrier {
    OptNone,
    NoOutline,
    LinkonceOdr,
    AvailableExternally,
    SavesAll,
    RedZone,
    Folded,
    Naked,
    Coroutine,
    SetsUpSme,
    Convention,
    AwaitsConstants,
    AlwaysInline,
    RestrictedCalls,
    Collected,
    ReservedRegister,
    Realigns,
    Hook,
}

impl Barrier {
    /// What it says of the function: "its function …".
    pub fn predicate(self) -> &'static str {
        match self {
            Self::OptNone => "is `optnone`",
            Self::NoOutline => "is `nooutline`",
            Self::LinkonceOdr => "is `linkonce_odr`, so the linker may keep another copy (--linkonce-odr allows it)",
            Self::AvailableExternally => "is `available_externally`, so no code may be made of it",
            Self::SavesAll => "must save every register around a call",
            Self::RedZone => "calls nothing and keeps its locals in the red zone, so a call would swell its frame",
            Self::Folded => "is identical to another, so the linker folds the two and their code is shared already",
            Self::Naked => "is `naked`, and has no frame to call from",
            Self::Coroutine => "is a coroutine that has not been split yet",
            Self::SetsUpSme => "sets up or hands on streaming mode or ZA, which a new function would do again",
            Self::Convention => "has a calling convention that is not known to allow ordinary calls",
            Self::AwaitsConstants => {
                "needs the optimiser to carry constants to an `alwaysinline` callee, inline assembly, `llvm.objectsize` \
                 or the like, and a new call would stop them; optimise the module first"
            }
            Self::AlwaysInline => "is `alwaysinline`, and may need the constants of its callers",
            Self::RestrictedCalls => "is for a target whose calls cannot pass all that a shared function may need",
            Self::ReservedRegister => "has reserved a register that a call may need",
            Self::Realigns => {
                "must go on making tail calls, which it could not once a wide vector is kept on the stack"
            }
            Self::Hook => "is called by instrumentation, and a shared function would be instrumented and call it again",
            Self::Collected => "has a garbage collector, which would miss the pointers that a shared function returns",
        }
    }
}
