//! A new outfit, made as a copy of another in a plugin of the user's own.

use std::{io, path::Path};

use super::{Edit, new_ship::free_path};
use crate::{
    base::{diagnostic::quoted, xml::Route},
    data::{catalogue::Catalogue, layers::DEFAULT_PRIORITY, naev::Outfit},
    tools::{change::Change, import::one_line, manifest::provide_manifests, needs::Needs},
};

/// The change that puts a copy of `outfit` called `name` in `plugin`. Nothing there is replaced.
///
/// A launcher or a bay whose round is an outfit apart gets a copy of that too, so that changing it changes no other.
pub(crate) fn new_outfit(catalogue: &Catalogue, outfit: &Outfit, name: &str, plugin: &Path) -> io::Result<Change> {
    let name = one_line(name).ok_or(io::Error::other("give the outfit a name, on one line"))?;
    let round = outfit.weapon().and_then(|weapon| catalogue.definitions.outfits.get(weapon.ammo.as_ref()?.as_str()));
    let round_name = format!("{name} Round");
    let reload = round.map(|_| Edit::Set(Route::of("specific/ammo"), round_name.clone()));
    let mut change = Change::new(format!("Make the {name}"));
    let mut files = vec![copy(catalogue, outfit, name, reload, plugin)?];
    files.extend(round.map(|round| copy(catalogue, round, &round_name, None, plugin)).transpose()?);
    files.into_iter().for_each(|(path, bytes)| change.create(plugin, &path, bytes));
    let mut needs = Needs::new(catalogue);
    needs.outfit(&outfit.name);
    for original in round.map(AsRef::as_ref).into_iter().chain([outfit]) {
        needs.paths.remove(&original.name.at.origin().path);
    }
    needs.take_along(&mut change, plugin)?;
    let era = catalogue.era_of(outfit.name.at.origin());
    provide_manifests(&mut change, &catalogue.layers, plugin, name, era, DEFAULT_PRIORITY)?;
    Ok(change)
}

/// The path and the bytes of the copy.
fn copy(
    catalogue: &Catalogue,
    outfit: &Outfit,
    name: &str,
    also: Option<Edit>,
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
    Ok((free_path(catalogue, plugin, "outfits", name), renamed.source.encode()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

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
