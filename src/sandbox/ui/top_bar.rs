//! The top bar: the pages, the controls for time, and the buttons for recording and for the tool windows.

use super::prelude::*;
use crate::{
    engine::sim::{TimeMod, TimeRule},
    sandbox::{Action, DialogRequest, Dialogs, Exports, Picking, ToolWindow},
};

pub(super) fn show(
    mut layout: Layout,
    (page, mut pace, dialogs): (Res<State<Page>>, ResMut<Pace>, Res<Dialogs>),
    (playback, exports, player): (Res<Playback>, Res<Exports>, Query<&TimeMod, With<Player>>),
) {
    let action_button = |ui: &mut Ui, settings: &Settings, action: Action, label: RichText, is_on: bool| {
        ui.add(egui::Button::new(label).selected(is_on)).on_hover_text(action.hint(settings)).sends(action);
    };
    let window_button = |ui: &mut Ui, window: ToolWindow, label: &str, hint: &str| {
        let button = ui.selectable_label(dialogs.windows.contains(window), label);
        button.on_hover_text(hint).sends(DialogRequest::Toggle(window));
    };
    let mut bar = |ui: &mut Ui, settings: &mut Settings| {
        for choice in [Page::Fly, Page::Workbench, Page::Shipyard, Page::Trials, Page::Compare, Page::Arena] {
            ui.selectable_label(*page == choice, RichText::new(format!("{choice:?}")).size(14.0)).sends(choice);
        }
        ui.separator();
        action_button(ui, settings, Action::Pause, "Pause".into(), pace.paused);
        action_button(ui, settings, Action::SingleStep, "Step".into(), false);
        action_button(ui, settings, Action::SlowMotion, "Slow".into(), pace.speed < 1.0);
        let time_mod = player.single().map_or(1.0, |time_mod| time_mod.0);
        ui.menu_button(format!("Time ×{:.2}", pace.rate(time_mod)), |ui| time_menu(ui, &mut pace, settings, time_mod));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            action_button(ui, settings, Action::Help, "Keys".into(), dialogs.windows.contains(ToolWindow::Keys));
            window_button(ui, ToolWindow::Data, "Data", "Layers, era and sound");
            window_button(ui, ToolWindow::Publish, "Publish", "Edit a plugin's manifest, and zip it");
            window_button(
                ui,
                ToolWindow::Changes,
                "Changes",
                "What differs in your plugin since its last commit, as release notes",
            );
            ui.button("New ship…")
                .on_hover_text("From a model or a picture. You can also drop one on the window")
                .sends(DialogRequest::Pick(Picking::Art { replaces_art: false }));
            window_button(ui, ToolWindow::Capture, "Capture", "Screenshots, demos and clips");
            let is_recording = matches!(*playback, Playback::Recording { .. });
            let label = if is_recording { RichText::new("Stop recording").color(theme::BAD) } else { "Record".into() };
            action_button(ui, settings, Action::Demo, label, false);
            if exports.is_busy() {
                ui.weak("Exporting…");
            }
        });
    };
    layout.panel("top", egui::Panel::top("top bar").exact_size(32.0), |ui, settings| {
        ui.horizontal_centered(|ui| bar(ui, settings));
    });
}

fn time_menu(ui: &mut Ui, pace: &mut Pace, settings: &mut Settings, time_mod: f64) {
    ui.label(format!("This ship's time_mod is {time_mod:.2}. Above 1, it should"));
    let choices = [
        (TimeRule::Game, "speed the world up, as the game does"),
        (TimeRule::Spec, "slow the world down, as the format's description says"),
        (TimeRule::Off, "do nothing"),
    ];
    for (rule, label) in choices {
        if ui.radio_value(&mut pace.rule, rule, label).clicked() {
            settings.time_mod = rule;
        }
    }
}
