//! Holds the schema to itself, and the readers to the schema.

use std::ops::Range;

use super::{types::TYPE_NAMES, *};
use crate::data::{
    naev::{Definition, Kind},
    prelude::*,
};

/// A path for each kind of XML file.
#[rustfmt::skip]
const XML_FILES: [&str; 8] = [
    "ships/a.xml", "outfits/a.xml", "slots.xml", "trails.xml", "effects/a.xml", "faction.xml", "damagetype.xml",
    "plugin.xml",
];

fn row_of(path: &str) -> &'static Field {
    Kind::of(path).map_or(if path == "plugin.xml" { &PLUGIN_XML } else { &PLUGIN_TOML }, Kind::row)
}

/// All that is read from a file at `path`, unless it cannot be read.
fn read(path: &str, bytes: &[u8]) -> Option<String> {
    let origin = Origin { path: path.to_owned(), ..Origin::default() };
    if Kind::of(path).is_none() {
        return Some(format!("{:?}", Manifest::parse(origin, bytes, &mut Vec::new()).ok()?));
    }
    Some(match DataFile::parse(origin, bytes).ok()?.definitions.pop()? {
        Definition::Ship(ship) => {
            let document = Arc::new(Document::from_bytes(Origin::default(), b"<ship/>").ok()?);
            format!("{:?}", Ship { document, ..(*ship).clone() })
        }
        other => format!("{other:?}"),
    })
}

#[test]
fn no_name_has_two_rows_in_one_scope_and_each_other_name_has_a_row() {
    let mut fields = XML_FILES.map(row_of).to_vec();
    while let Some(field) = fields.pop() {
        for (index, one) in field.inside.iter().enumerate() {
            let overlaps = |other: &Field| {
                other.name == one.name
                    && other.types.meets(one.types)
                    && one.eras.iter().any(|era| other.eras.contains(era))
            };
            assert!(!field.inside[..index].iter().any(overlaps), "{} in {}", one.name, field.name);
            assert!(one.other_name.is_none_or(|name| field.inside.iter().any(|other| other.name == name)));
        }
        fields.extend(field.inside);
    }
}

/// A file with every field that one scope allows.
struct Sample {
    path: &'static str,
    scope: Scope,
    text: String,
    /// Each field's path, whether it is or lies in one that is `game_only`, and where it is written.
    fields: Vec<(String, bool, Range<usize>)>,
}

impl Sample {
    fn add(&mut self, field: &Field, parent: &str, is_game_only: bool) {
        let (name, start) = (field.bare_name(), self.text.len());
        let (path, is_game_only) = (format!("{parent}/{}", field.name), is_game_only || field.is_game_only);
        let value = match field.value {
            Value::Choice(_) if parent == "/outfit/specific" && name == "type" => self.scope.outfit_type.names().last(),
            Value::Choice(choice) => choice.words_in(self.scope.era).nth(1).or(choice.words_in(self.scope.era).next()),
            Value::Text if parent == "/trail" => Some("flame"),
            Value::Text if name == "name" => Some("Sample"),
            Value::Text if name == "stat" => Some("nebu_absorb"),
            Value::Text if name == "colour" => None,
            Value::Group if !field.stats.is_empty() => Some("<turn_mod>3</turn_mod>"),
            Value::Group | Value::Flag => None,
            _ => Some("3"),
        };
        let (value, members) = (value.unwrap_or_default(), field.members(self.scope));
        if field.is_attribute() {
            self.text += &format!(" {name}='{value}'");
        } else {
            self.text += &format!("<{name}");
            members.clone().filter(|it| it.is_attribute()).for_each(|it| self.add(it, &path, is_game_only));
            self.text += &format!(">{value}");
            members.filter(|it| !it.is_attribute()).for_each(|it| self.add(it, &path, is_game_only));
            self.text += &format!("</{name}>");
        }
        self.fields.push((format!("{path} ({})", field.help), is_game_only, start..self.text.len()));
    }

    /// All that is read from the file once `spans` are blanked out, which moves nothing else.
    fn read_without<'a>(&self, spans: impl IntoIterator<Item = &'a Range<usize>>) -> Option<String> {
        let mut bytes = self.text.clone().into_bytes();
        spans.into_iter().for_each(|span| bytes[span.clone()].fill(b' '));
        read(self.path, &bytes)
    }

    /// Whether leaving out the field at `span` changes what is read. Another field may override it, as `lua` does
    /// `lua_inline`, so unless it `is_game_only` this is also tried without each other field in turn.
    fn depends_on(&self, span: &Range<usize>, is_game_only: bool) -> bool {
        let is_apart = |other: &&Range<usize>| other.end <= span.start || span.end <= other.start;
        let others = self.fields.iter().map(|(.., other)| other).filter(is_apart);
        let mut rivals = [None].into_iter().chain(others.filter(|_| !is_game_only).map(Some));
        rivals.any(|rival| self.read_without(rival) != self.read_without(rival.into_iter().chain([span])))
    }
}

#[test]
fn each_field_changes_what_is_read_unless_it_is_marked_game_only() {
    let (mut verdicts, mut tried) = (BTreeMap::new(), BTreeSet::new());
    for path in XML_FILES {
        let types = if row_of(path).name == "outfit" { &TYPE_NAMES[..] } else { &[""] };
        // The types with few fields come first, since a field that is seen to be read is not tried again.
        for scope in types.iter().rev().flat_map(|name| Era::ALL.map(|era| Scope::new(era, Some(name)))) {
            let mut sample = Sample { path, scope, text: String::new(), fields: Vec::new() };
            sample.add(row_of(path), "", false);
            // Readers never ask the era, so each field is tried once for each type.
            let is_new = |(path, ..): &&(String, _, _)| tried.insert((path.clone(), scope.outfit_type.names().last()));
            for (path, is_game_only, span) in sample.fields.iter().filter(is_new) {
                let is_read = verdicts.entry((path.clone(), *is_game_only)).or_insert(false);
                *is_read = *is_read || sample.depends_on(span, *is_game_only);
            }
        }
    }
    verdicts.retain(|(_, is_game_only), is_read| is_read == is_game_only);
    assert!(verdicts.is_empty(), "read these, or mark them `game_only`, but not both: {:#?}", verdicts.keys());
}

#[test]
fn each_toml_key_is_read_unless_it_is_marked_game_only() {
    let manifest = "identifier='a'\nname='a'\nauthor='a'\nversion='1.0.0'\nabstract='a'\nnaev_version='0.13'";
    for (path, valid) in [("slots/a.toml", "name='a'"), ("plugin.toml", manifest)] {
        for field in row_of(path).inside {
            // No key takes a date, so giving one to a key that is read changes the outcome.
            let key = format!("{}=", field.bare_name());
            let others = Vec::from_iter(valid.lines().filter(|line| !line.starts_with(&key))).join("\n");
            let is_read = read(path, format!("{others}\n{key}2000-01-01").as_bytes()) != read(path, valid.as_bytes());
            assert_ne!(is_read, field.is_game_only, "`{}` in {path}", field.name);
        }
    }
}
