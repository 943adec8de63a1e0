//! Which of a screen's panes has the focus, and where each was drawn.

use ratatui::layout::{Position, Rect};

use crate::tui::input::Action;

/// The panes of one screen.
#[derive(Default)]
pub struct Panes<P> {
    /// The one that gets the keys.
    pub focus: P,
    areas: Vec<(P, Rect)>,
}

impl<P: Copy + PartialEq> Panes<P> {
    /// Focuses the next or the previous one of `order`.
    pub fn cycle(&mut self, order: &[P], action: Action) {
        let at = order.iter().position(|&pane| pane == self.focus).unwrap_or(0);
        let step = if action == Action::PreviousPane { order.len() - 1 } else { 1 };
        self.focus = order[(at + step) % order.len()];
    }

    /// Takes a frame's layout, and gives the panes to draw. Zoomed, the focused one has the `whole` area.
    pub fn arrange(
        &mut self,
        layout: impl IntoIterator<Item = (P, Rect)>,
        zoomed: bool,
        whole: Rect,
    ) -> Vec<(P, Rect)> {
        self.areas = if zoomed { vec![(self.focus, whole)] } else { layout.into_iter().collect() };
        self.areas.retain(|(_, area)| !area.is_empty());
        self.areas.clone()
    }

    /// The pane that was drawn at a point.
    pub fn at(&self, point: Position) -> Option<P> {
        self.areas.iter().find(|(_, area)| area.contains(point)).map(|&(pane, _)| pane)
    }
}
