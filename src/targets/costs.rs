//! What the cost model knows of a target.

use std::ops::{Index, Range};

use super::bytes::Bytes;
use super::items::{Category, Item, ItemSizes};

/// The size of each [`Item`], and the limits of the instruction set and of the calling convention.
#[derive(Clone, Debug)]
pub struct TargetCosts {
    pub(super) items: ItemSizes,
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

/// A small machine with 32-bit registers. A target's own costs start from these, and give all the sizes.
pub(super) const SMALL_MACHINE: TargetCosts = TargetCosts {
    items: ItemSizes::ZERO,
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

impl TargetCosts {
    /// For `--no-cost`: costs under which all that can be shared is, with as few parameters as possible.
    pub fn sharing_all(self) -> Self {
        let size = |item: Item| match item.category() {
            Category::Call => Bytes::new(0.5),
            Category::Arguments => Bytes::EPSILON,
            _ => Bytes::ZERO,
        };
        Self {
            items: ItemSizes::from_fn(size),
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
        &self.items[item]
    }
}
