//! What makes two instructions alike, apart from the values that they use.

use crate::ir::{Attrs, Bundle, Const, Function, InstData, Md, Name, Op, Symbol, Tail, Type, Value};
use crate::legality::Reason;
use crate::syntax::Document;

/// A policy's view of instructions.
pub trait Tokens: Sync {
    /// Adds the features of `data` to the empty `key`. Instructions with equal keys get one token.
    ///
    /// A compare in "greater" form must be described by its [mirrored](crate::ir::Predicate::mirrored) predicate,
    /// because its operands are always taken in reverse.
    fn describe(&self, function: &Function, data: &InstData, key: &mut Key) -> Result<(), Illegal>;

    /// Whether `data` is passed over when code is compared, although it has a position.
    fn is_hint(&self, _function: &Function, _data: &InstData) -> bool {
        false
    }

    /// Whether two uses of one constant must face two uses of one value. If not, each use stands alone.
    fn shares_constants(&self) -> bool {
        true
    }
}

/// All that two instructions must agree on.
pub type Key = Vec<Feature>;

/// One thing that two instructions must agree on.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Feature {
    /// The opcode with its fixed details. For a call, see [`Feature::Call`].
    Operation(Op),
    /// It is a call, whose details follow.
    Call,
    /// The type of the result.
    Result(Type),
    /// The type of the next operand.
    Operand(Type),
    /// Whether a `getelementptr` is `inbounds`.
    InBounds(bool),
    /// The index of the operand that the next feature pins down.
    Fixed(usize),
    /// The address that is accessed is a `swifterror` slot.
    SwiftError,
    /// An operand that must be this very constant.
    Constant(Const),
    /// An operand that must be this very register of the named function.
    Register(Name, Value),
    /// An operand that must be this very metadata.
    Metadata(Md),
    /// The function that is called.
    Callee(Name),
    /// The type that the callee is called with.
    Signature(Type),
    /// A call's convention.
    Convention(Option<Symbol>),
    /// A call's tail marker.
    Tail(Option<Tail>),
    /// The attributes of a call, its result or its next argument.
    Attributes(Attrs),
    /// A call's next operand bundle.
    Bundle(Bundle),
    /// A class of functions whose code may be shared, such as those for one processor.
    Host(u32),
}

impl Feature {
    /// The feature of an operand that must be this very value.
    pub fn exactly(function: &Function, value: Value) -> Self {
        match value {
            Value::Const(constant) => Self::Constant(constant),
            Value::Md(md) => Self::Metadata(md),
            _ => Self::Register(function.header.name, value),
        }
    }

    /// What it is about, as in "they differ in …".
    pub fn subject(self) -> &'static str {
        match self {
            Self::Operation(_) | Self::Call => "the operation",
            Self::Result(_) => "the result's type",
            Self::Operand(_) => "an operand's type",
            Self::InBounds(_) => "`inbounds`",
            Self::SwiftError => "`swifterror`",
            Self::Fixed(_) | Self::Constant(_) | Self::Register(..) => "an operand that must be the very same value",
            Self::Metadata(_) => "a metadata operand",
            Self::Callee(_) => "the callee",
            Self::Signature(_) => "the callee's type",
            Self::Convention(_) => "the calling convention",
            Self::Tail(_) => "the tail marker",
            Self::Attributes(_) => "the call's attributes",
            Self::Bundle(_) => "an operand bundle",
            Self::Host(_) => "their functions' target, section, instrumentation or other attributes",
        }
    }

    /// Its value in a few words, where the instruction's text does not make that plain.
    pub fn text(self, document: &Document) -> Option<String> {
        let pool = &document.pool;
        Some(match self {
            Self::Result(ty) | Self::Operand(ty) | Self::Signature(ty) => document.type_text(ty),
            Self::Constant(constant) => document.constant_text(constant),
            Self::Callee(name) => document.name_text("@", name),
            Self::Attributes(Attrs::NONE) | Self::Tail(None) => "none".into(),
            Self::Attributes(attrs) => {
                pool[attrs].iter().map(|&attr| document.attr_text(attr)).collect::<Vec<_>>().join(" ")
            }
            Self::Tail(Some(tail)) => <&str>::from(tail).into(),
            Self::Convention(convention) => convention.map_or("ccc", |convention| &pool[convention]).into(),
            _ => return None,
        })
    }
}

/// Why an instruction matches nothing. It completes "… is never matched, because".
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
pub enum Illegal {
    /// No policy may move it.
    #[error("it {0}")]
    Rule(Reason),
    /// This policy does not.
    #[error("{0}")]
    Policy(&'static str),
}
