//! Drawing the Candidates screen.

use ratatui::layout::{Constraint, Layout, Rect};
use unicode_width::UnicodeWidthStr;

use super::columns::{Cell, Column};
use super::search::SURVEY;
use super::state::{Candidates, Pane};
use super::wording::{badge, place, reason, sign, warnings};
use crate::analysis::Sources;
use crate::graph::{Charset, shorten};
use crate::outline::{Finding, Survey};
use crate::syntax::demangle;
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::look::{Canvas, Rich, Role, row, severity_sign};
use crate::wording::{Tense, counted, effect};
use crate::workspace::title;

/// A member's column is at least this wide, as long as two fit.
const NARROWEST_COLUMN: usize = 50;

/// On a narrower screen, the members give up their verdicts' words to leave the groups room for names.
const WIDE: u16 = 100;

impl Candidates {
    pub(super) fn draw_panes(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        if self.chosen().is_none() {
            let inside = canvas.pane(area, self.groups_title(cx), true);
            return self.reason.show(canvas, inside, &[(self.why_empty(cx).into(), 0)]);
        }
        let notes = Constraint::Length((area.height / 4).clamp(5, 11));
        let [top, code, bottom] = area.layout(&Layout::vertical([Constraint::Fill(4), Constraint::Fill(5), notes]));
        let halves = Layout::horizontal([Constraint::Fill(11), Constraint::Fill(9)]);
        let lopsided = Layout::horizontal([Constraint::Fill(3), Constraint::Fill(1)]);
        let [groups, members] = top.layout(if area.width < WIDE { &lopsided } else { &halves });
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
        let function = self.list.function.as_ref().map(|symbol| format!("in {}", demangle(symbol)));
        let overrides = Some(self.options.choices.count()).filter(|&count| count > 0).map(|it| counted(it, "choice"));
        let stale = (self.current(cx).is_none() && self.results.is_some()).then(|| "stale".into());
        let notes = [
            Some(format!("{} policy", self.options.policy)),
            self.list.verdict.map(|it| it.to_string()),
            function,
            overrides,
            stale,
        ];
        notes.into_iter().flatten().fold(Rich::from("Groups"), |title, note| title.dim(" · ").text(note))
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

    fn cost(&self, cx: &Context) -> Vec<(Rich, usize)> {
        let (Some(results), Some(group)) = (&self.results, self.list.group()) else {
            return Vec::new();
        };
        let Some(cost) = &results.survey.findings()[group].cost else {
            return vec![(Rich::new(Role::Dim, "The group was dropped before it was costed."), 0)];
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
        std::iter::once(total).chain(items).map(|line| (line, 7)).collect()
    }

    fn draw_groups(&mut self, canvas: &mut Canvas, inside: Rect, focused: bool) {
        let Some(results) = &self.results else { return };
        let (survey, mut cursor, rows) = (&results.survey, self.list.cursor.clone(), self.list.rows());
        let [heading, list] = inside.layout(&Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]));
        canvas.line(heading, &Rich::new(Role::Dim, "   fate          gain  length × places"));
        cursor.draw(canvas, list, rows.len(), focused, |index| {
            let (row, finding) = (rows[index], &survey.findings()[rows[index].group]);
            let gain = finding.gain().map(|gain| format!("{gain:+}")).unwrap_or_default();
            let size = format!("{gain:>5} {:>7} × {:<3}", finding.length(), finding.members.len());
            let gravest = finding.all_hazards().pop_first().map(|hazard| severity_sign(hazard.severity()));
            let left = badge(finding.verdict()).text(size).then(gravest.unwrap_or(" ".into())).text(" ");
            let fold = if self.list.is_unfolded(row.group) { '▾' } else { '▸' };
            let tails = match row.tails {
                0 => String::new(),
                tails if inside.width < 70 => format!("{fold}{tails}"),
                tails => format!("{fold} {} ", counted(tails, "tail")),
            };
            let room = usize::from(inside.width).saturating_sub(left.width() + tails.width() + 3);
            let left =
                if row.head == row.group { left.dim(hosts(survey, finding, room)) } else { left.dim("↳ tail") };
            (left, Rich::new(Role::Dim, tails))
        });
        let (winners, gain) = (survey.winners().len(), survey.effect(results.gain, Tense::Present));
        canvas.footnote(inside, Rich::new(Role::Dim, format!("{winners} of {} outlined, {gain}", results.head_count)));
        self.list.cursor = cursor;
    }

    fn draw_members(&mut self, canvas: &mut Canvas, area: Rect, focused: bool) {
        let mut cursor = self.members.clone();
        let Some((survey, finding, _)) = self.chosen() else { return };
        let inside = canvas.pane(area, counted(finding.members.len(), "member"), focused);
        cursor.draw(canvas, inside, finding.members.len(), focused, |index| {
            let member = finding.members[index];
            let name = title(survey.document(), survey.window(member.candidate).body.global);
            let lines = survey.whereabouts(member.candidate).line_range().filter(|_| inside.width > 44);
            let (verdict, (sign, role)) = (member.fate.verdict(), sign(member.fate.verdict()));
            let label = if area.width < WIDE / 3 { Rich::new(role, format!("{sign} ")) } else { badge(verdict) };
            let lines = Rich::new(Role::Dim, lines.unwrap_or_default()).text(" ");
            let room = usize::from(inside.width).saturating_sub(label.width() + lines.width() + 2);
            (label.text(shorten(&name, room, Charset::Unicode)), lines)
        });
        self.members = cursor;
    }

    fn draw_code(&mut self, canvas: &mut Canvas, area: Rect, focused: bool) {
        let inside = canvas.pane(area, Rich::from("Side by side").dim(" · differences are lit"), focused);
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
            let room = usize::from(area.width).saturating_sub(column.lines.len() + "›  in ".width());
            let title = format!("{} in {}", column.lines, shorten(&column.host, room, Charset::Unicode));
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

    fn reason(&self) -> Vec<(Rich, usize)> {
        let Some((survey, finding, member)) = self.chosen() else { return Vec::new() };
        let window = survey.window(member.candidate);
        let mut sources = Sources::new(survey.document());
        let mut places =
            window.insts().iter().take(16).filter_map(|&inst| sources.place(window.function()[inst].location?));
        let source = places
            .find(|place| place.line > 0)
            .map(|place| format!(" · {}:{}", place.file.file_name().unwrap_or_default().to_string_lossy(), place.line));
        let place = Rich::new(Role::Dim, format!("{}{}", place(survey, member.candidate), source.unwrap_or_default()));
        let reason = Rich::from(reason(survey, finding, member));
        std::iter::once(reason).chain(warnings(finding)).chain([place]).map(|line| (line, 0)).collect()
    }
}

/// The functions that a group's members are in: enough to fill `room`, and each cut to fit it.
fn hosts(survey: &Survey, finding: &Finding, room: usize) -> String {
    let mut globals: Vec<_> = finding.candidates().map(|member| survey.window(member).body.global).collect();
    globals.dedup();
    globals
        .into_iter()
        .take(room / 3 + 1)
        .map(|global| shorten(&title(survey.document(), global), room, Charset::Unicode))
        .collect::<Vec<_>>()
        .join(", ")
}

fn draw_cell(canvas: &mut Canvas, area: Rect, cell: &Cell, left: usize) {
    if cell.is_culprit {
        canvas.tint(area, Role::FaultyLine);
    }
    canvas.scrolled(area, &Rich::default().code(&cell.text), left);
    if cell.is_culprit {
        canvas.line(area, &Rich::new(Role::Error, "✗"));
    }
    let column = |byte: usize| cell.text[..byte].width().saturating_sub(left).min(area.width.into()) as u16;
    for range in &cell.lit {
        let (start, end) = (column(range.start), column(range.end));
        canvas.tint(Rect { x: area.x + start, width: end - start, ..area }, Role::Match);
    }
}
