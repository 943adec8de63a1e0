//! Colours for IR. Only the lines on screen are parsed, and each only once.

use std::ops::Range;

use ratatui::style::Style;
use rustc_hash::FxHashMap;
use syntect::parsing::{ParseState, Scope, ScopeStackOp, SyntaxDefinition, SyntaxSet, SyntaxSetBuilder};

use super::Theme;

/// How many bytes of a line get colours.
const LONGEST: usize = 600;

/// How many words the cache holds before it starts afresh.
const MOST_WORDS: usize = 50_000;

/// The compiled grammar.
pub struct Grammar(SyntaxSet);

impl Grammar {
    /// Compiles the grammar, which takes long enough to belong in the background.
    pub fn load() -> Self {
        let text = include_str!("../../../assets/llvm.sublime-syntax");
        let mut builder = SyntaxSetBuilder::new();
        builder.add(SyntaxDefinition::load_from_str(text, false, None).expect("the built-in grammar is valid"));
        let grammar = Self(builder.build());
        // Patterns compile at their first use.
        grammar.scopes("%sum = add nsw i32 %a, 1");
        grammar
    }

    fn scopes(&self, text: &str) -> Vec<(Range<usize>, Scope)> {
        let operations = ParseState::new(&self.0.syntaxes()[0]).parse_line(text, &self.0).unwrap_or_default();
        let scoped = |pair: &[(usize, ScopeStackOp)]| match pair {
            [(start, ScopeStackOp::Push(scope)), (end, ScopeStackOp::Pop(_))] => Some((*start..*end, *scope)),
            _ => None,
        };
        operations.windows(2).filter_map(scoped).collect()
    }
}

/// Colours lines of IR, once the grammar has arrived.
#[derive(Default)]
pub struct Colouring {
    grammar: Option<Grammar>,
    words: FxHashMap<String, Vec<(Range<usize>, Scope)>>,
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
    pub(super) fn of(&mut self, line: &str, theme: &Theme) -> Vec<(Range<usize>, Style)> {
        let Some(grammar) = &self.grammar else { return Vec::new() };
        if self.words.len() > MOST_WORDS {
            self.words.clear();
        }
        let mut parts = Vec::new();
        for (start, word) in words(&line[..line.floor_char_boundary(LONGEST)]) {
            if !self.words.contains_key(word) {
                self.words.insert(word.to_owned(), grammar.scopes(word));
            }
            for (range, scope) in &self.words[word] {
                let style = *self.styles.entry(*scope).or_insert_with(|| theme.scope_style(*scope));
                parts.push((start + range.start..start + range.end, style));
            }
        }
        parts
    }
}

/// Cuts a line at the spaces that no rule of the grammar reaches across. Words repeat far more often than lines do.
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
