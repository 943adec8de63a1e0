//! WebAssembly.

use crate::targets::costs::{SMALL_MACHINE, TargetCosts};
use crate::targets::features::When;
use crate::targets::items::{ItemSizes, item_sizes};
use crate::targets::target::{COMPLETE, Target};

pub const TARGETS: &[Target] = &[
    Target { names: &["wasm32"], layout: "p:32:32-i64:64-i128:128-n32:64", ..WASM },
    Target { names: &["wasm64"], layout: "i64:64-i128:128-n32:64", ..WASM },
];

const WASM: Target = Target {
    measured_costs: Some(&COSTS),
    makes_tail_calls: When::With(&["+tail-call"]),
    reference_spaces: &[10, 20],
    ..COMPLETE
};

/// A call leaves all locals alone, and a second result would go through memory.
const COSTS: TargetCosts = TargetCosts {
    items: WASM_SIZES,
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
    ..SMALL_MACHINE
};

const WASM_SIZES: ItemSizes = item_sizes! {
    Call: 6.9, IndirectCall: 10.4, Variadic: 13.2, KeptResult: 1.0, ArgumentTemporary: 0.1, ArgumentRegister: 0.1,
    ArgumentAlloca: 3.0, ArgumentZero: 2.2, ArgumentSmall: 2.0, ArgumentWide: 3.5, ArgumentGlobal: 5.8,
    ArgumentOnStack: 0.0, Intrinsic: 5.5, Rotation: 3.0, Copy: 8.5, Fill: 6.8, Load: 3.4, Store: 3.4, Atomic: 4.3,
    NarrowAccess: 0.0, Prefix: 0.0, WideAccess: 0.0, StoredZero: 1.4, StoredNumber: 2.4, StoredAddress: 6.1,
    Address: 1.7, Indexed: 3.6, Scaling: 2.3, NearOffset: 0.3, FarOffset: 1.1, HugeOffset: 1.0, InAlloca: 0.0,
    InGlobal: 4.9, Compare: 1.0, CompareWithZero: 0.6, KeptCondition: 0.0, Arithmetic: 1.0, Shift: 1.0,
    Division: 1.0, Logic: 1.2, ShortImmediate: 2.7, LongImmediate: 3.9, HugeImmediate: 6.7, Select: 1.3,
    ChosenConstant: 2.5, Extension: 2.5, ExtendedLoad: 0.0, FreeCast: 0.3, DoubleWord: 0.0, RegisterOperand: 1.5,
    KeptValue: 0.6, Float: 1.8, Vector: 3.3, Other: 2.1, Branch: 6.1, Jump: 2.7, FallThrough: 0.8, Case: 4.2,
    PhiMove: 0.5, PhiConstant: 5.3,
    NewCall: 7.6,
    PassTemporary: 0.1, PassRegister: 1.4, PassCondition: 0.4, PassFolded: 3.8, PassAlloca: 4.8, PassZero: 1.9,
    PassSmall: 1.9, PassWide: 3.2, PassGlobal: 4.6, PassOnStack: 0.0,
    ReturnValue: 1.0, ReturnResult: 0.2, ReturnFolded: 2.1, ReturnCondition: 0.5,
    Dispatch: 9.1, ExitJump: 1.9,
    MachineOutlined: 0.0,
    LiveAcross: 0.0, FloatLiveAcross: 0.0, Spill: 0.0, Shuffle: 0.0, LostLeaf: 0.0, CalleeSaved: 0.0, Clobber: 0.0,
    PreserveMostCall: 0.0, PreserveMostSpill: 0.0, PreserveMostLostLeaf: 0.0,
    Function: 3.3, Frame: 0.0, SharedCalleeSaved: 0.0, SharedResult: 0.2, SharedExit: 1.7, PreserveMostSaved: 0.0,
};
