//! Calls of a function that is gone, and whose code a new function runs when it is given some constants.
//!
//! ```text
//! earlier:  call @lower(%s)             later:  call @merged(%s, i1 false)
//! ```
//!
//! The two calls are matched like any two operations. What that takes for granted is proved once for all such calls:
//! that `@lower` does what a thunk would, which makes the later call with its own parameters. As in a recursion, the proof
//! may itself meet such calls.

use std::sync::Arc;

use cranelift_entity::EntityRef;

use super::bodies::Body;
use super::machine::Machine;
use super::outcome::Discrepancy;
use super::refinement::{attributes, differs, fits_callee, is_hint};
use super::term::Points;
use crate::facts::attributes::{Attribute, Effects};
use crate::ir::{Attrs, Call, CallData, Const, Function, Header, InstData, Name, Op, Origin, Param, ParamData};
use crate::ir::{Position, Tail, Type, Value, first_fit};
use crate::pair::comparer::Comparer;
use crate::syntax::Global;

/// A call that stands for a call of a function that is gone.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Forwarding {
    pub old: Global,
    pub new: Global,
    pub arguments: Vec<Argument>,
    /// Its details, without those that are compared at each call.
    details: Call,
}

/// What the later call passes in one place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Argument {
    /// What the earlier call passed at this index.
    Forwarded(usize),
    Constant(Const),
}

impl Forwarding {
    /// A guess at how two calls answer to each other: each argument goes to the first free parameter of its type.
    #[inline]
    pub fn guess(same: &Comparer, before: &Machine, after: &Machine, points: Points) -> Option<Self> {
        let (pool, earlier, later) = (same.pool, before.data(points.old), after.data(points.new));
        let new = after.module.helper(later).filter(|_| earlier.op.call().is_some())?;
        let old =
            same.pair.before().lookup(earlier.callee_name(pool)?).filter(|&it| same.pair.successor(it).is_none())?;
        let (gone, merged) = (same.pair.before().header(old)?, same.pair.after().header(new)?);
        // A thunk's call stands for all of its earlier body, even if that starts with such a call.
        let is_thunk = Function::is_as_short_as_a_thunk;
        let is_passed_as_is = |param: &ParamData| {
            pool[param.attrs].iter().all(|&it| {
                !Attribute::of(pool, it).effects.intersects(Effects::COPIED | Effects::IN_FRAME | Effects::SWIFT_ERROR)
            })
        };
        let fits = same.pair.before().has_final_body(old)
            && (is_thunk(before.function(points.old.frame)) || !is_thunk(after.function(points.new.frame)))
            && merged.params.len() > gone.params.len()
            && std::mem::discriminant(&earlier.op) == std::mem::discriminant(&later.op)
            && !gone.variadic
            && gone.params.iter().all(is_passed_as_is)
            && same.types(earlier.ty, later.ty)
            && fits_callee(before.at(points.old), gone)
            && fits_callee(after.at(points.new), merged);
        let places =
            fits.then(|| first_fit(gone.params.iter().map(|it| it.ty), merged.params.iter().map(|it| it.ty)))?;
        let argument = |(place, value): (usize, &Value)| match places.iter().position(|&it| it == Some(place)) {
            Some(index) => Some(Argument::Forwarded(index)),
            None => value.constant().map(Argument::Constant),
        };
        let arguments = later.arguments(pool).iter().enumerate().map(argument).collect::<Option<_>>()?;
        let details = CallData { tail: Some(Tail::May), fn_attrs: Attrs::NONE, ..pool[later.op.call()?].clone() };
        Some(Self { old, new, arguments, details: pool.intern(&details) })
    }

    /// Checks what the thunk does not show of the two calls.
    pub fn refines(same: &Comparer, old: &InstData, new: &InstData) -> Result<(), Discrepancy> {
        let Some((earlier, later)) = old.op.call().zip(new.op.call()).map(|(a, b)| (&same.pool[a], &same.pool[b]))
        else {
            return Ok(());
        };
        let binding = |call: &CallData| call.tail.filter(|&tail| tail != Tail::May);
        let was_there = |new| same.pool[old.attachments].iter().any(|old| same.attachments(old, new));
        let asserts_more = !old.flags.contains(new.flags)
            || !same.pool[new.attachments].iter().all(|it| is_hint(same, it) || was_there(it));
        if asserts_more
            || binding(earlier) != binding(later)
            || !earlier.bundles.is_empty()
            || !later.bundles.is_empty()
        {
            return differs(
                "this call of a merged function differs in its flags, its metadata, its bundles or its tail marker",
            );
        }
        attributes(same, earlier.fn_attrs, later.fn_attrs, || "this call".into())
    }

    /// A function with the parameters of `gone` that makes this call.
    pub fn thunk(&self, same: &Comparer, gone: &Header) -> Option<Body> {
        let after = same.pair.after();
        let params = gone.params.iter().map(|param| ParamData::plain(param.ty)).collect();
        let mut thunk = Function::new(after.pool.clone(), Header { params, ..Header::new(gone.name, gone.ret) });
        let end = Position::End(thunk.add_block(Name::None, Origin::New, None));
        let value = |argument: &Argument| match *argument {
            Argument::Forwarded(index) => Value::from(Param::new(index)),
            Argument::Constant(constant) => constant.into(),
        };
        let operands = self.arguments.iter().map(value).chain([after.address_of(after.header(self.new)?).into()]);
        let call = thunk.insert(end, InstData::new(Op::Call(self.details), gone.ret, operands));
        thunk.insert(end, InstData::new(Op::Ret, Type::VOID, (gone.ret != Type::VOID).then_some(call.into())));
        Some(Body::imagined(self.new, Arc::new(thunk)))
    }
}
