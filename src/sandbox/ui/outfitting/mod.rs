//! The Outfit tab: the slots, and what is in them.

mod fitter;
mod picker;
mod saved;

use fitter::FitterForm;
use picker::Picker;
use saved::FitList;

use super::{figures, prelude::*};
use crate::{
    model::blueprint::ShipDesign,
    sandbox::{Fits, Outfitter, WhatIf},
    tools::edit::Part,
};

pub(super) fn show(
    mut layout: Layout,
    player: FlownShip,
    (catalogue, stage, fits, outfitter): (Res<Catalogue>, Res<Stage>, Res<Fits>, Res<Outfitter>),
    (mut overlays, mut what_if): (ResMut<Overlays>, ResMut<WhatIf>),
    (mut picker, mut fit_list, mut fitter): (Local<Picker>, Local<FitList>, Local<FitterForm>),
) {
    let (blueprint, ship) = *player;
    let mut fit = stage.scene().fit.clone();
    let slot = picker.slot.as_ref().filter(|(of, _)| *of == blueprint.name).and_then(|(_, id)| ship.fitted.slot(*id));
    layout.inspector(|ui, _| {
        if let Some(slot) = slot {
            picker.heading(ui, &catalogue, ship.hull(), slot);
            fit.slots.extend(picker.list(ui, &catalogue, ship, slot, &mut what_if).map(|name| (slot.id(), name)));
        } else {
            meters(ui, blueprint, ship);
            fitter.show(ui, &catalogue, ship, &outfitter, &stage);
            whole_fit(ui, &catalogue, ship, &mut fit);
            if let Some(id) = slots(ui, blueprint, ship) {
                picker.open(&blueprint.name, id);
                overlays.selected = (id.kind == SlotKind::Weapon).then_some(Part::Mount(id.index));
            }
            fits.named.iter().for_each(|saved| fit_list.show(ui, ship, saved));
        }
        if fit != stage.scene().fit {
            ui.send(StageRequest::Refit(fit));
        }
    });
}

/// How much of its CPU, energy and engine limit the fit uses, and whether it is spaceworthy.
fn meters(ui: &mut Ui, blueprint: &Blueprint, ship: &ShipDesign) {
    let figures = &ship.figures;

    for (label, used, limit, unit) in [
        ("CPU", figures[Figure::CpuMax] - figures[Figure::Cpu], figures[Figure::CpuMax], ""),
        ("Energy when firing", figures[Figure::WeaponEnergy], figures[Figure::EnergyRegen], "MW"),
        ("Mass", figures[Figure::Mass], figures[Figure::EngineLimit], "t"),
    ] {
        let colour = if used > limit { theme::BAD } else { theme::ACCENT };
        widgets::row(ui, label, RichText::new(format!("{used:.0} of {limit:.0} {unit}")).color(colour));
        let share = if limit > 0.0 { (used / limit) as f32 } else { 0.0 };
        ui.add(egui::ProgressBar::new(share).desired_height(4.0).fill(colour));
    }
    figures::verdict(ui, figures);
    widgets::findings(ui, &blueprint.findings);
}

/// The controls that change many slots at once, and the cargo.
fn whole_fit(ui: &mut Ui, catalogue: &Catalogue, ship: &ShipDesign, fit: &mut Fit) {
    let fitted = &ship.fitted;
    ui.horizontal(|ui| {
        if ui.button("Stock").clicked() {
            *fit = Fit::default();
        }
        if ui.button("Strip").on_hover_text("Empty every slot that is not required").clicked() {
            *fit = fitted.stripped(|slot| !slot.is_required());
        }
        let takes = |outfit: &Outfit| fitted.place_for(outfit, |slot| slot.id().kind == SlotKind::Weapon).is_some();
        let weapons =
            catalogue.outfits_for(&fitted.ship).filter(|outfit| takes(outfit)).map(|outfit| outfit.name.as_str());
        if let Some(name) = widgets::pick(ui, "Fill weapon slots…", weapons) {
            for index in 0..fitted.ship.weapon_slots().count() {
                let place = Fitted::before_scripts(catalogue, &fitted.ship, fit)
                    .place_for(&catalogue.definitions.outfits[&name], |slot| slot.id() == SlotId::weapon(index));
                fit.slots.extend(place.map(|slot| (slot, name.to_owned())));
            }
        }
    });
    let hold = ship.figures[Figure::CargoCapacity].max(0.0);
    let slider = widgets::slider(&mut fit.cargo, 0.0..=hold).clamping(egui::SliderClamping::Edits);
    ui.add(slider.integer().suffix(" t").text("cargo"));
}

/// A button for each slot. Returns the slot that was clicked.
fn slots(ui: &mut Ui, blueprint: &Blueprint, ship: &ShipDesign) -> Option<SlotId> {
    let mut clicked = None;
    for kind in SlotKind::ALL.into_iter().rev() {
        widgets::section(ui, kind.name());
        for slot in ship.fitted.slots.iter().filter(|slot| slot.id().kind == kind) {
            let mount = blueprint.mounts.get(slot.id().index).filter(|_| kind == SlotKind::Weapon);
            let lent = mount.and_then(|mount| mount.gun.as_ref());
            let contents = match (&slot.outfit, slot.missing(), lent) {
                (Some(outfit), ..) => RichText::new(outfit.name.as_str()),
                (_, Some(name), _) => RichText::new(format!("{name} (missing)")).color(theme::WARN),
                (.., Some(gun)) => RichText::new(format!("Test weapon: {}", gun.name)).italics().color(theme::FAINT),
                _ => RichText::new(slot.prop_display().map_or("Empty".to_owned(), |prop| format!("Empty ({prop})")))
                    .color(theme::FAINT),
            };
            let size = &slot.slot.size.name().to_uppercase()[..1];
            let label = RichText::new(format!("{:>2} {size}", slot.id().index + 1)).monospace().color(theme::FAINT);
            let button = egui::Button::new((label, egui::AtomExt::atom_shrink(contents, true), egui::Atom::grow()))
                .truncate()
                .min_size(egui::vec2(ui.available_width(), 0.0));
            let response = ui.add_enabled(!slot.is_locked(), button).on_disabled_hover_text("This slot is locked");
            if response.clicked() {
                clicked = Some(slot.id());
            }
        }
    }
    for outfit in &ship.fitted.intrinsics {
        widgets::row(ui, "Intrinsic", outfit.name.as_str());
    }
    clicked
}
