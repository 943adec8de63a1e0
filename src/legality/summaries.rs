//! What the rules find out once about a call or a function, and then remember.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::attributes::Effects;
use crate::facts::conventions::CallingConvention;
use crate::facts::intrinsics::Intrinsic;
use crate::facts::library::KnownName;
use crate::ir::{Attrs, Call, Const, Inst, Name, Symbol, Type};
use crate::parallel::PerThread;
use crate::syntax::Global;

/// All that the rules have found out about one module so far.
pub(crate) struct Summaries {
    /// Whether the module's flags leave indirect calls alone.
    pub(super) has_plain_calls: OnceLock<bool>,
    /// Whether the module defines `memcpy` or its kin.
    pub(super) defines_c_library: OnceLock<bool>,
    pub(super) calls: PerThread<KnownCalls>,
    pub(super) effects: PerThread<FxHashMap<Attrs, Effects>>,
    pub(super) callers: OnceLock<Callers>,
    /// The functions that may inline one that awaits constants.
    pub(super) awaiting_inliners: OnceLock<FxHashSet<Name>>,
    pub(super) tail_callees: TailCallees,
    /// For outlining, the facts about each definition, once they are asked for.
    pub(super) hosts: FxHashMap<Name, OnceLock<HostFacts>>,
}

impl Summaries {
    pub(super) fn new(calls: PerThread<KnownCalls>) -> Self {
        let effects = PerThread::as_many_as(&calls);
        let (has_plain_calls, defines_c_library, callers, awaiting_inliners, tail_callees, hosts) = Default::default();
        Self { has_plain_calls, defines_c_library, calls, effects, callers, awaiting_inliners, tail_callees, hosts }
    }
}

impl std::fmt::Debug for Summaries {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Summaries")
    }
}

/// What is called.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Callee {
    /// What a register points to.
    Pointer,
    Assembly(Symbol),
    Intrinsic(Intrinsic),
    /// A function whose body is in the module.
    Defined(Global),
    /// A function whose code is elsewhere.
    Declared(KnownName),
    /// An alias, an ifunc or a fixed address.
    Other,
}

/// All about a call that its callee and its details decide.
#[derive(Clone, Copy, Debug)]
pub(super) struct CallFacts {
    pub callee: Callee,
    /// What the callee's name says, wherever it is defined.
    pub name: Option<KnownName>,
    /// Of the attributes of the call, its arguments and its callee. Unknown ones do not count.
    pub effects: Effects,
    pub convention: CallingConvention,
    /// Whether the call would do the same through a pointer to its callee.
    pub(super) works_through_pointer: bool,
}

/// The calls that were looked at. Few of a module's calls differ in their details and their callee.
pub(super) type KnownCalls = FxHashMap<(Call, Option<Const>), CallFacts>;

impl CallFacts {
    pub fn returns_twice(self) -> bool {
        self.effects.contains(Effects::RETURNS_TWICE) || self.callee == Callee::Intrinsic(Intrinsic::SetJump)
    }

    /// Whether what it compiles to depends on what the optimiser knows of its arguments.
    pub fn inspects_arguments(self) -> bool {
        matches!(self.callee, Callee::Intrinsic(Intrinsic::Query) | Callee::Declared(KnownName::Resolved))
            || self.effects.contains(Effects::ALWAYS_INLINE)
    }

    /// Whether it is known to run no code of the program.
    pub fn never_calls_back(self) -> bool {
        match self.callee {
            Callee::Intrinsic(_) | Callee::Assembly(_) => true,
            Callee::Declared(name) => name.is_builtin(),
            Callee::Pointer | Callee::Defined(_) | Callee::Other => false,
        }
    }

    /// Whether it may hand out an address in its function's frame, or come back to that.
    pub fn exposes_frame(self) -> bool {
        use Intrinsic::{Frame, LocalEscape, StackSave, Unknown};
        self.returns_twice()
            || self.effects.contains(Effects::IN_FRAME)
            || matches!(self.callee, Callee::Intrinsic(Frame | LocalEscape | StackSave | Unknown))
    }
}

/// What the rules need to know of a whole function. It stays true while regions leave that function.
#[derive(Clone, Debug)]
pub(crate) struct HostFacts {
    pub effects: Effects,
    pub(super) convention: CallingConvention,
    pub(super) features: Features,
    /// Whether the optimiser has yet to inline its calls and fold its constants.
    pub(super) is_unoptimised: bool,
    /// Whether it has tail calls, and a value that a new call could spill to an overaligned slot.
    pub(super) may_lose_tail_calls: bool,
    /// Whether some call compiles, links or checks what it should only once the optimiser has given it constants.
    pub(super) awaits_constants: bool,
    /// Whether it makes a call that returns twice.
    pub returns_twice: bool,
    /// Whether a callee might reach memory in its frame, which a `tail` call promises it does not.
    pub exposes_frame: bool,
    /// The tail calls that must remain such, and all between them and their `ret`s.
    pub(super) tail_paths: TailPaths,
}

/// The conditions of the [target](crate::targets::Target), settled for one function.
#[derive(Clone, Copy, Debug)]
pub(super) struct Features {
    pub multiplies: bool,
    pub has_call_registers: bool,
    pub makes_tail_calls: bool,
    pub computes_floats: bool,
    pub passes_floats: bool,
    pub passes_masks: bool,
    pub vector_bits: u64,
    pub hardens_calls: bool,
}

/// What an instruction is to a tail call that must remain one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum TailRole {
    /// It is the call, which can be a tail call in a shared function too.
    Call,
    /// It lies between such a call and its `ret`, and moves only with that call.
    Path,
    /// It is or follows a call that cannot.
    Pinned,
}

pub(super) type TailPaths = FxHashMap<Inst, TailRole>;

/// What following tail calls has found out so far.
#[derive(Default)]
pub(super) struct TailCallees {
    pub(super) jumps: Mutex<FxHashMap<Global, Arc<[Jump]>>>,
    pub(super) by_type: OnceLock<FxHashMap<Type, Vec<Global>>>,
}

/// Where a tail call goes.
#[derive(Clone, Copy)]
pub(super) struct Jump {
    pub callee: Callee,
    pub function_type: Type,
}

/// For each function, those that call it directly.
pub(super) type Callers = FxHashMap<Name, Vec<Global>>;
