//! The key guide, the layers and settings, and the file picker.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use egui_file_dialog::{DialogState, FileDialog, Filter};

use super::{layout::Layout, widgets};
use crate::{
    base::shown::Shown,
    data::{
        catalogue::{Catalogue, Choices},
        layers::{Layers, Role},
        naev::Era,
    },
    engine::{
        hud::theme,
        loading::{Input, LiveLayers, Watch},
        view::Speakers,
    },
    sandbox::{Action, ArtRequest, Destination, Intent, Open, Rebinding, Settings, key_name},
    tools::import::Art,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Picking {
    Folder,
    File,
    Art { replaces_art: bool },
    Plugin,
    Output,
}

#[derive(Resource, Default)]
pub(super) struct Windows {
    pub keys: bool,
    pub data: bool,
    pub publish: bool,
    pub capture: bool,
    pub picking: Option<(Picking, FileDialog)>,
}

impl Windows {
    pub fn pick(&mut self, what: Picking) {
        let mut dialog = FileDialog::new().anchor(egui::Align2::CENTER_CENTER, [0.0; 2]);
        if let Picking::Art { .. } = what {
            const FILTER: &str = "Models and pictures";
            dialog = dialog.title("Choose a model, a picture from above, or a finished sheet");
            dialog = dialog.add_file_filter(FILTER, Filter::new(Art::is_at)).default_file_filter(FILTER);
        }
        if matches!(what, Picking::File | Picking::Art { .. }) {
            dialog.pick_file()
        } else {
            dialog.pick_directory()
        }
        self.picking = Some((what, dialog));
    }
}

pub(super) fn toggle_keys(mut actions: MessageReader<Action>, mut windows: ResMut<Windows>) {
    windows.keys ^= actions.read().filter(|action| **action == Action::Help).count() % 2 == 1;
}

pub(super) fn window(title: &str) -> egui::Window<'_> {
    egui::Window::new(title).collapsible(false).resizable(false).anchor(egui::Align2::CENTER_TOP, [0.0, 44.0])
}

pub(super) fn show_keys(mut layout: Layout, mut windows: ResMut<Windows>, mut intent: ResMut<Intent>) -> Result {
    window("Keys").open(&mut windows.keys).show(&layout.context()?, |ui| {
        settle_clash(ui, &mut intent, &mut layout.settings);
        egui::Grid::new("keys").striped(true).show(ui, |ui| {
            let actions: Vec<Action> = Action::all().collect();
            let (left, right) = actions.split_at(actions.len().div_ceil(2));
            for (row, first) in left.iter().enumerate() {
                for &action in std::iter::once(first).chain(right.get(row)) {
                    let keys =
                        action.keys(&layout.settings).iter().map(|key| key_name(key)).collect::<Vec<_>>().join(" or ");
                    ui.label(action.label());
                    let text = if intent.rebinding == Some(Rebinding::Waiting(action)) {
                        "Press a key…"
                    } else if keys.is_empty() {
                        "None"
                    } else {
                        &keys
                    };
                    if ui.button(text).clicked() {
                        intent.rebinding = Some(Rebinding::Waiting(action));
                    }
                }
                ui.end_row();
            }
        });
        widgets::note(
            ui,
            theme::FAINT,
            "1 to 9 fire one mount. The wheel zooms, and a drag frees the camera. Click a key to change it.",
        );
        if ui.add_enabled(!layout.settings.keys.is_empty(), egui::Button::new("Back to the usual keys")).clicked() {
            layout.settings.keys.clear();
        }
    });
    intent.rebinding.take_if(|_| !windows.keys);
    Ok(())
}

fn settle_clash(ui: &mut Ui, intent: &mut Intent, settings: &mut Settings) {
    let Some(Rebinding::Clash { action, key, holder }) = intent.rebinding.clone() else { return };
    ui.colored_label(theme::WARN, format!("{} is already the key for “{}”.", key_name(&key), holder.label()));
    ui.horizontal(|ui| {
        let own = action.keys(settings).into_iter().next();
        let swaps = ui.add_enabled(own.is_some(), egui::Button::new("Swap their keys")).clicked();
        if ui.button(format!("Give it to “{}”", action.label())).clicked() || swaps {
            action.bind(&key, settings);
            own.iter()
                .filter(|_| swaps)
                .for_each(|own| settings.keys.entry(holder).or_default().insert(0, own.clone()));
            intent.rebinding = None;
        }
        if ui.button("Cancel").clicked() {
            intent.rebinding = None;
        }
    });
    ui.separator();
}

pub(super) fn show_data(
    mut layout: Layout,
    (mut windows, mut live, mut choices, catalogue): (
        ResMut<Windows>,
        ResMut<LiveLayers>,
        ResMut<Input<Choices>>,
        Res<Catalogue>,
    ),
    (watch, speakers): (Res<Watch>, Res<Speakers>),
    mut opens: MessageWriter<Open>,
) -> Result {
    let mut is_open = windows.data;
    window("Data and settings").open(&mut is_open).show(&layout.context()?, |ui| {
        ui.set_width(520.0);
        widgets::section(ui, "Layers, the winning one first");
        if let Some(height) = layers(ui, &live.get()) {
            live.change(|layers| layers.remove(height));
        }
        if let Some(trouble) = &watch.trouble {
            widgets::note(ui, theme::BAD, trouble);
        }
        ui.horizontal(|ui| {
            for (label, what) in [("Open a folder…", Picking::Folder), ("Open a file, zip or demo…", Picking::File)]
            {
                if ui.button(label).clicked() {
                    windows.pick(what);
                }
            }
            ui.menu_button("Recent", |ui| {
                for path in &layout.settings.recent {
                    if ui.button(path.shown()).clicked() {
                        opens.write(Open(path.clone()));
                    }
                }
            });
        });
        widgets::section(ui, "Era");
        widgets::note(ui, theme::TEXT, format!("{}, going by {}.", catalogue.era().game(), catalogue.detected.reason));
        let mut era = choices.era;
        ui.horizontal(|ui| {
            ui.selectable_value(&mut era, None, "Detect");
            for choice in Era::ALL {
                ui.selectable_value(&mut era, Some(choice), choice.to_string());
            }
        });
        if era != choices.era {
            choices.era = era;
            live.change(|layers| layers.choose_era(era));
        }
        settings(ui, &mut layout.settings, &speakers, &mut windows);
    });
    windows.data = is_open;
    Ok(())
}

/// Returns the height of one to remove.
fn layers(ui: &mut Ui, layers: &Layers) -> Option<usize> {
    let mut removed = None;
    egui::ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
        for (height, layer) in layers.iter().enumerate().rev() {
            let role = match layer.role {
                Role::BuiltIn => "Built in",
                Role::Game => "Game",
                Role::Plugin => "Plugin",
                Role::File => "File",
            };
            let what = layer
                .manifest()
                .map_or(role.to_owned(), |manifest| format!("{}, priority {}", manifest.name, manifest.priority));
            ui.horizontal(|ui| {
                if ui.add_enabled(height > 0, egui::Button::new("Remove").small()).clicked() {
                    removed = Some(height);
                }
                ui.label(what);
                ui.add(egui::Label::new(egui::RichText::new(&*layer.name).weak()).truncate());
            });
            widgets::findings(ui, layer.problems.iter().filter(|problem| problem.is_error()));
        }
    });
    removed
}

fn settings(ui: &mut Ui, settings: &mut Settings, speakers: &Speakers, windows: &mut Windows) {
    widgets::section(ui, "Sound");
    ui.horizontal(|ui| {
        ui.add(egui::Slider::new(&mut settings.volume, 0.0..=1.0).show_value(false));
        ui.checkbox(&mut settings.muted, "Mute");
    });
    if speakers.is_absent {
        widgets::note(
            ui,
            theme::FAINT,
            "There is no audio device, so nothing can be heard. Recorded video still has sound.",
        );
    }
    widgets::section(ui, "Screenshots, demos and exports");
    ui.horizontal(|ui| {
        if ui.button("Change…").clicked() {
            windows.pick(Picking::Output);
        }
        ui.add(egui::Label::new(settings.output_folder().shown()).truncate());
    });
}

pub(super) fn pick_files(
    mut layout: Layout,
    (mut windows, mut destination): (ResMut<Windows>, ResMut<Destination>),
    (mut opens, mut offers): (MessageWriter<Open>, MessageWriter<ArtRequest>),
) -> Result {
    let Some((what, dialog)) = &mut windows.picking else { return Ok(()) };
    match (dialog.update(&layout.context()?).state().clone(), *what) {
        (DialogState::Open, _) => return Ok(()),
        (DialogState::Picked(file), Picking::Art { replaces_art }) => {
            offers.write(ArtRequest::Offer { file, replaces_art });
        }
        (DialogState::Picked(path), Picking::Folder | Picking::File) => {
            opens.write(Open(path));
        }
        (DialogState::Picked(path), Picking::Plugin) => destination.pick(&path, &mut layout.settings),
        (DialogState::Picked(path), Picking::Output) => layout.settings.output = Some(path),
        _ => {}
    }
    windows.picking = None;
    Ok(())
}
