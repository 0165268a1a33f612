//! The choices that a row of the table of eras has. Their formulas are in `model`.

/// How a ship's `<gfx>` names a glTF model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ModelName {
    NoModels,
    /// `.gltf` is always added.
    Stem,
    /// It is tried as written, and then with `.gltf`.
    StemOrFile,
}

/// How percentages on one stat combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stacking {
    /// They add, never falling below zero on the way, and fire rates diminish.
    Sum,
    Product,
    /// As `Product`, but shares of damage that are converted add.
    ProductButShares,
    /// They add, even to below zero, except those where lower is better, which multiply.
    Mixed,
    /// As `Mixed` within the hull and within the outfits; then the two multiply.
    Grouped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overload {
    Ratio,
    RatioCubed,
    Polynomial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Integrator {
    /// Moves and then accelerates, covering slightly more ground than the speed says.
    PositionFirst,
    /// Accelerates, slightly harder than the thrust says, and then moves.
    VelocityFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recharge {
    /// Slows as the battery fills.
    Exponential,
    Linear,
}

/// How a fire rate stat changes the delay between shots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FireRate {
    /// `delay · (2 − rate)`, for bolts only.
    Subtracts,
    Divides,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GlowRule {
    SpeedOverThrust,
    ThrustOverSpeed,
}

/// How a weapon's x, y and h become a place on the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Projection {
    /// Turned by the shown frame's angle, with h added on screen.
    Snapped,
    /// Turned by the exact heading, with h squashed like y.
    Exact,
    /// Seen from straight above, as ground vehicles are.
    Plan,
}

/// What the rounds in a launcher or a bay add to its `<mass>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ammunition {
    /// Their whole weight.
    Extra,
    /// `<mass>` is its weight with `<amount>` rounds aboard.
    Included,
    Weightless,
}

/// When a ship must regenerate energy in order to take off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NeedsPower {
    Never,
    WithBattery,
    Always,
}

/// How much damage gets past what is left of `absorb` after penetration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Absorption {
    /// Each point stops 1% of the hit.
    Linear,
    /// Each point stops 1% of what the points before it let through.
    Compound,
}

/// What decides how fast stress falls, and how long a ship stays disabled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stress {
    ByArmour,
    ByMass,
}

/// What a hit is measured against, for its knockback.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Knockback {
    /// The shield if that holds, and otherwise the armour.
    ShieldOrArmour,
    /// The shield if that holds, both if it breaks, and nothing once it is down.
    ShieldOrBoth,
}

/// What decides how well a weapon follows a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tracking {
    /// The target's hiding and speed, against `<track>`.
    Evasion,
    /// Its distance, between `<rdr_range>` and `<rdr_range_max>`.
    Radar,
    /// Its signature, between `<trackmin>` and `<trackmax>`. `ew_hide` and `ew_evade` divide the signature.
    SignatureDivided,
    /// The same, but `ew_hide` and `ew_signature` multiply it.
    Signature,
}

/// What poor tracking does to a gun's aim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aiming {
    /// It leads in full, but only so far from the target's bearing.
    Held,
    /// It leads by that share.
    Blended,
    /// As `Blended`, but the player's fixed guns swing that share of the way from dead ahead.
    FromHeading,
}

/// How fast a seeker's lock builds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Locking {
    /// By `<ew_target>` against the target's hiding.
    ByHiding,
    Steady,
    TrackingTimesStat,
    TrackingOverStat,
}

/// How a missile whose launcher names an `<ammo>` outfit, or else has the figures itself, starts and speeds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motor {
    /// `speed` is where drag starts, and one with thrust starts from rest.
    FromRest,
    /// `speed` is where drag starts, and it starts at that speed.
    AtSpeed,
    /// It starts at `speed`. Only a guided one stops gaining at `speed_max`.
    Free,
}

/// How a guided missile turns, and where a `smart` one heads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Steering {
    /// It eases in, and leads by the distance over its top speed.
    Eased,
    /// As `Eased`, but no faster than its tracking allows.
    EasedByTracking,
    /// As `Eased`, but a smart one turns at the full rate so as to hold the target's bearing.
    Bearing,
    /// It turns at the full rate, and a smart one heads for where they would meet.
    Direct,
}

/// How much heat a second of a beam makes, in seconds of `heatup`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BeamHeat {
    None,
    Plain,
    /// The seconds of its whole cycle.
    Cycle,
    CycleOverDelay,
}

/// What a ship's stats do to its beams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BeamStats {
    Nothing,
    /// Fire rate shortens its rest.
    Rest,
    /// Fire rate raises its damage too.
    Damage,
    /// Fire rate speeds the whole burn up.
    Clock,
}

/// What decides how hard a weapon pushes the ship that fires it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recoil {
    None,
    /// Each shot knocks its own ship back as a hit would, by its damage type's `<recoil>`.
    ByDamageType,
    /// Its `<recoil>` is the momentum of a volley, or of each second of a beam.
    ByOutfit,
}

/// When a missile's trail is in its `afterburn` state. Otherwise it is in `glow` while the missile turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MissileTrail {
    WhileThrusting,
    /// Always if it is unguided. One that is guided and starts from rest, until it reaches its top speed.
    UntilTopSpeed,
}
