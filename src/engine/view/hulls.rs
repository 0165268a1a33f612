//! Paints each craft's hull: a frame of its sheet, its model, a vehicle's shapes, or a stand-in.

use bevy::prelude::*;

use super::{
    Brush, CameraSettings, Canvas, Exhibits, Layer, Pose, Viewpoint, ink, light, models::ModelBatches, vehicles,
};
use crate::{
    data::art::{Body, frame_at},
    engine::{
        loading::{ArtLoader, Picture},
        sim::{Armed, Built, Player},
    },
    model::{blueprint::Design, prelude::*},
};

/// The zoom from which a sheet's pixels are drawn as squares rather than blurred together.
const MAGNIFIED: f64 = 2.5;

/// Asks for the player's sheets as soon as it is built. Returns whether it did.
pub(super) fn ask_ahead(player: Query<&Built, (With<Player>, Changed<Built>)>, mut art: ArtLoader) -> bool {
    let Ok(Body::Sheet { plain, engine }) = player.single().map(|blueprint| &blueprint.look.body) else { return false };
    for sheet in [plain].into_iter().chain(engine) {
        art.picture(sheet);
    }
    true
}

pub(super) fn paint(
    crafts: Query<(&Built, &Pose, &Children, Has<Player>)>,
    guns: Query<&Armed>,
    (exhibits, viewpoint, camera_settings): (Res<Exhibits>, Res<Viewpoint>, Res<CameraSettings>),
    (mut canvas, mut batches): (ResMut<Canvas>, ResMut<ModelBatches>),
    mut art: ArtLoader,
) {
    let flying = crafts
        .iter()
        .filter(|_| !exhibits.alone)
        .map(|(blueprint, pose, parts, is_player)| (&*blueprint.0, pose, Some(parts), is_player));
    let shown = exhibits.hulls.iter().map(|exhibit| (&*exhibit.blueprint, &exhibit.pose, None, false));
    for (blueprint, pose, parts, is_player) in flying.chain(shown) {
        let look = &blueprint.look;
        let layer = if is_player { Layer::Player } else { Layer::Hulls };
        // Art is asked for even when it does not show, so that it is there when it does.
        let pose = &Pose {
            opacity: if viewpoint.sees(pose.centre, look.size * pose.scale) { pose.opacity } else { 0.0 },
            ..*pose
        };
        match (&blueprint.design, &look.body, &look.model) {
            (Design::Vehicle(chassis), ..) => {
                let aims = parts.map(|parts| guns.iter_many(parts).map(|armed| armed.aim).collect());
                let image = chassis.image.as_ref().and_then(|path| art.picture(path));
                vehicles::paint(&mut canvas, layer, (blueprint, chassis), pose, aims, image);
            }
            (_, Body::Model(_), Some(model)) => {
                canvas.has_hard_edges |= pose.opacity > 0.0;
                batches.show(model, pose, look.size, if parts.is_some() { camera_settings.tilt } else { 0.0 });
            }
            // A line-up shows one frame of each ship, and whole sheets would take gigabytes.
            (_, Body::Sheet { plain, .. }, _) if exhibits.alone => match art.still(plain, look.grid) {
                Some(still) => {
                    let grid = Grid { columns: 1, rows: 1 };
                    let frame = Frame { sheet: &still, next: None, grid, index: 0, is_magnified: false };
                    let scale = pose.scale * look.size / f64::from(still.size.max_element());
                    frame.paint(&mut canvas, layer, &Pose { scale, ..*pose });
                }
                None if art.store.has_failed(plain) => paint_stand_in(&mut canvas, layer, blueprint, pose),
                None => {}
            },
            (_, Body::Sheet { plain, engine }, _) => {
                match (art.picture(plain), engine.as_ref().and_then(|path| art.picture(path))) {
                    (Some(plain), lit) if pose.opacity > 0.0 => {
                        let frame = Frame {
                            sheet: &plain,
                            next: lit.as_ref(),
                            grid: look.grid,
                            index: frame_at(pose.attitude.heading, look.grid.frames()),
                            is_magnified: viewpoint.zoom * pose.scale >= MAGNIFIED,
                        };
                        frame.paint(&mut canvas, layer, pose);
                    }
                    (None, _) if art.store.has_failed(plain) => paint_stand_in(&mut canvas, layer, blueprint, pose),
                    _ => {}
                }
            }
            _ => paint_stand_in(&mut canvas, layer, blueprint, pose),
        }
    }
}

/// One frame of a sheet. A pose's `glow` fades it into the same frame of the `next` sheet.
pub(super) struct Frame<'a> {
    pub sheet: &'a Picture,
    pub next: Option<&'a Picture>,
    pub grid: Grid,
    pub index: u32,
    pub is_magnified: bool,
}

impl Frame<'_> {
    pub fn paint(&self, canvas: &mut Canvas, layer: Layer, pose: &Pose) {
        let cells = UVec2::new(self.grid.columns, self.grid.rows).as_vec2();
        let cell = UVec2::new(self.index % self.grid.columns, self.index / self.grid.columns).as_vec2();
        // Half a pixel in from each edge keeps the neighbouring frames out.
        let size = (self.sheet.size.as_vec2() / cells - 1.0).max(Vec2::ONE);
        let whole = Rect::from_center_size((cell + 0.5) / cells, size / self.sheet.size.as_vec2());
        let sheets = std::iter::once(self.sheet).chain(self.next.filter(|_| pose.glow > 0.0));
        let uv = sheets.fold(Rect::EMPTY, |uv, sheet| uv.union(sheet.stencil.trim(whole)));
        if uv.is_empty() {
            return;
        }
        let brush = match self.next {
            next if self.is_magnified => {
                Brush::Pixels(self.sheet.image.clone(), next.unwrap_or(self.sheet).image.clone())
            }
            // Reading one sheet costs a software adapter half as much as reading two.
            Some(next) if pose.glow >= 1.0 => Brush::Picture(next.image.clone()),
            Some(next) if pose.glow > 0.0 => Brush::CrossFade(self.sheet.image.clone(), next.image.clone()),
            _ => Brush::Picture(self.sheet.image.clone()),
        };
        let to_pixels = self.sheet.size.as_vec2() * pose.scale as f32;
        let size = uv.size() * to_pixels;
        let centre = pose.centre.as_vec2() + (uv.center() - whole.center()) * to_pixels * Vec2::new(1.0, -1.0);
        let (half, opacity) = (Vec2::X * size.x / 2.0, Vec4::splat(pose.opacity));
        canvas.with(layer, &brush).sprite(centre, half, size.y / size.x, uv, opacity, pose.glow);
    }
}

/// An arrowhead of the ship's size.
fn paint_stand_in(canvas: &mut Canvas, layer: Layer, blueprint: &Blueprint, pose: &Pose) {
    let strokes = canvas.with(layer, &Brush::Soft);
    let radius = 0.45 * blueprint.look.size;
    let at = |[x, y]: [f64; 2]| pose.locate(Anchor::Trail(Point { x: x * radius, y: y * radius, h: 0.0 })).as_vec2();
    let edge = ink([1.0, 0.72, 0.25], pose.opacity);
    for (side, shade) in [(1.0, 0.3), (-1.0, 0.2)] {
        let corners = [[1.0, 0.0], [-0.75, 0.7 * side], [-0.4, 0.0]].map(at);
        strokes.polygon(corners, ink([shade, shade * 1.05, shade * 1.25], pose.opacity));
        for corner in 0..3 {
            strokes.streak(
                [(corners[corner], edge), (corners[(corner + 1) % 3], edge)],
                (0.04 * radius * pose.scale).max(1.2 * pose.scale) as f32,
            );
        }
    }
    strokes.dot(
        at([-0.55, 0.0]),
        (0.45 * radius * pose.scale) as f32,
        light([0.4, 0.7, 1.0], pose.glow * pose.opacity),
    );
}
