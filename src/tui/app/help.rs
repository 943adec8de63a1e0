//! Finding one's way: the list of keys, the palette and the themes.

use strum::IntoEnumIterator;

use super::App;
use crate::tui::input::{Action, Scope, Topic};
use crate::tui::layers::{Item, Picker, Report};
use crate::tui::look::{Rich, Role};

/// An action with what was typed after its name.
type Command = (Action, String);

impl App {
    /// Lists the keys, those of the screen in view first.
    pub(super) fn open_help(&mut self) {
        let mut topics: Vec<_> = Topic::iter().collect();
        topics.sort_by_key(|topic| (topic.scope() != self.scope(), topic.scope() != Scope::Anywhere));
        let mut report = Report::new("Keys");
        for topic in topics {
            report.heading(topic.to_string());
            for action in Action::iter().filter(|action| action.topic() == topic) {
                let keys = self.config.keymap.keys(action).collect::<Vec<_>>().join(" ");
                let keys = if keys.is_empty() { self.key(action) } else { keys };
                report.item(Rich::new(Role::Accent, format!("  {keys:16} ")), action.help());
            }
        }
        self.open(report);
    }

    pub(super) fn open_palette(&mut self) {
        let applies = |action: &Action| [Scope::Anywhere, self.scope()].contains(&action.topic().scope());
        let item = |action: Action| {
            let label = Rich::from(format!("{:19}", action.to_string())).dim(action.help());
            let keys = self.config.keymap.keys(action).next().unwrap_or_default();
            Item::new(label, keys, (action, String::new())).found_by(action.to_string())
        };
        let items = Action::iter().filter(applies).map(item).collect();
        let run = |app: &mut App, (action, argument): Command| app.act_with(action, &argument);
        self.open(Picker::new("Commands", items, run).or_literal(command));
    }

    pub(super) fn pick_theme(&mut self) {
        let items = self.config.themes().into_iter().map(|name| Item::new(&name, "", name.clone())).collect();
        self.open(Picker::new("Themes", items, |app, name: String| app.use_theme(&name)));
    }

    pub(super) fn use_theme(&mut self, name: &str) {
        match self.config.set_theme(name) {
            Ok(()) => self.colouring.theme_changed(),
            Err(error) => self.fail(format!("{error:#}")),
        }
    }
}

/// An action's name with an argument, or one of Vim's habits.
fn command(text: &str) -> Option<Item<Command>> {
    let (name, argument) = text.split_once(' ').unwrap_or((text, ""));
    let (action, argument) = match (name, argument.trim()) {
        ("q" | "q!", "") => (Action::Quit, ""),
        ("wq" | "x", "") => (Action::SaveAndQuit, ""),
        ("w", "") => (Action::Save, ""),
        ("w", path) => (Action::Write, path),
        (line, "") if line.parse::<u32>().is_ok() => (Action::Goto, line),
        (_, "") => return None,
        (name, argument) => (name.parse().ok().filter(|action: &Action| action.argument().is_some())?, argument),
    };
    Some(Item::new(Rich::from(format!("{action} {argument}  ")).dim(action.help()), "", (action, argument.into())))
}
