//! What a function's dump needs of its module in order to parse: the target and the named types.

use rustc_hash::{FxHashMap, FxHashSet};

use super::text::{locals, name_length};

/// The lines that the dumps of a whole module have shown.
#[derive(Clone, Default, Debug)]
pub struct Types {
    targets: Vec<Box<[u8]>>,
    by_name: FxHashMap<Box<[u8]>, Box<[u8]>>,
}

impl Types {
    /// Whether a line defines the target or a type, other than is known.
    pub fn lacks(&self, line: &[u8]) -> bool {
        match defined_name(line) {
            Some(name) => self.by_name.get(name).is_none_or(|known| **known != *line),
            None => line.starts_with(b"target ") && !self.targets.iter().any(|known| **known == *line),
        }
    }

    /// Keeps such a line.
    pub fn add(&mut self, line: &[u8]) {
        match defined_name(line) {
            Some(name) => _ = self.by_name.insert(name.into(), line.into()),
            None => self.targets.push(line.into()),
        }
    }

    /// The lines that `code` may need. A C++ module has thousands of types, and a function names few.
    pub fn needed_by(&self, code: &[u8]) -> Vec<u8> {
        let (mut lines, mut seen) = (Vec::from_iter(self.targets.iter().map(|line| &**line)), FxHashSet::default());
        let mut unread = vec![code];
        while let Some(text) = unread.pop().filter(|_| !self.by_name.is_empty()) {
            let named = locals(text).filter_map(|name| self.by_name.get_key_value(name));
            for (_, line) in named.filter(|(name, _)| seen.insert(*name)) {
                lines.push(line);
                unread.push(line);
            }
        }
        lines.into_iter().flat_map(|line| [line, b"\n"]).flatten().copied().collect()
    }
}

fn defined_name(line: &[u8]) -> Option<&[u8]> {
    let rest = line.strip_prefix(b"%")?;
    let (name, rest) = rest.split_at(name_length(rest));
    rest.starts_with(b" = type ").then_some(name)
}
