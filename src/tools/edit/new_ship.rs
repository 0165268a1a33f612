//! A new ship, made as a copy of another in a plugin of the user's own.

use std::{
    io,
    path::{Path, PathBuf},
};

use crate::{
    base::user_files,
    data::{catalogue::Catalogue, layers::DEFAULT_PRIORITY, naev::Ship},
    tools::{
        change::Change,
        import::{free_name, renaming},
        manifest::provide_manifests,
        needs::Needs,
    },
};

/// The change that puts a copy of `ship` called `name` in `plugin`, and the copy's file. Nothing there is replaced.
pub(crate) fn new_ship(catalogue: &Catalogue, ship: &Ship, name: &str, plugin: &Path) -> io::Result<(Change, PathBuf)> {
    let name = free_name(catalogue, name).map_err(io::Error::other)?;
    let document = &ship.document;
    let origin = ship.name.at.origin();
    let path = free_path(catalogue, plugin, "ships", name);
    let mut change = Change::new(format!("Make the {name}"));
    let text = document.spliced(renaming(document, name));
    change.create(plugin, &path, document.source.rewritten(origin.clone(), text).encode());
    let mut needs = Needs::new(catalogue);
    needs.parts_of(ship);
    needs.take_along(&mut change, plugin)?;
    provide_manifests(&mut change, &catalogue.layers, plugin, name, catalogue.era_of(origin), DEFAULT_PRIORITY)?;
    Ok((change, plugin.join(path)))
}

/// A path in `folder` for the file of `name`, that neither `plugin` nor any layer has. It would otherwise override that.
pub(super) fn free_path(catalogue: &Catalogue, plugin: &Path, folder: &str, name: &str) -> String {
    let stem = user_files::file_stem(name);
    let mut paths = user_files::numbered(&stem).map(|stem| format!("{folder}/{stem}.xml"));
    paths.find(|path| !catalogue.layers.has(path) && !plugin.join(path).exists()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{base::diagnostic::Severity, model::fitting::Figure, testing};

    /// The plugin that a copy of `original` makes, and the files in it.
    fn copy_of(original: &str, name: &str) -> (tempfile::TempDir, Catalogue, Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        let fleet = testing::fleet();
        testing::write(&new_ship(&fleet, &fleet.definitions.ships[original], name, folder.path()).unwrap().0);
        let plugin = Catalogue::open(&[folder.path().to_owned()]).unwrap();
        let files = plugin.layers.iter().last().unwrap().list("").map(str::to_owned).collect();
        (folder, plugin, files)
    }

    #[test]
    fn a_new_ship_is_a_plugin_that_checks_clean_and_has_its_originals_figures() {
        let name = "Fish & \"Chips\"";
        let (_folder, plugin, _) = copy_of("Petrel", name);
        assert_eq!(
            plugin.figures(name).unwrap()[Figure::Mass],
            testing::fleet().figures("Petrel").unwrap()[Figure::Mass]
        );
        assert_eq!(plugin.layers.iter().last().unwrap().manifest().unwrap().name, name);
        let findings = plugin.check();
        assert!(findings.iter().all(|finding| finding.severity == Severity::Note), "{findings:#?}");
    }

    #[test]
    fn a_new_ship_takes_along_what_it_needs_and_no_other_ship() {
        for (original, ships, needed) in [
            (
                "Petrel",
                &["copy"][..],
                &["petrel_engine.webp", "breeze_drive.xml", "ion.xml", "engine_light.wav", "guild.xml"][..],
            ),
            (
                "Albatross",
                &["copy", "shakedown/petrel", "shakedown/tern"],
                &["tern.webp", "tern_bay.xml", "squib_rockets.xml"],
            ),
            ("Skua Raider", &["copy", "shakedown/skua"], &["skua.bin", "skua_raider_paint.webp", "skua.gltf"]),
        ] {
            let (_folder, _, files) = copy_of(original, "Copy");
            let own: Vec<&str> =
                files.iter().filter_map(|path| path.strip_prefix("ships/")?.strip_suffix(".xml")).collect();
            assert_eq!(own, ships, "{original}");
            assert!(needed.iter().all(|name| files.iter().any(|path| path.ends_with(name))), "{original}: {files:?}");
            assert!(files.iter().all(|path| !path.contains("pelican")), "{original}: {files:?}");
        }
    }
}
