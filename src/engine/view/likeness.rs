//! Paints a picture of a hull or of a shot, be it a frame of a sheet or a model's tile, with any effect that is on it.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Brush, Canvas, Layer, Pose, Viewpoint, allowance::Allowance, quads::Quad, seeded};
use crate::{
    data::{glsl::Values, naev::ShaderName},
    engine::loading::{ArtLoader, Picture},
    model::{fitting::ActiveEffect, prelude::*},
};

/// A part of a picture, and of another that it may fade into.
pub(super) struct Likeness<'a> {
    pub cold: &'a Handle<Image>,
    /// What a pose's `glow` fades it into.
    pub lit: Option<&'a Handle<Image>>,
    /// The part of each picture, from 0 to 1.
    pub frame: Rect,
    /// The part of `frame` in which anything shows.
    pub solid: Rect,
    /// The size of `frame` in the world.
    pub size: Vec2,
    /// Whether its pixels should show as squares.
    pub is_magnified: bool,
}

impl<'a> Likeness<'a> {
    /// The frame at `index` of a sheet, and of any `next` sheet.
    pub fn of_sheet(sheet: &'a Picture, next: Option<&'a Picture>, grid: Grid, index: u32) -> Self {
        let cells = UVec2::new(grid.columns, grid.rows).as_vec2();
        let cell = UVec2::new(index % grid.columns, index / grid.columns).as_vec2();
        // Half a pixel in from each edge keeps the neighbouring frames out.
        let size = (sheet.size.as_vec2() / cells - 1.0).max(Vec2::ONE);
        let frame = Rect::from_center_size((cell + 0.5) / cells, size / sheet.size.as_vec2());
        let solid = [sheet].into_iter().chain(next).fold(Rect::EMPTY, |uv, sheet| uv.union(sheet.stencil.trim(frame)));
        Self { cold: &sheet.image, lit: next.map(|next| &next.image), frame, solid, size, is_magnified: false }
    }
}

/// The effect whose shader draws a hull.
pub(super) struct Wearing {
    shader: Arc<ShaderName>,
    picture: Option<String>,
    left: f32,
    age: f32,
    seed: f32,
}

impl Wearing {
    /// The game draws only one of a ship's effects: of those with a shader, the one that comes first by priority and
    /// then by the time that it has left. Copies of that one count as the newest and the oldest of them.
    pub fn among(effects: &[ActiveEffect]) -> Option<Self> {
        let drawn = effects.iter().filter(|active| active.effect.shader.is_some());
        let first =
            drawn.min_by(|a, b| a.effect.priority.total_cmp(&b.effect.priority).then(a.left.total_cmp(&b.left)))?;
        let copies = || effects.iter().filter(|active| Arc::ptr_eq(&active.effect, &first.effect));
        Some(Self {
            shader: first.effect.shader.clone()?,
            picture: first.effect.picture.clone(),
            left: copies().map(|active| active.left).fold(0.0, f64::max) as f32,
            age: copies().map(|active| active.duration - active.left).fold(0.0, f64::max) as f32,
            seed: seeded(first.duration.to_bits()),
        })
    }
}

/// The canvas, and all that it takes to paint the data's own art and shaders on it.
#[derive(SystemParam)]
pub(super) struct Painter<'w> {
    pub canvas: ResMut<'w, Canvas>,
    pub art: ArtLoader<'w>,
    pub viewpoint: Res<'w, Viewpoint>,
    allowance: ResMut<'w, Allowance>,
}

impl Painter<'_> {
    pub fn paint(&mut self, likeness: &Likeness, layer: Layer, pose: &Pose, wearing: Option<&Wearing>) {
        if likeness.solid.is_empty() || wearing.is_some_and(|effect| self.paint_effect(likeness, layer, pose, effect)) {
            return;
        }
        let &Likeness { cold, lit, frame, solid, size, is_magnified } = likeness;
        let brush = match lit {
            _ if is_magnified => Brush::Pixels(cold.clone(), lit.unwrap_or(cold).clone()),
            // Reading one picture costs a software adapter half as much as reading two.
            Some(lit) if pose.glow >= 1.0 => Brush::Picture(lit.clone()),
            Some(lit) if pose.glow > 0.0 => Brush::CrossFade(cold.clone(), lit.clone()),
            _ => Brush::Picture(cold.clone()),
        };
        let to_world = size / frame.size() * pose.scale as f32;
        let size = solid.size() * to_world;
        let centre = pose.centre.as_vec2() + (solid.center() - frame.center()) * to_world * Vec2::new(1.0, -1.0);
        let (half, opacity) = (Vec2::X * size.x / 2.0, Vec4::splat(pose.opacity));
        self.canvas.with(layer, &brush).sprite(centre, half, size.y / size.x, solid, opacity, pose.glow);
    }

    /// Returns whether the effect's shader could be used.
    fn paint_effect(&mut self, likeness: &Likeness, layer: Layer, pose: &Pose, effect: &Wearing) -> bool {
        let (&Likeness { cold, lit, frame, size, .. }, &Wearing { left, age, seed, .. }) = (likeness, effect);
        let named = effect.picture.as_ref().and_then(|name| Search::image("", name).find(self.art.layers()));
        let named = named.and_then(|path| self.art.picture(&path)).map(|picture| picture.image);
        let pictures = [Some(cold.clone()), Some(lit.unwrap_or(cold).clone()), named];
        let (heading, zoom) = (pose.attitude.heading as f32, self.viewpoint.game_zoom());
        let frame = Vec4::new(frame.min.x, frame.min.y, frame.max.x, frame.max.y);
        let values = Values::Hull { left, age, seed, heading, size, zoom, glow: pose.glow, frame };
        let quad = Quad::around(pose.centre.as_vec2(), size * pose.scale as f32, values, pose.opacity);
        self.shade(layer, &effect.shader, pictures, &[quad])
    }

    /// Draws `quads` with one of the data's shaders. Returns `false` if that is absent, broken, not yet compiled or
    /// too slow, so that the caller paints a look of its own.
    pub fn shade(
        &mut self,
        layer: Layer,
        shader: &Arc<ShaderName>,
        pictures: [Option<Handle<Image>>; 3],
        quads: &[Quad],
    ) -> bool {
        let Some(program) = self.art.program(shader) else { return false };
        let screen = self.viewpoint.area.size().min(Vec2::splat(4096.0)).element_product();
        let pixels = quads.iter().map(|quad| (quad.area() * (self.viewpoint.zoom as f32).powi(2)).min(screen)).sum();
        if !self.allowance.affords(program.cost, pixels) {
            self.art.store.shaders.report_slow(shader);
            return false;
        }
        let strokes = self.canvas.with(layer, &Brush::Shader(program.stages, pictures));
        quads.iter().for_each(|quad| strokes.quad(quad));
        true
    }
}
