//! The module flags that leave indirect calls alone. Others, such as `kcfi` and `cfguard`, ask for checks on them.

use std::sync::LazyLock;

use super::names::Names;

/// Here `_` also stands for a space.
const HARMLESS: &str = "CG_Profile CSProfileSummary CodeView* Code_Model DWARF64 Debug_Info_Version Dwarf_Version
    EnableSplitLTOUnit LTOPostLink Large_Data_Threshold MaxTLSAlign NumRegisterParameters Objective-C_* PIC_Level
    PIE_Level ProfileSummary RtLibUseGOT SDK_Version SemanticInterposition SkipRaxSetup SmallDataLimit Swift_* ThinLTO
    UnifiedLTO Virtual_Function_Elim arm-eabi-* cf-protection-return darwin.* debug-info-assignment-tracking
    direct-access-external-data float-abi frame-pointer guarded-control-stack min_enum_size nosanitize_* openmp
    override-stack-alignment probe-stack riscv-isa sign-return-address* stack-probe-size stack-protector-guard*
    target-abi uwtable wasm-feature-* wchar_size";

/// These are off if they are 0. Others, such as `CFI Canonical Jump Tables`, only choose between kinds of checks then.
const SWITCHES: &str =
    "branch-protection-pauth-lr branch-target-enforcement cf-protection-branch cfguard ehcontguard kcfi
    ptrauth-*";

#[derive(Clone, Copy, PartialEq)]
enum Harmless {
    Always,
    IfZero,
}

static FLAGS: LazyLock<Names<Harmless>> =
    LazyLock::new(|| Names::new([(HARMLESS, Harmless::Always), (SWITCHES, Harmless::IfZero)]));

/// Whether the flag with this name, and this value if that is a number, is known to have no bearing on indirect calls.
pub fn leaves_calls_alone(name: &str, value: Option<i128>) -> bool {
    FLAGS.get(&name.replace(' ', "_")).is_some_and(|when| when == Harmless::Always || value == Some(0))
}
