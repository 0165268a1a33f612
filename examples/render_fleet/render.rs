//! Shaded, anti-aliased pictures of a hull at the game's 45° camera.

use glam::{Mat3, Quat, Vec2, Vec3, Vec3Swizzles, Vec4};
use image::RgbaImage;

use crate::{
    designs::Design,
    mesh::Paint,
    raster::{Fragment, game_view, rasterise, resolve},
};

const SAMPLES: u32 = 3;
const SHADOW_SIDE: u32 = 640;
const SKY_DIRECTIONS: u8 = 20;

/// The hull as one distant light sees it.
struct Shadow {
    view: Mat3,
    depths: Vec<f32>,
}

impl Shadow {
    fn cast(design: &Design, size: f32, towards_light: Vec3) -> Self {
        let view = Mat3::from_quat(Quat::from_rotation_arc(towards_light, Vec3::Z)) * (SHADOW_SIDE as f32 / size);
        let depths = draw(design, view, SHADOW_SIDE)
            .into_iter()
            .map(|fragment| fragment.map_or(f32::MIN, |fragment| fragment.depth));
        Self { view, depths: depths.collect() }
    }

    fn reaches(&self, place: Vec3) -> bool {
        let seen = self.view * place;
        let pixel = (seen.xy() * Vec2::new(1.0, -1.0) + SHADOW_SIDE as f32 / 2.0)
            .as_uvec2()
            .min(glam::UVec2::splat(SHADOW_SIDE - 1));
        seen.z + 1.0 >= self.depths[(pixel.y * SHADOW_SIDE + pixel.x) as usize]
    }
}

fn draw(design: &Design, view: Mat3, side: u32) -> Vec<Option<Fragment>> {
    rasterise(side, design.mesh.0.iter().map(|face| face.corners.map(|corner| view * corner)))
}

/// One point on the hull.
struct Surface {
    place: Vec3,
    normal: Vec3,
    paint: Paint,
}

pub struct Studio<'a> {
    design: &'a Design,
    size: f32,
    sky: Vec<(Vec3, Shadow)>,
}

impl<'a> Studio<'a> {
    /// `size` is the width of a frame, in the mesh's units.
    pub fn new(design: &'a Design, size: f32) -> Self {
        // A golden-angle spiral spreads the directions evenly over the upper sky.
        let direction = |index: u8| {
            let z = (f32::from(index) + 0.5) / f32::from(SKY_DIRECTIONS);
            (Vec2::from_angle(2.399_963 * f32::from(index)) * (1.0 - z * z).sqrt()).extend(z)
        };
        Self {
            design,
            size,
            sky: (0..SKY_DIRECTIONS)
                .map(direction)
                .map(|towards| (towards, Shadow::cast(design, size, towards)))
                .collect(),
        }
    }

    /// The hull with its engines cold, and lit.
    pub fn photograph(&self, heading: f32, side: u32) -> [RgbaImage; 2] {
        let view = game_view(heading);
        let fine = side * SAMPLES;
        let in_ship_axes = |direction: Vec3| view.transpose() * direction.normalize();
        let key = in_ship_axes(Vec3::new(-0.6, 0.62, 0.5));
        let rim = in_ship_axes(Vec3::new(0.85, 0.3, -0.25));
        let eye = in_ship_axes(Vec3::Z);
        let shadow = Shadow::cast(self.design, self.size, key);
        let shade = |surface: Surface| {
            let Surface { place, normal, paint } = surface;
            let colour = self.colour(&surface);
            let gloss = if paint == Paint::Glass { 2.5 } else { 0.3 };
            let sun = if shadow.reaches(place + normal * 0.5) { normal.dot(key).max(0.0) } else { 0.0 };
            let light = Vec3::new(1.1, 1.03, 0.92) * sun
                + Vec3::new(0.2, 0.25, 0.34) * self.openness(&surface)
                + Vec3::new(0.12, 0.3, 0.5) * normal.dot(rim).max(0.0);
            let glint = gloss * sun * normal.dot((key + eye).normalize()).max(0.0).powi(24);
            if matches!(paint, Paint::Lamp(_)) { colour } else { colour * light + glint }
        };
        let scale = fine as f32 / self.size;
        let fragments = draw(self.design, view * scale, fine);
        let cold: Vec<Vec4> = fragments
            .iter()
            .map(|fragment| fragment.map_or(Vec4::ZERO, |fragment| shade(self.surface(fragment)).extend(1.0)))
            .collect();
        let burn = |(index, (colour, fragment)): (u32, (&Vec4, &Option<Fragment>))| {
            let pixel = Vec2::new(
                (index % fine) as f32 + 0.5 - fine as f32 / 2.0,
                fine as f32 / 2.0 - (index / fine) as f32 - 0.5,
            ) / scale;
            let flame = self.flame(view, pixel, fragment.map_or(f32::MIN, |fragment| fragment.depth / scale));
            (colour.truncate() + flame).extend(colour.w.max(flame.max_element().min(1.0)))
        };
        let lit: Vec<Vec4> = (0..).zip(cold.iter().zip(&fragments)).map(burn).collect();
        [cold, lit].map(|colours| resolve(side, SAMPLES, &colours))
    }

    /// The paint seen from straight above, darkened in crevices, as a texture for a model.
    pub fn plan(&self, side: u32) -> RgbaImage {
        let paint = |surface: Surface| {
            self.colour(&Surface { paint: Paint::Hull, ..surface }) * (0.45 + 0.55 * self.openness(&surface))
        };
        let fragments = draw(self.design, Mat3::IDENTITY * (2 * side) as f32 / self.size, 2 * side);
        let colours: Vec<Vec4> = fragments
            .into_iter()
            .map(|fragment| {
                fragment.map_or(self.design.colour * 0.7, |fragment| paint(self.surface(fragment))).extend(1.0)
            })
            .collect();
        resolve(side, 2, &colours)
    }

    fn surface(&self, fragment: Fragment) -> Surface {
        let face = &self.design.mesh.0[fragment.triangle];
        let mix = |[a, b, c]: [Vec3; 3]| Mat3::from_cols(a, b, c) * fragment.weights;
        Surface { place: mix(face.corners), normal: mix(face.normals).normalize_or(Vec3::Z), paint: face.paint }
    }

    /// How much of the sky that a surface faces is not hidden by the rest of the hull.
    fn openness(&self, surface: &Surface) -> f32 {
        let facing = self
            .sky
            .iter()
            .map(|(towards, shadow)| (towards.dot(surface.normal), shadow))
            .filter(|(weight, _)| *weight > 0.0);
        let (open, all) = facing.fold((0.05, 0.1), |(open, all), (weight, shadow)| {
            (open + if shadow.reaches(surface.place + surface.normal * 0.6) { weight } else { 0.0 }, all + weight)
        });
        open / all
    }

    fn colour(&self, surface: &Surface) -> Vec3 {
        let design = self.design;
        let x = surface.place.x;
        let y = surface.place.y.abs();
        // Plates are laid like bricks, each a slightly different shade, with a dark seam between.
        let plate = Vec2::new(9.0, 6.0) * (self.size / 110.0).sqrt();
        let course = y / plate.y + 0.5;
        let cell = Vec2::new(x / plate.x + 0.37 * course.floor(), course);
        let shade = fastrand::Rng::with_seed((cell.x.floor() * 57.0 + cell.y.floor() * 1013.0 + 9999.0) as u64).f32();
        let plating = if (cell.fract_gl() * plate).min_element() < 0.35 { 0.6 } else { 0.86 + 0.14 * shade };
        match surface.paint {
            Paint::Hull => plating * if (design.stripe)(x, y) { design.trim } else { design.colour },
            other => flat_colour(design, other) * if other == Paint::Shade { plating } else { 1.0 },
        }
    }

    /// The light of the engines at a pixel, where the hull is `depth` near.
    fn flame(&self, view: Mat3, pixel: Vec2, depth: f32) -> Vec3 {
        let radius = self.design.nozzle_radius;
        let puffs = self.design.nozzles.iter().flat_map(|nozzle| {
            (0..6_u8).map(move |step| {
                (view * (*nozzle - Vec3::X * 0.42 * radius * f32::from(step)), 1.0 - f32::from(step) / 7.0)
            })
        });
        let glow = |(centre, strength): (Vec3, f32)| {
            let spread = centre.xy().distance_squared(pixel) / (radius * radius * (0.25 + 0.5 * strength));
            if spread > 7.0 {
                0.0
            } else {
                strength * (-spread).exp() * ((centre.z - depth) / radius + 1.0).clamp(0.0, 1.0)
            }
        };
        let heat: f32 = puffs.map(glow).sum();
        self.design.flame * heat + 0.16 * heat * heat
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
