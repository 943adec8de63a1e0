//! An explorer on a file of its own: keys go in, and a screen comes out.

use std::fs;
use std::path::{Path, PathBuf};

use crossterm::event::{Event as TerminalEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use irx_tui::internals::tui::{Config, Effect, Event, Options, Session};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use tempfile::TempDir;
use unicode_width::UnicodeWidthStr;

pub const SAMPLE: &str = include_str!("sample.ll");

pub struct Driver {
    pub session: Session,
    pub size: (u16, u16),
    pub file: PathBuf,
    folder: TempDir,
}

/// The sample, at its first function.
pub fn sample() -> Driver {
    Driver::open(SAMPLE)
}

/// The sample, with two blocks of `ring::clamp` marked.
pub fn marked() -> Driver {
    Driver::with(SAMPLE, Config::default(), |options| {
        options.function = Some("ring::clamp".into());
        options.marks = vec!["test".into(), "widen".into()];
    })
}

/// A copy of a file in `examples/`.
pub fn example(name: &str) -> Driver {
    Driver::copy_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name))
}

impl Driver {
    pub fn open(module: impl AsRef<[u8]>) -> Self {
        Self::with(module, Config::default(), |_| {})
    }

    /// A copy of a module, and of the C file of the same name if there is one.
    pub fn copy_of(file: &Path) -> Self {
        Self::named(file.file_name().unwrap(), fs::read(file).unwrap(), Config::default(), |options| {
            let source = file.with_extension("c");
            if source.exists() {
                fs::copy(source, options.file.as_ref().unwrap().with_extension("c")).unwrap();
            }
        })
    }

    pub fn with(module: impl AsRef<[u8]>, config: Config, adjust: impl FnOnce(&mut Options)) -> Self {
        Self::named("sample.ll", module, config, adjust)
    }

    /// The file is not watched, so that a test decides when a change is noticed.
    fn named(
        name: impl AsRef<Path>,
        module: impl AsRef<[u8]>,
        config: Config,
        adjust: impl FnOnce(&mut Options),
    ) -> Self {
        let folder = TempDir::new().unwrap();
        let file = folder.path().join(name);
        fs::write(&file, module).unwrap();
        let mut options = Options { file: Some(file.clone()), no_watch: true, ..Options::default() };
        adjust(&mut options);
        let mut driver = Self { session: Session::new(options, config).unwrap(), size: (130, 40), file, folder };
        driver.settle();
        driver
    }

    /// Quits, and starts another explorer on the same file.
    pub fn restart(&mut self, config: Config, adjust: impl FnOnce(&mut Options)) -> &mut Self {
        assert!(self.keys("q").has_quit(), "{}", self.screen());
        let mut options = Options { file: Some(self.file.clone()), no_watch: true, ..Options::default() };
        adjust(&mut options);
        self.session = Session::new(options, config).unwrap();
        self.settle()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.size = (width, height);
        self.settle()
    }

    pub fn keys(&mut self, keys: &str) -> &mut Self {
        self.session.type_keys(keys);
        self.settle()
    }

    pub fn send(&mut self, event: Event) -> &mut Self {
        self.session.handle(event);
        self.settle()
    }

    /// Another program saves the module.
    pub fn save_outside(&mut self, module: impl AsRef<[u8]>) -> &mut Self {
        self.replace_file(module);
        self.send(Event::FileChanged)
    }

    /// The same, before the explorer hears of it.
    pub fn replace_file(&self, module: impl AsRef<[u8]>) {
        fs::write(self.path("draft"), module).unwrap();
        fs::rename(self.path("draft"), &self.file).unwrap();
    }

    pub fn mouse(&mut self, kind: MouseEventKind, (column, row): (u16, u16)) -> &mut Self {
        self.send(Event::Input(TerminalEvent::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })))
    }

    pub fn click(&mut self, text: &str) -> &mut Self {
        let place = self.find(text);
        self.mouse(MouseEventKind::Down(MouseButton::Left), place)
    }

    /// Waits for all jobs, and draws a frame.
    pub fn settle(&mut self) -> &mut Self {
        self.session.settle();
        self.buffer();
        self
    }

    /// Draws a frame, which must hold nothing that a terminal would obey.
    pub fn buffer(&mut self) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, self.size.0, self.size.1));
        self.session.draw(&mut buffer);
        let is_obeyed = |character: char| character.is_control() || character == '\u{202e}';
        assert_eq!(buffer.content.iter().find(|cell| cell.symbol().contains(is_obeyed)), None);
        buffer
    }

    pub fn screen(&mut self) -> String {
        let buffer = self.buffer();
        let line = |cells: &[ratatui::buffer::Cell]| {
            let mut line = String::new();
            for (x, cell) in cells.iter().enumerate() {
                // A wide character hides the cell after it.
                if x == 0 || cells[x - 1].symbol().width() < 2 {
                    line.push_str(cell.symbol());
                }
            }
            line.trim_end().to_owned() + "\n"
        };
        buffer.content.chunks(self.size.0.max(1).into()).map(line).collect()
    }

    /// The first cell of the first place that shows `text`.
    #[track_caller]
    pub fn find(&mut self, text: &str) -> (u16, u16) {
        let screen = self.screen();
        let found =
            screen.lines().enumerate().find_map(|(y, line)| Some((line[..line.find(text)?].width() as u16, y as u16)));
        let Some(found) = found else { panic!("{text:?} does not show:\n{screen}") };
        found
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        self.find(text);
        self
    }

    #[track_caller]
    pub fn lacks(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(!screen.contains(text), "{text:?} shows:\n{screen}");
        self
    }

    /// Asserts that a pane's cursor is on a row that has `text`.
    #[track_caller]
    pub fn is_at(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        let mut rows =
            screen.lines().flat_map(|line| line.split("│›").skip(1)).map(|row| row.split("││").next().unwrap());
        assert!(rows.any(|row| row.contains(text)), "the cursor is not at {text:?}:\n{screen}");
        self
    }

    pub fn has_quit(&mut self) -> bool {
        self.session.take_effects().iter().any(|effect| matches!(effect, Effect::Quit))
    }

    /// What was last put on the clipboard.
    pub fn copied(&mut self) -> String {
        let copy = |effect| if let Effect::Copy(text) = effect { Some(text) } else { None };
        let copied = self.session.take_effects().into_iter().filter_map(copy).next_back();
        copied.unwrap_or_else(|| panic!("nothing was copied:\n{}", self.screen()))
    }

    /// The error that the explorer ended with.
    pub fn abort(&mut self) -> String {
        let abort = |effect| if let Effect::Abort(text) = effect { Some(text) } else { None };
        self.session.take_effects().into_iter().find_map(abort).expect("the explorer ends")
    }
}
