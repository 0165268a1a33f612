//! Which of a fitted ship's figures may differ in the game, and why.

use super::{Figure, Figure::*, Figures, Fitted, FittedSlot, Place, ScriptReport, modifiers::Contribution};
use crate::data::prelude::*;

/// The figures that an engine core can change. The next three lists are for a systems core, a hull core and a weapon.
const OF_ENGINE: &[Figure] = &[Mass, EngineLimit, Thrust, Turn, Speed, SpeedMax, FuelMax, Jumps, EnergyRegen];
#[rustfmt::skip]
const OF_SYSTEMS: &[Figure] = &[
    Mass, CpuMax, Cpu, Energy, EnergyRegen, Shield, ShieldRegen, EffectiveHealth, BurstDamage, SustainedDamage,
    BatteryLasts,
];
const OF_HULL: &[Figure] = &[Mass, Armour, ArmourRegen, Absorb, CargoCapacity, EffectiveHealth];
#[rustfmt::skip]
const OF_WEAPON: &[Figure] = &[
    Mass, Cpu, DamagePerSecond, ShieldDamage, ArmourDamage, Disable, BurstDamage, SustainedDamage, WeaponRange,
    WeaponEnergy, BatteryLasts,
];
/// The figures in [`OF_WEAPON`] that come from firing, which is all but mass and CPU.
const OF_FIRING: &[Figure] = OF_WEAPON.split_at(2).1;

/// A list of figures, and a reason for which they may differ in the game.
pub(crate) type Caveat = (Vec<Figure>, String);

/// The figures that whatever is in `slot` could change. With no slot, it could be any outfit.
fn figures_affected_by(slot: Option<&FittedSlot>) -> Vec<Figure> {
    let prop = slot.and_then(FittedSlot::prop).unwrap_or_default().to_lowercase();
    match slot {
        _ if prop.contains("engine") => OF_ENGINE.to_vec(),
        _ if prop.contains("systems") => OF_SYSTEMS.to_vec(),
        _ if prop.contains("hull") => OF_HULL.to_vec(),
        Some(slot) if slot.id().kind == SlotKind::Weapon => OF_WEAPON.to_vec(),
        _ => [OF_ENGINE, OF_SYSTEMS, OF_HULL, OF_WEAPON].concat(),
    }
}

impl Fitted {
    /// Gives each of `figures` the reasons that it may differ in the game. `contributions` are the stats that made
    /// them.
    pub(super) fn add_caveats(&self, figures: &mut Figures, contributions: Vec<Contribution>) {
        let mut caveats = self.of_missing_outfits();
        caveats.extend(self.of_scripts());
        caveats.extend(self.of_skipped_names(figures, contributions));
        caveats.extend(self.of_weapons());
        for figure in Figure::all() {
            figures.caveats[figure as usize] =
                caveats.iter().filter(|(affected, _)| affected.contains(&figure)).map(|(_, why)| why.clone()).collect();
        }
    }

    fn of_missing_outfits(&self) -> Vec<Caveat> {
        let of_slot = |slot: &FittedSlot| {
            let why =
                if slot.is_unreadable { "whose file cannot be read" } else { "which is missing or not built yet" };
            let is_stock = slot.stock.is_none() && slot.slot.stock.is_some();
            let prices = is_stock.then_some(PriceStock).into_iter().chain([PriceFitted]);
            let affected = figures_affected_by(Some(slot)).into_iter().chain(prices).collect();
            Some((affected, format!("leaves out {}, {why}", quoted(slot.missing()?))))
        };
        let lacks_intrinsic = self.intrinsics.len() - self.scripts.granted < self.ship.intrinsics.len();
        let of_intrinsic =
            lacks_intrinsic.then(|| (figures_affected_by(None), "an intrinsic outfit is missing".to_owned()));
        self.slots.iter().filter_map(of_slot).chain(of_intrinsic).collect()
    }

    fn of_scripts(&self) -> Vec<Caveat> {
        let of_failure = |(place, doubt): &(Place, String)| {
            (figures_affected_by(if let Place::Slot(id) = place { self.slot(*id) } else { None }), doubt.clone())
        };
        let ScriptReport { doubts, second_init, .. } = &*self.scripts;
        doubts.iter().map(of_failure).chain(second_init.clone()).collect()
    }

    /// Shakedown reads the stat names of every era, so that a ship flies as its author meant. The game skips names from
    /// other eras, so the figures that they change get a caveat.
    fn of_skipped_names(&self, figures: &Figures, mut contributions: Vec<Contribution>) -> Option<Caveat> {
        let (era, ship) = (self.rules.era, &self.ship);
        let skipped = contributions.extract_if(.., |term| term.skipped_by(era).is_some());
        let mut names: BTreeSet<&str> = skipped.filter_map(|term| term.skipped_by(era)).collect();
        let mut affected =
            if names.is_empty() { Vec::new() } else { figures.differences(&self.add_up(&contributions)) };

        let accel = ship.numbers.get(&Hull::Accel).filter(|accel| accel.value != 0.0 && !accel.at.origin().built_in);
        let written = if ship.says_thrust { "thrust" } else { "accel" };
        if accel.is_some() && Stat::Accel.name_in(era).unwrap_or("thrust") != written {
            names.insert(written);
            affected.extend([Thrust, SpeedMax]);
        }
        let ignores_parent = !Field::of_ship(&["@inherits"]).eras.contains(era) && !ship.name.at.origin().built_in;
        if ship.parent.is_some() && ignores_parent {
            names.insert("inherits");
            affected.extend(Figure::all());
        }
        let names: Vec<String> = names.into_iter().map(quoted).collect();
        (!names.is_empty())
            .then(|| (affected, format!("counts {}, which {} does not read", names.join(", "), era.game())))
    }

    fn of_weapons(&self) -> Vec<Caveat> {
        let mut caveats = Vec::new();
        for (weapon, outfit) in self.weapons() {
            let name = || quoted(&outfit.name);
            let negative = weapon.negative.iter().chain(&weapon.round.negative);
            caveats.extend(negative.map(|field| format!("takes the negative `{field}` of {} as 0", name())));
        }
        caveats.sort_unstable();
        caveats.dedup();
        caveats.into_iter().map(|why| (OF_FIRING.to_vec(), why)).collect()
    }
}

impl Figures {
    /// The figures that differ in `other` once they are rounded for display.
    pub(crate) fn differences(&self, other: &Self) -> Vec<Figure> {
        let plain = Figure::all().filter(|figure| !figure.is_of_barrage());
        let mut changed: Vec<Figure> = plain.filter(|&figure| self.shown(figure) != other.shown(figure)).collect();
        // Simulating a barrage is slow, so its figures are taken to change whenever one of its inputs does.
        let feeds_barrage = |figure| OF_FIRING.contains(figure) || [Energy, EnergyRegen].contains(figure);
        if !self.weapons.is_empty() && changed.iter().any(feeds_barrage) {
            changed.extend(Figure::all().filter(|figure| figure.is_of_barrage()));
        }
        changed
    }
}
