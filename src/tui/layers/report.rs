//! Text to read: the help, an explanation, a tool's answer.

use ratatui::layout::{Constraint, Layout, Margin, Rect};

use crate::tui::context::{Context, Layer, Reply};
use crate::tui::input::{Action, Input, Lookup, Scope};
use crate::tui::look::{Canvas, Rich, Role, centred, row};
use crate::tui::widgets::distance;

/// Paragraphs, and rows of columns, that scroll.
#[derive(Clone, Default)]
pub struct Report {
    title: String,
    entries: Vec<Entry>,
    /// The entries as they fit the last width.
    fitted: Option<(u16, Vec<Entry>)>,
    top: usize,
    left: usize,
    area: Rect,
}

#[derive(Clone)]
enum Entry {
    /// Text that wraps, with the indent of its later lines.
    Paragraph(Rich, usize),
    /// Columns of equal width, and what tints them.
    Columns(Vec<Rich>, Option<Role>),
}

impl Report {
    /// An empty report.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Adds a paragraph.
    pub fn say(&mut self, text: impl Into<Rich>) {
        self.entries.push(Entry::Paragraph(text.into(), 0));
    }

    /// A report with a paragraph for each line of `text`.
    pub fn of_text(title: impl Into<String>, text: &str) -> Self {
        Self { entries: text.lines().map(|line| Entry::Paragraph(line.into(), 0)).collect(), ..Self::new(title) }
    }

    /// Adds a paragraph that hangs from a label.
    pub fn item(&mut self, label: Rich, text: impl Into<Rich>) {
        let indent = label.width();
        self.entries.push(Entry::Paragraph(label.then(text.into()), indent));
    }

    /// Adds a heading, after a gap.
    pub fn heading(&mut self, text: impl AsRef<str>) {
        self.gap();
        self.say(Rich::new(Role::Strong, text));
    }

    /// Adds an empty line, unless at the start.
    pub fn gap(&mut self) {
        if !self.entries.is_empty() {
            self.say("");
        }
    }

    /// Adds a row of columns.
    pub fn columns(&mut self, cells: Vec<Rich>, tint: Option<Role>) {
        self.entries.push(Entry::Columns(cells, tint));
    }

    fn text(&self) -> String {
        let line = |entry: &Entry| match entry {
            Entry::Paragraph(text, _) => text.plain() + "\n",
            Entry::Columns(cells, _) => cells.iter().map(Rich::plain).collect::<Vec<_>>().join("\t") + "\n",
        };
        self.entries.iter().map(line).collect()
    }

    /// For each run of tinted rows, the top row that shows it below a little context.
    fn change_tops(&self) -> impl Iterator<Item = usize> {
        let is_tinted = |entry: &Entry| matches!(entry, Entry::Columns(_, Some(_)));
        let pairs = self.fitted.iter().flat_map(|fitted| fitted.1.windows(2).enumerate());
        pairs
            .filter(move |(_, pair)| !is_tinted(&pair[0]) && is_tinted(&pair[1]))
            .map(|(index, _)| index.saturating_sub(2))
    }

    fn fit(&mut self, width: u16) -> usize {
        let fit = |entry: &Entry| match entry {
            Entry::Paragraph(text, indent) => {
                text.wrapped(width.into(), *indent).into_iter().map(|line| Entry::Columns(vec![line], None)).collect()
            }
            columns => vec![columns.clone()],
        };
        self.fitted.take_if(|fitted| fitted.0 != width);
        self.fitted.get_or_insert_with(|| (width, self.entries.iter().flat_map(fit).collect())).1.len()
    }
}

impl Layer for Report {
    fn input(&mut self, cx: &mut Context, input: Input) -> Reply {
        let action = match input {
            Input::Key(key) => match cx.config.keymap.lookup(&[key], Scope::Anywhere) {
                Lookup::Found(action) => action,
                Lookup::Prefix(actions) if actions.contains(&Action::Top) => Action::Top,
                _ => return Reply::Stay,
            },
            Input::Wheel(_, action) => action,
            Input::Click(point) if !self.area.contains(point) => return Reply::Close,
            _ => return Reply::Stay,
        };
        match action {
            Action::Quit | Action::Follow | Action::Help => return Reply::Close,
            Action::Copy => cx.copy(self.text(), "the text"),
            Action::NextBlock | Action::NextMatch => {
                let next = self.change_tops().find(|&top| top > self.top);
                self.top = next.unwrap_or(self.top);
            }
            Action::PreviousBlock | Action::PreviousMatch => {
                self.top = self.change_tops().take_while(|&top| top < self.top).last().unwrap_or(0)
            }
            Action::Left => self.left = self.left.saturating_sub(8),
            Action::Right => self.left += 8,
            _ => self.top = self.top.saturating_add_signed(distance(action, self.area.height).unwrap_or(0)),
        }
        Reply::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let is_wide = self.entries.iter().any(|entry| matches!(entry, Entry::Columns(..)));
        let width = area.width.saturating_sub(2).min(if is_wide { 220 } else { 108 });
        let count = self.fit(width.saturating_sub(4));
        let height = (count + 2).min(usize::from(area.height).saturating_sub(2));
        self.area = canvas.popup(centred(area, width.into(), height), &self.title);
        let inside = self.area.inner(Margin::new(1, 0));
        self.top = self.top.min(count.saturating_sub(inside.height.into()));
        let has_more = count > inside.height.into() && self.change_tops().next().is_some();
        canvas.footnote(
            self.area,
            Rich::default().dim(if has_more { "} next difference · esc close" } else { "esc close" }),
        );
        canvas.scrollbar(self.area, self.top, count);
        let entries = self.fitted.iter().flat_map(|fitted| &fitted.1[self.top..]).take(inside.height.into());
        for (index, entry) in entries.enumerate() {
            let Entry::Columns(cells, tint) = entry else { continue };
            let columns =
                Layout::horizontal(vec![Constraint::Fill(1); cells.len()]).spacing(2).split(row(inside, index));
            for (cell, &column) in cells.iter().zip(columns.iter()) {
                tint.inspect(|&role| canvas.tint(column, role));
                canvas.scrolled(column, cell, if cells.len() > 1 { self.left } else { 0 });
            }
        }
    }
}
