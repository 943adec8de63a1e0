//! Cells with roles, for a front end to colour.

use crate::graph::{Point, Rect, text};
use crate::pair::diff::Change;

/// What a cell is part of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[allow(missing_docs)]
pub enum Role {
    Border,
    /// The row with a block's name.
    Title,
    /// What the picture says about a block: how it ends, or how many blocks a fold hides.
    Note,
    /// An instruction.
    Code,
    TrueEdge,
    FalseEdge,
    Edge,
    UnwindEdge,
    BackEdge,
    /// The part of an overview that is on screen.
    Viewport,
}

/// Why a cell stands out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
#[allow(missing_docs)]
pub struct Emphasis {
    pub faulty: bool,
    /// The cursor's box, one of its edges, or a lit instruction.
    pub cursor: bool,
    pub marked: bool,
    pub changed: bool,
    /// What happened to the block, in a comparison.
    pub change: Option<Change>,
}

/// Neighbouring cells of one row that look alike. `x` and `y` count from the viewport's corner.
#[derive(Clone, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct Run {
    pub x: usize,
    pub y: usize,
    pub text: String,
    pub role: Role,
    pub emphasis: Emphasis,
}

/// Where two inks meet in a cell, the greater shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) struct Ink {
    pub emphasis: Emphasis,
    pub role: Role,
}

/// The painted cells of a viewport.
#[derive(Clone, Debug)]
pub struct Canvas {
    pub(super) area: Rect,
    /// The cell after a wide character is empty.
    cells: Vec<Option<(char, Ink)>>,
}

impl Canvas {
    pub(super) fn new(area: Rect) -> Self {
        let area = Rect { width: area.width.max(0), height: area.height.max(0), ..area };
        Self { area, cells: vec![None; area.width as usize * area.height as usize] }
    }

    /// All that is not blank, row by row.
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        self.cells.chunks(self.area.width.max(1) as usize).enumerate().flat_map(|(y, row)| {
            let (mut runs, mut end) = (Vec::<Run>::new(), 0);
            for (x, (symbol, Ink { role, emphasis })) in
                row.iter().enumerate().filter_map(|(x, &cell)| Some((x, cell?)))
            {
                match runs.last_mut() {
                    Some(run) if (end, run.role, run.emphasis) == (x, role, emphasis) => run.text.push(symbol),
                    _ => runs.push(Run { x, y, text: symbol.into(), role, emphasis }),
                }
                end = x + text::cells(symbol) as usize;
            }
            runs
        })
    }

    /// The rows as plain lines.
    pub fn text(&self) -> String {
        let (mut out, mut runs) = (String::new(), self.runs().peekable());
        for y in 0..self.area.height as usize {
            let mut end = 0;
            while let Some(run) = runs.next_if(|run| run.y == y) {
                out.extend(std::iter::repeat_n(' ', run.x.saturating_sub(end)));
                out += &run.text;
                end = run.x + text::width(&run.text) as usize;
            }
            out.truncate(out.trim_end_matches(' ').len());
            out.push('\n');
        }
        out
    }

    pub(super) fn index(&self, point: Point) -> Option<usize> {
        let Rect { x, y, width, .. } = self.area;
        self.area.contains(point).then(|| (point.y - y) as usize * width as usize + (point.x - x) as usize)
    }

    pub(super) fn put(&mut self, point: Point, symbol: char, ink: Ink) {
        if let Some(index) = self.index(point) {
            self.cells[index] = Some((symbol, ink));
        }
    }

    /// Fills the columns `left..right` of a row.
    pub(super) fn fill(&mut self, left: i32, right: i32, y: i32, symbol: char, ink: Ink) {
        (left.max(self.area.x)..right.min(self.area.right())).for_each(|x| self.put(Point { x, y }, symbol, ink));
    }

    /// Writes text. A wide character that the viewport cuts in half is left out.
    pub(super) fn write(&mut self, Point { mut x, y }: Point, text: &str, ink: Ink) {
        for symbol in text.chars() {
            let cells = text::cells(symbol);
            if let Some((first, last)) = self.index(Point { x, y }).zip(self.index(Point { x: x + cells - 1, y }))
                && cells > 0
            {
                self.cells[last] = None;
                self.cells[first] = Some((symbol, ink));
            }
            x += cells;
        }
    }
}
