//! What the Origins screen makes of each action and of the mouse.

use ratatui::layout::Rect;

use super::state::{Grouping, Origins, Rows};
use super::totalling::TOTALS;
use crate::analysis::Sources;
use crate::ir::Inst;
use crate::origins::{OriginTotal, Totals};
use crate::tui::context::{Context, ScreenId};
use crate::tui::derived::Derived;
use crate::tui::input::{Action, Input, Scope};
use crate::tui::look::Canvas;
use crate::tui::screen::Screen;
use crate::tui::screens::candidates::Candidates;
use crate::tui::screens::explore::Explore;
use crate::tui::subject::Subject;
use crate::tui::widgets::{Cursor, matches};
use crate::workspace::{SavedScreen, SavedSession};

impl Screen for Origins {
    fn tab(&self, cx: &Context) -> Option<(&'static str, Action)> {
        cx.shows::<Self>().then_some(("Origins", Action::Origins))
    }

    fn scope(&self) -> Scope {
        Scope::Origins
    }

    fn act(&mut self, cx: &mut Context, action: Action) -> bool {
        let Some(results) = self.results.clone() else { return false };
        let (totals, is_current) = (&results.totals, results.revision == cx.revision());
        let (rows, chosen) = (self.rows(totals), self.chosen(totals).filter(|_| is_current));
        match action {
            Action::OriginTotals => self.next_grouping(cx, totals),
            Action::Follow if matches!(rows, Rows::Shares([_, ..])) => {
                self.opened = Some(std::mem::take(&mut self.cursor).at);
            }
            Action::Back if cx.viewing.search.is_empty() && self.opened.is_some() => {
                self.cursor.at = self.opened.take().unwrap_or(0);
            }
            Action::Follow => chosen.into_iter().for_each(|total| show_code(cx, totals, total)),
            Action::OriginGroup if let Some(member) = chosen.and_then(|total| totals.members(total).next()) => {
                cx.send(move |candidates: &mut Candidates, cx| candidates.show_group_at(cx, member));
            }
            Action::NextMatch | Action::PreviousMatch => self.find(cx, &rows, action),
            Action::Copy if let Some(total) = chosen => cx.copy(total.origin.title(usize::MAX), "the origin"),
            _ => return self.cursor.step(action, rows.count()),
        }
        true
    }

    fn act_anywhere(&mut self, cx: &mut Context, action: Action, _: &str) -> bool {
        if action == Action::Origins {
            cx.show(ScreenId::of::<Self>());
            // A search that was stopped starts again.
            if !cx.jobs.is_busy(TOTALS) && self.results.as_ref().is_none_or(|it| it.revision != cx.revision()) {
                self.asked = Derived::default();
            }
        }
        action == Action::Origins
    }

    fn input(&mut self, _: &mut Context, input: Input) {
        let count = self.results.as_ref().map_or(0, |results| self.rows(&results.totals).count());
        match input {
            Input::Wheel(_, action) => _ = self.cursor.step(action, count),
            Input::Click(point) => self.cursor.click(point, count),
            _ => {}
        }
    }

    fn refresh(&mut self, cx: &mut Context) {
        self.refresh_totals(cx);
    }

    fn remember(&self, _: &Context, saved: &mut SavedSession, is_in_view: bool) {
        if is_in_view {
            saved.screen = SavedScreen::Origins;
        }
    }

    fn resume(&mut self, cx: &mut Context, saved: &SavedSession) {
        if saved.screen == SavedScreen::Origins {
            cx.act(Action::Origins);
        }
    }

    fn draw(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        self.draw_panes(cx, canvas, area);
    }

    fn hints(&self, _: &Context) -> Vec<Action> {
        vec![Action::Follow, Action::OriginTotals, Action::OriginGroup, Action::Search, Action::Back]
    }

    fn subject(&self, cx: &Context) -> Result<Subject, String> {
        Err(format!("Choose a group first; {} shows this origin's best", cx.key(Action::OriginGroup)))
    }
}

impl Origins {
    fn next_grouping(&mut self, cx: &mut Context, totals: &Totals) {
        self.grouping = match self.grouping {
            Grouping::Origin if !totals.files.is_empty() => Grouping::File,
            Grouping::Origin | Grouping::File if !totals.crates.is_empty() => Grouping::Crate,
            Grouping::Origin => return cx.say("Without debug info, the files are not known. Compile with -g"),
            _ => Grouping::Origin,
        };
        (self.opened, self.cursor) = (None, Cursor::default());
    }

    fn find(&mut self, cx: &mut Context, rows: &Rows, action: Action) {
        let text = |index: usize| match rows {
            Rows::Origins(origins) => origins[index].origin.title(usize::MAX),
            Rows::Shares(shares) => shares[index].name.clone(),
        };
        if !self.cursor.find(action, rows.count(), |at| !matches(&text(at), &cx.viewing.search).is_empty()) {
            cx.say_no_match();
        }
    }
}

/// Opens the first member of an origin's best group, with the origin's source beside it.
fn show_code(cx: &mut Context, totals: &Totals, total: &OriginTotal) {
    let Some(member) = totals.members(total).next().map(|member| totals.survey.window(member)) else { return };
    let (global, first) = (member.body.global, member.first());
    let Some(place) = total.origin.place.clone() else {
        return cx.send(move |explore: &mut Explore, cx| explore.jump_to_code(cx, global, Some(first)));
    };
    // The first instructions of a member may still belong to the code before.
    let mut sources = Sources::new(totals.survey.document());
    let is_there = |inst: &Inst| {
        let frames = member.function()[*inst].location.map(|location| sources.frames(location)).unwrap_or_default();
        frames.iter().any(|frame| frame.function.file == place.file && frame.function.line == place.line)
    };
    let inst = member.insts().iter().copied().find(is_there).unwrap_or(first);
    cx.send(move |explore: &mut Explore, cx| {
        explore.jump_to_source(cx, global, inst, place.file.to_path_buf(), place.line)
    });
}
