//! The dialog that makes a ship, or new art for one, from a file that was dropped or opened.

mod stand;

use bevy::prelude::*;
use bevy_egui::egui::{self, DragValue, RichText, Ui};

use super::{
    dialogs::choice,
    layout::Layout,
    widgets,
    windows::{Picking, Windows},
};
use crate::{
    base::{limits, shown::Shown},
    data::{catalogue::Catalogue, naev::Grid},
    engine::hud::theme,
    sandbox::{
        ArtRequest, Destination, Dialog, Editor, Importer,
        importer::{Drawing, Order},
    },
    tools::import::{Kind, Nose, Preview, Refusal},
};

const FORM_WIDTH: f32 = 330.0;

pub(super) fn show(
    mut layout: Layout,
    (mut editor, mut importer, mut windows): (ResMut<Editor>, ResMut<Importer>, ResMut<Windows>),
    (catalogue, goal): (Res<Catalogue>, Res<Destination>),
    mut requests: MessageWriter<ArtRequest>,
    mut stand: Local<stand::Stand>,
) -> Result {
    if editor.dialog != Dialog::Import || windows.picking.is_some() {
        *stand = default();
        return Ok(());
    }
    let modal = egui::Modal::new("import".into()).show(&layout.context()?, |ui| {
        ui.set_width(stand::SIZE.x + FORM_WIDTH + 16.0);
        if !importer.report.is_empty() {
            return report(ui, &importer);
        }
        let file = importer.order.drawing.file.file_name().unwrap_or_default().display().to_string();
        ui.add(egui::Label::new(RichText::new(format!("A ship from {file}")).heading()).truncate());
        ui.separator();
        let preview = importer.preview.as_ref().map(|(_, preview)| preview.clone());
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| stand.show(ui, preview.as_ref(), &importer.order));
            ui.add_enabled_ui(importer.progress().is_none(), |ui| {
                ui.vertical(|ui| {
                    ui.set_width(FORM_WIDTH);
                    let preview = preview.as_ref().and_then(|preview| preview.as_deref().ok());
                    form(ui, &mut importer.order, preview, &catalogue);
                    let plugin = goal.folder_for_ship(&importer.order.name, &layout.settings);
                    destination(ui, &importer.order, &plugin, &mut windows);
                });
            });
        });
        ui.separator();
        let (is_accepted, is_cancelled) = buttons(ui, &mut importer, &catalogue);
        requests.write_batch(is_accepted.then_some(ArtRequest::Accept));
        is_cancelled
    });
    // A stray click beside the dialog would lose all that was set in it, so only Escape and its buttons close it.
    if modal.inner || (!modal.backdrop_response.clicked() && modal.should_close()) {
        editor.dialog = Dialog::None;
    }
    Ok(())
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

/// The rows that say how the file is read.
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
    ui.label("Nose").on_hover_text(if is_model {
        "Where it points, in Blender's axes"
    } else {
        "Where it points in the file"
    });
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

fn destination(ui: &mut Ui, order: &Order, plugin: &std::path::Path, windows: &mut Windows) {
    ui.add_space(4.0);
    if order.replaces_art {
        widgets::note(ui, theme::FAINT, "Its art and polygons are replaced. If it shares them, it gets its own.");
        return;
    }
    widgets::note(ui, theme::FAINT, format!("It goes into the plugin {}", plugin.shown()));
    if ui.button("Use another folder…").clicked() {
        windows.pick(Picking::Plugin);
    }
}

/// Returns whether the order was accepted, and whether it was cancelled.
fn buttons(ui: &mut Ui, importer: &mut Importer, catalogue: &Catalogue) -> (bool, bool) {
    if let Some(refusal) = &importer.refusal {
        widgets::note(ui, theme::BAD, format!("Nothing was written: {refusal}."));
        if matches!(refusal, Refusal::InTheWay(_)) {
            ui.checkbox(&mut importer.order.overwrite, "Replace it");
        }
    }
    let row = ui.horizontal(|ui| {
        let is_ready = importer.progress().is_none() && importer.current_preview().is_some();
        let Order { drawing, replaces_art, .. } = &importer.order;
        let era = catalogue.definitions.ships.get(&drawing.like).map(|like| catalogue.era_of(like.name.at.origin()));
        let label = if *replaces_art { "Replace its art" } else { "Create" };
        // Enter belongs to the fields and to the list of ships, so it does not press this.
        let is_accepted = ui.add_enabled(is_ready, egui::Button::new(label).selected(is_ready)).clicked();
        let is_cancelled = ui.button("Cancel").clicked();
        match importer.progress() {
            Some(done) => ui.add(egui::ProgressBar::new(done).text("Rendering…")),
            None => ui.weak(era.map(|era| format!("For {}", era.game())).unwrap_or_default()),
        };
        (is_accepted, is_cancelled)
    });
    row.inner
}

/// Returns whether it is done with.
fn report(ui: &mut Ui, importer: &Importer) -> bool {
    ui.heading(format!("The {} is ready", importer.order.name.trim()));
    for line in &importer.report {
        ui.add(egui::Label::new(line).wrap().selectable(true));
    }
    ui.separator();
    choice(ui, "Fly it", true)
}
