//! Whether an instruction means the same in another function.

use super::rules::Purpose;
use super::summaries::{CallFacts, Callee};
use super::{HostRules, Reason};
use crate::facts::attributes::Effects;
use crate::facts::conventions::CallingConvention;
use crate::facts::intrinsics::Intrinsic;
use crate::ir::{CallData, InstData, Op, Tail, unescape};
use crate::targets::FRAME_REGISTERS;

/// The operand bundles that describe the caller's frame. LLVM defines a bundle with any other tag by its call alone.
const FRAME_BUNDLES: [&str; 4] = ["deopt", "gc-live", "gc-transition", "preallocated"];

impl HostRules<'_> {
    /// What keeps an instruction in its function, wherever it stands and whatever moves with it.
    #[inline]
    pub fn obstacle(self, data: &InstData) -> Option<Reason> {
        let is_shared = self.rules.purpose == Purpose::Outlining;
        let of_operation = match data.op {
            Op::Alloca { .. } => Some(Reason::Alloca),
            Op::IndirectBr => Some(Reason::IndirectBranch),
            Op::VaArg => (is_shared || self.has_own_va_list()).then_some(Reason::VaStart),
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                let (call, facts) = (&self.rules.document.pool[call], self.rules.call(data)?);
                self.call_obstacle(call, facts).or_else(|| sharing_obstacle(call, facts).filter(|_| is_shared))
            }
            _ => None,
        };
        of_operation.or_else(|| self.mentions_block_address(data).then_some(Reason::BlockAddress))
    }

    fn has_own_va_list(self) -> bool {
        self.facts.convention == CallingConvention::OwnVaList
    }

    fn call_obstacle(self, call: &CallData, facts: CallFacts) -> Option<Reason> {
        let pool = &self.rules.document.pool;
        let of_callee = match facts.callee {
            // The bundles of an assumption are its facts.
            Callee::Intrinsic(Intrinsic::Hint) => return None,
            Callee::Intrinsic(intrinsic) => self.intrinsic_obstacle(intrinsic),
            Callee::Assembly(text) => names_frame_register(&pool[text]).then_some(Reason::OwnFrame),
            _ => None,
        };
        let is_guaranteed = matches!(facts.convention, CallingConvention::TailCalls | CallingConvention::Frameless);
        of_callee.or(match call.tail {
            Some(Tail::Must) => Some(Reason::MustTail),
            Some(Tail::May) if is_guaranteed => Some(Reason::MustTail),
            _ if facts.returns_twice() => Some(Reason::ReturnsTwice),
            _ if facts.effects.contains(Effects::IN_FRAME) => Some(Reason::OwnFrame),
            _ => call.bundles.iter().any(|bundle| FRAME_BUNDLES.contains(&&pool[bundle.tag])).then_some(Reason::Bundle),
        })
    }

    fn intrinsic_obstacle(self, intrinsic: Intrinsic) -> Option<Reason> {
        use Intrinsic::*;
        Some(match intrinsic {
            Arithmetic { .. } | Math | Memory | Instruction | Hint | Site | Query => return None,
            // These depend on what moves with them.
            StackSave | StackRestore | ConvergenceAnchor => return None,
            VaList if !self.has_own_va_list() => return None,
            VaStart | VaList => Reason::VaStart,
            TypeId => Reason::TypeId,
            Deoptimize => Reason::Deoptimize,
            SetJump => Reason::ReturnsTwice,
            Coroutine => Reason::Coroutine,
            LocalEscape | ConvergenceStart | Frame => Reason::OwnFrame,
            Unknown => Reason::UnknownIntrinsic,
        })
    }
}

/// Whether the code of inline assembly mentions the stack pointer or its kin. `text` is all that follows the word `asm`.
fn names_frame_register(text: &str) -> bool {
    let code = unescape(text.split('"').nth(1).unwrap_or_default().as_bytes());
    let mut words = code.split(|byte| !byte.is_ascii_alphanumeric());
    words.any(|word| FRAME_REGISTERS.iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes())))
}

/// What keeps a call that may be extracted from standing for calls in several places.
pub(super) fn sharing_obstacle(call: &CallData, facts: CallFacts) -> Option<Reason> {
    use Intrinsic::*;
    match facts.callee {
        Callee::Intrinsic(Hint) => None,
        Callee::Intrinsic(StackSave | StackRestore) => Some(Reason::StackPointer),
        Callee::Intrinsic(VaList) => Some(Reason::VaStart),
        Callee::Intrinsic(Site | ConvergenceAnchor) | Callee::Assembly(_) => Some(Reason::Unmergeable),
        _ if facts.effects.contains(Effects::UNMERGEABLE) => Some(Reason::Unmergeable),
        _ => (!call.bundles.is_empty()).then_some(Reason::Bundle),
    }
}
