//! Reports a name that a plugin takes away, by replacing or hiding its file, while other files still use it.

use crate::{
    data::names::{Chart, Demand, FileNames},
    tools::{check::Report, prelude::*},
};

pub(super) fn check(report: &mut Report, overrides: &[Origin], wanted: impl Fn(&Origin) -> bool) {
    let catalogue = report.catalogue;
    let layers = &catalogue.layers;
    for origin in overrides {
        let Some(lower) = layers.beneath(origin).filter(|lower| lower.role != Role::BuiltIn) else { continue };
        // A file that cannot be read has a finding of its own.
        let Some(own) = catalogue.names_in(&origin.path).filter(|own| own.problem.is_none()) else { continue };
        let at = own.defines.first().map_or_else(|| origin.location(), |first| first.name.at.clone());
        for (name, users) in losses(catalogue, lower, &origin.path) {
            let message = format!("this file replaces the one that defines {name}, which {users}");
            report.add(
                Diagnostic::new(Code::LostName, &at, message)
                    .help("keep the old name, or give the file a path of its own"),
            );
        }
    }
    for (index, plugin) in layers.iter().enumerate() {
        // A total conversion hides the game's universe too, and not only the files that Shakedown takes it to.
        let Some(manifest) = plugin.manifest().filter(|manifest| !manifest.total_conversion) else { continue };
        let origin = plugin.origin(&manifest.file, index);
        let text = Some(&origin).filter(|origin| wanted(origin)).and_then(|origin| plugin.text(&origin.path));
        let source = Source::new(origin, text.unwrap_or_default());
        let Some(start) = source.text.find("blacklist") else { continue };
        let at = source.at(start..start + "blacklist".len());
        for (game, path) in layers.displaced().filter(|(_, path)| manifest.blacklists(path) && !layers.has(path)) {
            for (name, users) in losses(catalogue, game, path) {
                let message = format!("this hides `{path}`, and so {name}, which {users}");
                report.add(Diagnostic::new(Code::LostName, &at, message).help("hide or replace what names it too"));
            }
        }
    }
}

/// Each name that the file at `path` in `layer` defines and that is now lost, with a clause on what still uses it.
fn losses(catalogue: &Catalogue, layer: &Layer, path: &str) -> Vec<(String, String)> {
    let read = || {
        let chart = Chart::of(path).filter(|chart| !matches!(chart, Chart::Scripts | Chart::Models));
        let (origin, bytes) =
            (chart.is_some() || DataFile::is_data(path)).then(|| layer.load(path, 0, limits::TEXT_BYTES))?.ok()?;
        match chart {
            Some(chart) => FileNames::parse(chart, origin, &bytes).ok(),
            None => Some(FileNames::of_data(catalogue, &Arc::new(DataFile::parse(origin, &bytes).ok()?))),
        }
    };
    let defined = read().map(|names| names.defines).unwrap_or_default();
    let lost = defined.iter().filter(|old| !catalogue.defines(old.referent, &old.name));
    let with_users = lost.filter_map(|old| {
        let uses = catalogue.sure_uses_of(&Thing::new(old.referent, &old.name));
        let needed = uses.iter().filter(|one| one.demand != Demand::Asked && !one.origin().built_in);
        let files: BTreeSet<&str> = needed.map(|one| one.origin().path.as_str()).collect();
        let users = match (files.first()?, files.len() - 1) {
            (only, 0) => format!("`{only}` still names"),
            (first, others) => format!("`{first}` and {} still name", counted(others, "other file")),
        };
        Some((quoted(&old.name), users))
    });
    with_users.collect()
}
