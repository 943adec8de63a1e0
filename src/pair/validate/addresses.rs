//! Field addresses that are computed again, nearer to the loads and stores that use them.
//!
//! Such an address is no operation that must be matched one to one. It is compared at each access instead: the two sides
//! must add the same offset to equal pointers. Dominance makes that right, since the pointer cannot change between the
//! computation and its use.

use cranelift_entity::EntitySet;

use super::bodies::{Bodies, Body};
use crate::ir::{Function, Inst, Param, Value};

/// Whether field addresses may have been computed again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Addresses {
    InPlace,
    /// Those that are only accessed.
    Recomputed,
    /// Those in parameters and locals, whatever they are used for. Each has one value throughout its function.
    Invariant,
}

/// The instructions of `body` whose results are used as more than the address of an access, there or in a new function.
pub(super) fn used_as_data(module: &Bodies, body: &Body) -> EntitySet<Inst> {
    let function = &*body.function;
    let mut used = EntitySet::with_capacity(function.inst_capacity());
    for data in function.all_insts().map(|inst| &function[inst]) {
        let helper = data.op.call().and_then(|_| module.callee(module.helper(data)?).ok());
        let is_only_accessed = |index| match helper {
            Some(helper) => helper.accessed_params().get(index).is_some_and(|&is_accessed| is_accessed),
            None => data.address_index() == Some(index),
        };
        for (index, operand) in data.operands.iter().enumerate() {
            if let Some(inst) = operand.inst().filter(|_| !is_only_accessed(index)) {
                used.insert(inst);
            }
        }
    }
    used
}

/// For each parameter, whether it is the address of some accesses and nothing else.
pub(super) fn accessed_params(function: &Function) -> Vec<bool> {
    let mut verdicts = vec![None; function.header.params.len()];
    for data in function.all_insts().map(|inst| &function[inst]) {
        let params = data.operands.iter().copied().map(Value::param).enumerate();
        for (index, param) in params.filter_map(|(index, param)| Some((index, Param::as_u32(param?) as usize))) {
            *verdicts[param].get_or_insert(true) &= data.address_index() == Some(index);
        }
    }
    verdicts.into_iter().map(|verdict| verdict == Some(true)).collect()
}
