//! What a layout consists of.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::graph::model::{EdgeId, NodeId};
use crate::graph::{Point, Rect};

/// Where everything is.
#[derive(Clone, Debug, Default)]
pub(in crate::graph) struct Layout {
    pub rects: SecondaryMap<NodeId, Rect>,
    pub routes: SecondaryMap<EdgeId, Route>,
    /// The nodes that share a top row, from top to bottom and from left to right.
    pub rows: Vec<Vec<NodeId>>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::graph) struct Route {
    /// The start, the corners, and the arrowhead. An edge that is not drawn has none.
    pub points: SmallVec<[Point; 6]>,
    pub is_back: bool,
    /// Whether it ends right below its source, with the name of its target.
    pub is_stub: bool,
    pub label_at: Option<End>,
}

/// An end of an edge.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(in crate::graph) enum End {
    Source,
    Target,
}
