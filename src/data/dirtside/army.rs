//! Reads Dirtside army lists.

use super::{DirtsideFile, vehicle::bounded};
use crate::base::{prelude::*, xml::Node};

/// An `<import-army-list>`.
#[derive(Debug)]
pub(crate) struct Army {
    pub at: Location,
    /// The `name` attribute, which is Shakedown's own.
    pub name: Option<String>,
    /// The file that holds the army's vehicles, relative to the folder of the army's own file.
    pub href: Option<At<String>>,
    /// Each unit's name and elements.
    pub units: Vec<(String, Vec<Entry>)>,
}

/// An `<element>` of a unit.
#[derive(Debug)]
pub(crate) struct Entry {
    pub vehicle: At<String>,
    pub number: f64,
    /// The points for each, given for infantry and anything else that has no design.
    pub cost: Option<f64>,
}

impl Army {
    /// Its name, or else that of its `file`, with a number if it is not the first army there.
    pub fn title(&self, file: &DirtsideFile) -> String {
        self.name.clone().unwrap_or_else(|| {
            let stem = Path::new(&self.at.origin().display).file_stem().unwrap_or_default();
            let mut stem = stem.to_string_lossy().replace('_', " ");
            stem.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
            match file.armies.iter().position(|other| other.at.span == self.at.span) {
                Some(index @ 1..) => format!("{stem} {}", index + 1),
                _ => stem,
            }
        })
    }

    pub(super) fn read(list: Node) -> Self {
        let entry = |(_, node): (&str, Node)| {
            let figure = |name| node.attribute(name).map(|text| bounded(node, text, limits::DIRTSIDE_NUMBER).value);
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
            at: list.at_whole(),
            name: list.attribute("name").map(|name| name.value.trim().to_owned()).filter(|name| !name.is_empty()),
            href: list.some_attribute("href"),
            units: list.known_children(&["unit"], &["unit"]).into_iter().map(unit).collect(),
        }
    }
}
