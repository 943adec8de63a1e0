//! What each item of machine code costs on each target. `docs/size.md` tells how the prices were measured.

use std::ops::Index;

use strum::{EnumCount, VariantArray};

use crate::facts::targets::Arch;
use crate::legality::Legality;

/// Prices are in parts of a byte, since most are averages.
pub(super) const BYTE: i32 = 16;

macro_rules! items {
    ($($(#[$doc:meta])* $item:ident = $x86_64:literal, $aarch64:literal;)*) => {
        /// Something that takes bytes of code or of unwind tables.
        #[derive(Clone, Copy, PartialEq, Eq, Debug, EnumCount, VariantArray, strum::IntoStaticStr)]
        pub(super) enum Item {
            $($(#[$doc])* $item,)*
        }
        const X86_64: [f32; Item::COUNT] = [$($x86_64),*];
        const AARCH64: [f32; Item::COUNT] = [$($aarch64),*];
    };
}

items! {
    // Instructions, in bytes on x86-64 and on AArch64.
    Call = 6.4, 2.6;
    IndirectCall = 1.0, 2.6;
    Variadic = 2.8, 0.0;
    KeptResult = 3.3, 3.3;
    ArgumentFresh = 0.4, 0.3;
    ArgumentRegister = 1.5, 1.5;
    ArgumentStack = 3.5, 4.0;
    ArgumentZero = 1.8, 2.5;
    ArgumentSmall = 8.7, 4.1;
    ArgumentWide = 6.4, 4.2;
    ArgumentGlobal = 8.5, 7.6;
    ArgumentOnStack = 6.3, 1.8;
    Intrinsic = 8.6, 6.0;
    Copy = 9.1, 5.6;
    Fill = 4.3, 3.9;
    Load = 1.6, 3.2;
    Store = 2.2, 3.1;
    Atomic = 3.2, 12.0;
    Prefix = 0.5, 0.0;
    WideAccess = 2.8, 0.1;
    StoredZero = 1.4, 0.0;
    StoredNumber = 2.4, 3.0;
    StoredAddress = 3.5, 6.0;
    Address = 2.6, 1.1;
    Indexed = 2.8, 1.1;
    Scaling = 4.0, 3.1;
    NearOffset = 0.3, 0.1;
    FarOffset = 3.9, 0.6;
    OnStack = 2.3, 0.1;
    InGlobal = 3.7, 2.8;
    Compare = 3.1, 2.2;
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
    Respelling = 0.4, 0.4;
    Float = 4.2, 4.1;
    Vector = 6.5, 5.1;
    Other = 3.0, 4.0;
    Branch = 5.4, 5.8;
    Jump = 1.5, 2.0;
    FallThrough = 1.3, 0.4;
    Case = 3.6, 5.6;
    PhiMove = 0.5, 0.3;
    PhiConstant = 1.9, 2.9;
    // What a new call adds to its function.
    NewCall = 7.0, 5.8;
    PassFresh = 0.9, 0.5;
    PassRegister = 1.8, 3.5;
    PassCondition = 4.8, 4.0;
    PassFolded = 7.9, 3.8;
    PassStack = 4.7, 4.8;
    PassZero = 1.6, 3.6;
    PassSmall = 7.5, 3.4;
    PassWide = 5.5, 4.2;
    PassGlobal = 7.1, 7.6;
    PassOnStack = 5.0, 4.1;
    ReturnValue = 1.2, 4.6;
    ReturnResult = 0.2, 0.2;
    ReturnFolded = 5.8, 3.3;
    ReturnCondition = 1.8, 2.1;
    /// For each exit after the first.
    Dispatch = 9.6, 5.1;
    /// The jump to an exit that does not follow.
    Onward = 3.2, 3.8;
    /// A value that must now outlive a call.
    Exposed = 2.9, 4.1;
    /// The same for a float or a vector, which goes to the stack.
    ExposedWide = 10.0, 5.0;
    /// A live value beyond those that the preserved registers can hold.
    Crowded = 1.5, 1.5;
    /// The first call of a function that had none.
    LostLeaf = 5.0, 12.0;
    /// One more register that the function must save, with its unwind entries.
    Saved = 7.8, 7.5;
    /// The new call has no call to replace, and so disturbs registers that were left alone.
    Intrusion = 0.3, 1.0;
    /// The same three where the shared function saves the registers itself.
    SparedIntrusion = 1.0, 0.9;
    SparedCrowded = 0.3, 0.0;
    SparedLostLeaf = 5.0, 16.0;
    // What a shared function takes beyond its instructions.
    Function = 15.9, 20.3;
    /// It calls something and goes on.
    Frame = 6.4, 22.0;
    SharedSaved = 10.6, 8.9;
    SharedResult = 2.7, 2.3;
    SharedExit = 4.0, 6.6;
    /// A register that it saves for its callers.
    Spared = 9.0, 4.0;
}

/// The price of each item, and the limits of the calling convention.
pub(super) struct Prices {
    items: [i32; Item::COUNT],
    /// How many arguments go in registers.
    pub arguments: usize,
    /// How many values are worth returning, if the registers hold them.
    pub results: usize,
    /// How many registers a call leaves alone.
    pub preserved: u8,
    /// Whether a shared function may save its callers' registers.
    pub may_spare: bool,
    /// What a call must save to be made, and what a group must, since estimates that win tend to be too high.
    pub margins: (i32, i32),
}

impl Prices {
    pub fn for_target(rules: &Legality) -> Self {
        let scaled = |bytes: [f32; Item::COUNT]| bytes.map(|bytes| (bytes * BYTE as f32).round() as i32);
        let margins = (BYTE, 8 * BYTE);
        let may_spare = rules.has_preserve_most();
        match rules.target.arch {
            Arch::X86_64 => Self { items: scaled(X86_64), arguments: 6, results: 3, preserved: 6, may_spare, margins },
            Arch::AArch64 => {
                Self { items: scaled(AARCH64), arguments: 8, results: 4, preserved: 10, may_spare, margins }
            }
            // Instructions are taken at their cheaper price and calls at their dearer, and the margins are wide.
            Arch::Other => {
                let cautious = |index: usize| {
                    let choose = if index < Item::NewCall as usize { f32::min } else { f32::max };
                    choose(X86_64[index], AARCH64[index])
                };
                let margins = (6 * BYTE, 32 * BYTE);
                Self {
                    items: scaled(std::array::from_fn(cautious)),
                    arguments: 4,
                    results: 2,
                    preserved: 6,
                    may_spare: false,
                    margins,
                }
            }
        }
    }

    /// Prices under which all that can be shared is, with as few parameters as possible.
    pub fn of_coverage() -> Self {
        let price = |index: usize| match Item::VARIANTS[index] {
            Item::NewCall => BYTE / 2,
            item if item.is_passing() => 1,
            _ => 0,
        };
        Self {
            items: std::array::from_fn(price),
            arguments: 16,
            results: 8,
            preserved: 0,
            may_spare: false,
            margins: (0, 0),
        }
    }

    /// What any instruction costs beyond its items.
    pub fn instruction(&self) -> i32 {
        if self.items[Item::Call as usize] == 0 { BYTE } else { 0 }
    }
}

impl Item {
    fn is_passing(self) -> bool {
        (Self::PassFresh as usize..=Self::PassOnStack as usize).contains(&(self as usize))
    }
}

impl Index<Item> for Prices {
    type Output = i32;
    #[inline]
    fn index(&self, item: Item) -> &i32 {
        &self.items[item as usize]
    }
}
