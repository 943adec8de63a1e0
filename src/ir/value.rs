//! The blocks, instructions and parameters of a function, and all else that can be an operand.

use cranelift_entity::entity_impl;

use super::{Const, Md};

/// A block of one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(u32);
entity_impl!(Block, "block");

/// An instruction or a debug record of one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inst(u32);
entity_impl!(Inst, "inst");

/// A parameter of one function, by position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Param(u32);
entity_impl!(Param, "param");

/// An operand.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub enum Value {
    Param(Param),
    Inst(Inst),
    Block(Block),
    Const(Const),
    Md(Md),
}

macro_rules! value_kinds {
    ($($kind:ident $getter:ident,)*) => {$(
        impl From<$kind> for Value {
            fn from(inner: $kind) -> Self {
                Self::$kind(inner)
            }
        }

        impl Value {
            #[doc = concat!("The [`", stringify!($kind), "`] that this is, if it is one.")]
            #[inline]
            pub fn $getter(self) -> Option<$kind> {
                if let Self::$kind(inner) = self { Some(inner) } else { None }
            }
        }
    )*};
}

value_kinds! { Param param, Inst inst, Block block, Const constant, Md md, }

impl Value {
    /// Whether it is computed at run time: a parameter or an instruction.
    pub fn is_register(self) -> bool {
        matches!(self, Self::Param(_) | Self::Inst(_))
    }
}
