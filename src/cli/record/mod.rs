//! `shakedown record`: renders a flight to a picture or a clip, with no window.

mod film;
mod note;

use std::time::Duration;

use bevy::prelude::*;
use note::Note;
use serde_json::json;

use super::{
    entrants::{settled, with_outfits},
    prelude::*,
};
use crate::{
    data::{art::Lighting, layers::Version},
    engine::{
        app,
        capture::{Clip, ClipError, Format, Offscreen},
        loading::ArtStore,
        sim::{Cancel, Lua, Pace, TimeRule},
        view::{Backdrop, Shading},
    },
    model::{
        blueprint::{in_flight, is_flight_in_doubt},
        demo::{Demo, Scene},
        flight::STEPS_PER_SECOND,
    },
    tools::home::plugin_in_use,
};

/// The steps that a showcase flies before its first frame, so that the ship is already under way.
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
    #[arg(long, value_name = "WxH", default_value = "640x360", value_parser = super::values::clip_size)]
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
    /// Show each mount's arc and range
    #[arg(long)]
    arcs: bool,
    /// Show the collision polygon
    #[arg(long)]
    polygon: bool,
    /// Show the ship's name and class
    #[arg(long)]
    title: bool,
    /// What lies behind: scene, stars, nebula, studio, black, white, or a colour such as 2b4a6f
    #[arg(long, value_name = "NAME", default_value = "scene", conflicts_with = "transparent")]
    backdrop: Backdrop,
    /// The light on models. A sheet has its light painted in
    #[arg(long, value_enum, value_name = "PLACE", default_value_t)]
    light: Lighting,
    /// What the surface of a model shows
    #[arg(long, value_enum, value_name = "VIEW", default_value_t)]
    view: Shading,
    /// Leave the background clear, in a PNG or an APNG
    #[arg(long)]
    transparent: bool,
    /// Fly it on this earlier version too, on the left, and write what changed as Markdown. It is a folder, a zip or a
    /// git revision. Repeat it to name the earlier game as well
    #[arg(long, value_name = "DIR")]
    against: Vec<PathBuf>,
    /// Add to that Markdown the change in win rate against this side, which is as for `duel`
    #[arg(long, value_name = "SIDE", requires = "against")]
    versus: Vec<String>,
    /// The number of bouts for each of those win rates
    #[arg(long, value_name = "N", requires = "versus", default_value_t = super::duel::RUNS)]
    #[arg(value_parser = within(limits::BOUTS))]
    runs: u32,
    /// What a time_mod above 1 does
    #[arg(long, value_enum, value_name = "RULE", default_value_t = TimeRule::Game)]
    time_mod: TimeRule,
    /// Print the number of frames and the ship's final state as JSON
    #[arg(long)]
    json: bool,
    /// Print `DONE/TOTAL` before each frame, and stop at a line on stdin. The sandbox follows an export this way
    #[arg(long, hide = true, conflicts_with = "json")]
    supervised: bool,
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
    if options.supervised {
        let cancel = cancel.clone();
        // The end of stdin means that the window has closed, and the export goes on without it.
        std::thread::spawn(move || io::stdin().lines().next().inspect(|_| cancel.set()));
    }
    let mut cameras = options.load_versions(data, given.as_ref(), &cancel)?;
    let (newest, earlier) = cameras.split_last().expect("there is always one version");
    let (plan, mut basis) = options.plan(newest.catalogue(), given, format)?;
    let (mut changes, mut demos) = (None, vec![(plan.demo.clone(), None)]);
    if let [before] = earlier {
        let note = Note::write(data, options, [before.catalogue(), newest.catalogue()], &plan)?;
        demos = vec![(note.earlier_demo, Some("Before")), (plan.demo.clone(), Some("After"))];
        (changes, basis) = (Some(note.text), basis.and(note.basis));
    }
    for (camera, (demo, caption)) in cameras.iter_mut().zip(demos) {
        film::set_up(camera, options, demo, caption)?;
    }

    let inputs = cameras.iter().flat_map(Offscreen::pictures_in_use).chain(options.demo.clone());
    let mut outputs = Outputs::protecting(cameras.iter().map(Offscreen::catalogue), inputs);
    let note_path = options.output.with_added_extension("md");
    changes.iter().try_for_each(|changes| outputs.add(&note_path, OutputKind::Note, changes.as_bytes()))?;
    let clip = Clip::create(outputs, &options.output, format, options.size.to_array(), options.fps, plan.frames);
    let end = film::record(&mut cameras, options, &plan, clip.map_err(|error| options.cannot_write(error))?)?;

    let of_art = cameras.iter().flat_map(|camera| camera.app.world().resource::<ArtStore>().problems());
    let leftovers = Clip::leftovers(&options.output, format, plan.frames);
    let stale = leftovers.first().map(|first| {
        let frames = counted(leftovers.len(), "frame");
        format!("{frames} from an earlier, longer recording still follow these, from {}", first.shown())
    });
    let miss = plan.demo.miss(end.position).filter(|_| options.is_whole_replay());
    let miss = miss.map(|miss| format!("the demo is replayed, but {miss}"));
    let run_by = |camera: &Offscreen| camera.app.world().resource::<Lua>().findings(&camera.catalogue().libraries);
    let of_scripts = in_flight(cameras.iter().flat_map(run_by));
    let uncertain = is_flight_in_doubt(&plan.cast, &of_scripts);
    let basis =
        basis.and(Basis::of_findings(of_scripts)).noting(of_art.map(ToString::to_string).chain(stale).chain(miss));
    let written = [&options.output].into_iter().chain(changes.as_ref().map(|_| &note_path));
    let remarks: Vec<String> = written.map(|path| format!("Wrote {}", path.shown())).collect();
    let body = if options.json {
        let Motion { position, velocity, heading } = end;
        let (frames, heading) = (plan.frames, heading.to_degrees());
        Body::json(json!({
            "frames": frames, "position": position, "velocity": velocity, "heading": heading, "uncertain": uncertain
        }))
    } else {
        changes.map_or(Body::Nothing, |changes| Body::Text(changes.trim_end().to_owned()))
    };
    Ok(Answer::new(body, basis).remarking(remarks))
}

/// The flight to record, and how it is cut into frames.
struct Plan {
    demo: Demo,
    /// The blueprint of each craft in the demo, starting with the player's.
    cast: Vec<Blueprint>,
    frames: u32,
    /// The real time that passes before each frame.
    frame_time: Duration,
}

impl Options {
    /// Whether the clip is a given demo from its start to its end.
    fn is_whole_replay(&self) -> bool {
        self.demo.is_some() && self.seconds.is_none()
    }

    fn cannot_write(&self, error: ClipError) -> Failure {
        match error {
            ClipError::Refused(refusal) => refusal.into(),
            ClipError::Io(error) => format!("cannot write {}: {error}", self.output.shown()).into(),
        }
    }

    /// An app for each version of the data, the earlier first.
    fn load_versions(&self, data: &Data, demo: Option<&Demo>, cancel: &Cancel) -> Result<Vec<Offscreen>, Failure> {
        let mut versions = vec![data.unread(&files_among(&self.ship))?];
        versions[0].choices.demo = demo.and_then(Demo::ship_and_era);
        if !self.against.is_empty() {
            let mut layers = versions[0].layers.clone();
            let folder = plugin_in_use(&layers, None).unwrap_or(Path::new(".")).to_owned();
            self.against.iter().try_for_each(|earlier| layers.replace_with(&Version::named(earlier, &folder)))?;
            versions.insert(0, Catalogue::unread(layers, versions[0].choices.clone()));
        }
        let size = self.size.with_x(self.size.x.div_ceil(versions.len() as u32));
        versions.into_iter().map(|catalogue| Ok(Offscreen::new(catalogue, size, cancel.clone())?)).collect()
    }

    /// `given` is the demo of `--demo` or `--scene`.
    fn plan(&self, catalogue: &Catalogue, given: Option<Demo>, format: Format) -> Result<(Plan, Basis), Failure> {
        let mut demo = given.unwrap_or_else(|| Demo::new(Scene::of(&catalogue.any_craft(None)), None));
        let named = self.ship.as_ref().map(|ship| settled(catalogue, ship, &self.fit)).transpose()?;
        let named =
            named.filter(|(ship, _)| *ship != demo.scene.ship || self.ship.iter().any(|it| it.contains(['@', '+'])));
        let outfits = if named.is_some() { &[] } else { &self.fit[..] };
        if let Some((ship, fit)) = named {
            (demo.scene.ship, demo.scene.fit, demo.data) = (ship, fit, None);
        }
        let mut notes = demo.resolve(catalogue)?;
        let scene = &mut demo.scene;
        scene.fit = with_outfits(catalogue, &scene.ship, scene.fit.clone(), outfits)?;
        let cast = scene.cast(catalogue);
        let ship = cast.first().ok_or_else(|| catalogue.no_such_craft(&scene.ship))?;
        notes.extend_from_slice(&ship.lacks);
        let absent =
            scene.fit.slots.keys().filter(|slot| ship.as_ship().and_then(|ship| ship.fitted.slot(**slot)).is_none());
        notes.extend(absent.map(|slot| format!("the demo fits {slot}, which the ship does not have")));
        if demo.is_outdated_by(&cast) {
            notes.push("the data has changed since this demo was flown, so it may fly differently".to_owned());
        }
        let basis = Basis::of_flight(&cast).noting(notes);

        let ticks_per_second =
            f64::from(STEPS_PER_SECOND) * Pace { rule: self.time_mod, ..default() }.rate(ship.performance().time_mod);
        let seconds = self.seconds.unwrap_or(match (&self.demo, format) {
            (Some(_), _) => f64::from(demo.ticks) / ticks_per_second,
            (None, Format::Still) => 2.3,
            (None, _) => 6.0,
        });
        if self.demo.is_none() && !self.turntable {
            demo = Demo::showcase(ship, demo.scene, RUN_UP + (seconds * ticks_per_second) as u32);
        }
        let (frames, frame_time) = match format {
            Format::Still => (1, Duration::from_secs_f64(seconds)),
            _ => ((seconds * f64::from(self.fps)).round().max(1.0) as u32, Duration::from_secs(1) / self.fps),
        };
        Ok((Plan { demo, cast, frames, frame_time }, basis))
    }
}
