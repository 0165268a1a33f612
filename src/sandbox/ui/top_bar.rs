//! Pages, time, and recording.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use super::{
    layout::Layout,
    windows::{Picking, Windows},
};
use crate::{
    engine::{
        hud::theme,
        sim::{Pace, Playback, Player, Rated, TimeRule},
    },
    sandbox::{Action, Exports, Page, Settings},
};

pub(super) fn show(
    mut layout: Layout,
    (mut page, mut pace, mut windows): (ResMut<Page>, ResMut<Pace>, ResMut<Windows>),
    (playback, jobs, player): (Res<Playback>, Res<Exports>, Query<&Rated, With<Player>>),
    mut actions: MessageWriter<Action>,
) -> Result {
    let mut button = |ui: &mut Ui, settings: &Settings, action: Action, label: RichText, is_on: bool| {
        if ui.add(egui::Button::new(label).selected(is_on)).on_hover_text(action.hint(settings)).clicked() {
            actions.write(action);
        }
    };
    let mut bar = |ui: &mut Ui, settings: &mut Settings| {
        for choice in [Page::Fly, Page::Workbench, Page::Shipyard, Page::Trials, Page::Compare, Page::Arena] {
            ui.selectable_value(&mut *page, choice, RichText::new(format!("{choice:?}")).size(14.0));
        }
        ui.separator();
        button(ui, settings, Action::Pause, "Pause".into(), pace.paused);
        button(ui, settings, Action::SingleStep, "Step".into(), false);
        button(ui, settings, Action::SlowMotion, "Slow".into(), pace.speed < 1.0);
        let time_mod = player.single().map_or(1.0, |rated| rated.time_mod);
        ui.menu_button(format!("Time ×{:.2}", pace.rate(time_mod)), |ui| time_menu(ui, &mut pace, settings, time_mod));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            button(ui, settings, Action::Help, "Keys".into(), windows.keys);
            ui.toggle_value(&mut windows.data, "Data").on_hover_text("Layers, era and sound");
            ui.toggle_value(&mut windows.publish, "Publish").on_hover_text("Edit a plugin's manifest, and zip it");
            if ui
                .button("New ship…")
                .on_hover_text("From a model or a picture. You can also drop one on the window")
                .clicked()
            {
                windows.pick(Picking::Art { replaces_art: false });
            }
            ui.toggle_value(&mut windows.capture, "Capture").on_hover_text("Screenshots, demos and clips");
            let is_recording = matches!(*playback, Playback::Recording { .. });
            button(
                ui,
                settings,
                Action::Demo,
                if is_recording { RichText::new("Stop recording").color(theme::BAD) } else { "Record".into() },
                false,
            );
            if jobs.is_busy() {
                ui.weak("Exporting…");
            }
        });
    };
    layout
        .panel("top", egui::Panel::top("top bar").exact_size(32.0), |ui, settings| {
            ui.horizontal_centered(|ui| bar(ui, settings));
        })
        .map(drop)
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
