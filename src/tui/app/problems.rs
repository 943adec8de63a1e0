//! What is wrong beyond the function in view: with the build, with the file, or elsewhere in the module.

use std::thread;
use std::time::Duration;

use super::App;
use crate::analysis::verify_function;
use crate::ir::Span;
use crate::syntax::Diagnostic;
use crate::tui::input::Action;
use crate::tui::jobs::{Control, Lane};
use crate::tui::layers::{Item, Picker, Report};
use crate::tui::look::{Rich, Role};
use crate::workspace::title;

/// How many errors are listed.
const MOST_LISTED: usize = 5_000;

/// From this many bytes on, a check would take cores from the terminal while that shows the new frame.
const LARGE: usize = 8 << 20;

/// How long such a check waits.
const HEAD_START: Duration = Duration::from_millis(150);

/// The faults that are known.
#[derive(Default)]
pub struct Problems {
    pub(super) build: Option<BuildProblem>,
    /// Why the file gave no module.
    pub(super) unreadable: Option<String>,
    /// The module's errors in file order, once it has been checked.
    module: Option<Vec<Diagnostic>>,
    requested: bool,
}

/// Why the last build may have left no new module.
pub(super) enum BuildProblem {
    /// With what it said.
    Failed(String),
    Cancelled,
}

impl Problems {
    /// How many errors the module has, if that is known.
    pub fn count(&self) -> Option<usize> {
        self.module.as_ref().map(Vec::len)
    }

    /// The errors that are known to lie in this span.
    pub fn within(&self, span: Span) -> &[Diagnostic] {
        let errors = self.module.as_deref().unwrap_or_default();
        let before = |offset| errors.partition_point(|error| error.span.start < offset);
        &errors[before(span.start)..before(span.end + 1)]
    }

    pub(super) fn forget_module(&mut self) {
        (self.module, self.requested) = (None, false);
    }
}

impl App {
    /// Checks the whole module once all that the user waits for is on screen.
    pub(super) fn check_when_quiet(&mut self) {
        if !self.problems.requested && !self.jobs.hold_input() && !self.jobs.is_busy(Lane::Drawing) {
            self.check(|_| {});
        }
    }

    fn check(&mut self, then: fn(&mut App)) {
        let Some(document) = self.document().cloned() else { return };
        self.problems.requested = true;
        // One function at a time, which leaves the other cores to the keys and to the next save.
        let find = move |control: &Control| {
            if document.text().len() > LARGE {
                thread::sleep(HEAD_START);
            }
            let wanted = document.definitions().take_while(|_| !control.cancel.is_cancelled());
            let mut errors: Vec<_> = wanted.flat_map(|global| verify_function(&document, global)).collect();
            if !control.cancel.is_cancelled() {
                errors.extend(document.check_items());
            }
            errors.sort_by_key(|error| error.span);
            Ok(errors)
        };
        self.spawn(Lane::Check, "", find, move |app, errors| {
            app.problems.module = Some(errors);
            then(app);
        });
    }

    /// What stands between the title bar and the panes.
    pub(super) fn banner(&self) -> Option<Rich> {
        let stale = if self.module.is_some() { "; this is the last good module (stale)" } else { "" };
        let (problem, action, effect) = match &self.problems.build {
            None => return self.problems.unreadable.as_ref().map(|reason| Rich::new(Role::Error, reason).text(stale)),
            Some(BuildProblem::Cancelled) => {
                (Rich::new(Role::Warning, "The build was cancelled."), Action::Reload, "runs it again")
            }
            Some(BuildProblem::Failed(said)) => {
                let first = said.lines().find(|line| line.contains("error")).or(said.lines().last());
                (
                    Rich::new(Role::Error, "The build failed: ").text(first.unwrap_or_default()),
                    Action::Problems,
                    "shows all",
                )
            }
        };
        Some(problem.dim(format!("  {} {effect}{stale}", self.key(action))))
    }

    /// Why there is no function to show. While one is merely being read, that is nothing.
    pub fn why_no_function(&self) -> &str {
        match &self.module {
            Some(module) if module.catalog.count() == 0 => "No function in this module has a body.",
            Some(_) => "",
            None if self.jobs.is_busy(Lane::Build) => "Waiting for the build.",
            None => self.problems.unreadable.as_deref().filter(|_| self.problems.build.is_some()).unwrap_or_default(),
        }
    }

    pub(super) fn list_problems(&mut self) {
        if let Some(BuildProblem::Failed(said)) = &self.problems.build {
            let mut report = Report::new(self.options.build.clone().unwrap_or_default());
            report.say_lines(said.trim_start());
            return self.open(report);
        }
        if self.module.is_none() {
            return self.say("There is no module to check");
        }
        let Some((document, errors)) = self.document().zip(self.problems.module.as_ref()) else {
            self.say("Checking the module…");
            return self.check(Self::list_problems);
        };
        let item = |error: &Diagnostic| {
            let (line, column) = document.line_column(error.span.start);
            let within = document.global_at(error.span.start).map(|global| title(document, global));
            let label = Rich::default().dim(format!("{line}:{column}  ")).text(&error.message);
            Item::new(label, within.unwrap_or_default(), error.span.start)
        };
        let items: Vec<_> = errors.iter().take(MOST_LISTED).map(item).collect();
        if items.is_empty() {
            self.say(Rich::new(Role::Good, "The whole module parses and verifies"));
        } else {
            self.open(Picker::new("Errors", items, App::go_to_offset));
        }
    }
}
