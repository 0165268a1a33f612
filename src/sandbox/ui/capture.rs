//! The Capture window: how clips are made, and the demos that have been recorded.

use super::{prelude::*, windows};
use crate::{
    engine::view::Backdrop,
    sandbox::{ClipFormat, ClipSettings, Export, Open, Recorder, ToolWindow},
};

const SIZES: [[u32; 2]; 4] = [[480, 270], [640, 360], [1280, 720], [1920, 1080]];

pub(super) fn show(mut layout: Layout, recorder: Res<Recorder>) {
    let (context, room, settings) = (layout.context(), layout.room(), &mut *layout.settings);
    let corner = if room.is_positive() { room.right_top() } else { egui::pos2(600.0, 60.0) } + egui::vec2(-10.0, 10.0);
    let window = egui::Window::new("Clip settings and demos")
        .pivot(egui::Align2::RIGHT_TOP)
        .default_pos(corner)
        .default_width(320.0);
    windows::show(&context, ToolWindow::Capture, window, |ui| {
        choose_clip(ui, &mut settings.clip);

        widgets::section(ui, "Demos");
        for demo in &recorder.demos {
            ui.horizontal(|ui| {
                ui.button("Replay").sends(Open(demo.clone()));
                ui.button("Make a clip").sends(Export::Clip(Some(demo.clone())));
                ui.add(egui::Label::new(demo.file_name().unwrap_or_default().to_string_lossy()).truncate());
            });
        }
        if recorder.demos.is_empty() {
            ui.weak("None has been recorded yet.");
        }
        widgets::note(ui, theme::FAINT, format!("Files go to {}", settings.output_folder().shown()));
    });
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
        ui.weak("Backdrop");
        ui.horizontal(|ui| choose_backdrop(ui, &mut clip.backdrop));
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

fn choose_backdrop(ui: &mut Ui, backdrop: &mut Backdrop) {
    let colour = if let Backdrop::Colour(colour) = *backdrop { colour } else { [43, 74, 111] };
    let choices = [
        (Backdrop::Scene, "As in the scene"),
        (Backdrop::Stars, "Stars"),
        (Backdrop::Nebula, "Nebula"),
        (Backdrop::Studio, "Studio"),
        (Backdrop::Colour(colour), "One colour"),
    ];
    widgets::choose(ui, "backdrop", backdrop, &choices);
    if let Backdrop::Colour(colour) = backdrop {
        ui.color_edit_button_srgb(colour);
    }
}
