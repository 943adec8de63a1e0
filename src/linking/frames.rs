//! The size of each function's stack frame, as the code generator reports it.

use rustc_hash::FxHashMap;

/// The option that makes LLVM print a remark for each frame.
pub const ASK_FOR_FRAMES: &str = "-pass-remarks-analysis=prologepilog";

/// Bytes by symbol. Of local functions with one name, the largest counts.
#[derive(Default)]
pub struct Frames(FxHashMap<String, u64>);

impl Frames {
    /// Takes note of `line` if it is such a remark: `f.c:3:0: 24 stack bytes in function 'f'`.
    pub fn note(&mut self, line: &str) -> bool {
        let parse = || {
            let (before, name) = line.split_once(" stack bytes in function '")?;
            Some((name.strip_suffix('\'')?, before.rsplit(' ').next()?.parse::<u64>().ok()?))
        };
        parse().map(|(name, bytes)| self.add(name, bytes)).is_some()
    }

    pub fn add(&mut self, symbol: &str, bytes: u64) {
        let known = self.0.entry(symbol.into()).or_default();
        *known = bytes.max(*known);
    }

    pub fn of(&self, symbol: &str) -> Option<u64> {
        self.0.get(symbol).copied()
    }
}
