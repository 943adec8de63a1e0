//! When a later operation may stand for an earlier one: it does the same, and asserts no more.
//!
//! Poison flags, most metadata, alignments and many attributes assert something of the operands, and make the program
//! undefined if that is untrue. So an operation may lose them, but not gain them.

use rustc_hash::FxHashSet;

use super::alias_types::MergedTypes;
use super::outcome::{Cause, Discrepancy};
use crate::analysis::with_alignment;
use crate::facts::attributes::Attribute;
use crate::ir::Pool;
use crate::ir::{
    Access, Align, Attachment, Attr, Attrs, CallData, Flags, Function, FunctionType, Header, InstData, Op, Storage,
    Tail, Type, TypeKind, Value,
};
use crate::pair::comparer::{Comparer, all_pairs};
use crate::syntax::Document;

/// Metadata that a transformation may make anew. It only guides the optimiser, but for what `assumptions` checks of a loop.
const HINTS: [&str; 5] = ["annotation", "llvm.loop", "prof", "section_prefix", "unpredictable"];

/// The attributes of an argument that stay true when the callee hands it on.
const ABOUT_VALUE: &str =
    "align dereferenceable dereferenceable_or_null nofpclass nonnull noundef range readnone readonly";

/// An instruction with its setting.
#[derive(Clone, Copy)]
pub(super) struct Operation<'a> {
    pub document: &'a Document,
    pub function: &'a Function,
    pub data: &'a InstData,
    /// The number of its frame.
    pub frame: u32,
    /// The call of its function, if that is followed.
    pub inlined_at: Option<&'a InstData>,
}

/// An operation of each side.
#[derive(Clone, Copy)]
pub(super) struct Operations<'a> {
    pub old: Operation<'a>,
    pub new: Operation<'a>,
}

/// How the operands of a later operation answer to those of the earlier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OperandOrder {
    Same,
    Swapped,
    Either,
    /// Both add the same constant offset to their first operand, however they spell it.
    BaseOnly,
}

impl Operation<'_> {
    #[inline]
    pub fn op(self) -> Op {
        with_alignment(self.document, self.function, self.data)
    }
}

impl OperandOrder {
    pub fn may_swap(self) -> bool {
        matches!(self, Self::Swapped | Self::Either)
    }
}

pub(super) fn differs<T>(message: impl Into<String>) -> Result<T, Discrepancy> {
    Err(Discrepancy::new(Cause::Attribute, message))
}

/// Whether two operations are of one kind, so that they line up. They may still differ in their details.
#[inline]
pub(super) fn are_alike(same: &Comparer, old: &InstData, new: &InstData) -> bool {
    let is_same_kind = match (old.op, new.op) {
        (Op::Binary(_) | Op::Cast(_), _) => old.op == new.op,
        (Op::Switch, Op::Switch) => old.operands.len() == new.operands.len() && !has_reordered_cases(old, new),
        (Op::GetElementPtr { .. }, Op::GetElementPtr { .. }) => return same.types(old.ty, new.ty),
        (Op::Call(was), Op::Invoke(is)) | (Op::Invoke(was), Op::Call(is)) => {
            return same.pool[was].arg_attrs.len() == same.pool[is].arg_attrs.len() && same.types(old.ty, new.ty);
        }
        (old, new) => std::mem::discriminant(&old) == std::mem::discriminant(&new),
    };
    is_same_kind && old.operands.len() == new.operands.len() && same.types(old.ty, new.ty)
}

fn has_reordered_cases(old: &InstData, new: &InstData) -> bool {
    let cases = |switch: &InstData| switch.incoming().skip(1).map(|case| case.0).collect::<Vec<_>>();
    let is_in_order = old.incoming().zip(new.incoming()).skip(1).all(|(old, new)| old.0 == new.0);
    !is_in_order && FxHashSet::from_iter(cases(old)) == FxHashSet::from_iter(cases(new))
}

/// Checks all about two operations that are alike, but for their operands and a `tail` marker.
#[inline]
pub(super) fn refines(
    same: &Comparer,
    both: Operations,
    merged: Option<&MergedTypes>,
) -> Result<OperandOrder, Discrepancy> {
    let (old, new) = (both.old.data, both.new.data);
    let keyword = || old.op.keyword();
    let order = match (both.old.op(), both.new.op()) {
        (Op::Binary(op), _) if op.commutes() => OperandOrder::Either,
        (old_op, new_op) if same.operations(old_op, new_op) && old.operands.len() == new.operands.len() => {
            OperandOrder::Same
        }
        (Op::ICmp(old), Op::ICmp(new)) | (Op::FCmp(old), Op::FCmp(new)) => {
            if old.mirrored() != Some(new) && new.mirrored() != Some(old) {
                let (old, new): (&str, &str) = (old.into(), new.into());
                return differs(format!("this `{}` tests `{new}` where it tested `{old}`", keyword()));
            }
            OperandOrder::Swapped
        }
        (Op::Load(old), Op::Load(new)) | (Op::Store(old), Op::Store(new)) => access(keyword(), old, new)?,
        (Op::GetElementPtr { .. }, _) => match (constant_offset(both.old), constant_offset(both.new)) {
            (Some(old), Some(new)) if old == new => OperandOrder::BaseOnly,
            (Some(old), Some(new)) => return differs(format!("this `getelementptr` adds {new} where it added {old}")),
            _ => return Err(Discrepancy::new(Cause::Unmatched, "this `getelementptr` steps through another type")),
        },
        (old, new) if let Some((old, new)) = old.call().zip(new.call()) => {
            call(same, both, &same.pool[old], &same.pool[new])?
        }
        _ => return differs(format!("this `{}` differs in its details", keyword())),
    };
    if !old.flags.contains(new.flags) {
        let is_gained = |&&(flag, _): &&(Flags, &str)| new.flags.contains(flag) && !old.flags.contains(flag);
        let flag = Flags::KEYWORDS.iter().find(is_gained).map_or("a flag", |found| found.1);
        return differs(format!("this `{}` gains `{flag}`", keyword()));
    }
    if old.attachments == new.attachments && same.pair.shares_ids() {
        return Ok(order);
    }
    let was_there = |new: &Attachment| {
        same.pool[old.attachments].iter().any(|old| {
            same.attachments_in(both.old.frame, old, new) || merged.is_some_and(|it| it.explain(same, old, new))
        })
    };
    match same.pool[new.attachments].iter().find(|it| !is_hint(same, it) && !was_there(it)) {
        Some(gained) => differs(format!("this `{}` gains or changes its `!{}`", keyword(), &same.pool[gained.kind])),
        None => Ok(order),
    }
}

pub(super) fn is_hint(same: &Comparer, attachment: &Attachment) -> bool {
    same.is_debug_info(attachment) || HINTS.contains(&&same.pool[attachment.kind])
}

fn access(keyword: &str, old: Access, new: Access) -> Result<OperandOrder, Discrepancy> {
    let [old_bytes, new_bytes] = [old, new].map(|access| access.align.map_or(1, Align::bytes));
    // An atomic access with a lower alignment becomes a call, which may take a lock that the others do not.
    if new_bytes > old_bytes || new_bytes < old_bytes && old.ordering.is_some() {
        return differs(format!("this `{keyword}` has `align {new_bytes}` where it had `align {old_bytes}`"));
    }
    if old != (Access { align: old.align, ..new }) {
        return differs(format!("this `{keyword}` differs in being volatile or atomic"));
    }
    Ok(OperandOrder::Same)
}

/// The bytes that a `getelementptr` adds, if all its indices are numbers.
fn constant_offset(Operation { document, function, data, .. }: Operation) -> Option<i128> {
    let (Op::GetElementPtr { source }, [_, first, others @ ..]) = (data.op, data.operands.as_slice()) else {
        return None;
    };
    let scaled = |index: Value, ty: Type| {
        let has_size = document.storage(ty) == Storage::Fixed;
        function.int_of(index).filter(|_| has_size)?.checked_mul(document.size_of(ty).into())
    };
    let (mut offset, mut outer) = (scaled(*first, source)?, source);
    for &index in others {
        let field = function.int_of(index)?.try_into().ok();
        let inner = document.member(outer, field)?;
        offset = offset.checked_add(match document.structure(outer) {
            TypeKind::Struct { .. } => document.field_offset(outer, field?)?.into(),
            _ => scaled(index, inner)?,
        })?;
        outer = inner;
    }
    Some(offset)
}

fn call(same: &Comparer, both: Operations, old: &CallData, new: &CallData) -> Result<OperandOrder, Discrepancy> {
    let pool = same.pool;
    if !same.types(old.function_type, new.function_type) || old.bundles != new.bundles {
        return Err(Discrepancy::new(Cause::Unmatched, "this call has another type or other operand bundles"));
    }
    if old.convention != new.convention {
        return differs("this call has another calling convention");
    }
    let binding = |tail: Option<Tail>| tail.filter(|&tail| tail != Tail::May);
    if binding(old.tail) != binding(new.tail) {
        return differs("this call gains or loses `musttail` or `notail`");
    }
    // Other intrinsics take a missing alignment for that of the type.
    let intrinsic = both.old.data.intrinsic(pool);
    let may_lose_alignment = intrinsic.is_none_or(|name| name.starts_with("mem") && !name.contains("atomic"));
    let same_alignment = |&old: &Attrs, &new: &Attrs| pool.attr(old, "align") == pool.attr(new, "align");
    if !may_lose_alignment && !all_pairs(&old.arg_attrs, &new.arg_attrs, same_alignment) {
        return differs("an argument of this call has another alignment");
    }
    attributes(same, old.fn_attrs, new.fn_attrs, || "this call".into())?;
    attributes(same, old.ret_attrs, new.ret_attrs, || "the result of this call".into())?;
    for (index, (&old, &new)) in old.arg_attrs.iter().zip(&new.arg_attrs).enumerate() {
        let old = if old == new { old } else { with_inherited(both.old, index, old) };
        attributes(same, old, new, || format!("argument {} of this call", index + 1))?;
    }
    Ok(OperandOrder::Same)
}

pub(super) fn is_about_value(pool: &Pool, attr: Attr) -> bool {
    matches!(attr, Attr::Keyword(key, _) if ABOUT_VALUE.split(' ').any(|keyword| keyword == &pool[key]))
}

/// The attributes of an argument, and if that is a parameter, what the call of its function asserts of it.
fn with_inherited(call: Operation, argument: usize, attrs: Attrs) -> Attrs {
    let pool = &call.document.pool;
    let outer = call.inlined_at.and_then(|outer| outer.op.call()).zip(call.data.operands[argument].param());
    let inherited = outer.into_iter().flat_map(|(outer, param)| &pool[pool[outer].arg_attrs[param.as_u32() as usize]]);
    let inherited = inherited.filter(|&&attr| is_about_value(pool, attr));
    pool.attrs_of(pool[attrs].iter().chain(inherited).copied())
}

/// Checks that a list of attributes has gained only hints, and has lost only those and assertions.
pub(super) fn attributes(
    same: &Comparer,
    old: Attrs,
    new: Attrs,
    owner: impl Fn() -> String,
) -> Result<(), Discrepancy> {
    let facts = |attr| Attribute::of(same.pool, attr);
    let text = |attr: Attr| same.pair.after().attr_text(attr);
    if let Some(gained) = same.gained(old, new).find(|&attr| !facts(attr).is_hint()) {
        return differs(format!("{} gains `{}`", owner(), text(gained)));
    }
    // The alignment of a `byval` argument is that of its copy.
    let is_layout =
        |attr| matches!(attr, Attr::Keyword(key, _) if &same.pool[key] == "align") && same.pool.has_attr(old, "byval");
    match same.lost(old, new).find(|&attr| !facts(attr).may_be_dropped() || is_layout(attr)) {
        Some(lost) => differs(format!("{} loses `{}`", owner(), text(lost))),
        None => Ok(()),
    }
}

/// Whether a call passes what the function with this header takes, in the way that it takes it.
pub(super) fn fits_callee(call: Operation, callee: &Header) -> bool {
    let pool = &call.document.pool;
    let Some(call) = call.data.op.call().map(|call| &pool[call]) else { return false };
    call.convention == callee.convention
        && pool.signature(call.function_type).is_some_and(|FunctionType { ret, params, variadic }| {
            (ret, variadic) == (callee.ret, callee.variadic) && all_pairs(params, &callee.params, |&ty, it| ty == it.ty)
        })
}

/// Whether two allocas of a fixed size give the same room. One in a new function may give more, as it may serve others too.
pub(super) fn same_alloca(same: &Comparer, Operations { old, new }: Operations) -> bool {
    let count = |it: Operation| it.data.operands.first().map_or(Some(1), |&count| it.function.int_of(count));
    let (Op::Alloca { allocated, align, inalloca, swifterror }, Op::Alloca { allocated: other, align: stated, .. }) =
        (old.op(), new.op())
    else {
        return false;
    };
    let is_same_size = count(old) == count(new) && count(old).is_some() || old.data.operands == new.data.operands;
    let bytes = |it: Operation, ty| {
        count(it)
            .filter(|&count| count >= 0 && it.document.storage(ty) == Storage::Fixed)?
            .checked_mul(it.document.size_of(ty).into())
    };
    let is_no_smaller = || bytes(old, allocated).zip(bytes(new, other)).is_some_and(|(old, new)| old <= new);
    new.op() == Op::Alloca { allocated: other, align: stated, inalloca, swifterror }
        && (is_same_size && same.layouts(allocated, other) || new.inlined_at.is_some() && is_no_smaller())
        && same.types(old.data.ty, new.data.ty)
        && stated >= align
}
