//! The things that take up room in a layer, and their order from left to right.
//!
//! Each item hangs from one item of the layer above. The items thus form a tree, and the tree gives the order.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

use super::layers::Layers;
use super::ports::Sides;
use super::spine::Spine;
use super::stubs::FAR;
use crate::graph::model::{EdgeId, Graph, NodeId};
use crate::graph::text;

/// How many of a target's latest lanes an edge looks at.
const LANES_TRIED: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct ItemId(u32);
entity_impl!(ItemId, "item");

/// A box, a lane for edges, a stub, or the unseen line from a node down to its heir.
pub struct Item {
    pub top: u32,
    pub bottom: u32,
    /// The room that it needs on each side of `x`. Both are odd.
    pub left: i32,
    pub right: i32,
    pub hangs: Hangs,
    pub stands: Stands,
    pub x: i32,
}

/// An item's place in the order: its parent, and its rank among the siblings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hangs(Option<ItemId>, i64);

/// Where an item would like to be.
#[derive(Clone, Copy)]
pub enum Stands {
    /// Exactly below this item.
    Below(ItemId),
    /// As near as it can to this distance from this item.
    Near(ItemId, i32),
    /// The same, but only once all boxes have their places.
    Aside(ItemId, i32),
    Anywhere,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy)]
struct OpenLane {
    item: ItemId,
    owner: NodeId,
    side: Side,
}

#[derive(Default)]
pub struct Items {
    pub all: PrimaryMap<ItemId, Item>,
    pub boxes: SecondaryMap<NodeId, ItemId>,
    /// The lane or stub of each edge that does not just go to the next layer.
    pub lanes: SecondaryMap<EdgeId, Option<ItemId>>,
}

impl Items {
    pub fn of(graph: &Graph, layers: &Layers, spine: &Spine, sides: &Sides) -> Self {
        let (items, plumb_lines, open) = Default::default();
        let mut builder = Builder { graph, layers, spine, sides, items, plumb_lines, open };
        for &node in &layers.order {
            builder.add_box(node);
            builder.add_return_lane(node);
            for edge in graph.outgoing(node) {
                if sides.is_stub(edge) {
                    builder.add_stub(edge);
                } else if layers.length(graph, edge) > 1 {
                    builder.add_lane(edge);
                }
            }
            builder.add_plumb_line(node);
        }
        builder.items
    }

    /// The column of a node's middle.
    pub fn x_of(&self, node: NodeId) -> i32 {
        self.all[self.boxes[node]].x
    }

    /// The column of an edge's lane.
    pub fn lane_x(&self, edge: EdgeId) -> Option<i32> {
        self.lanes[edge].map(|lane| self.all[lane].x)
    }

    /// All items in one order, of which each layer's order is a part.
    pub fn left_to_right(&self) -> Vec<ItemId> {
        let mut siblings: Vec<_> = self.all.iter().map(|(id, item)| (item.hangs, id)).collect();
        siblings.sort_unstable();
        let children = |parent| {
            let first = siblings.partition_point(|(hangs, _)| hangs.0 < parent);
            let count = siblings[first..].iter().take_while(|(hangs, _)| hangs.0 == parent).count();
            siblings[first..][..count].iter().rev().map(|&(_, id)| id)
        };
        let mut order = Vec::with_capacity(self.all.len());
        let mut open: Vec<_> = children(None).collect();
        while let Some(item) = open.pop() {
            order.push(item);
            open.extend(children(Some(item)));
        }
        order
    }
}

struct Builder<'a> {
    graph: &'a Graph,
    layers: &'a Layers,
    spine: &'a Spine,
    sides: &'a Sides,
    items: Items,
    /// The line that leads to each heir that is more than a layer down.
    plumb_lines: SecondaryMap<NodeId, Option<ItemId>>,
    /// The lanes to each node that more edges may join.
    open: SecondaryMap<NodeId, Vec<OpenLane>>,
}

/// Ranks leave room between siblings for a plumb line and for return lanes.
const RANK_STEP: i64 = 4;

impl Builder<'_> {
    fn add(&mut self, (top, bottom): (u32, u32), (left, right): (i32, i32), hangs: Hangs, stands: Stands) -> ItemId {
        self.items.all.push(Item { top, bottom, left, right, hangs, stands, x: 0 })
    }

    fn position(&self, edge: EdgeId) -> usize {
        let first = self.graph.outgoing(self.graph.edges[edge].from).next().unwrap_or(edge);
        (edge.as_u32() - first.as_u32()) as usize
    }

    fn side(&self, edge: EdgeId) -> Side {
        match self.graph.outgoing(self.graph.edges[edge].from).len() {
            1 => Side::Middle,
            count if self.position(edge) * 2 < count => Side::Left,
            _ => Side::Right,
        }
    }

    fn hangs_by(&self, edge: EdgeId) -> Hangs {
        Hangs(Some(self.items.boxes[self.graph.edges[edge].from]), self.position(edge) as i64 * RANK_STEP)
    }

    fn stands_at_port(&self, edge: EdgeId) -> Stands {
        let offset = match self.side(edge) {
            Side::Left => -2,
            Side::Middle => 0,
            Side::Right => 2,
        };
        Stands::Aside(self.items.boxes[self.graph.edges[edge].from], offset)
    }

    /// A box hangs from its plumb line, or else from the middle one of its shortest ways in.
    /// A landing pad hangs from a lane if it can, which keeps the cleanup code to one side.
    fn add_box(&mut self, node: NodeId) {
        let (graph, layers) = (self.graph, self.layers);
        let mut ways: Vec<_> = layers.leading_to(graph, node).filter(|&edge| !self.sides.is_stub(edge)).collect();
        let is_preferred = |edge: &EdgeId| (layers.length(graph, *edge) > 1) == graph.is_pad(node);
        if ways.iter().any(is_preferred) {
            ways.retain(is_preferred);
        }
        ways.sort_unstable_by_key(|&edge| layers.visit[graph.edges[edge].from]);
        let way = ways.get(ways.len().saturating_sub(1) / 2).copied();
        let hangs = match (self.plumb_lines[node].or(way.and_then(|edge| self.items.lanes[edge])), way) {
            (Some(line), _) => Hangs(Some(line), 0),
            (None, Some(edge)) => self.hangs_by(edge),
            (None, None) => Hangs(None, i64::from(layers.visit[node]) * RANK_STEP),
        };
        let stands = match self.spine.dominator[node] {
            Some(above) if self.spine.heir[above] == Some(node) => Stands::Below(self.items.boxes[above]),
            Some(above) => Stands::Near(self.items.boxes[above], 0),
            None => Stands::Anywhere,
        };
        let (layer, reach) = (layers.of[node], self.sides.reach[node] + 1);
        self.items.boxes[node] = self.add((layer, layer), (reach, reach), hangs, stands);
    }

    /// All back edges to a node share a lane right beside it, on the side away from the loop's exit.
    fn add_return_lane(&mut self, header: NodeId) {
        let (graph, layers) = (self.graph, self.layers);
        let edges = graph.nodes[header].incoming.iter().copied().filter(|&edge| layers.is_back(edge));
        let edges = edges.filter(|&edge| !self.sides.is_stub(edge));
        let Some(last) = edges.clone().max_by_key(|&edge| layers.of[graph.edges[edge].from]) else { return };
        let length = |edge: Option<EdgeId>| edge.map(|edge| layers.length(graph, edge));
        let is_left = match self.side(last) {
            Side::Middle => length(graph.outgoing(header).next_back()) > length(graph.outgoing(header).next()),
            side => side == Side::Left,
        };
        let beside = self.items.boxes[header];
        let Hangs(parent, rank) = self.items.all[beside].hangs;
        let hangs = Hangs(parent, if is_left { rank - 1 } else { rank + 1 });
        let span = (layers.of[header], layers.of[graph.edges[last].from]);
        let lane = self.add(span, (1, 1), hangs, Stands::Aside(beside, 0));
        // Room for the arrowhead.
        let item = &mut self.items.all[beside];
        *(if is_left { &mut item.left } else { &mut item.right }) += 2;
        edges.for_each(|edge| self.items.lanes[edge] = Some(lane));
    }

    fn add_stub(&mut self, edge: EdgeId) {
        let (from, to) = (self.graph.edges[edge].from, self.graph.edges[edge].to);
        let (layer, room) = (self.layers.of[from] + 1, (text::width(&self.graph.nodes[to].title) + 3) | 1);
        self.items.lanes[edge] =
            Some(self.add((layer, layer), (1, room), self.hangs_by(edge), self.stands_at_port(edge)));
    }

    fn add_lane(&mut self, edge: EdgeId) {
        let (from, to, side) = (self.graph.edges[edge].from, self.graph.edges[edge].to, self.side(edge));
        // What joined a bus's lane would seem to be one of its cases.
        let may_share = !self.sides.is_on_bus(edge);
        let lane = self.lane_to_join(edge).filter(|_| may_share).unwrap_or_else(|| {
            let span = (self.layers.of[from] + 1, self.layers.of[to] - 1);
            let item = self.add(span, (1, 1), self.hangs_by(edge), self.stands_at_port(edge));
            if may_share {
                self.open[to].push(OpenLane { item, owner: from, side });
            }
            item
        });
        self.items.lanes[edge] = Some(lane);
    }

    /// A lane that runs past on the edge's side can be joined without crossing the other branch.
    /// A far edge joins a lane whatever it must cross to get there.
    fn lane_to_join(&self, edge: EdgeId) -> Option<ItemId> {
        let (from, side) = (self.graph.edges[edge].from, self.side(edge));
        let open = self.open[self.graph.edges[edge].to].iter().rev().take(LANES_TRIED);
        let mut on_this_side = open.filter(|lane| side == Side::Middle || lane.side == side);
        let passing = on_this_side.clone().find(|lane| self.spine.dominates(lane.owner, from));
        let lane = match self.layers.length(self.graph, edge) > FAR {
            true => passing.or_else(|| on_this_side.next()),
            false => passing.filter(|_| side != Side::Middle),
        };
        lane.map(|lane| lane.item)
    }

    /// Keeps the way to a distant heir free, with the branches on both sides of it.
    fn add_plumb_line(&mut self, node: NodeId) {
        let (top, edges) = (self.layers.of[node] + 1, self.graph.outgoing(node));
        let heir = self.spine.heir[node];
        let bottom = match heir {
            Some(heir) if self.layers.of[heir] > top => self.layers.of[heir] - 1,
            None if edges.clone().filter(|&edge| self.layers.length(self.graph, edge) == 1).count() > 1 => top,
            _ => return,
        };
        let middle = edges.len().saturating_sub(1) / 2;
        let is_lane = |position| edges.clone().nth(position).is_none_or(|edge| self.items.lanes[edge].is_some());
        // Facing a lane, a box may come close enough for both edges to go straight down.
        let room = match (is_lane(middle), is_lane(middle + 1)) {
            (false, true) => (-1, 1),
            (true, false) => (1, -1),
            _ => (1, 1),
        };
        let above = self.items.boxes[node];
        let hangs = Hangs(Some(above), middle as i64 * RANK_STEP + RANK_STEP / 2);
        let line = self.add((top, bottom), room, hangs, Stands::Below(above));
        if let Some(heir) = heir {
            self.plumb_lines[heir] = Some(line);
        }
    }
}
