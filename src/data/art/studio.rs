//! The software renderer, which draws lit, shadowed and antialiased pictures of a hull.
//!
//! `examples/render_fleet` includes this file as it is, so it uses only `raster` and `shot` from the crate.

use glam::{Affine3A, Mat3, Quat, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;

use super::{
    raster::{Fragment, scan},
    shot::Shot,
};

/// The directions towards the lights, in the camera's axes.
const SUN: Vec3 = Vec3::new(-0.6, 0.62, 0.5);
const RIM: Vec3 = Vec3::new(0.85, 0.3, -0.25);
const SKY_DIRECTIONS: u8 = 20;
/// Nothing is drawn behind a surface that is more opaque than this.
const OPAQUE: f32 = 0.98;
/// The most translucent surfaces to draw for each sample, on average, which bounds memory.
const MOST_TRANSLUCENT: usize = 8;

/// A hull that the renderer can draw.
pub(crate) trait Subject: Sync {
    /// The hull's triangles, in ship axes and within a radius of 1.
    fn triangles(&self) -> &[[Vec3; 3]];

    /// Whether no part of a triangle can be seen through.
    fn is_opaque(&self, _triangle: usize) -> bool {
        true
    }

    /// Whether a triangle is not drawn from behind.
    fn is_one_sided(&self, _triangle: usize) -> bool {
        false
    }

    /// The surface at `fragment`. `grain` is the distance on the hull between samples; finer detail should be averaged.
    fn surface(&self, fragment: Fragment, grain: f32) -> Surface;
}

/// Each triangle of `subject` as `view` places it, with z towards the eye. One that cannot be seen has no size.
fn seen(subject: &impl Subject, view: Affine3A) -> impl Iterator<Item = [Vec3; 3]> {
    subject.triangles().iter().enumerate().map(move |(triangle, corners)| {
        let [a, b, c] = corners.map(|corner| view.transform_point3(corner));
        let is_turned_away = (b - a).xy().perp_dot((c - a).xy()) < 0.0;
        if is_turned_away && subject.is_one_sided(triangle) { [Vec3::ZERO; 3] } else { [a, b, c] }
    })
}

/// One point of a hull. Colours are linear.
pub(crate) struct Surface {
    pub normal: Vec3,
    pub colour: Vec3,
    pub opacity: f32,
    /// The light that the surface emits.
    pub glow: Vec3,
    /// The brightness of its highlight.
    pub gloss: f32,
}

/// The colour and strength of each light.
#[derive(Clone, Copy)]
pub(crate) struct Lights {
    /// The key light, from the upper left. Only it casts sharp shadows.
    pub sun: Vec3,
    pub sky: Vec3,
    /// A light from behind on the right, which picks out the edge.
    pub rim: Vec3,
}

/// A shadow map: the depth of the hull as one distant light sees it.
struct Shadow {
    view: Mat3,
    side: u32,
    depths: Vec<f32>,
}

impl Shadow {
    fn cast(subject: &impl Subject, towards_light: Vec3, side: u32) -> Self {
        let view = Mat3::from_quat(Quat::from_rotation_arc(towards_light, Vec3::Z)) * (side as f32 / 2.0);
        let mut depths = vec![f32::MIN; (side * side) as usize];
        let opaque =
            seen(subject, Affine3A::from_mat3(view)).enumerate().filter(|(triangle, _)| subject.is_opaque(*triangle));
        scan(side, opaque.map(|(_, corners)| corners), |pixel, fragment| {
            depths[pixel] = depths[pixel].max(fragment.depth);
        });
        Self { view, side, depths }
    }

    fn reaches(&self, place: Vec3, normal: Vec3) -> bool {
        // A step away from the surface keeps it out of its own shadow.
        let seen = self.view * (place + normal * (4.0 / self.side as f32));
        let pixel = (seen.xy() * Vec2::new(1.0, -1.0) + self.side as f32 / 2.0).as_uvec2();
        let UVec2 { x, y } = pixel.min(UVec2::splat(self.side - 1));
        seen.z + 1.0 >= self.depths[(y * self.side + x) as usize]
    }
}

/// A subject under lights, with the shadow maps of the sky that all its pictures share.
pub(crate) struct Studio<'a, S> {
    subject: &'a S,
    lights: Lights,
    sky: Vec<(Vec3, Shadow)>,
}

impl<'a, S: Subject> Studio<'a, S> {
    /// `side` is roughly the width of the pictures to come, and sets the resolution of the sky's shadow maps.
    pub fn new(subject: &'a S, lights: Lights, side: u32) -> Self {
        // A golden-angle spiral spreads the directions evenly over the upper sky.
        let light = |index: u8| {
            let z = (f32::from(index) + 0.5) / f32::from(SKY_DIRECTIONS);
            let towards = (Vec2::from_angle(2.399_963 * f32::from(index)) * (1.0 - z * z).sqrt()).extend(z);
            (towards, Shadow::cast(subject, towards, (3 * side).clamp(64, 512)))
        };
        Self { subject, lights, sky: (0..SKY_DIRECTIONS).into_par_iter().map(light).collect() }
    }

    /// Renders a lit picture `side` pixels wide. `view` maps ship axes to the picture, whose edges are at ±1.
    pub fn photograph(&self, view: Affine3A, side: u32) -> Shot {
        let Lights { sun, sky, rim } = self.lights;
        let in_ship_axes = |direction: Vec3| (Mat3::from(view.matrix3).transpose() * direction).normalize();
        let [towards_sun, towards_rim, towards_eye] = [SUN, RIM, Vec3::Z].map(in_ship_axes);
        let halfway = (towards_sun + towards_eye).normalize();
        let shadow = Shadow::cast(self.subject, towards_sun, (4 * side).clamp(64, 1024));
        self.expose(view, side, |place, surface| {
            // A triangle may be seen from behind.
            let normal = if surface.normal.dot(towards_eye) < -0.3 { -surface.normal } else { surface.normal };
            let sunlight = if shadow.reaches(place, normal) { normal.dot(towards_sun).max(0.0) } else { 0.0 };
            let light = sun * sunlight + sky * self.openness(place, normal) + rim * normal.dot(towards_rim).max(0.0);
            let glint = surface.gloss * sunlight * normal.dot(halfway).max(0.0).powi(24);
            surface.colour * light + glint + surface.glow
        })
    }

    /// Like [`Self::photograph`], but `shade` gives the colour of each point of the surface in place of the lights.
    pub fn expose(&self, view: Affine3A, side: u32, shade: impl Fn(Vec3, &Surface) -> Vec3) -> Shot {
        let mut shot = Shot::blank(view, side);
        let (subject, fine) = (self.subject, shot.samples_across());
        let to_samples = Affine3A::from_scale(Vec3::splat(fine as f32 / 2.0)) * view;
        let grain = to_samples.matrix3.x_axis.length().recip();
        let mut nearest: Vec<Option<Fragment>> = vec![None; (fine * fine) as usize];
        let mut translucent = Vec::new();
        scan(fine, seen(subject, to_samples), |sample, fragment| {
            if nearest[sample].is_some_and(|known| known.depth >= fragment.depth) {
                return;
            }
            let opacity =
                if subject.is_opaque(fragment.triangle) { 1.0 } else { subject.surface(fragment, grain).opacity };
            if opacity > OPAQUE {
                nearest[sample] = Some(fragment);
            } else if opacity > 1.0 - OPAQUE && translucent.len() < MOST_TRANSLUCENT * nearest.len() {
                translucent.push((sample, fragment));
            }
        });
        let colour = |fragment: Fragment| -> (Vec4, f32) {
            let [a, b, c] = subject.triangles()[fragment.triangle];
            let surface = subject.surface(fragment, grain);
            (shade(Mat3::from_cols(a, b, c) * fragment.weights, &surface).min(Vec3::ONE).extend(1.0), surface.opacity)
        };
        for (sample, fragment) in nearest.iter().enumerate().filter_map(|(sample, seen)| Some((sample, (*seen)?))) {
            shot.cover(sample, colour(fragment).0, 2.0 * fragment.depth / fine as f32);
        }
        translucent.retain(|(sample, veil)| nearest[*sample].is_none_or(|behind| behind.depth < veil.depth));
        translucent.sort_by(|a, b| a.1.depth.total_cmp(&b.1.depth));
        for (sample, veil) in translucent {
            let (colour, opacity) = colour(veil);
            shot.blend(sample, colour * opacity);
        }
        shot
    }

    /// Ambient occlusion: the share of the sky above a surface that the rest of the hull does not hide.
    pub fn openness(&self, place: Vec3, normal: Vec3) -> f32 {
        let (mut open, mut all) = (0.05, 0.1);
        for (towards, shadow) in &self.sky {
            let weight = towards.dot(normal);
            if weight > 0.0 {
                all += weight;
                open += if shadow.reaches(place, normal) { weight } else { 0.0 };
            }
        }
        open / all
    }
}
