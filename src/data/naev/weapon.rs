//! Reads the `<specific>` part of a weapon or of its ammunition, and the damage types.

use std::f64::consts::PI;

use serde::Deserialize;

use super::{Draws, Emitter, Entry, Grid, Range, Rules, ShaderName, Stat};
use crate::base::prelude::*;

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
    /// A beam's shortest rest, after a short burn.
    pub least_delay: f64,
    /// A beam's shortest burn.
    pub least_duration: f64,
    /// A beam's warm-up. The game never waits for it, but counts it towards the beam's heat.
    pub warmup: f64,
    /// How long the weapon can fire before it overheats.
    pub heatup: f64,
    /// How far the weapon aims to either side of the ship's heading.
    pub swivel: f64,
    pub dispersion: f64,
    pub speed_dispersion: f64,
    /// In Naikari, the whole angle over which the shots scatter evenly.
    pub spread: f64,
    pub shots: u32,
    /// In 0.14, the momentum that firing gives the ship, in tonnes times pixels a second.
    pub recoil: f64,
    /// In Naikari, the seconds of waiting that the gun can store up for its next volley.
    pub charge: f64,
    /// In 0.8, how well the weapon follows a target.
    pub track: f64,
    /// From 0.9, the target's signature below which the weapon cannot follow it, and from which it follows fully.
    pub signatures: (f64, f64),
    /// In Naikari, the distance within which the weapon follows a target fully, and beyond which it cannot.
    pub radar: (f64, f64),
    pub amount: f64,
    pub reload_time: f64,
    pub lockon: f64,
    /// In 0.8, how well hidden a target must be for the lock to take just `lockon`.
    pub ew_target: f64,
    /// How far to either side the launcher can lock on, where 0 is all round.
    pub arc: f64,
    /// The outfit that describes the round, before 0.10.
    pub ammo: Option<At<String>>,
    pub round: Round,
    /// The names of the numbers that are below zero in the file, and taken as 0 here.
    pub negative: Vec<&'static str>,
}

/// What a weapon fires: a bolt, a beam, a missile or a fighter. Times are in seconds and lengths in pixels.
#[derive(Clone, Debug, Default)]
pub(crate) struct Round {
    /// The energy that a volley takes, or a second of a beam.
    pub energy: f64,
    pub mass: f64,
    pub range: f64,
    /// The distance at which a bolt starts to fade.
    pub falloff: f64,
    /// The age at which a missile, or a bolt that flies as one, starts to fade.
    pub fades_after: Option<f64>,
    pub speed: f64,
    pub speed_max: f64,
    pub accel: f64,
    /// Radians per second.
    pub turn: f64,
    pub duration: f64,
    /// How long a guided missile flies straight.
    pub steer_after: f64,
    pub guidance: Guidance,
    /// The share of a target's `jam_chance` that the missile ignores.
    pub resist: f64,
    /// A missile with armour can be shot down.
    pub armour: f64,
    pub absorb: f64,
    pub blast: Option<Blast>,
    /// Whether the round can hit missiles.
    pub point_defence: bool,
    pub misses_ships: bool,
    pub hits_only_target: bool,
    pub damage: Damage,
    pub look: ShotLook,
    pub sound: Option<At<String>>,
    pub sound_hit: Option<At<String>>,
    pub trail: Option<Emitter>,
    pub ship: Option<At<String>>,
    /// The names of the numbers that are below zero in the file, and taken as 0 here.
    pub negative: Vec<&'static str>,
}

/// A circle in which every ship takes the whole of a round's damage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blast {
    pub radius: f64,
    /// Whether the blast harms the side that fired it.
    pub friendly_fire: bool,
    /// Whether the blast also goes off when the round's life ends.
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
    /// The share of a target's absorption that the damage ignores.
    pub penetration: f64,
    /// In 0.14, the momentum that a hit gives its target, in tonnes times pixels a second.
    pub knockback: f64,
}

/// What a kind of damage does to shields and to armour, as factors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DamageType {
    pub shield: f64,
    pub armour: f64,
    pub knockback: f64,
    pub recoil: f64,
    /// The victim's stats that lessen the damage: first to shields, then to armour.
    pub resisted_by: [Option<Stat>; 2],
}

impl Default for DamageType {
    fn default() -> Self {
        Self { shield: 1.0, armour: 1.0, knockback: 0.0, recoil: 0.0, resisted_by: [None; 2] }
    }
}

impl DamageType {
    pub(super) fn read(root: Entry) -> Self {
        let [shield, armour, knockback, recoil] =
            ["shield", "armour", "knockback", "recoil"].map(|name| root.get(name).number());
        let resisted_by = ["shield/@stat", "armour/@stat"].map(|path| Stat::named(&root.get(path).text()?));
        Self { shield, armour, knockback, recoil, resisted_by }
    }

    /// Reads a damage type's name and factors from the TOML that later eras use. Its keys differ from the XML's rows, so
    /// they are listed only here.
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

/// How a round is drawn, and the size that it hits with.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShotLook {
    /// An image under `gfx/outfit/space/`.
    pub image: Option<At<String>>,
    /// The image that a fading shot turns into.
    pub image_end: Option<At<String>>,
    pub grid: Grid,
    /// Seconds per frame, when the sheet is an animation rather than a set of headings.
    pub spin: Option<f64>,
    /// The size in pixels of a shot that a shader draws, or a beam's width.
    pub size: Option<f64>,
    /// The radius with which the shot collides, if it does not use its image's outline.
    pub radius: Option<f64>,
    /// A beam's colour, in sRGB, and its opacity.
    pub colour: Option<[f32; 4]>,
    pub shader: Option<Arc<ShaderName>>,
    /// The names of the bursts for a hit on a shield, and on armour.
    pub hits: [Option<String>; 2],
}

/// The names of the numbers in `parent` that are below zero where that makes no sense. The readers take them as 0.
fn negative_amounts(parent: Entry) -> Vec<&'static str> {
    let is_negative = |entry: &Entry| {
        let field = entry.field;
        // The game lets `energy` be negative, but Shakedown flies no shot that gives energy. `shots` is at least 1.
        let is_amount =
            field.name == "energy" || (field.range == Range::NotNegative && !matches!(field.name, "shots" | "salvo"));
        is_amount && !field.is_game_only && field.types.meets(entry.outfit_type) && entry.number() < 0.0
    };
    parent.children().filter(is_negative).map(|entry| entry.field.name).collect()
}

impl Weapon {
    pub(super) fn read(specific: Entry, kind: WeaponKind, turret: bool) -> Self {
        let amount = |name| specific.get(name).number().max(0.0);
        let of_beam = |path| if kind == WeaponKind::Beam { specific.get(path).number() } else { 0.0 };
        let shots = specific.get("shots").or(specific.get("salvo"));
        if let Some((node, shots)) = shots.node.zip(shots.written_number())
            && shots.value > f64::from(limits::VOLLEY)
        {
            let message = format!("more than {} shots in a volley", limits::VOLLEY);
            node.report(Diagnostic::new(Code::OverLimit, &shots.at, message));
        }
        Self {
            kind,
            turret,
            secondary: specific.get("@secondary").switch().unwrap_or(false),
            delay: amount("delay"),
            least_delay: of_beam("delay/@min"),
            least_duration: of_beam("duration/@min"),
            warmup: amount("warmup"),
            heatup: amount("heatup"),
            swivel: if turret { PI } else { amount("swivel").to_radians().min(PI) },
            dispersion: amount("dispersion").to_radians(),
            speed_dispersion: amount("speed_dispersion"),
            shots: (shots.number() as u32).clamp(1, limits::VOLLEY),
            spread: amount("spread").to_radians(),
            recoil: specific.get("recoil").number(),
            charge: amount("charge"),
            track: amount("track"),
            signatures: (amount("trackmin"), amount("trackmax")),
            radar: (amount("rdr_range"), amount("rdr_range_max")),
            amount: amount("amount"),
            reload_time: amount("reload_time"),
            lockon: amount("lockon"),
            ew_target: amount("ew_target"),
            arc: if turret { 0.0 } else { amount("arc").to_radians() },
            ammo: specific.get("ammo").some_text(),
            round: Round::read(specific),
            negative: negative_amounts(specific),
        }
    }

    /// The weapon without what only a later era reads of a bolt's or a missile's flight.
    pub(super) fn in_era(mut self, rules: &Rules) -> Self {
        if !rules.rounds_are_alike {
            self.round.fades_after = None;
            if self.kind == WeaponKind::Bolt {
                (self.round.guidance, self.round.accel, self.amount) = (Guidance::Unguided, 0.0, 0.0);
            }
        }
        self
    }

    pub fn uses_ammunition(&self) -> bool {
        match self.kind {
            WeaponKind::Launcher | WeaponKind::Bay => true,
            WeaponKind::Bolt => self.amount > 0.0,
            WeaponKind::Beam => false,
        }
    }

    /// Whether its rounds steer, and so need a target and a lock.
    pub fn is_guided(&self) -> bool {
        matches!(self.kind, WeaponKind::Bolt | WeaponKind::Launcher) && self.round.guidance != Guidance::Unguided
    }

    /// Whether its rounds fly as missiles do, which a bolt does if it has a motor or guidance.
    pub fn fires_missiles(&self) -> bool {
        self.kind == WeaponKind::Launcher
            || self.is_guided()
            || (self.kind == WeaponKind::Bolt && self.round.accel > 0.0)
    }

    /// The kind of weapon in a word or two, for lists.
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
    pub(super) fn read(specific: Entry) -> Self {
        let number = |path| specific.get(path).number();
        let amount = |path| number(path).max(0.0);
        let has = |path| specific.get(path).is_written();
        // From 0.14 a bolt may give its life in place of its range, and a missile its range in place of its life.
        let (speed, accel) = (amount("speed"), number("accel"));
        let range = if has("range") { amount("range") } else { speed * amount("duration") };
        // The game counts the whole of `accel · t²` here, and not half, so a round with a motor falls short.
        let time_to_cover = |distance: f64| {
            2.0 * distance / (speed + (speed * speed + 4.0 * accel.max(0.0) * distance).sqrt()).max(1e-9)
        };
        let fades_after = specific.get("duration_falloff").some_number();
        let falloff_by_age = fades_after.map(|age| age * speed);
        Self {
            energy: amount("energy"),
            mass: specific.get("ammo_mass").or(specific.get("ship_mass")).number().max(0.0),
            range,
            falloff: specific.get("falloff").some_number().or(falloff_by_age).unwrap_or(range).max(0.0),
            speed,
            speed_max: amount("speed_max"),
            accel,
            turn: amount("turn").to_radians(),
            duration: if has("duration") || speed + accel.max(0.0) == 0.0 {
                amount("duration")
            } else {
                time_to_cover(amount("range"))
            },
            fades_after: has("falloff").then(|| time_to_cover(amount("falloff"))).or(fades_after),
            steer_after: amount("iflockon"),
            guidance: match specific.get("ai").string().unwrap_or_default().to_ascii_lowercase().as_str() {
                "seek" => Guidance::Seek,
                "smart" => Guidance::Smart,
                _ => Guidance::Unguided,
            },
            resist: number("resist") / 100.0,
            armour: amount("armour"),
            absorb: number("absorb") / 100.0,
            blast: (amount("radius") > 0.0).then(|| Blast {
                radius: amount("radius"),
                friendly_fire: has("radius/@friendlyfire"),
                on_miss: has("miss_explode"),
            }),
            point_defence: has("pointdefence"),
            misses_ships: has("miss_ships"),
            hits_only_target: has("onlyhittarget"),
            damage: Damage {
                kind: specific.get("damage/type").string().unwrap_or_default(),
                physical: amount("damage/physical"),
                disable: amount("damage/disable"),
                penetration: number("damage/penetrate") / 100.0,
                knockback: number("damage/knockback"),
            },
            look: ShotLook::read(specific),
            sound: specific.get("sound").some_text(),
            sound_hit: specific.get("sound_hit").some_text(),
            trail: Emitter::read(specific.get("trail_generator")),
            ship: specific.get("ship").some_text(),
            negative: [specific, specific.get("damage")].map(negative_amounts).concat(),
        }
    }
}

impl ShotLook {
    fn read(specific: Entry) -> Self {
        let (gfx, beam) = (specific.get("gfx"), specific.get("shader"));
        let is_shader = gfx.get("@type").text().is_some_and(|kind| kind.eq_ignore_ascii_case("shader"));
        let size = gfx.get("@size").some_number();
        let is_beam = specific.get("@type").text().is_some_and(|kind| kind.to_ascii_lowercase().contains("beam"));
        let draws = is_shader.then_some(Draws::Bolt).or((is_beam && !beam.is_written()).then_some(Draws::PicturedBeam));
        let shader = draws
            .zip(gfx.some_text())
            .map(|(draws, name)| ShaderName::new(draws, name, gfx.get("@vertex").some_text()));
        let channel = |name| beam.get(name).some_number().unwrap_or(1.0) as f32;
        Self {
            image: gfx.some_text().filter(|_| !is_shader),
            image_end: specific.get("gfx_end").some_text(),
            grid: Grid::read(gfx),
            spin: gfx.get("@spin").some_number().filter(|seconds| *seconds > 0.0),
            size: size.or(beam.get("@width").some_number()),
            radius: gfx.get("@col_size").some_number().or(size.filter(|_| is_shader).map(|size| 0.8 * size)),
            colour: beam.is_written().then(|| ["@r", "@g", "@b", "@a"].map(channel)),
            shader: shader.or_else(|| Some(ShaderName::new(Draws::Beam, beam.some_text()?, None))),
            hits: ["spfx_shield", "spfx_armour"].map(|name| specific.get(name).string()),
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
