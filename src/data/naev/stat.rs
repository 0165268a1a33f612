//! The table of ship stats, which a ship's `<stats>` and an outfit's `<specific>` may hold.

use super::{Era, Eras, era::spans::*};
use crate::base::{prelude::*, xml::Node};

/// How the number that is written for a stat is to be read.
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
    ($($name:literal $eras:ident $(| $more:ident)? $(=> $variant:ident $($kind:ident)?)?
        $(.$note:ident($($with:expr)?))*,)*) => {
        /// A stat that Shakedown works out. Some, such as those of jumps and landing, are only for scripts to read.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Stat { $($($(#[doc = stringify!($kind)] $variant,)?)?)* }

        const KINDS: &[(Stat, StatKind)] = &[$($($((Stat::$variant, StatKind::$kind),)?)?)*];
        const SPELLINGS: &[Spelling] = &[$(
            Spelling { $(stat: Some(Stat::$variant),)? ..Spelling::new($name, $eras$(.and($more))?) }
                $(.$note($($with)?))*,
        )*];
    };
}

// A row gives a name and the eras that read it. If Shakedown works the stat out, `=>` then gives its variant and kind.
// A second name for a stat leaves the kind out. Last come any notes, which are methods of `Spelling`.
stats! {
    "speed_mod" ALL => SpeedMod Percent,
    "turn_mod" ALL => TurnMod Percent,
    "cargo_mod" ALL => CargoMod Percent,
    "armour_mod" ALL => ArmourMod Percent,
    "armour_regen_mod" ALL => ArmourRegenMod Percent,
    "shield_mod" ALL => ShieldMod Percent,
    "shield_regen_mod" ALL => ShieldRegenMod Percent,
    "energy_mod" ALL => EnergyMod Percent,
    "energy_regen_mod" ALL => EnergyRegenMod Percent,
    "cpu_mod" ALL => CpuMod Percent,
    "crew_mod" ALL => CrewMod Percent,
    "engine_limit_rel" ALL => EngineLimitRel Percent,
    "fwd_damage" ALL => FwdDamage Percent,
    "fwd_firerate" ALL => FwdFirerate Percent,
    "tur_damage" ALL => TurDamage Percent,
    "tur_firerate" ALL => TurFirerate Percent,
    "launch_rate" ALL => LaunchRate Percent,
    "launch_range" ALL => LaunchRange Percent,
    "launch_damage" ALL => LaunchDamage Percent,
    "ammo_capacity" ALL => AmmoCapacity Percent,
    "accel_mod" FROM_11 => AccelMod Percent,
    "fuel_mod" AFTER_8 => FuelMod Percent,
    "time_speedup" AFTER_8_TO_13 => TimeSpeedup Percent,
    "launch_reload" AFTER_8 => LaunchReload Percent,
    "fbay_capacity" AFTER_8 => FbayCapacity Percent,
    "fbay_rate" AFTER_8 => FbayRate Percent,
    "fbay_reload" AFTER_8 => FbayReload Percent,
    "fwd_dam_as_dis" AFTER_8 => FwdDamAsDis Percent,
    "tur_dam_as_dis" AFTER_8 => TurDamAsDis Percent,
    "stress_dissipation" ALL => StressDissipation Percent,
    "heat_dissipation" TO_12 => HeatDissipation Percent .dropped(),
    "weapon_range" FROM_12 => WeaponRange Percent,
    "weapon_damage" FROM_12 => WeaponDamage Percent,
    "weapon_firerate" FROM_12 => WeaponFirerate Percent,
    "fwd_range" FROM_12 | NAIKARI => FwdRange Percent,
    "tur_range" FROM_12 | NAIKARI => TurRange Percent,
    "launch_accel" FROM_12 => LaunchAccel Percent,
    "launch_speed" FROM_12 | NAIKARI => LaunchSpeed Percent,
    "launch_turn" FROM_12 => LaunchTurn Percent,
    "weapon_speed" FROM_13 => WeaponSpeed Percent,
    "fwd_speed" FROM_13 | NAIKARI => FwdSpeed Percent,
    "tur_speed" FROM_13 | NAIKARI => TurSpeed Percent,
    "weapon_dam_as_dis" FROM_14 => WeaponDamAsDis Percent,
    "launch_dam_as_dis" FROM_14 | NAIKARI => LaunchDamAsDis Percent,
    "ew_detect" ALL => EwDetect Percent,
    "ew_track" AFTER_8 => EwTrack Percent,
    "ew_evade" IN_9_AND_10 => EwEvade Percent .succeeded_by("ew_signature"),
    "fbay_damage" AFTER_8 => FbayDamage Percent,
    "fbay_health" AFTER_8 => FbayHealth Percent,
    "fbay_movement" AFTER_8 => FbayMovement Percent,
    "rdr_range_mod" NAIKARI => RadarRange Percent,
    "blt_damage" NAIKARI => BoltDamage Percent,
    "blt_firerate" NAIKARI => BoltFirerate Percent,
    "blt_range" NAIKARI => BoltRange Percent,
    "blt_speed" NAIKARI => BoltSpeed Percent,
    "blt_charge_mod" NAIKARI => BoltChargeMod Percent,
    "bem_cooldown" NAIKARI => BeamCooldown Percent,
    "bem_range" NAIKARI => BeamRange Percent,
    "bem_duration" NAIKARI => BeamDuration Percent,
    "bem_turn" NAIKARI => BeamTurn Percent,
    "blt_salvo_mod" NAIKARI => BoltSalvoMod Percent,
    "launch_salvo_mod" NAIKARI => LaunchSalvoMod Percent,
    "fwd_salvo_mod" NAIKARI => FwdSalvoMod Percent,
    "tur_salvo_mod" NAIKARI => TurSalvoMod Percent,
    "blt_energy" NAIKARI => BoltEnergy Cost,
    "blt_heat" NAIKARI => BoltHeat Cost,
    "bem_energy" NAIKARI => BeamEnergy Cost,
    "bem_heat" NAIKARI => BeamHeat Cost,
    "rdr_enemy_range_mod" NAIKARI => RadarEnemyRange Cost,
    "ew_signature" FROM_11 => EwSignature Cost,
    "launch_calibration" AFTER_8 => LaunchCalibration Cost,
    "damage_taken" FROM_14 => DamageTaken Cost,
    "mass_mod" ALL => MassMod Cost,
    "cargo_inertia" ALL => CargoInertia Cost,
    "jump_delay" ALL => JumpDelay Cost,
    "fwd_energy" ALL => FwdEnergy Cost,
    "tur_energy" ALL => TurEnergy Cost,
    "launch_lockon" ALL => LaunchLockon Cost,
    "ew_hide" ALL => EwHide Cost,
    "time_mod" AFTER_8 => TimeMod Cost,
    "fwd_heat" TO_12 => FwdHeat Cost .dropped(),
    "tur_heat" TO_12 => TurHeat Cost .dropped(),
    "fuel_usage_mod" FROM_12 => FuelUsageMod Cost,
    "shielddown_mod" FROM_12 => ShielddownMod Cost,
    "weapon_energy" FROM_12 => WeaponEnergy Cost,
    "launch_energy" FROM_12 => LaunchEnergy Cost,
    "turn" ALL => Turn Amount .of_modifications(),
    "speed" ALL => Speed Amount .of_modifications(),
    "energy" ALL => Energy Amount .of_modifications(),
    "energy_regen" ALL => EnergyRegen Amount .of_modifications(),
    "shield" ALL => Shield Amount .of_modifications(),
    "shield_regen" ALL => ShieldRegen Amount .of_modifications(),
    "armour" ALL => Armour Amount .of_modifications(),
    "armour_regen" ALL => ArmourRegen Amount .of_modifications(),
    "cpu_max" ALL => CpuMax Amount,
    "engine_limit" ALL => EngineLimit Amount,
    "absorb" ALL => Absorb Amount .of_modifications(),
    "fuel" ALL => Fuel Amount .of_modifications(),
    "cargo" ALL => Cargo Amount .of_modifications(),
    "accel" FROM_11 => Accel Amount,
    "crew" AFTER_8 => Crew Amount,
    "energy_regen_malus" AFTER_8 => EnergyRegenMalus Amount,
    "shield_regen_malus" AFTER_8 => ShieldRegenMalus Amount,
    "armour_regen_malus" AFTER_8 => ArmourRegenMalus Amount,
    "cpu" FROM_13 => Cpu Amount,
    "mass" FROM_13 => Mass Amount,
    "energy_loss" TO_11 => EnergyLoss Amount .of_modifications() .succeeded_by("energy_regen_malus"),
    "energy_flat" ONLY_8 => EnergyFlat Amount .succeeded_by("energy"),
    "shield_flat" ONLY_8 => ShieldFlat Amount .succeeded_by("shield"),
    "armour_flat" ONLY_8 => ArmourFlat Amount .succeeded_by("armour"),
    "mass_rel" ONLY_8 => MassRel Amount .of_modifications() .succeeded_by("mass_mod"),
    "crew_rel" ONLY_8 => CrewRel Amount .of_modifications() .succeeded_by("crew_mod"),
    "jam_chance" AFTER_8 => JamChance Amount,
    "blt_salvo" NAIKARI => BoltSalvo Amount,
    "launch_salvo" NAIKARI => LaunchSalvo Amount,
    "fwd_salvo" NAIKARI => FwdSalvo Amount,
    "tur_salvo" NAIKARI => TurSalvo Amount,
    "blt_spread" NAIKARI => BoltSpread Amount,
    "launch_spread" NAIKARI => LaunchSpread Amount,
    "fwd_spread" NAIKARI => FwdSpread Amount,
    "tur_spread" NAIKARI => TurSpread Amount,
    "blt_charge" NAIKARI => BoltCharge Amount,
    "blt_dam_as_dis" NAIKARI => BoltDamAsDis Amount,
    "blt_dis_as_dam" NAIKARI => BoltDisAsDam Amount,
    "launch_dis_as_dam" NAIKARI => LaunchDisAsDam Amount,
    "fwd_dis_as_dam" NAIKARI => FwdDisAsDam Amount,
    "tur_dis_as_dam" NAIKARI => TurDisAsDam Amount,
    "blt_dam_shield_as_armor" NAIKARI => BoltShieldAsArmour Amount,
    "launch_dam_shield_as_armor" NAIKARI => LaunchShieldAsArmour Amount,
    "fwd_dam_shield_as_armor" NAIKARI => FwdShieldAsArmour Amount,
    "tur_dam_shield_as_armor" NAIKARI => TurShieldAsArmour Amount,
    "blt_dam_armor_as_shield" NAIKARI => BoltArmourAsShield Amount,
    "launch_dam_armor_as_shield" NAIKARI => LaunchArmourAsShield Amount,
    "fwd_dam_armor_as_shield" NAIKARI => FwdArmourAsShield Amount,
    "tur_dam_armor_as_shield" NAIKARI => TurArmourAsShield Amount,
    "turret_conversion" NAIKARI => TurretConversion Amount .flag(),
    "shield_dynamo" NAIKARI => ShieldDynamo Amount,
    "armour_dynamo" NAIKARI => ArmourDynamo Amount,
    "absorb_dynamo" NAIKARI => AbsorbDynamo Amount,
    "nebu_absorb" AFTER_8 => NebuAbsorb Amount,
    "nebu_absorb_shield" ONLY_8 | NAIKARI => NebuAbsorbShield Amount,
    "nebu_absorb_armour" ONLY_8 | NAIKARI => NebuAbsorbArmour Amount,
    "reverse_thrust" NAIKARI => ReverseThrust Amount,
    "misc_reverse_thrust" ALL => MiscReverseThrust Amount .flag(),
    "misc_instant_jump" ALL => MiscInstantJump Amount .flag(),
    "misc_hidden_jump_detect" ALL => MiscHiddenJumpDetect Amount .flag(),
    "damage" AFTER_8 => Damage Amount,
    "disable" AFTER_8 => Disable Amount,
    "asteroid_scan" AFTER_8 => AsteroidScan Amount,
    "nebu_visibility" AFTER_8 => NebuVisibility Amount,
    "cooldown_mod" AFTER_8 => CooldownMod Cost,
    "cooldown_time" AFTER_8 => CooldownTime Cost,
    "jump_distance" AFTER_8 => JumpDistance Percent,
    "jump_warmup" AFTER_8 => JumpWarmup Cost,
    "land_delay" AFTER_8 => LandDelay Cost,
    "loot_mod" AFTER_8 => LootMod Percent,
    "mining_bonus" AFTER_8 => MiningBonus Percent,
    "ew_jump_detect" ALL => EwJumpDetect Percent,
    "tur_tracking" ALL => TurTracking Percent,
    "fwd_tracking" FROM_14 => FwdTracking Percent,
    "fuel_regen" AFTER_8 => FuelRegen Amount,
    "ew_stealth" AFTER_8 => EwStealth Cost,
    "ew_detected" FROM_13 => EwDetected Cost,
    "ew_stealth_min" FROM_13 => EwStealthMin Cost,
    "invincible" FROM_13 => Invincible Amount .flag(),

    // Other names for the stats above.
    "thrust" TO_10 => Accel .of_modifications(),
    "thrust_mod" TO_10 => AccelMod,
    "energy_usage" ONLY_8 => EnergyRegenMalus,
    "shield_usage" ONLY_8 => ShieldRegenMalus,
    "armour_damage" ONLY_8 => ArmourRegenMalus,
    "action_speed" FROM_14 => TimeSpeedup,

    // Stats that the game knows and Shakedown does not work out.
    "misc_asteroid_scan" TO_9 .flag(),
    "ew_stealth_timer" AFTER_8,
    "ew_scanned_time" AFTER_8,
    "rdr_range" NAIKARI,
    "rdr_jump_range" NAIKARI,
    "rdr_jump_range_mod" NAIKARI,
    // Naikari replaces these five with the mount's stats before a beam can hit anything.
    "bem_damage" NAIKARI,
    "bem_dam_as_dis" NAIKARI,
    "bem_dis_as_dam" NAIKARI,
    "bem_dam_shield_as_armor" NAIKARI,
    "bem_dam_armor_as_shield" NAIKARI,
}

/// One name that a stat can be written under.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelling {
    pub name: &'static str,
    /// `None` if Shakedown does not work the stat out.
    pub stat: Option<Stat>,
    /// The eras that read this name.
    pub eras: Eras,
    is_flag: bool,
    is_of_modifications: bool,
    successor: Option<&'static str>,
    /// Whether `upgrade` deletes the stat once the game stops reading it. Otherwise it becomes a comment.
    pub is_dropped: bool,
}

impl Spelling {
    const fn new(name: &'static str, eras: Eras) -> Self {
        Self { name, stat: None, eras, is_flag: false, is_of_modifications: false, successor: None, is_dropped: false }
    }

    const fn flag(self) -> Self {
        Self { is_flag: true, ..self }
    }

    /// Notes that 0.8 reads the stat only in a modification's `<specific>`, and never in a `<stats>`.
    const fn of_modifications(self) -> Self {
        Self { is_of_modifications: true, ..self }
    }

    /// Notes the stat that took this one's place and does nearly the same, for `upgrade` to write.
    const fn succeeded_by(self, name: &'static str) -> Self {
        Self { successor: Some(name), ..self }
    }

    const fn dropped(self) -> Self {
        Self { is_dropped: true, ..self }
    }

    pub fn named(name: &str) -> Option<Self> {
        SPELLINGS.iter().find(|spelling| spelling.name == name).copied()
    }

    /// Whether `era` reads this name in a `<stats>`, or without `in_stats` in an outfit's `<specific>`.
    pub fn is_read(self, era: Era, in_stats: bool) -> bool {
        self.eras.contains(era) && !(in_stats && era == Era::V0_8 && self.is_of_modifications)
    }

    /// The finding on a stat's `name` in a script, if `era` does not read it. `at` gives where it is written.
    pub fn doubt(name: &str, era: Era, at: impl FnOnce() -> Location) -> Option<Diagnostic> {
        let Some(spelling) = Self::named(name) else {
            let advice = did_you_mean(name, Stat::spellings().iter().map(|spelling| spelling.name));
            let severity = if advice.is_some() { Severity::Error } else { Severity::Warning };
            let finding = Diagnostic::new(Code::UnknownStat, &at(), format!("{} is not a stat", quoted(name)));
            return Some(finding.graded(severity).help_if_any(advice));
        };
        (!spelling.eras.contains(era)).then(|| {
            let finding = Diagnostic::new(Code::WrongEra, &at(), format!("{} does not read `{name}`", era.game()));
            let advice = spelling.stat.and_then(|stat| stat.name_in(era)).map(|name| format!("write `{name}`"));
            finding.graded(Severity::Warning).help_if_any(advice)
        })
    }

    /// Whether the stat is only on or off, and has no amount.
    pub fn is_flag(self) -> bool {
        self.is_flag
    }

    /// The name that `era` has for the same stat, or else for the stat that took its place.
    pub fn replacement_in(self, era: Era) -> Option<&'static str> {
        let successor = self.successor.and_then(Self::named).filter(|new| new.eras.contains(era));
        self.stat.and_then(|stat| stat.name_in(era)).or(successor.map(|new| new.name))
    }
}

impl Stat {
    pub const COUNT: usize = KINDS.len();

    pub fn all() -> impl Iterator<Item = Self> {
        KINDS.iter().map(|&(stat, _)| stat)
    }

    pub fn kind(self) -> StatKind {
        KINDS[self as usize].1
    }

    /// Whether the stat is a percentage, and not an amount.
    pub fn is_relative(self) -> bool {
        matches!(self.kind(), StatKind::Percent | StatKind::Cost)
    }

    /// Whether the stat is one of the percentages that turn a share of damage into disabling damage.
    pub fn is_share_of_damage(self) -> bool {
        matches!(self, Self::FwdDamAsDis | Self::TurDamAsDis | Self::LaunchDamAsDis | Self::WeaponDamAsDis)
    }

    /// The stat that any era reads under this name.
    pub(super) fn named(name: &str) -> Option<Self> {
        Spelling::named(name)?.stat
    }

    pub fn spellings() -> &'static [Spelling] {
        SPELLINGS
    }

    /// The name that `era` reads this stat under.
    pub fn name_in(self, era: Era) -> Option<&'static str> {
        SPELLINGS
            .iter()
            .find(|spelling| spelling.stat == Some(self) && spelling.eras.contains(era))
            .map(|spelling| spelling.name)
    }
}

/// One value of a stat, with the name that it was given under and the place that gave it.
#[derive(Clone, Debug)]
pub(crate) struct StatTerm {
    pub spelling: Spelling,
    pub value: f64,
    pub at: Location,
    /// Whether the name is written in an XML file. It is not if a script or Shakedown itself gave the stat.
    pub is_written: bool,
}

impl StatTerm {
    pub fn named(name: &str, value: f64, at: Location) -> Option<Self> {
        Some(Self { spelling: Spelling::named(name)?, value, at, is_written: false })
    }

    /// Reads `node` if its name, in any letter case, is that of a stat in any era.
    pub(super) fn read(node: Node) -> Option<Self> {
        let spelling = Spelling::named(&node.name().to_ascii_lowercase())?;
        let At { value, at } = if spelling.is_flag() { At { value: 1.0, at: node.text().at } } else { node.number() };
        Some(Self { spelling, value, at, is_written: true })
    }
}
