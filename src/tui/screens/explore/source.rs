//! The source pane, whose cursor and the IR's follow each other.

use std::sync::Arc;

use ratatui::layout::{Position, Rect};

use super::places::go_to_place;
use super::remarks::first_sign;
use super::state::{Explore, Pane};
use crate::analysis::SourcePlace;
use crate::ir::Inst;
use crate::tui::context::Context;
use crate::tui::derived::ByAddress;
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::look::{Canvas, Rich, Role};
use crate::tui::widgets::TextPane;
use crate::workspace::SourceMap;

const SOURCE: Lane = Lane::new("source");

impl Explore {
    /// The places of the first instruction from the cursor on that has any.
    fn chain(&self) -> &[SourcePlace] {
        let rows = self.sheet.iter().flat_map(|sheet| sheet.listing.rows().iter().skip(self.code.row()));
        let mut chains = rows.filter_map(|row| row.inst()).map(|inst| self.source.map.chain(inst));
        chains.find(|chain| !chain.is_empty()).unwrap_or_default()
    }

    fn show_frame(&mut self, frame: usize) {
        if let Some(place) = self.chain().get(frame).cloned() {
            let source = &mut self.source;
            (source.file, source.cursor.at, source.frame) = (Some(place.file), place.line as usize - 1, frame);
        }
    }

    /// Moves the source's cursor after the IR's: to the innermost place whose file is at hand.
    fn follow_code(&mut self) {
        if self.source.is_current && self.source.followed.replace(self.code.row()) != Some(self.code.row()) {
            let is_readable = |place: &SourcePlace| self.source.map.text(&place.file).is_some_and(|text| text.is_ok());
            self.show_frame(self.chain().iter().position(is_readable).unwrap_or(0));
        }
    }

    /// Moves the IR's cursor after the source's.
    fn follow_source(&mut self) {
        if let Some(&inst) = self.source.insts().first() {
            self.go_to_inst(inst);
            let is_here = |place: &SourcePlace| {
                Some(&place.file) == self.source.file.as_ref() && place.line as usize == self.source.cursor.at + 1
            };
            (self.source.frame, self.source.followed) =
                (self.chain().iter().position(is_here).unwrap_or(0), Some(self.code.row()));
        }
    }

    /// Moves among the lines, or sideways among the inlined calls. Says whether the action is a move.
    pub(super) fn move_in_source(&mut self, action: Action) -> bool {
        let count = self.source.text().map_or(0, |text| text.lines.len());
        match action {
            Action::Left => self.show_frame(self.source.frame + 1),
            Action::Right => self.show_frame(self.source.frame.saturating_sub(1)),
            _ if self.source.cursor.step(action, count) => self.follow_source(),
            _ => return false,
        }
        true
    }

    pub(super) fn click_source(&mut self, point: Position) {
        self.source.cursor.click(point, self.source.text().map_or(0, |text| text.lines.len()));
        self.follow_source();
    }

    pub(super) fn switch_source(&mut self) {
        self.source.shows = !self.source.shows;
        if self.panes.focus == Pane::Source {
            self.panes.focus = Pane::Code;
        }
    }

    /// Links the function in view with its source, if that shows. While it does not parse, the last source stays.
    pub(super) fn refresh_source(&mut self, cx: &mut Context) {
        let shown = self.sheet.clone().filter(|_| self.source.shows);
        if !self.source.mapped.rekey(shown.clone().map(ByAddress)) {
            return;
        }
        cx.jobs.cancel(SOURCE);
        (self.source.is_current, self.source.followed) = (false, None);
        let Some(sheet) = shown.filter(|sheet| sheet.function.is_some()) else {
            return;
        };
        let (known, module) = (self.source.map.clone(), cx.options.file.clone());
        let work = move |_: &_| Ok(SourceMap::of(&sheet, module, &known));
        cx.spawn_for(SOURCE, "reading the source", work, |this: &mut Self, _, map| {
            let source = &mut this.source;
            (source.map, source.is_current, source.file) = (Arc::new(map), true, None);
            this.follow_code();
        });
    }

    /// Goes to the IR of the cursor's line: in this function, or else wherever the module has it.
    pub(super) fn follow_source_line(&mut self, cx: &mut Context) {
        match &self.source.file {
            Some(_) if !self.source.insts().is_empty() => self.panes.focus = Pane::Code,
            Some(file) => go_to_place(cx, format!("{}:{}", file.display(), self.source.cursor.at + 1)),
            None => {}
        }
    }

    pub(super) fn draw_source(&mut self, canvas: &mut Canvas, area: Rect, focused: bool) {
        self.follow_code();
        let (candidate_sign, depth) = (self.candidate_signs(), self.chain().len());
        let remarks = self.shown_remarks();
        let Explore { sheet: Some(sheet), source, marks, .. } = self else { return };
        let map = source.map.clone();
        let (file, text) = (source.file.as_deref(), source.file.as_ref().and_then(|file| map.text(file)));
        let inside = canvas.pane(area, source.name().unwrap_or("Source".into()), focused);
        let (Some(file), Some(Ok(text))) = (file, text.map(|text| &**text)) else {
            let reason = match text.map(|text| &**text) {
                Some(Err(reason)) => reason,
                _ if sheet.function.is_none() => "No source: the function does not parse.",
                _ if source.is_current => "This function has no debug info. Compile with -g or -gline-tables-only.",
                _ => "",
            };
            return TextPane::default().show(canvas, inside, &[(Rich::default().dim(reason), 0)]);
        };
        let digits = text.lines.len().to_string().len();
        source.cursor.draw(canvas, inside, text.lines.len(), focused, |index| {
            let insts = if source.is_current { map.insts(file, index + 1) } else { &[] };
            let is_marked =
                |&inst: &Inst| sheet.listing.row_of_inst(inst).is_some_and(|row| marks.covers(&sheet.listing, row));
            let candidate = insts.iter().map(|&inst| candidate_sign(inst)).find(|sign| !sign.is_empty());
            let remark = remarks.as_ref().map(|all| first_sign(all, all.on_line(file, index as u32 + 1)));
            let signs = Rich::new(Role::Mark, if insts.iter().any(is_marked) { "●" } else { " " })
                .with(Role::Candidate, candidate.unwrap_or(" "))
                .then(remark.map(|sign| sign.text(" ")).unwrap_or_default());
            let role = if insts.is_empty() { Role::Dim } else { Role::Source };
            (signs.dim(format!("{:digits$} ", index + 1)).with(role, &text.lines[index]), Rich::default())
        });
        if depth > 1 {
            canvas.footnote(inside, Rich::default().dim(format!("inlined: frame {} of {depth}", source.frame + 1)));
        }
    }
}
