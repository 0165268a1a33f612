//! The overlay: text that is read in place of what is on disk.
//!
//! The window's drafts, an editor's open files and a tool's trial of its own changes all lie here, so whatever reads
//! the layers sees them alike.

use super::{
    Layer, Layers, Manifest, Role,
    layer::Store,
    scan::{is_indexed, relative},
};
use crate::base::prelude::*;

impl Layers {
    /// Makes the file at `place` read as `bytes`, or with `None` as it is on disk. `place` has its links resolved, and
    /// need not exist. Returns whether anything changed.
    pub fn set_unsaved(&mut self, place: &Path, bytes: Option<&Arc<[u8]>>) -> bool {
        let paths: Vec<Option<String>> = self.iter().map(|layer| layer.path_for(place)).collect();
        self.edit_overlay(|layer_index, overlay| match (&paths[layer_index], bytes) {
            (Some(path), Some(bytes)) => drop(overlay.insert(path.clone(), Some(bytes.clone()))),
            (Some(path), None) => drop(overlay.remove(path)),
            (None, _) => {}
        })
    }

    /// Adds `files` to the overlay of the layer named `layer`.
    pub fn lay_over(&mut self, layer: &str, files: Overlay) {
        let layer_index = self.iter().position(|mounted| &*mounted.name == layer);
        self.edit_overlay(|at, overlay| {
            if Some(at) == layer_index {
                overlay.extend(files.clone());
            }
        });
    }

    /// Makes `files`, by their paths in the merged tree, the whole overlay. Each goes to the layer that supplies that
    /// path, or to an extra layer if the file is gone from the disk.
    pub fn replace_unsaved(&mut self, files: &BTreeMap<String, Arc<[u8]>>) {
        let holder = |layers: &Self, path: &str| {
            let is_saved = |layer: &Layer| layer.has_saved(path) && !layers.hides(layer, path);
            let held = || layers.iter().position(|layer| layer.unsaved.contains_key(path));
            layers
                .iter()
                .rposition(is_saved)
                .or_else(held)
                .or_else(|| layers.iter().position(Layer::holds_only_unsaved))
        };
        if files.keys().any(|path| holder(self, path).is_none()) {
            self.stack.push(Arc::new(Layer::unread(Role::File, Path::new("unsaved"), Store::Nowhere)));
            self.restack();
        }
        let layer_indices: Vec<Option<usize>> = files.keys().map(|path| holder(self, path)).collect();
        self.edit_overlay(|layer_index, overlay| {
            let own = files.iter().zip(&layer_indices).filter(|(_, holder)| **holder == Some(layer_index));
            *overlay = own.map(|((path, bytes), _)| (path.clone(), Some(bytes.clone()))).collect();
        });
        let unused = self.iter().position(|layer| layer.holds_only_unsaved() && layer.unsaved.is_empty());
        unused.into_iter().for_each(|layer_index| self.remove(layer_index));
    }

    /// These layers as they are on disk, except for the paths that `stays` picks, which keep their unsaved text.
    pub fn saved_except(&self, stays: impl Fn(&str) -> bool) -> Self {
        let mut layers = self.clone();
        layers.edit_overlay(|_, overlay| overlay.retain(|path, _| stays(path)));
        layers
    }

    /// These layers as they are on disk.
    pub fn saved(&self) -> Self {
        self.saved_except(|_| false)
    }

    /// The unsaved bytes of the file at `place`, if it has any.
    pub fn unsaved_at(&self, place: &Path) -> Option<&[u8]> {
        let edited = self.iter().filter(|layer| !layer.unsaved.is_empty());
        edited.filter_map(|layer| layer.unsaved.get(&layer.path_for(place)?)?.as_deref()).next()
    }

    /// The paths that have unsaved text.
    pub fn unsaved_paths(&self) -> impl Iterator<Item = &String> {
        self.iter().flat_map(|layer| layer.unsaved.keys())
    }

    pub fn is_unsaved(&self, path: &str) -> bool {
        self.iter().any(|layer| layer.unsaved.contains_key(path))
    }

    /// The file at `place` as the merged tree shows it, unless another layer covers it. It may be unsaved.
    pub fn origin_at(&self, place: &Path) -> Option<Origin> {
        self.iter().enumerate().rev().find_map(|(layer_index, layer)| {
            self.origin(&layer.path_for(place)?).filter(|origin| origin.layer_index == layer_index)
        })
    }

    /// Calls `edit` with each layer's index and overlay. Returns whether any overlay changed.
    fn edit_overlay(&mut self, mut edit: impl FnMut(usize, &mut Overlay)) -> bool {
        let mut affected = BTreeSet::new();
        for (layer_index, layer) in self.stack.iter_mut().enumerate() {
            let mut overlay = layer.unsaved.clone();
            edit(layer_index, &mut overlay);
            let paths = overlay.keys().chain(layer.unsaved.keys());
            let changed: Vec<String> =
                paths.filter(|path| overlay.get(*path) != layer.unsaved.get(*path)).cloned().collect();
            if !changed.is_empty() {
                let layer = Arc::make_mut(layer);
                layer.unsaved = overlay;
                if changed.iter().any(|path| Manifest::FILES.contains(&path.as_str())) {
                    layer.read_manifest();
                }
                affected.extend(changed);
            }
        }
        if !affected.is_empty() {
            self.touch(&affected);
        }
        !affected.is_empty()
    }
}

/// One layer's unsaved files, by path. A file with no bytes is taken to be gone.
pub(crate) type Overlay = BTreeMap<String, Option<Arc<[u8]>>>;

impl Layer {
    /// The path in this layer of a file at `place`, whether or not that exists.
    fn path_for(&self, place: &Path) -> Option<String> {
        match &self.store {
            Store::Embedded | Store::Nowhere | Store::Zip(_) | Store::Revision(_) => None,
            Store::File(listed) => (self.place == place).then(|| listed.clone()),
            Store::Folder => {
                let linked = || self.links().find(|(_, target)| *target == place).map(|(path, _)| path.to_owned());
                relative(place, &self.place).filter(|path| !path.is_empty() && is_indexed(path, false)).or_else(linked)
            }
        }
    }

    /// Whether this is the extra layer that holds the unsaved text of files that are gone from the disk.
    fn holds_only_unsaved(&self) -> bool {
        matches!(self.store, Store::Nowhere)
    }

    pub fn overlay(&self) -> &Overlay {
        &self.unsaved
    }
}
