//! An outfit's file.

use super::{Field, Script, SlotKind, Types, Weapon, WeaponKind, slot::Size, stat::StatTerm, weapon::Round};
use crate::base::{
    diagnostic::At,
    xml::{Node, choose},
};

#[derive(Clone, Debug)]
pub(crate) struct Outfit {
    pub name: At<String>,
    /// `None` for what cannot be fitted, such as ammunition, maps and licences.
    pub slot: Option<SlotKind>,
    pub size: Size,
    pub prop: Option<At<String>>,
    /// A second property that it fits.
    pub prop_extra: Option<At<String>>,
    pub mass: Option<At<f64>>,
    /// Negative when it uses CPU.
    pub cpu: Option<At<f64>>,
    pub price: f64,
    /// A ship may carry one outfit for each such word.
    pub limit: Option<String>,
    pub description: String,
    pub licence: Option<At<String>>,
    pub cond: Option<At<String>>,
    pub stats: Vec<StatTerm>,
    /// What it calls its kind, if not by its `type`.
    pub type_name: Option<String>,
    pub tags: Vec<String>,
    /// The weapon set that the game's pilots put it in.
    pub group: Option<String>,
    /// A weapon that runs its script and pays for each shot, but fires nothing itself.
    pub shoots_dry: bool,
    pub script: Option<Script>,
    pub purpose: Purpose,
}

#[derive(Clone, Debug)]
pub(crate) enum Purpose {
    /// It only gives stats, and with a switch only while it is on.
    Modification(Option<Switch>),
    Afterburner(Afterburner),
    Weapon(Box<Weapon>),
    /// What a launcher or a bay names in `<ammo>`, before 0.11.
    Ammunition(Box<Round>),
    /// The name of the licence that it provides.
    Licence(String),
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Switch {
    /// Seconds that it stays on, which may be infinite.
    pub duration: f64,
    pub cooldown: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Afterburner {
    /// Extra thrust and speed, as fractions.
    pub thrust: f64,
    pub speed: f64,
    /// Per second.
    pub energy: f64,
    pub mass_limit: f64,
    pub heatup: f64,
    /// It weakens from this temperature, and has stopped `heat_span` kelvin above it.
    pub heat_base: f64,
    pub heat_span: f64,
    pub sound: Option<At<String>>,
}

/// What an outfit's `type` makes it.
#[derive(Clone, Copy)]
enum Type {
    Modification,
    Afterburner,
    Weapon(WeaponKind, bool),
    Ammunition,
    Licence,
    Other,
}

const TYPES: [(&str, Type); 16] = [
    ("modification", Type::Modification),
    ("afterburner", Type::Afterburner),
    ("bolt", Type::Weapon(WeaponKind::Bolt, false)),
    ("turret bolt", Type::Weapon(WeaponKind::Bolt, true)),
    ("beam", Type::Weapon(WeaponKind::Beam, false)),
    ("turret beam", Type::Weapon(WeaponKind::Beam, true)),
    ("launcher", Type::Weapon(WeaponKind::Launcher, false)),
    ("turret launcher", Type::Weapon(WeaponKind::Launcher, true)),
    ("fighter bay", Type::Weapon(WeaponKind::Bay, false)),
    ("ammo", Type::Ammunition),
    ("fighter", Type::Ammunition),
    ("license", Type::Licence),
    ("licence", Type::Licence),
    ("map", Type::Other),
    ("localmap", Type::Other),
    ("gui", Type::Other),
];

impl Outfit {
    /// An outfit that does nothing and fits nowhere.
    pub fn blank(name: At<String>) -> Self {
        Self {
            name,
            slot: None,
            size: Size::Small,
            prop: None,
            prop_extra: None,
            mass: None,
            cpu: None,
            price: 0.0,
            limit: None,
            description: String::new(),
            licence: None,
            cond: None,
            stats: Vec::new(),
            type_name: None,
            tags: Vec::new(),
            group: None,
            shoots_dry: false,
            script: None,
            purpose: Purpose::Other,
        }
    }

    pub(super) fn read(root: Node, name: At<String>) -> Self {
        let mut outfit = Self::blank(name);
        if let Some(general) = root.child("general") {
            outfit.read_general(general);
        }
        outfit.tags = root.child("tags").into_iter().flat_map(Node::children).map(|tag| tag.text().value).collect();
        outfit.stats.extend(root.child("stats").map(StatTerm::read_all).unwrap_or_default());
        if let Some((specific, kind)) = root.child("specific").and_then(|node| Some((node, node.attribute("type")?))) {
            outfit.read_specific(specific, &kind);
        }
        outfit
    }

    /// The sheet of what it fires, if that collides by its outline.
    pub fn sheet_of_shots(&self) -> Option<&At<String>> {
        match &self.purpose {
            Purpose::Weapon(weapon) if weapon.kind != WeaponKind::Beam => weapon.round.look.image.as_ref(),
            Purpose::Ammunition(round) => round.look.image.as_ref(),
            _ => None,
        }
    }

    pub fn mass(&self) -> f64 {
        self.mass.as_ref().map_or(0.0, |mass| mass.value)
    }

    pub fn weapon(&self) -> Option<&Weapon> {
        if let Purpose::Weapon(weapon) = &self.purpose { Some(weapon) } else { None }
    }

    pub fn afterburner(&self) -> Option<&Afterburner> {
        if let Purpose::Afterburner(afterburner) = &self.purpose { Some(afterburner) } else { None }
    }

    pub fn switch(&self) -> Option<Switch> {
        match self.purpose {
            Purpose::Modification(switch) => switch,
            Purpose::Afterburner(_) => Some(Switch { duration: f64::INFINITY, cooldown: 0.0 }),
            _ => None,
        }
    }

    fn read_general(&mut self, general: Node) {
        for node in general.children() {
            match node.name().to_ascii_lowercase().as_str() {
                "slot" => {
                    self.slot = SlotKind::named(&node.element.text);
                    self.prop = node.some_attribute("prop");
                    self.prop_extra = node.some_attribute("prop_extra");
                }
                "size" => self.size = Size::named(&node.element.text).unwrap_or_default(),
                "mass" => self.mass = Some(node.number()),
                "cpu" => self.cpu = Some(node.number()),
                "price" => self.price = node.to_number(node.text(), true).value,
                "description" => self.description = node.text().value,
                "limit" => self.limit = Some(node.text().value),
                "unique" => self.limit = self.limit.take().or_else(|| Some(self.name.value.clone())),
                "license" | "licence" => self.licence = node.some_text(),
                "cond" => self.cond = node.some_text(),
                "typename" => self.type_name = Some(node.text().value),
                "shoot_dry" => self.shoots_dry = true,
                _ => {}
            }
        }
    }

    fn read_specific(&mut self, specific: Node, kind: &str) {
        self.purpose = match choose(kind, TYPES).unwrap_or(Type::Other) {
            Type::Modification => Purpose::Modification(specific.child("active").map(read_switch)),
            Type::Afterburner => Purpose::Afterburner(read_afterburner(specific)),
            Type::Weapon(kind, turret) => Purpose::Weapon(Box::new(Weapon::read(specific, kind, turret))),
            Type::Ammunition => Purpose::Ammunition(Box::new(Round { mass: self.mass(), ..Round::read(specific) })),
            Type::Licence => {
                let provides = specific.child("provides").map_or(self.name.value.clone(), |node| node.text().value);
                self.purpose = Purpose::Licence(provides);
                return;
            }
            Type::Other => return,
        };
        self.group = specific.some_attribute("group").map(|group| group.value);
        let text = |name| specific.child(name).and_then(Node::some_text);
        // The game runs only the file of an outfit that has both.
        self.script = text("lua").map(Script::File).or(text("lua_inline").map(Script::Inline));
        let kind = Types::named(kind).unwrap_or(Types::ALL);
        let others = specific.children().filter(|node| !Field::is_of_outfit_type(node.name(), kind));
        self.stats.extend(others.filter_map(StatTerm::read));
    }
}

fn read_switch(active: Node) -> Switch {
    let duration = active.some_text().map_or(0.0, |text| active.to_number(text, false).value);
    Switch {
        duration: if duration > 0.0 { duration } else { f64::INFINITY },
        cooldown: active.number_attribute("cooldown").map_or(0.0, |cooldown| cooldown.value),
    }
}

fn read_afterburner(specific: Node) -> Afterburner {
    let number = |name| specific.child(name).map(|node| node.number().value);
    let general = |name| specific.root().child("general")?.child(name).map(|node| node.number().value);
    let heat_base = number("heat_base").or(general("overheat_min")).unwrap_or(350.0);
    Afterburner {
        thrust: number("accel").or(number("thrust")).unwrap_or(0.0) / 100.0,
        speed: number("speed").unwrap_or(0.0) / 100.0,
        energy: number("energy").unwrap_or(0.0),
        mass_limit: number("mass_limit").unwrap_or(0.0),
        heatup: number("heatup").unwrap_or(0.0),
        heat_base,
        heat_span: number("heat_cap").or(general("overheat_max")).unwrap_or(500.0),
        sound: specific.child("sound").and_then(Node::some_text),
    }
}
