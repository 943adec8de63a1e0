//! The whole picture in small, as a map to move by.

use super::canvas::{Canvas, Emphasis, Ink, Role};
use super::highlights::Highlights;
use crate::graph::{Charset, Drawing, Point, Rect, Size};

/// A Braille character has a dot for each of these bits, by row and column.
const DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// How many cells of the picture go to one cell of the map. The two axes shrink independently, since most graphs are
/// far longer than wide.
struct Scale {
    x: f64,
    y: f64,
}

impl Scale {
    fn of(picture: Size, map: Size) -> Self {
        let ratio = |picture: i32, map: i32| (f64::from(picture) / f64::from(map.max(1))).max(4.0);
        Self { x: ratio(picture.width, map.width), y: ratio(picture.height, map.height) }
    }

    fn dot(&self, x: i32, y: i32) -> Point {
        Point { x: (f64::from(x) * 2.0 / self.x).floor() as i32, y: (f64::from(y) * 4.0 / self.y).floor() as i32 }
    }

    fn cell(&self, x: i32, y: i32) -> Point {
        let dot = self.dot(x, y);
        Point { x: dot.x.div_euclid(2), y: dot.y.div_euclid(4) }
    }
}

impl Drawing {
    /// A map of the boxes that fits `size`. The cells that `viewport` covers have the role [`Role::Viewport`].
    pub fn overview(&self, size: Size, viewport: Rect, highlights: &Highlights) -> Canvas {
        let (mut canvas, scale) = (Canvas::new(size.into()), Scale::of(self.size(), size));
        let area = canvas.area;
        let mut cells = vec![(0_u8, Emphasis::default()); area.width as usize * area.height as usize];
        let emphases = self.emphases(highlights);
        for node in self.graph.nodes.keys() {
            let (rect, own) = (self.layout.rects[node], emphases[node]);
            let y = scale.dot(0, self.title_row(node)).y;
            for x in scale.dot(rect.x + 1, 0).x..=scale.dot(rect.right() - 2, 0).x {
                let Some(index) = canvas.index(Point { x: x / 2, y: y / 4 }) else { continue };
                cells[index] = (cells[index].0 | DOTS[y as usize % 4][x as usize % 2], cells[index].1.max(own));
            }
        }
        let (first, last) =
            (scale.cell(viewport.x, viewport.y), scale.cell(viewport.right() - 1, viewport.bottom() - 1));
        let points = (0..area.height).flat_map(|y| (0..area.width).map(move |x| Point { x, y }));
        for (point, (dots, emphasis)) in points.zip(cells) {
            let is_seen = (first.x..=last.x).contains(&point.x) && (first.y..=last.y).contains(&point.y);
            let symbol = match self.charset {
                _ if dots == 0 && !is_seen => continue,
                _ if dots == 0 => ' ',
                Charset::Ascii if emphasis.cursor => '@',
                Charset::Ascii => ['.', ':', '#'][dots.count_ones() as usize / 3],
                Charset::Unicode if emphasis.cursor => '█',
                Charset::Unicode => char::from_u32(0x2800 + u32::from(dots)).unwrap_or(' '),
            };
            canvas.put(point, symbol, Ink { role: if is_seen { Role::Viewport } else { Role::Border }, emphasis });
        }
        canvas
    }

    /// The cell of the picture that a cell of an overview of this `size` stands for.
    pub fn overview_point(&self, size: Size, point: Point) -> Point {
        let scale = Scale::of(self.size(), size);
        let middle = |cell: i32, scale: f64, end: i32| (((f64::from(cell) + 0.5) * scale) as i32).min(end - 1).max(0);
        Point { x: middle(point.x, scale.x, self.size().width), y: middle(point.y, scale.y, self.size().height) }
    }
}
