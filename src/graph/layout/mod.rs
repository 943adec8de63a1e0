//! The layered layout.
//!
//! Nothing is reordered to avoid crossings, so a small change to a function is a small change to its picture.
//! Every vertical line is in an even column, which keeps lines apart and leaves the odd columns free for detours.

mod channel;
mod columns;
mod items;
mod layers;
mod ports;
mod routes;
mod spine;
mod stubs;

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

#[cfg(test)]
pub(super) use self::layers::MOST_EXITS;
use super::model::{EdgeId, Graph, NodeId};
use super::{Point, Rect};

/// Where everything is.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub rects: SecondaryMap<NodeId, Rect>,
    pub routes: SecondaryMap<EdgeId, Route>,
    /// The nodes that share a top row, from top to bottom and from left to right.
    pub rows: Vec<Vec<NodeId>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Route {
    /// The start, the corners, and the arrowhead. An edge that is not drawn has none.
    pub points: SmallVec<[Point; 6]>,
    pub is_back: bool,
    /// Whether it ends right below its source, with the name of its target.
    pub is_stub: bool,
    pub label_at: Option<End>,
}

/// An end of an edge.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum End {
    Source,
    Target,
}

/// Lays a graph out from the top down.
pub(super) fn layered(graph: &Graph) -> Layout {
    let layers = layers::Layers::of(graph);
    let spine = spine::Spine::of(graph, &layers);
    let sides = ports::Sides::of(graph, &layers);
    let mut items = items::Items::of(graph, &layers, &spine, &sides);
    columns::place(graph, &mut items);
    let ports = ports::place(graph, &layers, &sides, &items);
    routes::route(graph, &layers, &sides, &items, &ports)
}
