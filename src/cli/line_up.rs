//! The picture of `shakedown compare --line-up`.

use std::time::Duration;

use bevy::math::UVec2;

use super::prelude::*;
use crate::{
    engine::{
        capture::{Format, Offscreen, png_of},
        loading::ArtStore,
        sim::{Cancel, StageRequest},
        view::{CameraSettings, Exhibits, Framing},
    },
    model::demo::Scene,
};

/// Draws `ships` to one scale, and writes the PNG to `path`. `given` is the arguments that named them.
pub(super) fn draw(data: &Data, given: &[String], ships: Vec<Arc<Blueprint>>, path: &Path) -> Result<Basis, Failure> {
    if Format::of(path) != Some(Format::Still) {
        return Err(Failure::Usage("the line-up must end in .png".to_owned()));
    }
    let first = ships.first().ok_or("there are no ships to draw")?.name.clone();
    let size = UVec2::new(1400, 800) * if ships.len() > 20 { 2 } else { 1 };
    let mut offscreen = Offscreen::new(data.unread(&files_among(given))?, size, Cancel::default())?;
    let camera = CameraSettings { framing: Framing::Exhibits, ..CameraSettings::default() };
    offscreen.app.insert_resource(Exhibits::line_up(ships)).insert_resource(camera);
    offscreen.app.world_mut().trigger(StageRequest::Load(Scene::of(&first)));
    let (picture, _) = offscreen.shoot(Duration::ZERO)?;
    let mut outputs = Outputs::protecting([offscreen.catalogue()], offscreen.pictures_in_use());
    outputs.add(path, OutputKind::Png, &png_of(&picture.into())?)?;
    outputs.commit()?;
    Ok(Basis::none().noting(offscreen.app.world().resource::<ArtStore>().problems().map(ToString::to_string)))
}
