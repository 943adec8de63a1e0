//! The keywords that a wrong word may be a slip for.

use crate::facts::attributes::{is_keyword, keywords};
use crate::syntax::likely_meant;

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
    if is_keyword(word) {
        return None;
    }
    let is_near = |known: &&str| word.len() > 4 && known.len().abs_diff(word.len()) <= 1;
    keywords().filter(is_near).find(|known| strsim::osa_distance(word, known) == 1)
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
        assert!(OPCODES.iter().all(|word| Opcode::of(word.as_bytes()).is_some()));
    }
}
