//! Draws and sounds the simulation. It changes nothing in it.
//!
//! Each frame is painted afresh on a [`Canvas`], which `render` draws.

mod allowance;
mod backdrop;
mod brush;
mod camera;
mod canvas;
mod effects;
mod hulls;
mod likeness;
mod models;
mod ordnance;
mod particles;
mod pose;
mod quads;
mod render;
mod sound;
mod speakers;
mod trails;
mod uploader;
mod vehicles;

use bevy::prelude::*;

pub(crate) use backdrop::Backdrop;
use brush::Brush;
pub use camera::FollowCameraPlugin;
pub(crate) use camera::{CameraSettings, Framing, MainCamera, Viewpoint};
use canvas::{Canvas, Layer};
pub(crate) use models::{ModelLook, Shading};
pub(crate) use pose::{Exhibit, Exhibits, Pose};
pub(crate) use render::{DirectEguiPlugin, DirectRenderPlugin};
pub(crate) use sound::{SoundCue, Soundscape};
pub use speakers::SoundPlugin;
pub(crate) use speakers::Speakers;

use crate::engine::{
    assert_added,
    loading::{DataState, LoadingPlugin, await_pictures},
    sim::FlightPlugin,
};

/// Draws every [`Craft`](crate::Craft), with its trails, its shots and its explosions, for any 2D camera.
pub struct ViewPlugin;

impl Plugin for ViewPlugin {
    fn build(&self, app: &mut App) {
        use ViewSystems::{Aim, Listen, Paint, Place};
        assert_added::<FlightPlugin>(app, "ViewPlugin");
        assert_added::<LoadingPlugin>(app, "ViewPlugin");
        let scene = (backdrop::paint, trails::paint, hulls::paint).chain();
        let fire = (ordnance::paint_shots, ordnance::paint_beams, effects::paint).chain();
        // Painting starts at once, so that the adapter compiles its shaders while the data and the art are read.
        let has_loaded = || not(in_state(DataState::Loading));
        let await_player = hulls::ask_ahead.pipe(await_pictures).run_if(has_loaded());
        app.configure_sets(Update, (Place, Aim, Paint, Listen.run_if(has_loaded())).chain())
            .add_plugins(crate::engine::loading::art_plugin)
            .add_plugins((pose::plugin, camera::plugin, canvas::plugin, render::plugin, models::plugin))
            .add_plugins((allowance::plugin, backdrop::plugin, sound::plugin))
            // Within a layer, later strokes cover earlier ones, so the order is fixed.
            .add_systems(Update, (await_player, scene, fire).chain().in_set(Paint));
    }
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ViewSystems {
    /// Where each craft is between steps.
    Place,
    /// Where the camera looks.
    Aim,
    Paint,
    /// What is heard from where the camera looks.
    Listen,
}

/// An sRGB colour as the canvas takes it: linear, and premultiplied by `alpha`.
fn ink(colour: [f32; 3], alpha: f32) -> Vec4 {
    (Vec3::from(colour).max(Vec3::ZERO).powf(crate::data::art::picture::GAMMA) * alpha).extend(alpha)
}

/// An sRGB colour as light, which adds to what is beneath and hides none of it.
fn light(colour: [f32; 3], strength: f32) -> Vec4 {
    ink(colour, strength).with_w(0.0)
}

/// A number from 0 to 1 that is always the same for one `seed`.
fn seeded(seed: u64) -> f32 {
    fastrand::Rng::with_seed(seed).f32()
}
