//! Chooses the files for a plugin's zip, and writes it so that the same files always give the same bytes.

use std::{
    fs::File,
    io::{BufWriter, Write},
};

use walkdir::WalkDir;
use zip::{CompressionMethod, System, ZipWriter, write::SimpleFileOptions};

use super::{Packing, Refusal, referred::Referred, stray};
use crate::{
    base::writer::{RECORDS, interrupt},
    data::layers::relative,
    tools::prelude::*,
};

/// Formats that are already compressed, so deflating them takes long and gains nothing.
const COMPRESSED: [&str; 6] = [".png", ".webp", ".avif", ".jpg", ".ogg", ".opus"];

#[derive(Default)]
pub(super) struct Contents {
    root: PathBuf,
    /// The paths to pack: the manifests first, and then the rest in order.
    pub files: Vec<String>,
    /// Those of `files` that are the built-in fleet's. The plugin uses them, and the game does not have them.
    pub from_fleet: Vec<String>,
    /// Those of `files` that are packed only since a script seems to open them.
    pub guessed: Vec<String>,
    /// Each file or whole folder that is not packed, and the reason.
    pub left_out: Vec<(String, &'static str)>,
}

impl Contents {
    /// `root` is the plugin's folder, with links resolved.
    pub fn of(root: &Path, packing: &Packing, layers: &Layers, referred: &mut Referred) -> Result<Self, Refusal> {
        let keep: Vec<String> = packing.keep.iter().map(|given| path_within(root, given)).collect::<Result<_, _>>()?;

        let mut contents = Self { root: root.to_owned(), ..Self::default() };
        let mut doubtful = Vec::new();
        for (path, stray) in contents.walk(packing, &keep, referred)? {
            match stray.or_else(|| stray::why_unused(&path)).filter(|_| !is_kept(&keep, &path)) {
                Some(why) => doubtful.push((path, why, stray.is_some())),
                None => {
                    referred.read_names_in(&root.join(&path));
                    contents.files.push(path);
                }
            }
        }
        for (path, why, is_stray) in doubtful {
            if referred.needed.contains(&path) {
                contents.files.push(path);
            } else if !is_stray && referred.may_name(&path) {
                contents.guessed.push(path.clone());
                contents.files.push(path);
            } else {
                contents.left_out.push((path, why));
            }
        }
        contents.files.iter().try_for_each(|path| require_packable(root, path, packing))?;
        let is_built_in = |path: &&String| layers.origin(path).is_some_and(|origin| origin.built_in);
        contents.from_fleet = referred.needed.iter().filter(is_built_in).cloned().collect();
        contents.files.extend(contents.from_fleet.clone());
        contents.files.sort_unstable_by_key(|path| (!Manifest::FILES.contains(&path.as_str()), path.clone()));
        contents.left_out.sort();
        Ok(contents)
    }

    /// Lists each ordinary file that may be wanted, with the kind of stray that it or one of its folders is, if any.
    /// Whatever is surely unwanted goes to `left_out`, and such a folder is not entered.
    fn walk(
        &mut self,
        packing: &Packing,
        keep: &[String],
        referred: &Referred,
    ) -> Result<Vec<(String, Option<&'static str>)>, Refusal> {
        let root = &self.root;
        let outputs: Vec<PathBuf> =
            packing.page.iter().chain([&packing.zip]).map(|path| storage::resolved(path)).collect();
        let mut files = Vec::new();
        let mut walk = WalkDir::new(root).follow_links(true).min_depth(1).sort_by_file_name().into_iter();
        while let Some(found) = walk.next() {
            let place = found.as_ref().map_or_else(|error| error.path().unwrap_or(root), |entry| entry.path());
            let path = relative(place, root).unwrap_or_default();
            let is_folder = found.as_ref().is_ok_and(|entry| entry.file_type().is_dir());
            let stray = path.split('/').find_map(stray::kind_of);
            let leads_to_kept = is_kept(keep, &path) || keep.iter().any(|kept| Path::new(kept).starts_with(&path));
            let may_be_wanted = (leads_to_kept && !place.ends_with(RECORDS))
                || referred.needs_within(&path)
                || referred.needed.contains(&path);
            let why = match &found {
                _ if outputs.iter().any(|output| output == place) => Some("being written now"),
                _ if stray.is_some() && !may_be_wanted => stray,
                Err(error) if error.loop_ancestor().is_some() => Some("a link to a folder that it lies in"),
                Err(_) if place.is_symlink() && !place.exists() => Some("a link to nothing"),
                Err(error) => return Err(Refusal::Walk(error.to_string())),
                Ok(entry) if !is_folder && !entry.file_type().is_file() => Some("not an ordinary file"),
                Ok(_) => None,
            };
            match why {
                Some(why) if is_folder => {
                    walk.skip_current_dir();
                    self.left_out.push((format!("{path}/"), why));
                }
                Some(why) => self.left_out.push((path, why)),
                None => files.extend((!is_folder).then_some((path, stray))),
            }
            if files.len() + self.left_out.len() > limits::LAYER_FILES {
                return Err(Refusal::TooManyFiles);
            }
        }
        Ok(files)
    }

    /// Writes the zip to `file`, which is to become `output`. It records no time, owner or permission of any file.
    pub fn zip(&self, layers: &Layers, file: File, output: &Path) -> Result<(), Refusal> {
        let cannot_write = |error: io::Error| Refusal::Write(output.to_owned(), error);
        let mut zip = ZipWriter::new(BufWriter::new(file)).set_auto_large_file();
        for path in &self.files {
            let place = self.root.join(path);
            let bytes = match self.from_fleet.binary_search(path) {
                Ok(_) => layers.read(path, limits::BINARY_BYTES).map(|(_, bytes)| bytes).map_err(io::Error::other),
                Err(_) => storage::read(&place, limits::BINARY_BYTES),
            };
            let bytes = bytes.map_err(|error| Refusal::Read(place.to_owned(), error))?;
            let is_compressed = COMPRESSED.iter().any(|extension| path.ends_with(extension));
            let method = if is_compressed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
            let options = SimpleFileOptions::DEFAULT.system(System::Unix).compression_method(method);
            let started = interrupt::check().and_then(|()| Ok(zip.start_file(path, options)?));
            started.and_then(|()| zip.write_all(&bytes)).map_err(cannot_write)?;
        }
        zip.finish().map_err(io::Error::from).and_then(|mut file| file.flush()).map_err(cannot_write)
    }
}

/// The path in the plugin at `root` of a file or folder that the user has `given` to keep.
fn path_within(root: &Path, given: &Path) -> Result<String, Refusal> {
    let from_here = || relative(&storage::resolved(given.parent()?).join(given.file_name()?), root);
    let paths = [relative(given, root), Some(given.shown()), from_here()].into_iter().flatten();
    let path = paths.filter_map(|path| layers::join("", &path)).find(|path| root.join(path).exists());
    path.ok_or_else(|| Refusal::NothingToKeep(given.to_owned()))
}

/// Whether `path` is in `keep`, or lies in a kept folder with no hidden or private name in between.
fn is_kept(keep: &[String], path: &str) -> bool {
    let is_open = |rest: &Path| !rest.iter().any(|name| stray::is_private(&name.to_string_lossy()));
    keep.iter().any(|kept| Path::new(path).strip_prefix(kept).is_ok_and(is_open))
}

/// Fails if the game could not open `path` in a zip, or if it is reached through a link that the user has not allowed.
fn require_packable(root: &Path, path: &str, packing: &Packing) -> Result<(), Refusal> {
    // The game's file system refuses both marks in a path.
    if path.contains(['\\', ':', char::REPLACEMENT_CHARACTER]) {
        return Err(Refusal::BadName(path.to_owned()));
    }
    let mut steps = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
    let leads_out = |step: &str| {
        let place = root.join(step);
        let target = place.is_symlink().then(|| place.canonical().ok())??;
        let is_in_view = relative(&target, root).is_some_and(|way| way.split('/').all(|name| !name.starts_with('.')));
        (!is_in_view).then(|| Refusal::OutwardLink { path: step.to_owned(), target })
    };
    steps.find_map(leads_out).filter(|_| !packing.follows_links).map_or(Ok(()), Err)
}
