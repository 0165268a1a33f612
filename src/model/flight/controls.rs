//! What a pilot asks of a ship for one step.

#[cfg(feature = "engine")]
use bevy::prelude::{Component, Reflect, ReflectComponent, ReflectDefault};
use glam::DVec2;

use crate::base::limits;

/// What a ship is being told to do. Keys, gamepads, autopilots and demos all write this.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "engine", derive(Component, Reflect), reflect(Component, Default))]
#[non_exhaustive]
pub struct Controls {
    /// Thrust forward.
    pub thrust: bool,
    /// Thrust backward if the ship can, and otherwise turn to face against the motion.
    pub reverse: bool,
    /// From −1, which is fully right, to 1, which is fully left.
    pub turn: f64,
    /// Hold the primary trigger.
    pub primary: bool,
    /// Hold the secondary trigger.
    pub secondary: bool,
    /// Run the afterburner.
    pub afterburn: bool,
    /// Fire this weapon slot alone, counting from 0.
    pub mount: Option<usize>,
    /// Aim here, in pixels from the ship, rather than at the target.
    pub aim: Option<DVec2>,
    /// Which hostile ship to target, counting from 0 and wrapping round.
    pub target: usize,
    /// One bit for each outfit with `<active>`, in slot order, that should be on.
    pub switches: u32,
    /// One bit for each scripted outfit whose key is pressed. The bits follow those of `switches`, in slot order. The
    /// next step acts on them and clears them.
    pub presses: u32,
    /// Start an active cooldown, or break one off. The next step acts on it and clears it.
    pub cooldown: bool,
    /// Single weapon slots to fire as well. The combat pilot decides for each gun separately.
    #[cfg_attr(feature = "engine", reflect(ignore))]
    pub(crate) triggers: Triggers,
}

/// A set of weapon slots.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Triggers([u64; limits::SLOTS / 64]);

impl Triggers {
    pub fn holds(&self, slot: usize) -> bool {
        self.0.get(slot / 64).is_some_and(|bits| bits >> (slot % 64) & 1 == 1)
    }
}

impl FromIterator<usize> for Triggers {
    fn from_iter<Slots: IntoIterator<Item = usize>>(slots: Slots) -> Self {
        let mut triggers = Self::default();
        for slot in slots.into_iter().filter(|slot| *slot < limits::SLOTS) {
            triggers.0[slot / 64] |= 1 << (slot % 64);
        }
        triggers
    }
}

impl Default for Controls {
    fn default() -> Self {
        Self::NONE
    }
}

impl Controls {
    /// No control held. It is the default, in a form that constants can use.
    pub(crate) const NONE: Self = Self {
        thrust: false,
        reverse: false,
        turn: 0.0,
        primary: false,
        secondary: false,
        afterburn: false,
        mount: None,
        aim: None,
        target: 0,
        switches: 0,
        presses: 0,
        cooldown: false,
        triggers: Triggers([0; _]),
    };
}
