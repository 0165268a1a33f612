//! Ship stats: the one table behind a ship's `<stats>` and an outfit's `<specific>`.

use std::sync::LazyLock;

use super::{Era, Eras};
use crate::base::{
    diagnostic::{At, Location},
    xml::Node,
};

const ALL: Eras = Eras::ALL;
const AFTER_8: Eras = Eras::since(Era::Naikari);
const FROM_11: Eras = Eras::since(Era::V0_11);
const FROM_12: Eras = Eras::since(Era::V0_12);
const FROM_13: Eras = Eras::since(Era::V0_13);
const FROM_14: Eras = Eras::since(Era::V0_14);
const ONLY_8: Eras = Eras::until(Era::V0_8);
const IN_9_AND_10: Eras = Eras::between(Era::V0_9, Era::V0_10);
const TO_10: Eras = Eras::until(Era::V0_10);
const TO_11: Eras = Eras::until(Era::V0_11);
const TO_12: Eras = Eras::until(Era::V0_12);
const NAIKARI: Eras = Eras::between(Era::Naikari, Era::Naikari);
const IN_8_AND_NAIKARI: Eras = ONLY_8.and(NAIKARI);
const FROM_12_AND_NAIKARI: Eras = FROM_12.and(NAIKARI);
const FROM_13_AND_NAIKARI: Eras = FROM_13.and(NAIKARI);
const FROM_14_AND_NAIKARI: Eras = FROM_14.and(NAIKARI);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StatKind {
    /// A percentage change, where higher is better.
    Percent,
    /// A percentage change, where lower is better.
    Cost,
    /// An amount that adds. A flag is an amount of 1, whatever value is written.
    Amount,
}

macro_rules! stats {
    ($($variant:ident $name:literal $kind:ident $eras:ident,)*) => {
        /// A stat that Shakedown works out. Some, such as those of stealth and jumps, are only for scripts to read.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Stat { $($variant,)* }

        const MODELLED: &[(&str, Stat, StatKind, Eras)] = &[$(($name, Stat::$variant, StatKind::$kind, $eras)),*];
    };
}

stats! {
    SpeedMod "speed_mod" Percent ALL,
    TurnMod "turn_mod" Percent ALL,
    CargoMod "cargo_mod" Percent ALL,
    ArmourMod "armour_mod" Percent ALL,
    ArmourRegenMod "armour_regen_mod" Percent ALL,
    ShieldMod "shield_mod" Percent ALL,
    ShieldRegenMod "shield_regen_mod" Percent ALL,
    EnergyMod "energy_mod" Percent ALL,
    EnergyRegenMod "energy_regen_mod" Percent ALL,
    CpuMod "cpu_mod" Percent ALL,
    CrewMod "crew_mod" Percent ALL,
    EngineLimitRel "engine_limit_rel" Percent ALL,
    FwdDamage "fwd_damage" Percent ALL,
    FwdFirerate "fwd_firerate" Percent ALL,
    TurDamage "tur_damage" Percent ALL,
    TurFirerate "tur_firerate" Percent ALL,
    LaunchRate "launch_rate" Percent ALL,
    LaunchRange "launch_range" Percent ALL,
    LaunchDamage "launch_damage" Percent ALL,
    AmmoCapacity "ammo_capacity" Percent ALL,
    AccelMod "accel_mod" Percent FROM_11,
    FuelMod "fuel_mod" Percent AFTER_8,
    TimeSpeedup "time_speedup" Percent AFTER_8,
    LaunchReload "launch_reload" Percent AFTER_8,
    FbayCapacity "fbay_capacity" Percent AFTER_8,
    FbayRate "fbay_rate" Percent AFTER_8,
    FbayReload "fbay_reload" Percent AFTER_8,
    FwdDamAsDis "fwd_dam_as_dis" Percent AFTER_8,
    TurDamAsDis "tur_dam_as_dis" Percent AFTER_8,
    StressDissipation "stress_dissipation" Percent ALL,
    HeatDissipation "heat_dissipation" Percent TO_12,
    WeaponRange "weapon_range" Percent FROM_12,
    WeaponDamage "weapon_damage" Percent FROM_12,
    WeaponFirerate "weapon_firerate" Percent FROM_12,
    FwdRange "fwd_range" Percent FROM_12_AND_NAIKARI,
    TurRange "tur_range" Percent FROM_12_AND_NAIKARI,
    LaunchAccel "launch_accel" Percent FROM_12,
    LaunchSpeed "launch_speed" Percent FROM_12_AND_NAIKARI,
    LaunchTurn "launch_turn" Percent FROM_12,
    WeaponSpeed "weapon_speed" Percent FROM_13,
    FwdSpeed "fwd_speed" Percent FROM_13_AND_NAIKARI,
    TurSpeed "tur_speed" Percent FROM_13_AND_NAIKARI,
    WeaponDamAsDis "weapon_dam_as_dis" Percent FROM_14,
    LaunchDamAsDis "launch_dam_as_dis" Percent FROM_14_AND_NAIKARI,
    EwDetect "ew_detect" Percent ALL,
    EwTrack "ew_track" Percent AFTER_8,
    EwEvade "ew_evade" Percent IN_9_AND_10,
    FbayDamage "fbay_damage" Percent AFTER_8,
    FbayHealth "fbay_health" Percent AFTER_8,
    FbayMovement "fbay_movement" Percent AFTER_8,
    RadarRange "rdr_range_mod" Percent NAIKARI,
    BoltDamage "blt_damage" Percent NAIKARI,
    BoltFirerate "blt_firerate" Percent NAIKARI,
    BoltRange "blt_range" Percent NAIKARI,
    BoltSpeed "blt_speed" Percent NAIKARI,
    BoltChargeMod "blt_charge_mod" Percent NAIKARI,
    BeamCooldown "bem_cooldown" Percent NAIKARI,
    BeamRange "bem_range" Percent NAIKARI,
    BeamDuration "bem_duration" Percent NAIKARI,
    BeamTurn "bem_turn" Percent NAIKARI,
    BoltSalvoMod "blt_salvo_mod" Percent NAIKARI,
    LaunchSalvoMod "launch_salvo_mod" Percent NAIKARI,
    FwdSalvoMod "fwd_salvo_mod" Percent NAIKARI,
    TurSalvoMod "tur_salvo_mod" Percent NAIKARI,
    BoltEnergy "blt_energy" Cost NAIKARI,
    BoltHeat "blt_heat" Cost NAIKARI,
    BeamEnergy "bem_energy" Cost NAIKARI,
    BeamHeat "bem_heat" Cost NAIKARI,
    RadarEnemyRange "rdr_enemy_range_mod" Cost NAIKARI,
    EwSignature "ew_signature" Cost FROM_11,
    LaunchCalibration "launch_calibration" Cost AFTER_8,
    DamageTaken "damage_taken" Cost FROM_14,
    MassMod "mass_mod" Cost ALL,
    CargoInertia "cargo_inertia" Cost ALL,
    JumpDelay "jump_delay" Cost ALL,
    FwdEnergy "fwd_energy" Cost ALL,
    TurEnergy "tur_energy" Cost ALL,
    LaunchLockon "launch_lockon" Cost ALL,
    EwHide "ew_hide" Cost ALL,
    TimeMod "time_mod" Cost AFTER_8,
    FwdHeat "fwd_heat" Cost TO_12,
    TurHeat "tur_heat" Cost TO_12,
    FuelUsageMod "fuel_usage_mod" Cost FROM_12,
    ShielddownMod "shielddown_mod" Cost FROM_12,
    WeaponEnergy "weapon_energy" Cost FROM_12,
    LaunchEnergy "launch_energy" Cost FROM_12,
    Turn "turn" Amount ALL,
    Speed "speed" Amount ALL,
    Energy "energy" Amount ALL,
    EnergyRegen "energy_regen" Amount ALL,
    Shield "shield" Amount ALL,
    ShieldRegen "shield_regen" Amount ALL,
    Armour "armour" Amount ALL,
    ArmourRegen "armour_regen" Amount ALL,
    CpuMax "cpu_max" Amount ALL,
    EngineLimit "engine_limit" Amount ALL,
    Absorb "absorb" Amount ALL,
    Fuel "fuel" Amount ALL,
    Cargo "cargo" Amount ALL,
    Accel "accel" Amount FROM_11,
    Crew "crew" Amount AFTER_8,
    EnergyRegenMalus "energy_regen_malus" Amount AFTER_8,
    ShieldRegenMalus "shield_regen_malus" Amount AFTER_8,
    ArmourRegenMalus "armour_regen_malus" Amount AFTER_8,
    Cpu "cpu" Amount FROM_13,
    Mass "mass" Amount FROM_13,
    EnergyLoss "energy_loss" Amount TO_11,
    EnergyFlat "energy_flat" Amount ONLY_8,
    ShieldFlat "shield_flat" Amount ONLY_8,
    ArmourFlat "armour_flat" Amount ONLY_8,
    MassRel "mass_rel" Amount ONLY_8,
    CrewRel "crew_rel" Amount ONLY_8,
    JamChance "jam_chance" Amount AFTER_8,
    BoltSalvo "blt_salvo" Amount NAIKARI,
    LaunchSalvo "launch_salvo" Amount NAIKARI,
    FwdSalvo "fwd_salvo" Amount NAIKARI,
    TurSalvo "tur_salvo" Amount NAIKARI,
    BoltSpread "blt_spread" Amount NAIKARI,
    LaunchSpread "launch_spread" Amount NAIKARI,
    FwdSpread "fwd_spread" Amount NAIKARI,
    TurSpread "tur_spread" Amount NAIKARI,
    BoltCharge "blt_charge" Amount NAIKARI,
    BoltDamAsDis "blt_dam_as_dis" Amount NAIKARI,
    BoltDisAsDam "blt_dis_as_dam" Amount NAIKARI,
    LaunchDisAsDam "launch_dis_as_dam" Amount NAIKARI,
    FwdDisAsDam "fwd_dis_as_dam" Amount NAIKARI,
    TurDisAsDam "tur_dis_as_dam" Amount NAIKARI,
    BoltShieldAsArmour "blt_dam_shield_as_armor" Amount NAIKARI,
    LaunchShieldAsArmour "launch_dam_shield_as_armor" Amount NAIKARI,
    FwdShieldAsArmour "fwd_dam_shield_as_armor" Amount NAIKARI,
    TurShieldAsArmour "tur_dam_shield_as_armor" Amount NAIKARI,
    BoltArmourAsShield "blt_dam_armor_as_shield" Amount NAIKARI,
    LaunchArmourAsShield "launch_dam_armor_as_shield" Amount NAIKARI,
    FwdArmourAsShield "fwd_dam_armor_as_shield" Amount NAIKARI,
    TurArmourAsShield "tur_dam_armor_as_shield" Amount NAIKARI,
    TurretConversion "turret_conversion" Amount NAIKARI,
    ShieldDynamo "shield_dynamo" Amount NAIKARI,
    ArmourDynamo "armour_dynamo" Amount NAIKARI,
    AbsorbDynamo "absorb_dynamo" Amount NAIKARI,
    NebuAbsorb "nebu_absorb" Amount AFTER_8,
    NebuAbsorbShield "nebu_absorb_shield" Amount IN_8_AND_NAIKARI,
    NebuAbsorbArmour "nebu_absorb_armour" Amount IN_8_AND_NAIKARI,
    ReverseThrust "reverse_thrust" Amount NAIKARI,
    MiscReverseThrust "misc_reverse_thrust" Amount ALL,
    MiscInstantJump "misc_instant_jump" Amount ALL,
    MiscHiddenJumpDetect "misc_hidden_jump_detect" Amount ALL,
    Damage "damage" Amount AFTER_8,
    Disable "disable" Amount AFTER_8,
    AsteroidScan "asteroid_scan" Amount AFTER_8,
    NebuVisibility "nebu_visibility" Amount AFTER_8,
    CooldownMod "cooldown_mod" Cost AFTER_8,
    CooldownTime "cooldown_time" Cost AFTER_8,
    JumpDistance "jump_distance" Percent AFTER_8,
    JumpWarmup "jump_warmup" Cost AFTER_8,
    LandDelay "land_delay" Cost AFTER_8,
    LootMod "loot_mod" Percent AFTER_8,
    MiningBonus "mining_bonus" Percent AFTER_8,
    EwJumpDetect "ew_jump_detect" Percent ALL,
    TurTracking "tur_tracking" Percent ALL,
}

/// Other names for the same stats.
const ALIASES: &[(&str, Stat, Eras)] = &[
    ("thrust", Stat::Accel, TO_10),
    ("thrust_mod", Stat::AccelMod, TO_10),
    ("energy_usage", Stat::EnergyRegenMalus, ONLY_8),
    ("shield_usage", Stat::ShieldRegenMalus, ONLY_8),
    ("armour_damage", Stat::ArmourRegenMalus, ONLY_8),
    ("action_speed", Stat::TimeSpeedup, FROM_14),
];

/// Stats that the game knows and Shakedown does not work out.
const UNMODELLED: &[(Eras, &str)] = &[
    (Eras::until(Era::V0_9), "misc_asteroid_scan"),
    (AFTER_8, "fuel_regen"),
    (AFTER_8, "ew_stealth ew_stealth_timer ew_scanned_time"),
    (FROM_13, "ew_detected ew_stealth_min invincible"),
    (NAIKARI, "rdr_range rdr_jump_range rdr_jump_range_mod"),
    // The game replaces these with the mount's stats before a beam can hit anything.
    (NAIKARI, "bem_damage bem_dam_as_dis bem_dis_as_dam bem_dam_shield_as_armor bem_dam_armor_as_shield"),
];

/// In 0.8 these are a modification's own fields, and mean nothing in any `<stats>`.
#[rustfmt::skip]
const OF_MODIFICATIONS: [&str; 15] = [
    "thrust", "turn", "speed", "armour", "shield", "energy", "armour_regen", "shield_regen", "energy_regen",
    "energy_loss", "absorb", "cargo", "crew_rel", "mass_rel", "fuel",
];

/// One name that a stat can be written under.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelling {
    pub name: &'static str,
    pub stat: Option<Stat>,
    /// The eras that read it.
    pub eras: Eras,
}

impl Spelling {
    pub fn named(name: &str) -> Option<Self> {
        SPELLINGS.iter().find(|spelling| spelling.name == name).copied()
    }

    /// Whether `era` reads it, in a `<stats>` or else in an outfit's `<specific>`.
    pub fn is_read(self, era: Era, in_stats: bool) -> bool {
        self.eras.contains(era) && !(in_stats && era == Era::V0_8 && OF_MODIFICATIONS.contains(&self.name))
    }

    /// Whether it is on or off, and has no amount.
    pub fn is_flag(self) -> bool {
        self.name.starts_with("misc_") || matches!(self.name, "invincible" | "turret_conversion")
    }
}

static SPELLINGS: LazyLock<Vec<Spelling>> = LazyLock::new(|| {
    let modelled = MODELLED.iter().map(|&(name, stat, _, eras)| (name, stat, eras)).chain(ALIASES.iter().copied());
    let unmodelled = UNMODELLED
        .iter()
        .flat_map(|&(eras, names)| names.split(' ').map(move |name| Spelling { name, stat: None, eras }));
    modelled.map(|(name, stat, eras)| Spelling { name, stat: Some(stat), eras }).chain(unmodelled).collect()
});

impl Stat {
    pub const COUNT: usize = MODELLED.len();

    pub fn all() -> impl Iterator<Item = Self> {
        MODELLED.iter().map(|row| row.1)
    }

    pub fn kind(self) -> StatKind {
        MODELLED[self as usize].2
    }

    pub fn is_relative(self) -> bool {
        matches!(self.kind(), StatKind::Percent | StatKind::Cost)
    }

    /// Whether it is one of the percentages that turn a share of damage into disabling damage.
    pub fn is_share_of_damage(self) -> bool {
        matches!(self, Self::FwdDamAsDis | Self::TurDamAsDis | Self::LaunchDamAsDis | Self::WeaponDamAsDis)
    }

    /// The stat that any era reads under this name.
    pub(super) fn named(name: &str) -> Option<Self> {
        Spelling::named(name)?.stat
    }

    pub fn spellings() -> &'static [Spelling] {
        &SPELLINGS
    }

    /// The name that `era` reads this stat under.
    pub fn name_in(self, era: Era) -> Option<&'static str> {
        SPELLINGS
            .iter()
            .find(|spelling| spelling.stat == Some(self) && spelling.eras.contains(era))
            .map(|spelling| spelling.name)
    }
}

/// One stat as a file gives it.
#[derive(Clone, Debug)]
pub(crate) struct StatTerm {
    pub spelling: Spelling,
    pub value: f64,
    pub at: Location,
    /// Whether a file spells it so, as opposed to a script or Shakedown having given it.
    pub is_written: bool,
}

impl StatTerm {
    pub fn named(name: &str, value: f64, at: Location) -> Option<Self> {
        Some(Self { spelling: Spelling::named(name)?, value, at, is_written: false })
    }

    /// Reads `node`, if it is a stat in any era and letter case.
    pub(super) fn read(node: Node) -> Option<Self> {
        let spelling = Spelling::named(&node.name().to_ascii_lowercase())?;
        let At { value, at } = if spelling.is_flag() { At { value: 1.0, at: node.text().at } } else { node.number() };
        Some(Self { spelling, value, at, is_written: true })
    }

    pub(super) fn read_all(stats: Node) -> Vec<Self> {
        stats.children().filter_map(Self::read).collect()
    }
}
