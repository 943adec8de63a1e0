//! Drawing the Candidates screen.

use ratatui::layout::{Constraint, Layout, Rect};
use unicode_width::UnicodeWidthStr;

use super::columns::{Cell, Column};
use super::search::SURVEY;
use super::state::{Candidates, Pane};
use super::wording::{badge, place, reason, sign, warnings};
use crate::analysis::file_name;
use crate::graph::{Charset, shorten};
use crate::outline::Policy;
use crate::remarks::short_name;
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::look::{Canvas, Paragraph, Rich, Role, row};
use crate::tui::widgets::ListRow;
use crate::wording::{Tense, counted, effect, sentence};
use crate::workspace::title;

/// A member's column is at least this wide, as long as two fit.
const NARROWEST_COLUMN: usize = 50;

/// On a narrower screen, the members give up their verdicts' words to leave the groups room for names.
const WIDE: u16 = 100;
const WIDEST_ORIGIN: usize = 120;

impl Candidates {
    pub(super) fn draw_panes(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        if self.chosen().is_none() {
            let inside = canvas.pane(area, self.groups_title(cx), true);
            return self.reason.show(canvas, inside, &[Paragraph::new(self.why_empty(cx))]);
        }
        let notes = Constraint::Length((area.height / 4).clamp(5, 11));
        let [top, code, bottom] = area.layout(&Layout::vertical([Constraint::Fill(4), Constraint::Fill(5), notes]));
        let halves = Layout::horizontal([Constraint::Fill(11), Constraint::Fill(9)]);
        let lopsided = Layout::horizontal([Constraint::Fill(3), Constraint::Fill(1)]);
        let thirds = Layout::horizontal([Constraint::Fill(13), Constraint::Fill(7)]);
        let [groups, members] = top.layout(if area.width < WIDE { &lopsided } else { &thirds });
        let [reason, cost] = bottom.layout(&halves);
        let layout = [
            (Pane::Groups, groups),
            (Pane::Members, members),
            (Pane::Code, code),
            (Pane::Reason, reason),
            (Pane::Cost, cost),
        ];
        for (pane, area) in self.panes.arrange(layout, cx.viewing.zoomed, area) {
            let focused = pane == self.panes.focus;
            match pane {
                Pane::Groups => {
                    let inside = canvas.pane(area, self.groups_title(cx), focused);
                    self.draw_groups(canvas, inside, focused);
                }
                Pane::Members => self.draw_members(canvas, area, focused),
                Pane::Code => self.draw_code(canvas, area, focused),
                Pane::Reason => {
                    let (inside, text) = (canvas.pane(area, "Why", focused), self.reason());
                    self.reason.show(canvas, inside, &text);
                }
                Pane::Cost => {
                    let title = format!(
                        "Cost in {}s",
                        self.results.as_ref().map_or("", |it| it.survey.options().policy.unit())
                    );
                    let (inside, text) = (canvas.pane(area, title, focused), self.cost(cx));
                    self.cost.show(canvas, inside, &text);
                }
            }
        }
    }

    fn groups_title(&self, cx: &Context) -> Rich {
        let function = self.list.function.as_ref().map(|symbol| format!("in {}", short_name(symbol)));
        let (choices, has_mistake) = (&self.options.choices, matches!(self.choices_read, Some(Err(_))));
        let file = choices.file.as_deref().map(|file| format!(" in {}", file_name(file))).unwrap_or_default();
        let overrides = Some(choices.count()).filter(|&count| count > 0).map(|count| counted(count, "choice") + &file);
        let overrides = has_mistake.then(|| "irx.toml has a mistake".into()).or(overrides);
        let stale = (self.current(cx).is_none() && self.results.is_some()).then(|| "stale".into());
        let notes = [
            Some(format!("{} policy", self.options.policy)),
            self.list.verdict.map(|it| it.to_string()),
            function,
            overrides,
            stale,
        ];
        Rich::from("Groups").with_notes(notes)
    }

    fn why_empty(&self, cx: &Context) -> String {
        match self.current(cx) {
            None if cx.jobs.is_busy(SURVEY) => "Looking for candidates…".into(),
            None => format!("The search has not run. {} starts it.", cx.key(Action::Candidates)),
            Some(results) if results.survey.findings().is_empty() => format!(
                "This policy finds no code that repeats. {} switches to the next, and {} on the Explore screen says why a place is in no group.",
                cx.key(Action::Policy),
                cx.key(Action::Why)
            ),
            Some(_) => format!(
                "No group passes the filters. {} and {} change them.",
                cx.key(Action::FilterFate),
                cx.key(Action::FilterFunction)
            ),
        }
    }

    fn cost(&self, cx: &Context) -> Vec<Paragraph> {
        let (Some(results), Some(group)) = (&self.results, self.list.group()) else {
            return Vec::new();
        };
        let Some(cost) = &results.survey.findings()[group].cost else {
            return vec![Paragraph::new(Rich::new(Role::Dim, "The group was dropped before it was costed."))];
        };
        let role = |gain: i64| if gain > 0 { Role::Good } else { Role::Warning };
        let measured = match results.saved[group].get().copied() {
            Some(saved) => {
                Rich::default().text(" · measured: ").with(role(saved), effect(saved, "byte", Tense::Present))
            }
            None => Rich::default().dim(format!(" · {} measures", cx.key(Action::Measure))),
        };
        let total =
            Rich::new(role(cost.gain()), format!("{:+6}", cost.gain())).with(Role::Strong, " gain").then(measured);
        let items = cost.items.iter().map(|item| Rich::from(format!("{:+6} ", item.gain)).dim(item.what));
        std::iter::once(total).chain(items).map(|line| line.hanging(7)).collect()
    }

    fn draw_members(&mut self, canvas: &mut Canvas, area: Rect, focused: bool) {
        let mut cursor = self.members.clone();
        let Some((survey, finding, _)) = self.chosen() else { return };
        let inside = canvas.pane(area, counted(finding.members.len(), "member"), focused);
        cursor.draw(canvas, inside, finding.members.len(), focused, |index| {
            let member = finding.members[index];
            let name = title(survey.document(), survey.window(member.candidate).body.global);
            let place = survey.whereabouts(member.candidate);
            let lines =
                place.line_range().map(|lines| place.source.clone().unwrap_or(lines)).filter(|_| inside.width > 30);
            let (verdict, (sign, role)) = (member.fate.verdict(), sign(member.fate.verdict()));
            let label = if area.width < WIDE * 2 / 3 { Rich::new(role, format!("{sign} ")) } else { badge(verdict) };
            let lines = Rich::new(Role::Dim, lines.unwrap_or_default()).text(" ");
            let room = usize::from(inside.width).saturating_sub(label.width() + lines.width() + 2);
            ListRow { left: label.text(shorten(&name, room, Charset::Unicode)), right: lines }
        });
        self.members = cursor;
    }

    fn draw_code(&mut self, canvas: &mut Canvas, area: Rect, focused: bool) {
        let inside = canvas.pane(
            area,
            Rich::from("Side by side").dim(" · differences are highlighted, and … hides equal text"),
            focused,
        );
        let Some(columns) = &self.columns else { return };
        let fitting = (usize::from(inside.width) / NARROWEST_COLUMN).clamp(2, columns.columns.len().max(2));
        let chosen = columns.columns.iter().position(|column| column.member == self.members.at).unwrap_or(0);
        let others = columns.columns.iter().skip(1 + (chosen + 1).saturating_sub(fitting)).take(fitting - 1);
        let shown: Vec<&Column> = columns.columns.iter().take(1).chain(others).collect();

        let body = Rect { y: inside.y + inside.height.min(1), height: inside.height.saturating_sub(1), ..inside };
        let rows = self.code.window(body, columns.height());
        let areas =
            Layout::horizontal(vec![Constraint::Fill(1); shown.len()]).horizontal_margin(1).spacing(2).split(inside);
        for (column, &area) in shown.into_iter().zip(areas.iter()) {
            let room = usize::from(area.width).saturating_sub(column.place.len() + "›  in ".width());
            let title = format!("{} in {}", column.place, shorten(&column.host, room, Charset::Unicode));
            let title = match column.member == self.members.at {
                true => Rich::new(Role::Accent, format!("› {title}")),
                false => Rich::new(Role::Dim, format!("  {title}")),
            };
            canvas.line(row(area, 0), &title);
            for (line, index) in rows.clone().enumerate() {
                let Some(cell) = column.cells.get(index) else { break };
                if focused && index == self.code.at {
                    canvas.cursor(row(area, line + 1), true);
                }
                draw_cell(canvas, row(area, line + 1), cell, self.left);
            }
        }
        canvas.scrollbar(inside, rows.start, columns.height() + 1);
    }

    fn reason(&self) -> Vec<Paragraph> {
        let Some((survey, finding, member)) = self.chosen() else { return Vec::new() };
        let origin =
            self.results.as_ref().zip(self.list.group()).and_then(|(results, group)| results.origins[group].get());
        let saving = finding.gain().filter(|&gain| gain > 0 && survey.options().policy == Policy::Size);
        let origin = origin.map(|origin| {
            let advice = saving.map(|saving| format!(" {}", sentence(&origin.advice(saving))));
            Rich::default().dim("Origin: ").text(format!(
                "{}.{}",
                origin.title(WIDEST_ORIGIN),
                advice.unwrap_or_default()
            ))
        });
        let place = Rich::new(Role::Dim, place(survey, member.candidate));
        let reason = Rich::from(reason(survey, finding, member));
        std::iter::once(reason).chain(warnings(finding)).chain(origin).chain([place]).map(Paragraph::new).collect()
    }
}

fn draw_cell(canvas: &mut Canvas, area: Rect, cell: &Cell, left: usize) {
    if cell.is_culprit {
        canvas.tint(area, Role::FaultyLine);
    }
    let line = cell.line.fit(if left > 0 { usize::MAX } else { area.width.into() });
    canvas.scrolled(area, &Rich::default().code(&line.text), left);
    if cell.is_culprit {
        canvas.line(area, &Rich::new(Role::Error, "✗"));
    }
    canvas.light_differences(area, &line, left, Role::Match);
}
