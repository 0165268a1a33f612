//! `shakedown record`.

use std::{
    f64::consts::TAU,
    io,
    path::{Path, PathBuf},
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc::sync_channel,
    },
    thread,
    time::Duration,
};

use bevy::prelude::*;
use image::{RgbaImage, imageops};

use super::{Data, Failure, Outcome, blueprint, print, print_json, progress_bar, stats, within};
use crate::{
    app,
    art::picture,
    blueprint::{Aids, Blueprint},
    capture::{Camcorder, Clip, Format, Mixer},
    catalogue::Catalogue,
    demo::{Demo, Scene},
    flight::{Motion, STEPS_PER_SECOND},
    hud::Overlays,
    limits,
    loading::Stock,
    naev::Figure,
    report,
    sim::{self, Pace, Player, Previous, Stage, Tape, Tick, TimeRule},
    storage,
    view::{Backdrop, Framing, Lens},
};

/// The showcase is already under way in its first frame.
const RUN_UP: u32 = STEPS_PER_SECOND;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub(super) struct Options {
    /// A ship's name or file [default: the demo's ship]
    ship: Option<String>,
    /// A .png still, a sequence such as frame-%04d.png, or a .gif, .apng, .mp4 or .webm
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The demo to fly [default: a showcase]
    #[arg(long, value_name = "FILE")]
    demo: Option<PathBuf>,
    /// The clip's length, or the moment of a still [default: the demo's length, or 6]
    #[arg(long, value_name = "N", value_parser = within(0.01..=limits::FLIGHT_SECONDS))]
    seconds: Option<f64>,
    #[arg(long, value_name = "WxH", default_value = "640x360", value_parser = parse_size)]
    size: UVec2,
    #[arg(long, value_name = "N", default_value_t = 25, value_parser = within(1..=240_u32))]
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
    /// What a time_mod above 1 does
    #[arg(long, value_enum, value_name = "RULE", default_value_t = TimeRule::Game)]
    time_mod: TimeRule,
    /// Print the number of frames and the ship's final state as JSON
    #[arg(long)]
    json: bool,
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or("write it as 640x360")?;
    Ok(UVec2::new(within(16..=4096)(width)?, within(16..=4096)(height)?))
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let usage = |message: &str| Failure::Usage(message.to_owned());
    let format =
        Format::of(&options.output).ok_or_else(|| usage("the output must end in .png, .gif, .apng, .mp4 or .webm"))?;
    if format == Format::Gif && options.fps > 50 {
        return Err(usage("a GIF plays at 50 frames a second at most"));
    } else if options.transparent && matches!(format, Format::Gif | Format::Mp4 | Format::WebM) {
        return Err(usage("--transparent needs a .png or an .apng"));
    }
    let (catalogue, names) = data.read(options.ship.as_slice())?;
    let (demo, ship, seconds) = options.plan(&catalogue, names.first(), format)?;
    let mut versions = vec![(catalogue, None)];
    let mut changes = None;
    if let Some(earlier) = &options.against {
        let before = earlier_version(&versions[0].0, earlier)?;
        demo.clone().resolve(&before).map_err(|why| format!("in {}, {why}", earlier.display()))?;
        changes = Some(report::markdown(
            &ship.name,
            &blueprint(&before, &ship.name, &demo.scene.fit, Aids::NONE)?.figures,
            &ship.figures,
        ));
        versions = vec![(before, Some("Before")), (versions.remove(0).0, Some("After"))];
    }
    let frames = if format == Format::Still { 1 } else { (seconds * f64::from(options.fps)).round().max(1.0) as u32 };
    let cannot_write = |error: io::Error| Failure::from(format!("cannot write {}: {error}", options.output.display()));
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed)).map_err(|error| error.to_string())?;
    let clip =
        Clip::create(&options.output, format, options.size.to_array(), options.fps, frames).map_err(cannot_write)?;
    let shoot = Shoot { options, demo, seconds, frames, is_still: format == Format::Still };
    let (clip, end) = app::with_graphics(|| shoot.film(versions, clip))??;
    clip.and_then(Clip::finish).map_err(cannot_write)?;
    anstream::eprintln!("Wrote {}", options.output.display());
    if let Some(changes) = &changes {
        let path = options.output.with_added_extension("md");
        storage::write(&path, changes.as_bytes()).map_err(cannot_write)?;
        anstream::eprintln!("Wrote {}", path.display());
    }
    if options.json {
        let Motion { position, velocity, heading } = end;
        return print_json(
            &serde_json::json!({ "frames": frames, "position": position, "velocity": velocity, "heading": heading.to_degrees() }),
        );
    }
    changes.map_or(Ok(()), |changes| print(changes.trim_end()))
}

impl Options {
    /// The demo to fly, its ship, and the clip's length in real seconds.
    fn plan(
        &self,
        catalogue: &Catalogue,
        ship: Option<&String>,
        format: Format,
    ) -> Result<(Demo, std::sync::Arc<Blueprint>, f64), Failure> {
        let mut demo = self
            .demo
            .as_deref()
            .map(Demo::load)
            .transpose()?
            .unwrap_or_else(|| Demo::new(Scene::of(&catalogue.any_craft(None)), None));
        if let Some(ship) = ship.filter(|ship| **ship != demo.scene.ship) {
            demo.scene.ship = ship.clone();
            demo.scene.fit = default();
            demo.data = None;
        }
        demo.resolve(catalogue)?;
        demo.scene.fit.slots.extend(stats::with_outfits(catalogue, &demo.scene.ship, &self.fit)?.slots);
        let ship = blueprint(catalogue, &demo.scene.ship, &demo.scene.fit, Aids::ALL)?;
        for lack in &ship.lacks {
            anstream::eprintln!("note: {lack}");
        }
        for slot in demo.scene.fit.slots.keys().filter(|slot| ship.fitted.slot(**slot).is_none()) {
            anstream::eprintln!("note: the demo fits {slot}, which the ship does not have");
        }
        if demo.is_outdated_by(&ship) {
            anstream::eprintln!("note: the data has changed since this demo was flown, so it may fly differently");
        }
        let ticks_per_second =
            f64::from(STEPS_PER_SECOND) * Pace { rule: self.time_mod, ..default() }.rate(ship.flown[Figure::TimeMod]);
        let usual = if self.demo.is_some() {
            f64::from(demo.ticks) / ticks_per_second
        } else if format == Format::Still {
            2.3
        } else {
            6.0
        };
        let seconds = self.seconds.unwrap_or(usual);
        if self.demo.is_none() && !self.turntable {
            demo = Demo::showcase(&ship, demo.scene, RUN_UP + (seconds * ticks_per_second) as u32);
        }
        Ok((demo, ship, seconds))
    }
}

/// The data with `earlier` in place of the layer that it is another version of, or else on top.
fn earlier_version(catalogue: &Catalogue, earlier: &Path) -> Result<Catalogue, Failure> {
    let mut layers = catalogue.layers.clone();
    layers.replace_with(earlier)?;
    let mut before = Catalogue::load(layers, catalogue.chosen_era());
    before.table = catalogue.table.clone();
    Ok(before)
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
    fn film(
        &self,
        versions: Vec<(Catalogue, Option<&str>)>,
        mut clip: Clip,
    ) -> Result<(io::Result<Clip>, Motion), String> {
        let size = self.options.size;
        let count = versions.len() as u32;
        let mut cameras: Vec<Camcorder> = versions
            .into_iter()
            .map(|(catalogue, caption)| self.set_up(catalogue, caption, size.with_x(size.x.div_ceil(count))))
            .collect::<Result<_, _>>()?;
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
                if INTERRUPTED.load(Ordering::Relaxed) {
                    return Err("interrupted; nothing was written".to_owned());
                } else if frames.send((self.develop(frame), sound)).is_err() {
                    break;
                }
            }
            Ok(())
        };
        let rolled = roll();
        drop(frames);
        let clip = encoder.join().map_err(|_| "the encoder failed")?;
        let world = cameras.last_mut().ok_or("there is nothing to film")?.app.world_mut();
        for problem in world.resource::<Stock>().problems() {
            anstream::eprintln!("note: {problem}");
        }
        if self.options.demo.is_some() && self.options.seconds.is_none() && self.demo.ticks > world.resource::<Tick>().0
        {
            sim::seek(world, self.demo.ticks);
        }
        rolled.map(|()| {
            (clip, world.query_filtered::<&Motion, With<Player>>().single(world).copied().unwrap_or_default())
        })
    }

    fn set_up(&self, catalogue: Catalogue, caption: Option<&str>, size: UVec2) -> Result<Camcorder, String> {
        let options = self.options;
        let mut camera = Camcorder::new(catalogue, size);
        let mut stage = Stage::new(self.demo.scene.clone());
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
        stage.set_standing(options.turntable);
        camera
            .app
            .insert_resource(stage)
            .insert_resource(Tape::Playing(demo))
            .insert_resource(Pace { rule: options.time_mod, paused: options.turntable, ..default() })
            .insert_resource(Lens { framing, ..default() })
            .insert_resource(if options.transparent { Backdrop::Transparent } else { Backdrop::Scenery })
            .insert_resource(Overlays {
                gauges: options.hud,
                mounts: options.mounts,
                title: options.title,
                caption: caption.map(str::to_owned),
                ..default()
            });
        sim::seek(camera.app.world_mut(), if framing == Framing::Chase { RUN_UP } else { 0 });
        camera.shoot(Duration::ZERO).map(|_| camera)
    }

    fn advance(&self, camera: &mut Camcorder, index: u32) -> Result<(RgbaImage, crate::view::Soundscape), String> {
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

    /// Light that was added to nothing has no alpha, so it is given some before colours are made straight.
    fn develop(&self, mut frame: RgbaImage) -> RgbaImage {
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
