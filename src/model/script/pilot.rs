//! A ship as scripts see it.

use std::{collections::VecDeque, sync::Arc};

use mlua::RegistryKey;

use super::{Cue, Hook, hook::Hooks, load::ScriptId};
use crate::{
    base::lua::Allowance,
    data::naev::Rules,
    model::{
        blueprint::Performance,
        fitting::{Figure, Figures, Fitted, Place, Setting, Tuning},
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
    /// Tonnes, less the ammunition that it has spent.
    pub mass: f64,
    pub dice: fastrand::Rng,
    pub standing: Standing,
    pub running: Running,
}

/// What scripts can only read.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    /// Pilots on different sides are enemies. One with none has neither enemies nor allies.
    pub side: Option<bool>,
    pub is_player: bool,
    pub target: Option<PilotId>,
    pub leader: Option<PilotId>,
    pub is_cooling: bool,
    /// The width of its picture in pixels, which a ship that is only being fitted may not know.
    pub size: Option<f64>,
    pub temperature: f64,
}

/// The state of a ship's scripts.
#[derive(Default)]
pub(crate) struct Running {
    /// In the order that their hooks run.
    pub instances: Vec<Instance>,
    pub(super) fuel_spent: f64,
    /// Whether it is being taken out of the scene.
    pub(super) is_leaving: bool,
    /// Whether a script has changed something that its figures do not yet show.
    pub(super) is_stale: bool,
    /// Whether the hooks of this cue have asked for its figures to be worked out again.
    pub(super) is_touched: bool,
    /// Whether a script has changed its health, and its energy, since its scripts started.
    pub(super) is_health_set: bool,
    pub(super) is_energy_set: bool,
    since_update: f64,
    since_hull_update: f64,
}

/// One script in one place on one ship.
pub(crate) struct Instance {
    pub place: Place,
    /// Its gauge, from 0 to 1.
    pub progress: f64,
    /// The latest lines that it has printed, each with how many times running.
    pub printed: VecDeque<(String, u32)>,
    pub(super) script: ScriptId,
    pub(super) hooks: Hooks,
    pub(super) update_interval: f64,
    pub(super) mem: Option<RegistryKey>,
    /// The list of its `spfx` objects that have an `update`, while there are any.
    pub(super) specials: Option<RegistryKey>,
    pub(super) allowance: Allowance,
}

impl Pilot {
    /// The player's ship, whole and still.
    pub fn at_rest(fitted: Arc<Fitted>) -> Self {
        let figures = Arc::new(fitted.figures());
        let Performance { defences, energy, mass, .. } = Performance::from(&*figures);
        let standing = Standing {
            side: Some(true),
            is_player: true,
            target: None,
            leader: None,
            is_cooling: false,
            size: fitted.ship.art.size.as_ref().map(|size| size.value),
            temperature: heat::AMBIENT,
        };
        Self {
            fitted,
            figures,
            motion: Motion::default(),
            vitals: Vitals::new(&defences),
            energy,
            mass,
            dice: fastrand::Rng::with_seed(0),
            standing,
            running: Running::default(),
        }
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.fitted.rules
    }

    pub(super) fn exists(&self) -> bool {
        !self.vitals.is_dead() && !self.running.is_leaving
    }

    pub(super) fn is_enemy_of(&self, side: Option<bool>) -> bool {
        self.standing.side.zip(side).is_some_and(|(own, other)| own != other)
    }

    pub(super) fn energy_max(&self) -> f64 {
        self.figures[Figure::Energy].max(0.0)
    }

    pub(super) fn instance(&mut self, place: Place) -> Option<&mut Instance> {
        self.running.instances.iter_mut().find(|instance| instance.place == place)
    }

    /// Its tuning, to change. The figures follow at the next [`Self::recalculate`].
    pub(super) fn tune(&mut self) -> &mut Tuning {
        (self.running.is_stale, self.running.is_touched) = (true, true);
        &mut Arc::make_mut(&mut self.fitted).tuning
    }

    pub(super) fn setting(&mut self, place: Place) -> &mut Setting {
        self.tune().scripted.entry(place).or_default()
    }

    /// Brings its figures up to date. Health and energy keep their shares.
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
}

impl Running {
    pub fn has(&self, hook: Hook) -> bool {
        self.instances.iter().any(|instance| instance.hooks.has(hook))
    }

    /// Whether the script in `place` has a say in its gun's firing.
    pub fn guards(&self, place: Place) -> bool {
        let has_say = |instance: &Instance| instance.hooks.has(Hook::Shoot) || instance.hooks.has(Hook::Toggle);
        self.instances.iter().any(|instance| instance.place == place && has_say(instance))
    }

    /// Lets `dt` seconds of the ship's time pass, and gives the updates that fall due.
    #[cfg(feature = "engine")]
    pub fn advance(&mut self, dt: f64) -> impl Iterator<Item = Cue> + use<> {
        let due = |since: &mut f64, interval: f64| {
            *since += dt;
            let count = ((*since / interval).ceil() - 1.0).max(0.0);
            *since -= count * interval;
            count as usize
        };
        for instance in &mut self.instances {
            instance.allowance.refill(dt);
        }
        let hull = self.instances.iter().find(|one| one.place == Place::Hull && one.hooks.has(Hook::Update));
        let of_hull = hull.map_or(0, |hull| due(&mut self.since_hull_update, hull.update_interval));
        let is_wanted = self.has(Hook::Update) || self.instances.iter().any(|instance| instance.specials.is_some());
        let of_outfits = due(&mut self.since_update, UPDATE_INTERVAL) * usize::from(is_wanted);
        std::iter::repeat_n(Cue::UpdateHull, of_hull).chain(std::iter::repeat_n(Cue::UpdateOutfits, of_outfits))
    }
}
