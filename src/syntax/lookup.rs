//! Finding what a user names.

use super::{Document, Global, GlobalKind, demangle, demangle_with_parameters, likely_meant};
use crate::ir::{Block, Function, Name, printable};

/// A name that stands for nothing suitable.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{0}")]
pub struct NotFound(String);

impl NotFound {
    fn suggesting(message: String, sigil: char, likely: Option<impl AsRef<str>>) -> Self {
        match likely {
            Some(likely) => Self(format!("{message}; did you mean {sigil}{}?", likely.as_ref())),
            None => Self(message),
        }
    }
}

impl Document {
    /// The function with a body that a user means by `text`: its symbol or its demangled name, with or without `@`
    /// or quotes.
    pub fn definition_named(&self, text: &str) -> Result<Global, NotFound> {
        let name = self.pool.name_from_user(text);
        let shown = self.name_text("@", name);
        match self.lookup(name) {
            Some(global) if self.kind(global) == GlobalKind::Definition => Ok(global),
            Some(_) => Err(NotFound(format!("{shown} has no body in this module"))),
            None => self.definition_demangled(name),
        }
    }

    fn definition_demangled(&self, name: Name) -> Result<Global, NotFound> {
        let (wanted, shown) = (self.pool.spelling(name), self.name_text("@", name));
        let symbol = |global| self.pool.stem(self.name(global));
        let titles: Vec<_> = self.definitions().map(|global| (global, demangle(symbol(global)))).collect();
        let signature = |global| demangle_with_parameters(symbol(global));
        let is_meant = |(global, title): &&(Global, String)| {
            *title == wanted || wanted.starts_with(title) && signature(*global) == wanted
        };
        let found: Vec<_> = titles.iter().filter(is_meant).map(|&(global, _)| global).collect();
        match found[..] {
            [only] => Ok(only),
            [] => {
                let names = titles.iter().flat_map(|(global, title)| [symbol(*global), title]);
                let in_full = titles.iter().map(|(_, title)| title.as_str()).find(|title| abbreviates(&wanted, title));
                let likely = in_full.or_else(|| likely_meant(self.pool.stem(name), names));
                Err(NotFound::suggesting(format!("there is no function {shown}"), '@', likely))
            }
            _ => {
                let choice = |&global: &Global| {
                    let signature = printable(signature(global).as_bytes()).into_owned();
                    format!("\n  {}  {signature}", self.name_text("@", self.name(global)))
                };
                let choices = found.iter().map(choice);
                Err(NotFound(format!("{shown} stands for several functions; name one:{}", String::from_iter(choices))))
            }
        }
    }

    /// The global that has the name which `global` has in another module.
    pub fn namesake(&self, other: &Self, global: Global) -> Option<Global> {
        self.lookup(match other.name(global) {
            Name::Text(symbol) => self.pool.name(&other.pool[symbol]),
            unnamed => unnamed,
        })
    }

    /// The block that a user means by `text`, with or without `%` or quotes. An unnamed block goes by its number.
    pub fn block_named(&self, function: &Function, text: &str) -> Result<Block, NotFound> {
        let name = self.pool.name_from_user(text);
        let found = function.find_block(name).or_else(|| function.find_block(self.pool.name(text)));
        found.ok_or_else(|| {
            let names = function.blocks().map(|block| self.pool.stem(function[block].name));
            let (owner, wanted) = (self.name_text("@", function.header.name), printable(text.as_bytes()));
            let message = format!("{owner} has no block %{}", wanted.trim_start_matches('%'));
            NotFound::suggesting(message, '%', likely_meant(self.pool.stem(name), names))
        })
    }
}

/// Whether `short` is `title` without its namespaces or its template arguments.
fn abbreviates(short: &str, title: &str) -> bool {
    title.match_indices(short).any(|(at, _)| {
        let (before, after) = (&title[..at], &title[at + short.len()..]);
        (before.is_empty() || before.ends_with("::"))
            && (after.is_empty() || after.starts_with('<') && after.ends_with('>'))
    })
}
