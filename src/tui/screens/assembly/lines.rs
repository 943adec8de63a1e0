//! The text of the Assembly screen: lines of assembly, sizes, and what is said of them.

use std::ops::Range;

use super::page::{Page, name_of};
use crate::machine::{AsmLine, LineKind};
use crate::pair::diff::{differing, ranges};
use crate::pair::{Side, Sides};
use crate::syntax::{Detail, demangle};
use crate::toolchain::{Assembly, CompiledFunction, Influence, Sizing};
use crate::tui::look::{Rich, Role};
use crate::wording::listed;

/// How many bytes of a line are shown.
const LONGEST: usize = 2_000;

/// How far all but labels are indented.
pub const INDENT: &str = "  ";

fn printed(line: &AsmLine, detail: Detail) -> String {
    let mut text = line.printed(detail).replace('\t', " ");
    text.truncate(text.floor_char_boundary(LONGEST));
    text
}

/// An instruction with its mnemonic set off.
fn instruction(text: &str) -> Rich {
    let (mnemonic, operands) = text.split_at(text.find(' ').unwrap_or(text.len()));
    Rich::new(Role::Strong, mnemonic).with(Role::Source, operands)
}

/// A line in its colours. Without details, its only comment is the name of a block.
pub fn styled(line: &AsmLine, detail: Detail) -> Rich {
    let text = printed(line, detail);
    let text = match line.kind {
        LineKind::Instruction => Rich::from(INDENT).then(instruction(&text)),
        LineKind::Block | LineKind::Label if !text.starts_with('%') => Rich::new(Role::Accent, text),
        LineKind::Block | LineKind::Label => Rich::new(Role::Dim, text),
        LineKind::Directive | LineKind::Comment => Rich::from(INDENT).dim(text),
    };
    match (detail, &line.block) {
        (Detail::Full, _) => text.dim(format!("  {}", &line.comment[..line.comment.floor_char_boundary(LONGEST)])),
        (_, Some(block)) if line.kind == LineKind::Block => text.dim(format!("  %{block}")),
        _ => text,
    }
}

/// The cells of an edited instruction that hold what the other side lacks, counted from the end of its indent.
pub fn changed_cells(page: &Page, side: Side, row: usize) -> Vec<Range<usize>> {
    let instruction = |side| page.line(side, row).filter(|line| line.kind == LineKind::Instruction);
    let Some(texts) = Sides::new(|side| instruction(side).map(|line| printed(line, page.detail))).both() else {
        return Vec::new();
    };
    let cell = |byte: usize| Rich::from(&texts[side][..byte]).width();
    let words = ranges(&texts[side], &differing(Sides::new(|side| texts[side].as_str()))[side]);
    words.into_iter().map(|word| cell(word.start)..cell(word.end)).collect()
}

/// The lines of one side that show.
pub fn plain_text(page: &Page, side: Side) -> String {
    let lines = (0..page.rows.len()).filter_map(|row| page.line(side, row));
    lines.map(|line| styled(line, page.detail).plain().trim_end().to_owned() + "\n").collect()
}

/// A number of bytes that may not be known.
pub fn figure(size: Option<u64>) -> String {
    size.map_or("?".into(), |size| size.to_string())
}

pub struct Summary {
    pub name: String,
    /// In bytes, as in `120 → 96`.
    pub sizes: String,
}

pub fn summary(function: &Sides<Option<CompiledFunction>>, is_change: bool) -> Summary {
    let Sides { before, after } = Sides::new(|side| function[side].as_ref().map(|it| figure(it.assembly.size)));
    let sizes = match (before, after) {
        (Some(before), Some(after)) => format!("{before} → {after}"),
        (Some(before), None) if is_change => format!("{before} → gone"),
        (Some(before), None) => before,
        (None, after) => format!("new, {}", after.unwrap_or_default()),
    };
    Summary { name: demangle(name_of(function)), sizes }
}

/// The bytes of code on one side, if they are all known.
pub fn total(assembly: &Assembly, side: Side) -> Option<u64> {
    assembly.functions.iter().filter_map(|sides| sides[side].as_ref()).map(|function| function.assembly.size).sum()
}

/// Where what is shown may not be what a build gives. `whole_key` compiles the whole module.
pub fn caveats(assembly: &Assembly, whole_key: &str) -> Vec<Rich> {
    let influences = assembly.influences.iter().map(|influence| match influence {
        Influence::MachineOutliner => "the machine outliner may take code".to_owned(),
        Influence::GlobalMerge => "globals may be merged".to_owned(),
        Influence::NearJump => "a tail call may be shorter".to_owned(),
    });
    let alone = (influences.len() > 0).then(|| format!("In the whole module ({whole_key}), {}.", listed(influences)));
    let sizes = match &assembly.sizing {
        Sizing::Exact => None,
        Sizing::InstructionsOnly => Some("The sizes leave out each function's length and locals.".into()),
        Sizing::Partial(reason) => Some(format!("Some sizes are not known: {reason}.")),
    };
    alone.into_iter().chain(sizes).map(|sentence| Rich::new(Role::Warning, sentence)).collect()
}
