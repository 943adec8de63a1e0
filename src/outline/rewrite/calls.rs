//! Sending each member's call to the shared function.

use super::host::{ExtractedRegion, Host};
use super::shared::{Argument, Recipe};
use crate::ir::{CallData, Function, Inst, InstData, Name, Op, Position, Tail, Type, Value};
use crate::syntax::Document;

/// Replaces the calls in `host`. `shared` and `recipes` go by merge.
pub(super) fn replace(host: &mut Host, document: &Document, shared: &[Function], recipes: &[Vec<Recipe>]) {
    let function = &mut host.function;
    for (cut, part) in host.cuts.iter().zip(std::mem::take(&mut host.parts)) {
        let recipe = &recipes[part.merge][part.member];
        let old = function[part.site.call].arguments(&document.pool).to_vec();
        redirect(
            function,
            document,
            part.site.call,
            &shared[part.merge],
            recipe,
            cut.is_tail_call.then_some(Tail::May),
        );
        if let Some(fields) = &recipe.fields {
            take_results(function, &part, fields, &old[old.len() - fields.len()..]);
        } else if !recipe.arguments.iter().copied().eq((0..old.len()).map(Argument::Passed)) {
            // For other arguments LLVM makes a new call, and that has no name.
            function.rename(part.site.call, Name::None);
        }
    }
}

fn redirect(
    function: &mut Function,
    document: &Document,
    call: Inst,
    shared: &Function,
    recipe: &Recipe,
    tail: Option<Tail>,
) {
    let (pool, header) = (&document.pool, &shared.header);
    function.edit(call, |data| {
        let Op::Call(old) = data.op else { return };
        let argument = |argument: &Argument| match *argument {
            Argument::Constant(constant) => constant.into(),
            Argument::Passed(index) => data.operands[index],
        };
        let bundled = data.operands[pool[old].arg_attrs.len()..data.operands.len() - 1].iter().copied();
        let callee = document.address_of(header).into();
        data.operands = recipe.arguments.iter().map(argument).chain(bundled).chain([callee]).collect();
        let (function_type, convention) = (header.function_type(pool), header.convention);
        let arg_attrs = header.params.iter().map(|param| param.attrs).collect();
        data.op = Op::Call(pool.intern(&CallData { function_type, tail, convention, arg_attrs, ..pool[old].clone() }));
        data.ty = header.ret;
        data.location = recipe.location.or(data.location);
    });
}

/// Takes the exit code and the outputs from the call's result, and removes the slots that they came through.
fn take_results(function: &mut Function, part: &ExtractedRegion, fields: &[Option<u32>], slots: &[Value]) {
    let (pool, call) = (function.pool().clone(), part.site.call);
    let extraction = |field: u32, ty| InstData::new(Op::ExtractValue(pool.intern(&[field][..])), ty, [call.into()]);
    let code = part.child.header.ret;
    if code != Type::VOID && function[call].ty != code {
        let name = function[call].name;
        function.rename(call, Name::None);
        let origin = function[call].origin;
        let code = function.insert(Position::After(call), extraction(0, code).named(name).derived_from(origin));
        function.replace_uses(call, code, |_, user| user != code);
    }
    for (&reload, &field) in part.site.reloads.iter().zip(fields) {
        if let Some(field) = field {
            function.edit(reload, |data| {
                let InstData { op, operands, .. } = extraction(field, data.ty);
                (data.op, data.operands) = (op, operands);
            });
        } else {
            function.replace_uses(reload, call, |_, _| true);
            function.remove(reload);
            function.rename(call, function[reload].name);
        }
    }
    let mut unused: Vec<_> = slots.iter().filter_map(|slot| slot.inst()).collect();
    while let Some(inst) = unused.pop() {
        unused.extend(function.users(inst));
        function.remove(inst);
    }
}
