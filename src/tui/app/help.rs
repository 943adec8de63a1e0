//! Finding one's way: the list of keys, the palette and the themes.

use strum::IntoEnumIterator;

use crate::tui::context::{Context, Request};
use crate::tui::input::{Action, Scope, Topic};
use crate::tui::layers::{Item, Picker, Report};
use crate::tui::look::{Rich, Role};

/// An action with what was typed after its name.
type Command = (Action, String);

/// Lists the keys, those of `scope` first.
pub fn open_help(cx: &mut Context, scope: Scope) {
    let mut topics: Vec<_> = Topic::iter().collect();
    topics.sort_by_key(|topic| (topic.scope() != scope, !scope.hears(topic.scope()), topic.scope() == Scope::Anywhere));
    let mut report = Report::new("Keys");
    for topic in topics {
        report.heading(topic.to_string());
        for action in Action::iter().filter(|action| action.topic() == topic) {
            let keys = cx.config.keymap.keys(action).collect::<Vec<_>>().join(" ");
            let keys = if keys.is_empty() { cx.key(action) } else { keys };
            report.item(Rich::new(Role::Accent, format!("  {keys:16} ")), action.help());
        }
    }
    cx.open(report);
}

pub fn open_palette(cx: &mut Context, scope: Scope) {
    let applies = |action: &Action| action.topic().scope() == Scope::Anywhere || scope.hears(action.topic().scope());
    let item = |action: Action| {
        let label = Rich::from(format!("{:19}", action.to_string())).dim(action.help());
        let keys = cx.config.keymap.keys(action).next().unwrap_or_default();
        Item::new(label, keys, (action, String::new())).found_by(action.to_string())
    };
    let items = Action::iter().filter(applies).map(item).collect();
    let run = |cx: &mut Context, (action, argument): Command| cx.requests.push_back(Request::Act(action, argument));
    cx.open(Picker::new("Commands", items, run).or_literal(command));
}

/// Uses the theme with this name, or without one lets the user pick.
pub fn choose_theme(cx: &mut Context, name: &str) {
    if name.is_empty() {
        let items = cx.config.themes().into_iter().map(|name| Item::new(&name, "", name.clone())).collect();
        return cx.open(Picker::new("Themes", items, |cx, name: String| choose_theme(cx, &name)));
    }
    match cx.config.set_theme(name) {
        Ok(()) => cx.colouring.theme_changed(),
        Err(error) => cx.fail(format!("{error:#}")),
    }
}

/// An action's name with an argument, or one of Vim's habits.
fn command(text: &str) -> Option<Item<Command>> {
    let (name, argument) = text.split_once(' ').unwrap_or((text, ""));
    let (action, argument) = match (name, argument.trim()) {
        ("q" | "q!", "") => (Action::Quit, ""),
        ("wq" | "x", "") => (Action::SaveAndQuit, ""),
        ("w", "") => (Action::Save, ""),
        ("e", path) if !path.is_empty() => (Action::Open, path),
        ("w", path) => (Action::Write, path),
        (line, "") if line.parse::<u32>().is_ok() => (Action::Goto, line),
        (_, "") => return None,
        (name, argument) => (name.parse().ok().filter(|action: &Action| action.argument().is_some())?, argument),
    };
    Some(Item::new(Rich::from(format!("{action} {argument}  ")).dim(action.help()), "", (action, argument.into())))
}
