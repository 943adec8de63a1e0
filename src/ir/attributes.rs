//! Attributes of functions, parameters and calls. Unknown ones are carried like any other.

use super::{Attrs, Pool, Symbol, Type};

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

impl Pool {
    /// The attribute that is just this keyword.
    pub fn keyword_attr(&self, keyword: &str) -> Attr {
        Attr::Keyword(self.intern(keyword), AttrValue::None)
    }

    /// The value of the keyword attribute `keyword`, if `attrs` has it.
    pub fn attr(&self, attrs: Attrs, keyword: &str) -> Option<AttrValue> {
        self[attrs].iter().find_map(|attr| match *attr {
            Attr::Keyword(key, value) if &self[key] == keyword => Some(value),
            _ => None,
        })
    }

    /// Whether `attrs` has the keyword attribute `keyword`.
    pub fn has_attr(&self, attrs: Attrs, keyword: &str) -> bool {
        attrs != Attrs::NONE && self.attr(attrs, keyword).is_some()
    }

    /// The value of the string attribute `key`, which is empty if it has none.
    pub fn string_attr(&self, attrs: Attrs, key: &str) -> Option<&str> {
        self[attrs].iter().find_map(|attr| match *attr {
            Attr::String(name, value) if &self[name] == key => Some(value.map_or("", |value| &self[value])),
            _ => None,
        })
    }

    /// The list of these attributes.
    pub fn attrs_of(&self, attrs: impl IntoIterator<Item = Attr>) -> Attrs {
        self.intern(attrs.into_iter().collect::<Vec<_>>().as_slice())
    }
}
