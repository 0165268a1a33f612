//! The figures of a fitted ship, each with the terms that made it.

use std::ops::Index;

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::Modifiers;
use crate::{
    base::diagnostic::Location,
    data::naev::SlotId,
    model::measure::{Measure, Measures, Quantity, Tidy},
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

// The name in JSON, the name for people, the unit, and which direction is better.
figures! {
    Mass "mass" "Mass" "t" -1,
    EngineLimit "engine_limit" "Engine limit" "t" 1,
    Thrust "thrust" "Thrust" "px/s²" 1,
    Turn "turn" "Turn" "°/s" 1,
    Speed "speed" "Speed" "px/s" 1,
    SpeedMax "speed_max" "Top speed" "px/s" 1,
    Armour "armour" "Armour" "MJ" 1,
    ArmourRegen "armour_regen" "Armour regen" "MW" 1,
    Absorb "absorb" "Absorb" "" 1,
    Shield "shield" "Shield" "MJ" 1,
    ShieldRegen "shield_regen" "Shield regen" "MW" 1,
    Energy "energy" "Energy" "MJ" 1,
    EnergyRegen "energy_regen" "Energy regen" "MW" 1,
    CpuMax "cpu_max" "CPU" "" 1,
    Cpu "cpu" "CPU free" "" 1,
    Crew "crew" "Crew" "" 1,
    CargoCapacity "cargo_capacity" "Cargo" "t" 1,
    FuelMax "fuel_max" "Fuel" "" 1,
    FuelConsumption "fuel_consumption" "Fuel per jump" "" -1,
    Jumps "jumps" "Jumps" "" 1,
    JumpDelay "jump_delay" "Jump time" "s" -1,
    TimeMod "time_mod" "Time rate" "×" 0,
    PriceHull "price_hull" "Price, dry" "¤" -1,
    PriceStock "price_stock" "Price, stock" "¤" -1,
    PriceFitted "price_fitted" "Price, fitted" "¤" -1,
    DamagePerSecond "damage_per_second" "Damage" "MW" 1,
    WeaponRange "weapon_range" "Weapon range" "px" 1,
}

impl Figure {
    pub(super) const COUNT: usize = TABLE.len();

    /// Every figure, in the order that they are shown.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        TABLE.iter().map(|row| row.0)
    }

    /// Its name in JSON and CSV.
    pub fn key(self) -> &'static str {
        self.quantity().key
    }

    /// Its name for people.
    pub fn label(self) -> &'static str {
        self.quantity().label
    }

    pub(crate) fn quantity(self) -> Quantity {
        TABLE[self as usize].1
    }

    /// `value` rounded for people.
    pub(crate) fn show(self, value: f64) -> String {
        self.quantity().at(value).shown()
    }
}

/// One step in working out a figure.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Term {
    /// Such as `+ 25` or `× 1.1`.
    pub step: String,
    pub what: String,
    #[serde(rename = "source", serialize_with = "as_text")]
    pub at: Option<Location>,
}

fn as_text<S: Serializer>(at: &Option<Location>, serializer: S) -> Result<S::Ok, S::Error> {
    at.as_ref().map(Location::to_string).serialize(serializer)
}

/// A reason that a ship cannot take off.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fault {
    Misfit(SlotId, String),
    EmptySlot(SlotId),
    Negative(Figure),
    /// A figure that must be above zero is zero.
    Zero(Figure),
    Overloaded,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Misfit(slot, why) => write!(f, "the outfit in {slot} does not fit: {why}"),
            Self::EmptySlot(slot) => write!(f, "{slot} is required and empty"),
            Self::Zero(figure) => write!(f, "it has no {}", figure.label().to_lowercase()),
            Self::Overloaded => f.write_str("it is too heavy for its engine to move it"),
            Self::Negative(Figure::Cpu) => f.write_str("its outfits need more CPU than it has"),
            Self::Negative(figure) => write!(f, "its {} is below zero", figure.label().to_lowercase()),
        }
    }
}

/// All the figures of a fitted ship. Index it by [`Figure`]; it serialises as `stats --json` prints.
#[derive(Clone, Debug)]
pub struct Figures {
    pub(super) values: [f64; Figure::COUNT],
    pub(super) terms: [Vec<Term>; Figure::COUNT],
    /// Why each figure may differ in the game.
    pub(super) caveats: [Vec<String>; Figure::COUNT],
    pub(crate) faults: Vec<Fault>,
    pub(crate) modifiers: Modifiers,
    pub(crate) rules: crate::data::naev::Rules,
    /// Thrust, turn and speed before any penalty for mass.
    pub(crate) unladen: [f64; 3],
    /// Deceleration per unit of speed above `speed`, per second.
    pub(crate) drag: f64,
    /// The tonnes of cargo that fitted in the hold.
    pub(crate) cargo: f64,
    /// The tonnes of hull and cores, which soak up heat.
    pub(crate) core_mass: f64,
}

impl Index<Figure> for Figures {
    type Output = f64;

    fn index(&self, figure: Figure) -> &f64 {
        &self.values[figure as usize]
    }
}

impl Figures {
    /// Whether the game would let the ship take off.
    pub fn is_spaceworthy(&self) -> bool {
        self.faults.is_empty()
    }

    pub(crate) fn shown(&self, figure: Figure) -> String {
        figure.show(self[figure])
    }

    pub(crate) fn terms(&self, figure: Figure) -> &[Term] {
        &self.terms[figure as usize]
    }

    pub(crate) fn caveats(&self, figure: Figure) -> &[String] {
        &self.caveats[figure as usize]
    }

    pub(crate) fn measure(&self, figure: Figure) -> Measure {
        Measure { is_uncertain: !self.caveats(figure).is_empty(), ..figure.quantity().at(self[figure]) }
    }

    pub(crate) fn measures(&self) -> Measures {
        Measures(Figure::all().map(|figure| self.measure(figure)).collect())
    }

    pub(crate) fn can_move(&self) -> bool {
        self.unladen.iter().all(|value| *value > 0.0)
    }
}

impl Serialize for Figures {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        // The tanks are full, so `fuel` is `fuel_max`.
        for (key, value) in
            Figure::all().map(|figure| (figure.key(), self[figure])).chain([("fuel", self[Figure::FuelMax])])
        {
            object.serialize_entry(key, &Tidy(value))?;
        }
        object.serialize_entry("spaceworthy", &self.is_spaceworthy())?;
        object.end()
    }
}
