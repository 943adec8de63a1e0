//! The layout for narrow screens: blocks in file order, with arrows in the gutter.
//!
//! Each block ends with a row that names its successors, so an edge loses little if it has no arrow: one that falls
//! through to the next block, or one that the gutter has no room for.

use std::collections::BTreeMap;

use cranelift_entity::EntityRef;

use super::layout::{Layout, Route};
use super::model::{EdgeId, Graph, Kind, Line, NodeId};
use super::{Charset, Point, Rect, text};

const MOST_LANES: usize = 8;
const WIDEST_SUMMARY: usize = 60;
/// The cells before a block's name, for its mark, and before its other rows.
pub const TITLE_INDENT: i32 = 2;
pub const LINE_INDENT: i32 = 4;

/// Lays the graph out, after adding the row of successors to each node.
pub fn listing(graph: &mut Graph, charset: Charset) -> Layout {
    let (mut layout, mut y) = (Layout::default(), 0);
    for id in graph.nodes.keys() {
        let text = summary(graph, id, charset);
        let node = &mut graph.nodes[id];
        if node.lines.last().is_none_or(|line| line.inst.is_none()) || node.ending.is_none() {
            node.lines.push(Line { inst: None, text });
        }
        let lines = node.lines.iter().map(|line| LINE_INDENT + text::width(&line.text));
        let width = lines.fold(TITLE_INDENT + text::width(&node.title) + 1, i32::max);
        layout.rects[id] = Rect { x: 0, y, width, height: node.lines.len() as i32 + 1 };
        layout.rows.push(vec![id]);
        y = layout.rects[id].bottom();
    }
    let lanes = assign_lanes(graph, &layout);
    let gutter = lanes.iter().map(|&(_, lane)| 2 * lane as i32 + 3).max().unwrap_or(0);
    layout.rects.values_mut().for_each(|rect| rect.x = gutter);
    for (id, lane) in lanes {
        let edge = &graph.edges[id];
        let (start, end) = (layout.rects[edge.from].bottom() - 1, layout.rects[edge.to].y);
        let (near, far) = (gutter - 1, gutter - 3 - 2 * lane as i32);
        let points = [(near, start), (far, start), (far, end), (near, end)].map(|(x, y)| Point { x, y });
        layout.routes[id] = Route { points: points.into_iter().collect(), is_back: end < start, ..Route::default() };
    }
    layout
}

fn summary(graph: &Graph, node: NodeId, charset: Charset) -> String {
    let arrow = if charset == Charset::Ascii { "->" } else { "→" };
    let way = |edge: EdgeId| {
        let edge = &graph.edges[edge];
        let label = if edge.kind == Kind::Unwind { "unwind" } else { &edge.label };
        format!("{label} {arrow} {}", graph.nodes[edge.to].title).trim_start().to_owned()
    };
    let ending = graph.nodes[node].ending.map(|ending| <&str>::from(ending).to_owned());
    let ways: Vec<_> = graph.outgoing(node).take(WIDEST_SUMMARY).map(way).chain(ending).collect();
    text::truncate(&ways.join("  "), WIDEST_SUMMARY, charset)
}

/// The edges to a block from above share a lane, as do those from below. Short lanes are nearest to the text.
fn assign_lanes(graph: &Graph, layout: &Layout) -> Vec<(EdgeId, usize)> {
    let mut bundles = Vec::new();
    for (id, node) in &graph.nodes {
        let source = |edge: EdgeId| graph.edges[edge].from;
        let drawn = node.incoming.iter().copied().filter(|&edge| source(edge).index() + 1 != id.index());
        let (forward, back): (Vec<_>, Vec<_>) = drawn.partition(|&edge| source(edge) < id);
        for edges in [forward, back].into_iter().filter(|edges| !edges.is_empty()) {
            let rows = edges.iter().map(|&edge| layout.rects[source(edge)].bottom() - 1);
            let title = layout.rects[id].y;
            bundles.push((rows.clone().fold(title, i32::min), rows.fold(title, i32::max), edges));
        }
    }
    bundles.sort_by_key(|(top, bottom, _)| bottom - top);
    let (mut taken, mut lanes) = (vec![BTreeMap::new(); MOST_LANES], Vec::new());
    for (top, bottom, edges) in bundles {
        let is_free = |lane: &BTreeMap<i32, i32>| lane.range(..=bottom).next_back().is_none_or(|(_, &end)| end < top);
        if let Some(lane) = taken.iter().position(is_free) {
            taken[lane].insert(top, bottom);
            lanes.extend(edges.into_iter().map(|edge| (edge, lane)));
        }
    }
    lanes
}
