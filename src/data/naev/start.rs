//! What a new player starts with, from the game's `start.xml`, or from 0.13 its `start.toml`.

use crate::{base::prelude::*, data::layers::Layers};

/// The name of the ship that a new player flies, if the layers have a game that says.
pub(crate) fn starting_ship(layers: &Layers) -> Option<String> {
    if let Ok((origin, bytes)) = layers.read("start.toml", limits::TEXT_BYTES) {
        let start: toml::Table = storage::parse_toml(&Source::decode(origin, &bytes, encoding_rs::UTF_8).ok()?).ok()?;
        return Some(start.get("ship_model")?.as_str()?.to_owned());
    }
    let (origin, bytes) = layers.read("start.xml", limits::TEXT_BYTES).ok()?;
    Some(Document::from_bytes(origin, &bytes).ok()?.root.child("player")?.child("ship")?.text.clone())
}
