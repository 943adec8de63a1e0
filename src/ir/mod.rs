//! The model of LLVM IR: modules, functions, types and metadata, with the few primitives that edit them.
//!
//! Types, constants, attribute lists and strings live once in a [`Pool`] and are compared by id.
//! Each [`Function`] owns its blocks and instructions, whose ids survive every edit.

mod attributes;
mod constant;
mod data_layout;
mod edit;
mod function;
mod header;
mod instruction;
mod metadata;
mod module;
mod name;
mod op;
mod order;
mod pool;
mod types;
mod typing;
mod uses;

pub use attributes::{Attr, AttrValue};
pub use constant::{ConstKind, Constant, FloatLiteral, Notation};
pub use data_layout::{Align, DataLayout, Storage};
pub use edit::Position;
pub use function::{Block, BlockData, Function, Inst, Param, Value};
pub use header::{Header, Linkage, ParamData, UnnamedAddr, Variable, VariableKind};
pub use instruction::{InstData, Operands, Origin, Span};
pub use metadata::{Attachment, Field, Md, Node};
pub use module::{Dialect, Markers, Module, Newline, Pointers};
pub use name::{Name, escape, printable, unescape};
pub use op::{
    Access, BinaryOp, Bundle, CallData, CastOp, DebugKind, DebugRecord, Flags, Op, Ordering, Predicate, RmwOp, Tail,
};
pub use pool::{Attachments, Attrs, Call, Const, Indices, Intern, Pool, Symbol, Type};
pub use types::{Class, FloatKind, Lanes, TypeKind};
pub use typing::BadAddress;
pub use uses::Use;
