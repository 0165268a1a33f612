//! The outfits that fit one slot, and what each would do to the ship.

use crate::{
    model::{blueprint::ShipDesign, fitting::FittedSlot},
    sandbox::{
        Answers, DialogRequest, EditRequest, NewItem, WhatIf,
        ui::{figures, prelude::*},
    },
};

/// The room for two lines of changes.
const CHANGES_HEIGHT: f32 = 32.0;

#[derive(Default)]
pub struct Picker {
    /// The name of the ship and the slot that an outfit is being chosen for. With none, the picker is closed.
    pub slot: Option<(String, SlotId)>,
    search: String,
    /// The figure that the outfits are sorted by, the best first. With none, they go by name.
    sort_by: Option<Figure>,
}

impl Picker {
    pub fn open(&mut self, ship: &str, slot: SlotId) {
        self.slot = Some((ship.to_owned(), slot));
        self.search.clear();
    }

    /// The slot's name and its present outfit, with buttons that close the picker.
    pub fn heading(&mut self, ui: &mut Ui, catalogue: &Catalogue, ship: &Ship, slot: &FittedSlot) {
        ui.horizontal(|ui| {
            if ui.button("← Back").clicked() || ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                self.slot = None;
            }
            let what = format!("{}, {} {}", slot.id(), slot.slot.size.name(), slot.prop_display().unwrap_or_default());
            ui.add(egui::Label::new(what).truncate());
        });
        let Some(name) = slot.outfit.as_ref().map(|outfit| &outfit.name.value) else { return };
        ui.add(egui::Label::new(RichText::new(name).strong()).truncate());
        ui.horizontal(|ui| {
            if ui.button("Edit this outfit").clicked() {
                ui.send(EditRequest::CloseForms);
                ui.send(EditRequest::Open(Referent::Outfit, name.clone()));
                self.slot = None;
            }
            if ui.button("New outfit from this one…").clicked() {
                ui.send(DialogRequest::New(NewItem::outfit(catalogue, ship, name)));
                self.slot = None;
            }
        });
    }

    /// Lists the outfits, and returns the name of the one that is chosen. An empty name empties the slot.
    pub fn list(
        &mut self,
        ui: &mut Ui,
        catalogue: &Catalogue,
        ship: &ShipDesign,
        slot: &FittedSlot,
        what_if: &mut WhatIf,
    ) -> Option<String> {
        let is_entered = self.filters(ui);
        let offered = catalogue.outfits_for(ship.hull()).filter(|outfit| ship.fitted.refusal(slot, outfit).is_none());
        let mut names: Vec<&str> =
            offered.map(|outfit| outfit.name.as_str()).filter(|name| widgets::matches(name, &self.search)).collect();
        if let Some(figure) = self.sort_by {
            let sign = if figure.quantity().better < 0 { -1.0 } else { 1.0 };
            let mut merit =
                |name: &str| what_if.with_outfit.ask((slot.id(), name.to_owned())).map_or(0.0, |it| sign * it[figure]);
            let merits: HashMap<&str, f64> = names.iter().map(|name| (*name, merit(name))).collect();
            names.sort_by(|a, b| merits[b].total_cmp(&merits[a]));
        }
        let mut chosen = None;
        if self.search.trim().is_empty() {
            names.insert(0, "");
        } else if names.is_empty() {
            widgets::note(ui, theme::FAINT, "Nothing of that name fits this slot.");
        } else if is_entered {
            chosen = Some(names[0]);
        }
        for name in names {
            // Every row has the same height, so that only those in sight need their figures worked out.
            let size = egui::vec2(ui.available_width(), ui.spacing().interact_size.y + CHANGES_HEIGHT);
            let (_, place) = ui.allocate_space(size);
            if ui.is_rect_visible(place)
                && let Some(after) = what_if.with_outfit.ask((slot.id(), name.to_owned()))
            {
                let mut row = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(place));
                row.shrink_clip_rect(place);
                if self.row(&mut row, catalogue, [&ship.figures, after], slot, name, &mut what_if.shop_text) {
                    chosen = Some(name);
                }
            }
        }
        self.slot.take_if(|_| chosen.is_some());
        chosen.map(str::to_owned)
    }

    /// The search box and the choice of order. Returns whether Enter was pressed in the search box.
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

    /// One outfit, with the ship's figures `before` and `after` it is fitted. Returns whether it was clicked.
    fn row(
        &self,
        ui: &mut Ui,
        catalogue: &Catalogue,
        [before, after]: [&Figures; 2],
        slot: &FittedSlot,
        name: &str,
        shop_text: &mut Answers<Option<String>, Option<String>>,
    ) -> bool {
        let outfit = catalogue.definitions.outfits.get(name);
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
        let mut changes = before.measures().changes(&after.measures());
        // The figures that an outfit is usually chosen for come first.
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
            if let Some(Some(text)) = shop_text.ask(Some(name.to_owned())) {
                widgets::section(ui, "What the shop adds");
                ui.label(text);
            }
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
