//! `plugin.xml` and `plugin.toml`.

use encoding_rs::UTF_8;
use regex::Regex;
use semver::{Version, VersionReq};
use serde::Deserialize;
use toml::Spanned;

use crate::{
    diagnostic::{At, Code, Diagnostic, Origin, Source, quoted},
    storage,
    xml::{Document, Reader},
};

/// Where a plugin has both, the first counts.
pub(super) const FILES: [&str; 2] = ["plugin.toml", "plugin.xml"];
pub(super) const DEFAULT_PRIORITY: i64 = 5;

/// What a total conversion hides, of the things that ships refer to.
const CONVERTED: [&str; 3] = ["ships/", "outfits/", "factions/"];

#[derive(Clone, Debug)]
pub(crate) struct Manifest {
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
    naev_version: Option<Spanned<String>>,
    priority: Option<i64>,
    #[serde(default)]
    total_conversion: bool,
    #[serde(default)]
    blacklist: Vec<Spanned<String>>,
    #[serde(default)]
    whitelist: Vec<Spanned<String>>,
}

impl Manifest {
    pub(super) fn parse(origin: Origin, bytes: &[u8], problems: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        if origin.path == "plugin.xml" {
            return Ok(Self::from_xml(&Document::from_bytes(origin, bytes)?, problems));
        }
        let source = Source::decode(origin, bytes, UTF_8)?;
        let toml: Toml = storage::parse_toml(&source)?;
        let placed = |text: Spanned<String>| At { at: source.at(text.span()), value: text.into_inner() };
        let mut patterns = |list: Vec<_>| list.into_iter().filter_map(|text| parsed(&placed(text), problems)).collect();
        Ok(Self {
            name: toml.name,

            priority: toml.priority.unwrap_or(DEFAULT_PRIORITY),
            total_conversion: toml.total_conversion,
            blacklist: patterns(toml.blacklist),
            whitelist: patterns(toml.whitelist),
            version_pattern: None,
            version_range: toml.naev_version.and_then(|text| parsed(&placed(text), problems)),
        })
    }

    fn from_xml(document: &Document, problems: &mut Vec<Diagnostic>) -> Self {
        let reader = Reader::new(document);
        let root = reader.root();
        let mut patterns = |name| {
            root.children()
                .filter(|child| child.element.is(name))
                .filter_map(|child| parsed(&child.text(), problems))
                .collect()
        };
        let manifest = Self {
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
        problems.extend(reader.finish());
        manifest
    }

    pub(super) fn blacklists(&self, path: &str) -> bool {
        let converted = path.ends_with(".xml") && CONVERTED.iter().any(|folder| path.starts_with(folder));
        (self.total_conversion && converted) || self.blacklist.iter().any(|pattern| pattern.is_match(path))
    }

    pub(super) fn whitelists(&self, path: &str) -> bool {
        self.whitelist.iter().any(|pattern| pattern.is_match(path))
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

fn parsed<T: std::str::FromStr<Err: ToString>>(text: &At<String>, problems: &mut Vec<Diagnostic>) -> Option<T> {
    let explain = |error: T::Err| {
        let cause = error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned();
        Diagnostic::new(Code::UnknownValue, &text.at, format!("cannot use {}: {cause}", quoted(text)))
    };
    text.parse().map_err(|error| problems.push(explain(error))).ok()
}
