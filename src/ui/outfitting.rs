//! The Outfit tab: slots, what fits them, and what each choice would do.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use super::{figures, layout::Layout, widgets};
use crate::{
    blueprint::Blueprint,
    catalogue::Catalogue,
    edit::Part,
    hud::{Overlays, theme},
    naev::{Figure, Fit, FittedSlot, Outfit, SavedFits, SlotId, SlotKind, WeaponKind},
    sandbox::Notices,
    sim::{Built, Player, Stage},
};

#[derive(Default)]
pub(super) struct Desk {
    /// The slot being chosen for.
    slot: Option<SlotId>,
    search: String,
    name: String,
    saved: Option<SavedFits>,
}

pub(super) fn show(
    mut layout: Layout,
    blueprint: Single<&Built, With<Player>>,
    (catalogue, mut stage): (Res<Catalogue>, ResMut<Stage>),
    (mut notices, mut overlays): (ResMut<Notices>, ResMut<Overlays>),
    mut desk: Local<Desk>,
) -> Result {
    if desk.saved.take_if(|saved| saved.ship() != blueprint.name).is_some() {
        desk.slot = None;
    }
    if desk.saved.is_none() {
        desk.saved = SavedFits::of(&blueprint.name);
    }
    let mut fit = stage.scene.fit.clone();
    layout.inspector(|ui, _| match desk.slot.and_then(|id| blueprint.fitted.slot(id)) {
        _ if blueprint.chassis.is_some() => {
            ui.weak("A vehicle's weapons and equipment are set in its file.");
        }
        Some(slot) => choose(ui, &catalogue, &blueprint, slot, &mut desk, &mut fit),
        None => {
            meters(ui, &blueprint);
            whole_fit(ui, &catalogue, &blueprint, &mut fit);
            if let Some(id) = slots(ui, &blueprint) {
                desk.slot = Some(id);
                desk.search = String::new();
                overlays.selected = (id.kind == SlotKind::Weapon).then_some(Part::Mount(id.index));
            }
            saved_fits(ui, &blueprint, &mut desk, &mut fit, &mut notices);
        }
    })?;
    if fit != stage.scene.fit {
        stage.scene.fit = fit;
    }
    Ok(())
}

fn meters(ui: &mut Ui, blueprint: &Blueprint) {
    let figures = &blueprint.figures;
    let drain = blueprint.guns().map(|gun| {
        let rating = gun.weapon.rated(&figures.modifiers, &blueprint.fitted.rules);
        if gun.weapon.kind == WeaponKind::Beam {
            rating.energy * rating.life / (rating.life + rating.delay)
        } else {
            rating.energy / rating.delay
        }
    });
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
}

fn whole_fit(ui: &mut Ui, catalogue: &Catalogue, blueprint: &Blueprint, fit: &mut Fit) {
    let fitted = &blueprint.fitted;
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
            for index in 0..blueprint.mounts.len() {
                let place = catalogue
                    .fitted(&fitted.ship, fit)
                    .place_for(&catalogue.definitions.outfits[name], |slot| slot.id() == SlotId::weapon(index));
                fit.slots.extend(place.map(|slot| (slot, name.to_owned())));
            }
        }
    });
    let hold = blueprint.figures[Figure::CargoCapacity].max(0.0);
    ui.add(
        egui::Slider::new(&mut fit.cargo, 0.0..=hold)
            .clamping(egui::SliderClamping::Edits)
            .integer()
            .suffix(" t")
            .text("cargo"),
    );
}

/// Returns the slot that was clicked.
fn slots(ui: &mut Ui, blueprint: &Blueprint) -> Option<SlotId> {
    let mut clicked = None;
    for kind in SlotKind::ALL.into_iter().rev() {
        widgets::section(ui, kind.name());
        for slot in blueprint.fitted.slots.iter().filter(|slot| slot.id().kind == kind) {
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
    for outfit in &blueprint.fitted.intrinsics {
        widgets::row(ui, "Intrinsic", outfit.name.as_str());
    }
    clicked
}

fn choose(
    ui: &mut Ui,
    catalogue: &Catalogue,
    blueprint: &Blueprint,
    slot: &FittedSlot,
    desk: &mut Desk,
    fit: &mut Fit,
) {
    ui.horizontal(|ui| {
        if ui.button("← Back").clicked() {
            desk.slot = None;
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
    ui.add(egui::TextEdit::singleline(&mut desk.search).hint_text("Search outfits").desired_width(f32::INFINITY));
    let fits = |outfit: &&Arc<Outfit>| {
        widgets::matches(&outfit.name, &desk.search) && blueprint.fitted.refusal(slot, outfit).is_none()
    };
    for outfit in std::iter::once(None).chain(catalogue.outfits_for(blueprint.ship()).filter(fits).map(Some)) {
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
            let before = &blueprint.figures;
            let after = catalogue.fitted(blueprint.ship(), &chosen).figures();
            let list = |ui: &mut Ui| {
                for figure in before.changes(&after) {
                    ui.add(egui::Label::new(widgets::change(figure, before[figure], after[figure])).extend());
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
                figures::verdict(ui, &after);
            });
        }
        if response.clicked() {
            *fit = chosen;
            desk.slot = None;
        }
    }
}

fn saved_fits(ui: &mut Ui, blueprint: &Blueprint, desk: &mut Desk, fit: &mut Fit, notices: &mut Notices) {
    let Some(saved) = &mut desk.saved else { return };
    widgets::section(ui, "Saved fits");
    ui.horizontal(|ui| {
        ui.add(egui::TextEdit::singleline(&mut desk.name).hint_text("Name").desired_width(170.0));
        let label = if saved.fits.contains_key(desk.name.trim()) { "Replace" } else { "Save" };
        if ui.add_enabled(!desk.name.trim().is_empty(), egui::Button::new(label)).clicked() {
            saved
                .save(desk.name.trim(), blueprint.fitted.pinned())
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
