//! The few solids that hulls are built from. Axes are x forward, y to port and z up, in pixels.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

#[derive(Clone, Copy, PartialEq)]
pub enum Paint {
    /// The ship's own colour, with panel seams and stripes.
    Hull,
    /// Its second colour, and a darker shade of its first.
    Trim,
    Shade,
    Metal,
    Glass,
    /// The inside of a nozzle.
    Throat,
    Lamp([f32; 3]),
    Plain([f32; 3]),
}

#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [Vec3; 3],
    pub normals: [Vec3; 3],
    pub paint: Paint,
}

/// A cut across a body: its x, its half width, and the z of its top and bottom.
pub type Section = [f32; 4];

#[derive(Clone, Default)]
pub struct Mesh(pub Vec<Triangle>);

impl Mesh {
    /// A body with chamfered edges along x, at `y`. Sections run from stern to bow.
    pub fn body(&mut self, y: f32, sections: &[Section], paint: Paint) -> &mut Self {
        let profile = [
            (1.0, -0.3),
            (1.0, 0.3),
            (0.55, 1.0),
            (-0.55, 1.0),
            (-1.0, 0.3),
            (-1.0, -0.3),
            (-0.55, -1.0),
            (0.55, -1.0),
        ];
        self.loft(y, sections, &profile.map(Vec2::from), paint, false)
    }

    /// The same, but round.
    pub fn pod(&mut self, y: f32, sections: &[Section], paint: Paint) -> &mut Self {
        self.loft(y, sections, &circle(14), paint, true)
    }

    /// A round bar along x, from `start`. Each station is a distance along it and a radius.
    pub fn tube(&mut self, start: Vec3, stations: &[(f32, f32)], paint: Paint) -> &mut Self {
        let sections: Vec<Section> =
            stations.iter().map(|(x, radius)| [start.x + x, *radius, start.z + radius, start.z - radius]).collect();
        self.pod(start.y, &sections, paint)
    }

    /// A convex outline, raised from `bottom` to `top` and drawn in at the top by `bevel`.
    pub fn slab(&mut self, outline: &[(f32, f32)], [bottom, top, bevel]: [f32; 3], paint: Paint) -> &mut Self {
        let centre = outline.iter().map(|&corner| Vec2::from(corner)).sum::<Vec2>() / outline.len() as f32;
        let ring = |z: f32, inset: f32| {
            outline.iter().map(|&corner| Vec2::from(corner).move_towards(centre, inset).extend(z)).collect()
        };
        self.skin(
            &[ring(bottom, 0.0), ring((top - 0.7 * bevel).max(bottom + 0.01), 0.0), ring(top, bevel)],
            paint,
            false,
        )
    }

    /// A box, by its x and y ranges.
    pub fn block(&mut self, [x0, x1]: [f32; 2], [y0, y1]: [f32; 2], height: [f32; 3], paint: Paint) -> &mut Self {
        self.slab(&[(x0, y0), (x1, y0), (x1, y1), (x0, y1)], height, paint)
    }

    pub fn drum(&mut self, centre: Vec2, radius: f32, height: [f32; 3], paint: Paint) -> &mut Self {
        let outline: Vec<(f32, f32)> = circle(12).into_iter().map(|spoke| (centre + spoke * radius).into()).collect();
        self.slab(&outline, height, paint)
    }

    /// An upright plate at `y`, by the x range of its root and of its tip, leaning outwards by `lean`.
    pub fn fin(
        &mut self,
        y: f32,
        [root, tip]: [[f32; 2]; 2],
        [bottom, top, lean]: [f32; 3],
        paint: Paint,
    ) -> &mut Self {
        let ring = |[x0, x1]: [f32; 2], y: f32, z: f32| {
            [(x0, y - 0.6), (x1, y - 0.6), (x1, y + 0.6), (x0, y + 0.6)].map(|(x, y)| Vec3::new(x, y, z)).to_vec()
        };
        self.skin(&[ring(root, y, bottom), ring(tip, y + lean, top)], paint, false)
    }

    /// Adds what `build` makes, and its mirror image.
    pub fn both_sides(&mut self, build: impl FnOnce(&mut Self)) -> &mut Self {
        let mut side = Self::default();
        build(&mut side);
        let flip = |[a, b, c]: [Vec3; 3]| [a, c, b].map(|point| point * Vec3::new(1.0, -1.0, 1.0));
        self.0.extend(
            side.0.iter().flat_map(|face| {
                [*face, Triangle { corners: flip(face.corners), normals: flip(face.normals), ..*face }]
            }),
        );
        self
    }

    fn loft(&mut self, y: f32, sections: &[Section], profile: &[Vec2], paint: Paint, smooth: bool) -> &mut Self {
        let ring = |&[x, half, top, bottom]: &Section| {
            profile
                .iter()
                .map(|p| Vec3::new(x, y + p.x * half, top.midpoint(bottom) + p.y * (top - bottom) / 2.0))
                .collect()
        };
        self.skin(&sections.iter().map(ring).collect::<Vec<_>>(), paint, smooth)
    }

    /// Joins convex rings with equal numbers of corners, and caps both ends.
    fn skin(&mut self, rings: &[Vec<Vec3>], paint: Paint, smooth: bool) -> &mut Self {
        let middle = |ring: &[Vec3]| ring.iter().sum::<Vec3>() / ring.len() as f32;
        let count = rings[0].len();
        let last = rings.len() - 1;
        for index in 0..last {
            let inside = middle(&rings[index]).midpoint(middle(&rings[index + 1]));
            let rounded = |(ring, corner): (usize, usize)| {
                let around = rings[ring][(corner + 1) % count] - rings[ring][(corner + count - 1) % count];
                around.cross(rings[index + 1][corner % count] - rings[index][corner % count]).normalize_or_zero()
            };
            for k in 0..count {
                for face in
                    [[(index, k), (index, k + 1), (index + 1, k + 1)], [(index, k), (index + 1, k + 1), (index + 1, k)]]
                {
                    self.face(
                        face.map(|(ring, corner)| rings[ring][corner % count]),
                        smooth.then(|| face.map(rounded)),
                        inside,
                        paint,
                    );
                }
            }
        }
        for (cap, inside) in [(&rings[0], middle(&rings[1])), (&rings[last], middle(&rings[last - 1]))] {
            for k in 1..count - 1 {
                self.face([cap[0], cap[k], cap[k + 1]], None, inside, paint);
            }
        }
        self
    }

    /// Adds a triangle that faces away from `inside`.
    fn face(&mut self, mut corners: [Vec3; 3], normals: Option<[Vec3; 3]>, inside: Vec3, paint: Paint) {
        let Some(flat) = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize() else { return };
        let outwards = flat * flat.dot(corners[0] - inside).signum();
        let mut normals =
            normals.map_or([outwards; 3], |normals| normals.map(|normal| normal * normal.dot(outwards).signum()));
        if outwards != flat {
            corners.swap(1, 2);
            normals.swap(1, 2);
        }
        self.0.push(Triangle { corners, normals, paint });
    }
}

fn circle(sides: u8) -> Vec<Vec2> {
    (0..sides).map(|side| Vec2::from_angle(f32::from(side) * TAU / f32::from(sides))).collect()
}
