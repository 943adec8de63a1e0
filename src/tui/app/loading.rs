//! Getting the module, and each later version of it: from the file, from a build, or from the history.

use std::sync::Arc;

use super::problems::BuildProblem;
use super::{App, Cause, Effect, Opened, Screen};
use crate::syntax::Document;
use crate::toolchain::{self, Finished, Invocation, LoadError, Loaded, Stamp, Stored};
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::layers::{Menu, Report};
use crate::tui::look::Rich;
use crate::workspace::{Catalog, History, Marks, changed_globals};

const DEMO: &str = include_str!("../../../examples/demo.ll");

impl Opened {
    fn of(Loaded { text, stored, stamp }: Loaded) -> Self {
        let document = Document::open(text);
        Self { catalog: Arc::new(Catalog::of(&document)), history: History::new(document), stamp, stored, copy: None }
    }
}

impl App {
    /// Builds the module if there is a command for that, and reads it.
    pub(super) fn reload(&mut self) {
        if self.options.build.is_some() {
            self.build();
        } else if self.module.is_some() && self.options.path().is_none() {
            self.fail(format!("{} is not a file that can be read again", self.file_name()));
        } else {
            self.load();
        }
    }

    pub(super) fn build(&mut self) {
        let Some(line) = self.options.build.clone() else { return };
        self.spawn(
            Lane::Build,
            line.clone(),
            move |control| Ok(Invocation::shell(&line).run_for_messages(&control.cancel)?),
            |app, Finished { status, messages, .. }| {
                let failure = || BuildProblem::Failed(format!("{}\n{status}", messages.trim_end()));
                app.build_ended((!status.success()).then(failure));
            },
        );
    }

    /// Reads what the build has left, however it ended.
    pub(super) fn build_ended(&mut self, problem: Option<BuildProblem>) {
        self.problems.build = problem;
        if self.module.is_some() { self.file_changed() } else { self.load() }
    }

    pub(super) fn file_changed(&mut self) {
        // A build or a save of our own looks again when it has ended.
        let is_ours = self.jobs.is_busy(Lane::Build) || self.jobs.is_busy(Lane::Save);
        let (Some(path), false) = (self.options.path(), is_ours) else { return };
        let known = self.module.as_ref().and_then(|module| module.stamp);
        if Stamp::at(path) != known || self.problems.unreadable.is_some() {
            self.load();
        }
    }

    fn load(&mut self) {
        let (file, llvm) = (self.options.file.clone(), self.config.llvm.clone());
        let read = move || match file {
            Some(file) => toolchain::load(&file, &llvm),
            None => Ok(Loaded { text: DEMO.into(), stored: Stored::Text, stamp: None }),
        };
        let lane = if self.module.is_some() { Lane::Reload } else { Lane::Load };
        self.spawn(lane, format!("reading {}", self.file_name()), |_| Ok(read().map(Opened::of)), Self::loaded);
    }

    fn loaded(&mut self, outcome: Result<Opened, LoadError>) {
        self.problems.unreadable = outcome.as_ref().err().map(ToString::to_string);
        match outcome {
            Err(error) if self.module.is_none() && self.options.build.is_none() => {
                self.effects.push(Effect::Abort(error.to_string()));
            }
            Err(_) => {}
            Ok(_) if self.has_unsaved() || self.jobs.is_writing() => self.ask_about_conflict(),
            Ok(opened) => self.adopt(opened),
        }
    }

    /// Lets the user choose between the file and the edits.
    pub(super) fn ask_about_conflict(&mut self) {
        let drop_edits = |app: &mut App| {
            app.explore.editor = None;
            app.module.iter_mut().for_each(|module| module.history.abandon());
            app.load();
        };
        let known = self.module.as_ref().and_then(|module| module.stamp);
        let menu = match self.options.path().and_then(Stamp::at) == known {
            true => Menu::new("Reload").saying(format!("Reloading {} drops your unsaved edits.", self.file_name())),
            false => Menu::new("Changed on disk")
                .saying(format!("{} has changed on disk, and you have unsaved edits.", self.file_name())),
        };
        let menu = menu
            .choice('k', "Keep my edits and leave the file alone", |_| {})
            .choice('w', "Write my version to another file", |app| app.keep_draft(App::ask_where_to_write_module))
            .choice('r', "Reload and drop my edits", drop_edits);
        self.layers.clear();
        // The question comes unasked, so a letter that was meant for something else must not answer it.
        self.open(menu.without_shortcuts());
    }

    fn adopt(&mut self, mut opened: Opened) {
        *opened.history.marks() =
            self.module.as_mut().map(|old| std::mem::take(old.history.marks())).unwrap_or_default();
        let new = opened.history.current().document.clone();
        let Some(old) = self.module.replace(opened) else { return self.open_first() };
        self.revision_changed(Cause::Reload);
        self.changes.clear();
        let compare = move |_: &_| Ok(changed_globals(&old.history.current().document, &new));
        self.spawn(Lane::Changes, "comparing with the last version", compare, |app, phrases| {
            app.changes.extend(phrases);
            app.announce_changes();
        });
    }

    /// Says what a new revision means for outlining. After a reload, that goes in front of what is known so far.
    pub fn note_changes(&mut self, cause: Cause, phrases: Vec<String>) {
        match cause {
            Cause::Reload => {
                self.changes.splice(..0, phrases);
                self.announce_changes();
            }
            Cause::Edit => self.say(Rich::default().dim("Edited: ").text(phrases.join("; "))),
            Cause::Command => {}
        }
    }

    fn announce_changes(&mut self) {
        let said = match self.changes.split_at_checked(3) {
            Some((first, rest @ [_, ..])) => {
                format!("{}; {} more ({})", first.join("; "), rest.len(), self.key(Action::Changes))
            }
            _ if self.changes.is_empty() => "no code changed".into(),
            _ => self.changes.join("; "),
        };
        self.say(Rich::default().dim("Reloaded: ").text(said));
    }

    pub(super) fn list_changes(&mut self) {
        let mut report = Report::new("The last reload");
        self.changes.iter().for_each(|phrase| report.say(phrase));
        if self.changes.is_empty() { self.say("No reload has changed any code") } else { self.open(report) }
    }

    /// Goes on in the module whose text `make` gives, and then does `then`. `label` says what was done.
    pub fn revise(
        &mut self,
        cause: Cause,
        label: String,
        make: impl FnOnce() -> anyhow::Result<Vec<u8>> + Send + 'static,
        then: impl FnOnce(&mut App) + Send + 'static,
    ) {
        // What the file has become is no longer the user's only concern, so they are asked about it afterwards.
        let was_reloading = self.jobs.cancel(Lane::Reload);
        self.spawn(
            Lane::Revise,
            label.clone(),
            |_| make().map(Document::open),
            move |app, document| {
                let Some(module) = &mut app.module else { return };
                module.history.push(document, label);
                app.revision_changed(cause);
                then(app);
                if was_reloading {
                    app.file_changed();
                }
            },
        );
    }

    /// Goes on in the result of a transformation.
    pub fn accept(&mut self, label: String, result: impl FnOnce() -> anyhow::Result<Document> + Send + 'static) {
        let said = format!("Accepted: {label}. {} undoes it, {} saves", self.key(Action::Undo), self.key(Action::Save));
        self.revise(
            Cause::Command,
            label,
            || Ok(result()?.to_bytes()),
            |app| {
                app.set_marks(Marks::default());
                app.show(Screen::Explore);
                app.say(said);
            },
        );
    }

    /// Undoes or redoes a revision.
    pub(super) fn travel(&mut self, action: Action) {
        let Some(module) = &mut self.module else { return };
        let (label, done) = match action {
            Action::Undo => (module.history.undo(), "Undid"),
            _ => (module.history.redo(), "Redid"),
        };
        let Some(label) = label else { return self.say(format!("Nothing to {action}")) };
        self.revision_changed(Cause::Command);
        self.say(format!("{done}: {label}"));
    }

    fn revision_changed(&mut self, cause: Cause) {
        if let Some(module) = &mut self.module {
            module.catalog = Arc::new(Catalog::of(&module.history.current().document));
        }
        // Their results would refer to the old text.
        for lane in [Lane::Check, Lane::Query, Lane::Marks, Lane::Trace, Lane::Scene, Lane::Verdict] {
            self.jobs.cancel(lane);
        }
        self.layers.retain(|layer| !layer.lists_places());
        self.problems.forget_module();
        self.steps.outdate();
        // The editor's text is ahead of any sheet, and may not even be one function.
        if cause != Cause::Edit {
            self.reopen();
        }
        self.candidates_revised(cause);
    }
}
