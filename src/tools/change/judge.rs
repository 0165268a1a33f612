//! The rules on which files a change may write. `docs/changes.md` lists them for users.

use image::ImageFormat;

use super::{Change, FileChange};
use crate::{
    base::{
        writer::{self, WriteError},
        xml,
    },
    tools::prelude::*,
};

/// Why nothing was written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("{} is {why}, so it is not changed. Work on a copy", .file.shown())]
    Protected { file: PathBuf, why: Foreign },
    #[error("{} leads to {}, outside {}, so nothing was written", .file.shown(), .target.shown(), .folder.shown())]
    LeadsOut { file: PathBuf, target: PathBuf, folder: PathBuf },
    #[error("{} is one of the files being read, so it is not replaced", .0.shown())]
    IsInput(PathBuf),
    #[error("{} is part of a game's or a plugin's data, so an output does not take its place", .0.shown())]
    IsData(PathBuf),
    #[error("{} is not {kind}, so Shakedown does not replace it", .file.shown())]
    OtherKind { file: PathBuf, kind: String },
    #[error("{} has unsaved edits, so save or discard those first", .0.shown())]
    Unsaved(PathBuf),
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// Where one file of a change is really written.
pub(super) struct Target {
    pub folder: PathBuf,
    pub path: PathBuf,
}

/// What a file holds, as far as its first bytes tell.
#[derive(Debug, PartialEq)]
pub(super) enum Content {
    Picture(ImageFormat),
    /// XML, with the name of its root element.
    Xml(String),
    Zip,
    Unknown,
}

impl Content {
    pub fn of(bytes: &[u8]) -> Self {
        use ImageFormat::{Avif, Gif, Jpeg, Png, WebP};
        match image::guess_format(bytes) {
            // The signatures of other formats are so short that a text may start with one by chance.
            Ok(format @ (Png | Jpeg | Gif | WebP | Avif)) => Self::Picture(format),
            _ if bytes.starts_with(b"PK\x03\x04") => Self::Zip,
            _ => xml::root_name(bytes).map_or(Self::Unknown, Self::Xml),
        }
    }

    /// Whether `new` may replace this content. Unknown content, such as a damaged file, may replace or be replaced by
    /// any.
    fn gives_way_to(&self, new: &Self) -> bool {
        matches!((self, new), (Self::Unknown, _) | (_, Self::Unknown) | (Self::Picture(_), Self::Picture(_)))
            || self == new
    }

    fn noun(&self) -> String {
        match self {
            Self::Picture(_) => "a picture".to_owned(),
            Self::Xml(root) => format!("a file of `<{root}>`"),
            Self::Zip | Self::Unknown => "the same kind of file".to_owned(),
        }
    }
}

/// Whether `place` has the same extension as the file that it `resolved` to. A link may lead to another kind of file.
pub(super) fn keeps_extension(place: &Path, resolved: &Path) -> bool {
    let extension = |path: &Path| path.extension().map(std::ffi::OsStr::to_ascii_lowercase);
    extension(place) == extension(resolved)
}

/// Where `file` is to be written, if every rule allows it.
pub(super) fn target_of(change: &Change, file: &FileChange, layers: &Layers) -> Result<Target, Refusal> {
    let (place, resolved) = (file.place(), storage::resolved(&file.place()));
    let within =
        |folder: &Path, path: &Path| Some(Target { path: writer::inside(folder, path)?, folder: folder.to_owned() });
    // The record of a change through a link is kept with the file that it leads to.
    let through_link = || {
        let folder = layers::root_around(&resolved).or_else(|| Some(resolved.parent()?.to_owned()))?;
        within(&folder, &resolved).filter(|_| change.follows_links && layers::join("", &file.path).is_some())
    };
    let Some(target) = within(&file.folder, file.path.as_ref()).or_else(through_link) else {
        return Err(Refusal::LeadsOut { file: place, target: resolved, folder: file.folder.clone() });
    };
    let [before, after] = [&file.before, &file.after].map(|side| side.as_deref().map_or(Content::Unknown, Content::of));
    if let Some(why) = layers.protection_of(&resolved) {
        Err(Refusal::Protected { file: place, why })
    } else if change.inputs.contains(&resolved) {
        Err(Refusal::IsInput(place))
    } else if !keeps_extension(&place, &resolved) {
        Err(Refusal::OtherKind { file: resolved, kind: after.noun() })
    } else if !before.gives_way_to(&after) {
        Err(Refusal::OtherKind { file: place, kind: after.noun() })
    } else if layers.unsaved_at(&resolved).is_some_and(|text| Some(text) != file.after.as_deref()) {
        Err(Refusal::Unsaved(place))
    } else {
        Ok(target)
    }
}
