//! Drawing the two sides, as IR or as graphs.

use ratatui::layout::{Constraint, Layout, Position, Rect};

use super::lines::PlacedLine;
use super::page::{Columns, Page};
use super::view::PairView;
use crate::graph::{Charset, Highlights, shorten};
use crate::pair::Side;
use crate::pair::diff::Change;
use crate::tui::look::{Canvas, Rich, Role, row};
use crate::tui::widgets::code::matches;
use crate::wording::counted;
use crate::workspace::names::readable;
use crate::workspace::title;

/// The narrowest pane that has two columns of IR.
const TWO_COLUMNS: u16 = 116;

/// How many cells a callee's name has below the code.
const WIDEST_CALLEE: usize = 24;

/// A row that something is wrong with, and its mark.
#[derive(Clone, Copy)]
pub struct Fault {
    pub row: usize,
    pub role: Role,
    pub sign: &'static str,
}

impl PairView {
    /// Where the panes of the two sides go. The IR of both is in the pane of the side after.
    pub fn layout(&self, area: Rect) -> [(Side, Rect); 2] {
        let [before, after] = Layout::horizontal([Constraint::Fill(1); 2]).areas(area);
        let (before, after) = if self.as_graphs { (before, after) } else { (Rect::ZERO, area) };
        [(Side::Before, before), (Side::After, after)]
    }

    /// Draws one of those panes.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        side: Side,
        fault: Option<Fault>,
        search: &str,
        focused: bool,
    ) {
        match self.as_graphs {
            true => self.draw_graph(canvas, area, side, fault, focused),
            false => self.draw_code(canvas, area, fault, search, focused),
        }
    }

    fn draw_code(&mut self, canvas: &mut Canvas, area: Rect, fault: Option<Fault>, search: &str, focused: bool) {
        let columns =
            self.chosen_columns.unwrap_or(if area.width >= TWO_COLUMNS { Columns::Two } else { Columns::One });
        self.drawn_columns = Some(columns);
        let Some(page) = &mut self.page else {
            canvas.pane(area, "", focused);
            return;
        };
        let columns = page.set_columns(columns);
        let inside =
            canvas.pane(area, shorten(&page.title, area.width.saturating_sub(6).into(), Charset::Unicode), focused);
        let lines = match columns {
            Columns::One => inside,
            Columns::Two => draw_column_heads(canvas, inside, page),
        };
        let window = page.cursor.window(lines, page.line_count());
        let longest =
            window.clone().flat_map(|line| page.rows[page.line(line).0].unified()).map(|it| it.1.text.len()).max();
        page.left = page.left.min(longest.unwrap_or(0).saturating_sub(lines.width as usize / 4));
        for (y, line) in window.clone().enumerate() {
            let mark = match fault.filter(|fault| fault.row == page.line(line).0) {
                _ if line == page.cursor.at => Rich::new(Role::Accent, "›"),
                Some(Fault { role, sign, .. }) => Rich::new(role, sign),
                None => Rich::from(" "),
            };
            let rest = canvas.line(row(lines, y), &mark);
            draw_line(canvas, rest, page, line, columns, focused);
        }
        canvas.light(lines, Role::Match, |text| matches(text, search));
        canvas.scrollbar(lines, window.start, page.line_count());
        canvas.footnote(inside, Rich::default().dim(position(page)));
    }

    fn draw_graph(&mut self, canvas: &mut Canvas, area: Rect, side: Side, fault: Option<Fault>, focused: bool) {
        let Some(page) = &self.page else {
            canvas.pane(area, "", focused);
            return;
        };
        let heading = Rich::default().dim(format!("{} ", page.short_names[side]));
        let Some((graph, global, block)) = self.graphs.in_view(page, side) else {
            let inside = canvas.pane(area, heading, focused);
            let why = if page.is_present[side] { " No graph." } else { " Not in this module." };
            canvas.line(inside, &Rich::default().dim(why));
            return;
        };
        let room = usize::from(area.width).saturating_sub(6 + heading.width());
        let function = shorten(&title(page.pair.document(side), global), room, Charset::Unicode);
        let inside = canvas.pane(area, heading.text(function), focused);
        let faulty = fault.and_then(|fault| page.rows[fault.row].cells[side].as_ref()).map(|cell| cell.place);
        let faulty = faulty.filter(|place| place.global == global).and_then(|place| place.block);
        let highlights = Highlights {
            cursor: Some(block),
            changes: &graph.changes,
            faulty: faulty.as_slice(),
            ..Highlights::default()
        };
        graph.pane.draw(canvas, inside, &highlights, focused);
    }
}

/// The two columns of a line, with a cell between them.
fn halves(area: Rect) -> [(Side, Rect); 2] {
    let width = area.width.saturating_sub(1) / 2;
    let rest = area.width.saturating_sub(width + 1);
    [(Side::Before, Rect { width, ..area }), (Side::After, Rect { x: area.right() - rest, width: rest, ..area })]
}

/// Names the two modules and parts their columns, and gives the room that is left.
fn draw_column_heads(canvas: &mut Canvas, inside: Rect, page: &Page) -> Rect {
    let [head, rest] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(inside);
    let columns = halves(canvas.line(head, &Rich::from(" ")));
    for (side, area) in columns {
        let name = shorten(&page.names[side], area.width.saturating_sub(2).into(), Charset::Unicode);
        canvas.line(area, &Rich::new(Role::Strong, format!("  {name}")));
    }
    for y in (inside.y..inside.bottom()).filter(|_| !columns[0].1.is_empty()) {
        canvas.put(Position::new(columns[0].1.right(), y), '│', Role::Border);
    }
    rest
}

fn draw_line(canvas: &mut Canvas, area: Rect, page: &Page, line: usize, columns: Columns, focused: bool) {
    let (at, shown) = page.line(line);
    let row = &page.rows[at];
    let cells: Vec<_> = match columns {
        Columns::Two => {
            let cell = |(side, area): (Side, Rect)| {
                PlacedLine::of(row, side, area, row.cells[side].as_ref()?.place.depth, row.change, page.left)
            };
            halves(area).into_iter().filter_map(cell).collect()
        }
        Columns::One => {
            // An edit reads as the line that goes, above the line that comes.
            let half = if shown == Side::Before { Change::Removed } else { Change::Added };
            let change = row.change.map(|change| if change == Change::Edited { half } else { change });
            Vec::from_iter(PlacedLine::of(row, shown, area, row.latest().1.place.depth, change, page.left))
        }
    };
    cells.iter().for_each(|cell| cell.draw(canvas));
    if line == page.cursor.at && (focused || row.change.is_none()) {
        canvas.cursor(area, focused);
    }
    cells.iter().for_each(|cell| cell.light(canvas));
}

/// The cursor's block, and which difference it is at.
fn position(page: &Page) -> String {
    let block = page.cell().and_then(|(side, cell)| {
        let document = page.pair.document(side);
        let function = document.function(cell.place.global).ok()?;
        let callee = Some(cell.place).filter(|place| place.depth > 0).map(|place| title(document, place.global));
        let callee = callee.map(|name| format!(" of {}", shorten(&name, WIDEST_CALLEE, Charset::Unicode)));
        Some(format!("in {}{} · ", readable(&function.local_text(cell.place.block?)), callee.unwrap_or_default()))
    });
    let difference = match page.run_at(page.row()) {
        Some(run) => format!("difference {} of {}", run + 1, page.runs.len()),
        None => counted(page.runs.len(), "difference"),
    };
    block.unwrap_or_default() + &difference
}
