//! Listing the files of a folder.

use walkdir::WalkDir;

use crate::base::prelude::*;

/// The folders of a data root that matter to ships, by which a root is known.
pub(super) const FOLDERS: [&str; 11] = [
    "ships",
    "outfits",
    "slots",
    "trails",
    "factions",
    "damagetype",
    "gfx",
    "snd",
    "collision",
    "constants",
    "vehicles",
];

/// The further folders that scripts and names refer to, or that an upgrade looks into. They do not mark a data root,
/// since other projects have folders of these names. Any other folder is neither indexed nor watched.
#[rustfmt::skip]
pub(super) const REFERRED_TO: [&str; 17] = [
    "effects", "scripts", "ai", "events", "missions", "spfx", "ssys", "assets", "spob", "tech", "unidiff", "gui",
    "bkg", "glsl", "shaders", "lib", "commodities",
];

/// What a path in a layer is on disk.
#[derive(Clone)]
pub(super) enum Entry {
    File,
    /// A link to this place, which may hold nothing.
    Link(PathBuf),
    /// Something that cannot be read, and why. It is listed all the same, so that it is reported and not passed over.
    Unreadable(&'static str),
}

pub(super) type Index = BTreeMap<Arc<str>, Entry>;

/// The files at or under `path` in the folder `root`.
pub(super) fn scan(root: &Path, path: &str) -> Index {
    let start = if path.is_empty() { root.to_owned() } else { root.join(path) };
    let walk = WalkDir::new(start).follow_links(true).into_iter();
    let wanted = walk.filter_entry(|entry| {
        relative(entry.path(), root).is_some_and(|path| is_indexed(&path, entry.file_type().is_dir()))
    });
    let index = |found: walkdir::Result<walkdir::DirEntry>| {
        let place = match &found {
            Ok(entry) if entry.file_type().is_dir() => return None,
            Ok(entry) => entry.path(),
            // A loop of links leads only to files that are listed already.
            Err(error) => error.path().filter(|_| error.loop_ancestor().is_none())?,
        };
        let path = relative(place, root).filter(|path| !path.is_empty() && is_indexed(path, false))?;
        Some(match &found {
            _ if place.strip_prefix(root).ok()?.to_str().is_none() => {
                (path, Entry::Unreadable("its name is not valid UTF-8"))
            }
            Ok(entry) if !entry.file_type().is_file() => (path, Entry::Unreadable("it is not an ordinary file")),
            Ok(entry) if !entry.path_is_symlink() => (path, Entry::File),
            Err(_) if place.is_dir() => (format!("{path}/*.xml"), Entry::Unreadable("its folder cannot be listed")),
            _ => (
                path,
                Entry::Link(place.canonical().ok().or_else(|| Some(place.with_file_name(place.read_link().ok()?)))?),
            ),
        })
    };
    wanted
        .take(2 * limits::LAYER_FILES)
        .filter_map(index)
        .map(|(path, entry)| (path.into(), entry))
        .take(limits::LAYER_FILES)
        .collect()
}

/// Whether `path` is a top-level file or lies in one of [`FOLDERS`] or [`REFERRED_TO`], and is not hidden.
pub(super) fn is_indexed(path: &str, is_folder: bool) -> bool {
    let top = path.split('/').next().unwrap_or_default();
    let wanted = path.is_empty() || FOLDERS.contains(&top) || REFERRED_TO.contains(&top) || (!is_folder && top == path);
    wanted && !path.split('/').any(|part| part.starts_with('.'))
}

/// `path` from `base`, as a path in a layer.
pub(crate) fn relative(path: &Path, base: &Path) -> Option<String> {
    Some(path.strip_prefix(base).ok()?.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}
