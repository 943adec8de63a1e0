//! AArch64.

use crate::ir::FloatKind::{Bfloat, Double, Float, Fp128, Half};
use crate::targets::bytes::Bytes;
use crate::targets::costs::TargetCosts;
use crate::targets::features::When;
use crate::targets::items::{ItemSizes, item_sizes};
use crate::targets::registers::Registers;
use crate::targets::target::{Arch, COMPLETE, Calls, Target, Vectors};

pub const TARGETS: &[Target] = &[
    Target { names: &["arm64e"], calls: Calls::Direct, ..APPLE_SILICON },
    Target { names: &["aarch64-apple", "arm64-apple"], ..APPLE_SILICON },
    AARCH64,
];

const HAS_NEON: When = When::Unless(&["-fp-armv8", "-neon"]);

#[rustfmt::skip]
const AARCH64: Target = Target {
    names: &["aarch64", "arm64"],
    arch: Arch::AArch64,
    measured_costs: Some(&COSTS),
    layout: "i8:8:32-i16:16:32-i64:64-i128:128-n32:64",
    has_call_registers: When::Unless(&[
        "+reserve-x1", "+reserve-x2", "+reserve-x3", "+reserve-x4", "+reserve-x5", "+reserve-x6", "+reserve-x7",
    ]),
    computes_floats: HAS_NEON,
    passes_floats: HAS_NEON,
    floats: &[Half, Bfloat, Float, Double, Fp128],
    vectors: Vectors::AlsoScalable,
    passes_masks: When::Always,
    opaque_types: &["aarch64.svcount"],
    results: Registers { general: 8, vector: 8 },
    tail_call_arguments: Some(8),
    has_preserve_most: true,
    ..COMPLETE
};

const APPLE_SILICON: Target = Target { layout: "i64:64-i128:128-n32:64", ..AARCH64 };

pub const COSTS: TargetCosts = TargetCosts {
    items: AARCH64_SIZES,
    per_instruction: Bytes::ZERO,
    argument_registers: 8,
    most_results: 4,
    callee_saved_registers: 10,
    caller_saved_registers: 9,
    red_zone: 0,
    short_immediates: -4095..4096,
    long_immediates: -0x8000_0000..0x1_0000_0000,
    near_offsets: -256..256,
    far_offsets: -256..0x4000,
    word_bits: 64,
    scales: &[1, 2, 4, 8],
    widest_move: 16,
    longest_inline_copy: 64,
    longest_inline_compare: 16,
    call_margin: Bytes::new(1.0),
    group_margin: Bytes::new(8.0),
};

const AARCH64_SIZES: ItemSizes = item_sizes! {
    Call: 3.7, IndirectCall: 4.7, Variadic: 0.0, KeptResult: 4.5, ArgumentTemporary: 0.7, ArgumentRegister: 1.8,
    ArgumentAlloca: 5.0, ArgumentZero: 4.0, ArgumentSmall: 6.1, ArgumentWide: 5.2, ArgumentGlobal: 5.0,
    ArgumentOnStack: 2.1, Intrinsic: 6.7, Rotation: 3.0, Copy: 6.7, Fill: 4.1, Load: 3.8, Store: 3.6, Atomic: 14.1,
    NarrowAccess: 0.0, Prefix: 0.1, WideAccess: 0.1, StoredZero: 0.0, StoredNumber: 2.8, StoredAddress: 9.4,
    Address: 1.4, Indexed: 1.3, Scaling: 4.6, NearOffset: 0.1, FarOffset: 0.9, HugeOffset: 3.9, InAlloca: 0.0,
    InGlobal: 3.0, Compare: 2.9, CompareWithZero: 1.1, KeptCondition: 4.8, Arithmetic: 1.6, Shift: 2.9,
    Division: 6.2, Logic: 4.5, ShortImmediate: 0.8, LongImmediate: 1.1, HugeImmediate: 5.9, Select: 4.9,
    ChosenConstant: 2.3, Extension: 2.1, ExtendedLoad: 0.0, FreeCast: 0.7, DoubleWord: 3.5, RegisterOperand: 0.3,
    KeptValue: 0.0, Float: 4.6, Vector: 6.2, Other: 4.7, Branch: 5.7, Jump: 2.3, FallThrough: 0.7, Case: 3.3,
    PhiMove: 0.6, PhiConstant: 4.4,
    NewCall: 9.8,
    PassTemporary: 0.1, PassRegister: 1.5, PassCondition: 2.6, PassFolded: 2.5, PassAlloca: 4.3, PassZero: 2.4,
    PassSmall: 1.9, PassWide: 3.2, PassGlobal: 4.7, PassOnStack: 2.4,
    ReturnValue: 4.7, ReturnResult: 0.3, ReturnFolded: 2.9, ReturnCondition: 2.2,
    Dispatch: 11.5, ExitJump: 5.3,
    MachineOutlined: 0.1,
    LiveAcross: 4.4, FloatLiveAcross: 5.1, Spill: 1.4, Shuffle: 2.0, LostLeaf: 4.8, CalleeSaved: 10.5, Clobber: 0.9,
    PreserveMostCall: 1.2, PreserveMostSpill: 0.0, PreserveMostLostLeaf: 19.9,
    Function: 26.1, Frame: 8.4, SharedCalleeSaved: 11.7, SharedResult: 2.1, SharedExit: 7.3, PreserveMostSaved: 1.9,
};
