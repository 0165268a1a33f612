//! Runs scripts in flight. Other systems queue [`Cues`]. At set points in the step, every ship's state is copied into
//! Lua, the cues are answered, and the state is copied back.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{
    craft::CraftRng,
    damage::{Wound, Wounds},
    figures::{Cause, put_in_force},
    shots::Launch,
    *,
};
use crate::{
    data::scripts::Libraries,
    model::{
        flight::{aim, heat},
        prelude::*,
        script::{self, Cue, Hook, PilotFacts, PilotId, ScriptAction, ScriptState, Scripts},
    },
};

pub(super) fn plugin(app: &mut App) {
    use StepSystems::{
        ScriptsAfterDamage, ScriptsAfterFiring, ScriptsAfterRecovery, ScriptsAfterSwitches, ScriptsAfterUpdate,
    };
    let answering = || answer_cues.run_if(|cues: Res<Cues>| !cues.is_empty());
    app.init_resource::<Lua>()
        .init_resource::<Cues>()
        .add_systems(Prepare, answering().in_set(PrepareSystems::StartScripts))
        .add_systems(Step, ask_to_fire.in_set(StepSystems::AskToFire));
    for set in [ScriptsAfterSwitches, ScriptsAfterDamage, ScriptsAfterFiring, ScriptsAfterRecovery, ScriptsAfterUpdate]
    {
        app.add_systems(Step, answering().in_set(set));
    }
}

/// The scene's one Lua state. It is made when a script first needs it.
#[derive(Resource, Default)]
pub(crate) struct Lua(pub Option<Scripts>);

impl Lua {
    /// What has gone wrong in the scripts of `libraries` since the scene began.
    pub fn findings(&self, libraries: &Libraries) -> Vec<Diagnostic> {
        self.0.as_ref().map_or(Vec::new(), |scripts| scripts.findings(libraries))
    }
}

/// A ship whose scripts are running.
#[derive(Component, Default, Deref, DerefMut)]
#[require(super::cues::LastStep)]
pub(crate) struct Scripted(pub ScriptState);

/// The events that ships' scripts have yet to be told of.
#[derive(Resource, Default)]
pub(super) struct Cues(Vec<(Entity, Cue)>);

impl Cues {
    pub fn add(&mut self, ship: Entity, cue: Cue) {
        self.0.push((ship, cue));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<Entity> for PilotId {
    fn from(entity: Entity) -> Self {
        Self(entity.to_bits())
    }
}

fn entity_of(id: PilotId) -> Option<Entity> {
    Entity::try_from_bits(id.0)
}

pub(super) fn answer_cues(mut access: ScriptAccess) {
    let cues = std::mem::take(&mut access.cues.0);
    access.lend(|scripts| {
        for (ship, cue) in cues {
            scripts.answer(ship.into(), cue);
        }
    });
}

/// Holds back each gun that is about to fire and whose script forbids it.
fn ask_to_fire(mut access: ScriptAccess, scripted: Query<Entity, With<Scripted>>) {
    let mut asked = Vec::new();
    for ship in access.ships.iter_many(&scripted) {
        for (gun, armed, slot) in access.guns.iter_many(ship.parts) {
            let is_guarded = || ship.scripted.is_some_and(|running| running.can_stop_firing(Place::Slot(slot.id())));
            asked.extend((armed.is_due && is_guarded()).then_some((ship.entity, gun, slot.id(), true)));
        }
    }
    if asked.is_empty() {
        return;
    }
    access.lend(|scripts| {
        for (ship, _, slot, may_fire) in &mut asked {
            *may_fire = scripts.answer((*ship).into(), Cue::MayFire(*slot));
        }
    });
    for (_, gun, _, may_fire) in asked {
        if let Ok((_, mut armed, _)) = access.guns.get_mut(gun) {
            (armed.is_due, armed.was_asked) = (may_fire, true);
        }
    }
}

/// The components of a ship that scripts see.
#[derive(QueryData)]
#[query_data(mutable)]
struct ScriptedView {
    entity: Entity,
    ship: &'static mut Spacecraft,
    scripted: Option<&'static mut Scripted>,
    motion: &'static mut Motion,
    health: &'static mut Health,
    energy: &'static mut Energy,
    mass: &'static mut Mass,

    rng: &'static mut CraftRng,
    blueprint: &'static Built,
    side: &'static Side,
    pilot: &'static Pilot,
    aims_at: &'static AimsAt,
    cooling: &'static Cooling,
    hull_heat: Option<&'static HullHeat>,
    is_player: Has<Player>,
    parts: &'static Children,
}

impl ScriptedViewItem<'_, '_> {
    fn lend(&mut self) -> script::Pilot {
        let stand_in = self.ship.flown.clone();
        script::Pilot {
            // The fit is moved out rather than shared, so that a script can change it without a copy being made.
            fitted: std::mem::replace(&mut self.ship.current, stand_in),
            figures: self.ship.in_force.clone(),
            motion: *self.motion,
            vitals: self.health.vitals,
            energy: self.energy.level,
            mass: self.mass.0,
            dice: self.rng.0.clone(),
            facts: PilotFacts {
                side: (*self.side != Side::Apart).then_some(*self.side == Side::Ours),
                is_player: self.is_player && !self.pilot.fights(),
                target: self.aims_at.0.map(PilotId::from),
                leader: if let Pilot::Escort { carrier, .. } = *self.pilot { Some(carrier.into()) } else { None },
                is_cooling: self.cooling.is_running(),
                size: Some(self.blueprint.look.size),
                temperature: self.hull_heat.map_or(heat::AMBIENT, |hull| hull.0.temperature),
            },
            running: self.scripted.as_mut().map(|scripted| std::mem::take(&mut scripted.0)).unwrap_or_default(),
        }
    }

    /// Copies back what the scripts left. Returns whether the ship's figures changed.
    fn take_back(&mut self, pilot: script::Pilot) -> bool {
        self.ship.current = pilot.fitted;
        *self.motion = pilot.motion;
        self.health.vitals = pilot.vitals;
        self.energy.level = pilot.energy;
        self.mass.0 = pilot.mass;
        self.rng.0 = pilot.dice;
        if let Some(scripted) = &mut self.scripted {
            scripted.0 = pilot.running;
        }
        !Arc::ptr_eq(&std::mem::replace(&mut self.ship.in_force, pilot.figures), &self.ship.in_force)
    }
}

/// Everything in the world that scripts can read or change.
#[derive(SystemParam)]
pub(super) struct ScriptAccess<'w, 's> {
    commands: Commands<'w, 's>,
    lua: ResMut<'w, Lua>,
    ships: Query<'w, 's, ScriptedView>,
    guns: Query<'w, 's, (Entity, &'static mut Armed, &'static Slot)>,
    cues: ResMut<'w, Cues>,
    wounds: ResMut<'w, Wounds>,
    referee: ResMut<'w, Referee>,
    tick: Res<'w, Tick>,
}

impl ScriptAccess<'_, '_> {
    fn lend(&mut self, ask: impl FnOnce(&mut Scripts)) {
        let mut pilots: BTreeMap<PilotId, script::Pilot> =
            self.ships.iter_mut().map(|mut ship| (ship.entity.into(), ship.lend())).collect();
        // Scripts know only ships, so a ship that aims at a vehicle has no target for them.
        let known: Vec<PilotId> = pilots.keys().copied().collect();
        for pilot in pilots.values_mut() {
            pilot.facts.target.take_if(|target| known.binary_search(target).is_err());
        }
        let scripts = self.lua.0.get_or_insert_default();
        scripts.lend(pilots, self.tick.seconds());
        ask(scripts);
        let (mut pilots, actions) = scripts.take_back();
        for mut ship in &mut self.ships {
            if pilots.remove(&ship.entity.into()).is_some_and(|pilot| ship.take_back(pilot)) {
                self.commands.entity(ship.entity).queue(put_in_force(Cause::Script));
            }
        }
        for action in actions {
            self.carry_out(action);
        }
    }

    fn carry_out(&mut self, action: ScriptAction) -> Option<()> {
        match action {
            ScriptAction::Wound { victim, attacker, harm } => {
                let ship = self.ships.get(entity_of(victim)?).ok()?;
                self.wounds.0.push(Wound {
                    victim: ship.entity,
                    attacker: attacker.and_then(entity_of),
                    at: ship.motion.position,
                    harm,
                    dealt: Some(harm.lost() + harm.disable),
                    steps: 0,
                });
                if ship.scripted?.has(Hook::Hit) {
                    self.cues.add(ship.entity, Cue::Hit { attacker, harm });
                }
            }
            ScriptAction::FillMagazines(ship) => {
                let refill = |ship: EntityWorldMut| Armed::for_each(ship, |armed| armed.refill(1.0));
                self.commands.entity(self.ships.get(entity_of(ship)?).ok()?.entity).queue(refill);
            }
            ScriptAction::Launch { shooter, place, outfit, target, mut start } => {
                let target = target.and_then(entity_of);
                let mark = target.and_then(|target| self.ships.get(target).ok()).map(|target| *target.motion);
                let mut ship = self.ships.get_mut(entity_of(shooter)?).ok()?;
                let figures = &ship.ship.in_force;
                let gun = ship.ship.armoury.as_ref()?.gun(&outfit, &ship.ship.fitted, figures)?;
                let rating = gun.weapon.rated(&figures.modifiers, &figures.rules);
                if let Some(mark) = mark {
                    let lead = aim::lead(mark.position - start.position, mark.velocity - start.velocity, rating.speed);
                    start.heading = aim::within(start.heading, rating.swivel, lead.to_angle());
                }
                self.referee.count_shots(*ship.side, ship.pilot, &gun, 1);
                let from = (ship.entity, place);
                let launch = Launch { gun, rating, start, scatter: 0.0, side: *ship.side, from, target, tracking: 1.0 };
                Shot::new(launch, &mut ship.rng.0).spawn(&mut self.commands);
            }
        }
        Some(())
    }
}
