//! A file's text as the protocol counts it: lines that end in LF, CRLF or CR, and columns in UTF-16 units.

use std::ops::Range as Span;

use lsp_types::{Position, Range, TextDocumentContentChangeEvent};

use crate::base::diagnostic::line_starts;

const BOM: char = '\u{feff}';

/// Converts between byte offsets and the protocol's positions. Offsets start after any byte order mark, as those of
/// findings do, while positions count the mark.
#[derive(Clone)]
pub(super) struct Text {
    whole: String,
    line_starts: Vec<usize>,
}

impl Text {
    pub fn new(whole: String) -> Self {
        Self { line_starts: line_starts(&whole), whole }
    }

    /// The text after any byte order mark.
    pub fn body(&self) -> &str {
        self.whole.strip_prefix(BOM).unwrap_or(&self.whole)
    }

    fn body_start(&self) -> usize {
        self.whole.len() - self.body().len()
    }

    pub fn apply(&mut self, change: TextDocumentContentChangeEvent) {
        let Some(range) = change.range else { return *self = Self::new(change.text) };
        let [start, end] = [range.start, range.end].map(|position| self.index(position));
        self.whole.replace_range(start.min(end)..start.max(end), &change.text);
        self.line_starts = line_starts(&self.whole);
    }

    pub fn offset(&self, position: Position) -> usize {
        self.index(position).saturating_sub(self.body_start())
    }

    /// The offset in `whole`. A column past the end of its line means that end, and likewise for a line past the last.
    fn index(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else { return self.whole.len() };
        let mut units = 0;
        let is_reached = |letter: char| {
            units += letter.len_utf16();
            units > position.character as usize || matches!(letter, '\r' | '\n')
        };
        self.whole[start..].find(is_reached).map_or(self.whole.len(), |length| start + length)
    }

    pub fn position(&self, offset: usize) -> Position {
        let index = self.whole.floor_char_boundary(self.body_start() + offset);
        let line = self.line_starts.partition_point(|&start| start <= index) - 1;
        Position::new(line as u32, self.whole[self.line_starts[line]..index].encode_utf16().count() as u32)
    }

    pub fn range(&self, span: &Span<usize>) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf_16_under_every_line_ending() {
        for ending in ["\n", "\r\n", "\r"] {
            let text = Text::new(format!("{BOM}a{ending}é🚀b{ending}"));
            let b = text.body().find('b').unwrap();
            assert_eq!((text.position(0), text.position(b)), (Position::new(0, 1), Position::new(1, 3)));
            assert_eq!(text.offset(Position::new(1, 3)), b);
            assert_eq!(text.offset(Position::new(1, 2)), b - '🚀'.len_utf8());
            assert_eq!(text.offset(Position::new(1, 99)), b + 1);
            assert_eq!(text.offset(Position::new(99, 0)), text.body().len());
        }
    }
}
