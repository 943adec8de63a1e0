//! The names in assembly.

use std::ops::Range;

use crate::remarks::Remark;
use crate::syntax::{Document, Global, demangle};

/// What `llc` calls a function of the IR, before the target adds a prefix.
pub fn symbol_name(document: &Document, global: Global) -> String {
    let name = Remark::symbol(document, document.name(global));
    // A leading \01 only asks for no prefix.
    name.strip_prefix('\u{1}').unwrap_or(&name).into()
}

/// Whether the machine outliner made the function with this name.
pub fn is_outlined(name: &str) -> bool {
    name.starts_with("OUTLINED_FUNCTION_")
}

/// Where the symbols, labels, registers and numbers of a line stand. The `$` of an x86 immediate is no part of them.
pub(super) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = |it: char| it.is_alphanumeric() || "_.".contains(it);
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(starts)?;
        end = text[start..].find(|it| !starts(it) && it != '$').map_or(text.len(), |length| start + length);
        Some(start..end)
    })
}

/// A line with what `replace` makes of each of its words.
pub(super) fn with_words(text: &str, replace: impl Fn(&str) -> Option<String>) -> String {
    let mut result = text.to_owned();
    for word in words(text).collect::<Vec<_>>().into_iter().rev() {
        replace(&text[word.clone()]).inspect(|other| result.replace_range(word, other));
    }
    result
}

/// A line with its symbols as the source spells them.
pub(super) fn demangled(text: &str) -> String {
    with_words(text, |word| {
        // Mach-O puts an underscore before every symbol.
        let symbol = word.strip_prefix('_').filter(|rest| rest.starts_with('_')).unwrap_or(word);
        symbol.starts_with('_').then(|| demangle(symbol)).filter(|name| name != symbol)
    })
}

/// A label that `llc` has numbered, such as `.LBB3_7` or `LCPI3_0`, without its numbers.
pub(super) fn without_numbers(word: &str) -> Option<&str> {
    let stem = word.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_');
    let kind = stem.trim_start_matches('.').strip_prefix(['L', 'l'])?;
    (stem != word && ["BB", "CPI", "JTI", "PC", "tmp", "pcrel_hi"].contains(&kind)).then_some(stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_are_demangled_on_every_target() {
        assert_eq!(demangled("callq _ZN4ring4pushEi@PLT"), "callq ring::push@PLT");
        assert_eq!(demangled("movl $_ZN4ring4sizeE, %edi"), "movl $ring::size, %edi");
        assert_eq!(demangled("bl __ZN4ring4pushEi"), "bl ring::push");
        assert_eq!(demangled("bl ___stack_chk_fail"), "bl ___stack_chk_fail");
    }
}
