//! Looking a name up in a table.

use rustc_hash::FxHashMap;

/// An index of a table's rows. A row lists names between spaces, and one that ends in `*` stands for all that start so.
pub(super) struct Names<T> {
    exact: FxHashMap<&'static str, T>,
    prefixes: Vec<(&'static str, T)>,
}

impl<T: Copy> Names<T> {
    pub fn new(rows: impl IntoIterator<Item = (&'static str, T)>) -> Self {
        let mut index = Self { exact: FxHashMap::default(), prefixes: Vec::new() };
        for (names, facts) in rows {
            for name in names.split_whitespace() {
                match name.strip_suffix('*') {
                    Some(prefix) => index.prefixes.push((prefix, facts)),
                    None => assert!(index.exact.insert(name, facts).is_none(), "`{name}` is listed twice"),
                }
            }
        }
        index
    }

    /// The row that lists `name` in full, or else the first that lists a start of it.
    pub fn get(&self, name: &str) -> Option<T> {
        self.exact(name).or_else(|| self.prefixes.iter().find(|(prefix, _)| name.starts_with(prefix)).map(|row| row.1))
    }

    pub fn exact(&self, name: &str) -> Option<T> {
        self.exact.get(name).copied()
    }
}
