//! The ships that scripts add to a scene or refit in flight, and the numbers by which scripts know crafts.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    craft::CraftRng,
    figures::{Cause, put_in_force},
    *,
};
use crate::model::{
    blueprint::{Design, Performance},
    prelude::*,
    script::{self, Flag, PilotId},
};

/// A ship that a script added. The script knew it by `id` before it had an entity, and still does.
#[derive(Component)]
pub(super) struct AddedByScript {
    pub id: PilotId,
    pub maker: Option<PilotId>,
}

/// Marks a ship whose scripts gave it this blueprint. They keep running when it is built.
#[derive(Component)]
pub(super) struct FittedByScript(pub Arc<Blueprint>);

impl From<Entity> for PilotId {
    fn from(entity: Entity) -> Self {
        Self(entity.to_bits())
    }
}

/// Converts between entities and the numbers that scripts know them by.
#[derive(SystemParam)]
pub(super) struct Roster<'w, 's> {
    added: Query<'w, 's, (Entity, &'static AddedByScript)>,
}

impl Roster<'_, '_> {
    pub fn id(&self, entity: Entity) -> PilotId {
        self.added.get(entity).map_or(entity.into(), |(_, added)| added.id)
    }

    pub fn entity(&self, id: PilotId) -> Option<Entity> {
        match id.added_as() {
            Some(_) => self.added.iter().find(|(_, added)| added.id == id).map(|(entity, _)| entity),
            None => Entity::try_from_bits(id.0),
        }
    }
}

/// Spawns the ship of a pilot that a script has added. Scripts go on seeing it in this step, so it gets at once all
/// that they read. Its guns and trails come when it is built, before the next step.
pub(super) fn spawn(commands: &mut Commands, id: PilotId, pilot: script::Pilot, blueprint: Arc<Blueprint>) {
    let Design::Ship(design) = blueprint.design.clone() else { return };
    let Performance { defences, energy: max, .. } = Performance::from(&*pilot.figures);
    let mut ship = commands.spawn((
        (Craft::fixed(blueprint.clone()), Built(blueprint.clone()), FittedByScript(blueprint), Children::default()),
        (
            AddedByScript { id, maker: pilot.facts.maker },
            Pilot::Combat,
            Side::of(pilot.facts.side),
            Directed::new(pilot.conduct),
        ),
        (Spacecraft { design, current: pilot.fitted, in_force: pilot.figures }, Scripted(pilot.running)),
        (Health { vitals: pilot.vitals, ..Health::whole(&defences) }, Energy { level: pilot.energy, max }),
        (pilot.motion, CraftRng(pilot.dice)),
    ));
    ship.queue(put_in_force(Cause::Build));
}

/// The command for a craft whose scripts start again. They have forgotten the orders that they gave and the ships that
/// they added, so those end.
pub(super) fn release(mut craft: EntityWorldMut) {
    let id = PilotId::from(craft.id());
    craft.remove::<Directed>();
    let world = craft.into_world_mut();
    for (added, mut directed) in world.query::<(&AddedByScript, &mut Directed)>().iter_mut(world) {
        if added.maker == Some(id) {
            directed.set(Flag::Removed, true);
        }
    }
}
