//! Puts another version of a plugin or a game in place of the one among the layers.

use super::{Layer, Layers, Role, open::layers_at};
use crate::data::prelude::*;

/// Where one version of some data is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Version {
    /// A folder or a zip.
    Files(PathBuf),
    /// What a git revision has in a folder.
    Revision { folder: PathBuf, name: String },
}

impl Version {
    /// What the user means by `given`: a folder or a zip if there is one, and otherwise a revision of `folder`.
    pub fn named(given: &Path, folder: &Path) -> Self {
        match given.exists() {
            true => Self::Files(given.to_owned()),
            false => Self::Revision { folder: folder.to_owned(), name: given.to_string_lossy().into_owned() },
        }
    }

    fn layers(&self, era: Option<Era>) -> Result<Vec<Layer>, Diagnostic> {
        match self {
            Self::Files(path) => layers_at(path, era),
            Self::Revision { folder, name } => {
                let layer = Layer::of_revision(folder, name);
                let at = Origin::on_disk(name.as_ref()).location();
                Ok(vec![layer.map_err(|error| Diagnostic::new(Code::Unreadable, &at, error.to_string()))?])
            }
        }
    }
}

impl Layers {
    /// Puts `version` in place of the layers at `place`, which has its links resolved. With no version, those layers
    /// are only taken away. Returns the names of the new layers.
    pub fn exchange(&mut self, place: &Path, version: Option<&Version>) -> Result<Vec<Arc<str>>, Diagnostic> {
        let new = version.map(|version| version.layers(self.game_version)).transpose()?.unwrap_or_default();
        let names = new.iter().map(|layer| layer.name.clone()).collect();
        // The art and the built files of a checkout are not in its revisions, so those layers stay.
        let has_all = !matches!(version, Some(Version::Revision { .. }));
        let old = Vec::from_iter(
            self.opened_at(place).filter(|layer| has_all || layer.is_data_of(place)).map(|it| it.name.clone()),
        );
        self.put_in_place_of(&old, new);
        Ok(names)
    }

    /// The layers that opening `place` gives, which are several for a checkout or a folder of plugins.
    pub fn opened_at<'a>(&'a self, place: &'a Path) -> impl Iterator<Item = &'a Layer> {
        let is_one = self.iter().any(|layer| layer.place == place);
        self.iter().filter(move |layer| if is_one { layer.place == place } else { layer.place.starts_with(place) })
    }

    /// Opens `version`. Each of its plugins, and its game, replaces the layer that it is another version of. Any other
    /// plugin goes on top.
    pub fn replace_with(&mut self, version: &Version) -> Result<(), Diagnostic> {
        let (game, plugins): (Vec<_>, Vec<_>) =
            version.layers(self.game_version)?.into_iter().partition(|it| it.role == Role::Game);
        for layers in [game].into_iter().chain(plugins.into_iter().map(|plugin| vec![plugin])) {
            let Some(top) = layers.last() else { continue };
            let of_role = || self.iter().rev().filter(|layer| layer.role == top.role);
            let is_in_git = |layer: &&Layer| match version {
                Version::Revision { folder, .. } => layer.is_data_of(&storage::resolved(folder)),
                Version::Files(_) => false,
            };
            let same = of_role()
                .find(is_in_git)
                .or_else(|| of_role().find(|layer| top.is_copy_of(layer) || top.shares_files_with(layer)));
            let old = same.or_else(|| of_role().next().filter(|_| top.role == Role::Game));
            self.put_in_place_of(&Vec::from_iter(old.map(|layer| layer.name.clone())), layers);
        }
        Ok(())
    }

    /// Puts `new` where the layers with the `old` names are. With none, a game goes at the bottom and a plugin on top.
    fn put_in_place_of(&mut self, old: &[Arc<str>], new: Vec<Layer>) {
        let is_old = |layer: &Arc<Layer>| old.contains(&layer.name) || new.iter().any(|it| it.place == layer.place);
        let is_game = new.iter().any(|layer| layer.role == Role::Game);
        let first = self.stack.iter().position(is_old).unwrap_or(if is_game { 1 } else { self.stack.len() });
        let given = self.stack.get(first).filter(|it| is_old(it)).map_or(usize::MAX / 2, |layer| layer.given);
        self.stack.retain(|layer| !is_old(layer));
        self.stack.splice(first..first, new.into_iter().map(|layer| Arc::new(Layer { given, ..layer })));
        self.restack();
    }
}

impl Layer {
    fn is_data_of(&self, folder: &Path) -> bool {
        self.place == folder || self.place == folder.join("dat")
    }

    fn shares_files_with(&self, other: &Self) -> bool {
        ["ships/", "outfits/", "vehicles/"].iter().flat_map(|folder| self.list(folder)).any(|path| other.has(path))
    }
}
