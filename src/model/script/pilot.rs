//! A ship as its scripts see it, which the game calls a pilot, and the state of the scripts that run on it.

use std::{collections::VecDeque, sync::Arc};

use mlua::RegistryKey;

use super::{
    conduct::{Conduct, Flag, PilotId},
    hook::{Hook, Hooks},
    loaded::ScriptId,
    ordnance::Part,
};
use crate::{
    base::lua::Allowance,
    data::naev::SlotId,
    model::{
        blueprint::{Blueprint, Performance},
        fitting::{Figure, Figures, Fitted, Place, Setting, State, Tuning},
        flight::{Motion, Vitals, heat, rescale_energy},
    },
};

/// The seconds between calls of an outfit's `update`, and of a ship's unless it sets `update_dt`.
pub(super) const UPDATE_INTERVAL: f64 = 0.1;

/// What scripts can read of a ship, and what they can change.
pub(crate) struct Pilot {
    pub fitted: Arc<Fitted>,
    pub figures: Arc<Figures>,
    pub motion: Motion,
    pub vitals: Vitals,
    pub energy: f64,
    /// The ship's mass in tonnes, less the ammunition that it has spent.
    pub mass: f64,
    pub dice: fastrand::Rng,
    pub facts: PilotFacts,
    pub conduct: Conduct,
    /// The ship's picture and mounts, once the simulation has built it.
    pub blueprint: Option<Arc<Blueprint>>,
    /// The ship's guns and plain switches, while it is flown with scripts.
    pub parts: Vec<Part>,
    pub running: ScriptState,
}

/// Where a ship stands in its scene.
#[derive(Clone, Copy, Default)]
pub(crate) struct PilotFacts {
    /// `true` for the player's side and `false` for its enemies. A pilot with no side has neither enemies nor allies.
    pub side: Option<bool>,
    pub is_player: bool,
    pub target: Option<PilotId>,
    /// The ship whose bay launched this one.
    pub carrier: Option<PilotId>,
    /// That ship's bay. It is known only while the fighter is being fitted.
    pub bay: Option<SlotId>,
    /// The pilot whose script added this one.
    pub maker: Option<PilotId>,
    pub is_cooling: bool,
    /// Whether the ship is stopping in order to cool down.
    pub is_braking: bool,
    /// The width of the ship's picture in pixels. During fitting it is known only if the XML gives it.
    pub size: Option<f64>,
    pub temperature: f64,
}

/// The state of a ship's scripts.
#[derive(Default)]
pub(crate) struct ScriptState {
    /// The ship's scripts, in the order in which their hooks run.
    pub instances: Vec<Instance>,
    /// Whether the ship's outfits may have changed since the simulation last looked.
    pub is_refitted: bool,
    /// Whether the hooks of fitting and take-off are running, which run again whenever the ship's scripts restart.
    pub(super) is_starting: bool,
    pub(super) fuel_spent: f64,
    /// Whether the ship is being taken out of the scene.
    pub(super) is_leaving: bool,
    /// Whether a script has changed the tuning since the figures were last worked out.
    pub(super) is_stale: bool,
    /// Whether the hooks of the current cue have asked for the figures to be worked out again.
    pub(super) is_touched: bool,
    /// Whether a script has changed the ship's health, and its energy, since the scripts started.
    pub(super) is_health_set: bool,
    pub(super) is_energy_set: bool,
    /// Seconds since the outfits' last `update`, and since the hull's.
    pub(super) since_update: f64,
    pub(super) since_hull_update: f64,
}

/// One script in one place on one ship.
pub(crate) struct Instance {
    pub place: Place,
    /// The outfit's gauge, from 0 to 1, as `po:progress` set it.
    pub progress: f64,
    /// The last lines that the script printed, each with how many times in a row it did so.
    pub printed: VecDeque<(String, u32)>,
    /// The heat of an outfit that is no [`Part`], once its script has asked about it.
    pub heat: Option<heat::Body>,
    pub(super) script: ScriptId,
    pub(super) hooks: Hooks,
    pub(super) update_interval: f64,
    pub(super) mem: Option<RegistryKey>,
    /// The Lua list of the script's special effects that have an `update`, while there are any.
    pub(super) spfx: Option<RegistryKey>,
    pub(super) allowance: Allowance,
}

/// A ship's health, energy and mass, with the maxima that they had at the time.
pub(super) struct Levels {
    vitals: Vitals,
    energy: f64,
    energy_max: f64,
    mass: f64,
    full_mass: f64,
}

impl Pilot {
    /// A pilot for `fitted` as the player's ship, undamaged and not moving.
    pub fn at_rest(fitted: Arc<Fitted>) -> Self {
        let figures = Arc::new(fitted.figures());
        let Performance { defences, energy, mass, .. } = Performance::from(&*figures);
        let facts = PilotFacts {
            side: Some(true),
            is_player: true,
            size: fitted.ship.art.size.as_ref().map(|size| size.value),
            temperature: heat::AMBIENT,
            ..PilotFacts::default()
        };
        Self {
            fitted,
            figures,
            motion: Motion::default(),
            vitals: Vitals::new(&defences),
            energy,
            mass,
            dice: fastrand::Rng::with_seed(0),
            facts,
            conduct: Conduct::default(),
            blueprint: None,
            parts: Vec::new(),
            running: ScriptState::default(),
        }
    }

    pub(super) fn exists(&self) -> bool {
        !self.vitals.is_dead() && !self.running.is_leaving && !self.conduct.has(Flag::Removed)
    }

    pub(super) fn name(&self) -> String {
        self.conduct.name.as_ref().unwrap_or(&self.fitted.ship.name.value).clone()
    }

    pub(super) fn leader(&self) -> Option<PilotId> {
        self.conduct.leader.or(self.facts.carrier)
    }

    pub(super) fn part(&mut self, place: Place) -> Option<&mut Part> {
        self.parts.iter_mut().find(|part| Place::Slot(part.slot) == place)
    }

    /// Sets armour, shield and stress, which may disable the ship or end its being disabled.
    pub(super) fn set_health(&mut self, levels: [f64; 3]) {
        self.vitals.set(levels, &Performance::from(&*self.figures).defences, self.mass);
        self.conduct.set(Flag::StaysDisabled, false);
        self.running.is_health_set = true;
    }

    pub(super) fn is_enemy_of(&self, side: Option<bool>) -> bool {
        self.facts.side.zip(side).is_some_and(|(own, other)| own != other)
    }

    pub(super) fn is_ally_of(&self, side: Option<bool>) -> bool {
        side.is_some() && self.facts.side == side
    }

    pub(super) fn energy_max(&self) -> f64 {
        self.figures[Figure::Energy].max(0.0)
    }

    pub(super) fn instance(&mut self, place: Place) -> Option<&mut Instance> {
        self.running.instances.iter_mut().find(|instance| instance.place == place)
    }

    /// The tuning, for a script to change. The figures follow at the next [`Self::recalculate`].
    pub(super) fn tune(&mut self) -> &mut Tuning {
        (self.running.is_stale, self.running.is_touched) = (true, true);
        &mut Arc::make_mut(&mut self.fitted).tuning
    }

    pub(super) fn setting(&mut self, place: Place) -> &mut Setting {
        self.tune().scripted.entry(place).or_default()
    }

    pub(super) fn set_state(&mut self, place: Place, state: State) {
        if self.fitted.tuning.state(place) != state {
            self.setting(place).state = state;
        }
    }

    /// Works the figures out again if the tuning has changed. Health and energy keep the same fraction of full.
    pub(super) fn recalculate(&mut self) {
        self.running.is_touched = false;
        if !std::mem::take(&mut self.running.is_stale) {
            return;
        }
        let figures = Arc::new(self.fitted.figures());
        let performance = Performance::from(&*figures);
        self.vitals = self.vitals.rescaled(&performance.defences);
        self.energy = rescale_energy(self.energy, self.energy_max(), performance.energy);
        self.mass += performance.mass - self.figures[Figure::Mass];
        self.figures = figures;
    }

    pub(super) fn levels(&self) -> Levels {
        let Self { vitals, energy, mass, .. } = *self;
        Levels { vitals, energy, energy_max: self.energy_max(), mass, full_mass: self.figures[Figure::Mass] }
    }

    /// Recalculates, and gives the ship the shares of health and energy that it had `before`.
    pub(super) fn rescale_from(&mut self, before: &Levels) {
        self.recalculate();
        let performance = Performance::from(&*self.figures);
        self.vitals = before.vitals.rescaled(&performance.defences);
        self.energy = rescale_energy(before.energy, before.energy_max, performance.energy);
        self.mass = before.mass + (performance.mass - before.full_mass);
    }

    /// Like [`Self::rescale_from`], but keeping any health or energy that a script has set.
    pub(super) fn restore(&mut self, before: &Levels) {
        self.recalculate();
        let (vitals, energy) = (self.vitals, self.energy);
        self.rescale_from(before);
        if self.running.is_health_set {
            self.vitals = vitals;
        }
        if self.running.is_energy_set {
            self.energy = energy;
        }
    }
}

impl ScriptState {
    pub fn has(&self, hook: Hook) -> bool {
        self.instances.iter().any(|instance| instance.hooks.contains(hook))
    }

    /// Whether the script in `place` has a hook that can stop its weapon from firing.
    pub fn can_stop_firing(&self, place: Place) -> bool {
        let has_say = |instance: &Instance| !instance.hooks.is_disjoint(Hook::Shoot | Hook::Toggle);
        self.instances.iter().any(|instance| instance.place == place && has_say(instance))
    }
}
