//! A new ship, outfit or trail, made as a copy of another in a plugin of the user's own.

use super::{Edit, Home, Record, ScriptOwner};
use crate::tools::{
    home::free_path,
    import::{free_name, one_line, renaming},
    manifest::provide_manifests,
    needs::Needs,
    prelude::*,
};

/// The change that puts a copy of `ship` called `name` in `plugin`, and the copy's file. Nothing there is replaced. Its
/// script is copied too, even if it is inherited.
pub(crate) fn new_ship(catalogue: &Catalogue, ship: &Ship, name: &str, plugin: &Path) -> io::Result<(Change, PathBuf)> {
    let name = free_name(catalogue, name).map_err(io::Error::other)?;
    let document = &ship.document;
    let origin = ship.name.at.origin();
    let path = free_path(catalogue, "ships", name, "xml", &plugin.join("ships"));
    let mut change = Change::new(format!("Make the {name}"));

    let mut copy =
        Arc::new(Document::parse(document.source.spliced(renaming(document, name))).map_err(io::Error::other)?);
    if let Some((script, _)) = ScriptOwner::Ship(ship).script_for_copy(catalogue, name, plugin)? {
        copy = script.naming.apply(&copy).ok_or(io::Error::other("the copy has no place for a script's name"))?;
        change.create(plugin, &script.path, script.bytes);
    }
    change.create(plugin, &path, copy.source.encode());
    let mut needs = Needs::new(catalogue);
    needs.parts_of(ship);
    needs.copy_built_in_files(&mut change, plugin)?;
    provide_manifests(&mut change, &catalogue.layers, plugin, name, catalogue.era_of(origin), DEFAULT_PRIORITY)?;
    Ok((change, plugin.join(path)))
}

/// The change that puts a copy of `outfit` called `name` in `plugin`. Nothing there is replaced.
///
/// Its script is copied too, and so is ammunition that is a separate outfit, so that editing those affects nothing
/// else.
pub(crate) fn new_outfit(catalogue: &Catalogue, outfit: &Outfit, name: &str, plugin: &Path) -> io::Result<Change> {
    let name = one_line(name).ok_or(io::Error::other("give the outfit a name, on one line"))?;
    let round = outfit.weapon().and_then(|weapon| catalogue.definitions.outfits.get(weapon.ammo.as_ref()?.as_str()));
    let round_name = format!("{name} Round");
    let reload = round.map(|_| Edit::Set(Route::of("specific/ammo"), round_name.clone()));
    let mut change = Change::new(format!("Make the {name}"));
    let (script, original_script) = ScriptOwner::Outfit(outfit).script_for_copy(catalogue, name, plugin)?.unzip();
    let edits = reload.into_iter().chain(script.iter().map(|script| script.naming.clone())).collect();
    let mut files = vec![copy_outfit(catalogue, outfit, name, edits, plugin)?];
    files.extend(script.map(|script| (script.path, script.bytes)));
    files.extend(round.map(|round| copy_outfit(catalogue, round, &round_name, Vec::new(), plugin)).transpose()?);
    files.into_iter().for_each(|(path, bytes)| change.create(plugin, &path, bytes));
    let mut needs = Needs::new(catalogue);
    needs.outfit(&outfit.name);
    for original in round.map(AsRef::as_ref).into_iter().chain([outfit]) {
        needs.paths.remove(&original.name.at.origin().path);
    }
    needs.paths.retain(|path| Some(path) != original_script.as_ref());
    needs.copy_built_in_files(&mut change, plugin)?;
    let era = catalogue.era_of(outfit.name.at.origin());
    provide_manifests(&mut change, &catalogue.layers, plugin, name, era, DEFAULT_PRIORITY)?;
    Ok(change)
}

/// The change that puts a copy of the trail `original` called `name` in `plugin`.
pub(crate) fn new_trail(catalogue: &Catalogue, original: &str, name: &str, plugin: &Path) -> io::Result<Change> {
    let name = one_line(name).ok_or(io::Error::other("give the trail a name, on one line"))?;
    if catalogue.defines(Referent::Trail, name) {
        return Err(io::Error::other(format!("there is already a trail named {}", quoted(name))));
    }
    let place = Record::place_of(catalogue, Referent::Trail, original);
    let found = place.and_then(|(document, route)| Some((document, route.element(&document.root)?)));
    let (document, trail) = found.ok_or(io::Error::other("the original is gone"))?;
    let (copy, origin) =
        (document.written_with(trail, document.set_attribute(trail, "name", name)), &document.source.origin);
    let (mut change, layers, era) =
        (Change::new(format!("Make the trail {name}")), &catalogue.layers, catalogue.era_of(origin));
    if std::ptr::eq(trail, &document.root) {
        let text = document.source.spliced(vec![Splice::new(trail.span.clone(), copy)]);
        change.create(plugin, &free_path(catalogue, "trails", name, "xml", &plugin.join("trails")), text.encode());
    } else {
        // Before 0.10 the game reads one file of all its trails.
        let (home, text) =
            (Home::of(layers, origin, plugin), document.source.spliced(document.insert_after(trail, &copy)));
        change.replace(
            &home.folder,
            &home.path,
            home.foreign.is_none().then(|| document.source.encode()),
            Some(text.encode()),
        );
    }
    let mut needs = Needs::new(catalogue);
    trail.attribute("inherits").inspect(|parent| needs.trail(&parent.value));
    needs.copy_built_in_files(&mut change, plugin)?;
    provide_manifests(&mut change, layers, plugin, name, era, DEFAULT_PRIORITY)?;
    Ok(change)
}

/// The path and bytes of a copy of `outfit` called `name`, with the edits in `also` applied.
fn copy_outfit(
    catalogue: &Catalogue,
    outfit: &Outfit,
    name: &str,
    also: Vec<Edit>,
    plugin: &Path,
) -> io::Result<(String, Vec<u8>)> {
    if catalogue.definitions.outfits.contains_key(name) {
        return Err(io::Error::other(format!("there is already an outfit named {}", quoted(name))));
    }
    let unreadable = || io::Error::other(format!("the file of {} cannot be read", quoted(&outfit.name)));
    let file = catalogue.file(&outfit.name.at.origin().path);
    let document = file.and_then(|file| file.document.as_ref()).ok_or_else(unreadable)?;
    // Players would otherwise still see the original's name.
    let shown = ["general/display", "general/shortname"].map(Route::of).into_iter();
    let shown = shown.filter(|route| route.element(&document.root).is_some()).map(Edit::Remove);
    let edits = shown.chain([Edit::Set(Route::of("@name"), name.to_owned())]).chain(also);
    let renamed = Edit::All(edits.collect()).apply(document).ok_or_else(unreadable)?;
    Ok((free_path(catalogue, "outfits", name, "xml", &plugin.join("outfits")), renamed.source.encode()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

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
        let mass = |catalogue: &Catalogue, ship| catalogue.figures(ship).unwrap()[Figure::Mass];
        assert_eq!(mass(&plugin, name), mass(&testing::fleet(), "Petrel"));
        assert_eq!(plugin.layers.iter().last().unwrap().manifest().unwrap().name, name);
        let findings = plugin.check();
        assert!(findings.iter().all(|finding| finding.severity == Severity::Note), "{findings:#?}");
    }

    #[test]
    fn a_new_ship_takes_along_what_it_needs_and_no_other_ship() {
        let of_petrel = ["petrel_engine.webp", "breeze_drive.xml", "ion.xml", "engine_light.wav", "guild.xml"];
        let of_albatross = ["tern.webp", "tern_bay.xml", "squib_rockets.xml"];
        for (original, ships, needed) in [
            ("Petrel", &["copy"][..], &of_petrel[..]),
            ("Albatross", &["copy", "shakedown/petrel", "shakedown/tern"], &of_albatross),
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

    #[test]
    fn a_copy_of_a_launcher_has_a_round_of_its_own_and_replaces_nothing() {
        let (folder, catalogue) = testing::plugin(&[
            ("outfits/tube.xml", "<outfit name='Tube'><specific type='launcher'><ammo>Dart</ammo></specific></outfit>"),
            ("outfits/mine.xml", "<outfit name='Dart'><specific type='ammo'><speed>70</speed></specific></outfit>"),
        ]);
        let tube = &catalogue.definitions.outfits["Tube"];
        assert!(new_outfit(&catalogue, tube, "Dart", folder.path()).is_err());
        testing::write(&new_outfit(&catalogue, tube, " Mine ", folder.path()).unwrap());
        let after = Catalogue::open(&[folder.path().to_owned()]).unwrap().definitions;
        let copy = after.weapon(&after.outfits["Mine"]).unwrap();
        assert_eq!((copy.ammo.unwrap().as_str(), copy.round.speed), ("Mine Round", 70.0));
        assert!(after.outfits.contains_key("Dart"));
    }

    #[test]
    fn a_copy_of_a_built_in_gun_takes_along_the_sound_that_the_game_lacks() {
        let (folder, fleet) = (tempfile::tempdir().unwrap(), testing::fleet());
        testing::write(&new_outfit(&fleet, &fleet.definitions.outfits["Pulse Cannon"], "Mine", folder.path()).unwrap());
        let plugin = Catalogue::open(&[folder.path().to_owned()]).unwrap();
        let files: Vec<&str> = plugin.layers.iter().last().unwrap().list("").collect();
        assert!(files.iter().any(|path| path.starts_with("snd/")), "{files:?}");
        assert_eq!(Vec::from_iter(files.into_iter().filter(|path| path.starts_with("outfits/"))), ["outfits/mine.xml"]);
    }
}
