//! The form of an outfit, with its figures as it fires, and the changes that edits make to the ships sold with it.

use crate::{
    model::{blueprint::ShipDesign, fitting::WeaponGroup},
    sandbox::{
        DialogRequest, Intent, NewItem, WhatIf,
        ui::{moved_ships, prelude::*},
    },
};

/// `ship` is the flown ship. While `keeps_firing` is set, it holds its triggers so that edits can be seen at once.
pub(super) fn show(
    ui: &mut Ui,
    form: &Form,
    ship: &ShipDesign,
    what_if: &mut WhatIf,
    keeps_firing: &mut bool,
    intent: &mut Intent,
    show_usage: impl FnOnce(&mut Ui),
) {
    let (Some(outfit), name, root) = (Field::root("outfit"), form.record.name(), Route::default()) else { return };
    let copy = NewItem::outfit(form.catalogue, ship.hull(), name);
    ui.horizontal_wrapped(|ui| {
        form.rename_button(ui);
        ui.button("New outfit from this one…").sends(DialogRequest::New(copy));
        form.script_button(ui);
    });
    let fires = |group: &&WeaponGroup| {
        *group.outfit.name == name || group.weapon.ammo.as_deref().is_some_and(|ammo| ammo == name)
    };
    if let Some(group) = ship.figures.weapons.iter().find(fires) {
        fold(ui, &format!("Each, on the {}", *ship.hull().name), true, |ui| {
            ui.checkbox(keeps_firing, "Keep firing");
            ui.spacing_mut().item_spacing.y = 1.0;
            widgets::weapon(ui, group);
        });
        intent.holds_triggers = *keeps_firing;
    }
    if let Some(Some(text)) = what_if.shop_text.ask(Some(name.to_owned())) {
        fold(ui, "What the shop adds", true, |ui| _ = ui.label(text));
    }
    // A weapon's damage is the value that is edited most, so it comes first.
    if let Some(specific) = outfit.inside.iter().find(|member| member.name == "specific") {
        let route = root.to(specific.name);
        form.members(ui, specific, &route, |member| member.name == "damage");
        fold(ui, specific.name, true, |ui| {
            form.members(ui, specific, &route, |member| member.name != "damage");
            form.stats(ui, specific, &route);
        });
    }
    form.members(ui, outfit, &root, |member| !matches!(member.name, "specific" | "@name"));
    show_usage(ui);
    let carriers = moved_ships::carriers(form.catalogue, |outfit| *outfit.name == name);
    fold(ui, "Ships that it moves", true, |ui| {
        widgets::note(ui, theme::FAINT, format!("{} sold with it.", counted(carriers.len(), "ship")));
        moved_ships::show(ui, &carriers, Some(form.record.path()), what_if);
    });
}
