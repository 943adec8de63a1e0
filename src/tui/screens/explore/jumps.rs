//! Jumping to a place in the module, and back.

use std::path::PathBuf;

use super::source_pane::WantedFrame;
use super::state::{DisplacedMarks, Explore, Jump, Jumps, Pane};
use crate::ir::{Inst, Span, printable};
use crate::syntax::{Global, GlobalKind};
use crate::tui::context::{Context, ScreenId};
use crate::tui::input::Action;
use crate::tui::layers::Report;
use crate::tui::look::{Rich, Role};
use crate::workspace::{Bookmark, Marks};

/// How many bytes of an item's text are shown.
const LONGEST_ITEM: usize = 20_000;

impl Explore {
    fn here(&self) -> Option<Jump> {
        let sheet = self.sheet.as_ref()?;
        Some(Jump { symbol: sheet.symbol.clone(), row: Bookmark::at(sheet, self.code.row()), displaced: None })
    }

    /// Remembers the cursor's place, which is about to be left.
    pub(super) fn note_jump(&mut self) {
        let here = self.here();
        let jumps = &mut self.jumps;
        jumps.back.extend(here.filter(|here| jumps.back.last() != Some(here)));
        jumps.forward.clear();
    }

    /// Shows a function on the Explore screen, with a way back, and then does `arrive`.
    pub fn jump(&mut self, cx: &mut Context, global: Global, arrive: impl FnOnce(&mut Self, &mut Context) + 'static) {
        self.note_jump();
        cx.show(ScreenId::of::<Self>());
        self.open_function(cx, global, arrive);
    }

    /// Jumps to a function's IR, at this instruction if there is one.
    pub fn jump_to_code(&mut self, cx: &mut Context, global: Global, inst: Option<Inst>) {
        self.jump(cx, global, move |this, _| {
            inst.inspect(|&inst| this.go_to_inst(inst));
            this.panes.focus = Pane::Code;
        });
    }

    /// Marks what a jump has led to. Going back restores the marks that were there.
    pub fn mark_on_arrival(&mut self, cx: &mut Context, marks: Marks) {
        if let (Some(jump), Some(sheet), false) = (self.jumps.back.last_mut(), &self.sheet, self.marks.is_empty()) {
            jump.displaced = Some(DisplacedMarks { symbol: sheet.symbol.clone(), marks: self.marks.kept(sheet) });
        }
        self.set_marks(cx, marks);
    }

    /// Goes back or forward among the jumps.
    pub(super) fn retrace(&mut self, cx: &mut Context, action: Action) {
        let (here, Some(module)) = (self.here(), &mut cx.module) else { return };
        let Jumps { back, forward } = &mut self.jumps;
        let (from, to) = if action == Action::JumpBack { (back, forward) } else { (forward, back) };
        let find = |jump: Jump| Some((module.current.catalog.with_symbol(&jump.symbol)?, jump));
        let Some((global, Jump { row, displaced, .. })) = std::iter::from_fn(|| from.pop()).find_map(find) else {
            return cx.say("There is no jump to retrace");
        };
        let swap = |DisplacedMarks { symbol, marks }| {
            let marks = module.history.marks().insert(symbol.clone(), marks)?;
            Some(DisplacedMarks { symbol, marks })
        };
        let displaced = displaced.and_then(swap);
        let has_swapped = displaced.is_some();
        to.extend(here.map(|here| Jump { displaced, ..here }));
        if has_swapped {
            self.recall_marks(cx);
        }
        cx.show(ScreenId::of::<Self>());
        self.open_function(cx, global, move |this, _| {
            this.sheet.clone().inspect(|sheet| this.code.go(row.nearest(sheet)));
        });
    }

    pub(super) fn jump_to_row(&mut self, row: usize) {
        self.note_jump();
        self.code.go(row);
    }

    /// Shows this byte of the module's text: in its function, or else with the item around it.
    pub(super) fn go_to_offset(&mut self, cx: &mut Context, offset: u32) {
        let Some(document) = cx.document() else { return };
        match document.global_at(offset).filter(|&global| document.kind(global) == GlobalKind::Definition) {
            Some(global) => self.jump(cx, global, move |this, _| {
                this.sheet.clone().inspect(|sheet| this.code.go(sheet.listing.row_at(offset)));
                this.panes.focus = Pane::Code;
            }),
            None => show_item(cx, document.line_span(document.line_of(offset)).unwrap_or_default()),
        }
    }

    /// Jumps to an instruction, with the source in view at the frame that is nearest to `line` of `file`.
    pub fn jump_to_source(&mut self, cx: &mut Context, global: Global, inst: Inst, file: PathBuf, line: u32) {
        self.jump(cx, global, move |this, _| {
            this.go_to_inst(inst);
            (this.source.shows, this.source.followed, this.panes.focus) = (true, None, Pane::Code);
            this.source.wanted = Some(WantedFrame { file, line, function: None });
        });
    }
}

/// Shows the text of a variable, a type or any other item that has no screen.
pub fn show_item(cx: &mut Context, span: Span) {
    let Some(module) = &cx.module else { return };
    let document = module.document();
    let mut report = Report::new(format!("{}:{}", cx.options.file_name(), document.line_of(span.start)));
    let text = &document.text()[span.range()];
    for line in text[..text.len().min(LONGEST_ITEM)].split(|&byte| byte == b'\n') {
        report.say(Rich::default().code(printable(line.trim_ascii_end())));
    }
    module.errors_within(span).iter().for_each(|error| report.say(Rich::new(Role::Error, &error.message)));
    cx.open(report);
}
