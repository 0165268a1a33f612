//! Reads an outfit's file. The fields of weapons and ammunition are in `weapon.rs`.

use super::{Entry, Script, SlotKind, Types, Weapon, WeaponKind, slot::Size, stat::StatTerm, weapon::Round};
use crate::base::diagnostic::At;

#[derive(Clone, Debug)]
pub(crate) struct Outfit {
    pub name: At<String>,
    /// `None` for what cannot be fitted, such as ammunition, maps and licences.
    pub slot: Option<SlotKind>,
    pub size: Size,
    pub prop: Option<At<String>>,
    /// A second slot property that the outfit fits.
    pub prop_extra: Option<At<String>>,
    pub mass: Option<At<f64>>,
    /// Negative for an outfit that uses CPU, except in Naikari. See `Rules::cpu_added`.
    pub cpu: Option<At<f64>>,
    pub price: f64,
    /// A ship may carry one outfit for each such word.
    pub limit: Option<String>,
    pub is_unique: bool,
    pub short_name: Option<String>,
    /// The factions that forbid the outfit.
    pub illegal_to: Vec<String>,
    pub description: String,
    /// More for the shop, unless a script gives its own.
    pub desc_extra: Option<String>,
    pub licence: Option<At<String>>,
    pub stats: Vec<StatTerm>,
    /// What the shop calls the outfit's kind, if not by its `type`.
    pub type_name: Option<String>,
    pub tags: Vec<String>,
    /// The weapon set that the game's pilots put the outfit in.
    pub group: Option<String>,
    /// Whether this is a weapon that runs its script and pays for each shot, but fires nothing itself.
    pub shoots_dry: bool,
    pub script: Option<Script>,
    pub purpose: Purpose,
}

/// What an outfit does, which its `type` decides.
#[derive(Clone, Debug)]
pub(crate) enum Purpose {
    /// Gives stats and nothing else. With a switch, it gives them only while it is on.
    Modification(Option<Switch>),
    Afterburner(Afterburner),
    Weapon(Box<Weapon>),
    /// The round or fighter that a launcher or a bay names in `<ammo>`, before 0.10.
    Ammunition(Box<Round>),
    /// Gives the licence of this name.
    Licence(String),
    Other,
}

/// The timing of an outfit that the pilot switches on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Switch {
    /// The seconds that the outfit stays on, which may be infinite.
    pub duration: f64,
    pub cooldown: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Afterburner {
    /// Extra thrust and speed, as fractions.
    pub thrust: f64,
    pub speed: f64,
    /// The energy that a second of burning takes.
    pub energy: f64,
    pub mass_limit: f64,
    pub heatup: f64,
    /// The afterburner weakens from this temperature in kelvin, and stops `heat_span` above it.
    pub heat_base: f64,
    pub heat_span: f64,
    pub sound: Option<At<String>>,
}

impl Outfit {
    pub(super) fn read(root: Entry, name: At<String>) -> Self {
        let (general, specific, kind) = (root.get("general"), root.get("specific"), root.outfit_type);
        let slot = general.get("slot");
        // The game reads none of these in a map, a licence or the like, nor in an outfit of an unknown type.
        let equipment = Entry { node: specific.node.filter(|_| !kind.meets(Types::WEIGHTLESS)), ..specific };
        let script = |name| equipment.get(name).some_text();
        Self {
            slot: slot.text().and_then(|kind| SlotKind::named(&kind)),
            size: general.get("size").text().and_then(|size| Size::named(&size)).unwrap_or_default(),
            prop: slot.get("@prop").some_text(),
            prop_extra: slot.get("@prop_extra").some_text(),
            mass: general.get("mass").written_number(),
            cpu: general.get("cpu").written_number(),
            price: general.get("price").number(),
            limit: general.get("limit").string().or(general.get("unique").is_written().then(|| name.value.clone())),
            is_unique: general.get("unique").is_written(),
            short_name: general.get("shortname").string(),
            illegal_to: general.get("illegalto").children().filter_map(Entry::string).collect(),
            description: general.get("description").string().unwrap_or_default(),
            desc_extra: general.get("desc_extra").string(),
            licence: general.get("licence").some_text(),
            stats: [root.get("stats").stats(), equipment.stats()].concat(),
            type_name: general.get("typename").string(),
            tags: root.get("tags").children().filter_map(Entry::string).collect(),
            group: equipment.get("@group").some_text().map(|group| group.value),
            shoots_dry: general.get("shoot_dry").is_written(),
            // The game runs only the file of an outfit that has both.
            script: script("lua").map(Script::File).or(script("lua_inline").map(Script::Inline)),
            purpose: Purpose::read(specific, general, &name),
            name,
        }
    }

    /// The sheet of the outfit's shots, if they collide by their outline, as a beam does not.
    pub fn sheet_of_shots(&self) -> Option<&At<String>> {
        match &self.purpose {
            Purpose::Weapon(weapon) if weapon.kind != WeaponKind::Beam => weapon.round.look.image.as_ref(),
            Purpose::Ammunition(round) => round.look.image.as_ref(),
            _ => None,
        }
    }

    pub fn is_for_no_player(&self) -> bool {
        self.tags.iter().any(|tag| tag == "noplayer")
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
}

impl Purpose {
    fn read(specific: Entry, general: Entry, name: &str) -> Self {
        let is = |types| specific.outfit_type.is_among(types);
        let weapon = |kind| Self::Weapon(Box::new(Weapon::read(specific, kind, is(Types::TURRET))));
        match specific.outfit_type {
            _ if is(Types::MODIFICATION) => Self::Modification(Switch::read(specific.get("active"))),
            _ if is(Types::AFTERBURNER) => Self::Afterburner(Afterburner::read(specific, general)),
            _ if is(Types::BOLT) => weapon(WeaponKind::Bolt),
            _ if is(Types::BEAM) => weapon(WeaponKind::Beam),
            _ if is(Types::LAUNCHER) => weapon(WeaponKind::Launcher),
            _ if is(Types::BAY) => weapon(WeaponKind::Bay),
            _ if is(Types::AMMO.and(Types::FIGHTER)) => {
                Self::Ammunition(Box::new(Round { mass: general.get("mass").number(), ..Round::read(specific) }))
            }
            _ if is(Types::LICENCE) => Self::Licence(specific.get("provides").string().unwrap_or(name.to_owned())),
            _ => Self::Other,
        }
    }
}

impl Switch {
    fn read(active: Entry) -> Option<Self> {
        let duration = if active.text()?.is_empty() { 0.0 } else { active.number() };
        let duration = if duration > 0.0 { duration } else { f64::INFINITY };
        Some(Self { duration, cooldown: active.get("@cooldown").number() })
    }
}

impl Afterburner {
    fn read(specific: Entry, general: Entry) -> Self {
        Self {
            thrust: specific.get("accel").number() / 100.0,
            speed: specific.get("speed").number() / 100.0,
            energy: specific.get("energy").number(),
            mass_limit: specific.get("mass_limit").number(),
            heatup: specific.get("heatup").number(),
            heat_base: specific.get("heat_base").or(general.get("overheat_min")).number(),
            heat_span: specific.get("heat_cap").or(general.get("overheat_max")).number(),
            sound: specific.get("sound").some_text(),
        }
    }
}
