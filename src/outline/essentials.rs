//! The rules of legality as parts of a token.

use crate::ir::InstData;
use crate::legality::HostRules;
use crate::similar::{Feature, Key};

/// Adds to `key` what two instructions must agree on to share code, beyond what LLVM's tokens compare.
pub fn essentials(host: HostRules, data: &InstData, key: &mut Key) {
    let pool = host.function.pool();
    if let Some(call) = data.op.call() {
        key.extend([Feature::Signature(pool[call].function_type), Feature::Tail(pool[call].tail)]);
    }
    host.fixed_operands(data, |index| {
        key.extend([Feature::Fixed(index), Feature::exactly(host.function, data.operands[index])]);
    });
    key.extend(host.accesses_swift_error(data).then_some(Feature::SwiftError));
}
