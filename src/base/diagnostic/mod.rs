//! Problems in users' files: what is wrong, exactly where, and what to do about it.

mod code;
mod fix;
mod render;
mod source;
mod suggest;

use std::fmt;

use serde::Serialize;

pub use code::Code;
pub(crate) use fix::{Fix, Splice};
pub(crate) use source::{At, Location, Origin, Source};
pub(crate) use suggest::{did_you_mean, unknown_value};

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The game would drop, misread or be unable to use something.
    Error,
    /// The game accepts it, but it is probably not what was meant.
    Warning,
    /// Worth knowing.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

/// One problem at one place in a file. `Display` gives `file:line:column: message`.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(crate) code: Code,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) at: Location,
    pub(crate) help: Option<String>,
    pub(crate) fix: Option<Box<Fix>>,
    /// The sprite frame that shows the problem best.
    #[cfg_attr(not(feature = "engine"), allow(dead_code, reason = "only the window shows it"))]
    pub(crate) frame: Option<u32>,
}

impl Diagnostic {
    pub(crate) fn new(code: Code, at: &Location, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: code.severity(),
            message: printable(&message.into()),
            at: at.clone(),
            help: None,
            fix: None,
            frame: None,
        }
    }

    pub(crate) fn help(mut self, help: impl Into<Option<String>>) -> Self {
        self.help = help.into().as_deref().map(printable).or(self.help);
        self
    }

    pub(crate) fn advise(self, help: &str) -> Self {
        self.help(help.to_owned())
    }

    /// Gives it a safe fix that makes the file say `right`. With no `splices` it has none.
    pub(crate) fn fixed_by(self, right: &str, splices: Vec<Splice>) -> Self {
        self.writing(right, splices, true)
    }

    /// The same, where `right` is only the likeliest meaning.
    pub(crate) fn perhaps_fixed_by(self, right: &str, splices: Vec<Splice>) -> Self {
        self.writing(right, splices, false)
    }

    fn writing(self, right: &str, splices: Vec<Splice>, is_safe: bool) -> Self {
        let title = format!("write {}", quoted(right));
        Self { fix: (!splices.is_empty()).then(|| Box::new(Fix { title, is_safe, splices, traces: None })), ..self }
    }

    /// Suggests tracing the collision polygons of `ship` from its art. Those that it has may have been drawn by hand.
    pub(crate) fn perhaps_fixed_by_tracing(self, ship: &str) -> Self {
        let title = "trace the polygons".to_owned();
        Self {
            fix: Some(Box::new(Fix { title, is_safe: false, splices: Vec::new(), traces: Some(ship.to_owned()) })),
            ..self
        }
    }

    /// Makes a suggestion of its fix, and adds `why` to its advice.
    pub(crate) fn only_suggest(&mut self, why: &str) {
        self.fix.iter_mut().for_each(|fix| fix.is_safe = false);
        self.help = Some(self.help.iter().fold(printable(why), |why, help| format!("{why}; or else {help}")));
    }

    pub(crate) fn safe_fix(&self) -> Option<&Fix> {
        self.fix.as_deref().filter(|fix| fix.is_safe)
    }

    pub(crate) fn suggestion(&self) -> Option<&Fix> {
        self.fix.as_deref().filter(|fix| !fix.is_safe)
    }

    /// Its fix, if that is a change to its own file's text.
    pub(crate) fn fix_in_file(&self) -> Option<&Fix> {
        self.fix.as_deref().filter(|fix| fix.traces.is_none())
    }

    pub(crate) fn graded(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub(crate) fn in_frame(self, frame: u32) -> Self {
        Self { frame: Some(frame), ..self }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The rule that found it.
    pub fn code(&self) -> Code {
        self.code
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file, as its user would name it.
    pub fn file(&self) -> &str {
        &self.at.source.origin.display
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.at.line()
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.at.column()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", printable(self.file()), self.line(), self.column(), self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// Puts findings in reading order and drops repeats, such as a parent's mistake seen from each child.
pub(crate) fn tidy(findings: &mut Vec<Diagnostic>) {
    fn key(finding: &Diagnostic) -> (&str, usize, Code, &str) {
        (finding.file(), finding.at.span.start, finding.code, &finding.message)
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
    findings.dedup_by(|a, b| key(a) == key(b));
}

/// A user's text on one line, with a space for each character that a terminal would act on.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A user's text, cut short enough to quote in a message.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    let mut shown: String = printable(&text[..text.char_indices().nth(LONGEST).map_or(text.len(), |(end, _)| end)]);
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    format!("`{shown}`")
}

/// A figure as people write it: at most `decimals` places, and no trailing zeros.
pub(crate) fn rounded(value: f64, decimals: i32) -> String {
    let scale = 10f64.powi(decimals);
    // Adding zero turns a negative zero into a plain one.
    ((value * scale).round() / scale + 0.0).to_string()
}

/// Such as "1 ship" or "2 ships".
pub(crate) fn counted(count: usize, noun: impl std::fmt::Display) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
