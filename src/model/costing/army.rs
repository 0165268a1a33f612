//! The cost of an army list, whose vehicles may be in another file.

use super::{Appraisal, total};
use crate::data::{
    dirtside::{Army, DirtsideFile, RuleTable},
    prelude::*,
};

#[derive(Debug, Default)]
pub(crate) struct CostedArmy {
    pub name: String,
    pub units: Vec<Unit>,
    /// Each design that the army uses, listed once.
    pub vehicles: Vec<Appraisal>,
    /// The list's own mistakes, and those of the designs that it uses.
    pub findings: Vec<Diagnostic>,
}

#[derive(Debug)]
pub(crate) struct Unit {
    pub name: String,
    /// For each entry, its name, how many there are, and the points for one.
    pub elements: Vec<(String, f64, f64)>,
}

impl Unit {
    pub fn points(&self) -> f64 {
        total(self.elements.iter().map(|(_, number, each)| number * each))
    }
}

impl CostedArmy {
    pub const COLUMNS: [&str; 3] = ["Unit", "Each", "Points"];

    /// Costs `army`, which is in the file `home`. Of two designs with one name it takes the first.
    pub fn of(catalogue: &Catalogue, army: &Army, home: &Arc<DataFile>) -> Self {
        let mut costed = Self { name: army.title(&home.dirtside), ..Self::default() };
        let file = catalogue.designs_for(army, home).map_err(|problem| costed.findings.push(problem)).ok();
        let none = DirtsideFile::default();
        let designs = file.as_ref().map_or(&none, |file| &file.dirtside);
        for (name, entries) in &army.units {
            let elements = entries.iter().map(|entry| {
                let each =
                    entry.cost.unwrap_or_else(|| costed.price(&entry.vehicle, designs, &catalogue.choices.table));
                (entry.vehicle.value.clone(), entry.number, each)
            });
            let unit = Unit { name: name.clone(), elements: elements.collect() };
            costed.units.push(unit);
        }
        for (design, file) in costed.vehicles.iter().zip(file.iter().cycle()) {
            costed.findings.extend(file.findings_on(&design.vehicle).chain(&design.findings).cloned());
        }
        costed
    }

    pub fn points(&self) -> f64 {
        total(self.units.iter().map(Unit::points))
    }

    /// Each unit and then its elements, under [`Self::COLUMNS`], ending with the total.
    pub fn rows(&self) -> Vec<[String; 3]> {
        let mut rows = Vec::new();
        for unit in &self.units {
            rows.push([unit.name.clone(), String::new(), unit.points().to_string()]);
            rows.extend(unit.elements.iter().map(|(name, number, each)| {
                [format!("\u{a0}\u{a0}{number} × {name}"), each.to_string(), String::new()]
            }));
        }
        rows.push(["Total".to_owned(), String::new(), self.points().to_string()]);
        rows
    }

    /// The points for one of the vehicle `name`. Each design is costed, and reported on, only the first time.
    fn price(&mut self, name: &At<String>, file: &DirtsideFile, table: &Arc<RuleTable>) -> f64 {
        let designs = &file.vehicles;
        let Some(design) = file.design(name) else {
            let advice = did_you_mean(name, designs.iter().map(|design| design.name.as_str()));
            let finding =
                Diagnostic::new(Code::UnknownVehicle, &name.at, format!("no vehicle is named {}", quoted(name)));
            self.findings.push(finding.help("give it a `cost`, as for infantry").help_if_any(advice));
            return 0.0;
        };
        if let Some(known) = self.vehicles.iter().find(|known| Arc::ptr_eq(&known.vehicle, design)) {
            return known.points();
        }
        if designs.iter().filter(|other| *other.name == *design.name).count() > 1 {
            let message = format!("more than one vehicle is named {}, and the first is costed", quoted(name));
            self.findings.push(Diagnostic::new(Code::DuplicateName, &name.at, message).graded(Severity::Warning));
        }
        self.vehicles.push_mut(Appraisal::of(design, table)).points()
    }
}
