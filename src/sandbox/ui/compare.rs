//! The Compare page: side by side, the whole fleet as a table and as a plot, and a line-up.

use std::sync::{Arc, Weak};

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use super::{layout::Layout, scatter::Scatter, widgets};
use crate::{
    base::{
        diagnostic::{Diagnostic, tidy},
        storage,
    },
    data::{
        catalogue::Catalogue,
        naev::{Definitions, Kind},
    },
    engine::{
        hud::theme,
        sim::{Built, Player, Stage},
        view::Exhibits,
    },
    model::{
        blueprint::{Aids, Blueprint},
        fitting::{Figure, Figures, Fit},
        measure::Measures,
    },
    sandbox::{Export, Fly, Notices},
    tools::report,
};

#[derive(Clone, Copy, Default, PartialEq)]
enum View {
    #[default]
    SideBySide,
    Table,
    Plot,
    LineUp,
}

#[derive(Default)]
pub(super) struct ComparePage {
    view: View,
    /// The ships and fits beside the current one.
    pinned: Vec<(String, Fit)>,
    shown: Vec<Arc<Blueprint>>,
    /// The name, class and stock figures of every ship.
    fleet: Vec<(String, String, Figures)>,
    /// What could not be read of those.
    fleet_findings: Vec<Diagnostic>,
    /// The data that all of these were worked out from.
    definitions: Weak<Definitions>,
    /// By name if there is no figure, and whether downwards.
    order: (Option<Figure>, bool),
    scatter: Scatter,
}

pub(super) fn show(
    mut layout: Layout,
    blueprint: Single<&Built, With<Player>>,
    (catalogue, stage): (Res<Catalogue>, Res<Stage>),
    (mut exhibits, mut notices): (ResMut<Exhibits>, ResMut<Notices>),
    (mut fly, mut exports): (MessageWriter<Fly>, MessageWriter<Export>),
    mut page: Local<ComparePage>,
) -> Result {
    let pinned = page.pinned.clone();
    let is_stale = !page.definitions.ptr_eq(&Arc::downgrade(&catalogue.definitions));
    if is_stale {
        page.read_fleet(&catalogue);
    }
    let mut bar = |ui: &mut Ui, settings: &mut crate::sandbox::Settings| {
        for (view, label) in [
            (View::SideBySide, "Side by side"),
            (View::Table, "Fleet table"),
            (View::Plot, "Scatter plot"),
            (View::LineUp, "Line-up"),
        ] {
            ui.selectable_value(&mut page.view, view, label);
        }
        ui.separator();
        if matches!(page.view, View::SideBySide | View::LineUp) {
            page.choose_ships(ui, &catalogue, &stage, &blueprint.class);
        }
        if page.view == View::LineUp {
            if ui.button("Save as PNG").clicked() {
                exports.write(Export::LineUp(page.shown.iter().map(|ship| ship.name.clone()).collect()));
            }
        } else if ui.button("Export CSV").clicked() {
            let rows: Vec<_> = if page.view == View::SideBySide {
                page.shown.iter().map(|craft| (craft.name.as_str(), craft.class.as_str(), craft.measures())).collect()
            } else {
                page.fleet
                    .iter()
                    .map(|(name, class, figures)| (name.as_str(), class.as_str(), figures.measures()))
                    .collect()
            };
            notices.write_new(settings, "ships", "csv", |output| storage::write(output, &report::csv(&rows)?));
        }
    };
    layout.panel("compare", egui::Panel::top("compare bar").exact_size(30.0), |ui, settings| {
        ui.horizontal_centered(|ui| bar(ui, settings));
    })?;
    if is_stale
        || pinned != page.pinned
        || page.shown.len() > page.pinned.len() + 1
        || page.shown.first().is_none_or(|first| !Arc::ptr_eq(first, &blueprint))
    {
        let others = page
            .pinned
            .iter()
            .filter_map(|(name, fit)| Blueprint::named(&catalogue, name, fit, Aids::NONE).map(Arc::new));
        page.shown = [blueprint.0.clone()].into_iter().chain(others).collect();
    }
    *exhibits = Exhibits::line_up(if page.view == View::LineUp { page.shown.clone() } else { Vec::new() });
    match page.view {
        View::SideBySide => layout.page(|ui, _| page.side_by_side(ui)),
        View::Table => layout.page(|ui, _| {
            widgets::findings(ui, &page.fleet_findings);
            fly.write_batch(page.table(ui, &blueprint.name).map(Fly));
        }),
        View::Plot => {
            let ComparePage { scatter, fleet, fleet_findings, .. } = &mut *page;
            layout.page(|ui, _| {
                widgets::findings(ui, &*fleet_findings);
                scatter.show(ui, fleet, &blueprint);
            })
        }
        View::LineUp => Ok(()),
    }
}

impl ComparePage {
    fn read_fleet(&mut self, catalogue: &Catalogue) {
        self.definitions = Arc::downgrade(&catalogue.definitions);
        self.fleet.clear();
        self.fleet_findings = catalogue.unreadable(Kind::Ship).chain(catalogue.layer_errors(None)).cloned().collect();
        for ship in catalogue.ships() {
            let fitted = catalogue.fitted(ship, &Fit::default());
            self.fleet.push((ship.name.value.clone(), ship.class().to_owned(), fitted.figures()));
            self.fleet_findings.extend(fitted.findings(catalogue));
        }
        tidy(&mut self.fleet_findings);
        self.sort();
    }

    fn choose_ships(&mut self, ui: &mut Ui, catalogue: &Catalogue, stage: &Stage, class: &str) {
        let stock = |name: &str| (name.to_owned(), Fit::default());
        self.pinned
            .extend(widgets::pick(ui, "Add a ship…", catalogue.crafts().map(|(name, _)| name)).as_deref().map(stock));
        if ui.button("Add its class").clicked() {
            let ships = catalogue.ships().filter(|ship| ship.class() == class).map(|ship| &ship.name.value);
            let vehicles = catalogue
                .listed_vehicles()
                .map(|(name, _)| name)
                .filter(|_| catalogue.vehicles.contains_key(&stage.scene().ship));
            self.pinned = ships
                .chain(vehicles)
                .filter(|name| **name != stage.scene().ship)
                .map(|name| stock(name))
                .take(20)
                .collect();
        }
        if ui
            .button("Pin this fit")
            .on_hover_text("Keep the current ship and fit here, to compare another with")
            .clicked()
        {
            self.pinned.push((stage.scene().ship.clone(), stage.scene().fit.clone()));
        }
        if ui.add_enabled(!self.pinned.is_empty(), egui::Button::new("Clear")).clicked() {
            self.pinned.clear();
        }
    }

    fn side_by_side(&self, ui: &mut Ui) {
        let all: Vec<Measures> = self.shown.iter().map(|craft| craft.measures()).collect();
        widgets::findings(ui, self.shown.iter().flat_map(|craft| &craft.findings));
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            egui::Grid::new("sides").striped(true).min_col_width(110.0).show(ui, |ui| {
                ui.label("");
                for ship in &self.shown {
                    ui.strong(&ship.name);
                }
                for quantity in Measures::quantities(&all) {
                    ui.end_row();
                    ui.weak(quantity.label);
                    for own in all.iter().map(|measures| measures.get(quantity)) {
                        let text = own.map(widgets::measure_text).unwrap_or_default();
                        match own.zip(all[0].get(quantity)).filter(|(own, first)| own.shown() != first.shown()) {
                            Some((own, first)) => {
                                let arrow = if own.value > first.value { "↑" } else { "↓" };
                                ui.colored_label(theme::of_change(own.improves_on(first)), format!("{text}  {arrow}"))
                            }
                            None => ui.label(text),
                        };
                    }
                }
                ui.end_row();
            });
        });
    }

    fn sort(&mut self) {
        let (by, is_down) = self.order;
        self.fleet.sort_by(|a, b| {
            let order = by.map_or(a.0.cmp(&b.0), |figure| a.2[figure].total_cmp(&b.2[figure]));
            if is_down { order.reverse() } else { order }
        });
    }

    /// Returns the name of a ship that was clicked.
    fn table(&mut self, ui: &mut Ui, current: &str) -> Option<String> {
        fn cell(ui: &mut Ui, column: usize, text: impl Into<RichText>) -> egui::Response {
            let size = egui::vec2([170.0, 110.0].get(column).copied().unwrap_or(84.0), 18.0);
            let layout = if column < 2 {
                egui::Layout::left_to_right(egui::Align::Center)
            } else {
                egui::Layout::right_to_left(egui::Align::Center)
            };
            ui.allocate_ui_with_layout(size, layout, |ui| {
                ui.set_min_size(size);
                ui.add(egui::Label::new(text.into()).truncate().sense(egui::Sense::CLICK))
            })
            .inner
        }
        let mut clicked = None;
        egui::ScrollArea::horizontal().show(ui, |ui| {
            ui.horizontal(|ui| {
                for (column, by) in [None, None].into_iter().chain(Figure::all().map(Some)).enumerate() {
                    let arrow = if self.order.0 != by || column == 1 {
                        ""
                    } else if self.order.1 {
                        " ↓"
                    } else {
                        " ↑"
                    };
                    let heading = by.map_or(if column == 0 { "Ship" } else { "Class" }, Figure::label);
                    if cell(ui, column, RichText::new(format!("{heading}{arrow}")).color(theme::ACCENT)).clicked() {
                        self.order = (by, self.order == (by, false));
                        self.sort();
                    }
                }
            });
            egui::ScrollArea::vertical().auto_shrink([true, false]).show_rows(
                ui,
                18.0,
                self.fleet.len(),
                |ui, rows| {
                    for (name, class, figures) in &self.fleet[rows] {
                        let cells = [name.clone(), class.clone()].into_iter().chain(
                            figures
                                .measures()
                                .0
                                .into_iter()
                                .map(|measure| format!("{}{}", measure.shown(), measure.mark())),
                        );
                        let colour = if name == current { theme::WARN } else { theme::TEXT };
                        ui.horizontal(|ui| {
                            for (column, text) in cells.enumerate() {
                                if cell(ui, column, RichText::new(text).color(colour)).clicked() {
                                    clicked = Some(name.clone());
                                }
                            }
                        });
                    }
                },
            );
        });
        clicked
    }
}
