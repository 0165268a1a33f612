//! Describes why a script stopped and on which line, and turns that into a finding.

use mlua::{IntoLua, Lua, UserData, Value};

use super::Chunks;
use crate::base::prelude::*;

/// What Lua raises when an allocation is refused.
const NO_MEMORY: &str = "not enough memory";
const DEEPEST_TRACE: usize = 12;
const LONGEST_MESSAGE: usize = 300;

/// An error that Shakedown raises inside a running script. It comes back out as a [`Failure`].
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Stop {
    #[error("{0}")]
    Limit(String),
    /// The name of a call that the game has and Shakedown does not.
    #[error("Shakedown lacks {}", quoted(.0))]
    Lack(String),
    #[error("there is no module {}", quoted(.0))]
    NoModule(String),
    /// `require` found the module, but it cannot be read or compiled.
    #[error("{}", .0.message)]
    Failed(Failure),
}

impl From<Stop> for mlua::Error {
    fn from(stop: Stop) -> Self {
        Self::external(stop)
    }
}

/// The kind of a [`Failure`], which decides the code of its finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Syntax,
    Error,
    Limit,
    Lack(String),
    NoModule(String),
    NoFile,
}

/// Why a script could not be compiled, or did not run to its end.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub fault: Fault,
    pub message: String,
    /// The call stack, innermost frame first.
    pub trace: Vec<Frame>,
}

impl UserData for Failure {}

/// One entry of a call stack.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub at: Location,
    function: Option<String>,
}

/// The current call stack, innermost frame first. Frames in Shakedown's own Lua are left out.
pub(crate) fn frames(lua: &Lua) -> Vec<Frame> {
    let chunks = lua.app_data_ref::<Chunks>().expect("it is a sandbox");
    // Lua names a function after its caller's variable, which means nothing if the caller is not a data file.
    let is_in_file =
        |level| lua.inspect_stack(level, |debug| debug.source().source.is_some_and(|name| name.starts_with('@')));
    let frame = |level| {
        lua.inspect_stack(level, |debug| {
            let file = chunks.0.get(debug.source().source?.as_ref())?;
            let function =
                debug.names().name.filter(|_| is_in_file(level + 1) == Some(true)).map(|name| name.into_owned());
            Some(Frame { at: file.source.at_line(debug.current_line()?), function })
        })
    };
    (0..4 * DEEPEST_TRACE).map_while(frame).flatten().take(DEEPEST_TRACE).collect()
}

/// The handler for `xpcall`. It runs before the stack unwinds, so it can record where the error was raised.
pub(super) fn describe(lua: &Lua, error: Value) -> mlua::Result<Failure> {
    let mut failure = Failure::of_value(&error);
    failure.trace.extend(frames(lua));
    Ok(failure)
}

/// Whether a script's own `pcall` must not catch `error`. Catching a limit would evade it, and catching a call that
/// Shakedown lacks would send the script down a branch that it never takes in the game.
pub(super) fn is_fatal(error: &Value) -> bool {
    matches!(Failure::of_value(error).fault, Fault::Limit | Fault::Lack(_))
}

/// Turns an error raised from Rust into a string for a script's `pcall`, as the game's errors are strings. The error
/// object itself holds a traceback in memory that no limit counts.
pub(super) fn error_as_text(lua: &Lua, error: Value) -> mlua::Result<Value> {
    if error.is_error() { Failure::of_value(&error).message.into_lua(lua) } else { Ok(error) }
}

/// Splits `file:12: text` into the line and the text.
fn split_line(message: &str) -> Option<(usize, &str)> {
    let (place, text) = message.split_once(": ")?;
    Some((place.rsplit_once(':')?.1.parse().ok()?, text))
}

impl Failure {
    pub fn new(fault: Fault, message: &str) -> Self {
        Self { fault, message: message.chars().take(LONGEST_MESSAGE).collect(), trace: Vec::new() }
    }

    /// The failure for a script file that cannot be read or decoded.
    pub fn of_file(problem: &Diagnostic) -> Self {
        Self::new(Fault::Syntax, &problem.message).at(problem.at.clone())
    }

    fn at(self, at: Location) -> Self {
        Self { trace: vec![Frame { at, function: None }], ..self }
    }

    pub(super) fn of_compiling(error: &mlua::Error, code: &Location) -> Self {
        let mlua::Error::SyntaxError { message, .. } = error else { return Self::from(error.clone()).at(code.clone()) };
        match split_line(message) {
            Some((line, text)) => Self::new(Fault::Syntax, text).at(code.source.at_line(line)),
            None => Self::new(Fault::Syntax, message).at(code.clone()),
        }
    }

    pub(super) fn of_value(error: &Value) -> Self {
        match error {
            Value::Error(error) => (**error).clone().into(),
            Value::UserData(data) if let Ok(failure) = data.borrow::<Self>() => failure.clone(),
            Value::String(text) => Self::of_message(&text.to_string_lossy()),
            other => Self::new(Fault::Error, &format!("it raised a {} as an error", other.type_name())),
        }
    }

    fn of_message(message: &str) -> Self {
        if message == NO_MEMORY {
            let (call, all) = (limits::LUA_CALL_BYTES >> 20, limits::LUA_BYTES >> 20);
            return Self::new(Fault::Limit, &format!("stopped at {call} MB of memory in a call, or {all} MB in all"));
        }
        Self::new(Fault::Error, split_line(message).map_or(message, |(_, text)| text))
    }

    /// Where to look: the innermost line that the user can edit.
    pub fn place(&self) -> Option<&Location> {
        self.trace.iter().map(|frame| &frame.at).find(|at| !at.origin().built_in)
    }

    /// The finding for this failure. `whose` names the script in the message, and `home` is the place to report if no
    /// frame is in a file that the user can edit.
    pub fn finding(&self, whose: &str, home: &Location) -> Diagnostic {
        let Self { message, .. } = self;
        let (code, message) = match &self.fault {
            Fault::Syntax => (Code::LuaSyntax, format!("{whose} is not valid Lua: {message}")),
            Fault::Error => (Code::ScriptError, format!("{whose} failed: {message}")),
            Fault::NoModule(_) => (Code::MissingFile, format!("{whose} failed: {message}")),
            Fault::NoFile => (Code::MissingFile, format!("{whose} cannot run: {message}")),
            Fault::Limit => (Code::OverLimit, format!("{whose} was {message}, and is switched off")),
            Fault::Lack(_) => (Code::UnsupportedCall, format!("{message}, so {whose} stops here")),
        };
        let line = |frame: &Frame| {
            let function = frame.function.as_ref().map(|name| format!(" in {}", quoted(name))).unwrap_or_default();
            format!("{}:{}{function}", frame.at.origin().path, frame.at.line())
        };
        let lines: Vec<String> = self.trace.iter().map(line).collect();
        let has_run = !lines.is_empty() && (self.fault != Fault::Syntax || lines.len() > 1);
        let missing_module = if let Fault::NoModule(name) = &self.fault { Some(name.as_str().into()) } else { None };
        Diagnostic { missing_module, ..Diagnostic::new(code, self.place().unwrap_or(home), message) }
            .help_if_any(has_run.then(|| format!("traceback: {}", lines.join(", from "))))
    }
}

impl From<mlua::Error> for Failure {
    fn from(error: mlua::Error) -> Self {
        use mlua::Error::{BadArgument, CallbackError, ExternalError, MemoryError, RuntimeError};
        match error {
            CallbackError { cause, .. } => (*cause).clone().into(),
            BadArgument { cause, pos, .. } => match Self::from((*cause).clone()) {
                Self { fault: Fault::Error, message, .. } => {
                    Self::new(Fault::Error, &format!("bad argument {pos}: {message}"))
                }
                other => other,
            },
            ExternalError(ref error) if let Some(stop) = error.downcast_ref::<Stop>() => match stop {
                Stop::Limit(_) => Self::new(Fault::Limit, &stop.to_string()),
                Stop::Lack(call) => Self::new(Fault::Lack(call.clone()), &stop.to_string()),
                Stop::NoModule(name) => Self::new(Fault::NoModule(name.clone()), &stop.to_string()),
                Stop::Failed(failure) => failure.clone(),
            },
            MemoryError(_) => Self::of_message(NO_MEMORY),
            RuntimeError(message) => Self::of_message(message.lines().next().unwrap_or_default()),
            other => Self::new(Fault::Error, &other.to_string()),
        }
    }
}
