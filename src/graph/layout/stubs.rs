//! Which edges are cut short and end in the name of their target.
//!
//! In an interpreter's loop, hundreds of cases jump to the same few blocks far away. Drawn in full, those edges are a
//! mesh that hides all else, and none can be followed on one screen. So are far edges to hundreds of different blocks,
//! which would also make a picture as wide as it is long.

use std::ops::Range;

use cranelift_entity::EntitySet;

use super::layers::Layers;
use crate::graph::model::{EdgeId, Graph};

/// A graph with no more boxes than this in any layer has all its edges drawn in full.
const WIDE: usize = 16;
/// An edge across more layers than this is a far one.
pub const FAR: u32 = 6;
/// So many far edges to one node are still drawn in full.
const FEW: usize = 2;
/// Far edges to so many nodes may run side by side.
const MOST_LANES: i32 = 128;

/// The far edges to one node, either from above or from below.
struct Bundle {
    edges: Vec<EdgeId>,
    /// The shortest of all edges to the node from that side.
    shortest: Option<EdgeId>,
    is_back: bool,
    /// The layers that they pass.
    span: Range<usize>,
}

pub fn choose(graph: &Graph, layers: &Layers, on_bus: &EntitySet<EdgeId>) -> EntitySet<EdgeId> {
    let mut rows = layers.order.chunk_by(|&left, &right| layers.of[left] == layers.of[right]);
    let is_wide = rows.any(|row| row.len() > WIDE);
    let bundles = bundles(graph, layers, on_bus);
    let crowded = crowded_layers(layers.count, &bundles);
    let mut stubs = EntitySet::new();
    for Bundle { edges, shortest, is_back, span } in bundles {
        let next_crowded = crowded.get(crowded.partition_point(|&layer| layer < span.start));
        let is_crowded = next_crowded.is_some_and(|layer| span.contains(layer));
        if is_crowded || is_wide && edges.len() > FEW {
            // A box hangs from its shortest way in from above, so that is never cut.
            let whole = shortest.filter(|_| !(is_crowded && is_back));
            stubs.extend(edges.into_iter().filter(|&edge| Some(edge) != whole));
        }
    }
    stubs
}

fn bundles(graph: &Graph, layers: &Layers, on_bus: &EntitySet<EdgeId>) -> Vec<Bundle> {
    let ends = |edge: EdgeId| [graph.edges[edge].from, graph.edges[edge].to].map(|node| layers.of[node]);
    let distance = |edge: EdgeId| ends(edge)[0].abs_diff(ends(edge)[1]);
    let bundle = |incoming: &[EdgeId], is_back| {
        let all = incoming.iter().copied().filter(|&edge| layers.is_back(edge) == is_back);
        let edges: Vec<_> = all.clone().filter(|&edge| distance(edge) > FAR && !on_bus.contains(edge)).collect();
        let [from, to] = ends(*edges.iter().max_by_key(|&&edge| distance(edge))?).map(|layer| layer as usize);
        let shortest = all.min_by_key(|&edge| distance(edge));
        Some(Bundle { edges, shortest, is_back, span: from.min(to)..from.max(to) })
    };
    graph
        .nodes
        .values()
        .flat_map(|node| [false, true].map(|is_back| bundle(&node.incoming, is_back)))
        .flatten()
        .collect()
}

/// The layers that too many bundles pass, in ascending order.
fn crowded_layers(count: usize, bundles: &[Bundle]) -> Vec<usize> {
    let mut changes = vec![0; count];
    for Bundle { span, .. } in bundles {
        changes[span.start] += 1;
        changes[span.end] -= 1;
    }
    let mut lanes = 0;
    let is_crowded = |&layer: &usize| {
        lanes += changes[layer];
        lanes > MOST_LANES
    };
    (0..count).filter(is_crowded).collect()
}
