//! Differences in words, for the command and the screen alike.

use super::alignment::Change;
use super::ranking::Difference;
use crate::pair::changes::Changed;
use crate::pair::modules::Pair;
use crate::pair::sides::Side;
use crate::syntax::{Global, GlobalKind};
use crate::wording::{counted, listed};

/// "2 functions changed, 1 added; 1 variable removed".
pub fn summary(pair: &Pair, differences: &[Difference]) -> String {
    let kinds = [
        (GlobalKind::Definition, "function"),
        (GlobalKind::Declaration, "declaration"),
        (GlobalKind::Variable, "variable"),
    ];
    let of_kind = |(kind, noun)| {
        let is_of_kind = |changed: &Changed| pair.document(changed.latest().0).kind(changed.latest().1) == kind;
        let changes = || differences.iter().map(|difference| difference.changed).filter(is_of_kind);
        let mut phrases = Vec::new();
        for word in ["changed", "added", "removed"] {
            match changes().filter(|changed| changed.word() == word).count() {
                0 => {}
                count if phrases.is_empty() => phrases.push(format!("{} {word}", counted(count, noun))),
                count => phrases.push(format!("{count} {word}")),
            }
        }
        (!phrases.is_empty()).then(|| phrases.join(", "))
    };
    let phrases: Vec<_> = kinds.into_iter().filter_map(of_kind).collect();
    if phrases.is_empty() { "no differences".into() } else { phrases.join("; ") }
}

impl Changed {
    /// `added`, `removed` or `changed`.
    pub fn word(self) -> &'static str {
        match self.kind() {
            Change::Added => "added",
            Change::Removed => "removed",
            Change::Edited | Change::Moved => "changed",
        }
    }
}

impl Difference {
    /// Where its code went and where it came from: "code moved to @f.cold.1".
    pub fn moves(&self, pair: &Pair) -> Vec<String> {
        let phrase = |direction: &str, side, globals: &[Global]| {
            let document = pair.document(side);
            let names = globals.iter().map(|&global| document.name_text("@", document.name(global)));
            (!globals.is_empty()).then(|| format!("code {direction} {}", listed(names)))
        };
        let phrases = [
            phrase("moved to", Side::After, &self.followed(Side::After)),
            phrase("inlined from", Side::Before, &self.followed(Side::Before)),
            phrase(if self.changed.after.is_some() { "moved from" } else { "inlined into" }, Side::After, &self.hosts),
        ];
        phrases.into_iter().flatten().collect()
    }
}
