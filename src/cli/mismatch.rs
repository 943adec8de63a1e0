//! Two ranges side by side, around the place where they stop matching.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::files::left_out;
use crate::graph::{Charset, shorten};
use crate::outline::{Comparison, Survey};
use crate::syntax::{Detail, Numbering, Printer};
use crate::workspace::names::readable;
use crate::workspace::{ComparedLine, LocalNames};

/// How many groups and members are shown, and how many rows on each side of a mismatch.
pub const MOST_SHOWN: usize = 10;
const WIDEST_COLUMN: usize = 60;

/// Writes the answer, and below the `heads` of the columns at most `most` rows on each side of the mismatch.
pub fn write(
    survey: &Survey,
    comparison: &Comparison,
    heads: [String; 2],
    most: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let windows = comparison.sides.map(|side| survey.window(side));
    let printers = windows.map(|window| {
        Printer::new(survey.document(), window.function(), Numbering::AsInFile).with_detail(Detail::Plain)
    });
    let focus = comparison.mismatch_row();
    let skipped = focus.unwrap_or(0).saturating_sub(most);
    let shown = comparison.rows.iter().enumerate().skip(skipped).take(most.saturating_mul(2));
    let widest = if most == usize::MAX { usize::MAX } else { WIDEST_COLUMN };
    let mut lines = vec![(' ', heads)];
    lines.extend((skipped > 0).then(|| (' ', [format!("({skipped} alike)"), String::new()])));
    for (index, row) in shown {
        let line =
            |side: usize| ComparedLine::new(&row.insts[side].map(|inst| printers[side].inst(inst)).unwrap_or_default());
        let [mut left, mut right] = [0, 1].map(line);
        left.compare(&mut right, LocalNames::Ignored);
        let sign = if Some(index) == focus {
            '>'
        } else if row.is_alike {
            ' '
        } else {
            '≠'
        };
        lines.push((sign, [left, right].map(|line| line.fit(widest).text)));
    }

    let width = lines.iter().map(|line| line.1[0].width()).max().unwrap_or(0).min(widest);
    writeln!(out, "{}\n", readable(&comparison.answer))?;
    for (sign, cells) in &lines {
        let [left, right] = cells.each_ref().map(|cell| shorten(cell, widest.min(cell.width()), Charset::Unicode));
        let left = format!("{left}{}", " ".repeat(width.saturating_sub(left.width())));
        writeln!(out, "{}", format!("{sign} {left} | {right}").trim_end())?;
    }
    left_out(comparison.rows.len().saturating_sub(skipped.saturating_add(most.saturating_mul(2))), "  ", out)
}
