//! The built-in fleet, which is the bottom layer of every stack.
//!
//! It is read like any other layer. What sets it apart is that the game does not have it, so the fleet and the plugins
//! made from it are kept out of an installed game that happens to be open too. Only this file knows which those are.

use super::{
    EMBEDDED, Layer, Layers, Role,
    layer::Store,
    scan::{Entry, relative},
};
use crate::{base::prelude::*, data::naev::Era};

/// The fleet's folder among the embedded assets.
pub(super) const FOLDER: &str = "fleet";

impl Layers {
    /// The built-in fleet alone.
    pub fn built_in() -> Self {
        let mut fleet = Layer::unread(Role::BuiltIn, Path::new("built-in"), Store::Embedded);
        let mut folders = Vec::from_iter(EMBEDDED.get_dir(FOLDER));
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            let paths = folder.files().filter_map(|file| relative(file.path(), FOLDER.as_ref()));
            fleet.files.extend(paths.map(|path| (path.into(), Entry::File)));
        }
        Self { stack: vec![Arc::new(fleet)], ..Self::default() }
    }

    /// Whether `origin` is a file of the fleet, or an override of one.
    pub fn is_of_fleet(&self, origin: &Origin) -> bool {
        self.stack[0].has(&origin.path)
    }

    /// Whether `origin` is built in, or the default plugin's copy of such a file. No player has either.
    pub fn is_built_in_or_tried_out(&self, origin: &Origin) -> bool {
        origin.built_in || (self.is_of_fleet(origin) && self.layer_of(origin).is_some_and(|layer| layer.is_default))
    }

    /// Whether `plugin` holds copies or overrides of the fleet's files.
    pub(super) fn draws_on_fleet(&self, plugin: &Layer) -> bool {
        self.stack[0].list("").any(|path| plugin.has(path))
    }

    /// Whether `layer` is a plugin that was made from the fleet, and any game beneath it was merely found installed.
    fn keeps_to_fleet(&self, layer: &Layer) -> bool {
        layer.role == Role::Plugin && self.games().all(|game| game.discovered) && self.draws_on_fleet(layer)
    }

    /// The plugin of the file at `origin`, if that plugin keeps to the fleet. An override of a game's file never does.
    pub fn plugin_of_fleet(&self, origin: &Origin) -> Option<&Layer> {
        let overrides_game = || self.is_in_game(&origin.path);
        self.at_index(origin.layer_index).filter(|layer| self.keeps_to_fleet(layer) && !overrides_game())
    }

    /// Whether the file at `origin` only happens to be open beside the game: it is built in, or made from what is.
    pub fn is_apart_from_game(&self, origin: &Origin) -> bool {
        origin.built_in || self.plugin_of_fleet(origin).is_some()
    }

    /// Whether the file at `origin` may draw on the one at `other` when a game is open. The fleet's side and the
    /// game's side each keep to their own.
    pub fn are_on_one_side(&self, origin: &Origin, other: &Origin) -> bool {
        let is_fleets = |origin: &Origin| self.is_of_fleet(origin) || self.plugin_of_fleet(origin).is_some();
        if is_fleets(origin) { is_fleets(other) } else { !self.is_apart_from_game(other) }
    }

    /// The fleet, with the plugins that keep to it and do not claim to be for the installed game's `era`.
    pub fn apart_from_game(&self, era: Era) -> Self {
        let plugins = self.stack.iter().filter(|layer| self.keeps_to_fleet(layer) && layer.supports(era) != Some(true));
        let stack = self.stack[..1].iter().chain(plugins).cloned().collect();
        Self { stack, game_version: None, displaced_evidence: Arc::default(), ..self.clone() }
    }
}
