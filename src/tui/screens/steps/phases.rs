//! Recording a transformation, and bringing each of its phases into view.

use std::sync::Arc;

use super::scene::{Scene, SceneOptions};
use super::state::{NamedPhase, Steps};
use super::walk::Walk;
use crate::graph::{self, Boxes};
use crate::tui::context::{Context, ScreenId};
use crate::tui::derived::ByAddress;
use crate::tui::jobs::{Control, Lane};
use crate::tui::subject::Subject;
use crate::tui::widgets::GraphPane;
use crate::workspace::names;

const RECORD: Lane = Lane::new("record").holding_input().stoppable();
/// The text of the phase in view.
const SCENE: Lane = Lane::new("scene").holding_input();
/// The text of the phases around it.
const PREFETCH: Lane = Lane::new("prefetch");
const GRAPHS: Lane = Lane::new("graphs of the scene");

/// How many scenes on either side of the one in view are kept.
const KEPT: usize = 16;
/// How many are printed ahead.
const PREFETCHED: usize = 3;

/// Where a walk is taken up.
#[derive(Default)]
pub struct Arrival {
    /// The name of a value to follow from phase to phase.
    pub value: Option<String>,
    /// The name of the phase to show, in place of the first.
    pub phase: Option<String>,
}

impl Steps {
    /// Records the subject of the screen `origin` aside, and shows it.
    /// If this screen shows that one's subject already, as after a reload, it stays at its phase.
    pub fn start(&mut self, cx: &mut Context, origin: ScreenId, subject: Result<Subject, String>, arrival: Arrival) {
        let subject = match subject {
            Ok(subject) => subject,
            Err(reason) if cx.shows::<Self>() => return self.obstruct(reason),
            Err(reason) => return cx.say(reason),
        };
        let resumes = cx.shows::<Self>() && self.origin == Some(origin) && arrival.phase.is_none();
        let record = |control: &Control| Ok(Walk::record(subject, control));
        cx.spawn_for(RECORD, "recording the phases", record, move |this: &mut Self, cx, recorded| {
            let walk = match recorded {
                Ok(walk) => walk,
                Err(error) if resumes => return this.obstruct(format!("{error:#}")),
                Err(error) => return cx.fail(format!("{error:#}")),
            };
            if !resumes {
                let followed = arrival.value.map(|name| names::with_derived(&name)).unwrap_or_default();
                *this = Self { origin: Some(origin), followed, as_graphs: this.as_graphs, ..Self::default() };
            }
            let namesakes = |name: &str| {
                let name = name.to_owned();
                walk.steps.iter().enumerate().filter(move |step| step.1.phase.name == name)
            };
            let kept = this.phase.and_then(|NamedPhase { name, nth }| namesakes(name).take(nth + 1).last());
            let at_fault =
                arrival.phase.and_then(|name| namesakes(&name).min_by_key(|step| step.1.llvm_errs.is_empty()));
            this.phases.at = kept.or(at_fault).map_or(0, |step| step.0);
            (this.walk, this.recorded_in) = (Some(Arc::new(walk)), Some(cx.revision()));
            this.show_phase(cx);
        });
    }

    /// Notes that the subject of the screen `origin` is now another, or why it has none.
    pub fn follow(&mut self, cx: &mut Context, origin: ScreenId, subject: Result<Subject, String>) {
        if self.origin == Some(origin) {
            self.recorded_in = None;
            if cx.shows::<Self>() {
                self.start(cx, origin, subject, Arrival::default());
            }
        }
    }

    pub(super) fn view(&self, cx: &Context) -> SceneOptions {
        SceneOptions { detail: cx.viewing.detail, caller: self.caller }
    }

    pub(super) fn show_phase(&mut self, cx: &mut Context) {
        let Some(walk) = self.walk.clone() else { return };
        let (at, view) = (self.phases.at, self.view(cx));
        if self.printed.rekey((ByAddress(walk.clone()), view)) {
            cx.jobs.cancel(PREFETCH);
            self.scenes.clear();
        }
        let name = walk.steps[at].phase.name;
        self.phase =
            Some(NamedPhase { name, nth: walk.steps[..at].iter().filter(|step| step.phase.name == name).count() });
        if let Some(scene) = self.scenes.get(&at) {
            return self.enter_scene(cx, scene.clone());
        }
        let print = move |_: &_| Ok(Arc::new(Scene::of(&walk, at, view)));
        cx.spawn_for(SCENE, "printing the phase", print, Self::enter_scene);
    }

    fn enter_scene(&mut self, cx: &mut Context, scene: Arc<Scene>) {
        let old = self.scene.replace(scene.clone());
        for (index, (side, page)) in self.sides.iter_mut().zip(&scene.pages).enumerate() {
            let old = old.as_ref().and_then(|old| old.pages.get(index)).filter(|old| old.global == page.global);
            let kept = old.map(|old| page.counterpart(old, side.code.row()));
            side.code.shift_to(kept.or(page.start()).unwrap_or(0));
            if old.is_none() {
                side.graph = GraphPane::default();
            }
            // A graph stays put for as long as it shows a change.
            if let Some(rows) = page.changed_rows().filter(|_| !self.as_graphs) {
                side.code.reveal(rows);
            }
        }
        self.scenes.insert(scene.index, scene.clone());
        self.scenes.retain(|index, _| index.abs_diff(scene.index) <= KEPT);
        (self.notes, self.state) = Default::default();
        cx.show(ScreenId::of::<Self>());
        self.lay_out_graphs(cx);
        self.prefetch(cx);
    }

    /// Prints the phases around the one in view, so that stepping never waits.
    fn prefetch(&mut self, cx: &mut Context) {
        let (Some(walk), false) = (self.walk.clone(), cx.jobs.is_busy(PREFETCH)) else { return };
        let (at, view) = (self.phases.at, self.view(cx));
        let ahead = walk.busy_after(at).take(PREFETCHED);
        let near = ahead.chain(walk.busy_before(at).take(1)).filter(|index| index.abs_diff(at) <= KEPT);
        let Some(index) = Vec::from_iter(near).into_iter().find(|index| !self.scenes.contains_key(index)) else {
            return;
        };
        let work = move |_: &_| Ok(Scene::of(&walk, index, view));
        cx.spawn_for(PREFETCH, "", work, |this: &mut Self, cx, scene| {
            this.scenes.insert(scene.index, Arc::new(scene));
            this.prefetch(cx);
        });
    }

    pub(super) fn lay_out_graphs(&mut self, cx: &mut Context) {
        let Some(scene) = self.scene.clone().filter(|_| self.as_graphs) else { return };
        let (shown, options) = (scene.clone(), graph::Options { boxes: Boxes::Phis, ..cx.graph_options() });
        let work = move |_: &_| Ok(scene.drawings(&options));
        cx.spawn_for(GRAPHS, "laying out the graphs", work, move |this: &mut Self, _, drawings| {
            for ((side, page), drawing) in this.sides.iter_mut().zip(&shown.pages).zip(drawings) {
                side.graph.advance(drawing, side.code.block(&page.listing));
                if let Some(&first) =
                    page.changed.first().filter(|_| !page.changed.iter().any(|&it| side.graph.shows(it)))
                {
                    side.code.reveal(page.listing.rows_of_block(first));
                }
            }
        });
    }
}
