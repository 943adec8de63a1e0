//! The user's settings: `config.toml`, and what the environment says of the terminal.

use std::collections::BTreeMap;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io};

use anyhow::{Context, Result, anyhow};
use etcetera::BaseStrategy;
use serde::Deserialize;
use strum::IntoEnumIterator;
use toml::Spanned;

use super::input::{Action, Key, Keymap};
use super::look::{BUILT_IN, Depth, Glyphs, Theme};

use crate::syntax::{Diagnostic, likely_meant};
use crate::toolchain::{Llvm, display_name, located, mistake_at, parse_toml};

/// Everything that the user can set.
#[derive(Clone)]
pub struct Config {
    pub(super) theme: Arc<Theme>,
    pub(super) depth: Depth,
    pub(super) glyphs: Glyphs,
    pub(super) keymap: Keymap,
    pub(super) mouse: bool,
    pub(super) llvm: Llvm,
    /// The folder that remembers where each module was left, unless nothing is remembered.
    pub sessions: Option<PathBuf>,
    /// Where the config file is, which its paths are relative to.
    folder: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    theme: Option<Spanned<String>>,
    #[serde(alias = "colors")]
    colours: Option<Spanned<toml::Value>>,
    ascii: Option<bool>,
    mouse: Option<bool>,
    resume: Option<bool>,
    llvm: Option<PathBuf>,
    #[serde(default)]
    keys: BTreeMap<Spanned<String>, Vec<Spanned<String>>>,
}

impl Default for Config {
    fn default() -> Self {
        Self::for_terminal(Depth::True, BUILT_IN[0].1)
    }
}

impl Config {
    /// Reads the file at `path`, or else the one in the usual place if there is one.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        let usual = || Some(etcetera::choose_base_strategy().ok()?.config_dir().join("irx-tui/config.toml"));
        let mut config = Self { sessions: sessions_folder(), ..Self::from_environment() };
        let Some(file) = path.map(Path::to_owned).or_else(usual) else { return Ok(config) };
        config.folder = file.parent().map(Path::to_owned);
        let text = match fs::read_to_string(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && path.is_none() => return Ok(config),
            read => read.with_context(|| format!("cannot read {}", display_name(&file)))?,
        };
        config
            .apply(&text)
            .map_err(|mistake| anyhow!("the config has a mistake\n{}", located(&mistake, &text, &file)))?;
        Ok(config)
    }

    /// Uses the theme with this name, or in this file.
    pub fn set_theme(&mut self, name: &str) -> Result<()> {
        if let Some((_, text)) = BUILT_IN.into_iter().find(|theme| theme.0 == name) {
            self.theme = Theme::parse(text.as_bytes(), self.depth)?.into();
            return Ok(());
        }
        let in_folder = |folder: &PathBuf| [folder.join(format!("themes/{name}.tmTheme")), folder.join(name)];
        let path = self.folder.iter().flat_map(in_folder).chain([name.into()]).find(|path| path.is_file());
        let path = path.with_context(|| format!("there is no theme {name}; try {}", self.themes().join(", ")))?;
        let theme = Theme::parse(&fs::read(&path)?, self.depth);
        self.theme = theme.with_context(|| format!("{} is not a .tmTheme file", display_name(&path)))?.into();
        Ok(())
    }

    /// Draws with ASCII alone.
    pub fn use_ascii(&mut self) {
        self.glyphs = Glyphs::Ascii;
    }

    /// The names of the built-in themes, then of the user's.
    pub(super) fn themes(&self) -> Vec<String> {
        let entries = self.folder.iter().flat_map(|folder| fs::read_dir(folder.join("themes"))).flatten().flatten();
        let name = |entry: fs::DirEntry| Some(entry.file_name().to_str()?.strip_suffix(".tmTheme")?.to_owned());
        let mut own: Vec<_> = entries.filter_map(name).collect();
        own.sort();
        BUILT_IN.iter().map(|theme| theme.0.to_owned()).chain(own).collect()
    }

    fn from_environment() -> Self {
        let has = |name, part| env::var(name).is_ok_and(|value| value.contains(part));
        let [(_, dark), .., (_, sixteen)] = BUILT_IN;
        if env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            Self::for_terminal(Depth::None, dark)
        } else if has("COLORTERM", "truecolor") || has("COLORTERM", "24bit") || cfg!(windows) {
            Self::for_terminal(Depth::True, dark)
        } else {
            Self::for_terminal(Depth::Indexed, if has("TERM", "256") { dark } else { sixteen })
        }
    }

    fn for_terminal(depth: Depth, theme: &str) -> Self {
        let theme = Theme::parse(theme.as_bytes(), depth).expect("the built-in themes are valid").into();
        let (glyphs, keymap, llvm, sessions, folder) = Default::default();
        Self { theme, depth, glyphs, keymap, mouse: true, llvm, sessions, folder }
    }

    fn apply(&mut self, text: &str) -> Result<(), Diagnostic> {
        let (file, at): (File, _) = (parse_toml(text)?, mistake_at);
        if let Some(colours) = file.colours {
            let word = text[colours.span()].trim_matches(['"', '\'']);
            let depth = word.parse().map_err(|_| at(colours.span(), "expected true, 256 or \"none\"".into()))?;
            (self.depth, self.theme) = (depth, Self::for_terminal(depth, BUILT_IN[0].1).theme);
        }
        if let Some(name) = file.theme {
            self.set_theme(name.get_ref()).map_err(|error| at(name.span(), format!("{error:#}")))?;
        }
        if file.ascii == Some(true) {
            self.use_ascii();
        }
        self.mouse = file.mouse.unwrap_or(true);
        self.sessions.take_if(|_| file.resume == Some(false));
        self.llvm.folder = file.llvm.map(|folder| self.folder.clone().unwrap_or_default().join(folder));
        for (name, spellings) in file.keys {
            let action = name.get_ref().parse().map_err(|_| {
                let likely = likely_meant(name.get_ref(), Action::iter().map(<&str>::from));
                at(name.span(), format!("there is no action {name}"))
                    .with_help(likely.map(|it| format!("did you mean {it}?")))
            })?;
            let read = |keys: &Spanned<String>| match Key::sequence(keys.get_ref()) {
                Ok(sequence) if sequence.is_empty() => Err(at(keys.span(), "this names no key".into())),
                read => read.map_err(|message| at(keys.span(), message)),
            };
            self.keymap.bind(action, spellings.iter().map(read).collect::<Result<_, _>>()?);
        }
        Ok(())
    }
}

fn sessions_folder() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    Some(folders.state_dir().unwrap_or_else(|| folders.cache_dir()).join("irx-tui/sessions"))
}
