//! The camera, and the mapping between the picture and the screen.

use std::f64::consts::FRAC_PI_2;

use bevy::{math::DVec2, prelude::*};

use super::{Exhibit, Exhibits, Pose, ViewSystems};
use crate::{
    base::limits,
    engine::sim::{AimsAt, Built, Contestant, Playback, Player, Tick},
};

/// The camera sees this far to either side of z = 0.
pub(super) const DEPTH: f32 = 10_000.0;

/// The shares of the picture's shorter side to which the smallest ship of a bout is enlarged, and which the largest may
/// not pass by that.
const LEGIBLE: [f64; 2] = [0.1, 0.25];

pub(super) fn plugin(app: &mut App) {
    let aim =
        (see_everything.run_if(not(any_with_component::<MainCamera>)), frame_subject, enlarge_specks, move_camera);
    app.init_resource::<CameraSettings>()
        .init_resource::<Viewpoint>()
        .add_systems(Update, aim.chain().in_set(ViewSystems::Aim));
}

/// Spawns a camera that follows the [`Player`](crate::Player), with stars or ground behind the crafts.
///
/// Leave it out to use a `Camera2d` of your own, which Shakedown never moves or changes. A unit of the world is then
/// a pixel of the ships' pictures, and the background is yours.
pub struct FollowCameraPlugin;

impl Plugin for FollowCameraPlugin {
    fn build(&self, app: &mut App) {
        crate::engine::assert_added::<super::ViewPlugin>(app, "FollowCameraPlugin");
        let projection = OrthographicProjection { near: -DEPTH, far: DEPTH, ..OrthographicProjection::default_2d() };
        app.world_mut().spawn((
            Name::new("Camera"),
            MainCamera,
            Camera2d,
            Projection::Orthographic(projection),
            Msaa::Off,
        ));
    }
}

#[derive(Component)]
pub(crate) struct MainCamera;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Framing {
    /// The player, or in a bout every ship of both sides.
    #[default]
    Follow,
    /// The player and its target together.
    Chase,
    /// The player, large. With `strip`, other headings line the bottom.
    Turntable { strip: bool },
    /// All of the exhibits.
    Exhibits,
    /// The origin, at the size that the game draws things.
    Fixed,
}

/// How the user wants to look.
#[derive(Resource, Clone, Copy)]
pub(crate) struct CameraSettings {
    pub framing: Framing,
    /// A factor on the framing's own zoom.
    pub zoom: f64,
    /// Where a free camera looks.
    pub free: Option<DVec2>,
    /// How far models are tipped from the game's angle, in radians.
    pub tilt: f32,
    /// Whether to stand back far enough to show the reach of the player's guns.
    pub shows_reach: bool,
    /// The offset from the player to the other version in a before-and-after clip. Both halves frame both ships, so
    /// that a slower one is seen to fall behind.
    pub rival: Option<DVec2>,
    /// The part of the screen that panels leave clear, in logical pixels.
    pub clear_area: Option<Rect>,
    /// The size of the view in which the flight was watched. A picture of any size then shows all that the view did.
    pub watched_in: Option<UVec2>,
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self {
            framing: Framing::Follow,
            zoom: 1.0,
            free: None,
            tilt: 0.0,
            shows_reach: false,
            rival: None,
            clear_area: None,
            watched_in: None,
        }
    }
}

impl CameraSettings {
    pub fn zoom_by(&mut self, factor: f64) {
        self.zoom = (self.zoom * factor).clamp(*limits::ZOOM.start(), *limits::ZOOM.end());
    }
}

/// Where the camera looks in this frame.
#[derive(Resource, Clone, Copy)]
pub(crate) struct Viewpoint {
    /// The place on the picture at the middle of `area`.
    pub centre: DVec2,
    /// Logical pixels for each pixel of the picture.
    pub zoom: f64,
    pub area: Rect,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self { centre: DVec2::ZERO, zoom: 1.0, area: Rect::new(0.0, 0.0, 1.0, 1.0) }
    }
}

impl Viewpoint {
    pub fn to_screen(self, place: DVec2) -> Vec2 {
        self.area.center() + ((place - self.centre) * self.zoom).as_vec2() * Vec2::new(1.0, -1.0)
    }

    pub fn place_at(self, pixel: Vec2) -> DVec2 {
        self.centre + ((pixel - self.area.center()) * Vec2::new(1.0, -1.0)).as_dvec2() / self.zoom
    }

    /// The zoom that a shader is told of. The game never magnifies, so beyond that its picture is only enlarged.
    pub fn game_zoom(self) -> f32 {
        self.zoom.min(1.0) as f32
    }

    /// The part of the picture that shows.
    pub fn bounds(self) -> Rect {
        Rect::from_center_size(self.centre.as_vec2(), self.area.size() / self.zoom as f32)
    }

    /// Whether anything within `reach` of `place` shows.
    pub fn sees(self, place: DVec2, reach: f64) -> bool {
        self.bounds().inflate(reach as f32).contains(place.as_vec2())
    }
}

/// An app's own cameras may look anywhere, so nothing is left unpainted. Sounds are heard from the player.
fn see_everything(mut viewpoint: ResMut<Viewpoint>, player: Query<&Pose, With<Player>>) {
    let centre = player.single().map_or(DVec2::ZERO, |pose| pose.centre);
    *viewpoint = Viewpoint { centre, zoom: 1.0, area: Rect::from_center_size(Vec2::ZERO, Vec2::splat(1e12)) };
}

fn frame_subject(
    camera: Single<&Camera, With<MainCamera>>,
    player: Query<(&Pose, &Built, &AimsAt), With<Player>>,
    (poses, contestants): (Query<&Pose>, Query<(&Pose, &Built), With<Contestant>>),
    (camera_settings, playback, tick): (Res<CameraSettings>, Res<Playback>, Res<Tick>),
    (mut viewpoint, mut exhibits): (ResMut<Viewpoint>, ResMut<Exhibits>),
) {
    let Some(whole) = camera.logical_viewport_size().map(|size| Rect::from_corners(Vec2::ZERO, size)) else { return };
    let area =
        camera_settings.clear_area.map(|area| area.intersect(whole)).filter(|area| !area.is_empty()).unwrap_or(whole);
    let own_room = area.size().as_dvec2();
    let room = camera_settings.watched_in.map_or(own_room, |size| size.as_dvec2());
    let factor = match &*playback {
        Playback::Playing(demo) if camera_settings.free.is_none() => {
            demo.zoom_at(tick.0).unwrap_or(1.0) * camera_settings.zoom
        }
        _ => camera_settings.zoom,
    };
    if !exhibits.alone {
        exhibits.hulls.clear();
    }
    let (centre, zoom) = match (camera_settings.framing, player.single()) {
        (Framing::Exhibits, _) => {
            let extent = |hull: &Exhibit| {
                Rect::from_center_size(hull.pose.centre.as_vec2(), Vec2::splat(hull.blueprint.look.size as f32 + 60.0))
            };
            let all =
                exhibits.hulls.iter().map(extent).reduce(|a, b| a.union(b)).unwrap_or(Rect::new(-1.0, -1.0, 1.0, 1.0));
            (all.center().as_dvec2(), (room / all.size().as_dvec2()).min_element().min(2.0) * factor)
        }
        (Framing::Fixed, _) | (_, Err(_)) => (DVec2::ZERO, factor),
        (Framing::Follow, _) if !contestants.is_empty() => hold_all(contestants.iter(), room, factor),
        (Framing::Follow, Ok((pose, blueprint, _))) => {
            let usual = (0.24 * room.min_element() / blueprint.look.size).clamp(0.3, 1.5);
            let reach = blueprint.nearest_ring().filter(|_| camera_settings.shows_reach);
            let zoom = reach.map_or(usual, |reach| (0.42 * room.x / reach).max(0.4).min(usual)) * factor;
            // The camera looks a little ahead of a moving ship, except in a before-and-after clip, where that would
            // hide the ship's lead.
            let seconds = if camera_settings.rival.is_some() { 0.0 } else { 0.22 };
            (pose.centre + (pose.velocity * seconds).clamp_length_max(0.18 * room.min_element() / zoom), zoom)
        }
        (Framing::Chase, Ok((pose, blueprint, aims_at))) => {
            let target = aims_at.0.and_then(|target| poses.get(target).ok()).map_or(pose.centre, |it| it.centre);
            let (apart, size) = ((target - pose.centre).abs(), blueprint.look.size);
            let gap = match &*playback {
                Playback::Playing(demo) => demo.scene.targets.first().map_or(0.0, |target| target.at.length()),
                _ => apart.length(),
            };
            // The usual span holds both through a weave, so the zoom seldom has to change.
            let usual = DVec2::new(1.25 * gap + 1.5 * size, 0.9 * gap + 1.2 * size);
            (pose.centre.midpoint(target), (room / usual.max(apart + 1.2 * size)).min_element() * factor)
        }
        (Framing::Turntable { strip }, Ok((pose, blueprint, _))) => {
            let size = blueprint.look.size;
            let band = if strip { (room.x / 4.0).min(0.3 * room.y) } else { 0.0 };
            let zoom = 0.9 * room.x.min(room.y - band) / size * factor;
            let centre = camera_settings.free.unwrap_or(pose.centre - DVec2::Y * band / 2.0 / zoom);
            exhibits.hulls.extend((0..4_u8).filter(|_| strip).map(|quarter| {
                let place = DVec2::new((f64::from(quarter) - 1.5) * room.x / 4.0, (band - room.y) / 2.0);
                let pose = Pose {
                    glow: pose.glow,
                    ..Pose::still(centre + place / zoom, f64::from(quarter) * FRAC_PI_2, 0.92 * band / size / zoom)
                };
                Exhibit { blueprint: blueprint.0.clone(), pose }
            }));
            (centre, zoom)
        }
    };
    let rival = camera_settings.rival.unwrap_or_default();
    let (centre, zoom) = (centre + rival / 2.0, (own_room / (room / zoom + rival.abs())).min_element());
    *viewpoint = Viewpoint { centre: camera_settings.free.unwrap_or(centre), zoom: zoom.clamp(0.01, 200.0), area };
}

/// The centre and the zoom that show all of `ships`, with room for the scoreboard and the instruments.
fn hold_all<'a>(ships: impl Iterator<Item = (&'a Pose, &'a Built)>, room: DVec2, factor: f64) -> (DVec2, f64) {
    let (low, high) = ships.fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), (pose, blueprint)| {
        (low.min(pose.centre - blueprint.look.size), high.max(pose.centre + blueprint.look.size))
    });
    // Adding to the span, rather than bounding the zoom, keeps the camera from lurching as the ships pass.
    let span = (high - low) / DVec2::new(0.8, 0.64) / room;
    (low.midpoint(high), (span.length_squared() + 0.5).sqrt().recip() * factor)
}

/// The sides of a bout start so far apart that a view of both would show specks. Until they have closed, every ship is
/// drawn larger by one factor.
fn enlarge_specks(
    (viewpoint, camera_settings): (Res<Viewpoint>, Res<CameraSettings>),
    camera: Query<(), With<MainCamera>>,
    mut ships: Query<(&mut Pose, &Built), With<Contestant>>,
) {
    if camera.is_empty() || camera_settings.framing != Framing::Follow || camera_settings.free.is_some() {
        return;
    }
    let side = f64::from(viewpoint.bounds().size().min_element());
    let sizes = || ships.iter().map(|(_, blueprint)| blueprint.look.size);
    let (smallest, largest) = (sizes().fold(f64::INFINITY, f64::min), sizes().fold(1.0, f64::max));
    let factor = (LEGIBLE[0] * side / smallest).min(LEGIBLE[1] * side / largest).max(1.0);
    for (mut pose, _) in &mut ships {
        pose.scale = factor;
    }
}

fn move_camera(
    viewpoint: Res<Viewpoint>,
    camera: Single<(&Camera, &mut Transform, &mut Projection), With<MainCamera>>,
) {
    let (camera, mut transform, mut projection) = camera.into_inner();
    transform.translation =
        viewpoint.place_at(camera.logical_viewport_size().unwrap_or_default() / 2.0).as_vec2().extend(0.0);
    if let Projection::Orthographic(projection) = &mut *projection {
        projection.scale = viewpoint.zoom.recip() as f32;
    }
}
