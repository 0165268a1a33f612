//! Joins the cursor in one file to the schema, to say what the tags around it mean.

use std::{borrow::Cow, ops::Range};

use super::cursor::{Cursor, Spot};
use crate::{
    data::naev::{Kind, PLUGIN_TOML, PLUGIN_XML, Value},
    tools::prelude::*,
};

/// A request for help at one place in one file. Completion, hover and go-to-definition are its methods.
pub(crate) struct Question<'a> {
    pub(super) catalogue: &'a Catalogue,
    pub(super) origin: Origin,
    pub(super) cursor: Cursor<'a>,
    pub(super) scope: Scope,
    /// The schema's row for the file's top-level element.
    pub(super) root: &'static Field,
}

/// What the schema makes of an element or an attribute.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Field(&'static Field),
    Stat(Spelling),
}

/// The element or attribute that the cursor is on.
pub(super) struct Target<'a> {
    pub tag: usize,
    pub meaning: Meaning,
    /// The piece under the cursor, which is either the name or the value.
    pub span: Range<usize>,
    pub value: Cow<'a, str>,
}

impl<'a> Question<'a> {
    /// `None` if the schema does not cover files such as the one at `origin`. `text` need not be well formed.
    pub fn new(catalogue: &'a Catalogue, origin: Origin, text: &'a str, offset: usize) -> Option<Self> {
        let root = match origin.path.as_str() {
            "plugin.xml" => &PLUGIN_XML,
            "plugin.toml" => &PLUGIN_TOML,
            path => Field::root(Kind::of(path).filter(|kind| kind.is_xml())?.element())?,
        };
        let cursor = Cursor::at(text, offset);
        let outfit_type = cursor.find("specific").and_then(|specific| cursor.attribute(specific, "type"));
        let scope = Scope::new(catalogue.era_of(&origin), outfit_type.as_deref());
        Some(Self { catalogue, origin, cursor, scope, root })
    }

    pub(super) fn is_toml(&self) -> bool {
        self.root.name == PLUGIN_TOML.name
    }

    /// The innermost group that `tag` is or lies in. Only groups have children, so any other enclosing tag is just
    /// unclosed.
    pub(super) fn group_at(&self, tag: Option<usize>) -> Option<(usize, &'static Field)> {
        let path = tag.map(|tag| self.cursor.path(tag)).unwrap_or_default();
        path.into_iter().fold(None, |outer, tag| match self.meaning_in(outer.map(|(_, group)| group), tag) {
            Some(Meaning::Field(field)) if matches!(field.value, Value::Group) => Some((tag, field)),
            _ => outer,
        })
    }

    pub(super) fn meaning(&self, tag: usize) -> Option<Meaning> {
        self.meaning_in(self.group_at(self.cursor.tags[tag].parent).map(|(_, group)| group), tag)
    }

    fn meaning_in(&self, group: Option<&Field>, tag: usize) -> Option<Meaning> {
        let name = self.cursor.name(tag);
        let Some(group) = group else {
            return name.eq_ignore_ascii_case(self.root.name).then_some(Meaning::Field(self.root));
        };
        let stat = || Spelling::named(name).filter(|_| group.holds_stats(self.scope)).map(Meaning::Stat);
        let of_other_eras = || group.member_of_other_eras(name, self.scope).map(Meaning::Field);
        group.member(name, self.scope).map(Meaning::Field).or_else(stat).or_else(of_other_eras)
    }

    pub(super) fn field(&self, tag: usize) -> Option<&'static Field> {
        if let Meaning::Field(field) = self.meaning(tag)? { Some(field) } else { None }
    }

    pub(super) fn attribute_field(&self, tag: usize, name: &Range<usize>) -> Option<&'static Field> {
        let (element, name) = (self.field(tag)?, format!("@{}", self.cursor.get(name)));
        element.member(&name, self.scope).or_else(|| element.member_of_other_eras(&name, self.scope))
    }

    pub(super) fn target(&self) -> Option<Target<'a>> {
        let cursor = &self.cursor;
        let element = |tag: usize, span| {
            Some(Target { tag, meaning: self.meaning(tag)?, span, value: cursor.value(&cursor.tags[tag].content) })
        };
        let attribute = |tag, name: &Range<usize>, span| {
            let meaning = Meaning::Field(self.attribute_field(tag, name)?);
            Some(Target { tag, meaning, span, value: cursor.attribute(tag, cursor.get(name)).unwrap_or_default() })
        };
        match cursor.spot.clone()? {
            Spot::StartName { tag } => element(tag, cursor.tags[tag].name.clone()),
            Spot::EndName { tag, name } => element(tag, name),
            Spot::AttributeName { tag, name } => attribute(tag, &name, name.clone()),
            Spot::AttributeValue { tag, name, value } => attribute(tag, &name, value),
            Spot::Content { text, .. } if text.is_empty() => None,
            Spot::Content { tag, text } => Some(Target { value: cursor.value(&text), ..element(tag?, text)? }),
        }
    }

    /// The file's ship with all that it inherits, as it was when the file was last well formed.
    pub(super) fn ship(&self) -> Option<Arc<Ship>> {
        let own = self.catalogue.file(&self.origin.path)?.ship()?;
        Some(self.catalogue.definitions.inherited(own, &mut Vec::new()))
    }
}

impl Target<'_> {
    /// The kind of thing that the value names, if it is a name.
    pub fn referent(&self) -> Option<Referent> {
        match self.meaning {
            Meaning::Field(Field { value: Value::Name(referent), .. }) => Some(*referent),
            _ => None,
        }
    }
}
