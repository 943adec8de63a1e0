//! The keywords that a wrong word may be a slip for.

use crate::syntax::likely_meant;

/// Those of LLVM 14 to 22, sorted.
#[rustfmt::skip]
const ATTRIBUTES: &[&str] = &[
    "align", "alignstack", "allocalign", "allockind", "allocptr", "allocsize", "alwaysinline", "argmemonly",
    "builtin", "byref", "byval", "captures", "cold", "convergent", "coro_elide_safe",
    "coro_only_destroy_when_complete", "dead_on_return", "dead_on_unwind", "dereferenceable",
    "dereferenceable_or_null", "disable_sanitizer_instrumentation", "elementtype", "fn_ret_thunk_extern", "hot",
    "hybrid_patchable", "immarg", "inaccessiblemem_or_argmemonly", "inaccessiblememonly", "inalloca", "initializes",
    "inlinehint", "inreg", "jumptable", "memory", "minsize", "mustprogress", "naked", "nest", "noalias",
    "nobuiltin", "nocallback", "nocapture", "nocf_check", "nocreateundeforpoison", "nodivergencesource",
    "noduplicate", "noext", "nofpclass", "nofree", "noimplicitfloat", "noinline", "nomerge", "nonlazybind",
    "nonnull", "noprofile", "norecurse", "noredzone", "noreturn", "nosanitize_bounds", "nosanitize_coverage",
    "nosync", "noundef", "nounwind", "null_pointer_is_valid", "optdebug", "optforfuzzing", "optnone", "optsize",
    "preallocated", "presplitcoroutine", "range", "readnone", "readonly", "returned", "returns_twice", "safestack",
    "sanitize_address", "sanitize_alloc_token", "sanitize_hwaddress", "sanitize_memory", "sanitize_memtag",
    "sanitize_numerical_stability", "sanitize_realtime", "sanitize_realtime_blocking", "sanitize_thread",
    "sanitize_type", "shadowcallstack", "signext", "skipprofile", "speculatable", "speculative_load_hardening",
    "sret", "ssp", "sspreq", "sspstrong", "strictfp", "swiftasync", "swifterror", "swiftself", "uwtable",
    "vscale_range", "willreturn", "writable", "writeonly", "zeroext",
];

/// Those that people type.
#[rustfmt::skip]
const OPCODES: &[&str] = &[
    "add", "alloca", "and", "ashr", "atomicrmw", "bitcast", "br", "call", "cmpxchg", "extractvalue", "fadd", "fcmp",
    "fdiv", "fmul", "freeze", "fsub", "getelementptr", "icmp", "insertvalue", "inttoptr", "invoke", "landingpad",
    "load", "lshr", "mul", "or", "phi", "ptrtoint", "resume", "ret", "sdiv", "select", "sext", "shl", "srem", "store",
    "sub", "switch", "trunc", "udiv", "unreachable", "urem", "xor", "zext",
];

/// The attribute that an unknown `word` is one slip away from. Any other word may be that of a later LLVM.
pub(super) fn misspelt_attribute(word: &str) -> Option<&'static str> {
    ATTRIBUTES.binary_search(&word).err()?;
    let is_near = |known: &&str| word.len() > 4 && known.len().abs_diff(word.len()) <= 1;
    ATTRIBUTES.iter().copied().filter(is_near).find(|known| strsim::osa_distance(word, known) == 1)
}

/// The opcode that `word` is most likely a misspelling of.
pub(super) fn misspelt_opcode(word: &str) -> Option<&'static str> {
    likely_meant(word, OPCODES.iter().copied())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::parser::instruction::Opcode;

    #[test]
    fn every_listed_word_is_accepted() {
        assert!(ATTRIBUTES.is_sorted());
        assert!(OPCODES.iter().all(|word| Opcode::of(word.as_bytes()).is_some()));
    }
}
