//! A ship's weapons as figures: what each kind deals, how far, and at what cost.

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{Figure, Fitted, Modifiers, Rating};
use crate::{
    data::naev::{Ammunition, DamageType, Round, Tracking, Weapon},
    model::{
        flight::Blow,
        measure::{JsonNumber, Measure, Quantity},
        prelude::*,
    },
};

/// All the copies of one weapon on a ship. Bays form no group, since their fighters are ships of their own.
#[derive(Clone, Debug)]
pub(crate) struct WeaponGroup {
    pub outfit: Arc<Outfit>,
    pub weapon: Arc<Weapon>,
    pub count: usize,
    pub rating: Rating,
    /// The damage of all the shots of one volley, or of one second of a beam.
    pub volley: Blow,
    /// The mass of one copy in tonnes, which sets its heat capacity.
    pub mass: f64,
    pub is_automatic: bool,
    tracking: Tracking,
}

impl WeaponGroup {
    pub(super) fn all(fitted: &Fitted, stats: &Modifiers) -> Vec<Self> {
        let (rules, mut groups) = (&fitted.rules, Vec::<Self>::new());
        for (weapon, outfit) in fitted.weapons().filter(|(weapon, _)| weapon.kind != WeaponKind::Bay) {
            if let Some(group) = groups.iter_mut().find(|group| Arc::ptr_eq(&group.outfit, outfit)) {
                group.count += 1;
                continue;
            }
            groups.push(Self::of(outfit, weapon, fitted.damage_type(outfit, &weapon.round.damage.kind), stats, rules));
        }
        groups
    }

    /// One copy of `outfit` on no ship, unless it is not a weapon or is a bay.
    pub fn alone(catalogue: &Catalogue, outfit: &Arc<Outfit>) -> Option<Self> {
        let origin = outfit.name.at.origin();
        let (own, rules) = (&catalogue.libraries.of(origin).definitions, catalogue.rules_at(origin));
        let weapon = catalogue.definitions.weapon_under(outfit, &rules).filter(|it| it.kind != WeaponKind::Bay)?;
        let (damage, stats) = (own.damage_type(&weapon.round.damage.kind), Modifiers::of_terms(&[], rules.stacking));
        Some(Self::of(outfit, &Arc::new(weapon), damage, &stats, &rules))
    }

    fn of(outfit: &Arc<Outfit>, weapon: &Arc<Weapon>, damage: DamageType, stats: &Modifiers, rules: &Rules) -> Self {
        let rating = weapon.rated(stats, rules);
        let (shot, shots) = (weapon.blow(damage, (&rating, rules), 1.0), f64::from(rating.shots));
        Self {
            outfit: outfit.clone(),
            weapon: weapon.clone(),
            count: 1,
            rating,
            volley: Blow { physical: shot.physical * shots, disable: shot.disable * shots, ..shot },
            mass: weapon.bare_mass(outfit, rules),
            is_automatic: weapon.is_automatic(outfit, rules),
            tracking: rules.tracking,
        }
    }

    /// Such as `2 × Laser Cannon`.
    pub fn label(&self) -> String {
        format!("{} × {}", self.count, *self.outfit.name)
    }

    /// What one copy adds to each of the ship's per-second figures.
    pub(super) fn rates(&self) -> [(Figure, f64); 5] {
        let Blow { physical, disable, kind, .. } = self.volley;
        let of_a_volley = [
            (Figure::DamagePerSecond, physical),
            (Figure::ShieldDamage, physical * kind.shield),
            (Figure::ArmourDamage, physical * kind.armour),
            (Figure::Disable, disable),
            (Figure::WeaponEnergy, self.rating.energy),
        ];
        of_a_volley.map(|(figure, amount)| (figure, amount * self.rating.cadence(self.weapon.kind)))
    }

    /// The figures of one copy, without those that do not apply to its kind of weapon.
    pub fn measures(&self) -> Vec<Measure> {
        let Self { weapon, rating, .. } = self;
        let (is_beam, has_magazine) = (weapon.kind == WeaponKind::Beam, weapon.uses_ammunition());
        let others = [
            (true, Quantity::new("penetration", "Penetration", "%", 1), 100.0 * self.volley.penetration),
            (true, Quantity::new("range", "Range", "px", 1), rating.range),
            (!is_beam, Quantity::new("shot_speed", "Shot speed", "px/s", 1), rating.mean_speed(weapon)),
            (true, Quantity::new("swivel", "Swivel", "°", 1), rating.swivel.to_degrees()),
            (weapon.is_guided(), Quantity::new("lock_time", "Lock time", "s", -1), rating.lockon),
            (has_magazine, Quantity::new("ammunition", "Ammunition", "", 1), rating.capacity.into()),
            (has_magazine, Quantity::new("reload_time", "Reload", "s", -1), rating.reload),
            (rating.knockback != 0.0, Quantity::new("knockback", "Knockback", "t·px/s", 1), rating.knockback),
        ];
        let others = others.into_iter().filter(|(applies, ..)| *applies).map(|(_, quantity, value)| quantity.at(value));
        let rates = self.rates().into_iter().map(|(figure, rate)| figure.quantity().at(rate));
        rates.chain(others).chain((!is_beam).then(|| self.tracking())).collect()
    }

    /// How well the weapon follows a target. Each era measures that differently.
    fn tracking(&self) -> Measure {
        let (weapon, sensors) = (&self.weapon, self.rating.sensors.max(1e-9));
        match self.tracking {
            Tracking::Evasion => Quantity::new("tracking", "Tracking", "", 1).at(weapon.track * sensors),
            Tracking::Radar => Quantity::new("tracking", "Tracks within", "px", 1).at(weapon.radar.0 * sensors),
            Tracking::SignatureDivided | Tracking::Signature => {
                Quantity::new("tracking", "Tracks signature", "px", -1).at(weapon.signatures.1 / sensors)
            }
        }
    }

    /// The volleys a second that the whole group lands at `distance`, where a faded bolt counts as a fraction of one.
    pub fn volleys_at(&self, distance: f64) -> f64 {
        let strength = match self.weapon.kind {
            _ if distance > self.rating.range => 0.0,
            WeaponKind::Beam => 1.0,
            _ => self.rating.strength(distance / self.rating.mean_speed(&self.weapon).max(1.0)),
        };
        strength * self.rating.cadence(self.weapon.kind) * self.count as f64
    }
}

impl Serialize for WeaponGroup {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("name", self.outfit.name.as_str())?;
        object.serialize_entry("count", &self.count)?;
        for measure in self.measures() {
            object.serialize_entry(measure.quantity.key, &JsonNumber(measure.value))?;
        }
        object.end()
    }
}

impl Weapon {
    /// The damage of one hit. `share` is the strength left in a fading shot, or the seconds for which a beam burns.
    pub fn blow(&self, kind: DamageType, (rating, rules): (&Rating, &Rules), share: f64) -> Blow {
        let (plain, converts) = (self.plain_blow(kind), rating.converts);
        let scale = match self.kind {
            _ if rules.disabling_scales => rating.damage * share,
            WeaponKind::Beam => share,
            _ => 1.0,
        };
        let [physical, disable] = exchange(
            [plain.physical * rating.damage * share, plain.disable * scale],
            [converts.physical_to_disabling, converts.disabling_to_physical],
        );
        let [shield, armour] =
            exchange([kind.shield, kind.armour], [converts.shield_to_armour, converts.armour_to_shield]);
        // A weapon's own knockback takes the place of its damage type's, and does not fade.
        let knockback = if rating.knockback == 0.0 { kind.knockback } else { 0.0 };
        let momentum = rating.knockback * if self.kind == WeaponKind::Beam { share } else { 1.0 };
        Blow { physical, disable, momentum, kind: DamageType { shield, armour, knockback, ..kind }, ..plain }
    }

    /// The damage of one hit before any of the ship's stats are applied.
    pub fn plain_blow(&self, kind: DamageType) -> Blow {
        let Round { damage, mass, .. } = &self.round;
        Blow {
            physical: damage.physical,
            disable: damage.disable,
            penetration: damage.penetration,
            kind,
            mass: if self.kind == WeaponKind::Launcher { *mass } else { 1.0 },
            ..Blow::default()
        }
    }

    /// The mass of the weapon's `outfit` in tonnes, without any ammunition that the era includes in it.
    pub fn bare_mass(&self, outfit: &Outfit, rules: &Rules) -> f64 {
        outfit.mass() - if rules.ammunition == Ammunition::Included { self.amount * self.round.mass } else { 0.0 }
    }

    /// Whether the weapon is scripted point defence, which picks its own targets and fires by itself.
    pub fn is_automatic(&self, outfit: &Outfit, rules: &Rules) -> bool {
        rules.blasts && self.round.point_defence && outfit.script.is_some()
    }
}

/// Moves a fraction of each of two amounts to the other.
fn exchange([first, second]: [f64; 2], [of_first, of_second]: [f64; 2]) -> [f64; 2] {
    [first * (1.0 - of_first) + second * of_second, second * (1.0 - of_second) + first * of_first]
}
