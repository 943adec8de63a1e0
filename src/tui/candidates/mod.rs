//! The Candidates screen: the groups of similar code, and what the outliner makes of them.

use ratatui::layout::Rect;

use super::app::{App, Screen};
use super::input::Action;
use super::layers::Input;
use super::look::Canvas;
use crate::ir::{Block, Inst};

/// The state of the screen.
#[derive(Default)]
pub struct Candidates {}

impl App {
    pub(super) fn show_candidates(&mut self) {
        self.show(Screen::Candidates);
    }

    /// Carries out an action if it means something here, and says whether it does.
    pub(super) fn candidates_act(&mut self, _: Action) -> bool {
        false
    }

    /// Takes a click, a drag or a notch of the wheel.
    pub(super) fn candidates_pointer(&mut self, _: Input) {}

    /// Notes that the module is another: reloaded, edited, undone or redone.
    pub(super) fn candidates_revised(&mut self) {
        self.candidates = Candidates::default();
    }

    /// What is most worth doing now.
    pub(super) fn candidates_hints(&self) -> Vec<Action> {
        vec![Action::Back]
    }

    /// The blocks of the function in view where candidates lie.
    pub(super) fn candidate_blocks(&self) -> Vec<Block> {
        Vec::new()
    }

    /// The sign in the gutter of each instruction of the function in view.
    pub(super) fn candidate_signs(&self) -> impl Fn(Inst) -> &'static str + use<> {
        |_| ""
    }

    pub(super) fn draw_candidates(&mut self, canvas: &mut Canvas, area: Rect) {
        canvas.pane(area, "Candidates", true);
    }
}
