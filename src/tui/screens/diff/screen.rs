//! What the router sees of the Diff screen.

use ratatui::layout::Rect;

use super::view::{Diff, Pane};
use crate::tui::context::{Context, ScreenId};
use crate::tui::input::{Action, Input, Scope};
use crate::tui::look::Canvas;
use crate::tui::screen::Screen;
use crate::tui::subject::Subject;

impl Screen for Diff {
    fn tab(&self, cx: &Context) -> Option<(&'static str, Action)> {
        (cx.options.before.is_some() || self.comparison.is_some()).then_some(("Diff", Action::Diff))
    }

    fn scope(&self) -> Scope {
        Scope::Diff
    }

    fn act(&mut self, cx: &mut Context, action: Action) -> bool {
        match action {
            Action::Back if cx.viewing.zoomed || !cx.viewing.search.is_empty() => return false,
            Action::Back => match self.origin {
                Some(origin) => {
                    self.close(cx);
                    cx.show(origin);
                }
                None => self.panes.focus = Pane::List,
            },
            Action::Accept if self.run.is_some() => self.accept_run(cx),
            Action::Remarks if self.run.is_some() => self.list_remarks_of_run(cx),
            _ => return self.act_in_view(cx, action),
        }
        true
    }

    fn act_anywhere(&mut self, cx: &mut Context, action: Action, argument: &str) -> bool {
        match action {
            Action::Diff if self.tab(cx).is_some() => cx.show(ScreenId::of::<Self>()),
            Action::Diff => cx.say("There is nothing to compare with; start with `irx-tui BEFORE AFTER`"),
            Action::Function if cx.shows::<Self>() => self.choose_named(cx, argument),
            Action::Opt if argument.is_empty() => self.ask_pipeline(cx),
            Action::Opt => self.run_pipeline(cx, argument.into()),
            _ => return false,
        }
        true
    }

    fn input(&mut self, _: &mut Context, input: Input) {
        self.pointer(input);
    }

    fn refresh(&mut self, cx: &mut Context) {
        self.refresh_run(cx);
        self.refresh_files(cx);
        self.refresh_page(cx);
    }

    fn file_changed(&mut self, cx: &mut Context) {
        self.read_before(cx);
    }

    fn draw(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        self.draw_panes(cx, canvas, area);
    }

    fn hints(&self, _: &Context) -> Vec<Action> {
        use Action::*;
        let has_discrepancy = self.outcomes.iter().flat_map(|all| all.values()).any(|it| it.discrepancy().is_some());
        let layout = if self.view.as_graphs { DiffDetail } else { DiffColumns };
        let remarks = self.run.as_ref().filter(|run| !run.remarks.is_empty()).map(|_| Remarks);
        let accept = self.run.as_ref().filter(|run| run.is_valid).map(|_| Accept);
        let hints =
            [self.origin.map(|_| Back), has_discrepancy.then_some(Problems), remarks, accept].into_iter().flatten();
        hints.chain([NextBlock, NextFunction, DiffGraphs, Follow, layout, Function, NextPane, Zoom]).collect()
    }

    fn subject(&self, cx: &Context) -> Result<Subject, String> {
        Err(format!("Mark a region on the Explore screen ({}) first", cx.key(Action::Explore)))
    }
}
