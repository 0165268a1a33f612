//! The functions of a script that Shakedown calls.

macro_rules! hooks {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Hook { $($variant,)* }

        const HOOKS: &[(Hook, &str)] = &[$((Hook::$variant, $name)),*];
    };
}

// Those from `Update` on run in flight.
hooks! {
    Load "onload",
    Fit "onadd",
    Unfit "onremove",
    Refit "onoutfitchange",
    Init "init",
    Message "message",
    Cleanup "cleanup",
    EffectAdded "add",
    EffectExtended "extend",
    EffectRemoved "remove",
    Update "update",
    Toggle "ontoggle",
    Shoot "onshoot",
    ShootAny "onshootany",
    Hit "onhit",
    Impact "onimpact",
    AnyImpact "onanyimpact",
    Miss "onmiss",
    OutOfEnergy "outofenergy",
    Cooldown "cooldown",
    Death "ondeath",
    DoubleTap "keydoubletap",
    Release "keyrelease",
}

impl Hook {
    pub fn all() -> impl Iterator<Item = Self> {
        HOOKS.iter().map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        HOOKS[self as usize].1
    }

    /// Whether an outfit's hook is given its slot after the pilot.
    pub(super) fn takes_slot(self) -> bool {
        !matches!(self, Self::Impact | Self::Miss)
    }
}

/// The hooks that a script defines.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hooks(u32);

impl Hooks {
    pub fn has(self, hook: Hook) -> bool {
        self.0 >> hook as u32 & 1 == 1
    }

    pub fn act_in_flight(self) -> bool {
        self.0 >> Hook::Update as u32 != 0
    }
}

impl FromIterator<Hook> for Hooks {
    fn from_iter<I: IntoIterator<Item = Hook>>(hooks: I) -> Self {
        Self(hooks.into_iter().fold(0, |bits, hook| bits | 1 << hook as u32))
    }
}
