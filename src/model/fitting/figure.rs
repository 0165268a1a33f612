//! The figures of a fitted ship, each with the terms that made it.

use std::{ops::Index, sync::OnceLock};

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{Modifiers, WeaponGroup};
use crate::{
    data::naev::Tracking,
    model::{
        flight::{Barrage, Blow, Period},
        measure::{JsonNumber, Measure, Measures, Quantity, WeaponMeasures, as_text},
        prelude::*,
    },
};

macro_rules! figures {
    ($($variant:ident $key:literal $label:literal $unit:literal $better:literal,)*) => {
        /// One figure of a fitted ship.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Figure { $(#[doc = $label] $variant,)* }

        const TABLE: &[(Figure, Quantity)] =
            &[$((Figure::$variant, Quantity { key: $key, label: $label, unit: $unit, better: $better })),*];
    };
}

// Each row gives the variant, the key in JSON, the label, the displayed unit, and 1 if more is better or −1 if less is.
figures! {
    Mass "mass" "Mass" "t" -1,
    EngineLimit "engine_limit" "Engine limit" "t" 1,
    Thrust "thrust" "Thrust" "px/s²" 1,
    Turn "turn" "Turn" "°/s" 1,
    Speed "speed" "Speed" "px/s" 1,
    SpeedMax "speed_max" "Top speed" "px/s" 1,
    Armour "armour" "Armour" "MJ" 1,
    ArmourRegen "armour_regen" "Armour regen" "MW" 1,
    Absorb "absorb" "Absorption" "%" 1,
    Shield "shield" "Shield" "MJ" 1,
    ShieldRegen "shield_regen" "Shield regen" "MW" 1,
    Energy "energy" "Energy" "MJ" 1,
    EnergyRegen "energy_regen" "Energy regen" "MW" 1,
    CpuMax "cpu_max" "CPU" "" 1,
    Cpu "cpu" "CPU free" "" 1,
    Crew "crew" "Crew" "" 1,
    CargoCapacity "cargo_capacity" "Cargo" "t" 1,
    FuelMax "fuel_max" "Fuel" "units" 1,
    FuelConsumption "fuel_consumption" "Fuel per jump" "units" -1,
    Jumps "jumps" "Jumps" "" 1,
    JumpDelay "jump_delay" "Jump time" "periods" -1,
    TimeMod "time_mod" "Time constant" "%" 0,
    PriceHull "price_hull" "Price, dry" "¤" -1,
    PriceStock "price_stock" "Price, stock" "¤" -1,
    PriceFitted "price_fitted" "Price, fitted" "¤" -1,
    EffectiveHealth "effective_health" "Effective health" "MJ" 1,
    DamagePerSecond "damage_per_second" "Damage" "MW" 1,
    ShieldDamage "shield_damage_per_second" "Damage to shields" "MW" 1,
    ArmourDamage "armour_damage_per_second" "Damage to armour" "MW" 1,
    Disable "disable_per_second" "Disable" "MW" 1,
    BurstDamage "burst_damage" "Burst damage" "MW" 1,
    SustainedDamage "sustained_damage" "Sustained damage" "MW" 1,
    WeaponRange "weapon_range" "Weapon range" "px" 1,
    WeaponEnergy "energy_per_second" "Energy to fire" "MW" -1,
    BatteryLasts "battery_seconds" "Battery lasts" "s" 1,
    FuelRegen "fuel_regen" "Fuel regen" "units/s" 1,
    Detection "ew_detection" "Detection range" "px" -1,
    Signature "ew_signature" "Signature range" "px" -1,
    Stealth "ew_stealth" "Stealth range" "px" -1,
}

impl Figure {
    pub(super) const COUNT: usize = TABLE.len();

    /// Every figure, in the order and under the headings of the tables that users see.
    #[rustfmt::skip]
    pub(crate) const GROUPS: [(&str, &[Self]); 7] = {
        use Figure::*;
        [
            ("Handling", &[Mass, EngineLimit, Thrust, Turn, Speed, SpeedMax, TimeMod]),
            ("Defence", &[EffectiveHealth, Armour, ArmourRegen, Absorb, Shield, ShieldRegen]),
            ("Visibility", &[Detection, Signature, Stealth]),
            ("Weapons", &[
                DamagePerSecond, ShieldDamage, ArmourDamage, Disable, BurstDamage, SustainedDamage, WeaponRange,
                WeaponEnergy, BatteryLasts,
            ]),
            ("Power", &[Energy, EnergyRegen, CpuMax, Cpu]),
            ("Stores", &[Crew, CargoCapacity, FuelMax, FuelRegen, FuelConsumption, Jumps, JumpDelay]),
            ("Price", &[PriceHull, PriceStock, PriceFitted]),
        ]
    };

    pub(crate) fn by_group() -> impl Iterator<Item = Self> {
        Self::GROUPS.iter().flat_map(|(_, group)| *group).copied()
    }

    /// Every figure.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        TABLE.iter().map(|row| row.0)
    }

    /// The figure's name in JSON and CSV.
    pub fn key(self) -> &'static str {
        self.quantity().key
    }

    /// The figure's name as it is shown to users.
    pub fn label(self) -> &'static str {
        self.quantity().label
    }

    pub(crate) fn quantity(self) -> Quantity {
        TABLE[self as usize].1
    }

    /// The figures that need a simulated [`Barrage`]. That is slow, so it is done only when one of them is first read.
    const OF_BARRAGE: [Self; 3] = [Self::BurstDamage, Self::SustainedDamage, Self::BatteryLasts];

    pub(crate) fn is_of_barrage(self) -> bool {
        Self::OF_BARRAGE.contains(&self)
    }

    /// `value` in this figure's displayed unit, rounded.
    pub(crate) fn show(self, value: f64) -> String {
        self.quantity().at(value).shown()
    }
}

/// One step in working out a figure.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Term {
    /// Such as `+ 25` or `× 1.1`.
    pub step: String,
    /// Whether the step subtracts an amount or a percentage.
    #[serde(skip)]
    pub subtracts: bool,
    pub what: String,
    #[serde(rename = "source", serialize_with = "as_text")]
    pub at: Option<Location>,
}

/// A reason that a ship cannot take off.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Fault {
    #[error("the outfit in {0} does not fit: {1}")]
    Misfit(SlotId, String),
    #[error("{0} is required and empty")]
    EmptySlot(SlotId),
    #[error("{}", match .0 {
        Figure::Cpu => "its outfits need more CPU than it has".to_owned(),
        figure => format!("its {} is below zero", figure.label().to_lowercase()),
    })]
    Negative(Figure),
    #[error("it has no {}", .0.label().to_lowercase())]
    Zero(Figure),
    #[error("it is too heavy for its engine to move it")]
    Overloaded,
    #[error("its `fuel_regen` is below zero")]
    Leaks,
    #[error("its `action_speed` stops its time")]
    Frozen,
}

/// All the figures of a fitted ship, indexed by [`Figure`]. It serialises to the JSON that `stats --json` prints.
/// The top speed is infinite if the data sets a drag of 0.
#[derive(Clone, Debug)]
pub struct Figures {
    pub(super) values: [f64; Figure::COUNT],
    pub(super) terms: [Vec<Term>; Figure::COUNT],
    /// Why each figure may differ in the game.
    pub(super) caveats: [Vec<String>; Figure::COUNT],
    pub(crate) faults: Vec<Fault>,
    pub(crate) modifiers: Modifiers,
    pub(crate) rules: Rules,
    /// Thrust, turn and speed before any penalty for mass.
    pub(crate) unladen: [f64; 3],
    /// Deceleration per unit of speed above `speed`, per second.
    pub(crate) drag: f64,
    pub(crate) weapons: Vec<WeaponGroup>,
    pub(super) barrage: OnceLock<BarrageFigures>,
    /// The tonnes of cargo that fitted in the hold.
    pub(crate) cargo: f64,
    /// The tonnes of hull and cores, which set the hull's heat capacity.
    pub(crate) core_mass: f64,
}

/// A barrage, and the value and terms that it gives each of [`Figure::OF_BARRAGE`].
#[derive(Clone, Debug)]
pub(super) struct BarrageFigures(Barrage, [(f64, Vec<Term>); 3]);

impl BarrageFigures {
    fn of(figures: &Figures) -> Self {
        let (barrage, groups) = (Barrage::of(figures), &figures.weapons);
        let damage = |period: Period| {
            let rates = || barrage.rates(groups, period, Blow::total);
            let term = |(group, rate): (&WeaponGroup, f64)| Term {
                subtracts: false,
                step: format!("+ {}", rounded(rate, 4)),
                what: format!("{}, from {} s to {} s of firing", group.label(), period.0, period.1),
                at: Some(group.outfit.name.at.clone()),
            };
            (rates().fold(0.0, |sum, rate| sum + rate), groups.iter().zip(rates()).map(term).collect())
        };
        let [energy, drain, regen] =
            [Figure::Energy, Figure::WeaponEnergy, Figure::EnergyRegen].map(|figure| figures.shown(figure));
        let battery = Term {
            subtracts: false,
            step: format!("→ {}", rounded(barrage.battery_lasts, 4)),
            what: format!("{energy} MJ, drained at up to {drain} MW and filled at up to {regen} MW"),
            at: None,
        };
        let lines = [damage(Barrage::BURST), damage(Barrage::SUSTAINED), (barrage.battery_lasts, vec![battery])];
        Self(barrage, lines)
    }
}

impl Index<Figure> for Figures {
    type Output = f64;

    fn index(&self, figure: Figure) -> &f64 {
        self.of_barrage(figure).map_or(&self.values[figure as usize], |(value, _)| value)
    }
}

impl Figures {
    fn of_barrage(&self, figure: Figure) -> Option<&(f64, Vec<Term>)> {
        let line = Figure::OF_BARRAGE.iter().position(|other| *other == figure)?;
        Some(&self.barrage.get_or_init(|| BarrageFigures::of(self)).1[line])
    }

    pub(crate) fn barrage(&self) -> &Barrage {
        &self.barrage.get_or_init(|| BarrageFigures::of(self)).0
    }

    /// Whether the ship's era has `figure`. One that it lacks reads as 0, and is `null` in JSON.
    pub fn has(&self, figure: Figure) -> bool {
        match figure {
            Figure::Detection | Figure::Signature => self.rules.tracking != Tracking::Radar,
            Figure::Stealth => matches!(self.rules.tracking, Tracking::SignatureDivided | Tracking::Signature),
            _ => true,
        }
    }

    /// The groups of [`Figure::GROUPS`], with only the figures that the ship's era has.
    pub(crate) fn groups(&self) -> impl Iterator<Item = (&'static str, Vec<Figure>)> {
        let own = |group: &[Figure]| Vec::from_iter(group.iter().copied().filter(|&figure| self.has(figure)));
        Figure::GROUPS.map(|(title, group)| (title, own(group))).into_iter().filter(|(_, group)| !group.is_empty())
    }

    /// Whether the game would let the ship take off.
    pub fn is_spaceworthy(&self) -> bool {
        self.faults.is_empty()
    }

    pub(crate) fn shown(&self, figure: Figure) -> String {
        figure.show(self[figure])
    }

    pub(crate) fn terms(&self, figure: Figure) -> &[Term] {
        self.of_barrage(figure).map_or(&self.terms[figure as usize], |(_, terms)| terms)
    }

    pub(crate) fn caveats(&self, figure: Figure) -> &[String] {
        &self.caveats[figure as usize]
    }

    pub(crate) fn measure(&self, figure: Figure) -> Measure {
        Measure { is_uncertain: !self.caveats(figure).is_empty(), ..figure.quantity().at(self[figure]) }
    }

    pub(crate) fn measures(&self) -> Measures {
        let weapon = |group: &WeaponGroup| WeaponMeasures {
            name: group.outfit.name.value.clone(),
            count: group.count,
            measures: group.measures(),
        };
        Measures {
            own: Figure::all().filter(|&figure| self.has(figure)).map(|figure| self.measure(figure)).collect(),
            weapons: self.weapons.iter().map(weapon).collect(),
        }
    }

    pub(crate) fn can_move(&self) -> bool {
        self.unladen.iter().all(|value| *value > 0.0)
    }
}

impl Serialize for Figures {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        for figure in Figure::all() {
            object.serialize_entry(figure.key(), &self.has(figure).then(|| JsonNumber(self[figure])))?;
        }
        // The tanks are full.
        object.serialize_entry("fuel", &JsonNumber(self[Figure::FuelMax]))?;
        object.serialize_entry("spaceworthy", &self.is_spaceworthy())?;
        let uncertain = Figure::all().filter(|figure| !self.caveats(*figure).is_empty());
        object.serialize_entry("uncertain", &uncertain.map(Figure::key).collect::<Vec<_>>())?;
        object.serialize_entry("weapons", &self.weapons)?;
        object.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn people_see_the_games_units_and_csv_keeps_the_files() {
        let measures = [(Figure::JumpDelay, 7500.0), (Figure::Absorb, 0.03), (Figure::TimeMod, 1.25)];
        let measures = measures.map(|(figure, value)| figure.quantity().at(value));
        assert_eq!(measures.map(|measure| measure.with_unit()), ["0.75 periods", "3%", "125%"]);
        assert_eq!(measures.map(|measure| measure.rounded()), ["7500", "0.03", "1.25"]);
        assert_eq!(Figure::JumpDelay.quantity().at(10_000.0).with_unit(), "1 period");
    }

    #[test]
    fn each_figure_is_under_one_heading() {
        let mut grouped: Vec<Figure> = Figure::by_group().collect();
        grouped.sort();
        assert_eq!(grouped, Figure::all().collect::<Vec<_>>());
    }
}
