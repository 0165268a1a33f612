//! A new ship, made as a copy of another in a plugin of the user's own.

use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
};

use crate::{
    base::{
        diagnostic::{At, quoted},
        limits,
        storage::PendingFile,
        user_files,
    },
    data::{
        art::{Pictures, Search},
        catalogue::Catalogue,
        naev::{Definition, Script, Ship, Weapon},
        scripts::ScriptFiles,
    },
    tools::manifest::write_manifests,
};

/// Writes a copy of `ship` called `name` into `plugin`, and returns its file. Nothing there is replaced.
pub(crate) fn new_ship(catalogue: &Catalogue, ship: &Ship, name: &str, plugin: &Path) -> io::Result<PathBuf> {
    let name = name.trim();
    if name.is_empty() || name.contains(char::is_control) {
        return Err(io::Error::other("give the ship a name"));
    } else if catalogue.has_craft(name) {
        return Err(io::Error::other(format!("there is already a ship named {}", quoted(name))));
    }
    let document = &ship.document;
    let origin = ship.name.at.origin();
    let mut splices = document.set_attribute(&document.root, "name", name);
    splices.extend(document.root.child("display").into_iter().flat_map(|display| document.set_text(display, name)));
    // A path that any layer already has would override that file.
    let stem = user_files::file_stem(name);
    let mut paths = (1..)
        .map(|number| if number == 1 { format!("ships/{stem}.xml") } else { format!("ships/{stem}_{number}.xml") });
    let file =
        plugin.join(paths.find(|path| !catalogue.layers.has(path) && !plugin.join(path).exists()).unwrap_or_default());

    let mut needs = Needs { catalogue, paths: BTreeSet::new() };
    needs.parts_of(ship);
    // The game does not have the built-in fleet, so the plugin takes along what it needs of that.
    let is_of_fleet =
        |path: &&String| catalogue.layers.origin(path).is_some_and(|origin| catalogue.is_of_fleet(&origin));
    let mut files = Vec::new();
    for path in needs.paths.iter().filter(is_of_fleet).filter(|path| !plugin.join(path).exists()) {
        files.push((plugin.join(path), catalogue.layers.read(path, limits::BINARY_BYTES).map_err(io::Error::other)?.1));
    }
    files.push((file.clone(), document.source.rewritten(origin.clone(), document.spliced(splices)).encode()));
    // No file takes its name until all have been written.
    let pending: Vec<PendingFile> =
        files.iter().map(|(path, bytes)| PendingFile::holding(path, bytes)).collect::<io::Result<_>>()?;
    write_manifests(plugin, name, catalogue.era_of(origin), 5)?;
    pending.into_iter().try_for_each(PendingFile::commit)?;
    Ok(file)
}

/// Gathers the files that a ship refers to, and those that they do. Slot properties are left out, since the game has its own.
struct Needs<'a> {
    catalogue: &'a Catalogue,
    paths: BTreeSet<String>,
}

impl Needs<'_> {
    /// Adds the file that defines `name`, and returns whether it is new.
    fn definition(&mut self, name: &At<String>) -> bool {
        self.paths.insert(name.at.origin().path.clone())
    }

    fn file(&mut self, search: &Search) {
        self.paths.extend(search.find(&self.catalogue.layers));
    }

    fn ship(&mut self, name: &str) {
        if let Some(ship) = self.catalogue.definitions.ships.get(name).filter(|ship| self.definition(&ship.name)) {
            self.parts_of(ship);
        }
    }

    fn parts_of(&mut self, ship: &Ship) {
        let catalogue = self.catalogue;
        let era = catalogue.art_era(ship);
        let pictures = Pictures::of(ship, era);
        let polygon = pictures.polygon(&pictures.body(&catalogue.layers));
        for search in [&pictures.model, &pictures.sheet, &pictures.engine, &pictures.comm, polygon] {
            self.file(search);
        }
        if let Some(model) =
            pictures.model.find(&catalogue.layers).and_then(|path| catalogue.art.model(&path, era).ok())
        {
            self.paths.extend(model.files.iter().cloned());
            model.emitters.iter().for_each(|(trail, _)| self.trail(trail));
        }
        ship.parent.iter().for_each(|parent| self.ship(parent));
        ship.emitters.iter().for_each(|emitter| self.trail(&emitter.trail));
        ship.info.sound.iter().for_each(|sound| self.file(&Search::sound(sound)));
        self.licence(ship.info.licence.as_ref());
        self.script(ship.info.script.as_ref());
        for name in ship.slots.iter().filter_map(|slot| slot.stock.as_ref()).chain(&ship.intrinsics) {
            self.outfit(name);
        }
        for definition in catalogue.files().flat_map(|file| &file.definitions) {
            if let Definition::Faction(name, _) = definition
                && ship.info.faction.as_deref() == Some(name)
            {
                self.definition(name);
            }
        }
    }

    /// A script, and the effects that it names.
    fn script(&mut self, script: Option<&Script>) {
        let catalogue = self.catalogue;
        let Some((script, Some(Ok(code)))) = script.map(|script| (script, catalogue.library.files.of(script))) else {
            return;
        };
        ScriptFiles::search(script).inspect(|search| self.file(search));
        for effect in catalogue.definitions.effects.values().filter(|effect| code.contains(effect.name.as_str())) {
            if self.definition(&effect.name) {
                self.script(effect.script.as_ref());
                self.picture(&effect.name, "", &["icon"]);
            }
        }
    }

    /// The picture in `folder` that is named at `route` in the file which defines `name`.
    fn picture(&mut self, name: &At<String>, folder: &str, route: &[&str]) {
        let document = self.catalogue.file(&name.at.origin().path).and_then(|file| file.document.as_ref());
        let element = document.and_then(|data| route.iter().try_fold(&data.root, |parent, name| parent.child(name)));
        element.inspect(|element| self.file(&Search::image(folder, &element.text)));
    }

    fn licence(&mut self, name: Option<&At<String>>) {
        if let Some(provider) = name.and_then(|name| self.catalogue.definitions.licences.get(name.as_str())) {
            self.outfit(&provider.name);
        }
    }

    fn outfit(&mut self, name: &str) {
        let definitions = &self.catalogue.definitions;
        let Some(outfit) = definitions.outfits.get(name).filter(|outfit| self.definition(&outfit.name)) else { return };
        self.licence(outfit.licence.as_ref());
        self.script(outfit.script.as_ref());
        self.picture(&outfit.name, "gfx/outfit/store", &["general", "gfx_store"]);
        outfit.afterburner().iter().flat_map(|burner| &burner.sound).for_each(|sound| self.file(&Search::sound(sound)));
        let Some(Weapon { ammo, round, .. }) = definitions.weapon(outfit) else { return };
        ammo.iter().for_each(|ammo| self.outfit(ammo));
        round.ship.iter().for_each(|fighter| self.ship(fighter));
        round.trail.iter().for_each(|emitter| self.trail(&emitter.trail));
        round.sound.iter().chain(&round.sound_hit).for_each(|sound| self.file(&Search::sound(sound)));
        round.look.image.iter().chain(&round.look.image_end).for_each(|image| self.file(&Search::shot(image)));
    }

    fn trail(&mut self, name: &str) {
        for definition in self.catalogue.files().flat_map(|file| &file.definitions) {
            if let Definition::Trail(trail) = definition
                && *trail.name == name
                && self.definition(&trail.name)
            {
                trail.parent.iter().for_each(|parent| self.trail(parent));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{base::diagnostic::Severity, model::fitting::Figure, testing};

    /// The plugin that a copy of `original` makes, and the files in it.
    fn copy_of(original: &str, name: &str) -> (tempfile::TempDir, Catalogue, Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        let fleet = testing::fleet();
        new_ship(&fleet, &fleet.definitions.ships[original], name, folder.path()).unwrap();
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
