//! The assembly of a function before and after a change, line beside line.
//!
//! Equal lines are matched first. Labels are numbered anew after any change, so their numbers are left out of that, and
//! a branch counts as changed only if its two targets are not matched with each other. Between equal lines, those with
//! the same mnemonic are matched, and count as edited. What is left was removed or added, and stands side by side.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::assembly::{AsmFunction, AsmLine, LineKind};
use super::symbols::{with_words, without_numbers};
use crate::pair::diff::{Change, gaps};
use crate::pair::{Side, Sides};
use crate::syntax::Detail;

/// Where one side has this many times the lines of the other, it was replaced and not edited.
const REPLACED: usize = 4;

/// A line of either side, or of both.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct AsmRow {
    /// Indices into each side's lines.
    pub lines: Sides<Option<usize>>,
    /// Whether the two are the same line of the function, if there are two.
    is_matched: bool,
    pub is_changed: bool,
}

impl AsmRow {
    /// What happened to its line on one side.
    pub fn change(&self, side: Side) -> Option<Change> {
        let alone = if side == Side::Before { Change::Removed } else { Change::Added };
        self.lines[side].filter(|_| self.is_changed).map(|_| if self.is_matched { Change::Edited } else { alone })
    }
}

/// The rows of the lines that show. A function that only one side has is not marked as changed.
pub fn compare(functions: Sides<Option<&AsmFunction>>, detail: Detail) -> Vec<AsmRow> {
    let shown = Sides::new(|side| functions[side].map(|function| function.shown(detail)).unwrap_or_default());
    let Some(functions) = functions.both() else {
        return side_by_side(Sides::new(|side| &shown[side][..]), false).collect();
    };
    let lines = Sides::new(|side| Vec::from_iter(shown[side].iter().map(|&line| &functions[side].lines[line])));
    let keys = Sides::new(|side| Vec::from_iter(lines[side].iter().map(|line| key(line))));
    let mnemonics = Sides::new(|side| Vec::from_iter(lines[side].iter().map(|line| line.parts().0)));
    let mut rows = Vec::new();
    let unmatched = |gap: &Sides<Range<usize>>| side_by_side(Sides::new(|side| &shown[side][gap[side].clone()]), true);
    let matched = |at: Sides<usize>, is_changed| AsmRow {
        lines: Sides::new(|side| Some(shown[side][at[side]])),
        is_matched: true,
        is_changed,
    };
    for (gap, equal) in gaps(&keys, Sides::new(|side| 0..keys[side].len())) {
        let (before, after) = (gap.before.len(), gap.after.len());
        if before.max(after) >= REPLACED * before.min(after) {
            rows.extend(unmatched(&gap));
        } else {
            for (gap, alike) in gaps(&mnemonics, gap) {
                rows.extend(unmatched(&gap).chain(alike.map(|at| matched(at, true))));
            }
        }
        rows.extend(equal.map(|at| matched(at, false)));
    }
    mark_other_targets(&mut rows, functions);
    rows
}

/// Rows of lines that have no match.
fn side_by_side(lines: Sides<&[usize]>, is_changed: bool) -> impl Iterator<Item = AsmRow> {
    let row =
        move |at| AsmRow { lines: Sides::new(|side| lines[side].get(at).copied()), is_matched: false, is_changed };
    (0..lines.before.len().max(lines.after.len())).map(row)
}

/// What is equal in equal lines.
fn key(line: &AsmLine) -> String {
    match line.kind {
        LineKind::Block => format!("{}:", line.block.as_deref().unwrap_or_default()),
        LineKind::Comment if line.text.is_empty() => line.comment.clone(),
        _ => with_words(&line.text, |word| without_numbers(word).map(String::from)),
    }
}

/// Marks the instructions that differ only in the block that they name.
fn mark_other_targets(rows: &mut [AsmRow], functions: Sides<&AsmFunction>) {
    let lines = |row: &AsmRow| Sides::new(|side| row.lines[side].map(|line| &functions[side].lines[line]));
    let blocks = rows.iter().filter_map(|row| {
        let before = lines(row).before.filter(|line| line.kind == LineKind::Block)?;
        Some((before.label()?, lines(row).after.filter(|_| row.is_matched).and_then(AsmLine::label)))
    });
    let partners: FxHashMap<_, _> = blocks.collect();
    for row in rows.iter_mut().filter(|row| !row.is_changed) {
        let Some(Sides { before, after }) = lines(row).both() else { continue };
        let mut operands = before.operand_words().zip(after.operand_words());
        if operands.any(|(old, new)| partners.get(old).is_some_and(|&partner| partner != Some(new))) {
            row.is_changed = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::parse_assembly;

    fn signs(before: &str, after: &str) -> [String; 2] {
        let parse = |body: &str| parse_assembly(&format!("# -- Begin function f\n{body}\n# -- End function")).remove(0);
        let rows = compare(Sides { before: Some(&parse(before)), after: Some(&parse(after)) }, Detail::Plain);
        let sign = |row: &AsmRow, side| row.lines[side].map_or(' ', |_| row.change(side).map_or('=', Change::sign));
        Side::BOTH.map(|side| rows.iter().map(|row| sign(row, side)).collect())
    }

    #[test]
    fn new_numbers_are_no_change_but_another_target_is() {
        let before = ".LBB0_1: # %a\nnop\n.LBB0_2: # %b\njmp .LBB0_1";
        assert_eq!(signs(before, ".LBB1_5: # %a\nnop\n.LBB1_6: # %b\njmp .LBB1_5"), ["===="; 2]);
        assert_eq!(signs(before, ".LBB0_2: # %a\nnop\n.LBB0_1: # %b\njmp .LBB0_1"), ["===~"; 2]);
    }

    #[test]
    fn lines_with_one_mnemonic_are_edited() {
        assert_eq!(signs("push a\nmov a, b\nadd a, 1\nret", "mov a, c\ncall g\nret"), ["-~-=", " ~+="]);
        assert_eq!(signs("mov a\nmov b\nadd c\ncall f\nret", "call g\nret"), ["----=", "+   ="]);
    }
}
