//! Metadata. Its kinds and fields change with each LLVM release, so a node is a list of labelled fields.

use std::borrow::Cow;

use super::Symbol;

/// A reference to metadata.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Md {
    /// `!12`.
    Node(u32),
    /// Metadata written in place, as in `!DIExpression()`, `!{}` or `!"text"`, with LLVM's spacing.
    Inline(Symbol),
}

/// `!kind !node`, on an instruction or a global.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub struct Attachment {
    pub kind: Symbol,
    pub node: Md,
}

/// The content of a metadata node.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Node<'a> {
    /// Whether it has an identity of its own.
    pub distinct: bool,
    /// `DILocation`, `DISubprogram` and so on; empty for a tuple.
    pub kind: &'a str,
    /// Labels, which are empty in a tuple or a `DIExpression`, and values.
    pub fields: Vec<(&'a str, Field<'a>)>,
}

/// A value in a [`Node`].
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub enum Field<'a> {
    Null,
    Md(Md),
    Int(i128),
    /// The escaped inside of `"text"`, or of `!"text"` in a tuple.
    String(Cow<'a, str>),
    /// A typed constant such as `i32 7`.
    Const(super::Const),
    /// Words such as `true`, `DW_TAG_member` or `DIFlagA | DIFlagB`.
    Words(Cow<'a, str>),
}

impl Field<'_> {
    /// The metadata that it refers to, if it does.
    pub fn md(&self) -> Option<Md> {
        if let Self::Md(md) = self { Some(*md) } else { None }
    }
}

impl<'a> Node<'a> {
    /// The field with this label.
    pub fn get(&self, label: &str) -> Option<&Field<'a>> {
        self.fields.iter().find(|field| field.0 == label).map(|field| &field.1)
    }

    /// The field with this label, if it refers to metadata.
    pub fn md(&self, label: &str) -> Option<Md> {
        self.get(label)?.md()
    }

    /// The field with this label, if it is a number.
    pub fn int(&self, label: &str) -> Option<i128> {
        if let Field::Int(value) = self.get(label)? { Some(*value) } else { None }
    }

    /// The field with this label, if it is a string.
    pub fn string(&self, label: &str) -> Option<&str> {
        if let Field::String(text) = self.get(label)? { Some(text) } else { None }
    }

    /// Replaces the field with this label, or adds it.
    pub fn set(&mut self, label: &'a str, value: Field<'a>) {
        match self.fields.iter_mut().find(|field| field.0 == label) {
            Some(field) => field.1 = value,
            None => self.fields.push((label, value)),
        }
    }
}
