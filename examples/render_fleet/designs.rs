//! The hulls.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::mesh::{
    Mesh,
    Paint::{Glass, Hull, Lamp, Metal, Plain, Shade, Throat, Trim},
};

type Builder = fn() -> Design;

pub const SHEETS: [(&str, Builder); 5] =
    [("tern", tern), ("petrel", petrel), ("pelican", pelican), ("cormorant", cormorant), ("albatross", albatross)];

// Colours are linear.
const WHITE: Vec3 = Vec3::new(0.74, 0.76, 0.78);
const SLATE: Vec3 = Vec3::new(0.34, 0.40, 0.48);
const ORANGE: Vec3 = Vec3::new(0.9, 0.22, 0.02);
const TEAL: Vec3 = Vec3::new(0.0, 0.36, 0.45);
const ION: Vec3 = Vec3::new(0.15, 0.55, 1.0);
const WINDOW: [f32; 3] = [0.45, 0.9, 1.0];

pub struct Design {
    pub mesh: Mesh,
    pub colour: Vec3,
    pub trim: Vec3,
    /// Whether the hull wears its second colour at this x and distance from the centre line.
    pub stripe: fn(f32, f32) -> bool,
    pub flame: Vec3,
    pub nozzle_radius: f32,
    pub nozzles: Vec<Vec3>,
}

impl Design {
    fn new(colour: Vec3, trim: Vec3, nozzle_radius: f32, stripe: fn(f32, f32) -> bool) -> Self {
        Self { mesh: Mesh::default(), colour, trim, stripe, flame: ION, nozzle_radius, nozzles: Vec::new() }
    }

    /// A turret is centred on its mount, and a fixed gun ends there.
    pub fn add_gun(&mut self, at: Vec3, size: &str, outfit: &str) {
        let scale = match size {
            "small" => 1.0,
            "medium" => 1.5,
            _ => 2.3,
        };
        if outfit.ends_with("Turret") || (outfit.is_empty() && scale > 1.0) {
            self.mesh.drum(at.xy(), 3.6 * scale, [at.z - 6.0, at.z - 1.2 * scale, 0.6], Metal);
            let outline = [(-2.8, -2.2), (1.2, -2.6), (3.0, -1.5), (3.0, 1.5), (1.2, 2.6), (-2.8, 2.2)]
                .map(|corner| (at.xy() + Vec2::from(corner) * scale).into());
            self.mesh.slab(&outline, [at.z - 1.2 * scale, at.z + scale, 0.8 * scale], Plain(WHITE.into()));
            for side in [-1.0, 1.0] {
                self.mesh.tube(
                    at + Vec3::Y * side * 0.9 * scale,
                    &[(0.0, 0.55 * scale), (7.0 * scale, 0.42 * scale)],
                    Metal,
                );
            }
        } else if !outfit.ends_with("Bay") {
            self.mesh.tube(
                at,
                &[
                    (-17.0 * scale, 0.9 * scale),
                    (-14.0 * scale, 1.7 * scale),
                    (-8.0 * scale, 1.7 * scale),
                    (-7.0 * scale, scale),
                ],
                Shade,
            );
            self.mesh.tube(
                at,
                &[(-8.0 * scale, 0.8 * scale), (-2.0 * scale, 0.7 * scale), (-1.9 * scale, scale), (0.0, scale)],
                Metal,
            );
        }
    }

    pub fn add_nozzle(&mut self, at: Vec3) {
        let r = self.nozzle_radius;
        self.mesh.tube(at, &[(0.0, 0.9 * r), (0.5 * r, 1.1 * r), (1.6 * r, r), (3.0 * r, 0.8 * r)], Metal);
        self.mesh.tube(at, &[(-0.35 * r, 0.3 * r), (0.05, 0.78 * r)], Throat);
        self.nozzles.push(at);
    }
}

fn tern() -> Design {
    let mut ship = Design::new(WHITE, TEAL, 3.4, |x, y| y > 15.0 || (13.0..16.0).contains(&(x + y)));
    ship.mesh
        .body(
            0.0,
            &[[-15.0, 4.0, 4.5, -2.5], [-6.0, 5.5, 5.0, -3.0], [8.0, 4.2, 3.6, -2.5], [23.0, 1.2, 1.0, -1.0]],
            Hull,
        )
        .pod(0.0, &[[1.0, 1.0, 5.0, 3.0], [5.0, 2.7, 6.4, 2.0], [10.0, 2.3, 5.4, 1.5], [15.0, 0.5, 2.8, 1.8]], Glass)
        .drum(Vec2::new(-7.0, 0.0), 4.2, [5.0, 7.4, 1.6], Trim)
        .both_sides(|side| {
            side.slab(&[(7.0, 3.0), (2.0, 13.0), (-7.0, 13.0), (-11.0, 3.0)], [-0.6, 1.6, 1.4], Hull)
                .slab(&[(2.0, 12.0), (-15.0, 22.5), (-20.0, 22.5), (-7.0, 12.0)], [-0.5, 1.0, 1.0], Hull)
                .tube(
                    Vec3::new(-10.0, 12.5, 0.8),
                    &[(0.0, 0.8), (3.0, 1.7), (12.0, 1.7), (15.0, 0.4), (24.0, 0.3)],
                    Shade,
                )
                .fin(3.0, [[-15.0, -8.0], [-20.0, -17.0]], [3.0, 8.0, 4.0], Trim);
        });
    ship
}

fn petrel() -> Design {
    let mut ship = Design::new(WHITE, ORANGE, 3.6, |x, y| (22.0..26.0).contains(&y) || x > 23.0);
    ship.mesh
        .body(
            0.0,
            &[
                [-22.0, 3.0, 4.0, -2.0],
                [-10.0, 6.0, 6.0, -3.5],
                [6.0, 5.5, 5.0, -3.5],
                [20.0, 3.6, 2.8, -2.6],
                [30.0, 1.4, 0.6, -1.4],
            ],
            Hull,
        )
        .pod(0.0, &[[2.0, 1.2, 6.0, 4.0], [7.0, 3.1, 7.8, 2.0], [13.0, 2.8, 6.8, 2.0], [19.0, 0.6, 3.4, 2.2]], Glass)
        .body(0.0, &[[-19.0, 1.4, 5.4, 3.0], [-10.0, 2.4, 7.4, 3.0], [3.0, 2.0, 6.8, 3.0]], Shade)
        .both_sides(|side| {
            side.slab(&[(9.0, 4.0), (1.0, 19.0), (-13.0, 29.5), (-20.0, 29.5), (-17.0, 4.0)], [-1.0, 1.4, 1.6], Hull)
                .slab(&[(21.0, 2.0), (14.0, 10.0), (11.5, 10.0), (12.0, 2.0)], [-0.4, 0.8, 0.6], Trim)
                .body(7.5, &[[-20.0, 4.2, 5.0, -3.0], [-6.0, 4.4, 5.2, -3.0], [1.0, 3.2, 3.8, -2.4]], Hull)
                .body(7.5, &[[0.0, 2.6, 3.2, -2.0], [2.0, 2.4, 3.0, -1.8]], Metal)
                .block([-16.0, -9.0], [5.8, 9.2], [4.0, 5.7, 0.3], Metal)
                .fin(10.5, [[-20.0, -9.0], [-24.0, -20.0]], [3.0, 11.0, 3.5], Trim)
                .tube(Vec3::new(-21.0, 29.0, 0.4), &[(0.0, 0.7), (2.0, 1.2), (10.0, 1.2), (14.0, 0.3)], Shade);
        });
    ship
}

fn pelican() -> Design {
    const CARGO: [[f32; 3]; 4] = [[0.5, 0.07, 0.04], [0.04, 0.2, 0.42], [0.6, 0.6, 0.56], [0.06, 0.3, 0.2]];
    let mut ship = Design::new(Vec3::new(0.8, 0.5, 0.08), Vec3::splat(0.05), 5.2, |x, y| {
        (22.0..25.0).contains(&x) || (x < -28.0 && (17.0..19.0).contains(&y))
    });
    ship.flame = Vec3::new(1.0, 0.4, 0.08);
    ship.mesh
        .body(0.0, &[[-30.0, 4.5, 6.0, -4.0], [24.0, 4.5, 6.0, -4.0]], Metal)
        .body(
            0.0,
            &[[21.0, 9.0, 6.0, -5.0], [26.0, 13.0, 8.5, -7.0], [42.0, 12.0, 8.0, -7.0], [54.0, 6.0, 1.5, -5.0]],
            Hull,
        )
        .body(0.0, &[[40.0, 8.5, 8.6, 2.0], [43.0, 8.4, 8.3, 2.0], [50.0, 5.6, 4.4, 0.0]], Glass)
        .body(
            0.0,
            &[[-43.0, 9.0, 7.0, -5.0], [-38.0, 13.0, 10.0, -7.0], [-28.0, 13.0, 10.0, -7.0], [-25.0, 8.0, 7.0, -5.0]],
            Hull,
        )
        .both_sides(|side| {
            side.body(13.0, &[[-41.0, 7.0, 7.5, -5.5], [-30.0, 7.5, 8.0, -6.0], [-26.0, 5.0, 5.0, -4.0]], Hull)
                .slab(&[(-29.0, 19.0), (-34.0, 31.0), (-41.0, 31.0), (-40.0, 19.0)], [0.0, 1.0, 0.5], Metal)
                .block([-38.5, -36.5], [30.0, 31.5], [0.0, 1.8, 0.3], Lamp([1.0, 0.25, 0.1]))
                .tube(Vec3::new(-26.0, 2.6, 6.4), &[(0.0, 0.9), (48.0, 0.9)], Hull);
        });
    for (bay, x) in [-24.0, -12.6, -1.2, 10.2].into_iter().enumerate() {
        for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
            let paint = Plain(CARGO[(bay * (1 + 2 * side) + side) % 4]);
            ship.mesh.block([x, x + 10.2], [5.0 * sign, 24.0 * sign], [-5.0, 5.5, 0.7], paint);
            for rib in [8.0, 12.0, 16.0, 20.0] {
                ship.mesh.block([x - 0.2, x + 10.4], [rib * sign, (rib + 1.2) * sign], [-5.0, 6.0, 0.3], paint);
            }
        }
    }
    ship
}

fn cormorant() -> Design {
    let mut ship = Design::new(SLATE, ORANGE, 5.6, |x, y| {
        (49.0..54.0).contains(&(x + y)) || (56.0..57.5).contains(&(x + y)) || (x < -38.0 && x > -42.0 && y > 12.0)
    });
    ship.mesh
        .body(
            0.0,
            &[
                [-56.0, 11.0, 7.0, -6.0],
                [-40.0, 17.0, 9.0, -8.0],
                [0.0, 16.0, 8.0, -8.0],
                [42.0, 11.0, 6.0, -7.0],
                [62.0, 4.5, 3.5, -3.0],
            ],
            Hull,
        )
        .body(
            0.0,
            &[
                [-46.0, 6.0, 11.0, 4.0],
                [-38.0, 9.5, 13.5, 4.0],
                [2.0, 8.5, 12.0, 4.0],
                [22.0, 7.0, 10.5, 4.0],
                [26.0, 5.0, 7.0, 4.0],
            ],
            Shade,
        )
        .slab(&[(-30.0, -5.5), (-9.0, -5.5), (-3.0, 0.0), (-9.0, 5.5), (-30.0, 5.5)], [10.0, 18.0, 2.0], Hull)
        .block([-17.0, -9.5], [-7.5, 7.5], [17.5, 19.0, 0.1], Lamp(WINDOW))
        .block([-19.0, -9.0], [-8.2, 8.2], [19.0, 21.0, 1.4], Plain(WHITE.into()))
        .fin(0.0, [[-29.0, -22.0], [-31.0, -29.0]], [17.0, 28.0, 0.0], Trim)
        .drum(Vec2::new(-38.0, 0.0), 3.5, [13.0, 16.0, 2.0], Plain(WHITE.into()))
        .both_sides(|side| {
            side.slab(&[(6.0, 13.0), (-12.0, 31.0), (-33.0, 31.0), (-46.0, 13.0)], [-3.0, 3.6, 2.6], Hull)
                .body(15.5, &[[-52.0, 7.0, 6.5, -6.5], [-36.0, 7.0, 7.0, -6.5], [-29.0, 3.0, 4.0, -4.0]], Hull)
                .slab(&[(70.0, 4.5), (46.0, 13.5), (24.0, 16.0), (40.0, 4.5)], [-2.5, 1.8, 1.5], Hull)
                .block([-31.0, -14.0], [30.4, 31.8], [-1.5, 1.2, 0.3], Trim)
                .fin(19.0, [[-51.0, -39.0], [-57.0, -52.0]], [4.0, 13.0, 5.0], Shade);
            for x in [-4.0, 2.0, 8.0, 14.0, 20.0] {
                side.block([x, x + 3.0], [10.2, 12.6], [3.0, 6.9 - x * 0.05, 0.3], Metal).block(
                    [x, x + 1.6],
                    [14.0, 15.9 - x * 0.1],
                    [0.0, 1.2, 0.1],
                    Lamp(WINDOW),
                );
            }
        });
    ship
}

fn albatross() -> Design {
    let mut ship = Design::new(Vec3::new(0.56, 0.6, 0.64), TEAL, 7.0, |x, y| {
        (y < 13.0 && (66.0..74.0).contains(&(x + y))) || (-66.0..-61.0).contains(&x)
    });
    ship.mesh
        .body(
            0.0,
            &[
                [-78.0, 17.0, 10.0, -8.0],
                [-62.0, 20.0, 13.0, -11.0],
                [-20.0, 15.0, 12.0, -11.0],
                [52.0, 12.0, 11.0, -10.0],
                [82.0, 7.0, 6.0, -7.0],
                [97.0, 2.5, 1.0, -3.0],
            ],
            Hull,
        )
        .body(
            0.0,
            &[[-44.0, 7.0, 15.0, 8.0], [-36.0, 9.0, 18.0, 8.0], [12.0, 7.5, 16.0, 8.0], [26.0, 5.0, 12.0, 8.0]],
            Shade,
        )
        .slab(&[(-32.0, -6.0), (-10.0, -6.0), (-2.0, 0.0), (-10.0, 6.0), (-32.0, 6.0)], [14.0, 25.0, 2.4], Hull)
        .block([-20.0, -10.5], [-10.5, 10.5], [24.0, 25.8, 0.1], Lamp(WINDOW))
        .block([-22.0, -10.0], [-11.2, 11.2], [25.8, 28.0, 1.6], Trim)
        .fin(0.0, [[-31.0, -24.0], [-33.0, -31.0]], [24.0, 37.0, 0.0], Hull)
        .drum(Vec2::new(8.0, 0.0), 4.0, [15.0, 19.5, 2.4], Plain(WHITE.into()))
        .both_sides(|side| {
            side.slab(
                &[(-72.0, 14.0), (64.0, 14.0), (78.0, 19.0), (78.0, 33.0), (56.0, 39.0), (-66.0, 39.0)],
                [-5.0, 6.0, 2.2],
                Hull,
            )
            .block([-34.0, 75.0], [19.5, 33.0], [5.0, 6.3, 0.1], Plain([0.035, 0.04, 0.05]))
            .body(26.5, &[[-73.0, 10.0, 9.0, -8.0], [-48.0, 11.0, 13.0, -6.0], [-32.0, 9.5, 12.0, 0.0]], Hull)
            .block([-32.5, -31.4], [21.0, 32.0], [6.4, 9.4, 0.1], Lamp([1.0, 0.7, 0.3]))
            .slab(&[(-22.0, 38.0), (-38.0, 53.0), (-58.0, 53.0), (-68.0, 38.0)], [-2.0, 3.6, 2.2], Shade)
            .fin(34.0, [[-72.0, -58.0], [-79.0, -73.0]], [6.0, 18.0, 6.0], Trim);
            for x in (0..9_u8).map(|mark| -26.0 + 11.5 * f32::from(mark)) {
                side.block([x, x + 5.5], [25.7, 26.8], [6.0, 6.5, 0.05], Plain([0.85, 0.7, 0.2]));
                for y in [18.6, 33.0] {
                    side.block([x, x + 1.3], [y, y + 1.1], [5.5, 6.8, 0.05], Lamp(WINDOW));
                }
            }
            for x in [-10.0, 8.0, 26.0] {
                side.block([x, x + 11.0], [38.0, 42.0], [-3.0, 3.0, 1.0], Metal);
            }
        });
    ship
}

/// The fleet's one model, with the places of its weapon mounts.
pub fn skua() -> (Design, [Vec3; 3]) {
    let mut ship = Design::new(WHITE, TEAL, 4.6, |x, y| {
        (26.0..31.0).contains(&(x + 1.2 * y)) && y < 12.0 || y > 33.0 || (x > 16.0 && x < 21.0 && y > 14.0)
    });
    ship.mesh
        .body(
            0.0,
            &[
                [-34.0, 6.0, 5.0, -3.0],
                [-20.0, 11.0, 8.0, -6.0],
                [6.0, 9.5, 7.0, -6.0],
                [26.0, 6.0, 4.0, -4.0],
                [38.0, 2.0, 0.5, -1.5],
            ],
            Hull,
        )
        .pod(0.0, &[[9.0, 1.5, 7.5, 5.0], [14.0, 3.8, 8.8, 2.0], [21.0, 3.3, 7.4, 2.0], [28.0, 0.7, 3.8, 2.6]], Glass)
        .body(0.0, &[[-30.0, 2.0, 7.0, 3.0], [-20.0, 4.0, 10.0, 3.0], [-13.0, 4.0, 9.6, 3.0]], Shade)
        .both_sides(|side| {
            side.slab(&[(4.0, 7.0), (12.0, 22.0), (-14.0, 24.0), (-27.0, 7.0)], [-1.6, 2.2, 2.0], Hull)
                .slab(&[(-2.0, 24.0), (-22.0, 41.0), (-30.0, 41.0), (-18.0, 24.0)], [-0.8, 1.2, 1.2], Hull)
                .body(
                    23.0,
                    &[[-23.0, 1.5, 2.0, -1.5], [-14.0, 4.5, 4.6, -4.0], [16.0, 4.2, 4.2, -4.0], [30.0, 2.4, 2.4, -2.4]],
                    Hull,
                )
                .body(10.0, &[[-32.0, 5.6, 6.0, -5.0], [-14.0, 5.6, 6.4, -5.0], [-7.0, 3.5, 4.0, -3.0]], Shade)
                .block([-6.0, 10.0], [22.3, 23.7], [3.5, 4.9, 0.2], Lamp(WINDOW))
                .fin(13.0, [[-31.0, -18.0], [-37.0, -32.0]], [4.0, 15.0, 5.0], Trim);
        });
    let mounts = [Vec3::new(46.0, 23.0, 0.0), Vec3::new(46.0, -23.0, 0.0), Vec3::new(-4.0, 0.0, 10.0)];
    for (at, outfit) in mounts.into_iter().zip(["Lance", "Lance", "Turret"]) {
        ship.add_gun(at, "medium", outfit);
    }
    for y in [10.0, -10.0] {
        ship.add_nozzle(Vec3::new(-39.0, y, 0.5));
    }
    (ship, mounts)
}
