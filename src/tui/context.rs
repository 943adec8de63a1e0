//! What all screens share, and how they reach what they do not own.
//!
//! A screen is never borrowed by another, nor by a job or a layer. Those [send](Context::send) it an update, which
//! is carried out as soon as the present one has returned.

use std::any::{Any, TypeId};
use std::collections::VecDeque;
use std::sync::Arc;

use ratatui::layout::Rect;

use super::config::Config;
use super::event::Effect;
use super::input::{Action, Input};
use super::jobs::{Control, Jobs, Lane};
use super::look::{Canvas, Colouring, Glyphs, Rich, Role};
use super::module::{LoadState, OpenFile, OpenModule, RevisionState, Trigger};
use super::options::Options;
use crate::graph::{self, Boxes, Charset, Frequency, View};
use crate::syntax::{Detail, Document};
use crate::toolchain::LogFile;
use crate::workspace::{Catalog, SavedSession};

/// The state that belongs to no one screen.
pub struct Context {
    pub options: Options,
    pub config: Config,
    pub colouring: Colouring,
    pub module: Option<OpenModule>,
    /// The log of passes that is open in place of a module.
    pub log: Option<Arc<LogFile>>,
    pub load_state: LoadState,
    pub viewing: Viewing,
    pub jobs: Jobs<Callback>,
    /// What lies above the screen, the topmost last.
    pub layers: Vec<Box<dyn Layer>>,
    /// What the bottom line says until the next key.
    pub message: Option<Rich>,
    /// What the outer loop has to do.
    pub effects: Vec<Effect>,
    /// What the router has to do, oldest first.
    pub requests: VecDeque<Request>,
    /// Where the module was last left, until the explorer has returned there.
    pub saved_session: Option<SavedSession>,
    /// Whether the user has made choices that no file holds.
    pub has_unkept_choices: bool,
    revision: RevisionId,
    screen: ScreenId,
}

/// The user's choices that hold on every screen.
pub struct Viewing {
    /// The symbol of the function that was last opened.
    pub function: String,
    /// How much of the IR shows.
    pub detail: Detail,
    pub graph_view: View,
    pub boxes: Boxes,
    /// Whether the graphs of the module's own functions show block frequencies.
    pub frequency: Frequency,
    pub pass: Pass,
    /// Whether the focused pane has the whole screen.
    pub zoomed: bool,
    /// The text that is lit as a match.
    pub search: String,
}

/// Whose decisions the Candidates tab, the gutter and "why" are about.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Pass {
    /// The outliner, under the size or the llvm policy.
    #[default]
    Outliner,
    /// Hot/cold splitting, which is the split policy.
    Splitter,
}

impl Viewing {
    /// Turns to another pass. Frequencies show for splitting only, until the user says otherwise.
    pub fn turn_to(&mut self, pass: Pass) {
        if std::mem::replace(&mut self.pass, pass) != pass {
            self.frequency = if pass == Pass::Splitter { Frequency::Shown } else { Frequency::Hidden };
        }
    }
}

/// Is another after each reload, edit, accepted result, undo and redo. What is derived from the module is keyed by it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct RevisionId(u64);

/// Names a screen by its type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct ScreenId(TypeId);

impl ScreenId {
    pub fn of<S: Any>() -> Self {
        Self(TypeId::of::<S>())
    }

    pub fn of_value(screen: &dyn Any) -> Self {
        Self(screen.type_id())
    }
}

/// Something to do later.
pub type Callback = Box<dyn FnOnce(&mut Context)>;

/// Something to do later with the state of a screen.
pub type Update<S> = Box<dyn FnOnce(&mut S, &mut Context)>;

/// What only the router can do.
pub enum Request {
    Update(ScreenId, Update<dyn Any>),
    /// Carry out an action, with the argument that followed its name in the palette.
    Act(Action, String),
    /// Show an error of several lines.
    Explain(String),
    /// Ask whether the file or the unsaved edits are to stay.
    Conflict,
    /// Start afresh, in another file.
    Open(Box<(Options, OpenFile)>),
    /// Have each screen return to where it was left, now that the function is open.
    Resume(Box<SavedSession>),
}

/// A picker, a prompt, a menu or a report. The top layer gets all input until it closes.
pub trait Layer {
    /// Takes an input other than Esc, which closes any layer.
    fn input(&mut self, cx: &mut Context, input: Input) -> Reply;

    /// Whether it refers to places in the module, and so has to close when that changes.
    fn lists_places(&self) -> bool {
        false
    }

    /// Takes Esc.
    fn dismiss(&mut self, _: &mut Context) {}

    /// Draws it over the screen, which fills `area`.
    fn draw(&mut self, canvas: &mut Canvas, area: Rect);
}

/// What becomes of a layer after an input.
#[derive(PartialEq, Eq)]
pub enum Reply {
    Stay,
    Close,
}

/// Makes an update of a screen fit where a layer or a job hands a value to the context.
pub fn on<S: Any, T: 'static>(update: impl FnOnce(&mut S, &mut Context, T) + 'static) -> impl FnOnce(&mut Context, T) {
    |cx, value| cx.send(|screen, cx| update(screen, cx, value))
}

impl Context {
    /// The state before anything is loaded, with `screen` in view.
    pub fn new(options: Options, config: Config, screen: ScreenId) -> Self {
        let ((function, graph_view, frequency, pass, zoomed, search), boxes) = (Default::default(), Boxes::Captioned);
        let viewing = Viewing { function, detail: Detail::Plain, graph_view, boxes, frequency, pass, zoomed, search };
        let (colouring, module, load_state, jobs, layers, message, effects, requests, revision) = Default::default();
        let session_place = config.sessions.as_deref().zip(options.path()).filter(|_| !options.names_a_place());
        Self {
            saved_session: session_place.and_then(|(folder, module)| SavedSession::load(folder, module)),
            has_unkept_choices: false,
            options,
            config,
            colouring,
            module,
            log: None,
            load_state,
            viewing,
            jobs,
            layers,
            message,
            effects,
            requests,
            revision,
            screen,
        }
    }

    /// The key of the module as it is now.
    pub fn revision(&self) -> RevisionId {
        self.revision
    }

    /// The revision in use.
    pub fn document(&self) -> Option<&Document> {
        self.module.as_ref().map(OpenModule::document)
    }

    /// Its functions.
    pub fn catalog(&self) -> Option<Arc<Catalog>> {
        self.module.as_ref().map(|module| module.current.catalog.clone())
    }

    /// Whether quitting would lose something.
    pub fn has_unsaved(&self) -> bool {
        self.module.as_ref().is_some_and(OpenModule::is_unsaved)
    }

    /// Notes that the module's history is at another revision. Nothing that refers to the last one is delivered.
    pub fn enter_revision(&mut self, trigger: Trigger) {
        self.revision.0 += 1;
        self.jobs.leave_revision();
        self.layers.retain(|layer| !layer.lists_places());
        self.module.iter_mut().for_each(|module| module.current = RevisionState::of(module.document(), trigger));
    }

    /// Does `work` aside and hands its result to `finish`, unless a newer request in the lane has come meanwhile.
    /// `label` shows if that takes long, unless it is empty.
    pub fn spawn<T: Send + 'static>(
        &mut self,
        lane: Lane,
        label: impl Into<String>,
        work: impl FnOnce(&Control) -> anyhow::Result<T> + Send + 'static,
        finish: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.jobs.add(lane, label.into(), work, |result| Box::new(|cx| finish(cx, result)));
    }

    /// The same, where the result is for a screen.
    pub fn spawn_for<S: Any, T: Send + 'static>(
        &mut self,
        lane: Lane,
        label: impl Into<String>,
        work: impl FnOnce(&Control) -> anyhow::Result<T> + Send + 'static,
        finish: impl FnOnce(&mut S, &mut Self, T) + 'static,
    ) {
        self.spawn(lane, label, work, on(finish));
    }

    /// Has a screen updated, whether or not it is in view.
    pub fn send<S: Any>(&mut self, update: impl FnOnce(&mut S, &mut Self) + 'static) {
        let update = |screen: &mut dyn Any, cx: &mut Self| update(screen.downcast_mut().expect("sent by type"), cx);
        self.requests.push_back(Request::Update(ScreenId::of::<S>(), Box::new(update)));
    }

    /// Has an action carried out, as if by its key.
    pub fn act(&mut self, action: Action) {
        self.requests.push_back(Request::Act(action, String::new()));
    }

    /// The screen in view.
    pub fn screen(&self) -> ScreenId {
        self.screen
    }

    /// Whether this is the screen in view.
    pub fn shows<S: Any>(&self) -> bool {
        self.screen == ScreenId::of::<S>()
    }

    /// Switches to a screen.
    pub fn show(&mut self, screen: ScreenId) {
        self.viewing.zoomed &= self.screen == screen;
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
        match text.as_ref().trim_end() {
            text if text.contains('\n') => self.requests.push_back(Request::Explain(text.into())),
            text => self.say(Rich::new(Role::Error, text)),
        }
    }

    /// Says that the search has found nothing in the pane that has the focus.
    pub fn say_no_match(&mut self) {
        match self.viewing.search.as_str() {
            "" => self.say(format!("Nothing is searched for; {} searches", self.key(Action::Search))),
            search => self.fail(format!("\"{search}\" is not in this pane")),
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

    /// The user's choices for any drawing.
    pub fn graph_options(&self) -> graph::Options {
        let charset = if self.config.glyphs == Glyphs::Ascii { Charset::Ascii } else { Charset::Unicode };
        graph::Options { view: self.viewing.graph_view, boxes: self.viewing.boxes, charset, ..Default::default() }
    }
}
