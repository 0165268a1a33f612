//! Finds the names in XML, by walking it beside its rows in the schema.

use std::ops::Range;

use super::{FileNames, Mention, Quoting, Thing, mention::Within};
use crate::data::{
    naev::{Eras, Scope, Types, Value},
    prelude::*,
};

impl FileNames {
    /// Adds the names in each entry of `document` that `row` describes. Such an entry defines a thing of this `kind`.
    pub(super) fn add_entries(
        &mut self,
        document: &Document,
        row: &'static Field,
        kind: Option<Referent>,
        scope_of: impl Fn(&Element) -> Scope,
    ) {
        let source = &document.source;
        for entry in document.entries(row) {
            let defined = kind.zip(name_of(entry, source));
            let owner = defined.as_ref().map(|(kind, name)| Arc::new(Thing::new(*kind, name)));
            self.defines.extend(defined.map(|(kind, name)| Mention::new(kind, name, Quoting::Xml, "name")));
            if let Some(licence) = Route::of("specific/provides").element(entry) {
                let name = At { value: licence.text.clone(), at: source.at(licence.value_span()) };
                self.defines.push(Mention::new(Referent::Licence, name, Quoting::Xml, "provides"));
            }
            Walk { names: self, source, scope: scope_of(entry), owner }.element(entry, row, Eras::ALL);
        }
    }

    /// Adds the names in an `element` of `source` that defines nothing.
    pub(super) fn add_element(&mut self, source: &Arc<Source>, element: &Element, row: &'static Field) {
        Walk { names: self, source, scope: Scope::new(Era::LATEST, None), owner: None }.element(
            element,
            row,
            Eras::ALL,
        );
    }
}

impl Document {
    /// The elements that `row` describes: the root, or in a file that lists several, its children.
    pub(crate) fn entries(&self, row: &Field) -> Vec<&Element> {
        let is_one = |element: &&Element| element.is(row.name) || row.other_name.is_some_and(|name| element.is(name));
        if is_one(&&self.root) { vec![&self.root] } else { self.root.children.iter().filter(is_one).collect() }
    }
}

/// Older factions and commodities give their name in an element.
fn name_of(entry: &Element, source: &Arc<Source>) -> Option<At<String>> {
    let of_attribute = entry.attribute("name").map(|name| (&name.value, name.value_span.clone()));
    let (value, span) = of_attribute.or_else(|| entry.child("name").map(|name| (&name.text, name.value_span())))?;
    Some(At { value: value.clone(), at: source.at(span) })
}

struct Walk<'a> {
    names: &'a mut FileNames,
    source: &'a Arc<Source>,
    scope: Scope,
    owner: Option<Arc<Thing>>,
}

impl Walk<'_> {
    /// `eras` are those that read `element`.
    fn element(&mut self, element: &Element, row: &'static Field, eras: Eras) {
        // A picture with a `type` is drawn by a shader, and an outfit of no known type has no fields.
        let is_shader = matches!(row.value, Value::Name(Referent::Image(_))) && element.attribute("type").is_some();
        if is_shader || (row.name == "specific" && self.scope.outfit_type == Types::ALL) {
            return;
        }
        self.value(&element.text, element.value_span(), row, eras);
        for attribute in &element.attributes {
            if let Some((member, own)) = self.member(row, &format!("@{}", attribute.name)) {
                self.value(&attribute.value, attribute.value_span.clone(), member, eras.within(own));
            }
        }
        for child in &element.children {
            if let Some((member, own)) = self.member(row, &child.name) {
                self.element(child, member, eras.within(own));
            }
        }
    }

    /// The row of any era and letter case for `name` in `parent`, and the eras that have it under some spelling.
    fn member(&self, parent: &'static Field, name: &str) -> Option<(&'static Field, Eras)> {
        let of_type = || parent.inside.iter().filter(|row| row.types.meets(self.scope.outfit_type));
        let in_any_case = || of_type().find(|row| row.name.eq_ignore_ascii_case(name));
        let row = parent.member(name, self.scope).or_else(in_any_case)?;
        let twins = of_type().filter(|twin| Some(twin.name) == row.other_name);
        Some((row, twins.fold(row.eras, |eras, twin| eras.and(twin.eras))))
    }

    fn value(&mut self, text: &str, span: Range<usize>, row: &'static Field, eras: Eras) {
        let (referent, value, quoting) = match row.value {
            Value::Lua if !text.is_empty() => {
                let within = if row.is_attribute() { Within::Attribute } else { Within::Element };
                return self.names.add_lua(self.source, &span, within, self.owner.as_ref());
            }
            Value::Name(referent) if !text.is_empty() => (referent, text, Quoting::Xml),
            Value::Name(referent) if row.may_be_blank && !row.default.is_empty() => {
                (referent, row.default, Quoting::Implied)
            }
            _ => return,
        };
        let name = At { value: value.to_owned(), at: self.source.at(span) };
        let owner = self.owner.clone();
        self.names.mentions.push(Mention { eras, owner, ..Mention::new(referent, name, quoting, row.bare_name()) });
    }
}
