//! What surrounds every screen: the title bar above, and hints or a message below.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Position, Rect};

use super::{App, Screen};
use crate::toolchain::display_name;
use crate::trace::counted;
use crate::tui::input::{Action, Lookup};
use crate::tui::look::{Canvas, Rich, Role, finish_frame};

const SPINNER: [char; 8] = ['⠋', '⠙', '⠸', '⠴', '⠦', '⠇', '⠏', '⠉'];

/// The most lines that a message or a banner takes.
const MOST_LINES: usize = 4;

impl App {
    /// Draws a frame, and gives the place of the text cursor if one shows.
    pub fn view(&mut self, buffer: &mut Buffer) -> Option<Position> {
        let (area, mut colouring) = (buffer.area, std::mem::take(&mut self.colouring));
        let mut canvas = Canvas::new(buffer, self.config.theme.clone(), &mut colouring);
        let wrapped = |text: Option<Rich>| -> Vec<Rich> {
            let lines = text.iter().flat_map(|text| text.wrapped(area.width.saturating_sub(2).into(), 0));
            lines.take(MOST_LINES).collect()
        };
        let (banner, message) = (wrapped(self.banner()), wrapped(self.message.clone()));
        let heights = [
            Constraint::Length(1),
            Constraint::Length(banner.len() as u16),
            Constraint::Fill(1),
            Constraint::Length(1),
        ];
        let [title, notice, body, bottom] = Layout::vertical(heights).areas(area);

        self.buttons.clear();
        self.draw_title(&mut canvas, title);
        canvas.tint(notice, Role::FaultyLine);
        canvas.lines(notice.inner(Margin::new(1, 0)), &banner);
        match self.screen {
            Screen::Explore => self.draw_explore(&mut canvas, body),
            Screen::Steps => self.draw_steps(&mut canvas, body),
            Screen::Candidates => self.draw_candidates(&mut canvas, body),
        }
        if message.is_empty() {
            self.draw_hints(&mut canvas, bottom);
        } else {
            // A long message covers the panes, so that they do not jump.
            let height = (message.len() as u16).min(area.height);
            let bottom = Rect { y: area.bottom() - height, height, ..area };
            canvas.clear(bottom);
            canvas.lines(bottom.inner(Margin::new(1, 0)), &message);
        }
        self.layers.iter_mut().for_each(|layer| layer.draw(&mut canvas, area));

        let caret = canvas.caret;
        finish_frame(buffer, self.config.glyphs);
        self.colouring = colouring;
        caret
    }

    /// The module's file as the user named it.
    pub fn file_name(&self) -> String {
        self.options.file.as_deref().map_or_else(|| "demo.ll".into(), display_name)
    }

    fn draw_title(&mut self, canvas: &mut Canvas, mut area: Rect) {
        canvas.tint(area, Role::Bar);
        let tabs = [
            (Screen::Candidates, Action::Candidates, "Candidates"),
            (Screen::Steps, Action::Steps, "Steps"),
            (Screen::Explore, Action::Explore, "Explore"),
        ];
        for (screen, action, name) in tabs {
            let key = self.key(action);
            let tab = match self.screen == screen {
                true => Rich::new(Role::Tab, format!("[{key} {name}]")),
                false => Rich::new(Role::Dim, format!(" {key} {name} ")),
            };
            let rest = canvas.right(area, &Rich::from(" ").then(tab));
            self.buttons.push((Rect { x: rest.right(), width: area.width - rest.width, ..area }, action));
            area = rest;
        }
        let path = self.file_name();
        let mut text = Rich::new(Role::Strong, format!(" {}", path.rsplit(['/', '\\']).next().unwrap_or(&path)));
        if self.has_unsaved() {
            text = text.dim(" · ").with(Role::Warning, "unsaved");
        }
        if let Some(count) = self.problems.count().filter(|&count| count > 0) {
            text = text
                .dim(" · ")
                .with(Role::Error, format!("{} ({})", counted(count, "error"), self.key(Action::Problems)));
        }
        if let Some(module) = &self.module {
            text = text.dim(format!(" · {}", counted(module.catalog.count(), "function")));
        }
        canvas.line(area, &text.dim(if self.watching { " · watching" } else { "" }));
    }

    fn draw_hints(&mut self, canvas: &mut Canvas, area: Rect) {
        if let Some((label, time)) = self.jobs.activity() {
            let spinner = SPINNER[time.as_millis() as usize / 100 % SPINNER.len()];
            let stop = Rich::new(Role::Dim, format!("  {} s  {} cancels ", time.as_secs(), self.key(Action::Cancel)));
            let room = if self.jobs.can_cancel() { canvas.right(area, &stop) } else { area };
            canvas.line(room, &Rich::new(Role::Accent, format!(" {spinner} ")).text(label));
            return;
        }
        let actions = match self.config.keymap.lookup(&self.typed, self.scope()) {
            Lookup::Prefix(actions) if !self.typed.is_empty() => actions,
            _ => self.hints(),
        };
        let hint = |app: &Self, action: Action| {
            Rich::new(Role::Accent, format!(" {} ", app.key(action))).dim(action.hint()).text("  ")
        };
        let mut rest = area;
        let pinned = if self.explore.editor.is_none() { &[Action::Help, Action::Quit][..] } else { &[] };
        for &action in pinned {
            let room = rest;
            rest = canvas.right(room, &hint(self, action));
            self.buttons.push((Rect { x: rest.right(), width: room.width - rest.width, ..area }, action));
        }
        for action in actions {
            let hint = hint(self, action);
            if hint.width() > rest.width.into() {
                break;
            }
            self.buttons.push((Rect { width: hint.width() as u16, ..rest }, action));
            rest = canvas.line(rest, &hint);
        }
    }

    fn hints(&self) -> Vec<Action> {
        match self.screen {
            Screen::Explore => self.explore_hints(),
            Screen::Steps => self.steps_hints(),
            Screen::Candidates => self.candidates_hints(),
        }
    }
}
