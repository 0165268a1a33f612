//! What switches, scripts and effects do to a fitted ship, beyond what its files say.

use std::fmt;

use serde::Serialize;

use crate::data::{
    naev::{Effect, StatTerm},
    prelude::*,
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Tuning {
    /// The afterburners and the outfits with `<active>` that are on.
    pub on: Vec<SlotId>,
    /// The state and the stats that each loaded script has set.
    pub scripted: BTreeMap<Place, Setting>,
    /// The stats that scripts have set with `intrinsicSet`.
    pub intrinsic: Vec<StatTerm>,
    pub effects: Vec<ActiveEffect>,
    /// What slows the ship while it is in stealth.
    pub stealth: Vec<StatTerm>,
}

/// A part of a ship that can have a script. Places sort in the order in which their hooks run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    Hull,
    Slot(SlotId),
    Intrinsic(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hull => f.write_str("hull"),
            Self::Slot(id) => id.fmt(f),
            Self::Intrinsic(_) => f.write_str("intrinsic"),
        }
    }
}

/// What one script has set on its own outfit or hull.
#[derive(Clone, Debug, Default)]
pub(crate) struct Setting {
    pub state: State,
    /// Whether the outfit's own stats count only in the state `On`.
    pub is_switched: bool,
    /// Whether the pilot has a key for the outfit.
    pub has_switch: bool,
    /// The stats set with `po:set`, or on the hull with `shippropSet`. They count in every state.
    pub stats: Vec<StatTerm>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    #[default]
    Off,
    Warmup,
    On,
    Cooldown,
}

impl State {
    pub const ALL: [Self; 4] = [Self::Off, Self::Warmup, Self::On, Self::Cooldown];

    /// The state's name in scripts.
    pub fn name(self) -> &'static str {
        ["off", "warmup", "on", "cooldown"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ActiveEffect {
    pub effect: Arc<Effect>,
    /// The effect's whole length in seconds, of which `left` remain.
    pub duration: f64,
    pub left: f64,
    /// A factor on each of the effect's stats.
    pub scale: f64,
}

impl ActiveEffect {
    pub fn time_left(&self) -> String {
        const DAY: f64 = 86_400.0;
        if self.left > DAY { "lasting".to_owned() } else { format!("{:.1} s", self.left.max(0.0)) }
    }
}

impl Tuning {
    /// Runs the effects down by `dt` seconds. Returns whether any has run out.
    pub fn age_effects(&mut self, dt: f64) -> bool {
        self.effects.iter_mut().for_each(|active| active.left -= dt);
        self.effects.iter().any(|active| active.left <= 0.0)
    }

    pub fn stats_set_by(&self, place: Place) -> &[StatTerm] {
        self.scripted.get(&place).map_or(&[], |setting| &setting.stats)
    }

    pub fn state(&self, place: Place) -> State {
        self.scripted.get(&place).map_or(State::Off, |setting| setting.state)
    }
}
