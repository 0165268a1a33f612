//! Paints a Dirtside vehicle: its shadow, and its own image or its drawing.

use bevy::prelude::*;

use super::{Brush, Canvas, Layer, Pose, canvas::WHOLE, ink, light};
use crate::{
    data::dirtside::Gait,
    engine::loading::Picture,
    model::blueprint::{Blueprint, Chassis},
};

/// Paints a vehicle. `aims` has the direction of each gun, or is `None` for guns at rest. An `image` replaces the hull,
/// and has its nose to the right.
pub(super) fn paint(
    canvas: &mut Canvas,
    layer: Layer,
    (blueprint, chassis): (&Blueprint, &Chassis),
    pose: &Pose,
    aims: Option<Vec<f64>>,
    image: Option<Picture>,
) {
    if pose.opacity <= 0.0 {
        return;
    }
    canvas.has_hard_edges = true;
    let centre = pose.centre.as_vec2();
    let forward = Vec2::from_angle(pose.attitude.heading as f32) * pose.scale as f32;
    let half = Vec2::new(chassis.length as f32, chassis.width as f32) / 2.0;
    let height = match chassis.gait() {
        Gait::Vtol => 22.0,
        Gait::Grav => 8.0,
        _ => 2.5,
    };
    let (shadow, dark) =
        (centre + Vec2::new(0.7, -1.0) * height * pose.scale as f32, ink([0.0; 3], 0.9 * pose.opacity));
    canvas.with(Layer::Under, &Brush::Soft).glow(shadow, forward * half.x * 1.7, 1.1 * half.y / half.x, dark);
    if let Some(image) = &image {
        let size = image.size.as_vec2();
        let (brush, along) = (Brush::Picture(image.image.clone()), forward * half.x * size.x / size.max_element());
        canvas.with(layer, &brush).sprite(centre, along, size.y / size.x, WHOLE, Vec4::splat(pose.opacity), 0.0);
    }
    let strokes = canvas.with(layer, &Brush::Soft);
    let has_hull = image.is_none();
    if has_hull && chassis.gait() == Gait::Grav {
        strokes.glow(centre, forward * half.x * 1.7, 0.75, light([0.3, 0.75, 1.0], 0.8 * pose.opacity));
    }
    for (corners, colour) in chassis.plates(blueprint, (pose.centre, pose.attitude, pose.scale), aims, has_hull) {
        strokes.polygon(corners, ink(colour.into(), pose.opacity));
    }
}
