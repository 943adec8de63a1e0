//! Drawing the Origins screen.

use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::state::{Origins, Results, Rows};
use super::totalling::TOTALS;
use crate::graph::{Charset, shorten};
use crate::origins::{OriginTotal, Totals};
use crate::remarks::short_name;
use crate::toolchain::display_name;
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::look::{Canvas, Paragraph, Rich, Role};
use crate::tui::widgets::TextPane;
use crate::wording::{counted, listed, rough_size, sentence};

/// The narrowest screen that has the source beside the advice, and not below it.
const WIDE: u16 = 110;
/// How many lines of source show above an origin's own.
const CONTEXT: u32 = 1;
const WIDEST_TITLE: usize = 160;

impl Origins {
    pub(super) fn draw_panes(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        let results = self.results.clone().filter(|results| !results.totals.origins.is_empty());
        let Some(results) = results else {
            let inside = canvas.pane(area, "Repeated bytes", true);
            let why = match &self.results {
                _ if cx.jobs.is_busy(TOTALS) => "Looking for repeats…".into(),
                None => format!("The search has not run. {} starts it.", cx.key(Action::Origins)),
                Some(_) => "No code repeats enough to be worth sharing.".into(),
            };
            return TextPane::default().show(canvas, inside, &[Paragraph::new(why)]);
        };
        let [list, below] = area.layout(&Layout::vertical([Constraint::Fill(1); 2]));
        self.draw_list(cx, canvas, list, &results);
        let Some(total) = self.chosen(&results.totals) else { return };
        let advice = describe(&results.totals, total);
        let advice_height = TextPane::wrap(&advice, below.width).len() as u16 + 2;
        let [about, source] = match (area.width >= WIDE, &total.origin.place) {
            (_, None) => [below, Rect::ZERO],
            (true, _) => below.layout(&Layout::horizontal([Constraint::Fill(2), Constraint::Fill(3)])),
            (false, _) => below.layout(&Layout::vertical([Constraint::Length(advice_height), Constraint::Fill(1)])),
        };
        let inside = canvas.pane(about, "What would help", false);
        TextPane::default().show(canvas, inside, &advice);
        draw_source(canvas, source, &results, total);
    }

    fn draw_list(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect, Results { revision, totals, .. }: &Results) {
        let rows = self.rows(totals);
        let opened = self.opened.and_then(|index| self.shares(totals).get(index));
        let what = opened.map_or(format!("by {}", self.grouping), |share| format!("in {}", path_end(&share.name, 50)));
        let stale = if *revision == cx.revision() { "" } else { " · stale" };
        let inside = canvas.pane(area, Rich::from(format!("Repeated bytes {what}")).dim(stale), true);
        let [heading, list] = inside.layout(&Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]));
        let last = if opened.is_some() { "origin".into() } else { self.grouping.to_string() };
        canvas.line(heading, &Rich::default().dim(format!(" repeated  saving  {last}")));
        let room = usize::from(inside.width).saturating_sub(21);
        self.cursor.draw(canvas, list, rows.count(), true, |index| {
            let (repeated, saving, name) = match &rows {
                Rows::Origins(all) => (all[index].repeated, all[index].saving, all[index].origin.title(room)),
                Rows::Shares(all) => (all[index].repeated, all[index].saving, path_end(&all[index].name, room)),
            };
            Rich::from(format!("{repeated:8}")).with(Role::Good, format!("{saving:8}  ")).text(name).into()
        });
        let (repeated, saving) = (rough_size(totals.repeated()), rough_size(totals.saving()));
        canvas.footnote(inside, Rich::default().dim(format!("about {repeated} repeat; sharing would save {saving}")));
    }
}

/// A path without as many of its first folders as it takes to fit.
fn path_end(path: &str, width: usize) -> String {
    let ends = path.match_indices('/').map(|(at, _)| format!("…{}", &path[at..]));
    let mut spellings = [path.to_owned()].into_iter().chain(ends);
    spellings.find(|it| it.chars().count() <= width).unwrap_or_else(|| shorten(path, width, Charset::Unicode))
}

fn describe(totals: &Totals, total: &OriginTotal) -> Vec<Paragraph> {
    let (document, origin) = (totals.survey.document(), &total.origin);
    let mut hosts: Vec<_> = totals.members(total).map(|member| totals.survey.window(member).body.global).collect();
    hosts.sort_unstable();
    hosts.dedup();
    let names = hosts.iter().map(|&host| short_name(&document.pool.spelling(document.name(host))));
    let mut lines = vec![
        Rich::new(Role::Strong, sentence(&origin.advice(total.saving))),
        Rich::from(origin.title(WIDEST_TITLE)),
        Rich::default().dim(format!("{} in {}.", counted(total.groups.len(), "group"), listed(names))),
    ];
    lines.extend(origin.place.as_ref().map(|place| Rich::default().dim(display_name(&place.file))));
    if totals.files.is_empty() {
        lines.push(
            Rich::default().dim("Without debug info, only names tell the origins. Compile with -g for their lines."),
        );
    }
    lines.into_iter().map(Paragraph::new).collect()
}

fn draw_source(canvas: &mut Canvas, area: Rect, results: &Results, total: &OriginTotal) {
    let Some(place) = &total.origin.place else { return };
    let inside = canvas.pane(area, place.to_string(), false).inner(Margin::new(1, 0));
    let Some(text) = results.texts.get(&place.file) else {
        canvas.line(inside, &Rich::default().dim("The file is not at hand."));
        return;
    };
    let first = if inside.height > 6 { place.line.saturating_sub(CONTEXT).max(1) } else { place.line };
    let digits = (first + u32::from(inside.height)).to_string().len();
    let line = |number: u32| {
        let role = if number == place.line { Role::Accent } else { Role::Dim };
        Some(Rich::new(role, format!("{number:digits$} ")).with(Role::Source, text.line(number)?))
    };
    canvas.lines(inside, &Vec::from_iter((first..).take(inside.height.into()).map_while(line)));
}
