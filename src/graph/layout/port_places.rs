//! Sliding the ports of each box to where their edges run straight.

use cranelift_entity::SecondaryMap;

use super::items::Items;
use super::layers::Layers;
use super::ports::{Port, Sides};
use crate::graph::model::{EdgeId, Graph};

/// The columns of an edge's two ends.
#[derive(Clone, Copy, Default)]
pub struct Ends {
    pub out: i32,
    pub into: i32,
}

pub fn place(graph: &Graph, layers: &Layers, sides: &Sides, items: &Items) -> SecondaryMap<EdgeId, Ends> {
    let mut ends = SecondaryMap::<EdgeId, Ends>::with_capacity(graph.edges.len());
    let border = |node| Border { middle: items.x_of(node), reach: sides.reach[node] - 2 };
    for node in graph.nodes.keys() {
        let (own, ports) = (border(node), sides.ports_out(graph, node));
        let wish = |port: &Port| {
            let edge = port.edges[0];
            let goal = items.lane_x(edge).map_or(border(graph.edges[edge].to), |middle| Border { middle, reach: 0 });
            match ports.len() {
                _ if port.edges.len() > 1 => own.middle,
                1 => Some(goal.nearest(own.middle)).filter(|&x| own.holds(x)).unwrap_or(own.middle),
                _ => goal.middle,
            }
        };
        own.spread(&ports, wish, |edge, x| ends[edge].out = x);
    }
    for node in graph.nodes.keys() {
        let (own, mut ports) = (border(node), sides.ports_in(graph, layers, node));
        let arrival = |ends: &SecondaryMap<EdgeId, Ends>, edge| items.lane_x(edge).unwrap_or(ends[edge].out);
        let mut found = Vec::new();
        if let [Port { edges, width: 2 }] = &ports[..] {
            let arrivals: Vec<_> = edges.iter().map(|&edge| arrival(&ends, edge)).collect();
            found.extend(edges.iter().copied().zip(own.entries(&arrivals)));
        } else {
            let arrival = |port: &Port| arrival(&ends, port.edges[0]);
            ports.sort_by_key(arrival);
            let wish = |port: &Port| Some(arrival(port)).filter(|&x| own.holds(x)).unwrap_or(own.middle - own.reach);
            own.spread(&ports, wish, |edge, x| found.push((edge, x)));
        }
        found.into_iter().for_each(|(edge, x)| ends[edge].into = x);
    }
    ends
}

/// The part of a top or bottom border that can have ports.
#[derive(Clone, Copy)]
struct Border {
    middle: i32,
    reach: i32,
}

impl Border {
    fn nearest(self, x: i32) -> i32 {
        x.clamp(self.middle - self.reach, self.middle + self.reach)
    }

    fn holds(self, x: i32) -> bool {
        self.nearest(x) == x
    }

    /// Puts each port near its wish, in order and clear of the others.
    fn spread(self, ports: &[Port], wish: impl Fn(&Port) -> i32, mut put: impl FnMut(EdgeId, i32)) {
        let mut least = self.middle - self.reach;
        let mut most = self.middle + self.reach + 2 - ports.iter().map(|port| port.width).sum::<i32>();
        for port in ports {
            let x = wish(port).clamp(least, most);
            port.edges.iter().for_each(|&edge| put(edge, x));
            (least, most) = (x + port.width, most + port.width);
        }
    }

    /// What arrives above the box drops straight in. The rest gathers on each side, or else in the middle.
    fn entries(self, arrivals: &[i32]) -> impl Iterator<Item = i32> {
        let any_straight = arrivals.iter().any(|&x| self.holds(x));
        arrivals.iter().map(move |&x| if any_straight { self.nearest(x) } else { self.middle })
    }
}
