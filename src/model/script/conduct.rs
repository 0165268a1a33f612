//! What scripts have told a pilot to be and to do: its flags, its leader, its target and its tasks.

use std::collections::VecDeque;

use enumset::{EnumSet, EnumSetType};
use glam::DVec2;

use crate::model::flight::{Defences, Vitals};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PilotId(pub u64);

impl PilotId {
    /// The attacker in a hit that nobody dealt.
    pub(super) const NOBODY: Self = Self(u64::MAX);
    /// The first number of those that scripts give out themselves. No entity of the simulation has one of them.
    pub(super) const FIRST_ADDED: u64 = 1 << 31;

    /// For a pilot that a script added, how many were added before it.
    pub fn added_as(self) -> Option<usize> {
        self.0.checked_sub(Self::FIRST_ADDED).filter(|count| *count < 1 << 30).map(|count| count as usize)
    }
}

#[derive(Debug, EnumSetType)]
pub(crate) enum Flag {
    /// Nothing hits the pilot, and nobody targets it.
    Invincible,
    /// The player's shots do it no harm.
    SafeFromPlayer,
    /// Nobody targets the pilot, but a stray shot may hit it.
    Invisible,
    Stealth,
    NoDeath,
    NoDisable,
    /// The pilot does not recover from being disabled.
    StaysDisabled,
    /// The pilot does its tasks and nothing else.
    Manual,
    /// The pilot has an AI that does not fight.
    Passive,
    /// The pilot is gone, and the simulation has yet to take it out of the scene.
    Removed,
    // Scripts can read the rest back, but they have no bearing on a flight here.
    Boardable,
    Bribed,
    Highlighted,
    NoBoard,
    NoClear,
    NoJump,
    NoLand,
    NoRender,
    Visible,
    VisibleToPlayer,
}

/// An order from a script, which the simulation's autopilots carry out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Task {
    Attack(PilotId),
    /// Turn towards the pilot with the throttle open.
    Lunge(PilotId),
    /// Turn towards the pilot and fire, with no thrust.
    ShootAt(PilotId),
    Follow(PilotId),
    RunAway(PilotId),
    Face(PilotId),
    FacePlace(DVec2),
    MoveTo(DVec2),
    Brake,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Conduct {
    pub flags: EnumSet<Flag>,
    pub leader: Option<PilotId>,
    /// The target that a script chose, in place of the pilot's own choice.
    pub target: Option<PilotId>,
    /// The first is in hand.
    pub tasks: VecDeque<Task>,
    pub(super) name: Option<String>,
    pub(super) faction: Option<String>,
}

impl Task {
    /// The pilot that the task concerns. The task ends when that pilot does.
    pub fn subject(self) -> Option<PilotId> {
        match self {
            Self::Attack(id) | Self::Lunge(id) | Self::ShootAt(id) => Some(id),
            Self::Follow(id) | Self::RunAway(id) | Self::Face(id) => Some(id),
            Self::FacePlace(_) | Self::MoveTo(_) | Self::Brake => None,
        }
    }
}

impl Conduct {
    pub fn has(&self, flag: Flag) -> bool {
        self.flags.contains(flag)
    }

    pub fn set(&mut self, flag: Flag, is_set: bool) {
        self.flags = if is_set { self.flags | flag } else { self.flags - flag };
    }

    pub fn can_be_hit(&self) -> bool {
        self.flags.is_disjoint(Flag::Invincible | Flag::Removed)
    }

    pub fn can_be_targeted(&self) -> bool {
        self.can_be_hit() && self.flags.is_disjoint(Flag::Invisible | Flag::Stealth)
    }

    /// Whether scripts have taken the controls from whoever usually has them.
    pub fn has_controls(&self) -> bool {
        !self.tasks.is_empty() || !self.flags.is_disjoint(Flag::Manual | Flag::Passive | Flag::Removed)
    }

    /// Undoes as much of a hit as the pilot's flags forbid.
    pub fn protect(&self, vitals: &mut Vitals, defences: &Defences, mass: f64) {
        let armour = if self.has(Flag::NoDeath) { vitals.armour.max(1.0) } else { vitals.armour };
        let stays_able = self.has(Flag::NoDisable) && vitals.is_disabled();
        if armour != vitals.armour || stays_able {
            vitals.set([armour, vitals.shield, if stays_able { 0.0 } else { vitals.stress }], defences, mass);
        }
    }
}
