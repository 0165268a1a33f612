//! Paints the background: stars and gas in parallax for ships, and ground with a grid of inches for vehicles.

use std::str::FromStr;

use bevy::{
    image::{ImageAddressMode, ImageSampler},
    math::DVec2,
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{Brush, CameraSettings, Canvas, Framing, Layer, MainCamera, Viewpoint, ink, light};
use crate::{
    engine::{loading::SceneAssets, sim::Space},
    model::blueprint::INCH,
};

/// For each layer of stars: its parallax, the screen pixels between stars, their radius and their brightness.
const STARS: [(f64, f64, f32, f32); 3] = [(0.08, 70.0, 1.5, 0.3), (0.25, 130.0, 2.0, 0.55), (0.6, 230.0, 2.6, 0.9)];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Backdrop>().add_systems(Update, tile.run_if(on_message::<AssetEvent<Image>>));
}

/// What lies behind the crafts.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) enum Backdrop {
    /// Whatever the scene has: stars, a nebula or ground in flight, and slate blue around a turntable.
    #[default]
    Scene,
    Stars,
    Nebula,
    /// A pool of light on slate blue, against which both the lit and the dark side of a hull show.
    Studio,
    /// In sRGB.
    Colour([u8; 3]),
    Transparent,
}

impl Backdrop {
    pub const NAMED: [(&str, Self); 6] = [
        ("scene", Self::Scene),
        ("stars", Self::Stars),
        ("nebula", Self::Nebula),
        ("studio", Self::Studio),
        ("black", Self::Colour([0; 3])),
        ("white", Self::Colour([255; 3])),
    ];
}

impl FromStr for Backdrop {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let named = Self::NAMED.into_iter().find(|(name, _)| text.eq_ignore_ascii_case(name)).map(|(_, named)| named);
        let colour = Srgba::hex(text).ok().filter(|colour| colour.alpha == 1.0);
        let names = Self::NAMED.map(|(name, _)| name).join(", ");
        named
            .or(colour.map(|colour| Self::Colour(colour.to_u8_array_no_alpha())))
            .ok_or_else(|| format!("expected {names}, or a colour such as 2b4a6f"))
    }
}

impl TryFrom<String> for Backdrop {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Backdrop> for String {
    fn from(backdrop: Backdrop) -> Self {
        match (Backdrop::NAMED.into_iter().find(|(_, named)| *named == backdrop), backdrop) {
            (None, Backdrop::Colour([red, green, blue])) => Srgba::rgb_u8(red, green, blue).to_hex(),
            (named, _) => named.map_or("scene", |(name, _)| name).to_owned(),
        }
    }
}

fn tile(scene_assets: Res<SceneAssets>, mut images: ResMut<Assets<Image>>) {
    for tile in [&scene_assets.ground, &scene_assets.nebula] {
        if let Some(mut image) = images.get_mut(tile).filter(|image| image.sampler == ImageSampler::Default) {
            image.sampler = ImageSampler::linear();
            image.sampler.get_or_init_descriptor().set_address_mode(ImageAddressMode::Repeat);
        }
    }
}

pub(super) fn paint(
    mut canvas: ResMut<Canvas>,
    mut camera: Single<&mut Camera, With<MainCamera>>,
    (backdrop, scene_assets): (Res<Backdrop>, Res<SceneAssets>),
    (viewpoint, camera_settings, space): (Res<Viewpoint>, Res<CameraSettings>, Res<Space>),
) {
    let is_plain = matches!(camera_settings.framing, Framing::Turntable { .. } | Framing::Exhibits);
    let backdrop = match *backdrop {
        // One colour keeps a GIF small.
        Backdrop::Scene if is_plain => Backdrop::Colour([44, 54, 73]),
        Backdrop::Scene if space.nebula => Backdrop::Nebula,
        Backdrop::Scene if !space.is_ground => Backdrop::Stars,
        chosen => chosen,
    };
    camera.clear_color = ClearColorConfig::Custom(match backdrop {
        Backdrop::Transparent => Color::NONE,
        Backdrop::Colour([red, green, blue]) => Color::srgb_u8(red, green, blue),
        Backdrop::Studio => Color::srgb_u8(24, 29, 40),
        Backdrop::Nebula => Color::srgb_u8(14, 9, 30),
        Backdrop::Scene | Backdrop::Stars => Color::srgb_u8(7, 9, 18),
    });
    match backdrop {
        Backdrop::Scene => paint_ground(&mut canvas, *viewpoint, &scene_assets.ground),
        Backdrop::Stars => paint_stars(&mut canvas, *viewpoint),
        Backdrop::Nebula => {
            paint_clouds(&mut canvas, *viewpoint, &scene_assets.nebula);
            paint_stars(&mut canvas, *viewpoint);
        }
        Backdrop::Studio => {
            let (bounds, strokes) = (viewpoint.bounds(), canvas.with(Layer::Backdrop, &Brush::Soft));
            strokes.dot(bounds.center(), 0.6 * bounds.size().length(), light([0.26, 0.32, 0.42], 1.0));
        }
        Backdrop::Colour(_) | Backdrop::Transparent => {}
    }
}

/// Visits one place in each visible cell of an endless grid that slides by at `parallax`. A cell always gets the same
/// random numbers, so stars stay put.
fn scatter(viewpoint: Viewpoint, parallax: f64, cell: f64, mut visit: impl FnMut(Vec2, &mut fastrand::Rng)) {
    let scroll = viewpoint.centre * parallax;
    let reach = viewpoint.area.half_size().as_dvec2() + cell;
    let [first, last] = [scroll - reach, scroll + reach].map(|corner| (corner / cell).floor().as_i64vec2());
    for (x, y) in (first.x..=last.x).flat_map(|x| (first.y..=last.y).map(move |y| (x, y))) {
        let mut rng = fastrand::Rng::with_seed(
            (x.wrapping_mul(0x9E37_79B9) ^ y.wrapping_mul(0x85EB_CA6B_C2B2) ^ cell as i64) as u64,
        );
        let on_screen = (DVec2::new(x as f64 + rng.f64(), y as f64 + rng.f64())) * cell - scroll;
        visit((viewpoint.centre + on_screen / viewpoint.zoom).as_vec2(), &mut rng);
    }
}

fn paint_stars(canvas: &mut Canvas, viewpoint: Viewpoint) {
    let strokes = canvas.with(Layer::Backdrop, &Brush::Soft);
    for (parallax, cell, radius, brightness) in STARS {
        scatter(viewpoint, parallax, cell, |place, rng| {
            let colour = Vec3::new(0.7, 0.82, 1.0).lerp(Vec3::new(1.0, 0.88, 0.72), rng.f32().powi(2));
            strokes.dot(place, radius / viewpoint.zoom as f32, light(colour.into(), brightness * (0.35 + rng.f32())));
        });
    }
}

/// Two sheets of gas at different depths, turned so that their tiles do not line up.
fn paint_clouds(canvas: &mut Canvas, viewpoint: Viewpoint, gas: &Handle<Image>) {
    let strokes = canvas.with(Layer::Backdrop, &Brush::Picture(gas.clone()));
    let half = viewpoint.area.half_size().as_dvec2() + 2.0;
    for (parallax, tile, angle, colour) in
        [(0.15, 1500.0, 0.4, [0.5, 0.27, 0.72]), (0.45, 1100.0, 2.1, [0.16, 0.3, 0.48])]
    {
        let in_tiles = |place: DVec2| DVec2::from_angle(angle).rotate(place) / tile;
        for corner in [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|corner| half * DVec2::from(corner)) {
            let uv = in_tiles(viewpoint.centre * parallax).fract() + in_tiles(corner);
            let place = viewpoint.centre + corner / viewpoint.zoom;
            strokes.vertex(place.as_vec2(), uv.as_vec2(), light(colour, 1.0), Vec2::ZERO);
        }
        strokes.join(2);
    }
}

fn paint_ground(canvas: &mut Canvas, viewpoint: Viewpoint, ground: &Handle<Image>) {
    const TILE: f32 = 768.0;
    let Rect { min, max } = viewpoint.bounds().inflate(2.0 / viewpoint.zoom as f32);
    let uv = Rect { min: Vec2::new(min.x, -max.y) / TILE, max: Vec2::new(max.x, -min.y) / TILE };
    let (strokes, size) = (canvas.with(Layer::Backdrop, &Brush::Picture(ground.clone())), max - min);
    strokes.sprite(min.midpoint(max), Vec2::X * size.x / 2.0, size.y / size.x, uv, Vec4::ONE, 0.0);
    // A line for each inch and a stronger one for each foot, until the inches are too close to tell apart.
    let strokes = canvas.with(Layer::Backdrop, &Brush::Soft);
    let step = if viewpoint.zoom * INCH < 7.0 { 12 } else { 1 };
    for axis in 0..2 {
        for inch in ((min[axis] / INCH as f32) as i64..=(max[axis] / INCH as f32) as i64)
            .filter(|inch| inch % step == 0)
            .take(1000)
        {
            let mut from = min;
            let mut to = max;
            let colour = ink([0.95, 0.95, 0.8], if inch % 12 == 0 { 0.2 } else { 0.045 });
            from[axis] = inch as f32 * INCH as f32;
            to[axis] = inch as f32 * INCH as f32;
            strokes.streak([(from, colour), (to, colour)], 1.3 / viewpoint.zoom as f32);
        }
    }
}
