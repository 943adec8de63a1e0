//! The model of LLVM IR: modules, functions, types and metadata, with the few primitives that edit them.
//!
//! Types, constants, attribute lists and strings live once in a [`Pool`] and are compared by id.
//! Each [`Function`] owns its blocks and instructions, whose ids survive every edit.

mod align;
mod attributes;
mod constant;
mod data_layout;
mod edit;
mod function;
mod header;
mod ids;
mod instruction;
mod metadata;
mod module;
mod name;
mod op;
mod order;
mod pool;
mod queries;
mod sizes;
mod types;
mod typing;
mod users;
mod uses;
mod value;

pub use align::Align;
pub use attributes::{Attr, AttrValue};
pub use constant::{ConstKind, Constant, FloatLiteral, Notation};
pub use data_layout::{DataLayout, Storage};
pub use edit::Position;
pub use function::{BlockData, Function};
pub use header::{Header, Linkage, ParamData, UnnamedAddr, Variable, VariableKind};
pub use ids::{Attachments, Attrs, Call, Const, Indices, Symbol, Type};
pub use instruction::{InstData, Operands, Origin, Span};
pub use metadata::{Attachment, Field, Md, Node};
pub use module::{Dialect, Markers, Module, Newline, Pointers};
pub use name::{Name, escape, printable, unescape};
pub use op::{
    Access, BinaryOp, Bundle, CallData, CastOp, DebugKind, DebugRecord, Flags, Op, Ordering, Predicate, RmwOp, Tail,
};
pub use pool::{Intern, Pool};
pub use types::{Class, FloatKind, Lanes, TypeKind};
pub use typing::BadAddress;
pub use uses::Use;
pub use value::{Block, Inst, Param, Value};
