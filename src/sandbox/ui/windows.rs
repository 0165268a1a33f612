//! The Keys window and the Data window, and what all the tool windows share.

use super::prelude::*;
use crate::{
    engine::{
        loading::{LiveLayers, Watch},
        view::Speakers,
    },
    sandbox::{Action, DialogRequest, Intent, LayerRequest, Picking, Rebinding, ToolWindow, key_label},
};

/// What a window on a plugin shows while the user has none.
pub(super) fn no_plugin(ui: &mut Ui) {
    ui.label("No plugin of yours is open. Start one with a new ship from the File menu, or open a folder.");
    ui.button("Open a folder…").sends(DialogRequest::Pick(Picking::Folder));
}

/// Shows `window`. Its button closes it, and so does Escape unless that closes a list within it.
pub(super) fn show(context: &egui::Context, which: ToolWindow, window: egui::Window, contents: impl FnOnce(&mut Ui)) {
    let mut is_open = true;
    let is_escaped = !egui::Popup::is_any_open(context) && context.input(|input| input.key_pressed(egui::Key::Escape));
    window.collapsible(false).resizable(false).fade_out(false).open(&mut is_open).show(context, contents);
    if !is_open || is_escaped {
        context.send(DialogRequest::Toggle(which));
    }
}

/// A window that hangs under the middle of the top bar.
pub(super) fn centred(title: &str) -> egui::Window<'_> {
    egui::Window::new(title).anchor(egui::Align2::CENTER_TOP, [0.0, 44.0])
}

/// A button that picks another folder for screenshots, demos and exports, and then `label`.
pub(super) fn output_folder(ui: &mut Ui, label: String) {
    ui.horizontal(|ui| {
        ui.button("Change…").sends(DialogRequest::Pick(Picking::Output));
        ui.add(egui::Label::new(label).truncate());
    });
}

pub(super) fn show_keys(mut layout: Layout, mut intent: ResMut<Intent>) {
    show(&layout.context(), ToolWindow::Keys, centred("Keys"), |ui| {
        let settings = &mut *layout.settings;
        settle_clash(ui, &mut intent, settings);
        egui::Grid::new("keys").striped(true).show(ui, |ui| {
            let actions: Vec<Action> = Action::all().collect();
            let (left, right) = actions.split_at(actions.len().div_ceil(2));
            for (row, first) in left.iter().enumerate() {
                for &action in std::iter::once(first).chain(right.get(row)) {
                    let text = match &action.keys(settings)[..] {
                        _ if intent.rebinding == Some(Rebinding::Waiting(action)) => "Press a key…".to_owned(),
                        [] => "None".to_owned(),
                        keys => Vec::from_iter(keys.iter().map(|key| key_label(*key, settings))).join(" or "),
                    };
                    ui.label(action.label());
                    if ui.button(text).clicked() {
                        intent.rebinding = Some(Rebinding::Waiting(action));
                    }
                }
                ui.end_row();
            }
        });
        let others = "1 to 9 fire one mount. The wheel zooms, and a drag frees the camera. Click a key to change it.";
        widgets::note(ui, theme::FAINT, others);
        if ui.add_enabled(!settings.keys.is_empty(), egui::Button::new("Back to the usual keys")).clicked() {
            settings.keys.clear();
        }
    });
}

/// Asks what to do when the key that was pressed belongs to another action.
fn settle_clash(ui: &mut Ui, intent: &mut Intent, settings: &mut Settings) {
    let Some(Rebinding::Clash { action, key, holder }) = intent.rebinding else { return };
    ui.colored_label(theme::WARN, format!("{} is already the key for “{}”.", key_label(key, settings), holder.label()));
    ui.horizontal(|ui| {
        let own = action.keys(settings).first().copied();
        let swaps = ui.add_enabled(own.is_some(), egui::Button::new("Swap their keys")).clicked();
        if ui.button(format!("Give it to “{}”", action.label())).clicked() || swaps {
            action.bind(key, settings);
            settings.keys.entry(holder).or_default().splice(..0, own.filter(|_| swaps));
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
    catalogue: Res<Catalogue>,
    live: Res<LiveLayers>,
    watch: Res<Watch>,
    speakers: Res<Speakers>,
) {
    show(&layout.context(), ToolWindow::Data, centred("Data and settings"), |ui| {
        let settings = &mut *layout.settings;
        ui.set_width(520.0);
        widgets::section(ui, "Open data. Where two have the same file, the upper one is used");
        egui::ScrollArea::vertical().max_height(200.0).show(ui, |ui| layers(ui, &live.get()));
        if let Some(trouble) = &watch.trouble() {
            widgets::note(ui, theme::BAD, trouble);
        }
        ui.horizontal(|ui| {
            ui.button("Open a folder…").sends(DialogRequest::Pick(Picking::Folder));
            ui.button("Open a file, zip or demo…").sends(DialogRequest::Pick(Picking::File));
        });

        widgets::section(ui, "Era");
        widgets::note(ui, theme::TEXT, format!("{}, going by {}.", catalogue.era().game(), catalogue.detected.reason));
        ui.horizontal(|ui| {
            for era in [None].into_iter().chain(Era::ALL.map(Some)) {
                let label = era.map_or("Detect".to_owned(), |era| era.to_string());
                ui.selectable_label(catalogue.choices.era == era, label).sends(LayerRequest::ChooseEra(era));
            }
        });

        widgets::section(ui, "Sound");
        ui.horizontal(|ui| {
            ui.add(egui::Slider::new(&mut settings.volume, 0.0..=1.0).show_value(false));
            ui.checkbox(&mut settings.muted, "Mute");
        });
        if speakers.is_absent() {
            let note = "There is no audio device, so nothing can be heard. Recorded video still has sound.";
            widgets::note(ui, theme::FAINT, note);
        }

        widgets::section(ui, "Text editor");
        let hint = "Found for you. Or type a command, such as: code, nvim, or mine -l{line} {file}";
        let field =
            ui.add(egui::TextEdit::singleline(&mut settings.editor).hint_text(hint).desired_width(f32::INFINITY));
        widgets::named(&field, "Text editor");

        widgets::section(ui, "Screenshots, demos and exports");
        output_folder(ui, settings.output_folder().shown());
    });
}

fn layers(ui: &mut Ui, layers: &Layers) {
    for (height, layer) in layers.iter().enumerate().rev() {
        let role = match layer.role {
            Role::BuiltIn => "Built in",
            Role::Game => "Game",
            Role::Plugin => "Plugin",
            Role::File => "File",
        };
        let what = layer.manifest().map_or(role.to_owned(), |it| format!("{}, priority {}", it.name, it.priority));
        ui.horizontal(|ui| {
            ui.add_enabled(height > 0, egui::Button::new("Remove").small()).sends(LayerRequest::Remove(height));
            ui.label(what);
            ui.add(egui::Label::new(RichText::new(&*layer.name).weak()).truncate());
        });
        widgets::findings(ui, layer.problems.iter().filter(|problem| problem.is_error()));
    }
}
