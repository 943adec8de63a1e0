//! Which node stands straight below which.
//!
//! Each node passes its column on to at most one of the nodes that it dominates: its heir. So a run of `if`s and
//! loops is one straight spine with the branches at its sides, and a picture is only as wide as the code is nested.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::layers::Layers;
use crate::graph::model::{Graph, NodeId};
use crate::graph::tree::Tree;

/// How much more a branch counts as an heir than code that only unwinding reaches, and a node where branches meet than a branch.
const FAVOUR: usize = 4;

#[derive(Default)]
pub struct Spine {
    pub dominator: SecondaryMap<NodeId, Option<NodeId>>,
    pub heir: SecondaryMap<NodeId, Option<NodeId>>,
    tree: Tree,
    vertices: SecondaryMap<NodeId, usize>,
}

impl Spine {
    pub fn of(graph: &Graph, layers: &Layers) -> Self {
        let mut spine = Self::default();
        for &node in &layers.order {
            let sources = layers.leading_to(graph, node).map(|edge| spine.vertices[graph.edges[edge].from]);
            let above = sources.reduce(|first, second| spine.tree.common(first, second)).unwrap_or(Tree::ROOT);
            spine.dominator[node] = above.checked_sub(1).map(|position| layers.order[position]);
            spine.vertices[node] = spine.tree.add_below(above);
        }
        spine.choose_heirs(graph, layers);
        spine
    }

    pub fn dominates(&self, above: NodeId, below: NodeId) -> bool {
        self.tree.common(self.vertices[above], self.vertices[below]) == self.vertices[above]
    }

    /// The heir is the child with the most below it. Of two like branches neither is, and they stand side by side.
    fn choose_heirs(&mut self, graph: &Graph, layers: &Layers) {
        let mut sizes = SecondaryMap::<NodeId, usize>::with_default(1);
        let mut weights = SecondaryMap::<NodeId, usize>::new();
        let mut cleanup = EntitySet::new();
        for &node in &layers.order {
            let mut sources = layers.leading_to(graph, node).map(|edge| graph.edges[edge].from).peekable();
            if graph.is_pad(node) || sources.peek().is_some() && sources.all(|source| cleanup.contains(source)) {
                cleanup.insert(node);
            }
        }
        let is_next = |above, below| layers.of[below] == layers.of[above] + 1;
        for &node in layers.order.iter().rev() {
            if let Some(heir) = self.heir[node].filter(|&heir| is_next(node, heir)) {
                let branches = graph.outgoing(node).map(|edge| graph.edges[edge].to);
                let mut others = branches.filter(|&other| other != heir && is_next(node, other));
                if others.any(|other| self.dominator[other] == Some(node) && weights[other] * 2 > weights[heir]) {
                    self.heir[node] = None;
                }
            }
            let Some(above) = self.dominator[node] else { continue };
            sizes[above] += sizes[node];
            weights[node] = match is_next(above, node) {
                _ if cleanup.contains(node) && !cleanup.contains(above) => sizes[node],
                true => sizes[node] * FAVOUR,
                false => sizes[node] * FAVOUR * FAVOUR,
            };
            if self.heir[above].is_none_or(|heir| weights[node] > weights[heir]) {
                self.heir[above] = Some(node);
            }
        }
    }
}
