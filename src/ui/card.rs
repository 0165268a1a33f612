//! A Dirtside record card.

use bevy_egui::egui::{RichText, Ui};

use super::widgets;
use crate::{dirtside::Card, hud::theme};

/// The whole card, in a narrow column.
pub(super) fn show_brief(ui: &mut Ui, card: &Card) {
    widgets::note(ui, theme::TEXT, &card.subtitle);
    ui.separator();
    ui.spacing_mut().item_spacing.y = 2.0;
    for (label, value) in &card.facts {
        ui.horizontal_wrapped(|ui| {
            ui.weak(*label);
            ui.label(value);
        });
    }
    widgets::section(ui, "Weapons");
    for [weapon, range, die, chits] in &card.weapons {
        if !weapon.is_empty() {
            ui.strong(weapon);
        }
        widgets::row(ui, &format!("  {range}  {die}"), RichText::new(chits).small());
    }
    widgets::section(ui, "Points and capacity");
    for [part, points, capacity] in &card.bill {
        widgets::row(
            ui,
            part,
            format!("{points}{}{capacity}", if capacity.is_empty() || points.is_empty() { "" } else { " / " }),
        );
    }
}
