//! Flies a demo in each version of the data, and passes the frames and the sound to a clip.

use std::{f64::consts::TAU, io::Write, panic, sync::mpsc::sync_channel, thread, time::Duration};

use bevy::prelude::*;
use image::{RgbaImage, imageops};

use super::{Options, Plan, RUN_UP};
use crate::{
    cli::prelude::*,
    engine::{
        capture::{Clip, Mixer, Offscreen, RenderError},
        hud::Overlays,
        sim::{self, Pace, Playback, Player, Previous, StageRequest, Tick},
        view::{Backdrop, CameraSettings, Framing, ModelLook, Pose},
    },
    model::demo::Demo,
};

/// The colour of the line between before and after.
const DIVIDER: image::Rgba<u8> = image::Rgba([142, 153, 170, 255]);

/// Stages the demo in `camera`, and renders a first frame so that its art is loaded.
pub(super) fn set_up(
    camera: &mut Offscreen,
    options: &Options,
    mut demo: Demo,
    caption: Option<&str>,
) -> Result<(), RenderError> {
    let framing = match (options.turntable, &options.demo) {
        (true, _) => Framing::Turntable { strip: false },
        (false, Some(_)) => Framing::Follow,
        (false, None) => Framing::Chase,
    };

    if !options.is_whole_replay() {
        // A clip that is longer than its demo flies on with the last controls.
        demo.ticks = u32::MAX;
    }
    let Options { hud: gauges, mounts, arcs, polygon, title, .. } = *options;
    let watched_in = (framing == Framing::Follow).then(|| demo.view_for(camera.size()));
    let world = camera.app.world_mut();
    world.trigger(StageRequest::Load(demo.scene.clone()));
    world.trigger(StageRequest::Stand(options.turntable));
    world.insert_resource(Playback::Playing(demo));
    world.insert_resource(Pace { rule: options.time_mod, paused: options.turntable, ..default() });
    world.insert_resource(CameraSettings { framing, watched_in, shows_reach: arcs, ..default() });
    world.insert_resource(if options.transparent { Backdrop::Transparent } else { options.backdrop });
    world.insert_resource(ModelLook { lighting: options.light, shading: options.view });
    let caption = caption.map(str::to_owned);
    world.insert_resource(Overlays { gauges, mounts, arcs, polygon, title, caption, ..default() });
    sim::seek(world, if framing == Framing::Chase { RUN_UP } else { 0 });
    camera.shoot(Duration::ZERO).map(drop)
}

/// Records every frame and finishes the clip. Returns the ship's final motion in the last of the `cameras`.
pub(super) fn record(
    cameras: &mut [Offscreen],
    options: &Options,
    plan: &Plan,
    mut clip: Clip,
) -> Result<Motion, Failure> {
    let (bar, mut mixer) = (progress_bar(plan.frames as usize, "Recording"), Mixer::default());
    // Frames are encoded on another thread. Only a couple wait for it, so memory does not grow with the clip's length.
    let (frames, queue) = sync_channel::<(RgbaImage, Vec<f32>)>(2);
    let encoder =
        thread::spawn(move || queue.into_iter().try_for_each(|(frame, sound)| clip.push(frame, &sound)).map(|()| clip));
    let rendered = bar.wrap_iter(0..plan.frames).map(|index| {
        if options.supervised {
            // This fails only once the window has closed.
            let _ = writeln!(io::stdout(), "{index}/{}", plan.frames);
        }
        render(cameras, options, plan, index, &mut mixer)
    });
    // A failed send means that the encoder has stopped, and its own error says why.
    let rendered: Result<(), RenderError> =
        rendered.map_while(|frame| frame.map(|it| frames.send(it).ok()).transpose()).collect();
    drop(frames);
    let clip = encoder.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
    rendered?;
    clip.and_then(Clip::finish).map_err(|error| options.cannot_write(error))?;

    let world = cameras.last_mut().expect("there is always one version").app.world_mut();
    if options.is_whole_replay() && plan.demo.ticks > world.resource::<Tick>().0 {
        sim::seek(world, plan.demo.ticks);
    }
    Ok(world.query_filtered::<&Motion, With<Player>>().single(world).copied().unwrap_or_default())
}

/// The frame at `index`, with the versions side by side, and the sound of the last version during it.
fn render(
    cameras: &mut [Offscreen],
    options: &Options,
    plan: &Plan,
    index: u32,
    mixer: &mut Mixer,
) -> Result<(RgbaImage, Vec<f32>), RenderError> {
    let (mut frame, mut sound) = (RgbaImage::new(options.size.x, options.size.y), Vec::new());
    let count = cameras.len() as u32;
    share_the_view(cameras);
    for (camera, side) in cameras.iter_mut().zip(0..) {
        if options.turntable {
            let world = camera.app.world_mut();
            for (mut motion, mut previous) in
                world.query_filtered::<(&mut Motion, &mut Previous), With<Player>>().iter_mut(world)
            {
                motion.heading = TAU * (f64::from(index) / f64::from(plan.frames) - 0.1);
                previous.0 = None;
            }
        }
        let (picture, heard) = camera.shoot(plan.frame_time)?;
        match count {
            1 => frame = picture,
            _ => imageops::replace(&mut frame, &picture, (side * options.size.x / count).into(), 0),
        }
        if side + 1 == count {
            sound = mixer.mix(heard, camera.app.world().resource(), f64::from(index + 1) / f64::from(options.fps));
        }
    }
    if count == 2 {
        let divider = RgbaImage::from_pixel((options.size.x / 320).max(2), options.size.y, DIVIDER);
        imageops::replace(&mut frame, &divider, i64::from(options.size.x / 2) - i64::from(divider.width() / 2), 0);
    }
    if options.transparent {
        unpremultiply(&mut frame);
    }
    Ok((frame, sound))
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

/// Undoes premultiplied alpha. A glow over a clear background has colour but no alpha, so it is first given some.
fn unpremultiply(frame: &mut RgbaImage) {
    for image::Rgba([red, green, blue, alpha]) in frame.pixels_mut() {
        *alpha = (*alpha).max((255.0 * (f32::from(*red.max(green).max(blue)) / 255.0).powf(picture::GAMMA)) as u8);
    }
    picture::scale_by_alpha(frame, -picture::GAMMA.recip());
}
