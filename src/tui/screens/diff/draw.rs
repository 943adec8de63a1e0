//! Where the panes of the Diff screen go, and what each shows.

use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::comparison::Comparison;
use super::lines::{list_entry, outcome_sign};
use super::view::{Chosen, Diff, Pane, row_of};
use crate::pair::{Outcome, Side};
use crate::syntax::GlobalKind;
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::look::{Canvas, Rich, Role};
use crate::tui::widgets::pair::{Fault, Page, counts};
use crate::tui::widgets::{ListRow, matches};
use crate::workspace::names::readable;

/// The narrowest screen that has the list beside the code, and not above it.
const LIST_BESIDE: u16 = 110;

/// The narrowest list that says what kinds of change a function has, and what validation says in words.
const WIDE_LIST: u16 = 60;

/// The notes on a function have this many lines even if they need fewer, so that the panes seldom jump.
const NOTE_LINES: u16 = 2;

impl Diff {
    pub(super) fn draw_panes(&mut self, cx: &Context, canvas: &mut Canvas, whole: Rect) {
        use Constraint::{Fill, Length};
        let Some(comparison) = self.comparison.clone() else { return };
        let heading = if cx.viewing.zoomed { Vec::new() } else { self.heading(cx, &comparison) };
        let mut notes = self.shown().map(|(chosen, page)| self.notes(cx, chosen, page)).unwrap_or_default();
        notes.extend(self.shown().and_then(|(chosen, page)| extent(chosen, page)));
        let body = canvas.between(whole, &heading, &notes, NOTE_LINES);
        if comparison.differences.is_empty() {
            let inside = canvas.pane(body, "No differences", false);
            let text = match self.module_outcome {
                Some(_) => "No function or variable differs, but the settings of the modules do.",
                None => "The modules differ at most in names, numbers, debug info and comments.",
            };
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
        let sides = self.view.layout(code).map(|(side, area)| (Pane::Side(side), area));
        let (layout, fault) = ([(Pane::List, list)].into_iter().chain(sides), self.fault());
        for (pane, area) in self.panes.arrange(layout, cx.viewing.zoomed, body) {
            let focused = pane == self.panes.focus;
            match pane {
                Pane::List => self.draw_list(cx, canvas, area, &comparison, focused),
                Pane::Side(side) => self.view.draw(canvas, area, side, fault, &cx.viewing.search, focused),
            }
        }
    }

    /// What is said of the whole pair.
    fn heading(&self, cx: &Context, comparison: &Comparison) -> Vec<Rich> {
        let mut paragraphs = comparison.heading.clone();
        if let Some(first) = paragraphs.first_mut().filter(|_| comparison.is_validated) {
            *first = first.clone().then(self.tally());
        }
        if let Some(outcome) = &self.module_outcome
            && let Some(discrepancy) = outcome.discrepancy()
        {
            let (role, sign) = outcome_sign(outcome);
            let name = Rich::new(role, format!("{sign} {} as a whole", outcome.name()));
            paragraphs.insert(1, name.text(format!(": {discrepancy}")));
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
    fn notes(&self, cx: &Context, chosen: &Chosen, page: &Page) -> Vec<Rich> {
        let outcome = self.outcome(chosen.index).map(|outcome| {
            let (role, sign) = outcome_sign(outcome);
            let name = Rich::new(role, format!("{sign} {}", outcome.name()));
            let Some(discrepancy) = outcome.discrepancy() else { return name.dim(": proven to do the same") };
            let advice = format!("  ({} jumps to it)", cx.key(Action::Problems));
            let is_there = row_of(page, discrepancy) == page.row();
            name.text(format!(": {}", readable(&discrepancy.message))).dim(if is_there { "" } else { &advice })
        });
        let fault = |side| {
            let (document, global) = (page.pair.document(side), chosen.difference().changed.on(side)?);
            let is_defined = document.kind(global) == GlobalKind::Definition;
            let fault = is_defined.then(|| document.function(global).err())??.first()?;
            let place = format!("{}:{}: ", page.names[side], document.line_column(fault.span.start).0);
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
            let room = usize::from(inside.width).saturating_sub(right.width() + 2);
            ListRow { left: list_entry(comparison, index, room), right }
        });
        if focused {
            canvas.light(inside, Role::Match, |text| matches(text, &cx.viewing.search));
        }
        canvas.footnote(inside, Rich::default().dim(format!("{} of {count}", self.list.at + 1)));
    }

    /// The row at which validation fails.
    fn fault(&self) -> Option<Fault> {
        let (chosen, page) = self.shown()?;
        let outcome = self.outcome(chosen.index)?;
        let (role, sign) = outcome_sign(outcome);
        Some(Fault { row: row_of(page, outcome.discrepancy()?), role, sign })
    }
}

/// How much has changed in a function, and where its code has moved.
fn extent(chosen: &Chosen, page: &Page) -> Option<Rich> {
    let difference = Some(chosen.difference()).filter(|difference| difference.alignment.is_some())?;
    let size = if page.runs.is_empty() { "The same on both sides".into() } else { difference.size.to_string() };
    let phrases = Vec::from_iter([size].into_iter().chain(difference.moves(&page.pair)));
    Some(Rich::default().dim(readable(&phrases.join("; "))))
}
