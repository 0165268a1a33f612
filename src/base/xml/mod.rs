//! XML as a tree that knows where each piece is written, so that findings can point at a piece and edits replace it.

pub(crate) mod edit;
pub(crate) mod number;
pub(crate) mod pair;
mod parse;
mod read;
mod route;
mod strict;

use std::{ops::Range, sync::Arc};

pub(crate) use parse::stated_encoding;
use quick_xml::events::Event;
pub(crate) use read::{Node, Reader};
pub(crate) use route::Route;

use crate::base::diagnostic::{Diagnostic, Source};

/// A well-formed file.
#[derive(Debug)]
pub(crate) struct Document {
    pub source: Arc<Source>,
    pub root: Element,
    /// Breaches of XML that leave the meaning clear, but for which the game refuses the file.
    pub breaches: Vec<Diagnostic>,
}

#[derive(Debug, Default)]
pub(crate) struct Element {
    /// The name without its prefix.
    pub name: String,
    pub namespace: Option<Arc<str>>,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
    /// The element's own text, with references resolved, comments left out and padding trimmed.
    pub text: String,
    /// Where that text is written. Comments and CDATA sections cut it into several pieces.
    pub text_spans: Vec<Range<usize>>,
    pub name_span: Range<usize>,
    /// From the opening `<` to the last `>`.
    pub span: Range<usize>,
    /// What lies between the tags, unless the element closes itself.
    pub inner: Option<Range<usize>>,
}

#[derive(Debug)]
pub(crate) struct Attribute {
    pub name: String,
    /// The value, with references resolved and padding trimmed.
    pub value: String,
    pub name_span: Range<usize>,
    /// What lies between the quotes.
    pub value_span: Range<usize>,
}

impl Element {
    /// Whether the element has this name, in any letter case. `check` reports a case that the game would not match.
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The last child of this name, which is the one that the game keeps.
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().rfind(|child| child.is(name))
    }

    /// Every child of this name.
    pub fn named(&self, name: &str) -> impl DoubleEndedIterator<Item = &Self> {
        self.children.iter().filter(move |child| child.is(name))
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.eq_ignore_ascii_case(name))
    }

    /// Where the text is written, or the name if there is no text.
    pub fn value_span(&self) -> Range<usize> {
        match (self.text_spans.first(), self.text_spans.last()) {
            (Some(first), Some(last)) => first.start..last.end,
            _ => self.name_span.clone(),
        }
    }
}

/// The name of the first element in `bytes`, in lower case. A file that is broken further on still has one.
pub(crate) fn root_name(bytes: &[u8]) -> Option<String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut reader = quick_xml::Reader::from_str(&text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(root) | Event::Empty(root) => return Some(root.local_name().into_inner().to_lowercase()),
            Event::Text(text) if !text.trim().is_empty() => return None,
            Event::Eof => return None,
            _ => {}
        }
    }
}
