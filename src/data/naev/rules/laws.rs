//! The enums that rows of the table of eras choose from. Most of their formulas are in `model`.

/// How a ship's `<gfx>` names a glTF model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ModelName {
    NoModels,
    /// `.gltf` is always added.
    Stem,
    /// The name is tried as written, and then with `.gltf`.
    StemOrFile,
}

/// How percentages on one stat combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stacking {
    /// The percentages add, the total never falls below zero on the way, and fire rates diminish.
    Sum,
    Product,
    /// As `Product`, but shares of damage that are converted add.
    ProductButShares,
    /// The percentages add, even to below zero, except those where lower is better, which multiply.
    Mixed,
    /// As `Mixed` within the hull and within the outfits; then the two multiply.
    Grouped,
}

/// How thrust, turn and speed fall once mass passes the engine's limit. See `Rules::overload_factor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overload {
    Ratio,
    RatioCubed,
    Polynomial,
}

/// The order in which one step changes a body's position and its velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Integrator {
    /// Moves and then accelerates, covering slightly more ground than the speed says.
    PositionFirst,
    /// Accelerates, slightly harder than the thrust says, and then moves.
    VelocityFirst,
}

/// How a battery fills.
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

/// Which ratio of a ship's speed and thrust sets how fast its engine glow changes.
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
    /// The rounds' whole weight is added.
    Extra,
    /// `<mass>` already includes `<amount>` rounds.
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

/// Which of a ship's defences a hit's damage is compared with, to give its knockback.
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
    /// The target's `ew_hide` and speed, against the weapon's `<track>`.
    Evasion,
    /// The target's distance, between `<rdr_range>` and `<rdr_range_max>`.
    Radar,
    /// The target's signature, between `<trackmin>` and `<trackmax>`. `ew_hide` and `ew_evade` divide the signature.
    SignatureDivided,
    /// As `SignatureDivided`, but `ew_hide` and `ew_signature` multiply the signature.
    Signature,
}

/// What poor tracking does to a gun's aim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aiming {
    /// The gun leads the target in full, but its aim may stray only so far from the target's bearing.
    Held,
    /// The gun leads the target by the share that its tracking gives.
    Blended,
    /// As `Blended`, but the player's fixed guns swing only that share of the way from dead ahead.
    FromHeading,
}

/// How fast a seeker's lock builds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Locking {
    /// At a rate set by `<ew_target>` against how well the target hides.
    ByHiding,
    Steady,
    TrackingTimesStat,
    TrackingOverStat,
}

/// How a missile starts and speeds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motor {
    /// Drag starts at `speed`, and a missile with thrust starts from rest.
    FromRest,
    /// Drag starts at `speed`, and the missile starts at that speed.
    AtSpeed,
    /// The missile starts at `speed`. Only a guided one stops gaining at `speed_max`.
    Free,
}

/// How a guided missile turns, and where a `smart` one heads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Steering {
    /// The missile turns more gently as it nears its heading, and leads by the distance over its top speed.
    Eased,
    /// As `Eased`, but no faster than its tracking allows.
    EasedByTracking,
    /// As `Eased`, but a smart one turns at the full rate so as to hold the target's bearing.
    Bearing,
    /// The missile turns at the full rate, and a smart one heads for where it would meet its target.
    Direct,
}

/// How much heat a second of a beam makes, in seconds of `heatup`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BeamHeat {
    None,
    Plain,
    /// As many seconds as the beam's whole cycle takes.
    Cycle,
    CycleOverDelay,
}

/// What a ship's stats do to its beams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BeamStats {
    Nothing,
    /// Fire rate shortens the beam's rest.
    Rest,
    /// Fire rate also raises the beam's damage.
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
    /// The weapon's `<recoil>` is the momentum of a volley, or of each second of a beam.
    ByOutfit,
}

/// When a missile's trail is in its `afterburn` state. Otherwise it is in `glow` while the missile turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MissileTrail {
    WhileThrusting,
    /// Always for an unguided missile. For a guided one that starts from rest, until it reaches its top speed.
    UntilTopSpeed,
}
