//! A design with its paint, as a subject for the program's own renderer.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use image::{RgbaImage, imageops};

use crate::{
    designs::Design,
    lighting::{Lighting, Surface},
    mesh::Paint,
    raster::{Fragment, game_view},
    shot::{Flames, GAMMA},
    studio::{Shadow, Subject, expose, photograph},
};

/// How many directions of the sky are tried, to find how deep in a crevice a point lies.
const SKY_DIRECTIONS: u8 = 20;

pub struct Hull<'a> {
    design: &'a Design,
    size: f32,
    triangles: Vec<[Vec3; 3]>,
}

impl Subject for Hull<'_> {
    fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }

    fn surface(&self, fragment: Fragment, _grain: f32) -> Surface {
        let face = &self.design.mesh.0[fragment.triangle];
        let mix = |[a, b, c]: [Vec3; 3]| Mat3::from_cols(a, b, c) * fragment.weights;
        let paint = self.colour(mix(face.corners), face.paint);
        let (colour, glow, roughness) = match face.paint {
            Paint::Lamp(_) => (Vec3::ZERO, paint, 1.0),
            Paint::Glass => (paint, Vec3::ZERO, 0.25),
            _ => (paint, Vec3::ZERO, 0.55),
        };
        let normal = mix(face.normals).normalize_or(Vec3::Z);
        Surface { normal, colour, opacity: 1.0, glow, metallic: 0.0, roughness, openness: 1.0 }
    }
}

impl<'a> Hull<'a> {
    /// `size` is the width of a frame, in the mesh's units.
    pub fn new(design: &'a Design, size: f32) -> Self {
        let triangles = design.mesh.0.iter().map(|face| face.corners.map(|corner| corner * 2.0 / size)).collect();
        Self { design, size, triangles }
    }

    /// With its engines cold, and lit.
    pub fn photograph(&self, lighting: Lighting, heading: f32, side: u32) -> [RgbaImage; 2] {
        let (design, scale) = (self.design, 2.0 / self.size);
        let mut shot = photograph(self, lighting, Affine3A::from_mat3(game_view(heading)), side);
        let cold = shot.image();
        let nozzles = design.nozzles.iter().map(|nozzle| nozzle * scale).collect();
        shot.add_flames(&Flames { nozzles, radius: design.nozzle_radius * scale, colour: design.flame });
        [cold, shot.image()]
    }

    /// The paint seen from straight above, darkened in crevices, as a texture for a model.
    pub fn plan(&self, side: u32) -> RgbaImage {
        // A golden-angle spiral spreads the directions evenly over the upper sky.
        let sky = Vec::from_iter((0..SKY_DIRECTIONS).map(|index| {
            let z = (f32::from(index) + 0.5) / f32::from(SKY_DIRECTIONS);
            let towards = (Vec2::from_angle(2.399_963 * f32::from(index)) * (1.0 - z * z).sqrt()).extend(z);
            (towards, Shadow::cast(self, Mat3::from_quat(Quat::from_rotation_arc(towards, Vec3::Z)), 512))
        }));
        let paint = |place: Vec3, surface: &Surface| {
            let weighed = sky
                .iter()
                .map(|(towards, shadow)| towards.dot(surface.normal).max(0.0) * Vec2::new(shadow.reaching(place), 1.0));
            let [open, all] = (Vec2::new(0.05, 0.1) + weighed.sum::<Vec2>()).to_array();
            self.colour(place * self.size / 2.0, Paint::Hull) * (0.45 + 0.55 * open / all)
        };
        let backdrop = (self.design.colour * 0.7).powf(1.0 / GAMMA).extend(1.0);
        let mut plan = RgbaImage::from_pixel(side, side, backdrop.to_array().map(|level| (level * 255.0) as u8).into());
        imageops::overlay(&mut plan, &expose(self, Affine3A::IDENTITY, side, paint).image(), 0, 0);
        plan
    }

    fn colour(&self, place: Vec3, paint: Paint) -> Vec3 {
        let design = self.design;
        let x = place.x;
        let y = place.y.abs();
        // Plates are laid like bricks, each a slightly different shade, with a dark seam between.
        let plate = Vec2::new(9.0, 6.0) * (self.size / 110.0).sqrt();
        let course = y / plate.y + 0.5;
        let cell = Vec2::new(x / plate.x + 0.37 * course.floor(), course);
        let shade = fastrand::Rng::with_seed((cell.x.floor() * 57.0 + cell.y.floor() * 1013.0 + 9999.0) as u64).f32();
        let plating = if (cell.fract_gl() * plate).min_element() < 0.35 { 0.6 } else { 0.86 + 0.14 * shade };
        match paint {
            Paint::Hull => plating * if (design.stripe)(x, y) { design.trim } else { design.colour },
            other => flat_colour(design, other) * if other == Paint::Shade { plating } else { 1.0 },
        }
    }
}

/// A paint's linear colour, without seams or stripes.
pub fn flat_colour(design: &Design, paint: Paint) -> Vec3 {
    match paint {
        Paint::Hull => design.colour,
        Paint::Trim => design.trim,
        Paint::Shade => design.colour * 0.2 + Vec3::new(0.03, 0.04, 0.06),
        Paint::Metal => Vec3::new(0.09, 0.095, 0.11),
        Paint::Glass => Vec3::new(0.01, 0.07, 0.14),
        Paint::Throat => design.flame * 0.15,
        Paint::Lamp(colour) | Paint::Plain(colour) => colour.into(),
    }
}
