//! What becomes of a function whose code has moved: a thunk, or nothing, if all its callers can call the merged one.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::signature::Signature;
use crate::ir::{CallData, ConstKind, Function, Header, Inst, InstData, Name, Op, Tail, Type, Value};
use crate::legality::TailRole;
use crate::outline::input::Context;
use crate::similar::{Body, Candidate};
use crate::syntax::{Document, Global};

/// All calls of a function that nothing else names.
#[derive(Clone, Default, Debug)]
pub struct Calls {
    /// The function of each call, in module order.
    pub callers: Vec<Global>,
    /// Whether one must remain a tail call.
    pub has_tail_call: bool,
}

/// The local functions whose address is not taken, and all of whose calls may be changed.
pub fn removable(context: Context) -> FxHashMap<Name, Calls> {
    let (document, mentions) = (context.document, context.document.global_mentions());
    let calls_in = |body: &Body| {
        let (function, host) = (&*body.function, context.rules.host(&body.function));
        let is_open = host.barrier().is_none() && crate::analysis::is_valid(document, body.global);
        let call = |(start, &inst): (u32, &Inst)| {
            let callee = document.header(document.lookup(function[inst].callee_name(&document.pool)?)?)?;
            let role = host.tail_role(inst);
            let is_free =
                role != Some(TailRole::Pinned) && context.excluded.within(Candidate { start, len: 1 }).is_none();
            (is_open && is_free && is_plain_call(document, &function[inst], callee)).then_some((
                callee.name,
                body.global,
                role.is_some(),
            ))
        };
        Vec::from_iter((body.start..).zip(body.insts()).filter_map(call))
    };
    let mut all = FxHashMap::<Name, Calls>::default();
    for (callee, caller, is_tail_call) in
        context.sequence.bodies().par_iter().flat_map_iter(calls_in).collect::<Vec<_>>()
    {
        let calls = all.entry(callee).or_default();
        calls.callers.push(caller);
        calls.has_tail_call |= is_tail_call;
    }
    all.retain(|name, calls| mentions.get(name) == Some(&(calls.callers.len() + 1)));
    all
}

fn is_plain_call(document: &Document, data: &InstData, callee: &Header) -> bool {
    let (Op::Call(call) | Op::Invoke(call)) = data.op else { return false };
    let (pool, call) = (&document.pool, &document.pool[call]);
    // An unnamed function is known by its place among the others.
    matches!(callee.name, Name::Text(_))
        && callee.linkage.is_local()
        && callee.comdat.is_none()
        && (call.function_type, call.convention) == (callee.function_type(pool), callee.convention)
        && call.bundles.is_empty()
        && call.tail != Some(Tail::Must)
}

/// The merged function, as one of the two that it stands for calls it.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub header: &'a Header,
    pub signature: &'a Signature,
    pub side: usize,
}

impl Target<'_> {
    /// Makes a call or an `invoke` of the original function go to the merged one.
    pub fn redirect(self, document: &Document, data: &mut InstData) {
        let (pool, header, places) = (&document.pool, self.header, &self.signature.params[self.side]);
        let mut operands: Vec<Value> =
            header.params.iter().map(|it| pool.constant(it.ty, ConstKind::Poison).into()).collect();
        places.iter().zip(&data.operands).for_each(|(place, &argument)| operands[place.as_u32() as usize] = argument);
        operands[header.params.len() - 1] = pool.int(Type::I1, (self.side == 0).into()).into();
        operands.extend(data.targets().map(Value::from).chain([document.address_of(header).into()]));
        data.operands = operands.into();
        if let Op::Call(call) | Op::Invoke(call) = &mut data.op {
            let fn_attrs =
                pool[pool[*call].fn_attrs].iter().copied().filter(|&attr| attr == pool.keyword_attr("nounwind"));
            *call = pool.intern(&CallData {
                tail: pool[*call].tail,
                convention: header.convention,
                ret_attrs: header.ret_attrs,
                arg_attrs: header.params.iter().map(|param| param.attrs).collect(),
                fn_attrs: pool.attrs_of(fn_attrs),
                ..CallData::plain(header.function_type(pool), 0)
            });
        }
    }

    /// `original`, with a body that only hands its arguments on.
    pub fn thunk(self, document: &Document, original: &Header, location: Option<crate::ir::Md>) -> Function {
        let pool = &document.pool;
        let mut thunk = Function::new(pool.clone(), Header { personality: None, ..original.clone() });
        let end = crate::ir::Position::End(thunk.add_block(Name::None, original.origin.derived(), None));
        let call = CallData { tail: Some(Tail::May), ..CallData::plain(original.function_type(pool), 0) };
        let mut call = InstData::new(Op::Call(pool.intern(&call)), original.ret, thunk.params().map(Value::from));
        self.redirect(document, &mut call);
        let call = thunk.insert(end, call.located(location).derived_from(original.origin));
        let ret = InstData::new(Op::Ret, Type::VOID, (original.ret != Type::VOID).then_some(call.into()));
        thunk.insert(end, ret.located(location).derived_from(original.origin));
        thunk
    }
}
