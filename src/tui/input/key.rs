//! A key and its spelling, which the config, the help and the tests share.

use std::fmt;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// A key with its modifiers.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Key {
    /// The key itself.
    pub code: KeyCode,
    /// Shift is left out where the code shows it.
    pub modifiers: KeyModifiers,
}

const NAMES: [(&str, KeyCode); 16] = [
    ("space", KeyCode::Char(' ')),
    ("lt", KeyCode::Char('<')),
    ("enter", KeyCode::Enter),
    ("esc", KeyCode::Esc),
    ("tab", KeyCode::Tab),
    ("backtab", KeyCode::BackTab),
    ("backspace", KeyCode::Backspace),
    ("delete", KeyCode::Delete),
    ("up", KeyCode::Up),
    ("down", KeyCode::Down),
    ("left", KeyCode::Left),
    ("right", KeyCode::Right),
    ("home", KeyCode::Home),
    ("end", KeyCode::End),
    ("pageup", KeyCode::PageUp),
    ("pagedown", KeyCode::PageDown),
];

const PREFIXES: [(&str, KeyModifiers); 3] =
    [("ctrl-", KeyModifiers::CONTROL), ("alt-", KeyModifiers::ALT), ("shift-", KeyModifiers::SHIFT)];

impl Key {
    /// Reads keys as in `gd` or `<ctrl-o><space>`.
    pub fn sequence(mut text: &str) -> Result<Vec<Self>, String> {
        let mut keys = Vec::new();
        while let Some(first) = text.chars().next() {
            let (key, rest) = match text.strip_prefix('<').and_then(|rest| rest.split_once('>')) {
                Some((name, rest)) => (Self::named(name).ok_or_else(|| format!("there is no key <{name}>"))?, rest),
                None => (KeyEvent::from(KeyCode::Char(first)).into(), &text[first.len_utf8()..]),
            };
            keys.push(key);
            text = rest;
        }
        Ok(keys)
    }

    fn named(mut name: &str) -> Option<Self> {
        let mut modifiers = KeyModifiers::NONE;
        while let Some((prefix, modifier)) = PREFIXES.into_iter().find(|prefix| name.starts_with(prefix.0)) {
            modifiers |= modifier;
            name = &name[prefix.len()..];
        }
        let code = (NAMES.iter().find(|known| known.0 == name).map(|known| known.1))
            .or_else(|| name.parse().ok().map(KeyCode::Char))
            .or_else(|| name.strip_prefix('f')?.parse().ok().map(KeyCode::F))?;
        Some(KeyEvent::new(code, modifiers).into())
    }

    /// The character that it types, if any.
    pub fn character(self) -> Option<char> {
        self.code.as_char().filter(|_| self.modifiers.is_empty())
    }

    /// Whether it is this letter with Ctrl.
    pub fn is_control(self, letter: char) -> bool {
        self.code == KeyCode::Char(letter) && self.modifiers == KeyModifiers::CONTROL
    }
}

impl From<KeyEvent> for Key {
    fn from(KeyEvent { code, mut modifiers, .. }: KeyEvent) -> Self {
        if matches!(code, KeyCode::Char(_) | KeyCode::BackTab) {
            modifiers.remove(KeyModifiers::SHIFT);
        }
        Self { code, modifiers }
    }
}

impl From<Key> for KeyEvent {
    fn from(key: Key) -> Self {
        Self::new(key.code, key.modifiers)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (prefix, _) in PREFIXES.iter().filter(|prefix| self.modifiers.contains(prefix.1)) {
            out.write_str(prefix)?;
        }
        match (NAMES.iter().find(|known| known.1 == self.code), self.code) {
            (Some((name, _)), code) if code != KeyCode::Char('<') => out.write_str(name),
            (_, code) => write!(out, "{code}"),
        }
    }
}
