//! Which functions and variables a reload has changed.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{names, title};
use crate::ir::Linkage;
use crate::syntax::{Document, Global};

/// A phrase for each function or variable that is changed, new or gone. Comments, spacing, the numbers of metadata nodes
/// and attribute groups, and the names of private variables do not count, since a change anywhere shifts those.
pub fn changed_globals(old: &Document, new: &Document) -> Vec<String> {
    let (mut phrases, then, now) = (Vec::new(), Contents::of(old), Contents::of(new));
    let has_same_contents = then == now;
    let is_same = |was: &[u8], is: &[u8]| has_same_contents && was == is || then.hash(was) == now.hash(is);
    for global in told_of(new) {
        match namesake(new, global, old).map(|was| (old.printed(was), new.printed(global))) {
            Some((was, is)) if is_same(was, is) => {}
            Some(_) => phrases.push(format!("{} changed", title(new, global))),
            None => phrases.push(format!("{} is new", title(new, global))),
        }
    }
    let gone = told_of(old).filter(|&global| namesake(old, global, new).is_none());
    phrases.extend(gone.map(|global| format!("{} is gone", title(old, global))));
    phrases
}

fn told_of(document: &Document) -> impl Iterator<Item = Global> {
    let is_told = |&global: &Global| {
        document.variable(global).is_some_and(|it| it.value.is_some() && it.linkage != Linkage::Private)
    };
    document.definitions().chain(document.globals().filter(is_told))
}

fn namesake(from: &Document, global: Global, to: &Document) -> Option<Global> {
    to.namesake(from, global).filter(|&found| to.kind(found) == from.kind(global))
}

/// A hash of each attribute group and each private variable, such as a string, by its name.
#[derive(PartialEq)]
struct Contents(FxHashMap<String, u64>);

impl Contents {
    fn of(document: &Document) -> Self {
        let is_private = |&global: &Global| document.variable(global).is_some_and(|it| it.linkage == Linkage::Private);
        let privates = document.globals().filter(is_private).map(|global| document.printed(global));
        let others = document.other_items().map(|span| &document.text()[span.range()]);
        let name = |text: &[u8]| {
            let line = String::from_utf8_lossy(text.split(|&byte| byte == b'=').next()?);
            names::in_line(&line).next().map(|at| line[at].to_owned())
        };
        let items = privates.chain(others.filter(|text| text.starts_with(b"attributes")));
        let items: Vec<_> = items.filter_map(|text| Some((name(text)?, text))).collect();
        // The first round tells strings apart, and the second the tables of them.
        let blank = Self(items.iter().map(|(name, _)| (name.clone(), 0)).collect());
        let round = |known: &Self| {
            let hash = |text: &[u8]| known.hash(text.splitn(2, |&byte| byte == b'=').last().unwrap_or(text));
            Self(items.iter().map(|(name, text)| (name.clone(), hash(text))).collect())
        };
        round(&round(&blank))
    }

    /// A hash of the substance of `text`, with contents in place of their names.
    fn hash(&self, text: &[u8]) -> u64 {
        let content = |name: &str| self.0.get(name).map_or_else(|| name.into(), |hash| format!("@{hash}"));
        let text = String::from_utf8_lossy(text);
        let text: String = text.split_inclusive('\n').map(|line| names::with_shared(line, content)).collect();
        FxBuildHasher.hash_one(Vec::from_iter(substance(text.as_bytes())))
    }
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
        assert_eq!(changed_globals(&old, &new), ["new is new", "other changed", "old is gone"]);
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
        assert_eq!(changed_globals(&old, &module(&[("new", "c"), ("f", "a"), ("g", "b")])), ["new is new"]);
        assert_eq!(changed_globals(&old, &module(&[("f", "a"), ("g", "c")])), ["g changed"]);
    }

    #[test]
    fn attributes_tables_and_variables_count() {
        let module = |number: u32, attribute: &str, letter: char, count: u32| {
            let text = format!(
                "@s{number} = private constant [1 x i8] c\"{letter}\"\n@table = private constant ptr @s{number}
                @count = global i32 {count}\ndefine void @f() #{number} {{\nret void\n}}
                define ptr @g() {{\nret ptr @table\n}}\nattributes #{number} = {{ {attribute} }}"
            );
            Document::open(text.into())
        };
        let old = module(0, "cold", 'a', 1);
        assert_eq!(changed_globals(&old, &module(7, "cold", 'a', 1)), [""; 0]);
        assert_eq!(changed_globals(&old, &module(0, "hot", 'b', 2)), ["f changed", "g changed", "count changed"]);
    }
}
