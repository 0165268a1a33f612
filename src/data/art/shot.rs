//! The software renderer's frame buffer, with several samples to a pixel and a depth for each.
//!
//! `examples/render_fleet` includes this file as it is, so it uses nothing else from the crate.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, Vec4};
use image::{Rgba, RgbaImage};

pub(crate) const GAMMA: f32 = 2.2;

/// The light of a ship's engines, in ship axes.
#[derive(Clone)]
pub(crate) struct Flames {
    pub nozzles: Vec<Vec3>,
    /// The radius of a nozzle. A flame is about three times as long.
    pub radius: f32,
    pub colour: Vec3,
}

/// One square picture that is being rendered.
pub(crate) struct Shot {
    /// From ship axes to the picture, whose edges are at ±1.
    view: Affine3A,
    side: u32,
    /// The number of samples along each side of a pixel.
    samples: u32,
    /// Linear, and premultiplied by alpha.
    colours: Vec<Vec4>,
    depths: Vec<f32>,
}

impl Shot {
    pub fn blank(view: Affine3A, side: u32) -> Self {
        let samples = if side <= 200 { 3 } else { 2 };
        let count = (side * samples).pow(2) as usize;
        Self { view, side, samples, colours: vec![Vec4::ZERO; count], depths: vec![f32::MIN; count] }
    }

    pub fn samples_across(&self) -> u32 {
        self.side * self.samples
    }

    /// Sets a sample to an opaque surface at `depth`.
    pub fn cover(&mut self, sample: usize, colour: Vec4, depth: f32) {
        (self.colours[sample], self.depths[sample]) = (colour, depth);
    }

    /// Lays a translucent colour over a sample.
    pub fn blend(&mut self, sample: usize, colour: Vec4) {
        self.colours[sample] = colour + self.colours[sample] * (1.0 - colour.w);
    }

    /// Adds the flames, each as a row of glowing puffs that the hull may hide.
    pub fn add_flames(&mut self, flames: &Flames) {
        /// The square of the distance, in a puff's widths, at which it has faded to nothing.
        const FADED: f32 = 7.0;
        let fine = self.samples_across();
        let half = fine as f32 / 2.0;
        let radius = flames.radius * self.view.matrix3.x_axis.length();
        let mut heat = vec![0.0; self.colours.len()];
        for (nozzle, step) in
            flames.nozzles.iter().flat_map(|nozzle| (0..6_u8).map(move |step| (nozzle, f32::from(step))))
        {
            let centre = self.view.transform_point3(*nozzle - Vec3::X * 0.42 * flames.radius * step);
            let strength = 1.0 - step / 7.0;
            let width = half * radius * (0.25 + 0.5 * strength).sqrt();
            let middle = (centre.xy() * Vec2::new(1.0, -1.0) + 1.0) * half;
            let [from, to] = [-1.0, 1.0].map(|way| (middle + way * (width * FADED.sqrt() + 1.0)).as_uvec2());
            for y in from.y..to.y.min(fine) {
                for x in from.x..to.x.min(fine) {
                    let sample = (y * fine + x) as usize;
                    let spread = middle.distance_squared(Vec2::new(x as f32, y as f32) + 0.5) / (width * width);
                    if spread <= FADED {
                        let shown = ((centre.z - self.depths[sample]) / radius + 1.0).clamp(0.0, 1.0);
                        heat[sample] += strength * (-spread).exp() * shown;
                    }
                }
            }
        }
        for (colour, heat) in self.colours.iter_mut().zip(heat).filter(|(_, heat)| *heat > 0.0) {
            let light = flames.colour * heat + 0.16 * heat * heat;
            *colour = (colour.truncate() + light).extend(colour.w.max(light.max_element().min(1.0)));
        }
    }

    /// Averages the samples into sRGB with straight alpha, so that a pixel on the edge keeps the hull's own colour.
    pub fn image(&self) -> RgbaImage {
        let (samples, fine) = (self.samples as usize, self.samples_across() as usize);
        RgbaImage::from_fn(self.side, self.side, |x, y| {
            let mut total = Vec4::ZERO;
            for row in 0..samples {
                for colour in &self.colours[(y as usize * samples + row) * fine + x as usize * samples..][..samples] {
                    total += *colour;
                }
            }
            let alpha = total.w / (samples * samples) as f32;
            if alpha < 0.5 / 255.0 {
                return Rgba([0; 4]);
            }
            let colour = (total.truncate() / total.w).powf(1.0 / GAMMA).extend(alpha);
            Rgba(colour.to_array().map(|level| (level * 255.0 + 0.5) as u8))
        })
    }
}
