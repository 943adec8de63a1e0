//! The layered layout.
//!
//! Nothing is reordered to avoid crossings, so a small change to a function is a small change to its picture.
//! Every vertical line is in an even column, which keeps lines apart and leaves the odd columns free for detours.

mod channel;
mod columns;
mod items;
mod layers;
mod port_places;
mod ports;
mod result;
mod routes;
mod spine;
mod stubs;

#[cfg(test)]
pub(super) use self::layers::MOST_EXITS;
pub(super) use self::result::{End, Layout, Route};
use super::model::Graph;

/// Lays a graph out from the top down.
pub(super) fn layered(graph: &Graph) -> Layout {
    let layers = layers::Layers::of(graph);
    let spine = spine::Spine::of(graph, &layers);
    let sides = ports::Sides::of(graph, &layers);
    let mut items = items::Items::of(graph, &layers, &spine, &sides);
    columns::place(graph, &mut items);
    let ports = port_places::place(graph, &layers, &sides, &items);
    routes::route(graph, &layers, &sides, &items, &ports)
}
