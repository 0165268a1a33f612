//! A ship's file.

use std::{collections::BTreeMap, sync::Arc};

use super::{Script, SlotId, SlotKind, slot::Slot, stat::StatTerm};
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
    pub(super) fn read(node: Node) -> Self {
        node.allow_attributes(&["x", "y", "h", "always_under", "always_over"]);
        Self {
            trail: node.some_text().unwrap_or_else(|| At { value: "default".to_owned(), at: node.at_name() }),
            point: Point::read(node),
            under: node.flag_attribute("always_under"),
            over: node.flag_attribute("always_over").unwrap_or(false),
            at: node.at_whole(),
        }
    }
}

macro_rules! hull_numbers {
    ($($variant:ident $group:literal $name:literal $whole:literal,)*) => {
        /// A number of the bare hull.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Hull { $($variant,)* }

        const HULL: &[(Hull, &str, &str, bool)] = &[$((Hull::$variant, $group, $name, $whole)),*];
    };
}

// The element that holds each, its name, and whether the game reads it as a whole number.
hull_numbers! {
    Price "" "price" true,
    Points "" "points" true,
    Rarity "" "rarity" true,
    TimeMod "" "time_mod" false,
    Crew "characteristics" "crew" true,
    Mass "characteristics" "mass" false,
    Cpu "characteristics" "cpu" false,
    Fuel "characteristics" "fuel" true,
    FuelConsumption "characteristics" "fuel_consumption" true,
    Cargo "characteristics" "cargo" false,
    Armour "health" "armour" false,
    ArmourRegen "health" "armour_regen" false,
    Shield "health" "shield" false,
    ShieldRegen "health" "shield_regen" false,
    Energy "health" "energy" false,
    EnergyRegen "health" "energy_regen" false,
    Absorb "health" "absorb" false,
    Accel "movement" "accel" false,
    Turn "movement" "turn" false,
    Speed "movement" "speed" false,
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
        HULL[self as usize].3
    }

    fn named(name: &str) -> Option<Self> {
        Self::all().find(|number| number.name() == name).or((name == "thrust").then_some(Self::Accel))
    }
}

#[rustfmt::skip]
const ELEMENTS: &[&str] = &[
    "base_type", "GFX", "gfx", "gfx_space", "gfx_engine", "gfx_comm", "gfx_overlays", "display", "class", "sound", "GUI",
    "time_mod", "price", "points", "rarity", "license", "licence", "cond", "condstr", "faction", "fabricator",
    "description", "desc_extra", "lua", "flags", "trail_generator", "movement", "health", "characteristics", "slots",
    "intrinsics", "stats", "tags", "mission", "rdr_scale",
];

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
            slots: Vec::new(),
            intrinsics: Vec::new(),
            emitters: Vec::new(),
            stats: Vec::new(),
            tags: Vec::new(),
            flags: Vec::new(),
        }
    }

    pub(super) fn read(root: Node, name: At<String>, document: Arc<Document>) -> Self {
        let parent = root.allow_attributes(&["name", "inherits"]).some_attribute("inherits");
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

    pub fn base_type(&self) -> &str {
        self.info.base_type.as_ref().unwrap_or(&self.name)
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
        let known: Vec<&str> = ELEMENTS.iter().copied().chain(Hull::all().map(Hull::name)).collect();
        for (name, node) in root.known_children(&known, &["trail_generator"]) {
            if let Some(group) = Hull::named(name).and_then(Hull::group) {
                let finding = Diagnostic::new(
                    Code::UnknownElement,
                    &node.at_name(),
                    format!("`{name}` means nothing inside `<ship>`"),
                );
                node.report(finding.help(format!("move it into `<{group}>`")));
                continue;
            }
            match name {
                "movement" | "health" | "characteristics" => self.read_numbers(name, node),
                "slots" => self.read_slots(node),
                "intrinsics" => {
                    for (_, node) in node.known_children(&["intrinsic"], &["intrinsic"]) {
                        self.add_intrinsic(node);
                    }
                }
                "trail_generator" if has_room(self.emitters.len(), node) => self.emitters.push(Emitter::read(node)),
                "stats" => self.stats = StatTerm::read_all(node),
                "tags" => {
                    self.tags =
                        node.known_children(&["tag"], &["tag"]).iter().map(|(_, tag)| tag.text().value).collect()
                }
                "flags" => self
                    .flags
                    .extend(node.known_children(&["noplayer", "noescort", "unique"], &[]).iter().map(|flag| flag.0)),
                "trail_generator" | "gfx_overlays" | "mission" | "rdr_scale" => {}
                _ => self.read_value(name, node),
            }
        }
    }

    /// Reads an element that holds only text.
    fn read_value(&mut self, name: &str, node: Node) {
        let info = &mut self.info;
        let art = &mut self.art;
        node.known_children(&[], &[]);
        node.allow_attributes(match name {
            "GFX" | "gfx" => &["size", "sx", "sy", "comm", "noengine", "polygon", "extension"],
            "gfx_space" | "gfx_engine" => &["sx", "sy", "size", "polygon"],
            "base_type" => &["path"],
            "class" => &["display"],
            "sound" => &["pitch"],
            _ => &[],
        });
        match name {
            "GFX" | "gfx" => {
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
            "GUI" => info.gui = node.some_text(),
            "license" | "licence" => info.licence = node.some_text(),
            "cond" => info.cond = node.some_text(),
            "condstr" => info.condstr = node.some_text(),
            "faction" => info.faction = node.some_text(),
            "fabricator" => info.fabricator = node.some_text(),
            "description" => info.description = node.some_text(),
            "desc_extra" => info.desc_extra = node.some_text(),
            "lua" => info.script = node.some_text().map(Script::ShipFile),
            _ => self.read_number(name, node),
        }
    }

    fn read_numbers(&mut self, group: &str, node: Node) {
        let mut names: Vec<&str> = Hull::all().filter(|number| number.group() == Some(group)).map(Hull::name).collect();
        match group {
            "movement" => names.push("thrust"),
            "characteristics" => names.extend(["rdr_range", "rdr_jump_range"]),
            _ => {}
        }
        for (name, child) in node.allow_attributes(&[]).known_children(&names, &[]) {
            self.read_number(name, child.allow_attributes(&[]));
        }
    }

    fn read_number(&mut self, name: &str, node: Node) {
        if let Some(number) = Hull::named(name) {
            self.numbers.insert(number, node.to_number(node.text(), number.is_whole()));
        }
    }

    fn read_slots(&mut self, slots: Node) {
        const KINDS: [&str; 4] = ["weapon", "utility", "structure", "intrinsic"];
        self.slots.clear();
        for (name, node) in slots.known_children(&KINDS, &KINDS) {
            match SlotKind::named(name) {
                Some(kind) if has_room(self.slots.len(), node) => {
                    let index = self.slots.iter().filter(|slot| slot.id.kind == kind).count();
                    self.slots.push(Slot::read(node, SlotId { kind, index }));
                }
                Some(_) => break,
                None => self.add_intrinsic(node),
            }
        }
        self.slots.sort_by_key(|slot| slot.id);
    }

    fn add_intrinsic(&mut self, node: Node) {
        let count = node.allow_attributes(&["count"]).whole_attribute("count").map_or(1, |count| count.value as usize);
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
