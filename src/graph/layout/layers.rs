//! Which edges go back, and which layer each node is in.

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};

use crate::graph::model::{Edge, EdgeId, Ending, Graph, Kind, NodeId};

/// The exits of a loop that has more stay where they branch off, since a lane for each would bury the loop.
pub const MOST_EXITS: usize = 24;

#[derive(Default)]
pub struct Layers {
    pub of: SecondaryMap<NodeId, u32>,
    /// The nodes by layer, and within one in the order of a walk that goes left first.
    pub order: Vec<NodeId>,
    pub count: usize,
    /// When that walk came to each node.
    pub visit: SecondaryMap<NodeId, u32>,
    back: EntitySet<EdgeId>,
    reachable: EntitySet<NodeId>,
}

impl Layers {
    pub fn of(graph: &Graph) -> Self {
        let mut layers = Self::default();
        layers.walk(graph);
        let mut topological = layers.stack(graph, MOST_EXITS);
        if topological.len() < graph.nodes.len() {
            // An unseen edge has led from below a loop, by way of dead code, back into its middle.
            topological = layers.stack(graph, 0);
        }
        layers.sink_unreachable(graph, &topological);
        let mut order = topological;
        order.sort_unstable_by_key(|&node| (layers.of[node], layers.visit[node]));
        layers.count = order.last().map_or(0, |&last| layers.of[last] as usize + 1);
        Self { order, ..layers }
    }

    pub fn is_back(&self, edge: EdgeId) -> bool {
        self.back.contains(edge)
    }

    /// How many layers an edge goes down; 0 for a back edge.
    pub fn length(&self, graph: &Graph, edge: EdgeId) -> u32 {
        self.of[graph.edges[edge].to].saturating_sub(self.of[graph.edges[edge].from])
    }

    /// The edges that have a say in where `node` goes. Unreachable code has none in the place of the rest.
    pub fn leading_to(&self, graph: &Graph, node: NodeId) -> impl Iterator<Item = EdgeId> + Clone {
        let counts = move |edge| self.reachable.contains(graph.edges[edge].from) == self.reachable.contains(node);
        graph.nodes[node].incoming.iter().copied().filter(move |&edge| !self.is_back(edge) && counts(edge))
    }

    /// Walks depth first. An edge to a node on the path goes back, in an irreducible cycle too.
    fn walk(&mut self, graph: &Graph) {
        let sources = graph.nodes.keys().filter(|&node| graph.nodes[node].incoming.is_empty());
        let (mut on_path, mut visits) = (EntitySet::new(), 0);
        for root in graph.nodes.keys().take(1).chain(sources).chain(graph.nodes.keys()) {
            let mut path = Vec::new();
            let mut next = Some(root);
            loop {
                if let Some(node) = next.take().filter(|&node| self.visit[node] == 0) {
                    visits += 1;
                    self.visit[node] = visits;
                    if root.index() == 0 {
                        self.reachable.insert(node);
                    }
                    on_path.insert(node);
                    path.push((node, graph.outgoing(node)));
                }
                let Some((node, edges)) = path.last_mut() else { break };
                match edges.next() {
                    Some(edge) if on_path.contains(graph.edges[edge].to) => _ = self.back.insert(edge),
                    Some(edge) => next = Some(graph.edges[edge].to),
                    None => {
                        on_path.remove(*node);
                        path.pop();
                    }
                }
            }
        }
    }

    /// Puts each node below its predecessors, and below the whole of each loop that it is an exit of.
    /// Returns the nodes, each after its predecessors.
    fn stack(&mut self, graph: &Graph, most_exits: usize) -> Vec<NodeId> {
        // The vertices are the nodes, then the bottom of each loop. An arc is a least distance.
        let bottom_of = |place: usize| graph.nodes.len() + place;
        let count = bottom_of(graph.nest.len());
        let mut arcs: Vec<(usize, usize, u32)> = Vec::with_capacity(count + graph.edges.len());
        arcs.extend(graph.nodes.iter().map(|(id, node)| (id.index(), bottom_of(node.within), 0)));
        arcs.extend((1..graph.nest.len()).map(|place| (bottom_of(place), bottom_of(graph.nest.parent(place)), 0)));
        let forward = || graph.edges.iter().filter(|&(id, _)| !self.is_back(id)).map(|(_, edge)| edge);
        let mut exits = vec![0; graph.nest.len()];
        forward().filter_map(|edge| loop_left(graph, edge)).for_each(|place| exits[place] += 1);
        arcs.extend(forward().map(|edge| {
            let left = loop_left(graph, edge).filter(|&place| exits[place] <= most_exits);
            (left.map_or(edge.from.index(), bottom_of), edge.to.index(), 1)
        }));
        arcs.sort_unstable();
        let mut waiting = vec![0_u32; count];
        arcs.iter().for_each(|&(_, to, _)| waiting[to] += 1);
        let mut ready: Vec<_> = (0..count).filter(|&vertex| waiting[vertex] == 0).collect();
        let (mut depths, mut order) = (vec![0; count], Vec::with_capacity(graph.nodes.len()));
        while let Some(vertex) = ready.pop() {
            if vertex < graph.nodes.len() {
                self.of[NodeId::new(vertex)] = depths[vertex];
                order.push(NodeId::new(vertex));
            }
            let first = arcs.partition_point(|arc| arc.0 < vertex);
            for &(_, to, distance) in arcs[first..].iter().take_while(|arc| arc.0 == vertex) {
                depths[to] = depths[to].max(depths[vertex] + distance);
                waiting[to] -= 1;
                if waiting[to] == 0 {
                    ready.push(to);
                }
            }
        }
        order
    }

    /// Moves unreachable code down to what it branches to.
    fn sink_unreachable(&mut self, graph: &Graph, topological: &[NodeId]) {
        for &node in topological.iter().rev().filter(|&&node| !self.reachable.contains(node)) {
            let forward = graph.outgoing(node).filter(|&edge| !self.back.contains(edge));
            if let Some(below) = forward.map(|edge| self.of[graph.edges[edge].to]).min() {
                self.of[node] = below - 1;
            }
        }
    }
}

/// The outermost loop that an edge leaves, unless it leads to a failure, which is best seen where it branches off.
fn loop_left(graph: &Graph, edge: &Edge) -> Option<usize> {
    let (from, to) = (&graph.nodes[edge.from], &graph.nodes[edge.to]);
    let is_failure = edge.kind == Kind::Unwind || to.ending == Some(Ending::Unreachable);
    let shared = graph.nest.common(from.within, to.within);
    (shared != from.within && !is_failure).then(|| graph.nest.child_towards(shared, from.within))
}
