//! One XML file as it is being upgraded: a small edit at a time, each to the text that the last one left.

use std::sync::Arc;

use crate::{
    base::{
        diagnostic::{Diagnostic, Source, Splice, rounded},
        xml::{Document, Element, edit::text_element},
    },
    data::naev::Era,
};

pub(super) struct Page {
    pub document: Document,
    pub from: Era,
    pub to: Era,
    /// Whether the file may be written for an earlier era than `to`.
    is_behind: bool,
    /// What needs a person, and the text to point at once the edits are done.
    tasks: Vec<(String, String)>,
    failure: Option<Diagnostic>,
}

/// The names that lead from the top-level element down to another.
pub(super) type Route<'a> = &'a [&'a str];

fn find<'a>(root: &'a Element, route: Route) -> Option<&'a Element> {
    route.iter().try_fold(root, |parent, name| parent.child(name))
}

impl Page {
    pub fn new(document: Document, from: Era, to: Era, is_behind: bool) -> Self {
        Self { document, from, to, is_behind, tasks: Vec::new(), failure: None }
    }

    pub fn root(&self) -> &Element {
        &self.document.root
    }

    /// Whether this step is the one into `era`.
    pub fn enters(&self, era: Era) -> bool {
        self.from < era && era <= self.to
    }

    /// Whether its author has yet to meet what `era` changed.
    pub fn is_new_to(&self, era: Era) -> bool {
        self.enters(era) && self.is_behind
    }

    pub fn get(&self, route: Route) -> Option<&Element> {
        find(self.root(), route)
    }

    pub fn text(&self, route: Route) -> Option<String> {
        self.get(route).map(|element| element.text.clone())
    }

    pub fn number(&self, route: Route) -> Option<f64> {
        self.get(route)?.text.parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub fn splice(&mut self, splices: Vec<Splice>) {
        if !splices.is_empty() {
            let source = &self.document.source;
            match Document::parse(source.rewritten(source.origin.clone(), self.document.spliced(splices))) {
                Ok(document) => self.document = document,
                Err(failure) => self.failure = Some(failure),
            }
        }
    }

    /// Edits the element at `route`, if there is one.
    pub fn edit(&mut self, route: Route, edit: impl FnOnce(&Document, &Element) -> Vec<Splice>) {
        self.splice(self.get(route).map(|element| edit(&self.document, element)).unwrap_or_default());
    }

    pub fn set(&mut self, route: Route, text: &str) {
        self.edit(route, |document, element| document.set_text(element, text));
    }

    pub fn set_attribute(&mut self, route: Route, name: &str, value: &str) {
        self.edit(route, |document, element| document.set_attribute(element, name, value));
    }

    pub fn rename(&mut self, route: Route, name: &str) {
        self.edit(route, |document, element| document.rename(element, name));
    }

    pub fn remove(&mut self, route: Route) {
        self.edit(route, Document::remove);
    }

    pub fn append(&mut self, route: Route, xml: &str) {
        self.edit(route, |document, parent| document.append(parent, &document.with_own_line_endings(xml)));
    }

    /// Sets the child `name` of the element at `parent`, adding it if it is not there.
    pub fn put(&mut self, parent: Route, name: &str, number: f64) {
        let (route, text) = ([parent, &[name]].concat(), rounded(number, 4));
        if self.get(&route).is_some() {
            self.set(&route, &text)
        } else {
            self.append(parent, &text_element(name, &text))
        }
    }

    /// Leaves a task for a person, at the first place where the finished file says `near`.
    pub fn ask(&mut self, near: &str, what: impl Into<String>) {
        self.tasks.push((near.to_owned(), what.into()));
    }

    /// The new text, and the tasks.
    pub fn finish(self) -> Result<(Arc<Source>, Vec<(String, String)>), Diagnostic> {
        self.failure.map_or(Ok((self.document.source, self.tasks)), Err)
    }
}
