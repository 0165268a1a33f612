//! The reasons for which the game would not let a ship take off.

use super::{Fault, Figure, Figures, Fitted, FittedSlot};
use crate::data::naev::{NeedsPower, Stat};

/// The figures that may not be negative in any era.
#[rustfmt::skip]
const VITAL: [Figure; 13] = [
    Figure::Cpu, Figure::Thrust, Figure::Turn, Figure::Speed, Figure::Armour, Figure::ArmourRegen, Figure::Shield,
    Figure::ShieldRegen, Figure::Energy, Figure::EnergyRegen, Figure::FuelMax, Figure::FuelConsumption,
    Figure::CargoCapacity,
];

impl Fitted {
    /// Why a ship with these `figures` cannot take off, leaving out what missing data or a failed script may explain.
    pub fn sure_faults(&self, figures: &Figures) -> Vec<String> {
        let is_sure = |fault: &&Fault| match fault {
            Fault::Misfit(..) | Fault::Leaks | Fault::Frozen => true,
            Fault::EmptySlot(id) => self.slot(*id).is_some_and(|slot| slot.wanted.is_none()),
            Fault::Negative(figure) | Fault::Zero(figure) => figures.caveats(*figure).is_empty(),
            Fault::Overloaded => {
                [Figure::Mass, Figure::EngineLimit].into_iter().all(|figure| figures.caveats(figure).is_empty())
            }
        };
        figures.faults.iter().filter(is_sure).map(Fault::to_string).collect()
    }

    pub(super) fn faults(&self, figures: &Figures) -> Vec<Fault> {
        let rules = &self.rules;
        let of_slot = |slot: &FittedSlot| match &slot.outfit {
            Some(outfit) if rules.misfit_grounds && !slot.is_locked() => {
                slot.misfit(outfit).map(|why| Fault::Misfit(slot.id(), why))
            }
            None if slot.is_required() => Some(Fault::EmptySlot(slot.id())),
            _ => None,
        };
        let needs_power = match rules.needs_power {
            NeedsPower::Never => false,
            NeedsPower::WithBattery => figures[Figure::Energy] > 0.0,
            NeedsPower::Always => true,
        };
        let vital = VITAL.into_iter().chain(rules.needs_crew.then_some(Figure::Crew));
        let needed = [needs_power.then_some(Figure::EnergyRegen), rules.needs_armour.then_some(Figure::Armour)];
        let agility = rules.overload_factor(figures[Figure::Mass], figures[Figure::EngineLimit]);

        let mut faults: Vec<Fault> = self.slots.iter().filter_map(of_slot).collect();
        faults.extend(vital.filter(|&figure| figures[figure] < 0.0).map(Fault::Negative));
        faults.extend(needed.into_iter().flatten().filter(|&figure| figures[figure] == 0.0).map(Fault::Zero));
        faults.extend((agility < rules.least_agility).then_some(Fault::Overloaded));
        faults.extend((rules.leak_grounds && figures[Figure::FuelRegen] < 0.0).then_some(Fault::Leaks));
        faults.extend((rules.needs_time && figures.modifiers[Stat::TimeSpeedup] <= 0.0).then_some(Fault::Frozen));
        faults
    }
}
