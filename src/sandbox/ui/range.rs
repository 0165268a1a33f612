//! The Range tab: targets, what they measure, single mounts, switches, overlays and the ghost.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::{layout::Layout, widgets};
use crate::{
    base::limits,
    data::catalogue::Catalogue,
    engine::{
        hud::Overlays,
        sim::{Built, Ghost, Player, RangeStats, Spacecraft, Stage, StageRequest, Tick},
    },
    model::{
        blueprint::{Aids, Blueprint},
        demo::{Behaviour, Scene},
        fitting::{Fit, Fitted, Place, State},
    },
    sandbox::{Action, Intent, Settings},
    tools::edit::Part,
};

pub(super) fn show(
    mut layout: Layout,
    mut commands: Commands,
    player: Single<(&Built, Option<&Spacecraft>), With<Player>>,
    (catalogue, range_stats, tick): (Res<Catalogue>, Res<RangeStats>, Res<Tick>),
    (stage, mut intent, mut overlays, mut ghost): (Res<Stage>, ResMut<Intent>, ResMut<Overlays>, ResMut<Ghost>),
    mut behaviour: Local<Behaviour>,
) -> Result {
    let (blueprint, ship) = *player;
    let scene = stage.scene();
    let Scene { mut test_weapons, mut nebula, mut fleet, .. } = *scene;
    let names = || catalogue.crafts().map(|(name, _)| name);
    layout.inspector(|ui, settings| {
        widgets::section(ui, "Targets");
        ui.horizontal(|ui| {
            for choice in [Behaviour::Still, Behaviour::Orbiting, Behaviour::Shooting] {
                ui.radio_value(&mut *behaviour, choice, format!("{choice:?}"));
            }
        });
        ui.horizontal(|ui| {
            let twin = ui.button("Add a twin").clicked().then(|| blueprint.name.clone());
            if let Some(name) = widgets::pick(ui, "Add another…", names()).or(twin) {
                commands.trigger(StageRequest::AddTarget { ship: name, behaviour: *behaviour });
            }
            if ui.add_enabled(!scene.targets.is_empty(), egui::Button::new("Clear")).clicked() {
                commands.trigger(StageRequest::ClearTargets);
            }
        });
        for (index, target) in scene.targets.iter().enumerate() {
            ui.radio_value(
                &mut intent.target,
                index,
                format!("{}, {}", target.ship, format!("{:?}", target.behaviour).to_lowercase()),
            );
        }
        measurements(ui, &range_stats, *tick);
        guns(ui, blueprint, &mut test_weapons, &mut intent, &mut overlays);
        if let Some(ship) = ship {
            switches(ui, &ship.current, settings, &mut intent);
        }
        widgets::section(ui, "Scene");
        ui.checkbox(&mut overlays.mounts, "Number the mounts and emitters");
        ui.checkbox(&mut overlays.arcs, "Arcs and ranges");
        ui.checkbox(&mut overlays.polygon, "Collision polygon");
        ui.checkbox(&mut nebula, "Nebula").on_hover_text("Some trails show only in a nebula");
        ui.add(
            egui::Slider::new(&mut fleet, 0..=limits::SCENE_SHIPS / 5)
                .custom_parser(widgets::typed_number)
                .clamping(egui::SliderClamping::Edits)
                .logarithmic(true)
                .text("in a fleet"),
        );
        ui.horizontal(|ui| {
            let label =
                ghost.0.as_ref().map_or("Fly against a ghost…".to_owned(), |ghost| format!("Ghost: {}", ghost.name));
            if let Some(name) = widgets::pick(ui, label, names()) {
                ghost.0 = Blueprint::named(&catalogue, &name, &Fit::default(), Aids::ALL).map(Arc::new);
            }
            if ghost.0.is_some() && ui.button("Dismiss").clicked() {
                ghost.0 = None;
            }
        });
    })?;
    let changes = [
        (test_weapons != scene.test_weapons).then_some(StageRequest::TestWeapons(test_weapons)),
        (nebula != scene.nebula).then_some(StageRequest::Nebula(nebula)),
        (fleet != scene.fleet).then_some(StageRequest::Fleet(fleet)),
    ];
    for request in changes.into_iter().flatten() {
        commands.trigger(request);
    }
    Ok(())
}

fn switches(ui: &mut Ui, ship: &Fitted, settings: &Settings, intent: &mut Intent) {
    for outfit in ship.switchable() {
        if outfit.bit == 0 {
            widgets::section(ui, "Switches");
        }
        let mut is_on =
            intent.switches >> outfit.bit & 1 == 1 || ship.tuning.state(Place::Slot(outfit.slot)) == State::On;
        let key = Action::of_switch(outfit.bit).and_then(|action| action.key(settings));
        let name = outfit.outfit.name.as_str();
        if ui.checkbox(&mut is_on, key.map_or(name.to_owned(), |key| format!("{name} ({key})"))).changed() {
            intent.switch(&outfit);
        }
    }
}

fn measurements(ui: &mut Ui, range_stats: &RangeStats, tick: Tick) {
    let seconds = |time: Option<f64>| {
        time.map_or(
            "-".to_owned(),
            |time| if time.is_finite() { format!("{time:.1} s") } else { "indefinitely".to_owned() },
        )
    };
    widgets::section(ui, "Measured");
    widgets::row(ui, "Damage a second", format!("{:.1}", range_stats.damage_per_second(tick.seconds())));
    widgets::row(ui, "Time to kill", seconds(range_stats.time_to_kill));
    widgets::row(ui, "Energy will last", seconds(range_stats.energy_lasts()));
    widgets::row(ui, "Energy ran out after", seconds(range_stats.ran_dry_after));
}

fn guns(ui: &mut Ui, blueprint: &Blueprint, test_weapons: &mut bool, intent: &mut Intent, overlays: &mut Overlays) {
    widgets::section(ui, "Mounts");
    for (index, gun) in
        blueprint.mounts.iter().enumerate().filter_map(|(index, mount)| Some((index, mount.gun.as_ref()?)))
    {
        ui.horizontal(|ui| {
            if ui.button("Fire").on_hover_text("Hold to fire this mount alone").is_pointer_button_down_on() {
                intent.mount = Some(index);
            }
            let is_selected = overlays.selected == Some(Part::Mount(index));
            let kind = if gun.is_test {
                " (test)"
            } else if gun.weapon.secondary {
                " (secondary)"
            } else {
                ""
            };
            if ui
                .add(egui::Button::selectable(is_selected, format!("{} {}{kind}", index + 1, gun.name)).truncate())
                .clicked()
            {
                overlays.selected = (!is_selected).then_some(Part::Mount(index));
            }
        });
    }
    ui.checkbox(test_weapons, "Test weapons on empty mounts");
    ui.checkbox(&mut intent.mouse_aim, "Aim with the mouse");
}
