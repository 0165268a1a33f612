//! 3D ships. As in the game, each is first rendered to a picture of its own, once with its engines cold and once with
//! them lit, and is then painted as a sprite is. The pictures are tiles of two atlases.

mod gpu_model;
mod passes;
mod pipelines;

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    prelude::*,
    render::{
        extract_resource::{ExtractResource, ExtractResourcePlugin},
        render_resource::{Extent3d, TextureDimension, TextureFormat, TextureUsages},
    },
};

use super::{
    Layer, MainCamera, Pose, ViewSystems, Viewpoint, hulls,
    likeness::{Likeness, Painter, Wearing},
    ordnance,
};
use crate::{
    data::art::{Lighting, Model, raster::game_view},
    engine::loading::ArtLoader,
    model::prelude::*,
};

const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
/// The longest side of an atlas. If the tiles need more, they are all made smaller.
const ATLAS_SIDE: u32 = 4096;
const TILE_SIDE: std::ops::RangeInclusive<u32> = 8..=1536;
/// The clear pixels around a tile, which keep its neighbours out of it and out of its half-sized shadow maps.
const MARGIN: u32 = 2;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ModelLook>()
        .init_resource::<Sitters>()
        .init_resource::<Atlases>()
        .add_plugins((ExtractResourcePlugin::<Atlases>::default(), passes::plugin))
        .add_systems(Update, paint.after(hulls::paint).before(ordnance::paint_shots).in_set(ViewSystems::Paint));
}

/// How the user wants models drawn.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub(crate) struct ModelLook {
    pub lighting: Lighting,
    pub shading: Shading,
}

/// What a model's surface shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, clap::ValueEnum)]
pub(crate) enum Shading {
    /// Its materials, as the game lights them
    #[default]
    Lit,
    /// The way that it faces: red to the right, green up and blue towards you
    Normals,
    /// The edges of its triangles
    Wireframe,
    /// Faces seen from behind: red where the game leaves a hole, and blue where the material has two sides
    BackFaces,
}

/// The models that this frame is to show.
#[derive(Resource, Default)]
pub(super) struct Sitters(pub Vec<Sitter>);

pub(super) struct Sitter {
    pub model: Arc<Model>,
    pub pose: Pose,
    /// Its width in the world.
    pub size: f64,
    /// How far it is tipped from the game's angle.
    pub tilt: f32,
    pub layer: Layer,
    pub wearing: Option<Wearing>,
}

/// What the renderer is to draw into the atlases.
#[derive(Resource, ExtractResource, Clone, Default, PartialEq)]
struct Atlases {
    /// The hulls with their engines cold, and lit. There are none while no model shows.
    images: Option<[Handle<Image>; 2]>,
    size: UVec2,
    look: ModelLook,
    models: Vec<Copies>,
}

/// A model, and each tile that shows it.
#[derive(Clone)]
struct Copies {
    model: Arc<Model>,
    /// The textures that have loaded, for each part of the hull and then of the engine scene.
    textures: Vec<[Option<Handle<Image>>; 5]>,
    /// Whether a texture is still on its way. Until it comes the model would be white, so it is not shown.
    awaits_texture: bool,
    /// The tiles in each atlas.
    tiles: [Vec<Tile>; 2],
}

impl PartialEq for Copies {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model) && (&self.textures, &self.tiles) == (&other.textures, &other.tiles)
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Tile {
    /// From ship axes to the camera's.
    turn: Mat3,
    /// In the atlas, from 0 to 1.
    uv: Rect,
}

fn paint(
    (mut sitters, mut atlases, look): (ResMut<Sitters>, ResMut<Atlases>, Res<ModelLook>),
    (viewpoint, camera): (Res<Viewpoint>, Query<&Camera, With<MainCamera>>),
    mut images: ResMut<Assets<Image>>,
    mut painter: Painter,
) {
    let mut models = Vec::new();
    // A model that is out of sight keeps its meshes and its textures.
    let mut sitters: Vec<(usize, Sitter)> =
        sitters.0.drain(..).map(|sitter| (index_of(&sitter.model, &mut models, &mut painter.art), sitter)).collect();
    if models.is_empty() {
        atlases.set_if_neq(Atlases::default());
        return;
    }
    sitters.retain(|(index, sitter)| sitter.pose.opacity > 0.0 && !models[*index].awaits_texture);
    let density = camera.single().ok().and_then(Camera::target_scaling_factor).unwrap_or(1.0);
    // Twice the pixels that show, to smooth the edges.
    let side = |sitter: &Sitter| (2.0 * sitter.size * sitter.pose.scale * viewpoint.zoom) as f32 * density;
    let (needed, places) = pack(&Vec::from_iter(sitters.iter().map(|(_, sitter)| side(sitter))));
    let is_roomy = needed.cmple(atlases.size).all() && atlases.size.element_product() <= 8 * needed.element_product();
    let (size, pictures) = match atlases.images.clone() {
        Some(kept) if is_roomy || sitters.is_empty() => (atlases.size, kept),
        _ => (needed, [(); 2].map(|()| images.add(blank(needed)))),
    };
    for ((index, Sitter { model, pose, size: width, tilt, layer, wearing }), place) in sitters.into_iter().zip(places) {
        let turn = Mat3::from_rotation_x(tilt)
            * game_view(pose.attitude.heading as f32)
            * Mat3::from_rotation_x(pose.attitude.bank as f32);
        let uv = Rect { min: place.min.as_vec2() / size.as_vec2(), max: place.max.as_vec2() / size.as_vec2() };
        let pose = Pose { glow: if model.engine.is_empty() { 0.0 } else { pose.glow }, ..pose };
        for (tiles, shows) in models[index].tiles.iter_mut().zip([pose.glow < 1.0, pose.glow > 0.0]) {
            tiles.extend(shows.then_some(Tile { turn, uv }));
        }
        let [cold, lit] = &pictures;
        let size = Vec2::splat(width as f32);
        let likeness = Likeness { cold, lit: Some(lit), frame: uv, solid: uv, size, is_magnified: false };
        painter.paint(&likeness, layer, &pose, wearing.as_ref());
    }
    atlases.set_if_neq(Atlases { images: Some(pictures), size, look: *look, models });
}

/// The place of `model` among `models`, to which it is added if it is new.
fn index_of(model: &Arc<Model>, models: &mut Vec<Copies>, art: &mut ArtLoader) -> usize {
    models.iter().position(|known| Arc::ptr_eq(&known.model, model)).unwrap_or_else(|| {
        let materials = model.hull.iter().chain(&model.engine).map(|part| &part.material);
        let mut awaits_texture = false;
        let mut load = |path: &str| {
            let texture = art.texture(path);
            awaits_texture |= texture.is_none() && !art.store.has_failed(path);
            texture
        };
        let textures = materials.map(|it| it.textures.each_ref().map(|map| load(&map.as_ref()?.path))).collect();
        models.push(Copies { model: model.clone(), textures, awaits_texture, tiles: default() });
        models.len() - 1
    })
}

fn blank(size: UVec2) -> Image {
    let extent = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let mut image = Image::new_uninit(extent, TextureDimension::D2, FORMAT, RenderAssetUsages::RENDER_WORLD);
    image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
    Image { sampler: ImageSampler::linear(), ..image }
}

/// Lays out a square for each of the `wanted` sides, in rows. Returns the size of the atlas, and the squares.
fn pack(wanted: &[f32]) -> (UVec2, Vec<URect>) {
    let mut order = Vec::from_iter(0..wanted.len());
    order.sort_by(|a, b| wanted[*b].total_cmp(&wanted[*a]));
    let mut scale = 1.0;
    loop {
        let side = |wanted: f32| ((wanted.min(*TILE_SIDE.end() as f32) * scale) as u32).max(*TILE_SIDE.start());
        let cells = Vec::from_iter(wanted.iter().map(|wanted| side(*wanted).next_multiple_of(2) + 2 * MARGIN));
        let area: u64 = cells.iter().map(|cell| u64::from(cell * cell)).sum();
        let width = (area.isqrt() as u32).max(1).next_multiple_of(256).min(ATLAS_SIDE);
        let (mut places, mut corner, mut bottom) = (vec![URect::EMPTY; wanted.len()], UVec2::ZERO, 1);
        for &index in &order {
            corner = if corner.x + cells[index] > width { UVec2::new(0, bottom) } else { corner };
            places[index] = URect { min: corner + MARGIN, max: corner + cells[index] - MARGIN };
            (corner.x, bottom) = (corner.x + cells[index], bottom.max(corner.y + cells[index]));
        }
        if bottom <= ATLAS_SIDE || scale < 1e-3 {
            return (UVec2::new(width, bottom.next_multiple_of(256).min(ATLAS_SIDE)), places);
        }
        scale *= 0.8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_lie_apart_within_the_atlas_and_shrink_only_when_they_must() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (count, largest) in [(1, 9000.0), (7, 300.0), (200, 90.0), (300, 2000.0)] {
            let wanted = Vec::from_iter((0..count).map(|_| 10.0 + largest * rng.f32()));
            let (size, places) = pack(&wanted);
            assert!(size.max_element() <= ATLAS_SIDE && places.iter().all(|place| place.max.cmplt(size).all()));
            for (index, place) in places.iter().enumerate() {
                assert!(places[..index].iter().all(|other| other.inflate(1).intersect(*place).is_empty()));
                assert!(largest > 1000.0 || (place.width() as f32 - wanted[index]).abs() <= 1.0);
            }
        }
    }
}
