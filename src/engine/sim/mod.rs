//! The simulation: ships as entities, advanced one fixed step at a time. It knows no renderer.
//!
//! A step depends on nothing but the world, so the same steps give the same flight at any frame rate, in a window or
//! not. Start with `schedule`, which lists a step's parts in order, and `craft` and `figures`, which define the
//! components.

mod added;
mod aiming;
mod beams;
mod blueprints;
mod build;
mod clock;
mod colliders;
mod combat;
mod cooldown;
mod craft;
mod cues;
mod damage;
mod duel;
mod effects;
mod engines;
mod figures;
mod guns;
mod minds;
mod orders;
mod pilot;
mod playback;
mod point_defence;
mod power;
mod range_stats;
mod referee;
mod schedule;
mod scripts;
mod shots;
mod stage;
mod test_flight;
#[cfg(test)]
mod tests;
mod trails;
pub(crate) mod transforms;
pub(crate) mod trials;
mod wrecks;

use added::{AddedByScript, FittedByScript};
use bevy::{app::PluginGroupBuilder, prelude::*};
pub use blueprints::{CraftNotFound, OutfitRefused, TestWeaponsPlugin};
pub(crate) use clock::{Pace, Stepped, TimeRule, may_step};
pub(crate) use cooldown::Cooling;
pub(crate) use craft::{Built, GroundVehicle, HullHeat, Previous, Spacecraft};
pub use craft::{Craft, Mount, Side, Slot};
pub use damage::Hit;
pub(crate) use damage::SoundEvent;
pub(crate) use duel::{Bouts, Duel, Fought};
use effects::Unwatched;
pub(crate) use effects::{Effect, EffectKind};
pub(crate) use engines::Engine;
pub(crate) use figures::TopSpeed;
pub use figures::{Energy, Health, Mass, Speed, Thrust, TimeMod, Turn};
use figures::{Protection, Signature, TimeRate};
pub(crate) use guns::Armed;
pub use guns::Fired;
use minds::GameAi;
use orders::Directed;
pub(crate) use pilot::{AimsAt, Latching, Pilot};
pub(crate) use playback::{BoutRecording, Playback, seek};
pub(crate) use power::Switched;
pub(crate) use range_stats::RangeStats;
pub(crate) use referee::{Contestant, Referee, condition};
pub use schedule::SimulationSystems;
pub(crate) use schedule::{Cancel, Tick, prepare, step};
use schedule::{Prepare, PrepareSystems, Step, StepLength, StepSystems};
use scripts::Cues;
pub(crate) use scripts::{Lua, Scripted};
pub(crate) use shots::Shot;
pub use stage::Player;
pub use stage::Space;
pub(crate) use stage::{Ghost, Stage, StageRequest};
pub(crate) use test_flight::TestFlight;
pub use trails::TrailEmitter;
pub(crate) use transforms::{Interpolation, NoAttachments};
pub use wrecks::{Destroyed, RespawnPlugin};

use crate::model::prelude::*;

/// The group of plugins that need no renderer: [`FlightPlugin`], [`TestWeaponsPlugin`] and [`RespawnPlugin`].
pub struct SimulationPlugin;

impl PluginGroup for SimulationPlugin {
    fn build(self) -> PluginGroupBuilder {
        PluginGroupBuilder::start::<Self>().add(FlightPlugin).add(TestWeaponsPlugin).add(RespawnPlugin)
    }
}

/// Flies every [`Craft`] by the game's rules, in [`SimulationSystems`].
///
/// Crafts are built from the [`Catalogue`](crate::Catalogue) resource, and refitted in place when it changes.
///
/// A step covers 1/60 of a game second. This plugin sets Bevy's fixed timestep to that, divided by the [`TimeMod`] of
/// the [`Player`] if there is one. Virtual time is the app's to pause or speed up.
pub struct FlightPlugin;

impl Plugin for FlightPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((schedule::plugin, clock::plugin, stage::plugin, build::plugin, figures::plugin))
            .add_plugins((playback::plugin, pilot::plugin, combat::plugin, referee::plugin, range_stats::plugin))
            .add_plugins((
                engines::plugin,
                power::plugin,
                cooldown::plugin,
                scripts::plugin,
                cues::plugin,
                orders::plugin,
                minds::plugin,
            ))
            .add_plugins((aiming::plugin, guns::plugin, shots::plugin, beams::plugin, point_defence::plugin))
            .add_plugins((damage::plugin, wrecks::plugin, trails::plugin, effects::plugin, transforms::plugin))
            .configure_sets(Step, StepSystems::Prepare.run_if(has_anything_to_prepare));
        // A bare world has no registry.
        if app.world().contains_resource::<AppTypeRegistry>() {
            app.register_type::<(Craft, Player, Controls, Motion, Side, Slot, Mount, TrailEmitter)>()
                .register_type::<(Mass, Thrust, Turn, Speed, TimeMod, Energy, Health)>()
                .register_type::<(Fired, Hit, Destroyed, CraftNotFound, OutfitRefused)>();
        }
    }
}

/// In a duel only a new craft or a script leaves anything to prepare, and looking anyway costs a tenth of the time.
fn has_anything_to_prepare(
    unwatched: Option<Res<Unwatched>>,
    new: Query<(), Or<(Changed<Craft>, With<FittedByScript>)>>,
    cues: Res<Cues>,
) -> bool {
    unwatched.is_none() || !new.is_empty() || !cues.is_empty()
}

/// A world that has the simulation and nothing else, to be stepped by hand.
fn bare_world() -> World {
    let mut app = App::empty();
    app.add_plugins(SimulationPlugin);
    std::mem::take(app.world_mut())
}

/// Drops the messages of a step that was run by hand. They would otherwise pile up, or all be heard in one frame.
fn discard_messages(world: &mut World) {
    world.resource_mut::<Messages<Fired>>().clear();
    world.resource_mut::<Messages<Hit>>().clear();
    world.resource_mut::<Messages<Destroyed>>().clear();
    world.resource_mut::<Messages<SoundEvent>>().clear();
}
