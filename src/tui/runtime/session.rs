//! The explorer without its terminal. Tests and benchmarks drive it just as the outer loop does.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use ratatui::buffer::Buffer;
use ratatui::layout::Position;

use crate::toolchain::Watcher;
use crate::tui::app::App;
use crate::tui::config::Config;
use crate::tui::event::{Effect, Event};
use crate::tui::files;
use crate::tui::input::Key;
use crate::tui::options::Options;

/// As much as the main thread has, since the parser's limit on nesting is set for that.
const STACK: usize = 8 << 20;

/// The explorer's state with its background jobs and its watchers.
pub struct Session {
    app: App,
    sender: Sender<Event>,
    receiver: Receiver<Event>,
    effects: Vec<Effect>,
    watchers: Vec<Watcher>,
}

impl Session {
    /// Starts to load the module, and to watch.
    pub fn new(options: Options, config: Config) -> Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let mut session =
            Self { app: App::new(options, config), sender, receiver, effects: Vec::new(), watchers: Vec::new() };
        session.handle(Event::Started);
        Ok(session)
    }

    /// Updates the state, and starts the jobs and the watchers that this asks for.
    pub fn handle(&mut self, event: Event) {
        for effect in self.app.update(event) {
            match effect {
                Effect::Run(job) => {
                    let sender = self.sender();
                    let run = move || _ = sender.send(Event::Done(job.run()));
                    let failure = thread::Builder::new().stack_size(STACK).spawn(run).err();
                    self.effects.extend(failure.map(|error| Effect::Abort(format!("cannot start a thread: {error}"))));
                }
                Effect::Watch { modules, sources } => {
                    self.watchers.clear();
                    self.watch(&modules, &[], || Event::FileChanged);
                    self.watch(&sources, &modules, || Event::SourceChanged);
                }
                other => self.effects.push(other),
            }
        }
    }

    fn watch(&mut self, paths: &[PathBuf], ignored: &[PathBuf], event: fn() -> Event) {
        if paths.is_empty() {
            return;
        }
        let sender = self.sender();
        match Watcher::new(paths, ignored, move || _ = sender.send(event())) {
            Ok(watcher) => self.watchers.push(watcher),
            Err(error) => self.handle(Event::CannotWatch(error.to_string())),
        }
    }

    /// Types keys, spelled as in the config, and lets each take its full effect before the next.
    ///
    /// # Panics
    /// If the keys are misspelt.
    pub fn type_keys(&mut self, keys: &str) {
        for event in key_events(keys) {
            self.handle(event);
            self.settle();
        }
    }

    /// The same without waiting, as a user who types faster than the jobs end.
    pub fn press_keys(&mut self, keys: &str) {
        key_events(keys).for_each(|event| self.handle(event));
    }

    /// Handles events until no job runs.
    pub fn settle(&mut self) {
        while let Some(event) = self.receive(self.is_idle().then_some(Duration::ZERO)) {
            self.handle(event);
        }
    }

    /// The next event from a job, a watcher or the terminal. Without a limit, it waits for as long as that takes.
    pub fn receive(&self, limit: Option<Duration>) -> Option<Event> {
        limit.map_or_else(|| self.receiver.recv().ok(), |limit| self.receiver.recv_timeout(limit).ok())
    }

    /// Whether no job runs.
    pub fn is_idle(&self) -> bool {
        self.app.cx.jobs.is_idle()
    }

    pub(super) fn shows_progress(&self) -> bool {
        self.app.cx.jobs.any_labelled()
    }

    /// Whether the result of the last key is still to come.
    pub fn is_catching_up(&self) -> bool {
        self.app.cx.jobs.hold_input()
    }

    /// What was asked of the terminal since the last call.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// Puts unsaved work into a file of its own, and says what became of it, if there is any.
    pub fn rescue(&self) -> Option<String> {
        files::rescue(&self.app.cx)
    }

    /// Draws a frame into an empty buffer, and gives the place of the text cursor if one shows.
    pub fn draw(&mut self, buffer: &mut Buffer) -> Option<Position> {
        self.app.view(buffer)
    }

    pub(super) fn sender(&self) -> Sender<Event> {
        self.sender.clone()
    }
}

fn key_events(keys: &str) -> impl Iterator<Item = Event> {
    let keys = Key::sequence(keys).expect("the keys are spelled right");
    keys.into_iter().map(|key| Event::Input(crossterm::event::Event::Key(key.into())))
}
