//! The keys and the mouse in the view of a comparison.

use super::lines::{counts, list_entry};
use super::page::{Columns, Page};
use super::view::{Diff, Pane, row_of};
use crate::graph::Boxes;
use crate::pair::{Location, Outcome, Side, Sides};
use crate::tui::context::{Context, Request, on};
use crate::tui::input::{Action, Input};
use crate::tui::layers::{Item, Picker};
use crate::tui::widgets::matches;

/// How many cells a line scrolls sideways at a time.
const SIDEWAYS: usize = 20;

/// How many cells a name has in the picker.
const WIDEST_NAME: usize = 90;

impl Diff {
    /// Takes an action, and says whether it means something here.
    pub(super) fn act_in_view(&mut self, cx: &mut Context, action: Action) -> bool {
        match action {
            Action::NextPane | Action::PreviousPane if self.as_graphs => {
                self.panes.cycle(&[Pane::List, Pane::Before, Pane::After], action);
            }
            Action::NextPane | Action::PreviousPane => self.panes.cycle(&[Pane::List, Pane::After], action),
            Action::DiffGraphs => {
                self.as_graphs = !self.as_graphs;
                if self.panes.focus != Pane::List {
                    let has_before = self.page.as_ref().is_some_and(|page| page.difference().changed.before.is_some());
                    self.panes.focus = if self.as_graphs && has_before { Pane::Before } else { Pane::After };
                }
            }
            Action::DiffDetail => {
                self.boxes = if self.boxes == Boxes::Compact { Boxes::Detailed } else { Boxes::Compact }
            }
            Action::DiffColumns => {
                self.chosen_columns =
                    Some(if self.drawn_columns == Some(Columns::Two) { Columns::One } else { Columns::Two });
            }
            Action::NextFunction => return self.move_in(Pane::List, Action::Down),
            Action::PreviousFunction => return self.move_in(Pane::List, Action::Up),
            Action::NextBlock | Action::PreviousBlock => self.next_difference(cx, action),
            Action::Problems => return self.next_discrepancy(cx),
            Action::Function => self.pick_function(cx),
            Action::Follow if self.panes.focus == Pane::List => self.panes.focus = Pane::After,
            Action::Follow => self.follow(cx),
            Action::OpenLine => self.open_line(cx),
            Action::NextMatch | Action::PreviousMatch => self.next_match(cx, action),
            Action::Copy => {
                let line = self.page.as_ref().and_then(Page::cell).map(|(_, cell)| cell.text.trim().to_owned());
                line.into_iter().for_each(|line| cx.copy(line, "the line"));
            }
            _ => return self.move_in(self.panes.focus, action),
        }
        true
    }

    pub(super) fn pointer(&mut self, input: Input) {
        let side = |pane| if pane == Pane::Before { Side::Before } else { Side::After };
        match input {
            Input::Wheel(point, action) => match (self.panes.at(point), &self.page) {
                (Some(Pane::List), _) => _ = self.move_in(Pane::List, action),
                (Some(pane), Some(page)) if self.as_graphs => {
                    self.graphs.in_view(page, side(pane)).into_iter().for_each(|(graph, ..)| graph.pane.wheel(action));
                }
                (Some(pane), _) => (0..3).for_each(|_| _ = self.move_in(pane, action)),
                (None, _) => {}
            },
            Input::Click(point) if let Some(pane) = self.panes.at(point) => {
                self.panes.focus = pane;
                let count = self.count();
                match &mut self.page {
                    _ if pane == Pane::List => self.list.click(point, count),
                    Some(page) if !self.as_graphs => page.cursor.click(point, page.line_count()),
                    Some(page) if let Some((graph, global, _)) = self.graphs.in_view(page, side(pane)) => {
                        graph
                            .pane
                            .click(point)
                            .into_iter()
                            .for_each(|block| page.go_to_block(side(pane), global, block));
                    }
                    _ => {}
                }
            }
            Input::Drag(point) if let Some(page) = self.page.as_ref().filter(|_| self.as_graphs) => {
                let shown = self.graphs.in_view(page, side(self.panes.focus));
                shown.into_iter().for_each(|(graph, ..)| graph.pane.drag(point));
            }
            _ => {}
        }
    }

    fn count(&self) -> usize {
        self.comparison.as_ref().map_or(0, |comparison| comparison.differences.len())
    }

    fn move_in(&mut self, pane: Pane, action: Action) -> bool {
        let (side, count) = (self.side(), self.count());
        let Some(page) = self.page.as_mut().filter(|_| pane != Pane::List) else {
            return self.list.step(action, count);
        };
        match action {
            _ if self.as_graphs => {
                let Some((graph, global, from)) = self.graphs.in_view(page, side) else { return false };
                let Some(block) = graph.pane.step(action, from) else { return false };
                page.go_to_block(side, global, block);
            }
            Action::Left => page.left = page.left.saturating_sub(SIDEWAYS),
            Action::Right => page.left += SIDEWAYS,
            _ => return page.cursor.step(action, page.line_count()),
        }
        true
    }

    /// Goes to the next run of changes, or the previous one, and on into the neighbouring function.
    fn next_difference(&mut self, cx: &mut Context, action: Action) {
        let (count, Some(page)) = (self.count(), &mut self.page) else { return };
        // A graph's cursor cannot show a move within its block.
        let blocks = |page: &Page, row| Sides::new(|side| page.place_at(row, side).map(|it| (it.global, it.block)));
        let shows = |&row: &usize| !self.as_graphs || blocks(page, row) != blocks(page, page.row());
        let found = page.runs_beyond(action).into_iter().find(shows);
        match (found, page.index) {
            (Some(row), _) => page.go(row),
            (None, index) if action == Action::NextBlock && index + 1 < count => self.list.at = index + 1,
            (None, index @ 1..) if action == Action::PreviousBlock => {
                self.choose(index - 1, |page| Some(page.runs.last()?.start));
            }
            _ => cx.say(if action == Action::NextBlock {
                "This is the last difference"
            } else {
                "This is the first difference"
            }),
        }
    }

    /// Goes round to the next place at which validation fails. What is different comes before what is unknown.
    fn next_discrepancy(&mut self, cx: &mut Context) -> bool {
        let Some(outcomes) = &self.outcomes else {
            let is_awaited = self.comparison.as_ref().is_some_and(|comparison| comparison.is_validated);
            if is_awaited {
                cx.say("Validation is still running");
            }
            return is_awaited;
        };
        let any_different = outcomes.values().any(|outcome| matches!(outcome, Outcome::Different(_)));
        let is_there = |page: &Page| {
            outcomes.get(&page.index).and_then(Outcome::discrepancy).is_some_and(|it| row_of(page, it) == page.row())
        };
        let from = self.list.at + usize::from(self.page.as_ref().is_some_and(is_there));
        let found = outcomes.range(from..).chain(outcomes.range(..from)).find_map(|(&index, outcome)| match outcome {
            Outcome::Unknown(_) if any_different => None,
            _ => Some((index, outcome.discrepancy()?.clone())),
        });
        match found {
            Some((index, discrepancy)) => {
                self.choose(index, move |page| Some(row_of(page, &discrepancy)));
                if self.panes.focus == Pane::List {
                    self.panes.focus = Pane::After;
                }
            }
            None => cx.say("Every function that changed is equivalent"),
        }
        true
    }

    fn pick_function(&self, cx: &mut Context) {
        let Some(comparison) = &self.comparison else { return };
        let item = |index: usize| {
            let size = counts(comparison.differences[index].size).plain();
            Item::new(list_entry(comparison, index, WIDEST_NAME), size, index).found_by(&comparison.titles[index])
        };
        let items = (0..self.count()).map(item).collect();
        let choose = on(|this: &mut Self, _, index: usize| this.list.at = index.min(this.count().saturating_sub(1)));
        cx.open(Picker::new("Differences", items, choose));
    }

    /// Follows moved code: from where it was to the function that it is in, and from there back.
    fn follow(&mut self, cx: &mut Context) {
        let (focus, Some(page)) = (self.side(), &mut self.page) else { return };
        let (comparison, row) = (page.comparison.clone(), &page.rows[page.row()]);
        let in_callee = [Side::After, Side::Before]
            .into_iter()
            .find_map(|side| Some((side, row.cells[side].as_ref().filter(|cell| cell.place.depth > 0)?.place)));
        let (side, place) = in_callee.unwrap_or((row.latest().0, row.latest().1.place));
        let changed = match (in_callee, page.difference().hosts.first()) {
            (None, Some(&host)) => comparison.pair.changed(Side::After, host),
            _ if self.as_graphs
                && let Some(row) = page.across_call(focus) =>
            {
                return page.go(row);
            }
            (Some(_), _) => comparison.pair.changed(side, place.global),
            (None, None) => return cx.say("No code has moved here from another function, or from here into one"),
        };
        match comparison.position(changed) {
            Some(index) => {
                self.choose(index, move |page| page.find(side, Location { global: place.global, inst: place.inst }))
            }
            None => cx.say("The function that this was inlined from has not changed"),
        }
    }

    /// Shows the cursor's line of the later file on the Explore screen.
    fn open_line(&self, cx: &mut Context) {
        let Some(page) = &self.page else { return };
        let Some(place) = page.place(Side::After).filter(|_| self.origin.is_none()) else {
            return cx.say("This line is not in the module that is open");
        };
        let document = page.comparison.pair.after();
        let (line, _) = document.line_column(Location { global: place.global, inst: place.inst }.span(document).start);
        cx.requests.push_back(Request::Act(Action::Goto, line.to_string()));
    }

    /// Searches the pane that has the focus, going round the end.
    fn next_match(&mut self, cx: &mut Context, action: Action) {
        let Some(page) = &mut self.page else { return };
        let has_match = |text: &str| !matches(text, &cx.viewing.search).is_empty();
        let round = |from: usize, count: usize| {
            (1..=count).map(
                move |step| if action == Action::PreviousMatch { from + count - step } else { from + step } % count,
            )
        };
        let found = if self.panes.focus == Pane::List {
            let titles = &page.comparison.titles;
            round(self.list.at, titles.len()).find(|&index| has_match(&titles[index])).map(|index| self.list.at = index)
        } else {
            let shows = |&row: &usize| {
                let cells = Side::BOTH.into_iter().filter_map(|side| page.rows[row].cells[side].as_ref());
                let unified = page.rows[row].unified().map(|(_, cell)| cell);
                if self.drawn_columns == Some(Columns::One) { Vec::from_iter(unified) } else { cells.collect() }
                    .into_iter()
                    .any(|cell| has_match(&cell.text))
            };
            round(page.row(), page.rows.len()).find(shows).map(|row| page.go(row))
        };
        if found.is_none() {
            cx.fail(format!("\"{}\" is not in this pane", cx.viewing.search));
        }
    }
}
