//! A new outfit, made as a copy of another in a plugin of the user's own.

use std::{io, path::Path};

use super::{Edit, home::write_manifests};
use crate::{
    base::{diagnostic::quoted, storage::PendingFile, user_files, xml::Route},
    data::{catalogue::Catalogue, naev::Outfit},
};

/// Writes a copy of `outfit` called `name` into `plugin`. Nothing there is replaced.
///
/// A launcher or a bay whose round is an outfit apart gets a copy of that too, so that changing it changes no other.
pub(crate) fn new_outfit(catalogue: &Catalogue, outfit: &Outfit, name: &str, plugin: &Path) -> io::Result<()> {
    let name = name.trim();
    if name.is_empty() || name.contains(char::is_control) {
        return Err(io::Error::other("give the outfit a name, on one line"));
    }
    let round = outfit.weapon().and_then(|weapon| catalogue.definitions.outfits.get(weapon.ammo.as_ref()?.as_str()));
    let round_name = format!("{name} Round");
    let reload = round.map(|_| Edit::Set(Route::of("specific/ammo"), round_name.clone()));
    let mut files = vec![copy(catalogue, outfit, name, reload, plugin)?];
    files.extend(round.map(|round| copy(catalogue, round, &round_name, None, plugin)).transpose()?);
    write_manifests(plugin, name, catalogue.era_of(outfit.name.at.origin()), 5)?;
    files.into_iter().try_for_each(PendingFile::commit)
}

fn copy(
    catalogue: &Catalogue,
    outfit: &Outfit,
    name: &str,
    also: Option<Edit>,
    plugin: &Path,
) -> io::Result<PendingFile> {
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
    let stem = user_files::file_stem(name);
    let mut paths = (1..)
        .map(|number| if number == 1 { format!("outfits/{stem}.xml") } else { format!("outfits/{stem}_{number}.xml") });
    let path = paths.find(|path| !catalogue.layers.has(path) && !plugin.join(path).exists()).unwrap_or_default();
    PendingFile::holding(&plugin.join(path), &renamed.source.encode())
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
        new_outfit(&catalogue, tube, " Mine ", folder.path()).unwrap();
        let after = Catalogue::open(&[folder.path().to_owned()]).unwrap().definitions;
        let copy = after.weapon(&after.outfits["Mine"]).unwrap();
        assert_eq!((copy.ammo.unwrap().as_str(), copy.round.speed), ("Mine Round", 70.0));
        assert!(after.outfits.contains_key("Dart"));
    }
}
