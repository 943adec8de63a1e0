//! Painting edges.
//!
//! Lines join only where some edge turns. Anywhere else they cross, and one passes over the other without touching.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::canvas::{Canvas, Emphasis, Ink, Role};
use super::glyphs::{self, Arm, Stroke};
use super::highlights::Highlights;
use crate::graph::layout::{End, Route};
use crate::graph::model::{Edge, Kind, NodeId};
use crate::graph::{Charset, Direction, Drawing, Point, Rect, View, text};

/// A straight piece of an edge: `start..=end` in the row or column `line`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    is_vertical: bool,
    line: i32,
    ink: Ink,
    start: i32,
    end: i32,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    /// By [`Direction`].
    arms: [Option<Ink>; 4],
    is_corner: bool,
}

pub fn paint(
    drawing: &Drawing,
    emphases: &SecondaryMap<NodeId, Emphasis>,
    highlights: &Highlights,
    canvas: &mut Canvas,
) {
    let (area, node_of) = (canvas.area, &drawing.graph.node_of);
    let faulty: FxHashSet<_> = highlights.faulty_edges.iter().map(|&(from, to)| (node_of[from], node_of[to])).collect();
    let mut cells = vec![Cell::default(); area.width as usize * area.height as usize];
    let (mut spans, mut ends) = (Vec::new(), Vec::new());
    for (id, edge) in drawing.graph.shown_edges() {
        let route = &drawing.layout.routes[id];
        if route.points.iter().all(|point| point.y < area.y)
            || route.points.iter().all(|point| point.y >= area.bottom())
        {
            continue;
        }
        let emphasis = Emphasis {
            cursor: emphases[edge.from].cursor || emphases[edge.to].cursor,
            faulty: faulty.contains(&(Some(edge.from), Some(edge.to))),
            ..Emphasis::default()
        };
        let ink = Ink { role: role(edge, route), emphasis };
        spans.extend(route.points.windows(2).filter_map(|pair| Span::between(pair[0], pair[1], ink, area)));
        route.points.iter().filter_map(|&point| canvas.index(point)).for_each(|index| cells[index].is_corner = true);
        ends.push((ink, edge, route));
    }
    // The thousands of edges on a bus are painted as one line.
    spans.sort_unstable();
    spans.dedup_by(|next, kept| {
        let overlaps = (next.is_vertical, next.line, next.ink) == (kept.is_vertical, kept.line, kept.ink)
            && next.start <= kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    spans.iter().for_each(|span| span.lay(&mut cells, canvas));
    let points = (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| Point { x, y }));
    for (point, cell) in points.zip(cells) {
        if let Some((glyph, ink)) = cell.resolve(drawing.charset) {
            canvas.put(point, glyph, ink);
        }
    }
    ends.sort_by_key(|&(ink, ..)| ink);
    ends.into_iter().for_each(|(ink, edge, route)| paint_ends(drawing, edge, route, emphases[edge.from], ink, canvas));
}

fn role(edge: &Edge, route: &Route) -> Role {
    match edge.kind {
        _ if route.is_back => Role::BackEdge,
        Kind::True => Role::TrueEdge,
        Kind::False => Role::FalseEdge,
        Kind::Unwind => Role::UnwindEdge,
        Kind::Plain | Kind::Case | Kind::Unseen => Role::Edge,
    }
}

fn arm(ink: Ink, charset: Charset) -> Arm {
    let stroke = match ink.role {
        Role::BackEdge => Stroke::Double,
        Role::UnwindEdge => Stroke::Dashed,
        _ => Stroke::Solid,
    };
    Arm { stroke, heavy: (ink.emphasis.cursor || ink.emphasis.faulty) && charset == Charset::Unicode }
}

impl Span {
    /// The piece from one point to the next, cut to one cell beyond `area`.
    fn between(from: Point, to: Point, ink: Ink, area: Rect) -> Option<Self> {
        let (columns, rows) = (area.x..area.right(), area.y..area.bottom());
        let is_vertical = from.x == to.x;
        let (line, from, to, across, along) =
            if is_vertical { (from.x, from.y, to.y, columns, rows) } else { (from.y, from.x, to.x, rows, columns) };
        let (start, end) = (from.min(to).max(along.start - 1), from.max(to).min(along.end));
        (across.contains(&line) && start < end).then_some(Self { is_vertical, line, ink, start, end })
    }

    fn lay(&self, cells: &mut [Cell], canvas: &Canvas) {
        for position in self.start..=self.end {
            let (point, backwards, onwards) = match self.is_vertical {
                true => (Point { x: self.line, y: position }, Direction::Up, Direction::Down),
                false => (Point { x: position, y: self.line }, Direction::Left, Direction::Right),
            };
            let Some(index) = canvas.index(point) else { continue };
            for (direction, is_present) in [(backwards, position > self.start), (onwards, position < self.end)] {
                let arm = &mut cells[index].arms[direction as usize];
                *arm = (*arm).max(is_present.then_some(self.ink));
            }
        }
    }
}

impl Cell {
    fn resolve(self, charset: Charset) -> Option<(char, Ink)> {
        let [up, down, left, right] = self.arms;
        let emphasis = |ink: Option<Ink>| ink.map(|ink| ink.emphasis);
        let arms = match self.is_corner {
            true => self.arms,
            false if emphasis(left) > emphasis(up) => [None, None, left, right],
            false => [up, down, None, None],
        };
        let ink = arms.into_iter().flatten().max()?;
        Some((glyphs::line(arms.map(|ink| ink.map(|ink| arm(ink, charset))), charset), ink))
    }
}

/// Paints the port, the arrowhead and the label.
fn paint_ends(drawing: &Drawing, edge: &Edge, route: &Route, source: Emphasis, ink: Ink, canvas: &mut Canvas) {
    let (Some(&start), &[.., before, end]) = (route.points.first(), &route.points[..]) else { return };
    let charset = drawing.charset;
    let direction = match end.x - before.x {
        0 if route.is_back => Direction::Up,
        0 => Direction::Down,
        ..0 => Direction::Left,
        1.. => Direction::Right,
    };
    canvas.put(end, glyphs::arrowhead(direction, charset), ink);
    if route.is_stub {
        canvas.write(Point { x: end.x + 2, ..end }, &drawing.graph.nodes[edge.to].title, ink);
    }
    if canvas.area.contains(start) {
        let (line, border) = (arm(ink, charset), Some(Arm { stroke: Stroke::Solid, heavy: source.marked }));
        let port = match drawing.view {
            View::Listing => glyphs::line([None, None, Some(line), Some(line)], charset),
            _ => glyphs::line([None, Some(Arm { stroke: Stroke::Solid, ..line }), border, border], charset),
        };
        canvas.put(start, port, ink);
    }
    let port = match route.label_at {
        Some(End::Source) if matches!(edge.kind, Kind::True | Kind::False) => {
            return canvas.write(start, &edge.label, ink);
        }
        Some(End::Source) => start,
        Some(End::Target) => end,
        None => return,
    };
    if port.x < canvas.area.right() && port.x + text::width(&edge.label) + 2 >= canvas.area.x {
        canvas.write(Point { x: port.x + 1, ..port }, &format!(" {} ", edge.label), ink);
    }
}
