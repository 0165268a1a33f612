//! The quads that the data's own shaders draw, and their vertex data.

use bevy::{prelude::*, render::render_resource::VertexFormat};

use crate::data::glsl::Values;

/// A parallelogram in the world, whose corners a shader sees as running from `first` to 1 along each axis.
pub(super) struct Quad {
    /// Where both coordinates are 0.
    pub origin: Vec2,
    pub first: f32,
    axes: [Vec2; 2],
    values: [Vec4; 5],
}

impl Quad {
    /// A vertex has the quad's origin, its own corner, and then the [`attributes`](Self::attributes).
    pub const VERTEX: [VertexFormat; 8] = {
        let mut formats = [VertexFormat::Float32x4; 8];
        (formats[0], formats[1]) = (VertexFormat::Float32x3, VertexFormat::Float32x2);
        formats
    };

    /// From 0 to 1, upright.
    pub fn around(centre: Vec2, size: Vec2, values: Values, opacity: f32) -> Self {
        Self::along(centre - Vec2::X * size.x / 2.0, Vec2::X * size.x, Vec2::Y * size.y, values, opacity)
    }

    /// From 0 to 1, with `start` in the middle of the side where x is 0.
    pub fn along(start: Vec2, length: Vec2, width: Vec2, values: Values, opacity: f32) -> Self {
        Self { origin: start - width / 2.0, first: 0.0, axes: [length, width], values: values.packed(opacity) }
    }

    /// From -1 to 1, where `ahead` leads from the middle to the side where x is 1.
    pub fn heading(centre: Vec2, ahead: Vec2, values: Values, opacity: f32) -> Self {
        Self { origin: centre, first: -1.0, axes: [ahead, ahead.perp()], values: values.packed(opacity) }
    }

    pub fn area(&self) -> f32 {
        self.axes[0].perp_dot(self.axes[1]).abs() * (1.0 - self.first).powi(2)
    }

    /// Its axes, and then its values.
    pub fn attributes(&self) -> [[f32; 4]; 6] {
        let [x, y] = self.axes;
        std::array::from_fn(|index| if index == 0 { [x.x, x.y, y.x, y.y] } else { self.values[index - 1].to_array() })
    }
}
