//! Which tail calls must remain tail calls.
//!
//! A tail call reuses its caller's frame, so a cycle of them runs in constant space, as a threaded interpreter does.
//! In a new function, the same call would leave its host's frame on the stack on each trip. So a tail call moves only
//! if no chain of tail calls can lead from it back to its host: then it costs one frame, once.
//!
//! ```text
//! op_add:  ...; tail call %next(...); ret      stays: %next may be op_add
//! destroy: ...; tail call @free(%p); ret       moves: `free` calls nothing back
//! ```

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::calls::{CallFacts, Callee};
use super::{HostRules, Purpose, Rules};
use crate::facts::attributes::Effects;
use crate::facts::conventions::CallingConvention;
use crate::facts::intrinsics::Intrinsic;
use crate::ir::{ConstKind, Function, Inst, Linkage, Op, Tail, Type, Value};
use crate::syntax::Global;

/// How many instructions may lie between a tail call and its `ret`, phis aside.
const LONGEST_PATH: usize = 64;

/// How many functions are followed from one tail call, before it is taken to lead back.
const MOST_FOLLOWED: usize = 64;

/// One call in tail position.
#[derive(Clone, Copy)]
struct TailCall {
    callee: Callee,
    function_type: Type,
}

/// The tail calls of the functions that were followed.
#[derive(Default)]
pub(super) struct TailCallees(Mutex<FxHashMap<Global, Arc<[TailCall]>>>);

type Path = SmallVec<[Inst; 4]>;

impl HostRules<'_> {
    /// Whether `inst` is a tail call that must remain one, or lies between such a call and its `ret`.
    #[inline]
    pub fn is_on_tail_path(self, inst: Inst) -> bool {
        !self.facts.tail_paths.is_empty() && self.facts.tail_paths.contains(&inst)
    }
}

impl Rules<'_> {
    /// If `inst` must remain a tail call: it, and the instructions up to its `ret`. Nothing for any other call.
    pub(super) fn pinned_tail_path(&self, host: &Function, effects: Effects, inst: Inst, call: CallFacts) -> Path {
        let is_guaranteed = matches!(call.convention, CallingConvention::TailCalls | CallingConvention::Frameless);
        let is_pinned = |(first, _): &(TailCall, Path)| {
            is_guaranteed || !effects.contains(Effects::NO_RECURSE) && self.may_lead_back(host, *first)
        };
        self.tail_call(host, inst, call).filter(is_pinned).map(|(_, path)| path).unwrap_or_default()
    }

    /// `inst` and its way to a `ret`, if it is marked as a tail call and stands where a back end can make it one.
    fn tail_call(&self, function: &Function, inst: Inst, facts: CallFacts) -> Option<(TailCall, Path)> {
        let pool = &self.document.pool;
        let call = &pool[function[inst].op.call()?];
        if !matches!(call.tail, Some(Tail::May | Tail::Must)) || never_calls_back(facts.callee) {
            return None;
        }
        // A callee such as `strcpy` returns its first argument.
        let mut results: SmallVec<[Value; 4]> = function[inst].arguments(pool).iter().take(1).copied().collect();
        results.push(inst.into());
        let (mut path, mut next) = (Path::from_elem(inst, 1), function.next_real(inst));
        for _ in 0..LONGEST_PATH {
            let here = next?;
            let data = &function[here];
            path.push(here);
            next = function.next_real(here);
            match (data.op, data.operands.as_slice()) {
                (Op::Ret, returned) => {
                    let is_undefined = |it: &Value| {
                        it.constant().is_some_and(|it| matches!(pool[it].kind, ConstKind::Undef | ConstKind::Poison))
                    };
                    let is_result = returned.iter().all(|it| results.contains(it) || is_undefined(it));
                    let call = TailCall { callee: facts.callee, function_type: call.function_type };
                    return is_result.then_some((call, path));
                }
                (Op::Br, &[Value::Block(target)]) => {
                    next = function.first_non_phi(target);
                    for phi in function.phis(target) {
                        let takes_result = |(value, edge)| edge == function.block_of(here) && results.contains(&value);
                        let is_result = function[phi].incoming().any(takes_result);
                        results.extend(is_result.then_some(phi.into()));
                        path.push(phi);
                    }
                }
                (Op::Cast(_) | Op::ExtractValue(_) | Op::InsertValue(_) | Op::Freeze, operands) => {
                    let is_result = operands.iter().any(|it| results.contains(it));
                    results.extend(is_result.then_some(here.into()));
                }
                // A back end passes over what has no effect.
                (Op::Binary(_) | Op::ICmp(_) | Op::GetElementPtr { .. } | Op::Select, _) => {}
                _ if Intrinsic::of(pool, data) == Some(Intrinsic::Hint) => {}
                _ => return None,
            }
        }
        None
    }

    /// Whether a chain of tail calls that starts with `first` may come to `host`.
    fn may_lead_back(&self, host: &Function, first: TailCall) -> bool {
        let document = self.document;
        let (mut open, mut followed) = (SmallVec::<[TailCall; 8]>::from_elem(first, 1), SmallVec::<[Global; 8]>::new());
        let is_final =
            |global| document.header(global).is_some_and(|it| !matches!(it.linkage, Linkage::Weak | Linkage::Linkonce));
        while let Some(call) = open.pop() {
            match call.callee {
                Callee::Defined(global) if document.name(global) == host.header.name => return true,
                Callee::Defined(global) if followed.contains(&global) => {}
                Callee::Defined(global) if is_final(global) && followed.len() < MOST_FOLLOWED => {
                    followed.push(global);
                    open.extend_from_slice(&self.tail_calls_of(global));
                }
                // The outliner chooses its regions itself, so it takes any code that it cannot see to lead back.
                _ if self.purpose == Purpose::Outlining => return true,
                // A user has chosen this one. It is refused where the callee may be the host, as in a threaded interpreter.
                Callee::Pointer if call.function_type == host.header.function_type(&document.pool) => return true,
                _ => {}
            }
        }
        false
    }

    fn tail_calls_of(&self, global: Global) -> Arc<[TailCall]> {
        let known = || self.tail_callees.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(calls) = known().get(&global) {
            return calls.clone();
        }
        let calls: Arc<[_]> = match self.document.function(global) {
            Ok(function) => {
                let tail_call = |inst| Some(self.tail_call(function, inst, self.call(&function[inst])?)?.0);
                function.all_insts().filter_map(tail_call).collect()
            }
            Err(_) => Arc::new([TailCall { callee: Callee::Other, function_type: Type::VOID }]),
        };
        known().insert(global, calls.clone());
        calls
    }
}

/// Whether a callee is known to run no code of the program.
pub(super) fn never_calls_back(callee: Callee) -> bool {
    match callee {
        Callee::Intrinsic(_) | Callee::Assembly(_) => true,
        Callee::Declared(name) => name.is_builtin(),
        Callee::Pointer | Callee::Defined(_) | Callee::Other => false,
    }
}
