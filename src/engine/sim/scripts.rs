//! Runs scripts in flight. Other systems queue [`Cues`]. At set points in the step, every ship's state is copied into
//! Lua, the cues are answered, and the state is copied back.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{
    added::Roster,
    craft::CraftRng,
    damage::{Wound, Wounds},
    figures::{Cause, put_in_force},
    point_defence::Interceptable,
    shots::Launch,
    *,
};
use crate::{
    data::scripts::Libraries,
    model::{
        blueprint::ShipDesign,
        fitting::State,
        flight::heat,
        prelude::*,
        script::{self, Conduct, Cue, Hook, Mark, Part, PilotFacts, PilotId, ScriptAction, ScriptState, Scripts},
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

pub(super) fn answer_cues(mut access: ScriptAccess) {
    let cues = std::mem::take(&mut access.cues.0);
    access.lend(|scripts, roster| {
        for (ship, cue) in cues {
            // Other systems name a pilot by its entity, which is not how scripts know one that they added.
            scripts.answer(roster.id(ship), cue.renamed(|id| roster.entity(id).map_or(id, |entity| roster.id(entity))));
        }
    });
}

/// Holds back each gun that is about to fire and whose script forbids it.
fn ask_to_fire(mut access: ScriptAccess, scripted: Query<Entity, With<Scripted>>) {
    let mut asked = Vec::new();
    for ship in access.ships.iter_many(&scripted) {
        for (gun, armed, slot) in access.guns.iter_many(ship.parts) {
            let is_guarded = || ship.scripted.is_some_and(|running| running.can_stop_firing(Place::Slot(slot.id())));
            asked.extend((armed.is_due && !armed.is_ordered && is_guarded()).then_some((
                ship.entity,
                gun,
                slot.id(),
                true,
            )));
        }
    }
    if asked.is_empty() {
        return;
    }
    access.lend(|scripts, roster| {
        for (ship, _, slot, may_fire) in &mut asked {
            *may_fire = scripts.answer(roster.id(*ship), Cue::MayFire(*slot));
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
    side: &'static mut Side,
    directed: Option<&'static mut Directed>,
    added: Option<&'static AddedByScript>,
    pilot: &'static Pilot,
    aims_at: &'static AimsAt,
    cooling: &'static Cooling,
    hull_heat: Option<&'static mut HullHeat>,
    is_player: Has<Player>,
    parts: &'static Children,
}

impl ScriptedViewItem<'_, '_> {
    fn lend(&mut self, roster: &Roster, parts: Vec<Part>) -> script::Pilot {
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
                side: self.side.for_scripts(),
                is_player: self.is_player && !self.pilot.fights(),
                target: self.aims_at.0.map(|target| roster.id(target)),
                carrier: if let Pilot::Escort { carrier, .. } = *self.pilot { Some(roster.id(carrier)) } else { None },
                maker: self.added.and_then(|added| added.maker),
                bay: None,
                is_cooling: self.cooling.is_running(),
                is_braking: *self.cooling == Cooling::Braking,
                size: Some(self.blueprint.look.size),
                temperature: self.hull_heat.as_ref().map_or(heat::AMBIENT, |hull| hull.0.temperature),
            },
            conduct: self.directed.as_mut().map(|directed| std::mem::take(&mut directed.conduct)).unwrap_or_default(),
            blueprint: Some(self.blueprint.0.clone()),
            parts,
            running: self.scripted.as_mut().map(|scripted| std::mem::take(&mut scripted.0)).unwrap_or_default(),
        }
    }

    /// Copies back what the scripts left. If they have changed the ship's outfits, `source` draws up its new blueprint.
    fn take_back(&mut self, mut pilot: script::Pilot, source: Option<&ShipDesign>, mut entity: EntityCommands) {
        let is_refitted = std::mem::take(&mut pilot.running.is_refitted) && !self.is_built_as(&pilot.fitted);
        let armoury = source.and_then(|design| design.armoury.as_ref()).filter(|_| is_refitted);
        if let Some(armoury) = armoury {
            let blueprint = armoury.blueprint(&pilot.fitted, self.blueprint.guns().any(|gun| gun.is_test));
            entity.insert_if(Craft::fixed(blueprint.clone()), || self.added.is_some());
            entity.insert((Built(blueprint.clone()), FittedByScript(blueprint)));
        }
        self.ship.current = pilot.fitted;
        *self.motion = pilot.motion;
        self.health.vitals = pilot.vitals;
        self.energy.level = pilot.energy;
        self.mass.0 = pilot.mass;
        self.rng.0 = pilot.dice;
        self.side.set_if_neq(Side::of(pilot.facts.side));
        match &mut self.directed {
            Some(directed) => directed.conduct = pilot.conduct,
            None if pilot.conduct != Conduct::default() => _ = entity.insert(Directed::new(pilot.conduct)),
            None => {}
        }
        match &mut self.scripted {
            Some(scripted) => scripted.0 = pilot.running,
            None if !pilot.running.instances.is_empty() => _ = entity.insert(Scripted(pilot.running)),
            None => {}
        }
        if !Arc::ptr_eq(&std::mem::replace(&mut self.ship.in_force, pilot.figures), &self.ship.in_force) {
            entity.queue(put_in_force(Cause::Script));
        }
    }

    /// Whether the ship's blueprint has the outfits of `fitted`.
    fn is_built_as(&self, fitted: &Fitted) -> bool {
        let outfits = |fitted: &Fitted| Vec::from_iter(fitted.places().map(|(place, it)| (place, Arc::as_ptr(it))));
        self.blueprint.as_ship().is_none_or(|built| outfits(&built.fitted) == outfits(fitted))
    }
}

/// Everything in the world that scripts can read or change.
#[derive(SystemParam)]
pub(super) struct ScriptAccess<'w, 's> {
    commands: Commands<'w, 's>,
    lua: ResMut<'w, Lua>,
    ships: Query<'w, 's, ScriptedView>,
    guns: Query<'w, 's, (Entity, &'static mut Armed, &'static Slot)>,
    switches: Query<'w, 's, (&'static mut Switched, &'static Slot)>,
    shots: Query<'w, 's, (Entity, &'static Shot, Has<Interceptable>)>,
    roster: Roster<'w, 's>,
    cues: ResMut<'w, Cues>,
    wounds: ResMut<'w, Wounds>,
    referee: ResMut<'w, Referee>,
    tick: Res<'w, Tick>,
}

impl ScriptAccess<'_, '_> {
    pub fn lend(&mut self, ask: impl FnOnce(&mut Scripts, &Roster)) {
        let (roster, mut pilots) = (&self.roster, BTreeMap::new());
        for mut ship in &mut self.ships {
            let children = if ship.ship.current.rules.runs_scripts { &ship.parts[..] } else { &[] };
            let guns = self.guns.iter_many(children).map(|(_, armed, slot)| Part {
                slot: slot.id(),
                gun: Some(armed.state),
                heat: armed.heat,
                state: State::Off,
                timer: 0.0,
            });
            let switches = self.switches.iter_many(children).map(|(switched, slot)| Part {
                slot: slot.id(),
                gun: None,
                heat: switched.heat,
                state: switched.state(),
                timer: switched.timer,
            });
            let parts = guns.chain(switches).collect();
            pilots.insert(roster.id(ship.entity), ship.lend(roster, parts));
        }
        let scripts = self.lua.0.get_or_insert_default();
        scripts.lend(pilots, self.tick.seconds());
        if scripts.wants_munitions() {
            let shots = self.shots.iter();
            let munitions = shots.map(|(entity, shot, is_hit)| (shot.id(entity), shot.for_scripts(is_hit, roster)));
            scripts.show_munitions(munitions.collect());
        }
        ask(scripts, roster);

        let (mut pilots, actions) = scripts.take_back();
        // Every ship whose scripts act in flight has an armoury, and any of them will do.
        let source = self.ships.iter().find(|ship| ship.ship.armoury.is_some()).map(|ship| ship.ship.design.clone());
        for mut ship in &mut self.ships {
            if let Some(pilot) = pilots.remove(&roster.id(ship.entity)) {
                let entity = self.commands.entity(ship.entity);
                ship.take_back(pilot, source.as_deref(), entity);
            }
        }
        if let Some(armoury) = source.as_ref().and_then(|design| design.armoury.as_ref()) {
            for (id, pilot) in pilots.into_iter().filter(|(_, pilot)| !pilot.conduct.has(script::Flag::Removed)) {
                let blueprint = armoury.blueprint(&pilot.fitted, false);
                added::spawn(&mut self.commands, id, pilot, blueprint);
            }
        }
        for action in actions {
            self.carry_out(action);
        }
    }

    /// The child of a pilot's ship that is the slot in `place`.
    fn part(&self, pilot: PilotId, place: Place) -> Option<Entity> {
        let ship = self.ships.get(self.roster.entity(pilot)?).ok()?;
        ship.parts.iter().find(|part| {
            let slot = self.guns.get(*part).map(|(.., slot)| slot).or(self.switches.get(*part).map(|(_, slot)| slot));
            slot.is_ok_and(|slot| Place::Slot(slot.id()) == place)
        })
    }

    fn carry_out(&mut self, action: ScriptAction) -> Option<()> {
        match action {
            ScriptAction::Wound { victim, attacker, harm } => {
                let ship = self.ships.get(self.roster.entity(victim)?).ok()?;
                self.wounds.0.push(Wound {
                    victim: ship.entity,
                    attacker: attacker.and_then(|attacker| self.roster.entity(attacker)),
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
                self.commands.entity(self.ships.get(self.roster.entity(ship)?).ok()?.entity).queue(refill);
            }
            ScriptAction::Launch { shooter, place, outfit, target, start, munition } => {
                let target = target.and_then(|target| self.roster.entity(target));
                let mut ship = self.ships.get_mut(self.roster.entity(shooter)?).ok()?;
                let figures = &ship.ship.in_force;
                let gun = ship.ship.armoury.as_ref()?.gun(&outfit, &ship.ship.fitted, figures)?;
                let rating = gun.weapon.rated(&figures.modifiers, &figures.rules);
                self.referee.count_shots(*ship.side, ship.pilot, &gun, 1);
                let from = (ship.entity, place);
                let launch = Launch { gun, rating, start, scatter: 0.0, side: *ship.side, from, target, tracking: 1.0 };
                let mut shot = Shot::new(launch, &mut ship.rng.0);
                shot.munition = Some(munition);
                shot.spawn(&mut self.commands);
            }
            ScriptAction::Shoot { shooter, slot, mark } => {
                let target = mark.and_then(|mark| match mark {
                    Mark::Pilot(id) => self.roster.entity(id),
                    Mark::Munition(id) => self.shots.iter().find(|it| it.1.id(it.0) == id).map(|(entity, ..)| entity),
                });
                let gun = self.part(shooter, Place::Slot(slot))?;
                self.guns.get_mut(gun).ok()?.1.order = Some(target);
            }
            ScriptAction::Switch { pilot, slot, on } => {
                let part = self.part(pilot, Place::Slot(slot))?;
                self.switches.get_mut(part).ok()?.0.order(on);
            }
            ScriptAction::Heat { pilot, place: Place::Hull, kelvin } => {
                self.ships.get_mut(self.roster.entity(pilot)?).ok()?.hull_heat?.0.temperature = kelvin;
            }
            ScriptAction::Heat { pilot, place, kelvin } => {
                // Nothing would ever cool a gun in an era that has no heat.
                self.ships.get(self.roster.entity(pilot)?).ok()?.hull_heat?;
                let part = self.part(pilot, place)?;
                match self.guns.get_mut(part) {
                    Ok((_, mut armed, _)) => armed.heat.temperature = kelvin,
                    Err(_) => self.switches.get_mut(part).ok()?.0.heat.temperature = kelvin,
                }
            }
            // These two wait their turn, so that they also reach a shot that an earlier action has launched.
            ScriptAction::SetStrength(id, strength) => self.commands.queue(move |world: &mut World| {
                for (entity, mut shot) in world.query::<(Entity, &mut Shot)>().iter_mut(world) {
                    if shot.id(entity) == id {
                        shot.set_strength(strength);
                    }
                }
            }),
            ScriptAction::ClearMunitions => self.commands.queue(|world: &mut World| {
                let shots: Vec<Entity> = world.query_filtered::<Entity, With<Shot>>().iter(world).collect();
                shots.into_iter().for_each(|shot| Shot::end(&mut world.commands(), shot));
                world.flush();
            }),
        }
        Some(())
    }
}
