//! RISC-V.

use crate::targets::costs::{SMALL_MACHINE, TargetCosts};
use crate::targets::features::When;
use crate::targets::items::{ItemSizes, item_sizes};
use crate::targets::target::{GENERAL_PURPOSE, Target, Vectors};

pub const TARGETS: &[Target] = &[
    Target { names: &["riscv32"], layout: "p:32:32-i64:64-n32", measured_costs: Some(&COSTS), ..RISCV },
    Target {
        names: &["riscv64"],
        layout: "i64:64-i128:128-n32:64",
        word_bits: 64,
        measured_costs: Some(&TargetCosts { word_bits: 64, ..COSTS }),
        ..RISCV
    },
];

#[rustfmt::skip]
const RISCV: Target = Target {
    has_call_registers: When::Unless(&[
        "+reserve-x1", "+reserve-x6", "+reserve-x7", "+reserve-x10", "+reserve-x11", "+reserve-x12", "+reserve-x13",
        "+reserve-x14", "+reserve-x15", "+reserve-x16", "+reserve-x17", "+reserve-x28", "+reserve-x29", "+reserve-x30",
        "+reserve-x31",
    ]),
    shrinks_alone: true,
    multiplies: When::With(&["+m", "+zmmul"]),
    vectors: Vectors::AlsoScalable,
    opaque_types: &["riscv.vector.tuple"],
    tail_call_arguments: Some(6),
    ..GENERAL_PURPOSE
};

/// With compressed instructions. Without them, sharing only saves more.
const COSTS: TargetCosts = TargetCosts {
    items: RISCV_SIZES,
    argument_registers: 8,
    most_results: 2,
    callee_saved_registers: 12,
    caller_saved_registers: 15,
    short_immediates: -32..32,
    long_immediates: -2048..2048,
    far_offsets: -2048..2048,
    ..SMALL_MACHINE
};

const RISCV_SIZES: ItemSizes = item_sizes! {
    Call: 2.6, IndirectCall: 2.4, Variadic: 0.0, KeptResult: 2.0, ArgumentTemporary: 0.2, ArgumentRegister: 0.4,
    ArgumentAlloca: 2.0, ArgumentZero: 2.0, ArgumentSmall: 2.4, ArgumentWide: 4.4, ArgumentGlobal: 4.7,
    ArgumentOnStack: 1.8, Intrinsic: 12.3, Rotation: 9.0, Copy: 4.5, Fill: 2.9, Load: 1.4, Store: 1.3, Atomic: 4.0,
    NarrowAccess: 1.5, Prefix: 0.0, WideAccess: 2.9, StoredZero: 0.5, StoredNumber: 2.9, StoredAddress: 5.9,
    Address: 5.0, Indexed: 3.3, Scaling: 4.9, NearOffset: 0.1, FarOffset: 1.3, HugeOffset: 2.9, InAlloca: 0.0,
    InGlobal: 4.6, Compare: 1.5, CompareWithZero: 0.0, KeptCondition: 3.8, Arithmetic: 2.4, Shift: 4.6,
    Division: 4.0, Logic: 2.7, ShortImmediate: 0.7, LongImmediate: 1.8, HugeImmediate: 5.9, Select: 5.1,
    ChosenConstant: 1.4, Extension: 1.8, ExtendedLoad: 0.0, FreeCast: 0.2, DoubleWord: 3.9, RegisterOperand: 0.4,
    KeptValue: 0.0, Float: 10.3, Vector: 7.8, Other: 3.0, Branch: 3.9, Jump: 1.3, FallThrough: 0.3, Case: 2.3,
    PhiMove: 1.8, PhiConstant: 1.9,
    NewCall: 11.2,
    PassTemporary: 0.2, PassRegister: 0.6, PassCondition: 1.8, PassFolded: 2.0, PassAlloca: 1.2, PassZero: 0.9,
    PassSmall: 1.1, PassWide: 1.6, PassGlobal: 2.9, PassOnStack: 1.5,
    ReturnValue: 2.7, ReturnResult: 0.2, ReturnFolded: 4.4, ReturnCondition: 1.9,
    Dispatch: 6.0, ExitJump: 1.7,
    MachineOutlined: 0.0,
    LiveAcross: 0.0, FloatLiveAcross: 0.3, Spill: 0.0, Shuffle: 0.0, LostLeaf: 0.9, CalleeSaved: 0.0, Clobber: 0.1,
    PreserveMostCall: 0.0, PreserveMostSpill: 0.0, PreserveMostLostLeaf: 0.0,
    Function: 0.8, Frame: 1.6, SharedCalleeSaved: 2.4, SharedResult: 0.8, SharedExit: 2.2, PreserveMostSaved: 0.0,
};
