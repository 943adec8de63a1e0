//! Between byte offsets and lines.

use super::Document;
use crate::ir::Span;

impl Document {
    /// The line and the column of a byte, both from 1. Columns count characters.
    pub fn line_column(&self, offset: u32) -> (usize, usize) {
        let line = self.line_of(offset);
        let before = self.text().get(self.line_starts()[line - 1] as usize..offset as usize).unwrap_or_default();
        (line, String::from_utf8_lossy(before).trim_start_matches('\u{feff}').chars().count() + 1)
    }

    /// The line of a byte, from 1.
    pub fn line_of(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The bytes of a line, counted from 1, without its ending.
    pub fn line_span(&self, line: usize) -> Option<Span> {
        let starts = self.line_starts();
        let start = *starts.get(line.checked_sub(1)?)? as usize;
        let end = starts.get(line).map_or(self.text().len(), |&next| next as usize - 1);
        Some(Span::new(start, end - usize::from(self.text()[start..end].ends_with(b"\r"))))
    }

    fn line_starts(&self) -> &[u32] {
        self.source.line_starts.get_or_init(|| {
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', self.text()).map(|end| end as u32 + 1)).collect()
        })
    }
}
