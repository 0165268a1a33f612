//! `shakedown record`.

mod note;

use std::{f64::consts::TAU, path::PathBuf, sync::mpsc::sync_channel, thread, time::Duration};

use bevy::prelude::*;
use image::{RgbaImage, imageops};
use serde_json::json;

use super::{
    Answer, Basis, Body, Data, Failure, Outcome,
    entrants::{blueprint, files_among, with_outfits, with_saved_fit},
    progress_bar, within,
};
use crate::{
    base::{diagnostic::counted, limits, shown::Shown},
    data::{art::picture, catalogue::Catalogue},
    engine::{
        app,
        capture::{Clip, ClipError, Format, Mixer, Offscreen},
        hud::Overlays,
        loading::ArtStore,
        sim::{self, Cancel, Lua, Pace, Playback, Player, Previous, StageRequest, Tick, TimeRule},
        view::{Backdrop, CameraSettings, Framing, Pose},
    },
    model::{
        blueprint::{Aids, Blueprint, in_flight, is_flight_in_doubt},
        demo::{Demo, Scene},
        flight::{Motion, STEPS_PER_SECOND},
    },
    tools::change::{OutputKind, Outputs},
};

/// The showcase is already under way in its first frame.
const RUN_UP: u32 = STEPS_PER_SECOND;

#[derive(clap::Args)]
pub(super) struct Options {
    /// A ship's name or file, or SHIP@FIT [default: the demo's ship]
    ship: Option<String>,
    /// A .png still, a sequence such as frame-%04d.png, or a .gif, .apng, .mp4 or .webm
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The demo to fly [default: a showcase]
    #[arg(long, value_name = "FILE")]
    demo: Option<PathBuf>,
    /// A demo whose ship, fit and setting the showcase takes. The sandbox exports what is on screen this way
    #[arg(long, value_name = "FILE", hide = true, conflicts_with = "demo")]
    scene: Option<PathBuf>,
    /// The clip's length, or the moment of a still [default: the demo's length, or 6]
    #[arg(long, value_name = "N", value_parser = within(0.01..=limits::FLIGHT_SECONDS))]
    seconds: Option<f64>,
    #[arg(long, value_name = "WxH", default_value = "640x360", value_parser = parse_size)]
    size: UVec2,
    #[arg(long, value_name = "N", default_value_t = 25, value_parser = within(limits::CLIP_RATE))]
    fps: u32,
    /// An outfit to add, as for `stats`
    #[arg(long, value_name = "OUTFIT")]
    fit: Vec<String>,
    /// Turn the ship once, as a seamless loop
    #[arg(long, conflicts_with = "demo")]
    turntable: bool,
    /// Show the flight instruments
    #[arg(long)]
    hud: bool,
    /// Number the mounts and trail emitters
    #[arg(long)]
    mounts: bool,
    /// Show the ship's name and class
    #[arg(long)]
    title: bool,
    /// Leave the background clear, in a PNG or an APNG
    #[arg(long)]
    transparent: bool,
    /// Fly it on this earlier version of the data too, on the left, and write the changed figures as Markdown
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// Add to that Markdown the change in win rate against this side, which is as for `duel`
    #[arg(long, value_name = "SIDE", requires = "against")]
    versus: Vec<String>,
    /// The number of bouts for each of those win rates
    #[arg(long, value_name = "N", requires = "versus", default_value_t = super::duel::RUNS, value_parser = within(limits::BOUTS))]
    runs: u32,
    /// What a time_mod above 1 does
    #[arg(long, value_enum, value_name = "RULE", default_value_t = TimeRule::Game)]
    time_mod: TimeRule,
    /// Print the number of frames and the ship's final state as JSON
    #[arg(long)]
    json: bool,
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or("write it as 640x360")?;
    Ok(UVec2::new(within(limits::CLIP_SIDE)(width)?, within(limits::CLIP_SIDE)(height)?))
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let usage = |message: &str| Failure::Usage(message.to_owned());
    let format =
        Format::of(&options.output).ok_or_else(|| usage("the output must end in .png, .gif, .apng, .mp4 or .webm"))?;
    if format == Format::Gif && options.fps > limits::GIF_RATE {
        return Err(usage(&format!("a GIF plays at {} frames a second at most", limits::GIF_RATE)));
    } else if options.transparent && matches!(format, Format::Gif | Format::Mp4 | Format::WebM) {
        return Err(usage("--transparent needs a .png or an .apng"));
    }
    let given = options.demo.as_ref().or(options.scene.as_ref()).map(|path| Demo::load(path)).transpose()?;
    let cancel = Cancel::default();
    app::cancel_on_interrupt(&cancel, || {});
    let mut cameras = options.load_versions(data, given.as_ref(), &cancel)?;
    let (newest, earlier) = cameras.split_last().expect("there is always one version");
    let Plan { demo, seconds, mut basis, cast } = options.plan(newest.catalogue(), given, format)?;
    let mut changes = None;
    if let (Some(folder), [before]) = (&options.against, earlier) {
        demo.clone().resolve(before.catalogue()).map_err(|why| format!("in {}, {why}", folder.shown()))?;
        let (text, of_note) = note::write(data, options, [before.catalogue(), newest.catalogue()], &demo.scene)?;
        (changes, basis) = (Some(text), basis.and(of_note));
    }

    let frames = if format == Format::Still { 1 } else { (seconds * f64::from(options.fps)).round().max(1.0) as u32 };
    let recording = Shoot { options, demo, seconds, frames, is_still: format == Format::Still };
    let captions = if cameras.len() == 1 { [None, None] } else { [Some("Before"), Some("After")] };
    for (camera, caption) in cameras.iter_mut().zip(captions) {
        recording.set_up(camera, caption)?;
    }
    let inputs = cameras.iter().flat_map(Offscreen::pictures_in_use).chain(options.demo.clone());
    let mut outputs = Outputs::sparing(cameras.iter().map(Offscreen::catalogue), inputs);
    let note_path = options.output.with_added_extension("md");
    changes.iter().try_for_each(|changes| outputs.add(&note_path, OutputKind::Note, changes.as_bytes()))?;
    let cannot_write = |error| match error {
        ClipError::Refused(refusal) => Failure::from(refusal),
        ClipError::Io(error) => format!("cannot write {}: {error}", options.output.shown()).into(),
    };
    let clip = Clip::create(outputs, &options.output, format, options.size.to_array(), options.fps, frames);
    let (clip, end) = recording.film(&mut cameras, clip.map_err(cannot_write)?)?;
    clip.and_then(Clip::finish).map_err(cannot_write)?;

    let of_art = cameras.iter().flat_map(|camera| camera.app.world().resource::<ArtStore>().problems());
    let leftovers = Clip::leftovers(&options.output, format, frames);
    let stale = leftovers.first().map(|first| {
        format!(
            "{} from an earlier, longer recording still follow these, from {}",
            counted(leftovers.len(), "frame"),
            first.shown()
        )
    });
    let is_whole_replay = options.demo.is_some() && options.seconds.is_none();
    let miss = recording
        .demo
        .miss(end.position)
        .filter(|_| is_whole_replay)
        .map(|miss| format!("the demo is replayed, but {miss}"));
    let of_scripts = in_flight(cameras.iter().flat_map(|camera| {
        let lua = camera.app.world().resource::<Lua>();
        lua.findings(&camera.catalogue().libraries)
    }));
    let uncertain = is_flight_in_doubt(&cast, &of_scripts);
    let basis =
        basis.and(Basis::of_findings(of_scripts)).noting(of_art.map(ToString::to_string).chain(stale).chain(miss));
    let written = [&options.output].into_iter().chain(changes.as_ref().map(|_| &note_path));
    let remarks: Vec<String> = written.map(|path| format!("Wrote {}", path.shown())).collect();
    let body = if options.json {
        let Motion { position, velocity, heading } = end;
        let heading = heading.to_degrees();
        Body::json(
            json!({ "frames": frames, "position": position, "velocity": velocity, "heading": heading, "uncertain": uncertain }),
        )
    } else {
        changes.map_or(Body::Nothing, |changes| Body::Text(changes.trim_end().to_owned()))
    };
    Ok(Answer::new(body, basis).remarking(remarks))
}

/// What is to be flown.
struct Plan {
    demo: Demo,
    /// The clip's length in real seconds.
    seconds: f64,
    basis: Basis,
    cast: Vec<Blueprint>,
}

impl Options {
    /// An app for each version of the data, the earlier first.
    fn load_versions(&self, data: &Data, demo: Option<&Demo>, cancel: &Cancel) -> Result<Vec<Offscreen>, Failure> {
        let mut versions = vec![data.unread(&files_among(self.ship.as_slice()))?];
        versions[0].choices.demo = demo.and_then(Demo::ship_and_era);
        if let Some(earlier) = &self.against {
            let mut layers = versions[0].layers.clone();
            layers.replace_with(earlier)?;
            versions.insert(0, Catalogue::unread(layers, versions[0].choices.clone()));
        }
        let size = self.size.with_x(self.size.x.div_ceil(versions.len() as u32));
        Ok(versions
            .into_iter()
            .map(|catalogue| Offscreen::new(catalogue, size, cancel.clone()))
            .collect::<Result<_, _>>()?)
    }

    fn plan(&self, catalogue: &Catalogue, given: Option<Demo>, format: Format) -> Result<Plan, Failure> {
        let mut demo = given.unwrap_or_else(|| Demo::new(Scene::of(&catalogue.any_craft(None)), None));
        let named = self.ship.as_ref().map(|ship| with_saved_fit(catalogue, ship)).transpose()?;
        if let Some((ship, fit)) = named.filter(|(ship, fit)| *ship != demo.scene.ship || !fit.is_stock()) {
            (demo.scene.ship, demo.scene.fit, demo.data) = (ship, fit, None);
        }
        let mut notes = demo.resolve(catalogue)?;
        let scene = &mut demo.scene;
        scene.fit = with_outfits(catalogue, &scene.ship, scene.fit.clone(), &self.fit)?;
        let ship = blueprint(catalogue, &scene.ship, &scene.fit, Aids::ALL)?;
        let cast = scene.cast(catalogue);
        notes.extend_from_slice(&ship.lacks);
        let absent =
            scene.fit.slots.keys().filter(|slot| ship.as_ship().and_then(|ship| ship.fitted.slot(**slot)).is_none());
        notes.extend(absent.map(|slot| format!("the demo fits {slot}, which the ship does not have")));
        if demo.is_outdated_by(&cast) {
            notes.push("the data has changed since this demo was flown, so it may fly differently".to_owned());
        }
        let basis = Basis::of_flight(&cast).noting(notes);

        let ticks_per_second =
            f64::from(STEPS_PER_SECOND) * Pace { rule: self.time_mod, ..default() }.rate(ship.performance.time_mod);
        let seconds = self.seconds.unwrap_or(match (&self.demo, format) {
            (Some(_), _) => f64::from(demo.ticks) / ticks_per_second,
            (None, Format::Still) => 2.3,
            (None, _) => 6.0,
        });
        if self.demo.is_none() && !self.turntable {
            demo = Demo::showcase(&ship, demo.scene, RUN_UP + (seconds * ticks_per_second) as u32);
        }
        Ok(Plan { demo, seconds, basis, cast })
    }
}

/// Gives two versions one camera. If each followed its own ship, a change of speed would not show.
fn share_the_view(cameras: &mut [Offscreen]) {
    let [before, after] = cameras else { return };
    let place = |camera: &mut Offscreen| {
        let world = camera.app.world_mut();
        world.query_filtered::<&Pose, With<Player>>().single(world).map(|pose| pose.centre).unwrap_or_default()
    };
    let gap = place(after) - place(before);
    for (camera, rival) in [(before, gap), (after, -gap)] {
        camera.app.world_mut().resource_mut::<CameraSettings>().rival = Some(rival);
    }
}

struct Shoot<'a> {
    options: &'a Options,
    demo: Demo,
    seconds: f64,
    frames: u32,
    is_still: bool,
}

impl Shoot<'_> {
    /// Returns the clip, unless it could not be written, and where the last version's ship ended.
    fn film(&self, cameras: &mut [Offscreen], mut clip: Clip) -> Result<(Result<Clip, ClipError>, Motion), String> {
        let size = self.options.size;
        let count = cameras.len() as u32;
        let bar = progress_bar(self.frames as usize, "Recording");
        let mut mixer = Mixer::default();
        // Frames are encoded on another thread, and only a couple wait, so memory does not grow with length.
        let (frames, queue) = sync_channel::<(RgbaImage, Vec<f32>)>(2);
        let encoder = thread::spawn(move || {
            queue.into_iter().try_for_each(|(frame, sound)| clip.push(frame, &sound)).map(|()| clip)
        });
        let mut roll = || {
            for index in bar.wrap_iter(0..self.frames) {
                let mut frame = RgbaImage::new(size.x, size.y);
                let mut sound = Vec::new();
                share_the_view(cameras);
                for (camera, side) in cameras.iter_mut().zip(0..) {
                    let (picture, heard) = self.advance(camera, index)?;
                    imageops::replace(&mut frame, &picture, (side * size.x / count).into(), 0);
                    if side + 1 == count {
                        sound = mixer.mix(
                            heard,
                            camera.app.world().resource(),
                            f64::from(index + 1) / f64::from(self.options.fps),
                        );
                    }
                }
                if frames.send((self.straighten(frame), sound)).is_err() {
                    break;
                }
            }
            Ok(())
        };
        let rolled = roll();
        drop(frames);
        let clip = encoder.join().map_err(|_| "the encoder failed")?;
        let world = cameras.last_mut().ok_or("there is nothing to film")?.app.world_mut();

        if self.options.demo.is_some() && self.options.seconds.is_none() && self.demo.ticks > world.resource::<Tick>().0
        {
            sim::seek(world, self.demo.ticks);
        }
        rolled.map(|()| {
            (clip, world.query_filtered::<&Motion, With<Player>>().single(world).copied().unwrap_or_default())
        })
    }

    fn set_up(&self, camera: &mut Offscreen, caption: Option<&str>) -> Result<(), String> {
        let options = self.options;
        let framing = if options.turntable {
            Framing::Turntable { strip: false }
        } else if options.demo.is_some() {
            Framing::Follow
        } else {
            Framing::Chase
        };
        // A clip that is longer than its demo flies on with the last controls.
        let mut demo = self.demo.clone();
        demo.ticks = if options.demo.is_some() && options.seconds.is_none() { demo.ticks } else { u32::MAX };
        camera.app.world_mut().trigger(StageRequest::Load(self.demo.scene.clone()));
        camera.app.world_mut().trigger(StageRequest::Stand(options.turntable));
        camera
            .app
            .insert_resource(Playback::Playing(demo))
            .insert_resource(Pace { rule: options.time_mod, paused: options.turntable, ..default() })
            .insert_resource(CameraSettings { framing, ..default() })
            .insert_resource(if options.transparent { Backdrop::Transparent } else { Backdrop::Scenery })
            .insert_resource(Overlays {
                gauges: options.hud,
                mounts: options.mounts,
                title: options.title,
                caption: caption.map(str::to_owned),
                ..default()
            });
        sim::seek(camera.app.world_mut(), if framing == Framing::Chase { RUN_UP } else { 0 });
        camera.shoot(Duration::ZERO).map(drop)
    }

    fn advance(
        &self,
        camera: &mut Offscreen,
        index: u32,
    ) -> Result<(RgbaImage, crate::engine::view::Soundscape), String> {
        if self.options.turntable {
            let world = camera.app.world_mut();
            for (mut motion, mut previous) in
                world.query_filtered::<(&mut Motion, &mut Previous), With<Player>>().iter_mut(world)
            {
                motion.heading = TAU * (f64::from(index) / f64::from(self.frames) - 0.1);
                previous.0 = None;
            }
        }
        camera.shoot(if self.is_still {
            Duration::from_secs_f64(self.seconds)
        } else {
            Duration::from_secs(1) / self.options.fps
        })
    }

    /// Undoes premultiplied alpha. A glow over a clear background has colour but no alpha, so it is first given some.
    fn straighten(&self, mut frame: RgbaImage) -> RgbaImage {
        if self.options.transparent {
            for image::Rgba([red, green, blue, alpha]) in frame.pixels_mut() {
                *alpha =
                    (*alpha).max((255.0 * (f32::from(*red.max(green).max(blue)) / 255.0).powf(picture::GAMMA)) as u8);
            }
            picture::scale_by_alpha(&mut frame, -picture::GAMMA.recip());
        }
        frame
    }
}
