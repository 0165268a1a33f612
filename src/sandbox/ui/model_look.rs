//! The switches for the light on models, and for what their surfaces show.

use super::prelude::*;
use crate::{data::art::Lighting, engine::view::Shading};

pub(super) fn lighting(ui: &mut Ui, lighting: &mut Lighting) {
    let choices =
        [(Lighting::Star, "By a star"), (Lighting::Space, "In empty space"), (Lighting::Shipyard, "In the shipyard")];
    ui.weak("Light");
    widgets::choose(ui, "light", lighting, &choices).on_hover_text("The game lights a model differently in each place");
}

pub(super) fn shading(ui: &mut Ui, shading: &mut Shading) {
    let choices = [
        (Shading::Lit, "Materials"),
        (Shading::Normals, "Normals"),
        (Shading::Wireframe, "Wireframe"),
        (Shading::BackFaces, "Back faces"),
    ];
    ui.weak("Show");
    widgets::choose(ui, "shading", shading, &choices);
}

/// How to read the picture, if that needs saying.
pub(super) fn legend(shading: Shading) -> Option<&'static str> {
    match shading {
        Shading::Normals => {
            Some("A surface is red where it faces right, green where it faces up and blue where it faces you.")
        }
        Shading::BackFaces => {
            Some("Red is the back of a face, which is a hole in the game. Blue is the back of one with two sides.")
        }
        Shading::Lit | Shading::Wireframe => None,
    }
}
