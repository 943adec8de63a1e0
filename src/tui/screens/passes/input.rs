//! What the router sees of the Passes screen: its keys and the mouse.

use ratatui::layout::Rect;

use super::state::{Pane, Passes};
use crate::pair::Side;
use crate::tui::context::{Context, on};
use crate::tui::input::{Action, Input, Scope};
use crate::tui::layers::{Item, Picker};
use crate::tui::look::Canvas;
use crate::tui::screen::Screen;
use crate::tui::subject::Subject;
use crate::tui::widgets::matches;
use crate::wording::counted;

impl Screen for Passes {
    fn tab(&self, _: &Context) -> Option<(&'static str, Action)> {
        None
    }

    fn is_for_logs(&self) -> bool {
        true
    }

    fn scope(&self) -> Scope {
        Scope::Passes
    }

    fn act(&mut self, cx: &mut Context, action: Action) -> bool {
        use Action::*;
        match action {
            NextPhase | PreviousPhase => self.next_step(cx, action),
            NextFunction => return self.move_in(Pane::Functions, Down),
            PreviousFunction => return self.move_in(Pane::Functions, Up),
            Function => self.pick_function(cx, "Functions", |this, _, index| this.choose_function(index)),
            Against | Compare => self.pick_function(cx, "Compare this function with", Self::compare_with),
            Origin | Why => self.trace_instruction(cx),
            Problems if cx.load_state.build.is_none() => self.go_to_fault(cx),
            Messages => self.list_messages(cx),
            IdlePasses => {
                self.shows_idle = !self.shows_idle;
                self.list_steps(self.step().unwrap_or(0));
            }
            NextPane | PreviousPane => {
                let lists = [Pane::Functions, Pane::Passes].into_iter();
                self.panes
                    .cycle(&Vec::from_iter(lists.chain(self.view.sides().iter().copied().map(Pane::Side))), action);
            }
            DiffGraphs => {
                self.view.as_graphs = !self.view.as_graphs;
                self.panes.focus =
                    if let Pane::Side(_) = self.panes.focus { Pane::default() } else { self.panes.focus };
            }
            Follow if self.panes.focus == Pane::Functions => self.panes.focus = Pane::Passes,
            Follow => self.panes.focus = Pane::default(),
            NextBlock | PreviousBlock if self.view.next_change(action) => {}
            NextBlock | PreviousBlock => cx.say("This pass has made no other change in that direction"),
            NextMatch | PreviousMatch => self.next_match(cx, action),
            Copy => self.view.line().into_iter().for_each(|line| cx.copy(line, "the line")),
            Explore | Steps | Candidates | Diff | Policy | Export | Save | Write | Undo | Redo | Goto | Blame => {
                cx.say(Self::refusal(cx));
            }
            Back if !cx.viewing.zoomed && cx.viewing.search.is_empty() => self.panes.focus = Pane::Passes,
            _ => return self.move_in(self.panes.focus, action) || self.view.act(self.side(), action),
        }
        true
    }

    fn act_anywhere(&mut self, cx: &mut Context, action: Action, argument: &str) -> bool {
        match (action, self.contents.as_ref().map(|contents| contents.position(argument))) {
            (Action::Function, Some(Ok(index))) => self.choose_function(index),
            (Action::Against, Some(Ok(index))) => self.compare_with(cx, index),
            (Action::Function | Action::Against, Some(Err(error))) => cx.fail(error.to_string()),
            (Action::Write, _) => cx.say(Self::refusal(cx)),
            _ => return false,
        }
        true
    }

    fn input(&mut self, _: &mut Context, input: Input) {
        match input {
            Input::Wheel(point, action) => match self.panes.at(point) {
                Some(Pane::Side(side)) => self.view.wheel(side, action),
                Some(list) => _ = self.move_in(list, action),
                None => {}
            },
            Input::Click(point) if let Some(pane) = self.panes.at(point) => {
                self.panes.focus = pane;
                match pane {
                    Pane::Functions => self.functions.click(point, self.count(pane)),
                    Pane::Passes => self.steps.click(point, self.count(pane)),
                    Pane::Side(side) => self.view.click(side, point),
                }
            }
            Input::Drag(point) => self.view.drag(self.side(), point),
            _ => {}
        }
    }

    fn refresh(&mut self, cx: &mut Context) {
        self.refresh_walk(cx);
        self.refresh_pages(cx);
    }

    fn draw(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        self.draw_panes(cx, canvas, area);
    }

    fn hints(&self, _: &Context) -> Vec<Action> {
        use Action::*;
        let fault = self.walk.as_ref().and_then(|walk| walk.first_broken()).map(|_| Problems);
        let others = [NextPhase, PreviousPhase, Function, Origin, Against, DiffGraphs, NextBlock, IdlePasses, NextPane];
        fault.into_iter().chain(others).collect()
    }

    fn subject(&self, cx: &Context) -> Result<Subject, String> {
        Err(Self::refusal(cx))
    }
}

impl Passes {
    fn side(&self) -> Side {
        if let Pane::Side(side) = self.panes.focus { side } else { Side::After }
    }

    /// How many entries a list has.
    fn count(&self, pane: Pane) -> usize {
        match pane {
            Pane::Functions => self.contents.as_ref().map_or(0, |contents| contents.functions.len()),
            Pane::Passes | Pane::Side(_) => self.walk.as_ref().map_or(0, |walk| walk.listed.len()),
        }
    }

    fn move_in(&mut self, pane: Pane, action: Action) -> bool {
        let count = self.count(pane);
        let has_moved = match pane {
            Pane::Functions => self.functions.step(action, count),
            Pane::Passes => self.steps.step(action, count),
            Pane::Side(_) => false,
        };
        self.is_steered |= has_moved;
        has_moved
    }

    fn next_step(&mut self, cx: &mut Context, action: Action) {
        let (from, is_next) = (self.steps.at, action == Action::NextPhase);
        self.move_in(Pane::Passes, if is_next { Action::Down } else { Action::Up });
        if self.steps.at == from {
            cx.say(if is_next { "No later pass has changed this function" } else { "This is the first dump" });
        }
    }

    fn pick_function(&self, cx: &mut Context, title: &str, pick: fn(&mut Self, &mut Context, usize)) {
        let Some(contents) = &self.contents else { return };
        let item =
            |index: usize| Item::new(contents.title(index), counted(contents.functions[index].dumps, "dump"), index);
        cx.open(Picker::new(title, (0..contents.functions.len()).map(item).collect(), on(pick)));
    }

    /// Searches the pane that has the focus, going round the end.
    fn next_match(&mut self, cx: &mut Context, action: Action) {
        let (Some(contents), Some(walk), search) = (&self.contents, &self.walk, &cx.viewing.search) else { return };
        let (count, has_match) = (self.count(self.panes.focus), |text: &str| !matches(text, search).is_empty());

        let is_found = match self.panes.focus {
            Pane::Functions => self.functions.find(action, count, |index| has_match(&contents.title(index))),
            Pane::Passes => {
                self.steps.find(action, count, |index| has_match(&walk.history.steps[walk.listed[index]].full_title()))
            }
            Pane::Side(_) => self.view.next_match(search, action),
        };
        if !is_found {
            cx.say_no_match();
        }
    }
}
