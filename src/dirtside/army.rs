//! Army lists, and their cost.

use std::sync::Arc;

use super::{Appraisal, RuleTable, Vehicle, vehicle::bounded};
use crate::{
    diagnostic::{At, Code, Diagnostic, Severity, did_you_mean, quoted},
    xml::Node,
};

const LARGEST_FIGURE: f64 = 1e6;

/// An `<import-army-list>`.
#[derive(Debug)]
pub(crate) struct Army {
    /// The file that holds its vehicles, from the folder of its own.
    pub href: Option<At<String>>,
    units: Vec<(String, Vec<Entry>)>,
}

#[derive(Debug)]
struct Entry {
    vehicle: At<String>,
    number: f64,
    cost: Option<f64>,
}

/// An army with every entry costed.
#[derive(Debug, Default)]
pub(crate) struct Muster {
    pub units: Vec<Unit>,
    /// Each design that it uses, once.
    pub vehicles: Vec<Arc<Vehicle>>,
    pub findings: Vec<Diagnostic>,
}

#[derive(Debug)]
pub(crate) struct Unit {
    pub name: String,
    /// A name, a number, and the points of one.
    pub elements: Vec<(String, f64, f64)>,
}

impl Unit {
    pub fn points(&self) -> f64 {
        self.elements.iter().map(|(_, number, each)| number * each).sum()
    }
}

impl Army {
    pub(super) fn read(list: Node) -> Self {
        let entry = |(_, node): (&str, Node)| {
            let figure = |name| node.attribute(name).map(|text| bounded(node, text, LARGEST_FIGURE).value);
            Entry {
                vehicle: node.allow_attributes(&["number", "cost"]).text(),
                number: figure("number").unwrap_or(1.0),
                cost: figure("cost"),
            }
        };
        let unit = |(_, node): (&str, Node)| {
            let name = node.attribute("name").map(|name| name.value).unwrap_or_default();
            (name, node.known_children(&["element"], &["element"]).into_iter().map(entry).collect())
        };
        Self {
            href: list.some_attribute("href"),
            units: list.known_children(&["unit"], &["unit"]).into_iter().map(unit).collect(),
        }
    }

    /// Costs the army from `designs`, taking the first of each name.
    pub fn muster(&self, designs: &[Arc<Vehicle>], table: &Arc<RuleTable>) -> Muster {
        let mut muster = Muster::default();
        for (name, entries) in &self.units {
            let elements = entries.iter().map(|entry| {
                let each = entry.cost.unwrap_or_else(|| muster.price(&entry.vehicle, designs, table));
                (entry.vehicle.value.clone(), entry.number, each)
            });
            let unit = Unit { name: name.clone(), elements: elements.collect() };
            muster.units.push(unit);
        }
        muster
    }
}

impl Muster {
    pub const COLUMNS: [&str; 3] = ["Unit", "Each", "Points"];

    pub fn points(&self) -> f64 {
        self.units.iter().map(Unit::points).sum()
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

    fn price(&mut self, name: &At<String>, designs: &[Arc<Vehicle>], table: &Arc<RuleTable>) -> f64 {
        let exact = designs.iter().find(|design| *design.name == **name);
        let Some(design) = exact.or_else(|| designs.iter().find(|design| design.name.eq_ignore_ascii_case(name)))
        else {
            let advice = did_you_mean(name, designs.iter().map(|design| design.name.as_str()));
            let finding =
                Diagnostic::new(Code::UnknownVehicle, &name.at, format!("no vehicle is named {}", quoted(name)));
            self.findings.push(finding.advise("give it a `cost`, as for infantry").help(advice));
            return 0.0;
        };
        if !self.vehicles.iter().any(|used| Arc::ptr_eq(used, design)) {
            self.vehicles.push(design.clone());
            if designs.iter().filter(|other| *other.name == *design.name).count() > 1 {
                let message = format!("more than one vehicle is named {}, and the first is costed", quoted(name));
                self.findings.push(Diagnostic::new(Code::DuplicateName, &name.at, message).graded(Severity::Warning));
            }
        }
        Appraisal::of(design, table).points()
    }
}
