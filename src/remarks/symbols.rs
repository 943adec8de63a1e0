//! The symbols in remarks, as a reader and as debug info name them.

use crate::syntax::demangle;

/// A longer name loses its template arguments, which would bury the rest of a message.
const LONGEST_NAME: usize = 48;

/// The operators whose signs are no brackets, each before those that it starts with.
const OPERATORS: [&str; 11] = ["<<=", ">>=", "<=>", "->*", "<<", ">>", "<=", ">=", "->", "<", ">"];

/// A symbol as its source spells it, in short if that is long: `std::vector<…>::begin`.
pub fn short_name(symbol: &str) -> String {
    let name = demangle(symbol);
    if name.len() > LONGEST_NAME { replace_template_arguments(&name, "<…>") } else { name }
}

/// `text` with the [`short_name`] of each symbol of C++ or Rust.
pub(super) fn with_short_names(text: &str) -> String {
    let ends_symbol = |it: char| !(it.is_ascii_alphanumeric() || "_$.".contains(it));
    let mut readable = String::with_capacity(text.len());
    for piece in text.split_inclusive(ends_symbol) {
        let word = piece.trim_end_matches(ends_symbol).trim_end_matches('.');
        if word.starts_with("_Z") || word.starts_with("_R") {
            readable.extend([&short_name(word), &piece[word.len()..]]);
        } else {
            readable.push_str(piece);
        }
    }
    readable
}

/// What a symbol has in common with the name that line tables give to its function: `push` for `ring<int>::push<bool>`.
/// The tables leave out the scopes, and spell template arguments in another way.
pub(super) fn unqualified_name(symbol_or_name: &str) -> String {
    let name = replace_template_arguments(&demangle(symbol_or_name), "");
    name.rsplit("::").next().unwrap_or_default().trim_end().into()
}

fn replace_template_arguments(name: &str, replacement: &str) -> String {
    let (mut kept, mut rest, mut depth) = (String::new(), name, 0);
    while let Some(first) = rest.chars().next() {
        let is_after_operator = name[..name.len() - rest.len()].ends_with("operator");
        let sign = OPERATORS.into_iter().find(|&sign| rest.starts_with(sign) && (is_after_operator || sign == "->"));
        let token;
        (token, rest) = rest.split_at(sign.map_or(first.len_utf8(), str::len));
        // In Rust, a bracket that starts a part of a path holds the type of a method.
        let starts_part = kept.is_empty() || kept.ends_with("::");
        match (token, depth) {
            ("<", 0) if sign.is_none() && !starts_part => {
                kept.push_str(replacement);
                depth = 1;
            }
            (_, 0) => kept.push_str(token),
            ("<", _) if sign.is_none() => depth += 1,
            (">", _) if sign.is_none() => depth -= 1,
            _ => {}
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_template_arguments_are_replaced() {
        for (name, short) in [
            ("std::map<a<b>, c>::find<d>", "std::map<…>::find<…>"),
            ("ring<int>::operator<< <bool>", "ring<…>::operator<< <…>"),
            ("ring<&a::operator> >::operator->", "ring<…>::operator->"),
            ("<alloc::Vec<fn() -> u8> as Drop>::drop", "<alloc::Vec<…> as Drop>::drop"),
        ] {
            assert_eq!(replace_template_arguments(name, "<…>"), short);
        }
        assert_eq!(unqualified_name("_ZN4ringIiE4pushIbEEvv"), "push");
    }
}
