//! Finds the definition or the file that the name under the cursor refers to.

use super::{Question, question::Target};
use crate::{data::art::Body, tools::prelude::*};

impl Question<'_> {
    pub fn definition(&self) -> Option<Location> {
        self.place_of(&self.target()?)
    }

    pub(super) fn place_of(&self, target: &Target) -> Option<Location> {
        let layers = &self.catalogue.layers;
        let path = match target.referent()? {
            Referent::Body if self.cursor.name(target.tag).eq_ignore_ascii_case("gfx") => {
                let ship = self.ship()?;
                match Pictures::of(&ship, self.catalogue.art_era(&ship)).body(layers) {
                    Body::Model(path) | Body::Sheet { plain: path, .. } => path,
                    Body::Missing => return None,
                }
            }
            Referent::Body => Search::image("gfx", &target.value).find(layers)?,
            referent => return self.catalogue.place_of(referent, &target.value),
        };
        Some(layers.origin(&path)?.location())
    }
}
