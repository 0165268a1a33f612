//! The Outfit tab: slots, what fits them, and what each choice would do.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use super::{figures, layout::Layout, widgets};
use crate::{
    data::{
        catalogue::Catalogue,
        naev::{Outfit, SlotId, SlotKind},
    },
    engine::{
        hud::{Overlays, theme},
        sim::{Built, Player, Spacecraft, Stage, StageRequest},
    },
    model::{
        blueprint::{Blueprint, ShipDesign},
        fitting::{Figure, Figures, Fit, FittedSlot, SavedFits},
    },
    sandbox::{ConfigFolder, Notices},
    tools::edit::Part,
};

#[derive(Default)]
pub(super) struct OutfitTab {
    /// The slot being chosen for.
    slot: Option<SlotId>,
    search: String,
    name: String,
    saved: Option<SavedFits>,
    /// The figures that each choice for a slot would give. Working them out may run scripts.
    outcomes: HashMap<(SlotId, String), Figures>,
    outcomes_for: Weak<ShipDesign>,
}

pub(super) fn show(
    mut layout: Layout,
    mut commands: Commands,
    player: Single<(&Built, &Spacecraft), With<Player>>,
    (catalogue, stage, config): (Res<Catalogue>, Res<Stage>, Res<ConfigFolder>),
    (mut notices, mut overlays): (ResMut<Notices>, ResMut<Overlays>),
    mut tab: Local<OutfitTab>,
) -> Result {
    let (blueprint, ship) = *player;
    if tab.saved.take_if(|saved| saved.ship() != blueprint.name).is_some() {
        tab.slot = None;
    }
    if tab.saved.is_none() {
        tab.saved = config.0.as_ref().map(|config| SavedFits::of(&blueprint.name, config));
    }
    if !Weak::ptr_eq(&tab.outcomes_for, &Arc::downgrade(&ship.design)) {
        (tab.outcomes, tab.outcomes_for) = (HashMap::new(), Arc::downgrade(&ship.design));
    }
    let mut fit = stage.scene().fit.clone();
    layout.inspector(|ui, _| match tab.slot.and_then(|id| ship.fitted.slot(id)) {
        Some(slot) => choose(ui, &catalogue, ship, slot, &mut tab, &mut fit),
        None => {
            meters(ui, blueprint, ship);
            whole_fit(ui, &catalogue, ship, &mut fit);
            if let Some(id) = slots(ui, blueprint, ship) {
                tab.slot = Some(id);
                tab.search = String::new();
                overlays.selected = (id.kind == SlotKind::Weapon).then_some(Part::Mount(id.index));
            }
            saved_fits(ui, ship, &mut tab, &mut fit, &mut notices);
        }
    })?;
    if fit != stage.scene().fit {
        commands.trigger(StageRequest::Refit(fit));
    }
    Ok(())
}

fn meters(ui: &mut Ui, blueprint: &Blueprint, ship: &ShipDesign) {
    let figures = &ship.figures;
    let drain = blueprint.guns().map(|gun| gun.rating.energy * gun.rating.cadence(gun.weapon.kind));
    for (label, used, limit, unit) in [
        ("CPU", figures[Figure::CpuMax] - figures[Figure::Cpu], figures[Figure::CpuMax], ""),
        ("Energy when firing", drain.fold(0.0, |sum, drain| sum + drain), figures[Figure::EnergyRegen], "MW"),
        ("Mass", figures[Figure::Mass], figures[Figure::EngineLimit], "t"),
    ] {
        let colour = if used > limit { theme::BAD } else { theme::ACCENT };
        widgets::row(ui, label, RichText::new(format!("{used:.0} of {limit:.0} {unit}")).color(colour));
        ui.add(
            egui::ProgressBar::new(if limit > 0.0 { (used / limit) as f32 } else { 0.0 })
                .desired_height(4.0)
                .fill(colour),
        );
    }
    figures::verdict(ui, figures);
    widgets::findings(ui, &blueprint.findings);
}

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
                let place = catalogue
                    .slotted(&fitted.ship, fit)
                    .place_for(&catalogue.definitions.outfits[&name], |slot| slot.id() == SlotId::weapon(index));
                fit.slots.extend(place.map(|slot| (slot, name.to_owned())));
            }
        }
    });
    let hold = ship.figures[Figure::CargoCapacity].max(0.0);
    ui.add(
        egui::Slider::new(&mut fit.cargo, 0.0..=hold)
            .clamping(egui::SliderClamping::Edits)
            .integer()
            .custom_parser(widgets::typed_number)
            .suffix(" t")
            .text("cargo"),
    );
}

/// Returns the slot that was clicked.
fn slots(ui: &mut Ui, blueprint: &Blueprint, ship: &ShipDesign) -> Option<SlotId> {
    let mut clicked = None;
    for kind in SlotKind::ALL.into_iter().rev() {
        widgets::section(ui, kind.name());
        for slot in ship.fitted.slots.iter().filter(|slot| slot.id().kind == kind) {
            let lent = blueprint
                .mounts
                .get(slot.id().index)
                .filter(|_| kind == SlotKind::Weapon)
                .and_then(|mount| mount.gun.as_ref());
            let contents = match (&slot.outfit, slot.missing(), lent) {
                (Some(outfit), ..) => RichText::new(outfit.name.as_str()),
                (_, Some(name), _) => RichText::new(format!("{name} (missing)")).color(theme::WARN),
                (.., Some(gun)) => RichText::new(format!("Test weapon: {}", gun.name)).italics().color(theme::FAINT),
                _ => RichText::new(slot.prop_display().map_or("Empty".to_owned(), |prop| format!("Empty ({prop})")))
                    .color(theme::FAINT),
            };
            let label =
                RichText::new(format!("{:>2} {}", slot.id().index + 1, &slot.slot.size.name().to_uppercase()[..1]))
                    .monospace()
                    .color(theme::FAINT);
            let button = egui::Button::new((label, contents, egui::Atom::grow()))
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

fn choose(
    ui: &mut Ui,
    catalogue: &Catalogue,
    ship: &ShipDesign,
    slot: &FittedSlot,
    tab: &mut OutfitTab,
    fit: &mut Fit,
) {
    ui.horizontal(|ui| {
        if ui.button("← Back").clicked() {
            tab.slot = None;
        }
        ui.add(
            egui::Label::new(format!(
                "{}, {} {}",
                slot.id(),
                slot.slot.size.name(),
                slot.prop_display().unwrap_or_default()
            ))
            .truncate(),
        );
    });
    ui.add(egui::TextEdit::singleline(&mut tab.search).hint_text("Search outfits").desired_width(f32::INFINITY));
    let fits = |outfit: &&Arc<Outfit>| {
        widgets::matches(&outfit.name, &tab.search) && ship.fitted.refusal(slot, outfit).is_none()
    };
    for outfit in std::iter::once(None).chain(catalogue.outfits_for(ship.hull()).filter(fits).map(Some)) {
        let name = outfit.map_or("", |outfit| outfit.name.as_str());
        let weapon = outfit.and_then(|outfit| catalogue.definitions.weapon(outfit));
        let button = egui::Button::selectable(
            slot.wanted.as_deref().unwrap_or_default() == name,
            if name.is_empty() { "Empty" } else { name },
        )
        .frame_when_inactive(true);
        let response = ui.add(
            button
                .right_text(RichText::new(weapon.as_ref().map_or("", |weapon| weapon.label())).small())
                .truncate()
                .min_size(egui::vec2(ui.available_width(), 0.0)),
        );
        let chosen = fit.clone().with(slot.id(), name);
        // Only the rows that show are worked out, so each has the same height.
        let (_, place) = ui.allocate_space(egui::vec2(ui.available_width(), 28.0));
        let mut effects = ui.new_child(egui::UiBuilder::new().max_rect(place));
        if effects.is_rect_visible(effects.max_rect()) {
            let work_out = || catalogue.fitted(ship.hull(), &chosen).figures();
            let after = &*tab.outcomes.entry((slot.id(), name.to_owned())).or_insert_with(work_out);
            let list = |ui: &mut Ui| {
                for change in ship.figures.measures().changes(&after.measures()) {
                    ui.add(egui::Label::new(widgets::change(change)).extend());
                }
            };
            effects.shrink_clip_rect(effects.max_rect());
            effects.spacing_mut().interact_size.y = 11.0;
            effects.horizontal_wrapped(list);
            response.clone().on_hover_ui(|ui| {
                if let Some(outfit) = outfit {
                    ui.label(&outfit.description);
                }
                list(ui);
                figures::verdict(ui, after);
            });
        }
        if response.clicked() {
            *fit = chosen;
            tab.slot = None;
        }
    }
}

fn saved_fits(ui: &mut Ui, ship: &ShipDesign, tab: &mut OutfitTab, fit: &mut Fit, notices: &mut Notices) {
    let Some(saved) = &mut tab.saved else { return };
    widgets::section(ui, "Saved fits");
    ui.horizontal(|ui| {
        ui.add(egui::TextEdit::singleline(&mut tab.name).hint_text("Name").desired_width(170.0));
        let label = if saved.fits.contains_key(tab.name.trim()) { "Replace" } else { "Save" };
        if ui.add_enabled(!tab.name.trim().is_empty(), egui::Button::new(label)).clicked() {
            saved
                .save(tab.name.trim(), ship.fitted.pinned())
                .unwrap_or_else(|error| notices.fail(format!("Cannot save the fit: {error}")));
        }
    });
    ui.horizontal_wrapped(|ui| {
        for (name, chosen) in &saved.fits {
            if ui.button(name).clicked() {
                fit.clone_from(chosen);
            }
        }
    });
    for problem in &saved.problems {
        widgets::note(ui, theme::BAD, problem.to_string());
    }
}
