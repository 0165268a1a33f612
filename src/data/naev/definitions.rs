//! Hands each data file to its reader, and gathers what they define by name, with inheritance resolved.

use super::{
    DamageType, Effect, Entry, Era, Outfit, Purpose, Referent, Rules, Script, Ship, Trail, Weapon, faction,
    slot::SlotProperty, trail::TrailDraft,
};
use crate::base::{
    prelude::*,
    xml::{Node, Reader, edit::rewrite},
};

/// What a file holds, which its path decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Ship,
    Outfit,
    Slot,
    SlotToml,
    Trail,
    Faction,
    DamageType,
    DamageTypeToml,
    Effect,
}

impl Kind {
    pub fn of(path: &str) -> Option<Self> {
        let (stem, extension) = path.rsplit_once('.')?;
        let (top, in_folder) = stem.split_once('/').map_or((stem, false), |(top, _)| (top, true));
        match (top, extension.to_ascii_lowercase().as_str(), in_folder) {
            ("ships", "xml", true) => Some(Self::Ship),
            ("outfits", "xml", true) => Some(Self::Outfit),
            ("slots", "xml", _) => Some(Self::Slot),
            ("slots", "toml", true) => Some(Self::SlotToml),
            ("trails", "xml", _) => Some(Self::Trail),
            ("faction", "xml", false) | ("factions", "xml", true) => Some(Self::Faction),
            ("damagetype", "xml", _) => Some(Self::DamageType),
            ("damagetype", "toml", true) => Some(Self::DamageTypeToml),
            ("effects", "xml", true) => Some(Self::Effect),
            _ => None,
        }
    }

    /// The kinds of file that could define the name which a finding with this `code` reports as unknown.
    pub fn defining(code: Code) -> &'static [Self] {
        match code {
            Code::UnknownOutfit | Code::UnknownLicence => &[Self::Outfit],
            Code::UnknownShip => &[Self::Ship],
            Code::UnknownParent => &[Self::Ship, Self::Trail],
            Code::UnknownTrail => &[Self::Trail],
            Code::UnknownSlotProperty => &[Self::Slot],
            Code::UnknownFaction => &[Self::Faction],
            Code::UnknownName => &[Self::DamageType, Self::Ship, Self::Outfit, Self::Effect],
            _ => &[],
        }
    }

    /// The kind of thing that such a file defines.
    pub fn referent(self) -> Referent {
        match self {
            Self::Ship => Referent::Ship,
            Self::Outfit => Referent::Outfit,
            Self::Slot | Self::SlotToml => Referent::SlotProperty,
            Self::Trail => Referent::Trail,
            Self::Faction => Referent::Faction,
            Self::DamageType | Self::DamageTypeToml => Referent::DamageType,
            Self::Effect => Referent::Effect,
        }
    }

    pub fn is_xml(self) -> bool {
        !matches!(self, Self::SlotToml | Self::DamageTypeToml)
    }

    /// The name of the XML element that defines one thing of this kind.
    pub fn element(self) -> &'static str {
        self.row().name
    }
}

/// One named thing that a file defines, before anything is inherited.
#[derive(Clone, Debug)]
pub(crate) enum Definition {
    Ship(Arc<Ship>),
    Outfit(Arc<Outfit>),
    Slot(Arc<SlotProperty>),
    Trail(Arc<TrailDraft>),
    Faction(At<String>, faction::Faction),
    DamageType(String, DamageType),
    Effect(Arc<Effect>),
}

impl Definition {
    pub fn script(&self) -> Option<&Script> {
        match self {
            Self::Ship(ship) => ship.info.script.as_ref(),
            Self::Outfit(outfit) => outfit.script.as_ref(),
            Self::Effect(effect) => effect.script.as_ref(),
            _ => None,
        }
    }

    /// Everything that an XML file defines, with the mistakes that did not stop the reading. An error means that
    /// nothing could be read.
    pub fn read_xml(kind: Kind, document: &Arc<Document>) -> Result<(Vec<Self>, Vec<Diagnostic>), Diagnostic> {
        let reader = Reader::new(document);
        let root = reader.root();
        let wanted = kind.element();
        let nodes: Vec<Node> = if root.element.is(wanted) {
            vec![root]
        } else if matches!(kind, Kind::Ship | Kind::Outfit) {
            let message = format!("expected `<{wanted}>` here, not {}", quoted(root.name()));
            return Err(Diagnostic::new(Code::Unreadable, &root.at_name(), message));
        } else {
            root.children().filter(|child| child.element.is(wanted)).collect()
        };
        let definitions =
            nodes.into_iter().map(|node| Self::read_one(kind, node, document)).collect::<Result<_, _>>()?;
        Ok((definitions, reader.finish()))
    }

    fn read_one(kind: Kind, node: Node, document: &Arc<Document>) -> Result<Self, Diagnostic> {
        let root = Entry::new(kind.row(), node);
        let name = if kind == Kind::Faction { faction::name(root) } else { root.get("@name").some_text() };
        let name = name.ok_or_else(|| {
            let message = format!("this `<{}>` has no `name`, so nothing can refer to it", kind.element());
            Diagnostic::new(Code::Missing, &node.at_name(), message).graded(Severity::Error)
        })?;
        Ok(match kind {
            Kind::Ship => Self::Ship(Arc::new(Ship::read(root, name, document.clone()))),
            Kind::Outfit => Self::Outfit(Arc::new(Outfit::read(root, name))),
            Kind::Trail => Self::Trail(Arc::new(TrailDraft::read(root, name))),
            Kind::Effect => Self::Effect(Arc::new(Effect::read(root, name))),
            Kind::Slot | Kind::SlotToml => Self::Slot(Arc::new(SlotProperty::read(root, name))),
            Kind::Faction => Self::Faction(name, faction::Faction::read(root)),
            Kind::DamageType | Kind::DamageTypeToml => Self::DamageType(name.value, DamageType::read(root)),
        })
    }

    /// Everything that a TOML file defines.
    pub fn read_text(kind: Kind, source: &Arc<Source>) -> Result<Vec<Self>, Diagnostic> {
        if kind == Kind::SlotToml {
            return Ok(vec![Self::Slot(Arc::new(SlotProperty::from_toml(source)?))]);
        }
        let (name, factors) = DamageType::from_toml(source)?;
        Ok(vec![Self::DamageType(name, factors)])
    }
}

/// Every definition by name.
#[derive(Debug, Default)]
pub(crate) struct Definitions {
    pub ships: BTreeMap<String, Arc<Ship>>,
    pub outfits: BTreeMap<String, Arc<Outfit>>,
    pub slots: BTreeMap<String, Arc<SlotProperty>>,
    pub trails: BTreeMap<String, Arc<Trail>>,
    pub factions: BTreeMap<String, faction::Faction>,
    /// The outfit that provides each licence.
    pub licences: BTreeMap<String, Arc<Outfit>>,
    pub damage_types: BTreeMap<String, DamageType>,
    pub effects: BTreeMap<String, Arc<Effect>>,
    /// The numbers that `constants.lua` sets.
    pub constants: Vec<(String, f64)>,
    /// Why `constants.lua` could not be run, or why a constant does not act as it is written.
    pub constants_problems: Vec<Diagnostic>,
    /// Names used twice, and parents that are missing or circular.
    pub problems: Vec<Diagnostic>,
}

impl Definitions {
    /// Indexes `definitions`. Of two with one name, the later is kept.
    pub fn gather<'a>(definitions: impl Iterator<Item = &'a Definition>) -> Self {
        let mut all = Self::default();
        let mut trails = BTreeMap::new();
        for definition in definitions {
            let problems = &mut all.problems;
            match definition {
                Definition::Ship(ship) => problems.extend(insert(&mut all.ships, ship, |ship| &ship.name)),
                Definition::Outfit(outfit) => problems.extend(insert(&mut all.outfits, outfit, |outfit| &outfit.name)),
                Definition::Slot(slot) => {
                    // A `.xml` and a `.toml` of one name do not clash, since the game reads only one of them.
                    let is_toml = |slot: &SlotProperty| slot.name.at.origin().path.ends_with(".toml");
                    let is_rival =
                        all.slots.get(slot.name.as_str()).is_some_and(|earlier| is_toml(earlier) == is_toml(slot));
                    let clash = insert(&mut all.slots, slot, |slot| &slot.name).filter(|_| is_rival);
                    problems.extend(clash.map(|clash| clash.graded(Severity::Warning)));
                }
                Definition::Trail(trail) => problems.extend(insert(&mut trails, trail, |trail| &trail.name)),
                Definition::Faction(name, faction) => drop(all.factions.insert(name.value.clone(), faction.clone())),
                Definition::DamageType(name, factors) => drop(all.damage_types.insert(name.clone(), *factors)),
                Definition::Effect(effect) => problems.extend(insert(&mut all.effects, effect, |effect| &effect.name)),
            }
        }
        for (name, draft) in &trails {
            let mut trail = Trail::default();
            for draft in lineage(&trails, draft, |draft| draft.parent.as_ref(), &mut all.problems).iter() {
                draft.apply(&mut trail);
            }
            all.trails.insert(name.clone(), Arc::new(trail));
        }
        for outfit in all.outfits.values() {
            if let Purpose::Licence(name) = &outfit.purpose {
                all.licences.insert(name.clone(), outfit.clone());
            }
        }
        all.inherit_ships();
        all
    }

    fn inherit_ships(&mut self) {
        let mut problems = Vec::new();
        let heirs = self.ships.values().filter(|ship| ship.parent.is_some());
        let heirs: Vec<Arc<Ship>> = heirs.map(|ship| self.inherited(ship, &mut problems)).collect();
        self.ships.extend(heirs.into_iter().map(|heir| (heir.name.value.clone(), heir)));
        self.problems.extend(problems);
    }

    /// `ship` with all that it inherits from these definitions. It need not be one of them itself.
    pub fn inherited(&self, ship: &Ship, problems: &mut Vec<Diagnostic>) -> Arc<Ship> {
        let line = lineage(&self.ships, ship, |ship| ship.parent.as_ref(), problems);
        Arc::new(line[1..].iter().fold(line[0].clone(), |parent, child| child.inheriting_from(parent)))
    }

    /// The rules of `era`, with any constants that the data sets.
    pub fn rules(&self, era: Era) -> Rules {
        let mut rules = era.rules();
        for (name, value) in &self.constants {
            rules.set_constant(name, *value);
        }
        rules
    }

    /// What `ship` costs with its stock outfits.
    pub fn stock_price(&self, ship: &Ship) -> f64 {
        let stock = ship.slots.iter().filter_map(|slot| self.outfits.get(slot.stock.as_deref()?));
        ship.number(super::Hull::Price) + stock.map(|outfit| outfit.price).sum::<f64>()
    }

    pub fn damage_type(&self, name: &str) -> DamageType {
        self.damage_types.get(name).copied().unwrap_or_default()
    }

    /// The effects whose names are written anywhere in the `codes` of some scripts.
    pub fn effects_named_in<'a>(&'a self, codes: &[At<String>]) -> impl Iterator<Item = &'a Arc<Effect>> {
        self.effects.values().filter(|effect| codes.iter().any(|code| code.contains(effect.name.as_str())))
    }

    /// An outfit's weapon. If that names an ammunition outfit, the round is the ammunition's.
    pub fn weapon(&self, outfit: &Outfit) -> Option<Weapon> {
        let mut weapon = outfit.weapon()?.clone();
        let ammo = weapon.ammo.as_ref().and_then(|name| self.outfits.get(name.as_str()));
        if let Some(Purpose::Ammunition(round)) = ammo.map(|ammo| &ammo.purpose) {
            weapon.round = (**round).clone();
        }
        Some(weapon)
    }

    /// [`Self::weapon`] as a game with these `rules` reads it.
    pub fn weapon_under(&self, outfit: &Outfit, rules: &Rules) -> Option<Weapon> {
        Some(self.weapon(outfit)?.in_era(rules))
    }
}

/// Adds `item`, and reports an earlier one of its name, unless that is the built-in fleet's, which anyone may replace.
fn insert<T>(
    table: &mut BTreeMap<String, Arc<T>>,
    item: &Arc<T>,
    name_of: fn(&T) -> &At<String>,
) -> Option<Diagnostic> {
    let name = name_of(item);
    let earlier = table.insert(name.value.clone(), item.clone())?;
    let earlier: &Location = &name_of(&earlier).at;
    let finding =
        Diagnostic::new(Code::DuplicateName, &name.at, format!("{} is already defined at {earlier}", quoted(name)));
    let advice = format!("rename it, or override the other by using its path, `{}`", earlier.origin().path);
    (!earlier.origin().built_in).then(|| finding.help(advice))
}

/// `item` and its ancestors, the most distant first. A parent that is missing or makes a cycle ends the line, and is
/// reported.
fn lineage<'a, T>(
    table: &'a BTreeMap<String, Arc<T>>,
    item: &'a T,
    parent_of: fn(&T) -> Option<&At<String>>,
    problems: &mut Vec<Diagnostic>,
) -> Vec<&'a T> {
    let mut line = vec![item];
    while let Some(name) = line.last().and_then(|eldest| parent_of(eldest)) {
        let problem = match table.get(name.as_str()).map(Arc::as_ref) {
            None => {
                Diagnostic::new(Code::UnknownParent, &name.at, format!("there is no {} to inherit from", quoted(name)))
                    .suggesting(name, table.keys().map(String::as_str), |right| rewrite(&name.at, right))
            }
            Some(parent) if line.iter().any(|seen| std::ptr::eq(*seen, parent)) => {
                Diagnostic::new(Code::Inheritance, &name.at, format!("inheriting from {} makes a cycle", quoted(name)))
            }
            Some(_) if line.len() > limits::INHERITANCE => Diagnostic::new(
                Code::OverLimit,
                &name.at,
                format!("more than {} levels of inheritance", limits::INHERITANCE),
            ),
            Some(parent) => {
                line.push(parent);
                continue;
            }
        };
        problems.push(problem);
        break;
    }
    line.reverse();
    line
}
