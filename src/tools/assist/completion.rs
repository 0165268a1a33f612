//! Lists what may be typed at the cursor: elements, attributes, stats, fixed words and names.

use std::ops::Range;

use quick_xml::escape::{escape, partial_escape};

use super::{Question, cursor::Spot};
use crate::{
    data::naev::{Value, When},
    tools::prelude::*,
};

/// One completion.
pub(crate) struct Offer {
    pub label: String,
    pub kind: OfferKind,
    /// The text that the completion replaces.
    pub span: Range<usize>,
    /// The text to put before the cursor.
    pub text: String,
    /// The text that may go after the cursor, such as an end tag.
    pub closing: String,
    /// A few words of plain text to show beside the label.
    pub detail: Option<String>,
    /// The full description, in Markdown.
    pub help: Option<String>,
}

#[derive(Clone, Copy)]
pub(crate) enum OfferKind {
    Element,
    Attribute,
    Stat,
    Word,
    Name,
    Function,
    Module,
}

impl Offer {
    pub(super) fn plain(kind: OfferKind, label: &str, span: &Range<usize>) -> Self {
        let (label, text) = (label.to_owned(), label.to_owned());
        Self { label, kind, span: span.clone(), text, closing: String::new(), detail: None, help: None }
    }

    pub(super) fn of_field(kind: OfferKind, field: &Field, span: &Range<usize>) -> Self {
        let detail = (!field.unit.is_empty()).then(|| field.unit.to_owned());
        Self { detail, help: Some(field.describe()), ..Self::plain(kind, field.bare_name(), span) }
    }
}

/// How much of an element's tag is already there.
#[derive(Clone, Copy, PartialEq)]
enum Typed {
    Nothing,
    Bracket,
    AllButName,
}

impl Question<'_> {
    pub fn offers(&self) -> Vec<Offer> {
        if self.is_toml() { self.key_offers() } else { self.xml_offers().unwrap_or_default() }
    }

    fn xml_offers(&self) -> Option<Vec<Offer>> {
        let cursor = &self.cursor;
        Some(match cursor.spot.clone()? {
            Spot::StartName { tag } => {
                let own = &cursor.tags[tag];
                // Some editors add the `>` as soon as the `<` is typed.
                let is_bare =
                    cursor.text[own.name.end..].starts_with('>') && own.content.is_empty() && !own.has_end_tag;
                let is_written = !is_bare && (own.is_finished || !own.attributes.is_empty());
                let span = own.name.start..own.name.end + usize::from(is_bare);
                self.elements(own.parent, &span, if is_written { Typed::AllButName } else { Typed::Bracket })
            }
            Spot::EndName { tag, name } => {
                let mut offer = Offer::plain(OfferKind::Element, cursor.name(tag), &name);
                offer.text.extend((!cursor.text[name.end..].trim_start().starts_with('>')).then_some('>'));
                vec![offer]
            }
            Spot::AttributeName { tag, name } => self.attributes(tag, self.field(tag)?, &name),
            Spot::AttributeValue { tag, name, value } => self.values(tag, self.attribute_field(tag, &name)?, &value),
            Spot::Content { tag: Some(tag), text } if self.group_at(Some(tag)).is_some_and(|(at, _)| at != tag) => {
                self.values(tag, self.field(tag)?, &text)
            }
            // Nothing is offered straight after a `>`, or a list would pop up each time that a tag is closed.
            Spot::Content { .. } if cursor.text[..cursor.offset].ends_with('>') => Vec::new(),
            Spot::Content { tag, .. } => self.elements(tag, &cursor.word(), Typed::Nothing),
        })
    }

    /// The members of `field` that the era reads and has not deprecated.
    pub(super) fn members_in_use(&self, field: &Field) -> impl Iterator<Item = &'static Field> + use<> {
        let era = self.scope.era;
        field.members(self.scope).filter(move |member| member.deprecation(era).is_none())
    }

    fn elements(&self, parent: Option<usize>, span: &Range<usize>, typed: Typed) -> Vec<Offer> {
        let element = |field: &Field| {
            let offer = Offer::of_field(OfferKind::Element, field, span);
            let is_needed = |member: &&Field| {
                member.needs().any(|need| need.when == When::Always && self.scope.covers(need.eras, need.types))
            };
            let needed = field.members(self.scope).filter(|member| member.is_attribute()).filter(is_needed);
            tagged(offer, typed, needed.map(Field::bare_name).collect(), matches!(field.value, Value::Flag))
        };
        let Some((tag, group)) = self.group_at(parent) else { return vec![element(self.root)] };
        let siblings =
            self.cursor.tags.iter().filter(|other| other.parent == Some(tag) && other.name.start != span.start);
        let written: Vec<&str> = siblings.map(|other| self.cursor.get(&other.name)).collect();
        let fields = self.members_in_use(group).filter(|member| !member.is_attribute());
        let fields = fields.filter(|member| member.repeats || !written.contains(&member.name)).map(element);
        let stats = Stat::spellings().iter().filter(|stat| {
            let is_taken = written.contains(&stat.name) || group.member(stat.name, self.scope).is_some();
            group.holds_stats(self.scope) && stat.eras.contains(self.scope.era) && !is_taken
        });
        let stats = stats.map(|stat| {
            let offer = Offer { help: Some(stat.describe()), ..Offer::plain(OfferKind::Stat, stat.name, span) };
            tagged(offer, typed, Vec::new(), false)
        });
        fields.chain(stats).collect()
    }

    fn attributes(&self, tag: usize, element: &Field, span: &Range<usize>) -> Vec<Offer> {
        let written = &self.cursor.tags[tag].attributes;
        let has_value = written.iter().any(|(name, value)| name == span && value.is_some());
        let is_written =
            |field: &Field| written.iter().any(|(name, _)| name != span && self.cursor.get(name) == field.bare_name());
        let offer = |field: &Field| {
            let offer = Offer::of_field(OfferKind::Attribute, field, span);
            if has_value { offer } else { Offer { text: format!("{}=\"", offer.label), closing: "\"".into(), ..offer } }
        };
        self.members_in_use(element).filter(|member| member.is_attribute() && !is_written(member)).map(offer).collect()
    }

    fn values(&self, tag: usize, field: &Field, span: &Range<usize>) -> Vec<Offer> {
        let word = |word| Offer::plain(OfferKind::Word, word, span);
        let name = |(name, detail): (&str, _)| {
            let text = if field.is_attribute() { escape(name) } else { partial_escape(name) }.into_owned();
            Offer { text, detail, ..Offer::plain(OfferKind::Name, name, span) }
        };
        match field.value {
            Value::Switch => ["1", "0"].map(word).into(),
            Value::Choice(choice) => choice.words_in(self.scope.era).map(word).collect(),
            Value::Name(referent) => self.names(tag, referent).into_iter().map(name).collect(),
            _ => Vec::new(),
        }
    }
}

/// Completes the tags around an element's name. The cursor lands in the first of its `needed` attributes, or inside it.
fn tagged(offer: Offer, typed: Typed, needed: Vec<&str>, is_empty: bool) -> Offer {
    let name = &offer.label;
    let (text, closing) = match needed.split_first() {
        _ if typed == Typed::AllButName => return offer,
        Some((first, rest)) => {
            let rest: String = rest.iter().map(|attribute| format!(" {attribute}=\"\"")).collect();
            (format!("{name} {first}=\""), format!("\"{rest}></{name}>"))
        }
        None if is_empty => (format!("{name}/>"), String::new()),
        None => (format!("{name}>"), format!("</{name}>")),
    };
    Offer { text: if typed == Typed::Nothing { format!("<{text}") } else { text }, closing, ..offer }
}
