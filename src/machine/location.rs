//! Debug locations, as far as both the IR and `llc` tell them.

use std::sync::Arc;

use crate::analysis::SourcePlace;

/// A place in a source file. The file has no folder, since LLVM's outputs spell that in different ways.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Position {
    pub file: String,
    pub line: u32,
    /// From 1, or 0 if it is not known.
    pub column: u32,
}

/// A position, and then each call that it was inlined at, from the inside out.
pub type Location = Arc<[Position]>;

impl Position {
    pub fn new(path: &str, line: u32, column: u32) -> Self {
        Self { file: path.rsplit(['/', '\\']).next().unwrap_or(path).into(), line, column }
    }

    pub fn of(place: &SourcePlace) -> Self {
        Self::new(&place.file.to_string_lossy(), place.line, place.column)
    }

    /// Reads `ring.c:60:7` or `ring.c:60`.
    pub fn parse(text: &str) -> Option<Self> {
        let (rest, last) = split_number(text)?;
        Some(split_number(rest).map_or_else(|| Self::new(rest, last, 0), |(path, line)| Self::new(path, line, last)))
    }
}

fn split_number(text: &str) -> Option<(&str, u32)> {
    let (rest, number) = text.rsplit_once(':')?;
    Some((rest, number.parse().ok()?))
}

/// Reads the comment of a `.loc` directive, such as `ring.h:8:3 @[ ring.c:60:7 ]`. Older releases leave out the calls.
/// Line 0, which stands for code of no one line, is no location.
pub(super) fn parse_location(comment: &str) -> Option<Location> {
    let positions = comment.trim_end_matches([' ', ']']).split(" @[ ").map(Position::parse);
    positions.collect::<Option<Location>>().filter(|location| location[0].line > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_inlined_calls_with_and_without_columns() {
        let location = parse_location("src/a.h:2:42 @[ C:\\b.c:3 @[ c.c:7:1 ] ]").unwrap();
        assert_eq!(*location, [Position::new("a.h", 2, 42), Position::new("b.c", 3, 0), Position::new("c.c", 7, 1)]);
        assert_eq!(parse_location("a.c:0:21"), None);
        assert_eq!(parse_location(""), None);
    }
}
