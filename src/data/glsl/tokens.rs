//! Splits GLSL into lines of tokens, with each `#include` pasted in. Every token keeps its own file and line.

use super::{Failure, mistake};
use crate::data::prelude::*;

/// Longest first.
const OPERATORS: [&str; 22] = [
    "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=", "*=", "/=", "%=", "&=",
    "|=", "^=", "##",
];

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub text: Arc<str>,
    pub at: Location,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_')
    }

    pub fn assigns(&self) -> bool {
        self.text.ends_with('=') && !["==", "!=", "<=", ">="].contains(&&*self.text)
    }

    pub fn steps(&self) -> bool {
        self.is("++") || self.is("--")
    }

    /// Another text in the same place.
    pub fn saying(&self, text: &str) -> Self {
        Self { text: text.into(), at: self.at.clone() }
    }

    /// 1 for a bracket that opens, and -1 for one that closes.
    pub fn nesting(&self) -> isize {
        match &*self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

pub(super) type Line = Vec<Token>;

/// The game has no such limits, so this is no error.
pub(super) fn too_large(at: &Location, what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::OverLimit, at, format!("this shader is not run here, since it has {what}"))
        .graded(Severity::Warning)
}

pub(super) fn read(layers: &Layers, path: &str) -> Result<Arc<Source>, Failure> {
    if !layers.has(path) {
        return Err(Failure::Absent);
    }
    let (origin, bytes) = layers.read(path, limits::SHADER_BYTES)?;
    // A driver takes any bytes in a comment, and only ASCII outside one.
    Ok(Source::new(origin, encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
}

/// Pastes includes as the game does: before any `#if` is looked at, and as often as each is named.
pub(super) struct Paster<'a> {
    layers: &'a Layers,
    folder: &'a str,
    /// The paths of the files that are being pasted, the outermost first.
    within: Vec<String>,
    bytes: u64,
    pub files: BTreeSet<String>,
}

impl<'a> Paster<'a> {
    pub fn new(layers: &'a Layers, folder: &'a str) -> Self {
        Self { layers, folder, within: Vec::new(), bytes: 0, files: BTreeSet::new() }
    }

    pub fn open(&mut self, path: &str) -> Result<Vec<Line>, Failure> {
        self.paste(&read(self.layers, path)?)
    }

    pub fn paste(&mut self, source: &Arc<Source>) -> Result<Vec<Line>, Failure> {
        self.files.insert(source.origin.path.clone());
        self.within.push(source.origin.path.clone());
        // An empty file costs something too, or it could be included without end.
        self.bytes += source.text.len().max(1000) as u64;
        let mut pasted = Vec::new();
        for line in lines(source)? {
            match &line[..] {
                [hash, word, rest @ ..] if hash.is("#") && word.is("include") => {
                    pasted.extend(self.include(rest.first().unwrap_or(word))?)
                }
                _ => pasted.push(line),
            }
        }
        self.within.pop();
        Ok(pasted)
    }

    fn include(&mut self, Token { text, at }: &Token) -> Result<Vec<Line>, Failure> {
        let name = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let name = name.ok_or_else(|| mistake(at, "`#include` needs a path in double quotes"))?;
        let Some(path) = layers::join(self.folder, name).filter(|path| self.layers.has(path)) else {
            let message = format!("no layer has {}", quoted(&format!("{}{name}", self.folder)));
            let known = self.layers.list(self.folder).into_iter().map(|path| &path[self.folder.len()..]);
            let advice = did_you_mean(name, known);
            return Err(Failure::Incomplete(Diagnostic::new(Code::MissingFile, at, message).help_if_any(advice)));
        };
        if self.within.contains(&path) {
            Err(mistake(at, format!("{} includes itself, which the game would do without end", quoted(name))).into())
        } else if self.bytes > limits::SHADER_BYTES || self.within.len() > limits::NESTING {
            let (kilobytes, depth) = (limits::SHADER_BYTES >> 10, limits::NESTING);
            Err(too_large(at, format_args!("includes of over {kilobytes} kB, or more than {depth} deep")).into())
        } else {
            self.open(&path)
        }
    }
}

fn lines(source: &Arc<Source>) -> Result<Vec<Line>, Diagnostic> {
    let (mut lines, mut line, mut start) = (Vec::new(), Line::new(), 0);
    while let Some(first) = source.text[start..].chars().next() {
        let rest = &source.text[start..];
        let length = match first {
            '\n' | '\r' => {
                lines.extend((!line.is_empty()).then(|| std::mem::take(&mut line)));
                1
            }
            '\\' if rest[1..].starts_with("\r\n") => 3,
            '\\' if rest[1..].starts_with(['\r', '\n']) => 2,
            '/' if rest.starts_with("//") => rest.find(['\r', '\n']).unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => {
                let end = rest[2..].find("*/");
                4 + end.ok_or_else(|| mistake(&source.at(start..start + 2), "this comment is never closed"))?
            }
            _ if first.is_ascii_whitespace() => 1,
            _ => {
                let length = token_length(rest, first);
                line.push(Token { text: rest[..length].into(), at: source.at(start..start + length) });
                length
            }
        };
        start += length;
    }
    lines.extend((!line.is_empty()).then_some(line));
    Ok(lines)
}

/// The length of the token at the start of `text`, whose first character is `first`.
fn token_length(text: &str, first: char) -> usize {
    let bytes = text.as_bytes();
    let is_word = |at: usize| bytes[at].is_ascii_alphanumeric() || bytes[at] == b'_';
    let run = |goes_on: &dyn Fn(usize) -> bool| (1..bytes.len()).find(|at| !goes_on(*at)).unwrap_or(bytes.len());
    if first.is_ascii_digit() || (first == '.' && bytes.get(1).is_some_and(u8::is_ascii_digit)) {
        let is_hex = text.starts_with("0x") || text.starts_with("0X");
        let is_exponents_sign = |at: usize| !is_hex && b"+-".contains(&bytes[at]) && b"eE".contains(&bytes[at - 1]);
        run(&|at| is_word(at) || bytes[at] == b'.' || is_exponents_sign(at))
    } else if is_word(0) {
        run(&is_word)
    } else if first == '"' {
        let end = run(&|at| !b"\"\r\n".contains(&bytes[at]));
        end + usize::from(bytes.get(end) == Some(&b'"'))
    } else {
        OPERATORS.iter().find(|operator| text.starts_with(*operator)).map_or(first.len_utf8(), |found| found.len())
    }
}
