//! What a policy decides, and the rewrite carries out.

use rustc_hash::FxHashMap;

use crate::ir::{Function, Inst, Op, Value};
use crate::legality::Goal;
use crate::similar::Alignment;
use crate::syntax::Global;

/// What the name of each shared function starts with.
pub const NAME_PREFIX: &str = "outlined_ir_func_";

/// Regions that will share one function. Regions of all merges of a run are disjoint.
///
/// Outputs and exits are not planned: the extractor finds them, since an earlier merge may have moved a phi.
#[derive(Clone, Debug)]
pub struct Merge {
    /// The shared function's name. Without one it is numbered by its turn, as in LLVM.
    pub name: Option<String>,
    /// In module order. The first gives the body and its names.
    pub members: Vec<Occurrence>,
    /// The offsets in [`Occurrence::insts`] of the field addresses that are computed again, each for the access after it.
    /// Until the rewrite has copied them, they may lie anywhere above.
    pub recomputed: Vec<u32>,
    /// For each parameter, the operands that it stands for. Each register from outside must be among them.
    pub parameters: Vec<Vec<Slot>>,
    /// How results get back to the callers.
    pub convention: Convention,
    /// What the shared function is compiled for.
    pub goal: Goal,
}

/// One region: consecutive instructions with one way in. It starts at no phi but a block's first, and then at most one
/// edge from outside leads there.
#[derive(Clone, Debug)]
pub struct Occurrence {
    /// The function that it lies in.
    pub host: Global,
    /// Those at equal offsets in two members answer to each other. Hints such as lifetime markers may lie between.
    pub insts: Vec<Inst>,
    /// How its operands face the order that [`Slot`]s count in.
    pub alignment: Alignment,
}

/// One operand of each member.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Slot {
    /// The index in [`Occurrence::insts`].
    pub offset: u32,
    /// The index of the operand, before [`Occurrence::alignment`].
    pub operand: u32,
}

/// How a shared function is called.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Convention {
    /// LLVM's: outputs are stored through pointers, and a selector says which.
    Memory {
        /// The fewest pointers to take. LLVM keeps those of members that it has dropped since.
        pointers: usize,
        /// Whether to take a selector even if the members' outputs agree.
        selector: bool,
    },
    /// The exit code and the union of all members' outputs are returned.
    Registers(Saves),
}

/// Who keeps the caller's registers safe.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Saves {
    /// Each caller, as usual: `fastcc`.
    Caller,
    /// The shared function, once for all: `preserve_mostcc`.
    Callee,
}

impl Merge {
    /// The name that its function gets after `turn` other merges, unless the module has that name already.
    pub fn name_at(&self, turn: usize) -> String {
        self.name.clone().unwrap_or_else(|| format!("{NAME_PREFIX}{turn}"))
    }
}

impl Occurrence {
    /// The index of the operand that `slot` means here.
    pub fn operand(&self, slot: Slot) -> usize {
        self.alignment.operand(slot.offset as usize, slot.operand as usize)
    }

    /// The value in `slot`.
    pub fn value(&self, host: &Function, slot: Slot) -> Value {
        host[self.insts[slot.offset as usize]].operands[self.operand(slot)]
    }
}

/// The fewest parameters that serve these members, in the order of their first use: one for each set of operands that
/// come from outside, are not one constant everywhere, and agree in every member.
pub fn fewest_parameters(members: &[(&Function, &Occurrence)], recomputed: &[u32]) -> Vec<Vec<Slot>> {
    let (host, first) = members[0];
    let is_recomputed = |offset: usize| recomputed.binary_search(&(offset as u32)).is_ok();
    let in_place = first.insts.iter().enumerate().filter(|&(offset, _)| !is_recomputed(offset));
    let inner: rustc_hash::FxHashSet<_> = in_place.map(|(_, &inst)| inst).collect();
    let (mut parameters, mut known) = (Vec::<Vec<Slot>>::new(), FxHashMap::<Vec<Value>, usize>::default());
    // A `ret` stays with its function.
    for (offset, &inst) in first.insts.iter().enumerate().filter(|(_, inst)| host[**inst].op != Op::Ret) {
        let has_own_address = offset > 0 && is_recomputed(offset - 1);
        for operand in 0..host[inst].operands.len() as u32 - u32::from(has_own_address) {
            let slot = Slot { offset: offset as u32, operand };
            let mut values = members.iter().map(|(host, member)| member.value(host, slot));
            let is_passed = match first.value(host, slot) {
                Value::Inst(inst) => !inner.contains(&inst),
                Value::Param(_) => true,
                constant @ Value::Const(_) => values.clone().any(|value| value != constant),
                Value::Block(_) | Value::Md(_) => false,
            };
            if is_passed {
                let index = *known.entry(values.by_ref().collect()).or_insert(parameters.len());
                parameters.resize_with(parameters.len().max(index + 1), Vec::new);
                parameters[index].push(slot);
            }
        }
    }
    parameters
}
