//! How one function differs, printed, with a cursor in it.

use std::ops::Range;
use std::sync::Arc;

use crate::ir::Inst;
use crate::pair::diff::{Cell, Place, Row};
use crate::pair::{Location, Pair, Side, Sides};
use crate::tui::input::Action;
use crate::tui::widgets::cursor::Cursor;

/// How the two sides are laid out.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Columns {
    /// An edited row takes two lines.
    One,
    Two,
}

pub struct Page {
    pub pair: Pair,
    pub title: String,
    /// What the two sides are called.
    pub names: Sides<String>,
    /// What they are called above their graphs, where there is little room.
    pub short_names: Sides<String>,
    /// Whether each side has a line of its own to show.
    pub is_present: Sides<bool>,
    /// There is at least one.
    pub rows: Arc<[Row]>,
    /// The runs of rows that have changed.
    pub runs: Vec<Range<usize>>,
    /// The lines of a single column, each as a row and the side of it that shows.
    unified: Vec<(usize, Side)>,
    columns: Columns,
    /// On a line.
    pub cursor: Cursor,
    /// How many cells are scrolled out to the left.
    pub left: usize,
}

impl Page {
    pub fn new(pair: Pair, title: String, names: Sides<String>, rows: Vec<Row>) -> Self {
        let is_present = Sides::new(|side| rows.iter().any(|row| row.cells[side].is_some()));
        let unified = rows.iter().enumerate().flat_map(|(at, row)| row.unified().map(move |(side, _)| (at, side)));
        let short_names = Sides { before: "before".into(), after: "after".into() };
        let mut runs = Vec::<Range<usize>>::new();
        for at in (0..rows.len()).filter(|&at| rows[at].change.is_some()) {
            match runs.last_mut().filter(|run| run.end == at) {
                Some(run) => run.end += 1,
                None => runs.push(at..at + 1),
            }
        }
        let (unified, cursor) = (unified.collect(), Cursor::default());
        Self {
            pair,
            title,
            names,
            short_names,
            is_present,
            rows: rows.into(),
            runs,
            unified,
            columns: Columns::Two,
            cursor,
            left: 0,
        }
    }

    pub fn line_count(&self) -> usize {
        if self.columns == Columns::One { self.unified.len() } else { self.rows.len() }
    }

    /// The row of a line, and in a single column the side of it that shows.
    pub fn line(&self, line: usize) -> (usize, Side) {
        if self.columns == Columns::One { self.unified[line] } else { (line, self.rows[line].latest().0) }
    }

    fn line_of(&self, row: usize) -> usize {
        if self.columns == Columns::One { self.unified.partition_point(|line| line.0 < row) } else { row }
    }

    /// The cursor's row.
    pub fn row(&self) -> usize {
        self.line(self.cursor.at).0
    }

    /// The text under the cursor, as its module has it.
    pub fn cell(&self) -> Option<(Side, &Cell)> {
        let (row, side) = self.line(self.cursor.at);
        Some((side, self.rows[row].cells[side].as_ref()?))
    }

    /// The nearest place on one side at the cursor or above it.
    pub fn place(&self, side: Side) -> Option<Place> {
        self.place_at(self.row(), side)
    }

    /// The same for any row.
    pub fn place_at(&self, row: usize, side: Side) -> Option<Place> {
        self.rows[..=row].iter().rev().find_map(|row| Some(row.cells[side].as_ref()?.place))
    }

    /// Lays the rows out anew, in one column if only one side has any, and says how. The cursor stays on its row.
    pub fn set_columns(&mut self, columns: Columns) -> Columns {
        let columns = if self.is_present.before && self.is_present.after { columns } else { Columns::One };
        if self.columns != columns {
            let row = self.row();
            self.columns = columns;
            self.cursor.shift_to(self.line_of(row));
        }
        columns
    }

    /// Takes the cursor of another printing of the same function.
    pub fn continue_from(&mut self, old: &Self) {
        (self.columns, self.cursor, self.left) = (old.columns, old.cursor.clone(), old.left);
        self.cursor.shift_to(old.cursor.at.min(self.line_count() - 1));
    }

    /// Moves to a row, and shows as much as fits of the run of changes that it is in.
    pub fn go(&mut self, row: usize) {
        (self.cursor.at, self.left) = (self.line_of(row), 0);
        if let Some(run) = self.run_at(row) {
            self.cursor.reveal(self.line_of(self.runs[run].end));
        }
    }

    /// Moves to the first line that shows an instruction of one side.
    pub fn go_to_inst(&mut self, side: Side, inst: Inst) {
        let Some(row) = self.row_of(side, inst) else { return };
        self.go(row);
        if self.columns == Columns::One && self.unified.get(self.cursor.at + 1) == Some(&(row, side)) {
            self.cursor.at += 1;
        }
    }

    /// The first row that shows it.
    pub fn row_of(&self, side: Side, inst: Inst) -> Option<usize> {
        self.rows.iter().position(|row| row.cells[side].as_ref().is_some_and(|cell| cell.place.inst == Some(inst)))
    }

    /// Which of the runs a row is in.
    pub fn run_at(&self, row: usize) -> Option<usize> {
        let run = self.runs.partition_point(|run| run.end <= row);
        self.runs.get(run)?.contains(&row).then_some(run)
    }

    /// The starts of the runs of changes below the cursor, or of those above it, the nearest first.
    pub fn runs_beyond(&self, action: Action) -> Vec<usize> {
        let starts = self.runs.iter().map(|run| run.start);
        match action {
            Action::NextBlock => starts.filter(|&row| row > self.row()).collect(),
            _ => starts.rev().filter(|&row| row < self.row()).collect(),
        }
    }

    /// The first row that shows a place of one side.
    pub fn find(&self, side: Side, Location { global, inst }: Location) -> Option<usize> {
        let shows = |cell: &Cell| (cell.place.global, cell.place.inst) == (global, inst);
        self.rows.iter().position(|row| row.cells[side].as_ref().is_some_and(shows))
    }
}
