//! Attributes of functions, parameters and calls. Unknown ones are carried like any other.

use super::{Symbol, Type};

/// One attribute.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Attr {
    /// `nounwind`, `align 8`, `byval(i32)`, `memory(read)`.
    Keyword(Symbol, AttrValue),
    /// `"key"` or `"key"="value"`.
    String(Symbol, Option<Symbol>),
    /// A `#N` that the file never defines, as in a function pasted from a dump.
    MissingGroup(u32),
}

/// What follows an attribute's keyword.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub enum AttrValue {
    None,
    Int(u64),
    Type(Type),
    /// Any other text between the parentheses, with LLVM's spacing.
    Other(Symbol),
}
