//! The router. An [`Event`] goes to the layer, the screen or the job that it is for, and may ask for [`Effect`]s.

mod frame;
mod help;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::collections::VecDeque;

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Position;

use self::frame::Frame;
use super::config::Config;
use super::context::{Context, Reply, Request, ScreenId};
use super::event::{Effect, Event};
use super::input::{Action, Input, Key, Lookup, Scope};
use super::jobs::Lane;
use super::layers::{Prompt, Report};
use super::look::Grammar;
use super::module::{BuildProblem, OpenFile};
use super::options::Options;
use super::screen::Screen;
use super::{files, screens, tools};
use crate::syntax::Detail;
use crate::workspace::SavedSession;

const GRAMMAR: Lane = Lane::new("grammar").outlasting_revision();

/// All state. Drawing depends on it alone.
pub struct App {
    pub cx: Context,
    screens: Vec<Box<dyn Screen>>,
    frame: Frame,
    /// The start of a key sequence.
    typed: Vec<Key>,
    /// Input that waits for a job whose result it is meant for.
    typeahead: VecDeque<Input>,
}

impl App {
    /// The state before anything is loaded.
    pub fn new(options: Options, config: Config) -> Self {
        let (first, (frame, typed, typeahead)) = (screens::first(&options), Default::default());
        Self { cx: Context::new(options, config, first), screens: screens::all(), frame, typed, typeahead }
    }

    /// Takes an event, and gives what has to be done about it.
    pub fn update(&mut self, event: Event) -> Vec<Effect> {
        let cx = &mut self.cx;
        match event {
            Event::Started => {
                start(cx);
                files::reload(cx);
            }
            Event::Input(event) => Input::of(event).into_iter().for_each(|input| self.receive(input)),
            Event::FileChanged | Event::Edited(Ok(())) => {
                files::file_changed(cx);
                self.screens.iter_mut().for_each(|screen| screen.file_changed(cx));
            }
            Event::SourceChanged => files::build(cx),
            Event::CannotWatch(reason) => files::cannot_watch(cx, &reason),
            Event::Done(done) => match cx.jobs.finish(done) {
                Some(Ok(callback)) => callback(cx),
                Some(Err(error)) => cx.fail(format!("{error:#}")),
                None => {}
            },
            Event::Edited(Err(error)) => cx.fail(error),
            Event::Stopped => cx.effects.push(Effect::Suspend),
            Event::Terminated => cx.effects.push(Effect::Abort("terminated".into())),
        }
        self.serve_requests();
        while !self.cx.jobs.hold_input()
            && let Some(input) = self.typeahead.pop_front()
        {
            self.handle(input);
            self.serve_requests();
        }
        files::check_when_quiet(&mut self.cx);
        if self.cx.effects.iter().any(|effect| matches!(effect, Effect::Quit | Effect::Abort(_))) {
            self.remember();
        }
        self.cx.effects.drain(..).chain(self.cx.jobs.start().into_iter().map(Effect::Run)).collect()
    }

    /// Draws a frame, and gives the place of the text cursor if one shows.
    pub fn view(&mut self, buffer: &mut Buffer) -> Option<Position> {
        let shown = self.index_of(self.cx.screen());
        self.frame.draw(&mut self.cx, &mut self.screens, shown, &self.typed, buffer)
    }

    fn index_of(&self, id: ScreenId) -> usize {
        let is_it = |screen: &dyn Any| ScreenId::of_value(screen) == id;
        self.screens.iter().position(|screen| is_it(&**screen)).expect("every screen is in the list")
    }

    fn shown(&self) -> &dyn Screen {
        &*self.screens[self.index_of(self.cx.screen())]
    }

    /// Carries out the requests and lets the screens catch up, until neither gives rise to more.
    fn serve_requests(&mut self) {
        loop {
            while let Some(request) = self.cx.requests.pop_front() {
                match request {
                    Request::Update(id, update) => {
                        let index = self.index_of(id);
                        update(&mut *self.screens[index], &mut self.cx);
                    }
                    Request::Act(action, argument) => self.act(action, &argument),
                    Request::Explain(error) => self.cx.open(Report::of_text("Error", &error)),
                    Request::Conflict => files::ask_about_conflict(&mut self.cx),
                    Request::Open(opened) => self.start_afresh(opened.0, opened.1),
                    Request::Resume(saved) => {
                        self.screens.iter_mut().for_each(|screen| screen.resume(&mut self.cx, &saved))
                    }
                }
            }
            if self.cx.log.is_some() {
                self.cx.show(screens::for_logs());
            }
            self.screens.iter_mut().for_each(|screen| screen.refresh(&mut self.cx));
            if self.cx.requests.is_empty() {
                return;
            }
        }
    }

    /// Stores where the module is left. A failure is not worth holding up the user, who loses only their place.
    fn remember(&self) {
        let cx = &self.cx;
        let Some((folder, module)) = cx.config.sessions.as_deref().zip(cx.options.path()) else { return };
        let (mut saved, in_view) = (SavedSession::default(), self.shown().opened_from().unwrap_or(cx.screen()));
        for (index, screen) in self.screens.iter().enumerate() {
            screen.remember(cx, &mut saved, index == self.index_of(in_view));
        }
        if !saved.function.is_empty() && cx.options.before.is_none() {
            _ = saved.store(folder, module);
        }
    }

    /// Drops all that belongs to the module that was open, its jobs too. Only the settings stay.
    fn start_afresh(&mut self, options: Options, file: OpenFile) {
        self.remember();
        let typeahead = std::mem::take(&mut self.typeahead);
        *self = Self { typeahead, ..Self::new(options, self.cx.config.clone()) };
        start(&mut self.cx);
        files::enter(&mut self.cx, file);
    }

    /// Queues an input, unless it is one that breaks off the wait.
    fn receive(&mut self, input: Input) {
        if let (true, Input::Key(key)) = (self.cx.jobs.hold_input(), &input) {
            let is_first =
                self.typeahead.is_empty() && self.cx.layers.is_empty() && self.shown().scope() != Scope::Editor;
            match self.cx.config.keymap.lookup(&[*key], Scope::Anywhere) {
                Lookup::Found(Action::Cancel) => {
                    self.typeahead.clear();
                    return self.cx.act(Action::Cancel);
                }
                Lookup::Found(Action::Suspend) if is_first => return self.cx.act(Action::Suspend),
                Lookup::Found(Action::Quit) if is_first && !files::is_writing(&self.cx) => {
                    return self.cx.act(Action::Quit);
                }
                _ => {}
            }
        }
        self.typeahead.push_back(input);
    }

    fn handle(&mut self, input: Input) {
        let shown = self.index_of(self.cx.screen());
        let (cx, screen) = (&mut self.cx, &mut self.screens[shown]);
        cx.message = None;
        if let Some(mut layer) = cx.layers.pop() {
            let depth = cx.layers.len();
            // The hint bar offers that key to stop a tool.
            if matches!(input, Input::Key(key) if key.is_control('c')) && cx.jobs.cancel(Lane::TOOL) {
                cx.say("Cancelled");
            }
            if matches!(input, Input::Key(key) if key.code == KeyCode::Esc || key.is_control('c')) {
                layer.dismiss(cx);
            } else if layer.input(cx, input) == Reply::Stay {
                cx.layers.insert(depth, layer);
            }
            return;
        }
        match input {
            Input::Key(key) => {
                self.typed.push(key);
                match cx.config.keymap.lookup(&self.typed, screen.scope()) {
                    Lookup::Prefix(_) => return,
                    Lookup::Found(action) => cx.act(action),
                    Lookup::Unbound => screen.input(cx, input),
                }
                self.typed.clear();
            }
            Input::Click(point) if let Some(action) = self.frame.button_at(point) => cx.act(action),
            _ => screen.input(cx, input),
        }
    }

    /// Carries out an action. The screen in view has the first say, and the other screens the second.
    fn act(&mut self, action: Action, argument: &str) {
        let (shown, cx) = (self.index_of(self.cx.screen()), &mut self.cx);
        let is_log = cx.log.is_some();
        if argument.is_empty() && self.screens[shown].act(cx, action) {
            return;
        }
        let mut offered = self.screens.iter_mut().rev().filter(|screen| screen.is_for_logs() == is_log);
        if offered.any(|screen| screen.act_anywhere(cx, action, argument)) {
            return;
        }
        let screen = &self.screens[shown];
        match action {
            Action::Back if cx.viewing.zoomed => cx.viewing.zoomed = false,
            Action::Back if !cx.viewing.search.is_empty() => cx.viewing.search.clear(),
            Action::Back => cx.act(Action::Explore),
            Action::Zoom => cx.viewing.zoomed = !cx.viewing.zoomed,
            Action::Details => switch_detail(cx),
            Action::Search if argument.is_empty() => cx.open(Prompt::new("/", "", search)),
            Action::Search => search(cx, argument.into()),
            Action::Theme => help::choose_theme(cx, argument),
            Action::Palette => help::open_palette(cx, screen.scope()),
            Action::Help => help::open_help(cx, screen.scope()),
            Action::Accept | Action::Measure | Action::Compare => match screen.subject(cx) {
                Ok(subject) if action == Action::Accept => files::accept(cx, subject),
                Ok(subject) if action == Action::Measure => tools::measure(cx, subject),
                Ok(subject) => screens::compare_with_opt(cx, subject),
                Err(reason) => cx.say(reason),
            },
            Action::Assembly => screens::show_assembly(cx, screen.subject(cx)),
            Action::Export => {
                let exports = self.screens.iter().rev().flat_map(|screen| screen.exports(cx)).collect();
                tools::open_exports(cx, screen.subject(cx), exports);
            }
            Action::Undo | Action::Redo => files::undo_or_redo(cx, action),
            Action::Open => files::open(cx, argument),
            Action::Save => files::save(cx, |_| {}),
            Action::Write => files::write_module(cx, argument, |_| {}),
            Action::Reload => {
                files::reload(cx);
                self.screens.iter_mut().for_each(|screen| screen.file_changed(cx));
            }
            Action::Changes => files::list_changes(cx),
            Action::Cancel => cancel(cx),
            Action::Suspend => cx.effects.push(Effect::Suspend),
            Action::SaveAndQuit if cx.has_unsaved() => files::save(cx, files::quit),
            Action::SaveAndQuit | Action::Quit => files::quit(cx),
            _ => {}
        }
    }
}

fn start(cx: &mut Context) {
    files::watch(cx);
    cx.spawn(GRAMMAR, "starting", |_| Ok(Grammar::load()), |cx, grammar| cx.colouring.set_grammar(grammar));
}

fn search(cx: &mut Context, text: String) {
    cx.viewing.search = text;
    cx.act(Action::NextMatch);
}

fn switch_detail(cx: &mut Context) {
    let (detail, word) =
        if cx.viewing.detail == Detail::Plain { (Detail::Full, "shown") } else { (Detail::Plain, "hidden") };
    cx.viewing.detail = detail;
    cx.say(format!("Debug records, metadata, attributes and mangled names are {word}"));
}

fn cancel(cx: &mut Context) {
    match cx.jobs.stoppable().filter(|&lane| cx.jobs.cancel(lane)) {
        Some(files::BUILD) => files::build_ended(cx, Some(BuildProblem::Cancelled)),
        Some(_) => cx.say("Cancelled"),
        None if files::is_writing(cx) => {}
        None => files::quit(cx),
    }
}
