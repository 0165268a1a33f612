//! Runs one script through a short, scripted flight under fire, so that `check` sees each of its hooks run.
//!
//! The flight needs no simulation. The ship and an enemy keep their places, and the script is told of what would
//! happen.

use glam::DVec2;

use super::{
    Cue, Impact, ScriptAction, Scripts,
    call::{self, Argument},
    effects, load,
    prelude::*,
};
use crate::{
    data::naev::{Effect, StatTerm},
    model::{
        fitting::{ActiveEffect, Setting},
        flight::Harm,
    },
};

const OWN: PilotId = PilotId(0);
const ENEMY: PilotId = PilotId(1);
/// How many of the shots that a script fires in one moment are followed to a hit and to a miss.
const FOLLOWED_SHOTS: usize = 2;

/// What came of rehearsing a script.
#[derive(Default)]
pub(crate) struct Rehearsal {
    /// The findings on the script as it was loaded and started.
    pub on_starting: Vec<Diagnostic>,
    pub in_flight: Vec<Diagnostic>,
    /// What the script had set once it had started. There is nothing if it failed by then.
    pub at_rest: Option<Setting>,
    pub has_toggle: bool,
    /// Whether its state was `On` at any time.
    pub was_on: bool,
    /// The intrinsic stats of the ship once its scripts had started.
    pub intrinsic: Vec<StatTerm>,
    /// The stats that it set in flight while the outfit's own counted, each the first time.
    pub set_in_flight: Vec<StatTerm>,
    /// Whether a stand-in gave it hooks or state.
    pub rests_on_stand_in: bool,
}

impl Fitted {
    /// Rehearses the script in `place` on this ship, whose scripts have not started.
    pub fn rehearse(self, place: Place) -> Rehearsal {
        let owner = self.owner_at(place);
        let mut flight = Flight::start(self, owner, place);
        let rehearsal = flight.started();
        flight.scripts.shop_texts(&flight.owner, OWN, place);
        if flight.with(|pilot| pilot.fitted.scripts.acts_in_flight) {
            flight.fight();
            flight.fly_alone();
        }
        flight.travel();
        flight.cue(Cue::Die);
        flight.cue(Cue::Leave);
        // No outfit is taken off a ship that has left.
        flight.cue(Cue::Start);
        flight.hook(Hook::Unfit, Vec::new());
        flight.finish(rehearsal)
    }

    /// As [`Self::rehearse`], but only as far as the script's start.
    pub fn rehearse_start(self, place: Place) -> Rehearsal {
        let owner = self.owner_at(place);
        Flight::start(self, owner, place).started()
    }

    fn owner_at(&self, place: Place) -> Owner {
        self.outfit_at(place).cloned().map_or_else(|| Owner::Ship(self.ship.clone()), Owner::Outfit)
    }

    /// Rehearses the script of `effect`, by putting it on this ship twice and letting it run out.
    pub fn rehearse_effect(self, effect: &Arc<Effect>) -> Rehearsal {
        let mut flight = Flight::start(self, Owner::Effect(effect.clone()), Place::Hull);
        let rehearsal = flight.started();
        let active = ActiveEffect { effect: effect.clone(), duration: 1.0, left: 1.0, scale: 1.0 };
        for _ in 0..2 {
            // This fails only past the limit on effects, which the ship's own scripts would have to reach.
            let _ = effects::add(&flight.scripts.lua, OWN, active.clone());
        }
        flight.wait(1.5);
        flight.finish(rehearsal)
    }
}

struct Flight {
    scripts: Scripts,
    owner: Owner,
    place: Place,
    was_on: bool,
    set_in_flight: Vec<StatTerm>,
}

impl Flight {
    fn start(slotted: Fitted, owner: Owner, place: Place) -> Self {
        let (mut scripts, mut enemy) = (Scripts::default(), Pilot::at_rest(Arc::new(slotted.clone())));
        let (fitted, mut own) = scripts.start_alone(slotted);
        Arc::make_mut(&mut own.fitted).scripts = fitted.scripts;
        load::script_of(&scripts.lua, &owner, &own.fitted);
        // The enemy has the ship's figures, but no script runs on it.
        (enemy.fitted, enemy.figures, enemy.vitals) = (own.fitted.clone(), own.figures.clone(), own.vitals);
        (enemy.facts.side, enemy.facts.is_player, enemy.facts.target) = (Some(false), false, Some(OWN));
        (enemy.motion.position, own.motion.velocity) = (DVec2::new(200.0, 30.0), DVec2::X * 50.0);
        own.facts.target = Some(ENEMY);
        for pilot in [&mut own, &mut enemy] {
            pilot.facts.size.get_or_insert(50.0);
        }
        scripts.lend([(OWN, own), (ENEMY, enemy)].into(), 0.0);
        Self { scripts, owner, place, was_on: false, set_in_flight: Vec::new() }
    }

    fn started(&self) -> Rehearsal {
        let on_starting = self.findings();
        let has_failed =
            host(&self.scripts.lua).scripts.values().any(|it| it.owner.is(&self.owner) && it.first_fault.is_some());
        self.with(|pilot| Rehearsal {
            on_starting,
            at_rest: pilot.fitted.tuning.scripted.get(&self.place).filter(|_| !has_failed).cloned(),
            has_toggle: pilot.instance(self.place).is_some_and(|instance| instance.hooks.contains(Hook::Toggle)),
            intrinsic: pilot.fitted.tuning.intrinsic.clone(),
            ..Rehearsal::default()
        })
    }

    /// Adds what came of the flight to `started`.
    fn finish(self, started: Rehearsal) -> Rehearsal {
        let in_flight = self.findings().split_off(started.on_starting.len());
        let rests_on_stand_in =
            host(&self.scripts.lua).scripts.values().any(|it| it.owner.is(&self.owner) && it.rests_on_stand_in);
        Rehearsal { in_flight, was_on: self.was_on, set_in_flight: self.set_in_flight, rests_on_stand_in, ..started }
    }

    fn findings(&self) -> Vec<Diagnostic> {
        let host = host(&self.scripts.lua);
        host.findings().filter(|(script, _)| script.owner.is(&self.owner)).map(|(_, found)| found.clone()).collect()
    }

    fn with<T>(&self, act: impl FnOnce(&mut Pilot) -> T) -> T {
        act(host(&self.scripts.lua).pilots.get_mut(&OWN).expect("it was lent"))
    }

    fn cue(&mut self, cue: Cue) -> bool {
        let is_allowed = self.scripts.answer(OWN, cue);
        let fitted = self.with(|pilot| pilot.fitted.clone());
        let setting = fitted.tuning.scripted.get(&self.place);
        let is_on = setting.is_some_and(|setting| setting.state == State::On);
        self.was_on |= is_on;
        for term in setting.filter(|setting| is_on || !setting.is_switched).iter().flat_map(|setting| &setting.stats) {
            if self.set_in_flight.iter().all(|known| known.spelling.name != term.spelling.name) {
                self.set_in_flight.push(term.clone());
            }
        }
        is_allowed
    }

    /// Runs a hook that no cue does, since the sandbox has nothing that would call for it.
    fn hook(&mut self, hook: Hook, arguments: Vec<Argument>) {
        call::at(&self.scripts.lua, OWN, self.place, hook, arguments);
    }

    /// Lets `seconds` pass, in which the shots that the script has fired land.
    fn wait(&mut self, seconds: f64) {
        for _ in 0..(seconds / UPDATE_INTERVAL).round() as u32 {
            let actions = {
                let mut host = host(&self.scripts.lua);
                host.time += UPDATE_INTERVAL;
                std::mem::take(&mut host.actions)
            };
            let shots = actions.into_iter().filter_map(|action| match action {
                ScriptAction::Launch { outfit, .. } => Some(outfit),
                _ => None,
            });
            shots.take(FOLLOWED_SHOTS).for_each(|outfit| self.land_shots(&outfit));
            let (updates, has_ended) = self.with(|pilot| {
                let has_ended = !pilot.fitted.tuning.effects.is_empty()
                    && Arc::make_mut(&mut pilot.fitted).tuning.age_effects(UPDATE_INTERVAL);
                (pilot.running.advance(UPDATE_INTERVAL), has_ended)
            });
            updates.chain(has_ended.then_some(Cue::EndEffects)).for_each(|cue| _ = self.cue(cue));
        }
    }

    /// One shot of `outfit` hits the enemy, and one misses.
    fn land_shots(&mut self, outfit: &Arc<Outfit>) {
        let Motion { position, .. } = host(&self.scripts.lua).pilots[&ENEMY].motion;
        for struck in [Some((ENEMY, harm(1.0, 1.0))), None] {
            let (place, outfit) = (self.place, outfit.clone());
            self.cue(Cue::Impact(Impact { place, outfit, struck, position, velocity: DVec2::X * 500.0 }));
        }
    }

    fn fight(&mut self) {
        self.cue(Cue::FirstStep);
        self.wait(0.5);
        self.exchange_fire(0.5, 1.0);
        // The first wait lets a short burst end by itself, and the second press then starts another or ends a long one.
        for (shield, armour, seconds) in [(0.0, 0.6, 10.0), (0.0, 0.05, 2.0), (1.0, 1.0, 0.5)] {
            self.press();
            self.wait(0.3);
            self.exchange_fire(shield, armour);
            self.wait(seconds);
        }
        for key in ["accel", "left", "right"] {
            self.cue(Cue::DoubleTap(key));
            self.wait(0.2);
            self.cue(Cue::Release(key));
        }
        self.with(|pilot| pilot.energy = 0.0);
        // A ship may ask for its `update` less often than the flight is long.
        for cue in [Cue::UpdateHull, Cue::RunDry, Cue::BeginCooling(1.0), Cue::EndCooling(true), Cue::Disable] {
            self.cue(cue);
            self.wait(0.2);
        }
    }

    /// The scripts start again with no target, and the switch is pressed.
    fn fly_alone(&mut self) {
        self.with(|pilot| (pilot.facts.target, pilot.energy) = (None, pilot.energy_max()));
        self.cue(Cue::Start);
        self.cue(Cue::FirstStep);
        self.wait(0.2);
        self.press();
        self.wait(0.3);
    }

    fn press(&mut self) {
        let switched = self.with(|pilot| {
            pilot.fitted.switchable().find(|one| Place::Slot(one.slot) == self.place).map(|one| one.slot)
        });
        switched.map(|slot| self.cue(Cue::Press(slot)));
    }

    /// The ship fires, and is then hit until these shares of its shield and its armour are left.
    fn exchange_fire(&mut self, shield: f64, armour: f64) {
        let fitted = self.with(|pilot| pilot.fitted.clone());
        let own_gun = fitted.outfit_at(self.place).filter(|outfit| outfit.weapon().is_some());
        if let (Some(_), Place::Slot(slot)) = (own_gun, self.place) {
            self.cue(Cue::MayFire(slot));
            self.cue(Cue::LetGo(slot));
        }
        self.cue(Cue::Fire);
        let guns = fitted.library().definitions.outfits.values().filter(|outfit| outfit.weapon().is_some());
        if let Some(gun) = own_gun.or(guns.min_by_key(|outfit| (outfit.script.is_some(), &outfit.name.value))) {
            self.land_shots(gun);
        }
        let harm = self.with(|Pilot { vitals, .. }| {
            let before = *vitals;
            (vitals.shield, vitals.armour) = (shield * vitals.shield_max, armour * vitals.armour_max);
            harm((before.shield - vitals.shield).max(1.0), (before.armour - vitals.armour).max(0.0))
        });
        self.cue(Cue::Hit { attacker: Some(ENEMY), harm });
    }

    /// Runs the hooks of stealth, scanning, boarding, landing and jumps. Shakedown lacks most calls that these make,
    /// which is no news, so only their errors are kept.
    fn travel(&mut self) {
        let (known, enemy) = (host(&self.scripts.lua).findings.len(), Argument::Pilot(ENEMY));
        for is_hidden in [true, false] {
            self.hook(Hook::Stealth, vec![Argument::Flag(is_hidden)]);
        }
        [Hook::Scan, Hook::Scanned, Hook::Board].into_iter().for_each(|hook| self.hook(hook, vec![enemy.clone()]));
        // The game switches every outfit off as a ship lands, and runs `init` again before `takeoff` and before
        // `jumpin`. `pilot_outfitOffAll`, `takeoff`, `player_brokeHyperspace`.
        self.cue(Cue::Disable);
        [Hook::Land, Hook::Init, Hook::TakeOff, Hook::Init, Hook::JumpIn, Hook::StartExploding]
            .into_iter()
            .for_each(|hook| self.hook(hook, Vec::new()));
        self.hook(Hook::Explode, vec![Argument::Number(UPDATE_INTERVAL)]);
        let findings = &mut host(&self.scripts.lua).findings;
        findings.extract_if(known.., |(_, finding)| finding.severity == Severity::Note).for_each(drop);
    }
}

fn harm(shield: f64, armour: f64) -> Harm {
    Harm { shield, armour, disable: 0.0, knockback: 0.0, kick: 0.0, energy: 0.0 }
}
