//! Where the panes of the Steps screen go, and what each shows.

use ratatui::layout::{Constraint, Layout, Rect};

use super::scene::Scene;
use super::state::{FunctionPane, Pane, Steps};
use crate::graph::{Charset, Highlights, shorten};
use crate::pair::diff::Change;
use crate::trace::{Severity, StateRow, Step, Validity};
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::look::{Canvas, Paragraph, Rich, Role, llvm_error, severity_sign};
use crate::tui::widgets::{Gutter, Lights, ListRow, TextPane};
use crate::workspace::RowKind;
use crate::workspace::names::readable;

/// The narrowest screen that has room for the list of phases beside both functions.
const LIST: u16 = 110;

/// The narrowest screen that keeps a place for the new function before it is made.
const WIDE: u16 = 170;

/// How many entries of a row of the state are shown.
const MOST_ENTRIES: usize = 200;

impl Steps {
    pub(super) fn draw_panes(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        let (Some(walk), Some(scene)) = (self.walk.clone(), self.scene.clone()) else {
            let inside = canvas.pane(area, Rich::new(Role::Error, "Cannot step"), true);
            let text: Vec<_> = self.obstacle.lines().map(Paragraph::new).collect();
            return self.notes.show(canvas, inside, &text);
        };
        let Some(step) = walk.steps.get(scene.index) else { return };
        let focus = self.panes.focus;
        let half = area.width / 2;
        let needed = [notes(step, &scene.validity), state(step, half)].map(|text| TextPane::wrap(&text, half).len());
        let layout = layout(area, &scene, focus, self.as_graphs, needed[0].max(needed[1]));
        for (pane, area) in self.panes.arrange(layout, cx.viewing.zoomed, area) {
            let focused = pane == focus;
            match pane {
                Pane::Phases => {
                    let inside = canvas.pane(area, "Phases", focused);
                    self.phases.draw(canvas, inside, walk.steps.len(), true, |index| {
                        let Step { phase, depth, idle, llvm_errs, .. } = &walk.steps[index];
                        let role = if index == scene.index {
                            Role::Accent
                        } else if *idle {
                            Role::Dim
                        } else {
                            Role::Text
                        };
                        let gravest = llvm_errs.first().map(|error| severity_sign(error.severity));
                        let sign = gravest.unwrap_or_else(|| Rich::default().dim(if *idle { "·" } else { "" }));
                        ListRow {
                            left: Rich::new(role, format!("{}{}", "  ".repeat((*depth).into()), phase.title)),
                            right: sign,
                        }
                    });
                }
                Pane::Left | Pane::Right => {
                    self.draw_side(cx, canvas, area, &scene, usize::from(pane == Pane::Right), focused)
                }
                Pane::Notes => {
                    let count = format!("{}/{} ", scene.index + 1, walk.steps.len());
                    let inside =
                        canvas.pane(area, Rich::default().dim(count).with(Role::Strong, step.phase.title), focused);
                    self.notes.show(canvas, inside, &notes(step, &scene.validity));
                    canvas.light_names(inside, &self.followed);
                    canvas.footnote(inside, word(&scene.validity));
                }
                Pane::State => {
                    let inside = canvas.pane(area, "State", focused);
                    self.state.show(canvas, inside, &state(step, area.width));
                    canvas.light_names(inside, &self.followed);
                }
            }
        }
    }

    fn draw_side(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect, scene: &Scene, index: usize, focused: bool) {
        let Some(page) = scene.pages.get(index) else {
            let inside = canvas.pane(area, "New function", focused);
            canvas.line(inside, &Rich::default().dim(" Not made yet."));
            return;
        };
        let inside =
            canvas.pane(area, shorten(&page.title, area.width.saturating_sub(6).into(), Charset::Unicode), focused);
        let (FunctionPane { code, graph }, listing) = (&mut self.sides[index], &page.listing);
        if self.as_graphs {
            let highlights = Highlights {
                cursor: code.block(listing),
                marked: &page.region,
                changed: &page.changed,
                ..Highlights::default()
            };
            return graph.draw(canvas, inside, &highlights, focused);
        }
        let gutter = |index: usize| {
            let row = listing.rows()[index];
            let (sign, role, tint) = match (row.kind, page.changes[index]) {
                (RowKind::Removed | RowKind::OldText, _) | (_, Some(Change::Removed)) => ("-", Role::Error, None),
                (RowKind::Error, _) => (" ", Role::Error, Some(Role::FaultyLine)),
                (_, Some(Change::Added)) => ("+", Role::Good, Some(Role::AddedLine)),
                (_, Some(Change::Edited)) => ("~", Role::Warning, Some(Role::ChangedLine)),
                (_, Some(Change::Moved)) => ("→", Role::Warning, None),
                (_, None) if page.compared.contains_key(&index) => ("~", Role::Warning, Some(Role::ChangedLine)),
                (_, None) => (" ", Role::Text, None),
            };
            let mark = match page.is_marked(index) {
                true if row.kind == RowKind::Label => "●",
                true => "│",
                false => " ",
            };
            Gutter { sign: Rich::new(Role::Mark, mark).with(role, sign), tint, compared: page.compared.get(&index) }
        };
        code.draw(
            canvas,
            inside,
            listing,
            Lights { focused, names: &self.followed, search: &cx.viewing.search },
            gutter,
        );
        if let count @ 2.. = page.change_starts().count() {
            let passed = page.change_starts().take_while(|&start| start <= code.row()).count();
            let position = format!("change {} of {count} · {} next", passed.max(1), cx.key(Action::NextBlock));
            canvas.footnote(inside, Rich::default().dim(position));
        }
    }
}

/// The two panes of text take no more than their `lines` need.
fn layout(area: Rect, scene: &Scene, focus: Pane, as_graphs: bool, lines: usize) -> [(Pane, Rect); 5] {
    use Constraint::{Fill, Length};
    let most = (area.height / 3).clamp(8, 14).min(area.height / 2);
    let [top, bottom] = Layout::vertical([Fill(1), Length((lines.max(2) + 2).min(most.into()) as u16)]).areas(area);
    // A narrow screen lends the place of a function that is not made yet to the list of phases.
    let has_right = scene.pages.len() > 1 || area.width >= if as_graphs { LIST } else { WIDE } || focus == Pane::Right;
    let has_list = area.width >= LIST || !has_right || focus == Pane::Phases;
    let widths = [Length(if has_list { 26 } else { 0 }), Fill(1), if has_right { Fill(1) } else { Length(0) }];
    let [phases, left, right] = Layout::horizontal(widths).areas(top);
    let [notes, state] = Layout::horizontal([Fill(1), Fill(1)]).areas(bottom);
    [(Pane::Phases, phases), (Pane::Left, left), (Pane::Right, right), (Pane::Notes, notes), (Pane::State, state)]
}

fn word(validity: &Validity) -> Rich {
    match validity {
        Validity::Valid => Rich::new(Role::Good, "✓ verifier: valid"),
        Validity::Unfinished(_) => Rich::new(Role::Warning, "○ not valid IR yet"),
        Validity::Broken(_) => Rich::new(Role::Error, "✗ verifier: broken"),
    }
}

fn notes(step: &Step, validity: &Validity) -> Vec<Paragraph> {
    // A small pane shows only the start, which goes to what is sure to be wrong.
    let (risks, faults): (Vec<_>, Vec<_>) = step.llvm_errs.iter().partition(|error| error.severity == Severity::Risk);
    let mut notes: Vec<_> = faults.into_iter().map(llvm_error).collect();
    notes.push(Rich::from(readable(&step.note)));
    notes.extend(risks.into_iter().map(llvm_error));
    match validity {
        Validity::Valid => {}
        Validity::Unfinished(what) => {
            notes.push(Rich::default().dim(format!("Not valid IR until a later phase: {what}.")))
        }
        Validity::Broken(problems) => {
            notes.extend(problems.iter().map(|(_, problem)| Rich::new(Role::Error, &problem.message)))
        }
    }
    notes.into_iter().map(Paragraph::new).collect()
}

fn state(step: &Step, room: u16) -> Vec<Paragraph> {
    let width = step
        .state
        .iter()
        .map(|row| readable(&row.label).chars().count())
        .max()
        .unwrap_or(0)
        .min(usize::from(room).saturating_sub(8) / 2);
    let paragraph = |row: &StateRow| {
        let mut entries: Vec<_> = row.entries.iter().take(MOST_ENTRIES).map(|entry| readable(&entry.text)).collect();
        entries.extend(row.entries.len().checked_sub(MOST_ENTRIES + 1).map(|more| format!("{} more", more + 1)));
        let label = Rich::default().dim(format!("{:width$}  ", readable(&row.label)));
        let text = if entries.is_empty() { label.dim("none") } else { label.text(entries.join(", ")) };
        text.hanging(width + 2)
    };
    step.state.iter().map(paragraph).collect()
}
