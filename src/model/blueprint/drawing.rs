//! A Dirtside vehicle from above, drawn from its figures as flat shapes.

use std::f32::consts::TAU;

use glam::{DVec2, Vec2, Vec3};

use super::{Blueprint, Chassis, Design};
use crate::{
    data::dirtside::Gait,
    model::{costing::Drawing, flight::Attitude},
};

const RUBBER: [f32; 3] = [0.11, 0.11, 0.12];
const STEEL: [f32; 3] = [0.25, 0.26, 0.28];
/// Outlines of one side, from bow to stern, in half lengths and half widths.
const BOX: &[(f32, f32)] = &[(1.0, 0.5), (0.8, 0.72), (-0.92, 0.72), (-1.0, 0.6)];
const SKIRT: &[(f32, f32)] = &[(1.0, 0.35), (0.9, 0.75), (0.65, 1.0), (-0.8, 1.0), (-1.0, 0.7)];
const WEDGE: &[(f32, f32)] = &[(1.0, 0.3), (0.3, 0.85), (-0.7, 0.95), (-1.0, 0.55)];
const FUSELAGE: &[(f32, f32)] = &[(1.0, 0.15), (0.7, 0.5), (0.0, 0.6), (-1.0, 0.14)];
const TURRET: &[(f32, f32)] = &[(1.0, 0.5), (0.4, 0.95), (-0.8, 0.9), (-1.15, 0.55)];

/// A convex shape on the picture, and its colour in sRGB.
type Plate = (Vec<Vec2>, Vec3);

impl Blueprint {
    /// The picture for a vehicle's card: at rest, with its nose to the right. A ship's is empty.
    pub fn drawing(&self) -> Drawing {
        let Design::Vehicle(chassis) = &self.design else { return Drawing::default() };
        let plates = chassis.plates(self, (DVec2::ZERO, Attitude::level(0.0), 1.0), None, true).into_iter();
        let shape = |(corners, colour): Plate| {
            let corners = corners.iter().map(|corner| Vec2::new(corner.x, -corner.y)).collect();
            (corners, (255.0 * colour).to_array().map(|level| level as u8))
        };
        Drawing { shapes: plates.map(shape).collect() }
    }
}

impl Chassis {
    /// The shapes of a vehicle from the bottom up. `aims` has the direction of each gun, or is `None` for guns at
    /// rest. Without `has_hull` there are only its guns and its turret.
    pub fn plates(
        &self,
        blueprint: &Blueprint,
        (place, attitude, scale): (DVec2, Attitude, f64),
        aims: Option<Vec<f64>>,
        has_hull: bool,
    ) -> Vec<Plate> {
        let centre = place.as_vec2();
        let forward = Vec2::from_angle(attitude.heading as f32) * scale as f32;
        let half = Vec2::new(self.length as f32, self.width as f32) / 2.0;
        let mut pen = Pen { plates: Vec::new(), centre, forward, half };
        let paint = livery(&blueprint.name);
        if has_hull {
            pen.running_gear(self, paint, centre.dot(forward.normalize()));
            pen.hull(self, paint);
        }
        let mut turret = None;
        for (index, mount) in blueprint.mounts.iter().enumerate() {
            let aim = aims.as_ref().and_then(|aims| aims.get(index)).map_or(attitude.heading, |aim| *aim);
            pen.centre = (place + mount.anchor.offset(attitude) * scale).as_vec2();
            pen.forward = Vec2::from_angle(aim as f32) * scale as f32;
            pen.gun(self, index);
            turret = turret.or(self.armament(index).turret.then_some(pen.forward));
        }
        if let Some(aim) = turret {
            pen.centre = centre - forward * 0.08 * half.x;
            pen.forward = aim;
            pen.half = Vec2::splat(0.58 * half.y);
            pen.plate(TURRET, 1.0, paint * 0.6);
            pen.plate(TURRET, 0.84, paint * 1.18);
            pen.disc(Vec2::new(-0.3, 0.3), 0.25, paint * 0.7);
        }
        pen.plates
    }
}

/// One of a few military colours, always the same for a name.
fn livery(name: &str) -> Vec3 {
    const LIVERIES: [[f32; 3]; 4] = [[0.72, 0.64, 0.44], [0.46, 0.55, 0.36], [0.5, 0.56, 0.62], [0.66, 0.5, 0.36]];
    LIVERIES[name.bytes().map(usize::from).sum::<usize>() % LIVERIES.len()].into()
}

/// Collects shapes, given around `centre` with +x along `forward`, in units of `half`.
struct Pen {
    plates: Vec<Plate>,
    centre: Vec2,
    forward: Vec2,
    half: Vec2,
}

impl Pen {
    fn shape(&mut self, corners: impl IntoIterator<Item = Vec2>, colour: Vec3) {
        let corners = corners.into_iter().map(|corner| self.centre + self.forward.rotate(corner * self.half)).collect();
        self.plates.push((corners, colour));
    }

    fn plate(&mut self, side: &[(f32, f32)], scale: f32, colour: Vec3) {
        let port = side.iter().map(|corner| Vec2::from(*corner) * scale);
        self.shape(port.clone().chain(port.rev().map(|corner| corner * Vec2::new(1.0, -1.0))), colour);
    }

    fn block(&mut self, [x0, x1]: [f32; 2], [y0, y1]: [f32; 2], colour: impl Into<Vec3>) {
        self.shape([(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Vec2::from), colour.into());
    }

    fn both_sides(&mut self, x: [f32; 2], y: [f32; 2], colour: impl Into<Vec3> + Copy) {
        self.block(x, y, colour);
        self.block(x, y.map(|y| -y), colour);
    }

    /// A disc whose `radius` is in half widths of the vehicle.
    fn disc(&mut self, at: Vec2, radius: f32, colour: impl Into<Vec3>) {
        let radii = Vec2::new(self.half.y / self.half.x, 1.0) * radius;
        self.shape((0..18_u8).map(|step| at + Vec2::from_angle(f32::from(step) * TAU / 18.0) * radii), colour.into());
    }

    /// The wheels, tracks, skirt or rotors. `travel` is the pixels driven, which move the tracks' links.
    fn running_gear(&mut self, chassis: &Chassis, paint: Vec3, travel: f32) {
        match chassis.gait() {
            Gait::Tracked => {
                self.both_sides([-1.0, 0.98], [0.58, 1.0], RUBBER);
                for link in 0..12_u8 {
                    let x = (f32::from(link) / 6.0 + travel / self.half.x).rem_euclid(2.0) * 0.95 - 1.0;
                    self.both_sides([x, x + 0.05], [0.58, 1.0], STEEL);
                }
            }
            Gait::Wheeled => {
                let axles = (*chassis.appraisal.vehicle.size as u8 + 1).clamp(2, 5);
                for x in (0..axles).map(|axle| -0.68 + 1.3 * f32::from(axle) / f32::from(axles - 1)) {
                    self.both_sides([x - 0.15, x + 0.15], [0.6, 1.0], RUBBER);
                }
            }
            Gait::Gev => self.plate(SKIRT, 1.04, RUBBER.into()),
            Gait::Grav => {}
            Gait::Vtol => {
                self.block([-0.1, 0.22], [-1.5, 1.5], paint * 0.75);
                self.block([-1.0, -0.82], [-0.8, 0.8], paint * 0.75);
                for side in [-1.65, 1.65] {
                    self.disc(Vec2::new(0.06, side), 0.85, paint * 0.9);
                    self.disc(Vec2::new(0.06, side), 0.7, RUBBER);
                    self.disc(Vec2::new(0.06, side), 0.2, STEEL);
                }
            }
        }
    }

    fn hull(&mut self, chassis: &Chassis, paint: Vec3) {
        let vehicle = &chassis.appraisal.vehicle;
        let gait = chassis.gait();
        let (outline, scale) = match gait {
            Gait::Wheeled | Gait::Tracked => (BOX, 1.0),
            Gait::Gev => (SKIRT, 0.88),
            Gait::Grav => (WEDGE, 1.0),
            Gait::Vtol => (FUSELAGE, 1.0),
        };
        // Thicker armour leaves a wider bevel, and stealth darkens the paint.
        let paint = paint * (1.0 - 0.1 * (*vehicle.stealth as f32).min(4.0));
        self.plate(outline, scale, paint * 0.68);
        self.plate(outline, scale * (0.94 - 0.03 * (*vehicle.front as f32).min(7.0)), paint);
        match gait {
            Gait::Vtol => {
                return self.shape(
                    [(0.85, 0.0), (0.62, 0.3), (0.35, 0.3), (0.35, -0.3), (0.62, -0.3)].map(Vec2::from),
                    Vec3::new(0.15, 0.35, 0.5),
                );
            }
            Gait::Gev => {
                for side in [-0.42, 0.42] {
                    self.disc(Vec2::new(-0.62, side), 0.28, RUBBER);
                }
            }
            _ => {
                for x in [-0.74, -0.65, -0.56] {
                    self.block([x, x + 0.045], [-0.36, 0.36], paint * 0.5);
                }
            }
        }
        if let Some(special) = vehicle.specials.first() {
            let tile = if special.value == "reactive" { paint * 0.5 } else { Vec3::splat(0.88) };
            for x in [-0.45, -0.2, 0.05, 0.3] {
                self.both_sides([x, x + 0.19], [0.56, 0.7], tile);
            }
        }
    }

    fn gun(&mut self, chassis: &Chassis, mount: usize) {
        let armament = chassis.armament(mount);
        let length = chassis.barrel(mount) as f32;
        let bore = 0.6 + 0.32 * (armament.class as f32).min(6.0);
        self.half = Vec2::ONE;
        if armament.kind.starts_with("GMS") || armament.kind == "SLAM" {
            self.block([-6.0, 5.0], [-3.0, 3.0], STEEL);
            self.both_sides([5.0, 7.0], [0.6, 2.4], [0.85, 0.3, 0.2]);
        } else {
            self.block([0.0, length], [-bore, bore], STEEL);
            self.block([-2.0, 0.35 * length], [-1.5 * bore, 1.5 * bore], RUBBER);
            self.block([length - 2.5, length], [-1.3 * bore, 1.3 * bore], RUBBER);
        }
    }
}
