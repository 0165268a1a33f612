//! Reads a plugin's manifest, which is `plugin.xml` up to Naev 0.12 and `plugin.toml` from 0.13.

use encoding_rs::UTF_8;
use regex::Regex;
use semver::{Version, VersionReq};
use serde::{Deserialize, de::IgnoredAny};
use toml::Spanned;

use crate::{
    base::{prelude::*, xml::Reader},
    data::naev::{Era, Field, PLUGIN_TOML, PLUGIN_XML, Value},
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
    pub(super) is_refused: bool,
    pub name: String,
    pub priority: i64,
    pub total_conversion: bool,
    blacklist: Vec<Regex>,
    whitelist: Vec<Regex>,
    version_pattern: Option<Regex>,
    version_range: Option<VersionReq>,
}

#[derive(Deserialize)]
struct Toml {
    name: String,
    identifier: Option<Spanned<String>>,
    version: Option<Spanned<String>>,
    r#abstract: Option<Spanned<String>>,
    release_status: Option<Spanned<String>>,
    naev_version: Option<Spanned<String>>,
    image_url: Option<Spanned<String>>,
    source: Option<Spanned<toml::Value>>,
    priority: Option<i32>,
    #[serde(default)]
    depends: Vec<Spanned<String>>,
    #[serde(default)]
    recommends: Vec<Spanned<String>>,
    #[serde(default)]
    conflicts: Vec<Spanned<String>>,
    #[serde(default)]
    total_conversion: bool,
    #[serde(default)]
    blacklist: Vec<Spanned<String>>,
    #[serde(default)]
    whitelist: Vec<Spanned<String>>,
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
        let toml: Toml = storage::parse_toml(source)?;
        let mut faults = Vec::new();
        check_keys(source, &mut faults)?;
        toml.check_values(source, &mut faults);
        let version_range = toml.naev_version.and_then(|text| parsed(&placed(source, &text), &mut faults));
        let mut patterns =
            |list: Vec<_>| list.iter().filter_map(|text| parsed(&placed(source, text), problems)).collect();
        let manifest = Self {
            file: source.origin.path.clone(),
            is_refused: !faults.is_empty(),
            name: toml.name,
            priority: toml.priority.map_or(DEFAULT_PRIORITY, i64::from),
            total_conversion: toml.total_conversion,
            blacklist: patterns(toml.blacklist),
            whitelist: patterns(toml.whitelist),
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
        Ok(manifest)
    }

    fn from_xml(document: &Document, problems: &mut Vec<Diagnostic>) -> Self {
        let reader = Reader::new(document);
        let root = reader.root();
        let names = |wanted: fn(&&Field) -> bool| {
            Vec::from_iter(PLUGIN_XML.inside.iter().filter(wanted).map(|field| field.name))
        };
        root.known_children(&names(|field| !field.is_attribute()), &names(|field| field.repeats));
        let is_given = |name: &str| match name.strip_prefix('@') {
            Some(name) => root.attribute(name).is_some(),
            None => root.child(name).or(root.child("naev_version").filter(|_| name == "compatibility")).is_some(),
        };
        if let Some(message) = lacking(&PLUGIN_XML, is_given) {
            root.report(Diagnostic::new(Code::Missing, &root.at_name(), message).graded(Severity::Note));
        }
        let mut patterns = |name| {
            root.children()
                .filter(|child| child.element.is(name))
                .filter_map(|child| parsed(&child.text(), problems))
                .collect()
        };
        let manifest = Self {
            file: document.source.origin.path.clone(),
            is_refused: false,
            name: root.attribute("name").map(|name| name.value).unwrap_or_default(),
            priority: root
                .child("priority")
                .map_or(DEFAULT_PRIORITY, |node| node.to_number(node.text(), true).value as i64),
            total_conversion: root.child("total_conversion").is_some(),
            blacklist: patterns("blacklist"),
            whitelist: patterns("whitelist"),
            version_pattern: root.child("compatibility").and_then(|node| parsed(&node.text(), problems)),
            version_range: root.child("naev_version").and_then(|node| parsed(&node.text(), problems)),
        };
        // An element that we do not know may belong to a later version of the game.
        let graded = |finding: Diagnostic| {
            if finding.code == Code::UnknownElement { finding.graded(Severity::Warning) } else { finding }
        };
        problems.extend(reader.finish().into_iter().map(graded));
        manifest
    }

    pub(super) fn blacklists(&self, path: &str) -> bool {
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

impl Toml {
    /// Reports the values for which the game refuses a `plugin.toml`.
    fn check_values(&self, source: &Arc<Source>, problems: &mut Vec<Diagnostic>) {
        let mut refuse = |text: &Spanned<String>, message: &str| {
            problems
                .push(Diagnostic::new(Code::UnknownValue, &source.at(text.span()), message).graded(Severity::Warning));
        };
        for text in self.identifier.iter().chain(&self.depends).chain(&self.recommends).chain(&self.conflicts) {
            let name = text.get_ref();
            if name.len() > IDENTIFIER_LETTERS || !name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                refuse(text, "an identifier may have only ASCII letters and digits, and at most 25");
            } else if name.starts_with("ERROR") {
                refuse(text, "an identifier may not start with `ERROR`");
            }
        }
        if let Some(text) = self.version.as_ref().filter(|text| Version::parse(text.get_ref()).is_err()) {
            refuse(text, "`version` must have three numbers, as `1.0.0` does");
        }
        if let Some(text) = self.r#abstract.as_ref().filter(|text| text.get_ref().len() > ABSTRACT_BYTES) {
            refuse(text, "`abstract` is longer than 200 bytes");
        }
        let row = PLUGIN_TOML.inside.iter().find(|field| field.name == "release_status");
        if let (Some(text), Some(Value::Choice(statuses))) = (&self.release_status, row.map(|field| field.value))
            && !statuses.allows(text.get_ref(), Era::V0_13)
        {
            let words: Vec<&str> = statuses.words_in(Era::V0_13).collect();
            refuse(text, &format!("`release_status` must be one of `{}`", words.join("`, `")));
        }
        if let Some(text) = self.image_url.as_ref().filter(|text| !text.get_ref().contains("://")) {
            refuse(text, "`image_url` must be a whole address, as `https://…` is");
        }
        let is_source = |value: &toml::Value| match value.as_table() {
            Some(table) => table.len() == 1 && table.keys().all(|key| key == "git" || key == "download"),
            None => value.as_str() == Some("local"),
        };
        if let Some(value) = self.source.as_ref().filter(|value| !is_source(value.get_ref())) {
            let message = "`source` must be `{ git = \"…\" }`, `{ download = \"…\" }` or `\"local\"`";
            refuse(&Spanned::new(value.span(), String::new()), message);
        }
    }
}

fn placed(source: &Arc<Source>, text: &Spanned<String>) -> At<String> {
    At { at: source.at(text.span()), value: text.get_ref().clone() }
}

/// Reports unknown and missing keys, for either of which the game refuses a `plugin.toml`.
fn check_keys(source: &Arc<Source>, problems: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
    let keys: BTreeMap<Spanned<String>, IgnoredAny> = storage::parse_toml(source)?;
    let known = || PLUGIN_TOML.inside.iter().map(|field| field.name);
    let is_given = |name: &str| keys.keys().any(|key| key.get_ref() == name);
    for key in keys.keys().filter(|key| known().all(|known| known != key.get_ref())) {
        let finding = Diagnostic::new(
            Code::UnknownValue,
            &source.at(key.span()),
            format!("a manifest has no key {}", quoted(key.get_ref())),
        );
        let write = |right: &str| Vec::from_iter((!is_given(right)).then(|| Splice::new(key.span(), right)));
        problems.push(finding.graded(Severity::Warning).suggesting(key.get_ref(), known(), write));
    }
    problems.extend(
        lacking(&PLUGIN_TOML, is_given).map(|message| Diagnostic::new(Code::Missing, &source.at(0..0), message)),
    );
    Ok(())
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
