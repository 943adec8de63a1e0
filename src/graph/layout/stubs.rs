//! Which edges are cut short and end in the name of their target.
//!
//! In an interpreter's loop, hundreds of cases jump to the same few blocks far away. Drawn in full, those edges are a
//! mesh that hides all else, and none can be followed on one screen.

use cranelift_entity::EntitySet;

use super::layers::Layers;
use crate::graph::model::{EdgeId, Graph};

/// A graph with no more boxes than this in any layer has all its edges drawn in full.
const WIDE: usize = 16;
/// An edge across more layers than this is a far one.
pub const FAR: u32 = 6;
/// So many far edges to one node are still drawn in full.
const FEW: usize = 2;

/// Of the far edges to a node from above, and of those from below, the shortest stays whole.
pub fn choose(graph: &Graph, layers: &Layers, on_bus: &EntitySet<EdgeId>) -> EntitySet<EdgeId> {
    let mut stubs = EntitySet::new();
    let mut rows = layers.order.chunk_by(|&left, &right| layers.of[left] == layers.of[right]);
    if rows.all(|row| row.len() <= WIDE) {
        return stubs;
    }
    let distance = |edge: EdgeId| layers.of[graph.edges[edge].from].abs_diff(layers.of[graph.edges[edge].to]);
    for node in graph.nodes.values() {
        for is_back in [false, true] {
            let edges = node.incoming.iter().copied().filter(|&edge| layers.is_back(edge) == is_back);
            let far = edges.clone().filter(|&edge| distance(edge) > FAR && !on_bus.contains(edge));
            if far.clone().count() > FEW {
                let shortest = edges.min_by_key(|&edge| distance(edge));
                stubs.extend(far.filter(|&edge| Some(edge) != shortest));
            }
        }
    }
    stubs
}
