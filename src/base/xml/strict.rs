//! Finds what XML forbids and quick-xml lets pass. Such a file's meaning is clear, but the game's libxml2 refuses it.

use std::{ops::Range, sync::LazyLock};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use quick_xml::events::Event;
use regex::Regex;

use crate::base::prelude::*;

/// Productions of XML 1.0, which the patterns below name in braces.
const GRAMMAR: [(&str, &str); 8] = [
    ("{external}", r"(?:SYSTEM{s}+{literal}|PUBLIC{s}+{public}{s}+{literal})"),
    ("{public}", r#"(?:"[-a-zA-Z0-9 \r\n'()+,./:=?;!*#@$_%]*"|'[-a-zA-Z0-9 \r\n()+,./:=?;!*#@$_%]*')"#),
    ("{literal}", r#"(?:"[^"\#]*"|'[^'\#]*')"#),
    ("{plain}", r#"(?:"(?:[^"<&%]|&{name};|&#[0-9]+;)*"|'(?:[^'<&%]|&{name};|&#[0-9]+;)*')"#),
    ("{name}", r"[{first}][-.0-9\u00B7\u0300-\u036F\u203F\u2040{first}]*"),
    (
        "{first}",
        concat!(
            r":A-Z_a-z\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u02FF\u0370-\u037D\u037F-\u1FFF\u200C\u200D",
            r"\u2070-\u218F\u2C00-\u2FEF\u3001-\uD7FF\uF900-\uFDCF\uFDF0-\uFFFD\U00010000-\U000EFFFF",
        ),
    ),
    ("{eq}", r"{s}*={s}*"),
    ("{s}", r"[ \t\r\n]"),
];

/// A regular expression that must match a whole text, with the names in braces expanded from [`GRAMMAR`].
fn whole(pattern: &str) -> Regex {
    let pattern = GRAMMAR.iter().fold(pattern.to_owned(), |pattern, (name, meaning)| pattern.replace(name, meaning));
    Regex::new(&format!("^(?s:{pattern})$")).expect("the pattern is valid")
}

static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    whole(concat!(
        r#"<\?xml{s}+version{eq}(?:"1\.[0-9]+"|'1\.[0-9]+')"#,
        r#"(?:{s}+encoding{eq}(?:"([A-Za-z][-A-Za-z0-9._]*)"|'([A-Za-z][-A-Za-z0-9._]*)'))?"#,
        r#"(?:{s}+standalone{eq}(?:"(?:yes|no)"|'(?:yes|no)'))?{s}*\?>"#,
    ))
});
/// A doctype. The game needs no DTD, so only comments and entities are accepted inside one.
static DOCTYPE: LazyLock<Regex> = LazyLock::new(|| {
    whole(concat!(
        r"<!DOCTYPE{s}+{name}(?:{s}+{external})?{s}*",
        r"(?:\[(?:{s}|<!--(?:-?[^-])*-->|<!ENTITY{s}+{name}{s}+(?:{plain}|{external}){s}*>)*\]{s}*)?>",
    ))
});
static INSTRUCTION: LazyLock<Regex> = LazyLock::new(|| whole(r"<\?({name})(?:{s}.*)?\?>"));
static NAME: LazyLock<Regex> = LazyLock::new(|| whole("{name}"));

/// Whether `name` looks like an XML name. [`Breaches::check_name`] reports the few letters that XML does not allow.
pub(super) fn is_name(name: &str) -> bool {
    let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || "_-.:".contains(c));
    is_word || (!name.is_ascii() && NAME.is_match(name))
}

/// Whether XML allows `character` in a file at all.
fn is_allowed(character: char) -> bool {
    matches!(character, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

/// Collects the breaches in one file, as its parser meets each piece.
pub(super) struct Breaches<'a> {
    source: &'a Arc<Source>,
    pub found: Vec<Diagnostic>,
    /// Whether a doctype or an element has been seen.
    has_begun: bool,
}

impl<'a> Breaches<'a> {
    pub fn new(source: &'a Arc<Source>) -> Self {
        let mut breaches = Self { source, found: Vec::new(), has_begun: false };
        for (at, character) in
            source.text.char_indices().filter(|(_, character)| !is_allowed(*character)).take(limits::FINDINGS)
        {
            breaches.add_character(at..at + character.len_utf8(), character);
        }
        breaches
    }

    /// Checks one of the parser's events. `is_inside` says whether it lies within the top-level element.
    pub fn check(&mut self, event: &Event, span: Range<usize>, is_inside: bool) {
        let written = &self.source.text[span.clone()];
        match event {
            Event::Decl(_) if span.start > 0 => {
                self.add(span, "something comes before the XML declaration", "make it the very first thing in the file")
            }
            Event::Decl(_) => self.check_declaration(span),
            Event::DocType(_) if std::mem::replace(&mut self.has_begun, true) => {
                self.add(span, "a doctype must come once, before the top-level element", "remove it");
            }
            Event::DocType(_) if !DOCTYPE.is_match(written) => {
                self.add(span, "this doctype is not well formed", "remove it, since the game needs none")
            }
            Event::PI(_) if INSTRUCTION.captures(written).is_none_or(|found| found[1].eq_ignore_ascii_case("xml")) => {
                self.add(
                    span,
                    "this is no XML declaration or instruction",
                    "write `<?xml version=\"1.0\" encoding=\"UTF-8\"?>`",
                );
            }
            Event::Comment(text) if text.contains("--") || text.ends_with('-') => {
                self.add(span, "a comment may not hold `--`", "part the dashes")
            }
            Event::Text(_) | Event::CData(_) | Event::GeneralRef(_)
                if !is_inside && !written.trim_matches([' ', '\t', '\r', '\n']).is_empty() =>
            {
                self.add(span, "text outside the top-level element", "remove it, though it may not show");
            }
            Event::Text(_) => {
                if let Some(at) = written.find("]]>").map(|offset| span.start + offset) {
                    self.add(at..at + 3, "text may not hold `]]>`", "write `]]&gt;`");
                }
            }
            Event::GeneralRef(_) => self.check_references(span),
            Event::Start(_) | Event::Empty(_) => self.has_begun = true,
            _ => {}
        }
    }

    pub fn check_name(&mut self, span: Range<usize>) {
        let name = &self.source.text[span.clone()];
        if !name.is_ascii() && !NAME.is_match(name) {
            self.add(span, "XML does not allow one of the characters in this name", "use letters and digits");
        }
    }

    pub fn check_attribute(&mut self, name: Range<usize>, value: Range<usize>) {
        if !self.source.text[..name.start].ends_with([' ', '\t', '\r', '\n']) {
            self.add(name.clone(), "this attribute runs on from the last", "put a space before it");
        }
        self.check_name(name);
        self.check_references(value);
    }

    fn check_references(&mut self, span: Range<usize>) {
        let written = &self.source.text[span.clone()];
        for (offset, _) in written.match_indices("&#") {
            let digits = written[offset + 2..].split(';').next().unwrap_or_default();
            let number = digits.strip_prefix('x').map_or(digits.parse(), |digits| u32::from_str_radix(digits, 16));
            if let Some(character) = number.ok().and_then(char::from_u32).filter(|character| !is_allowed(*character)) {
                self.add_character(span.start + offset..span.start + offset + digits.len() + 3, character);
            }
        }
    }

    fn check_declaration(&mut self, span: Range<usize>) {
        const USUAL: &str = "write `<?xml version=\"1.0\" encoding=\"UTF-8\"?>`, and save the file as UTF-8";
        let source = self.source;
        let Some(found) = DECLARATION.captures(&source.text[span.clone()]) else {
            return self.add(span, "this XML declaration is not well formed", USUAL);
        };
        let Some(label) = found.get(1).or(found.get(2)) else { return };
        let is_wide = |encoding| encoding == UTF_16LE || encoding == UTF_16BE;
        let is_ascii = label.as_str().to_ascii_lowercase().ends_with("ascii");
        let message = match Encoding::for_label_no_replacement(label.as_str().as_bytes()) {
            None => "is no encoding that is known",
            // The game forgives a UTF-16 file that claims to be UTF-8, but not the reverse.
            Some(stated) if is_wide(stated) != is_wide(source.encoding) && stated != encoding_rs::UTF_8 => {
                "is not the encoding that the file is saved in"
            }
            Some(_) if is_ascii && !source.text.is_ascii() => "lacks some of the characters in the file",
            Some(_) => return,
        };
        self.add(label.range(), format!("{} {message}", quoted(label.as_str())), USUAL);
    }

    fn add_character(&mut self, span: Range<usize>, character: char) {
        self.add(span, format!("XML does not allow the character U+{:04X}", u32::from(character)), "remove it");
    }

    fn add(&mut self, span: Range<usize>, message: impl Into<String>, advice: &str) {
        if self.found.len() < limits::FINDINGS {
            self.found.push(Diagnostic::new(Code::Malformed, &self.source.at(span), message).help(advice));
        }
    }
}
