//! Finding the calls that a back end may turn into jumps.

use smallvec::SmallVec;

use super::Rules;
use super::calls::CallFacts;
use crate::facts::intrinsics::Intrinsic;
use crate::ir::{ConstKind, Function, Inst, Op, Tail, Value};

/// How many instructions may lie between a tail call and its `ret`, phis aside.
const LONGEST_PATH: usize = 64;

/// A call that is marked `tail`, and whose function returns its result or nothing right after it.
pub(super) struct TailCall {
    pub call: Inst,
    pub facts: CallFacts,
    /// What runs after it, up to the `ret`.
    pub path: SmallVec<[Inst; 4]>,
    /// Whether that is only jumps, and phis that hand its result on.
    pub is_direct: bool,
}

impl Rules<'_> {
    /// The tail call that `call` is, if it is one that may run more of the program.
    pub(super) fn tail_call(&self, function: &Function, call: Inst, facts: CallFacts) -> Option<TailCall> {
        let pool = &self.document.pool;
        if !matches!(pool[function[call].op.call()?].tail, Some(Tail::May | Tail::Must)) || facts.never_calls_back() {
            return None;
        }
        let mut found = TailCall { call, facts, path: SmallVec::new(), is_direct: true };
        // A callee such as `strcpy` returns its first argument, and a back end knows that.
        let first_argument = function[call].arguments(pool).first().copied();
        let mut results = SmallVec::<[Value; 4]>::from_elem(call.into(), 1);
        let mut next = function.next_real(call);
        for _ in 0..LONGEST_PATH {
            let (here, data) = (next?, &function[next?]);
            found.path.push(here);
            next = function.next_real(here);
            match (data.op, data.operands.as_slice()) {
                (Op::Ret, []) => return Some(found),
                (Op::Ret, &[value]) => {
                    let is_undefined = value
                        .constant()
                        .is_some_and(|it| matches!(pool[it].kind, ConstKind::Undef | ConstKind::Poison));
                    found.is_direct &= results.contains(&value);
                    return (results.contains(&value) || is_undefined || Some(value) == first_argument)
                        .then_some(found);
                }
                (Op::Br, &[Value::Block(target)]) => {
                    next = function.first_non_phi(target);
                    for (index, phi) in function.phis(target).enumerate() {
                        let (value, _) = function[phi].incoming().find(|edge| edge.1 == function.block_of(here))?;
                        found.is_direct &= index == 0 && results.contains(&value);
                        results
                            .extend((results.contains(&value) || Some(value) == first_argument).then_some(phi.into()));
                        found.path.push(phi);
                    }
                }
                (Op::Cast(_) | Op::ExtractValue(_) | Op::InsertValue(_) | Op::Freeze, operands) => {
                    found.is_direct = false;
                    results.extend(operands.iter().any(|it| results.contains(it)).then_some(here.into()));
                }
                // A back end passes over what has no effect.
                (Op::Binary(_) | Op::ICmp(_) | Op::GetElementPtr { .. } | Op::Select, _) => found.is_direct = false,
                _ if Intrinsic::of(pool, data) == Some(Intrinsic::Hint) => found.is_direct = false,
                _ => return None,
            }
        }
        None
    }
}
