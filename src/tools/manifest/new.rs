//! Manifests for a plugin that lacks them.

use super::{ManifestFile, file::version_range, toml_keys::value_of};
use crate::{
    data::layers::{ABSTRACT_BYTES, IDENTIFIER_LETTERS},
    tools::prelude::*,
};

const AUTHOR: &str = "Unknown";
const VERSION: &str = "0.1.0";

impl ManifestFile {
    /// A `plugin.xml` with all that the game requires.
    pub fn new_xml(origin: Origin, name: &str, era: Era) -> Result<Self, Diagnostic> {
        let text = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plugin>\n \
             <author>{AUTHOR}</author>\n <version>{VERSION}</version>\n</plugin>\n"
        );
        let mut file = Self::Xml(Arc::new(Document::parse(Source::new(origin, text))?));
        file.set("name", name)?;
        file.set("description", name)?;
        file.claim(era)?;
        Ok(file)
    }

    /// A `plugin.toml` that says what `xml` does, in the forms that the game accepts.
    pub fn new_toml(origin: Origin, xml: &Self, era: Era) -> Self {
        let text = |key| xml.get(key).filter(|text| !text.is_empty());
        let name = text("name").unwrap_or_else(|| "Plugin".to_owned());
        let about = text("description").unwrap_or_else(|| name.clone());
        let texts = [
            ("identifier", Some(identifier(&name))),
            ("name", Some(name)),
            ("author", text("author").or(Some(AUTHOR.to_owned()))),
            ("version", text("version").and_then(|text| in_three_numbers(&text)).or(Some(VERSION.to_owned()))),
            ("abstract", Some(about[..about.floor_char_boundary(ABSTRACT_BYTES)].to_owned())),
            ("description", text("description")),
            ("naev_version", Some(version_range(era))),
            ("priority", text("priority").filter(|text| text.parse::<i32>().is_ok())),
            ("source", text("source").filter(|address| address.contains("://"))),
        ];
        let mut values: Vec<(&str, toml::Value)> =
            texts.into_iter().filter_map(|(key, text)| Some((key, value_of(key, &text?)))).collect();
        if let Self::Xml(document) = xml {
            values.extend(document.root.child("total_conversion").map(|_| ("total_conversion", true.into())));
            for list in ["blacklist", "whitelist"] {
                let patterns: Vec<&str> = document.root.named(list).map(|child| child.text.as_str()).collect();
                values.extend((!patterns.is_empty()).then(|| (list, patterns.into())));
            }
        }
        Self::Toml(Source::new(origin, values.iter().map(|(key, value)| format!("{key} = {value}\n")).collect()))
    }
}

fn identifier(name: &str) -> String {
    let letters: String = name.chars().filter(char::is_ascii_alphanumeric).take(IDENTIFIER_LETTERS).collect();
    // The game reserves identifiers that start with `ERROR`.
    if letters.is_empty() { "Plugin".to_owned() } else { letters.replacen("ERROR", "Error", 1) }
}

/// Pads a version to the three numbers that `plugin.toml` requires, so that `v1.2` becomes `1.2.0`.
fn in_three_numbers(version: &str) -> Option<String> {
    let padded = ["", ".0", ".0.0"].map(|zeros| format!("{}{zeros}", version.trim_start_matches('v')));
    padded.into_iter().find(|version| semver::Version::parse(version).is_ok())
}
