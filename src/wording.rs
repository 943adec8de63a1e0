//! Small pieces of English for notes and reasons.

/// A longer list ends with how many were left out.
const MOST_LISTED: usize = 5;

/// "1 block", "2 blocks".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A clause as the start of a sentence.
pub fn capitalised(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().map(|first| format!("{}{}", first.to_uppercase(), letters.as_str())).unwrap_or_default()
}

/// A clause as a whole sentence.
pub fn sentence(clause: &str) -> String {
    capitalised(clause) + "."
}

/// When an [`effect`] comes about.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Tense {
    Past,
    Present,
    Conditional,
}

/// A gain without a sign: "saves 5 bytes", "would add 1 byte", "saved nothing".
pub fn effect(gain: i64, unit: &str, tense: Tense) -> String {
    let (save, add) = match tense {
        Tense::Past => ("saved", "added"),
        Tense::Present => ("saves", "adds"),
        Tense::Conditional => ("would save", "would add"),
    };
    let amount = if gain == 0 { "nothing".into() } else { counted(gain.unsigned_abs() as usize, unit) };
    format!("{} {amount}", if gain < 0 { add } else { save })
}

/// "a", "a and b", "a, b and c".
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(MOST_LISTED).collect();
    // `count` would make each item only to drop it.
    let rest = match items.size_hint() {
        (least, Some(most)) if least == most => least,
        _ => items.count(),
    };
    shown.extend(Some(rest).filter(|&more| more > 0).map(|more| format!("{more} more")));
    match shown.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
        None => "nothing".into(),
    }
}

/// A size that is only an estimate: "840 bytes", "5.1 KB", "24 KB".
pub fn rough_size(bytes: i64) -> String {
    match bytes.unsigned_abs() {
        bytes @ ..1000 => counted(bytes as usize, "byte"),
        bytes @ ..9950 => format!("{:.1} KB", bytes as f64 / 1000.0),
        bytes => format!("{:.0} KB", bytes as f64 / 1000.0),
    }
}
