//! The Steps screen: a transformation, phase by phase.

mod draw;
mod input;
mod scene;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::scene::{Scene, View};
use super::app::{App, Screen};
use super::jobs::{Control, Lane};
use super::widgets::{CodePane, Cursor, GraphPane, Panes, TextPane};
use crate::syntax::Document;
use crate::trace::Step;
use crate::workspace::{Excerpt, names};

/// How many scenes on either side of the one in view are kept.
const KEPT: usize = 16;

/// A transformation that was recorded.
pub struct Walk {
    /// What it does, as in "extract @scan.loop".
    pub title: String,
    /// Its phases, of which there is at least one.
    pub steps: Vec<Step>,
    /// The ranges that it starts from, unless it takes whole blocks.
    pub ranges: Vec<Excerpt>,
    /// The module that it gives, or why that is not to be used.
    pub result: Result<Document, String>,
}

/// What is stepped through.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Subject {
    /// The extraction of the marks.
    #[default]
    Region,
    /// The outlining of a group.
    Group,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
enum Pane {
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
struct Side {
    code: CodePane,
    graph: GraphPane,
}

/// The state of the screen.
#[derive(Default)]
pub struct Steps {
    pub subject: Subject,
    walk: Option<Arc<Walk>>,
    /// Whether the module or the marks have changed since the walk was recorded.
    outdated: bool,
    /// Why there is no walk.
    obstacle: String,
    /// The phase in view by its name, with how many of that name come before it.
    phase: Option<(&'static str, usize)>,
    phases: Cursor,
    view: View,
    /// The scenes near the phase in view, by the index of their step.
    scenes: BTreeMap<usize, Arc<Scene>>,
    scene: Option<Arc<Scene>>,
    panes: Panes<Pane>,
    sides: [Side; 2],
    as_graphs: bool,
    /// The names of the value that is followed from phase to phase.
    followed: Vec<String>,
    notes: TextPane,
    state: TextPane,
}

impl Steps {
    /// The module that the walk ends in, if it is sound and up to date.
    pub fn result(&self) -> Option<&Document> {
        self.current()?.result.as_ref().ok()
    }

    /// The walk, if it is up to date.
    pub fn current(&self) -> Option<&Arc<Walk>> {
        self.walk.as_ref().filter(|_| !self.outdated)
    }

    /// Notes that the walk no longer stands for the module and the marks.
    pub fn outdate(&mut self) {
        self.outdated = true;
    }

    /// Drops the walk, and says why in its place. The next walk resumes at the same phase.
    pub fn obstruct(&mut self, reason: impl Into<String>) {
        (self.walk, self.scene, self.obstacle) = (None, None, reason.into());
        self.scenes.clear();
    }

    /// The index of the side that the keys go to.
    fn side(&self) -> usize {
        let has_right = self.scene.as_ref().is_some_and(|scene| scene.pages.len() > 1);
        usize::from(self.panes.focus == Pane::Right && has_right)
    }
}

impl App {
    /// Records a transformation aside, and shows it. If this screen is in view already, as after a reload, it stays
    /// at its phase.
    pub(super) fn step_through(
        &mut self,
        subject: Subject,
        record: impl FnOnce(&Control) -> anyhow::Result<Walk> + Send + 'static,
    ) {
        let resumes = self.screen == Screen::Steps && self.steps.subject == subject;
        self.spawn(
            Lane::Trace,
            "recording the phases",
            |control| Ok(record(control)),
            move |app, walk| {
                let walk = match walk {
                    Ok(walk) => walk,
                    Err(error) if resumes => return app.steps.obstruct(format!("{error:#}")),
                    Err(error) => return app.fail(format!("{error:#}")),
                };
                if !resumes {
                    let followed = app.explore.value().filter(|_| subject == Subject::Region);
                    app.steps = Steps { subject, as_graphs: app.steps.as_graphs, ..Steps::default() };
                    app.steps.followed = followed.map(|name| names::with_derived(&name)).unwrap_or_default();
                }
                let steps = &mut app.steps;
                let namesakes = |name| walk.steps.iter().enumerate().filter(move |step| step.1.phase.name == name);
                steps.phases.at =
                    steps.phase.and_then(|(name, nth)| namesakes(name).take(nth + 1).last()).map_or(0, |step| step.0);
                (steps.walk, steps.outdated) = (Some(Arc::new(walk)), false);
                app.drop_scenes();
                app.show_phase();
            },
        );
    }

    pub(super) fn show_steps(&mut self) {
        if self.steps.current().is_some() { self.show(Screen::Steps) } else { self.step_through_marks() }
    }

    pub(super) fn steps_detail_changed(&mut self) {
        self.drop_scenes();
        if self.screen == Screen::Steps {
            self.show_phase();
        } else {
            self.steps.outdate();
        }
    }

    fn drop_scenes(&mut self) {
        self.jobs.cancel(Lane::Prefetch);
        self.steps.scenes.clear();
        self.steps.view.detail = self.detail;
    }

    fn show_phase(&mut self) {
        let Some(walk) = self.steps.walk.clone() else { return };
        let (at, view) = (self.steps.phases.at, self.steps.view);
        let name = walk.steps[at].phase.name;
        self.steps.phase = Some((name, walk.steps[..at].iter().filter(|step| step.phase.name == name).count()));
        match self.steps.scenes.get(&at) {
            Some(scene) => self.enter_scene(scene.clone()),
            None => self.spawn(
                Lane::Scene,
                "printing the phase",
                move |_| Ok(Arc::new(Scene::of(&walk, at, view))),
                App::enter_scene,
            ),
        }
    }

    fn enter_scene(&mut self, scene: Arc<Scene>) {
        let steps = &mut self.steps;
        let old = steps.scene.replace(scene.clone());
        for (index, (side, page)) in steps.sides.iter_mut().zip(&scene.pages).enumerate() {
            let old = old.as_ref().and_then(|old| old.pages.get(index)).filter(|old| old.global == page.global);
            let kept = old.map(|old| page.counterpart(old, side.code.row()));
            side.code.shift_to(kept.or(page.start()).unwrap_or(0));
            if old.is_none() {
                side.graph = GraphPane::default();
            }
            // In a graph all changes show at once, and it is the cursor that must stay put.
            if let Some(rows) = page.changed_rows().filter(|_| !steps.as_graphs) {
                side.code.reveal(rows);
            }
        }
        steps.scenes.insert(scene.index, scene.clone());
        steps.scenes.retain(|index, _| index.abs_diff(scene.index) <= KEPT);
        (steps.notes, steps.state) = Default::default();
        self.show(Screen::Steps);
        self.lay_out_graphs();
        self.prefetch();
    }

    /// Prints the phases around the one in view, so that stepping never waits.
    fn prefetch(&mut self) {
        let (Some(walk), false) = (self.steps.walk.clone(), self.jobs.is_busy(Lane::Prefetch)) else { return };
        let (at, view) = (self.steps.phases.at, self.steps.view);
        let near = [1, -1, 2, 3].into_iter().filter_map(|step| at.checked_add_signed(step));
        let Some(index) =
            near.filter(|&index| index < walk.steps.len()).find(|index| !self.steps.scenes.contains_key(index))
        else {
            return;
        };
        self.spawn(
            Lane::Prefetch,
            "",
            move |_| Ok(Scene::of(&walk, index, view)),
            |app, scene| {
                app.steps.scenes.insert(scene.index, Arc::new(scene));
                app.prefetch();
            },
        );
    }

    fn lay_out_graphs(&mut self) {
        let Some(scene) = self.steps.scene.clone().filter(|_| self.steps.as_graphs) else { return };
        let (shown, options) = (scene.clone(), self.graph_options());
        self.spawn(
            Lane::SceneGraphs,
            "laying out the graphs",
            move |_| Ok(scene.drawings(&options)),
            move |app, drawings| {
                for ((side, page), drawing) in app.steps.sides.iter_mut().zip(&shown.pages).zip(drawings) {
                    side.graph.advance(drawing, side.code.block(&page.listing));
                }
            },
        );
    }
}
