//! Problems in users' files: what is wrong, exactly where, and what to do about it.

mod code;
mod fix;
mod render;
mod source;
mod suggest;

use std::fmt;

use serde::Serialize;

pub use code::{Code, UnknownCode};
pub(crate) use fix::{Fix, Splice};
pub(crate) use source::{At, Location, Origin, Source, line_starts};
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
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}:{}:{}: {message}", printable(self.file()), self.line(), self.column())]
pub struct Diagnostic {
    pub(crate) code: Code,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) at: Location,
    pub(crate) help: Option<String>,
    pub(crate) fix: Option<Box<Fix>>,
    /// The sprite frame that shows the problem best.
    pub(crate) frame: Option<u32>,
    /// The name of the module that a script required in vain.
    pub(crate) missing_module: Option<Box<str>>,
}

impl Diagnostic {
    pub(crate) fn new(code: Code, at: &Location, message: impl Into<String>) -> Self {
        let message = printable(&message.into());
        Self {
            code,
            severity: code.severity(),
            message,
            at: at.clone(),
            help: None,
            fix: None,
            frame: None,
            missing_module: None,
        }
    }

    /// Sets the advice on what to do.
    pub(crate) fn help(self, help: impl AsRef<str>) -> Self {
        Self { help: Some(printable(help.as_ref())), ..self }
    }

    /// As [`Self::help`], where `None` keeps any earlier advice.
    pub(crate) fn help_if_any(self, help: Option<String>) -> Self {
        help.iter().fold(self, Self::help)
    }

    /// Attaches a safe fix, titled "write `right`". Empty `splices` attach no fix.
    pub(crate) fn fixed_by(self, right: &str, splices: Vec<Splice>) -> Self {
        self.with_fix(format!("write {}", quoted(right)), splices, true)
    }

    /// Attaches a suggested fix, for when `right` is only the likeliest meaning.
    pub(crate) fn perhaps_fixed_by(self, right: &str, splices: Vec<Splice>) -> Self {
        self.with_fix(format!("write {}", quoted(right)), splices, false)
    }

    pub(crate) fn with_fix(self, title: String, splices: Vec<Splice>, is_safe: bool) -> Self {
        Self { fix: (!splices.is_empty()).then(|| Box::new(Fix { title, is_safe, splices, traces: None })), ..self }
    }

    /// Suggests tracing the collision polygons of `ship` from its art. This is never a safe fix, because the present
    /// polygons may have been drawn by hand.
    pub(crate) fn perhaps_fixed_by_tracing(self, ship: &str) -> Self {
        let (title, traces) = ("trace the polygons".to_owned(), Some(ship.to_owned()));
        Self { fix: Some(Box::new(Fix { title, is_safe: false, splices: Vec::new(), traces })), ..self }
    }

    /// Demotes a safe fix to a suggestion, and puts `why` before the advice.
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

    /// The fix or suggestion, unless it is one that traces polygons and so writes other files.
    pub(crate) fn fix_in_file(&self) -> Option<&Fix> {
        self.fix.as_deref().filter(|fix| fix.traces.is_none())
    }

    /// Overrides the usual severity of the finding's code.
    pub(crate) fn graded(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub(crate) fn in_frame(self, frame: u32) -> Self {
        Self { frame: Some(frame), ..self }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The kind of problem.
    pub fn code(&self) -> Code {
        self.code
    }

    /// How much the problem matters.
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

/// Sorts findings by file and position, and drops repeats, such as a parent's mistake that each of its heirs reports.
pub(crate) fn tidy(findings: &mut Vec<Diagnostic>) {
    fn key(finding: &Diagnostic) -> (&str, usize, Code, &str) {
        (finding.file(), finding.at.span.start, finding.code, &finding.message)
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
    findings.dedup_by(|a, b| key(a) == key(b));
}

/// Replaces control characters with spaces, so that text from a file cannot break a line or command the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Text from a file in backticks, made printable and cut short enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}…`", printable(&text[..end])),
        None => format!("`{}`", printable(text)),
    }
}

/// A figure as people write it: at most `decimals` places, and no trailing zeros.
pub(crate) fn rounded(value: f64, decimals: i32) -> String {
    let scale = 10f64.powi(decimals);
    // Adding zero turns a negative zero into a plain one.
    ((value * scale).round() / scale + 0.0).to_string()
}

/// A count with its noun, such as "1 ship" or "2 ships".
pub(crate) fn counted(count: usize, noun: impl std::fmt::Display) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
