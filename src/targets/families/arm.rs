//! 32-bit Arm, and its Thumb instruction sets.

use crate::targets::costs::{SMALL_MACHINE, TargetCosts};
use crate::targets::features::When;
use crate::targets::items::{ItemSizes, item_sizes};
use crate::targets::registers::Registers;
use crate::targets::target::{Calls, GENERAL_PURPOSE, Target};

pub const TARGETS: &[Target] = &[
    Target {
        names: &["thumbv4", "thumbv5", "thumbv6-", "thumbv6k", "thumbv6m", "thumbv8m.base"],
        measured_costs: Some(&THUMB1_COSTS),
        ..ARM
    },
    Target { names: &["thumb"], measured_costs: Some(&THUMB2_COSTS), ..ARM },
    ARM,
];

const ARM: Target = Target {
    names: &["arm"],
    layout: "p:32:32-i64:64-v128:64:128-a:0:32-n32",
    calls: Calls::Compiled,
    shrinks_alone: true,
    multiplies: When::Always,
    results: Registers { general: 4, vector: 2 },
    tail_call_arguments: Some(3),
    ..GENERAL_PURPOSE
};

const THUMB1_COSTS: TargetCosts = TargetCosts {
    items: THUMB1_SIZES,
    callee_saved_registers: 4,
    caller_saved_registers: 4,
    far_offsets: -255..256,
    ..SMALL_MACHINE
};

const THUMB2_COSTS: TargetCosts = TargetCosts { items: THUMB2_SIZES, ..SMALL_MACHINE };

const THUMB1_SIZES: ItemSizes = item_sizes! {
    Call: 3.0, IndirectCall: 2.4, Variadic: 0.0, KeptResult: 2.1, ArgumentTemporary: 0.2, ArgumentRegister: 1.0,
    ArgumentAlloca: 1.9, ArgumentZero: 2.5, ArgumentSmall: 1.9, ArgumentWide: 4.5, ArgumentGlobal: 4.0,
    ArgumentOnStack: 2.2, Intrinsic: 8.0, Rotation: 4.0, Copy: 2.7, Fill: 2.3, Load: 1.2, Store: 1.1, Atomic: 5.6,
    NarrowAccess: 0.3, Prefix: 0.0, WideAccess: 2.1, StoredZero: 1.0, StoredNumber: 2.5, StoredAddress: 4.9,
    Address: 3.6, Indexed: 2.9, Scaling: 4.1, NearOffset: 0.0, FarOffset: 1.3, HugeOffset: 1.5, InAlloca: 0.0,
    InGlobal: 4.3, Compare: 1.7, CompareWithZero: 1.2, KeptCondition: 3.1, Arithmetic: 1.9, Shift: 2.8,
    Division: 7.3, Logic: 2.6, ShortImmediate: 0.2, LongImmediate: 2.7, HugeImmediate: 6.3, Select: 5.1,
    ChosenConstant: 1.4, Extension: 0.7, ExtendedLoad: 0.0, FreeCast: 0.0, DoubleWord: 4.3, RegisterOperand: 0.4,
    KeptValue: 0.2, Float: 9.8, Vector: 7.5, Other: 2.8, Branch: 3.3, Jump: 1.2, FallThrough: 0.3, Case: 1.7,
    PhiMove: 1.6, PhiConstant: 2.1,
    NewCall: 8.7,
    PassTemporary: 0.2, PassRegister: 0.6, PassCondition: 2.8, PassFolded: 1.7, PassAlloca: 1.4, PassZero: 1.2,
    PassSmall: 1.1, PassWide: 2.2, PassGlobal: 2.9, PassOnStack: 1.2,
    ReturnValue: 1.8, ReturnResult: 0.2, ReturnFolded: 3.0, ReturnCondition: 2.8,
    Dispatch: 6.9, ExitJump: 1.6,
    MachineOutlined: 0.0,
    LiveAcross: 0.0, FloatLiveAcross: 0.6, Spill: 0.0, Shuffle: 0.0, LostLeaf: 0.7, CalleeSaved: 0.4, Clobber: 0.2,
    PreserveMostCall: 0.0, PreserveMostSpill: 0.0, PreserveMostLostLeaf: 0.0,
    Function: 2.0, Frame: 1.3, SharedCalleeSaved: 1.0, SharedResult: 1.3, SharedExit: 3.0, PreserveMostSaved: 0.0,
};

const THUMB2_SIZES: ItemSizes = item_sizes! {
    Call: 3.6, IndirectCall: 2.3, Variadic: 0.0, KeptResult: 2.0, ArgumentTemporary: 0.2, ArgumentRegister: 1.2,
    ArgumentAlloca: 2.0, ArgumentZero: 1.9, ArgumentSmall: 1.7, ArgumentWide: 3.8, ArgumentGlobal: 3.7,
    ArgumentOnStack: 1.8, Intrinsic: 5.7, Rotation: 3.0, Copy: 2.6, Fill: 2.6, Load: 1.6, Store: 1.6, Atomic: 8.8,
    NarrowAccess: 0.3, Prefix: 0.0, WideAccess: 2.2, StoredZero: 0.7, StoredNumber: 2.2, StoredAddress: 4.8,
    Address: 1.8, Indexed: 2.0, Scaling: 3.1, NearOffset: 0.1, FarOffset: 1.4, HugeOffset: 2.2, InAlloca: 0.0,
    InGlobal: 3.9, Compare: 1.5, CompareWithZero: 0.8, KeptCondition: 3.9, Arithmetic: 2.2, Shift: 3.2,
    Division: 3.5, Logic: 2.5, ShortImmediate: 0.2, LongImmediate: 1.6, HugeImmediate: 4.0, Select: 3.6,
    ChosenConstant: 1.1, Extension: 0.9, ExtendedLoad: 0.0, FreeCast: 0.0, DoubleWord: 2.4, RegisterOperand: 0.2,
    KeptValue: 0.3, Float: 10.1, Vector: 7.1, Other: 2.6, Branch: 2.8, Jump: 1.3, FallThrough: 0.3, Case: 1.8,
    PhiMove: 0.5, PhiConstant: 2.6,
    NewCall: 5.8,
    PassTemporary: 0.3, PassRegister: 1.5, PassCondition: 4.4, PassFolded: 2.0, PassAlloca: 2.1, PassZero: 1.5,
    PassSmall: 1.2, PassWide: 2.4, PassGlobal: 3.6, PassOnStack: 2.0,
    ReturnValue: 1.4, ReturnResult: 0.2, ReturnFolded: 2.3, ReturnCondition: 2.0,
    Dispatch: 4.3, ExitJump: 1.3,
    MachineOutlined: 0.0,
    LiveAcross: 0.8, FloatLiveAcross: 1.5, Spill: 0.2, Shuffle: 0.0, LostLeaf: 1.5, CalleeSaved: 0.3, Clobber: 0.5,
    PreserveMostCall: 0.0, PreserveMostSpill: 0.0, PreserveMostLostLeaf: 0.0,
    Function: 1.8, Frame: 1.2, SharedCalleeSaved: 1.6, SharedResult: 1.1, SharedExit: 2.8, PreserveMostSaved: 0.0,
};
