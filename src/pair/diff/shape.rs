//! A hash of what a line does, which is the same in both modules if the line is.

use std::hash::{BuildHasher, Hash};
use std::mem::discriminant;

use rustc_hash::FxBuildHasher;

use super::body::{Body, LineId, Operand};
use super::details::literal;
use crate::ir::{Const, ConstKind, Op, Type, TypeKind};
use crate::syntax::Document;

/// The operation, the type and the constants of a line. Flags, attributes and metadata are left out, since moving code
/// often drops them.
pub fn shape(document: &Document, body: &Body, line: LineId) -> u64 {
    let Some(data) = body.inst(line) else { return hash("label") };
    let operation = match data.op {
        Op::Alloca { allocated: ty, .. } | Op::GetElementPtr { source: ty } => of_type(document, ty),
        op @ (Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::ExtractValue(_) | Op::InsertValue(_)) => {
            hash(op)
        }
        _ => 0,
    };
    let start = hash((discriminant(&data.op), operation, of_type(document, data.ty)));
    body.operands(line).iter().fold(start, |key, &operand| match operand {
        Operand::Const(constant) => hash((key, 0, of_constant(document, constant))),
        Operand::Param(param) => hash((key, 1, param)),
        Operand::Line(_) | Operand::Md(_) | Operand::Dangling => hash((key, 2)),
    })
}

/// A struct may have another name in the other module, so only the outermost layer of a type counts.
fn of_type(document: &Document, ty: Type) -> u64 {
    match document.structure(ty) {
        TypeKind::Int(_) | TypeKind::Float(_) => hash(ty),
        TypeKind::Struct { fields, .. } => hash(("struct", fields.len())),
        TypeKind::Array { len, .. } => hash(("array", len)),
        kind => hash(discriminant(kind)),
    }
}

fn of_constant(document: &Document, constant: Const) -> u64 {
    match &document.pool[literal(document, constant).unwrap_or(constant)].kind {
        kind @ (ConstKind::Int(_) | ConstKind::Global(_) | ConstKind::Bytes(_) | ConstKind::Asm(_)) => hash(kind),
        ConstKind::Float(number) => hash(number.bits),
        kind => hash(discriminant(kind)),
    }
}

pub fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
