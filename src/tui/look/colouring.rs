//! Colours for IR and source code. Only the lines on screen are parsed, and each only once.

use std::ops::Range;

use ratatui::style::Style;
use rustc_hash::FxHashMap;
use syntect::parsing::{ParseState, Scope, ScopeStackOp, SyntaxDefinition, SyntaxSet, SyntaxSetBuilder};

use super::theme::{Language, Theme};

/// How many bytes of a line get colours.
const LONGEST: usize = 600;

/// How many pieces a cache holds before it starts afresh.
const MOST_PIECES: usize = 50_000;

/// The parts of a text that have a scope, in order.
type Scopes = Vec<(Range<usize>, Scope)>;

/// The compiled rules of each language.
pub struct Grammar(SyntaxSet);

impl Grammar {
    /// Compiles the grammar, which takes long enough to belong in the background.
    pub fn load() -> Self {
        let ir = include_str!("../../../assets/llvm.sublime-syntax");
        let source = include_str!("../../../assets/source.sublime-syntax");
        let mut builder = SyntaxSetBuilder::new();
        for text in [ir, source] {
            builder.add(SyntaxDefinition::load_from_str(text, false, None).expect("the built-in grammar is valid"));
        }
        let grammar = Self(builder.build());
        // Patterns compile at their first use.
        grammar.scopes(Language::Ir, "%sum = add nsw i32 %a, 1");
        grammar.scopes(Language::Source, "sum += a;");
        grammar
    }

    fn scopes(&self, language: Language, text: &str) -> Scopes {
        let syntax = &self.0.syntaxes()[language as usize];
        let operations = ParseState::new(syntax).parse_line(text, &self.0).unwrap_or_default();
        let scoped = |pair: &[(usize, ScopeStackOp)]| match pair {
            [(start, ScopeStackOp::Push(scope)), (end, ScopeStackOp::Pop(_))] => Some((*start..*end, *scope)),
            _ => None,
        };
        operations.windows(2).filter_map(scoped).collect()
    }
}

/// Colours lines, once the grammar has arrived.
#[derive(Default)]
pub struct Colouring {
    grammar: Option<Grammar>,
    /// For each language, the pieces of lines that were seen.
    pieces: [FxHashMap<String, Scopes>; 2],
    styles: FxHashMap<Scope, Style>,
}

impl Colouring {
    /// Starts to colour.
    pub fn set_grammar(&mut self, grammar: Grammar) {
        self.grammar = Some(grammar);
    }

    /// Forgets the styles of the last theme.
    pub fn theme_changed(&mut self) {
        self.styles.clear();
    }

    /// The styled parts of a line, in order.
    pub(super) fn of(&mut self, language: Language, line: &str, theme: &Theme) -> Vec<(Range<usize>, Style)> {
        let Some(grammar) = &self.grammar else { return Vec::new() };
        let known = &mut self.pieces[language as usize];
        if known.len() > MOST_PIECES {
            known.clear();
        }
        let line = &line[..line.floor_char_boundary(LONGEST)];
        let pieces = match language {
            Language::Ir => words(line).collect(),
            Language::Source => vec![(0, line)],
        };
        let mut parts = Vec::new();
        for (start, piece) in pieces {
            if !known.contains_key(piece) {
                known.insert(piece.to_owned(), grammar.scopes(language, piece));
            }
            for (range, scope) in &known[piece] {
                let style = *self.styles.entry(*scope).or_insert_with(|| theme.scope_style(*scope));
                parts.push((start + range.start..start + range.end, style));
            }
        }
        parts
    }
}

/// Cuts a line of IR at the spaces that no rule of the grammar reaches across. Words repeat far more often than lines do.
fn words(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut start, mut quoted, mut commented) = (0, false, false);
    line.bytes().chain([b' ']).enumerate().filter_map(move |(at, byte)| {
        quoted ^= byte == b'"';
        commented |= byte == b';' && !quoted;
        let ends = at == line.len() || byte == b' ' && !quoted && !commented && !line[..at].ends_with("label");
        let from = if ends { std::mem::replace(&mut start, at + 1) } else { at };
        (from < at).then(|| (from, &line[from..at]))
    })
}
