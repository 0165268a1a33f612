//! The Publish window: a form for a plugin's manifest, and the button that packs it.

use super::{prelude::*, windows};
use crate::{
    sandbox::{Editor, ManifestPreview, PublishRequest, Publisher, ToolWindow},
    tools::{manifest::Manifests, pack::Refusal},
};

/// The manifest keys that the form edits, with their labels. A key shows only if the plugin's manifests can have it.
const FIELDS: [(&str, &str); 11] = [
    ("name", "Name"),
    ("identifier", "Identifier"),
    ("author", "Author"),
    ("version", "Version"),
    ("abstract", "Summary"),
    ("description", "Description"),
    ("license", "Licence"),
    ("source", "Published at"),
    ("naev_version", "Game versions"),
    ("compatibility", "Version pattern"),
    ("priority", "Priority"),
];

pub(super) fn show(layout: Layout, mut publisher: ResMut<Publisher>, catalogue: Res<Catalogue>, editor: Res<Editor>) {
    let publisher = &mut *publisher;
    windows::show(&layout.context(), ToolWindow::Publish, windows::centred("Publish a plugin"), |ui| {
        ui.set_width(540.0);
        let plugins: Vec<&Layer> = Publisher::plugins(&catalogue).collect();
        let Some(plugin) = plugins.iter().find(|layer| layer.place == publisher.folder).or(plugins.first()) else {
            return windows::no_plugin(ui);
        };
        choose_plugin(ui, &plugins, plugin, publisher);
        let room = ui.ctx().content_rect().height() - 130.0;
        egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
            widgets::section(ui, "Manifest");
            if let Some(ManifestPreview { manifests, problems, .. }) = &publisher.preview {
                let typed = publisher.typed.entry(publisher.folder.clone()).or_default();
                manifests.iter().for_each(|manifests| form(ui, manifests, typed));
                widgets::findings(ui, problems);
            }
            widgets::section(ui, "Zip");
            options(ui, publisher);
            windows::output_folder(ui, format!("Files go to {}", layout.settings.output_folder().shown()));
            let unsaved = editor.unsaved().find(|(_, draft)| draft.origin().layer == plugin.name);
            if let Some((path, _)) = unsaved {
                widgets::note(ui, theme::WARN, format!("Save or discard your edits to {path} before packing."));
            }
            ui.separator();
            ui.horizontal(|ui| buttons(ui, publisher, unsaved.is_none()));
            outcome(ui, publisher);
        });
    });
}

fn choose_plugin(ui: &mut Ui, plugins: &[&Layer], chosen: &Layer, publisher: &mut Publisher) {
    ui.add_enabled_ui(plugins.len() > 1 && !publisher.job.is_running(), |ui| {
        let list = egui::ComboBox::from_id_salt("plugin").width(ui.available_width()).truncate();
        list.selected_text(chosen.place.shown()).show_ui(ui, |ui| {
            for layer in plugins {
                if ui.selectable_label(layer.place == chosen.place, layer.place.shown()).clicked() {
                    publisher.choose(&layer.place);
                }
            }
        });
    });
}

fn form(ui: &mut Ui, manifests: &Manifests, typed: &mut BTreeMap<&'static str, String>) {
    egui::Grid::new("manifest").num_columns(2).show(ui, |ui| {
        for (key, label) in FIELDS {
            let Some(field) = manifests.field(key) else { continue };
            let label = ui.label(label).on_hover_text(format!("{key}: {}", field.help));
            let mut text = typed.get(key).cloned().or_else(|| manifests.get(key)).unwrap_or_default();
            let edit = match key {
                "description" => egui::TextEdit::multiline(&mut text).desired_rows(2),
                _ => egui::TextEdit::singleline(&mut text),
            };
            let hint = if key == "source" { "The address of its git repository or its zip" } else { field.help };
            if ui.add(edit.hint_text(hint).desired_width(f32::INFINITY)).labelled_by(label.id).changed() {
                typed.insert(key, text);
            }
            ui.end_row();
        }
    });
}

fn options(ui: &mut Ui, publisher: &mut Publisher) {
    ui.horizontal(|ui| {
        ui.checkbox(&mut publisher.wants_page, "Also write a page for the README")
            .on_hover_text("Markdown, with each ship's picture, figures and clip");
        ui.add_enabled(publisher.wants_page, egui::Checkbox::new(&mut publisher.skips_clips, "Leave out the clips"))
            .on_hover_text("Each takes some seconds to record");
    });
}

/// `is_saved` says that the plugin's other files have no unsaved edits.
fn buttons(ui: &mut Ui, publisher: &mut Publisher, is_saved: bool) {
    let preview = publisher.preview.as_ref();
    let is_free = preview.is_some_and(|preview| preview.can_save) && !publisher.job.is_running();
    let has_changes = preview.and_then(|preview| preview.manifests.as_ref()).is_some_and(Manifests::have_changes);
    let pack = egui::Button::new(if has_changes { "Save and pack" } else { "Pack" }).selected(is_free && is_saved);
    ui.add_enabled(is_free && is_saved, pack)
        .on_hover_text("Checks the plugin, and zips it")
        .sends(PublishRequest::Pack);
    ui.add_enabled(is_free && has_changes, egui::Button::new("Save the manifest")).sends(PublishRequest::SaveManifest);
    let is_typed_in = publisher.typed.get(&publisher.folder).is_some_and(|typed| !typed.is_empty());
    if ui.add_enabled(is_typed_in, egui::Button::new("Revert")).clicked() {
        publisher.typed.remove(&publisher.folder);
    }
    if let Some(progress) = publisher.job.progress() {
        ui.weak(format!("{}…", progress.stage));
    }
}

fn outcome(ui: &mut Ui, publisher: &mut Publisher) {
    match &publisher.outcome {
        None => {}
        Some(Ok((files, packed))) => {
            ui.colored_label(theme::GOOD, format!("Packed {}", packed.summary()));
            for file in files {
                widgets::note(ui, theme::TEXT, file.shown());
            }
            widgets::findings(ui, &packed.warnings);
            for note in &packed.notes {
                widgets::note(ui, theme::WARN, format!("Note: {note}."));
            }
            if !packed.left_out.is_empty() {
                let title = format!("Left out {}", counted(packed.left_out.len(), "stray item"));
                egui::CollapsingHeader::new(title).default_open(packed.left_out.len() <= 5).show(ui, |ui| {
                    for stray in &packed.left_out {
                        widgets::note(ui, theme::FAINT, stray.to_string());
                    }
                });
            }
        }
        Some(Err(refusal)) => {
            ui.colored_label(theme::BAD, format!("Not packed: {refusal}."));
            match refusal {
                Refusal::Mistakes(findings) | Refusal::Incomplete(findings) => widgets::findings(ui, findings),
                Refusal::OutwardLink { .. } => {
                    ui.checkbox(&mut publisher.follows_links, "Pack what links lead to");
                }
                _ => {}
            }
        }
    }
}
