//! Turning the first member's child into a body that is right for all members.

use super::shared::{Argument, SharedFunction};

use crate::ir::{Access, Attachment, Attrs, CallData, InstData, Module, Op, ParamData, Use, Value};
use crate::syntax::Document;

/// Metadata that relates an instruction to others of its own function, or of one run of it.
const LOCAL_METADATA: &[&str] =
    &["alias.scope", "noalias", "llvm.access.group", "llvm.mem.parallel_loop_access", "llvm.loop", "DIAssignID"];

/// Leaves each instruction only the poison flags, attributes and metadata that all members have.
pub(super) fn build(shared: &mut SharedFunction, document: &Document) {
    let first = shared.parts[0];
    for (offset, inst) in first.insts.iter().enumerate().filter_map(|(offset, inst)| Some((offset, (*inst)?))) {
        let twins = shared.parts[1..].iter().filter_map(|part| Some(&part.child[part.insts[offset]?]));
        shared.function.edit(inst, |data| {
            weaken_to_all(document, data, twins);
            data.location =
                shared.locations.as_ref().and_then(|it| it.insts[offset].or(data.op.call().and(Some(it.anywhere))));
        });
    }
}

/// Makes `data` right for a new function, in which it also stands for `twins`.
pub fn weaken_to_all<'a>(module: &Module, data: &mut InstData, twins: impl Iterator<Item = &'a InstData>) {
    let pool = &module.pool;
    twins.for_each(|twin| weaken(module, data, twin));
    let is_global = |attachment: &Attachment| !LOCAL_METADATA.contains(&&pool[attachment.kind]);
    data.attachments = pool.attachments_of(pool[data.attachments].iter().copied().filter(is_global));
}

/// Drops from `data` what `twin` does not have too.
fn weaken(module: &Module, data: &mut InstData, twin: &InstData) {
    let pool = &module.pool;
    data.flags &= twin.flags;
    if data.attachments != twin.attachments {
        let common = pool[data.attachments].iter().filter(|attachment| pool[twin.attachments].contains(attachment));
        data.attachments = pool.attachments_of(common.copied());
    }
    let common = |ours: Attrs, theirs: Attrs| match ours == theirs {
        true => ours,
        false => pool.attrs_of(pool[ours].iter().copied().filter(|attr| pool[theirs].contains(attr))),
    };
    match (&mut data.op, twin.op) {
        (Op::Load(ours), Op::Load(theirs)) | (Op::Store(ours), Op::Store(theirs)) => {
            // Equal tokens either both state an alignment or have the same.
            *ours = Access { align: ours.align.min(theirs.align), ..*ours };
        }
        (Op::Call(ours), Op::Call(theirs)) | (Op::Invoke(ours), Op::Invoke(theirs)) if *ours != theirs => {
            let (old, theirs) = (&pool[*ours], &pool[theirs]);
            *ours = pool.intern(&CallData {
                tail: old.tail.filter(|_| old.tail == theirs.tail),
                ret_attrs: common(old.ret_attrs, theirs.ret_attrs),
                fn_attrs: common(old.fn_attrs, theirs.fn_attrs),
                arg_attrs: old.arg_attrs.iter().zip(&theirs.arg_attrs).map(|(&a, &b)| common(a, b)).collect(),
                ..old.clone()
            });
        }
        _ => {}
    }
}

/// Puts the planned parameters in the place of the first member's inputs and lifted constants, operand by operand.
pub(super) fn replace_arguments(shared: &mut SharedFunction, _: &Document) {
    let (first, members) = (shared.parts[0], &shared.merge.members);
    first.stores.iter().for_each(|&store| shared.function.remove(store));
    shared.function.header.params.clear();
    for slots in &shared.merge.parameters {
        let operand = |member: usize| {
            let part = shared.parts[member];
            let inst = part.insts[slots[0].offset as usize].expect("a `ret` has no parameter");
            part.child[inst].operands[members[member].operand(slots[0])]
        };
        let mut attrs = Attrs::NONE;
        for (member, recipe) in shared.recipes.iter_mut().enumerate() {
            recipe
                .arguments
                .push(Argument::of(operand(member)).expect("a parameter stands for what comes from outside"));
            if let Value::Param(own) = operand(member) {
                attrs = Some(shared.parts[member].child[own].attrs).filter(|&own| own != Attrs::NONE).unwrap_or(attrs);
            }
        }
        let param = shared.function.add_param(ParamData { attrs, ..ParamData::plain(first.child.type_of(operand(0))) });
        for &slot in slots {
            let inst = first.insts[slot.offset as usize].expect("a `ret` has no parameter");
            shared.function.set_operand(Use { inst, index: members[0].operand(slot) as u32 }, param);
        }
    }
}
