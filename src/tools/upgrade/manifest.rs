//! What a plugin says of the game that it is for: reading that, and bringing it up to date.

use encoding_rs::UTF_8;

use super::Work;
use crate::{
    base::{
        diagnostic::{Diagnostic, Source},
        limits,
        xml::Element,
    },
    data::{
        catalogue::{Catalogue, DataFile},
        layers::{Layer, Manifest, Role},
        naev::Era,
    },
    tools::manifest::ManifestFile,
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
    let (layer, height, to) = (work.layer, work.height, work.to);
    let load = |path| layer.has(path).then(|| layer.load(path, height, limits::TEXT_BYTES)).transpose();
    if let Some((origin, bytes)) = load("VERSION")?.filter(|_| layer.role == Role::Game) {
        let version = Source::decode(origin.clone(), &bytes, UTF_8)?;
        if layer.version() != Some(to) {
            let text = version.text.replacen(version.text.trim(), &format!("{to}.0"), 1);
            work.replace(&version, version.rewritten(origin, text));
        }
        return Ok(());
    }
    let [toml, xml] =
        Manifest::FILES.map(|path| load(path)?.map(|(origin, bytes)| ManifestFile::parse(origin, &bytes)).transpose());
    let (toml, xml) = (toml?, xml?);
    let Some(wanted) = to.rules().manifest else { return Ok(()) };
    if layer.first_supported() == Some(to) && layer.has(wanted) {
        return Ok(());
    }
    if !layer.has(wanted) {
        let origin = layer.origin(wanted, height);
        let name = layer.place.file_name().unwrap_or_default().to_string_lossy();
        let xml = xml.clone().map_or_else(|| ManifestFile::new_xml(origin.clone(), &name, to), Ok)?;
        let (new, keys) = match wanted {
            "plugin.xml" => (xml, "`author`, `version` and `description`, and give it a `source`"),
            _ => (ManifestFile::new_toml(origin.clone(), &xml, to), "`identifier`, `author`, `version` and `abstract`"),
        };
        work.create(wanted, new.source().encode());
        work.ask(&origin.location(), format!("`{wanted}` is new, so look over its {keys}"));
    }
    // Even where `plugin.xml` is no longer read, it must not offer the new files to an old game.
    for mut file in toml.filter(|_| wanted == "plugin.toml").into_iter().chain(xml) {
        let before = file.source().clone();
        file.claim(to)?;
        if file.source().text != before.text {
            work.replace(&before, file.source().clone());
        }
    }
    Ok(())
}
