//! The words in which two lines of text differ.

use std::ops::Range;

use super::matching::common;
use crate::pair::{Side, Sides};

/// Where the words of a line stand: names with their sigils, strings, keywords, numbers and single marks.
pub fn words(line: &str) -> impl Iterator<Item = Range<usize>> {
    let is_inner = |it: char| it.is_alphanumeric() || matches!(it, '-' | '$' | '.' | '_');
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + line[end..].find(|it: char| !it.is_whitespace())?;
        let rest = line[start..].strip_prefix(['%', '@', '!', '#']).unwrap_or(&line[start..]);
        let length = match rest.strip_prefix('"') {
            Some(quoted) => quoted.find('"').map_or(rest.len(), |length| length + 2),
            None => rest.find(|it| !is_inner(it)).unwrap_or(rest.len()),
        };
        end = line.ceil_char_boundary((line.len() - rest.len() + length).max(start + 1));
        Some(start..end)
    })
}

/// For each word of two lines, whether the other line lacks it. Metadata nodes and attribute groups are all alike.
pub fn differing(lines: Sides<&str>) -> Sides<Vec<bool>> {
    let keys = Sides::new(|side| words(lines[side]).map(|at| without_number(&lines[side][at])).collect::<Vec<_>>());
    let mut differing = Sides::new(|side: Side| vec![true; keys[side].len()]);
    for (before, after) in common(&keys.before, &keys.after) {
        (differing.before[before], differing.after[after]) = (false, false);
    }
    differing
}

fn without_number(word: &str) -> &str {
    match word.as_bytes() {
        [b'!' | b'#', b'0'..=b'9', ..] => &word[..1],
        _ => word,
    }
}

/// The bytes of the chosen words of a line. Neighbours make one range.
pub fn ranges(line: &str, chosen: &[bool]) -> Vec<Range<usize>> {
    let (mut ranges, mut continues) = (Vec::<Range<usize>>::new(), false);
    for (word, &is_chosen) in words(line).zip(chosen) {
        match ranges.last_mut() {
            Some(last) if is_chosen && continues => last.end = word.end,
            _ if is_chosen => ranges.push(word),
            _ => {}
        }
        continues = is_chosen;
    }
    ranges
}

/// A line with other words in place of those for which `replacement` has one.
pub fn replaced<'a>(line: &str, replacement: impl Fn(&str) -> Option<&'a str>) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for word in words(line) {
        if let Some(other) = replacement(&line[word.clone()]) {
            result.extend([&line[done..word.start], other]);
            done = word.end;
        }
    }
    result + &line[done..]
}
