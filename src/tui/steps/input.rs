//! The keys and the mouse on the Steps screen.

use super::{Pane, Side, Subject};
use crate::trace::{Step, Verdict};
use crate::tui::app::App;
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::layers::{Input, Prompt};
use crate::tui::widgets::GraphPane;
use crate::workspace::{RowKind, names, references};

impl App {
    /// Carries out an action if it means something here, and says whether it does.
    pub(in crate::tui) fn steps_act(&mut self, action: Action) -> bool {
        let steps = &mut self.steps;
        match action {
            Action::NextPhase => return self.move_in_steps(Pane::Phases, Action::Down),
            Action::PreviousPhase => return self.move_in_steps(Pane::Phases, Action::Up),
            Action::NextPane | Action::PreviousPane => {
                steps.panes.cycle(&[Pane::Phases, Pane::Left, Pane::Right, Pane::Notes, Pane::State], action);
            }
            Action::StepGraphs => {
                steps.as_graphs = !steps.as_graphs;
                steps.sides.iter_mut().for_each(|side| side.graph = GraphPane::default());
                self.lay_out_graphs();
            }
            Action::StepFunction => {
                steps.view.caller += 1;
                self.drop_scenes();
                self.show_phase();
            }
            Action::Problems if steps.walk.is_some() => self.next_faulty_phase(),
            Action::Accept => self.accept_walk(),
            Action::Back if self.zoomed || !self.search.is_empty() => return false,
            Action::Back if steps.subject == Subject::Group => self.show_candidates(),
            Action::Search => self.open(Prompt::new("/", "", |app, text| {
                app.search = text.into();
                app.act(Action::NextMatch);
            })),
            Action::NextMatch | Action::PreviousMatch | Action::Copy | Action::Follow => self.read_side(action),
            _ => return self.move_in_steps(self.steps.panes.focus, action),
        }
        true
    }

    /// Goes round to the next phase that LLVM gets wrong, or whose result does not verify.
    fn next_faulty_phase(&mut self) {
        let (Some(walk), from) = (self.steps.walk.clone(), self.steps.phases.at) else { return };
        let find = move |_: &_| {
            let is_faulty = |step: &Step| !step.llvm_errs.is_empty() || matches!(step.verdict(), Verdict::Broken(_));
            let count = walk.steps.len();
            let found = (1..=count).map(|step| (from + step) % count).find(|&index| is_faulty(&walk.steps[index]));
            Ok(found.or(walk.result.is_err().then_some(count - 1)))
        };
        self.spawn(Lane::Query, "verifying the phases", find, |app, found| {
            let Some(index) = found else {
                return app.say("Every phase verifies, and none is known to go wrong in LLVM");
            };
            app.steps.phases.at = index;
            app.show_phase();
        });
    }

    fn read_side(&mut self, action: Action) {
        let (index, Some(scene)) = (self.steps.side(), self.steps.scene.clone()) else { return };
        let (Some(page), code) = (scene.pages.get(index), &mut self.steps.sides[index].code) else { return };
        match action {
            Action::Copy => self.copy(page.text(), &page.title),
            Action::Follow => {
                let faulty = page.listing.rows().iter().position(|row| row.kind == RowKind::Error);
                let defined = || references::definition(&page.listing, &code.chosen(&page.listing)?);
                defined().or(faulty).inspect(|&row| code.go(row));
            }
            _ if code.find(&page.listing, &self.search, code.row(), action) => {}
            _ => self.fail(format!("\"{}\" is not in {}", self.search, page.title)),
        }
    }

    fn move_in_steps(&mut self, pane: Pane, action: Action) -> bool {
        let steps = &mut self.steps;
        let (Some(walk), Some(scene)) = (&steps.walk, steps.scene.clone()) else { return false };
        let index = match pane {
            Pane::Notes => return steps.notes.step(action),
            Pane::State => return steps.state.step(action),
            Pane::Phases => {
                let moved = steps.phases.step(action, walk.steps.len());
                if steps.phases.at != scene.index {
                    self.show_phase();
                }
                return moved;
            }
            Pane::Left => 0,
            Pane::Right => 1,
        };
        let (Some(page), Side { code, graph }) = (scene.pages.get(index), &mut steps.sides[index]) else {
            return false;
        };
        let listing = &page.listing;
        let block = code.block(listing).or(listing.blocks().next()).filter(|_| steps.as_graphs);
        if matches!(action, Action::NextBlock | Action::PreviousBlock) {
            code.go(page.next_change(code.row(), action));
        } else if let Some(block) = block.and_then(|block| graph.step(action, block)) {
            code.reveal(listing.rows_of_block(block));
        } else if !code.step(action, listing) {
            return false;
        }
        steps.followed = code.value(listing).map(|name| names::with_derived(&name)).unwrap_or_default();
        true
    }

    /// Takes a click, a drag or a notch of the wheel.
    pub(in crate::tui) fn steps_pointer(&mut self, input: Input) {
        let steps = &mut self.steps;
        let (Some(walk), Some(scene)) = (&steps.walk, steps.scene.clone()) else { return };
        match input {
            Input::Wheel(point, action) => match steps.panes.at(point) {
                Some(pane @ (Pane::Left | Pane::Right)) if steps.as_graphs => {
                    steps.sides[usize::from(pane == Pane::Right)].graph.wheel(action);
                }
                Some(Pane::Phases) => _ = self.move_in_steps(Pane::Phases, action),
                Some(pane) => (0..3).for_each(|_| _ = self.move_in_steps(pane, action)),
                None => {}
            },
            Input::Click(point) if let Some(pane) = steps.panes.at(point) => {
                steps.panes.focus = pane;
                if pane == Pane::Phases {
                    steps.phases.click(point, walk.steps.len());
                    return self.show_phase();
                }
                let index = usize::from(pane == Pane::Right);
                let Some(page) = scene.pages.get(index).filter(|_| matches!(pane, Pane::Left | Pane::Right)) else {
                    return;
                };
                let Side { code, graph } = &mut steps.sides[index];
                if !steps.as_graphs {
                    code.click(point, &page.listing);
                } else if let Some(block) = graph.click(point) {
                    code.reveal(page.listing.rows_of_block(block));
                }
                steps.followed = code.value(&page.listing).map(|name| names::with_derived(&name)).unwrap_or_default();
            }
            Input::Drag(point) => steps.sides[steps.side()].graph.drag(point),
            _ => {}
        }
    }

    fn accept_walk(&mut self) {
        let Some(walk) = self.steps.current() else { return self.fail("There is no result to accept") };
        match walk.result.clone() {
            Ok(result) => self.accept(walk.title.clone(), move || Ok(result)),
            Err(reason) => self.fail(reason),
        }
    }

    /// What is most worth doing now.
    pub(in crate::tui) fn steps_hints(&self) -> Vec<Action> {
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
        if self.steps.subject == Subject::Group {
            hints.insert(5, StepFunction);
        }
        if self.steps.walk.iter().flat_map(|walk| &walk.steps).any(|step| !step.llvm_errs.is_empty()) {
            hints.insert(2, Problems);
        }
        hints
    }
}
