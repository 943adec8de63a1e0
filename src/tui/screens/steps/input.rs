//! The keys and the mouse on the Steps screen.

use ratatui::layout::Rect;

use super::state::{FunctionPane, Pane, Steps};
use crate::syntax::Document;
use crate::toolchain::Content;
use crate::trace::{Severity, Step, Validity};
use crate::tui::context::{Context, ScreenId, on};
use crate::tui::files;
use crate::tui::input::{Action, Input, Scope};
use crate::tui::jobs::Lane;
use crate::tui::layers::Prompt;
use crate::tui::look::Canvas;
use crate::tui::screen::Screen;
use crate::tui::subject::Subject;
use crate::tui::widgets::GraphPane;
use crate::workspace::{RowKind, SavedSession, names, references};

impl Screen for Steps {
    fn tab(&self, _: &Context) -> Option<(&'static str, Action)> {
        Some(("Steps", Action::Steps))
    }

    fn scope(&self) -> Scope {
        Scope::Steps
    }

    fn act(&mut self, cx: &mut Context, action: Action) -> bool {
        match action {
            Action::NextPhase | Action::PreviousPhase => return self.pass_to_busy_phase(cx, action),
            Action::NextPane | Action::PreviousPane => {
                self.panes.cycle(&[Pane::Phases, Pane::Left, Pane::Right, Pane::Notes, Pane::State], action);
            }
            Action::StepGraphs => {
                self.as_graphs = !self.as_graphs;
                self.sides.iter_mut().for_each(|side| side.graph = GraphPane::default());
                self.lay_out_graphs(cx);
            }
            Action::StepFunction => self.caller += 1,
            Action::Problems if self.walk.is_some() => self.next_faulty_phase(cx),
            Action::Accept => self.accept_walk(cx),
            Action::Back if cx.viewing.zoomed || !cx.viewing.search.is_empty() => return false,
            Action::Back if let Some(origin) = self.origin => cx.show(origin),
            Action::NextMatch | Action::PreviousMatch | Action::Copy | Action::Follow => self.read_side(cx, action),
            _ => return self.move_in(cx, self.panes.focus, action),
        }
        true
    }

    fn act_anywhere(&mut self, cx: &mut Context, action: Action, argument: &str) -> bool {
        match action {
            Action::Steps if self.current(cx).is_some() => cx.show(ScreenId::of::<Self>()),
            Action::Write if cx.shows::<Self>() => self.write_result(cx, argument),
            _ => return false,
        }
        true
    }

    fn input(&mut self, cx: &mut Context, input: Input) {
        let (Some(walk), Some(scene)) = (&self.walk, self.scene.clone()) else { return };
        match input {
            Input::Wheel(point, action) => match self.panes.at(point) {
                Some(pane @ (Pane::Left | Pane::Right)) if self.as_graphs => {
                    self.sides[usize::from(pane == Pane::Right)].graph.wheel(action);
                }
                Some(Pane::Phases) => _ = self.move_in(cx, Pane::Phases, action),
                Some(pane) => (0..3).for_each(|_| _ = self.move_in(cx, pane, action)),
                None => {}
            },
            Input::Click(point) if let Some(pane) = self.panes.at(point) => {
                self.panes.focus = pane;
                if pane == Pane::Phases {
                    self.phases.click(point, walk.steps.len());
                    return self.show_phase(cx);
                }
                let index = usize::from(pane == Pane::Right);
                let Some(page) = scene.pages.get(index).filter(|_| matches!(pane, Pane::Left | Pane::Right)) else {
                    return;
                };
                let FunctionPane { code, graph } = &mut self.sides[index];
                if !self.as_graphs {
                    code.click(point, &page.listing);
                } else if let Some(block) = graph.click(point).filter(|&it| page.listing.row_of_block(it).is_some()) {
                    code.reveal(page.listing.rows_of_block(block));
                }
                self.followed = code.value(&page.listing).map(|name| names::with_derived(&name)).unwrap_or_default();
            }
            Input::Drag(point) => self.sides[self.side()].graph.drag(point),
            _ => {}
        }
    }

    fn refresh(&mut self, cx: &mut Context) {
        if cx.shows::<Self>() && self.printed.key().is_some_and(|(_, view)| *view != self.view(cx)) {
            self.show_phase(cx);
        }
    }

    fn opened_from(&self) -> Option<ScreenId> {
        self.origin
    }

    fn remember(&self, cx: &Context, saved: &mut SavedSession, _: bool) {
        saved.phase = self.phase.filter(|_| cx.shows::<Self>()).map(|phase| phase.name.into());
    }

    fn draw(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        self.draw_panes(cx, canvas, area);
    }

    fn hints(&self, _: &Context) -> Vec<Action> {
        use Action::*;
        let mut hints = vec![
            NextPhase,
            PreviousPhase,
            Accept,
            Write,
            StepGraphs,
            NextBlock,
            NextPane,
            Compare,
            Measure,
            Export,
            Back,
        ];
        if self.walk.as_ref().is_some_and(|walk| walk.has_several_hosts) {
            hints.insert(5, StepFunction);
        }
        if self.walk.iter().flat_map(|walk| &walk.steps).any(|step| !step.llvm_errs.is_empty()) {
            hints.insert(2, Problems);
        }
        hints
    }

    fn subject(&self, cx: &Context) -> Result<Subject, String> {
        self.current(cx).map(|walk| walk.subject.clone()).ok_or_else(|| "Step through a transformation first".into())
    }
}

impl Steps {
    /// Goes to the next or the previous phase that does something. The list of phases leads to the others.
    fn pass_to_busy_phase(&mut self, cx: &mut Context, action: Action) -> bool {
        let (Some(walk), at) = (self.walk.clone(), self.phases.at) else { return false };
        let next = if action == Action::NextPhase { walk.busy_after(at).next() } else { walk.busy_before(at).next() };
        if let Some(next) = next {
            self.phases.at = next;
            self.show_phase(cx);
        }
        true
    }

    /// Goes round the phases that LLVM gets wrong or whose results do not verify, the gravest first.
    fn next_faulty_phase(&mut self, cx: &mut Context) {
        let (Some(walk), from) = (self.walk.clone(), self.phases.at) else { return };
        let find = move |_: &_| {
            let severity = |step: &Step| match step.validity() {
                Validity::Broken(_) => Some(Severity::InvalidIr),
                _ => step.llvm_errs.first().map(|error| error.severity),
            };
            let mut faulty: Vec<_> =
                walk.steps.iter().zip(0..).filter_map(|(step, index)| Some((severity(step)?, index))).collect();
            faulty.sort_unstable();
            let next = faulty.iter().skip_while(|&&(_, index)| index != from).nth(1).or(faulty.first());
            Ok(next.map(|&(_, index)| index).or(walk.result.is_err().then_some(walk.steps.len() - 1)))
        };
        cx.spawn_for(Lane::QUERY, "verifying the phases", find, |this: &mut Self, cx, found| {
            let Some(index) = found else {
                return cx.say("Every phase verifies, and none is known to go wrong in LLVM");
            };
            this.phases.at = index;
            this.show_phase(cx);
        });
    }

    fn read_side(&mut self, cx: &mut Context, action: Action) {
        let (index, Some(scene)) = (self.side(), self.scene.clone()) else { return };
        let (Some(page), code) = (scene.pages.get(index), &mut self.sides[index].code) else { return };
        match action {
            Action::Copy => cx.copy(page.text(), &page.title),
            Action::Follow => {
                let faulty = page.listing.rows().iter().position(|row| row.kind == RowKind::Error);
                let defined = || references::definition(&page.listing, &code.chosen(&page.listing)?);
                defined().or(faulty).inspect(|&row| code.go(row));
            }
            _ if code.find(&page.listing, &cx.viewing.search, code.row(), action) => {}
            _ => cx.fail(format!("\"{}\" is not in {}", cx.viewing.search, page.title)),
        }
    }

    fn move_in(&mut self, cx: &mut Context, pane: Pane, action: Action) -> bool {
        let (Some(walk), Some(scene)) = (&self.walk, self.scene.clone()) else { return false };
        let index = match pane {
            Pane::Notes => return self.notes.step(action),
            Pane::State => return self.state.step(action),
            Pane::Phases => {
                let moved = self.phases.step(action, walk.steps.len());
                if self.phases.at != scene.index {
                    self.show_phase(cx);
                }
                return moved;
            }
            Pane::Left => 0,
            Pane::Right => 1,
        };
        let (Some(page), FunctionPane { code, graph }) = (scene.pages.get(index), &mut self.sides[index]) else {
            return false;
        };
        let listing = &page.listing;
        let block = code.block(listing).or(listing.blocks().next()).filter(|_| self.as_graphs);
        if matches!(action, Action::NextBlock | Action::PreviousBlock) {
            code.go(page.next_change(code.row(), action));
        } else if let Some(block) = block.and_then(|block| graph.step(action, block)) {
            // An exit that has stayed in the caller has a box, but no rows.
            listing.row_of_block(block).inspect(|_| code.reveal(listing.rows_of_block(block)));
        } else if !code.step(action, listing) {
            return false;
        }
        self.followed = code.value(listing).map(|name| names::with_derived(&name)).unwrap_or_default();
        true
    }

    /// Writes the module that the walk ends in to `path`, which is asked for if it is empty.
    fn write_result(&self, cx: &mut Context, path: &str) {
        let write = |this: &mut Self, cx: &mut Context, path: String| match this.result(cx) {
            Some(result) => files::write_file(cx, &path, Content::Module, move |out| result.write(out)),
            None => cx.fail("There is no result to write"),
        };
        if path.is_empty() && self.result(cx).is_some() {
            cx.open(Prompt::new("Write the result to", cx.options.suggested_path("out.ll"), on(write)));
        } else {
            on(write)(cx, path.into());
        }
    }

    fn result(&self, cx: &Context) -> Option<Document> {
        Some(self.current(cx)?.result.as_ref().ok()?.document.clone())
    }

    fn accept_walk(&mut self, cx: &mut Context) {
        let Some(walk) = self.current(cx) else { return cx.fail("There is no result to accept") };
        match walk.result.clone() {
            Ok(result) => files::accept_result(cx, walk.subject.transform.title(), move |_| Ok(result)),
            Err(reason) => cx.fail(reason),
        }
    }
}
