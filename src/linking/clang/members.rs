//! The native members that a link takes from archives.
//!
//! lld extracts a member for each symbol that bitcode refers to, even in code that the optimiser then deletes. Such a
//! member may have a constructor, or override a weak symbol. So the outlined module declares those symbols again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use object::{Object, ObjectSymbol, SymbolKind};

use super::inputs;
use crate::ir::escape;

/// What lld's `resolution.txt` says: a line for each bitcode file, and then `-r=FILE,SYMBOL,FLAGS` for its symbols.
#[derive(Default)]
pub struct Resolution {
    /// In the order in which they were loaded.
    pub files: Vec<String>,
    /// The symbols that bitcode uses, and whose definition is not in bitcode.
    native: BTreeSet<String>,
}

impl Resolution {
    pub fn parse(text: &str) -> Self {
        let (mut this, mut prevailing) = (Self::default(), BTreeSet::new());
        for line in text.lines() {
            let symbol =
                || line.strip_prefix("-r=")?.strip_prefix(this.files.last()?)?.strip_prefix(',')?.rsplit_once(',');
            match symbol() {
                Some((name, flags)) if flags.contains('p') => _ = prevailing.insert(name),
                Some((name, _)) => _ = this.native.insert(name.into()),
                None => this.files.push(line.into()),
            }
        }
        this.native.retain(|name| !prevailing.contains(name.as_str()));
        this
    }
}

/// The names of the extracted members, by archive.
#[derive(Default)]
pub struct Extracted(BTreeMap<String, BTreeSet<String>>);

impl Extracted {
    /// Takes note of `line` if `--trace` has printed it: the path of a file, or `ARCHIVE(MEMBER)`.
    pub fn note(&mut self, line: &str) -> bool {
        let mut splits = line.match_indices('(').map(|(at, _)| line.split_at(at));
        let member = splits.find(|(archive, _)| line.ends_with(')') && Path::new(archive).is_file());
        if let Some((archive, member)) = member {
            self.0.entry(archive.into()).or_default().insert(member[1..member.len() - 1].into());
        }
        member.is_some() || Path::new(line).is_file()
    }

    /// The symbols that these members define for bitcode, each with its kind.
    pub fn definitions(&self, resolution: &Resolution) -> BTreeMap<String, SymbolKind> {
        let mut found = BTreeMap::new();
        for (archive, names) in &self.0 {
            let is_extracted = |name: &[u8]| names.contains(&*String::from_utf8_lossy(name));
            for member in inputs::members(archive.as_ref(), is_extracted).into_iter().flatten() {
                let Ok(file) = object::File::parse(&*member.content) else { continue };
                let defined = file.symbols().filter(|symbol| symbol.is_global() && !symbol.is_undefined());
                let used = defined.filter_map(|it| Some((resolution.native.get(it.name().ok()?)?.clone(), it.kind())));
                found.extend(used);
            }
        }
        found
    }
}

/// IR that declares these symbols. A leading `\01` keeps a name from being mangled once more.
pub fn declarations<'a>(symbols: impl Iterator<Item = (&'a String, &'a SymbolKind)>) -> String {
    let declare = |(name, kind): (&String, &SymbolKind)| match (escape(name.as_bytes()), kind) {
        (name, SymbolKind::Text) => format!("declare void @\"\\01{name}\"()\n"),
        (name, SymbolKind::Tls) => format!("@\"\\01{name}\" = external thread_local global i8\n"),
        (name, _) => format!("@\"\\01{name}\" = external global i8\n"),
    };
    symbols.map(declare).collect()
}
