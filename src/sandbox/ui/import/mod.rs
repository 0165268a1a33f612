//! The dialog that makes a ship, or new art for one, from a file that was dropped or opened.

mod preview;

use bevy_egui::egui::DragValue;

use super::{dialogs, prelude::*};
use crate::{
    sandbox::{ArtRequest, DialogRequest, Drawing, Importer, Order},
    tools::import::{Kind, Nose, Preview},
};

pub(super) use preview::PreviewPane;

const FORM_WIDTH: f32 = 330.0;

/// `plugin` is the folder that would take a new ship.
pub(super) fn show(ui: &mut Ui, importer: &mut Importer, pane: &mut PreviewPane, catalogue: &Catalogue, plugin: &Path) {
    ui.set_width(preview::SIZE.x + FORM_WIDTH + 16.0);
    if !importer.report.is_empty() {
        return report(ui, importer);
    }
    let file = importer.order.drawing.file.file_name().unwrap_or_default().display().to_string();
    ui.add(egui::Label::new(RichText::new(format!("A ship from {file}")).heading()).truncate());
    ui.separator();
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| pane.show(ui, importer));
        ui.add_enabled_ui(importer.progress().is_none(), |ui| {
            ui.vertical(|ui| {
                ui.set_width(FORM_WIDTH);
                form(ui, &mut importer.order, importer.preview.as_ref().and_then(|it| it.as_deref().ok()), catalogue);
                ui.add_space(4.0);
                if importer.order.replaces_art {
                    let note = "Its art and polygons are replaced. If it shares them, it gets its own.";
                    widgets::note(ui, theme::FAINT, note);
                } else {
                    dialogs::destination(ui, plugin);
                }
            });
        });
    });
    ui.separator();
    buttons(ui, importer, catalogue);
}

fn form(ui: &mut Ui, order: &mut Order, preview: Option<&Preview>, catalogue: &Catalogue) {
    let Order { name, drawing, replaces_art, .. } = order;
    ui.horizontal(|ui| {
        ui.selectable_value(replaces_art, false, "A new ship");
        ui.selectable_value(replaces_art, true, "New art for a ship");
    });
    egui::Grid::new("import").num_columns(2).spacing([10.0, 6.0]).show(ui, |ui| {
        if !*replaces_art {
            let label = ui.label("Name");
            ui.add(egui::TextEdit::singleline(name).desired_width(f32::INFINITY)).labelled_by(label.id);
            ui.end_row();
        }
        ui.label(if *replaces_art { "Ship" } else { "Like" })
            .on_hover_text("Its numbers, slots and shipyards come from this ship");
        if let Some(like) = widgets::pick(ui, &drawing.like, catalogue.ship_names()) {
            drawing.like = like;
        }
        ui.end_row();
        reading(ui, drawing, preview);
        let Some(preview) = preview else { return };
        if *replaces_art {
            drawing.size = Some(preview.like_size.round() as u32);
            return;
        }
        ui.label("Size");
        let mut size = drawing.size.unwrap_or(preview.size);
        let slider = egui::Slider::new(&mut size, limits::NEW_SIZE).logarithmic(true).suffix(" px");
        if ui.add(slider).changed() {
            drawing.size = Some(size);
        }
        ui.end_row();
        if preview.hull.stays_a_model || drawing.sprites {
            ui.label("");
            ui.checkbox(&mut drawing.sprites, "Render it to sheets")
                .on_hover_text("Otherwise the game draws the model itself");
            ui.end_row();
        }
    });
    if let Some(Preview { hull, .. }) = preview {
        ui.add_space(4.0);
        widgets::note(ui, theme::FAINT, format!("This is {}.", hull.art.describe()));
        if !*replaces_art {
            widgets::note(ui, theme::FAINT, hull.placement());
        }
        for note in &hull.art.notes {
            widgets::note(ui, theme::WARN, format!("Note: {note}."));
        }
    }
}

/// The rows that say how to read the art: as one picture or a sheet, with what grid, and with its nose which way.
fn reading(ui: &mut Ui, drawing: &mut Drawing, preview: Option<&Preview>) {
    let art = preview.map(|preview| &preview.hull.art);
    if let Some(kind) = drawing.kind.or(art.and_then(|art| art.kind())) {
        ui.label("It is");
        ui.horizontal(|ui| {
            for (choice, label) in [(Kind::Picture, "One picture"), (Kind::Sheet, "A finished sheet")] {
                if ui.selectable_label(kind == choice, label).clicked() {
                    (drawing.kind, drawing.grid, drawing.nose, drawing.size) = (Some(choice), None, None, None);
                }
            }
        });
        ui.end_row();
        if kind == Kind::Sheet {
            ui.label("Frames");
            let mut grid = drawing.grid.or(art.and_then(|art| art.frames()).map(|(grid, _)| grid)).unwrap_or_default();
            let Grid { columns, rows } = &mut grid;
            let fields = ui.horizontal(|ui| {
                let mut field =
                    |count, unit| ui.add(DragValue::new(count).range(1..=64).speed(0.05).suffix(unit)).changed();
                field(columns, " across") | field(rows, " down")
            });
            if fields.inner {
                (drawing.kind, drawing.grid) = (Some(kind), Some(grid));
            }
            ui.end_row();
        }
    }
    let Some(art) = art else { return };
    let is_model = art.kind().is_none();
    let hint = if is_model { "Where it points, in Blender's axes" } else { "Where it points in the file" };
    ui.label("Nose").on_hover_text(hint);
    ui.horizontal(|ui| {
        let ways = [Nose::Up, Nose::Down, Nose::Left, Nose::Right, Nose::Skyward, Nose::Groundward];
        for nose in ways.into_iter().filter(|nose| is_model || nose.quarters().is_some()) {
            if ui.selectable_label(drawing.nose.unwrap_or(art.nose) == nose, nose.label(is_model)).clicked() {
                drawing.nose = Some(nose);
            }
        }
    });
    ui.end_row();
}

fn buttons(ui: &mut Ui, importer: &mut Importer, catalogue: &Catalogue) {
    if let Some(failure) = &importer.failure {
        widgets::note(ui, theme::BAD, format!("Nothing was written: {failure}."));
    }
    if importer.is_file_in_the_way() {
        ui.checkbox(&mut importer.order.overwrite, "Replace it");
    }
    ui.horizontal(|ui| {
        let is_ready = importer.progress().is_none() && importer.current_preview().is_some();
        let Order { drawing, replaces_art, .. } = &importer.order;
        let era = catalogue.definitions.ships.get(&drawing.like).map(|like| catalogue.era_of(like.name.at.origin()));
        let label = if *replaces_art { "Replace its art" } else { "Create" };
        // Enter belongs to the fields and to the list of ships, so it does not press this button.
        ui.add_enabled(is_ready, egui::Button::new(label).selected(is_ready)).sends(ArtRequest::Accept);
        ui.button("Cancel").sends(DialogRequest::CloseModal);
        match importer.progress() {
            Some(done) => ui.add(egui::ProgressBar::new(done).text("Rendering…")),
            None => ui.weak(era.map(|era| format!("For {}", era.game())).unwrap_or_default()),
        };
    });
}

/// What the dialog shows once the ship has been made.
fn report(ui: &mut Ui, importer: &Importer) {
    ui.heading(format!("The {} is ready", importer.order.name.trim()));
    for line in &importer.report {
        ui.add(egui::Label::new(line).wrap().selectable(true));
    }
    ui.separator();
    dialogs::default_button(ui, "Fly it", DialogRequest::CloseModal);
}
