//! The keys and the mouse in the view of a comparison.

use super::lines::list_entry;
use super::view::{Chosen, Diff, Pane, row_of};
use crate::pair::{Location, Outcome, Side};
use crate::tui::context::{Context, Request, on};
use crate::tui::input::{Action, Input};
use crate::tui::layers::{Item, Picker};
use crate::tui::widgets::matches;
use crate::tui::widgets::pair::{Page, counts};

/// How many cells a name has in the picker.
const WIDEST_NAME: usize = 90;

impl Diff {
    /// Takes an action, and says whether it means something here.
    pub(super) fn act_in_view(&mut self, cx: &mut Context, action: Action) -> bool {
        match action {
            Action::NextPane | Action::PreviousPane => {
                let sides = self.view.sides().iter().copied().map(Pane::Side);
                self.panes.cycle(&Vec::from_iter([Pane::List].into_iter().chain(sides)), action);
            }
            Action::DiffGraphs => {
                self.view.as_graphs = !self.view.as_graphs;
                if self.panes.focus != Pane::List {
                    let has_before = self.view.page.as_ref().is_some_and(|page| page.is_present.before);
                    self.panes.focus = Pane::Side(if has_before { self.view.sides()[0] } else { Side::After });
                }
            }
            Action::NextFunction => return self.list.step(Action::Down, self.count()),
            Action::PreviousFunction => return self.list.step(Action::Up, self.count()),
            Action::NextBlock | Action::PreviousBlock => self.next_difference(cx, action),
            Action::Problems => return self.next_discrepancy(cx),
            Action::Function => self.pick_function(cx),
            Action::Follow if self.panes.focus == Pane::List => self.panes.focus = Pane::default(),
            Action::Follow => self.follow(cx),
            Action::OpenLine => self.open_line(cx),
            Action::NextMatch | Action::PreviousMatch => self.next_match(cx, action),
            Action::Copy => self.view.line().into_iter().for_each(|line| cx.copy(line, "the line")),
            _ if self.panes.focus == Pane::List && self.list.step(action, self.count()) => {}
            _ => return self.view.act(self.side(), action),
        }
        true
    }

    pub(super) fn pointer(&mut self, input: Input) {
        match input {
            Input::Wheel(point, action) => match self.panes.at(point) {
                Some(Pane::List) => _ = self.list.step(action, self.count()),
                Some(Pane::Side(side)) => self.view.wheel(side, action),
                None => {}
            },
            Input::Click(point) if let Some(pane) = self.panes.at(point) => {
                self.panes.focus = pane;
                match pane {
                    Pane::List => self.list.click(point, self.count()),
                    Pane::Side(side) => self.view.click(side, point),
                }
            }
            Input::Drag(point) => self.view.drag(self.side(), point),
            _ => {}
        }
    }

    fn count(&self) -> usize {
        self.comparison.as_ref().map_or(0, |comparison| comparison.differences.len())
    }

    /// Goes to the next run of changes, or the previous one, and on into the neighbouring function.
    fn next_difference(&mut self, cx: &mut Context, action: Action) {
        match self.list.at {
            _ if self.view.next_change(action) => {}
            index if action == Action::NextBlock && index + 1 < self.count() => self.list.at = index + 1,
            index @ 1.. if action == Action::PreviousBlock => {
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
        let is_there = |(chosen, page): (&Chosen, &Page)| {
            outcomes.get(&chosen.index).and_then(Outcome::discrepancy).is_some_and(|it| row_of(page, it) == page.row())
        };
        let from = self.list.at + usize::from(self.shown().is_some_and(is_there));
        let found = outcomes.range(from..).chain(outcomes.range(..from)).find_map(|(&index, outcome)| match outcome {
            Outcome::Unknown(_) if any_different => None,
            _ => Some((index, outcome.discrepancy()?.clone())),
        });
        match found {
            Some((index, discrepancy)) => {
                self.choose(index, move |page| Some(row_of(page, &discrepancy)));
                if self.panes.focus == Pane::List {
                    self.panes.focus = Pane::default();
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
        let Some((chosen, page)) = self.shown() else { return };
        let (comparison, row) = (chosen.comparison.clone(), &page.rows[page.row()]);
        let in_callee = [Side::After, Side::Before]
            .into_iter()
            .find_map(|side| Some((side, row.cells[side].as_ref().filter(|cell| cell.place.depth > 0)?.place)));
        let (side, place) = in_callee.unwrap_or((row.latest().0, row.latest().1.place));
        let changed = match (in_callee, chosen.difference().hosts.first()) {
            (None, Some(&host)) => comparison.pair.changed(Side::After, host),
            _ if self.view.as_graphs
                && let Some(row) = page.across_call(self.side()) =>
            {
                return self.view.page.iter_mut().for_each(|page| page.go(row));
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
        let Some(page) = &self.view.page else { return };
        let Some(place) = page.place(Side::After).filter(|_| self.origin.is_none()) else {
            return cx.say("This line is not in the module that is open");
        };
        let document = page.pair.after();
        let (line, _) = document.line_column(Location { global: place.global, inst: place.inst }.span(document).start);
        cx.requests.push_back(Request::Act(Action::Goto, line.to_string()));
    }

    /// Searches the pane that has the focus, going round the end.
    fn next_match(&mut self, cx: &mut Context, action: Action) {
        let (search, Some(comparison)) = (&cx.viewing.search, &self.comparison) else { return };
        let is_found = if self.panes.focus == Pane::List {
            self.list
                .find(action, comparison.titles.len(), |index| !matches(&comparison.titles[index], search).is_empty())
        } else {
            self.view.next_match(search, action)
        };
        if !is_found {
            cx.say_no_match();
        }
    }
}
