//! The source pane, whose cursor and the IR's follow each other.

use std::sync::Arc;

use ratatui::layout::{Position, Rect};

use super::places::go_to_place;
use super::remarks::first_sign;
use super::source_pane::WantedFrame;
use super::state::{Explore, Pane};
use crate::analysis::SourcePlace;
use crate::ir::Inst;
use crate::syntax::abbreviate;
use crate::tui::context::Context;
use crate::tui::derived::ByAddress;
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::look::{Canvas, Paragraph, Rich, Role};
use crate::tui::widgets::TextPane;
use crate::workspace::SourceMap;

const SOURCE: Lane = Lane::new("source");
const WIDEST_FUNCTION: usize = 32;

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

    /// Stays in the frame that shows from now on.
    fn keep_frame(&mut self) {
        if let Some(SourcePlace { file, line, function, .. }) = self.chain().get(self.source.frame).cloned() {
            self.source.wanted = Some(WantedFrame { file: file.to_path_buf(), line, function: Some(function) });
        }
    }

    /// Shows the call that the code was inlined at, or the function that was inlined.
    pub(super) fn switch_frame(&mut self, action: Action) {
        let frame = self.source.frame;
        self.show_frame(if action == Action::OuterFrame { frame + 1 } else { frame.saturating_sub(1) });
        self.keep_frame();
        self.source.shows = true;
    }

    /// Moves the source's cursor after the IR's. Unless the user wants another frame, that is the innermost one in the
    /// file of the function itself, since a library's header says little.
    fn follow_code(&mut self) {
        if self.source.is_current && self.source.followed.replace(self.code.row()) != Some(self.code.row()) {
            let chain = self.chain();
            let is_readable = |place: &SourcePlace| self.source.map.text(&place.file).is_some_and(|text| text.is_ok());
            let is_own =
                |place: &SourcePlace| is_readable(place) && chain.last().is_some_and(|own| own.file == place.file);
            let wanted = self.source.wanted.as_ref().and_then(|wanted| wanted.among(chain));
            self.show_frame(
                wanted.or(chain.iter().position(is_own)).or(chain.iter().position(is_readable)).unwrap_or(0),
            );
            if wanted.is_some() && self.source.wanted.as_ref().is_some_and(|wanted| wanted.function.is_none()) {
                self.keep_frame();
            }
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
            Action::Left => self.switch_frame(Action::OuterFrame),
            Action::Right => self.switch_frame(Action::InnerFrame),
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

    pub(super) fn draw_source(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect, focused: bool) {
        self.follow_code();
        let (candidate_sign, depth) = (self.candidate_signs(), self.chain().len());
        let (remarks, function) =
            (self.shown_remarks(), self.chain().get(self.source.frame).map(|it| it.function.clone()));
        let Explore { sheet: Some(sheet), source, marks, .. } = self else { return };
        let map = source.map.clone();
        let (file, text) = (source.file.as_deref(), source.file.as_ref().and_then(|file| map.text(file)));
        let function =
            function.filter(|_| depth > 1).map(|name| format!(" · in {}", abbreviate(&name, WIDEST_FUNCTION)));
        let title = Rich::from(source.name().unwrap_or("Source".into())).dim(function.unwrap_or_default());
        let inside = canvas.pane(area, title, focused);
        let (Some(file), Some(Ok(text))) = (file, text.map(|text| &**text)) else {
            let reason = match text.map(|text| &**text) {
                Some(Err(reason)) => reason,
                _ if sheet.function.is_none() => "No source: the function does not parse.",
                _ if source.is_current => "This function has no debug info. Compile with -g or -gline-tables-only.",
                _ => "",
            };
            return TextPane::default().show(canvas, inside, &[Paragraph::new(Rich::default().dim(reason))]);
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
            signs.dim(format!("{:digits$} ", index + 1)).with(role, &text.lines[index]).into()
        });
        if depth > 1 {
            let mut note = Rich::default().dim(format!("frame {} of {depth}", source.frame + 1));
            for (action, applies) in
                [(Action::OuterFrame, source.frame + 1 < depth), (Action::InnerFrame, source.frame > 0)]
            {
                if applies {
                    note = note.dim(" · ").with(Role::Accent, cx.key(action)).dim(format!(" {}", action.hint()));
                }
            }
            canvas.footnote(inside, note);
        }
    }
}
