//! Art and sound on demand. What is asked for is loaded, kept current, and dropped once it is not asked for.

use std::collections::HashMap;

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    Picture, Sound, Texture,
    source::{asset_path, outcome},
};
use crate::{catalogue::Catalogue, diagnostic::Diagnostic};

/// The frames for which an asset outlives its last use.
const GRACE: u32 = 3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Stock>().add_systems(Last, sweep);
}

struct Entry<A: Asset> {
    revision: u64,
    loading: Option<Handle<A>>,
    /// The last version that loaded, which stays in use while the next loads or if that is broken.
    good: Option<A>,
    problem: Option<Diagnostic>,
    unused_for: u32,
}

struct Rack<A: Asset>(HashMap<String, Entry<A>>);

impl<A: Asset> Default for Rack<A> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<A: Asset + Clone> Rack<A> {
    fn get(&mut self, path: &str, revision: u64, assets: &Assets<A>, server: &AssetServer) -> Option<A> {
        if self.0.get(path).is_none_or(|entry| entry.revision != revision) {
            let good = self.0.remove(path).and_then(|entry| entry.good);
            self.0.insert(
                path.to_owned(),
                Entry {
                    revision,
                    loading: Some(server.load(asset_path(path, revision))),
                    good,
                    problem: None,
                    unused_for: 0,
                },
            );
        }
        let entry = self.0.get_mut(path)?;
        entry.unused_for = 0;
        match entry.loading.as_ref().and_then(|handle| outcome(handle, assets, server)) {
            Some(Ok(asset)) => {
                entry.good = Some(asset.clone());
                entry.loading = None;
            }
            Some(Err(problem)) => {
                entry.problem = Some(problem);
                entry.loading = None;
            }
            None => {}
        }
        entry.good.clone()
    }

    fn sweep(&mut self) {
        self.0.retain(|_, entry| {
            entry.unused_for += 1;
            entry.unused_for <= GRACE
        });
    }

    fn states(&self) -> impl Iterator<Item = (bool, Option<&Diagnostic>)> {
        self.0.values().map(|entry| (entry.loading.is_some(), entry.problem.as_ref()))
    }
}

#[derive(Resource, Default)]
pub(crate) struct Stock {
    pictures: Rack<Picture>,
    textures: Rack<Texture>,
    sounds: Rack<Sound>,
}

impl Stock {
    fn states(&self) -> impl Iterator<Item = (bool, Option<&Diagnostic>)> {
        self.pictures.states().chain(self.textures.states()).chain(self.sounds.states())
    }

    pub fn is_loading(&self) -> bool {
        self.states().any(|(is_loading, _)| is_loading)
    }

    /// What is wrong with the files now in use.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.states().filter_map(|(_, problem)| problem)
    }

    pub fn has_failed(&self, picture: &str) -> bool {
        self.pictures.0.get(picture).is_some_and(|entry| entry.problem.is_some() && entry.good.is_none())
    }
}

/// Each method gives `None` until the file has loaded.
#[derive(SystemParam)]
pub(crate) struct Gallery<'w> {
    pub stock: ResMut<'w, Stock>,
    catalogue: Res<'w, Catalogue>,
    server: Res<'w, AssetServer>,
    pictures: Res<'w, Assets<Picture>>,
    textures: Res<'w, Assets<Texture>>,
    sounds: Res<'w, Assets<Sound>>,
}

impl Gallery<'_> {
    pub fn picture(&mut self, path: &str) -> Option<Picture> {
        self.stock.pictures.get(path, self.catalogue.layers.revision(path), &self.pictures, &self.server)
    }

    pub fn texture(&mut self, path: &str) -> Option<Handle<Image>> {
        Some(self.stock.textures.get(path, self.catalogue.layers.revision(path), &self.textures, &self.server)?.0)
    }

    pub fn sound(&mut self, path: &str) -> Option<Handle<AudioSource>> {
        Some(self.stock.sounds.get(path, self.catalogue.layers.revision(path), &self.sounds, &self.server)?.0)
    }
}

fn sweep(mut stock: ResMut<Stock>) {
    stock.pictures.sweep();
    stock.textures.sweep();
    stock.sounds.sweep();
}
