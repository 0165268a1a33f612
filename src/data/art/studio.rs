//! The software renderer, which draws lit, shadowed and antialiased pictures of a hull.
//!
//! `examples/render_fleet` includes this file as it is, so it uses only `lighting`, `raster` and `shot` from the crate.

use glam::{Affine3A, IVec2, Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::{
    lighting::{Light, Lighting, Surface},
    raster::{Fragment, scan},
    shot::Shot,
};

/// Nothing is drawn behind a surface that is more opaque than this.
const OPAQUE: f32 = 0.98;
/// The most translucent surfaces to draw for each sample, on average, which bounds memory.
const MOST_TRANSLUCENT: usize = 8;

/// A hull that the renderer can draw.
pub(crate) trait Subject {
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

/// A shadow map: the depth of a hull as one light sees it.
pub(crate) struct Shadow {
    view: Mat3,
    side: u32,
    depths: Vec<f32>,
}

impl Shadow {
    /// `view` turns ship axes so that z is towards the light.
    pub fn cast(subject: &impl Subject, view: Mat3, side: u32) -> Self {
        let (half, mut depths) = (side as f32 / 2.0, vec![-1.0_f32; (side * side) as usize]);
        let opaque = subject.triangles().iter().enumerate().filter(|(triangle, _)| subject.is_opaque(*triangle));
        scan(side, opaque.map(|(_, corners)| corners.map(|corner| view * corner * half)), |pixel, fragment| {
            depths[pixel] = depths[pixel].max(fragment.depth / half);
        });
        Self { view, side, depths }
    }

    /// The share of the light that reaches `place`.
    pub fn reaching(&self, place: Vec3) -> f32 {
        let seen = self.view * place;
        let at = (seen.xy() * Vec2::new(1.0, -1.0) + 1.0) * self.side as f32 / 2.0 - 0.5;
        let depth = |offset: IVec2| {
            let pixel = (at.floor().as_ivec2() + offset).clamp(IVec2::ZERO, IVec2::splat(self.side as i32 - 1));
            self.depths[pixel.y as usize * self.side as usize + pixel.x as usize]
        };
        let [upper, lower] = [0, 1].map(|row| Vec2::new(depth(IVec2::new(0, row)), depth(IVec2::new(1, row))));
        let share = at.fract_gl();
        Light::reaching(upper.lerp(lower, share.y).dot(Vec2::new(1.0 - share.x, share.x)) - seen.z)
    }
}

/// Renders a lit picture `side` pixels wide. `view` maps ship axes to the picture, whose edges are at ±1.
pub(crate) fn photograph(subject: &impl Subject, lighting: Lighting, view: Affine3A, side: u32) -> Shot {
    let (lights, turn) = (lighting.lights(), Mat3::from(view.matrix3) / view.matrix3.x_axis.length());
    let cast = |light: &Light| Shadow::cast(subject, light.view() * turn, (2 * side).clamp(128, 512));
    let shadows: Vec<Shadow> = lights.each.iter().map(cast).collect();
    expose(subject, view, side, |place, surface| {
        let surface = Surface { normal: turn * surface.normal, ..*surface };
        lights.shade(turn * place, &surface, shadows.iter().map(|shadow| shadow.reaching(place)))
    })
}

/// Like [`photograph`], but `shade` gives the colour of each point of the surface in place of the lights.
pub(crate) fn expose(
    subject: &impl Subject,
    view: Affine3A,
    side: u32,
    shade: impl Fn(Vec3, &Surface) -> Vec3,
) -> Shot {
    let mut shot = Shot::blank(view, side);
    let fine = shot.samples_across();
    let to_samples = Affine3A::from_scale(Vec3::splat(fine as f32 / 2.0)) * view;
    let grain = to_samples.matrix3.x_axis.length().recip();
    let towards_eye = Vec3::from(view.matrix3.row(2));
    let is_turned_away = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).dot(towards_eye) < 0.0;
    // A triangle that cannot be seen is given no size, so that the others keep their numbers.
    let seen = subject.triangles().iter().enumerate().map(|(triangle, corners)| {
        let is_culled = subject.is_one_sided(triangle) && is_turned_away(*corners);
        corners.map(|corner| if is_culled { Vec3::ZERO } else { to_samples.transform_point3(corner) })
    });
    let mut nearest: Vec<Option<Fragment>> = vec![None; (fine * fine) as usize];
    let mut translucent = Vec::new();
    scan(fine, seen, |sample, fragment| {
        if nearest[sample].is_some_and(|known| known.depth >= fragment.depth) {
            return;
        }
        let opacity = if subject.is_opaque(fragment.triangle) { 1.0 } else { subject.surface(fragment, grain).opacity };
        if opacity > OPAQUE {
            nearest[sample] = Some(fragment);
        } else if opacity > 1.0 - OPAQUE && translucent.len() < MOST_TRANSLUCENT * nearest.len() {
            translucent.push((sample, fragment));
        }
    });
    let colour = |fragment: Fragment| -> (Vec4, f32) {
        let corners @ [a, b, c] = subject.triangles()[fragment.triangle];
        let mut surface = subject.surface(fragment, grain);
        surface.normal *= if is_turned_away(corners) { -1.0 } else { 1.0 };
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
