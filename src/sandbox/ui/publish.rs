//! The Publish window: a form for a plugin's manifest, and the button that packs it.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::{
    layout::Layout,
    widgets,
    windows::{self, Picking, Windows},
};
use crate::{
    base::{
        diagnostic::{Diagnostic, counted},
        shown::Shown,
    },
    data::{
        catalogue::Catalogue,
        layers::{Layer, Role},
    },
    engine::{
        hud::theme,
        sim::{Built, Player},
    },
    sandbox::{Editor, PublishRequest, Publisher, Settings},
    tools::{manifest::Manifests, pack::Refusal},
};

/// Each key that the form edits, and its label. It shows those that the plugin's manifests can have.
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

/// The manifests with what has been typed, and what is wrong with them.
pub(super) struct Preview {
    manifests: Option<Manifests>,
    problems: Vec<Diagnostic>,
    can_save: bool,
}

impl Preview {
    fn of(publisher: &Publisher, catalogue: &Catalogue) -> Self {
        match publisher.manifests(catalogue.era()) {
            Ok(manifests) => Self { problems: manifests.problems(), manifests: Some(manifests), can_save: true },
            Err(problem) => {
                let manifests = Manifests::read_or_new(&publisher.folder, catalogue.era()).ok();
                Self { manifests, problems: vec![problem], can_save: false }
            }
        }
    }
}

pub(super) fn show(
    mut layout: Layout,
    (mut windows, mut publisher): (ResMut<Windows>, ResMut<Publisher>),
    (catalogue, editor, player): (Res<Catalogue>, Res<Editor>, Query<&Built, With<Player>>),
    mut requests: MessageWriter<PublishRequest>,
    mut preview: Local<Option<Preview>>,
) -> Result {
    let is_own = |layer: &&Layer| layer.role == Role::Plugin && catalogue.layers.foreign(layer).is_none();
    if !windows.publish || catalogue.is_changed() {
        *preview = None;
    }
    if !windows.publish {
        // It opens on the plugin of the ship being flown.
        let flown = player.single().ok().and_then(|craft| catalogue.layers.at_height(craft.origin().height));
        flown.filter(is_own).inspect(|layer| publisher.choose(&layer.place));
        return Ok(());
    }
    let plugins: Vec<&Layer> = catalogue.layers.iter().rev().filter(is_own).collect();
    let context = layout.context()?;
    let mut is_open = true;
    windows::window("Publish a plugin").open(&mut is_open).show(&context, |ui| {
        ui.set_width(540.0);
        let Some(plugin) = choose_plugin(ui, &plugins, &publisher) else {
            ui.label("No plugin of yours is open. “New ship…” starts one, or open the folder of one that you have.");
            if ui.button("Open a folder…").clicked() {
                windows.pick(Picking::Folder);
            }
            return;
        };
        if plugin.place != publisher.folder {
            publisher.choose(&plugin.place);
            *preview = None;
        }
        let shown = preview.get_or_insert_with(|| Preview::of(&publisher, &catalogue));
        let mut is_stale = false;
        let room = context.content_rect().height() - 130.0;
        egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
            widgets::section(ui, "Manifest");
            is_stale = shown.manifests.as_ref().is_some_and(|manifests| form(ui, manifests, &mut publisher));
            widgets::findings(ui, &shown.problems);
            widgets::section(ui, "Zip");
            options(ui, &mut publisher, &layout.settings, &mut windows);
            let unsaved = editor.unsaved().find(|(_, draft)| draft.origin().layer == plugin.name);
            if let Some((path, _)) = unsaved {
                widgets::note(ui, theme::WARN, format!("Save or discard your edits to {path} before packing."));
            }
            ui.separator();
            is_stale |= buttons(ui, shown, unsaved.is_none(), &mut publisher, &mut requests);
            outcome(ui, &mut publisher);
        });
        preview.take_if(|_| is_stale);
    });
    windows.publish = is_open;
    Ok(())
}

fn choose_plugin<'a>(ui: &mut Ui, plugins: &[&'a Layer], publisher: &Publisher) -> Option<&'a Layer> {
    let mut chosen = *plugins.iter().find(|layer| layer.place == publisher.folder).or(plugins.first())?;
    let place = |layer: &Layer| layer.place.shown();
    ui.add_enabled_ui(plugins.len() > 1 && publisher.job.is_none(), |ui| {
        let list = egui::ComboBox::from_id_salt("plugin").width(ui.available_width()).truncate();
        list.selected_text(place(chosen)).show_ui(ui, |ui| {
            for &layer in plugins {
                if ui.selectable_label(layer.place == chosen.place, place(layer)).clicked() {
                    chosen = layer;
                }
            }
        });
    });
    Some(chosen)
}

/// Returns whether anything was typed.
fn form(ui: &mut Ui, manifests: &Manifests, publisher: &mut Publisher) -> bool {
    let typed = publisher.typed.entry(publisher.folder.clone()).or_default();
    let mut is_changed = false;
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
                is_changed = true;
            }
            ui.end_row();
        }
    });
    is_changed
}

fn options(ui: &mut Ui, publisher: &mut Publisher, settings: &Settings, windows: &mut Windows) {
    ui.horizontal(|ui| {
        ui.checkbox(&mut publisher.wants_page, "Also write a page for the README")
            .on_hover_text("Markdown, with each ship's picture, figures and clip");
        ui.add_enabled(publisher.wants_page, egui::Checkbox::new(&mut publisher.skips_clips, "Leave out the clips"))
            .on_hover_text("Each takes some seconds to record");
    });
    ui.horizontal(|ui| {
        if ui.button("Change…").clicked() {
            windows.pick(Picking::Output);
        }
        ui.add(egui::Label::new(format!("Files go to {}", settings.output_folder().shown())).truncate());
    });
}

/// Returns whether what was typed has been dropped.
fn buttons(
    ui: &mut Ui,
    preview: &Preview,
    is_saved: bool,
    publisher: &mut Publisher,
    requests: &mut MessageWriter<PublishRequest>,
) -> bool {
    let is_free = preview.can_save && publisher.job.is_none();
    let has_changes = preview.manifests.as_ref().is_some_and(Manifests::have_changes);
    let is_typed_in = publisher.typed.get(&publisher.folder).is_some_and(|typed| !typed.is_empty());
    ui.horizontal(|ui| {
        let pack = egui::Button::new(if has_changes { "Save and pack" } else { "Pack" }).selected(is_free && is_saved);
        if ui.add_enabled(is_free && is_saved, pack).on_hover_text("Checks the plugin, and zips it").clicked() {
            requests.write(PublishRequest::Pack);
        }
        if ui.add_enabled(is_free && has_changes, egui::Button::new("Save the manifest")).clicked() {
            requests.write(PublishRequest::SaveManifest);
        }
        let is_reverted = ui.add_enabled(is_typed_in, egui::Button::new("Revert")).clicked();
        if is_reverted {
            publisher.typed.remove(&publisher.folder);
        }
        if let Some(job) = &publisher.job {
            ui.weak(format!("{}…", job.stage));
        }
        is_reverted
    })
    .inner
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
                Refusal::NoManifest(_) | Refusal::Unwritten(_) | Refusal::Other(_) => {}
            }
        }
    }
}
