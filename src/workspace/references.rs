//! Where a name is defined, and where it is used.

use memchr::memmem;

use super::listing::{Listing, RowKind};
use super::names;
use crate::ir::{Span, printable};
use crate::syntax::{Document, Global};

/// How many bytes of a line are looked at.
const LONGEST: usize = 2_000;

/// A line of the module that was looked for.
#[derive(Clone, Debug)]
pub struct Mention {
    /// The function or variable that it belongs to.
    pub within: Global,
    /// Where the name stands.
    pub offset: u32,
    /// The line, safe to show.
    pub line: String,
    /// Whether the global is called there.
    pub is_call: bool,
}

/// The row that defines a local name such as `%x`.
pub fn definition(listing: &Listing, name: &str) -> Option<usize> {
    let label = name.strip_prefix('%')?;
    let defines = |&row: &usize| {
        let line = listing.line(row).trim_start();
        line.strip_prefix(name).is_some_and(|rest| rest.starts_with(" = ")) || line.strip_suffix(':') == Some(label)
    };
    let header = listing.line(listing.row_of_header());
    let is_parameter =
        || names::in_line(header).any(|at| header[at.clone()] == *name && header[at.end..].starts_with([',', ')']));
    let mut present = (0..listing.rows().len()).filter(|&row| listing.rows()[row].kind.is_present());
    present.find(defines).or_else(|| is_parameter().then(|| listing.row_of_header()))
}

/// The other rows that name it.
pub fn uses(listing: &Listing, name: &str) -> Vec<usize> {
    let definition = definition(listing, name);
    let names_it = |line: &str| line.contains(name) && names::in_line(line).any(|at| line[at] == *name);
    let rows = (0..listing.rows().len()).filter(|&row| listing.rows()[row].kind != RowKind::Error);
    rows.filter(|&row| Some(row) != definition && names_it(listing.line(row))).collect()
}

/// The text that defines a global, a type, an attribute group or a metadata node.
pub fn item(document: &Document, name: &str) -> Option<Span> {
    match name.split_at_checked(1)? {
        ("@", _) => Some(document.span(document.lookup(document.pool.name_from_user(name))?)),
        ("!", number) => document.node_span(number.parse().ok()?),
        _ => document.other_items().find(|span| {
            let text = &document.text()[span.range()];
            let text = text.strip_prefix(b"attributes").unwrap_or(text).trim_ascii_start();
            text.strip_prefix(name.as_bytes()).is_some_and(|rest| rest.trim_ascii_start().starts_with(b"="))
        }),
    }
}

/// Each place in the functions and variables that names `global`, but for its own definition.
pub fn mentions(document: &Document, global: Global) -> Vec<Mention> {
    let (text, own) = (document.text(), document.span(global));
    let Some(start) = memchr::memchr(b'@', &text[own.range()]).map(|at| own.range().start + at) else {
        return Vec::new();
    };
    let rest = String::from_utf8_lossy(&text[start..text.len().min(start + LONGEST)]);
    let Some(name) = names::in_line(&rest).next().map(|at| &rest[at]) else { return Vec::new() };
    let is_whole = |&at: &usize| {
        text.get(at + name.len()).is_none_or(|next| !next.is_ascii_alphanumeric() && !b"-$._".contains(next))
    };
    let places = memmem::find_iter(text, name.as_bytes()).filter(|&at| at != start).filter(is_whole);
    places
        .filter_map(|at| Mention::at(document, at, name.len()))
        .filter(|mention| !mention.line.starts_with(';'))
        .collect()
}

/// Each place in the functions and variables that has this text.
pub fn occurrences<'a>(document: &'a Document, text: &'a str) -> impl Iterator<Item = Mention> + 'a {
    memmem::find_iter(document.text(), text.as_bytes()).filter_map(|at| Mention::at(document, at, text.len()))
}

impl Mention {
    fn at(document: &Document, at: usize, length: usize) -> Option<Self> {
        let (text, within) = (document.text(), document.global_at(at as u32)?);
        let from = at.saturating_sub(LONGEST);
        let from = memchr::memrchr(b'\n', &text[from..at]).map_or(from, |newline| from + newline + 1);
        let line = text[from..text.len().min(at + LONGEST)].split(|&byte| byte == b'\n').next()?.trim_ascii();
        let is_call = text.get(at + length) == Some(&b'(');
        Some(Self { within, offset: at as u32, line: printable(line).into(), is_call })
    }
}
