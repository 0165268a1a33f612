//! The bar under a replay, and the one under a bout that is being fought.

use super::prelude::*;
use crate::{
    engine::sim::{BoutRecording, Tick},
    model::{combat::Bout, demo::Demo},
    sandbox::{DemoRequest, Export, Recorder},
};

pub(super) fn show(
    mut layout: Layout,
    motion: Single<&Motion, With<Player>>,
    (playback, mut pace, tick): (Res<Playback>, ResMut<Pace>, Res<Tick>),
    (recorder, tape, stage, page): (Res<Recorder>, Res<BoutRecording>, Res<Stage>, Res<State<Page>>),
) {
    match (&*playback, **page, &stage.scene().bout) {
        (Playback::Playing(demo), Page::Fly | Page::Arena, _) => {
            let is_over = playback.is_over(tick.0);
            layout.panel("replay", egui::Panel::bottom("replay bar"), |ui, _| {
                replay_bar(ui, demo, *tick, is_over, &mut pace);
                let warning = match (recorder.is_outdated, demo.miss(motion.position).filter(|_| is_over)) {
                    (true, Some(miss)) => format!("The data has changed, and {miss}."),
                    (true, None) => "The data has changed since this demo was flown.".to_owned(),
                    (false, Some(miss)) => format!("The data is the same, but {miss}."),
                    (false, None) => return,
                };
                widgets::note(ui, theme::WARN, warning);
            });
        }
        (Playback::Idle, Page::Arena, Some(bout)) => {
            layout.panel("bout", egui::Panel::bottom("bout bar"), |ui, _| {
                ui.add_space(4.0);
                ui.horizontal_wrapped(|ui| bout_bar(ui, bout, tape.0.as_ref(), &mut pace));
            });
        }
        _ => {}
    }
}

fn replay_bar(ui: &mut Ui, demo: &Demo, tick: Tick, is_over: bool, pace: &mut Pace) {
    ui.add_space(4.0);
    let mut step = tick.0;
    ui.spacing_mut().slider_width = ui.available_width();
    if ui.add(egui::Slider::new(&mut step, 0..=demo.ticks).show_value(false).trailing_fill(true)).changed() {
        ui.send(DemoRequest::Seek(step));
    }
    ui.horizontal_wrapped(|ui| {
        if ui.button(if pace.paused || is_over { "Play" } else { "Pause" }).clicked() {
            pace.paused = !pace.paused && !is_over;
            if is_over {
                ui.send(DemoRequest::Seek(0));
            }
        }
        ui.monospace(format!("{:.1} / {:.1} s", tick.seconds(), Tick(demo.ticks).seconds()));
        speeds(ui, pace);
        if demo.scene.bout.is_some() {
            demo_button(ui, "Save as a demo", Some(demo), DemoRequest::Save);
        }
        let export = ui.button("Make a clip");
        export
            .on_hover_text("Choose the format, size and frame rate under Capture > Clip settings")
            .sends(Export::Clip(None));
        ui.button("Take over").on_hover_text("Stop replaying, and fly on from here").sends(DemoRequest::TakeOver);
    });
}

/// `so_far` is the bout up to now, if it can be replayed.
fn bout_bar(ui: &mut Ui, bout: &Bout, so_far: Option<&Demo>, pace: &mut Pace) {
    ui.button("Another bout").sends(StageRequest::Fight(bout.clone(), fastrand::u32(..)));
    demo_button(ui, "Replay", so_far, DemoRequest::Replay);
    demo_button(ui, "Save as a demo", so_far, DemoRequest::Save);
    if bout.autopilot {
        ui.button("Take over").on_hover_text("Fly on from here yourself").sends(StageRequest::TakeOver);
    }
    speeds(ui, pace);
}

fn speeds(ui: &mut Ui, pace: &mut Pace) {
    for speed in [0.25, 0.5, 1.0, 2.0, 4.0] {
        ui.selectable_value(&mut pace.speed, speed, format!("×{speed}"));
    }
}

/// A button that sends a `request` about `demo`, and is disabled if there is no demo.
fn demo_button(ui: &mut Ui, label: &str, demo: Option<&Demo>, request: fn(Demo) -> DemoRequest) {
    let button = ui.add_enabled(demo.is_some(), egui::Button::new(label));
    let button = button.on_disabled_hover_text("The ship or its pilot changed in the middle of this bout");
    if let Some(demo) = demo.filter(|_| button.clicked()) {
        ui.send(request(demo.clone()));
    }
}
