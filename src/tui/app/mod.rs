//! The explorer's state. An [`Event`] changes it and may ask for [`Effect`]s; drawing depends on it alone.

mod dispatch;
mod frame;
mod help;
mod loading;
mod problems;
mod saving;

use std::collections::VecDeque;
use std::path::PathBuf;

use ratatui::layout::Rect;

pub(super) use self::problems::Problems;
use super::candidates::Candidates;
use super::explore::Explore;
use super::input::{Action, Key};
use super::jobs::{Done, Job, Jobs, Lane};
use super::layers::{Input, Layer, Report};
use super::look::{Colouring, Grammar, Rich, Role};
use super::steps::Steps;
use super::tools::Measurements;
use super::{Config, Options};
use crate::syntax::{Detail, Document};
use crate::toolchain::{Stamp, Stored};
use crate::workspace::{Catalog, History};

/// Something that happened.
pub enum Event {
    /// The first event.
    Started,
    /// A key, a click, a paste or a new size.
    Input(crossterm::event::Event),
    /// The module's file was touched.
    FileChanged,
    /// A path that the build depends on was touched.
    SourceChanged,
    /// A job has ended.
    Done(Done),
    /// `$EDITOR` has ended, or says why it did not run.
    Edited(Result<(), String>),
    /// A signal asks us to suspend.
    Stopped,
    /// A signal asks us to end, or the terminal is gone.
    Terminated,
}

/// Something that the outer loop has to do.
pub enum Effect {
    /// Start a thread.
    Run(Job),
    /// Put text on the clipboard.
    Copy(String),
    /// Open `$EDITOR` at a line.
    Edit(PathBuf, usize),
    /// Suspend to the shell.
    Suspend,
    /// End with success.
    Quit,
    /// End with this error, once unsaved work is rescued.
    Abort(String),
}

/// One of the three tabs.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Screen {
    #[default]
    Explore,
    Steps,
    Candidates,
}

/// Why the module is now another.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Cause {
    Reload,
    Edit,
    /// An accepted result, an undo or a redo, which has said what it did.
    Command,
}

/// The module that is open.
pub struct Opened {
    pub history: History,
    pub catalog: std::sync::Arc<Catalog>,
    /// The version of the file that was last read or written.
    stamp: Option<Stamp>,
    stored: Stored,
    /// Where a module without a file of its own was last written, and that version of the file.
    copy: Option<(PathBuf, Stamp)>,
}

/// All state.
pub struct App {
    pub options: Options,
    pub config: Config,
    pub jobs: Jobs,
    pub effects: Vec<Effect>,
    pub module: Option<Opened>,
    pub problems: Problems,
    pub screen: Screen,
    pub explore: Explore,
    pub steps: Steps,
    pub candidates: Candidates,
    pub measurements: Measurements,
    /// How much of the IR shows.
    pub detail: Detail,
    /// Whether the focused pane has the whole screen.
    pub zoomed: bool,
    /// The text that is lit as a match.
    pub search: String,
    /// What the last reload changed.
    changes: Vec<String>,
    layers: Vec<Box<dyn Layer>>,
    /// What the bottom line says until the next key.
    message: Option<Rich>,
    /// The start of a key sequence.
    typed: Vec<Key>,
    /// Input that waits for a job whose result it is meant for.
    typeahead: VecDeque<Input>,
    /// What a click on the tabs and hints does.
    buttons: Vec<(Rect, Action)>,
    colouring: Colouring,
    watching: bool,
}

impl App {
    /// The state before anything is loaded.
    pub fn new(options: Options, config: Config) -> Self {
        Self {
            watching: options.watched_file().is_some(),
            options,
            config,
            jobs: Jobs::default(),
            effects: Vec::new(),
            module: None,
            problems: Problems::default(),
            screen: Screen::default(),
            explore: Explore::default(),
            steps: Steps::default(),
            candidates: Candidates::default(),
            measurements: Measurements::default(),
            detail: Detail::Plain,
            zoomed: false,
            search: String::new(),
            changes: Vec::new(),
            layers: Vec::new(),
            message: None,
            typed: Vec::new(),
            typeahead: VecDeque::new(),
            buttons: Vec::new(),
            colouring: Colouring::default(),
        }
    }

    /// Takes an event, and gives what has to be done about it.
    pub fn update(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::Started => {
                self.reload();
                let colour = |app: &mut App, grammar| app.colouring.set_grammar(grammar);
                self.spawn(Lane::Grammar, "starting", |_| Ok(Grammar::load()), colour);
            }
            Event::Input(event) => Input::of(event).into_iter().for_each(|input| self.receive(input)),
            Event::FileChanged | Event::Edited(Ok(())) => self.file_changed(),
            Event::SourceChanged => self.build(),
            Event::Done(done) => self.job_done(done),
            Event::Edited(Err(error)) => self.fail(error),
            Event::Stopped => self.effects.push(Effect::Suspend),
            Event::Terminated => self.effects.push(Effect::Abort("terminated".into())),
        }
        while !self.jobs.hold_input()
            && let Some(input) = self.typeahead.pop_front()
        {
            self.handle(input);
        }
        self.check_when_quiet();
        std::mem::take(&mut self.effects)
    }

    /// The revision in use. It has no edits, so its spans are those of its text.
    pub fn document(&self) -> Option<&Document> {
        Some(&self.module.as_ref()?.history.current().document)
    }

    /// Switches to a screen.
    pub fn show(&mut self, screen: Screen) {
        self.zoomed &= self.screen == screen;
        self.screen = screen;
    }

    /// Puts a picker, a prompt, a menu or a report above the panes.
    pub fn open(&mut self, layer: impl Layer + 'static) {
        self.layers.push(Box::new(layer));
    }

    /// Says something in the bottom line.
    pub fn say(&mut self, text: impl Into<Rich>) {
        self.message = Some(text.into());
    }

    /// Says what went wrong: in the bottom line, or in a report if it takes several lines.
    pub fn fail(&mut self, text: impl AsRef<str>) {
        let text = text.as_ref().trim_end();
        if text.contains('\n') {
            let mut report = Report::new("Error");
            report.say_lines(text);
            self.open(report);
        } else {
            self.say(Rich::new(Role::Error, text));
        }
    }

    /// Puts text on the clipboard, and says that `what` is there.
    pub fn copy(&mut self, text: String, what: &str) {
        self.effects.push(Effect::Copy(text));
        self.say(format!("Copied {what}"));
    }

    /// The key of an action, as a message names it.
    pub fn key(&self, action: Action) -> String {
        self.config.keymap.key(action)
    }

    /// Notes that changes on disk will go unnoticed.
    pub fn cannot_watch(&mut self, reason: String) {
        self.watching = false;
        self.fail(format!("{reason}; {} reloads", self.key(Action::Reload)));
    }
}
