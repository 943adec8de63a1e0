//! Editing the function in place, or in `$EDITOR`.

use std::sync::Arc;

use crossterm::event::KeyCode;
use ratatui::layout::{Position, Rect};

use super::Pane;
use crate::syntax::{Diagnostic, Document, Global};
use crate::tui::app::{App, Cause, Effect};
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::layers::{Input, Menu};
use crate::tui::look::{Canvas, Rich, Role, row};
use crate::tui::widgets::{Cursor, REACH, TextBuffer};
use crate::workspace::{Sheet, title};

/// A function's text while it is being typed in.
pub struct Editor {
    buffer: TextBuffer,
    /// The text at the start, or at the last save.
    original: Vec<Arc<str>>,
    newline: &'static str,
    /// The module at the start, in which the text stands for the function `global`.
    document: Document,
    global: Global,
    /// The line and the message of each error in the last draft that was checked.
    errors: Vec<(usize, String)>,
    scroll: Cursor,
    left: usize,
    text_area: Rect,
}

/// The editor's text at one moment, for any thread.
pub struct Draft {
    lines: Vec<Arc<str>>,
    newline: &'static str,
    document: Document,
    global: Global,
}

impl Draft {
    fn function(&self) -> Vec<u8> {
        self.lines.join(self.newline).into_bytes()
    }

    /// The text of the whole module with the edits.
    pub fn module(&self) -> Vec<u8> {
        let (text, span) = (self.document.text(), self.document.span(self.global).range());
        [&text[..span.start], &self.function(), &text[span.end..]].concat()
    }
}

impl Editor {
    fn open(document: &Document, global: Global, offset: u32) -> Result<Self, &'static str> {
        let span = document.span(global);
        let text = str::from_utf8(&document.text()[span.range()]).map_err(|_| "has bytes that are not UTF-8")?;
        let newline =
            if text.contains("\r\n") && !text.split("\r\n").any(|line| line.contains('\n')) { "\r\n" } else { "\n" };
        let original: Vec<Arc<str>> = text.split(newline).map(Arc::from).collect();
        if original.iter().any(|line| line.len() > REACH) {
            return Err("has a line that is too long");
        }
        let mut buffer = TextBuffer::new(original.clone());
        let before = &text[..text.floor_char_boundary(offset.saturating_sub(span.start) as usize)];
        buffer.move_to((before.matches('\n').count(), before.chars().rev().take_while(|&it| it != '\n').count()));
        let (errors, scroll, left, text_area) = Default::default();
        Ok(Self { buffer, original, newline, document: document.clone(), global, errors, scroll, left, text_area })
    }

    /// The text as it stands.
    pub fn draft(&self) -> Draft {
        Draft {
            lines: self.buffer.lines.clone(),
            newline: self.newline,
            document: self.document.clone(),
            global: self.global,
        }
    }

    /// Whether the text is another than it was at the start, or at the last save.
    pub fn is_changed(&self) -> bool {
        self.buffer.lines != self.original
    }

    /// The byte of the draft at which the cursor's line ends.
    fn offset(&self) -> u32 {
        let lines = &self.buffer.lines[..=self.buffer.cursor.0];
        (lines.iter().map(|line| line.len() + self.newline.len()).sum::<usize>() - self.newline.len()) as u32
    }

    /// The cells that the first characters of a line take.
    fn cells(&self, (line, column): (usize, usize)) -> usize {
        Rich::from(self.buffer.lines[line].chars().take(column).collect::<String>()).width()
    }

    pub(super) fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let (lines, gutter) = (&self.buffer.lines, area.width.min(2));
        self.text_area = Rect { x: area.x + gutter, width: area.width - gutter, ..area };
        self.scroll.at = self.buffer.cursor.0;
        let (window, caret) = (self.scroll.window(area, lines.len()), self.cells(self.buffer.cursor));
        let least = (caret + 2).saturating_sub(self.text_area.width.into()).min(caret);
        self.left = if least == 0 { 0 } else { self.left.clamp(least, caret) };
        let x =
            |cells: usize| self.text_area.x + cells.saturating_sub(self.left).min(self.text_area.width.into()) as u16;
        for (y, line) in window.clone().enumerate() {
            let rest = canvas.scrolled(row(self.text_area, y), &Rich::default().code(&*lines[line]), self.left);
            if let Some((_, message)) = self.errors.iter().find(|error| error.0 == line) {
                canvas.line(row(area, y), &Rich::new(Role::Error, "✗"));
                canvas.line(rest, &Rich::new(Role::Error, format!("  ◂ {message}")));
                canvas.tint(row(area, y), Role::FaultyLine);
            }
            if let Some((from, to)) = self.buffer.selection().filter(|(from, to)| (from.0..=to.0).contains(&line)) {
                let (start, end) = (x(self.cells(from.max((line, 0)))), x(self.cells(to.min((line, usize::MAX)))));
                canvas.tint(Rect { x: start, width: end.saturating_sub(start), ..row(area, y) }, Role::Selection);
            }
        }
        let y = row(area, self.scroll.at - window.start).y;
        canvas.caret = Some(Position::new(x(caret), y)).filter(|&at| area.contains(at));
        canvas.scrollbar(area, window.start, lines.len());
    }
}

impl App {
    pub(super) fn start_editing(&mut self) {
        let Some(sheet) = self.explore.sheet.clone() else { return };
        match Editor::open(&sheet.document, sheet.global, sheet.listing.rows()[self.explore.code.row()].offset) {
            Ok(editor) => {
                (self.explore.editor, self.explore.panes.focus) = (Some(editor), Pane::Code);
                self.check_draft();
            }
            Err(reason) => {
                self.fail(format!("{} {reason}; {} opens $EDITOR", sheet.title, self.key(Action::ExternalEditor)))
            }
        }
    }

    /// Carries an open editor over to the sheet of a new revision, with its caret.
    pub(super) fn resume_editing(&mut self) {
        let Some(old) = self.explore.editor.take() else { return };
        self.start_editing();
        if let Some(new) = &mut self.explore.editor {
            new.buffer.move_to((new.buffer.cursor.0, old.buffer.cursor.1));
        }
    }

    pub(in crate::tui) fn editor_input(&mut self, input: Input) {
        let Some(editor) = &mut self.explore.editor else { return };
        let (line, column) = editor.buffer.cursor;
        let page = usize::from(editor.text_area.height);
        let mut move_to = |point| {
            editor.buffer.move_to(point);
            false
        };
        let changed = match input {
            Input::Key(key) if key.code == KeyCode::PageDown => move_to((line + page, column)),
            Input::Key(key) if key.code == KeyCode::PageUp => move_to((line.saturating_sub(page), column)),
            Input::Wheel(_, Action::Down) => move_to((line + 3, column)),
            Input::Wheel(_, Action::Up) => move_to((line.saturating_sub(3), column)),
            Input::Click(point) if let Some(line) = editor.scroll.row_at(point) => {
                move_to((line, editor.left + usize::from(point.x.saturating_sub(editor.text_area.x))))
            }
            Input::Key(key) => editor.buffer.key(key),
            Input::Paste(text) => editor.buffer.paste(&text),
            _ => false,
        };
        if changed { self.check_draft() } else { self.follow_caret() }
    }

    pub(in crate::tui) fn editor_act(&mut self, action: Action) {
        let Some(editor) = &mut self.explore.editor else { return };
        match action {
            Action::EditorLeave => self.keep_draft(|_| {}),
            Action::EditorSave if editor.is_changed() => self.revise_with_draft(|app| {
                app.explore.editor.iter_mut().for_each(|editor| editor.original = editor.buffer.lines.clone());
                app.check_draft();
                app.save(|_| {});
            }),
            Action::EditorSave => self.save(|_| {}),
            Action::EditorUndo if editor.buffer.undo() => self.check_draft(),
            Action::EditorRedo if editor.buffer.redo() => self.check_draft(),
            Action::EditorError => {
                let later = editor.errors.iter().find(|error| error.0 > editor.buffer.cursor.0);
                later.or(editor.errors.first()).inspect(|error| editor.buffer.move_to((error.0, 0)));
            }
            Action::EditorDiscard if editor.is_changed() => {
                self.open(Menu::new("Discard").choice('k', "Keep editing", |_| {}).choice(
                    'd',
                    "Drop these edits",
                    App::leave_editor,
                ));
            }
            Action::EditorDiscard => self.leave_editor(),
            _ => {}
        }
    }

    /// Reads the text as it stands, so that the errors, the graph and the verdict follow.
    fn check_draft(&mut self) {
        let (Some(editor), Some(sheet)) = (&self.explore.editor, &self.explore.sheet) else { return };
        let (draft, draw) = (editor.draft(), self.drawer(&sheet.symbol));
        let read = move |_: &_| {
            let text = draft.function();
            let sheet = Sheet::draft(&draft.document, draft.global, &text);
            let line = |error: &Diagnostic| {
                memchr::memchr_iter(b'\n', &text[..error.span.range().start.min(text.len())]).count()
            };
            let errors = sheet.errors.iter().take(200).map(|error| (line(error), error.message.clone())).collect();
            Ok((draw(&sheet), sheet, errors))
        };
        self.spawn(Lane::Draft, "", read, |app, (drawing, sheet, errors)| {
            let Some(editor) = &mut app.explore.editor else { return };
            editor.errors = errors;
            app.show_sheet(sheet, drawing);
            app.follow_caret();
        });
    }

    fn follow_caret(&mut self) {
        if let (Some(editor), Some(sheet), false) =
            (&self.explore.editor, &self.explore.sheet, self.jobs.is_busy(Lane::Draft))
        {
            self.explore.code.go(sheet.listing.row_at(editor.offset()));
        }
    }

    fn leave_editor(&mut self) {
        self.explore.editor = None;
        self.reopen();
    }

    /// Leaves the editor, with its text as a new revision if it was changed, and then does `then`.
    pub(in crate::tui) fn keep_draft(&mut self, then: fn(&mut App)) {
        let Some(editor) = &self.explore.editor else { return then(self) };
        if !editor.is_changed() {
            self.leave_editor();
            return then(self);
        }
        self.revise_with_draft(move |app| {
            app.leave_editor();
            then(app);
        });
    }

    fn revise_with_draft(&mut self, then: impl FnOnce(&mut App) + Send + 'static) {
        let Some(editor) = &self.explore.editor else { return };
        let (draft, label) = (editor.draft(), format!("edit {}", title(&editor.document, editor.global)));
        self.revise(Cause::Edit, label, move || Ok(draft.module()), then);
    }

    pub(super) fn edit_outside(&mut self) {
        if let Some((path, line)) = self.explore.source.place().filter(|_| self.explore.panes.focus == Pane::Source) {
            return self.effects.push(Effect::Edit(path, line));
        }
        let Some(sheet) = &self.explore.sheet else { return };
        let line = sheet.line_of(sheet.listing.rows()[self.explore.code.row()].offset);
        match self.own_file() {
            _ if self.has_unsaved() => {
                self.fail(format!("There are unsaved changes; {} saves them", self.key(Action::Save)))
            }
            Some(path) => self.effects.push(Effect::Edit(path, line)),
            None => self.fail(format!(
                "{} is not a text file on disk; {} writes one",
                self.file_name(),
                self.key(Action::Write)
            )),
        }
    }
}
