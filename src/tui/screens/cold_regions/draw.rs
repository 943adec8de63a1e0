//! Drawing the screen of cold regions.

use ratatui::layout::{Constraint, Layout, Rect};

use super::planning::PLANNING;
use super::rows::Verdict;
use super::state::{ColdRegions, Pane};
use crate::graph::{Charset, Highlights, shorten};
use crate::syntax::demangle;
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::look::{Canvas, Paragraph, Rich, Role};

impl ColdRegions {
    pub(super) fn draw_panes(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        if self.chosen().is_none() {
            let inside = canvas.pane(area, self.list_title(cx), true);
            return self.reason.show(canvas, inside, &[Paragraph::new(self.why_empty(cx))]);
        }
        let [left, graph] = area.layout(&Layout::horizontal([Constraint::Fill(3), Constraint::Fill(2)]));
        let height = (self.listed.len() + 3).min(usize::from(area.height / 2)) as u16;
        let [list, reason] = left.layout(&Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]));
        let layout = [(Pane::Regions, list), (Pane::Graph, graph), (Pane::Reason, reason)];
        for (pane, area) in self.panes.arrange(layout, cx.viewing.zoomed, area) {
            let focused = pane == self.panes.focus;
            match pane {
                Pane::Regions => {
                    let inside = canvas.pane(area, self.list_title(cx), focused);
                    self.draw_list(canvas, inside, focused);
                }
                Pane::Graph => {
                    let title = shorten(&self.page.title, area.width.saturating_sub(6).into(), Charset::Unicode);
                    let inside = canvas.pane(area, title, focused);
                    let lit = Highlights { cursor: self.page.cursor, marked: &self.page.marked, ..Default::default() };
                    self.graph.draw(canvas, inside, &lit, focused);
                }
                Pane::Reason => {
                    let inside = canvas.pane(area, "Why", focused);
                    self.reason.show(canvas, inside, &self.page.text);
                }
            }
        }
    }

    fn list_title(&self, cx: &Context) -> Rich {
        let is_stale = self.planned.key().is_some_and(|&revision| revision != cx.revision());
        let notes = [
            Some("split policy".into()),
            self.verdict.map(|verdict| verdict.to_string()),
            self.function.as_ref().map(|symbol| format!("in {}", demangle(symbol))),
            is_stale.then(|| "stale".into()),
        ];
        Rich::from("Cold regions").with_notes(notes)
    }

    fn why_empty(&self, cx: &Context) -> String {
        match self.planned.get(&cx.revision()) {
            None if cx.jobs.is_busy(PLANNING) => "Looking for cold regions…".into(),
            None => format!("The search has not run. {} starts it.", cx.key(Action::Candidates)),
            Some(results) if results.rows.is_empty() => {
                format!("No block is cold. {} on the Explore screen says why one is not.", cx.key(Action::Why))
            }
            Some(_) => {
                let [fate, function] = [Action::FilterFate, Action::FilterFunction].map(|action| cx.key(action));
                format!("No region passes the filters. {fate} and {function} change them.")
            }
        }
    }

    fn draw_list(&mut self, canvas: &mut Canvas, inside: Rect, focused: bool) {
        let Some(results) = self.planned.latest() else { return };
        let [heading, list] = inside.layout(&Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]));
        canvas.line(heading, &Rich::new(Role::Dim, "   fate          gain  place"));
        self.cursor.draw(canvas, list, self.listed.len(), focused, |index| {
            let row = &results.rows[self.listed[index]];
            let gain = row.gain.map(|gain| format!("{gain:+}")).unwrap_or_default();
            let left = row.verdict.badge().text(format!("{gain:>5}  "));
            let room = usize::from(inside.width).saturating_sub(left.width() + 3);
            let header = shorten(&row.header, room / 2, Charset::Unicode);
            let function = shorten(&row.function, room.saturating_sub(header.chars().count()), Charset::Unicode);
            left.text(function).text(" ").dim(header).into()
        });
        let (split, all) = (results.count(Verdict::Split), results.rows.len());
        canvas.footnote(inside, Rich::new(Role::Dim, format!("{split} of {all} split")));
    }
}
