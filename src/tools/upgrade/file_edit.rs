//! One XML file during one step of an upgrade. It is parsed again after each small edit, so edits never overlap.

use super::Remark;
use crate::tools::prelude::*;

pub(super) struct FileEdit {
    pub document: Arc<Document>,
    pub from: Era,
    pub to: Era,
    /// Whether the file may be written for an earlier era than `to`.
    pub is_behind: bool,
    pub tasks: Vec<Remark>,
    /// Why an edit left text that does not parse, if one did.
    pub failure: Option<Diagnostic>,
}

impl FileEdit {
    pub fn root(&self) -> &Element {
        &self.document.root
    }

    /// Whether this step is the one into `era`.
    pub fn enters(&self, era: Era) -> bool {
        self.from < era && era <= self.to
    }

    /// Whether this step enters `era` with a file that may predate it, so that its author should hear what changed.
    pub fn is_new_to(&self, era: Era) -> bool {
        self.enters(era) && self.is_behind
    }

    /// The route along `path`. Like a reader, an upgrade may name only fields that the schema describes.
    fn route(&self, path: &str) -> Route {
        if let Some(root) = Field::root(&self.root().name) {
            root.at(path, Scope::of(self.root(), self.to).outfit_type);
        }
        Route::of(path)
    }

    pub fn get(&self, path: &str) -> Option<&Element> {
        self.route(path).element(self.root())
    }

    /// The text of the element or attribute at `path`.
    pub fn text(&self, path: &str) -> Option<String> {
        self.route(path).value(self.root()).map(str::to_owned)
    }

    pub fn number(&self, path: &str) -> Option<f64> {
        number::exact(&self.text(path)?)
    }

    pub fn splice(&mut self, splices: Vec<Splice>) {
        if !splices.is_empty() {
            match Document::parse(self.document.source.spliced(splices)) {
                Ok(document) => self.document = document.into(),
                Err(failure) => self.failure = Some(failure),
            }
        }
    }

    /// Makes the splices that `change` gives for the element at `path`, if there is one.
    pub fn apply(&mut self, path: &str, change: impl FnOnce(&Document, &Element) -> Vec<Splice>) {
        self.splice(self.get(path).map(|element| change(&self.document, element)).unwrap_or_default());
    }

    /// Sets an element's text, or sets or adds an attribute.
    pub fn set(&mut self, path: &str, text: &str) {
        self.apply(path, |document, element| match &Route::of(path).attribute {
            Some(name) => document.set_attribute(element, name, text),
            None => document.set_text(element, text),
        });
    }

    pub fn rename(&mut self, path: &str, name: &str) {
        self.apply(path, |document, element| document.rename(element, name));
    }

    pub fn remove(&mut self, path: &str) {
        self.apply(path, Document::remove);
    }

    pub fn append(&mut self, path: &str, xml: &str) {
        self.apply(path, |document, parent| document.append(parent, &document.with_own_line_endings(xml)));
    }

    /// Leaves a task for a person, at the first place where the finished file says `near`.
    pub fn leave_task(&mut self, near: &str, what: impl Into<String>) {
        let path = self.document.source.origin.path.clone();
        self.tasks.push(Remark { path, near: near.to_owned(), what: what.into() });
    }
}
