//! The Practice tab: targets, what they measure, single mounts, switches, overlays and the ghost.

use super::{model_look, prelude::*};
use crate::{
    engine::{
        sim::{Ghost, RangeStats, Tick},
        view::ModelLook,
    },
    model::{
        demo::{Behaviour, Scene},
        fitting::State,
    },
    sandbox::{Intent, ShowGhost},
    tools::edit::Part,
};

pub(super) fn show(
    mut layout: Layout,
    mut look: ResMut<ModelLook>,
    (flown, ship): (Flown, Option<FlownShip>),
    (catalogue, range_stats, tick): (Res<Catalogue>, Res<RangeStats>, Res<Tick>),
    (stage, mut intent, mut overlays, ghost): (Res<Stage>, ResMut<Intent>, ResMut<Overlays>, Res<Ghost>),
    mut behaviour: Local<Behaviour>,
) {
    let (blueprint, ship) = (*flown, ship.map(|ship| ship.1));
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
                ui.send(StageRequest::AddTarget { ship: name, behaviour: *behaviour });
            }
            ui.add_enabled(!scene.targets.is_empty(), egui::Button::new("Clear")).sends(StageRequest::ClearTargets);
        });
        for (index, target) in scene.targets.iter().enumerate() {
            let behaviour = format!("{:?}", target.behaviour).to_lowercase();
            ui.radio_value(&mut intent.target, index, format!("{}, {behaviour}", target.ship));
        }
        measurements(ui, &range_stats, *tick, ship.is_some());
        guns(ui, blueprint, &mut intent, &mut overlays);
        if ship.is_some() && ui.checkbox(&mut test_weapons, "Test weapons on empty mounts").changed() {
            ui.send(StageRequest::TestWeapons(test_weapons));
        }
        ui.checkbox(&mut intent.mouse_aim, "Aim with the mouse");
        if let Some(ship) = ship {
            switches(ui, &ship.current, settings, &mut intent);
        }
        widgets::section(ui, "Scene");
        ui.checkbox(&mut overlays.mounts, "Number the mounts");
        ui.checkbox(&mut overlays.arcs, "Arcs and ranges");
        ui.checkbox(&mut overlays.polygon, "Collision polygon");
        if ship.is_some()
            && ui.checkbox(&mut nebula, "Nebula").on_hover_text("Some trails show only in a nebula").changed()
        {
            ui.send(StageRequest::Nebula(nebula));
        }
        if blueprint.look.model.is_some() {
            ui.horizontal(|ui| model_look::lighting(ui, &mut look.lighting));
        }
        let slider = widgets::slider(&mut fleet, 0..=limits::SCENE_SHIPS / 5).clamping(egui::SliderClamping::Edits);
        if ui.add(slider.logarithmic(true).text("copies around it")).changed() {
            ui.send(StageRequest::Fleet(fleet));
        }
        ui.horizontal(|ui| {
            let label = ghost.0.as_ref().map_or("Race a ghost…".to_owned(), |ghost| format!("Ghost: {}", ghost.name));
            if let Some(name) = widgets::pick(ui, label, names()) {
                ui.send(ShowGhost(Some(name)));
            }
            if ghost.0.is_some() {
                ui.button("Dismiss").sends(ShowGhost(None));
            }
        });
    });
}

fn switches(ui: &mut Ui, ship: &Fitted, settings: &Settings, intent: &mut Intent) {
    for outfit in ship.switchable() {
        if outfit.bit == 0 {
            widgets::section(ui, "Switches");
        }
        let mut is_on =
            intent.switches >> outfit.bit & 1 == 1 || ship.tuning.state(Place::Slot(outfit.slot)) == State::On;
        if ui.checkbox(&mut is_on, widgets::with_switch_key(&outfit.outfit.name, outfit.bit, settings)).changed() {
            intent.switch(&outfit);
        }
    }
}

fn measurements(ui: &mut Ui, range_stats: &RangeStats, tick: Tick, has_energy: bool) {
    let seconds = |time: Option<f64>| match time {
        None => "-".to_owned(),
        Some(time) if time.is_finite() => format!("{time:.1} s"),
        Some(_) => "indefinitely".to_owned(),
    };
    widgets::section(ui, "Measured");
    widgets::row(ui, "Damage a second", format!("{:.1}", range_stats.damage_per_second(tick.seconds())));
    widgets::row(ui, "Time to kill", seconds(range_stats.time_to_kill));
    if has_energy {
        widgets::row(ui, "Energy will last", seconds(range_stats.energy_lasts()));
        widgets::row(ui, "Energy ran out after", seconds(range_stats.ran_dry_after));
    }
}

fn guns(ui: &mut Ui, blueprint: &Blueprint, intent: &mut Intent, overlays: &mut Overlays) {
    widgets::section(ui, "Mounts");
    for (index, mount) in blueprint.mounts.iter().enumerate() {
        let Some(gun) = &mount.gun else { continue };
        ui.horizontal(|ui| {
            if ui.button("Fire").on_hover_text("Hold to fire this mount alone").is_pointer_button_down_on() {
                intent.mount = Some(index);
            }
            let is_selected = overlays.selected == Some(Part::Mount(index));
            let kind = match (gun.is_test, gun.weapon.secondary) {
                (true, _) => " (test)",
                (_, true) => " (secondary)",
                _ => "",
            };
            let button = egui::Button::selectable(is_selected, format!("{} {}{kind}", index + 1, gun.name));
            if ui.add(button.truncate()).clicked() {
                overlays.selected = (!is_selected).then_some(Part::Mount(index));
            }
        });
    }
}
