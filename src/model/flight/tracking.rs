//! How well a weapon follows a target, and what that does to its aim and its lock.

use std::f64::consts::PI;

use glam::DVec2;

use super::{Motion, aim, angle_between};
use crate::{
    data::{
        naev::{Aiming, Locking, Tracking, Weapon},
        prelude::*,
    },
    model::fitting::{Figure, Figures, Rating},
};

/// How a craft appears to weapons.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Presence {
    /// How well the craft hides, which 0.8 uses. A light ship hides better.
    pub hiding: f64,
    /// The craft's signature in pixels, which 0.9 and later use. A larger one is easier to track.
    pub signature: f64,
    /// Naikari's factor on the distance at which the craft can be tracked.
    pub radar: f64,
    /// The chance that the craft jams a missile which has no resistance.
    pub jamming: f64,
}

impl Presence {
    pub fn of(figures: &Figures) -> Self {
        let stats = &figures.modifiers;
        Self {
            hiding: (stats[Stat::EwHide] / Self::bulk(figures[Figure::Mass])).powi(2),
            signature: figures[Figure::Signature],
            radar: stats[Stat::RadarEnemyRange],
            jamming: stats[Stat::JamChance] / 100.0,
        }
    }

    /// How much a `mass` in tonnes gives a ship away in 0.8, as a factor on the range of sensors.
    pub fn bulk(mass: f64) -> f64 {
        0.3 + mass.max(0.0).sqrt() / 30.0
    }
}

/// One weapon's view of one target.
pub(crate) struct Sighting<'a> {
    pub weapon: &'a Weapon,
    pub rating: &'a Rating,
    pub rules: &'a Rules,
    pub shooter: &'a Motion,
    pub target: &'a Motion,
    /// How the target appears. It is `None` for a missile, which is always tracked perfectly.
    pub presence: Option<&'a Presence>,
    /// The target's speed at the end of its last step, which 0.8 uses for evasion.
    pub last_speed: f64,
}

impl Sighting<'_> {
    /// From the shooter's centre to the target's.
    fn offset(&self) -> DVec2 {
        self.target.position - self.shooter.position
    }

    /// How well the weapon tracks the target, from 0 to 1.
    pub fn tracking(&self) -> f64 {
        let Some(presence) = self.presence.filter(|_| self.weapon.kind != WeaponKind::Beam) else { return 1.0 };
        let (weapon, sensors) = (self.weapon, self.rating.sensors);
        let share = match self.rules.tracking {
            Tracking::Evasion => {
                let evasion = 1.3225 * presence.hiding * (1.0 + self.last_speed / 100.0);
                (3.0 - evasion / (weapon.track * sensors).max(1e-9)) / 2.0
            }
            Tracking::Radar => {
                let (full, none) = weapon.radar;
                (none - self.offset().length() / (sensors * presence.radar).max(1e-9)) / (none - full).max(1e-9)
            }
            Tracking::SignatureDivided | Tracking::Signature => match weapon.signatures {
                (_, 0.0) => 1.0,
                (none, full) => (presence.signature * sensors - none) / (full - none).max(1e-9),
            },
        };
        share.clamp(0.0, 1.0)
    }

    /// The direction in which to fire from `muzzle`, an offset from the shooter's centre, before the swivel limits it.
    pub fn direction(&self, muzzle: DVec2, is_players: bool) -> f64 {
        let Self { weapon, rating, shooter, target, .. } = *self;
        // A guided missile keeps none of the ship's drift.
        let drift = target.velocity - if weapon.is_guided() { DVec2::ZERO } else { shooter.velocity };
        let time = match weapon.kind {
            WeaponKind::Bolt | WeaponKind::Launcher => {
                aim::time_to_meet(self.offset(), drift, rating.mean_speed(weapon))
            }
            WeaponKind::Beam | WeaponKind::Bay => 0.0,
        };
        let led_by = |share: f64| (self.offset() - muzzle + drift * time * share).to_angle();
        let tracking = self.tracking();
        match self.rules.aiming {
            // With no tracking at all, the game skips the limit and leads fully.
            Aiming::Held if tracking == 0.0 => led_by(1.0),
            Aiming::Held => aim::within(self.offset().to_angle(), PI * tracking, led_by(1.0)),
            Aiming::FromHeading if is_players && !weapon.turret && weapon.kind != WeaponKind::Launcher => {
                shooter.heading + tracking * angle_between(shooter.heading, led_by(1.0))
            }
            Aiming::Blended | Aiming::FromHeading => led_by(tracking),
        }
    }

    /// The seconds of `lockon` that pass in each second, or `None` while the target is outside the launcher's arc.
    pub fn lock_rate(&self) -> Option<f64> {
        let arc = self.rating.arc;
        let is_in_arc = arc <= 0.0 || angle_between(self.shooter.heading, self.offset().to_angle()).abs() <= arc;
        is_in_arc.then(|| match (self.rules.locking, self.presence) {
            (Locking::ByHiding, Some(presence)) if self.weapon.ew_target > 0.0 => {
                self.weapon.ew_target.powi(2) / presence.hiding.max(1e-6)
            }
            (Locking::ByHiding | Locking::Steady, _) => 1.0,
            (Locking::TrackingTimesStat | Locking::TrackingOverStat, _) => self.tracking() * self.rating.lock_rate,
        })
    }
}

/// A launcher's lock on its target.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lock {
    /// The seconds that have counted towards the launcher's `lockon`.
    pub progress: f64,
}

impl Lock {
    pub fn holds(self, lockon: f64) -> bool {
        self.progress >= lockon
    }

    /// Builds the lock at `rate`, or drains it while the target is out of the arc. Progress can reach a third beyond
    /// `lockon`, so a lock outlasts a short time out of the arc. Losing the lock costs another half of `lockon`.
    pub fn advance(&mut self, rate: Option<f64>, lockon: f64, dt: f64) {
        let held = self.holds(lockon);
        self.progress += rate.unwrap_or(-1.0) * dt;
        if held && !self.holds(lockon) {
            self.progress -= lockon / 2.0;
        }
        self.progress = self.progress.clamp(0.0, lockon * 4.0 / 3.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::naev::Era;

    /// A gun's tracking and its aim in degrees, at a ship 400 px ahead that crosses at 300 px/s.
    fn sight(era: Era, weapon: &Weapon) -> (f64, f64) {
        let sighting = Sighting {
            weapon,
            rating: &Rating { speed: 500.0, sensors: 1.0, ..Rating::default() },
            rules: &era.rules(),
            shooter: &Motion::default(),
            target: &Motion { position: DVec2::X * 400.0, velocity: DVec2::Y * 300.0, heading: 0.0 },
            last_speed: 300.0,
            presence: Some(&Presence { signature: 3000.0, radar: 1.0, ..Presence::default() }),
        };
        (sighting.tracking(), sighting.direction(DVec2::ZERO, true).to_degrees())
    }

    #[test]
    fn half_the_tracking_gives_half_the_lead_or_from_0_13_half_the_angle() {
        let cannon = Weapon { signatures: (2000.0, 4000.0), radar: (200.0, 600.0), ..Weapon::default() };
        let turret = Weapon { turret: true, ..cannon.clone() };
        // A shot takes one second, in which the target goes 300 px.
        let (half_lead, half_angle) = (150f64.atan2(400.0).to_degrees(), 300f64.atan2(400.0).to_degrees() / 2.0);
        for (era, weapon, expected) in [
            (Era::Naikari, &cannon, half_lead),
            (Era::V0_12, &cannon, half_lead),
            (Era::V0_13, &turret, half_lead),
            (Era::V0_13, &cannon, half_angle),
        ] {
            let (tracking, degrees) = sight(era, weapon);
            assert!(tracking == 0.5 && (degrees - expected).abs() < 1e-9, "{era}: {tracking}, {degrees}");
        }
    }

    #[test]
    fn a_full_lock_outlasts_its_arc_by_a_third_and_then_loses_half() {
        let mut lock = Lock::default();
        lock.advance(Some(1.0), 6.0, 100.0);
        lock.advance(None, 6.0, 2.0);
        assert!(lock.holds(6.0));
        lock.advance(None, 6.0, 0.5);
        assert_eq!(lock.progress, 2.5);
    }
}
