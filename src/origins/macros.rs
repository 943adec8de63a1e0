//! Finding macros in the source. Clang gives all code of an expansion the place of the macro's name. So does rustc for
//! the macros of other crates, while code of a crate's own macro has the lines of its definition.

use std::path::Path;

use super::origin::SourceLine;
use super::source_texts::{SourceTexts, first_word};
use crate::analysis::SourcePlace;

/// How many levels of `#include` are searched for a definition.
const DEEPEST_INCLUDE: usize = 2;
/// How many lines above a place a `macro_rules!` may start.
const LONGEST_MACRO: u32 = 500;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Macro {
    pub name: String,
    pub definition: Option<SourceLine>,
}

/// The macro whose name stands at `place`.
pub fn expanded_at(texts: &SourceTexts, place: &SourcePlace) -> Option<Macro> {
    let text = texts.get(&place.file)?;
    let line = text.line(place.line)?;
    let rest = line.get(place.column.checked_sub(1)? as usize..)?;
    let name = Some(first_word(rest)).filter(|name| !name.is_empty())?;
    let is_call = rest[name.len()..].trim_start().starts_with('(');
    let name = match definition(texts, &place.file, place.line, name, DEEPEST_INCLUDE) {
        definition @ Some(_) => return Some(Macro { name: name.into(), definition }),
        None if rest[name.len()..].starts_with("!(") || rest[name.len()..].starts_with("![") => format!("{name}!"),
        None if line.trim_start().starts_with("#[derive(") => format!("derive({name})"),
        None if is_call && name.len() > 2 && !name.contains(char::is_lowercase) => name.into(),
        None => return None,
    };
    Some(Macro { name, definition: None })
}

/// The last definition of `name` above line `end` of a file, or in a header that is included there.
fn definition(texts: &SourceTexts, file: &Path, end: u32, name: &str, depth: usize) -> Option<SourceLine> {
    let text = texts.get(file)?;
    let own = text.defines.get(name).and_then(|lines| lines.iter().copied().rfind(|&line| line < end));
    let mut later = text.includes.iter().rev().filter(|it| it.line < end && Some(it.line) > own);
    let included =
        later.find_map(|it| definition(texts, &file.parent()?.join(&it.file), u32::MAX, name, depth.checked_sub(1)?));
    included.or(own.map(|line| SourceLine { file: file.into(), line }))
}

/// The `macro_rules!` that `place` is in, going by the indentation.
pub fn rules_around(texts: &SourceTexts, place: &SourcePlace) -> Option<Macro> {
    let text = texts.get(&place.file)?;
    let mut least_indent = usize::MAX;
    for number in (place.line.saturating_sub(LONGEST_MACRO).max(1)..=place.line).rev() {
        let line = text.line(number)?;
        let (code, indent) = (line.trim_start(), line.len() - line.trim_start().len());
        if !code.is_empty() && indent < least_indent {
            least_indent = indent;
            if let Some(rest) = code.strip_prefix("macro_rules! ") {
                let definition = Some(SourceLine { file: place.file.clone(), line: number });
                return Some(Macro { name: format!("{}!", first_word(rest)), definition });
            }
        }
    }
    None
}
