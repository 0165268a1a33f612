//! A ship's file.

use std::{collections::BTreeMap, sync::Arc};

use super::{Field, Script, SlotId, SlotKind, Stat, Value, slot::Slot, stat::StatTerm};
use crate::base::{
    diagnostic::{At, Code, Diagnostic, Location},
    limits,
    xml::{Document, Node},
};

/// A hull, with whatever it inherits already applied if it came from [`super::Definitions`].
#[derive(Clone, Debug)]
pub(crate) struct Ship {
    pub name: At<String>,
    pub parent: Option<At<String>>,
    /// Its own file.
    pub document: Arc<Document>,
    pub info: Info,
    pub art: Art,
    pub numbers: BTreeMap<Hull, At<f64>>,
    /// Whether its acceleration is written under the older name, `thrust`.
    pub says_thrust: bool,
    pub slots: Vec<Slot>,
    pub intrinsics: Vec<At<String>>,
    pub emitters: Vec<Emitter>,
    pub stats: Vec<StatTerm>,
    pub tags: Vec<String>,
    /// `noplayer`, `noescort` and `unique`.
    pub flags: Vec<&'static str>,
}

/// The parts of a ship that are words.
#[derive(Clone, Debug, Default)]
pub(crate) struct Info {
    pub display: Option<At<String>>,
    pub base_type: Option<At<String>>,
    pub class: Option<At<String>>,
    pub class_display: Option<At<String>>,
    pub gui: Option<At<String>>,
    pub sound: Option<At<String>>,
    pub sound_pitch: Option<At<f64>>,
    pub fabricator: Option<At<String>>,
    pub description: Option<At<String>>,
    pub desc_extra: Option<At<String>>,
    pub faction: Option<At<String>>,
    pub licence: Option<At<String>>,
    pub cond: Option<At<String>>,
    pub condstr: Option<At<String>>,
    pub script: Option<Script>,
}

/// What a ship says about its pictures.
#[derive(Clone, Debug, Default)]
pub(crate) struct Art {
    pub gfx: Option<At<String>>,
    pub grid: Grid,
    pub size: Option<At<f64>>,
    pub no_engine: bool,
    pub polygon: Option<At<String>>,
    pub extension: Option<At<String>>,
    /// The model's folder, where that is not the base type.
    pub model_folder: Option<At<String>>,
    /// The `comm` attribute.
    pub comm: Option<At<String>>,
    /// Paths under `gfx/` that replace the look-up rule.
    pub gfx_space: Option<At<String>>,
    pub gfx_engine: Option<At<String>>,
    pub gfx_comm: Option<At<String>>,
}

/// The columns and rows of a sprite sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    pub columns: u32,
    pub rows: u32,
}

impl Default for Grid {
    fn default() -> Self {
        Self { columns: 8, rows: 8 }
    }
}

impl Grid {
    pub fn frames(self) -> u32 {
        self.columns * self.rows
    }

    pub(super) fn read(node: Node, default: Self) -> Self {
        let count = |name, default| match node.whole_attribute(name) {
            Some(count) if count.value >= 1.0 => count.value.min(f64::from(limits::FRAMES + 1)) as u32,
            Some(count) => {
                node.report(Diagnostic::new(Code::OutOfRange, &count.at, format!("`{name}` must be at least 1")));
                default
            }
            None => default,
        };
        let grid = Self { columns: count("sx", default.columns), rows: count("sy", default.rows) };
        if grid.frames() <= limits::FRAMES {
            return grid;
        }
        node.report(Diagnostic::new(Code::OverLimit, &node.at_name(), format!("more than {} frames", limits::FRAMES)));
        default
    }
}

/// A place on a hull with its nose to the right, in pixels: forward, to port, and up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
    pub h: f64,
}

impl Point {
    pub(super) fn read(node: Node) -> Self {
        let axis = |name| node.number_attribute(name).map_or(0.0, |number| number.value);
        Self { x: axis("x"), y: axis("y"), h: axis("h") }
    }
}

/// A `trail_generator`.
#[derive(Clone, Debug)]
pub(crate) struct Emitter {
    pub trail: At<String>,
    pub point: Point,
    pub under: Option<bool>,
    pub over: bool,
    /// The whole element.
    pub at: Location,
}

impl Emitter {
    /// The trail of an emitter that names none.
    pub const DEFAULT_TRAIL: &str = "default";

    pub(super) fn read(node: Node) -> Self {
        Self {
            trail: node.some_text().unwrap_or_else(|| At { value: Self::DEFAULT_TRAIL.to_owned(), at: node.at_name() }),
            point: Point::read(node),
            under: node.flag_attribute("always_under"),
            over: node.flag_attribute("always_over").unwrap_or(false),
            at: node.at_whole(),
        }
    }
}

macro_rules! hull_numbers {
    ($($variant:ident $group:literal $name:literal,)*) => {
        /// A number of the bare hull.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Hull { $($variant,)* }

        const HULL: &[(Hull, &str, &str)] = &[$((Hull::$variant, $group, $name)),*];
    };
}

// The element that holds each, and its name.
hull_numbers! {
    Price "" "price",
    Points "" "points",
    Rarity "" "rarity",
    TimeMod "" "time_mod",
    Crew "characteristics" "crew",
    Mass "characteristics" "mass",
    Cpu "characteristics" "cpu",
    Fuel "characteristics" "fuel",
    FuelConsumption "characteristics" "fuel_consumption",
    Cargo "characteristics" "cargo",
    Armour "health" "armour",
    ArmourRegen "health" "armour_regen",
    Shield "health" "shield",
    ShieldRegen "health" "shield_regen",
    Energy "health" "energy",
    EnergyRegen "health" "energy_regen",
    Absorb "health" "absorb",
    Accel "movement" "accel",
    Turn "movement" "turn",
    Speed "movement" "speed",
}

impl Hull {
    pub fn all() -> impl Iterator<Item = Self> {
        HULL.iter().map(|row| row.0)
    }

    /// The element that holds it, unless it is a child of `<ship>` itself.
    pub fn group(self) -> Option<&'static str> {
        Some(HULL[self as usize].1).filter(|group| !group.is_empty())
    }

    pub fn name(self) -> &'static str {
        HULL[self as usize].2
    }

    pub fn is_whole(self) -> bool {
        matches!(Field::of_hull(self).value, Value::Whole)
    }

    fn named(name: &str) -> Option<Self> {
        Self::all().find(|number| number.name() == name).or((name == "thrust").then_some(Self::Accel))
    }
}

impl Ship {
    /// A hull with nothing but a name.
    fn bare(name: At<String>, document: Arc<Document>) -> Self {
        Self {
            name,
            parent: None,
            document,
            info: Info::default(),
            art: Art::default(),
            numbers: BTreeMap::new(),
            says_thrust: false,
            slots: Vec::new(),
            intrinsics: Vec::new(),
            emitters: Vec::new(),
            stats: Vec::new(),
            tags: Vec::new(),
            flags: Vec::new(),
        }
    }

    pub(super) fn read(root: Node, name: At<String>, document: Arc<Document>) -> Self {
        let parent = root.some_attribute("inherits");
        let mut ship = Self { parent, ..Self::bare(name, document) };
        ship.apply(root);
        ship
    }

    /// `child` as it is once it has inherited from this ship. `root` is the child's own element.
    pub(super) fn bequeath(&self, child: &Self, root: Node) -> Self {
        let name = child.name.clone();
        let parent = child.parent.clone();
        let document = child.document.clone();
        let mut heir = Self { name, parent, document, emitters: Vec::new(), ..self.clone() };

        heir.apply(root);
        heir
    }

    pub fn number(&self, number: Hull) -> f64 {
        self.numbers.get(&number).map_or(if number == Hull::TimeMod { 1.0 } else { 0.0 }, |found| found.value)
    }

    pub fn class(&self) -> &str {
        self.info.class.as_ref().map_or("", |class| class.as_str())
    }

    /// The flag is a tag in plugins that are written for several eras.
    pub fn is_for_no_player(&self) -> bool {
        self.flags.contains(&"noplayer") || self.tags.iter().any(|tag| tag == "noplayer")
    }

    /// Whether it is meant to stay where it is put, as a station or a buoy is.
    pub fn is_moored(&self) -> bool {
        let is_station =
            [&self.info.class, &self.info.class_display].into_iter().flatten().any(|class| **class == "Station");
        let says_so = [Hull::Accel, Hull::Speed]
            .iter()
            .all(|number| self.numbers.get(number).is_some_and(|given| given.value == 0.0));
        let has_engine_slot =
            self.slots.iter().any(|slot| slot.prop.as_ref().is_some_and(|prop| prop.contains("engine")));
        let is_driven =
            self.number(Hull::Speed) > 0.0 || self.stats.iter().any(|term| term.spelling.stat == Some(Stat::Speed));
        is_station || (!has_engine_slot && !is_driven && (says_so || self.is_for_no_player()))
    }

    pub fn base_type(&self) -> &str {
        self.info.base_type.as_ref().unwrap_or(&self.name)
    }

    /// The folder in which the game looks for its model.
    pub fn model_folder(&self) -> String {
        format!("gfx/ship3d/{}", self.art.model_folder.as_ref().map_or(self.base_type(), |folder| folder))
    }

    pub fn weapon_slots(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| slot.id.kind == SlotKind::Weapon)
    }

    /// This ship, its parent, and so on while `ships` has them. A cycle makes it endless.
    pub fn ancestry<'a>(&'a self, ships: &'a BTreeMap<String, Arc<Self>>) -> impl Iterator<Item = &'a Self> {
        std::iter::successors(Some(self), |heir| ships.get(heir.parent.as_ref()?.as_str()).map(AsRef::as_ref))
    }

    /// Whether `at` is in this ship's own file, rather than a parent's.
    pub fn owns(&self, at: &Location) -> bool {
        Arc::ptr_eq(&at.source, &self.document.source)
    }

    fn apply(&mut self, root: Node) {
        if root.child("intrinsics").is_some() {
            self.intrinsics.clear();
        }
        for node in root.children() {
            let named = |name: &'static str| node.children().filter(move |child| child.element.is(name));
            match node.name().to_ascii_lowercase().as_str() {
                group @ ("movement" | "health" | "characteristics") => {
                    node.children().for_each(|child| self.read_number(Some(group), child));
                }
                "slots" => self.read_slots(node),
                "intrinsics" => named("intrinsic").for_each(|child| self.add_intrinsic(child)),
                "trail_generator" if has_room(self.emitters.len(), node) => self.emitters.push(Emitter::read(node)),
                "stats" => self.stats = StatTerm::read_all(node),
                "tags" => self.tags = named("tag").map(|tag| tag.text().value).collect(),
                "flags" => {
                    self.flags
                        .extend(["noplayer", "noescort", "unique"].iter().filter(|flag| node.child(flag).is_some()));
                }
                name => self.read_value(name, node),
            }
        }
    }

    /// Reads an element that holds only text.
    fn read_value(&mut self, name: &str, node: Node) {
        let info = &mut self.info;
        let art = &mut self.art;
        match name {
            "gfx" => {
                *art = Art {
                    gfx: node.some_text(),
                    grid: Grid::read(node, Grid::default()),
                    size: node.number_attribute("size"),
                    no_engine: node.flag_attribute("noengine").unwrap_or(false),
                    polygon: node.some_attribute("polygon"),
                    extension: node.some_attribute("extension"),
                    comm: node.some_attribute("comm"),
                    ..std::mem::take(art)
                };
            }
            "gfx_space" => {
                art.gfx_space = node.some_text();
                art.grid = Grid::read(node, Grid::default());
            }
            "gfx_engine" => art.gfx_engine = node.some_text(),
            "gfx_comm" => art.gfx_comm = node.some_text(),
            "base_type" => {
                info.base_type = node.some_text();
                art.model_folder = node.some_attribute("path");
            }
            "class" => {
                info.class = node.some_text();
                info.class_display = node.some_attribute("display");
            }
            "sound" => {
                info.sound = node.some_text();
                info.sound_pitch = node.number_attribute("pitch");
            }
            "display" => info.display = node.some_text(),
            "gui" => info.gui = node.some_text(),
            "license" | "licence" => info.licence = node.some_text(),
            "cond" => info.cond = node.some_text(),
            "condstr" => info.condstr = node.some_text(),
            "faction" => info.faction = node.some_text(),
            "fabricator" => info.fabricator = node.some_text(),
            "description" => info.description = node.some_text(),
            "desc_extra" => info.desc_extra = node.some_text(),
            "lua" => info.script = node.some_text().map(Script::ShipFile),
            _ => self.read_number(None, node),
        }
    }

    fn read_number(&mut self, group: Option<&str>, node: Node) {
        if let Some(number) = Hull::named(&node.name().to_ascii_lowercase()).filter(|number| number.group() == group) {
            self.numbers.insert(number, node.to_number(node.text(), number.is_whole()));
            if number == Hull::Accel {
                self.says_thrust = node.element.is("thrust");
            }
        }
    }

    fn read_slots(&mut self, slots: Node) {
        self.slots.clear();
        for node in slots.children() {
            match SlotKind::named(node.name()) {
                Some(kind) if has_room(self.slots.len(), node) => {
                    let index = self.slots.iter().filter(|slot| slot.id.kind == kind).count();
                    self.slots.push(Slot::read(node, SlotId { kind, index }));
                }
                Some(_) => break,
                None if node.element.is("intrinsic") => self.add_intrinsic(node),
                None => {}
            }
        }
        self.slots.sort_by_key(|slot| slot.id);
    }

    fn add_intrinsic(&mut self, node: Node) {
        let count = node.whole_attribute("count").map_or(1, |count| count.value as usize);
        for _ in 0..count {
            if !has_room(self.intrinsics.len(), node) {
                break;
            }
            self.intrinsics.push(node.text());
        }
    }
}

fn has_room(count: usize, node: Node) -> bool {
    if count >= limits::SLOTS {
        node.report(Diagnostic::new(
            Code::OverLimit,
            &node.at_name(),
            format!("more than {} of these on one ship", limits::SLOTS),
        ));
    }
    count < limits::SLOTS
}
