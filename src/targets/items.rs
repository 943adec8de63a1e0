//! The items that the cost model breaks code into, and a table of their sizes.

use std::ops::Index;

use strum::{EnumCount, VariantArray};

use super::bytes::Bytes;

/// The average size of each [`Item`] on one target.
#[derive(Clone, Debug)]
pub struct ItemSizes([Bytes; Item::COUNT]);

impl ItemSizes {
    pub const ZERO: Self = Self([Bytes::ZERO; Item::COUNT]);

    /// `rows` has all items, in their order.
    pub const fn new(rows: [(Item, f32); Item::COUNT]) -> Self {
        let (mut sizes, mut index) = ([Bytes::ZERO; Item::COUNT], 0);
        while index < Item::COUNT {
            let (item, bytes) = rows[index];
            assert!(item as usize == index, "the items must be in the order of their definition");
            sizes[index] = Bytes::new(bytes);
            index += 1;
        }
        Self(sizes)
    }

    pub fn from_fn(size: impl Fn(Item) -> Bytes) -> Self {
        Self(std::array::from_fn(|index| size(Item::VARIANTS[index])))
    }
}

impl Index<Item> for ItemSizes {
    type Output = Bytes;
    #[inline]
    fn index(&self, item: Item) -> &Bytes {
        &self.0[item as usize]
    }
}

/// [`ItemSizes`] in the form that `benches/calibrate` reads and writes: `Call: 6.4, IndirectCall: 1.0, …`.
macro_rules! item_sizes {
    ($($item:ident: $bytes:literal,)*) => { ItemSizes::new([$(($crate::targets::items::Item::$item, $bytes)),*]) };
}
pub(super) use item_sizes;

macro_rules! items {
    ($($category:ident { $($(#[$doc:meta])* $item:ident,)* })*) => {
        /// Something that takes bytes of code or of unwind tables.
        #[derive(Clone, Copy, PartialEq, Eq, Debug, EnumCount, VariantArray, strum::IntoStaticStr)]
        pub enum Item { $($($(#[$doc])* $item,)*)* }

        /// What an item is for: the code as it is, a part of a new call, or the new function.
        #[derive(Clone, Copy, PartialEq, Eq, Debug, EnumCount)]
        pub enum Category { $($category,)* }

        impl Item {
            pub fn category(self) -> Category {
                match self { $($(Self::$item)|* => Category::$category,)* }
            }
        }
    };
}

items! {
    Instruction {
        Call,
        IndirectCall,
        Variadic,
        /// A result that must be moved, to outlive a later call.
        KeptResult,
        ArgumentTemporary,
        ArgumentRegister,
        ArgumentAlloca,
        ArgumentZero,
        ArgumentSmall,
        ArgumentWide,
        ArgumentGlobal,
        /// An argument beyond those that go in registers.
        ArgumentOnStack,
        Intrinsic,
        /// A rotation, or a swap of bytes.
        Rotation,
        /// One move of a `memcpy` that is no call.
        Copy,
        /// The same for `memset`.
        Fill,
        Load,
        Store,
        Atomic,
        /// An access of 8 or 16 bits.
        NarrowAccess,
        /// An access of a pointer or of 64 bits.
        Prefix,
        WideAccess,
        StoredZero,
        StoredNumber,
        StoredAddress,
        Address,
        Indexed,
        /// A multiplication for a stride that no addressing mode has.
        Scaling,
        NearOffset,
        FarOffset,
        /// What comes on top of that, for an offset that no addressing mode holds.
        HugeOffset,
        InAlloca,
        InGlobal,
        Compare,
        CompareWithZero,
        /// A condition that is needed as a value.
        KeptCondition,
        Arithmetic,
        Shift,
        Division,
        Logic,
        ShortImmediate,
        LongImmediate,
        HugeImmediate,
        Select,
        ChosenConstant,
        Extension,
        ExtendedLoad,
        FreeCast,
        /// An operation on an integer that takes two registers.
        DoubleWord,
        /// An operand that was not made just for this use. A stack machine must fetch it.
        RegisterOperand,
        /// A result that is not used up at once.
        KeptValue,
        Float,
        Vector,
        Other,
        Branch,
        Jump,
        FallThrough,
        Case,
        PhiMove,
        PhiConstant,
    }
    Call {
        NewCall,
    }
    Arguments {
        PassTemporary,
        PassRegister,
        PassCondition,
        PassFolded,
        PassAlloca,
        PassZero,
        PassSmall,
        PassWide,
        PassGlobal,
        /// An argument beyond those that go in registers.
        PassOnStack,
    }
    Results {
        ReturnValue,
        /// The result of a call, which is in the right register already.
        ReturnResult,
        ReturnFolded,
        ReturnCondition,
    }
    Exits {
        /// The test for each exit after the first.
        Dispatch,
        /// The jump to an only exit.
        ExitJump,
    }
    MachineOutliner {
        /// Of each 8 bytes of a repeat, what the machine outliner would have saved anyway, for each doubling of its places.
        MachineOutlined,
    }
    SavedRegisters {
        /// A value in a caller-saved register that must now outlive a call.
        LiveAcross,
        /// The same for a float or a vector, which goes to the stack.
        FloatLiveAcross,
        /// A live value beyond those that the callee-saved registers hold.
        Spill,
        /// A phi beyond twice the number of registers, in one block of the function, as a resumable state machine has them.
        /// A new call makes the allocator place those values otherwise on its edges, and move them back between stack slots.
        Shuffle,
        /// The first call in a function that had none.
        LostLeaf,
        /// One more callee-saved register that the function must save, with its unwind entries.
        CalleeSaved,
        /// A call where there was none, so that registers are disturbed which were left alone.
        Clobber,
        /// `Clobber`, `Spill` and `LostLeaf` for the call of a `preserve_mostcc` function.
        PreserveMostCall,
        PreserveMostSpill,
        PreserveMostLostLeaf,
    }
    SharedFunction {
        /// Its return, its padding and its unwind entry.
        Function,
        /// The frame that it needs if it goes on after a call.
        Frame,
        SharedCalleeSaved,
        SharedResult,
        SharedExit,
        /// A register that it saves for its callers.
        PreserveMostSaved,
    }
}
