//! Painting a node.

use super::canvas::{Canvas, Emphasis, Ink, Role};
use super::glyphs::{self, Arm, Stroke};
use crate::graph::listing::{LINE_INDENT, TITLE_INDENT};
use crate::graph::model::NodeId;
use crate::graph::{Drawing, Point, View, text};
use crate::ir::Inst;
use crate::pair::diff::Change;

pub fn paint(drawing: &Drawing, id: NodeId, emphasis: Emphasis, lit: &[Inst], canvas: &mut Canvas) {
    let (node, rect, y) = (&drawing.graph.nodes[id], drawing.layout.rects[id], drawing.title_row(id));
    let title = Ink { role: Role::Title, emphasis };
    let is_framed = drawing.view != View::Listing;
    let (title_x, mark_x, lines_x) = if is_framed {
        frame(drawing, id, emphasis, canvas);
        canvas.fill(rect.x + 1, rect.right() - 1, y, ' ', title);
        let is_code = node.lines.iter().any(|line| line.inst.is_some());
        let x = rect.x + if is_code { 3 } else { (rect.width - text::width(&node.title)) / 2 };
        let x = if emphasis.change.is_some() { x.max(rect.x + 3) } else { x };
        let x = x.min(rect.right() - 1 - text::width(&node.title));
        (x, (x - 2).max(rect.x + 1), is_code.then_some(rect.x + 2))
    } else {
        canvas.fill(rect.x, rect.x + TITLE_INDENT + text::width(&node.title) + 1, y, ' ', title);
        (rect.x + TITLE_INDENT, rect.x, Some(rect.x + LINE_INDENT))
    };
    canvas.write(Point { x: title_x, y }, &node.title, title);
    let mark = emphasis.marked.then(|| glyphs::mark(drawing.charset));
    if let Some(sign) = mark.or(emphasis.change.map(Change::sign)) {
        canvas.put(Point { x: mark_x, y }, sign, title);
    }
    for (line, y) in node.lines.iter().zip(y + 1..) {
        let emphasis = Emphasis { cursor: line.inst.is_some_and(|inst| lit.contains(&inst)), ..Emphasis::default() };
        let role = if line.inst.is_some() { Role::Code } else { Role::Note };
        let x = lines_x.unwrap_or(rect.x + (rect.width - text::width(&line.text)) / 2);
        canvas.write(Point { x, y }, &line.text, Ink { role, emphasis });
    }
}

/// A marked block has a heavy border, and a group of blocks has round corners.
fn frame(drawing: &Drawing, id: NodeId, emphasis: Emphasis, canvas: &mut Canvas) {
    let (node, rect) = (&drawing.graph.nodes[id], drawing.layout.rects[id]);
    let ink = Ink { role: Role::Border, emphasis };
    let arm = Arm { stroke: Stroke::Solid, heavy: emphasis.marked };
    let glyph = |arms: [bool; 4]| {
        let glyph = glyphs::line(arms.map(|present| present.then_some(arm)), drawing.charset);
        if node.is_group { glyphs::rounded(glyph) } else { glyph }
    };
    let (left, right, top, bottom) = (rect.x, rect.right() - 1, rect.y, rect.bottom() - 1);
    for y in top..=bottom {
        let is_end = y == top || y == bottom;
        if is_end {
            canvas.fill(left + 1, right, y, glyph([false, false, true, true]), ink);
        }
        canvas.put(Point { x: left, y }, glyph([y > top, y < bottom, false, is_end]), ink);
        canvas.put(Point { x: right, y }, glyph([y > top, y < bottom, is_end, false]), ink);
    }
    if let Some(ending) = node.ending {
        let word = format!(" {} ", <&str>::from(ending));
        let start = Point { x: rect.x + (rect.width - text::width(&word)) / 2, y: bottom };
        canvas.write(start, &word, Ink { role: Role::Note, emphasis: Emphasis::default() });
    }
}
