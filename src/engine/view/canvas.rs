//! The canvas on which everything flat is painted. Each frame's strokes are gathered in a batch for each layer and brush.

use bevy::{prelude::*, render::render_resource::VertexFormat};

use super::{Brush, camera::DEPTH, quads::Quad};

/// What [`Strokes::vertex`] writes: a position, a `uv`, a colour and an `extra`.
pub(super) const VERTEX: [VertexFormat; 4] =
    [VertexFormat::Float32x3, VertexFormat::Float32x2, VertexFormat::Float32x4, VertexFormat::Float32x2];

/// The `uv` of a whole picture.
pub(super) const WHOLE: Rect = Rect { min: Vec2::ZERO, max: Vec2::ONE };
/// The `uv` of a brush that draws about the middle of its stroke.
pub(super) const ROUND: Rect = Rect { min: Vec2::NEG_ONE, max: Vec2::ONE };

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Canvas>().add_systems(First, wipe);
}

/// The layers of the picture, from back to front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layer {
    Backdrop,
    Under,
    Hulls,
    Player,
    Over,
    Shots,
    Effects,
}

impl Layer {
    fn z(self) -> f32 {
        DEPTH * [-0.9, -0.8, -0.7, -0.6, 0.6, 0.7, 0.8][self as usize]
    }
}

#[derive(Resource, Default)]
pub(super) struct Canvas {
    /// In the order of their first strokes.
    pub batches: Vec<Batch>,
    /// Whether this frame has bare polygon edges, which need multisampling. Sprites and glows have soft ones.
    pub has_hard_edges: bool,
}

pub(super) struct Batch {
    layer: Layer,
    pub brush: Brush,
    pub strokes: Strokes,
}

impl Batch {
    /// Its place from back to front. Within a layer, glows and lines cover everything else.
    pub fn depth(&self) -> f32 {
        self.layer.z() + if self.brush == Brush::Soft { 100.0 } else { 0.0 }
    }
}

impl Canvas {
    pub fn multisampling(&self) -> Msaa {
        if self.has_hard_edges { Msaa::Sample4 } else { Msaa::Off }
    }

    pub fn with(&mut self, layer: Layer, brush: &Brush) -> &mut Strokes {
        let index =
            self.batches.iter().position(|batch| batch.layer == layer && batch.brush == *brush).unwrap_or_else(|| {
                self.batches.push(Batch {
                    layer,
                    brush: brush.clone(),
                    strokes: Strokes { z: layer.z(), ..default() },
                });
                self.batches.len() - 1
            });
        &mut self.batches[index].strokes
    }
}

/// The vertices and triangles of one batch.
#[derive(Default)]
pub(super) struct Strokes {
    z: f32,
    vertex_count: u32,
    /// The numbers of each vertex in turn, as [`VERTEX`] or [`Quad::VERTEX`] lists them.
    pub numbers: Vec<f32>,
    pub indices: Vec<u32>,
}

impl Strokes {
    pub fn vertex(&mut self, position: Vec2, uv: Vec2, colour: Vec4, extra: Vec2) {
        let [red, green, blue, alpha] = colour.to_array();
        let numbers = [position.x, position.y, self.z, uv.x, uv.y, red, green, blue, alpha, extra.x, extra.y];
        self.numbers.extend_from_slice(&numbers);
        self.vertex_count += 1;
    }

    /// Fills the strip between the last two rows of vertices. Each row has `across` vertices.
    pub fn join(&mut self, across: u32) {
        let start = self.vertex_count - 2 * across;
        for first in start..start + across - 1 {
            self.indices.extend([0, 1, across, across, 1, across + 1].map(|corner| first + corner));
        }
    }

    /// A rectangle that shows `uv` of a picture. `half` is from its middle to its right edge, and `aspect` its height over its width.
    pub fn sprite(&mut self, centre: Vec2, half: Vec2, aspect: f32, uv: Rect, colour: Vec4, fade: f32) {
        for corner in [Vec2::ZERO, Vec2::Y, Vec2::X, Vec2::ONE] {
            let position = centre + half.rotate((2.0 * corner - 1.0) * Vec2::new(1.0, -aspect));
            self.vertex(position, uv.min + uv.size() * corner, colour, Vec2::X * fade);
        }
        self.join(2);
    }

    /// A soft ellipse.
    pub fn glow(&mut self, centre: Vec2, half: Vec2, aspect: f32, colour: Vec4) {
        self.sprite(centre, half, aspect, ROUND, colour, 0.0);
    }

    pub fn dot(&mut self, centre: Vec2, radius: f32, colour: Vec4) {
        self.glow(centre, Vec2::X * radius, 1.0, colour);
    }

    /// A line with soft sides, and a colour at each end.
    pub fn streak(&mut self, ends: [(Vec2, Vec4); 2], half_width: f32) {
        let across = (ends[1].0 - ends[0].0).normalize_or_zero().perp() * half_width;
        for (end, colour) in ends {
            for side in [-1.0, 1.0] {
                self.vertex(end + across * side, Vec2::Y * side, colour, Vec2::ZERO);
            }
        }
        self.join(2);
    }

    /// An ellipse's outline, with soft sides.
    pub fn ring(&mut self, centre: Vec2, radii: Vec2, half_width: f32, colour: Vec4) {
        const SIDES: u8 = 48;
        for corner in 0..=SIDES {
            let way = Vec2::from_angle(std::f32::consts::TAU * f32::from(corner) / f32::from(SIDES));
            for side in [-1.0, 1.0] {
                self.vertex(centre + way * (radii + side * half_width), Vec2::Y * side, colour, Vec2::ZERO);
            }
            if corner > 0 {
                self.join(2);
            }
        }
    }

    pub fn quad(&mut self, quad: &Quad) {
        let (origin, first, attributes) = (quad.origin, quad.first, quad.attributes());
        for [u, v] in [[first, first], [first, 1.0], [1.0, first], [1.0, 1.0]] {
            self.numbers.extend_from_slice(&[origin.x, origin.y, self.z, u, v]);
            self.numbers.extend_from_slice(attributes.as_flattened());
        }
        self.vertex_count += 4;
        self.join(2);
    }

    /// A solid convex shape.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Vec2>, colour: Vec4) {
        let first = self.vertex_count;
        for corner in corners {
            self.vertex(corner, Vec2::ZERO, colour, Vec2::ZERO);
        }
        self.indices.extend((first + 2..self.vertex_count).flat_map(|last| [first, last - 1, last]));
    }
}

fn wipe(mut canvas: ResMut<Canvas>) {
    *canvas = Canvas::default();
}
