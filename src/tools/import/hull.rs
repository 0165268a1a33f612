//! Art that is turned nose forward and fitted with mounts and emitters, ready to be drawn at any size.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat3, Vec3};
use image::RgbaImage;
use rayon::prelude::*;

use super::{Art, Nose, Progress, Refusal, glow, placement::HullPoints, source::Content};
use crate::{
    data::art::{Lighting, Painted, Part, bounds, close_up, model_silhouette, raster::game_view},
    tools::prelude::*,
};

/// The heading of a portrait, in radians. The game's portraits face the lower left.
const PORTRAIT_HEADING: f32 = 0.6 * TAU;
/// The radius of a model that has its own flames, which leaves a clear line between frames.
const LIT_RADIUS: f32 = 0.96;

/// An artist's ship, ready to draw. Positions are in ship axes, scaled so that the picture's radius is 1.
pub(crate) struct Hull {
    pub art: Arc<Art>,
    pub nose: Nose,
    /// Whether the ship is written as a model, rather than rendered to sheets.
    pub stays_a_model: bool,
    /// A position for each weapon slot.
    pub mounts: Vec<Vec3>,
    /// The trail name and position of each emitter. The name is empty if the art gives none.
    pub emitters: Vec<(String, Vec3)>,
    /// Whether the model's markers gave the positions. Otherwise Shakedown proposed them.
    pub mounts_are_marked: bool,
    pub emitters_are_marked: bool,
    /// The geometry, which a finished sheet lacks.
    pub(super) parts: Vec<Part>,
    /// The model's own `engine` scene, or else the flames that are added to one that stays a model.
    pub(super) lit_parts: Vec<Part>,
}

impl Hull {
    /// Prepares `art` with a mount for each weapon slot of `ship`. A model is kept as one if `may_be_a_model`.
    pub fn new(art: &Arc<Art>, nose: Nose, ship: &Ship, may_be_a_model: bool) -> Result<Self, Refusal> {
        if art.kind().is_some() && nose.quarters().is_none() {
            return Err(Refusal::NoseOutOfPicture);
        }
        let mut hull = Self {
            art: art.clone(),
            nose,
            stays_a_model: may_be_a_model && art.kind().is_none(),
            mounts: Vec::new(),
            emitters: Vec::new(),
            mounts_are_marked: false,
            emitters_are_marked: false,
            parts: Vec::new(),
            lit_parts: Vec::new(),
        };
        let silhouette = match &art.content {
            Content::Solid { model, .. } => {
                (hull.parts, hull.lit_parts) = (model.hull.clone(), model.engine.clone());
                (hull.mounts, hull.emitters) = (without_repeats(&model.mounts), without_repeats(&model.emitters));
                hull.transform(Affine3A::from_mat3(nose.turn()) * Affine3A::from_translation(-middle(&model.hull)));
                hull.fit(if model.engine.is_empty() { glow::HULL_RADIUS } else { LIT_RADIUS });
                model_silhouette(&hull.parts, 128.0, 16)
            }
            Content::Sheet { plain, grid, .. } => {
                Silhouette::of_sheet(&picture::sheet(&hull.frames_of(plain, *grid), *grid), *grid)
            }
        };
        let points = HullPoints::of(&silhouette);
        let slots: Vec<_> = ship.weapon_slots().collect();
        (hull.mounts_are_marked, hull.emitters_are_marked) = (!hull.mounts.is_empty(), !hull.emitters.is_empty());
        hull.mounts = match hull.mounts_are_marked {
            true => hull.mounts.iter().copied().cycle().take(slots.len()).collect(),
            false => points.mounts(&slots),
        };
        if !hull.emitters_are_marked {
            hull.emitters = points.emitters().into_iter().map(|place| (String::new(), place)).collect();
        }
        if hull.stays_a_model {
            if !hull.has_own_flames() {
                hull.lit_parts = glow::cones(&glow::flames(&hull.emitters));
            }
            // The game scales a model by its furthest vertex, flames and all.
            hull.fit(1.0);
        }
        Ok(hull)
    }

    /// A sentence on where its mounts and emitters come from.
    pub fn placement(&self) -> String {
        let how = |is_marked| if is_marked { "from the model's markers" } else { "proposed on the hull" };
        let [mounts, engines] = [counted(self.mounts.len(), "mount"), counted(self.emitters.len(), "engine")];
        match [self.mounts_are_marked, self.emitters_are_marked].map(how) {
            [first, second] if first == second => format!("It has {mounts} and {engines}, {first}."),
            [first, second] => format!("It has {mounts} {first}, and {engines} {second}."),
        }
    }

    /// Whether `lit_parts` shows the whole ship, rather than only flames to go with `parts`.
    pub(super) fn has_own_flames(&self) -> bool {
        matches!(&self.art.content, Content::Solid { model, .. } if !model.engine.is_empty())
    }

    /// Gives the trail of `ship`, or the default one, to each emitter that names no known trail. Returns a note if an
    /// unknown name was replaced.
    pub(super) fn name_trails(&mut self, catalogue: &Catalogue, ship: &Ship) -> Option<String> {
        let trails = &catalogue.definitions.trails;
        let rules = catalogue.rules_of(ship);
        let exhausts = Look::of(catalogue, ship, &mut Vec::new()).exhausts(catalogue, ship, &rules);
        let sternmost = exhausts.iter().min_by(|a, b| a.anchor.point().x.total_cmp(&b.anchor.point().x));
        let usual = sternmost.map_or("default", |exhaust| &exhaust.name);
        let mut unknown = None;
        for (trail, _) in self.emitters.iter_mut().filter(|(trail, _)| !trails.contains_key(trail)) {
            let own = std::mem::replace(trail, usual.to_owned());
            unknown = unknown.or((!own.is_empty()).then_some(own));
        }
        let unknown = unknown.filter(|_| rules.era > Era::V0_8)?;
        Some(format!("There is no trail {}, so {} stands in for it.", quoted(&unknown), quoted(usual)))
    }

    fn transform(&mut self, by: Affine3A) {
        for part in self.parts.iter_mut().chain(&mut self.lit_parts) {
            part.positions.iter_mut().for_each(|place| *place = by.transform_point3(*place));
            part.normals.iter_mut().for_each(|normal| *normal = by.transform_vector3(*normal).normalize_or(Vec3::Z));
        }
        for place in self.mounts.iter_mut().chain(self.emitters.iter_mut().map(|(_, place)| place)) {
            *place = by.transform_point3(*place);
        }
    }

    /// Scales the hull so that its furthest vertex is at `radius`.
    fn fit(&mut self, radius: f32) {
        let corners = self.parts.iter().chain(&self.lit_parts).flat_map(Part::triangles).flatten();
        let reach = corners.map(Vec3::length).fold(f32::MIN_POSITIVE, f32::max);
        self.transform(Affine3A::from_scale(Vec3::splat(radius / reach)));
    }

    /// The frames of a finished sheet, reordered so that the first faces right, as the game expects.
    fn frames_of(&self, sheet: &RgbaImage, grid: Grid) -> Vec<RgbaImage> {
        let mut frames = picture::frames(sheet, grid);
        let turned = (frames.len() * self.nose.quarters().unwrap_or(0) + 2) / 4 % frames.len();
        frames.rotate_right(turned);
        frames
    }

    /// Renders the plain sheet and the engine sheet, with frames that are `size` pixels wide.
    pub fn sheets(&self, size: u32, grid: Grid, progress: Progress) -> Result<[RgbaImage; 2], Refusal> {
        let side = u64::from(size) * u64::from(grid.columns.max(grid.rows));
        if side > limits::IMAGE_SIDE.into() {
            return Err(Refusal::SheetTooLarge { grid, size, side });
        }
        let (plain, lit): (Vec<_>, Vec<_>) =
            self.frames(size, grid.frames(), progress).into_iter().map(Into::into).unzip();
        Ok([plain, lit].map(|frames| picture::sheet(&frames, grid)))
    }

    /// Renders the ship at `count` even headings, each with its engines cold and lit.
    pub fn frames(&self, size: u32, count: u32, progress: Progress) -> Vec<[RgbaImage; 2]> {
        let flames = glow::flames(&self.emitters);
        let each = |draw: &(dyn Fn(f32) -> [RgbaImage; 2] + Sync)| {
            let frames = (0..count).into_par_iter().map(|frame| draw(frame as f32 * TAU / count as f32));
            frames.inspect(|_| progress(count as usize)).collect()
        };
        match &self.art.content {
            Content::Solid { paints, .. } => {
                let [cold, lit] = [&self.parts, &self.lit_parts].map(|parts| Painted::new(parts, paints));
                let lit = self.has_own_flames().then_some(lit);
                each(&|heading| {
                    let view = Affine3A::from_mat3(game_view(heading));
                    let mut shot = cold.photograph(Lighting::Star, view, size);
                    let plain = shot.image();
                    match &lit {
                        Some(lit) => shot = lit.photograph(Lighting::Star, view, size),
                        None => shot.add_flames(&flames),
                    }
                    [plain, shot.image()]
                })
            }
            Content::Sheet { plain, engine, grid, .. } => {
                let plain = self.frames_of(plain, *grid);
                let engine = engine.as_ref().map(|engine| self.frames_of(engine, *grid));
                each(&|heading| {
                    let index = picture::frame_at(heading.into(), grid.frames()) as usize;
                    let cold = scaled_to(plain[index].clone(), size);
                    let lit = match &engine {
                        Some(frames) => scaled_to(frames[index].clone(), size),
                        None => glow::lit_frame(&cold, &flames, heading),
                    };
                    [cold, lit]
                })
            }
        }
    }

    /// Renders the picture for the shipyard and the comm window.
    pub fn portrait(&self, side: u32) -> RgbaImage {
        match &self.art.content {
            Content::Solid { paints, .. } => close_up(&self.parts, paints, PORTRAIT_HEADING, side),
            Content::Sheet { comm: Some(comm), .. } => comm.clone(),
            Content::Sheet { plain, grid, .. } => portrait_among(&self.frames_of(plain, *grid), side),
        }
    }
}

/// Makes a portrait `side` pixels wide from the frame nearest the portrait's heading, enlarged at most four times.
pub(super) fn portrait_among(frames: &[RgbaImage], side: u32) -> RgbaImage {
    let ship = picture::trimmed(&frames[picture::frame_at(PORTRAIT_HEADING.into(), frames.len() as u32) as usize]);
    let width = (4 * ship.width().max(ship.height())).min(side * 19 / 20);
    picture::centred(&scaled_to(ship, width), side)
}

/// `image` with its longer side made `size`.
fn scaled_to(image: RgbaImage, size: u32) -> RgbaImage {
    let longer = image.width().max(image.height());
    let [width, height] = [image.width(), image.height()].map(|side| (side * size / longer).max(1));
    picture::resized(image, width, height)
}

/// The point that a hull turns about: the model's origin if that is near the middle of its bounds, or else that middle.
fn middle(parts: &[Part]) -> Vec3 {
    let (min, max) = bounds(parts, Mat3::IDENTITY);
    let middle = min.midpoint(max);
    if middle.length() < 0.08 * (max - min).max_element() { Vec3::ZERO } else { middle }
}

/// Drops repeated markers. An artist may have copied them into the engine scene along with the hull.
fn without_repeats<T: Clone + PartialEq>(markers: &[T]) -> Vec<T> {
    let is_first = |index: &usize| !markers[..*index].contains(&markers[*index]);
    (0..markers.len()).filter(is_first).map(|index| markers[index].clone()).collect()
}
