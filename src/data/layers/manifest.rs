//! Reads a plugin's manifest, which is `plugin.xml` up to Naev 0.12 and `plugin.toml` from 0.13.

use encoding_rs::UTF_8;
use regex::Regex;
use semver::{Version, VersionReq};

use crate::{
    base::{prelude::*, xml::Reader},
    data::naev::{Entry, Era, Field, Keys, PLUGIN_TOML, PLUGIN_XML, RELEASE_STATUS},
};

pub(crate) const DEFAULT_PRIORITY: i64 = 5;
/// The longest `identifier` and `abstract` that the game accepts.
pub(crate) const IDENTIFIER_LETTERS: usize = 25;
pub(crate) const ABSTRACT_BYTES: usize = 200;

/// The game's folders that a total conversion hides, of those that matter to ships.
const CONVERTED: [&str; 3] = ["ships/", "outfits/", "factions/"];

#[derive(Clone, Debug)]
pub(crate) struct Manifest {
    /// Which of [`Self::FILES`] it is.
    pub file: String,
    /// Whether the game finds fault with it, and so loads its plugin as if it set nothing.
    is_refused: bool,
    /// The first era that knows all its keys. An earlier one refuses it.
    first_reader: Era,
    pub name: String,
    pub priority: i64,
    pub total_conversion: bool,
    blacklist: Vec<Regex>,
    whitelist: Vec<Regex>,
    version_pattern: Option<Regex>,
    version_range: Option<VersionReq>,
}

impl Manifest {
    /// The names of a manifest, the newer first.
    pub const FILES: [&str; 2] = ["plugin.toml", "plugin.xml"];

    /// Whether `path` has a manifest's name.
    pub fn is_at(path: &Path) -> bool {
        Self::FILES.iter().any(|name| path.ends_with(name))
    }

    pub fn is_in(folder: &Path) -> bool {
        Self::FILES.iter().any(|name| folder.join(name).exists())
    }

    pub fn parse(origin: Origin, bytes: &[u8], problems: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        if origin.path == "plugin.xml" {
            return Ok(Self::from_xml(&Document::from_bytes(origin, bytes)?, problems));
        }
        Self::from_toml(&Source::decode(origin, bytes, UTF_8)?, problems)
    }

    fn from_toml(source: &Arc<Source>, problems: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        let keys = Keys::parse(&PLUGIN_TOML, source)?;
        let (written, mut faults) = (written_keys(&keys), check_keys(&keys));
        check_values(&keys, &mut faults)?;
        let version_range = keys.placed("naev_version")?.and_then(|text| parsed(&text, &mut faults));
        let (blacklist, whitelist) = (keys.list("blacklist")?, keys.list("whitelist")?);
        let manifest = Self {
            file: source.origin.path.clone(),
            is_refused: !faults.is_empty(),
            first_reader: written.iter().filter_map(|(field, _)| field.eras.iter().next()).max().unwrap_or(Era::V0_8),
            priority: keys.get::<i32>("priority")?.map_or(DEFAULT_PRIORITY, i64::from),
            total_conversion: keys.get("total_conversion")?.unwrap_or_default(),
            name: keys.name()?.value,
            blacklist: blacklist.iter().filter_map(|text| parsed(text, problems)).collect(),
            whitelist: whitelist.iter().filter_map(|text| parsed(text, problems)).collect(),
            version_pattern: None,
            version_range,
        };
        // A refused manifest that sets a priority or a blacklist changes which files the game loads, so any fault in it
        // is an error.
        let sets_something =
            manifest.priority != DEFAULT_PRIORITY || manifest.total_conversion || !manifest.blacklist.is_empty();
        problems.extend(faults.into_iter().map(|mut fault| {
            fault.message.push_str("; the game then ignores the whole manifest");
            if sets_something { fault.graded(Severity::Error) } else { fault }
        }));
        problems.extend(written.iter().filter_map(|(field, at)| manifest.unknown_to_claimed_era(field, at)));
        Ok(manifest)
    }

    /// A finding if the manifest claims an era that does not know the key `field`, which is written `at`.
    fn unknown_to_claimed_era(&self, field: &Field, at: &Location) -> Option<Diagnostic> {
        let is_claimed = |era: &Era| self.supports(era.minor()) == Some(true);
        let era = PLUGIN_TOML.eras.iter().filter(is_claimed).find(|era| !field.eras.contains(*era))?;
        let message = format!("{} has no key `{}`, and so ignores the whole manifest", era.game(), field.name);
        let advice = format!("remove it, or ask for {} or later in `naev_version`", field.eras.iter().next()?);
        Some(Diagnostic::new(Code::WrongEra, at, message).help(advice))
    }

    /// Whether the game of `era`, or with `None` the latest game, finds fault with it.
    pub(super) fn is_refused_by(&self, era: Option<Era>) -> bool {
        self.is_refused || era.is_some_and(|era| era < self.first_reader)
    }

    fn from_xml(document: &Document, problems: &mut Vec<Diagnostic>) -> Self {
        let reader = Reader::new(document);
        let (node, root) = (reader.root(), Entry::new(&PLUGIN_XML, reader.root()));
        let names = |wanted: fn(&&Field) -> bool| {
            Vec::from_iter(PLUGIN_XML.inside.iter().filter(wanted).map(|field| field.name))
        };
        node.known_children(&names(|field| !field.is_attribute()), &names(|field| field.repeats));
        let has = |name: &str| root.get(name).is_written();
        if let Some(message) =
            lacking(&PLUGIN_XML, |name| has(name) || (name == "compatibility" && has("naev_version")))
        {
            node.report(Diagnostic::new(Code::Missing, &node.at_name(), message).graded(Severity::Note));
        }
        let mut patterns = |name: &str| {
            let entries = root.children().filter(|entry| entry.field.name == name);
            entries.filter_map(|entry| parsed(&entry.text()?, problems)).collect()
        };
        let manifest = Self {
            file: document.source.origin.path.clone(),
            is_refused: false,
            first_reader: Era::V0_8,
            name: root.get("@name").string().unwrap_or_default(),
            priority: root.get("priority").number() as i64,
            total_conversion: has("total_conversion"),
            blacklist: patterns("blacklist"),
            whitelist: patterns("whitelist"),
            version_pattern: root.get("compatibility").text().and_then(|text| parsed(&text, problems)),
            version_range: root.get("naev_version").text().and_then(|text| parsed(&text, problems)),
        };
        // An element that we do not know may belong to a later version of the game.
        let graded = |finding: Diagnostic| {
            if finding.code == Code::UnknownElement { finding.graded(Severity::Warning) } else { finding }
        };
        problems.extend(reader.finish().into_iter().map(graded));
        manifest
    }

    pub fn blacklists(&self, path: &str) -> bool {
        let converted = path.ends_with(".xml") && CONVERTED.iter().any(|folder| path.starts_with(folder));
        (self.total_conversion && converted) || self.blacklist.iter().any(|pattern| pattern.is_match(path))
    }

    pub(super) fn whitelists(&self, path: &str) -> bool {
        self.whitelist.iter().any(|pattern| pattern.is_match(path))
    }

    /// Whether it asks for some version of the game or any later one.
    pub fn has_no_last_version(&self) -> bool {
        self.version_range.as_ref().is_some_and(|range| range.matches(&Version::new(0, u64::MAX, 0)))
    }

    /// Whether the plugin claims some release of Naev 0.`minor`, or `None` if it does not say.
    pub fn supports(&self, minor: u64) -> Option<bool> {
        let mut releases = (0..10).map(|patch| Version::new(0, minor, patch));
        match (&self.version_range, &self.version_pattern) {
            (Some(range), _) => Some(releases.any(|release| range.matches(&release))),
            (None, Some(pattern)) => Some(releases.any(|release| pattern.is_match(&release.to_string()))),
            (None, None) => None,
        }
    }
}

/// Reports the values for which the game refuses a `plugin.toml`.
fn check_values(keys: &Keys, faults: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
    let mut refuse = |at: &Location, message: &str| {
        faults.push(Diagnostic::new(Code::UnknownValue, at, message).graded(Severity::Warning));
    };
    let others = [keys.list("depends")?, keys.list("recommends")?, keys.list("conflicts")?].concat();
    for name in keys.placed::<String>("identifier")?.iter().chain(&others) {
        if name.len() > IDENTIFIER_LETTERS || !name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            refuse(&name.at, "an identifier may have only ASCII letters and digits, and at most 25");
        } else if name.starts_with("ERROR") {
            refuse(&name.at, "an identifier may not start with `ERROR`");
        }
    }
    let statuses = Vec::from_iter(RELEASE_STATUS.words_in(Era::V0_13)).join("`, `");
    let rules: [(&str, fn(&str) -> bool, &str); 4] = [
        ("version", |text| Version::parse(text).is_ok(), "must have three numbers, as `1.0.0` does"),
        ("abstract", |text| text.len() <= ABSTRACT_BYTES, "is longer than 200 bytes"),
        ("release_status", |text| RELEASE_STATUS.allows(text, Era::V0_13), &format!("must be one of `{statuses}`")),
        ("image_url", |text| text.contains("://"), "must be a whole address, as `https://…` is"),
    ];
    for (key, is_allowed, fault) in rules {
        if let Some(text) = keys.placed::<String>(key)?.filter(|text| !is_allowed(text)) {
            refuse(&text.at, &format!("`{key}` {fault}"));
        }
    }
    let is_source = |value: &toml::Value| match value.as_table() {
        Some(table) => table.len() == 1 && table.keys().all(|key| key == "git" || key == "download"),
        None => value.as_str() == Some("local"),
    };
    if let Some(source) = keys.placed::<toml::Value>("source")?.filter(|source| !is_source(source)) {
        refuse(&source.at, "`source` must be `{ git = \"…\" }`, `{ download = \"…\" }` or `\"local\"`");
    }
    Ok(())
}

/// The findings on unknown and missing keys, for either of which the game refuses a `plugin.toml`.
fn check_keys(Keys { source, table, .. }: &Keys) -> Vec<Diagnostic> {
    let known = || PLUGIN_TOML.inside.iter().map(|field| field.name);
    let unknown = table.keys().filter(|key| known().all(|known| known != key.get_ref())).map(|key| {
        let message = format!("a manifest has no key {}", quoted(key.get_ref()));
        let finding = Diagnostic::new(Code::UnknownValue, &source.at(key.span()), message).graded(Severity::Warning);
        let write = |right: &str| Vec::from_iter((!table.contains_key(right)).then(|| Splice::new(key.span(), right)));
        finding.suggesting(key.get_ref(), known(), write)
    });
    let absent = lacking(&PLUGIN_TOML, |key| table.contains_key(key));
    unknown.chain(absent.map(|message| Diagnostic::new(Code::Missing, &source.at(0..0), message))).collect()
}

/// The schema's row for each key that is written, with the key's place.
fn written_keys(Keys { source, table, .. }: &Keys) -> Vec<(&'static Field, Location)> {
    let written = |field: &'static Field| Some((field, source.at(table.get_key_value(field.name)?.0.span())));
    PLUGIN_TOML.inside.iter().filter_map(written).collect()
}

/// A message naming what `manifest` requires and is not given, if there is any.
fn lacking(manifest: &Field, is_given: impl Fn(&str) -> bool) -> Option<String> {
    let absent = manifest.inside.iter().filter(|field| field.needs().next().is_some() && !is_given(field.name));
    let absent: Vec<&str> = absent.map(Field::bare_name).collect();
    (!absent.is_empty()).then(|| format!("this manifest has no `{}`", absent.join("`, `")))
}

fn parsed<T: std::str::FromStr<Err: ToString>>(text: &At<String>, problems: &mut Vec<Diagnostic>) -> Option<T> {
    let explain = |error: T::Err| {
        let cause = error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned();
        Diagnostic::new(Code::UnknownValue, &text.at, format!("cannot use {}: {cause}", quoted(text)))
    };
    text.parse().map_err(|error| problems.push(explain(error))).ok()
}
