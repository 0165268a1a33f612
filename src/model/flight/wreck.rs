//! The explosion of a destroyed ship, and the damage that it does to ships nearby.

use glam::DVec2;

use super::{Blow, Vitals};
use crate::data::naev::{DamageType, Rules};

/// The blast comes this many seconds before the wreck has burnt out.
const EARLY: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Detonation {
    /// The seconds from the ship's death until the explosion.
    pub fuse: f64,
    pub radius: f64,
    /// The damage at the centre of the explosion.
    damage: f64,
    kind: DamageType,
}

impl Detonation {
    /// The explosion of a ship of `mass` tonnes with this much `fuel`, whose picture is `size` pixels wide.
    pub fn of(vitals: &Vitals, [mass, fuel, size]: [f64; 3], kind: DamageType, rules: &Rules) -> Self {
        let (bulk, toughness) = (mass.max(0.0).sqrt(), vitals.armour_max * vitals.shield_max);
        Self {
            fuse: (1.0 + toughness.sqrt() / 650.0).min(3.0 + toughness.powf(0.4) / 500.0) - EARLY,
            radius: rules.wreck_reach * size + bulk,
            damage: 2.0 * bulk * (1.0 + (fuel.max(0.0) + 1.0).sqrt() / 28.0),
            kind,
        }
    }

    /// The blow to a ship that is `size` pixels wide and lies at `offset`, if it is in range. For knockback, the caller
    /// takes `offset` as the blow's velocity.
    pub fn blow(&self, offset: DVec2, size: f64) -> Option<Blow> {
        let gap = (offset.length_squared() - size * size).max(0.0).sqrt();
        (gap < self.radius).then(|| Blow {
            physical: self.damage * (1.0 - gap / self.radius),
            penetration: f64::INFINITY,
            kind: self.kind,
            mass: self.damage * self.damage / 30.0,
            ..Blow::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{data::naev::Era, model::flight::Defences};

    #[test]
    fn a_blast_grows_with_mass_and_fuel_and_fades_from_the_victims_width_to_its_radius() {
        let vitals = Vitals::new(&Defences { shield: 650.0, armour: 650.0, ..Defences::default() });
        let of = |era: Era| Detonation::of(&vitals, [900.0, 783.0, 80.0], DamageType::default(), &era.rules());
        // 80 ÷ 2 + √900, and later 80 ÷ 2 ÷ 0.8 + √900.
        assert_eq!([of(Era::V0_8).radius, of(Era::V0_9).radius, of(Era::V0_9).fuse], [70.0, 80.0, 1.8]);
        // 2 × √900 × (1 + √784 ÷ 28) is 120, and √(50² − 30²) is half the radius.
        let damage = [20.0, 50.0, 90.0].map(|x| of(Era::V0_9).blow(DVec2::X * x, 30.0).map(|blow| blow.physical));
        assert_eq!(damage, [Some(120.0), Some(60.0), None]);
    }
}
