//! The model of LLVM IR: modules, functions, types and metadata, with the few primitives that edit them.
//!
//! Types, constants, attribute lists and strings live once in a `Pool` and are compared by id.
//! Each [`Function`] owns its blocks and instructions, whose ids survive every edit.

mod align;
mod attributes;
pub(crate) mod constant;
mod data_layout;
mod edit;
mod function;
mod header;
pub(crate) mod ids;
mod instruction;
pub(crate) mod metadata;
mod module;
mod name;
pub(crate) mod op;
mod order;
mod pool;
mod queries;
mod sizes;
mod types;
mod typing;
mod users;
mod uses;
mod value;

pub(crate) use align::Align;
pub(crate) use attributes::{Attr, AttrValue};
pub(crate) use constant::{ConstKind, Constant, FloatLiteral, Notation};
pub(crate) use data_layout::{DataLayout, Storage};
pub(crate) use edit::Position;
pub(crate) use function::BlockData;
pub use function::Function;
pub(crate) use header::first_fit;
pub(crate) use header::{Header, Linkage, ParamData, UnnamedAddr, Variable, VariableKind};
pub(crate) use ids::{Attachments, Attrs, Call, Const, Indices, Symbol, Type};
pub use instruction::Span;
pub(crate) use instruction::{InstData, Operands, Origin};
pub(crate) use metadata::{Attachment, Field, Md, Node};
pub(crate) use module::{Dialect, Markers, Module, Newline, Pointers};
pub(crate) use name::{Name, escape, printable, unescape, unescaped_text};
pub(crate) use op::{
    Access, BinaryOp, Bundle, CallData, CastOp, DebugKind, DebugRecord, Flags, Op, Ordering, Predicate, RmwOp, Tail,
};
pub(crate) use pool::Pool;
pub(crate) use types::{Class, FloatKind, FunctionType, Lanes, TypeKind};
pub(crate) use typing::BadAddress;
pub(crate) use uses::Use;
pub use value::{Block, Inst};
pub(crate) use value::{Param, Value};
