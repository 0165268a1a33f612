//! What a plugin says of the game that it is for: reading that, and bringing it up to date.

use std::{collections::BTreeMap, sync::Arc};

use encoding_rs::UTF_8;
use toml::Spanned;

use super::{Page, Work};
use crate::{
    base::{
        diagnostic::{Diagnostic, Source, Splice},
        limits, storage,
        xml::{Document, Element, edit::text_element},
    },
    data::{
        catalogue::{Catalogue, DataFile},
        layers::{Layer, Role},
        naev::Era,
    },
};

/// The era that `layer` is written for. What it says itself counts for more than the game that it is laid over.
pub(super) fn era_of(catalogue: &Catalogue, layer: &Layer, files: &[DataFile]) -> Era {
    let stated = layer.version().filter(|_| layer.role == Role::Game).or_else(|| layer.first_supported());
    let has_old_spelling = || files.iter().filter_map(|file| file.document.as_ref()).any(|data| is_old(&data.root));
    let found = match catalogue.era() {
        era if era > Era::V0_10 && has_old_spelling() => Era::V0_10,
        era => era,
    };
    stated.max(catalogue.choices.era).unwrap_or(found)
}

/// Whether it has something that no game has read since 0.10.
fn is_old(element: &Element) -> bool {
    ["thrust", "thrust_mod", "ew_evade", "ammo"].contains(&element.name.as_str()) || element.children.iter().any(is_old)
}

pub(super) fn update(work: &mut Work) -> Result<(), Diagnostic> {
    let (layer, to) = (work.layer, work.to);
    let read = |path: &str| {
        let origin = layer.origin(path, work.height);
        let bytes = layer.read(path, limits::TEXT_BYTES).map_err(|error| storage::unreadable(&origin, &error));
        layer.has(path).then(|| Ok::<_, Diagnostic>((origin, bytes?))).transpose()
    };
    let text = |path| read(path)?.map(|(origin, bytes)| Source::decode(origin, &bytes, UTF_8)).transpose();
    let xml = read("plugin.xml")?.map(|(origin, bytes)| Document::from_bytes(origin, &bytes)).transpose()?;
    let (toml, version) = (text("plugin.toml")?, text("VERSION")?.filter(|_| layer.role == Role::Game));
    if let Some(version) = version {
        if layer.version() != Some(to) {
            let old = version.text.trim();
            work.replace(
                &version,
                version.rewritten(version.origin.clone(), version.text.replacen(old, &format!("{to}.0"), 1)),
            );
        }
        return Ok(());
    }
    let Some(wanted) = to.rules().manifest else { return Ok(()) };
    if layer.first_supported() == Some(to) && layer.has(wanted) {
        return Ok(());
    }
    let name = layer.place.file_name().unwrap_or_default().to_string_lossy();
    match (toml, wanted) {
        (Some(toml), "plugin.toml") => work.replace(&toml, with_range(&toml, to)?),
        (None, "plugin.toml") => {
            let text = new_toml(xml.as_ref().map(|xml| &xml.root), &name, to);
            work.create(wanted, text.into_bytes());
            let what = "`plugin.toml` is new, so look over its `identifier`, `author`, `version` and `abstract`";
            work.ask(&layer.origin(wanted, work.height).location(), what.to_owned());
        }
        _ => {}
    }
    // Even where it is no longer read, it must not offer the new files to an old game.
    let pattern = format!("^0\\.{}\\..*", to.minor());
    match xml {
        Some(xml) => {
            let before = xml.source.clone();
            let after = with_pattern(xml, &pattern, to)?;
            if after.text != before.text {
                work.replace(&before, after);
            }
        }
        None if wanted == "plugin.xml" => {
            let blank = Source::new(
                layer.origin(wanted, work.height),
                "<plugin>\n <version>0.1.0</version>\n</plugin>\n".to_owned(),
            );
            let mut page = Page::new(Document::parse(blank)?, to, to);
            page.set_attribute(&[], "name", &name);
            work.create(wanted, with_pattern(page.document, &pattern, to)?.encode());
            let what = "`plugin.xml` is new, so give it an `author`, a `description` and a `source`";
            work.ask(&layer.origin(wanted, work.height).location(), what.to_owned());
        }
        None => {}
    }
    Ok(())
}

fn with_pattern(xml: Document, pattern: &str, to: Era) -> Result<Arc<Source>, Diagnostic> {
    let mut page = Page::new(xml, to, to);
    page.set(&["naev_version"], &range(to));
    match page.get(&["compatibility"]) {
        Some(_) => page.set(&["compatibility"], pattern),
        None => page.append(&[], &text_element("compatibility", pattern)),
    }
    page.finish(&mut Vec::new())
}

fn range(to: Era) -> String {
    format!(">={to}.0-0")
}

fn with_range(toml: &Arc<Source>, to: Era) -> Result<Arc<Source>, Diagnostic> {
    let keys: BTreeMap<String, Spanned<toml::Value>> = storage::parse_toml(toml)?;
    let value = format!("\"{}\"", range(to));
    let splice = match keys.get("naev_version") {
        Some(old) => Splice::new(old.span(), value),
        None => Splice::new(0..0, format!("naev_version = {value}\n")),
    };
    Ok(toml.rewritten(toml.origin.clone(), Splice::apply_all(&toml.text, vec![splice])))
}

/// A `plugin.toml` that says what `xml` does, in the forms that the game accepts.
fn new_toml(xml: Option<&Element>, folder: &str, to: Era) -> String {
    let text =
        |name| xml.and_then(|xml| xml.child(name)).map(|element| element.text.as_str()).filter(|text| !text.is_empty());
    let name = xml.and_then(|xml| xml.attribute("name")).map_or(folder, |name| &name.value);
    let identifier: String = name.chars().filter(char::is_ascii_alphanumeric).take(25).collect();
    let written = text("version").unwrap_or("0.1.0").trim_start_matches('v');
    let padded = ["", ".0", ".0.0"].map(|zeros| format!("{written}{zeros}"));
    let version = padded.iter().find(|version| semver::Version::parse(version).is_ok()).map_or("0.1.0", String::as_str);
    let about = text("description").unwrap_or(name);
    let mut table = toml::Table::new();
    let mut put = |key: &str, value: Option<toml::Value>| table.extend(value.map(|value| (key.to_owned(), value)));
    put("identifier", Some(if identifier.is_empty() { "Plugin" } else { &identifier }.into()));
    put("name", Some(name.into()));
    put("author", Some(text("author").unwrap_or("Unknown").into()));
    put("version", Some(version.into()));
    put("abstract", Some(about[..about.floor_char_boundary(200)].into()));
    put("description", text("description").map(Into::into));
    put("naev_version", Some(range(to).into()));
    put("priority", text("priority").and_then(|text| text.parse::<i32>().ok()).map(Into::into));
    put("total_conversion", xml.and_then(|xml| xml.child("total_conversion")).map(|_| true.into()));
    for list in ["blacklist", "whitelist"] {
        let patterns = xml.iter().flat_map(|xml| &xml.children).filter(|child| child.is(list));
        let patterns: Vec<&str> = patterns.map(|child| child.text.as_str()).collect();
        put(list, (!patterns.is_empty()).then(|| patterns.into()));
    }
    let source = text("source").filter(|address| address.contains("://"));
    let kind = |address: &str| if address.ends_with(".zip") { "download" } else { "git" }.to_owned();
    put("source", source.map(|address| toml::Table::from_iter([(kind(address), address.into())]).into()));
    table.to_string()
}
