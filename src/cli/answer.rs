//! What a command gives back, and the one place that prints it and sets the exit code.
//!
//! An [`Answer`] cannot be made without its [`Basis`], so no command can leave out what it could not read.

use std::{
    error::Error,
    io::{BufWriter, IsTerminal, Write},
    process::ExitCode,
};

use serde::Serialize;

use crate::{model::prelude::*, tools::change::Refusal};

pub(super) struct Answer {
    body: Body,
    basis: Basis,
    /// Lines for stderr, such as a summary or the name of a file that was written.
    remarks: Vec<String>,
    is_failure: bool,
}

/// What goes to stdout.
pub(super) enum Body {
    Nothing,
    Text(String),
    /// Text in which each item is one line, whatever names it holds.
    Lines(Vec<String>),
    /// A diff. It is exact, so that `patch` takes it, unless it goes to a terminal.
    Diff(String),
    /// Text that is printed as it is, since Shakedown wrote it or has made it printable. It may have colours.
    Rendered(String),
    /// JSON is streamed, since a trace may have a million rows.
    Json(Box<dyn FnOnce(&mut dyn Write) -> io::Result<()>>),
}

impl Body {
    pub fn json(value: impl Serialize + 'static) -> Self {
        Self::Json(Box::new(move |out| Ok(serde_json::to_writer_pretty(EscapeControls(out), &value)?)))
    }
}

/// The problems in the files that an answer depends on. If any of the findings is an error, the command fails.
#[derive(Default)]
pub(super) struct Basis {
    findings: Vec<Diagnostic>,
    notes: Vec<String>,
}

impl Basis {
    /// For an answer that rests on no file, or that is itself a list of findings.
    pub fn none() -> Self {
        Self::default()
    }

    pub fn of_findings(findings: impl IntoIterator<Item = Diagnostic>) -> Self {
        Self { findings: findings.into_iter().collect(), notes: Vec::new() }
    }

    /// The findings and caveats that affect the figures of `crafts`.
    pub fn of_figures<'a>(crafts: impl IntoIterator<Item = &'a Blueprint>) -> Self {
        let mut basis = Self::none();
        for craft in crafts {
            basis.findings.extend_from_slice(&craft.findings);
            basis.notes.extend(craft.caveats().into_iter().map(|caveat| format!("{}: {caveat}", craft.name)));
            let of_bays = craft.hangars().into_iter().filter_map(|hangar| hangar.doubt());
            basis.notes.extend(of_bays.map(|doubt| format!("{}: {doubt}", craft.name)));
        }
        basis
    }

    /// The findings and caveats that affect a flight of `crafts`.
    #[cfg(feature = "engine")]
    pub fn of_flight<'a>(crafts: impl IntoIterator<Item = &'a Blueprint>) -> Self {
        let mut basis = Self::none();
        for craft in crafts {
            basis.findings.extend(craft.findings_in_flight());
            basis.notes.extend(craft.named_flight_caveats());
        }
        basis
    }

    pub fn and(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.noting(other.notes)
    }

    pub fn noting(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }
}

impl Answer {
    pub fn new(body: Body, basis: Basis) -> Self {
        let is_failure = basis.findings.iter().any(Diagnostic::is_error);
        Self { body, basis, remarks: Vec::new(), is_failure }
    }

    pub fn remarking(mut self, remarks: impl IntoIterator<Item = String>) -> Self {
        self.remarks.extend(remarks);
        self
    }

    pub fn failing_if(self, fails: bool) -> Self {
        Self { is_failure: self.is_failure || fails, ..self }
    }

    fn print(self) -> io::Result<ExitCode> {
        let Self { body, basis: Basis { mut findings, notes }, remarks, is_failure } = self;
        // A reader that closes the pipe early, as `head` does, must not change the notes or the exit code.
        print_body(body)
            .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })?;
        tidy(&mut findings);
        for finding in findings {
            anstream::eprintln!("{}\n", finding.render());
        }
        let mut seen = HashSet::new();
        print_notes(notes.iter().filter(|note| seen.insert(*note)));
        for remark in remarks {
            anstream::eprintln!("{}", printable(&remark));
        }
        Ok(if is_failure { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

/// Prints notes at once, so that the user sees them even if the command then fails.
pub(super) fn print_notes<'a>(notes: impl IntoIterator<Item = &'a String>) {
    notes.into_iter().for_each(|note| anstream::eprintln!("note: {}", printable(note)));
}

fn print_body(body: Body) -> io::Result<()> {
    let print_line = |line: &str| writeln!(io::stdout(), "{}", printable(line));
    match body {
        Body::Nothing => Ok(()),
        Body::Text(text) => text.split('\n').try_for_each(print_line),
        Body::Lines(lines) => lines.iter().map(String::as_str).try_for_each(print_line),
        Body::Diff(text) if io::stdout().is_terminal() => text.lines().try_for_each(print_line),
        Body::Diff(text) => write!(io::stdout(), "{text}"),
        Body::Rendered(text) => write!(anstream::stdout(), "{text}"),
        Body::Json(write) => {
            let mut out = BufWriter::new(io::stdout().lock());
            write(&mut out)?;
            writeln!(out)?;
            out.flush()
        }
    }
}

/// Escapes the control characters above U+007E. JSON allows them raw, but a terminal acts on some of them.
struct EscapeControls<'a>(&'a mut dyn Write);

impl Write for EscapeControls<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_raw = |c: char| c.is_control() && c > '~';
        // serde_json writes a string in pieces that are whole characters.
        match str::from_utf8(bytes).ok().filter(|text| text.contains(is_raw)) {
            Some(text) => text.chars().try_for_each(|c| {
                if is_raw(c) { write!(self.0, "\\u{:04x}", u32::from(c)) } else { write!(self.0, "{c}") }
            })?,
            None => self.0.write_all(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Why a command has no answer.
pub(super) enum Failure {
    /// The command was given wrongly.
    Usage(String),
    /// The data or a name in it is wrong, or the output could not be written.
    Input(Box<dyn Error + Send + Sync>),
}

impl<E: Into<Box<dyn Error + Send + Sync>>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        match error.downcast_ref() {
            // The user named a path that no output may have.
            Some(Refusal::IsInput(_) | Refusal::IsData(_)) => Self::Usage(error.to_string()),
            _ => Self::Input(error),
        }
    }
}

pub(super) type Outcome = Result<Answer, Failure>;

/// Formats an error. Lines after the first start with a bar, so that a name with a line break cannot fake a message.
fn error_lines(message: &str) -> String {
    let lines: Vec<String> = message.split('\n').map(|line| printable(line.trim_start())).collect();
    format!("error: {}", lines.join("\n  | "))
}

/// Prints `outcome`. The exit code is 0 on success, 1 when the input has errors, and 2 on wrong usage.
pub(super) fn deliver(outcome: Outcome) -> ExitCode {
    let (message, code) = match outcome.and_then(|answer| Ok(answer.print()?)) {
        Ok(code) => return code,
        Err(Failure::Usage(message)) => (error_lines(&message), 2),
        Err(Failure::Input(error)) => {
            (error.downcast_ref().map_or_else(|| error_lines(&error.to_string()), Diagnostic::render), 1)
        }
    };
    anstream::eprintln!("{message}");
    ExitCode::from(code)
}
