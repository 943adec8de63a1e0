//! The diff of text that has no structure that we know, such as machine IR.

use std::hash::Hash;
use std::ops::Range;

use cranelift_entity::EntityRef;

use super::alignment::Change;
use super::matching::common;
use super::rows::{Cell, Place, Row};
use super::shape::hash;
use super::words;
use crate::ir::Inst;
use crate::pair::sides::{Side, Sides};
use crate::syntax::Global;

/// Lines with the same `content` are the same. Between those, lines of the same `kind` are one line that was edited.
///
/// The places of the rows are in no module. Each has the index of its line as its instruction.
pub fn rows_of_lines<C: Hash>(
    lines: &Sides<Vec<String>>,
    content: impl Fn(&str) -> C,
    kind: impl Fn(&str) -> &str,
) -> Vec<Row> {
    let contents = Sides::new(|side| Vec::from_iter(lines[side].iter().map(|line| hash(content(line)))));
    let mut kinds = Sides::new(|side| vec![0; lines[side].len()]);
    let mut rows = Vec::new();
    for (gap, same) in gaps(&contents, Sides::new(|side| 0..lines[side].len())) {
        for side in Side::BOTH {
            gap[side].clone().for_each(|at| kinds[side][at] = hash(kind(&lines[side][at])));
        }
        for (alone, edited) in gaps(&kinds, gap) {
            rows.extend(
                alone.before.map(|at| row(lines, Some(Change::Removed), Sides { before: Some(at), after: None })),
            );
            rows.extend(alone.after.map(|at| row(lines, Some(Change::Added), Sides { before: None, after: Some(at) })));
            rows.extend(edited.map(|at| row(lines, Some(Change::Edited), Sides::new(|side| Some(at[side])))));
        }
        rows.extend(same.map(|at| row(lines, None, Sides::new(|side| Some(at[side])))));
    }
    rows
}

type Gap = Sides<Range<usize>>;

/// Each pair of lines with equal keys, after the gap that leads up to it. The last gap has no such pair.
pub fn gaps<T: Eq + Hash>(keys: &Sides<Vec<T>>, within: Gap) -> Vec<(Gap, Option<Sides<usize>>)> {
    let starts = Sides::new(|side| within[side].start);
    let equal = common(&keys.before[within.before.clone()], &keys.after[within.after.clone()]);
    let equal =
        equal.map(|(before, after)| Some(Sides { before: starts.before + before, after: starts.after + after }));
    let mut next = starts;
    let with_gap = |at: Option<Sides<usize>>| {
        let gap = Sides::new(|side| next[side]..at.map_or(within[side].end, |at| at[side]));
        next = Sides::new(|side| gap[side].end + 1);
        (gap, at)
    };
    equal.chain([None]).map(with_gap).collect()
}

fn row(lines: &Sides<Vec<String>>, change: Option<Change>, at: Sides<Option<usize>>) -> Row {
    let edited = at.both().filter(|_| change.is_some());
    let differing = edited.map(|at| words::differing(Sides::new(|side| &*lines[side][at[side]]))).unwrap_or_default();
    let cell = |side: Side| {
        let (text, inst) = (lines[side][at[side]?].clone(), at[side].map(Inst::new));
        let place = Place { global: Global::new(0), depth: 0, block: None, inst };
        Some(Cell { differing: words::ranges(&text, &differing[side]), text, place })
    };
    Row { change, cells: Sides::new(cell), renamed: change.and_then(|_| cell(Side::Before)) }
}
