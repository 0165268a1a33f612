//! Text that an editor holds, standing in for a file on disk.

use std::{collections::BTreeSet, path::Path, sync::Arc};

use super::{
    Layer, Layers,
    layer::Store,
    scan::{Entry, is_indexed, relative},
};
use crate::base::diagnostic::Origin;

impl Layers {
    /// Has the file at `place`, with links resolved, read as `bytes`, or with `None` as it is on disk.
    /// It need not be on disk. Returns whether anything changed.
    pub fn set_unsaved(&mut self, place: &Path, bytes: Option<&Arc<[u8]>>) -> bool {
        let mut affected = BTreeSet::new();
        for layer in &mut self.stack {
            let Some(path) = layer.path_for(place).filter(|path| layer.unsaved.get(path) != bytes) else { continue };
            let layer = Arc::make_mut(layer);
            match bytes {
                Some(bytes) => layer.unsaved.insert(path.clone(), bytes.clone()),
                None => layer.unsaved.remove(&path),
            };
            let listed_at = layer.origin(&path, 0).disk;
            layer.refresh(listed_at.as_slice());
            affected.insert(path);
        }
        if !affected.is_empty() {
            self.touch(&affected);
        }
        !affected.is_empty()
    }

    /// The file at `place` as the merged tree shows it, unless another layer covers it. It may be unsaved.
    pub fn origin_at(&self, place: &Path) -> Option<Origin> {
        self.iter()
            .enumerate()
            .rev()
            .find_map(|(height, layer)| self.origin(&layer.path_for(place)?).filter(|origin| origin.height == height))
    }
}

impl Layer {
    /// The path that it has, or would have, for a file at `place`.
    fn path_for(&self, place: &Path) -> Option<String> {
        match &self.store {
            Store::Embedded | Store::Zip(_) => None,
            Store::File(listed) => (self.place == place).then(|| listed.clone()),
            Store::Folder => {
                let linked = || self.links().find(|(_, target)| *target == place).map(|(path, _)| path.to_owned());
                relative(place, &self.place).filter(|path| !path.is_empty() && is_indexed(path, false)).or_else(linked)
            }
        }
    }

    /// Lists the unsaved files that are not on disk.
    pub(super) fn list_unsaved(&mut self) {
        for path in self.unsaved.keys() {
            self.files.entry(path.as_str().into()).or_insert(Entry::File);
        }
    }
}
