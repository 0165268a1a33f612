//! How the game lights a model: its lights, its reflection model, its shadows and its tone curve.
//!
//! The software renderer calls these functions. `assets/shaders/model.wgsl` has the same sums and takes these lights,
//! and a test holds the two pictures together. Directions are in the camera's axes, and a hull's radius is 1.
//!
//! `examples/render_fleet` includes this file as it is, so it uses only `raster` from the crate.

use std::f32::consts::PI;

use glam::{Mat3, Quat, Vec3};

use super::raster::game_view;

/// Where a ship is seen. The game has no one look for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Lighting {
    /// A system with one white star, as most are
    #[default]
    Star,
    /// The game's two plain lights, with no star and no ambient light
    Space,
    /// The bright lights of the shipyard
    Shipyard,
}

#[derive(Clone, Copy)]
pub(crate) struct Light {
    /// The place of a lamp, or the direction of a sun.
    pub place: Vec3,
    /// Whether the light falls with the square of the distance.
    pub is_lamp: bool,
    pub strength: Vec3,
}

pub(crate) struct Lights {
    pub each: Vec<Light>,
    pub ambient: f32,
    /// The direction that highlights are worked out for. The game takes it along the plane of flight, and not from
    /// its tilted camera.
    pub eye: Vec3,
}

/// One point of a hull. Colours are linear.
pub(crate) struct Surface {
    pub normal: Vec3,
    pub colour: Vec3,
    pub opacity: f32,
    /// The light that the surface emits.
    pub glow: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    /// The share of ambient light that reaches it.
    pub openness: f32,
}

impl Lighting {
    /// `L_default_const` and `L_store_const` in the game's source, and `starfield.lua` in its data.
    pub fn lights(self) -> Lights {
        let (lamp, all, ambient) = match self {
            Self::Space => (80.0, 1.0, 0.0),
            Self::Star => (80.0, 0.25, 0.05 / PI),
            Self::Shipyard => (100.0, 1.5, 0.1),
        };
        // Places are given to the right, up the plane of flight, and above it.
        let light = |place: [f32; 3], is_lamp, strength: Vec3| Light {
            place: game_view(0.0) * Vec3::from(place),
            is_lamp,
            strength: strength * all,
        };
        let plain = [light([-3.0, -3.0, 2.75], true, Vec3::splat(lamp)), light([10.0, 7.0, 11.5], false, Vec3::ONE)];
        // A distant star stands 63° above the plane, on whichever side of the ship it lies.
        let star = (self == Self::Star).then(|| light([-0.8, 0.6, 2.0], false, 6.0 * Vec3::new(0.89, 0.92, 0.96)));
        Lights { each: plain.into_iter().chain(star).collect(), ambient, eye: game_view(0.0) * Vec3::NEG_Y }
    }
}

impl Light {
    /// Turns the camera's axes into those of this light's shadow map, whose z is towards the light.
    pub fn view(&self) -> Mat3 {
        Mat3::from_quat(Quat::from_rotation_arc(self.place.normalize(), Vec3::Z))
    }

    /// The share of a light that reaches a point which lies `depth` behind the nearest thing to that light. This is
    /// Chebyshev's bound, with the least variance that the game allows.
    pub fn reaching(depth: f32) -> f32 {
        const VARIANCE: f32 = 4e-4;
        ((VARIANCE / (VARIANCE + depth.max(0.0).powi(2)) - 0.1) / 0.9).max(0.0)
    }
}

impl Lights {
    /// The colour of `surface` at `place`, as it is shown. `reaching` has the share of each light that no shadow stops.
    pub fn shade(&self, place: Vec3, surface: &Surface, reaching: impl Iterator<Item = f32>) -> Vec3 {
        let mut sum = surface.glow + self.ambient * surface.openness * surface.colour * (1.0 - surface.metallic);
        for (light, share) in self.each.iter().zip(reaching) {
            let towards = if light.is_lamp { light.place - place } else { light.place.normalize() };
            sum += light.strength * share / towards.length_squared() * surface.reflects(towards.normalize(), self.eye);
        }
        toned(sum)
    }
}

impl Surface {
    /// The share of the light from `towards` that goes to the `eye`: Burley's diffuse, and a highlight by GGX, Smith
    /// and Schlick. The game lets neither of the highlight's first two factors exceed 1.
    fn reflects(&self, towards: Vec3, eye: Vec3) -> Vec3 {
        let halfway = (towards + eye).normalize_or_zero();
        let cosine = |a: Vec3, b: Vec3| a.dot(b).clamp(0.0, 1.0);
        let (lit, seen) = (cosine(self.normal, towards), cosine(self.normal, eye).max(1e-4));
        let (aligned, between) = (cosine(self.normal, halfway), cosine(towards, halfway));
        let alpha = self.roughness * self.roughness;
        let grazing = |cosine: f32| (1.0 - cosine).powi(5);

        let rim = 2.0 * alpha * between * between - 0.5;
        let scatter = (1.0 + rim * grazing(lit)) * (1.0 + rim * grazing(seen)) / PI;

        let spread = (alpha / (1.0 - aligned * aligned * (1.0 - alpha * alpha)).max(1e-6)).powi(2) / PI;
        let slope = |cosine: f32| (cosine * cosine * (1.0 - alpha * alpha) + alpha * alpha).max(0.0).sqrt();
        let unmasked = 0.5 / (lit * slope(seen) + seen * slope(lit)).max(1e-6);
        let fresnel = Vec3::splat(0.04).lerp(self.colour, self.metallic).lerp(Vec3::ONE, grazing(between));
        lit * (self.colour * (1.0 - self.metallic) * scatter + spread.min(1.0) * unmasked.min(1.0) * fresnel)
    }
}

/// Narkowicz's fit of the ACES curve.
fn toned(light: Vec3) -> Vec3 {
    let light = light.clamp(Vec3::ZERO, Vec3::splat(100.0));
    (light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14)).min(Vec3::ONE)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facing(normal: Vec3, metallic: f32, roughness: f32) -> Surface {
        let colour = Vec3::splat(0.5);
        Surface { normal, colour, opacity: 1.0, glow: Vec3::ZERO, metallic, roughness, openness: 1.0 }
    }

    #[test]
    fn a_surface_that_faces_both_the_light_and_the_eye_reflects_what_the_formulas_give() {
        // With a roughness of 1, GGX gives 1/π and Smith 1/4. Head on, Schlick gives F0 and Burley 1/π.
        let [paint, metal] = [0.0, 1.0].map(|metallic| facing(Vec3::Z, metallic, 1.0).reflects(Vec3::Z, Vec3::Z).x);
        assert!((paint - (0.5 + 0.04 / 4.0) / PI).abs() < 1e-6 && (metal - 0.5 / 4.0 / PI).abs() < 1e-6);
        // GGX would give 1/(π × 0.2⁴) here.
        assert!((facing(Vec3::Z, 1.0, 0.2).reflects(Vec3::Z, Vec3::Z).x - 0.5 / 4.0).abs() < 1e-6);
    }

    #[test]
    fn a_shadow_leaves_only_ambient_light_and_a_metal_takes_none_of_that() {
        let in_shadow = |lighting: Lighting, metallic| {
            lighting.lights().shade(Vec3::ZERO, &facing(Vec3::Z, metallic, 0.5), [0.0; 3].into_iter()).x
        };
        assert_eq!([in_shadow(Lighting::Space, 0.0), in_shadow(Lighting::Shipyard, 1.0)], [0.0; 2]);
        assert!((in_shadow(Lighting::Shipyard, 0.0) - 0.007775 / 0.175575).abs() < 1e-6);
        assert_eq!([-1.0, 0.0, 0.07].map(Light::reaching), [1.0, 1.0, 0.0]);
    }
}
