//! Reads Dirtside vehicles, which may be anywhere in a Yagsbook document.

use super::Army;
use crate::base::{
    prelude::*,
    xml::{Node, Reader},
};

/// The XML namespace of statistics and army lists. The rest of a Yagsbook document uses it without `/dirtside`.
pub(crate) const DIRTSIDE: &str = "http://yagsbook.sourceforge.net/xml/dirtside";

/// A vehicle as its file describes it. Names such as `mobility` get their meaning from a rule table.
#[derive(Debug)]
pub(crate) struct Vehicle {
    pub name: At<String>,
    /// The place of the `<statistics>` element.
    pub at: Location,
    /// The name and text of each child of `<description>`.
    pub description: Vec<(String, String)>,
    pub image: Option<At<String>>,
    pub size: At<f64>,
    pub stealth: At<f64>,
    pub signature: f64,
    pub front: At<f64>,
    pub side: At<f64>,
    /// The armour's specials, `reactive` or `ablative`. The rules allow only one.
    pub specials: Vec<At<&'static str>>,
    pub mobility: Option<At<String>>,
    pub power: Option<At<String>>,
    pub firecon: Option<At<String>>,
    pub ecm: Option<At<String>>,
    pub weapons: Vec<Fitting>,
    pub items: Vec<Fitting>,
}

/// A `<weapon>` or an `<item>`.
#[derive(Debug)]
pub(crate) struct Fitting {
    pub name: At<String>,
    pub class: Option<At<f64>>,
    pub quality: Option<At<String>>,
    pub number: f64,
    pub turret: bool,
}

/// The vehicles and army lists in one file.
#[derive(Debug, Default)]
pub(crate) struct DirtsideFile {
    pub vehicles: Vec<Arc<Vehicle>>,
    pub armies: Vec<Arc<Army>>,
}

impl DirtsideFile {
    pub fn read(document: &Arc<Document>) -> (Self, Vec<Diagnostic>) {
        let reader = Reader::new(document);
        let mut dirtside = Self::default();
        dirtside.search(reader.root(), None, document);
        let root = reader.root();
        if dirtside.is_empty() {
            let message = "this file holds no ship, Dirtside vehicle or army list";
            let finding = Diagnostic::new(Code::Unreadable, &root.at_name(), message);
            root.report(finding.help(format!("a vehicle's `<statistics>` needs `xmlns=\"{DIRTSIDE}\"`")));
        }
        (dirtside, reader.finish())
    }

    /// The vehicle that an army means by `name`. That is the first with just that name, or else in any letter case.
    pub fn design(&self, name: &str) -> Option<&Arc<Vehicle>> {
        let exact = self.vehicles.iter().find(|design| *design.name == name);
        exact.or_else(|| self.vehicles.iter().find(|design| design.name.eq_ignore_ascii_case(name)))
    }

    pub fn is_empty(&self) -> bool {
        self.vehicles.is_empty() && self.armies.is_empty()
    }

    /// Collects the vehicles and armies under `node`. `vehicle` is the nearest `<vehicle>` around it.
    fn search<'a>(&mut self, node: Node<'a>, vehicle: Option<Node<'a>>, document: &Arc<Document>) {
        let namespace = node.element.namespace.as_deref();
        let is_ours = namespace == Some(DIRTSIDE);
        if node.element.is("statistics") && is_ours {
            self.vehicles.push(Arc::new(Vehicle::read(node, vehicle, document)));
        } else if node.element.is("import-army-list") && is_ours {
            self.armies.push(Arc::new(Army::read(node)));
        } else if node.element.is("statistics") || node.element.is("import-army-list") {
            // An element in another game's namespace is skipped quietly. With none of its own, it probably lacks ours
            // by mistake.
            if namespace.is_none() || namespace == DIRTSIDE.strip_suffix("/dirtside") {
                let message = "this is not in Dirtside's namespace, so it is skipped";
                let finding = Diagnostic::new(Code::Missing, &node.at_name(), message);
                node.report(finding.help(format!("add `xmlns=\"{DIRTSIDE}\"`")));
            }
        } else {
            let vehicle = Some(node).filter(|node| node.element.is("vehicle")).or(vehicle);
            for child in node.children() {
                self.search(child, vehicle, document);
            }
        }
    }
}

impl Vehicle {
    fn read(statistics: Node, vehicle: Option<Node>, document: &Arc<Document>) -> Self {
        statistics.known_children(
            &["size", "stealth", "signature", "armour", "mobility", "power", "elint", "weapons", "equipment"],
            &["weapons", "equipment"],
        );
        let zero = || At { value: 0.0, at: statistics.at_name() };
        let required = |name: &str, severity: Severity| {
            let child = statistics.child(name);
            if child.is_none() {
                let message = format!("this vehicle has no `<{name}>`");
                statistics.report(Diagnostic::new(Code::Missing, &statistics.at_name(), message).graded(severity));
            }
            child
        };
        let text_count = |node: Node| count(node, node.text());
        let armour =
            required("armour", Severity::Warning).map(|armour| armour.allow_attributes(&["front", "side", "rear"]));
        let front = armour.and_then(|armour| Some(count(armour, needed(armour, "front")?))).unwrap_or_else(zero);
        let size = required("size", Severity::Error).map_or_else(zero, text_count);
        let elint = statistics.child("elint").inspect(|elint| drop(elint.known_children(&["firecon", "ecm"], &[])));
        let quality = |name| needed(elint?.child(name)?.allow_attributes(&["quality"]), "quality");
        let kind = |name| needed(required(name, Severity::Error)?.allow_attributes(&["type"]), "type");
        let list = |list: &str, entry: &'static str, key: &'static str| {
            let entries = statistics
                .children()
                .filter(|node| node.element.is(list))
                .flat_map(|list| list.known_children(&[entry], &[entry]));
            entries.filter_map(|(_, node)| Fitting::read(node, key)).collect()
        };
        let description = vehicle.and_then(|vehicle| vehicle.child("description"));
        let image = description.and_then(|description| description.child("image"));
        let file_name =
            || Path::new(&document.source.origin.display).file_stem().unwrap_or_default().display().to_string();
        Self {
            name: vehicle
                .and_then(|vehicle| vehicle.some_attribute("name"))
                .unwrap_or_else(|| At { value: file_name(), at: statistics.at_name() }),
            at: statistics.at_whole(),
            description: description
                .iter()
                .flat_map(|all| all.children())
                .filter(|part| !part.element.is("image"))
                .map(|part| (part.name().to_lowercase(), prose(part)))
                .collect(),
            image: image
                .and_then(|image| image.some_attribute("src").or(image.some_attribute("href")).or(image.some_text())),
            stealth: required("stealth", Severity::Warning).map_or_else(zero, text_count),
            signature: statistics.child("signature").map_or(size.value, |signature| text_count(signature).value),
            side: armour
                .and_then(|armour| Some(count(armour, armour.attribute("side")?)))
                .unwrap_or_else(|| At { value: (front.value - 1.0).max(0.0), at: front.at.clone() }),
            specials: armour
                .iter()
                .flat_map(|armour| armour.known_children(&["reactive", "ablative"], &[]))
                .map(|(value, node)| At { value, at: node.at_name() })
                .collect(),
            mobility: kind("mobility"),
            power: kind("power"),
            firecon: quality("firecon"),
            ecm: quality("ecm"),
            weapons: list("weapons", "weapon", "type"),
            items: list("equipment", "item", "name"),
            size,
            front,
        }
    }

    /// Whether both are readings of the same place in the same file.
    pub fn is(&self, other: &Self) -> bool {
        self.at.origin().disk == other.at.origin().disk && self.at.span == other.at.span && *self.name == *other.name
    }

    pub fn described(&self, part: &str) -> Option<&str> {
        self.description.iter().find(|(name, _)| name == part).map(|(_, text)| text.as_str())
    }
}

impl Fitting {
    fn read(node: Node, key: &'static str) -> Option<Self> {
        node.allow_attributes(&[key, "class", "number", "quality"]);
        Some(Self {
            name: needed(node, key)?,
            class: node.attribute("class").map(|class| count(node, class)),
            quality: node.some_attribute("quality"),
            number: node.attribute("number").map_or(1.0, |number| count(node, number).value),
            turret: !node.known_children(&["turret"], &[]).is_empty(),
        })
    }
}

/// The value of a required attribute. Its absence is reported as an error.
fn needed(node: Node, attribute: &str) -> Option<At<String>> {
    let value = node.some_attribute(attribute);
    if value.is_none() {
        let message = format!("`<{}>` needs a `{attribute}`", node.name());
        node.report(Diagnostic::new(Code::Missing, &node.at_name(), message).graded(Severity::Error));
    }
    value
}

/// A whole number that is neither negative nor absurd.
fn count(node: Node, text: At<String>) -> At<f64> {
    bounded(node, text, limits::SLOTS as f64)
}

/// A whole number from 0 to `most`. One outside that range is reported and clamped.
pub(super) fn bounded(node: Node, text: At<String>, most: f64) -> At<f64> {
    let number = node.to_number(text, true);
    if !(0.0..=most).contains(&number.value) {
        node.report(Diagnostic::new(Code::OutOfRange, &number.at, format!("{} is not from 0 to {most}", number.value)));
    }
    At { value: number.value.clamp(0.0, most), ..number }
}

/// The words of an element and of the paragraphs inside it.
fn prose(node: Node) -> String {
    let pieces: Vec<String> = std::iter::once(node.element.text.clone()).chain(node.children().map(prose)).collect();
    pieces.join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
}
