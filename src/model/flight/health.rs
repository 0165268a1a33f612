//! Damage and recovery.

use crate::data::naev::{Damage, DamageType};

/// Seconds that a shield stays down after armour is hit, and then recharges with a boost.
const SHIELD_DOWN: f64 = 3.0;
/// Stress shed each second.
const RECOVERY: f64 = 4.0;

/// What a craft has to stand up to damage with. Regeneration is by the second.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Defences {
    pub shield: f64,
    pub shield_regen: f64,
    pub armour: f64,
    pub armour_regen: f64,
    /// The share of damage that it ignores.
    pub absorb: f64,
    /// Factors on the time that a broken shield stays down, and on how fast stress is shed.
    pub shield_downtime: f64,
    pub stress_dissipation: f64,
}

/// What is left of a craft's [`Defences`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "engine", derive(bevy::reflect::Reflect))]
pub(crate) struct Vitals {
    pub shield: f64,
    pub armour: f64,
    /// Disabling damage. A ship is disabled when it reaches the armour that is left.
    pub stress: f64,
    pub shield_max: f64,
    pub armour_max: f64,
    shield_down: f64,
    shield_boost: f64,
    disabled_for: f64,
}

impl Vitals {
    pub fn new(defences: &Defences) -> Self {
        let shield = defences.shield.max(0.0);
        // A hull with no armour would be dead on arrival.
        let armour = defences.armour.max(1.0);
        Self { shield, armour, shield_max: shield, armour_max: armour, ..Self::default() }
    }

    /// The same shares of new maxima.
    pub fn rescaled(&self, defences: &Defences) -> Self {
        let Self { shield_max, armour_max, .. } = Self::new(defences);
        let shield = if self.shield_max > 0.0 { self.shield * (shield_max / self.shield_max) } else { shield_max };
        let armour = self.armour * (armour_max / self.armour_max);
        Self { shield: shield.min(shield_max), armour: armour.min(armour_max), shield_max, armour_max, ..*self }
    }

    pub fn is_dead(&self) -> bool {
        self.armour <= 0.0
    }

    pub fn is_disabled(&self) -> bool {
        self.disabled_for > 0.0
    }

    /// Takes `strength` times `damage`, and returns the shield and armour lost.
    pub fn hit(&mut self, damage: &Damage, kind: DamageType, strength: f64, absorb: f64) -> f64 {
        let before = *self;
        let passes = strength * (1.0 - (absorb - damage.penetration).clamp(0.0, 1.0));
        let to_shield = (damage.physical * passes * kind.shield).max(0.0);
        // The share of the shot that the shield does not stop.
        let through = match self.shield {
            shield if shield <= 0.0 => 1.0,
            shield if shield > to_shield => 0.0,
            shield => 1.0 - shield / to_shield,
        };
        self.shield = (self.shield - to_shield).max(0.0);
        self.armour = (self.armour - through * (damage.physical * passes * kind.armour).max(0.0)).max(0.0);
        if self.shield <= 0.0 {
            self.shield_down = SHIELD_DOWN;
            self.shield_boost = SHIELD_DOWN;
        }
        // A full shield halves disabling damage, and stress shrinks with the armour that carries it.
        let shielded = 1.0 - (before.shield + self.shield) / self.shield_max.max(1e-9) / 4.0;
        let stress = self.stress * self.armour / before.armour.max(1e-9)
            + damage.disable * passes * (through + (1.0 - through) * shielded);
        self.stress = stress.min(self.armour);
        if self.stress >= self.armour && !self.is_disabled() {
            self.disabled_for = 20.0 * self.armour.powf(0.25);
        }
        (before.shield - self.shield) + (before.armour - self.armour)
    }

    pub fn recover(&mut self, defences: &Defences, dt: f64) {
        self.shield_down -= dt / defences.shield_downtime.max(0.01);
        if self.is_disabled() {
            self.disabled_for -= dt;
            self.stress = if self.is_disabled() { self.stress } else { 0.0 };
            return;
        }
        self.stress = (self.stress - RECOVERY * defences.stress_dissipation * dt).max(0.0);
        self.armour = (self.armour + defences.armour_regen * dt).min(self.armour_max);
        if self.shield_down <= 0.0 {
            self.shield_boost = (self.shield_boost - dt).max(0.0);
            let regen = defences.shield_regen * (1.0 + self.shield_boost / 1.5);
            self.shield = (self.shield + regen * dt).clamp(0.0, self.shield_max);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRESH: Vitals = Vitals {
        shield: 30.0,
        armour: 100.0,
        stress: 0.0,
        shield_max: 30.0,
        armour_max: 100.0,
        shield_down: 0.0,
        shield_boost: 0.0,
        disabled_for: 0.0,
    };

    #[test]
    fn what_breaks_a_shield_goes_on_to_the_armour() {
        // Absorb 0.3 less penetration 0.1 lets 40 of 50 pass. That is 60 against shields, half of which gets through.
        let mut vitals = FRESH;
        let damage = Damage { physical: 50.0, penetration: 0.1, ..Damage::default() };
        let lost = vitals.hit(&damage, DamageType { shield: 1.5, armour: 0.5 }, 1.0, 0.3);
        assert!(
            vitals.shield == 0.0 && (vitals.armour - 90.0).abs() < 1e-9 && (lost - 40.0).abs() < 1e-9,
            "{vitals:?}"
        );
    }

    #[test]
    fn a_full_shield_halves_disabling_damage() {
        let mut vitals = FRESH;
        let damage = Damage { disable: 120.0, ..Damage::default() };
        vitals.hit(&damage, DamageType::default(), 1.0, 0.0);
        assert!(vitals.stress == 60.0 && !vitals.is_disabled());
        vitals.hit(&damage, DamageType::default(), 1.0, 0.0);
        assert!(vitals.is_disabled());
    }
}
