//! Where the panes of the Passes screen go, and what each shows.

use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::contents::Contents;
use super::state::{Pane, Passes, Walk};
use crate::graph::{Charset, shorten};
use crate::pair::Side;
use crate::passes::{Effect, Step, Verified};
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::look::{Canvas, Rich, Role};
use crate::tui::widgets::pair::Fault;
use crate::tui::widgets::{ListRow, matches};
use crate::wording::counted;
use crate::workspace::names::readable;

/// The narrowest screen that has the lists beside the code, and not above it.
const LISTS_BESIDE: u16 = 110;

/// The notes on a step have this many lines even if they need fewer, so that the panes seldom jump.
const NOTE_LINES: u16 = 2;

impl Passes {
    pub(super) fn draw_panes(&mut self, cx: &Context, canvas: &mut Canvas, whole: Rect) {
        use Constraint::{Fill, Length};
        let Some(contents) = self.contents.clone() else { return };
        let heading = if cx.viewing.zoomed { Vec::new() } else { heading(cx, &contents) };
        let body = canvas.between(whole, &heading, &self.notes(cx), NOTE_LINES);
        if contents.functions.is_empty() {
            let inside = canvas.pane(body, "Passes", false).inner(Margin::new(1, 0));
            canvas.line(inside, &Rich::default().dim("No dump shows a function."));
            return;
        }
        let (is_wide, functions) = (body.width >= LISTS_BESIDE, contents.functions.len().min(u16::MAX.into()) as u16);
        let [lists, code] = match is_wide {
            true => Layout::horizontal([Length((body.width / 4).clamp(36, 52)), Fill(1)]).areas(body),
            false => Layout::vertical([Length((body.height / 5).max(1) + 2), Fill(1)]).areas(body),
        };
        let [functions, passes] = match is_wide {
            true => Layout::vertical([Length(functions.min(lists.height / 5).max(1) + 2), Fill(1)]).areas(lists),
            false => Layout::horizontal([Fill(1), Fill(2)]).areas(lists),
        };
        let sides = self.view.layout(code).map(|(side, area)| (Pane::Side(side), area));
        let (layout, fault) =
            ([(Pane::Functions, functions), (Pane::Passes, passes)].into_iter().chain(sides), self.fault());
        for (pane, area) in self.panes.arrange(layout, cx.viewing.zoomed, body) {
            let focused = pane == self.panes.focus;
            let inside = match pane {
                Pane::Functions => self.draw_functions(canvas, area, &contents, focused),
                Pane::Passes => self.draw_steps(canvas, area, focused),
                Pane::Side(side) => {
                    self.view.draw(canvas, area, side, fault, &cx.viewing.search, focused);
                    continue;
                }
            };
            if focused {
                canvas.light(inside, Role::Match, |text| matches(text, &cx.viewing.search));
            }
        }
    }

    fn draw_functions(&mut self, canvas: &mut Canvas, area: Rect, contents: &Contents, focused: bool) -> Rect {
        let (inside, count) = (canvas.pane(area, "Functions", focused), contents.functions.len());
        let width = inside.width.saturating_sub(3).into();
        self.functions.draw(canvas, inside, count, focused, |index| {
            Rich::from(" ").text(shorten(&contents.title(index), width, Charset::Unicode)).into()
        });
        canvas.footnote(inside, Rich::default().dim(format!("{} of {count}", self.functions.at + 1)));
        inside
    }

    fn draw_steps(&mut self, canvas: &mut Canvas, area: Rect, focused: bool) -> Rect {
        let inside = canvas.pane(area, "Passes · instructions after each", focused);
        let Some(walk) = &self.walk else { return inside };
        self.steps.draw(canvas, inside, walk.listed.len(), focused, |index| entry(walk, walk.listed[index]));
        let hidden = match walk.history.steps.len() - walk.listed.len() {
            0 => String::new(),
            hidden => format!(" · {hidden} unchanged hidden"),
        };
        canvas.footnote(inside, Rich::default().dim(format!("{} of {}{hidden}", self.steps.at + 1, walk.listed.len())));
        inside
    }

    /// The step that shows, which is the chosen one unless that is still being printed.
    fn shown(&self) -> Option<(&Walk, usize)> {
        let (walk, key) = (self.walk.as_ref()?, &self.pages.shown.as_ref()?.key);
        (walk.function == key.function).then_some((walk, key.step))
    }

    fn fault(&self) -> Option<Fault> {
        let (walk, step) = self.shown()?;
        let &Verified::Broken { inst, .. } = walk.verified(step)? else { return None };
        Some(Fault { row: self.view.page.as_ref()?.row_of(Side::After, inst?)?, role: Role::Error, sign: "✗" })
    }

    /// What the verifier says of the step that shows, how much it has changed, and what else there is to know.
    fn notes(&self, cx: &Context) -> Vec<Rich> {
        let (Some((walk, index)), Some(printed)) = (self.shown(), &self.pages.shown) else { return Vec::new() };
        let step = &walk.history.steps[index];
        let verdict = match walk.verified(index) {
            None => Rich::default().dim("verifying…"),
            Some(Verified::Valid) => Rich::new(Role::Good, "✓ valid"),
            Some(unchecked @ Verified::Unchecked(_)) => Rich::default().dim(unchecked.to_string()),
            Some(broken) => Rich::new(Role::Error, format!("✗ {}", readable(&broken.to_string()))),
        };
        let first = walk.first_broken().filter(|&first| first != index).map(|first| {
            let advice =
                format!("first invalid after {} ({})", walk.history.steps[first].title(), cx.key(Action::Problems));
            Rich::default().dim(" · ").with(Role::Error, advice)
        });
        let changes = match step.effect {
            Effect::Idle => " · no change".into(),
            _ if printed.size.total() == 0 => String::new(),
            _ => format!(" · {}", printed.size),
        };
        let summary = verdict.then(first.unwrap_or_default()).dim(format!("{changes} · line {} of the log", step.line));
        [summary].into_iter().chain(printed.remark.iter().map(|remark| Rich::default().dim(remark))).collect()
    }
}

/// What is said of the whole log.
fn heading(cx: &Context, contents: &Contents) -> Vec<Rich> {
    let counts =
        format!("{} of {}", counted(contents.dump_count, "dump"), counted(contents.functions.len(), "function"));
    let mut summary = Rich::from(counts);
    if contents.messages.count > 0 {
        let others = counted(contents.messages.count, "other line");
        summary = summary.dim(format!(" · {others} ({})", cx.key(Action::Messages)));
    }
    if let Some(progress) = &contents.progress {
        let awaited = cx.options.function.as_ref().map(|name| format!(", looking for {name}")).unwrap_or_default();
        summary = summary.dim(" · ").with(Role::Accent, format!("{progress}{awaited}"));
    }
    [summary]
        .into_iter()
        .chain(contents.warnings.iter().map(|warning| Rich::new(Role::Error, readable(warning))))
        .collect()
}

/// A step's pass on the left, and on the right by how much the code has grown and how large it is.
fn entry(walk: &Walk, index: usize) -> ListRow {
    let step = &walk.history.steps[index];
    let sign = if walk.verified(index).is_some_and(Verified::is_broken) { "✗" } else { " " };
    let name = match step.effect {
        Effect::Idle => Rich::default().dim(step.title()),
        Effect::Deleted => Rich::from("deleted"),
        _ => Rich::from(step.title()).dim(if step.is_shared() { " + loops" } else { "" }),
    };
    let size =
        step.size().map_or_else(|| if step.loop_header().is_some() { "loop" } else { "?" }.into(), |it| it.to_string());
    ListRow { left: Rich::new(Role::Error, sign).then(name), right: growth(step).dim(format!(" {size:>4} ")) }
}

fn growth(step: &Step) -> Rich {
    match step.growth() {
        0 => Rich::default(),
        growth => Rich::new(if growth < 0 { Role::Good } else { Role::Warning }, format!("{growth:+}")),
    }
}
