//! Our convention: the exit code and all that any member needs are returned, so there are no slots and no selector.

use super::shared::SharedFunction;
use crate::analysis::{Cfg, Dominators};
use crate::ir::{Block, CallData, Function, Inst, InstData, Op, Position, Tail, Type, TypeKind, Value};
use crate::syntax::Document;

pub(super) fn return_outputs(shared: &mut SharedFunction, document: &Document) {
    let (pool, function) = (&document.pool, &mut shared.function);
    let mut union: Vec<Inst> = shared.results.iter().flatten().copied().collect();
    union.sort_unstable();
    union.dedup();
    let code = Some(function.header.ret).filter(|&ty| ty != Type::VOID);
    let fields: Vec<_> = code.into_iter().chain(union.iter().map(|&inst| function[inst].ty)).collect();
    let is_struct = fields.len() > 1;
    function.header.ret = match is_struct {
        true => pool.intern(&TypeKind::Struct { fields, packed: false }),
        false => fields.first().copied().unwrap_or(Type::VOID),
    };
    let field = |inst: &Inst| (union.partition_point(|other| other < inst) + usize::from(code.is_some())) as u32;
    for (recipe, results) in shared.recipes.iter_mut().zip(&shared.results) {
        recipe.fields = Some(results.iter().map(|inst| is_struct.then(|| field(inst))).collect());
    }

    let dominators = Dominators::of(&Cfg::of(function));
    for &stub in shared.parts[0].stubs.iter().filter(|_| !union.is_empty()) {
        let ret = function.terminator(stub).expect("a stub returns");
        let defined = union.iter().filter(|&&inst| dominators.dominates(function.block_of(inst), stub));
        let code = function[ret].operands.first().map(|&code| (0, code));
        let values: Vec<_> = code.into_iter().chain(defined.map(|inst| (field(inst), Value::from(*inst)))).collect();
        let mut whole = function.poison(function.header.ret);
        for (field, value) in values {
            let insert = InstData::new(Op::InsertValue(pool.intern(&[field][..])), function.header.ret, [whole, value]);
            whole = if is_struct { function.insert(Position::Before(ret), insert).into() } else { value };
        }
        function.edit(ret, |data| data.operands = [whole].into_iter().collect());
    }
    straighten(function, &shared.parts[0].stubs);
}

/// Joins the blocks that extraction put at both ends, and lets a last call return for the function.
fn straighten(function: &mut Function, stubs: &[Block]) {
    let root = function.entry().expect("the function has a body");
    let header = function.successors(root).next().expect("the root branches to the header");
    for &block in stubs.iter().chain([&header]) {
        let is_plain = |&above: &Block| function.terminator(above).is_some_and(|it| function[it].operands.len() == 1);
        if let [above] = *function.predecessors(block).collect::<Vec<_>>()
            && is_plain(&above)
            && function.phis(block).next().is_none()
        {
            function.join_blocks(above, block);
        }
    }
    // The function has no allocas, so no callee can reach any.
    let pool = function.pool().clone();
    for inst in function.all_insts().collect::<Vec<_>>() {
        let is_last = function.next(inst).is_some_and(|next| matches!(function[next].op, Op::Ret | Op::Br));
        if let Op::Call(call) = function[inst].op
            && is_last
            && pool[call].tail.is_none()
        {
            let call = pool.intern(&CallData { tail: Some(Tail::May), ..pool[call].clone() });
            function.edit(inst, |data| data.op = Op::Call(call));
        }
    }
}
