//! The description of a target, and three that others start from.

use super::costs::TargetCosts;
use super::features::When;
use super::registers::Registers;
use crate::ir::FloatKind::{self, Double, Float};

/// What a processor family can do, and how it passes values.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// How its triples start.
    pub(super) names: &'static [&'static str],
    /// Which of LLVM's cost models applies.
    pub arch: Arch,
    /// The sizes of its code, if they were measured.
    pub(super) measured_costs: Option<&'static TargetCosts>,
    /// The data layout that LLVM assumes, as far as it bears on sizes.
    pub layout: &'static str,
    /// Which calls it can make.
    pub calls: Calls,
    /// When the registers that calls need are free.
    pub has_call_registers: When,
    /// When its back end may turn a `tail` call into a jump.
    pub makes_tail_calls: When,
    /// Whether `minsize` brings in no helper by itself, as one that saves registers.
    pub shrinks_alone: bool,
    /// Whether an access to a constant address may be a different instruction, which no interrupt can split.
    pub has_ports: bool,
    /// The width of its general registers. Wider arithmetic may need a helper such as `__ashlti3`.
    pub word_bits: u32,
    /// When it multiplies integers without a helper.
    pub multiplies: When,
    /// When it computes with `float` and `double` without one.
    pub computes_floats: When,
    /// When a call passes floats and vectors of `floats` bit for bit.
    pub passes_floats: When,
    /// The formats that it passes then. Others are converted on the way, which changes a signalling NaN.
    pub floats: &'static [FloatKind],
    /// Which vectors it passes then.
    pub vectors: Vectors,
    /// When it passes vectors of `i1` and other odd lanes, on its default processor.
    pub passes_masks: When,
    /// When its vector registers have 256 bits, and not 128.
    pub has_wide_vectors: When,
    /// How the names of the `target(..)` types start that it passes.
    pub opaque_types: &'static [&'static str],
    /// The address spaces of the references that it passes, but never keeps in memory.
    pub reference_spaces: &'static [u32],
    /// The registers that a shared function returns values in, bit for bit.
    pub results: Registers,
    /// If its back end makes tail calls between C and `fastcc` functions: with how many arguments it is sure to.
    pub tail_call_arguments: Option<usize>,
    /// Whether its back end has `preserve_mostcc`.
    pub has_preserve_most: bool,
}

/// The processor families whose costs in LLVM we follow.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Arch {
    X86_64,
    AArch64,
    Other,
}

/// The calls that a target can make.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Calls {
    /// Direct ones, and plain ones through a pointer.
    Any,
    /// The same, but the address of a label in assembly may lack the Thumb bit.
    Compiled,
    /// Direct ones. Others are missing, signed or checked.
    Direct,
    /// Direct ones, and its back end resolves calls of many undefined functions by their constant arguments.
    Device,
    /// Direct ones with [`Calls::FEW_ARGUMENTS`] arguments at most, and one result.
    Restricted,
}

impl Calls {
    /// The arguments of a call on BPF.
    pub const FEW_ARGUMENTS: usize = 5;
}

/// The vectors that a target passes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Vectors {
    None,
    Fixed,
    AlsoScalable,
}

/// What any target that compiles C can do.
pub(super) const UNKNOWN: Target = Target {
    names: &[],
    arch: Arch::Other,
    measured_costs: None,
    layout: "",
    calls: Calls::Direct,
    has_call_registers: When::Always,
    makes_tail_calls: When::Always,
    shrinks_alone: false,
    has_ports: false,
    word_bits: 16,
    multiplies: When::Never,
    computes_floats: When::Never,
    passes_floats: When::Never,
    floats: &[Float, Double],
    vectors: Vectors::None,
    passes_masks: When::Never,
    has_wide_vectors: When::Never,
    opaque_types: &[],
    reference_spaces: &[],
    results: Registers { general: 4, vector: 0 },
    tail_call_arguments: None,
    has_preserve_most: false,
};

/// It has indirect calls and 32-bit registers, and passes floats and vectors.
pub(super) const GENERAL_PURPOSE: Target = Target {
    calls: Calls::Any,
    word_bits: 32,
    passes_floats: When::Always,
    vectors: Vectors::Fixed,
    results: Registers { general: 2, vector: 2 },
    ..UNKNOWN
};

/// It multiplies and computes with floats, up to 64 bits.
pub(super) const COMPLETE: Target = Target {
    shrinks_alone: true,
    word_bits: 64,
    multiplies: When::Always,
    computes_floats: When::Always,
    ..GENERAL_PURPOSE
};
