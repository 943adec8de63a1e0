//! What a user may ask of the splitter.

use std::num::NonZeroU32;

/// The settings of one run. The defaults are LLVM's, except for [`joins`](Self::joins).
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Options {
    /// The base penalty. At 0 or less it is the whole penalty, and there is no limit on parameters.
    pub threshold: i32,
    /// The most inputs, outputs and exit phis that a sub-region may have.
    pub max_params: u32,
    /// Whether pads, `cold` calls and `unreachable` make a block cold.
    pub static_analysis: bool,
    /// Up to which probability an edge is unlikely.
    pub unlikely: Unlikely,
    /// The section for the new functions, in place of their parents'.
    pub cold_section: Option<String>,
    /// Up to which count of a profile a block is cold.
    pub cold_count: ColdCount,
    /// What becomes of a hot block that an unlikely edge leads to.
    pub joins: Joins,
}

/// The greatest probability of an unlikely edge.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Unlikely {
    /// One in so many.
    OneIn(NonZeroU32),
    /// What is left if the other edge is taken this many times in 100.
    OtherPercent(u32),
}

/// The greatest count of a cold block.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum ColdCount {
    /// The least count among the hottest blocks that make up this many millionths of the profile.
    Cutoff(u32),
    /// This count.
    Fixed(u64),
}

/// LLVM takes a block for cold if one edge to it is unlikely, even if the likely path joins it there.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Joins {
    /// Such a block stays where it is, and its function is not marked `cold`.
    #[default]
    Kept,
    /// It is cold, as in LLVM.
    Split,
}

impl Options {
    /// LLVM's name for the cold section.
    pub const COLD_SECTION: &str = "__llvm_cold";
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threshold: 2,
            max_params: 4,
            static_analysis: true,
            unlikely: Unlikely::OtherPercent(99),
            cold_section: None,
            cold_count: ColdCount::Cutoff(999_999),
            joins: Joins::default(),
        }
    }
}

impl Unlikely {
    /// Whether an edge with this share of the weights is unlikely. Like LLVM, this rounds to a multiple of 2⁻³¹.
    pub(super) fn covers(self, weight: u64, total: u64) -> bool {
        const ONE: u128 = 1 << 31;
        let rounded = |part: u64, whole: u64| (u128::from(part) * ONE + u128::from(whole / 2)) / u128::from(whole);
        let most = match self {
            Self::OneIn(count) => rounded(1, count.get().into()),
            Self::OtherPercent(percent) => ONE.saturating_sub(rounded(percent.into(), 100)),
        };
        total > 0 && rounded(weight, total) <= most
    }
}

impl std::fmt::Display for Unlikely {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::OneIn(count) => write!(out, "1 in {count}"),
            Self::OtherPercent(percent) => write!(out, "{} in 100", 100_u32.saturating_sub(*percent)),
        }
    }
}
