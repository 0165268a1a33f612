//! The bar under a replay, and the one under a bout that is being fought.

use bevy::prelude::*;
use bevy_egui::egui;

use super::{layout::Layout, widgets};
use crate::{
    data::catalogue::Catalogue,
    engine::{
        hud::theme,
        sim::{Pace, Playback, Player, Stage, StageRequest, Tape, Tick},
    },
    model::{demo::Demo, flight::Motion},
    sandbox::{Export, Notices, Page, Recorder, Seek, Settings},
};

pub(super) fn show(
    mut layout: Layout,
    mut commands: Commands,
    (mut recorder, mut notices): (ResMut<Recorder>, ResMut<Notices>),
    motion: Single<&Motion, With<Player>>,
    (catalogue, mut is_outdated): (Res<Catalogue>, Local<Option<bool>>),
    (mut playback, mut pace, tick, page): (ResMut<Playback>, ResMut<Pace>, Res<Tick>, Res<Page>),
    (mut seeks, mut exports): (MessageWriter<Seek>, MessageWriter<Export>),
) -> Result {
    if playback.is_changed() || catalogue.is_changed() {
        *is_outdated = None;
    }
    let (Playback::Playing(demo), Page::Fly | Page::Arena) = (&*playback, *page) else { return Ok(()) };
    let is_outdated = *is_outdated.get_or_insert_with(|| demo.is_outdated_by(&demo.scene.cast(&catalogue)));
    let is_over = playback.is_over(tick.0);
    let mut is_closed = false;
    layout.panel("replay", egui::Panel::bottom("replay bar"), |ui, settings| {
        ui.add_space(4.0);
        let mut at = tick.0;
        ui.spacing_mut().slider_width = ui.available_width();
        if ui.add(egui::Slider::new(&mut at, 0..=demo.ticks).show_value(false).trailing_fill(true)).changed() {
            seeks.write(Seek(at));
        }
        ui.horizontal_wrapped(|ui| {
            if ui.button(if pace.paused || is_over { "Play" } else { "Pause" }).clicked() {
                pace.paused = !pace.paused && !is_over;
                if is_over {
                    seeks.write(Seek(0));
                }
            }
            ui.monospace(format!("{:.1} / {:.1} s", tick.seconds(), Tick(demo.ticks).seconds()));
            speeds(ui, &mut pace);
            if demo.scene.bout.is_some() {
                offer_to_save(ui, Some(demo), settings, &mut recorder, &mut notices);
            }
            let export = format!("Export {}", settings.clip.format.extension().to_uppercase());
            if ui.button(export).on_hover_text("Choose the format, size and frame rate under Capture").clicked() {
                exports.write(Export::Clip(None));
            }
            is_closed = ui.button("Take over").on_hover_text("Stop replaying, and fly on from here").clicked();
        });
        let miss = demo.miss(motion.position).filter(|_| is_over);
        let warning = match (is_outdated, miss) {
            (true, Some(miss)) => format!("The data has changed, and {miss}."),
            (true, None) => "The data has changed since this demo was flown.".to_owned(),
            (false, Some(miss)) => format!("The data is the same, but {miss}."),
            (false, None) => return,
        };
        widgets::note(ui, theme::WARN, warning);
    })?;
    if is_closed {
        *playback = Playback::Idle;
        pace.speed = 1.0;
        commands.trigger(StageRequest::TakeOver);
    }
    Ok(())
}

pub(super) fn show_bout(
    mut layout: Layout,
    mut commands: Commands,
    (playback, tape, stage, page): (Res<Playback>, Res<Tape>, Res<Stage>, Res<Page>),
    (mut recorder, mut notices, mut pace): (ResMut<Recorder>, ResMut<Notices>, ResMut<Pace>),
) -> Result {
    let (Playback::Idle, Page::Arena, Some(bout)) = (&*playback, *page, &stage.scene().bout) else { return Ok(()) };
    let mut bar = |ui: &mut egui::Ui, settings: &mut Settings| {
        if ui.button("Another bout").clicked() {
            commands.trigger(StageRequest::Fight(bout.clone(), fastrand::u32(..)));
        }
        if ui.add_enabled(tape.0.is_some(), egui::Button::new("Replay")).clicked() {
            tape.0.iter().for_each(|demo| recorder.cue(demo.clone()));
        }
        offer_to_save(ui, tape.0.as_ref(), settings, &mut recorder, &mut notices);
        if bout.autopilot && ui.button("Take over").on_hover_text("Fly on from here yourself").clicked() {
            commands.trigger(StageRequest::TakeOver);
        }
        speeds(ui, &mut pace);
    };
    let panel = egui::Panel::bottom("bout bar").exact_size(30.0);
    layout.panel("bout", panel, |ui, settings| drop(ui.horizontal_centered(|ui| bar(ui, settings)))).map(drop)
}

fn speeds(ui: &mut egui::Ui, pace: &mut Pace) {
    for speed in [0.25, 0.5, 1.0, 2.0, 4.0] {
        ui.selectable_value(&mut pace.speed, speed, format!("×{speed}"));
    }
}

fn offer_to_save(
    ui: &mut egui::Ui,
    demo: Option<&Demo>,
    settings: &Settings,
    recorder: &mut Recorder,
    notices: &mut Notices,
) {
    let button = ui.add_enabled(demo.is_some(), egui::Button::new("Save as a demo"));
    let button = button.on_disabled_hover_text("The ship or its pilot changed in the middle of this bout");
    if let Some(demo) = demo.filter(|_| button.clicked()) {
        let file = notices.write_new(settings, &demo.scene.ship, "demo.toml", Ok(demo.text().into()));
        recorder.file = file.or(recorder.file.take());
    }
}
