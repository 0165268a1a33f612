//! What switches, scripts and effects do to a fitted ship, beyond what its files say.

use std::{collections::BTreeMap, fmt, sync::Arc};

use serde::Serialize;

use crate::data::naev::{Effect, SlotId, StatTerm};

#[derive(Clone, Debug, Default)]
pub(crate) struct Tuning {
    /// The afterburners and the outfits with `<active>` that are on.
    pub on: Vec<SlotId>,
    /// What each script that loaded has done.
    pub scripted: BTreeMap<Place, Setting>,
    /// What `intrinsicSet` has given.
    pub intrinsic: Vec<StatTerm>,
    pub effects: Vec<ActiveEffect>,
}

/// Something on a ship that can have a script. They are in the order that their hooks run.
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

#[derive(Clone, Debug, Default)]
pub(crate) struct Setting {
    pub state: State,
    /// Whether the outfit's own stats count only in the state `On`.
    pub is_switched: bool,
    /// Whether its pilot can switch it.
    #[cfg_attr(not(feature = "engine"), allow(dead_code, reason = "only the engine switches outfits"))]
    pub has_switch: bool,
    /// What `po:set` has given, or on the hull `shippropSet`. These count in every state.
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

    /// Its name in scripts.
    pub fn name(self) -> &'static str {
        ["off", "warmup", "on", "cooldown"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ActiveEffect {
    pub effect: Arc<Effect>,
    /// The seconds that it was given, and those that are left.
    pub duration: f64,
    pub left: f64,
    /// A factor on each of its stats.
    pub scale: f64,
}

#[cfg(feature = "engine")]
impl ActiveEffect {
    pub fn time_left(&self) -> String {
        const DAY: f64 = 86_400.0;
        if self.left > DAY { "lasting".to_owned() } else { format!("{:.1} s", self.left.max(0.0)) }
    }
}

impl Tuning {
    pub fn state(&self, place: Place) -> State {
        self.scripted.get(&place).map_or(State::Off, |setting| setting.state)
    }
}
