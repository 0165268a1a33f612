//! How hits damage and disable a craft, and how its shield, armour and energy recover.

use crate::{
    data::naev::{Absorption, DamageType, Knockback, Recharge, Recoil, Stress},
    model::{fitting::Modifiers, prelude::*},
};

/// Seconds for which a shield that has been down recharges with a boost.
const SHIELD_BOOST: f64 = 3.0;

/// A hit as it arrives, with falloff and the shooter's stats applied.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Blow {
    pub physical: f64,
    pub disable: f64,
    pub penetration: f64,
    pub kind: DamageType,
    /// The mass of the shot in tonnes, which adds to its knockback.
    pub mass: f64,
    /// The momentum that the hit gives its victim, in tonnes times pixels a second.
    pub momentum: f64,
    /// The fractions of the damage that the victim's stats resist, on shields and on armour.
    pub resisted: [f64; 2],
    /// Whether this is one step of an effect's damage over time, which does not delay a shield's recovery.
    pub is_lingering: bool,
}

impl Blow {
    /// The physical and disabling damage together, before any defence.
    pub fn total(&self) -> f64 {
        self.physical + self.disable
    }

    /// The fraction of the damage that gets past `absorb`.
    pub fn passes(&self, absorb: f64, law: Absorption) -> f64 {
        let left = (absorb - self.penetration).max(0.0);
        match law {
            Absorption::Linear => 1.0 - left.min(1.0),
            Absorption::Compound => 0.99_f64.powf(100.0 * left),
        }
    }

    /// This blow with `resisted` set from the victim's `stats`. The damage type names the stats that resist it.
    pub fn against(self, stats: &Modifiers, rules: &Rules) -> Self {
        let share =
            |stat: Stat| if stat.is_relative() { stats[stat] - rules.resistance_base } else { stats[stat] / 100.0 };
        Self { resisted: self.kind.resisted_by.map(|stat| stat.map_or(0.0, share).min(1.0)), ..self }
    }

    /// The fractions of the physical damage that get past absorption and resistance, to shields and to armour.
    fn reaches(&self, defences: &Defences) -> [f64; 2] {
        self.resisted.map(|resisted| (1.0 - resisted) * self.passes(defences.absorb, defences.rules.absorption))
    }

    /// The damage that the blow would do if it all fell on shields, and if it all fell on armour.
    pub fn damage(&self, defences: &Defences) -> [f64; 2] {
        let [shield, armour] = self.reaches(defences);
        [shield * self.kind.shield, armour * self.kind.armour]
            .map(|factor| (self.physical * defences.damage_taken * factor).max(0.0))
    }

    /// The fraction of the shot's velocity that a craft of `mass` tonnes gains, before the damage type's knockback
    /// factor.
    fn shove(&self, severity: f64, mass: f64) -> f64 {
        severity / 9.0 + self.mass / (6.0 * mass.max(1.0))
    }
}

/// The result of a hit on the craft that took it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Harm {
    /// The shield that was lost.
    pub shield: f64,
    pub armour: f64,
    /// The disabling damage that got past absorption.
    pub disable: f64,
    /// The share of the round's velocity that the victim gains.
    pub knockback: f64,
    /// The speed that the victim gains from the blow's momentum.
    pub kick: f64,
    /// The energy that the victim's dynamo stats gain from the hit.
    pub energy: f64,
}

impl Harm {
    pub fn lost(&self) -> f64 {
        self.shield + self.armour
    }
}

/// A battery's `level` after recharging for `dt`. A constant drain may take it below zero.
pub(crate) fn recharged(level: f64, figures: &Figures, dt: f64) -> f64 {
    let (max, regen) = (figures[Figure::Energy], figures[Figure::EnergyRegen]);
    let gain = match figures.rules.recharge {
        Recharge::Exponential if max > 0.0 => (max - level) * (1.0 - (-dt * regen / max).exp()),
        _ => regen * dt,
    };
    level + gain - figures.modifiers[Stat::EnergyLoss] * dt
}

/// The level that keeps a battery at the same fraction when its size changes. A battery that had no size starts full.
pub(crate) fn rescale_energy(level: f64, old_max: f64, new_max: f64) -> f64 {
    if old_max > 0.0 { (level * (new_max / old_max)).min(new_max) } else { new_max }
}

/// A craft's maximum shield and armour, their regeneration per second, and the stats that reduce damage.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Defences {
    pub shield: f64,
    pub shield_regen: f64,
    pub armour: f64,
    pub armour_regen: f64,
    /// The fraction of damage that the craft absorbs.
    pub absorb: f64,
    /// Factors on the time that a broken shield stays down, on how fast stress is shed, and on physical damage.
    pub shield_downtime: f64,
    pub stress_dissipation: f64,
    pub damage_taken: f64,
    /// The fractions of shield damage, of armour damage and of absorbed damage that are turned into energy.
    pub dynamos: [f64; 3],
    pub is_invincible: bool,
    pub rules: Rules,
}

/// A craft's present shield, armour and stress, with the timers of their recovery.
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
    stress_wait: f64,
    /// The whole seconds for which the craft is disabled, or 0 if it is not.
    disabled_for: f64,
    disabled_so_far: f64,
}

impl Vitals {
    pub fn new(defences: &Defences) -> Self {
        let shield = defences.shield.max(0.0);
        // A hull with no armour would be dead on arrival.
        let armour = defences.armour.max(1.0);
        Self { shield, armour, shield_max: shield, armour_max: armour, ..Self::default() }
    }

    /// These vitals under the maxima of new `defences`. Shield and armour keep the same fraction of full.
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

    /// Takes a hit on a craft of `mass` tonnes. Low armour does not disable one that is `on_players_side`.
    pub fn hit(&mut self, blow: &Blow, defences: &Defences, mass: f64, on_players_side: bool) -> Harm {
        if defences.is_invincible {
            return Harm::default();
        }
        let (before, rules) = (*self, &defences.rules);
        let passes = blow.passes(defences.absorb, rules.absorption);
        let [to_shield, to_armour] = blow.damage(defences);
        // The share of the shot that the shield does not stop.
        let through = match self.shield {
            shield if shield <= 0.0 => 1.0,
            shield if shield > to_shield => 0.0,
            shield => 1.0 - shield / to_shield,
        };
        self.shield = (self.shield - to_shield).max(0.0);
        self.armour = (self.armour - through * to_armour).max(0.0);

        // A full shield halves disabling damage.
        let shielded = 1.0 - (before.shield + self.shield) / self.shield_max.max(1e-9) / 4.0;
        self.stress += blow.disable * passes * (1.0 - through) * shielded;
        if rules.stress_shrinks {
            self.stress *= self.armour / before.armour.max(1e-9);
        }
        self.stress += blow.disable * passes * through;
        if rules.caps_stress {
            self.stress = self.stress.min(self.armour);
        }
        if blow.disable > 0.0 {
            self.stress_wait = rules.stress_wait;
        }
        let is_crippled =
            !on_players_side && self.armour < before.armour && self.armour < rules.disabled_armour * self.armour_max;
        if self.is_disabled() {
            self.disabled_so_far = (self.disabled_so_far - blow.disable.max(0.0).powf(0.8)).max(0.0);
        } else if self.stress >= self.armour || is_crippled {
            self.disable(rules, mass);
        }
        if !blow.is_lingering {
            self.delay_shield_if_down(defences);
        }

        let severity = match rules.knockback {
            _ if through == 0.0 => to_shield / self.shield_max,
            Knockback::ShieldOrArmour => to_armour / self.armour_max,
            Knockback::ShieldOrBoth if before.shield <= 0.0 => 0.0,
            Knockback::ShieldOrBoth => self.severity([to_shield, to_armour]),
        };
        let lost = [before.shield - self.shield, before.armour - self.armour];
        // The game counts at most 1 MJ of each kind of absorbed damage.
        let absorbed = |dealt: f64, share: f64| if share > 0.0 { (dealt / share - dealt).clamp(0.0, 1.0) } else { 0.0 };
        let reaches = blow.reaches(defences);
        let absorbed =
            absorbed(lost[0], reaches[0]) + absorbed(lost[1], reaches[1]) + absorbed(blow.disable * passes, passes);
        let [of_shield, of_armour, of_absorbed] = defences.dynamos;
        Harm {
            shield: lost[0],
            armour: lost[1],
            disable: blow.disable * passes,
            knockback: blow.kind.knockback * blow.shove(severity, mass),
            kick: blow.momentum / mass.max(1.0),
            energy: lost[0] * of_shield + lost[1] * of_armour + absorbed * of_absorbed,
        }
    }

    fn delay_shield_if_down(&mut self, defences: &Defences) {
        if self.shield <= 0.0 {
            self.shield_down = defences.rules.shield_down * defences.shield_downtime;
            self.shield_boost = SHIELD_BOOST;
        }
    }

    /// Sets armour, shield and stress directly, which may disable the craft or end its being disabled.
    pub fn set(&mut self, [armour, shield, stress]: [f64; 3], defences: &Defences, mass: f64) {
        (self.armour, self.shield, self.stress) = (armour, shield, stress);
        self.delay_shield_if_down(defences);
        if stress < armour {
            self.disabled_for = 0.0;
        } else if !self.is_disabled() {
            self.disable(&defences.rules, mass);
        }
    }

    /// The fraction of a shot's velocity that the firing craft loses, in eras where the damage type sets the recoil.
    pub fn recoil(&self, shot: &Blow, defences: &Defences, mass: f64) -> f64 {
        match defences.rules.recoil {
            Recoil::ByDamageType => shot.kind.recoil * shot.shove(self.severity(shot.damage(defences)), mass),
            Recoil::None | Recoil::ByOutfit => 0.0,
        }
    }

    /// The damage to shields and armour together, as a fraction of the mean of their maxima.
    fn severity(&self, [to_shield, to_armour]: [f64; 2]) -> f64 {
        2.0 * (to_shield + to_armour) / (self.shield_max + self.armour_max)
    }

    fn disable(&mut self, rules: &Rules, mass: f64) {
        self.disabled_so_far = 0.0;
        self.disabled_for = match rules.stress {
            Stress::ByArmour => 20.0 * self.armour.powf(0.25),
            Stress::ByMass => 8.0 * mass.cbrt(),
        };
        if rules.disabling_empties_shield {
            self.shield = 0.0;
        }
    }

    pub fn recover(&mut self, defences: &Defences, mass: f64, dt: f64) {
        self.shield_down -= dt;
        self.stress_wait -= dt;
        if self.shield_down <= 0.0 {
            self.shield_boost = (self.shield_boost - dt).max(0.0);
        }
        if self.is_disabled() {
            self.disabled_so_far += dt;
            if self.disabled_so_far >= self.disabled_for {
                (self.disabled_for, self.stress) = (0.0, 0.0);
            }
            return;
        }
        if self.stress_wait <= 0.0 {
            let shed = match defences.rules.stress {
                Stress::ByArmour => 4.0,
                Stress::ByMass => 0.3 * mass.max(0.0).sqrt(),
            };
            self.stress = (self.stress - shed * defences.stress_dissipation * dt).max(0.0);
        }
        self.armour = (self.armour + defences.armour_regen * dt).min(self.armour_max);
        if self.shield_down <= 0.0 {
            let regen = defences.shield_regen * (1.0 + self.shield_boost / 1.5);
            self.shield = (self.shield + regen * dt).clamp(0.0, self.shield_max);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::naev::Era;

    /// A ship of 900 tonnes with 30 of shield and 100 of armour.
    struct Victim(Vitals, Defences);

    impl Victim {
        fn of(era: Era, absorb: f64) -> Self {
            let factors =
                Defences { shield_downtime: 1.0, stress_dissipation: 1.0, damage_taken: 1.0, ..Defences::default() };
            let defences =
                Defences { shield: 30.0, shield_regen: 1.0, armour: 100.0, absorb, rules: era.rules(), ..factors };
            Self(Vitals::new(&defences), defences)
        }

        fn hit(&mut self, physical: f64, disable: f64) -> Harm {
            let kind = DamageType { knockback: 1.0, ..DamageType::default() };
            self.0.hit(&Blow { physical, disable, kind, ..Blow::default() }, &self.1, 900.0, false)
        }

        /// The seconds until `holds`, to a tenth.
        fn until(&mut self, holds: fn(&Vitals) -> bool) -> f64 {
            let steps = (1..100_000).find(|_| {
                self.0.recover(&self.1, 900.0, 0.001);
                holds(&self.0)
            });
            (f64::from(steps.unwrap()) / 100.0).round() / 10.0
        }
    }

    #[test]
    fn what_breaks_a_shield_goes_on_to_the_armour() {
        // Absorb 0.3 less penetration 0.1 lets 40 of 50 pass. That is 60 against shields, half of which gets through.
        let Victim(mut vitals, defences) = Victim::of(Era::V0_8, 0.3);
        let kind = DamageType { shield: 1.5, armour: 0.5, ..DamageType::default() };
        let blow = Blow { physical: 50.0, penetration: 0.1, kind, ..Blow::default() };
        let lost = vitals.hit(&blow, &defences, 900.0, false).lost();
        assert!(
            vitals.shield == 0.0 && (vitals.armour - 90.0).abs() < 1e-9 && (lost - 40.0).abs() < 1e-9,
            "{vitals:?}"
        );
    }

    #[test]
    fn dynamos_make_energy_of_what_is_lost_and_of_a_little_that_is_absorbed() {
        // Half of 100 passes: 30 to the shield and 20 to the armour. Each has more than 1 absorbed, which counts as 1.
        let mut victim = Victim::of(Era::Naikari, 0.5);
        victim.1.dynamos = [0.25, 0.2, 0.1];
        assert!((victim.hit(100.0, 0.0).energy - (7.5 + 4.0 + 0.2)).abs() < 1e-9);
    }

    #[test]
    fn an_absorb_of_120_stops_everything_until_0_14() {
        let lost = [Era::V0_13, Era::V0_14].map(|era| Victim::of(era, 1.2).hit(10.0, 0.0).lost());
        assert!(lost[0] == 0.0 && (lost[1] - 2.9938).abs() < 1e-4, "{lost:?}");
    }

    #[test]
    fn each_era_has_its_own_waits() {
        // 36 of stress falls by 4 or by 0.3 × √900 a second. Disabling lasts 20 × ∜100 or 8 × ∛900 seconds.
        for (era, expected) in [
            (Era::V0_8, [3.0, 9.0, 63.2]),
            (Era::V0_9, [3.0, 4.0, 77.2]),
            (Era::V0_13, [5.0, 4.0, 77.2]),
            (Era::V0_14, [5.0, 9.0, 77.2]),
        ] {
            let [mut broken, mut stressed, mut disabled] = [(); 3].map(|()| Victim::of(era, 0.0));
            broken.hit(30.0, 0.0);
            // A full shield halves disabling damage.
            stressed.hit(0.0, 72.0);
            disabled.hit(0.0, 200.0);
            let waits = [
                broken.until(|vitals| vitals.shield > 0.0),
                stressed.until(|vitals| vitals.stress == 0.0),
                disabled.until(|vitals| !vitals.is_disabled()),
            ];
            assert_eq!(waits, expected, "{era}");
        }
    }

    #[test]
    fn stress_shrinks_with_armour_until_0_11_and_low_armour_disables_from_0_13() {
        for (era, stress, is_disabled) in [(Era::V0_10, 0.1, false), (Era::V0_11, 2.0, false), (Era::V0_13, 2.0, true)]
        {
            let mut victim = Victim::of(era, 0.0);
            victim.hit(0.0, 4.0);
            victim.hit(125.0, 0.0);
            assert!((victim.0.stress - stress).abs() < 1e-9 && victim.0.is_disabled() == is_disabled, "{era}");
        }
    }

    #[test]
    fn from_0_9_a_hit_on_bare_armour_knocks_back_only_by_the_rounds_mass() {
        for (era, expected) in [(Era::V0_8, [0.39 / 9.0, 0.01]), (Era::V0_9, [2.0 * 78.0 / 130.0 / 9.0, 0.0])] {
            let mut victim = Victim::of(era, 0.0);
            let shares = [39.0, 9.0].map(|physical| victim.hit(physical, 0.0).knockback);
            assert!((0..2).all(|hit| (shares[hit] - expected[hit]).abs() < 1e-12), "{era}: {shares:?}");
        }
    }
}
