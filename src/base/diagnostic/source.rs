//! A file's text, and places in it.

use std::{
    collections::BTreeSet,
    fmt,
    ops::{Deref, Range},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use quick_xml::escape::{escape, partial_escape};

use super::{Code, Diagnostic, Splice};
use crate::base::shown::Shown;

/// Where a file came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    /// The path in the merged tree of layers, such as `ships/llama.xml`.
    pub path: String,
    /// The name that messages show.
    pub display: String,
    /// The path on disk. A file in a zip or built into the program has none.
    pub disk: Option<PathBuf>,
    /// The name of the layer that holds the file.
    pub layer: Arc<str>,
    /// That layer's index, where 0 is the bottom layer.
    pub layer_index: usize,
    pub built_in: bool,
}

impl Origin {
    /// A file that belongs to no layer.
    pub fn on_disk(path: &Path) -> Self {
        Self { display: path.shown(), disk: Some(path.to_owned()), ..Self::default() }
    }

    /// The path in the layers, unless that is made up, as it is for a file that was opened alone.
    pub fn short_name(&self) -> &str {
        let is_true = !self.path.is_empty() && self.disk.as_ref().is_none_or(|disk| disk.ends_with(&self.path));
        if is_true { &self.path } else { &self.display }
    }

    /// The file as a whole, for a problem that has no line.
    pub fn location(&self) -> Location {
        Source::new(self.clone(), String::new()).at(0..0)
    }
}

/// A file's text, with what is needed to encode it to the same bytes again.
pub(crate) struct Source {
    pub origin: Origin,
    pub text: String,
    pub encoding: &'static Encoding,
    pub has_bom: bool,
    /// The original bytes, kept only for encodings such as Shift JIS, where encoding the text again may give other
    /// bytes.
    read_from: Option<Vec<u8>>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(origin: Origin, text: String) -> Arc<Self> {
        Self::saved_as(origin, text, UTF_8, false)
    }

    /// Text that is to be saved in `encoding`.
    pub fn saved_as(origin: Origin, text: String, encoding: &'static Encoding, has_bom: bool) -> Arc<Self> {
        Arc::new(Self { origin, text, encoding, has_bom, read_from: None, line_starts: OnceLock::new() })
    }

    /// Decodes `bytes` as their byte order mark says, or else as `expected`.
    pub fn decode(origin: Origin, bytes: &[u8], expected: &'static Encoding) -> Result<Arc<Self>, Diagnostic> {
        let (text, encoding, damaged) = expected.decode(bytes);
        let has_bom = Encoding::for_bom(bytes).is_some();
        let read_from = (encoding.output_encoding() != UTF_8 && !encoding.is_single_byte()).then(|| bytes.to_vec());
        let text = text.into_owned();
        let source = Arc::new(Self { origin, text, encoding, has_bom, read_from, line_starts: OnceLock::new() });
        if !damaged {
            return Ok(source);
        }
        let bad = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let message = format!("these bytes are not valid {}", encoding.name());
        Err(Diagnostic::new(Code::Encoding, &source.at(bad..bad), message)
            .help("save the file as UTF-8, or name its encoding in the XML declaration"))
    }

    /// The file's bytes. Characters that its encoding lacks become XML character references.
    pub fn encode(&self) -> Vec<u8> {
        if let Some(bytes) = &self.read_from {
            return bytes.clone();
        }
        let text = if self.has_bom { format!("\u{feff}{}", self.text) } else { self.text.clone() };
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(&text).0.into_owned()
        }
    }

    /// The line ending that text added to it should have.
    pub fn line_ending(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    /// A source with other text, to be saved in this one's encoding.
    pub fn rewritten(&self, origin: Origin, text: String) -> Arc<Self> {
        Self::saved_as(origin, text, self.encoding, self.has_bom)
    }

    /// This file after `splices`, which must not overlap.
    pub fn spliced(&self, splices: Vec<Splice>) -> Arc<Self> {
        self.rewritten(self.origin.clone(), Splice::apply_all(&self.text, splices))
    }

    pub fn at(self: &Arc<Self>, span: Range<usize>) -> Location {
        let start = self.text.floor_char_boundary(span.start);
        Location { source: self.clone(), span: start..self.text.floor_char_boundary(span.end).max(start) }
    }

    /// Each place where `name` is all of a string, of an element's text or of a key in Lua, as it is or escaped for
    /// XML.
    pub fn whole_names<'a>(self: &'a Arc<Self>, name: &str) -> impl Iterator<Item = Location> + use<'a> {
        let spellings =
            BTreeSet::from([name.into(), partial_escape(name), escape(name), name.replace('\'', "\\'").into()]);
        let spans = spellings
            .iter()
            .flat_map(|written| self.text.match_indices(&**written).map(|(start, _)| start..start + written.len()));
        let is_whole = |span: &Range<usize>| {
            let (before, after) = (&self.text[..span.start], &self.text[span.end..]);
            let is_quoted = (before.ends_with(['"', '\'']) || before.trim_end().ends_with('>'))
                && (after.starts_with(['"', '\'']) || after.trim_start().starts_with('<'));
            let value = after.trim_start().strip_prefix('=').filter(|value| !value.starts_with('='));
            is_quoted || (before.trim_end().ends_with(['{', ',']) && value.is_some())
        };
        Vec::from_iter(spans.filter(is_whole)).into_iter().map(|span| self.at(span))
    }

    /// The whole text, with a location that spans it.
    pub fn whole(self: &Arc<Self>) -> At<String> {
        At { value: self.text.clone(), at: self.at(0..self.text.len()) }
    }

    /// The text of a line without its indentation. Lines count from 1, and a number past the end gives the last line.
    pub fn at_line(self: &Arc<Self>, line: usize) -> Location {
        let starts = self.line_starts();
        let start = starts[line.clamp(1, starts.len()) - 1];
        let line = self.at(start..start).line_span();
        let indent = line.len() - self.text[line.clone()].trim_start().len();
        self.at(line.start + indent..line.end)
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| line_starts(&self.text))
    }
}

/// The offset at which each line starts. A line ends with LF, CRLF or CR.
pub(crate) fn line_starts(text: &str) -> Vec<usize> {
    let bytes = text.as_bytes();
    let ends_line = |&i: &usize| bytes[i] == b'\n' || (bytes[i] == b'\r' && bytes.get(i + 1) != Some(&b'\n'));
    std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|i| i + 1)).collect()
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.origin.display)
    }
}

/// A range of bytes in a file's text.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Location {
    pub fn origin(&self) -> &Origin {
        &self.source.origin
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }

    pub fn line(&self) -> usize {
        self.source.line_starts().partition_point(|&start| start <= self.span.start)
    }

    pub fn column(&self) -> usize {
        self.source.text[self.line_span().start..self.span.start].chars().count() + 1
    }

    /// The line on which the range starts, without its ending.
    pub fn line_span(&self) -> Range<usize> {
        let starts = self.source.line_starts();
        let start = starts[self.line() - 1];
        let line = &self.source.text[start..starts.get(self.line()).copied().unwrap_or(self.source.text.len())];
        start..start + line.trim_end_matches(['\r', '\n']).len()
    }

    /// The part of the starting line to quote in a message: all of it, unless it is very long.
    pub fn excerpt_span(&self) -> Range<usize> {
        const REACH: usize = 200;
        let line = self.line_span();
        let text = &self.source.text;
        let start = text.floor_char_boundary(self.span.start.saturating_sub(REACH)).clamp(line.start, line.end);
        start..text.floor_char_boundary(self.span.start + REACH).min(line.end)
    }

    /// Whether `other` starts inside this range of the same file.
    pub fn contains(&self, other: &Self) -> bool {
        self.origin() == other.origin() && self.span.contains(&other.span.start)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.origin().display, self.line())
    }
}

/// A value and where it is written.
#[derive(Clone, Debug)]
pub(crate) struct At<T> {
    pub value: T,
    pub at: Location,
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_name_is_never_a_made_up_path() {
        let named = |path: &str, disk: &str| Origin { path: path.to_owned(), ..Origin::on_disk(Path::new(disk)) };
        assert_eq!(named("ships/kite.xml", "mod/ships/kite.xml").short_name(), "ships/kite.xml");
        assert_eq!(named("ships/kite.xml", "kite.xml").short_name(), "kite.xml");
        assert_eq!(named("", "fit.json").short_name(), "fit.json");
    }

    #[test]
    fn lines_and_columns_count_characters_under_every_line_ending() {
        for ending in ["\n", "\r\n", "\r"] {
            let text = format!("one{ending}Ωé here{ending}");
            let start = text.find("here").unwrap();
            let at = Source::new(Origin::default(), text).at(start..start + 4);
            assert_eq!((at.line(), at.column()), (2, 4));
        }
    }

    #[test]
    fn undeclared_latin_1_is_refused_on_its_line() {
        let problem = Source::decode(Origin::default(), b"<a>\nCaf\xe9</a>", UTF_8).unwrap_err();
        assert_eq!((problem.code, problem.line(), problem.column()), (Code::Encoding, 2, 4));
    }
}
