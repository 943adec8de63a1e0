//! Names as a reader meets them: in a line of IR, and demangled.

use std::ops::Range;

use crate::graph::{Charset, shorten};
use crate::syntax::{abbreviate, demangle};
pub use crate::wording::capitalised;

/// How many bytes of a line are searched for names.
const LONGEST: usize = 4_000;

/// How many cells a demangled name may take in a sentence.
const WIDEST: usize = 40;
/// And in a line of IR.
pub const WIDEST_IN_CODE: usize = 56;

/// What the phases add to a value's name for the values that they make from it.
const DERIVED: [&str; 4] = [".ce", ".out", ".loc", ".reload"];

/// Where the locals, globals, metadata nodes and attribute groups of a line stand, with their sigils.
pub fn in_line(line: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let line = &line[..line.floor_char_boundary(LONGEST)];
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let start = end + line[end..].find(['%', '@', '!', '#'])?;
            let (is_value, rest) = (line[start..].starts_with(['%', '@']), &line[start + 1..]);
            let is_part = |it: char| if is_value { is_in_name(it) } else { it.is_ascii_digit() };
            let length = match rest.strip_prefix('"').filter(|_| is_value) {
                Some(quoted) => quoted.find('"').map_or(rest.len(), |length| length + 2),
                None => rest.find(|it| !is_part(it)).unwrap_or(rest.len()),
            };
            end = start + 1 + length;
            if length > 0 {
                return Some(start..end);
            }
        }
    })
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-$._".contains(character)
}

/// Prose with each mangled name demangled and shortened.
pub fn readable(text: &str) -> String {
    let starts = text.match_indices('_').map(|found| found.0).filter(|&start| !text[..start].ends_with(is_in_name));
    let word = |start: usize| start..text.len() - text[start..].trim_start_matches(is_in_name).len();
    replaced(text, starts.map(word), |word| match demangle(word) {
        name if name == word => name,
        name => shorten(&name, WIDEST, Charset::Unicode),
    })
}

/// A line of IR with each mangled name demangled and shortened. It has the same names, in the same order.
pub fn readable_line(line: &str) -> String {
    let label = line.strip_suffix(':').filter(|label| label.starts_with(['_', '"']));
    match label.and_then(|label| demangled_name(&format!("%{label}"), WIDEST_IN_CODE)) {
        Some(name) => format!("{}:", &name[1..]),
        None => replaced(line, in_line(line), |name| demangled_name(name, WIDEST_IN_CODE).unwrap_or(name.into())),
    }
}

/// `@"ring::push"` for `@_ZN4ring4pushEi`, in about `width` cells. None for a name that is not mangled.
pub fn demangled_name(name: &str, width: usize) -> Option<String> {
    let (sigil, symbol) = name.split_at_checked(1).filter(|(sigil, _)| matches!(*sigil, "@" | "%"))?;
    let symbol = Some(symbol.trim_matches('"')).filter(|it| it.starts_with("_Z") || it.starts_with("_R"))?;
    let short = abbreviate(&Some(demangle(symbol)).filter(|name| name != symbol)?, width).replace('"', "'");
    Some(if short.chars().all(is_in_name) { format!("{sigil}{short}") } else { format!("{sigil}\"{short}\"") })
}

/// A line with only the sigils of its numbered names, since a change anywhere shifts the numbers.
pub fn without_numbers(line: &str) -> String {
    let numbers = in_line(line).map(|at| at.start + 1..at.end).filter(|at| line[at.clone()].parse::<u32>().is_ok());
    replaced(line, numbers, |_| String::new())
}

fn replaced(text: &str, places: impl Iterator<Item = Range<usize>>, replace: impl Fn(&str) -> String) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for place in places {
        result += &text[done..place.start];
        done = place.end;
        result += &replace(&text[place]);
    }
    result + &text[done..]
}

/// A local's name, and the names under which a transformation may pass it on.
pub fn with_derived(name: &str) -> Vec<String> {
    let mut stem = name;
    while let Some(shorter) = DERIVED.iter().find_map(|suffix| stem.strip_suffix(suffix)).filter(|stem| stem.len() > 1)
    {
        stem = shorter;
    }
    let stems = [stem.to_owned(), format!("{stem}.ce")];
    let derived = stems.iter().flat_map(|stem| DERIVED.map(|suffix| format!("{stem}{suffix}")));
    derived.chain([stem.to_owned(), name.to_owned()]).collect()
}

/// The first global of a line that has a mangled name, demangled.
pub fn demangled_in(line: &str) -> Option<String> {
    let symbols = in_line(line).filter_map(|at| line[at].strip_prefix('@')).map(|symbol| symbol.trim_matches('"'));
    symbols.map(|symbol| (symbol, demangle(symbol))).find(|(symbol, name)| symbol != name).map(|pair| pair.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_gets_short_demangled_names() {
        assert_eq!(readable("at @_ZN1a1bEi:_ZN1cEv.exit, __x of @_ZN1dEv."), "at @a::b:c.exit, __x of @d.");
        assert_eq!(readable(&format!("_Z90{}v", "n".repeat(90))).chars().count(), WIDEST);
    }

    #[test]
    fn code_gets_demangled_callees_and_labels() {
        let line = "%a = call i32 @_ZN4ring4pushEi(ptr @_Rest) #1";
        assert_eq!(readable_line(line), "%a = call i32 @\"ring::push\"(ptr @_Rest) #1");
        assert_eq!(readable_line("_ZN4ring4pushEi.exit:"), "\"ring::push.exit\":");
    }

    #[test]
    fn finds_names_with_their_sigils() {
        let line = r#"%a.1 = call i32 @"f g"(i32 %2) #3, !dbg !14"#;
        let found: Vec<_> = in_line(line).map(|range| &line[range]).collect();
        assert_eq!(found, ["%a.1", "@\"f g\"", "%2", "#3", "!14"]);
    }
}
