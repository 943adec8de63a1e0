//! Where the panes of the Explore screen go, and what each shows.

use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::blocks::neighbours;
use super::graph::view_name;
use super::preview::PaneText;
use super::problems::why_no_function;
use super::remarks::{first_sign, remarks_of_row};
use super::state::{Explore, Pane};
use crate::analysis::Sources;
use crate::graph::{Charset, Highlights, shorten};
use crate::tui::context::Context;
use crate::tui::look::{Canvas, Paragraph, Rich, Role};
use crate::tui::widgets::{Gutter, Lights, ListRow, TextPane};
use crate::wording::counted;
use crate::workspace::{Cover, FunctionSummary, RowKind, names};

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

    pub(super) fn draw_panes(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        if self.sheet.is_none() {
            let inside = canvas.pane(area, "Functions", false).inner(Margin::new(1, 0));
            canvas.line(inside, &Rich::default().dim(why_no_function(cx)));
            return;
        }
        let PaneText { title, paragraphs } = self.preview_text(cx);
        let mut lines = TextPane::wrap(&paragraphs, area.width);
        let focus = self.panes.focus;
        let fits = area.width >= WIDE && self.editor.is_none();
        self.list_shows = focus == Pane::Functions || self.list_wanted.unwrap_or(fits);

        // The height is fixed as far as it can be, since a graph that jumps at each mark is hard to follow.
        let (least, most) = if area.height < 30 { (2, 3) } else { (3, 6) };
        if let [Paragraph { text: signature, .. }, rest @ ..] = &paragraphs[..]
            && signature.is_code()
            && lines.len() > most
            && focus != Pane::Preview
        {
            // It gets one row, since the lists below it say more.
            lines = [vec![signature.clone()], TextPane::wrap(rest, area.width)].concat();
        }
        let least = if self.remarks.shown().is_some() { most } else { least };
        let preview_height = lines.len().clamp(least, most) as u16 + 2;
        let [top, preview] = Layout::vertical([Constraint::Fill(1), Constraint::Length(preview_height)]).areas(area);
        let has_long_names = cx.module.as_ref().is_some_and(|module| module.current.catalog.has_mangled_names());
        let list_width =
            if self.list_shows { (area.width / if has_long_names { 4 } else { 6 }).clamp(24, 48) } else { 0 };
        let graph_width = self.graph_width(area.width.saturating_sub(list_width));
        let widths = [Constraint::Length(list_width), Constraint::Length(graph_width), Constraint::Fill(1)];
        let [list, graph, code] = Layout::horizontal(widths).areas(top);
        let source_height = if self.source.shows { code.height * 2 / 5 } else { 0 };
        let [code, source] = Layout::vertical([Constraint::Fill(1), Constraint::Length(source_height)]).areas(code);

        // The source comes before the IR, which shows the instructions of its line.
        let layout = [
            (Pane::Functions, list),
            (Pane::Graph, graph),
            (Pane::Source, source),
            (Pane::Code, code),
            (Pane::Preview, preview),
        ];
        let lit = Vec::from_iter(self.value().filter(|_| self.editor.is_none()));
        for (pane, area) in self.panes.arrange(layout, cx.viewing.zoomed, area) {
            let focused = pane == focus;
            match pane {
                Pane::Functions => self.draw_functions(cx, canvas, area, focused),
                Pane::Graph => self.draw_graph(cx, canvas, area, focused, &lit),
                Pane::Code => self.draw_code(cx, canvas, area, focused, &lit),
                Pane::Source => self.draw_source(cx, canvas, area, focused),
                Pane::Preview => {
                    let inside = canvas.pane(area, title.clone(), focused);
                    self.preview_pane.draw(canvas, inside, &lines);
                    canvas.light_names(inside, &lit);
                }
            }
        }
    }

    fn draw_functions(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect, focused: bool) {
        let (inside, Some(module)) = (canvas.pane(area, "Functions", focused), &cx.module) else { return };
        let (catalog, document) = (&module.current.catalog, module.document());
        self.functions.draw(canvas, inside, catalog.count(), focused, |index| {
            let FunctionSummary { title, lines } = catalog.describe(index);
            let is_broken =
                catalog.global(index).is_some_and(|global| !module.errors_within(document.span(global)).is_empty());
            let note = if is_broken { Rich::new(Role::Error, "✗") } else { Rich::default().dim(lines.to_string()) };
            let room = usize::from(inside.width).saturating_sub(note.width() + 2);
            ListRow { left: Rich::from(shorten(title, room, Charset::Unicode)), right: note }
        });
    }

    fn draw_graph(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect, focused: bool, lit: &[String]) {
        let (cursor, insts) = (self.block(), Vec::from_iter(self.inst()));
        let mut candidates =
            self.covered().map(|(coverage, sheet)| coverage.outlined_blocks(&sheet)).unwrap_or_default();
        candidates.extend(self.cold_covers().iter().filter(|it| *it.1 == Some(Cover::Outlined)).map(|it| it.0));
        let focus = self.focus().map(|focus| focus.title.clone());
        let Explore { sheet: Some(sheet), graph, marks, preview, .. } = self else { return };
        let is_stale = sheet.function.is_none() && graph.drawing().is_some();
        let view =
            if graph.overview { "overview" } else { focus.as_deref().unwrap_or(view_name(cx.viewing.graph_view)) };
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
        let fault = preview.as_ref().map(|preview| preview.faults).unwrap_or_default();
        marked.extend(preview.iter().flat_map(|preview| preview.implied()));
        let erring = sheet.listing.rows().iter().take(if sheet.errors.is_empty() { 0 } else { usize::MAX });
        let faulty: Vec<_> =
            erring.filter(|row| row.kind == RowKind::Error).filter_map(|row| row.block).chain(fault.block).collect();
        let highlights = Highlights {
            changes: &[],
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

    fn draw_code(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect, focused: bool, lit: &[String]) {
        let (candidate_sign, remarks, inst) = (self.candidate_signs(), self.shown_remarks(), self.inst());
        let focus = self.focus().map(|focus| format!(" · {}", focus.title));
        let Explore { sheet: Some(sheet), code, marks, preview, editor, anchor, source, .. } = self else {
            return;
        };
        let mut title = Rich::from(if editor.is_some() { "Editing" } else { "IR" })
            .dim(focus.filter(|_| editor.is_none()).unwrap_or_default());
        if !sheet.errors.is_empty() {
            title = title.dim(" · ").with(Role::Error, counted(sheet.errors.len(), "error"));
        } else if anchor.is_some() {
            title = title.dim(" · marking a range");
        }
        let inside = canvas.pane(area, title, focused);
        if let Some(editor) = editor {
            return editor.draw(canvas, inside);
        }
        let (listing, fault) = (&sheet.listing, preview.as_ref().map(|preview| preview.faults).unwrap_or_default());
        let cursor = code.row();
        let gutter = |index: usize| {
            let row = listing.rows()[index];
            let is_implied =
                || preview.iter().flat_map(|preview| preview.implied()).any(|&block| Some(block) == row.block);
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
            let candidate = format!("{:1}", row.inst().map_or("", &candidate_sign));
            let remark = remarks.as_ref().map(|all| first_sign(all, remarks_of_row(all, sheet, index)));
            let sign = Rich::new(Role::Mark, mark).with(Role::Candidate, candidate);
            let sign = remark.map_or(sign.clone(), |remark| sign.then(remark).text(" "));
            let shares_line = index != cursor && row.inst().is_some_and(|inst| source.insts().contains(&inst));
            Gutter {
                sign,
                tint: (has_error || is_at_fault)
                    .then_some(Role::FaultyLine)
                    .or(shares_line.then_some(Role::IdleCursor)),
                compared: None,
            }
        };
        code.draw(canvas, inside, listing, Lights { focused, names: lit, search: &cx.viewing.search }, gutter);
        let line = sheet.line_of(listing.rows()[code.row()].offset);
        let source =
            inst.and_then(|inst| Sources::new(&sheet.document).own_place(sheet.function.as_ref()?, [inst].into_iter()));
        let place = source.map_or(format!("line {line}"), |source| format!("{source} · IR line {line}"));
        // A name that is shortened in its row shows here at more length.
        let name =
            names::demangled_in(listing.line(code.row())).filter(|name| !listing.shown(code.row()).contains(name));
        let name = name
            .map(|name| shorten(&name, usize::from(inside.width).saturating_sub(place.len() + 6), Charset::Unicode));
        canvas.footnote(inside, Rich::from(name.map_or(String::new(), |name| format!("{name} · "))).dim(place));
    }
}
