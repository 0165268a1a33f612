//! A Dirtside vehicle as something to drive. Its sizes, rates and damage are our own illustration.

use std::f64::consts::PI;

use glam::Vec3;
use serde::{Serialize, Serializer};

use super::{Blueprint, Design, Exhaust, Gun, Look, Mount, Performance, Sounds, findings};
use crate::{
    data::{
        dirtside::{Gait, Vehicle},
        naev::{Damage, Guidance, Projection, Round, ShotLook, Trail, TrailLook, Weapon},
        prelude::*,
    },
    model::{
        costing::{Appraisal, Armament, Card},
        fitting::{Figure, Rating},
        flight::{Anchor, Defences},
        measure::{JsonNumber, Measures, Quantity},
    },
};

/// One inch of the table, in pixels.
pub(crate) const INCH: f64 = 20.0;
/// The seconds that a basic move takes at top speed.
const TURN_SECONDS: f64 = 1.6;

/// How fast a turret swings round, in radians a second.
const TRAVERSE: f64 = 2.2;

/// What a vehicle has in place of a ship's hull and outfits.
pub(crate) struct Chassis {
    pub appraisal: Appraisal,
    /// In pixels.
    pub length: f64,
    pub width: f64,
    /// For each mount, the index of its weapon in the appraisal.
    pub armaments: Vec<usize>,
    /// The path of the image that the vehicle's file names, if the layers have it.
    pub image: Option<String>,
}

impl Chassis {
    pub fn gait(&self) -> Gait {
        self.appraisal.mobility.gait
    }

    pub fn armament(&self, mount: usize) -> &Armament {
        &self.appraisal.weapons[self.armaments[mount]]
    }

    pub(super) fn performance(&self) -> Performance {
        let vehicle = &self.appraisal.vehicle;
        let size = vehicle.size.clamp(1.0, 10.0);
        let speed = self.appraisal.mobility.inches * INCH / TURN_SECONDS;
        Performance {
            mass: 10.0 * size * size,
            thrust: self.gait().acceleration(speed),
            turn: self.gait().degrees_per_second(),
            speed,
            top_speed: speed,
            time_mod: 1.0,
            time_rate: 1.0,
            defences: Defences {
                armour: 20.0 * (size + 2.0 * *vehicle.front),
                stress_dissipation: 1.0,
                damage_taken: 1.0,
                ..Defences::default()
            },
            ..Performance::default()
        }
    }

    /// The figures on its card, and then how it handles in the sandbox, under the keys and in the units of a ship's.
    pub(super) fn measures(&self) -> Measures {
        let (mut measures, performance) = (self.card_measures(), self.performance());
        let handling = [
            (Figure::Mass, performance.mass),
            (Figure::Thrust, performance.thrust),
            (Figure::Turn, performance.turn),
            (Figure::Speed, performance.speed),
            (Figure::SpeedMax, performance.top_speed),
            (Figure::Armour, performance.defences.armour),
        ];
        measures.own.extend(handling.map(|(figure, value)| figure.quantity().at(value)));
        measures
    }

    fn card_measures(&self) -> Measures {
        let appraisal = &self.appraisal;
        let vehicle = &appraisal.vehicle;
        let own = [
            ("points", "Points", "", -1, appraisal.points()),
            ("size", "Size", "", 0, *vehicle.size),
            ("capacity", "Capacity", "", 1, appraisal.capacity()),
            ("capacity_used", "Capacity used", "", 0, appraisal.capacity_used()),
            ("move", "Move", "in", 1, appraisal.mobility.inches),
            ("armour_front", "Front armour", "", 1, *vehicle.front),
            ("armour_side", "Side armour", "", 1, *vehicle.side),
            ("signature", "Signature", "", -1, vehicle.signature),
            ("stealth", "Stealth", "", 1, *vehicle.stealth),
        ];
        let own = own.map(|(key, label, unit, better, value)| Quantity { key, label, unit, better }.at(value));
        Measures { own: own.into(), weapons: Vec::new() }
    }

    /// The length of a mount's barrel, in pixels.
    pub fn barrel(&self, mount: usize) -> f64 {
        let class = self.armament(mount).class.min(6.0);
        if class > 0.0 { 0.2 * self.length + 4.5 * class } else { 6.0 }
    }
}

impl Serialize for Chassis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.measures().iter().map(|measure| (measure.quantity.key, JsonNumber(measure.value))))
    }
}

impl Blueprint {
    /// The figures that the window shows. A vehicle has only those on its card.
    pub fn shown_measures(&self) -> Measures {
        if let Design::Vehicle(chassis) = &self.design { chassis.card_measures() } else { self.measures() }
    }

    /// The unit in which the craft's distances are shown, and the pixels in one.
    pub fn unit_of_length(&self) -> (&'static str, f64) {
        if self.as_ship().is_some() { ("px", 1.0) } else { ("in", INCH) }
    }

    /// The record card of `vehicle`, with its picture.
    pub fn card_of(catalogue: &Catalogue, vehicle: &Arc<Vehicle>) -> Card {
        let drawing = Self::of_vehicle(catalogue, &vehicle.name, vehicle).drawing();
        Card { drawing, ..Card::of(&Appraisal::of(vehicle, &catalogue.choices.table)) }
    }

    pub fn of_vehicle(catalogue: &Catalogue, name: &str, vehicle: &Arc<Vehicle>) -> Self {
        let appraisal = Appraisal::of(vehicle, &catalogue.choices.table);
        let gait = appraisal.mobility.gait;
        let length = 26.0 + 11.0 * vehicle.size.clamp(1.0, 10.0);
        let weapons = appraisal.weapons.iter().enumerate();
        let barrels = weapons.flat_map(|(index, weapon)| std::iter::repeat_n(index, weapon.number as usize));
        let folder = layers::parent(&vehicle.at.origin().path);
        let image = vehicle.image.as_ref().map(|image| Search::image(folder, image));
        let chassis = Chassis {
            armaments: barrels.take(limits::SLOTS).collect(),
            image: image.as_ref().and_then(|search| search.find(&catalogue.layers)),
            width: length * if gait == Gait::Vtol { 0.42 } else { 0.58 },
            length,
            appraisal,
        };
        let lost = image.filter(|_| chassis.image.is_none());
        Self {
            name: name.to_owned(),
            class: "Vehicle".to_owned(),
            look: Look::blank(&catalogue.art, length),
            mounts: mounts(catalogue, &chassis),
            exhausts: marks(&chassis),
            sounds: Sounds {
                engine: Search::sound("shakedown/engine_heavy", Era::BUILT_IN).find(&catalogue.layers),
                ..Sounds::default()
            },
            lacks: Vec::from_iter(
                lost.map(|search| format!("Drawn from its figures: there is no {}.", search.describe())),
            ),
            findings: findings::of_vehicle(catalogue, &chassis.appraisal),
            design: Design::Vehicle(Arc::new(chassis)),
        }
    }
}

fn on_deck(x: f64, y: f64) -> Anchor {
    Anchor::Weapon(Point { x, y, h: 0.0 }, Projection::Plan, None)
}

/// Turret guns sit side by side amidships, and fixed ones across the bow.
fn mounts(catalogue: &Catalogue, chassis: &Chassis) -> Vec<Mount> {
    let guns: Vec<Arc<Gun>> =
        chassis.appraisal.weapons.iter().map(|armament| Arc::new(gun(catalogue, armament))).collect();
    let mount = |(index, &armament): (usize, &usize)| {
        let turret = chassis.armament(index).turret;
        let row: Vec<usize> =
            (0..chassis.armaments.len()).filter(|&other| chassis.armament(other).turret == turret).collect();
        let place = row.partition_point(|&other| other < index) as f64 - (row.len() - 1) as f64 / 2.0;
        let gap = (chassis.width * if turret { 0.5 } else { 0.75 } / row.len() as f64).min(9.0);
        Mount {
            anchor: on_deck(chassis.length * if turret { -0.04 } else { 0.3 }, -place * gap),
            barrel: chassis.barrel(index),
            traverse: Some(TRAVERSE),
            gun: Some(guns[armament].clone()),
        }
    };
    chassis.armaments.iter().enumerate().map(mount).collect()
}

fn gun(catalogue: &Catalogue, armament: &Armament) -> Gun {
    use WeaponKind::{Beam, Bolt, Launcher};
    // The columns are the kind, the seconds between volleys, the shots in a volley, their speed, size and colour, and
    // the sound.
    let (kind, delay, shots, speed, size, colour, sound) = match armament.kind.as_str() {
        "HEL" => (Beam, 1.0, 1, 0.0, 3.0, [1.0, 0.2, 0.15], "beam"),
        "RFAC" => (Bolt, 0.16, 1, 950.0, 4.0, [1.0, 0.8, 0.3], "cannon"),
        "HVC" => (Bolt, 1.5, 1, 1100.0, 7.0, [1.0, 0.55, 0.2], "heavy"),
        "HKP" => (Bolt, 1.3, 1, 2600.0, 4.0, [1.0, 1.0, 0.95], "heavy"),
        "MDC" => (Bolt, 0.5, 1, 1900.0, 5.0, [0.45, 0.8, 1.0], "cannon"),
        "DFFG" => (Bolt, 1.2, 1, 520.0, 14.0, [0.8, 0.45, 1.0], "heavy"),
        "SLAM" => (Launcher, 2.2, 5, 620.0, 5.0, [1.0, 0.7, 0.4], "missile"),
        "GMS/L" | "GMS/H" => (Launcher, 2.5, 1, 420.0, 7.0, [1.0, 0.9, 0.7], "missile"),
        _ => (Bolt, 0.09, 1, 700.0, 2.5, [1.0, 0.95, 0.6], "cannon"),
    };
    let range = armament.ranges.last().copied().unwrap_or(12.0) * INCH;
    let is_guided = armament.kind.starts_with("GMS");
    let unclassed = if is_guided { 3.0 } else { 0.2 };
    let punch = if armament.class > 0.0 { armament.class } else { unclassed };
    let round = Round {
        range,
        falloff: range * 0.85,
        speed,
        turn: if kind == Beam { PI } else { 2.2 },
        duration: if kind == Beam { 0.45 } else { range / speed },
        guidance: if is_guided { Guidance::Seek } else { Guidance::Unguided },
        damage: Damage {
            physical: 8.0 * punch * if kind == Beam { 3.0 } else { delay / f64::from(shots) },
            ..Damage::default()
        },
        look: ShotLook {
            size: Some(size + 0.6 * punch.min(6.0)),
            colour: Some(Vec3::from(colour).extend(1.0).into()),
            ..ShotLook::default()
        },
        ..Round::default()
    };
    let rating = Rating {
        delay,
        damage: 1.0,
        lock_rate: 1.0,
        swivel: if armament.turret { PI } else { 0.0 },
        speed,
        top_speed: speed,
        turn: if kind == Bolt { 0.0 } else { round.turn },
        life: round.duration,
        fades_at: if kind == Launcher { round.duration } else { round.falloff / speed.max(1.0) },
        range,
        reload: delay,
        capacity: if kind == Launcher { 4 } else { 0 },
        shots,
        ..Rating::default()
    };
    let weapon = Weapon {
        kind,
        turret: armament.turret,
        delay,
        shots,
        swivel: rating.swivel,
        dispersion: if shots > 1 || delay < 0.2 { 0.05 } else { 0.0 },

        round,
        ..Weapon::default()
    };
    Gun {
        name: armament.title.clone(),
        sound: Search::sound(&format!("shakedown/{sound}"), Era::BUILT_IN).find(&catalogue.layers),
        trail: (kind == Launcher).then(|| Arc::new(Trail::plain(2.5, 0.8, TrailLook::Plain, [0.9, 0.9, 0.88, 0.55]))),
        weapon,
        rating,
        ..Gun::default()
    }
}

/// The marks that the vehicle leaves on the ground, such as ruts or dust, as trails.
fn marks(chassis: &Chassis) -> Vec<Exhaust> {
    const RUT: [f32; 4] = [0.13, 0.11, 0.07, 0.55];
    const DUST: [f32; 4] = [0.76, 0.69, 0.52, 0.5];
    let width = chassis.width;
    let (name, trail, sides): (_, _, &[f64]) = match chassis.gait() {
        Gait::Wheeled => ("ruts", Trail::plain(width * 0.07, 7.0, TrailLook::Tread, RUT), &[-0.43, 0.43]),
        Gait::Tracked => ("tracks", Trail::plain(width * 0.12, 9.0, TrailLook::Tread, RUT), &[-0.4, 0.4]),
        Gait::Gev => ("dust", Trail::plain(width * 0.5, 1.8, TrailLook::Nebula, DUST), &[-0.3, 0.3]),
        Gait::Grav => ("ripple", Trail::plain(width * 0.4, 0.9, TrailLook::Pulse, [0.55, 0.8, 0.9, 0.35]), &[0.0]),
        Gait::Vtol => ("downwash", Trail::plain(width * 0.7, 0.7, TrailLook::Nebula, DUST), &[0.0]),
    };
    let trail = Some(Arc::new(trail));
    let exhaust = |side: &f64| Exhaust {
        anchor: on_deck(-0.3 * chassis.length, side * width),
        name: name.to_owned(),
        trail: trail.clone(),
        depth: super::TrailDepth::Under,
    };
    sides.iter().map(exhaust).collect()
}
