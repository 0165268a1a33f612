//! The ships that are sold with some outfits, and what unsaved edits do to each.

use super::prelude::*;
use crate::sandbox::WhatIf;

/// The ships that are sold with an outfit which `is_meant`, or with a weapon that fires one.
pub(super) fn carriers(catalogue: &Catalogue, is_meant: impl Fn(&Outfit) -> bool) -> Vec<&Arc<Ship>> {
    let outfit = |name: &At<String>| catalogue.definitions.outfits.get(name.as_str());
    let carries = |ship: &&Arc<Ship>| {
        let mut own = ship.slots.iter().flat_map(|slot| &slot.stock).chain(&ship.intrinsics).filter_map(outfit);
        own.any(|it| {
            is_meant(it) || it.weapon().and_then(|gun| outfit(gun.ammo.as_ref()?)).is_some_and(|it| is_meant(it))
        })
    };
    catalogue.ships().filter(carries).collect()
}

/// `path` is the file whose edits are shown. With none, those of every file are.
pub(super) fn show(ui: &mut Ui, carriers: &[&Arc<Ship>], path: Option<&str>, what_if: &mut WhatIf) {
    for carrier in carriers {
        // Only ships that are in sight, or were scrolled past, are worked out.
        if ui.label(carrier.name.as_str()).rect.top() < ui.clip_rect().bottom() {
            let asked = (path.map(str::to_owned), carrier.name.value.clone());
            let Some((changes, faults)) = what_if.with_edits.ask(asked) else { continue };
            for fault in faults {
                widgets::note(ui, theme::BAD, format!("It cannot take off, since {fault}."));
            }
            for change in changes {
                ui.indent(carrier.name.as_str(), |ui| ui.add(egui::Label::new(widgets::change(change)).truncate()));
            }
        }
    }
}
