//! Paints each craft's hull: a frame of its sheet, its model, a vehicle's shapes, or a stand-in.

use bevy::prelude::*;

use super::{
    Brush, CameraSettings, Canvas, Exhibit, Exhibits, Layer, Pose, ink, light,
    likeness::{Likeness, Painter, Wearing},
    models::{Sitter, Sitters},
    vehicles,
};
use crate::{
    data::art::{Body, frame_at},
    engine::{
        loading::ArtLoader,
        sim::{Armed, Built, Effect, EffectKind, Interpolation, Pilot, Player, Space, Spacecraft},
    },
    model::{blueprint::Design, demo::Behaviour, prelude::*},
};

/// The zoom from which a sheet's pixels are drawn as squares rather than blurred together.
const MAGNIFIED: f64 = 2.5;

/// Asks for the sheets that show on the player as soon as it is built, and returns their paths. The glow of a cold
/// engine is left for [`paint`] to ask for, so that it does not hold up the frame.
pub(super) fn ask_ahead(
    player: Query<(&Built, &Pose), (With<Player>, Changed<Built>)>,
    mut art: ArtLoader,
) -> Vec<String> {
    let Ok((blueprint, pose)) = player.single() else { return Vec::new() };
    let Body::Sheet { plain, engine } = &blueprint.look.body else { return Vec::new() };
    let sheets = Vec::from_iter([plain].into_iter().chain(engine.iter().filter(|_| pose.glow > 0.0)).cloned());
    for sheet in &sheets {
        art.picture(sheet);
    }
    sheets
}

/// A hull to paint, be it a craft's or an exhibit.
struct Subject<'a> {
    blueprint: &'a Blueprint,
    pose: &'a Pose,
    layer: Layer,
    /// A craft's slots and emitters.
    parts: Option<&'a Children>,
    wearing: Option<Wearing>,
    /// Whether it is a target that stays still.
    is_parked: bool,
}

impl<'a> From<&'a Exhibit> for Subject<'a> {
    fn from(Exhibit { blueprint, pose }: &'a Exhibit) -> Self {
        Self { blueprint, pose, layer: Layer::Hulls, parts: None, wearing: None, is_parked: false }
    }
}

pub(super) fn paint(
    crafts: Query<(&Built, &Pose, &Children, Option<&Spacecraft>, &Pilot, Has<Player>)>,
    (guns, effects): (Query<&Armed>, Query<&Effect>),
    (interpolation, space): (Res<Interpolation>, Res<Space>),
    (exhibits, camera_settings): (Res<Exhibits>, Res<CameraSettings>),
    (mut painter, mut sitters): (Painter, ResMut<Sitters>),
) {
    let flying =
        crafts.iter().filter(|_| !exhibits.alone).map(|(built, pose, parts, ship, pilot, is_player)| Subject {
            blueprint: &built.0,
            pose,
            layer: if is_player { Layer::Player } else { Layer::Hulls },
            parts: Some(parts),
            wearing: ship.and_then(|ship| Wearing::among(&ship.current.tuning.effects)),
            is_parked: matches!(pilot, Pilot::Target { behaviour: Behaviour::Still, .. }),
        });
    // A wreck is enlarged as much as the ships of its bout are.
    let scale = crafts.iter().map(|(_, pose, ..)| pose.scale).fold(1.0, f64::max);
    let wrecks = Vec::from_iter(effects.iter().filter(|_| !exhibits.alone).filter_map(|effect| {
        let EffectKind::Embers(ship) = &effect.kind else { return None };
        let pose = Pose::still(effect.position(interpolation.0) * space.squash, effect.motion.heading, scale);
        Some(Exhibit { blueprint: ship.clone(), pose })
    }));
    let shown = exhibits.hulls.iter().chain(&wrecks).map(Subject::from);
    for Subject { blueprint, pose, layer, parts, wearing, is_parked } in flying.chain(shown) {
        let look = &blueprint.look;
        // Art is asked for even when it does not show, so that it is there when it does.
        let shows = painter.viewpoint.sees(pose.centre, look.size * pose.scale);
        let pose = &Pose { opacity: if shows { pose.opacity } else { 0.0 }, ..*pose };
        let Painter { art, canvas, .. } = &mut painter;
        match (&blueprint.design, &look.body, &look.model) {
            (Design::Vehicle(chassis), ..) => {
                let aims = parts.map(|parts| guns.iter_many(parts).map(|armed| armed.aim).collect());
                let image = chassis.image.as_ref().and_then(|path| art.picture(path));
                vehicles::paint(canvas, layer, (blueprint, chassis), pose, aims, image);
            }
            (_, Body::Model(_), Some(model)) => {
                let tilt = if parts.is_some() { camera_settings.tilt } else { 0.0 };
                sitters.0.push(Sitter { model: model.clone(), pose: *pose, size: look.size, tilt, layer, wearing });
            }
            // A line-up shows one frame of each ship, and whole sheets would take gigabytes.
            (_, Body::Sheet { plain, .. }, _) if exhibits.alone => match art.still(plain, look.grid) {
                Some(still) => {
                    let likeness = Likeness::of_sheet(&still, None, Grid { columns: 1, rows: 1 }, 0);
                    let scale = pose.scale * look.size / f64::from(still.size.max_element());
                    painter.paint(&likeness, layer, &Pose { scale, ..*pose }, None);
                }
                None if art.store.has_failed(plain) => paint_stand_in(canvas, layer, blueprint, pose),
                None => {}
            },
            (_, Body::Sheet { plain, engine }, _) => {
                // A parked target never lights its engines, and that sheet would double its memory.
                let engine = engine.as_ref().filter(|_| !is_parked || pose.glow > 0.0);
                match (art.picture(plain), engine.and_then(|path| art.picture(path))) {
                    (Some(plain), lit) if pose.opacity > 0.0 => {
                        let (lit, index) =
                            (lit.filter(|_| pose.glow > 0.0), frame_at(pose.attitude.heading, look.grid.frames()));
                        let is_magnified = painter.viewpoint.zoom * pose.scale >= MAGNIFIED;
                        let likeness =
                            Likeness { is_magnified, ..Likeness::of_sheet(&plain, lit.as_ref(), look.grid, index) };
                        painter.paint(&likeness, layer, pose, wearing.as_ref());
                    }
                    (None, _) if art.store.has_failed(plain) => paint_stand_in(canvas, layer, blueprint, pose),
                    _ => {}
                }
            }
            _ => paint_stand_in(canvas, layer, blueprint, pose),
        }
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
