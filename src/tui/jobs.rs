//! Slow work, which runs aside. Each lane runs one job at a time, and the newest request wins.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use strum::EnumCount;

use super::app::{App, Effect};
use crate::toolchain::Cancel;

/// A job shorter than this is not worth a word on screen.
const NOTICEABLE: Duration = Duration::from_millis(120);

/// A kind of work of which only the latest matters.
#[derive(Clone, Copy, PartialEq, Eq, Debug, EnumCount)]
pub enum Lane {
    /// Runs of `llc` and `opt`.
    Tool,
    Build,
    /// Reading the module for the first time.
    Load,
    Reload,
    Save,
    /// Making a new revision of the module.
    Revise,
    Sheet,
    Drawing,
    /// Working out new marks.
    Marks,
    Verdict,
    Trace,
    /// The text of the phase in view.
    Scene,
    /// The text of the phases around it.
    Prefetch,
    /// The graphs of the phase in view.
    SceneGraphs,
    /// The function as it is being typed.
    Draft,
    Survey,
    Group,
    /// Answers that show in a layer.
    Query,
    Check,
    Changes,
    Source,
    Grammar,
}

const STOPPABLE: [Lane; 6] = [Lane::Trace, Lane::Query, Lane::Marks, Lane::Tool, Lane::Build, Lane::Survey];

/// What a job and the screen share.
#[derive(Clone)]
pub struct Control {
    /// Set when the result is no longer wanted.
    pub cancel: Cancel,
    label: Arc<Mutex<String>>,
}

impl Control {
    /// Says what the job is doing now.
    pub fn report(&self, label: impl Into<String>) {
        if let Ok(mut shown) = self.label.lock() {
            *shown = label.into();
        }
    }
}

type Finish = Box<dyn FnOnce(&mut App) + Send>;
type Work = Box<dyn FnOnce(&Control) -> Result<Finish> + Send>;

/// Work for a thread of its own.
pub struct Job {
    lane: Lane,
    control: Control,
    work: Work,
}

/// What a [`Job`] came to.
pub struct Done(Lane, Result<Finish>);

impl Job {
    /// Does the work. A panic costs this one request.
    pub fn run(self) -> Done {
        let outcome = catch_unwind(AssertUnwindSafe(|| (self.work)(&self.control))).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
            Err(anyhow!("internal error: {}", text.unwrap_or("a background job failed")))
        });
        Done(self.lane, outcome)
    }
}

struct Running {
    control: Control,
    since: Instant,
    next: Option<Job>,
}

/// What runs in each lane, and what waits.
#[derive(Default)]
pub struct Jobs([Option<Running>; Lane::COUNT]);

impl Jobs {
    /// Whether nothing runs.
    pub fn is_idle(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    /// Whether a result is expected from this lane.
    pub fn is_busy(&self, lane: Lane) -> bool {
        self.0[lane as usize]
            .as_ref()
            .is_some_and(|running| running.next.is_some() || !running.control.cancel.is_cancelled())
    }

    /// Whether the next key is meant for a result that is still to come, and so has to wait.
    pub fn hold_input(&self) -> bool {
        use Lane::*;
        [Load, Save, Revise, Sheet, Marks, Trace, Scene, Query].into_iter().any(|lane| self.is_busy(lane))
    }

    /// Whether the user's work is on its way into the history or to a file.
    pub fn is_writing(&self) -> bool {
        self.is_busy(Lane::Save) || self.is_busy(Lane::Revise)
    }

    /// Whether a job runs that the user may stop.
    pub fn can_cancel(&self) -> bool {
        STOPPABLE.into_iter().any(|lane| self.is_busy(lane))
    }

    /// Stops one such job, and gives its lane.
    pub fn cancel_any(&mut self) -> Option<Lane> {
        STOPPABLE.into_iter().find(|&lane| self.cancel(lane))
    }

    /// Drops the lane's work, and says whether there was any.
    pub fn cancel(&mut self, lane: Lane) -> bool {
        let busy = self.is_busy(lane);
        if let Some(running) = &mut self.0[lane as usize] {
            running.control.cancel.cancel();
            running.next = None;
        }
        busy
    }

    /// What the user is waiting for, and for how long.
    pub fn activity(&self) -> Option<(String, Duration)> {
        self.labelled().find(|(_, time)| *time > NOTICEABLE)
    }

    /// Whether a job runs that the user may be waiting for.
    pub fn any_labelled(&self) -> bool {
        self.labelled().next().is_some()
    }

    fn labelled(&self) -> impl Iterator<Item = (String, Duration)> {
        let wanted =
            self.0.iter().flatten().filter(|running| running.next.is_some() || !running.control.cancel.is_cancelled());
        let described =
            wanted.filter_map(|running| Some((running.control.label.lock().ok()?.clone(), running.since.elapsed())));
        described.filter(|(label, _)| !label.is_empty())
    }
}

impl App {
    /// Does `work` aside and hands its result to `finish`, unless a newer request in the lane has come meanwhile.
    /// `label` shows if that takes long, unless it is empty.
    pub(super) fn spawn<T: Send + 'static>(
        &mut self,
        lane: Lane,
        label: impl Into<String>,
        work: impl FnOnce(&Control) -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut App, T) + Send + 'static,
    ) {
        let control = Control { cancel: Cancel::default(), label: Arc::new(Mutex::new(label.into())) };
        let work =
            |control: &Control| work(control).map(|result| Box::new(|app: &mut App| finish(app, result)) as Finish);
        let job = Job { lane, control, work: Box::new(work) };
        self.jobs.cancel(lane);
        match &mut self.jobs.0[lane as usize] {
            Some(running) => running.next = Some(job),
            None => self.launch(job),
        }
    }

    fn launch(&mut self, job: Job) {
        self.jobs.0[job.lane as usize] =
            Some(Running { control: job.control.clone(), since: Instant::now(), next: None });
        self.effects.push(Effect::Run(job));
    }

    pub(super) fn job_done(&mut self, Done(lane, outcome): Done) {
        match (self.jobs.0[lane as usize].take(), outcome) {
            (Some(Running { next: Some(job), .. }), _) => self.launch(job),
            (Some(running), _) if running.control.cancel.is_cancelled() => {}
            (_, Ok(finish)) => finish(self),
            (_, Err(error)) => self.fail(format!("{error:#}")),
        }
    }
}
