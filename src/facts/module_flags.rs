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

static FLAGS: LazyLock<Names<()>> = LazyLock::new(|| Names::new([(HARMLESS, ())]));

/// Whether the flag with this name is known to have no bearing on indirect calls.
pub fn leaves_calls_alone(name: &str) -> bool {
    FLAGS.get(&name.replace(' ', "_")).is_some()
}
