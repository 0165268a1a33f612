//! A ship as its scripts see it, which the game calls a pilot, and the state of the scripts that run on it.

use std::{collections::VecDeque, sync::Arc};

use mlua::RegistryKey;

use super::{
    hook::{Hook, Hooks},
    loaded::ScriptId,
};
use crate::{
    base::lua::Allowance,
    model::{
        blueprint::Performance,
        fitting::{Figure, Figures, Fitted, Place, Setting, State, Tuning},
        flight::{Motion, Vitals, heat, rescale_energy},
    },
};

/// The seconds between calls of an outfit's `update`, and of a ship's unless it sets `update_dt`.
pub(super) const UPDATE_INTERVAL: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PilotId(pub u64);

impl PilotId {
    /// The attacker in a hit that nobody dealt.
    pub(super) const NOBODY: Self = Self(u64::MAX);
}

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
    pub running: ScriptState,
}

/// The facts about a ship that scripts can read but not change.
#[derive(Clone, Copy, Default)]
pub(crate) struct PilotFacts {
    /// `true` for the player's side and `false` for its enemies. A pilot with no side has neither enemies nor allies.
    pub side: Option<bool>,
    pub is_player: bool,
    pub target: Option<PilotId>,
    pub leader: Option<PilotId>,
    pub is_cooling: bool,
    /// The width of the ship's picture in pixels. During fitting it is known only if the XML gives it.
    pub size: Option<f64>,
    pub temperature: f64,
}

/// The state of a ship's scripts.
#[derive(Default)]
pub(crate) struct ScriptState {
    /// The ship's scripts, in the order in which their hooks run.
    pub instances: Vec<Instance>,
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
            running: ScriptState::default(),
        }
    }

    pub(super) fn exists(&self) -> bool {
        !self.vitals.is_dead() && !self.running.is_leaving
    }

    pub(super) fn is_enemy_of(&self, side: Option<bool>) -> bool {
        self.facts.side.zip(side).is_some_and(|(own, other)| own != other)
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

    /// Recalculates, and gives the ship the shares of health and energy that it had `before`, unless a script set them.
    pub(super) fn restore(&mut self, before: &Levels) {
        self.recalculate();
        let performance = Performance::from(&*self.figures);
        if !self.running.is_health_set {
            self.vitals = before.vitals.rescaled(&performance.defences);
        }
        if !self.running.is_energy_set {
            self.energy = rescale_energy(before.energy, before.energy_max, performance.energy);
        }
        self.mass = before.mass + (performance.mass - before.full_mass);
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
