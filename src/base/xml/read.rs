//! Reads text and numbers from a [`Document`], carrying on past mistakes and noting each one.

use std::{cell::RefCell, ops::Range};

use super::{Attribute, Document, Element, number};
use crate::base::prelude::*;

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

/// An element, with the reader that takes any findings about it.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub element: &'a Element,
    reader: &'a Reader<'a>,
}

impl<'a> Node<'a> {
    pub fn name(self) -> &'a str {
        &self.element.name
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

    /// Notes a finding. The same one is not noted twice, since a value may be read twice.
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
            let Some(&name) = known.iter().find(|name| child.element.is(name)) else {
                if !self.has_enough_findings() {
                    let message = format!("{} means nothing inside `<{}>`", quoted(child.name()), self.name());
                    let finding = Diagnostic::new(Code::UnknownElement, &child.at_name(), message);
                    let write = |right: &str| child.renamed_among(self, right);
                    self.report(finding.suggesting(child.name(), known.iter().copied(), write));
                }
                continue;
            };
            if name != child.name() {
                self.report(child.in_wrong_case(name));
            }
            if !seen.insert(name) && !repeatable.contains(&name) {
                self.report(child.repeated());
            }
            found.push((name, child));
        }
        found
    }

    /// Reports every attribute that `known` does not name.
    pub fn allow_attributes(self, known: &[&'static str]) -> Self {
        // A prefixed attribute, such as a schema's location, belongs to another vocabulary.
        for attribute in self.element.attributes.iter().filter(|attribute| !attribute.name.contains(':')) {
            match known.iter().find(|name| name.eq_ignore_ascii_case(&attribute.name)) {
                Some(name) if *name == attribute.name => {}
                Some(name) => self.report(self.attribute_in_wrong_case(attribute, name)),
                None => self.report(self.unknown_attribute(attribute, known.iter().copied())),
            }
        }
        self
    }

    /// The splices that rename this element, or none if `parent` already has a child of that name.
    pub fn renamed_among(self, parent: Self, name: &str) -> Vec<Splice> {
        let is_taken = parent.children().any(|sibling| sibling.name() == name);
        if is_taken { Vec::new() } else { self.reader.document.rename(self.element, name) }
    }

    pub fn in_wrong_case(self, proper: &str) -> Diagnostic {
        wrong_case(&self.at_name(), proper).fixed_by(proper, self.reader.document.rename(self.element, proper))
    }

    pub fn repeated(self) -> Diagnostic {
        let message = format!("`<{}>` is given more than once", self.name());
        Diagnostic::new(Code::Repeated, &self.at_name(), message).help("keep one")
    }

    pub fn attribute_in_wrong_case(self, attribute: &Attribute, proper: &str) -> Diagnostic {
        wrong_case(&self.place(attribute.name_span.clone()), proper).fixed_by(proper, self.renamed(attribute, proper))
    }

    pub fn unknown_attribute<'k>(self, attribute: &Attribute, known: impl Iterator<Item = &'k str>) -> Diagnostic {
        let message = format!("`<{}>` has no attribute {}", self.name(), quoted(&attribute.name));
        let finding = Diagnostic::new(Code::UnknownAttribute, &self.place(attribute.name_span.clone()), message);
        finding.suggesting(&attribute.name, known, |right| self.renamed(attribute, right))
    }

    /// The splice that renames an attribute, or none if another already has that name.
    fn renamed(self, attribute: &Attribute, name: &str) -> Vec<Splice> {
        let is_taken = self.element.attributes.iter().any(|other| other.name == name);
        if is_taken { Vec::new() } else { vec![Splice::new(attribute.name_span.clone(), name)] }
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

    /// Reads `text` as a number, or with `whole` as a whole number, and reports any mistake in it.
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
}

fn wrong_case(at: &Location, proper: &str) -> Diagnostic {
    Diagnostic::new(Code::LetterCase, at, format!("`{}` is in the wrong letter case", at.text()))
        .help(format!("write `{proper}`"))
}
