//! The keys and the mouse on the machine outliner's screen.

use ratatui::layout::Rect;

use super::running::RUNNING;
use super::state::{Fate, MachineOutliner, Pane};
use super::wording::instructions;
use crate::machine::symbol_name;
use crate::toolchain::{Enable, OutlinerMode, WhyEnabled};
use crate::tui::context::{Context, ScreenId};
use crate::tui::derived::Derived;
use crate::tui::input::{Action, Input, Scope};
use crate::tui::look::Canvas;
use crate::tui::screen::Screen;
use crate::tui::subject::Subject;
use crate::tui::widgets::matches;

impl Screen for MachineOutliner {
    fn tab(&self, _: &Context) -> Option<(&'static str, Action)> {
        Some(("Candidates", Action::Candidates))
    }

    fn scope(&self) -> Scope {
        Scope::MachineOutliner
    }

    fn act(&mut self, cx: &mut Context, action: Action) -> bool {
        match action {
            Action::NextPane | Action::PreviousPane => {
                self.panes.cycle(&[Pane::Groups, Pane::Places, Pane::Code, Pane::Reason], action);
            }
            Action::Left => return self.move_in(Pane::Places, Action::Up),
            Action::Right => return self.move_in(Pane::Places, Action::Down),
            Action::MachineFate => {
                self.fate = match self.fate {
                    None => Some(Fate::Outlined),
                    Some(Fate::Outlined) => Some(Fate::Missed),
                    Some(Fate::Missed) => None,
                };
                self.relist();
            }
            Action::MachineFunction => {
                let current = || Some(symbol_name(cx.document()?, cx.catalog()?.with_symbol(&cx.viewing.function)?));
                self.function = if self.function.is_none() { current() } else { None };
                self.relist();
            }
            Action::EnableOutliner if self.is_enabled_anyway() => {
                cx.say("The outliner has run on all functions already")
            }
            Action::EnableOutliner => {
                self.enable = if self.enable == Enable::Always { Enable::AsByDefault } else { Enable::Always };
            }
            Action::MachineOpen | Action::Follow => self.open_place(cx),
            Action::NextMatch | Action::PreviousMatch => self.find_group(cx, action),
            Action::Copy if let Some(group) = self.chosen().filter(|group| group.instructions.is_ok()) => {
                cx.copy(instructions(group), "the instructions");
            }
            _ if self.chosen().is_none() => return self.reason.step(action),
            _ => return self.move_in(self.panes.focus, action),
        }
        true
    }

    fn act_anywhere(&mut self, cx: &mut Context, action: Action, _: &str) -> bool {
        if action == Action::MachineOutliner {
            // A run that was stopped, or has failed, is tried again.
            if self.run().is_none() && !cx.jobs.is_busy(RUNNING) {
                self.outcome = Derived::default();
            }
            cx.show(ScreenId::of::<Self>());
        }
        action == Action::MachineOutliner
    }

    fn input(&mut self, _: &mut Context, input: Input) {
        match input {
            Input::Wheel(point, action) if let Some(pane) = self.panes.at(point) => _ = self.move_in(pane, action),
            Input::Click(point) if let Some(pane) = self.panes.at(point) => {
                self.panes.focus = pane;
                if pane == Pane::Groups {
                    self.groups.click(point, self.listed.len());
                    self.enter_group();
                }
                self.places.click(point, self.place_count());
            }
            _ => {}
        }
    }

    fn refresh(&mut self, cx: &mut Context) {
        if cx.shows::<Self>() {
            self.refresh_run(cx);
        }
    }

    fn draw(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        self.draw_panes(cx, canvas, area);
    }

    fn hints(&self, _: &Context) -> Vec<Action> {
        use Action::*;
        let enable = (!self.is_enabled_anyway()).then_some(EnableOutliner);
        match self.run() {
            Some(run) if !run.groups.is_empty() => [MachineOpen, MachineFate, MachineFunction]
                .into_iter()
                .chain(enable)
                .chain([NextPane, Search, Back])
                .collect(),
            _ => vec![Back],
        }
    }

    fn subject(&self, cx: &Context) -> Result<Subject, String> {
        Err(format!("Only llc can outline this group. {} shows its place", cx.key(Action::MachineOpen)))
    }
}

impl MachineOutliner {
    fn is_enabled_anyway(&self) -> bool {
        self.run().is_some_and(|run| {
            !matches!(run.mode, OutlinerMode::Default { .. } | OutlinerMode::Enabled(WhyEnabled::Asked))
        })
    }

    fn place_count(&self) -> usize {
        self.chosen().map_or(0, |group| group.occurrences.len())
    }

    fn move_in(&mut self, pane: Pane, action: Action) -> bool {
        match pane {
            Pane::Groups => self.groups.step(action, self.listed.len()).then(|| self.enter_group()).is_some(),
            Pane::Places => self.places.step(action, self.place_count()),
            Pane::Code => self.code.step(action),
            Pane::Reason => self.reason.step(action),
        }
    }

    /// Goes to the next group that has the text in the name of a function or in an instruction.
    fn find_group(&mut self, cx: &mut Context, action: Action) {
        let has = |row: usize| !matches(&self.texts[self.listed[row]], &cx.viewing.search).is_empty();
        if self.groups.find(action, self.listed.len(), has) { self.enter_group() } else { cx.say_no_match() }
    }
}
