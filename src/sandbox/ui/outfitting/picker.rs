//! The outfits that fit one slot, and what each would do to the ship.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use bevy_egui::egui::{self, RichText, Ui};

use crate::{
    data::catalogue::Catalogue,
    engine::hud::theme,
    model::{
        blueprint::ShipDesign,
        fitting::{Figure, Figures, Fit, FittedSlot},
    },
    sandbox::ui::{figures, widgets},
};

/// The room for two lines of changes.
const CHANGES_HEIGHT: f32 = 32.0;

#[derive(Default)]
pub(super) struct Picker {
    pub search: String,
    /// With none, they go by name.
    sort_by: Option<Figure>,
    /// The figures that each outfit would give in the slot. Working them out may run scripts.
    outcomes: HashMap<String, Figures>,
    outcomes_for: (Weak<ShipDesign>, String),
}

pub(super) enum Picked {
    Back,
    /// An empty name empties the slot.
    Outfit(String),
    Edit(String),
    Copy(String),
}

impl Picker {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        catalogue: &Catalogue,
        ship: &Arc<ShipDesign>,
        slot: &FittedSlot,
        fit: &Fit,
    ) -> Option<Picked> {
        if !self.outcomes_for.0.ptr_eq(&Arc::downgrade(ship)) || self.outcomes_for.1 != slot.id().to_string() {
            (self.outcomes, self.outcomes_for) = (HashMap::new(), (Arc::downgrade(ship), slot.id().to_string()));
        }
        let mut picked = heading(ui, slot);
        let is_entered = self.filters(ui);
        let offered = catalogue.outfits_for(ship.hull()).filter(|outfit| ship.fitted.refusal(slot, outfit).is_none());
        let mut names: Vec<&str> =
            offered.map(|outfit| outfit.name.as_str()).filter(|name| widgets::matches(name, &self.search)).collect();
        let outcome = |outcomes: &mut HashMap<String, Figures>, name: &str| {
            if !outcomes.contains_key(name) {
                let fitted = catalogue.fitted(ship.hull(), &fit.clone().with(slot.id(), name));
                outcomes.insert(name.to_owned(), fitted.figures());
            }
        };
        if let Some(figure) = self.sort_by {
            names.iter().for_each(|name| outcome(&mut self.outcomes, name));
            let merit =
                |name: &str| self.outcomes[name][figure] * if figure.quantity().better < 0 { -1.0 } else { 1.0 };
            names.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        }
        if self.search.trim().is_empty() {
            names.insert(0, "");
        } else if names.is_empty() {
            widgets::note(ui, theme::FAINT, "Nothing of that name fits this slot.");
        } else if is_entered {
            picked = Some(Picked::Outfit(names[0].to_owned()));
        }
        for name in names {
            // Only the rows that show are worked out, so each has the same height.
            let size = egui::vec2(ui.available_width(), ui.spacing().interact_size.y + CHANGES_HEIGHT);
            let (_, place) = ui.allocate_space(size);
            if ui.is_rect_visible(place) {
                outcome(&mut self.outcomes, name);
                let mut row = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(place));
                row.shrink_clip_rect(place);
                if self.row(&mut row, catalogue, ship, slot, name) {
                    picked = Some(Picked::Outfit(name.to_owned()));
                }
            }
        }
        picked.or(ui.input(|input| input.key_pressed(egui::Key::Escape)).then_some(Picked::Back))
    }

    /// Returns whether Enter was pressed in the search box.
    fn filters(&mut self, ui: &mut Ui) -> bool {
        let is_entered = widgets::search_box(ui, &mut self.search, "Search outfits", f32::INFINITY);
        ui.horizontal(|ui| {
            ui.weak("Sort by");
            let label = |figure: Option<Figure>| figure.map_or("Name", Figure::label);
            egui::ComboBox::from_id_salt("sort").selected_text(label(self.sort_by)).height(420.0).show_ui(ui, |ui| {
                ui.selectable_value(&mut self.sort_by, None, label(None));
                widgets::figure_menu(ui, |figure| self.sort_by == Some(figure)).inspect(|it| self.sort_by = Some(*it));
            });
        });
        ui.separator();
        is_entered
    }

    /// Returns whether it was clicked.
    fn row(&self, ui: &mut Ui, catalogue: &Catalogue, ship: &ShipDesign, slot: &FittedSlot, name: &str) -> bool {
        let (outfit, after) = (catalogue.definitions.outfits.get(name), &self.outcomes[name]);
        let weapon = outfit.and_then(|outfit| catalogue.definitions.weapon(outfit));
        let aside = match self.sort_by {
            Some(figure) => widgets::measure_text(&after.measure(figure)),
            None => weapon.as_ref().map_or("", |weapon| weapon.label()).to_owned(),
        };
        let is_fitted = slot.wanted.as_deref().unwrap_or_default() == name;
        let button = egui::Button::selectable(is_fitted, if name.is_empty() { "Empty" } else { name })
            .frame_when_inactive(true)
            .right_text(RichText::new(aside).size(12.0).color(theme::TEXT))
            .truncate();
        let response = ui.add(button.min_size(egui::vec2(ui.available_width(), 0.0)));
        let mut changes = ship.figures.measures().changes(&after.measures());
        // What it is picked for comes first.
        let headline = [Figure::DamagePerSecond, Figure::WeaponRange, Figure::EffectiveHealth];
        changes.sort_by_key(|change| headline.iter().all(|figure| figure.key() != change.after.quantity.key));
        let list = |ui: &mut Ui| {
            changes.iter().for_each(|change| drop(ui.add(egui::Label::new(widgets::change(change)).extend())))
        };
        ui.spacing_mut().interact_size.y = 12.0;
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.horizontal_wrapped(list);
        let details = |ui: &mut Ui| {
            ui.set_max_width(300.0);
            outfit.inspect(|outfit| drop(ui.label(&outfit.description)));
            if let Some(group) = after.weapons.iter().find(|group| *group.outfit.name == name) {
                widgets::section(ui, "This weapon");
                widgets::weapon(ui, group);
            }
            widgets::section(ui, "The ship with it");
            list(ui);
            figures::verdict(ui, after);
        };
        response.on_hover_ui(details).clicked()
    }
}

fn heading(ui: &mut Ui, slot: &FittedSlot) -> Option<Picked> {
    let back = ui.horizontal(|ui| {
        let back = ui.button("← Back").clicked();
        let what = format!("{}, {} {}", slot.id(), slot.slot.size.name(), slot.prop_display().unwrap_or_default());
        ui.add(egui::Label::new(what).truncate());
        back
    });
    let of_outfit = slot.outfit.as_ref().and_then(|outfit| {
        let name = || outfit.name.value.clone();
        ui.add(egui::Label::new(RichText::new(name()).strong()).truncate());
        let buttons = ui.horizontal(|ui| {
            let edit = ui.button("Edit this outfit").clicked().then(|| Picked::Edit(name()));
            edit.or(ui.button("New outfit from this one…").clicked().then(|| Picked::Copy(name())))
        });
        buttons.inner
    });
    of_outfit.or(back.inner.then_some(Picked::Back))
}
