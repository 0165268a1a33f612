//! The parts of a form that say what an heir takes from its parent, and give a value back to it.

use super::Form;
use crate::{sandbox::ui::prelude::*, tools::copied_stats::drift};

impl Form<'_> {
    /// The button at the end of a row. It gives the value back to the parent if that has one, and otherwise removes it
    /// if it `is_removable`.
    pub(super) fn row_button(&self, ui: &mut Ui, route: &Route, is_removable: bool) {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| match self.record.giving_back(route) {
            Some((parent, edit)) => {
                let (name, value) = (format!("Give {route} back to the {parent}"), self.record.parents_value(route));
                let button =
                    ui.add(egui::Button::new(RichText::new("⟲").color(theme::ACCENT)).frame_when_inactive(false));
                button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
                let value =
                    value.filter(|value| !value.is_empty()).map(|value| format!(", which has {}", quoted(value)));
                if button.on_hover_text(widgets::prose(&format!("{name}{}", value.unwrap_or_default()))).clicked() {
                    self.edit(edit);
                }
            }
            None if is_removable => self.remove_button(ui, route),
            None => {}
        });
    }

    /// The button that drops an heir's own copy of such a group as `stats`. It goes below the rows, so that they do not
    /// move under the pointer when an edit makes that copy.
    pub(super) fn whole_group_button(&self, ui: &mut Ui, route: &Route) {
        let giving_back = self.record.giving_back(route).filter(|_| self.record.is_taken_whole(route));
        if let Some((parent, edit)) = giving_back
            && ui.button(format!("Inherit the {parent}'s {route} again")).clicked()
        {
            self.edit(edit);
        }
    }

    /// For a group that an heir has all of or none of, such as `stats`, says how it stands between parents and heirs.
    pub(super) fn whole_group_notes(&self, ui: &mut Ui, route: &Route) {
        let (Some(ship), true) = (self.fitted.map(|fitted| &fitted.ship), self.record.is_taken_whole(route)) else {
            return;
        };
        if let Some(parent) = self.record.inherited_from(route) {
            let note = format!(
                "These are the {parent}'s. The game takes `{route}` whole, so changing one copies them all here."
            );
            widgets::note(ui, theme::FAINT, note);
        } else if let Some((parent, _)) = self.record.giving_back(route) {
            let note = format!("These replace all the {parent}'s {route}, and do not follow changes to those.");
            match drift(self.catalogue, ship).filter(|_| *route == Route::of("stats")) {
                Some(drift) => widgets::note(ui, theme::WARN, format!("Note that {}.", drift.message)),
                None => widgets::note(ui, theme::FAINT, note),
            };
        }
        let is_apart = |heir: &&Arc<Ship>| {
            heir.parent.as_deref() == Some(&ship.name.value) && route.element(&heir.document.root).is_some()
        };
        let apart = Vec::from_iter(self.catalogue.ships().filter(is_apart).map(|heir| heir.name.as_str()));
        if !apart.is_empty() {
            widgets::note(
                ui,
                theme::FAINT,
                format!("A change here does not reach the heirs with {route} of their own: {}.", apart.join(", ")),
            );
        }
    }
}
