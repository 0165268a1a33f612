//! One row of the schema, and the constant functions that the tables of rows are written with.

use super::Types;
use crate::data::{naev::Eras, prelude::*};

/// An element, an attribute or a manifest's key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    /// An attribute's name starts with `@`.
    pub name: &'static str,
    pub value: Value,
    pub help: &'static str,
    pub unit: &'static str,
    /// The value when the field is absent, or words that describe it. Readers use it if it is a number.
    pub default: &'static str,
    pub range: Range,
    /// The eras that read the field.
    pub eras: Eras,
    /// The types of outfit that the field is read in.
    pub types: Types,
    needs: [Option<Need>; 5],
    pub repeats: bool,
    /// Whether the field still means something when it is empty, as an empty slot does.
    pub may_be_blank: bool,
    /// The name that other eras have for the very same field.
    pub other_name: Option<&'static str>,
    /// The eras that load the field but have no use for it, and the advice to give in them.
    pub deprecated: Option<(Eras, &'static str)>,
    /// The field's attributes and child elements, in every era.
    pub inside: &'static [Self],
    /// Whether only the game uses the field. Shakedown checks it, but no reader takes it or anything inside it.
    pub is_game_only: bool,
    /// Whether `upgrade` deletes the field once the game stops reading it. Otherwise the user is told of it.
    pub is_dropped: bool,
    /// The eras and types of outfit in which any other child is a ship stat.
    pub stats: &'static [(Eras, Types)],
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Value {
    /// An element that holds only other elements.
    Group,
    /// An element or an attribute whose presence is all that counts.
    Flag,
    Text,
    Lua,
    Number,
    Whole,
    /// `1` or `0`.
    Switch,
    Choice(&'static Choice),
    Name(Referent),
}

/// A fixed set of words.
#[derive(Debug)]
pub(crate) struct Choice {
    /// What one of the words is, for a message such as "is not a known class".
    pub what: &'static str,
    pub words: &'static [(Eras, &'static [&'static str])],
    pub any_case: bool,
    /// The code of the finding for any other word.
    pub code: Code,
}

impl Choice {
    pub const fn exact(what: &'static str, words: &'static [(Eras, &'static [&'static str])]) -> Self {
        Self { what, words, any_case: false, code: Code::UnknownValue }
    }

    pub fn words_in(&self, era: Era) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.words.iter().filter(move |(eras, _)| eras.contains(era)).flat_map(|(_, words)| words.iter().copied())
    }

    pub fn allows(&self, text: &str, era: Era) -> bool {
        self.words_in(era).any(|word| word == text || (self.any_case && word.eq_ignore_ascii_case(text)))
    }
}

/// The kind of thing that a name in a file refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Referent {
    Ship,
    Outfit,
    Vehicle,
    Effect,
    Trail,
    SlotProperty,
    Faction,
    Licence,
    DamageType,
    Spfx,
    System,
    Spob,
    /// A list of goods, which the game calls a tech group.
    List,
    Commodity,
    /// An item in a list of goods, which may be any of several kinds.
    Goods,
    Unidiff,
    Sound,
    /// A picture in this folder.
    Image(&'static str),
    /// A ship's sheet or model, which is found by a rule of its own.
    Body,
    Script,
    ShipScript,
}

impl Referent {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Outfit => "outfit",
            Self::Ship => "ship",
            Self::Vehicle => "vehicle",
            Self::Effect => "effect",
            Self::Trail => "trail",
            Self::SlotProperty => "slot property",
            Self::Faction => "faction",
            Self::Licence => "licence",
            Self::DamageType => "damage type",
            Self::Spfx => "special effect",
            Self::System => "system",
            Self::Spob => "planet or station",
            Self::List => "list of goods",
            Self::Commodity => "commodity",
            Self::Goods => "ship, outfit, commodity or list",
            Self::Unidiff => "unidiff",
            Self::Sound => "sound",
            Self::Image(_) => "image",
            Self::Body => "sheet or model",
            Self::Script | Self::ShipScript => "script",
        }
    }
}

/// The numbers that make sense in a field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Range {
    Any,
    NotNegative,
    Positive,
    Between(f64, f64),
}

impl Range {
    pub fn contains(self, value: f64) -> bool {
        match self {
            Self::Any => true,
            Self::NotNegative => value >= 0.0,
            Self::Positive => value > 0.0,
            Self::Between(least, most) => (least..=most).contains(&value),
        }
    }

    /// The range in words, to end a sentence that starts "it must be".
    pub fn rule(self) -> Option<String> {
        match self {
            Self::Any => None,
            Self::NotNegative => Some("0 or more".to_owned()),
            Self::Positive => Some("above 0".to_owned()),
            Self::Between(least, most) => Some(format!("from {least} to {most}")),
        }
    }
}

/// One case in which the game warns of a field that is absent or empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    pub eras: Eras,
    pub types: Types,
    pub when: When,
    /// Whether 0 is accepted. The game mostly takes 0 to mean that the number is absent.
    pub takes_zero: bool,
}

/// The files that a [`Need`] applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum When {
    Always,
    /// A turret, or a gun that swivels.
    Aims,
    /// A launcher or a round that is guided.
    Seeks,
    /// A weapon with no `shoot_dry`.
    Fires,
    /// An outfit that is no `template`.
    Sold,
    /// An outfit that is no `template`, and whose kind of slot has sizes.
    Sized,
    /// A ship with no `gfx_space`.
    NoSheetPath,
    /// A trail that inherits nothing.
    NoParent,
}

impl Field {
    pub(super) const fn new(name: &'static str, value: Value, help: &'static str) -> Self {
        Self {
            name,
            value,
            help,
            unit: "",
            default: "",
            range: Range::Any,
            eras: Eras::ALL,
            types: Types::ALL,
            needs: [None; 5],
            repeats: false,
            may_be_blank: false,
            other_name: None,
            deprecated: None,
            inside: &[],
            is_game_only: false,
            is_dropped: false,
            stats: &[],
        }
    }

    /// The name without any `@`.
    pub fn bare_name(&self) -> &'static str {
        self.name.trim_start_matches('@')
    }

    pub fn is_attribute(&self) -> bool {
        self.name.starts_with('@')
    }

    /// The advice for an era that still loads the field but has no use for it.
    pub fn deprecation(&self, era: Era) -> Option<&'static str> {
        self.deprecated.filter(|(eras, _)| eras.contains(era)).map(|(_, advice)| advice)
    }

    pub fn needs(&self) -> impl Iterator<Item = Need> {
        self.needs.into_iter().flatten()
    }

    pub(super) const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub(super) const fn during(self, eras: Eras) -> Self {
        Self { eras, ..self }
    }

    pub(super) const fn since(self, era: Era) -> Self {
        self.during(Eras::since(era))
    }

    pub(super) const fn until(self, era: Era) -> Self {
        self.during(Eras::until(era))
    }

    /// Limits the row to some types of outfit.
    pub(super) const fn of(self, types: Types) -> Self {
        Self { types, ..self }
    }

    /// Gives the row its default.
    pub(super) const fn or(self, default: &'static str) -> Self {
        Self { default, ..self }
    }

    pub(super) const fn within(self, range: Range) -> Self {
        Self { range, ..self }
    }

    pub(super) const fn repeated(self) -> Self {
        Self { repeats: true, ..self }
    }

    pub(super) const fn or_blank(self) -> Self {
        Self { may_be_blank: true, ..self }
    }

    pub(super) const fn also_called(self, name: &'static str) -> Self {
        Self { other_name: Some(name), ..self }
    }

    pub(super) const fn deprecated_in(self, eras: Eras, advice: &'static str) -> Self {
        Self { deprecated: Some((eras, advice)), ..self }
    }

    pub(super) const fn game_only(self) -> Self {
        Self { is_game_only: true, ..self }
    }

    pub(super) const fn dropped(self) -> Self {
        Self { is_dropped: true, ..self }
    }

    pub(super) const fn with(self, inside: &'static [Self]) -> Self {
        Self { inside, ..self }
    }

    pub(super) const fn with_stats(self, stats: &'static [(Eras, Types)]) -> Self {
        Self { stats, ..self }
    }

    pub(super) const fn required(self) -> Self {
        self.required_in(Eras::ALL)
    }

    pub(super) const fn required_in(self, eras: Eras) -> Self {
        self.required_when(When::Always, eras, Types::ALL)
    }

    pub(super) const fn required_of(self, types: Types, eras: Eras) -> Self {
        self.required_when(When::Always, eras, types)
    }

    pub(super) const fn required_when(self, when: When, eras: Eras, types: Types) -> Self {
        self.needing(Need { eras, types, when, takes_zero: false })
    }

    /// As [`Self::required_when`], but the value may be 0.
    pub(super) const fn stated_when(self, when: When, eras: Eras, types: Types) -> Self {
        self.needing(Need { eras, types, when, takes_zero: true })
    }

    const fn needing(mut self, need: Need) -> Self {
        let mut free = 0;
        while self.needs[free].is_some() {
            free += 1;
        }
        self.needs[free] = Some(need);
        self
    }
}

pub(super) const fn group(name: &'static str, help: &'static str, inside: &'static [Field]) -> Field {
    Field::new(name, Value::Group, help).with(inside)
}

pub(super) const fn flag(name: &'static str, help: &'static str) -> Field {
    Field::new(name, Value::Flag, help)
}

pub(super) const fn text(name: &'static str, help: &'static str) -> Field {
    Field::new(name, Value::Text, help)
}

pub(super) const fn lua(name: &'static str, help: &'static str) -> Field {
    Field::new(name, Value::Lua, help)
}

pub(super) const fn switch(name: &'static str, help: &'static str) -> Field {
    Field::new(name, Value::Switch, help)
}

/// A number of either sign.
pub(super) const fn number(name: &'static str, unit: &'static str, help: &'static str) -> Field {
    Field { unit, ..Field::new(name, Value::Number, help) }
}

/// A number that is not negative.
pub(super) const fn amount(name: &'static str, unit: &'static str, help: &'static str) -> Field {
    number(name, unit, help).within(Range::NotNegative)
}

/// A whole number that is not negative.
pub(super) const fn count(name: &'static str, unit: &'static str, help: &'static str) -> Field {
    Field { value: Value::Whole, ..amount(name, unit, help) }
}

pub(super) const fn choice(name: &'static str, choice: &'static Choice, help: &'static str) -> Field {
    Field::new(name, Value::Choice(choice), help)
}

pub(super) const fn name(name: &'static str, referent: Referent, help: &'static str) -> Field {
    Field::new(name, Value::Name(referent), help)
}
