//! Which keys stand for which action.

use std::fmt::Write;

use strum::IntoEnumIterator;

use super::action::{Action, Scope, Topic};
use super::key::Key;

/// The bindings in force.
#[derive(Clone)]
pub struct Keymap(Vec<(Vec<Key>, Action)>);

/// What the keys typed so far mean.
pub enum Lookup {
    /// They are complete.
    Found(Action),
    /// They begin the keys of these actions.
    Prefix(Vec<Action>),
    Unbound,
}

impl Default for Keymap {
    fn default() -> Self {
        let parse = |text| Key::sequence(text).expect("the default keys are valid");
        Self(
            Action::iter()
                .flat_map(|action| action.default_keys().iter().map(move |keys| (parse(keys), action)))
                .collect(),
        )
    }
}

impl Keymap {
    /// Gives an action these keys in place of its own, and takes them from the actions that they would clash with.
    pub fn bind(&mut self, action: Action, sequences: Vec<Vec<Key>>) {
        let scope = action.topic().scope();
        let clashes = |keys: &[Key]| sequences.iter().any(|new| keys.starts_with(new) || new.starts_with(keys));
        let meets = |other: Action| heard(other, scope) || heard(action, other.topic().scope());
        self.0.retain(|(keys, other)| *other != action && !(meets(*other) && clashes(keys)));
        self.0.extend(sequences.into_iter().map(|keys| (keys, action)));
    }

    /// What `typed` means in a scope.
    pub fn lookup(&self, typed: &[Key], scope: Scope) -> Lookup {
        let begun: Vec<_> =
            self.0.iter().filter(|(keys, action)| heard(*action, scope) && keys.starts_with(typed)).collect();
        match begun.iter().find(|binding| binding.0 == typed) {
            Some(binding) => Lookup::Found(binding.1),
            None if begun.is_empty() => Lookup::Unbound,
            None => Lookup::Prefix(begun.iter().map(|binding| binding.1).collect()),
        }
    }

    /// The spellings of an action's keys.
    pub fn keys(&self, action: Action) -> impl Iterator<Item = String> + '_ {
        let bound = self.0.iter().filter(move |binding| binding.1 == action);
        bound.map(|binding| binding.0.iter().map(Key::to_string).collect())
    }

    /// The shortest way to ask for an action: its first key, or its name in the palette.
    pub fn key(&self, action: Action) -> String {
        self.keys(action).next().unwrap_or_else(|| format!(":{action}"))
    }

    /// The tables of the key reference, in Markdown.
    pub fn reference(&self) -> String {
        let mut text = String::new();
        for topic in Topic::iter() {
            _ = write!(text, "\n## {topic}\n\n| Keys | Action | What it does |\n|---|---|---|\n");
            for action in Action::iter().filter(|action| action.topic() == topic) {
                let keys: Vec<_> = self.keys(action).map(|keys| format!("`{keys}`")).collect();
                let argument = action.argument().map_or(String::new(), |argument| format!(" {argument}"));
                _ = writeln!(text, "| {} | `{action}{argument}` | {} |", keys.join(" "), action.help());
            }
        }
        text
    }
}

fn heard(action: Action, scope: Scope) -> bool {
    scope.hears(action.topic().scope())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_default_key_hides_another() {
        let mut keymap = Keymap::default();
        let count = keymap.0.len();
        for action in Action::iter() {
            keymap.bind(action, action.default_keys().iter().map(|keys| Key::sequence(keys).unwrap()).collect());
            assert_eq!(keymap.0.len(), count, "the keys of {action} clash");
        }
    }
}
