//! All that the cost model knows of a target, as data. No other file of the policy asks which target it is.
//!
//! To add a target, add a column to the table of items, a [`TargetCosts`] that reads it, and an arm in
//! [`TargetCosts::of`]. `benches/calibrate` fits a column to what `llc` makes, as `docs/size.md` tells.

use std::ops::{Index, Range};

use strum::{EnumCount, VariantArray};

use super::bytes::Bytes;
use crate::facts::targets::Arch;

/// The size of each [`Item`], and the limits of the instruction set and of the calling convention.
#[derive(Clone)]
pub struct TargetCosts {
    items: [Bytes; Item::COUNT],
    /// What any instruction costs beyond its items.
    pub per_instruction: Bytes,
    /// How many arguments go in registers.
    pub argument_registers: usize,
    /// How many values are worth returning, if the registers hold them.
    pub most_results: usize,
    /// How many registers a call leaves alone.
    pub callee_saved_registers: u8,
    /// About how many registers a call destroys.
    pub caller_saved_registers: u8,
    /// How many bytes below the stack pointer a function that calls nothing may use.
    pub red_zone: u64,
    /// The numbers that an instruction holds in its short form, and in its long one.
    pub short_immediates: Range<i128>,
    pub long_immediates: Range<i128>,
    /// The offsets that an address holds in its short form.
    pub near_offsets: Range<i128>,
    /// The strides by which an addressing mode can scale an index.
    pub scales: &'static [u64],
    /// The most bytes that one move copies.
    pub widest_move: usize,
    /// A `memcpy` or `memset` of more bytes than this is a call.
    pub longest_inline_copy: i128,
    /// So is a `memcmp` or `bcmp` of more bytes than this.
    pub longest_inline_compare: i128,
    /// What a call must save before it counts. Estimates that win tend to be too high.
    pub call_margin: Bytes,
    /// What a group must save beyond that.
    pub group_margin: Bytes,
}

const X86_64: TargetCosts = TargetCosts {
    items: column(0),
    per_instruction: Bytes::ZERO,
    argument_registers: 6,
    most_results: 3,
    callee_saved_registers: 6,
    caller_saved_registers: 9,
    red_zone: 128,
    short_immediates: -128..128,
    long_immediates: -0x8000_0000..0x1_0000_0000,
    near_offsets: -128..128,
    scales: &[1, 2, 4, 8],
    widest_move: 16,
    longest_inline_copy: 64,
    longest_inline_compare: 16,
    call_margin: Bytes::new(1.0),
    group_margin: Bytes::new(8.0),
};

/// Its column was fitted with x86's ranges of immediates and offsets, so it keeps those.
const AARCH64: TargetCosts = TargetCosts {
    items: column(1),
    argument_registers: 8,
    most_results: 4,
    callee_saved_registers: 10,
    red_zone: 0,
    ..X86_64
};

impl TargetCosts {
    pub fn of(arch: Arch) -> Self {
        match arch {
            Arch::X86_64 => X86_64,
            Arch::AArch64 => AARCH64,
            Arch::Other => Self::cautious(),
        }
    }

    /// For a target that was not measured: instructions are as small as on any that was, and calls as large.
    fn cautious() -> Self {
        let size = |item: Item| {
            let choose = if item.category() == Category::Instruction { Bytes::min } else { Bytes::max };
            choose(X86_64[item], AARCH64[item])
        };
        Self {
            items: std::array::from_fn(|index| size(Item::VARIANTS[index])),
            argument_registers: 4,
            most_results: 2,
            red_zone: 0,
            call_margin: Bytes::new(6.0),
            group_margin: Bytes::new(32.0),
            ..X86_64
        }
    }

    /// For `--no-cost`: costs under which all that can be shared is, with as few parameters as possible.
    pub fn sharing_all(self) -> Self {
        let size = |item: Item| match item.category() {
            Category::Call => Bytes::new(0.5),
            Category::Arguments => Bytes::EPSILON,
            _ => Bytes::ZERO,
        };
        Self {
            items: std::array::from_fn(|index| size(Item::VARIANTS[index])),
            per_instruction: Bytes::new(1.0),
            argument_registers: 16,
            most_results: 8,
            red_zone: 0,
            call_margin: Bytes::ZERO,
            group_margin: Bytes::ZERO,
            ..self
        }
    }

    /// The size of so many of each item.
    #[inline]
    pub fn total(&self, items: impl IntoIterator<Item = (Item, i32)>) -> Bytes {
        items.into_iter().fold(Bytes::ZERO, |sum, (item, count)| sum + self[item] * count)
    }
}

impl Index<Item> for TargetCosts {
    type Output = Bytes;
    #[inline]
    fn index(&self, item: Item) -> &Bytes {
        &self.items[item as usize]
    }
}

const fn column(target: usize) -> [Bytes; Item::COUNT] {
    let (mut sizes, mut item) = ([Bytes::ZERO; Item::COUNT], 0);
    while item < Item::COUNT {
        sizes[item] = Bytes::new(TABLE[item][target]);
        item += 1;
    }
    sizes
}

macro_rules! items {
    ($($category:ident { $($(#[$doc:meta])* $item:ident = $($bytes:literal),+;)* })*) => {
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

        const TABLE: [&[f32]; Item::COUNT] = [$($(&[$($bytes),+],)*)*];
    };
}

// Average bytes on x86-64 and on AArch64.
items! {
    Instruction {
        Call = 6.4, 2.6;
        IndirectCall = 1.0, 2.6;
        Variadic = 2.8, 0.0;
        /// A result that must be moved, to outlive a later call.
        KeptResult = 3.3, 3.3;
        ArgumentTemporary = 0.4, 0.3;
        ArgumentRegister = 1.5, 1.5;
        ArgumentAlloca = 3.5, 4.0;
        ArgumentZero = 1.8, 2.5;
        ArgumentSmall = 8.7, 4.1;
        ArgumentWide = 6.4, 4.2;
        ArgumentGlobal = 8.5, 7.6;
        /// An argument beyond those that go in registers.
        ArgumentOnStack = 6.3, 1.8;
        Intrinsic = 8.6, 6.0;
        /// One move of a `memcpy` that is no call.
        Copy = 9.1, 5.6;
        /// The same for `memset`.
        Fill = 4.3, 3.9;
        Load = 1.6, 3.2;
        Store = 2.2, 3.1;
        Atomic = 3.2, 12.0;
        /// An access of 16 or 64 bits.
        Prefix = 0.5, 0.0;
        WideAccess = 2.8, 0.1;
        StoredZero = 1.4, 0.0;
        StoredNumber = 2.4, 3.0;
        StoredAddress = 3.5, 6.0;
        Address = 2.6, 1.1;
        Indexed = 2.8, 1.1;
        /// A multiplication for a stride that no addressing mode has.
        Scaling = 4.0, 3.1;
        NearOffset = 0.3, 0.1;
        FarOffset = 3.9, 0.6;
        InAlloca = 2.3, 0.1;
        InGlobal = 3.7, 2.8;
        Compare = 3.1, 2.2;
        /// A condition that is needed as a value.
        KeptCondition = 3.5, 2.9;
        Arithmetic = 2.6, 2.9;
        Shift = 6.5, 3.7;
        Division = 8.2, 6.0;
        Logic = 4.0, 3.0;
        ShortImmediate = 1.0, 0.9;
        LongImmediate = 3.0, 0.9;
        HugeImmediate = 6.0, 8.0;
        Select = 5.2, 3.7;
        ChosenConstant = 4.0, 1.9;
        Extension = 0.7, 1.6;
        ExtendedLoad = 0.8, 0.0;
        FreeCast = 0.4, 0.4;
        Float = 4.2, 4.1;
        Vector = 6.5, 5.1;
        Other = 3.0, 4.0;
        Branch = 5.4, 5.8;
        Jump = 1.5, 2.0;
        FallThrough = 1.3, 0.4;
        Case = 3.6, 5.6;
        PhiMove = 0.5, 0.3;
        PhiConstant = 1.9, 2.9;
    }
    Call {
        NewCall = 7.0, 5.8;
    }
    Arguments {
        PassTemporary = 0.9, 0.5;
        PassRegister = 1.8, 3.5;
        PassCondition = 4.8, 4.0;
        PassFolded = 7.9, 3.8;
        PassAlloca = 4.7, 4.8;
        PassZero = 1.6, 3.6;
        PassSmall = 7.5, 3.4;
        PassWide = 5.5, 4.2;
        PassGlobal = 7.1, 7.6;
        /// An argument beyond those that go in registers.
        PassOnStack = 5.0, 4.1;
    }
    Results {
        ReturnValue = 1.2, 4.6;
        /// The result of a call, which is in the right register already.
        ReturnResult = 0.2, 0.2;
        ReturnFolded = 5.8, 3.3;
        ReturnCondition = 1.8, 2.1;
    }
    Exits {
        /// The test for each exit after the first.
        Dispatch = 9.6, 5.1;
        /// The jump to an only exit.
        ExitJump = 3.2, 3.8;
    }
    SavedRegisters {
        /// A value in a caller-saved register that must now outlive a call.
        LiveAcross = 2.9, 4.1;
        /// The same for a float or a vector, which goes to the stack.
        FloatLiveAcross = 10.0, 5.0;
        /// A live value beyond those that the callee-saved registers hold.
        Spill = 1.5, 1.5;
        /// The first call in a function that had none.
        LostLeaf = 5.0, 12.0;
        /// One more callee-saved register that the function must save, with its unwind entries.
        CalleeSaved = 7.8, 7.5;
        /// A call where there was none, so that registers are disturbed which were left alone.
        Clobber = 0.3, 1.0;
        /// `Clobber`, `Spill` and `LostLeaf` for the call of a `preserve_mostcc` function.
        PreserveMostCall = 1.0, 0.9;
        PreserveMostSpill = 0.3, 0.0;
        PreserveMostLostLeaf = 5.0, 16.0;
    }
    SharedFunction {
        /// Its return, its padding and its unwind entry.
        Function = 15.9, 20.3;
        /// The frame that it needs if it goes on after a call.
        Frame = 6.4, 22.0;
        SharedCalleeSaved = 10.6, 8.9;
        SharedResult = 2.7, 2.3;
        SharedExit = 4.0, 6.6;
        /// A register that it saves for its callers.
        PreserveMostSaved = 9.0, 4.0;
    }
}
