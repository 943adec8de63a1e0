//! Text to read: the help, an explanation, a tool's answer. Enter goes to what the chosen line is about.

use std::path::PathBuf;

use ratatui::layout::{Constraint, Layout, Margin, Rect};

use crate::tui::context::{Context, Layer, Reply, Request};
use crate::tui::derived::Derived;
use crate::tui::event::Effect;
use crate::tui::input::{Action, Input, Lookup, Scope};
use crate::tui::look::{Canvas, Paragraph, Rich, Role, centred, row};
use crate::tui::widgets::distance;
use crate::workspace::{ComparedLine, Notice};

/// Paragraphs, and code side by side, that scroll.
#[derive(Default)]
pub struct Report {
    title: String,
    entries: Vec<Entry>,
    /// Makes the entries anew, if there is news.
    update: Option<Box<dyn FnMut() -> Option<Report> + Send>>,
    /// Whether its links are to places in the module.
    is_about_module: bool,
    /// The rows that the entries take, by the width that they were wrapped to.
    fitted: Derived<u16, Vec<Row>>,
    /// The index of the entry that the user has moved to.
    chosen: Option<usize>,
    top: usize,
    left: usize,
    area: Rect,
}

type Link = Box<dyn Fn(&mut Context) + Send>;

struct Entry {
    content: Content,
    link: Option<Link>,
}

#[derive(Clone)]
enum Content {
    Paragraph(Paragraph),
    /// The heads of two columns.
    Heads([Rich; 2]),
    Code(CodeRow),
}

/// Two lines of IR side by side.
#[derive(Clone)]
pub struct CodeRow {
    pub sign: Rich,
    pub lines: [ComparedLine; 2],
    pub tint: Option<Role>,
}

struct Row {
    entry: usize,
    content: Content,
}

impl Report {
    /// An empty report.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// A report that `make` writes again whenever `progress` gives another value.
    pub fn live<P: PartialEq + Send + 'static>(
        progress: impl Fn() -> P + Send + 'static,
        make: impl Fn() -> Self + Send + 'static,
    ) -> Self {
        let (mut last, report) = (progress(), make());
        let update = move || (std::mem::replace(&mut last, progress()) != last).then(&make);
        Self { update: Some(Box::new(update)), is_about_module: true, ..report }
    }

    /// A report with a paragraph for each line of `text`.
    pub fn of_text(title: impl Into<String>, text: &str) -> Self {
        let mut report = Self::new(title);
        text.lines().for_each(|line| report.say(line));
        report
    }

    /// The same for what a tool has printed. A line that names `file:line` opens that in the editor.
    pub fn of_output(title: impl Into<String>, text: &str) -> Self {
        let place = |word: &str| {
            let (file, rest) = word.split_once(':')?;
            let line: usize = rest.split(':').next()?.parse().ok()?;
            Some((PathBuf::from(file), line)).filter(|(file, _)| file.is_file())
        };
        let mut report = Self::new(title);
        for line in text.lines() {
            report.say(line);
            if let Some((file, line)) = line.split_whitespace().take(4).find_map(place) {
                report.link(move |cx| cx.effects.push(Effect::Edit(file.clone(), line)));
            }
        }
        Self { is_about_module: false, ..report }
    }

    /// A report whose lines lead to their functions.
    pub fn of_notices(title: impl Into<String>, notices: &[Notice]) -> Self {
        let mut report = Self::new(title);
        for Notice { text, function } in notices {
            report.say(text);
            function.iter().for_each(|symbol| report.link_to_function(symbol));
        }
        report
    }

    fn add(&mut self, content: Content) {
        self.entries.push(Entry { content, link: None });
    }

    /// Adds a paragraph.
    pub fn say(&mut self, text: impl Into<Rich>) {
        self.add(Content::Paragraph(Paragraph::new(text)));
    }

    /// Adds a paragraph that hangs from a label.
    pub fn item(&mut self, label: Rich, text: impl Into<Rich>) {
        let indent = label.width();
        self.add(Content::Paragraph(label.then(text.into()).hanging(indent)));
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

    /// Adds the heads of two columns.
    pub fn heads(&mut self, heads: [Rich; 2]) {
        self.add(Content::Heads(heads));
    }

    /// Adds a row of those columns.
    pub fn code(&mut self, row: CodeRow) {
        self.add(Content::Code(row));
    }

    /// Says what Enter does on the last entry.
    pub fn link(&mut self, follow: impl Fn(&mut Context) + Send + 'static) {
        if let Some(entry) = self.entries.last_mut() {
            entry.link = Some(Box::new(follow));
            self.is_about_module = true;
        }
    }

    /// Has the last entry lead to the function with this symbol.
    pub fn link_to_function(&mut self, symbol: &str) {
        let symbol = symbol.to_owned();
        self.link(move |cx| cx.requests.push_back(Request::Act(Action::Function, symbol.clone())));
    }

    fn rows(&self) -> &[Row] {
        self.fitted.latest().map_or(&[], Vec::as_slice)
    }

    /// The entries with links among these rows.
    fn links_in(&self, top: usize, count: usize) -> impl DoubleEndedIterator<Item = usize> + Clone {
        let rows = self.rows().iter().skip(top).take(count);
        rows.map(|row| row.entry).filter(|&entry| self.entries[entry].link.is_some())
    }

    /// The entry that Enter follows: the user's, or else the nearest in view.
    fn cursor(&self) -> Option<usize> {
        self.links_in(self.top, self.area.height.into()).min_by_key(|entry| entry.abs_diff(self.chosen.unwrap_or(0)))
    }

    /// Moves to the next link if that is in view, and otherwise scrolls.
    fn step(&mut self, action: Action) {
        let (cursor, mut links) = (self.cursor(), self.links_in(self.top, self.area.height.into()));
        let next = match action {
            Action::Down => links.find(|&entry| Some(entry) > cursor),
            Action::Up => links.rfind(|&entry| Some(entry) < cursor),
            _ => None,
        };
        drop(links);
        if next.is_some() {
            return self.chosen = next;
        }
        let Some(rows) = distance(action, self.area.height) else { return };
        self.top = self.top.saturating_add_signed(rows).min(self.rows().len().saturating_sub(self.area.height.into()));
        self.chosen = cursor.map(|cursor| cursor.saturating_add_signed(rows));
        self.chosen = self.cursor();
    }

    fn follow(&self, cx: &mut Context, entry: Option<usize>) -> Reply {
        entry.and_then(|entry| self.entries[entry].link.as_ref()).inspect(|link| link(cx));
        Reply::Close
    }

    /// For each run of tinted rows, the top row that shows it below a little context.
    fn change_tops(&self) -> impl Iterator<Item = usize> {
        let is_tinted = |row: &Row| matches!(row.content, Content::Code(CodeRow { tint: Some(_), .. }));
        let pairs = self.rows().windows(2).enumerate();
        pairs
            .filter(move |(_, pair)| !is_tinted(&pair[0]) && is_tinted(&pair[1]))
            .map(|(index, _)| index.saturating_sub(2))
    }

    /// Takes in news. The cursor stays on its line, wherever that is now.
    fn catch_up(&mut self) {
        let Some(news) = self.update.as_mut().and_then(|update| update()) else { return };
        let chosen = self.chosen.and_then(|entry| self.entries.get(entry)).map(|entry| entry.content.text());
        self.chosen = chosen.and_then(|text| news.entries.iter().position(|entry| entry.content.text() == text));
        (self.title, self.entries, self.fitted) = (news.title, news.entries, Derived::default());
    }

    fn fit(&mut self, width: u16) -> usize {
        let fit = |(entry, Entry { content, .. }): (usize, &Entry)| {
            let contents = match content {
                Content::Paragraph(Paragraph { text, indent }) => text
                    .wrapped(width.into(), *indent)
                    .into_iter()
                    .map(Paragraph::new)
                    .map(Content::Paragraph)
                    .collect(),
                other => vec![other.clone()],
            };
            contents.into_iter().map(move |content| Row { entry, content })
        };
        if self.fitted.rekey(width) {
            self.fitted.set(width, self.entries.iter().enumerate().flat_map(fit).collect());
        }
        self.rows().len()
    }
}

impl Content {
    fn text(&self) -> String {
        match self {
            Self::Paragraph(paragraph) => paragraph.text.plain(),
            Self::Heads(heads) => heads.each_ref().map(Rich::plain).join("\t"),
            Self::Code(CodeRow { sign, lines, .. }) => lines.each_ref().map(|it| sign.plain() + &it.text).join("\t"),
        }
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect, left: usize) {
        let columns: [Rect; 2] = Layout::horizontal([Constraint::Fill(1); 2]).spacing(2).areas(area);
        match self {
            Self::Paragraph(paragraph) => _ = canvas.line(area, &paragraph.text),
            Self::Heads(heads) => heads.iter().zip(columns).for_each(|(head, area)| _ = canvas.line(area, head)),
            Self::Code(CodeRow { sign, lines, tint }) => {
                for (line, area) in lines.iter().zip(columns) {
                    tint.inspect(|&role| canvas.tint(area, role));
                    let area = if line.text.is_empty() { area } else { canvas.line(area, sign) };
                    let line = line.fit(if left > 0 { usize::MAX } else { area.width.into() });
                    canvas.scrolled(area, &Rich::default().code(&line.text), left);
                    canvas.light_differences(area, &line, left, Role::ChangedWord);
                }
            }
        }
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
            Input::Click(point)
                if let Some(entry) = self.links_in(self.top + usize::from(point.y - self.area.y), 1).next() =>
            {
                return self.follow(cx, Some(entry));
            }
            _ => return Reply::Stay,
        };
        match action {
            Action::Follow => return self.follow(cx, self.cursor()),
            Action::Quit | Action::Help => return Reply::Close,
            Action::Copy => cx.copy(self.entries.iter().map(|it| it.content.text() + "\n").collect(), "the text"),
            Action::NextBlock | Action::NextMatch => {
                let next = self.change_tops().find(|&top| top > self.top);
                self.top = next.unwrap_or(self.top);
            }
            Action::PreviousBlock | Action::PreviousMatch => {
                self.top = self.change_tops().take_while(|&top| top < self.top).last().unwrap_or(0)
            }
            Action::Left => self.left = self.left.saturating_sub(8),
            Action::Right => self.left += 8,
            _ => self.step(action),
        }
        Reply::Stay
    }

    fn lists_places(&self) -> bool {
        self.is_about_module
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        self.catch_up();
        let is_wide = self.entries.iter().any(|entry| matches!(entry.content, Content::Code(..)));
        let width = area.width.saturating_sub(2).min(if is_wide { 220 } else { 116 });
        let count = self.fit(width.saturating_sub(4));
        let height = (count + 2).min(usize::from(area.height).saturating_sub(2));
        self.area = canvas.popup(centred(area, width.into(), height), &self.title);
        let inside = self.area.inner(Margin::new(1, 0));
        self.top = self.top.min(count.saturating_sub(inside.height.into()));
        let (cursor, has_more) = (self.cursor(), count > inside.height.into() && self.change_tops().next().is_some());
        let hints = [has_more.then_some("} next difference"), cursor.map(|_| "enter go there"), Some("esc close")];
        canvas.footnote(self.area, Rich::default().dim(hints.into_iter().flatten().collect::<Vec<_>>().join(" · ")));
        canvas.scrollbar(self.area, self.top, count);
        let mut has_mark = false;
        for (index, Row { entry, content }) in self.rows().iter().skip(self.top).take(inside.height.into()).enumerate()
        {
            if cursor == Some(*entry) {
                canvas.cursor(row(self.area, index), true);
                let mark = if std::mem::replace(&mut has_mark, true) { " " } else { "›" };
                canvas.line(row(self.area, index), &Rich::new(Role::Accent, mark));
            }
            content.draw(canvas, row(inside, index), self.left);
        }
    }
}
