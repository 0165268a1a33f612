//! Parses a file's bytes into a [`Document`], from quick-xml's events, and puts its errors into plain words.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::{
    NsReader, XmlVersion,
    encoding::detect_encoding,
    errors::{Error, IllFormedError},
    escape::resolve_predefined_entity,
    events::{BytesRef, BytesStart, Event, attributes::AttrError},
    name::ResolveResult,
};

use super::{
    Attribute, Document, Element,
    strict::{Breaches, is_name},
};
use crate::base::prelude::*;

impl Document {
    pub fn from_bytes(origin: Origin, bytes: &[u8]) -> Result<Self, Diagnostic> {
        Self::parse(Source::decode(origin, bytes, stated_encoding(bytes))?)
    }

    pub fn parse(source: Arc<Source>) -> Result<Self, Diagnostic> {
        let mut parser =
            Parser { source: &source, open: Vec::new(), root: None, elements: 0, breaches: Breaches::new(&source) };
        let root = parser.run()?;
        let breaches = parser.breaches.found;
        Ok(Self { source, root, breaches })
    }
}

/// The encoding that the XML declaration states, which XML defines as UTF-8 when there is none.
pub(crate) fn stated_encoding(bytes: &[u8]) -> &'static Encoding {
    match quick_xml::Reader::from_reader(bytes).read_event() {
        // A declaration that can be read as ASCII is not in UTF-16, whatever it claims.
        Ok(Event::Decl(declaration)) => declaration.encoder().map_or(UTF_8, Encoding::output_encoding),
        _ => detect_encoding(bytes).map_or(UTF_8, |found| found.encoding()),
    }
}

struct Parser<'a> {
    source: &'a Arc<Source>,
    open: Vec<Element>,
    root: Option<Element>,
    elements: usize,
    breaches: Breaches<'a>,
}

impl Parser<'_> {
    fn run(&mut self) -> Result<Element, Diagnostic> {
        let source = self.source;
        // Decoding took off one byte order mark. quick-xml would skip a second, and count every position three bytes
        // short.
        if source.text.starts_with('\u{feff}') {
            return Err(self
                .malformed(0..3, "the file starts with two byte order marks")
                .help("save it again as UTF-8"));
        }
        let mut reader = NsReader::from_str(&source.text);
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event().map_err(|error| self.explain(&error, start, reader.error_position()))?;
            let span = start..reader.buffer_position() as usize;
            self.breaches.check(&event, span.clone(), !self.open.is_empty());
            match event {
                Event::Start(ref tag) | Event::Empty(ref tag) => {
                    let namespace = reader.resolver().resolve_element(tag.name()).0;
                    self.open_element(tag, namespace, span.clone())?;
                    if matches!(event, Event::Empty(_)) {
                        self.close_element(None, span.end);
                    }
                }
                Event::End(_) => self.close_element(Some(span.start), span.end),
                Event::Text(text) => self.add_text(&text.xml10_content(), span)?,
                Event::CData(text) => self.add_text(&text.xml10_content(), span)?,
                Event::GeneralRef(reference) => self.add_reference(&reference, span)?,
                Event::Decl(_) | Event::Comment(_) | Event::PI(_) | Event::DocType(_) => {}
                Event::Eof => break,
            }
        }
        if let Some(unclosed) = self.open.last() {
            let message = format!("`<{}>` is never closed", unclosed.name);
            return Err(self.malformed(unclosed.name_span.clone(), message));
        }
        self.root.take().ok_or_else(|| self.malformed(0..0, "the file holds no XML element"))
    }

    fn open_element(
        &mut self,
        tag: &BytesStart,
        namespace: ResolveResult,
        span: Range<usize>,
    ) -> Result<(), Diagnostic> {
        let name = tag.name().into_inner();
        let name_span = span.start + 1..span.start + 1 + name.len();
        self.elements += 1;
        if self.open.len() >= limits::NESTING {
            return Err(self.over_limit(name_span, limits::NESTING, "levels of nesting"));
        } else if self.elements > limits::ELEMENTS {
            return Err(self.over_limit(name_span, limits::ELEMENTS, "elements"));
        } else if self.root.is_some() {
            return Err(self.malformed(name_span, "a second top-level element; a file holds one"));
        } else if !is_name(name) {
            return Err(self.malformed(name_span, "a stray `<`").help("write `&lt;` for a less-than sign"));
        }
        self.breaches.check_name(name_span.clone());
        let namespace = match namespace {
            ResolveResult::Unbound => None,
            ResolveResult::Bound(uri) => Some(uri.0.trim().into()),
            ResolveResult::Unknown(_) => return Err(self.malformed(name_span, "this prefix is never declared")),
        };
        let attributes = self.attributes(tag, span.start + 1)?;
        let name = tag.local_name().into_inner().to_owned();
        self.open.push(Element { name, namespace, attributes, name_span, span, ..Element::default() });
        Ok(())
    }

    fn attributes(&mut self, tag: &BytesStart, tag_start: usize) -> Result<Vec<Attribute>, Diagnostic> {
        // quick-xml gives attributes no offsets, but it lends them out of the tag's own text.
        let span_of = |piece: &str| {
            let start = tag_start + (piece.as_ptr().addr() - tag.as_ptr().addr());
            start..start + piece.len()
        };
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|error| self.explain_attribute(&error, tag_start))?;
            let name = attribute.key.into_inner();
            let name_span = span_of(name);
            let value_span = span_of(&attribute.value);
            if attributes.len() >= limits::ATTRIBUTES {
                return Err(self.over_limit(name_span, limits::ATTRIBUTES, "attributes on one element"));
            } else if !is_name(name) {
                return Err(self.malformed(name_span, format!("{} is not an attribute name", quoted(name))));
            } else if attribute.value.contains('<') {
                return Err(self.malformed(value_span, "this value runs into a `<`; is a closing quote missing?"));
            }
            self.breaches.check_attribute(name_span.clone(), value_span.clone());
            let value = attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .map_err(|_| self.stray_ampersand(value_span.clone()))?;
            if attribute.key.as_namespace_binding().is_none() {
                let (name, value) = (name.to_owned(), value.trim().to_owned());
                attributes.push(Attribute { name, value, name_span, value_span });
            }
        }
        Ok(attributes)
    }

    fn close_element(&mut self, end_tag_start: Option<usize>, end: usize) {
        let Some(mut element) = self.open.pop() else { return };
        element.inner = end_tag_start.map(|inner_end| element.span.end..inner_end);
        element.span.end = end;
        element.text = element.text.trim().to_owned();
        // Every file's tree is kept, and most of these lists hold one item in room for four.
        element.attributes.shrink_to_fit();
        element.children.shrink_to_fit();
        element.text_spans.shrink_to_fit();
        match self.open.last_mut() {
            Some(parent) => parent.children.push(element),
            None => self.root = Some(element),
        }
    }

    fn add_text(&mut self, text: &str, span: Range<usize>) -> Result<(), Diagnostic> {
        let written = &self.source.text[span.clone()];
        let start = span.end - written.trim_start().len();
        let trimmed = start..start + written.trim().len();
        match self.open.last_mut() {
            Some(element) => {
                element.text.push_str(text);
                element.text_spans.extend(Some(trimmed).filter(|span| !span.is_empty()));
            }
            None if trimmed.is_empty() => {}
            None => return Err(self.malformed(trimmed, "text outside the top-level element")),
        }
        Ok(())
    }

    fn add_reference(&mut self, reference: &BytesRef, span: Range<usize>) -> Result<(), Diagnostic> {
        match (reference.resolve_char_ref(), resolve_predefined_entity(reference)) {
            (Ok(Some(character)), _) => self.add_text(character.encode_utf8(&mut [0; 4]), span),
            (_, Some(text)) => self.add_text(text, span),
            _ => Err(self.stray_ampersand(span)),
        }
    }

    fn explain(&self, error: &Error, event_start: usize, position: u64) -> Diagnostic {
        let position = (position as usize).max(event_start);
        let here = position..position + 1;
        match (error, self.open.last()) {
            (Error::IllFormed(IllFormedError::MismatchedEndTag { expected, found }), Some(open)) => {
                let line = self.source.at(open.name_span.clone()).line();
                let message = format!("`</{found}>` does not close `<{expected}>`, opened on line {line}");
                self.malformed(position..position + found.len() + 3, message)
                    .help(format!("add or correct `</{expected}>`"))
            }
            (Error::IllFormed(IllFormedError::UnclosedReference), _) => self.stray_ampersand(here),
            _ => self.malformed(here, error.to_string()),
        }
    }

    fn explain_attribute(&self, error: &AttrError, tag_start: usize) -> Diagnostic {
        let (offset, message) = match *error {
            AttrError::ExpectedEq(at) => (at, "expected `=` after an attribute's name; is a `>` or a quote missing?"),
            AttrError::ExpectedName(at) => (at, "this attribute has no name"),
            AttrError::ExpectedValue(at) => (at, "this attribute has no value"),
            AttrError::UnquotedValue(at) => (at, "an attribute's value needs quotes"),
            AttrError::ExpectedQuote(at, _) => (at, "a closing quote is missing"),
            AttrError::Duplicated(at, _) => (at, "this attribute is given twice"),
        };
        self.malformed(tag_start + offset..tag_start + offset + 1, message)
    }

    fn stray_ampersand(&self, span: Range<usize>) -> Diagnostic {
        self.malformed(span, "`&` starts no reference that XML knows").help("write `&amp;` for an ampersand")
    }

    fn malformed(&self, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::Malformed, &self.source.at(span), message)
    }

    fn over_limit(&self, span: Range<usize>, limit: usize, what: &str) -> Diagnostic {
        Diagnostic::new(Code::OverLimit, &self.source.at(span), format!("more than {limit} {what}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(bytes: &[u8]) -> Result<Document, Diagnostic> {
        Document::from_bytes(Origin::default(), bytes)
    }

    #[test]
    fn every_way_of_saving_reads_the_same_and_writes_back_the_same() {
        let text = "<?xml version='1.0' encoding='UTF-16'?>\r\n<a n='Café'>x</a>";
        let wide = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
        for bytes in [
            text.as_bytes().to_vec(),
            format!("\u{feff}{text}").into_bytes(),
            wide(&format!("\u{feff}{text}"), u16::to_le_bytes),
            wide(&format!("\u{feff}{text}"), u16::to_be_bytes),
            wide(text, u16::to_le_bytes),
            b"<?xml version='1.0' encoding='ISO-8859-1'?><!DOCTYPE a><a n='Caf\xe9'> <![CDATA[x]]> </a>".to_vec(),
        ] {
            let document = parse(&bytes).unwrap();
            assert_eq!((document.root.attributes[0].value.as_str(), document.root.text.as_str()), ("Café", "x"));
            assert_eq!(document.source.encode(), bytes);
        }
    }

    #[test]
    fn comments_and_references_inside_a_value_leave_it_whole() {
        assert_eq!(parse(b"<a> 1<!-- one -->&#50; &gt; 3 </a>").unwrap().root.text, "12 > 3");
    }

    #[test]
    fn each_mistake_is_placed_on_its_line() {
        for (text, line) in [
            ("<a>\n<b>\n</c></a>", 3),
            ("<a>\n<b>", 2),
            ("<a>\n\n<b x=1/></a>", 3),
            ("<a>\n<b x='1' x='2'/></a>", 2),
            ("<a>\nR&D</a>", 2),
            ("<a>\n1 < 2</a>", 2),
            ("<a/>\n<a/>", 2),
            ("<a>\n<b x=\"1/>\n<b x=\"2\"/></a>", 2),
            ("", 1),
        ] {
            let problem = parse(text.as_bytes()).unwrap_err();
            assert_eq!((problem.code, problem.line()), (Code::Malformed, line), "{text}: {problem}");
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        assert_eq!(parse("<a>".repeat(100_000).as_bytes()).unwrap_err().code, Code::OverLimit);
    }
}
