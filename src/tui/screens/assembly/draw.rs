//! Where the panes of the Assembly screen go, and what each shows.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};

use super::compiling::COMPILING;
use super::lines::{INDENT, Summary, caveats, changed_cells, figure, styled, summary, total};
use super::page::{Ir, Page};
use super::state::{AssemblyScreen, Compilation, Pane, Request};
use crate::graph::{Charset, shorten};
use crate::machine::{LineKind, Origin};
use crate::pair::Side;
use crate::pair::diff::Change;
use crate::syntax::demangle;
use crate::toolchain::{Extent, display_name};
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::look::{Canvas, Paragraph, Rich, Role, row};
use crate::tui::tools::saving_role;
use crate::tui::widgets::pair::{sign, tint_of};
use crate::tui::widgets::{Gutter, Lights, TextPane, matches};
use crate::workspace::names::{capitalised, readable};

/// The narrowest screen that has the IR, the assembly and the source side by side.
const THREE_COLUMNS: u16 = 150;

/// How many cells a function's name has in the row of functions.
const WIDEST_NAME: usize = 28;

impl AssemblyScreen {
    pub(super) fn draw_panes(&mut self, cx: &Context, canvas: &mut Canvas, whole: Rect) {
        let (Some(compilation), Some(page)) = (self.compilation(), self.page.clone()) else {
            return self.draw_wait(cx, canvas, whole);
        };
        let mut heading = vec![self.heading(compilation)];
        heading.extend((compilation.assembly.functions.len() > 1).then(|| self.function_row(compilation)));
        let notes = caveats(&compilation.assembly, &cx.key(Action::WholeModule));
        let notes = notes.into_iter().chain(compilation.dropped.iter().map(|it| Rich::new(Role::Warning, it)));
        heading.extend(notes.flat_map(|note| note.wrapped(whole.width.saturating_sub(2).into(), 0)));
        heading.truncate(usize::from(whole.height / 4).max(1));
        let [top, body] = whole.layout(&Layout::vertical([Length(heading.len() as u16), Fill(1)]));
        canvas.lines(top.inner(Margin::new(1, 0)), &heading);

        let ir = page.ir(self.side());
        for (pane, area) in self.panes.arrange(layout(&self.pane_order(), body), cx.viewing.zoomed, body) {
            let focused = pane == self.panes.focus;
            match (pane, ir) {
                (Pane::Assembly(side), _) => self.draw_assembly(cx, canvas, area, &page, side),
                (Pane::Ir, Some(ir)) => self.draw_ir(cx, canvas, area, ir, focused),
                (Pane::Source, Some(ir)) => self.draw_source(canvas, area, ir, focused),
                (_, None) => {}
            }
        }
    }

    /// Says why there is no assembly.
    fn draw_wait(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        let again = format!("{} compiles again.", cx.key(Action::Assembly));
        let paragraphs = match self.outcome() {
            Some(Err(error)) => error.lines().map(|line| Rich::new(Role::Error, line).hanging(2)).collect(),
            None if !cx.jobs.is_busy(COMPILING) => {
                vec![Paragraph::new(format!("The compilation was stopped. {again}"))]
            }
            _ if self.extent == Extent::Module => vec![Paragraph::new("Compiling the whole module…")],
            _ => vec![Paragraph::new("Compiling…")],
        };
        let inside = canvas.pane(area, "Assembly", true);
        self.failure.show(canvas, inside, &paragraphs);
    }

    /// What was compiled, its bytes, and the command.
    fn heading(&self, Compilation { assembly, .. }: &Compilation) -> Rich {
        let (before, after) = (total(assembly, Side::Before), total(assembly, Side::After));
        let text = match &self.request {
            Some(Request::Change(subject, _)) => {
                let saved = before.zip(after).map(|(before, after)| before.cast_signed() - after.cast_signed());
                let growth = saved.map(|saved| Rich::new(saving_role(saved), format!(" ({:+})", -saved)));
                let sizes = Rich::new(Role::Strong, format!("{} → {} bytes of code", figure(before), figure(after)));
                sizes
                    .then(growth.unwrap_or_default())
                    .dim(" · ")
                    .text(capitalised(&readable(&subject.transform.title())))
            }
            _ => Rich::new(Role::Strong, format!("{} bytes of code", figure(before))),
        };
        let extent = if self.extent == Extent::Slice { "compiled alone" } else { "in the whole module" };
        text.dim(format!(" · {extent} · {}", assembly.command))
    }

    /// The functions with their sizes, from the one before the chosen one on.
    fn function_row(&self, Compilation { assembly, .. }: &Compilation) -> Rich {
        let mut text = Rich::new(Role::Dim, format!("{} of {} ", self.function + 1, assembly.functions.len()));
        for (index, function) in assembly.functions.iter().enumerate().skip(self.function.saturating_sub(1)).take(16) {
            let Summary { name, sizes } = summary(function, self.is_change());
            let (sign, role) = if index == self.function { ("›", Role::Accent) } else { (" ", Role::Text) };
            let name = shorten(&name, WIDEST_NAME, Charset::Unicode);
            text = text.with(role, format!(" {sign}{name}")).dim(format!(" {sizes} "));
        }
        text
    }

    fn is_lit(&self, origin: Option<&Origin>) -> bool {
        origin.is_some_and(|origin| self.lit.contains(origin))
    }

    fn draw_assembly(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect, page: &Page, side: Side) {
        let (Some(code), Some(shown)) = (page.code(side), &page.sides[side]) else { return };
        let (focused, size) = (self.panes.focus == Pane::Assembly(side), format!(" · {} bytes", figure(code.size)));
        let when = Rich::new(Role::Dim, if self.is_change() { side_word(side) } else { "" });
        let room = usize::from(area.width).saturating_sub(6 + when.width() + size.len());
        let inside =
            canvas.pane(area, when.text(shorten(&demangle(&code.name), room, Charset::Unicode)).dim(size), focused);
        // The sides share a cursor, which takes a click on either.
        let window = self.rows.window(Rect { x: 0, width: u16::MAX, ..inside }, page.rows.len());
        let widths = window.clone().flat_map(|row| Side::BOTH.map(|side| page.line(side, row))).flatten();
        let widest = widths.map(|line| styled(line, page.detail).width()).max().unwrap_or(0);
        self.left = self.left.min(widest.saturating_sub(usize::from(inside.width / 2)));
        for (y, index) in window.clone().enumerate() {
            let (area, line, is_cursor) = (row(inside, y), page.line(side, index), index == self.rows.at);
            let (change, is_lit) = (page.rows[index].change(side), self.is_lit(shown.origins[index].as_ref()));
            let size = match line.map(|line| (line.size, line.kind)) {
                Some((size @ Some(1..), _) | (size @ None, LineKind::Instruction)) => figure(size),
                _ => String::new(),
            };
            let sign = change.map_or(" ".into(), sign);
            let rest = canvas.line(area, &margin(is_cursor, is_lit).then(sign).dim(format!("{size:>2} ")));
            line.inspect(|line| _ = canvas.scrolled(rest, &styled(line, page.detail), self.left));
            change.and_then(tint_of).or(is_lit.then_some(Role::Selection)).inspect(|&tint| canvas.tint(area, tint));
            if is_cursor && focused {
                canvas.cursor(area, true);
            }
            let changed = if change == Some(Change::Edited) { changed_cells(page, side, index) } else { Vec::new() };
            for cells in changed {
                let x = |cell: usize| (INDENT.len() + cell).saturating_sub(self.left).min(rest.width.into()) as u16;
                let word = Rect { x: rest.x + x(cells.start), width: x(cells.end) - x(cells.start), ..rest };
                canvas.tint(word, Role::ChangedWord);
            }
        }
        canvas.light(inside, Role::Match, |text| matches(text, &cx.viewing.search));
        canvas.scrollbar(inside, window.start, page.rows.len());
    }

    fn draw_ir(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect, ir: &Ir, focused: bool) {
        let when = if self.is_change() { side_word(self.side()) } else { "" };
        let inside = canvas.pane(area, Rich::default().dim(when).text("IR"), focused);
        let gutter = |row| {
            let is_lit = ir.origin(row).is_some_and(|origin| self.lit.contains(origin));
            Gutter { sign: lit_sign(is_lit), tint: is_lit.then_some(Role::Selection), compared: None }
        };
        let lights = Lights { focused, names: &[], search: &cx.viewing.search };
        self.ir.draw(canvas, inside, &ir.sheet.listing, lights, gutter);
        if !ir.links.has_locations() {
            canvas.footnote(inside, Rich::default().dim("without -g, only named blocks are linked"));
        }
    }

    fn draw_source(&mut self, canvas: &mut Canvas, area: Rect, ir: &Ir, focused: bool) {
        let found = self.source_file.as_ref().and_then(|file| Some((file, &**ir.source.text(file)?)));
        let name = found.and_then(|(file, _)| file.file_name()).map(|name| display_name(name.as_ref()));
        let inside =
            canvas.pane(area, name.map_or("Source".into(), |it| format!("{it}:{}", self.source.at + 1)), focused);
        let Some((file, Ok(text))) = found else {
            let reason =
                found.and_then(|found| found.1.as_ref().err()).map_or("This line has no source.", String::as_str);
            return TextPane::default().show(canvas, inside, &[Paragraph::new(Rich::default().dim(reason))]);
        };
        let digits = text.lines.len().to_string().len();
        self.source.draw(canvas, inside, text.lines.len(), focused, |index| {
            let insts = ir.source.insts(file, index + 1);
            let is_lit =
                insts.iter().filter_map(|&inst| ir.links.of_inst(inst)).any(|origin| self.lit.contains(origin));
            let role = if insts.is_empty() { Role::Dim } else { Role::Source };
            lit_sign(is_lit).dim(format!("{:digits$} ", index + 1)).with(role, &text.lines[index]).into()
        });
    }
}

/// One side has the IR beside it. Two have it below them.
fn layout(panes: &[Pane], area: Rect) -> Vec<(Pane, Rect)> {
    let across = |panes: &[Pane], area| {
        Vec::from_iter(panes.iter().copied().zip(Layout::horizontal(vec![Fill(1); panes.len()]).split(area).to_vec()))
    };
    let (upper, lower, share) = match *panes {
        [assembly, Pane::Ir] => return across(&[Pane::Ir, assembly], area),
        [assembly, Pane::Ir, source] if area.width >= THREE_COLUMNS => {
            return across(&[source, Pane::Ir, assembly], area);
        }
        [assembly, Pane::Ir, _] => (&[Pane::Ir, assembly][..], &panes[2..], 3),
        [before, after, _, ..] => (&[before, after][..], &panes[2..], 4),
        _ => return across(panes, area),
    };
    let [top, bottom] = area.layout(&Layout::vertical([Fill(10 - share), Fill(share)]));
    [across(upper, top), across(lower, bottom)].concat()
}

fn side_word(side: Side) -> &'static str {
    if side == Side::Before { "before " } else { "after " }
}

/// The cursor, and the sign of a line that belongs to it.
fn margin(is_cursor: bool, is_lit: bool) -> Rich {
    Rich::new(Role::Accent, if is_cursor { "›" } else { " " }).then(lit_sign(is_lit))
}

fn lit_sign(is_lit: bool) -> Rich {
    Rich::new(Role::Accent, if is_lit { "▌" } else { " " })
}
