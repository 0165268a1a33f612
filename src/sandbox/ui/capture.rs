//! The Capture window: a screenshot, the demos that have been recorded, and exporting a clip.

use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::{layout::Layout, widgets, windows::Windows};
use crate::{
    base::{limits, shown::Shown},
    engine::{hud::theme, sim::Playback},
    sandbox::{Action, ClipFormat, ClipSettings, Export, Open, Recorder},
};

/// The most demos that are listed.
const DEMOS: usize = 6;
const SIZES: [[u32; 2]; 4] = [[480, 270], [640, 360], [1280, 720], [1920, 1080]];

/// The newest demos in the output folder, and the folder and the last recording as they were when it was read.
#[derive(Default)]
pub(super) struct Listing {
    demos: Vec<PathBuf>,
    as_of: Option<(PathBuf, Option<PathBuf>)>,
}

pub(super) fn show(
    mut layout: Layout,
    (mut windows, playback, recorder): (ResMut<Windows>, Res<Playback>, Res<Recorder>),
    (mut actions, mut exports, mut opens): (MessageWriter<Action>, MessageWriter<Export>, MessageWriter<Open>),
    mut listing: Local<Listing>,
) -> Result {
    if !windows.capture {
        listing.as_of = None;
        return Ok(());
    }
    let (context, room, settings) = (layout.context()?, layout.room.0, &mut *layout.settings);
    let (folder, is_recording) = (settings.output_folder(), matches!(*playback, Playback::Recording { .. }));
    let now = Some((folder.clone(), recorder.file.clone().filter(|_| !is_recording)));
    if listing.as_of != now {
        *listing = Listing { demos: demos_in(&folder), as_of: now };
    }
    let corner = Some(room).filter(egui::Rect::is_positive).map_or(egui::pos2(600.0, 60.0), |room| room.right_top());
    let window =
        egui::Window::new("Capture").pivot(egui::Align2::RIGHT_TOP).default_pos(corner + egui::vec2(-10.0, 10.0));
    let mut wants_screenshot = false;
    window.open(&mut windows.capture).collapsible(false).resizable(false).default_width(320.0).show(&context, |ui| {
        ui.horizontal(|ui| {
            wants_screenshot = ui.button(Action::Screenshot.hint(settings)).clicked();
            let words = if is_recording { "Stop recording" } else { "Record a demo" };
            actions.write_batch(ui.button(Action::Demo.with_key(words, settings)).clicked().then_some(Action::Demo));
        });
        widgets::section(ui, "Clip");
        choose_clip(ui, &mut settings.clip);
        let subject = if matches!(*playback, Playback::Playing(_)) { "this demo" } else { "a showcase" };
        exports.write_batch(ui.button(format!("Export {subject}")).clicked().then_some(Export::Clip(None)));
        widgets::section(ui, "Demos");
        for demo in &listing.demos {
            ui.horizontal(|ui| {
                opens.write_batch(ui.button("Replay").clicked().then(|| Open(demo.clone())));
                exports.write_batch(ui.button("Export").clicked().then(|| Export::Clip(Some(demo.clone()))));
                ui.add(egui::Label::new(demo.file_name().unwrap_or_default().to_string_lossy()).truncate());
            });
        }
        if listing.demos.is_empty() {
            ui.weak("None has been recorded yet.");
        }
        widgets::note(ui, theme::FAINT, format!("Files go to {}", folder.shown()));
    });
    if wants_screenshot {
        windows.capture = false;
        actions.write(Action::Screenshot);
    }
    Ok(())
}

fn choose_clip(ui: &mut Ui, clip: &mut ClipSettings) {
    egui::Grid::new("clip").show(ui, |ui| {
        ui.weak("Format");
        ui.horizontal(|ui| {
            for format in [ClipFormat::Gif, ClipFormat::Apng, ClipFormat::Mp4, ClipFormat::WebM] {
                ui.selectable_value(&mut clip.format, format, format.extension().to_uppercase());
            }
        });
        ui.end_row();
        ui.weak("Size");
        ui.horizontal(|ui| {
            for side in &mut clip.size {
                ui.add(egui::DragValue::new(side).custom_parser(widgets::typed_number).range(limits::CLIP_SIDE));
            }
            ui.menu_button("Usual…", |ui| {
                for size @ [width, height] in SIZES {
                    ui.selectable_value(&mut clip.size, size, format!("{width} × {height}"));
                }
            });
        });
        ui.end_row();
        let label = ui.weak("Frames a second");
        let most = if clip.format == ClipFormat::Gif { limits::GIF_RATE } else { *limits::CLIP_RATE.end() };
        ui.add(egui::DragValue::new(&mut clip.fps).custom_parser(widgets::typed_number).range(1..=most))
            .labelled_by(label.id);
        ui.end_row();
        ui.weak("Show");
        ui.horizontal(|ui| {
            ui.checkbox(&mut clip.hud, "Instruments");
            ui.checkbox(&mut clip.title, "Name");
        });
    });
    if matches!(clip.format, ClipFormat::Mp4 | ClipFormat::WebM) {
        widgets::note(ui, theme::FAINT, "It has sound, and needs ffmpeg.");
    }
}

/// The newest first.
fn demos_in(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut demos: Vec<_> = files.filter(|file| file.file_name().to_string_lossy().ends_with(".demo.toml")).collect();
    demos.sort_by_cached_key(|demo| Reverse(demo.metadata().and_then(|about| about.modified()).ok()));
    demos.iter().take(DEMOS).map(fs::DirEntry::path).collect()
}
