//! What could not be read, and which answers that casts doubt on.

use std::sync::LazyLock;

use quick_xml::escape::unescape;
use regex::Regex;

use super::Catalogue;
use crate::data::{naev::Kind, prelude::*};

/// A `name` in XML or TOML, found without parsing, so that a broken file can still say what it defines.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\bname\s*=\s*(?:"([^"<>\n]*)"|'([^'<>\n]*)')"#).expect("the pattern is valid"));

impl Catalogue {
    pub(crate) fn has_unreadable_file(&self) -> bool {
        self.readings.broken.values().any(Diagnostic::is_error)
    }

    /// Whether the files have been read yet. The built-in fleet ensures that a catalogue that has been read is never
    /// empty.
    pub(crate) fn is_read(&self) -> bool {
        !self.readings.good.is_empty()
    }

    /// The files of this `kind` that cannot be read.
    pub(crate) fn unreadable(&self, kind: Kind) -> impl Iterator<Item = &Diagnostic> {
        let of_kind = move |path: &str| Kind::of(path).is_some_and(|own| own.element() == kind.element());
        self.readings.broken.iter().filter(move |(path, _)| of_kind(path)).map(|(_, problem)| problem)
    }

    /// The unreadable files that may define `name`. If the name `is_missing` from the data, that includes any file
    /// whose own name cannot be made out.
    pub(crate) fn unreadable_sources<'a>(
        &'a self,
        kind: Kind,
        name: &'a str,
        is_missing: bool,
    ) -> impl Iterator<Item = &'a Diagnostic> {
        self.unreadable(kind).filter(move |problem| {
            let text = &problem.at.source.text;
            let mut names = NAME.captures_iter(text).map(|found| found.extract::<1>().1[0].trim()).peekable();
            let is_illegible = names.peek().is_none() || problem.code == Code::Encoding;
            names.any(|written| written == name || unescape(written).is_ok_and(|plain| plain == name))
                || (is_missing && (is_illegible || text.contains(name)))
        })
    }

    /// Why what is read from the file at `origin` may not be what its author wrote, or not what the game would load.
    pub(crate) fn misreadings(&self, origin: &Origin) -> Vec<Diagnostic> {
        let file = self.file(&origin.path);
        let is_misread =
            |finding: &&Diagnostic| finding.is_error() && matches!(finding.code, Code::BadNumber | Code::OverLimit);
        let numbers = file.iter().flat_map(|file| &file.findings).filter(is_misread);
        let stale = self.readings.broken.get(&origin.path);
        // The game refuses a file with such a breach of XML, but its meaning is clear, so an answer only warns of it.
        let breaches =
            file.iter().flat_map(|file| file.breaches()).map(|breach| breach.clone().graded(Severity::Warning));
        numbers.chain(stale).chain(self.layer_errors(Some(origin))).cloned().chain(breaches).collect()
    }

    /// The errors of layers and manifests that bear on the file at `origin`, or with `None` on any file. Any manifest
    /// may hide a file of the game, so all of them bear on those.
    pub(crate) fn layer_errors<'a>(&'a self, origin: Option<&'a Origin>) -> impl Iterator<Item = &'a Diagnostic> {
        let is_games =
            |origin: &Origin| self.layers.at_index(origin.layer_index).is_some_and(|layer| layer.role == Role::Game);
        self.layers
            .iter()
            .filter(move |layer| origin.is_none_or(|origin| layer.has(&origin.path) || is_games(origin)))
            .flat_map(|layer| &layer.problems)
            .filter(|problem| problem.is_error() && !matches!(problem.code, Code::WrappedZip | Code::ZipNames))
    }
}
