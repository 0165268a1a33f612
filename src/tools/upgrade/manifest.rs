//! Makes a plugin's manifest, or a game's `VERSION`, name the era that it has been upgraded to.

use encoding_rs::UTF_8;

use super::Upgrader;
use crate::tools::{manifest::ManifestFile, prelude::*};

pub(super) fn update(upgrader: &mut Upgrader) -> Result<(), Diagnostic> {
    let (layer, to) = (upgrader.layer().clone(), upgrader.to);
    let load = |path| layer.has(path).then(|| layer.load(path, 0, limits::TEXT_BYTES)).transpose();
    if let Some((origin, bytes)) = load("VERSION")?.filter(|_| layer.role == Role::Game) {
        let version = Source::decode(origin.clone(), &bytes, UTF_8)?;
        if layer.version() != Some(to) {
            let text = version.text.replacen(version.text.trim(), &format!("{to}.0"), 1);
            upgrader.put("VERSION", version.rewritten(origin, text).encode());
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
        let origin = layer.origin(wanted, 0);
        let name = layer.place.file_name().unwrap_or_default().to_string_lossy();
        let xml = xml.clone().map_or_else(|| ManifestFile::new_xml(origin.clone(), &name, to), Ok)?;
        let (new, keys) = match wanted {
            "plugin.xml" => (xml, "`author`, `version` and `description`, and give it a `source`"),
            _ => (ManifestFile::new_toml(origin, &xml, to), "`identifier`, `author`, `version` and `abstract`"),
        };
        upgrader.put(wanted, new.source().encode());
        upgrader.leave_task(wanted, format!("`{wanted}` is new, so look over its {keys}"));
    }
    // Even where `plugin.xml` is no longer read, it must not offer the new files to an old game.
    for mut file in toml.filter(|_| wanted == "plugin.toml").into_iter().chain(xml) {
        file.claim(to)?;
        upgrader.put(&file.source().origin.path, file.source().encode());
    }
    Ok(())
}
