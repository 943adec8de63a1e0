//! The state of the source pane.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::analysis::SourcePlace;
use crate::ir::Inst;
use crate::toolchain::{SourceFile, display_name};
use crate::tui::derived::{ByAddress, Derived};
use crate::tui::widgets::Cursor;
use crate::workspace::{Sheet, SourceMap};

/// A source file, with a cursor that follows the IR's.
#[derive(Default)]
pub struct SourcePane {
    pub shows: bool,
    pub map: Arc<SourceMap>,
    /// The sheet that the map was last asked for, while the pane shows.
    pub mapped: Derived<Option<ByAddress<Sheet>>>,
    /// Whether the map is that of the function in view.
    pub is_current: bool,
    pub file: Option<Arc<Path>>,
    pub cursor: Cursor,
    /// The row of the IR that the cursor last followed.
    pub followed: Option<usize>,
    /// Which of that row's inlined calls shows, from the inside out.
    pub frame: usize,
    /// The place that the user has asked for. The pane stays in its function, or else in its file, where it can.
    pub wanted: Option<WantedFrame>,
}

/// A place in the source, by as much of the end of its path as the user gave.
pub struct WantedFrame {
    pub file: PathBuf,
    pub line: u32,
    /// The function of the frame that was found for it.
    pub function: Option<Arc<str>>,
}

impl WantedFrame {
    /// The index of the frame that it means, from the inside out.
    pub fn among(&self, chain: &[SourcePlace]) -> Option<usize> {
        let in_file = chain.iter().enumerate().filter(|(_, place)| place.is_in(&self.file));
        let distance = |place: &SourcePlace| match &self.function {
            Some(function) => u32::from(place.function != *function),
            None => place.line.abs_diff(self.line),
        };
        in_file.min_by_key(|(_, place)| distance(place)).map(|(index, _)| index)
    }
}

impl SourcePane {
    pub fn text(&self) -> Option<&SourceFile> {
        self.map.text(self.file.as_ref()?)?.as_ref().as_ref().ok()
    }

    /// The instructions that come from the cursor's line.
    pub fn insts(&self) -> &[Inst] {
        self.file
            .as_ref()
            .filter(|_| self.shows && self.is_current)
            .map_or(&[], |file| self.map.insts(file, self.cursor.at + 1))
    }

    /// The cursor's line, as in `ring.c:60`.
    pub fn name(&self) -> Option<String> {
        Some(format!("{}:{}", display_name(self.file.as_ref()?.file_name()?.as_ref()), self.cursor.at + 1))
    }

    /// The file on disk and the cursor's line in it.
    pub fn place(&self) -> Option<(PathBuf, usize)> {
        Some((self.text()?.path.clone(), self.cursor.at + 1))
    }

    /// Forgets the files, which may have changed with the module.
    pub fn forget_files(&mut self) {
        (self.map, self.file, self.is_current) = Default::default();
    }
}
