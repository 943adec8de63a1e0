//! Where the panes of the Diff screen go, and what each shows.

use ratatui::layout::{Constraint, Layout, Margin, Position, Rect};

use super::comparison::Comparison;
use super::lines::{counts, draw_cell, light_words, list_entry, outcome_sign};
use super::page::{Columns, Page};
use super::view::{Diff, Pane, row_of};
use crate::graph::{Charset, Highlights, shorten};
use crate::pair::diff::Change;
use crate::pair::{Outcome, Side};
use crate::syntax::GlobalKind;
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::look::{Canvas, Rich, Role, row};
use crate::tui::widgets::matches;
use crate::wording::counted;
use crate::workspace::names::readable;
use crate::workspace::title;

/// The narrowest screen that has the list beside the code, and not above it.
const LIST_BESIDE: u16 = 110;

/// The narrowest pane that has two columns of IR.
const TWO_COLUMNS: u16 = 116;

/// The narrowest list that says what kinds of change a function has, and what validation says in words.
const WIDE_LIST: u16 = 60;

/// How many cells a callee's name has below the code.
const WIDEST_CALLEE: usize = 24;

/// The notes on a function have this many lines even if they need fewer, so that the panes seldom jump.
const NOTE_LINES: u16 = 2;

impl Diff {
    pub(super) fn draw_panes(&mut self, cx: &Context, canvas: &mut Canvas, whole: Rect) {
        use Constraint::{Fill, Length};
        let Some(comparison) = self.comparison.clone() else { return };
        let wrapped = |paragraphs: Vec<Rich>| -> Vec<_> {
            paragraphs.iter().flat_map(|text| text.wrapped(whole.width.saturating_sub(2).into(), 2)).collect()
        };
        let heading = if cx.viewing.zoomed { Vec::new() } else { wrapped(self.heading(cx, &comparison)) };
        let mut notes = wrapped(self.page.as_ref().map(|page| self.notes(cx, page)).unwrap_or_default());
        notes.extend(self.page.as_ref().and_then(extent));
        let most = |lines: &[Rich]| lines.len().min(usize::from(whole.height / 3)) as u16;
        let heights = [Length(most(&heading)), Fill(1), Length(most(&notes).max(NOTE_LINES))];
        let [top, body, bottom] = Layout::vertical(heights).areas(whole);
        canvas.lines(top.inner(Margin::new(1, 0)), &heading);
        canvas.lines(bottom.inner(Margin::new(1, 0)), &notes);
        if comparison.differences.is_empty() {
            let inside = canvas.pane(body, "No differences", false);
            let text = "The modules differ at most in names, numbers, debug info and comments.";
            return canvas.lines(
                inside.inner(Margin::new(1, 0)),
                &Rich::from(text).wrapped(inside.width.saturating_sub(2).into(), 0),
            );
        }

        let list_rows = comparison.differences.len().min(usize::from(body.height / 5).max(1)) as u16;
        let [list, code] = match body.width >= LIST_BESIDE {
            true => Layout::horizontal([Length((body.width / 5).clamp(28, 44)), Fill(1)]).areas(body),
            false => Layout::vertical([Length(list_rows + 2), Fill(1)]).areas(body),
        };
        let [before, after] = Layout::horizontal([Fill(self.as_graphs.into()), Fill(1)]).areas(code);
        let (before, after) = if self.as_graphs { (before, after) } else { (Rect::ZERO, code) };
        let layout = [(Pane::List, list), (Pane::Before, before), (Pane::After, after)];
        for (pane, area) in self.panes.arrange(layout, cx.viewing.zoomed, body) {
            let focused = pane == self.panes.focus;
            match pane {
                Pane::List => self.draw_list(cx, canvas, area, &comparison, focused),
                Pane::Before => self.draw_graph(canvas, area, Side::Before, focused),
                Pane::After if self.as_graphs => self.draw_graph(canvas, area, Side::After, focused),
                Pane::After => self.draw_code(cx, canvas, area, focused),
            }
        }
    }

    /// What is said of the whole pair.
    fn heading(&self, cx: &Context, comparison: &Comparison) -> Vec<Rich> {
        let mut paragraphs = comparison.heading.clone();
        if let Some(last) = paragraphs.last_mut().filter(|_| comparison.is_validated) {
            *last = last.clone().then(self.tally());
        }
        let stale = self.files.unreadable.iter().filter(|_| self.origin.is_none());
        let advice = format!("; this is its last good version (stale). {} reloads", cx.key(Action::Reload));
        paragraphs.extend(stale.map(|reason| Rich::new(Role::Error, reason).text(&advice)));
        paragraphs
    }

    /// How many functions have each outcome, the gravest first.
    fn tally(&self) -> Rich {
        let Some(outcomes) = &self.outcomes else { return Rich::default().dim(" · validating…") };
        ["different", "unknown", "equivalent"].into_iter().fold(Rich::default(), |text, name| {
            let mut alike = outcomes.values().filter(|outcome| outcome.name() == name);
            let Some((role, sign)) = alike.next().map(outcome_sign) else { return text };
            text.dim(" · ").with(role, format!("{sign} {} {name}", 1 + alike.count()))
        })
    }

    /// What validation says of the function in view, and why it does not parse.
    fn notes(&self, cx: &Context, page: &Page) -> Vec<Rich> {
        let outcome = self.outcome(page.index).map(|outcome| {
            let (role, sign) = outcome_sign(outcome);
            let name = Rich::new(role, format!("{sign} {}", outcome.name()));
            let Some(discrepancy) = outcome.discrepancy() else { return name.dim(": proven to do the same") };
            let advice = format!("  {} goes there", cx.key(Action::Problems));
            let is_there = row_of(page, discrepancy) == page.row();
            name.text(format!(": {}", readable(&discrepancy.message))).dim(if is_there { "" } else { &advice })
        });
        let fault = |side| {
            let (document, global) = (page.comparison.pair.document(side), page.difference().changed.on(side)?);
            let is_defined = document.kind(global) == GlobalKind::Definition;
            let fault = is_defined.then(|| document.function(global).err())??.first()?;
            let place = format!("{}:{}: ", page.comparison.names[side], document.line_column(fault.span.start).0);
            Some(Rich::new(Role::Error, place).text(&fault.message).dim("; the text is compared"))
        };
        let faults: Vec<_> = Side::BOTH.into_iter().filter_map(fault).collect();
        if faults.is_empty() { Vec::from_iter(outcome) } else { faults }
    }

    fn draw_list(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect, comparison: &Comparison, focused: bool) {
        let (inside, count) = (canvas.pane(area, "Largest change first", focused), comparison.differences.len());
        let outcomes = &self.outcomes;
        self.list.draw(canvas, inside, count, focused, |index| {
            let (size, outcome) =
                (comparison.differences[index].size, outcomes.as_ref().and_then(|all| all.get(&index)));
            let (role, sign) = outcome.map_or((Role::Text, " "), outcome_sign);
            let right = match inside.width >= WIDE_LIST {
                true => counts(size).with(role, format!("  {sign} {:10} ", outcome.map_or("", Outcome::name))),
                false => Rich::default().dim(size.total().to_string()).with(role, format!(" {sign}")),
            };
            (list_entry(comparison, index, usize::from(inside.width).saturating_sub(right.width() + 2)), right)
        });
        if focused {
            canvas.light(inside, Role::Match, |text| matches(text, &cx.viewing.search));
        }
        canvas.footnote(inside, Rich::default().dim(format!("{} of {count}", self.list.at + 1)));
    }

    /// The row at which validation fails.
    fn faulty_row(&self) -> Option<usize> {
        let page = self.page.as_ref()?;
        Some(row_of(page, self.outcome(page.index)?.discrepancy()?))
    }

    fn draw_code(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect, focused: bool) {
        let columns =
            self.chosen_columns.unwrap_or(if area.width >= TWO_COLUMNS { Columns::Two } else { Columns::One });
        let fault = self.faulty_row().zip(self.outcome(self.list.at).map(outcome_sign));
        self.drawn_columns = Some(columns);
        let Some(page) = &mut self.page else {
            canvas.pane(area, "", focused);
            return;
        };
        // A function that only one side has needs only one column.
        let columns = if page.difference().changed.kind() == Change::Edited { columns } else { Columns::One };
        page.set_columns(columns);
        let name = &page.comparison.titles[page.index];
        let inside = canvas.pane(area, shorten(name, area.width.saturating_sub(6).into(), Charset::Unicode), focused);
        let lines = match columns {
            Columns::One => inside,
            Columns::Two => draw_column_heads(canvas, inside, page),
        };
        let window = page.cursor.window(lines, page.line_count());
        let longest =
            window.clone().flat_map(|line| page.rows[page.line(line).0].unified()).map(|it| it.1.text.len()).max();
        page.left = page.left.min(longest.unwrap_or(0).saturating_sub(lines.width as usize / 4));
        for (y, line) in window.clone().enumerate() {
            let mark = match fault.filter(|fault| fault.0 == page.line(line).0) {
                _ if line == page.cursor.at => Rich::new(Role::Accent, "›"),
                Some((_, (role, sign))) => Rich::new(role, sign),
                None => Rich::from(" "),
            };
            let rest = canvas.line(row(lines, y), &mark);
            draw_line(canvas, rest, page, line, columns, focused);
        }
        canvas.light(lines, Role::Match, |text| matches(text, &cx.viewing.search));
        canvas.scrollbar(lines, window.start, page.line_count());
        canvas.footnote(inside, Rich::default().dim(position(page)));
    }

    fn draw_graph(&mut self, canvas: &mut Canvas, area: Rect, side: Side, focused: bool) {
        let faulty_row = self.faulty_row();
        let Some(page) = &self.page else {
            canvas.pane(area, "", focused);
            return;
        };
        let (comparison, word) = (&page.comparison, if side == Side::Before { "before" } else { "after" });
        let name = if comparison.is_validated { word } else { &comparison.names[side] };
        let heading = Rich::default().dim(format!("{name} "));
        let Some((graph, global, block)) = self.graphs.in_view(page, side) else {
            let inside = canvas.pane(area, heading, focused);
            let is_absent = page.difference().changed.on(side).is_none();
            canvas.line(inside, &Rich::default().dim(if is_absent { " Not in this module." } else { " No graph." }));
            return;
        };
        let room = usize::from(area.width).saturating_sub(6 + heading.width());
        let function = shorten(&title(comparison.pair.document(side), global), room, Charset::Unicode);
        let inside = canvas.pane(area, heading.text(function), focused);
        let faulty = faulty_row.and_then(|row| page.rows[row].cells[side].as_ref()).map(|cell| cell.place);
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
        let name = shorten(&page.comparison.names[side], area.width.saturating_sub(2).into(), Charset::Unicode);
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
                row.cells[side].as_ref().map(|cell| (area, cell, cell.place.depth, row.change))
            };
            halves(area).into_iter().filter_map(cell).collect()
        }
        Columns::One => {
            // An edit reads as the line that goes, above the line that comes.
            let half = if shown == Side::Before { Change::Removed } else { Change::Added };
            let change = row.change.map(|change| if change == Change::Edited { half } else { change });
            let cell = row.unified().filter(|&(side, _)| side == shown);
            cell.map(|(_, cell)| (area, cell, row.latest().1.place.depth, change)).collect()
        }
    };
    cells.iter().for_each(|&(area, cell, depth, change)| draw_cell(canvas, area, cell, depth, page.left, change));
    if line == page.cursor.at && (focused || row.change.is_none()) {
        canvas.cursor(area, focused);
    }
    cells.iter().for_each(|&(area, cell, depth, _)| light_words(canvas, area, cell, depth, page.left));
}

/// The cursor's block, and which difference it is at.
fn position(page: &Page) -> String {
    let block = page.cell().and_then(|(side, cell)| {
        let document = page.comparison.pair.document(side);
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

/// How much has changed in a function, and where its code has moved.
fn extent(page: &Page) -> Option<Rich> {
    let difference = Some(page.difference()).filter(|difference| difference.alignment.is_some())?;
    let size = if page.runs.is_empty() { "The same on both sides".into() } else { difference.size.to_string() };
    let phrases = Vec::from_iter([size].into_iter().chain(difference.moves(&page.comparison.pair)));
    Some(Rich::default().dim(readable(&phrases.join("; "))))
}
