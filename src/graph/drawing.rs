//! A finished layout, and the questions that a front end asks of it.

use super::layout::{self, Layout};
use super::model::{Graph, NodeId};
use super::{Charset, Direction, Options, Point, Rect, Size, View, listing, text};
use crate::ir::{Block, Function, Inst};
use crate::syntax::Document;

/// A function's picture. It depends on neither cursor nor marks, and its top left corner is at (0, 0).
#[derive(Clone, Debug)]
pub struct Drawing {
    pub(super) graph: Graph,
    pub(super) layout: Layout,
    pub(super) view: View,
    pub(super) charset: Charset,
    size: Size,
}

impl Drawing {
    /// Lays out `function`, which need be neither valid nor in the document.
    pub fn new(document: &Document, function: &Function, options: &Options) -> Self {
        let mut graph = Graph::of(document, function, options);
        let layout = match options.view {
            View::Listing => listing::listing(&mut graph, options.charset),
            View::Flow | View::Dominators | View::Loops => layout::layered(&graph),
        };
        let corners = layout.routes.values().flat_map(|route| &route.points).map(|point| (point.x + 1, point.y + 1));
        let rects = layout.rects.values().copied().chain(stubs(&graph, &layout).map(|(_, rect)| rect));
        let ends = rects.map(|rect| (rect.right(), rect.bottom())).chain(corners);
        let size =
            ends.fold(Size::default(), |size, (x, y)| Size { width: size.width.max(x), height: size.height.max(y) });
        Self { graph, layout, view: options.view, charset: options.charset, size }
    }

    /// What it shows.
    pub fn view(&self) -> View {
        self.view
    }

    /// The size of the whole picture.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The box that shows `block`, alone or folded with others.
    pub fn rect(&self, block: Block) -> Option<Rect> {
        self.graph.node_of[block].map(|node| self.layout.rects[node])
    }

    /// The block whose name is on the box that shows `block`: itself, or the header of a loop.
    pub fn shown_as(&self, block: Block) -> Option<Block> {
        self.graph.node_of[block].map(|node| self.graph.nodes[node].block)
    }

    /// The block whose box holds this cell, or whose name does at the end of an edge that is cut short.
    pub fn block_at(&self, point: Point) -> Option<Block> {
        let named = || stubs(&self.graph, &self.layout).find(|(_, rect)| rect.contains(point)).map(|(node, _)| node);
        self.node_at(point).or_else(named).map(|node| self.graph.nodes[node].block)
    }

    /// The instruction in this cell of a detailed box.
    pub fn inst_at(&self, point: Point) -> Option<Inst> {
        let node = self.node_at(point)?;
        let line = point.y - self.title_row(node) - 1;
        self.graph.nodes[node].lines.get(usize::try_from(line).ok()?)?.inst
    }

    /// The block that a cursor moves to from `block`. Up and down follow an edge where there is one.
    pub fn neighbour(&self, block: Block, direction: Direction) -> Option<Block> {
        let node = self.graph.node_of[block]?;
        let (rows, here) = (&self.layout.rows, self.layout.rects[node]);
        let row = rows.partition_point(|row| self.layout.rects[row[0]].y < here.y);
        let place = rows[row].partition_point(|&other| self.layout.rects[other].x < here.x);
        let found = match direction {
            Direction::Left => rows[row][..place].last().copied(),
            Direction::Right => rows[row].get(place + 1).copied(),
            Direction::Up => {
                let sources = self.graph.nodes[node].incoming.iter().map(|&edge| self.graph.edges[edge].from);
                self.step(here, sources.filter(|&from| self.layout.rects[from].y < here.y), rows[..row].last()?)
            }
            Direction::Down => {
                let targets = self.graph.outgoing(node).map(|edge| self.graph.edges[edge].to);
                self.step(here, targets.filter(|&to| self.layout.rects[to].y > here.y), rows.get(row + 1)?)
            }
        };
        found.map(|node| self.graph.nodes[node].block)
    }

    /// The nearest of the `linked` nodes, or else of the next row. A row of one box is never skipped.
    fn step(&self, here: Rect, linked: impl Iterator<Item = NodeId>, next_row: &[NodeId]) -> Option<NodeId> {
        let distance = |&node: &NodeId| {
            let there = self.layout.rects[node];
            ((there.y - here.y).abs(), (there.centre().x - here.centre().x).abs())
        };
        let along_edge = linked.min_by_key(distance).filter(|_| next_row.len() > 1);
        along_edge.or_else(|| next_row.iter().copied().min_by_key(distance))
    }

    pub(super) fn title_row(&self, node: NodeId) -> i32 {
        self.layout.rects[node].y + i32::from(self.view != View::Listing)
    }

    fn node_at(&self, Point { x, y }: Point) -> Option<NodeId> {
        self.nodes_in(Rect { x, y, width: 1, height: 1 }).next()
    }

    /// The nodes whose boxes reach into `area`.
    pub(super) fn nodes_in(&self, area: Rect) -> impl Iterator<Item = NodeId> {
        let (rows, rects) = (&self.layout.rows, &self.layout.rects);
        let first = rows.partition_point(|row| rects[row[0]].y <= area.y).saturating_sub(1);
        let rows = rows[first..].iter().take_while(move |row| rects[row[0]].y < area.bottom());
        let nodes = rows.flat_map(move |row| {
            let first = row.partition_point(|&node| rects[node].right() <= area.x);
            row[first..].iter().copied().take_while(move |&node| rects[node].x < area.right())
        });
        nodes.filter(move |&node| rects[node].bottom() > area.y)
    }
}

/// The target of each stub, with the cells of its arrowhead and name.
pub(super) fn stubs(graph: &Graph, layout: &Layout) -> impl Iterator<Item = (NodeId, Rect)> {
    layout.routes.iter().filter(|(_, route)| route.is_stub).filter_map(|(edge, route)| {
        let (target, &Point { x, y }) = (graph.edges[edge].to, route.points.last()?);
        Some((target, Rect { x, y, width: text::width(&graph.nodes[target].title) + 2, height: 1 }))
    })
}
