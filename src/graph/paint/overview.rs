//! The whole picture in small, as a map to move by.

use std::cmp::Reverse;

use super::canvas::{Canvas, Emphasis, Ink, Role};
use super::highlights::Highlights;
use crate::graph::model::{Ending, Node, NodeId};
use crate::graph::{Charset, Drawing, Point, Rect, Size, text};

/// A Braille character has a dot for each of these bits, by row and column.
const DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
/// A graph with more boxes shows no edges, and names only its landmarks.
const MOST_IN_FULL: usize = 150;
/// A block with this many edges on one side is a landmark.
const MANY_EDGES: usize = 6;

/// How many cells of the picture go to one cell of the map, which is centred. The two axes shrink independently, since
/// most graphs are far longer than wide.
struct Scale {
    x: f64,
    y: f64,
    /// The cells of the map that are left of the picture, and above it.
    margin: Point,
}

impl Scale {
    fn of(picture: Size, map: Size) -> Self {
        let ratio = |picture: i32, map: i32| (f64::from(picture) / f64::from(map.max(1))).max(1.0);
        let margin = Point { x: (map.width - picture.width).max(0) / 2, y: (map.height - picture.height).max(0) / 2 };
        Self { x: ratio(picture.width, map.width), y: ratio(picture.height, map.height), margin }
    }

    fn dot(&self, x: i32, y: i32) -> Point {
        let dot = |cell: i32, dots: i32, scale: f64, margin: i32| {
            ((f64::from(cell) + 0.5) * f64::from(dots) / scale).floor() as i32 + dots * margin
        };
        Point { x: dot(x, 2, self.x, self.margin.x), y: dot(y, 4, self.y, self.margin.y) }
    }

    fn cell(&self, x: i32, y: i32) -> Point {
        let dot = self.dot(x, y);
        Point { x: dot.x.div_euclid(2), y: dot.y.div_euclid(4) }
    }
}

impl Drawing {
    /// A map that fits `size`. The cells that `viewport` covers have the role [`Role::Viewport`].
    pub fn overview(&self, size: Size, viewport: Rect, highlights: &Highlights) -> Canvas {
        let (mut canvas, scale) = (Canvas::new(size.into()), Scale::of(self.size(), size));
        let area = canvas.area;
        let mut cells = vec![(0_u8, Emphasis::default()); area.width as usize * area.height as usize];
        let mut line = |from: Point, to: Point, emphasis: Emphasis| {
            let (from, to) = (scale.dot(from.x, from.y), scale.dot(to.x, to.y));
            let rows = from.y.min(to.y).max(0)..=from.y.max(to.y);
            for (x, y) in rows.flat_map(|y| (from.x.min(to.x).max(0)..=from.x.max(to.x)).map(move |x| (x, y))) {
                let Some(index) = canvas.index(Point { x: x / 2, y: y / 4 }) else { continue };
                cells[index] = (cells[index].0 | DOTS[y as usize % 4][x as usize % 2], cells[index].1.max(emphasis));
            }
        };
        let (emphases, is_small) = (self.emphases(highlights), self.graph.nodes.len() <= MOST_IN_FULL);
        for node in self.graph.nodes.keys() {
            let (rect, y) = (self.layout.rects[node], self.title_row(node));
            line(Point { x: rect.x + 1, y }, Point { x: rect.right() - 2, y }, emphases[node]);
        }
        for (edge, route) in self.layout.routes.iter().filter(|_| is_small) {
            // An edge runs on to the middle of its boxes.
            let (Some(&start), Some(&end)) = (route.points.first(), route.points.last()) else { continue };
            let [from, to] = [self.graph.edges[edge].from, self.graph.edges[edge].to].map(|node| self.title_row(node));
            let last = Some(Point { y: to, ..end }).filter(|_| !route.is_stub);
            let points: Vec<_> =
                [Point { y: from, ..start }].into_iter().chain(route.points.clone()).chain(last).collect();
            points.windows(2).for_each(|pair| line(pair[0], pair[1], Emphasis::default()));
        }

        let (first, last) =
            (scale.cell(viewport.x, viewport.y), scale.cell(viewport.right() - 1, viewport.bottom() - 1));
        let shows_all = first.x <= 0 && first.y <= 0 && last.x >= area.width - 1 && last.y >= area.height - 1;
        let points = (0..area.height).flat_map(|y| (0..area.width).map(move |x| Point { x, y }));
        for (point, (dots, emphasis)) in points.zip(cells) {
            let is_seen = !shows_all && (first.x..=last.x).contains(&point.x) && (first.y..=last.y).contains(&point.y);
            let symbol = match self.charset {
                _ if dots == 0 && !is_seen => continue,
                _ if dots == 0 => ' ',
                Charset::Ascii => ['.', ':', '#'][dots.count_ones() as usize / 3],
                Charset::Unicode => char::from_u32(0x2800 + u32::from(dots)).unwrap_or(' '),
            };
            canvas.put(point, symbol, Ink { role: if is_seen { Role::Viewport } else { Role::Border }, emphasis });
        }
        self.label_overview(&mut canvas, &scale, |node| emphases[node], is_small);
        canvas
    }

    /// Names as many blocks as have room, the cursor's and the busiest first.
    fn label_overview(
        &self,
        canvas: &mut Canvas,
        scale: &Scale,
        emphasis: impl Fn(NodeId) -> Emphasis,
        is_small: bool,
    ) {
        let edges = |node: &Node| node.incoming.len().max(node.outgoing.len());
        let entry = self.graph.nodes.keys().next();
        let is_end = |id, node: &Node| Some(id) == entry || node.ending == Some(Ending::Ret);
        let is_landmark = |&(id, node): &(NodeId, &Node)| {
            is_small || emphasis(id).cursor || is_end(id, node) || edges(node) >= MANY_EDGES
        };
        let mut named: Vec<_> = self.graph.nodes.iter().filter(is_landmark).collect();
        named.sort_by_key(|&(id, node)| Reverse((emphasis(id).cursor, is_end(id, node), edges(node))));
        let (area, mut taken) = (canvas.area, Vec::<Rect>::new());
        for (id, node) in named.into_iter().take(if is_small { usize::MAX } else { area.height as usize / 2 + 1 }) {
            let what = match (node.incoming.len(), node.outgoing.len()) {
                (_, cases @ MANY_EDGES..) => format!(" ({cases} cases)"),
                (ways @ MANY_EDGES.., _) => format!(" ({ways} edges in)"),
                _ if !is_small && Some(id) == entry => " (entry)".into(),
                _ if !is_small && node.ending == Some(Ending::Ret) => " (ret)".into(),
                _ => String::new(),
            };
            let mark = match self.charset {
                _ if !emphasis(id).cursor => "",
                Charset::Ascii => "@",
                Charset::Unicode => "█",
            };
            let (label, centre) = (format!("{mark}{}{what}", node.title), self.layout.rects[id].centre().x);
            let (width, at) = (text::width(&label), scale.cell(centre, self.title_row(id)));
            let x = (at.x - text::width(&node.title) / 2).min(area.width - width).max(0);
            let is_free = |&y: &i32| taken.iter().all(|other| other.y != y || x > other.right() || other.x > x + width);
            // In a large graph, landmarks may be closer together than two rows of the map.
            if let Some(y) = (at.y..=at.y + i32::from(!is_small)).find(is_free) {
                taken.push(Rect { x, y, width, height: 1 });
                canvas.fill(x - 1, x + width + 1, y, ' ', Ink { role: Role::Title, emphasis: Emphasis::default() });
                canvas.write(Point { x, y }, &label, Ink { role: Role::Title, emphasis: emphasis(id) });
            }
        }
    }

    /// The cell of the picture that a cell of an overview of this `size` stands for.
    pub fn overview_point(&self, size: Size, point: Point) -> Point {
        let Scale { x, y, margin } = Scale::of(self.size(), size);
        let middle = |cell: i32, scale: f64, end: i32| (((f64::from(cell) + 0.5) * scale) as i32).min(end - 1).max(0);
        Point {
            x: middle(point.x - margin.x, x, self.size().width),
            y: middle(point.y - margin.y, y, self.size().height),
        }
    }
}
