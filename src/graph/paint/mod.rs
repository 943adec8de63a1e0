//! From a layout to cells. Only the cells of the viewport are ever made.

mod boxes;
mod canvas;
mod glyphs;
mod highlights;
mod overview;
mod wires;

use std::io;

use cranelift_entity::SecondaryMap;

pub use self::canvas::{Canvas, Emphasis, Role, Run};
pub use self::highlights::Highlights;
use super::model::NodeId;
use super::{Drawing, Rect, Size};
use crate::ir::Block;

/// A picture of more cells than this would take minutes to write, and nobody could read it.
const MOST_CELLS: i64 = 200_000_000;
/// How many cells of a whole picture are painted at a time.
const BAND_CELLS: i32 = 1 << 21;

impl Drawing {
    /// Paints the part of the picture that is in `viewport`, which may reach beyond it.
    pub fn paint(&self, viewport: Rect, highlights: &Highlights) -> Canvas {
        let mut canvas = Canvas::new(viewport);
        let emphases = self.emphases(highlights);
        for node in self.nodes_in(viewport) {
            boxes::paint(self, node, emphases[node], highlights.insts, &mut canvas);
        }
        wires::paint(self, &emphases, highlights, &mut canvas);
        canvas
    }

    /// The whole picture as lines of text.
    pub fn text(&self) -> String {
        self.bands().map(|band| band.text()).collect()
    }

    /// Writes the whole picture with little memory, or fails at once if it is absurdly large.
    pub fn write(&self, out: &mut (impl io::Write + ?Sized)) -> io::Result<()> {
        let Size { width, height } = self.size();
        if i64::from(width) * i64::from(height) > MOST_CELLS {
            let advice = "fold its loops or use the listing";
            return Err(io::Error::other(format!("the picture has {width} columns and {height} rows; {advice}")));
        }
        self.bands().try_for_each(|band| out.write_all(band.text().as_bytes()))
    }

    fn bands(&self) -> impl Iterator<Item = Canvas> {
        let size = self.size();
        let rows = (BAND_CELLS / size.width.max(1)).max(1);
        (0..size.height).step_by(rows as usize).map(move |y| {
            self.paint(Rect { x: 0, y, width: size.width, height: rows.min(size.height - y) }, &Highlights::default())
        })
    }

    fn emphases(&self, highlights: &Highlights) -> SecondaryMap<NodeId, Emphasis> {
        let mut emphases = SecondaryMap::<NodeId, Emphasis>::new();
        let mut set = |blocks: &[Block], set: fn(&mut Emphasis)| {
            blocks.iter().filter_map(|&block| self.graph.node_of[block]).for_each(|node| set(&mut emphases[node]));
        };
        set(highlights.cursor.as_slice(), |emphasis| emphasis.cursor = true);
        set(highlights.marked, |emphasis| emphasis.marked = true);
        set(highlights.changed, |emphasis| emphasis.changed = true);
        set(highlights.faulty, |emphasis| emphasis.faulty = true);
        for &(block, change) in highlights.changes {
            self.graph.node_of[block].into_iter().for_each(|node| emphases[node].change = Some(change));
        }
        emphases
    }
}
