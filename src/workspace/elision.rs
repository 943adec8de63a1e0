//! Fitting a line of IR into a narrow column, by leaving out what is equal and never what differs.
//!
//! Words go class by class, those that say least first. Here the offset differs:
//!
//! ```text
//! %top = getelementptr inbounds nuw i8, ptr %0, i64 16
//! %top = getelementptr … i8, ptr %0, i64 16
//! %top = getelementptr … %0, 16
//! %top = gep … %0, 16
//! %top = gep …, 16
//! ```

use std::cmp::Reverse;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::names::{WIDEST_IN_CODE, demangled_name};
use crate::graph::{Charset, shorten};
use crate::ir::Predicate;
use crate::pair::diff::words;

/// How many bytes of a line are shown.
const LONGEST: usize = 4_000;
/// How many cells a name has once room is short.
const NARROW_NAME: usize = 18;
/// How many characters of two symbols tell them apart, where their names do not.
const DISTINGUISHING: usize = 7;

/// A line as it shows.
#[derive(Clone, Default, Debug)]
pub struct FittedLine {
    pub text: String,
    /// The bytes that differ from the line's counterparts.
    pub differing: Vec<Range<usize>>,
}

/// The kinds of words, in the order in which they are left out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    /// A flag, an attribute, an alignment or an attachment.
    Detail,
    /// A named type, or anything in braces or brackets.
    Aggregate,
    /// Any other type. It goes without an ellipsis, which would be nearly as long.
    Scalar,
    Register,
    Constant,
    /// A block or a callee.
    Target,
    Result,
    /// The opcode, the punctuation and all that differs.
    Kept,
}

struct Word<'a> {
    /// The white space before it.
    gap: &'a str,
    text: &'a str,
    class: Class,
    differs: bool,
}

/// How far a line is shortened.
#[derive(Clone, Copy)]
struct Level {
    /// How many words are left out.
    omitted: usize,
    equal_names: usize,
    differing_names: usize,
}

/// `instead` has the words that the line's counterparts have in place of the `differing` ones.
pub(super) fn fit(text: &str, differing: &[Range<usize>], instead: &[String], width: usize) -> FittedLine {
    if let Some(first) = differing.iter().map(|range| range.start).min().filter(|&first| first > LONGEST / 2) {
        return fit_far(text, first, differing, instead, width);
    }
    let words = classified(&text[..text.floor_char_boundary(LONGEST)], differing);
    let mut order: Vec<_> = (0..words.len()).filter(|&index| words[index].class != Class::Kept).collect();
    order.sort_by_key(|&index| (words[index].class, Reverse(index)));
    let mut ranks = vec![usize::MAX; words.len()];
    order.iter().enumerate().for_each(|(rank, &index)| ranks[index] = rank);

    let spell = |level| spell(&words, &ranks, instead, level);
    let fits = |line: &FittedLine| line.text.width() <= width;
    let whole = Level { omitted: 0, equal_names: WIDEST_IN_CODE, differing_names: WIDEST_IN_CODE };
    let without = |class| Level { omitted: order.partition_point(|&index| words[index].class <= class), ..whole };
    let narrow = Level { equal_names: NARROW_NAME, ..without(Class::Scalar) };
    let gentle = [whole, without(Class::Detail), without(Class::Aggregate), without(Class::Scalar), narrow];
    if let Some(line) = gentle.into_iter().map(spell).find(fits) {
        return line;
    }
    // The end of a line may be cut off, as long as nothing differs there and it names no blocks.
    let is_branch = words.last().is_some_and(|last| last.class == Class::Target);
    let shows_differences =
        |line: &FittedLine| line.differing.last().is_none_or(|last| line.text[..last.end].width() < width);
    let counts = Vec::from_iter(narrow.omitted..=order.len());
    let enough = |level: Level| {
        let too_few = |&omitted: &usize| {
            !Some(spell(Level { omitted, ..level })).is_some_and(|it| fits(&it) || !is_branch && shows_differences(&it))
        };
        Some(spell(Level { omitted: *counts.get(counts.partition_point(too_few))?, ..level }))
    };
    let narrowest = Level { differing_names: NARROW_NAME.max(width / 2), ..narrow };
    enough(narrow).or_else(|| enough(narrowest)).unwrap_or_else(|| spell(Level { omitted: order.len(), ..narrowest }))
}

/// The same for a line whose `first` difference is far along, as in a large table. It loses its middle at once.
fn fit_far(text: &str, first: usize, differing: &[Range<usize>], instead: &[String], width: usize) -> FittedLine {
    let word_before = |byte: usize| text[..text.floor_char_boundary(byte)].rfind(' ').unwrap_or(0);
    let (head, tail) = (
        format!("{} …", &text[..word_before(NARROW_NAME)]),
        word_before(first).max(text.floor_char_boundary(first - NARROW_NAME)),
    );
    let moved = |range: &Range<usize>| range.start - tail + head.len()..range.end - tail + head.len();
    let differing: Vec<_> = differing.iter().map(moved).collect();
    fit(&(head + &text[tail..text.floor_char_boundary(tail + LONGEST)]), &differing, instead, width)
}

fn spell(words: &[Word], ranks: &[usize], instead: &[String], level: Level) -> FittedLine {
    let (mut line, mut ellipsis_end) = (FittedLine::default(), None);
    // The gap before a type that is left out, which goes to the next word.
    let mut spare_gap = None;
    for (word, &rank) in words.iter().zip(ranks) {
        let (is_omitted, follows_type) = (rank < level.omitted, spare_gap.is_some());
        let gap = spare_gap.take().unwrap_or(word.gap);
        if is_omitted && word.class == Class::Scalar || follows_type && word.text == "," {
            spare_gap = Some(gap);
        } else if is_omitted {
            match ellipsis_end {
                Some(end) => line.text.truncate(end),
                None => line.text.extend([gap, "…"]),
            }
            ellipsis_end = Some(line.text.len());
        } else {
            line.text += gap;
            let start = line.text.len();
            line.text += &match word.text {
                name if word.differs => distinct_name(name, instead, level.differing_names),
                "getelementptr" if level.equal_names == NARROW_NAME => "gep".into(),
                name if let Some(name) = demangled_name(name, level.equal_names) => name,
                name if level.equal_names == NARROW_NAME && name.starts_with(['%', '@']) => {
                    shorten(name, NARROW_NAME, Charset::Unicode)
                }
                other => other.into(),
            };
            line.differing.extend(word.differs.then_some(start..line.text.len()));
            ellipsis_end = ellipsis_end.filter(|_| word.text == ",");
        }
    }
    line
}

/// A symbol, demangled. If one of the `others` would look the same, it ends in what tells the two apart.
fn distinct_name(symbol: &str, others: &[String], width: usize) -> String {
    let Some(name) = demangled_name(symbol, width) else { return symbol.into() };
    let twin = others.iter().find(|other| demangled_name(other, width).as_ref() == Some(&name));
    let Some(twin) = twin else { return name };
    let [ours, theirs] = [symbol, twin].map(|symbol| demangled_name(symbol, usize::MAX).unwrap_or_default());
    let (ours, theirs) = if ours == theirs { (symbol, twin.as_str()) } else { (&*ours, &*theirs) };
    let common = ours.chars().zip(theirs.chars()).take_while(|(ours, theirs)| ours == theirs).count();
    format!("{name}…{}", String::from_iter(ours.chars().skip(common).take(DISTINGUISHING)))
}

fn classified<'a>(line: &'a str, differing: &[Range<usize>]) -> Vec<Word<'a>> {
    let places: Vec<_> = words(line).collect();
    let differs = |at: &Range<usize>| differing.iter().any(|it| it.start < at.end && at.start < it.end);
    let (mut all, mut index, mut end, mut has_opcode) = (Vec::<Word>::new(), 0, 0, false);
    while let Some(place) = places.get(index) {
        let (text, gap) = (&line[place.clone()], &line[end..place.start]);
        let next = places.get(index + 1).map_or("", |next| &line[next.clone()]);
        let previous = all.last().map_or("", |word| word.text);
        let is_attribute_argument =
            text == "(" && gap.is_empty() && all.last().is_some_and(|it| it.class == Class::Detail);
        // A phi's brackets have a space inside.
        let opens =
            is_attribute_argument || matches!(text, "{" | "<") || text == "[" && !line[place.end..].starts_with(' ');
        let close = opens.then(|| closing(line, &places[index..])).flatten().map(|count| index + count);
        let close = close.filter(|&close| !differs(&(place.start..places[close].end)));
        let class = match text.chars().next().unwrap_or_default() {
            _ if close.is_some() && is_attribute_argument => Class::Detail,
            _ if close.is_some() => Class::Aggregate,
            _ if differs(place) || previous == "to" && text != "label" || text == "to" || next == ":" => Class::Kept,
            _ if text == "align" && places.get(index + 1).is_some_and(differs) => Class::Kept,
            '%' if next == "=" => Class::Result,
            '%' if previous == "label" || next == "]" => Class::Target,
            '%' if ["struct.", "class.", "union.", "::"].iter().any(|sign| text.contains(sign)) => Class::Aggregate,
            '%' => Class::Register,
            '@' if next == "(" => Class::Target,
            '!' | '#' => Class::Detail,
            _ if previous == "align" || matches!(text, "tail" | "musttail" | "notail") => Class::Detail,
            '@' | '-' | '0'..='9' | '"' => Class::Constant,
            first if !first.is_alphabetic() || !std::mem::replace(&mut has_opcode, true) => Class::Kept,
            _ => keyword_class(text),
        };
        has_opcode |= class == Class::Kept && text.starts_with(char::is_alphabetic);
        (index, end) = (close.unwrap_or(index) + 1, places[close.unwrap_or(index)].end);
        all.push(Word { gap, text: &line[place.start..end], class, differs: close.is_none() && differs(place) });
    }
    all
}

fn keyword_class(keyword: &str) -> Class {
    let is_integer = keyword.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok());
    match keyword {
        "ptr" | "void" | "label" | "float" | "double" => Class::Scalar,
        "null" | "true" | "false" | "poison" | "undef" | "zeroinitializer" => Class::Constant,
        _ if is_integer => Class::Scalar,
        _ if keyword.parse::<Predicate>().is_ok() => Class::Kept,
        _ => Class::Detail,
    }
}

/// The index of the word that closes the bracket which the first one opens.
fn closing(line: &str, places: &[Range<usize>]) -> Option<usize> {
    let mut depth = 0;
    places.iter().position(|place| {
        match &line[place.clone()] {
            "(" | "[" | "{" | "<" => depth += 1,
            ")" | "]" | "}" | ">" => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}
