//! The Compare page: a few ships and fits side by side, their damage and a line-up, and the whole fleet as a table and
//! as a plot.

mod damage;
mod fleet;
mod scatter;
mod side_by_side;
mod table;

use std::sync::{Arc, Weak};

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::{layout::Layout, widgets};
use crate::{
    data::{catalogue::Catalogue, naev::Definitions},
    engine::{
        sim::{Built, Player, Stage},
        view::Exhibits,
    },
    model::{
        blueprint::{Aids, Blueprint},
        demo::Scene,
        fitting::{Fit, SavedFits},
    },
    sandbox::{ConfigFolder, Export, Fly, Notices, Settings, SlotsChanged},
    tools::report,
};

#[derive(Clone, Copy, Default, PartialEq)]
enum View {
    #[default]
    SideBySide,
    Damage,
    LineUp,
    Table,
    Plot,
}

/// A ship and a fit that are kept to compare with. Its label is unlike any other's.
#[derive(Clone, PartialEq)]
struct Pin {
    label: String,
    ship: String,
    fit: Fit,
}

struct Column {
    label: String,
    craft: Arc<Blueprint>,
}

#[derive(Resource, Default)]
pub(super) struct ComparePage {
    view: View,
    pinned: Vec<Pin>,
    /// The flown craft, and then those that are pinned.
    columns: Vec<Column>,
    /// The data that the columns, and then the fleet, were worked out from.
    data: [Weak<Definitions>; 2],
    fleet: fleet::Fleet,
    scatter: scatter::Scatter,
    damage: damage::DamagePlots,
}

pub(super) fn follow_slots(mut changes: MessageReader<SlotsChanged>, mut page: ResMut<ComparePage>) {
    for change in changes.read() {
        page.pinned.iter_mut().for_each(|pin| change.carry(&pin.ship, &mut pin.fit));
    }
}

pub(super) fn show(
    mut layout: Layout,
    flown: Single<&Built, With<Player>>,
    (catalogue, stage, config): (Res<Catalogue>, Res<Stage>, Res<ConfigFolder>),
    (mut exhibits, mut notices): (ResMut<Exhibits>, ResMut<Notices>),
    (mut fly, mut exports): (MessageWriter<Fly>, MessageWriter<Export>),
    mut page: ResMut<ComparePage>,
) -> Result {
    let pinned = page.pinned.clone();
    layout.panel("compare", egui::Panel::top("compare bar"), |ui, settings| {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            page.choose_view(ui);
            ui.separator();
            if page.view != View::LineUp && ui.button("Export CSV").clicked() {
                page.export(settings, &mut notices);
            } else if page.view == View::LineUp && ui.button("Save as PNG").clicked() {
                exports.write(Export::LineUp(page.columns.iter().map(|column| column.craft.name.clone()).collect()));
            }
        });
        if !page.shows_fleet() {
            ui.horizontal_wrapped(|ui| page.choose_ships(ui, &catalogue, stage.scene(), &flown, &config));
        }
        ui.add_space(2.0);
    })?;
    let has_new_pins = pinned != page.pinned;
    page.catch_up(&catalogue, &flown, has_new_pins);
    let ComparePage { view, columns, fleet, scatter, damage, .. } = &mut *page;
    let in_line_up = columns.iter().filter(|_| *view == View::LineUp).map(|column| column.craft.clone());
    *exhibits = Exhibits::line_up(in_line_up.collect());
    if *view == View::LineUp {
        return Ok(());
    }
    layout.page(|ui, _| match view {
        View::SideBySide | View::LineUp => side_by_side::show(ui, columns),
        View::Damage => damage.show(ui, &catalogue, columns),
        View::Table => {
            widgets::findings(ui, &fleet.findings);
            fly.write_batch(fleet.show(ui, &flown.name).map(Fly));
        }
        View::Plot => {
            widgets::findings(ui, &fleet.findings);
            scatter.show(ui, &fleet.ships, &flown);
        }
    })
}

impl ComparePage {
    fn shows_fleet(&self) -> bool {
        matches!(self.view, View::Table | View::Plot)
    }

    fn choose_view(&mut self, ui: &mut Ui) {
        for (view, label) in [
            (View::SideBySide, "Side by side"),
            (View::Damage, "Damage plots"),
            (View::LineUp, "Line-up"),
            (View::Table, "Fleet table"),
            (View::Plot, "Scatter plot"),
        ] {
            ui.selectable_value(&mut self.view, view, label);
        }
    }

    /// Works out again whatever shows and is out of date.
    fn catch_up(&mut self, catalogue: &Catalogue, flown: &Arc<Blueprint>, has_new_pins: bool) {
        let (data, shows_fleet) = (Arc::downgrade(&catalogue.definitions), self.shows_fleet());
        let has_new_data = !std::mem::replace(&mut self.data[usize::from(shows_fleet)], data.clone()).ptr_eq(&data);
        if shows_fleet && has_new_data {
            self.fleet.read(catalogue);
        } else if has_new_data || has_new_pins || self.columns.first().is_none_or(|own| !Arc::ptr_eq(&own.craft, flown))
        {
            let column = |Pin { label, ship, fit }: &Pin| {
                Some(Column {
                    label: label.clone(),
                    craft: Arc::new(Blueprint::named(catalogue, ship, fit, Aids::NONE)?),
                })
            };
            let own = Column { label: format!("{}, as flown", flown.name), craft: flown.clone() };
            self.columns = [own].into_iter().chain(self.pinned.iter().filter_map(column)).collect();
        }
    }

    fn export(&self, settings: &Settings, notices: &mut Notices) {
        let rows: Vec<_> = if self.shows_fleet() {
            self.fleet
                .ships
                .iter()
                .map(|(name, class, figures)| (name.as_str(), class.as_str(), figures.measures()))
                .collect()
        } else {
            self.columns
                .iter()
                .map(|Column { label, craft }| (label.as_str(), craft.class.as_str(), craft.measures()))
                .collect()
        };
        notices.write_new(settings, "ships", "csv", report::csv(&rows));
    }

    fn choose_ships(
        &mut self,
        ui: &mut Ui,
        catalogue: &Catalogue,
        scene: &Scene,
        flown: &Blueprint,
        config: &ConfigFolder,
    ) {
        let both = flown.as_ship().zip(config.0.as_ref());
        let saved = || both.map(|(ship, config)| SavedFits::of(ship.hull(), config).fits).unwrap_or_default();
        if ui
            .button("Pin this fit")
            .on_hover_text("Keep the current ship and fit here, to compare another with")
            .clicked()
        {
            let current = flown.as_ship().map(|ship| ship.fitted.pinned());
            let name = saved().into_iter().find(|(_, fit)| Some(fit) == current.as_ref()).map(|(name, _)| name);
            self.pin(&scene.ship, name.as_deref(), &scene.fit);
        }
        if ui.button("Add its saved fits").clicked() {
            saved().iter().for_each(|(name, fit)| self.pin(&scene.ship, Some(name), fit));
        }
        if let Some(ship) = widgets::pick(ui, "Add a ship…", catalogue.crafts().map(|(name, _)| name)) {
            self.pin(&ship, None, &Fit::default());
        }
        if ui.button("Add its class").clicked() {
            let ships = catalogue.ships().filter(|ship| ship.class() == flown.class).map(|ship| &ship.name.value);
            let vehicles = catalogue.listed_vehicles().map(|(name, _)| name).filter(|_| flown.as_ship().is_none());
            for name in ships.chain(vehicles).filter(|name| **name != scene.ship).take(20) {
                self.pin(name, None, &Fit::default());
            }
        }
        if ui.add_enabled(!self.pinned.is_empty(), egui::Button::new("Clear")).clicked() {
            self.pinned.clear();
        }
        self.pinned.retain(|pin| !ui.small_button(format!("{} ×", pin.label)).on_hover_text("Unpin").clicked());
    }

    /// A fit that has no saved `name` gets a number.
    fn pin(&mut self, ship: &str, name: Option<&str>, fit: &Fit) {
        let is_free = |label: &String| self.pinned.iter().all(|pin| pin.label != *label);
        let label = match name {
            Some(name) => format!("{ship}@{name}"),
            None if fit.is_stock() => ship.to_owned(),
            None if self.pinned.iter().any(|pin| pin.ship == ship && pin.fit == *fit) => return,
            None => (1..).map(|number| format!("{ship}, fit {number}")).find(is_free).unwrap_or_default(),
        };
        self.pinned.retain(|pin| pin.label != label);
        self.pinned.push(Pin { label, ship: ship.to_owned(), fit: fit.clone() });
    }
}
