//! Small questions about calls and pointers.

use crate::ir::{Access, Align, AttrValue, Attrs, CastOp, Field, Function, Header, Inst, InstData, Op, Pool, Value};
use crate::syntax::Document;

/// Which end of an object's life a marker states.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Marker {
    Start,
    End,
}

/// The kind and the pointer of a lifetime marker.
pub fn marker(pool: &Pool, data: &InstData) -> Option<(Marker, Value)> {
    let kind =
        if data.intrinsic(pool)?.strip_prefix("lifetime.")?.starts_with("start") { Marker::Start } else { Marker::End };
    Some((kind, *data.arguments(pool).last()?))
}

/// Whether `data` only tells the optimiser something. Shared code may lose or move it, so it does not break a match.
pub fn is_hint(pool: &Pool, function: &Function, data: &InstData) -> bool {
    let is_alloca = |value: Value| value.inst().is_some_and(|inst| matches!(function[inst].op, Op::Alloca { .. }));
    match data.intrinsic(pool) {
        Some("assume" | "experimental.noalias.scope.decl") => true,
        Some(_) => marker(pool, data).is_some_and(|(_, pointer)| is_alloca(strip_casts(function, pointer))),
        None => false,
    }
}

/// Whether `inst` declares alias scopes.
pub fn declares_scopes(function: &Function, inst: Inst) -> bool {
    function[inst].intrinsic(function.pool()) == Some("experimental.noalias.scope.decl")
}

/// The header of the function that is called directly.
pub fn callee_header<'a>(document: &'a Document, data: &InstData) -> Option<&'a Header> {
    document.header(document.lookup(data.callee_name(&document.pool)?)?)
}

/// Whether a call or its callee has the function attribute `keyword`.
pub fn call_has_attr(document: &Document, data: &InstData, keyword: &str) -> bool {
    let pool = &document.pool;
    data.op.call().is_some_and(|call| {
        pool.has_attr(pool[call].fn_attrs, keyword)
            || callee_header(document, data).is_some_and(|header| pool.has_attr(header.attrs, keyword))
    })
}

/// The operation of an instruction, with the alignment that LLVM gives it if it states none.
#[inline]
pub(crate) fn with_alignment(document: &Document, function: &Function, data: &InstData) -> Op {
    let aligned = |access: Access, ty| Access { align: Some(document.abi_align(ty)), ..access };
    let natural =
        |access: Access| Access { align: Align::new(document.size_of(function.type_of(data.operands[1]))), ..access };
    match data.op {
        Op::Load(access @ Access { align: None, .. }) => Op::Load(aligned(access, data.ty)),
        Op::Store(access @ Access { align: None, .. }) => {
            Op::Store(aligned(access, function.type_of(data.operands[0])))
        }
        Op::CmpXchg { access: access @ Access { align: None, .. }, failure, weak } => {
            Op::CmpXchg { access: natural(access), failure, weak }
        }
        Op::AtomicRmw { access: access @ Access { align: None, .. }, operation, elementwise } => {
            Op::AtomicRmw { access: natural(access), operation, elementwise }
        }
        Op::Alloca { allocated, align: None, inalloca, swifterror } => {
            Op::Alloca { allocated, align: Some(document.preferred_align(allocated)), inalloca, swifterror }
        }
        op => op,
    }
}

/// The pointer that `value` only respells, through bitcasts and offsets of zero.
pub fn strip_casts(function: &Function, value: Value) -> Value {
    let respelled = |value: &Value| {
        let data = &function[value.inst()?];
        let zero_offset = || data.operands[1..].iter().all(|&index| function.int_of(index) == Some(0));
        let same = data.op == Op::Cast(CastOp::BitCast) || matches!(data.op, Op::GetElementPtr { .. }) && zero_offset();
        same.then(|| data.operands[0])
    };
    // In unreachable code, a cast may take itself.
    std::iter::successors(Some(value), respelled).take(64).last().unwrap_or(value)
}

/// Whether a call or its callee says that it writes no memory.
pub(crate) fn only_reads(document: &Document, data: &InstData) -> bool {
    let pool = &document.pool;
    let says_so = |attrs: Attrs| {
        matches!(pool.attr(attrs, "memory"), Some(AttrValue::Other(effects)) if !pool[effects].contains("write"))
            || ["readnone", "readonly"].iter().any(|keyword| pool.has_attr(attrs, keyword))
    };
    data.op.call().is_some_and(|call| says_so(pool[call].fn_attrs))
        || callee_header(document, data).is_some_and(|header| says_so(header.attrs))
}

/// The alignment in bytes that the definition of a pointer states.
pub(crate) fn stated_alignment(document: &Document, function: &Function, pointer: Value) -> u64 {
    let pool = &document.pool;
    let of_attrs = |attrs| match (pool.attr(attrs, "align"), pool.attr(attrs, "sret")) {
        (Some(AttrValue::Int(bytes)), _) => Some(bytes),
        (_, Some(AttrValue::Type(ty))) => Some(document.abi_align(ty).bytes()),
        _ => None,
    };
    let of_inst = |data: &InstData| match with_alignment(document, function, data) {
        Op::Alloca { align, .. } => align.map(Align::bytes),
        Op::Load(_) => match document.node(pool.attachment(data.attachments, "align")?)?.fields.first()?.1 {
            Field::Const(bytes) => pool.uniform_int(bytes)?.try_into().ok(),
            _ => None,
        },
        op => of_attrs(pool[op.call()?].ret_attrs),
    };
    match pointer {
        Value::Inst(inst) => of_inst(&function[inst]),
        Value::Param(param) => of_attrs(function[param].attrs),
        _ => None,
    }
    .unwrap_or(1)
}
