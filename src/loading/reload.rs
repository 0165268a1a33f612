//! Loads each data file that has changed, and then hands them all to the catalogue at once.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{
    loaders::Data,
    source::{Mounted, asset_path, outcome},
};
use crate::{catalogue::Catalogue, layers::Layers};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, (request, deliver).chain().after(bevy::asset::AssetTrackingSystems));
}

/// The layers as they should be. Change them, and the catalogue follows once the files are read.
#[derive(Resource)]
pub(crate) struct Sources {
    pub layers: Layers,
    /// The revision of each data file that has been asked for.
    requested: BTreeMap<String, u64>,
    /// `None` when the catalogue is up to date.
    pending: Option<BTreeMap<String, Handle<Data>>>,
}

impl Sources {
    pub(super) fn of(catalogue: &Catalogue) -> Self {
        let read = Catalogue::data_paths(&catalogue.layers)
            .into_iter()
            .filter(|path| catalogue.saved_file(path).is_some() || catalogue.broken.contains_key(*path));
        Self {
            requested: read.map(|path| (path.to_owned(), catalogue.layers.revision(path))).collect(),
            layers: catalogue.layers.clone(),
            pending: None,
        }
    }

    /// Whether the catalogue has every change so far.
    pub fn is_settled(&self) -> bool {
        self.pending.is_none()
    }
}

pub(super) fn request(
    mut sources: ResMut<Sources>,
    mounted: Res<Mounted>,
    server: Res<AssetServer>,
    catalogue: Res<Catalogue>,
) {
    if !sources.is_changed() {
        return;
    }
    let Sources { layers, requested, pending } = sources.bypass_change_detection();
    mounted.set(layers.clone());
    requested.retain(|path, _| layers.has(path));
    let stale: Vec<&str> = Catalogue::data_paths(layers)
        .into_iter()
        .filter(|path| requested.get(*path) != Some(&layers.revision(path)))
        .collect();
    if !stale.is_empty() || layers.changed_since(&catalogue.layers, |_| true) {
        let pending = pending.get_or_insert_default();
        for path in stale {
            requested.insert(path.to_owned(), layers.revision(path));
            pending.insert(path.to_owned(), server.load(asset_path(path, layers.revision(path))));
        }
    }
}

fn deliver(
    mut sources: ResMut<Sources>,
    mut catalogue: ResMut<Catalogue>,
    files: Res<Assets<Data>>,
    server: Res<AssetServer>,
) {
    let Sources { layers, pending, .. } = sources.bypass_change_detection();
    let reading = |(path, handle): (&String, _)| {
        Some((path.clone(), outcome(handle, &files, &server)?.map(|data| data.0.clone())))
    };
    if let Some(readings) = pending.as_ref().and_then(|pending| pending.iter().rev().map(reading).collect()) {
        catalogue.update(layers.clone(), readings);
        *pending = None;
    }
}
