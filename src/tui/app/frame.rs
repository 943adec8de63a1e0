//! What surrounds every screen: the title bar above, and hints or a message below.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Position, Rect};

use crate::toolchain::display_name;
use crate::tui::context::Context;
use crate::tui::input::{Action, Key, Lookup, Scope};
use crate::tui::look::{Canvas, Rich, Role, finish_frame};
use crate::tui::module::BuildProblem;
use crate::tui::screen::Screen;
use crate::wording::counted;

const SPINNER: [char; 8] = ['⠋', '⠙', '⠸', '⠴', '⠦', '⠇', '⠏', '⠉'];

/// The most lines that a message or a banner takes.
const MOST_LINES: usize = 4;

/// The bars, as they were last drawn.
#[derive(Default)]
pub struct Frame {
    /// What a click on the tabs and hints does.
    buttons: Vec<(Rect, Action)>,
}

impl Frame {
    /// The action of the tab or the hint at a point.
    pub fn button_at(&self, point: Position) -> Option<Action> {
        self.buttons.iter().find(|(area, _)| area.contains(point)).map(|&(_, action)| action)
    }

    /// Draws the bars, the screen at index `shown` and the layers. `typed` is the start of a key sequence.
    pub fn draw(
        &mut self,
        cx: &mut Context,
        screens: &mut [Box<dyn Screen>],
        shown: usize,
        typed: &[Key],
        buffer: &mut Buffer,
    ) -> Option<Position> {
        let (area, mut colouring) = (buffer.area, std::mem::take(&mut cx.colouring));
        let mut canvas = Canvas::new(buffer, cx.config.theme.clone(), &mut colouring);
        let wrapped = |text: Option<Rich>| -> Vec<Rich> {
            let lines = text.iter().flat_map(|text| text.wrapped(area.width.saturating_sub(2).into(), 0));
            lines.take(MOST_LINES).collect()
        };
        let (banner, message) = (wrapped(banner(cx)), wrapped(cx.message.clone()));
        let heights = [
            Constraint::Length(1),
            Constraint::Length(banner.len() as u16),
            Constraint::Fill(1),
            Constraint::Length(1),
        ];
        let [top, notice, body, bottom] = Layout::vertical(heights).areas(area);

        self.buttons.clear();
        canvas.tint(top, Role::Bar);
        let mut rest = top;
        let mut tabs: Vec<_> =
            screens.iter().filter_map(|screen| screen.tab(cx)).filter(|_| cx.log.is_none()).collect();
        // Neighbours may share a tab.
        tabs.dedup();
        for tab @ (name, action) in tabs.into_iter().rev() {
            let tab = match Some(tab) == screens[shown].tab(cx) {
                true => Rich::new(Role::Tab, format!("[{} {name}]", cx.key(action))),
                false => Rich::new(Role::Dim, format!(" {} {name} ", cx.key(action))),
            };
            rest = self.button_on_the_right(&mut canvas, rest, &Rich::from(" ").then(tab), action);
        }
        canvas.line(rest, &title(cx, rest.width));
        canvas.tint(notice, Role::FaultyLine);
        canvas.lines(notice.inner(Margin::new(1, 0)), &banner);
        screens[shown].draw(cx, &mut canvas, body);
        if message.is_empty() {
            self.draw_hints(cx, &*screens[shown], typed, &mut canvas, bottom);
        } else {
            // A long message covers the panes, so that they do not jump.
            let height = (message.len() as u16).min(area.height);
            let bottom = Rect { y: area.bottom() - height, height, ..area };
            canvas.clear(bottom);
            canvas.lines(bottom.inner(Margin::new(1, 0)), &message);
        }
        cx.layers.iter_mut().for_each(|layer| layer.draw(&mut canvas, area));

        let caret = canvas.caret;
        finish_frame(buffer, cx.config.glyphs);
        cx.colouring = colouring;
        caret
    }

    /// Gives the room that is left.
    fn button_on_the_right(&mut self, canvas: &mut Canvas, area: Rect, text: &Rich, action: Action) -> Rect {
        let rest = canvas.right(area, text);
        self.buttons.push((Rect { x: rest.right(), width: area.width - rest.width, ..area }, action));
        rest
    }

    fn draw_hints(&mut self, cx: &Context, screen: &dyn Screen, typed: &[Key], canvas: &mut Canvas, area: Rect) {
        if let Some((label, time)) = cx.jobs.activity() {
            let spinner = SPINNER[time.as_millis() as usize / 100 % SPINNER.len()];
            let stop = Rich::new(Role::Dim, format!("  {} s  {} cancels ", time.as_secs(), cx.key(Action::Cancel)));
            let room = if cx.jobs.stoppable().is_some() { canvas.right(area, &stop) } else { area };
            canvas.line(room, &Rich::new(Role::Accent, format!(" {spinner} ")).text(label));
            return;
        }
        let actions = match cx.config.keymap.lookup(typed, screen.scope()) {
            Lookup::Prefix(actions) if !typed.is_empty() => actions,
            _ => screen.hints(cx),
        };
        let hint = |action| Rich::new(Role::Accent, format!(" {} ", cx.key(action))).dim(action.hint()).text("  ");
        let mut rest = area;
        if screen.scope() != Scope::Editor {
            for action in [Action::Help, Action::Quit] {
                rest = self.button_on_the_right(canvas, rest, &hint(action), action);
            }
        }
        for action in actions {
            let hint = hint(action);
            if hint.width() > rest.width.into() {
                break;
            }
            self.buttons.push((Rect { width: hint.width() as u16, ..rest }, action));
            rest = canvas.line(rest, &hint);
        }
    }
}

/// The file and its state. The last notes are left out if they do not fit `width`.
fn title(cx: &Context, width: u16) -> Rich {
    let paths = cx.options.before.iter().map(|path| display_name(path)).chain([cx.options.file_name()]);
    let names: Vec<_> = paths.map(|path| path.rsplit(['/', '\\']).next().unwrap_or(&path).to_owned()).collect();
    let mut text = Rich::new(Role::Strong, format!(" {}", names.join(" → ")));
    if let Some(module) = &cx.module {
        if module.is_unsaved() {
            text = text.dim(" · ").with(Role::Warning, "unsaved");
        }
        if let Some(errors @ [_, ..]) = module.errors() {
            let errors = format!("{} ({})", counted(errors.len(), "error"), cx.key(Action::Problems));
            text = text.dim(" · ").with(Role::Error, errors);
        }
    }
    let count = cx.module.as_ref().map(|module| counted(module.current.catalog.count(), "function"));
    for note in count.into_iter().chain(cx.load_state.is_watched.then(|| "watching".into())) {
        let note = Rich::default().dim(format!(" · {note}"));
        if text.width() + note.width() > width.into() {
            break;
        }
        text = text.then(note);
    }
    text
}

/// What stands between the title bar and the panes.
fn banner(cx: &Context) -> Option<Rich> {
    let stale = if cx.module.is_some() { "; this is the last good module (stale)" } else { "" };
    let (problem, action, effect) = match &cx.load_state.build {
        None => return cx.load_state.unreadable.as_ref().map(|reason| Rich::new(Role::Error, reason).text(stale)),
        Some(BuildProblem::Cancelled) => {
            (Rich::new(Role::Warning, "The build was cancelled."), Action::Reload, "runs it again")
        }
        Some(BuildProblem::Failed(said)) => {
            let first = said.lines().find(|line| line.contains("error")).or(said.lines().last());
            let failure = Rich::new(Role::Error, "The build failed: ").text(first.unwrap_or_default());
            (failure, Action::Problems, "shows all")
        }
    };
    Some(problem.dim(format!("  {} {effect}{stale}", cx.key(action))))
}
