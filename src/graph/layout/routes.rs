//! Gives boxes their rows and edges their paths: down from a port, across to a lane, along it, and across to a port.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::channel::{Net, assign_tracks};
use super::items::{ItemId, Items};
use super::layers::Layers;
use super::port_places::Ends;
use super::ports::Sides;
use super::result::{Layout, Route};
use crate::graph::model::{EdgeId, Graph, NodeId};
use crate::graph::{Point, Rect};

/// What the edges of a net have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shared {
    Bus(NodeId),
    Lane(ItemId),
    /// The port in this column of the layer below.
    Entry(i32),
}

/// An edge's way through the channel below a layer.
#[derive(Clone, Copy)]
struct Hop {
    layer: usize,
    net: usize,
    from: i32,
    to: i32,
}

/// The nets below each layer.
struct Channels {
    nets: Vec<Vec<Net>>,
    known: FxHashMap<(usize, Shared), usize>,
}

impl Channels {
    fn hop(&mut self, layer: u32, shared: Shared, from: i32, to: i32) -> (Hop, &mut Net) {
        let (layer, nets) = (layer as usize, &mut self.nets[layer as usize]);
        let net = *self.known.entry((layer, shared)).or_insert(nets.len());
        if net == nets.len() {
            nets.push(Net::default());
        }
        note(&mut nets[net].tops, from);
        (Hop { layer, net, from, to }, &mut nets[net])
    }
}

fn note(columns: &mut smallvec::SmallVec<[i32; 2]>, x: i32) {
    if columns.last() != Some(&x) {
        columns.push(x);
    }
}

pub fn route(
    graph: &Graph,
    layers: &Layers,
    sides: &Sides,
    items: &Items,
    ends: &SecondaryMap<EdgeId, Ends>,
) -> Layout {
    let nets = std::iter::repeat_with(Vec::new).take(layers.count).collect();
    let mut channels = Channels { nets, known: FxHashMap::default() };
    let mut hops = Vec::with_capacity(graph.edges.len());
    for (id, edge) in &graph.edges {
        let (layer, Ends { out, into }) = (layers.of[edge.from], ends[id]);
        let leaving = |other| if sides.is_on_bus(id) { Shared::Bus(edge.from) } else { other };
        let mut enter = |layer, shared, from| {
            let (hop, net) = channels.hop(layer, shared, from, into);
            note(&mut net.bottoms, into);
            hop
        };
        let Some(lane_id) = items.lanes[id] else {
            hops.push([Some(enter(layer, leaving(Shared::Entry(into)), out)), None]);
            continue;
        };
        let lane = &items.all[lane_id];
        let last = (!layers.is_back(id) && !sides.is_stub(id)).then(|| enter(lane.bottom, Shared::Entry(into), lane.x));
        let (first, net) = channels.hop(layer, leaving(Shared::Lane(lane_id)), out, lane.x);
        match layer {
            _ if layer < lane.top => note(&mut net.bottoms, lane.x),
            _ if layer == lane.bottom => note(&mut net.tops, lane.x),
            _ => net.through = Some(lane.x),
        }
        hops.push([Some(first), last]);
    }

    let mut layout = Layout { rows: vec![Vec::new(); layers.count], ..Layout::default() };
    layers.order.iter().for_each(|&node| layout.rows[layers.of[node] as usize].push(node));
    let channel_rows = stack_rows(graph, sides, items, &mut channels.nets, &mut layout);
    for ((id, edge), hops) in graph.edges.iter().zip(hops) {
        let (source, target) = (layout.rects[edge.from], layout.rects[edge.to]);
        let (is_back, is_stub, label_at) = (layers.is_back(id), sides.is_stub(id), sides.label_at(graph, id));
        let mut route = Route { is_back, is_stub, label_at, ..Route::default() };
        let mut pass = |x, y| route.points.push(Point { x, y });
        pass(ends[id].out, source.bottom() - 1);
        for hop in hops.into_iter().flatten() {
            let (net, top) = (&channels.nets[hop.layer][hop.net], channel_rows[hop.layer].start);
            let mut x = hop.from;
            let turns = net.detour.map(|detour| (detour.track, detour.x)).into_iter().chain([(net.track, hop.to)]);
            for (track, next) in turns {
                if next != x {
                    pass(x, top + track);
                    pass(next, top + track);
                }
                x = next;
            }
        }
        match items.lane_x(id) {
            Some(stub) if is_stub => pass(stub, channel_rows[layers.of[edge.from] as usize].end),
            Some(lane) if is_back => {
                pass(lane, target.y + 1);
                pass(if lane < target.x { target.x - 1 } else { target.right() }, target.y + 1);
            }
            _ => pass(ends[id].into, target.y),
        }
        layout.routes[id] = route;
    }
    move_to_origin(&mut layout);
    layout
}

/// Places the boxes, and returns the rows of the channel below each layer.
fn stack_rows(
    graph: &Graph,
    sides: &Sides,
    items: &Items,
    nets: &mut [Vec<Net>],
    layout: &mut Layout,
) -> Vec<Range<i32>> {
    let (mut y, mut channels) = (0, Vec::with_capacity(nets.len()));
    for (row, nets) in layout.rows.iter_mut().zip(nets) {
        row.sort_unstable_by_key(|&node| items.x_of(node));
        for &node in row.iter() {
            let (reach, height) = (sides.reach[node], graph.nodes[node].lines.len() as i32 + 3);
            layout.rects[node] = Rect { x: items.x_of(node) - reach, y, width: 2 * reach + 1, height };
        }
        y = row.iter().map(|&node| layout.rects[node].bottom()).max().unwrap_or(y);
        // A plain jump needs no row of its own, but a branch does, to show what kind of line it is.
        let branches = row.iter().any(|&node| graph.outgoing(node).len() > 1);
        let top = y;
        y += assign_tracks(nets).max(branches.into());
        channels.push(top..y);
    }
    layout.rows.retain(|row| !row.is_empty());
    channels
}

fn move_to_origin(layout: &mut Layout) {
    let corners = layout.routes.values().flat_map(|route| &route.points).map(|point| point.x);
    let left = layout.rows.iter().map(|row| layout.rects[row[0]].x).chain(corners).min().unwrap_or(0);
    layout.rects.values_mut().for_each(|rect| rect.x -= left);
    layout.routes.values_mut().flat_map(|route| &mut route.points).for_each(|point| point.x -= left);
}
