//! All that the cost model knows of a target, as data. No other file of the policy asks which target it is.
//!
//! To add a target, add a column to the table of items, a [`TargetCosts`] that reads it, and an arm in
//! [`TargetCosts::of`]. `benches/calibrate` fits a column to what `llc` makes, as `docs/size.md` tells.

use std::ops::{Index, Range};

use strum::{EnumCount, VariantArray};

use super::bytes::Bytes;
use crate::facts::targets::{InstructionSet, Target};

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
    /// The same in its long form.
    pub far_offsets: Range<i128>,
    /// The width of a general register.
    pub word_bits: u32,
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
    far_offsets: -0x8000_0000..0x8000_0000,
    word_bits: 64,
    scales: &[1, 2, 4, 8],
    widest_move: 16,
    longest_inline_copy: 64,
    longest_inline_compare: 16,
    call_margin: Bytes::new(1.0),
    group_margin: Bytes::new(8.0),
};

const AARCH64: TargetCosts = TargetCosts {
    items: column(1),
    argument_registers: 8,
    most_results: 4,
    callee_saved_registers: 10,
    red_zone: 0,
    short_immediates: -4095..4096,
    near_offsets: -256..256,
    far_offsets: -256..0x4000,
    ..X86_64
};

const THUMB_2: TargetCosts = TargetCosts {
    items: column(3),
    per_instruction: Bytes::ZERO,
    argument_registers: 4,
    most_results: 3,
    callee_saved_registers: 8,
    caller_saved_registers: 5,
    red_zone: 0,
    short_immediates: -1..256,
    long_immediates: -256..0x1_0000,
    near_offsets: 0..128,
    far_offsets: -255..4096,
    word_bits: 32,
    scales: &[1, 2, 4, 8],
    widest_move: 4,
    longest_inline_copy: 16,
    longest_inline_compare: 0,
    call_margin: Bytes::new(1.0),
    group_margin: Bytes::new(4.0),
};

const THUMB_1: TargetCosts = TargetCosts {
    items: column(2),
    callee_saved_registers: 4,
    caller_saved_registers: 4,
    far_offsets: -255..256,
    ..THUMB_2
};

const RISC_V: TargetCosts = TargetCosts {
    items: column(4),
    argument_registers: 8,
    most_results: 2,
    callee_saved_registers: 12,
    caller_saved_registers: 15,
    short_immediates: -32..32,
    long_immediates: -2048..2048,
    far_offsets: -2048..2048,
    ..THUMB_2
};

/// A call leaves all locals alone, and a second result would go through memory.
const WASM: TargetCosts = TargetCosts {
    items: column(5),
    argument_registers: 16,
    most_results: 1,
    callee_saved_registers: 0,
    caller_saved_registers: 0,
    short_immediates: -64..64,
    long_immediates: -0x10_0000..0x10_0000,
    far_offsets: 0..0x4000,
    word_bits: 64,
    widest_move: 8,
    longest_inline_copy: 32,
    ..THUMB_2
};

impl TargetCosts {
    pub fn of(target: &Target) -> Self {
        match target.instruction_set {
            Some(InstructionSet::X86_64) => X86_64,
            Some(InstructionSet::AArch64) => AARCH64,
            Some(InstructionSet::Thumb1) => THUMB_1,
            Some(InstructionSet::Thumb2) => THUMB_2,
            Some(InstructionSet::RiscV) => TargetCosts { word_bits: target.word_bits, ..RISC_V },
            Some(InstructionSet::Wasm) => WASM,
            None => Self::cautious(),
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

// Average bytes on x86-64, AArch64, Thumb-1, Thumb-2, RISC-V and WebAssembly.
items! {
    Instruction {
        Call = 6.4, 3.7, 3.0, 3.6, 2.6, 6.9;
        IndirectCall = 1.0, 4.7, 2.4, 2.3, 2.4, 10.4;
        Variadic = 2.8, 0.0, 0.0, 0.0, 0.0, 13.2;
        /// A result that must be moved, to outlive a later call.
        KeptResult = 3.3, 4.5, 2.1, 2.0, 2.0, 1.0;
        ArgumentTemporary = 0.4, 0.7, 0.2, 0.2, 0.2, 0.1;
        ArgumentRegister = 1.5, 1.8, 1.0, 1.2, 0.4, 0.1;
        ArgumentAlloca = 3.5, 5.0, 1.9, 2.0, 2.0, 3.0;
        ArgumentZero = 1.8, 4.0, 2.5, 1.9, 2.0, 2.2;
        ArgumentSmall = 8.7, 6.1, 1.9, 1.7, 2.4, 2.0;
        ArgumentWide = 6.4, 5.2, 4.5, 3.8, 4.4, 3.5;
        ArgumentGlobal = 8.5, 5.0, 4.0, 3.7, 4.7, 5.8;
        /// An argument beyond those that go in registers.
        ArgumentOnStack = 6.3, 2.1, 2.2, 1.8, 1.8, 0.0;
        Intrinsic = 8.6, 6.7, 8.0, 5.7, 12.3, 5.5;
        /// A rotation, or a swap of bytes.
        Rotation = 3.6, 3.0, 4.0, 3.0, 9.0, 3.0;
        /// One move of a `memcpy` that is no call.
        Copy = 9.1, 6.7, 2.7, 2.6, 4.5, 8.5;
        /// The same for `memset`.
        Fill = 4.3, 4.1, 2.3, 2.6, 2.9, 6.8;
        Load = 1.6, 3.8, 1.2, 1.6, 1.4, 3.4;
        Store = 2.2, 3.6, 1.1, 1.6, 1.3, 3.4;
        Atomic = 3.2, 14.1, 5.6, 8.8, 4.0, 4.3;
        /// An access of 8 or 16 bits.
        NarrowAccess = 0.1, 0.0, 0.3, 0.3, 1.5, 0.0;
        /// An access of a pointer or of 64 bits.
        Prefix = 0.5, 0.1, 0.0, 0.0, 0.0, 0.0;
        WideAccess = 2.8, 0.1, 2.1, 2.2, 2.9, 0.0;
        StoredZero = 1.4, 0.0, 1.0, 0.7, 0.5, 1.4;
        StoredNumber = 2.4, 2.8, 2.5, 2.2, 2.9, 2.4;
        StoredAddress = 3.5, 9.4, 4.9, 4.8, 5.9, 6.1;
        Address = 2.6, 1.4, 3.6, 1.8, 5.0, 1.7;
        Indexed = 2.8, 1.3, 2.9, 2.0, 3.3, 3.6;
        /// A multiplication for a stride that no addressing mode has.
        Scaling = 4.0, 4.6, 4.1, 3.1, 4.9, 2.3;
        NearOffset = 0.3, 0.1, 0.0, 0.1, 0.1, 0.3;
        FarOffset = 3.9, 0.9, 1.3, 1.4, 1.3, 1.1;
        /// What comes on top of that, for an offset that no addressing mode holds.
        HugeOffset = 0.0, 3.9, 1.5, 2.2, 2.9, 1.0;
        InAlloca = 2.3, 0.0, 0.0, 0.0, 0.0, 0.0;
        InGlobal = 3.7, 3.0, 4.3, 3.9, 4.6, 4.9;
        Compare = 3.1, 2.9, 1.7, 1.5, 1.5, 1.0;
        CompareWithZero = 3.1, 1.1, 1.2, 0.8, 0.0, 0.6;
        /// A condition that is needed as a value.
        KeptCondition = 3.5, 4.8, 3.1, 3.9, 3.8, 0.0;
        Arithmetic = 2.6, 1.6, 1.9, 2.2, 2.4, 1.0;
        Shift = 6.5, 2.9, 2.8, 3.2, 4.6, 1.0;
        Division = 8.2, 6.2, 7.3, 3.5, 4.0, 1.0;
        Logic = 4.0, 4.5, 2.6, 2.5, 2.7, 1.2;
        ShortImmediate = 1.0, 0.8, 0.2, 0.2, 0.7, 2.7;
        LongImmediate = 3.0, 1.1, 2.7, 1.6, 1.8, 3.9;
        HugeImmediate = 6.0, 5.9, 6.3, 4.0, 5.9, 6.7;
        Select = 5.2, 4.9, 5.1, 3.6, 5.1, 1.3;
        ChosenConstant = 4.0, 2.3, 1.4, 1.1, 1.4, 2.5;
        Extension = 0.7, 2.1, 0.7, 0.9, 1.8, 2.5;
        ExtendedLoad = 0.8, 0.0, 0.0, 0.0, 0.0, 0.0;
        FreeCast = 0.4, 0.7, 0.0, 0.0, 0.2, 0.3;
        /// An operation on an integer that takes two registers.
        DoubleWord = 4.0, 3.5, 4.3, 2.4, 3.9, 0.0;
        /// An operand that was not made just for this use. A stack machine must fetch it.
        RegisterOperand = 0.0, 0.3, 0.4, 0.2, 0.4, 1.5;
        /// A result that is not used up at once.
        KeptValue = 0.0, 0.0, 0.2, 0.3, 0.0, 0.6;
        Float = 4.2, 4.6, 9.8, 10.1, 10.3, 1.8;
        Vector = 6.5, 6.2, 7.5, 7.1, 7.8, 3.3;
        Other = 3.0, 4.7, 2.8, 2.6, 3.0, 2.1;
        Branch = 5.4, 5.7, 3.3, 2.8, 3.9, 6.1;
        Jump = 1.5, 2.3, 1.2, 1.3, 1.3, 2.7;
        FallThrough = 1.3, 0.7, 0.3, 0.3, 0.3, 0.8;
        Case = 3.6, 3.3, 1.7, 1.8, 2.3, 4.2;
        PhiMove = 0.5, 0.6, 1.6, 0.5, 1.8, 0.5;
        PhiConstant = 1.9, 4.4, 2.1, 2.6, 1.9, 5.3;
    }
    Call {
        NewCall = 7.0, 9.8, 8.7, 5.8, 11.2, 7.6;
    }
    Arguments {
        PassTemporary = 0.9, 0.1, 0.2, 0.3, 0.2, 0.1;
        PassRegister = 1.8, 1.5, 0.6, 1.5, 0.6, 1.4;
        PassCondition = 4.8, 2.6, 2.8, 4.4, 1.8, 0.4;
        PassFolded = 7.9, 2.5, 1.7, 2.0, 2.0, 3.8;
        PassAlloca = 4.7, 4.3, 1.4, 2.1, 1.2, 4.8;
        PassZero = 1.6, 2.4, 1.2, 1.5, 0.9, 1.9;
        PassSmall = 7.5, 1.9, 1.1, 1.2, 1.1, 1.9;
        PassWide = 5.5, 3.2, 2.2, 2.4, 1.6, 3.2;
        PassGlobal = 7.1, 4.7, 2.9, 3.6, 2.9, 4.6;
        /// An argument beyond those that go in registers.
        PassOnStack = 5.0, 2.4, 1.2, 2.0, 1.5, 0.0;
    }
    Results {
        ReturnValue = 1.2, 4.7, 1.8, 1.4, 2.7, 1.0;
        /// The result of a call, which is in the right register already.
        ReturnResult = 0.2, 0.3, 0.2, 0.2, 0.2, 0.2;
        ReturnFolded = 5.8, 2.9, 3.0, 2.3, 4.4, 2.1;
        ReturnCondition = 1.8, 2.2, 2.8, 2.0, 1.9, 0.5;
    }
    Exits {
        /// The test for each exit after the first.
        Dispatch = 9.6, 11.5, 6.9, 4.3, 6.0, 9.1;
        /// The jump to an only exit.
        ExitJump = 3.2, 5.3, 1.6, 1.3, 1.7, 1.9;
    }
    MachineOutliner {
        /// Of each 8 bytes of a repeat, what the machine outliner would have saved anyway, for each doubling of its places.
        MachineOutlined = 0.0, 0.1, 0.0, 0.0, 0.0, 0.0;
    }
    SavedRegisters {
        /// A value in a caller-saved register that must now outlive a call.
        LiveAcross = 2.9, 4.4, 0.0, 0.8, 0.0, 0.0;
        /// The same for a float or a vector, which goes to the stack.
        FloatLiveAcross = 10.0, 5.1, 0.6, 1.5, 0.3, 0.0;
        /// A live value beyond those that the callee-saved registers hold.
        Spill = 1.5, 1.4, 0.0, 0.2, 0.0, 0.0;
        /// A phi beyond twice the number of registers, in one block of the function, as a resumable state machine has them.
        /// A new call makes the allocator place those values otherwise on its edges, and move them back between stack slots.
        Shuffle = 4.0, 2.0, 0.0, 0.0, 0.0, 0.0;
        /// The first call in a function that had none.
        LostLeaf = 5.0, 4.8, 0.7, 1.5, 0.9, 0.0;
        /// One more callee-saved register that the function must save, with its unwind entries.
        CalleeSaved = 7.8, 10.5, 0.4, 0.3, 0.0, 0.0;
        /// A call where there was none, so that registers are disturbed which were left alone.
        Clobber = 0.3, 0.9, 0.2, 0.5, 0.1, 0.0;
        /// `Clobber`, `Spill` and `LostLeaf` for the call of a `preserve_mostcc` function.
        PreserveMostCall = 1.0, 1.2, 0.0, 0.0, 0.0, 0.0;
        PreserveMostSpill = 0.3, 0.0, 0.0, 0.0, 0.0, 0.0;
        PreserveMostLostLeaf = 5.0, 19.9, 0.0, 0.0, 0.0, 0.0;
    }
    SharedFunction {
        /// Its return, its padding and its unwind entry.
        Function = 15.9, 26.1, 2.0, 1.8, 0.8, 3.3;
        /// The frame that it needs if it goes on after a call.
        Frame = 6.4, 8.4, 1.3, 1.2, 1.6, 0.0;
        SharedCalleeSaved = 10.6, 11.7, 1.0, 1.6, 2.4, 0.0;
        SharedResult = 2.7, 2.1, 1.3, 1.1, 0.8, 0.2;
        SharedExit = 4.0, 7.3, 3.0, 2.8, 2.2, 1.7;
        /// A register that it saves for its callers.
        PreserveMostSaved = 9.0, 1.9, 0.0, 0.0, 0.0, 0.0;
    }
}
