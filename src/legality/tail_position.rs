//! Finding the calls that a back end may turn into jumps.

use smallvec::SmallVec;

use super::Legality;
use super::rules::Purpose;
use super::summaries::Jump;
use crate::facts::conventions::CallingConvention;
use crate::facts::intrinsics::Intrinsic;
use crate::ir::{CallData, ConstKind, Function, Inst, InstData, Op, Tail, Value};

/// How many instructions may lie between a tail call and its `ret`, phis aside.
const LONGEST_PATH: usize = 64;

/// A call whose function returns right after it.
pub(super) struct TailCall {
    pub call: Inst,
    pub jump: Jump,
    pub convention: CallingConvention,
    /// `None` if the optimiser has yet to mark it.
    pub marker: Option<Tail>,
    pub path: Path,
}

/// What runs after a call, up to the `ret`.
pub(super) struct Path {
    pub insts: SmallVec<[Inst; 4]>,
    /// Whether that is only jumps, and phis that hand its result on.
    pub is_direct: bool,
}

impl Legality<'_> {
    /// The tail calls of a function that are guaranteed or may run more of the program.
    pub(super) fn tail_calls(&self, function: &Function) -> Vec<TailCall> {
        // A user who picks a region of unoptimised code gets it, since nothing there says that it is a tail call.
        let takes_unmarked = self.purpose == Purpose::Outlining && is_unoptimised(function);
        let tail_call = |call: Inst| {
            let CallData { tail: marker, function_type, .. } = self.document.pool[function[call].op.call()?];
            let is_candidate = marker.map_or(takes_unmarked, |marker| marker != Tail::Never);
            let path = is_candidate.then(|| follow(function, call, marker))??;
            let facts = self.call(&function[call]).filter(|it| marker == Some(Tail::Must) || !it.never_calls_back())?;
            let jump = Jump { callee: facts.callee, function_type };
            Some(TailCall { call, jump, convention: facts.convention, marker, path })
        };
        function.all_insts().filter_map(tail_call).collect()
    }
}

/// Whether a call is marked as a tail call, and its function returns right after it.
pub(crate) fn is_tail_call(function: &Function, call: Inst) -> bool {
    let marker = function[call].op.call().and_then(|call| function.pool()[call].tail);
    matches!(marker, Some(Tail::May | Tail::Must)) && follow(function, call, marker).is_some()
}

/// Whether a function looks as a C front end writes it for the optimiser: with its parameters in memory, and without
/// the marks that the first passes leave.
pub(super) fn is_unoptimised(function: &Function) -> bool {
    let (pool, header) = (function.pool(), &function.header);
    let spills_parameter = |inst: Inst| {
        matches!(function[inst].op, Op::Store(_))
            && function[inst].operands[0].param().is_some()
            && accesses_local(function, &function[inst])
    };
    let is_marked = |inst: Inst| function[inst].op.call().is_some_and(|call| pool[call].tail == Some(Tail::May));
    header.unnamed_addr.is_none()
        && (header.params.is_empty() || function.entry().is_some_and(|it| function.insts(it).any(spills_parameter)))
        && !function.all_insts().any(is_marked)
}

fn accesses_local(function: &Function, data: &InstData) -> bool {
    data.operands
        .last()
        .and_then(|address| address.inst())
        .is_some_and(|it| matches!(function[it].op, Op::Alloca { .. }))
}

/// Follows a call to its `ret`. Only what surely has an effect takes it out of tail position.
fn follow(function: &Function, call: Inst, marker: Option<Tail>) -> Option<Path> {
    let mut found = Path { insts: SmallVec::new(), is_direct: true };
    let pool = function.pool();
    // A callee such as `strcpy` returns its first argument, and a back end knows that.
    let first_argument = function[call].arguments(pool).first().copied();
    let mut results = SmallVec::<[Value; 4]>::from_elem(call.into(), 1);
    let mut next = function.next_real(call);
    for _ in 0..LONGEST_PATH {
        let (here, data) = (next?, &function[next?]);
        found.insts.push(here);
        next = function.next_real(here);
        match (data.op, data.operands.as_slice()) {
            (Op::Ret, []) => return Some(found),
            (Op::Ret, &[value]) => {
                let is_undefined =
                    value.constant().is_some_and(|it| matches!(pool[it].kind, ConstKind::Undef | ConstKind::Poison));
                found.is_direct &= results.contains(&value);
                // The optimiser also makes a loop of `return n + f(n - 1)`.
                let is_returned = marker.is_none() || results.contains(&value) || Some(value) == first_argument;
                return (is_returned || is_undefined).then_some(found);
            }
            (Op::Br, &[Value::Block(target)]) => {
                next = function.first_non_phi(target);
                for (index, phi) in function.phis(target).enumerate() {
                    let (value, _) = function[phi].incoming().find(|edge| edge.1 == function.block_of(here))?;
                    found.is_direct &= index == 0 && results.contains(&value);
                    results.extend((results.contains(&value) || Some(value) == first_argument).then_some(phi.into()));
                    found.insts.push(phi);
                }
            }
            (Op::Load(_) | Op::Store(_), _) if marker.is_none() && accesses_local(function, data) => {}
            (Op::Load(_) | Op::Store(_) | Op::Fence(_) | Op::CmpXchg { .. } | Op::AtomicRmw { .. }, _) => return None,
            (Op::Call(_), _) if Intrinsic::of(pool, data).is_none_or(|kind| kind == Intrinsic::Memory) => return None,
            (op, _) if op.is_terminator() => return None,
            (op, operands) => {
                found.is_direct = false;
                let hands_on = matches!(op, Op::Cast(_) | Op::ExtractValue(_) | Op::InsertValue(_) | Op::Freeze);
                results.extend((hands_on && operands.iter().any(|it| results.contains(it))).then_some(here.into()));
            }
        }
    }
    None
}
