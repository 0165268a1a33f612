//! The names that one file defines and uses.

use std::sync::LazyLock;

use encoding_rs::UTF_8;
use regex::Regex;
use toml::{Spanned, de::DeTable};

use super::{Chart, Demand, Mention, Quoting, Thing, lua::Literal, mention::Within};
use crate::data::{
    dirtside::Vehicle,
    naev::{Kind, Scope, universe},
    prelude::*,
    scripts::Header,
};

/// The keys of `start.toml` that take a name.
const OF_START: [(&str, Referent); 3] =
    [("ship_model", Referent::Ship), ("local_map_default", Referent::Outfit), ("dtype_default", Referent::DamageType)];

#[derive(Default)]
pub(crate) struct FileNames {
    pub origin: Origin,
    /// Where each thing that it defines is given its name.
    pub defines: Vec<Mention>,
    pub mentions: Vec<Mention>,
    /// The strings in its Lua that no known call takes.
    pub(super) literals: Vec<Literal>,
    pub source: Option<Arc<Source>>,
    /// Its tree, if it is the XML of a chart.
    pub document: Option<Document>,
    /// Why it cannot be read.
    pub problem: Option<Diagnostic>,
}

impl FileNames {
    fn of_source(source: &Arc<Source>) -> Self {
        Self { origin: source.origin.clone(), source: Some(source.clone()), ..Self::default() }
    }

    pub(crate) fn of_data(catalogue: &Catalogue, file: &Arc<DataFile>) -> Self {
        let mut names = Self::of_source(&file.source);
        let kind = Kind::of(&names.origin.path).or(file.ship().map(|_| Kind::Ship));
        match (kind, &file.document) {
            (Some(kind), Some(document)) => {
                let era = catalogue.era_of(&names.origin);
                names.add_entries(document, kind.row(), Some(kind.referent()), |entry| Scope::of(entry, era));
            }
            (Some(kind), None) => names.defines.extend(toml_name(&file.source, "name", kind.referent())),
            (None, _) => names.add_dirtside(catalogue, file),
        }
        names
    }

    pub(super) fn read(layers: &Layers, chart: Chart, path: &str) -> Self {
        let limit = if chart == Chart::Models { limits::BINARY_BYTES } else { limits::TEXT_BYTES };
        let names = layers.read(path, limit).and_then(|(origin, bytes)| Self::parse(chart, origin, &bytes));
        names.unwrap_or_else(|problem| Self {
            origin: problem.at.origin().clone(),
            problem: Some(problem),
            ..Self::default()
        })
    }

    /// The names in `bytes`, which are those of a file of `chart`.
    pub(crate) fn parse(chart: Chart, origin: Origin, bytes: &[u8]) -> Result<Self, Diagnostic> {
        if let Some((row, kind)) = chart.entry().filter(|_| origin.path.ends_with(".xml")) {
            let document = Document::from_bytes(origin, bytes)?;
            let mut names = Self::of_source(&document.source);
            names.add_entries(&document, row, kind, |_| Scope::new(Era::LATEST, None));
            return Ok(Self { document: Some(document), ..names });
        }
        let source = Source::decode(origin, bytes, UTF_8)?;
        let mut names = Self::of_source(&source);
        match chart {
            Chart::Scripts => {
                if let Some(Header { root, .. }) = Header::of(&source) {
                    // Older missions have what limits them inside `<avail>`.
                    for element in root.named("avail").chain([&root]) {
                        names.add_element(&source, element, &universe::EVENT);
                    }
                }
                names.add_lua(&source, &(0..source.text.len()), Within::File, None);
            }
            // A model may be large, so its text is kept only by what it mentions.
            Chart::Models => (names.mentions, names.source) = (trails_of_model(&source), None),
            _ => names.mentions.extend(OF_START.into_iter().filter_map(|(key, kind)| toml_name(&source, key, kind))),
        }
        Ok(names)
    }

    /// Vehicles go by the names that the catalogue lists them under, since two files may use one name.
    fn add_dirtside(&mut self, catalogue: &Catalogue, file: &Arc<DataFile>) {
        let mention = |vehicle: &Vehicle, at: &Location, role| {
            let (listed, _) = catalogue.vehicles.iter().find(|(_, known)| vehicle.is(known))?;
            let is_written = !at.source.text[..at.span.start].ends_with(['<', ':']);
            let quoting = if is_written { Quoting::Xml } else { Quoting::Implied };
            Some(Mention::new(Referent::Vehicle, At { value: listed.clone(), at: at.clone() }, quoting, role))
        };
        self.defines.extend(file.dirtside.vehicles.iter().filter_map(|it| mention(it, &it.name.at, "name")));
        for army in &file.dirtside.armies {
            let Ok(designs) = catalogue.designs_for(army, file) else { continue };
            let entries = army.units.iter().flat_map(|(_, entries)| entries).filter(|entry| entry.cost.is_none());
            let fielded = entries.filter_map(|entry| Some((designs.dirtside.design(&entry.vehicle)?, &entry.vehicle)));
            self.mentions.extend(fielded.filter_map(|(design, name)| mention(design, &name.at, "army")));
        }
    }

    /// Each string in its Lua that no known call takes.
    pub fn strings(&self) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
        self.source.iter().flat_map(|source| self.literals.iter().map(|literal| literal.value(source)))
    }

    /// Those of [`Self::strings`] that are the name of `thing`, unless the file also uses that word in another way.
    pub(super) fn strings_like(&self, thing: &Thing) -> Vec<Mention> {
        let Some(source) = &self.source else { return Vec::new() };
        let alike = self.literals.iter().filter(|literal| literal.value(source) == thing.name);
        if alike.clone().any(|literal| !literal.may_be_name) {
            return Vec::new();
        }
        let owner = self.defines.first().map(|own| Arc::new(Thing::new(own.referent, &own.name)));
        let mention = |literal: &Literal| Mention {
            demand: Demand::Asked,
            owner: owner.clone(),
            ..Mention::new(thing.kind, literal.placed(source), literal.quoting, Mention::GUESSED)
        };
        alike.map(mention).collect()
    }

    pub(super) fn string_at(&self, offset: usize) -> Option<At<String>> {
        let literal = self.literals.iter().find(|literal| (literal.span.start..=literal.span.end).contains(&offset))?;
        literal.may_be_name.then_some(literal.placed(self.source.as_ref()?))
    }
}

fn toml_name(source: &Arc<Source>, key: &'static str, referent: Referent) -> Option<Mention> {
    let table = DeTable::parse(&source.text).ok()?;
    let value = table.get_ref().get(key)?;
    let name = value.get_ref().as_str().filter(|name| !name.is_empty())?;
    Some(Mention::in_toml(referent, Spanned::new(value.span(), name.to_owned()), source, key))
}

fn trails_of_model(source: &Arc<Source>) -> Vec<Mention> {
    static MARKER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""NAEV_trail_generator"\s*:\s*("(?:[^"\\]|\\.)*")"#).expect("the pattern is valid")
    });
    let mention = |written: regex::Match| {
        let name = At { value: serde_json::from_str(written.as_str()).ok()?, at: source.at(written.range()) };
        Some(Mention::new(Referent::Trail, name, Quoting::Json, "marker"))
    };
    MARKER.captures_iter(&source.text).filter_map(|found| mention(found.get(1)?)).collect()
}
