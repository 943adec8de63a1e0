//! Which functions may be merged, and with which.

use super::fate::Refusal;
use crate::analysis::{is_hint, is_valid};
use crate::facts::attributes::{Attribute, Effects, OnCall};
use crate::ir::{Attr, Attrs, Const, Function, Inst, Op, Pool, Type};
use crate::legality::{HostClass, HostRules, Reason, TailRole, names_local_symbol};
use crate::outline::host_barrier;
use crate::outline::input::Context;
use crate::similar::{Body, Candidate, Illegal, Key};
use crate::syntax::{Document, Global};

/// The attributes of a parameter or a result that bear on how it is passed, and that a thunk makes up for.
const PLAIN_ABI: [&str; 3] = ["signext", "sret", "zeroext"];

/// All that two functions must agree on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Class {
    host: HostClass,
    result: Type,
    has_debug_info: bool,
}

impl Class {
    pub fn of(function: &Function) -> Self {
        let (pool, header) = (function.pool(), &function.header);
        Self { host: HostClass::of(pool, header), result: header.ret, has_debug_info: header.subprogram.is_some() }
    }
}

/// A function without landing pads does not mind the personality of the other.
pub fn have_one_personality([first, second]: [&Function; 2]) -> bool {
    first.header.personality.zip(second.header.personality).is_none_or(|(first, second)| first == second)
}

/// Whether `user` names a local symbol of the comdat of `owner`. A merged function is in no comdat, so it may not.
pub fn names_local_of(document: &Document, user: &Function, owner: &Function) -> bool {
    let constants = user.all_insts().flat_map(|inst| &user[inst].operands).filter_map(|it| it.constant());
    owner.header.comdat.is_some_and(|comdat| names_local_symbol(document, comdat, constants))
}

pub fn judge(context: Context, body: &Body, is_hot: bool) -> Result<(), Refusal> {
    let unless = |holds: bool, refusal| if holds { Ok(()) } else { Err(refusal) };
    unless(is_valid(context.document, body.global), Refusal::Broken)?;
    let whole = Candidate { start: body.start, len: body.insts().len() as u32 };
    unless(context.excluded.within(whole).is_none(), Refusal::Excluded)?;
    host_barrier(context, body).map_or(Ok(()), |barrier| Err(Refusal::Host(barrier)))?;
    unless(!is_hot, Refusal::Hot)?;
    let host = context.rules.host(&body.function);
    header_obstacle(context, host, body.global).map_or(Ok(()), |what| Err(Refusal::Header(what)))?;
    let obstacle = |(position, &inst)| Some(Refusal::Instruction(inst, obstacle(context, host, position, inst)?));
    (body.start..).zip(body.insts()).find_map(obstacle).map_or(Ok(()), Err)
}

fn header_obstacle(context: Context, host: HostRules, global: Global) -> Option<&'static str> {
    let (function, document) = (host.function, context.document);
    let (pool, header) = (&document.pool, &function.header);
    let lists = || header.params.iter().map(|param| param.attrs).chain([header.ret_attrs]);
    let mut types = header.params.iter().map(|param| param.ty).chain((header.ret != Type::VOID).then_some(header.ret));

    // An `alwaysinline` function that has calls left was refused already.
    let facts = pool[header.attrs].iter().map(|&attr| Attribute::of(pool, attr));
    let mut others = facts.filter(|facts| !facts.effects.contains(Effects::ALWAYS_INLINE));
    [
        (function.is_as_short_as_a_thunk(), "is as short as a thunk already"),
        (!document.address_taken(global).is_empty(), "has a block whose address is taken"),
        (header.variadic, "takes a variable number of arguments"),
        (header.convention.is_some_and(|name| &pool[name] != "fastcc"), "has a calling convention of its own"),
        (header.prefix.or(header.prologue).is_some(), "has prefix or prologue data"),
        (
            host.facts.effects.intersects(Effects::INSTRUMENTED | Effects::UNKNOWN),
            "is instrumented, or has an unknown attribute",
        ),
        (
            others.any(|facts| facts.on_call == OnCall::Direct),
            "has an attribute that holds only for calls by its own name",
        ),
        (
            !lists().all(|attrs| is_plainly_passed(pool, attrs)),
            "has a parameter that is copied, or passed in a special way",
        ),
        (!types.all(|ty| host.passes(ty)), "takes or returns a value that a further call might change"),
        (names_local_of(document, function, function), "names a local symbol of its comdat"),
    ]
    .into_iter()
    .find_map(|(applies, what)| applies.then_some(what))
}

fn is_plainly_passed(pool: &Pool, attrs: Attrs) -> bool {
    pool[attrs].iter().all(|&attr| match (Attribute::of(pool, attr).on_call, attr) {
        (OnCall::Assertion | OnCall::Kept, _) => true,
        (_, Attr::Keyword(keyword, _)) => PLAIN_ABI.contains(&&pool[keyword]),
        _ => false,
    })
}

/// What keeps the instruction at this `position` of the sequence from moving with the rest of its function.
fn obstacle(context: Context, host: HostRules, position: u32, inst: Inst) -> Option<Illegal> {
    let (function, data) = (host.function, &host.function[inst]);
    let may_be_chosen = |constant: Const| host.may_be_shared(constant);
    match data.op {
        _ if host.tail_role(inst) == Some(TailRole::Pinned) => Some(Illegal::Rule(Reason::TailCall)),
        Op::Alloca { inalloca: false, swifterror: false, .. }
            if data.is_fixed_alloca() && Some(function.block_of(inst)) == function.entry() =>
        {
            None
        }
        Op::Phi if !data.operands.iter().filter_map(|it| it.constant()).all(may_be_chosen) => {
            Some(Illegal::Rule(Reason::PhiConstant))
        }
        _ if context.sequence.is_legal(position) || is_hint(function.pool(), function, data) => None,
        _ => context.tokens.describe(function, data, &mut Key::new()).err(),
    }
}
