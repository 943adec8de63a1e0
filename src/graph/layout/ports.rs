//! Where edges leave and enter boxes.
//!
//! Labels stand in the borders, where nothing can run over them: a branch's beside its port at the source, and a
//! case's beside its arrowhead at the target. A box is made wide enough for its ports, which then slide to where their
//! edges run straight.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::layers::Layers;
use super::result::End;
use super::stubs;
use crate::graph::model::{EdgeId, Graph, Kind, NodeId};
use crate::graph::text;

/// A target of more distant switches than this is reached by shared lanes, not from their buses.
const MOST_BUS_LANES: usize = 3;
/// Even a short name gets room for two ports.
pub(super) const LEAST_REACH: i32 = 4;

/// What each box needs, known before it has a place.
#[derive(Default)]
pub struct Sides {
    /// The distance from a box's middle to its left and right borders, which is even.
    pub reach: SecondaryMap<NodeId, i32>,
    pub on_bus: EntitySet<EdgeId>,
    pub stubs: EntitySet<EdgeId>,
}

/// A place in a border for these edges, and the room that it takes there.
pub(super) struct Port {
    pub edges: Vec<EdgeId>,
    pub width: i32,
}

impl Sides {
    pub fn of(graph: &Graph, layers: &Layers) -> Self {
        let mut sides = Self::default();
        for node in graph.nodes.values() {
            let cases = node.incoming.iter().copied().filter(|&edge| graph.edges[edge].kind == Kind::Case);
            let is_crowded = cases.clone().filter(|&edge| layers.length(graph, edge) > 1).count() > MOST_BUS_LANES;
            let longest = if is_crowded { 1 } else { u32::MAX };
            sides.on_bus.extend(cases.filter(|&edge| (1..=longest).contains(&layers.length(graph, edge))));
        }
        sides.stubs = stubs::choose(graph, layers, &sides.on_bus);
        for (id, node) in &graph.nodes {
            let texts = node.lines.iter().map(|line| line.text.as_str()).chain([node.title.as_str()]);
            let content = texts.chain(node.ending.map(Into::into)).map(|text| text::width(text) + 3).max();
            let border = |ports: Vec<Port>| ports.iter().map(|port| port.width).sum::<i32>() + 2;
            let span = border(sides.ports_out(graph, id)).max(border(sides.ports_in(graph, layers, id)));
            sides.reach[id] = ((span.max(content.unwrap_or(0)) + 3) / 4 * 2).max(LEAST_REACH);
        }
        sides
    }

    pub fn is_on_bus(&self, edge: EdgeId) -> bool {
        self.on_bus.contains(edge)
    }

    pub fn is_stub(&self, edge: EdgeId) -> bool {
        self.stubs.contains(edge)
    }

    pub fn label_at(&self, graph: &Graph, edge: EdgeId) -> Option<End> {
        (!graph.edges[edge].label.is_empty()).then(|| if self.is_on_bus(edge) { End::Target } else { End::Source })
    }

    /// A port for each edge, but one for a whole bus.
    pub(super) fn ports_out(&self, graph: &Graph, node: NodeId) -> Vec<Port> {
        ports(graph, graph.outgoing(node), |edge| self.is_on_bus(edge))
    }

    /// A port for each edge from a bus, and one for the other edges from above.
    pub(super) fn ports_in(&self, graph: &Graph, layers: &Layers, node: NodeId) -> Vec<Port> {
        let edges = graph.nodes[node].incoming.iter().copied().filter(|&edge| !layers.is_back(edge));
        let edges = edges.filter(|&edge| !self.is_stub(edge));
        ports(graph, edges, |edge| !self.is_on_bus(edge))
    }
}

pub(super) fn ports(graph: &Graph, edges: impl Iterator<Item = EdgeId>, shares: impl Fn(EdgeId) -> bool) -> Vec<Port> {
    let (mut ports, mut shared) = (Vec::<Port>::new(), None);
    for edge in edges {
        if shares(edge) {
            let position = *shared.get_or_insert(ports.len());
            if position == ports.len() {
                ports.push(Port { edges: Vec::new(), width: 2 });
            }
            ports[position].edges.push(edge);
        } else {
            let edge_data = &graph.edges[edge];
            // `T` and `F` take the place of the port. Other labels follow it, between spaces.
            let is_narrow = edge_data.label.is_empty() || matches!(edge_data.kind, Kind::True | Kind::False);
            let width = if is_narrow { 2 } else { (text::width(&edge_data.label) + 4) & !1 };
            ports.push(Port { edges: vec![edge], width });
        }
    }
    ports
}
