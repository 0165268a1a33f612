//! The buttons that make a ship's polygons, sheets or portrait again.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{self, Ui};

use crate::{
    data::{art::Body, catalogue::Catalogue, naev::Ship},
    model::blueprint::Blueprint,
    sandbox::{
        ArtRequest, Importer,
        ui::{
            widgets,
            windows::{Picking, Windows},
        },
    },
    tools::import::Remake,
};

#[derive(SystemParam)]
pub(in crate::sandbox::ui) struct Buttons<'w> {
    importer: Res<'w, Importer>,
    windows: ResMut<'w, Windows>,
    requests: MessageWriter<'w, ArtRequest>,
}

impl Buttons<'_> {
    pub(super) fn show(&mut self, ui: &mut Ui, catalogue: &Catalogue, blueprint: &Blueprint, ship: &Ship) {
        widgets::section(ui, "Make its art again");
        if let Some(done) = self.importer.progress() {
            ui.add(egui::ProgressBar::new(done).text("Rendering…"));
            return;
        }
        let is_model = matches!(blueprint.look.body, Body::Model(_));
        ui.horizontal_wrapped(|ui| {
            let mut button = |label, hint| ui.button(label).on_hover_text(hint).clicked();
            let polygons = button("Polygons", "Trace its collision polygons from its picture as that is now");
            let sheets = button(
                if is_model { "Model" } else { "Sheets" },
                "From the file that it was made from, with polygons to match",
            );
            let portrait =
                !is_model && button("Portrait", "From the file that it was made from, or else from its sheet");
            let other = button("Other art…", "Choose a model, a picture or a sheet to replace its art");
            if other || (sheets && matches!(Remake::recipe(catalogue, ship), Ok(None))) {
                self.windows.pick(Picking::Art { replaces_art: true });
            } else if polygons || sheets || portrait {
                self.requests.write(ArtRequest::Remake(Remake { polygons, sheets, portrait, ..default() }));
            }
        });
    }
}
