//! What a picture shows: the nodes and edges of each view, with their texts and without places.

use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};

use super::tree::Tree;
use crate::ir::{Block, Inst};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub(super) struct NodeId(u32);
entity_impl!(NodeId, "node");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct EdgeId(u32);
entity_impl!(EdgeId, "edge");

/// The first node is the entry.
#[derive(Clone, Debug, Default)]
pub(super) struct Graph {
    pub nodes: PrimaryMap<NodeId, Node>,
    pub edges: PrimaryMap<EdgeId, Edge>,
    pub node_of: SecondaryMap<Block, Option<NodeId>>,
    /// The loops, below a root that stands for the function.
    pub nest: Tree,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub block: Block,
    pub title: String,
    pub lines: Vec<Line>,
    pub ending: Option<Ending>,
    /// Whether it stands for several blocks.
    pub is_group: bool,
    /// Its innermost loop in [`Graph::nest`].
    pub within: usize,
    pub incoming: Vec<EdgeId>,
    pub outgoing: Range<usize>,
}

/// A row of a box: an instruction, or else a note.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub inst: Option<Inst>,
    pub text: String,
}

/// How a block without successors ends.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Ending {
    Ret,
    Unreachable,
    Resume,
    #[strum(serialize = "no terminator")]
    Open,
    /// It is outside the focus, so its edges are not drawn.
    #[strum(serialize = "not shown")]
    OutOfFocus,
    /// A transformation has moved the code that branches to it into another function.
    #[strum(serialize = "in the caller")]
    LeftBehind,
}

/// All the ways from one node to another.
#[derive(Clone, Debug)]
pub(super) struct Edge {
    pub from: NodeId,
    pub to: NodeId,
    pub kind: Kind,
    pub label: String,
}

/// An edge that is yet to be connected to its source.
pub(super) struct OutEdge {
    pub to: NodeId,
    pub kind: Kind,
    pub label: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Kind {
    Plain,
    True,
    False,
    /// One of many ways on, which share a bus.
    Case,
    Unwind,
    /// Never shown. It keeps code that a transformation has cut off for now below the cut.
    Unseen,
}

impl Graph {
    /// A node's edges, from left to right.
    pub fn outgoing(
        &self,
        node: NodeId,
    ) -> impl DoubleEndedIterator<Item = EdgeId> + ExactSizeIterator + Clone + use<> {
        self.nodes[node].outgoing.clone().map(EdgeId::new)
    }

    /// The edges that are drawn.
    pub fn shown_edges(&self) -> impl Iterator<Item = (EdgeId, &Edge)> {
        self.edges.iter().filter(|(_, edge)| edge.kind != Kind::Unseen)
    }

    pub fn is_pad(&self, node: NodeId) -> bool {
        self.nodes[node].incoming.first().is_some_and(|&edge| self.edges[edge].kind == Kind::Unwind)
    }

    /// Gives a node all its edges.
    pub fn connect(&mut self, from: NodeId, ways: impl IntoIterator<Item = OutEdge>) {
        let start = self.edges.len();
        for OutEdge { to, kind, label } in ways {
            let edge = self.edges.push(Edge { from, to, kind, label });
            self.nodes[to].incoming.push(edge);
        }
        self.nodes[from].outgoing = start..self.edges.len();
    }

    /// Makes the nodes a tree.
    pub fn connect_to_parents(&mut self, parent: impl Fn(Block) -> Option<Block>) {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (id, node) in &self.nodes {
            if let Some(above) = parent(node.block).and_then(|block| self.node_of[block]) {
                children[above.index()].push(id);
            }
        }
        for (node, children) in self.nodes.keys().zip(children) {
            self.connect(
                node,
                children.into_iter().map(|child| OutEdge { to: child, kind: Kind::Case, label: String::new() }),
            );
        }
    }
}
