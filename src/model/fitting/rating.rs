//! What a weapon does once a ship's stats have been applied to it.

use std::f64::consts::PI;

use super::Modifiers;
use crate::data::{
    naev::{BeamHeat, BeamStats, FireRate, Locking, Motor, Recoil, Tracking, Weapon},
    prelude::*,
};

/// A weapon's numbers on one ship. Times are in seconds, lengths in pixels and angles in radians.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rating {
    pub delay: f64,
    /// The energy for each volley, or for each second of a beam.
    pub energy: f64,
    pub shots: u32,
    /// The whole angle over which the shots of a volley scatter evenly.
    pub spread: f64,
    /// Factors on the round's damage and on the heat of firing it.
    pub damage: f64,
    pub heat: f64,
    pub converts: Conversion,
    /// The momentum that the ship loses with each volley, or each second of a beam.
    pub recoil: f64,
    /// The momentum that the target gains with each hit, or each second of a beam.
    pub knockback: f64,
    /// The most idle time that the weapon can store to strengthen its next volley.
    pub charge: f64,
    /// How far to either side of the nose the weapon can aim.
    pub swivel: f64,
    /// How far to either side a launcher can lock on, where 0 means all round.
    pub arc: f64,
    /// A shot's speed at launch. `top_speed` is a missile's speed once it has finished accelerating.
    pub speed: f64,
    pub top_speed: f64,
    pub accel: f64,
    /// Whether `top_speed` is where drag starts on an unguided missile. Otherwise nothing holds one back.
    pub has_drag: bool,
    pub turn: f64,
    pub life: f64,
    /// The age at which a shot starts to fade.
    pub fades_at: f64,
    /// The age at which a guided missile starts to steer.
    pub steers_at: f64,
    pub range: f64,
    pub reload: f64,
    pub lockon: f64,
    /// A factor on how fast a launcher locks on.
    pub lock_rate: f64,
    /// A factor on how well the weapon tracks its target.
    pub sensors: f64,
    pub capacity: u32,
}

/// The fractions of one kind of damage that a weapon deals as another kind instead.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Conversion {
    pub physical_to_disabling: f64,
    pub disabling_to_physical: f64,
    pub shield_to_armour: f64,
    pub armour_to_shield: f64,
}

impl Weapon {
    /// The rounds or fighters that the weapon holds.
    pub fn capacity(&self, stats: &Modifiers, rules: &Rules) -> u32 {
        match self.kind {
            WeaponKind::Beam => 0,
            WeaponKind::Launcher if self.is_endless(rules) => 1,
            WeaponKind::Bolt | WeaponKind::Launcher => (self.amount * stats[Stat::AmmoCapacity]).round() as u32,
            WeaponKind::Bay => (self.amount * stats[Stat::FbayCapacity]).round() as u32,
        }
    }

    /// Whether this is a launcher that never runs out. It is rated as holding one round, which it regains at once.
    fn is_endless(&self, rules: &Rules) -> bool {
        rules.endless_ammunition && self.kind == WeaponKind::Launcher && self.amount == 0.0
    }

    pub fn rated(&self, stats: &Modifiers, rules: &Rules) -> Rating {
        let rater = Rater { weapon: self, stats, rules, is_converted: stats[Stat::TurretConversion] > 0.0 };
        let rating = match self.kind {
            WeaponKind::Bolt => rater.bolt(),
            WeaponKind::Beam => rater.beam(),
            WeaponKind::Launcher => rater.launcher(),
            WeaponKind::Bay => Rating {
                delay: rater.delay(stats[Stat::FbayRate]),
                reload: rater.reload(Stat::FbayReload),
                ..rater.plain()
            },
        };
        Rating {
            delay: rating.delay.max(limits::SHORTEST_DELAY),
            life: rating.life.clamp(0.0, limits::SHOT_SECONDS),
            ..rating
        }
    }
}

/// Works out one weapon's [`Rating`].
struct Rater<'a> {
    weapon: &'a Weapon,
    stats: &'a Modifiers,
    rules: &'a Rules,
    /// Whether Naikari's `turret_conversion` stat turns the weapon into a turret.
    is_converted: bool,
}

impl Rater<'_> {
    /// A rater that ignores `turret_conversion`, for the stats that the conversion does not affect.
    fn as_built(&self) -> Self {
        Self { is_converted: false, ..*self }
    }

    /// The part of the rating that is worked out in the same way for every kind of weapon.
    fn plain(&self) -> Rating {
        let Self { weapon, stats, rules, is_converted } = *self;
        // Under `turret_conversion`, a beam takes the turret stats for its energy but not for its damage. Every other
        // weapon takes them for its damage but not for its energy.
        let [hitting, draining] = [weapon.kind != WeaponKind::Beam, weapon.kind == WeaponKind::Beam]
            .map(|follows| Self { is_converted: is_converted && follows, ..*self });
        Rating {
            capacity: weapon.capacity(stats, rules),
            shots: 1,
            heat: 1.0,
            damage: stats[Stat::WeaponDamage] * hitting.by_mount(Stat::FwdDamage, Stat::TurDamage),
            converts: hitting.conversion(),
            recoil: if rules.recoil == Recoil::ByOutfit { weapon.recoil } else { 0.0 },
            knockback: if rules.weapons_knock_back { weapon.round.damage.knockback } else { 0.0 },
            swivel: if is_converted { PI } else { weapon.swivel },
            arc: if is_converted { 0.0 } else { weapon.arc },
            energy: weapon.round.energy
                * stats[Stat::WeaponEnergy]
                * draining.by_mount(Stat::FwdEnergy, Stat::TurEnergy),
            sensors: match rules.tracking {
                Tracking::Evasion => stats[Stat::EwDetect].powi(2),
                Tracking::Radar => stats[Stat::RadarRange],
                Tracking::SignatureDivided | Tracking::Signature => stats[Stat::EwDetect] * stats[Stat::EwTrack],
            } * if rules.mounts_track { self.by_mount(Stat::FwdTracking, Stat::TurTracking) } else { 1.0 },
            ..Rating::default()
        }
    }

    /// The `forward` or the `turret` factor, whichever suits the mount. It is 1 if the era applies neither to this
    /// kind.
    fn by_mount(&self, forward: Stat, turret: Stat) -> f64 {
        let applies = match self.weapon.kind {
            WeaponKind::Bolt => true,
            WeaponKind::Beam => self.rules.beam_stats != BeamStats::Nothing,
            WeaponKind::Launcher => self.rules.mount_stats_cover_launchers,
            WeaponKind::Bay => false,
        };
        if applies { self.of_mount(forward, turret) } else { 1.0 }
    }

    fn of_mount(&self, forward: Stat, turret: Stat) -> f64 {
        self.stats[if self.weapon.turret || self.is_converted { turret } else { forward }]
    }

    fn heat(&self) -> f64 {
        self.as_built().by_mount(Stat::FwdHeat, Stat::TurHeat)
    }

    fn fire_rate(&self) -> f64 {
        self.as_built().by_mount(Stat::FwdFirerate, Stat::TurFirerate) * self.stats[Stat::WeaponFirerate]
    }

    fn reach(&self) -> f64 {
        self.by_mount(Stat::FwdRange, Stat::TurRange) * self.stats[Stat::WeaponRange]
    }

    fn delay(&self, rate: f64) -> f64 {
        match (self.rules.fire_rate, self.weapon.kind) {
            (FireRate::Subtracts, WeaponKind::Bolt) => self.weapon.delay * (2.0 - rate),
            (FireRate::Subtracts, _) => self.weapon.delay,
            (FireRate::Divides, _) => self.weapon.delay / rate.max(1e-3),
        }
    }

    fn reload(&self, rate: Stat) -> f64 {
        let seconds = self.weapon.reload_time;
        (if self.rules.whole_reload { seconds.trunc() } else { seconds }) / self.stats[rate].max(1e-3)
    }

    /// The damage that is converted. The stats for the weapon's mount and for its kind are added together.
    fn conversion(&self) -> Conversion {
        use Stat::*;
        let stats = self.stats;
        let of_kind = |bolt: f64, launcher: f64| match self.weapon.kind {
            WeaponKind::Bolt => bolt,
            WeaponKind::Launcher => launcher,
            WeaponKind::Beam | WeaponKind::Bay => 0.0,
        };
        let share = |[forward, turret, bolt, launcher]: [Stat; 4]| {
            ((self.of_mount(forward, turret) + of_kind(stats[bolt], stats[launcher])) / 100.0).clamp(0.0, 1.0)
        };
        let disabling = (self.by_mount(FwdDamAsDis, TurDamAsDis) - 1.0)
            + (stats[WeaponDamAsDis] - 1.0)
            + of_kind(stats[BoltDamAsDis] / 100.0, stats[LaunchDamAsDis] - 1.0);
        Conversion {
            physical_to_disabling: disabling.clamp(0.0, 1.0),
            disabling_to_physical: share([FwdDisAsDam, TurDisAsDam, BoltDisAsDam, LaunchDisAsDam]),
            shield_to_armour: share([FwdShieldAsArmour, TurShieldAsArmour, BoltShieldAsArmour, LaunchShieldAsArmour]),
            armour_to_shield: share([FwdArmourAsShield, TurArmourAsShield, BoltArmourAsShield, LaunchArmourAsShield]),
        }
    }

    /// `rating` with its number of shots and their spread. The three stats are those for this kind of weapon.
    fn volley(&self, [salvo, salvo_mod, spread]: [Stat; 3], rating: Rating) -> Rating {
        let Self { weapon, stats, .. } = *self;
        let mount = if self.is_converted || (weapon.turret && weapon.kind == WeaponKind::Bolt) {
            [Stat::TurSalvo, Stat::TurSalvoMod, Stat::TurSpread]
        } else {
            [Stat::FwdSalvo, Stat::FwdSalvoMod, Stat::FwdSpread]
        };
        let shots = (f64::from(weapon.shots) + stats[salvo] + stats[mount[0]]) * stats[salvo_mod] * stats[mount[1]];
        Rating {
            shots: (shots.ceil() as u32).clamp(1, limits::VOLLEY),
            spread: (weapon.spread + (stats[spread] + stats[mount[2]]).to_radians()).max(0.0),
            ..rating
        }
    }

    fn bolt(&self) -> Rating {
        let (round, stats, plain) = (&self.weapon.round, self.stats, self.plain());
        let pace = self.by_mount(Stat::FwdSpeed, Stat::TurSpeed) * stats[Stat::WeaponSpeed] * stats[Stat::BoltSpeed];
        let speed = round.speed * pace;
        let range = round.range * self.reach() * stats[Stat::BoltRange];
        let charge = (self.weapon.charge + stats[Stat::BoltCharge]) * stats[Stat::BoltChargeMod];
        let rating = Rating {
            delay: self.delay(self.fire_rate() * stats[Stat::BoltFirerate]),
            energy: plain.energy * stats[Stat::BoltEnergy],
            damage: plain.damage * stats[Stat::BoltDamage],
            heat: self.heat() * stats[Stat::BoltHeat],
            charge: if self.rules.guns_charge { charge.max(0.0) } else { 0.0 },
            speed,
            range,
            life: range / speed.max(1.0),
            // Range stats make the fade longer, but do not move the distance at which it starts.
            fades_at: round.falloff.min(range) / speed.max(1.0),
            reload: self.reload(Stat::LaunchReload),
            ..plain
        };
        let gains = Gains { pace, life: 1.0, accel: 1.0, turn: 1.0 };
        let rating = if self.weapon.fires_missiles() { self.missile(gains, rating) } else { rating };
        self.volley([Stat::BoltSalvo, Stat::BoltSalvoMod, Stat::BoltSpread], rating)
    }

    fn beam(&self) -> Rating {
        let Self { weapon, stats, rules, .. } = *self;
        let (round, plain, rate) = (&weapon.round, self.plain(), self.fire_rate().max(1e-3));
        let cycle = weapon.delay + weapon.warmup + round.duration;
        let heat = match rules.beam_heat {
            BeamHeat::None => 0.0,
            BeamHeat::Plain => 1.0,
            BeamHeat::Cycle => cycle,
            BeamHeat::CycleOverDelay => cycle / weapon.delay.max(limits::SHORTEST_DELAY),
        };
        let (power, clock) = match rules.beam_stats {
            BeamStats::Nothing | BeamStats::Rest => (1.0, 1.0),
            BeamStats::Damage => (rate, 1.0),
            BeamStats::Clock => (rate, rate),
        };
        Rating {
            delay: self.delay(rate * stats[Stat::BeamCooldown]),
            energy: plain.energy * clock * stats[Stat::BeamEnergy],
            damage: plain.damage * power,
            heat: heat * self.heat() * stats[Stat::BeamHeat],
            recoil: plain.recoil * clock,
            knockback: plain.knockback * clock,
            range: round.range * self.reach() * stats[Stat::BeamRange],
            life: round.duration * stats[Stat::BeamDuration] / clock,
            turn: round.turn * stats[Stat::BeamTurn],
            ..plain
        }
    }

    fn launcher(&self) -> Rating {
        let Self { weapon, stats, rules, .. } = *self;
        let plain = self.plain();
        let rating = Rating {
            delay: self.delay(stats[Stat::LaunchRate] * self.fire_rate()),
            energy: plain.energy * stats[Stat::LaunchEnergy],
            damage: plain.damage * stats[Stat::LaunchDamage],
            reload: if weapon.is_endless(rules) { 0.0 } else { self.reload(Stat::LaunchReload) },
            ..plain
        };
        let gains = Gains {
            pace: stats[Stat::LaunchSpeed]
                * if rules.weapon_speed_covers_launchers { stats[Stat::WeaponSpeed] } else { 1.0 },
            life: stats[Stat::LaunchRange],
            accel: stats[Stat::LaunchAccel],
            turn: stats[Stat::LaunchTurn],
        };
        self.volley([Stat::LaunchSalvo, Stat::LaunchSalvoMod, Stat::LaunchSpread], self.missile(gains, rating))
    }

    /// `rating` with the flight and the lock of a missile, or of a bolt that flies as one.
    fn missile(&self, gains: Gains, rating: Rating) -> Rating {
        let Self { weapon, stats, rules, .. } = *self;
        let (round, pace) = (&weapon.round, gains.pace);
        // If the file describes its motor in another era's way, use that era's kind of motor.
        let motor = match rules.motor {
            Motor::Free if weapon.ammo.is_some() => Motor::FromRest,
            _ if round.speed_max > 0.0 => Motor::Free,
            motor => motor,
        };
        // An unguided missile's free motor fires only to gain speed, but a seeker's negative `accel` brakes it.
        let can_brake = motor != Motor::Free || weapon.is_guided();
        let accel = gains.accel * if can_brake { round.accel } else { round.accel.max(0.0) };
        let stretched = |seconds: f64| {
            seconds * gains.life * self.reach() / if rules.speed_shortens_life { pace.max(1e-3) } else { 1.0 }
        };
        let life = stretched(round.duration);
        let rating = Rating {
            speed: if motor == Motor::FromRest && accel != 0.0 { 0.0 } else { round.speed * pace },
            top_speed: pace * if round.speed_max > 0.0 { round.speed_max } else { round.speed },
            accel,
            has_drag: motor != Motor::Free,
            turn: round.turn * gains.turn,
            life,
            fades_at: round.fades_after.map_or(life, |age| stretched(age.max(0.0)).min(life)),
            steers_at: round.steer_after * stats[Stat::LaunchCalibration],
            lockon: weapon.lockon,
            lock_rate: match rules.locking {
                Locking::ByHiding | Locking::Steady => 1.0,
                Locking::TrackingTimesStat => stats[Stat::LaunchLockon],
                Locking::TrackingOverStat => stats[Stat::LaunchLockon].max(1e-6).recip(),
            },
            ..rating
        };
        let gains_for_ever = motor == Motor::Free && !weapon.is_guided() && rating.speed > 0.0;
        Rating { range: rating.missile_range(if gains_for_ever { f64::INFINITY } else { rating.top_speed }), ..rating }
    }
}

/// The factors that a missile takes from the stats for its kind of weapon.
#[derive(Clone, Copy)]
struct Gains {
    pace: f64,
    life: f64,
    accel: f64,
    turn: f64,
}

impl Rating {
    /// Volleys in a second of steady fire, or for a beam the share of that second that it burns.
    pub fn cadence(&self, kind: WeaponKind) -> f64 {
        if kind == WeaponKind::Beam { self.life / (self.life + self.delay) } else { self.delay.recip() }
    }

    /// The speed of a shot of `weapon` over its whole flight.
    pub fn mean_speed(&self, weapon: &Weapon) -> f64 {
        if weapon.fires_missiles() { self.range / self.life.max(1e-9) } else { self.speed }
    }

    /// The range that the game's scripts are told of. For a bolt it is where the bolt has faded by half.
    pub fn useful_range(&self, weapon: &Weapon) -> f64 {
        let fades = weapon.kind == WeaponKind::Bolt && !weapon.fires_missiles();
        if fades { self.range.midpoint(self.fades_at * self.speed) } else { self.range }
    }

    /// The strength of a shot of this `age`, which falls from 1 to 0 as it fades.
    pub fn strength(&self, age: f64) -> f64 {
        let fade = self.life - self.fades_at;
        if fade > 0.0 { ((self.life - age) / fade).clamp(0.0, 1.0) } else { 1.0 }
    }

    /// How far a missile flies if it accelerates to `top_speed` and then cruises. One that brakes flies until it stops.
    fn missile_range(&self, top_speed: f64) -> f64 {
        let last_speed = if self.accel > 0.0 { top_speed } else { 0.0 };
        let burn =
            if self.accel == 0.0 { 0.0 } else { ((last_speed - self.speed) / self.accel).min(self.life).max(0.0) };
        let cruise = self.speed + self.accel * burn;
        self.speed.midpoint(cruise) * burn + cruise * (self.life - burn)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missile_covers_its_burn_and_then_its_cruise() {
        let rating = Rating { accel: 100.0, life: 5.0, ..Rating::default() };
        assert_eq!(rating.missile_range(200.0), 200.0 + 600.0);
    }

    #[test]
    fn a_missile_that_brakes_reaches_as_far_as_where_it_stops() {
        let range = |life| Rating { speed: 300.0, accel: -100.0, life, ..Rating::default() }.missile_range(300.0);
        assert_eq!([range(2.0), range(5.0)], [600.0 - 200.0, 900.0 - 450.0]);
    }
}
