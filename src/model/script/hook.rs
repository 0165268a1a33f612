//! The hooks: the functions of a script that Shakedown calls.

use enumset::{EnumSet, EnumSetType};

macro_rules! hooks {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Debug, EnumSetType, PartialOrd)]
        pub(crate) enum Hook { $($variant,)* }

        impl Hook {
            /// The name of the function in a script.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

pub(super) type Hooks = EnumSet<Hook>;

// `Update` and the hooks after it run in flight. The earlier ones run as a ship is fitted, or only for `check`.
hooks! {
    Describe "descextra",
    Scan "onscan",
    Scanned "onscanned",
    Board "board",
    Land "land",
    TakeOff "takeoff",
    JumpIn "jumpin",
    StartExploding "explode_init",
    Explode "explode_update",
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
    Stealth "onstealth",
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
