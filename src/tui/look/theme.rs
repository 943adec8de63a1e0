//! Themes in syntect's format, fitted to the colours that the terminal has.

use std::io::Cursor;

use anyhow::Result;
use ratatui::style::{Color, Modifier, Style};
use strum::{EnumIter, IntoEnumIterator};
use syntect::highlighting::{self, FontStyle, Highlighter, StyleModifier, ThemeSet};
use syntect::parsing::Scope;

/// What a line is written in.
#[derive(Clone, Copy)]
pub(super) enum Language {
    Ir,
    Source,
}

/// The themes in the binary, by name.
pub const BUILT_IN: [(&str, &str); 4] = [
    ("dark", include_str!("../../../assets/themes/dark.tmTheme")),
    ("light", include_str!("../../../assets/themes/light.tmTheme")),
    ("high-contrast", include_str!("../../../assets/themes/high-contrast.tmTheme")),
    ("terminal", include_str!("../../../assets/themes/terminal.tmTheme")),
];

/// How many colours the terminal shows.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, strum::EnumString)]
pub enum Depth {
    /// None: only bold, underlined and reversed text.
    #[strum(serialize = "none")]
    None,
    /// The xterm palette.
    #[strum(serialize = "256")]
    Indexed,
    /// 24 bits.
    #[default]
    #[strum(serialize = "true")]
    True,
}

/// What a piece of the screen is.
#[derive(Clone, Copy, PartialEq, Eq, Debug, EnumIter)]
pub enum Role {
    Text,
    /// IR, which the grammar colours.
    Code,
    /// A line of source code, which it colours too.
    Source,
    Strong,
    Dim,
    Border,
    FocusedBorder,
    Accent,
    Tab,
    Bar,
    Cursor,
    IdleCursor,
    Selection,
    Value,
    Match,
    Mark,
    Candidate,
    Good,
    Warning,
    Error,
    /// IR that a phase has taken away.
    Removed,
    AddedLine,
    RemovedLine,
    ChangedLine,
    /// The words that differ in a changed line.
    ChangedWord,
    FaultyLine,
    Box,
    Edge,
    BackEdge,
    UnwindEdge,
    TrueEdge,
    FalseEdge,
    GraphCursor,
}

impl Role {
    /// The language by which text in this role gets its colours.
    pub(super) fn language(self) -> Option<Language> {
        match self {
            Self::Code => Some(Language::Ir),
            Self::Source => Some(Language::Source),
            _ => None,
        }
    }

    /// A scope that every theme knows, then the role's own, which wins where the theme has it.
    fn scopes(self) -> &'static [&'static str] {
        match self {
            Self::Text | Self::Code | Self::Source | Self::Strong => &[],
            Self::Dim => &["comment", "ui.dim"],
            Self::Border => &["comment", "ui.border"],
            Self::FocusedBorder => &["entity.name.function", "ui.border.focused"],
            Self::Accent => &["entity.name.function", "ui.accent"],
            Self::Tab => &["ui.tab"],
            Self::Bar => &["ui.bar"],
            Self::Cursor => &["ui.cursor.focused"],
            Self::IdleCursor => &["ui.cursor.idle"],
            Self::Selection => &["ui.selection"],
            Self::Value => &["ui.value"],
            Self::Match => &["ui.match"],
            Self::Mark => &["string", "ui.mark"],
            Self::Candidate => &["keyword", "ui.candidate"],
            Self::Good => &["string", "ui.good"],
            Self::Warning => &["constant.numeric", "ui.warning"],
            Self::Error => &["keyword", "invalid", "ui.error"],
            Self::Removed => &["comment", "ui.dim", "ui.removed"],
            Self::AddedLine => &["ui.line.added"],
            Self::RemovedLine => &["ui.line.faulty", "ui.line.removed"],
            Self::ChangedWord => &["ui.word.changed"],
            Self::ChangedLine => &["ui.line.changed"],
            Self::FaultyLine => &["ui.line.faulty"],
            Self::Box => &["comment", "cfg.box"],
            Self::Edge => &["comment", "cfg.edge"],
            Self::BackEdge => &["storage.type", "cfg.edge.back"],
            Self::UnwindEdge => &["constant.numeric", "cfg.edge.unwind"],
            Self::TrueEdge => &["string", "cfg.edge.true"],
            Self::FalseEdge => &["keyword", "cfg.edge.false"],
            Self::GraphCursor => &["entity.name.function", "cfg.cursor"],
        }
    }

    /// What makes the role stand out where it has no background colour.
    fn emphasis(self) -> Modifier {
        match self {
            Self::Tab | Self::Cursor | Self::Match | Self::Selection => Modifier::REVERSED,
            Self::Value | Self::ChangedWord => Modifier::UNDERLINED | Modifier::BOLD,
            Self::Strong | Self::IdleCursor | Self::FaultyLine | Self::Accent | Self::GraphCursor => Modifier::BOLD,
            Self::Removed => Modifier::CROSSED_OUT,
            _ => Modifier::empty(),
        }
    }
}

/// A style for each role and for each scope of the grammar.
#[derive(Clone)]
pub struct Theme {
    source: highlighting::Theme,
    depth: Depth,
    styles: Vec<Style>,
}

impl Theme {
    /// Reads the text of a `.tmTheme` file.
    pub fn parse(text: &[u8], depth: Depth) -> Result<Self> {
        let mut theme = Self { source: ThemeSet::load_from_reader(&mut Cursor::new(text))?, depth, styles: Vec::new() };
        let highlighter = Highlighter::new(&theme.source);
        let styles = Role::iter().map(|role| theme.resolve(&highlighter, role)).collect();
        theme.styles = styles;
        Ok(theme)
    }

    /// The style of a role, to be laid over that of [`Role::Text`].
    pub fn style(&self, role: Role) -> Style {
        self.styles[role as usize]
    }

    pub(super) fn scope_style(&self, scope: Scope) -> Style {
        Style { bg: None, ..self.fit(Highlighter::new(&self.source).style_mod_for_stack(&[scope])) }
    }

    fn resolve(&self, highlighter: &Highlighter, role: Role) -> Style {
        let scopes: Vec<_> = role.scopes().iter().filter_map(|name| Scope::new(name).ok()).collect();
        let settings = &self.source.settings;
        let (foreground, background) = match role {
            Role::Text => (settings.foreground, settings.background),
            Role::Cursor => (None, settings.line_highlight),
            Role::Selection => (None, settings.selection),
            _ => (None, None),
        };
        let general = StyleModifier { foreground, background, font_style: None };
        let style = self.fit(general.apply(highlighter.style_mod_for_stack(&scopes)));
        if style.bg.is_none() { style.add_modifier(role.emphasis()) } else { style }
    }

    fn fit(&self, style: StyleModifier) -> Style {
        let font = style.font_style.unwrap_or_default();
        let fonts = [
            (FontStyle::BOLD, Modifier::BOLD),
            (FontStyle::ITALIC, Modifier::ITALIC),
            (FontStyle::UNDERLINE, Modifier::UNDERLINED),
        ];
        let modifiers = fonts.into_iter().filter(|pair| font.contains(pair.0)).map(|pair| pair.1).collect();
        let [fg, bg] = [style.foreground, style.background].map(|colour| self.colour(colour?));
        Style { fg, bg, ..Style::new().add_modifier(modifiers) }
    }

    fn colour(&self, colour: highlighting::Color) -> Option<Color> {
        use Color::*;
        const NAMED: [Color; 16] = [
            Black,
            Red,
            Green,
            Yellow,
            Blue,
            Magenta,
            Cyan,
            Gray,
            DarkGray,
            LightRed,
            LightGreen,
            LightYellow,
            LightBlue,
            LightMagenta,
            LightCyan,
            White,
        ];
        // Alpha 0 and 1 name the terminal's own colours, as in the themes of `bat`.
        let [red, green, blue] = match (self.depth, colour.a) {
            (Depth::None, _) => return None,
            (_, 0) => return Some(NAMED.get(usize::from(colour.r)).copied().unwrap_or(Indexed(colour.r))),
            (_, 1) => return Some(Reset),
            _ => over(colour, self.source.settings.background.unwrap_or(colour)),
        };
        Some(if self.depth == Depth::True { Rgb(red, green, blue) } else { Indexed(nearest([red, green, blue])) })
    }
}

/// A translucent colour as it looks on a background.
fn over(top: highlighting::Color, below: highlighting::Color) -> [u8; 3] {
    let alpha = u32::from(top.a);
    [(top.r, below.r), (top.g, below.g), (top.b, below.b)]
        .map(|(top, below)| ((u32::from(top) * alpha + u32::from(below) * (255 - alpha)) / 255) as u8)
}

/// The closest of xterm's colour cube and grey ramp.
fn nearest(wanted: [u8; 3]) -> u8 {
    let channels = |index: u8| match index.checked_sub(232) {
        Some(grey) => [8 + 10 * grey; 3],
        None => [36, 6, 1].map(|step| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / step % 6)]),
    };
    let distance = |&index: &u8| -> u32 {
        channels(index).iter().zip(wanted).map(|(have, want)| u32::from(have.abs_diff(want)).pow(2)).sum()
    };
    (16..=255).min_by_key(distance).unwrap_or(16)
}
