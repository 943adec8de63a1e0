//! x86, with 64 bits and with 32.

use crate::ir::FloatKind::{Double, Float, Fp128, Half, X86Fp80};
use crate::targets::bytes::Bytes;
use crate::targets::costs::TargetCosts;
use crate::targets::features::When;
use crate::targets::items::{ItemSizes, item_sizes};
use crate::targets::registers::Registers;
use crate::targets::target::{Arch, COMPLETE, Target};

pub const TARGETS: &[Target] = &[
    X86_64,
    // Every processor that macOS ran on has SSE2.
    Target { names: &["i386-apple", "i686-apple"], passes_floats: HAS_SSE, ..X86 },
    X86,
];

const HAS_SSE: When = When::Unless(&["-sse", "-sse2", "-x87", "+soft-float"]);

pub const X86_64: Target = Target {
    names: &["x86_64", "amd64"],
    arch: Arch::X86_64,
    measured_costs: Some(&COSTS),
    layout: "i64:64-i128:128-f80:128-n8:16:32:64",
    computes_floats: HAS_SSE,
    passes_floats: HAS_SSE,
    floats: &[Half, Float, Double, X86Fp80, Fp128],
    passes_masks: When::Unless(&["+avx512f"]),
    has_wide_vectors: When::With(&["+avx2"]),
    // Under `preserve_mostcc`, a third float would come back on the x87 stack.
    results: Registers { general: 3, vector: 2 },
    tail_call_arguments: Some(6),
    has_preserve_most: true,
    ..COMPLETE
};

const X86: Target = Target {
    names: &["i386", "i486", "i586", "i686"],
    layout: "p:32:32-i128:128-f64:32:64-f80:32-n8:16:32",
    word_bits: 32,
    // Without SSE2, floats travel through the x87 stack.
    passes_floats: When::With(&["+sse2"]),
    floats: &[Float, Double, X86Fp80],
    results: Registers { general: 3, vector: 2 },
    ..COMPLETE
};

pub const COSTS: TargetCosts = TargetCosts {
    items: X86_64_SIZES,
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

const X86_64_SIZES: ItemSizes = item_sizes! {
    Call: 6.4, IndirectCall: 1.0, Variadic: 2.8, KeptResult: 3.3, ArgumentTemporary: 0.4, ArgumentRegister: 1.5,
    ArgumentAlloca: 3.5, ArgumentZero: 1.8, ArgumentSmall: 8.7, ArgumentWide: 6.4, ArgumentGlobal: 8.5,
    ArgumentOnStack: 6.3, Intrinsic: 8.6, Rotation: 3.6, Copy: 9.1, Fill: 4.3, Load: 1.6, Store: 2.2, Atomic: 3.2,
    NarrowAccess: 0.1, Prefix: 0.5, WideAccess: 2.8, StoredZero: 1.4, StoredNumber: 2.4, StoredAddress: 3.5,
    Address: 2.6, Indexed: 2.8, Scaling: 4.0, NearOffset: 0.3, FarOffset: 3.9, HugeOffset: 0.0, InAlloca: 2.3,
    InGlobal: 3.7, Compare: 3.1, CompareWithZero: 3.1, KeptCondition: 3.5, Arithmetic: 2.6, Shift: 6.5,
    Division: 8.2, Logic: 4.0, ShortImmediate: 1.0, LongImmediate: 3.0, HugeImmediate: 6.0, Select: 5.2,
    ChosenConstant: 4.0, Extension: 0.7, ExtendedLoad: 0.8, FreeCast: 0.4, DoubleWord: 4.0, RegisterOperand: 0.0,
    KeptValue: 0.0, Float: 4.2, Vector: 6.5, Other: 3.0, Branch: 5.4, Jump: 1.5, FallThrough: 1.3, Case: 3.6,
    PhiMove: 0.5, PhiConstant: 1.9,
    NewCall: 7.0,
    PassTemporary: 0.9, PassRegister: 1.8, PassCondition: 4.8, PassFolded: 7.9, PassAlloca: 4.7, PassZero: 1.6,
    PassSmall: 7.5, PassWide: 5.5, PassGlobal: 7.1, PassOnStack: 5.0,
    ReturnValue: 1.2, ReturnResult: 0.2, ReturnFolded: 5.8, ReturnCondition: 1.8,
    Dispatch: 9.6, ExitJump: 3.2,
    MachineOutlined: 0.0,
    LiveAcross: 2.9, FloatLiveAcross: 10.0, Spill: 1.5, Shuffle: 4.0, LostLeaf: 5.0, CalleeSaved: 7.8, Clobber: 0.3,
    PreserveMostCall: 1.0, PreserveMostSpill: 0.3, PreserveMostLostLeaf: 5.0,
    Function: 15.9, Frame: 6.4, SharedCalleeSaved: 10.6, SharedResult: 2.7, SharedExit: 4.0, PreserveMostSaved: 9.0,
};
