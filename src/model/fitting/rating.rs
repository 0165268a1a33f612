//! What a weapon does once a ship's stats have been applied to it.

use super::Modifiers;
use crate::{
    base::limits,
    data::naev::{FireRate, Rules, Stat, Weapon, WeaponKind},
};

/// Times are in seconds and lengths in pixels.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rating {
    pub delay: f64,
    /// For each volley, or each second of a beam.
    pub energy: f64,
    /// Factors on the round's damage and on the heat of firing it.
    pub damage: f64,
    pub heat: f64,
    /// The share of its damage that disables instead.
    pub disabling: f64,
    /// As it leaves, and the most that its own thrust gives it.
    pub speed: f64,
    pub top_speed: f64,
    pub accel: f64,
    pub turn: f64,
    pub life: f64,
    /// The age at which it starts to fade.
    pub fades_at: f64,
    pub range: f64,
    pub reload: f64,
    pub lockon: f64,
    pub capacity: u32,
    /// Whether a shot takes the speed that turning gives its mount.
    pub takes_spin: bool,
}

impl Weapon {
    /// The seconds of `lockon` that pass in each second spent on a target that is as well hidden as `hide`.
    pub fn lock_rate(&self, hide: f64) -> f64 {
        if self.ew_target > 0.0 { (self.ew_target / hide.max(1e-3)).powi(2) } else { 1.0 }
    }

    pub fn rated(&self, stats: &Modifiers, rules: &Rules) -> Rating {
        let round = &self.round;
        let by_mount = |forward, turret| stats[if self.turret { turret } else { forward }];
        let delay = |rate: f64| match (rules.fire_rate, self.kind) {
            (FireRate::Subtracts, WeaponKind::Bolt) => self.delay * (2.0 - rate),
            (FireRate::Subtracts, _) => self.delay,
            (FireRate::Divides, _) => self.delay / (rate * stats[Stat::WeaponFirerate]).max(1e-3),
        };
        let mut rating = Rating {
            capacity: self.capacity(stats),
            heat: 1.0,
            takes_spin: rules.shots_take_spin,
            damage: stats[Stat::WeaponDamage],
            energy: round.energy * stats[Stat::WeaponEnergy],
            ..Rating::default()
        };
        match self.kind {
            WeaponKind::Bolt | WeaponKind::Beam => {
                let reach = by_mount(Stat::FwdRange, Stat::TurRange) * stats[Stat::WeaponRange];
                rating.delay = delay(by_mount(Stat::FwdFirerate, Stat::TurFirerate));
                rating.energy *= by_mount(Stat::FwdEnergy, Stat::TurEnergy);
                rating.damage *= by_mount(Stat::FwdDamage, Stat::TurDamage);
                rating.heat = by_mount(Stat::FwdHeat, Stat::TurHeat);
                rating.disabling = (by_mount(Stat::FwdDamAsDis, Stat::TurDamAsDis) - 1.0).clamp(0.0, 1.0);
                rating.speed = round.speed * by_mount(Stat::FwdSpeed, Stat::TurSpeed) * stats[Stat::WeaponSpeed];
                rating.range = round.range * reach;
                rating.life =
                    if self.kind == WeaponKind::Beam { round.duration } else { rating.range / rating.speed.max(1.0) };
                rating.fades_at = round.falloff * reach / rating.speed.max(1.0);
                rating.turn = round.turn;
            }
            WeaponKind::Launcher => {
                let speed = round.speed * stats[Stat::LaunchSpeed];
                let is_top = rules.motor != crate::data::naev::Motor::Free && round.speed_max == 0.0;
                rating.delay = delay(stats[Stat::LaunchRate]);
                rating.energy *= stats[Stat::LaunchEnergy];
                rating.damage *= stats[Stat::LaunchDamage];
                rating.accel = round.accel * stats[Stat::LaunchAccel];
                rating.speed = if is_top && rating.accel > 0.0 { 0.0 } else { speed };
                rating.top_speed = speed.max(round.speed_max * stats[Stat::LaunchSpeed]);
                rating.turn = round.turn * stats[Stat::LaunchTurn];
                rating.life = round.duration * stats[Stat::LaunchRange] * stats[Stat::WeaponRange];
                rating.fades_at = rating.life;
                rating.range = rating.missile_range();
                rating.reload = self.reload_time / stats[Stat::LaunchReload].max(1e-3);
                rating.lockon = self.lockon * stats[Stat::LaunchLockon];
            }
            WeaponKind::Bay => {
                rating.delay = delay(stats[Stat::FbayRate]);
                rating.reload = self.reload_time / stats[Stat::FbayReload].max(1e-3);
            }
        }
        Rating {
            delay: rating.delay.max(limits::SHORTEST_DELAY),
            life: rating.life.min(limits::SHOT_SECONDS),
            ..rating
        }
    }
}

impl Rating {
    /// Volleys in a second of steady fire, or for a beam the share of that second that it burns.
    pub fn cadence(&self, kind: WeaponKind) -> f64 {
        if kind == WeaponKind::Beam { self.life / (self.life + self.delay) } else { self.delay.recip() }
    }

    fn missile_range(&self) -> f64 {
        let burn = if self.accel > 0.0 { ((self.top_speed - self.speed) / self.accel).min(self.life) } else { 0.0 };
        let fastest = self.speed + self.accel * burn;
        self.speed.midpoint(fastest) * burn + fastest * (self.life - burn)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missile_covers_its_burn_and_then_its_cruise() {
        let rating = Rating { accel: 100.0, top_speed: 200.0, life: 5.0, ..Rating::default() };
        assert_eq!(rating.missile_range(), 200.0 + 600.0);
    }
}
