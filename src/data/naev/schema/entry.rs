//! Reading a file through the schema, which supplies each field's other name, kind of number and default.

use super::{Field, Scope, Types, Value};
use crate::{
    base::{diagnostic::At, xml::Node},
    data::naev::{Era, StatTerm},
};

/// An element or an attribute that the schema describes, and that one file may or may not have.
///
/// The fields of every era are found, in any letter case. It is for `check` to say which ones the game would skip.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub field: &'static Field,
    /// The element, or for an attribute the element that has it. `None` if the file leaves the field out.
    pub node: Option<Node<'a>>,
    pub outfit_type: Types,
}

impl<'a> Entry<'a> {
    /// The entry of a top-level element, which `field` describes.
    pub fn new(field: &'static Field, node: Node<'a>) -> Self {
        Self { field, node: Some(node), outfit_type: Scope::of(node.element, Era::LATEST).outfit_type }
    }

    /// The entry of a top-level element, if the schema describes that kind of file in full.
    pub fn root(node: Node<'a>) -> Option<Self> {
        Some(Self::new(Field::root(node.name())?, node))
    }

    /// The entry at a `path` such as `slot/@prop`. Panics if the schema has no such field.
    pub fn get(self, path: &str) -> Self {
        path.split('/').fold(self, |parent, name| {
            let field = parent.field.at(name, self.outfit_type);
            let node = parent.node.and_then(|node| match name.strip_prefix('@') {
                Some(attribute) => node.element.attribute(attribute).map(|_| node),
                None => node.child(name).or_else(|| node.child(field.other_name?)),
            });
            Self { field, node, ..self }
        })
    }

    /// The child elements that the schema describes, in the order that they are written.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.into_iter().flat_map(Node::children).filter_map(move |node| {
            let name = self.field.inside.iter().find(|row| node.element.is(row.name))?.name;
            Some(Self { field: self.field.at(name, self.outfit_type), node: Some(node), ..self })
        })
    }

    /// The children that are ship stats. A name such as `speed` is no stat in an outfit whose type has that field.
    pub fn stats(self) -> Vec<StatTerm> {
        let own_fields = || self.field.inside.iter().filter(|row| row.types.meets(self.outfit_type));
        let children = self.node.into_iter().flat_map(Node::children);
        children.filter(|node| !own_fields().any(|row| node.element.is(row.name))).filter_map(StatTerm::read).collect()
    }

    pub fn is_written(self) -> bool {
        self.node.is_some()
    }

    /// This entry if the file has it, and otherwise `other`.
    pub fn or(self, other: Self) -> Self {
        if self.is_written() { self } else { other }
    }

    /// The text as it is written, which may be empty.
    pub fn text(self) -> Option<At<String>> {
        let node = self.node?;
        if self.field.is_attribute() { node.attribute(self.field.bare_name()) } else { Some(node.text()) }
    }

    /// The text, unless it is absent or empty.
    pub fn some_text(self) -> Option<At<String>> {
        self.text().filter(|text| !text.is_empty())
    }

    /// The text without its place in the file.
    pub fn string(self) -> Option<String> {
        self.text().map(|text| text.value)
    }

    /// The number that is written, as the game reads it. Any mistake in it is reported.
    pub fn written_number(self) -> Option<At<f64>> {
        let is_whole = matches!(self.field.value, Value::Whole | Value::Switch);
        Some(self.node?.to_number(self.text()?, is_whole))
    }

    /// [`Self::written_number`] without its place in the file.
    pub fn some_number(self) -> Option<f64> {
        self.written_number().map(|number| number.value)
    }

    /// The number that is written, or else the schema's default, or else 0.
    pub fn number(self) -> f64 {
        self.some_number().unwrap_or_else(|| self.field.default.parse().unwrap_or(0.0))
    }

    /// A `1` or a `0`, if it is written.
    pub fn switch(self) -> Option<bool> {
        self.some_number().map(|number| number != 0.0)
    }
}
