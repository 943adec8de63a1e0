//! Where the panes of the Explore screen go, and what each shows.

use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::blocks::neighbours;
use super::{Explore, Pane};
use crate::graph::{Charset, Highlights, shorten};
use crate::trace::counted;
use crate::tui::app::App;
use crate::tui::look::{Canvas, Rich, Role};
use crate::tui::widgets::{Gutter, Lights, TextPane};
use crate::workspace::{RowKind, names};

/// The narrowest screen that always has room for the list of functions.
const WIDE: u16 = 120;

/// The narrowest that the graph's pane gets for a small graph.
const SLIM: u16 = 28;

/// With this much room for both, the IR has enough without taking any from the graph.
const AMPLE: u16 = 170;

impl Explore {
    /// How much of `room` the graph gets. Lines of IR are long, so they have what a small graph does not need.
    fn graph_width(&self, room: u16) -> u16 {
        let share = room / 20 * 9 + room % 20 / 2;
        match self.graph.drawing() {
            _ if self.editor.is_some() => room / 3,
            Some(drawing) if room < AMPLE && !self.graph.overview => {
                u16::try_from(drawing.size().width + 6).unwrap_or(share).max(SLIM).min(share)
            }
            _ => share,
        }
    }
}

impl App {
    pub(in crate::tui) fn draw_explore(&mut self, canvas: &mut Canvas, area: Rect) {
        if self.explore.sheet.is_none() {
            let inside = canvas.pane(area, "Functions", false).inner(Margin::new(1, 0));
            canvas.line(inside, &Rich::default().dim(self.why_no_function()));
            return;
        }
        let (title, paragraphs) = self.verdict_text();
        let mut lines = TextPane::wrap(&paragraphs, area.width);
        let explore = &mut self.explore;
        let focus = explore.panes.focus;
        let fits = area.width >= WIDE && explore.editor.is_none();
        explore.list_shows = focus == Pane::Functions || explore.list_wanted.unwrap_or(fits);

        // The height is fixed as far as it can be, since a graph that jumps at each mark is hard to follow.
        let (least, most) = if area.height < 30 { (2, 3) } else { (3, 6) };
        if let [(signature, _), rest @ ..] = &paragraphs[..]
            && signature.is_code()
            && lines.len() > most
            && focus != Pane::Verdict
        {
            // It gets one row, since the lists below it say more.
            lines = [vec![signature.clone()], TextPane::wrap(rest, area.width)].concat();
        }
        let verdict_height = lines.len().clamp(least, most) as u16 + 2;
        let [top, verdict] = Layout::vertical([Constraint::Fill(1), Constraint::Length(verdict_height)]).areas(area);
        let list_width = if explore.list_shows { (area.width / 6).clamp(24, 44) } else { 0 };
        let graph_width = explore.graph_width(area.width.saturating_sub(list_width));
        let widths = [Constraint::Length(list_width), Constraint::Length(graph_width), Constraint::Fill(1)];
        let [list, graph, code] = Layout::horizontal(widths).areas(top);
        let source_height = if explore.source.shows { code.height * 2 / 5 } else { 0 };
        let [code, source] = Layout::vertical([Constraint::Fill(1), Constraint::Length(source_height)]).areas(code);

        // The source comes before the IR, which shows the instructions of its line.
        let layout = [
            (Pane::Functions, list),
            (Pane::Graph, graph),
            (Pane::Source, source),
            (Pane::Code, code),
            (Pane::Verdict, verdict),
        ];
        let lit = Vec::from_iter(explore.value().filter(|_| explore.editor.is_none()));
        for (pane, area) in explore.panes.arrange(layout, self.zoomed, area) {
            let focused = pane == focus;
            match pane {
                Pane::Functions => self.draw_functions(canvas, area, focused),
                Pane::Graph => self.draw_graph(canvas, area, focused, &lit),
                Pane::Code => self.draw_code(canvas, area, focused, &lit),
                Pane::Source => self.draw_source(canvas, area, focused),
                Pane::Verdict => {
                    let inside = canvas.pane(area, title.clone(), focused);
                    self.explore.verdict_pane.draw(canvas, inside, &lines);
                    canvas.light_names(inside, &lit);
                }
            }
        }
    }

    fn draw_functions(&mut self, canvas: &mut Canvas, area: Rect, focused: bool) {
        let (inside, Some(module)) = (canvas.pane(area, "Functions", focused), &self.module) else { return };
        let (catalog, document) = (&module.catalog, &module.history.current().document);
        self.explore.functions.draw(canvas, inside, catalog.count(), focused, |index| {
            let (title, lines) = catalog.describe(index);
            let is_broken =
                catalog.global(index).is_some_and(|global| !self.problems.within(document.span(global)).is_empty());
            let note = if is_broken { Rich::new(Role::Error, "✗") } else { Rich::default().dim(lines.to_string()) };
            let room = usize::from(inside.width).saturating_sub(note.width() + 2);
            (Rich::from(shorten(title, room, Charset::Unicode)), note)
        });
    }

    fn draw_graph(&mut self, canvas: &mut Canvas, area: Rect, focused: bool, lit: &[String]) {
        let (cursor, insts, candidates) =
            (self.explore.block(), Vec::from_iter(self.explore.inst()), self.candidate_blocks());
        let Explore { sheet: Some(sheet), graph, style, marks, verdict, .. } = &mut self.explore else { return };
        let is_stale = sheet.function.is_none() && graph.drawing().is_some();
        let view = if graph.overview { "overview" } else { style.name() };
        let note = match is_stale {
            true => Rich::default().dim(" · ").with(Role::Warning, "stale"),
            false => Rich::default().dim(if view.is_empty() { String::new() } else { format!(" · {view}") }),
        };
        let room = usize::from(area.width).saturating_sub(note.width() + 6);
        let inside = canvas.pane(area, Rich::from(shorten(&sheet.title, room, Charset::Unicode)).then(note), focused);
        if graph.drawing().is_none() {
            canvas.line(inside, &Rich::default().dim(" No graph: it does not parse."));
        }
        let mut marked = Vec::from_iter(marks.blocks(&sheet.listing));
        let fault = verdict.as_ref().map(|verdict| verdict.faults).unwrap_or_default();
        marked.extend(verdict.iter().flat_map(|verdict| verdict.implied()));
        let erring = sheet.listing.rows().iter().take(if sheet.errors.is_empty() { 0 } else { usize::MAX });
        let faulty: Vec<_> =
            erring.filter(|row| row.kind == RowKind::Error).filter_map(|row| row.block).chain(fault.block).collect();
        let highlights = Highlights {
            cursor,
            marked: &marked,
            changed: &candidates,
            faulty: &faulty,
            faulty_edges: fault.edge.as_slice(),
            insts: &insts,
        };
        graph.draw(canvas, inside, &highlights, focused);
        canvas.light_names(inside, lit);
        let overflows = graph
            .drawing()
            .map(|it| it.size())
            .is_some_and(|size| size.width > inside.width.into() || size.height > inside.height.into());
        if let Some(text) = cursor.filter(|_| overflows).and_then(|block| neighbours(sheet, block)) {
            canvas.footnote(
                inside,
                Rich::default().dim(shorten(&text, inside.width.saturating_sub(4).into(), Charset::Unicode)),
            );
        }
        if is_stale {
            canvas.tint(inside, Role::Dim);
        }
    }

    fn draw_code(&mut self, canvas: &mut Canvas, area: Rect, focused: bool, lit: &[String]) {
        let candidate_sign = self.candidate_signs();
        let Explore { sheet: Some(sheet), code, marks, verdict, editor, anchor, source, .. } = &mut self.explore else {
            return;
        };
        let mut title = Rich::from(if editor.is_some() { "Editing" } else { "IR" });
        if !sheet.errors.is_empty() {
            title = title.dim(" · ").with(Role::Error, counted(sheet.errors.len(), "error"));
        } else if anchor.is_some() {
            title = title.dim(" · marking a range");
        }
        let inside = canvas.pane(area, title, focused);
        if let Some(editor) = editor {
            return editor.draw(canvas, inside);
        }
        let (listing, fault) = (&sheet.listing, verdict.as_ref().map(|verdict| verdict.faults).unwrap_or_default());
        let cursor = code.row();
        let gutter = |index: usize| {
            let row = listing.rows()[index];
            let is_implied =
                || verdict.iter().flat_map(|verdict| verdict.implied()).any(|&block| Some(block) == row.block);
            let mark = match row.kind {
                RowKind::Label if marks.covers(listing, index) => "●",
                RowKind::Label if is_implied() => "○",
                _ if marks.covers(listing, index) || is_implied() => "│",
                _ => " ",
            };
            let has_error = listing.rows().get(index + 1).is_some_and(|next| next.kind == RowKind::Error)
                || row.kind == RowKind::Error;
            let is_at_fault = fault
                .inst
                .map_or(row.kind == RowKind::Label && row.block == fault.block, |inst| row.inst() == Some(inst));
            let sign = Rich::new(Role::Mark, mark).with(Role::Candidate, row.inst().map_or("", &candidate_sign));
            let shares_line = index != cursor && row.inst().is_some_and(|inst| source.insts().contains(&inst));
            Gutter {
                sign,
                tint: (has_error || is_at_fault)
                    .then_some(Role::FaultyLine)
                    .or(shares_line.then_some(Role::IdleCursor)),
            }
        };
        code.draw(canvas, inside, listing, Lights { focused, names: lit, search: &self.search }, gutter);
        let line = sheet.line_of(listing.rows()[code.row()].offset);
        let name = names::demangled_in(listing.line(code.row()))
            .map(|name| shorten(&name, inside.width.saturating_sub(18).into(), Charset::Unicode));
        canvas.footnote(
            inside,
            Rich::from(name.map_or(String::new(), |name| format!("{name} · "))).dim(format!("line {line}")),
        );
    }
}
