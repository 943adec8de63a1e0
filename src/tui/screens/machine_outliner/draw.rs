//! Drawing the machine outliner's screen.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::running::RUNNING;
use super::state::{Fate, MachineOutliner, Pane};
use super::wording::{badge, hosts, mode, nominal_costs, reason, whereabouts, why_no_instructions};
use crate::graph::{Charset, shorten};
use crate::machine::{Decision, MachineGroup};
use crate::syntax::demangle;
use crate::toolchain::OutlinerMode;
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::look::{Canvas, Paragraph, Rich, Role};
use crate::tui::screens::assembly::styled;
use crate::tui::widgets::{ListRow, matches};
use crate::wording::{Tense, counted, effect};

impl MachineOutliner {
    pub(super) fn draw_panes(&mut self, cx: &Context, canvas: &mut Canvas, whole: Rect) {
        let body = canvas.between(whole, self.run().map(mode).as_slice(), &[], 0);
        if self.chosen().is_none() {
            let (inside, text) = (canvas.pane(body, self.title(), true), self.why_empty(cx));
            return self.reason.show(canvas, inside, &text);
        }
        let [upper, lower] = body.layout(&Layout::vertical([Fill(1); 2]));
        let halves = Layout::horizontal([Fill(11), Fill(9)]);
        let ([groups, places], [code, why]) = (upper.layout(&halves), lower.layout(&halves));
        let layout = [(Pane::Groups, groups), (Pane::Places, places), (Pane::Code, code), (Pane::Reason, why)];
        for (pane, area) in self.panes.arrange(layout, cx.viewing.zoomed, body) {
            let focused = pane == self.panes.focus;
            match pane {
                Pane::Groups => self.draw_groups(canvas, area, focused),
                Pane::Places => self.draw_places(canvas, area, focused),
                Pane::Code => self.draw_code(cx, canvas, area, focused),
                Pane::Reason => {
                    let command = self.run().map(|run| Rich::new(Role::Dim, format!("$ {}", run.command)));
                    let text = self
                        .chosen()
                        .into_iter()
                        .flat_map(reason)
                        .chain(self.run().and_then(nominal_costs))
                        .chain(command)
                        .map(Paragraph::new);
                    let inside = canvas.pane(area, Rich::from("Why").dim(" · llc's estimate"), focused);
                    let text = Vec::from_iter(text);
                    self.reason.show(canvas, inside, &text);
                }
            }
        }
        canvas.light(body, Role::Match, |text| matches(text, &cx.viewing.search));
    }

    fn title(&self) -> Rich {
        let function = self.function.as_ref().map(|it| format!("in {}", demangle(it)));
        Rich::from("Machine outliner").with_notes([self.fate.map(|it| it.to_string()), function])
    }

    fn why_empty(&self, cx: &Context) -> Vec<Paragraph> {
        let text = match self.outcome.latest() {
            Some(Err(error)) => return error.lines().map(|line| Rich::new(Role::Error, line).hanging(2)).collect(),
            None if cx.jobs.is_busy(RUNNING) => "llc is compiling the whole module…".into(),
            None => format!("llc has not run to its end. {} starts it.", cx.key(Action::MachineOutliner)),
            Some(Ok(run)) if run.mode == OutlinerMode::Missing => format!("`{}` runs none.", run.command),
            Some(Ok(run)) if run.groups.is_empty() => {
                "It finds no code that repeats and may be outlined. On some targets, such as Thumb-1, it never does."
                    .into()
            }
            Some(Ok(_)) => format!(
                "No group passes the filters. {} and {} change them.",
                cx.key(Action::MachineFate),
                cx.key(Action::MachineFunction)
            ),
        };
        vec![Paragraph::new(text)]
    }

    fn draw_groups(&mut self, canvas: &mut Canvas, area: Rect, focused: bool) {
        let (inside, mut cursor) = (canvas.pane(area, self.title(), focused), self.groups.clone());
        let [heading, list] = inside.layout(&Layout::vertical([Length(1), Fill(1)]));
        canvas.line(heading, &Rich::new(Role::Dim, "   fate      gain  length × places"));
        cursor.draw(canvas, list, self.listed.len(), focused, |row| {
            let Some(group) = self.group(row) else { return Default::default() };
            let size = format!("{:>+5} {:>7} × {:<3} ", group.gain(), group.length, group.occurrences.len());
            let mut names = String::new();
            // Demangling is slow, so it stops where the row is full.
            for name in hosts(group) {
                names += &format!("{}{name}", if names.is_empty() { "" } else { ", " });
                if names.len() > inside.width.into() {
                    break;
                }
            }
            badge(Fate::of(group)).text(size).dim(names).into()
        });
        let groups = self.run().map_or(&[][..], |run| &run.groups);
        let outlined = &groups[..groups.partition_point(MachineGroup::is_outlined)];
        let gain = effect(outlined.iter().map(MachineGroup::gain).sum(), "byte", Tense::Present);
        canvas
            .footnote(inside, Rich::new(Role::Dim, format!("{} of {} outlined, {gain}", outlined.len(), groups.len())));
        self.groups = cursor;
    }

    fn draw_places(&mut self, canvas: &mut Canvas, area: Rect, focused: bool) {
        let (Some(group), mut cursor) = (self.chosen(), self.places.clone()) else { return };
        let inside = canvas.pane(area, counted(group.occurrences.len(), "place"), focused);
        cursor.draw(canvas, inside, group.occurrences.len(), focused, |index| {
            let place = &group.occurrences[index];
            let within = shorten(&whereabouts(place), usize::from(inside.width / 2), Charset::Unicode);
            let within = Rich::new(Role::Dim, within).text(" ");
            let room = usize::from(inside.width).saturating_sub(within.width() + 2);
            let name = place.function.as_ref().map(|name| Rich::from(shorten(&demangle(name), room, Charset::Unicode)));
            ListRow { left: name.unwrap_or(Rich::new(Role::Dim, "function unknown")), right: within }
        });
        self.places = cursor;
    }

    fn draw_code(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect, focused: bool) {
        let Some((run, group)) = self.run().zip(self.chosen()) else { return };
        let title = if let Decision::Outlined { function, .. } = &group.decision { function } else { "Instructions" };
        let inside = canvas.pane(area, title, focused);
        match &group.instructions {
            Ok(instructions) => {
                let lines = Vec::from_iter(instructions.iter().map(|line| styled(line, cx.viewing.detail)));
                self.code.draw(canvas, inside, &lines);
            }
            Err(untold) => {
                let why = why_no_instructions(run, *untold);
                self.code.show(
                    canvas,
                    inside,
                    &Vec::from_iter(why.lines().map(|it| Paragraph::new(Rich::new(Role::Warning, it)))),
                );
            }
        }
    }
}
