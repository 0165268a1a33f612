//! The canvas on which everything flat is painted. Each frame's strokes become one mesh for each layer and brush.

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::NoFrustumCulling,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
    sprite_render::Material2dPlugin,
};

use super::{
    MainCamera, ViewSystems,
    brush::{Brush, CanvasMaterial},
    camera::DEPTH,
    quads::{self, Quad},
};

/// The frames for which an unused batch keeps its entity, in case it is wanted again.
const IDLE_FRAMES_KEPT: u32 = 2;

/// The `uv` of a whole picture.
pub(super) const WHOLE: Rect = Rect { min: Vec2::ZERO, max: Vec2::ONE };
/// The `uv` of a brush that draws about the middle of its stroke.
pub(super) const ROUND: Rect = Rect { min: Vec2::NEG_ONE, max: Vec2::ONE };

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(Material2dPlugin::<CanvasMaterial>::default())
        .init_resource::<Canvas>()
        .add_systems(Update, (flush, smooth_edges).in_set(ViewSystems::Flush));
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
    /// Those that this frame has used come first, in the order of their first strokes.
    batches: Vec<Batch>,
    used: usize,
    /// Whether this frame has bare polygon edges, which need multisampling. Sprites and glows have soft ones.
    pub has_hard_edges: bool,
}

struct Batch {
    layer: Layer,
    brush: Brush,
    strokes: Strokes,
    shown: Option<(Entity, Handle<Mesh>)>,
    unused_for: u32,
}

impl Canvas {
    pub fn with(&mut self, layer: Layer, brush: &Brush) -> &mut Strokes {
        let index =
            self.batches.iter().position(|batch| batch.layer == layer && batch.brush == *brush).unwrap_or_else(|| {
                let strokes = Strokes { z: layer.z(), ..default() };
                self.batches.push(Batch { layer, brush: brush.clone(), strokes, shown: None, unused_for: 0 });
                self.batches.len() - 1
            });
        if index >= self.used {
            self.batches.swap(index, self.used);
            self.used += 1;
        }
        &mut self.batches[index.min(self.used - 1)].strokes
    }
}

/// The vertices and triangles of one batch.
#[derive(Default)]
pub(super) struct Strokes {
    z: f32,
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colours: Vec<Vec4>,
    extras: Vec<Vec2>,
    /// What quads have in place of colours and extras.
    of_quads: [Vec<Vec4>; quads::ATTRIBUTES.len()],
    indices: Vec<u32>,
}

impl Strokes {
    pub fn vertex(&mut self, position: Vec2, uv: Vec2, colour: Vec4, extra: Vec2) {
        self.positions.push(position.extend(self.z));
        self.uvs.push(uv);
        self.colours.push(colour);
        self.extras.push(extra);
    }

    /// Fills the strip between the last two rows of vertices. Each row has `across` vertices.
    pub fn join(&mut self, across: u32) {
        let start = self.positions.len() as u32 - 2 * across;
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
        let first = quad.first;
        self.positions.extend([quad.origin.extend(self.z); 4]);
        self.uvs.extend([[first, first], [first, 1.0], [1.0, first], [1.0, 1.0]].map(Vec2::from));
        self.of_quads.iter_mut().zip(quad.attributes()).for_each(|(all, value)| all.extend([value; 4]));
        self.join(2);
    }

    /// A solid convex shape.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Vec2>, colour: Vec4) {
        let first = self.positions.len() as u32;
        for corner in corners {
            self.vertex(corner, Vec2::ZERO, colour, Vec2::ZERO);
        }
        self.indices.extend((first + 2..self.positions.len() as u32).flat_map(|last| [first, last - 1, last]));
    }

    fn take_mesh(&mut self) -> Mesh {
        let Self { positions, uvs, colours, extras, of_quads, indices, .. } =
            std::mem::replace(self, Self { z: self.z, ..default() });
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
            .with_inserted_indices(Indices::U32(indices));
        if colours.is_empty() {
            let attributes = quads::ATTRIBUTES.into_iter().zip(of_quads);
            return attributes.fold(mesh, |mesh, (attribute, values)| mesh.with_inserted_attribute(attribute, values));
        }
        mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, extras)
    }
}

fn flush(
    mut commands: Commands,
    mut canvas: ResMut<Canvas>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<CanvasMaterial>>,
    mut placed: Query<(&mut Visibility, &mut Transform)>,
) {
    let mut order = 0.0;
    canvas.used = 0;
    canvas.batches.retain_mut(|batch| {
        let is_used = !batch.strokes.indices.is_empty();
        batch.unused_for = if is_used { 0 } else { batch.unused_for + 1 };
        // The transform only sorts the batches; vertices are in the picture's own coordinates.
        order += 0.01;
        let transform = Transform::from_xyz(
            0.0,
            0.0,
            batch.layer.z() + order + if batch.brush == Brush::Soft { 100.0 } else { 0.0 },
        );
        let mesh = batch.strokes.take_mesh();
        match &batch.shown {
            Some((entity, _)) if batch.unused_for > IDLE_FRAMES_KEPT => commands.entity(*entity).despawn(),
            Some((entity, handle)) => {
                if let Ok((mut visibility, mut place)) = placed.get_mut(*entity) {
                    visibility.set_if_neq(if is_used { Visibility::Visible } else { Visibility::Hidden });
                    place.set_if_neq(transform);
                }
                if is_used {
                    // The handle is strong, so its id is live and this cannot fail.
                    let _ = meshes.insert(handle, mesh);
                }
            }
            None if is_used => {
                let handle = meshes.add(mesh);
                let material = MeshMaterial2d(materials.add(CanvasMaterial::of(&batch.brush)));
                let parts = (Name::new("Canvas batch"), Mesh2d(handle.clone()), material, transform, NoFrustumCulling);
                batch.shown = Some((commands.spawn(parts).id(), handle));
            }
            None => {}
        }
        batch.unused_for <= IDLE_FRAMES_KEPT
    });
}

fn smooth_edges(mut canvas: ResMut<Canvas>, mut msaa: Single<&mut Msaa, With<MainCamera>>) {
    msaa.set_if_neq(if std::mem::take(&mut canvas.has_hard_edges) { Msaa::Sample4 } else { Msaa::Off });
}
