//! A line of IR with the words in which it differs from its counterparts.

use std::ops::Range;

use ::similar::{Algorithm, DiffTag, capture_diff_slices};

use super::elision::{FittedLine, fit};
use crate::pair::diff::words;

/// Whether registers and labels count as a difference.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LocalNames {
    /// In two versions of one function.
    Compared,
    /// In two functions.
    Ignored,
}

#[derive(Clone, Default, Debug)]
pub struct ComparedLine {
    pub text: String,
    /// The bytes of the words that differ.
    pub differing: Vec<Range<usize>>,
    /// The words that the counterparts have instead.
    pub instead: Vec<String>,
}

impl ComparedLine {
    /// An instruction, on one line even if it is printed on several. Nothing differs so far.
    pub fn new(printed: &str) -> Self {
        let mut lines = printed.lines();
        let first = lines.next().unwrap_or_default();
        let text = std::iter::once(first).chain(lines.map(str::trim)).collect::<Vec<_>>().join(" ");
        Self { text, ..Self::default() }
    }

    /// Notes in both lines how they differ.
    pub fn compare(&mut self, other: &mut Self, names: LocalNames) {
        let [ours, theirs] = [&self.text, &other.text].map(|text| words(text).collect::<Vec<_>>());
        let key = |text: &str, word: &Range<usize>| match &text[word.clone()] {
            local if names == LocalNames::Ignored && local.starts_with('%') => "%".to_owned(),
            word => word.to_owned(),
        };
        let [our_keys, their_keys] = [(&self.text, &ours), (&other.text, &theirs)]
            .map(|(text, words)| words.iter().map(|word| key(text, word)).collect::<Vec<_>>());
        for change in capture_diff_slices(Algorithm::Myers, &our_keys, &their_keys) {
            if change.tag() != DiffTag::Equal {
                self.differing.extend_from_slice(&ours[change.old_range()]);
                self.instead.extend_from_slice(&their_keys[change.new_range()]);
                other.differing.extend_from_slice(&theirs[change.new_range()]);
                other.instead.extend_from_slice(&our_keys[change.old_range()]);
            }
        }
    }

    /// The line with its names demangled, in `width` cells as far as leaving out equal words can make it so.
    pub fn fit(&self, width: usize) -> FittedLine {
        fit(&self.text, &self.differing, &self.instead, width)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(lines: [&str; 2], width: usize) -> [String; 2] {
        let [mut ours, mut theirs] = lines.map(ComparedLine::new);
        ours.compare(&mut theirs, LocalNames::Ignored);
        [ours, theirs].map(|line| {
            let FittedLine { mut text, differing } = line.fit(width);
            differing.iter().rev().for_each(|at| text.replace_range(at.clone(), &format!("«{}»", &text[at.clone()])));
            text
        })
    }

    #[test]
    fn equal_words_give_way_to_the_one_that_differs() {
        let lines = [
            "%top = getelementptr inbounds nuw i8, ptr %0, i64 16",
            "%5 = getelementptr inbounds nuw i8, ptr %L, i64 120",
        ];
        for (width, expected) in [
            (60, "%top = getelementptr inbounds nuw i8, ptr %0, i64 «16»"),
            (45, "%top = getelementptr … i8, ptr %0, i64 «16»"),
            (30, "%top = getelementptr … %0, «16»"),
            (20, "%top = gep … %0, «16»"),
            (3, "… = gep …, «16»"),
        ] {
            assert_eq!(fitted(lines, width)[0], expected);
        }
    }

    #[test]
    fn a_flag_that_differs_stays() {
        let lines = ["store volatile i32 %value, ptr %place, align 4", "store volatile i32 %v, ptr %p, align 16"];
        assert_eq!(fitted(lines, 31)[0], "store … %value, %place, align «4»");
    }

    #[test]
    fn two_callees_never_look_alike() {
        let call = |hash| format!("call void @_ZN5alloc3vec4push17h{hash}123456789abcdefE(ptr %v)");
        let [ours, theirs] = fitted([&call(0), &call(7)], 60);
        assert_eq!(ours, "call void «@\"alloc::vec::push\"…0123456»(ptr %v)");
        assert_eq!(theirs, "call void «@\"alloc::vec::push\"…7123456»(ptr %v)");
    }
}
