//! Reads a ship's file, and applies what the ship inherits.

use super::{Entry, Field, Script, SlotId, SlotKind, Stat, slot::Slot, stat::StatTerm};
use crate::base::{prelude::*, xml::Reader};

/// A hull, with whatever it inherits already applied if it came from [`super::Definitions`].
#[derive(Clone, Debug)]
pub(crate) struct Ship {
    pub name: At<String>,
    pub parent: Option<At<String>>,
    /// The ship's own file, and not that of any parent.
    pub document: Arc<Document>,
    pub info: Info,
    pub art: Art,
    pub numbers: BTreeMap<Hull, At<f64>>,
    /// Whether the acceleration is written under its older name, `thrust`.
    pub says_thrust: bool,
    pub slots: Vec<Slot>,
    /// The outfits that are part of the hull and take no slot, each as many times as the ship has it.
    pub intrinsics: Vec<At<String>>,
    pub emitters: Vec<Emitter>,
    pub stats: Vec<StatTerm>,
    pub tags: Vec<String>,
    /// The names of the flags that are set, such as `noplayer`.
    pub flags: Vec<&'static str>,
}

/// A ship's descriptive fields: what the shop shows, and its sound and script.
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

/// The fields that name a ship's sheets or model.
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
    /// The path of the portrait, from the `comm` attribute.
    pub comm: Option<At<String>>,
    /// Paths under `gfx/` that older eras take in place of looking the pictures up by `gfx`.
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
    /// The longer side of one frame, in a sheet of this width and height.
    pub fn frame_width(self, (width, height): (u32, u32)) -> f64 {
        f64::from((width / self.columns).max(height / self.rows).max(1))
    }

    pub fn frames(self) -> u32 {
        self.columns * self.rows
    }

    /// Reads the `sx` and `sy` of an element that names a sheet. The schema's default stands in for a bad one.
    pub(super) fn read(sheet: Entry) -> Self {
        let count = |entry: Entry| match entry.node.zip(entry.written_number()) {
            Some((node, count)) if count.value < 1.0 => {
                let message = format!("`{}` must be at least 1", entry.field.bare_name());
                node.report(Diagnostic::new(Code::OutOfRange, &count.at, message));
                Entry { node: None, ..entry }.number() as u32
            }
            _ => entry.number().min(f64::from(limits::FRAMES + 1)) as u32,
        };
        let grid = Self { columns: count(sheet.get("@sx")), rows: count(sheet.get("@sy")) };
        let Some(node) = sheet.node.filter(|_| grid.frames() > limits::FRAMES) else { return grid };
        node.report(Diagnostic::new(Code::OverLimit, &node.at_name(), format!("more than {} frames", limits::FRAMES)));
        Self::read(Entry { node: None, ..sheet })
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
    pub(super) fn read(entry: Entry) -> Self {
        Self { x: entry.get("@x").number(), y: entry.get("@y").number(), h: entry.get("@h").number() }
    }
}

/// A place on a hull or a missile that leaves a trail, from a `<trail_generator>`.
#[derive(Clone, Debug)]
pub(crate) struct Emitter {
    pub trail: At<String>,
    pub point: Point,
    pub under: Option<bool>,
    pub over: bool,
    /// Where the whole element is written.
    pub at: Location,
}

impl Emitter {
    /// The trail of an emitter that names none.
    pub const DEFAULT_TRAIL: &str = "default";

    pub(super) fn read(entry: Entry) -> Option<Self> {
        let node = entry.node?;
        Some(Self {
            trail: entry
                .some_text()
                .unwrap_or_else(|| At { value: Self::DEFAULT_TRAIL.to_owned(), at: node.at_name() }),
            point: Point::read(entry),
            under: entry.get("@always_under").switch(),
            over: entry.get("@always_over").switch().unwrap_or(false),
            at: node.at_whole(),
        })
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

// A row for each number: its variant, the element that holds it, and its own element.
hull_numbers! {
    Price "ship" "price",
    Points "ship" "points",
    Rarity "ship" "rarity",
    TimeMod "ship" "time_mod",
    Crew "characteristics" "crew",
    Mass "characteristics" "mass",
    Cpu "characteristics" "cpu",
    Fuel "characteristics" "fuel",
    FuelConsumption "characteristics" "fuel_consumption",
    FuelRegen "characteristics" "fuel_regen",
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
    pub fn name(self) -> &'static str {
        HULL[self as usize].2
    }

    /// The number that `field` gives under either of its names, where it lies in the element `group`.
    pub fn given_by(field: &Field, group: &str) -> Option<Self> {
        let is_it = |(_, own_group, name): &&(Self, &str, &str)| {
            *own_group == group && (field.name == *name || field.other_name == Some(name))
        };
        HULL.iter().find(is_it).map(|row| row.0)
    }
}

impl Ship {
    pub(super) fn read(root: Entry, name: At<String>, document: Arc<Document>) -> Self {
        let bare = Self {
            name,
            parent: root.get("@inherits").some_text(),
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
        };
        bare.overridden_by(root)
    }

    /// This ship with all that its file leaves out taken from `parent`. The game does not pass trail emitters on.
    pub(super) fn inheriting_from(&self, parent: Self) -> Self {
        let (name, document) = (self.name.clone(), self.document.clone());
        let start = Self { name, parent: self.parent.clone(), document, emitters: Vec::new(), ..parent };
        // The file's own mistakes were noted when it was first read, so this reader's are dropped.
        let reader = Reader::new(&self.document);
        Entry::root(reader.root()).into_iter().fold(start, Self::overridden_by)
    }

    pub fn number(&self, number: Hull) -> f64 {
        self.numbers.get(&number).map_or(if number == Hull::TimeMod { 1.0 } else { 0.0 }, |found| found.value)
    }

    pub fn class(&self) -> &str {
        self.info.class.as_ref().map_or("", |class| class.as_str())
    }

    /// Whether the ship is marked `noplayer`. Plugins that are written for several eras use a tag in place of the flag.
    pub fn is_for_no_player(&self) -> bool {
        self.flags.contains(&"noplayer") || self.tags.iter().any(|tag| tag == "noplayer")
    }

    /// Whether the ship is meant to stay where it is put, as a station or a buoy is.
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

    /// The folder in which the game looks for the ship's model.
    pub fn model_folder(&self) -> String {
        format!("gfx/ship3d/{}", self.art.model_folder.as_ref().map_or(self.base_type(), |folder| folder))
    }

    pub fn weapon_slots(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| slot.id.kind == SlotKind::Weapon)
    }

    /// This ship, its parent, and so on while `ships` has them. With a cycle it never ends, so callers limit it.
    pub fn ancestry<'a>(&'a self, ships: &'a BTreeMap<String, Arc<Self>>) -> impl Iterator<Item = &'a Self> {
        std::iter::successors(Some(self), |child| ships.get(child.parent.as_ref()?.as_str()).map(AsRef::as_ref))
    }

    /// Whether `at` is in this ship's own file, rather than a parent's.
    pub fn owns(&self, at: &Location) -> bool {
        Arc::ptr_eq(&at.source, &self.document.source)
    }

    /// Reads each element of `root` over the values that the ship has so far.
    fn overridden_by(mut self, root: Entry) -> Self {
        if root.get("intrinsics").is_written() {
            self.intrinsics.clear();
        }
        root.children().for_each(|entry| self.read_element(entry));
        self
    }

    fn read_element(&mut self, entry: Entry) {
        let (info, art, text) = (&mut self.info, &mut self.art, entry.some_text());
        match entry.field.name {
            "GFX" | "gfx" => {
                art.gfx = text;
                art.grid = Grid::read(entry);
                art.size = entry.get("@size").written_number();
                art.no_engine = entry.get("@noengine").switch().unwrap_or(false);
                art.polygon = entry.get("@polygon").some_text();
                art.extension = entry.get("@extension").some_text();
                art.comm = entry.get("@comm").some_text();
            }
            "gfx_space" => (art.gfx_space, art.grid) = (text, Grid::read(entry)),
            "gfx_engine" => art.gfx_engine = text,
            "gfx_comm" => art.gfx_comm = text,
            "base_type" => (info.base_type, art.model_folder) = (text, entry.get("@path").some_text()),
            "class" => (info.class, info.class_display) = (text, entry.get("@display").some_text()),
            "sound" => (info.sound, info.sound_pitch) = (text, entry.get("@pitch").written_number()),
            "display" => info.display = text,
            "GUI" => info.gui = text,
            "license" | "licence" => info.licence = text,
            "cond" => info.cond = text,
            "condstr" => info.condstr = text,
            "faction" => info.faction = text,
            "fabricator" => info.fabricator = text,
            "description" => info.description = text,
            "desc_extra" => info.desc_extra = text,
            "lua" => info.script = text.map(Script::ShipFile),
            "slots" => self.read_slots(entry),
            "intrinsics" => entry.children().for_each(|intrinsic| self.add_intrinsic(intrinsic)),
            "trail_generator" if has_room(self.emitters.len(), entry) => self.emitters.extend(Emitter::read(entry)),
            "stats" => self.stats = entry.stats(),
            "tags" => self.tags = entry.children().filter_map(Entry::string).collect(),
            "flags" => {
                let flags = entry.field.inside.iter().map(|flag| flag.name);
                self.flags.extend(flags.filter(|flag| entry.get(flag).is_written()));
            }
            name => {
                self.read_number(entry, "ship");
                entry.children().for_each(|child| self.read_number(child, name));
            }
        }
    }

    fn read_number(&mut self, entry: Entry, group: &str) {
        let Some(number) = Hull::given_by(entry.field, group) else { return };
        self.numbers.extend(entry.written_number().map(|value| (number, value)));
        if number == Hull::Accel {
            self.says_thrust = entry.field.name == "thrust";
        }
    }

    fn read_slots(&mut self, slots: Entry) {
        self.slots.clear();
        for entry in slots.children() {
            match SlotKind::named(entry.field.name) {
                Some(kind) if has_room(self.slots.len(), entry) => {
                    let index = self.slots.iter().filter(|slot| slot.id.kind == kind).count();
                    self.slots.extend(Slot::read(entry, SlotId { kind, index }));
                }
                Some(_) => break,
                None => self.add_intrinsic(entry),
            }
        }
        self.slots.sort_by_key(|slot| slot.id);
    }

    fn add_intrinsic(&mut self, entry: Entry) {
        for _ in 0..entry.get("@count").number() as usize {
            if !has_room(self.intrinsics.len(), entry) {
                break;
            }
            self.intrinsics.extend(entry.text());
        }
    }
}

/// Whether a ship with `count` elements like `entry` may have another. If not, that is reported.
fn has_room(count: usize, entry: Entry) -> bool {
    if let Some(node) = entry.node.filter(|_| count >= limits::SLOTS) {
        let message = format!("more than {} of these on one ship", limits::SLOTS);
        node.report(Diagnostic::new(Code::OverLimit, &node.at_name(), message));
    }
    count < limits::SLOTS
}
