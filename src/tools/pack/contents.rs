//! What goes into a plugin's zip, and writing it so that the same files always give the same bytes.

use std::{
    fmt,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use walkdir::WalkDir;
use zip::{CompressionMethod, System, ZipWriter, write::SimpleFileOptions};

use super::{Packing, Refusal, stray};
use crate::{
    base::{
        limits,
        shown::Shown,
        storage::{self, Canonical, PendingFile},
    },
    data::layers::{Manifest, relative},
};

/// Deflating these takes long and gains nothing.
const COMPRESSED: [&str; 6] = [".png", ".webp", ".avif", ".jpg", ".ogg", ".opus"];

/// A file, or a folder with all that is in it.
pub(crate) struct LeftOut {
    path: String,
    why: &'static str,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.why)
    }
}

pub(super) struct Contents {
    root: PathBuf,
    /// The manifests, and then the rest by path.
    pub files: Vec<String>,
    pub left_out: Vec<LeftOut>,
}

impl Contents {
    /// `root` is the plugin's folder, with links resolved.
    pub fn of(root: &Path, packing: &Packing) -> Result<Self, Refusal> {
        let keep: Vec<PathBuf> = packing.keep.iter().map(|path| root.join(path)).collect();
        if let Some(absent) = keep.iter().find(|place| !place.exists()) {
            return Err(Refusal::Other(format!("there is no {} to keep", absent.shown())));
        }
        let page = packing.page.as_ref().and_then(|page| page.canonical().ok());
        let zip = packing.zip.canonical().ok();
        let (mut files, mut left_out) = (Vec::new(), Vec::new());
        let mut walk = WalkDir::new(root).follow_links(true).min_depth(1).sort_by_file_name().into_iter();
        while let Some(found) = walk.next() {
            let place = found.as_ref().map_or_else(|error| error.path().unwrap_or(root), |entry| entry.path());
            let path = relative(place, root).unwrap_or_default();
            let name = place.file_name().unwrap_or_default().to_string_lossy();
            let is_folder = found.as_ref().is_ok_and(|entry| entry.file_type().is_dir());
            let is_kept = keep.iter().any(|kept| place.starts_with(kept) || kept.starts_with(place));
            let why = match &found {
                _ if [&page, &zip].into_iter().flatten().any(|output| output == place) => Some("being written now"),
                _ if !is_kept && let Some(kind) = stray::kind_of(&name) => Some(kind),
                Err(error) if error.loop_ancestor().is_some() => Some("a link to a folder that it lies in"),
                Err(_) if place.is_symlink() && !place.exists() => Some("a link to nothing"),
                Err(error) => return Err(Refusal::Other(format!("cannot read the plugin: {error}"))),
                Ok(entry) if !is_folder && !entry.file_type().is_file() => Some("not an ordinary file"),
                Ok(_) => None,
            };
            if let Some(why) = why {
                left_out.push(LeftOut { path: if is_folder { format!("{path}/") } else { path }, why });
                if is_folder {
                    walk.skip_current_dir();
                }
            } else {
                admit(place, &path, root, packing)?;
                files.extend((!is_folder).then_some(path));
            }
            if files.len() + left_out.len() > limits::LAYER_FILES {
                return Err(Refusal::Other(format!("the plugin has more than {} files", limits::LAYER_FILES)));
            }
        }
        files.sort_by_cached_key(|path| (!Manifest::FILES.contains(&path.as_str()), path.clone()));
        Ok(Self { root: root.to_owned(), files, left_out })
    }

    /// The zip, which has yet to take its name. It records no time, owner or permission of any file.
    pub fn zipped(&self, output: &Path) -> Result<PendingFile, Refusal> {
        let cannot_write = |error: io::Error| Refusal::cannot("write", output, &error);
        let mut pending = PendingFile::create(output).map_err(cannot_write)?;
        let mut zip = ZipWriter::new(BufWriter::new(&mut pending.temporary)).set_auto_large_file();
        for path in &self.files {
            let place = self.root.join(path);
            let bytes =
                storage::read(&place, limits::BINARY_BYTES).map_err(|error| Refusal::cannot("read", &place, &error))?;
            let is_compressed = COMPRESSED.iter().any(|extension| path.ends_with(extension));
            let method = if is_compressed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
            let options = SimpleFileOptions::DEFAULT.system(System::Unix).compression_method(method);
            let started = zip.start_file(path, options).map_err(io::Error::from);
            started.and_then(|()| zip.write_all(&bytes)).map_err(cannot_write)?;
        }
        zip.finish().map_err(io::Error::from).and_then(|mut file| file.flush()).map_err(cannot_write)?;
        Ok(pending)
    }
}

/// Fails if what is at `place` belongs to the plugin and yet cannot simply be packed.
fn admit(place: &Path, path: &str, root: &Path, packing: &Packing) -> Result<(), Refusal> {
    // The game's file system refuses both marks in a path.
    if place.file_name().and_then(|name| name.to_str()).is_none_or(|name| name.contains(['\\', ':'])) {
        return Err(Refusal::Other(format!("rename {path}, since a name must be valid UTF-8 with no `\\` or `:`")));
    }
    let target = (place.is_symlink() && !packing.follows_links).then(|| place.canonical().ok()).flatten();
    match target.filter(|target| !target.starts_with(root)) {
        Some(target) => Err(Refusal::OutwardLink { path: path.to_owned(), target }),
        None => Ok(()),
    }
}
