//! Typed reading of a [`Document`] that carries on past mistakes and notes each one.

use std::{cell::RefCell, collections::HashSet, ops::Range};

use super::{Document, Element, number};
use crate::base::{
    diagnostic::{At, Code, Diagnostic, Location, did_you_mean, quoted, unknown_value},
    limits,
};

/// Collects the findings of one pass over a document.
pub(crate) struct Reader<'a> {
    document: &'a Document,
    findings: RefCell<Vec<Diagnostic>>,
}

impl<'a> Reader<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, findings: RefCell::default() }
    }

    pub fn root(&self) -> Node<'_> {
        Node { element: &self.document.root, reader: self }
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        self.findings.into_inner()
    }
}

/// An element being read.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub element: &'a Element,
    reader: &'a Reader<'a>,
}

impl<'a> Node<'a> {
    pub fn name(self) -> &'a str {
        &self.element.name
    }

    pub fn root(self) -> Self {
        self.reader.root()
    }

    pub fn place(self, span: Range<usize>) -> Location {
        self.reader.document.source.at(span)
    }

    pub fn at_name(self) -> Location {
        self.place(self.element.name_span.clone())
    }

    pub fn at_whole(self) -> Location {
        self.place(self.element.span.clone())
    }

    /// A value that is read twice is reported once.
    pub fn report(self, finding: Diagnostic) {
        let is_same = |earlier: &Diagnostic| earlier.at.span == finding.at.span && earlier.message == finding.message;
        if !self.has_enough_findings() && !self.reader.findings.borrow().iter().any(is_same) {
            self.reader.findings.borrow_mut().push(finding);
        }
    }

    fn has_enough_findings(self) -> bool {
        self.reader.findings.borrow().len() >= limits::FINDINGS
    }

    /// Every child, with nothing checked.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.element.children.iter().map(move |element| Self { element, ..self })
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.element.child(name).map(|element| Self { element, ..self })
    }

    /// The children that `known` names, under their proper spelling. Reports the others, and any
    /// repeat of a name that is not in `repeatable`.
    pub fn known_children(self, known: &[&'static str], repeatable: &[&str]) -> Vec<(&'static str, Self)> {
        let mut seen = HashSet::new();
        let mut found = Vec::new();
        for child in self.children() {
            let Some(name) = child.spelling(known.iter().copied()) else {
                child.report_unknown(Code::UnknownElement, self.name(), known.iter().copied());
                continue;
            };
            if !seen.insert(name) && !repeatable.contains(&name) {
                child.report_repeat();
            }
            found.push((name, child));
        }
        found
    }

    /// Which of `known` this element is, reporting a difference in letter case.
    pub fn spelling(self, known: impl Iterator<Item = &'static str> + Clone) -> Option<&'static str> {
        self.match_name(self.name(), self.element.name_span.clone(), known)
    }

    fn match_name(
        self,
        name: &str,
        span: Range<usize>,
        mut known: impl Iterator<Item = &'static str> + Clone,
    ) -> Option<&'static str> {
        known.clone().find(|known| *known == name).or_else(|| {
            let proper = known.find(|known| known.eq_ignore_ascii_case(name))?;
            let message = format!("`{name}` is in the wrong letter case");
            self.report(
                Diagnostic::new(Code::LetterCase, &self.place(span), message).help(format!("write `{proper}`")),
            );
            Some(proper)
        })
    }

    pub fn report_unknown<'k>(self, code: Code, parent: &str, known: impl IntoIterator<Item = &'k str>) {
        if !self.has_enough_findings() {
            let message = format!("{} means nothing inside `<{parent}>`", quoted(self.name()));
            self.report(Diagnostic::new(code, &self.at_name(), message).help(did_you_mean(self.name(), known)));
        }
    }

    pub fn report_repeat(self) {
        let message = format!("`<{}>` is given more than once", self.name());
        self.report(Diagnostic::new(Code::Repeated, &self.at_name(), message).advise("keep one"));
    }

    /// Reports every attribute that `known` does not name.
    pub fn allow_attributes(self, known: &[&'static str]) -> Self {
        // A prefixed attribute, such as a schema's location, belongs to another vocabulary.
        for attribute in self.element.attributes.iter().filter(|attribute| !attribute.name.contains(':')) {
            if self.match_name(&attribute.name, attribute.name_span.clone(), known.iter().copied()).is_none() {
                let message = format!("`<{}>` has no attribute {}", self.name(), quoted(&attribute.name));
                let finding =
                    Diagnostic::new(Code::UnknownAttribute, &self.place(attribute.name_span.clone()), message);
                self.report(finding.help(did_you_mean(&attribute.name, known.iter().copied())));
            }
        }
        self
    }

    pub fn text(self) -> At<String> {
        At { value: self.element.text.clone(), at: self.place(self.element.value_span()) }
    }

    /// The text, unless there is none.
    pub fn some_text(self) -> Option<At<String>> {
        Some(self.text()).filter(|text| !text.is_empty())
    }

    pub fn attribute(self, name: &str) -> Option<At<String>> {
        let attribute = self.element.attribute(name)?;
        // An empty value has no width to point at, so point at the whole attribute.
        let span = match attribute.value_span.clone() {
            empty if empty.is_empty() => attribute.name_span.start..empty.end + 1,
            span => span,
        };
        Some(At { value: attribute.value.clone(), at: self.place(span) })
    }

    /// An attribute, unless it is absent or empty.
    pub fn some_attribute(self, name: &str) -> Option<At<String>> {
        self.attribute(name).filter(|text| !text.is_empty())
    }

    /// Reads `text` as a number, which must be `whole` if so.
    pub fn to_number(self, text: At<String>, whole: bool) -> At<f64> {
        let (value, finding) = number::read(&text, whole, &text.at);
        if let Some(finding) = finding {
            self.report(finding);
        }
        At { value, at: text.at }
    }

    pub fn number(self) -> At<f64> {
        self.to_number(self.text(), false)
    }

    pub fn number_attribute(self, name: &str) -> Option<At<f64>> {
        self.attribute(name).map(|text| self.to_number(text, false))
    }

    pub fn whole_attribute(self, name: &str) -> Option<At<f64>> {
        self.attribute(name).map(|text| self.to_number(text, true))
    }

    /// An attribute written `1` or `0`.
    pub fn flag_attribute(self, name: &str) -> Option<bool> {
        self.whole_attribute(name).map(|flag| flag.value != 0.0)
    }

    /// The option that `text` names in any letter case, or a report that it is no `what`.
    pub fn choose<'o, T>(
        self,
        text: &At<String>,
        what: &str,
        options: impl IntoIterator<Item = (&'o str, T)>,
    ) -> Option<T> {
        let mut names = Vec::new();
        for (name, option) in options {
            if name.eq_ignore_ascii_case(text) {
                return Some(option);
            }
            names.push(name);
        }
        self.report(unknown_value(text, what, names));
        None
    }
}
