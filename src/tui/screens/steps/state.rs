//! The state of the Steps screen.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::scene::{Scene, SceneOptions};
use super::walk::Walk;
use crate::tui::context::{Context, RevisionId, ScreenId};
use crate::tui::derived::{ByAddress, Derived};
use crate::tui::widgets::{CodePane, Cursor, GraphPane, Panes, TextPane};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Pane {
    Phases,
    /// The caller.
    #[default]
    Left,
    /// The new function.
    Right,
    Notes,
    State,
}

#[derive(Default)]
pub struct FunctionPane {
    pub(super) code: CodePane,
    pub(super) graph: GraphPane,
}

/// A phase, as it is found again in another recording.
#[derive(Clone, Copy)]
pub struct NamedPhase {
    pub name: &'static str,
    /// How many phases of that name come before it.
    pub nth: usize,
}

/// The state of the screen.
#[derive(Default)]
pub struct Steps {
    /// The screen whose subject is stepped through.
    pub(super) origin: Option<ScreenId>,
    /// The revision that the walk is of, as long as the subject is the same.
    pub(super) recorded_in: Option<RevisionId>,
    /// It stays in view while the next one is recorded.
    pub(super) walk: Option<Arc<Walk>>,
    /// Why there is no walk.
    pub(super) obstacle: String,
    /// The phase in view.
    pub(super) phase: Option<NamedPhase>,
    pub(super) phases: Cursor,
    /// Which of the callers is on the left, counted round.
    pub(super) caller: usize,
    /// What the scenes were printed from.
    pub(super) printed: Derived<(ByAddress<Walk>, SceneOptions)>,
    /// The scenes near the phase in view, by the index of their step.
    pub(super) scenes: BTreeMap<usize, Arc<Scene>>,
    pub(super) scene: Option<Arc<Scene>>,
    pub(super) panes: Panes<Pane>,
    pub(super) sides: [FunctionPane; 2],
    pub(super) as_graphs: bool,
    /// The names of the value that is followed from phase to phase.
    pub(super) followed: Vec<String>,
    pub(super) notes: TextPane,
    pub(super) state: TextPane,
}

impl Steps {
    /// The walk, if it is up to date.
    pub(super) fn current(&self, cx: &Context) -> Option<&Arc<Walk>> {
        self.walk.as_ref().filter(|_| self.recorded_in == Some(cx.revision()))
    }

    /// Drops the walk, and says why in its place. The next walk resumes at the same phase.
    pub(super) fn obstruct(&mut self, reason: impl Into<String>) {
        (self.walk, self.scene, self.obstacle) = (None, None, reason.into());
        (self.printed, self.scenes) = Default::default();
    }

    /// The index of the side that the keys go to.
    pub(super) fn side(&self) -> usize {
        let has_right = self.scene.as_ref().is_some_and(|scene| scene.pages.len() > 1);
        usize::from(self.panes.focus == Pane::Right && has_right)
    }
}
