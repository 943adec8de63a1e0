//! Editing the function in place, or in `$EDITOR`.

use super::editor::{DraftError, Editor};
use super::state::{Explore, Pane};
use crate::syntax::Diagnostic;
use crate::tui::context::Context;
use crate::tui::event::Effect;
use crate::tui::files;
use crate::tui::input::{Action, Input};
use crate::tui::jobs::Lane;
use crate::tui::layers::Menu;
use crate::tui::widgets::TextPosition;
use crate::workspace::Sheet;

/// The function as it is being typed.
pub const DRAFT: Lane = Lane::new("draft");

/// How many errors of a draft are shown.
const MOST_ERRORS: usize = 200;

impl Explore {
    pub(super) fn start_editing(&mut self, cx: &mut Context) {
        let Some(sheet) = self.sheet.clone() else { return };
        match Editor::open(&sheet.document, sheet.global, sheet.listing.rows()[self.code.row()].offset) {
            Ok(editor) => {
                (self.editor, self.panes.focus) = (Some(editor), Pane::Code);
                self.check_draft(cx);
            }
            Err(reason) => {
                cx.fail(format!("{} {reason}; {} opens $EDITOR", sheet.title, cx.key(Action::ExternalEditor)))
            }
        }
    }

    /// Carries an open editor over to the sheet of a new revision, with its caret.
    pub(super) fn resume_editing(&mut self, cx: &mut Context) {
        let Some(old) = self.editor.take() else { return };
        discard(cx);
        self.start_editing(cx);
        if let Some(new) = &mut self.editor {
            new.buffer.move_to(TextPosition { column: old.buffer.cursor.column, ..new.buffer.cursor });
        }
    }

    pub(super) fn editor_input(&mut self, cx: &mut Context, input: Input) {
        let Some(editor) = &mut self.editor else { return };
        if editor.input(input) { self.check_draft(cx) } else { self.follow_caret(cx) }
    }

    pub(super) fn editor_act(&mut self, cx: &mut Context, action: Action) {
        let Some(editor) = &mut self.editor else { return };
        match action {
            Action::EditorLeave => files::keep_draft(cx, |_| {}),
            Action::EditorSave => files::revise_with_draft(cx, |cx| cx.send(Self::save_draft)),
            Action::EditorUndo if editor.buffer.undo() => self.check_draft(cx),
            Action::EditorRedo if editor.buffer.redo() => self.check_draft(cx),
            Action::EditorError => {
                let later = editor.errors.iter().find(|error| error.line > editor.buffer.cursor.line);
                later
                    .or(editor.errors.first())
                    .inspect(|error| editor.buffer.move_to(TextPosition { line: error.line, column: 0 }));
            }
            Action::EditorDiscard if editor.is_changed() => {
                let menu = Menu::new("Discard").choice('k', "Keep editing", |_| {});
                cx.open(menu.choice('d', "Drop these edits", discard));
            }
            Action::EditorDiscard => discard(cx),
            _ => {}
        }
    }

    /// Reads the text as it stands, so that the errors, the graph and the preview follow.
    fn check_draft(&mut self, cx: &mut Context) {
        let (Some(editor), Some(sheet)) = (&self.editor, &self.sheet) else { return };
        let (draft, draw) = (editor.draft(), self.drawer(cx, &sheet.symbol));
        cx.module.iter_mut().for_each(|module| module.draft = Some(draft.clone()));
        let read = move |_: &_| {
            let text = draft.function();
            let sheet = Sheet::draft(&draft.document, draft.global, &text);
            let line = |error: &Diagnostic| {
                memchr::memchr_iter(b'\n', &text[..error.span.range().start.min(text.len())]).count()
            };
            let placed = |error: &Diagnostic| DraftError { line: line(error), message: error.message.clone() };
            let errors = sheet.errors.iter().take(MOST_ERRORS).map(placed).collect();
            Ok((draw(&sheet), sheet, errors))
        };
        cx.spawn_for(DRAFT, "", read, |this: &mut Self, cx, (drawing, sheet, errors)| {
            let Some(editor) = &mut this.editor else { return };
            editor.errors = errors;
            this.show_sheet(cx, sheet, drawing);
            this.follow_caret(cx);
        });
    }

    fn follow_caret(&mut self, cx: &mut Context) {
        if let (Some(editor), Some(sheet), false) = (&self.editor, &self.sheet, cx.jobs.is_busy(DRAFT)) {
            self.code.go(sheet.listing.row_at(editor.offset()));
        }
    }

    fn save_draft(&mut self, cx: &mut Context) {
        self.editor.iter_mut().for_each(Editor::mark_saved);
        self.check_draft(cx);
        files::save(cx, |_| {});
    }

    pub(super) fn edit_outside(&mut self, cx: &mut Context) {
        if let Some((path, line)) = self.source.place().filter(|_| self.panes.focus == Pane::Source) {
            return cx.effects.push(Effect::Edit(path, line));
        }
        let Some(sheet) = &self.sheet else { return };
        let line = sheet.line_of(sheet.listing.rows()[self.code.row()].offset);
        match files::own_file(cx) {
            _ if cx.has_unsaved() => cx.fail(format!("There are unsaved changes; {} saves them", cx.key(Action::Save))),
            Some(path) => cx.effects.push(Effect::Edit(path, line)),
            None => cx.fail(format!(
                "{} is not a text file on disk; {} writes one",
                cx.options.file_name(),
                cx.key(Action::Write)
            )),
        }
    }
}

/// Closes the editor without keeping its text.
pub fn discard(cx: &mut Context) {
    cx.module.iter_mut().for_each(|module| module.draft = None);
}
