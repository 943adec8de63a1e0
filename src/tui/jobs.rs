//! Slow work, which runs aside. Each lane runs one job at a time, and the newest request wins.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use crate::outline::{Cancelled, Progress};
use crate::toolchain::Cancel;

/// A job shorter than this is not worth a word on screen.
const NOTICEABLE: Duration = Duration::from_millis(120);

/// A kind of work of which only the latest matters. Whoever has such work declares a lane for it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Lane {
    name: &'static str,
    holds_input: bool,
    is_stoppable: bool,
    outlasts_revision: bool,
}

impl Lane {
    /// Answers that show in a layer.
    pub const QUERY: Self = Self::new("query").holding_input().stoppable();
    /// Runs of `llc` and `opt` whose reports stand on their own.
    pub const TOOL: Self = Self::new("tool").stoppable().outlasting_revision();

    /// A lane whose job is dropped when the module becomes another revision. No two lanes have the same name.
    pub const fn new(name: &'static str) -> Self {
        Self { name, holds_input: false, is_stoppable: false, outlasts_revision: false }
    }

    /// The same, where the next key is meant for the result, and so waits for it.
    pub const fn holding_input(self) -> Self {
        Self { holds_input: true, ..self }
    }

    /// The same, where the user may stop the job.
    pub const fn stoppable(self) -> Self {
        Self { is_stoppable: true, ..self }
    }

    /// The same, for results that refer to no revision of the module.
    pub const fn outlasting_revision(self) -> Self {
        Self { outlasts_revision: true, ..self }
    }
}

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

    /// The same, whose reports do not show.
    pub fn silent(&self) -> Self {
        Self { cancel: self.cancel.clone(), label: Arc::default() }
    }

    /// Lets the engine report its stages, and stops it when the job is cancelled.
    pub fn progress(&self) -> Progress<'_> {
        Progress::observed(|stage| {
            self.report(stage);
            if self.cancel.is_cancelled() { Err(Cancelled) } else { Ok(()) }
        })
    }
}

type Output = Box<dyn Any + Send>;
type Work = Box<dyn FnOnce(&Control) -> Result<Output> + Send>;

/// Work for a thread of its own.
pub struct Job {
    control: Control,
    work: Work,
}

/// What a [`Job`] came to.
pub struct Done(Control, Result<Output>);

impl Job {
    /// Does the work. A panic costs this one request.
    pub fn run(self) -> Done {
        let outcome = catch_unwind(AssertUnwindSafe(|| (self.work)(&self.control))).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
            Err(anyhow!("internal error: {}", text.unwrap_or("a background job failed")))
        });
        Done(self.control, outcome)
    }
}

/// A job that waits or runs, and what takes its result.
struct Entry<F> {
    lane: Lane,
    control: Control,
    since: Instant,
    /// Until the job starts.
    work: Option<Work>,
    finish: Box<dyn FnOnce(Output) -> F>,
}

/// The jobs, oldest first. Each that ends and is still wanted gives an `F`.
pub struct Jobs<F>(Vec<Entry<F>>);

impl<F> Default for Jobs<F> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<F> Drop for Jobs<F> {
    fn drop(&mut self) {
        self.cancel_where(|_| true);
    }
}

impl<F> Jobs<F> {
    /// Asks for `work` in place of the lane's last.
    pub fn add<T: Send + 'static>(
        &mut self,
        lane: Lane,
        label: String,
        work: impl FnOnce(&Control) -> Result<T> + Send + 'static,
        finish: impl FnOnce(T) -> F + 'static,
    ) {
        self.cancel(lane);
        self.0.push(Entry {
            lane,
            control: Control { cancel: Cancel::default(), label: Arc::new(Mutex::new(label)) },
            since: Instant::now(),
            work: Some(Box::new(|control| Ok(Box::new(work(control)?)))),
            finish: Box::new(|output| finish(*output.downcast().expect("this is what the work gave"))),
        });
    }

    /// The jobs that can start now, since nothing is before them in their lanes.
    pub fn start(&mut self) -> Vec<Job> {
        let mut taken = Vec::new();
        let start = |entry: &mut Entry<F>| {
            let work = entry.work.take_if(|_| !taken.contains(&entry.lane));
            taken.push(entry.lane);
            Some(Job { control: entry.control.clone(), work: work? })
        };
        self.0.iter_mut().filter_map(start).collect()
    }

    /// Takes a job's result, unless that is no longer wanted.
    pub fn finish(&mut self, Done(control, outcome): Done) -> Option<Result<F>> {
        let index = self.0.iter().position(|entry| Arc::ptr_eq(&entry.control.label, &control.label))?;
        let entry = self.0.remove(index);
        (!control.cancel.is_cancelled()).then(|| outcome.map(entry.finish))
    }

    /// Whether nothing runs.
    pub fn is_idle(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a result is expected from this lane.
    pub fn is_busy(&self, lane: Lane) -> bool {
        self.wanted().any(|entry| entry.lane == lane)
    }

    /// Whether the next key is meant for a result that is still to come, and so has to wait.
    pub fn hold_input(&self) -> bool {
        self.wanted().any(|entry| entry.lane.holds_input)
    }

    /// The lane that the user can stop now: one that holds up the keys, or else the latest.
    pub fn stoppable(&self) -> Option<Lane> {
        self.wanted().map(|entry| entry.lane).filter(|lane| lane.is_stoppable).max_by_key(|lane| lane.holds_input)
    }

    /// Drops the lane's work, and says whether there was any.
    pub fn cancel(&mut self, lane: Lane) -> bool {
        let was_busy = self.is_busy(lane);
        self.cancel_where(|other| other == lane);
        was_busy
    }

    /// Drops the work whose results would refer to the revision that is being left.
    pub fn leave_revision(&mut self) {
        self.cancel_where(|lane| !lane.outlasts_revision);
    }

    /// What the user is waiting for, and for how long.
    pub fn activity(&self) -> Option<(String, Duration)> {
        self.labelled().filter(|(_, time)| *time > NOTICEABLE).last()
    }

    /// Whether a job runs that the user may be waiting for.
    pub fn any_labelled(&self) -> bool {
        self.labelled().next().is_some()
    }

    /// A job that has started keeps its place until it ends, so that a lane never has two threads.
    fn cancel_where(&mut self, is_dropped: impl Fn(Lane) -> bool) {
        self.0.iter().filter(|entry| is_dropped(entry.lane)).for_each(|entry| entry.control.cancel.cancel());
        self.0.retain(|entry| !is_dropped(entry.lane) || entry.work.is_none());
    }

    fn wanted(&self) -> impl Iterator<Item = &Entry<F>> {
        self.0.iter().filter(|entry| !entry.control.cancel.is_cancelled())
    }

    fn labelled(&self) -> impl Iterator<Item = (String, Duration)> {
        let describe = |entry: &Entry<F>| Some((entry.control.label.lock().ok()?.clone(), entry.since.elapsed()));
        self.wanted().filter_map(describe).filter(|(label, _)| !label.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOUND: Lane = Lane::new("bound");

    fn results(jobs: &mut Jobs<u8>, started: Vec<Job>) -> Vec<u8> {
        started.into_iter().filter_map(|job| jobs.finish(job.run())).map(Result::unwrap).collect()
    }

    fn add(jobs: &mut Jobs<u8>, lane: Lane, result: u8) -> Vec<Job> {
        jobs.add(lane, String::new(), move |_| Ok(result), |result| result);
        jobs.start()
    }

    #[test]
    fn the_newest_request_waits_for_its_lane_and_wins() {
        let mut jobs = Jobs::default();
        let first = add(&mut jobs, BOUND, 1);
        assert!(add(&mut jobs, BOUND, 2).is_empty() && add(&mut jobs, BOUND, 3).is_empty());
        assert_eq!(results(&mut jobs, first), [0_u8; 0]);
        let next = jobs.start();
        assert_eq!(results(&mut jobs, next), [3]);
        assert!(jobs.is_idle());
    }

    #[test]
    fn a_result_for_an_earlier_revision_is_dropped() {
        let mut jobs = Jobs::default();
        let mut started = add(&mut jobs, BOUND, 1);
        started.extend(add(&mut jobs, Lane::TOOL, 2));
        jobs.leave_revision();
        assert_eq!(results(&mut jobs, started), [2]);
    }
}
