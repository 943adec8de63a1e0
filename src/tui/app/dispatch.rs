//! From input to actions, and from each action to whoever carries it out.

use crossterm::event::KeyCode;

use super::problems::BuildProblem;
use super::{App, Effect, Screen};
use crate::syntax::Detail;
use crate::tui::input::{Action, Key, Lookup, Scope};
use crate::tui::jobs::Lane;
use crate::tui::layers::{Input, Reply};

impl App {
    /// Whose keys are listened for.
    pub(super) fn scope(&self) -> Scope {
        match self.screen {
            Screen::Explore if self.explore.editor.is_some() => Scope::Editor,
            Screen::Explore => Scope::Explore,
            Screen::Steps => Scope::Steps,
            Screen::Candidates => Scope::Candidates,
        }
    }

    /// Queues an input, unless it is one that breaks off the wait.
    pub(super) fn receive(&mut self, input: Input) {
        if let (true, Input::Key(key)) = (self.jobs.hold_input(), &input) {
            let is_first = self.typeahead.is_empty() && self.layers.is_empty() && self.explore.editor.is_none();
            match self.config.keymap.lookup(&[*key], Scope::Anywhere) {
                Lookup::Found(Action::Cancel) => {
                    self.typeahead.clear();
                    return self.act(Action::Cancel);
                }
                Lookup::Found(Action::Suspend) if is_first => return self.act(Action::Suspend),
                Lookup::Found(Action::Quit) if is_first && !self.jobs.is_writing() => return self.act(Action::Quit),
                _ => {}
            }
        }
        self.typeahead.push_back(input);
    }

    pub(super) fn handle(&mut self, input: Input) {
        self.message = None;
        if let Some(mut layer) = self.layers.pop() {
            let depth = self.layers.len();
            let closes = matches!(input, Input::Key(key) if key.code == KeyCode::Esc || key.is_control('c'));
            // The hint bar offers that key to stop a tool.
            if matches!(input, Input::Key(key) if key.is_control('c')) && self.jobs.cancel(Lane::Tool) {
                self.say("Cancelled");
            }
            return match if closes { layer.dismiss() } else { layer.input(input, self) } {
                Reply::Stay => self.layers.insert(depth, layer),
                Reply::Close => {}
                Reply::Then(deed) => deed(self),
            };
        }
        match input {
            Input::Key(key) => self.press(key),
            Input::Click(point) if let Some(button) = self.buttons.iter().find(|it| it.0.contains(point)) => {
                self.act(button.1);
            }
            _ if self.scope() == Scope::Editor => self.editor_input(input),
            _ => match self.screen {
                Screen::Explore => self.explore_pointer(input),
                Screen::Steps => self.steps_pointer(input),
                Screen::Candidates => self.candidates_pointer(input),
            },
        }
    }

    fn press(&mut self, key: Key) {
        self.typed.push(key);
        let meaning = self.config.keymap.lookup(&self.typed, self.scope());
        if !matches!(meaning, Lookup::Prefix(_)) {
            self.typed.clear();
        }
        match meaning {
            Lookup::Found(action) => self.act(action),
            Lookup::Unbound if self.scope() == Scope::Editor => self.editor_input(Input::Key(key)),
            Lookup::Unbound | Lookup::Prefix(_) => {}
        }
    }

    /// Carries out an action. The screen in view has the first say.
    pub fn act(&mut self, action: Action) {
        let taken = match self.scope() {
            Scope::Editor => return self.editor_act(action),
            Scope::Steps => self.steps_act(action),
            Scope::Candidates => self.candidates_act(action),
            Scope::Explore | Scope::Anywhere => self.explore_act(action),
        };
        if !taken {
            self.act_anywhere(action);
        }
    }

    fn act_anywhere(&mut self, action: Action) {
        match action {
            Action::Explore => self.show(Screen::Explore),
            Action::Steps => self.show_steps(),
            Action::Candidates => self.show_candidates(),
            Action::Policy => self.switch_policy(),
            Action::Why => self.why_here(),
            Action::Pin => self.pin(),
            Action::NextCandidate | Action::PreviousCandidate => {
                self.with_survey(move |app, _| app.go_to_candidate(action));
            }
            Action::Back if self.zoomed => self.zoomed = false,
            Action::Back if !self.search.is_empty() => self.search.clear(),
            Action::Back => self.show(Screen::Explore),
            Action::Zoom => self.zoomed = !self.zoomed,
            Action::Aggregate => self.switch_aggregate(),
            Action::Details => self.switch_detail(),
            Action::Function => self.pick_function(),
            Action::Goto => self.ask_place(),
            Action::JumpBack | Action::JumpForward => self.retrace(action),
            Action::Theme => self.pick_theme(),
            Action::Palette => self.open_palette(),
            Action::Help => self.open_help(),
            Action::Undo | Action::Redo => self.travel(action),
            Action::Save => self.save(|_| {}),
            Action::Write => self.ask_where_to_write(),
            Action::Measure => self.measure(),
            Action::MeasureAll => self.measure_all(),
            Action::Compare => self.compare_with_opt(),
            Action::Export => self.open_exports(),
            Action::Reload => self.reload(),
            Action::Problems => self.list_problems(),
            Action::Changes => self.list_changes(),
            Action::Cancel => self.cancel(),
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::SaveAndQuit if self.has_unsaved() => self.save(App::quit),
            Action::SaveAndQuit | Action::Quit => self.quit(),
            _ => {}
        }
    }

    /// Carries out an action with the argument that followed its name in the palette.
    pub(super) fn act_with(&mut self, action: Action, argument: &str) {
        match action {
            _ if argument.is_empty() => self.act(action),
            Action::Function => self.open_named(argument),
            Action::Goto => self.go_to_place(argument),
            Action::Why => self.why_at(argument),
            Action::Theme => self.use_theme(argument),
            Action::Write => self.write_to(argument),
            Action::Search => {
                self.search = argument.into();
                self.act(Action::NextMatch);
            }
            _ => self.act(action),
        }
    }

    fn switch_detail(&mut self) {
        let (detail, word) =
            if self.detail == Detail::Plain { (Detail::Full, "shown") } else { (Detail::Plain, "hidden") };
        self.detail = detail;
        self.say(format!("Debug records, metadata and attributes are {word}"));
        self.reopen();
        self.steps_detail_changed();
        self.show_group();
    }

    fn cancel(&mut self) {
        match self.jobs.cancel_any() {
            Some(Lane::Build) => self.build_ended(Some(BuildProblem::Cancelled)),
            Some(_) => self.say("Cancelled"),
            None if self.jobs.is_writing() => {}
            None => self.quit(),
        }
    }
}
