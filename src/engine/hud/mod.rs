//! Instruments and annotations, painted over the scene by egui, in the window and in recordings alike.

mod gauges;
mod labels;
mod markers;
mod scoreboard;
pub(crate) mod theme;

use bevy::{asset::AssetEventSystems, ecs::system::SystemParam, math::DVec2, prelude::*};
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiPostUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext, egui,
};

pub(crate) use markers::parts;

use crate::{
    engine::{
        loading::DataState,
        view::{DirectEguiPlugin, MainCamera, Viewpoint},
    },
    tools::edit::Part,
};

pub(crate) fn plugin(app: &mut App) {
    let on_craft = (markers::paint_arcs, markers::paint_bands, markers::paint_parts).chain();
    let instruments = (gauges::paint, scoreboard::paint).chain();
    app.add_plugins(DirectEguiPlugin)
        .insert_resource(EguiGlobalSettings { auto_create_primary_context: false, ..default() })
        .init_resource::<Overlays>()
        .add_systems(Startup, |mut commands: Commands, camera: Single<Entity, With<MainCamera>>| {
            commands.entity(*camera).insert(PrimaryEguiContext);
        })
        .add_systems(EguiPrimaryContextPass, theme::apply.run_if(run_once).before(HudSystems))
        .add_systems(EguiPrimaryContextPass, (on_craft, labels::paint, instruments).chain().in_set(HudSystems))
        // Otherwise a letter that egui has not drawn before reaches its font's image a frame late.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .configure_sets(EguiPrimaryContextPass, HudSystems.run_if(not(in_state(DataState::Loading))));
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HudSystems;

/// What is painted over the scene.
#[derive(Resource, Clone, Default)]
pub(crate) struct Overlays {
    pub gauges: bool,
    /// Numbers on the mounts and trail emitters.
    pub mounts: bool,
    /// Each mount's arc and range.
    pub arcs: bool,
    pub polygon: bool,
    /// The ship's name and class.
    pub title: bool,
    pub caption: Option<String>,
    pub selected: Option<Part>,
    /// The key of each outfit that can be switched, by its bit in the controls. A recording has none.
    pub switch_keys: Vec<Option<String>>,
}

#[derive(SystemParam)]
struct HudPainter<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    viewpoint: Res<'w, Viewpoint>,
    overlays: Res<'w, Overlays>,
}

impl HudPainter<'_, '_> {
    /// Paints on the part of the screen that the panels leave clear.
    fn painter(&mut self) -> Result<egui::Painter> {
        let Rect { min, max } = self.viewpoint.area;
        let area = egui::Rect::from_min_max(min.to_array().into(), max.to_array().into());
        Ok(egui::Painter::new(self.contexts.ctx_mut()?.clone(), egui::LayerId::background(), area))
    }

    fn at(&self, place: DVec2) -> egui::Pos2 {
        self.viewpoint.to_screen(place).to_array().into()
    }
}
