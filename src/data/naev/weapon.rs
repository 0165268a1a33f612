//! The `<specific>` part of a weapon, and of the ammunition that it fires.

use std::{cell::RefCell, f64::consts::PI, sync::Arc};

use serde::Deserialize;

use super::{Emitter, Grid, Stat};
use crate::base::{
    diagnostic::{At, Code, Diagnostic, Source},
    limits, storage,
    xml::{Node, choose},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum WeaponKind {
    #[default]
    Bolt,
    Beam,
    Launcher,
    Bay,
}

/// The part of a weapon that stays on the ship. Times are in seconds and angles in radians.
#[derive(Clone, Debug, Default)]
pub(crate) struct Weapon {
    pub kind: WeaponKind,
    pub turret: bool,
    pub secondary: bool,
    pub delay: f64,
    /// A beam's shortest rest and its shortest burn.
    pub least_delay: f64,
    pub least_duration: f64,
    /// It never delays a beam, but counts towards its heat.
    pub warmup: f64,
    /// How long it can fire before it overheats.
    pub heatup: f64,
    /// How far it aims to either side of the heading.
    pub swivel: f64,
    pub dispersion: f64,
    pub speed_dispersion: f64,
    /// Naikari's even scatter, as the whole angle.
    pub spread: f64,
    pub shots: u32,
    /// In 0.14, the momentum that it gives its ship, in tonnes times pixels a second.
    pub recoil: f64,
    /// In Naikari, the seconds of waiting that it can store up for its next volley.
    pub charge: f64,
    /// How well it follows a target in 0.8.
    pub track: f64,
    /// The signatures between which it goes from not following a target at all to following it fully.
    pub signatures: (f64, f64),
    /// The distances between which, in Naikari, it goes from following a target fully to not at all.
    pub radar: (f64, f64),
    pub amount: f64,
    pub reload_time: f64,
    pub lockon: f64,
    /// In 0.8, how well hidden a target must be for the lock to take just `lockon`.
    pub ew_target: f64,
    /// How far to either side it can lock on, where 0 is all round.
    pub arc: f64,
    /// The outfit that describes the round, before 0.11.
    pub ammo: Option<At<String>>,
    pub round: Round,
    /// The names of its numbers that are below zero in the file, and 0 here.
    pub negative: Vec<&'static str>,
}

/// The part that leaves: a bolt, a beam, a missile or a fighter.
#[derive(Clone, Debug, Default)]
pub(crate) struct Round {
    /// For each volley, or each second of a beam.
    pub energy: f64,
    pub mass: f64,
    pub range: f64,
    /// The distance at which a bolt starts to fade.
    pub falloff: f64,
    pub speed: f64,
    pub speed_max: f64,
    pub accel: f64,
    /// Radians per second.
    pub turn: f64,
    pub duration: f64,
    /// How long a guided missile flies straight.
    pub steer_after: f64,
    pub guidance: Guidance,
    /// The share of a target's `jam_chance` that it ignores.
    pub resist: f64,
    /// A missile with armour can be shot down.
    pub armour: f64,
    pub absorb: f64,
    pub blast: Option<Blast>,
    /// Whether it hits missiles.
    pub point_defence: bool,
    pub misses_ships: bool,
    pub hits_only_target: bool,
    pub damage: Damage,
    pub look: ShotLook,
    pub sound: Option<At<String>>,
    pub sound_hit: Option<At<String>>,
    pub trail: Option<Emitter>,
    pub ship: Option<At<String>>,
    /// The names of its numbers that are below zero in the file, and 0 here.
    pub negative: Vec<&'static str>,
}

/// A circle in which every ship takes the whole of a round's damage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blast {
    pub radius: f64,
    /// Whether it harms the side that fired it.
    pub friendly_fire: bool,
    /// Whether it also goes off when the round's life ends.
    pub on_miss: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Guidance {
    #[default]
    Unguided,
    /// Steers at where the target is.
    Seek,
    /// Steers at where the target will be.
    Smart,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Damage {
    pub kind: String,
    pub physical: f64,
    pub disable: f64,
    /// The share of a target's absorption that it ignores.
    pub penetration: f64,
}

/// What a kind of damage does to shields and to armour, as factors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DamageType {
    pub shield: f64,
    pub armour: f64,
    pub knockback: f64,
    pub recoil: f64,
    /// The victim's stats that lessen it, against shields and against armour.
    pub resisted_by: [Option<Stat>; 2],
}

impl Default for DamageType {
    fn default() -> Self {
        Self { shield: 1.0, armour: 1.0, knockback: 0.0, recoil: 0.0, resisted_by: [None; 2] }
    }
}

impl DamageType {
    pub(super) fn read(node: Node) -> Self {
        let factor = |name, absent| number(node, name).unwrap_or(absent);
        Self {
            shield: factor("shield", 1.0),
            armour: factor("armour", 1.0),
            knockback: factor("knockback", 0.0),
            recoil: factor("recoil", 0.0),
            resisted_by: ["shield", "armour"].map(|name| Stat::named(&node.child(name)?.attribute("stat")?)),
        }
    }

    /// Its name, and its factors.
    pub(super) fn from_toml(source: &Arc<Source>) -> Result<(String, Self), Diagnostic> {
        #[derive(Deserialize)]
        struct Toml {
            name: String,
            shield: f64,
            armour: f64,
            #[serde(default)]
            knockback: f64,
            shield_stat: Option<String>,
            armour_stat: Option<String>,
        }
        let Toml { name, shield, armour, knockback, shield_stat, armour_stat } = storage::parse_toml(source)?;
        if [shield, armour, knockback].iter().any(|factor| !(-limits::NUMBER..=limits::NUMBER).contains(factor)) {
            let message = format!("a factor of this damage type is not a number within ±{}", limits::NUMBER);
            return Err(Diagnostic::new(Code::BadNumber, &source.at(0..0), message));
        }
        let resisted_by = [shield_stat, armour_stat].map(|name| Stat::named(&name?));
        Ok((name, Self { shield, armour, knockback, recoil: 0.0, resisted_by }))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ShotLook {
    /// An image under `gfx/outfit/space/`, and the one that it fades into.
    pub image: Option<At<String>>,
    pub image_end: Option<At<String>>,
    pub grid: Grid,
    /// Seconds per frame, when the sheet is an animation rather than a set of headings.
    pub spin: Option<f64>,
    /// The size in pixels of a shot that a shader draws, or a beam's width.
    pub size: Option<f64>,
    /// The radius with which it collides, if that is not its image's outline.
    pub radius: Option<f64>,
    pub colour: Option<[f32; 3]>,
}

fn number(specific: Node, name: &str) -> Option<f64> {
    specific.child(name).map(|node| node.number().value)
}

/// Reads the numbers of a weapon that make no sense below zero, and notes those that are.
struct Amounts<'a> {
    negative: RefCell<Vec<&'static str>>,
    parent: Node<'a>,
}

impl<'a> Amounts<'a> {
    fn of(parent: Node<'a>) -> Self {
        Self { negative: RefCell::default(), parent }
    }

    /// The first of `names` that is written, or else 0.
    fn any(&self, names: &[&'static str]) -> f64 {
        let Some((name, value)) = names.iter().find_map(|name| Some((name, number(self.parent, name)?))) else {
            return 0.0;
        };
        self.negative.borrow_mut().extend((value < 0.0).then_some(name));
        value.max(0.0)
    }
}

fn attribute(node: Option<Node>, name: &str) -> Option<f64> {
    node?.number_attribute(name).map(|number| number.value)
}

impl Weapon {
    pub(super) fn read(specific: Node, kind: WeaponKind, turret: bool) -> Self {
        let amounts = Amounts::of(specific);
        let value = |name| amounts.any(&[name]);
        let shots = specific.child("shots").or(specific.child("salvo")).map(Node::number);
        if let Some(shots) = shots.as_ref().filter(|shots| shots.value > f64::from(limits::VOLLEY)) {
            specific.report(Diagnostic::new(
                Code::OverLimit,
                &shots.at,
                format!("more than {} shots in a volley", limits::VOLLEY),
            ));
        }
        Self {
            kind,
            turret,
            secondary: specific.flag_attribute("secondary").unwrap_or(false),
            delay: value("delay"),
            least_delay: attribute(specific.child("delay"), "min").unwrap_or(0.0),
            least_duration: attribute(specific.child("duration"), "min").unwrap_or(0.0),
            warmup: value("warmup"),
            heatup: value("heatup"),
            swivel: if turret { PI } else { value("swivel").to_radians().min(PI) },
            dispersion: value("dispersion").to_radians(),
            speed_dispersion: value("speed_dispersion"),
            shots: shots.map_or(1, |shots| (shots.value as u32).clamp(1, limits::VOLLEY)),
            spread: value("spread").to_radians(),
            recoil: number(specific, "recoil").unwrap_or(0.0),
            charge: value("charge"),
            track: value("track"),
            signatures: (value("trackmin"), value("trackmax")),
            radar: (value("rdr_range"), value("rdr_range_max")),
            amount: value("amount").trunc(),
            reload_time: value("reload_time"),
            lockon: value("lockon"),
            ew_target: value("ew_target"),
            arc: if turret { 0.0 } else { value("arc").to_radians() },
            ammo: specific.child("ammo").and_then(Node::some_text),
            round: Round::read(specific),
            negative: amounts.negative.take(),
        }
    }

    pub fn uses_ammunition(&self) -> bool {
        matches!(self.kind, WeaponKind::Launcher | WeaponKind::Bay)
    }

    /// Its kind in a word or two.
    pub fn label(&self) -> &'static str {
        match (self.kind, self.turret, self.round.guidance) {
            (WeaponKind::Bolt, false, _) => "cannon",
            (WeaponKind::Bolt, true, _) => "turret",
            (WeaponKind::Beam, false, _) => "beam",
            (WeaponKind::Beam, true, _) => "beam turret",
            (WeaponKind::Launcher, _, Guidance::Unguided) => "rockets",
            (WeaponKind::Launcher, ..) => "missiles",
            (WeaponKind::Bay, ..) => "fighter bay",
        }
    }
}

impl Round {
    pub(super) fn read(specific: Node) -> Self {
        let amounts = Amounts::of(specific);
        let any = |names: &[&'static str]| amounts.any(names);
        let signed = |name| number(specific, name);
        let text = |name| specific.child(name).and_then(Node::some_text);
        let has = |name| specific.child(name).is_some();
        let harm = specific.child("damage").map(Amounts::of);
        let guidance = [
            ("unguided", Guidance::Unguided),
            ("dumb", Guidance::Unguided),
            ("seek", Guidance::Seek),
            ("smart", Guidance::Smart),
        ];
        // From 0.14 a bolt may give its life, and a missile its range.
        let (speed, range) = (any(&["speed"]), any(&["range"]));
        let accel = signed("accel").or(signed("thrust")).unwrap_or(0.0);
        let to_cover_range = 2.0 * range / (speed + (speed * speed + 4.0 * accel.max(0.0) * range).sqrt()).max(1e-9);
        let range = if has("range") { range } else { speed * any(&["duration"]) };
        Self {
            energy: any(&["energy"]),
            mass: any(&["ammo_mass", "ship_mass"]),
            range,
            falloff: number(specific, "falloff")
                .or(number(specific, "duration_falloff").map(|age| age * speed))
                .unwrap_or(range)
                .max(0.0),
            speed,
            speed_max: any(&["speed_max"]),
            accel,
            turn: any(&["turn"]).to_radians(),
            duration: if has("duration") || speed + accel.max(0.0) == 0.0 {
                any(&["duration"])
            } else {
                to_cover_range
            },
            steer_after: any(&["iflockon"]),
            guidance: text("ai").and_then(|ai| choose(&ai, guidance)).unwrap_or_default(),
            resist: signed("resist").unwrap_or(0.0) / 100.0,
            armour: any(&["armour"]),
            absorb: signed("absorb").unwrap_or(0.0) / 100.0,
            blast: specific.child("radius").filter(|_| any(&["radius"]) > 0.0).map(|radius| Blast {
                radius: any(&["radius"]),
                friendly_fire: radius.attribute("friendlyfire").is_some(),
                on_miss: has("miss_explode"),
            }),
            point_defence: has("pointdefense") || has("pointdefence"),
            misses_ships: has("miss_ships"),
            hits_only_target: has("onlyhittarget"),
            damage: harm.as_ref().map(Damage::read).unwrap_or_default(),
            look: ShotLook::read(specific),
            sound: text("sound"),
            sound_hit: text("sound_hit"),
            trail: specific.child("trail_generator").map(Emitter::read),
            ship: text("ship"),
            negative: [&amounts].into_iter().chain(&harm).flat_map(|read| read.negative.take()).collect(),
        }
    }

    /// Whether it changes its speed or its course.
    pub fn is_powered(&self) -> bool {
        self.accel != 0.0 || self.guidance != Guidance::Unguided
    }
}

impl Damage {
    fn read(amounts: &Amounts) -> Self {
        let damage = amounts.parent;
        Self {
            kind: damage.child("type").map(|kind| kind.text().value).unwrap_or_default(),
            physical: amounts.any(&["physical"]),
            disable: amounts.any(&["disable"]),
            penetration: number(damage, "penetrate").unwrap_or(0.0) / 100.0,
        }
    }
}

impl ShotLook {
    fn read(specific: Node) -> Self {
        const HEADINGS: Grid = Grid { columns: 6, rows: 6 };
        let gfx = specific.child("gfx");
        let shader = specific.child("shader");
        let is_drawn =
            gfx.and_then(|gfx| gfx.attribute("type")).is_some_and(|kind| kind.eq_ignore_ascii_case("shader"));
        Self {
            image: gfx.filter(|_| !is_drawn).and_then(Node::some_text),
            image_end: specific.child("gfx_end").and_then(Node::some_text),
            grid: gfx.map_or(HEADINGS, |gfx| Grid::read(gfx, HEADINGS)),
            spin: attribute(gfx, "spin").filter(|seconds| *seconds > 0.0),
            size: attribute(gfx, "size").or(attribute(shader, "width")),
            radius: attribute(gfx, "col_size").or(attribute(gfx, "size").filter(|_| is_drawn).map(|size| 0.8 * size)),
            colour: shader.map(|_| ["r", "g", "b"].map(|channel| attribute(shader, channel).unwrap_or(1.0) as f32)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_types_are_read_from_their_folder_as_xml_and_as_toml() {
        let (_folder, catalogue) = crate::testing::plugin(&[
            ("damagetype/a.xml", "<dtype name='a'><armour stat='nebu_absorb'>3</armour></dtype>"),
            ("damagetype/b.toml", "name = 'b'\nshield = 1\narmour = 3\narmour_stat = 'nebu_absorb'"),
        ]);
        let expected = DamageType { armour: 3.0, resisted_by: [None, Some(Stat::NebuAbsorb)], ..DamageType::default() };
        assert_eq!(["a", "b"].map(|name| catalogue.definitions.damage_type(name)), [expected; 2]);
    }
}
