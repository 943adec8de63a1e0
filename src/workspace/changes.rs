//! Which functions a reload has changed.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{names, title};
use crate::ir::Linkage;
use crate::syntax::{Document, Global, GlobalKind};

/// A phrase for each function that is changed, new or gone. Comments, spacing, the numbers of metadata nodes and
/// attribute groups, and the names of private variables do not count, since a change anywhere shifts those.
pub fn changed_functions(old: &Document, new: &Document) -> Vec<String> {
    let (mut phrases, then, now) = (Vec::new(), Privates::of(old), Privates::of(new));
    let has_same_privates = then == now;
    let is_same = |was: &[u8], is: &[u8]| match has_same_privates {
        true => was == is || substance(was).eq(substance(is)),
        false => substance(then.spelled_out(was).as_bytes()).eq(substance(now.spelled_out(is).as_bytes())),
    };
    for global in new.definitions() {
        match namesake(new, global, old).map(|was| (old.printed(was), new.printed(global))) {
            Some((was, is)) if is_same(was, is) => {}
            Some(_) => phrases.push(format!("{} changed", title(new, global))),
            None => phrases.push(format!("{} is new", title(new, global))),
        }
    }
    let gone = old.definitions().filter(|&global| namesake(old, global, new).is_none());
    phrases.extend(gone.map(|global| format!("{} is gone", title(old, global))));
    phrases
}

/// A hash of each private variable, such as a string, by its name. The globals that it names are left out.
#[derive(PartialEq)]
struct Privates(FxHashMap<String, u64>);

impl Privates {
    fn of(document: &Document) -> Self {
        let is_private = |&global: &Global| document.variable(global).is_some_and(|it| it.linkage == Linkage::Private);
        let entry = |global| {
            let text = names::with_globals(&String::from_utf8_lossy(document.printed(global)), |_| String::new());
            let content: Vec<_> = substance(text.as_bytes()).collect();
            (document.name_text("@", document.name(global)), FxBuildHasher.hash_one(content))
        };
        Self(document.globals().filter(is_private).map(entry).collect())
    }

    /// `text` with the hashes in place of the names.
    fn spelled_out(&self, text: &[u8]) -> String {
        let content = |name: &str| self.0.get(name).map_or_else(|| name.into(), |hash| format!("@{hash}"));
        String::from_utf8_lossy(text).split_inclusive('\n').map(|line| names::with_globals(line, content)).collect()
    }
}

fn namesake(from: &Document, global: Global, to: &Document) -> Option<Global> {
    to.namesake(from, global).filter(|&found| to.kind(found) == GlobalKind::Definition)
}

fn substance(text: &[u8]) -> impl Iterator<Item = u8> + '_ {
    let (mut quoted, mut commented, mut numbered) = (false, false, false);
    text.iter().copied().filter(move |&byte| {
        commented = byte != b'\n' && (commented || byte == b';' && !quoted);
        quoted ^= byte == b'"' && !commented;
        numbered = matches!(byte, b'!' | b'#') || numbered && byte.is_ascii_digit();
        quoted || !(commented || numbered || byte.is_ascii_whitespace())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_counts_as_a_change() {
        let module = |functions: &[(&str, &str)]| {
            let text = functions.iter().map(|(name, body)| format!("define i32 @{name}() {{\n{body}\n}}\n"));
            Document::open(text.collect::<String>().into())
        };
        let old = module(&[("same", "ret i32 1, !dbg !4"), ("other", "ret i32 1"), ("old", "ret i32 1")]);
        let new = module(&[("new", "ret i32 1"), ("same", "; why\n  ret i32 1, !dbg !15"), ("other", "ret i32 2")]);
        assert_eq!(changed_functions(&old, &new), ["new is new", "other changed", "old is gone"]);
    }

    #[test]
    fn a_string_goes_by_its_content() {
        let module = |functions: &[(&str, &str)]| {
            let text = functions.iter().enumerate().map(|(n, (name, string))| {
                format!("@.str.{n} = private constant [1 x i8] c\"{string}\"\ndefine ptr @{name}() {{\nret ptr @.str.{n}\n}}\n")
            });
            Document::open(text.collect::<String>().into())
        };
        let old = module(&[("f", "a"), ("g", "b")]);
        assert_eq!(changed_functions(&old, &module(&[("new", "c"), ("f", "a"), ("g", "b")])), ["new is new"]);
        assert_eq!(changed_functions(&old, &module(&[("f", "a"), ("g", "c")])), ["g changed"]);
    }
}
