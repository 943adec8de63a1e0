//! Which functions a reload has changed.

use super::title;
use crate::syntax::{Document, Global, GlobalKind};

/// A phrase for each function that is changed, new or gone. Comments, spacing and the numbers of metadata nodes
/// and attribute groups do not count, since a change anywhere shifts those.
pub fn changed_functions(old: &Document, new: &Document) -> Vec<String> {
    let mut phrases = Vec::new();
    for global in new.definitions() {
        match namesake(new, global, old).map(|was| (old.printed(was), new.printed(global))) {
            Some((was, is)) if was == is || substance(was).eq(substance(is)) => {}
            Some(_) => phrases.push(format!("{} changed", title(new, global))),
            None => phrases.push(format!("{} is new", title(new, global))),
        }
    }
    let gone = old.definitions().filter(|&global| namesake(old, global, new).is_none());
    phrases.extend(gone.map(|global| format!("{} is gone", title(old, global))));
    phrases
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
}
