//! Which node stands straight below which.
//!
//! Each node passes its column on to at most one of the nodes that it dominates: its heir. So a run of `if`s and
//! loops is one straight spine with the branches at its sides, and a picture is only as wide as the code is nested.

use cranelift_entity::SecondaryMap;

use super::layers::Layers;
use crate::graph::model::{Graph, Kind, NodeId};
use crate::graph::tree::Tree;

/// How much more a node counts as an heir if branches meet in it, or a loop ends above it.
const MEETING_WEIGHT: usize = 4;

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
        // The two greatest weights among each node's children.
        let mut weights = SecondaryMap::<NodeId, (usize, usize)>::new();
        for &node in layers.order.iter().rev() {
            let is_next = |above, below| layers.of[below] == layers.of[above] + 1;
            let (best, second) = weights[node];
            let is_invoke = graph.outgoing(node).any(|edge| graph.edges[edge].kind == Kind::Unwind);
            if self.heir[node].is_some_and(|heir| is_next(node, heir)) && second * 2 > best && !is_invoke {
                self.heir[node] = None;
            }
            let Some(above) = self.dominator[node] else { continue };
            sizes[above] += sizes[node];
            let is_pad = graph.nodes[node].incoming.iter().any(|&edge| graph.edges[edge].kind == Kind::Unwind);
            let weight = match (is_pad, is_next(above, node)) {
                (true, _) => sizes[node],
                (false, true) => sizes[node] * MEETING_WEIGHT,
                (false, false) => sizes[node] * MEETING_WEIGHT * MEETING_WEIGHT,
            };
            let (best, second) = weights[above];
            weights[above] = (best.max(weight), second.max(best.min(weight)));
            if weight > best {
                self.heir[above] = Some(node);
            }
        }
    }
}
