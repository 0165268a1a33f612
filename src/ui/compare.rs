//! The Compare page: side by side, the whole fleet as a table and as a plot, and a line-up.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use super::{layout::Layout, scatter::Scatter, widgets};
use crate::{
    blueprint::{Aids, Blueprint},
    catalogue::Catalogue,
    hud::theme,
    naev::{Figure, Figures, Fit},
    report,
    sandbox::{Export, Fly, Notices},
    sim::{Built, Player, Stage},
    storage,
    view::Exhibits,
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
pub(super) struct Board {
    view: View,
    /// The ships and fits beside the current one.
    pinned: Vec<(String, Fit)>,
    shown: Vec<Arc<Blueprint>>,
    /// The name, class and stock figures of every ship.
    fleet: Vec<(String, String, Figures)>,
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
    mut board: Local<Board>,
) -> Result {
    let pinned = board.pinned.clone();
    if catalogue.is_changed() || board.fleet.is_empty() {
        board.fleet = catalogue
            .ships()
            .map(|ship| {
                (ship.name.value.clone(), ship.class().to_owned(), catalogue.fitted(ship, &Fit::default()).figures())
            })
            .collect();
        board.sort();
    }
    let mut bar = |ui: &mut Ui, settings: &mut crate::sandbox::Settings| {
        for (view, label) in [
            (View::SideBySide, "Side by side"),
            (View::Table, "Fleet table"),
            (View::Plot, "Scatter plot"),
            (View::LineUp, "Line-up"),
        ] {
            ui.selectable_value(&mut board.view, view, label);
        }
        ui.separator();
        if matches!(board.view, View::SideBySide | View::LineUp) {
            board.choose_ships(ui, &catalogue, &stage, blueprint.ship().class());
        }
        if board.view == View::LineUp {
            if ui.button("Save as PNG").clicked() {
                exports.write(Export::LineUp(board.shown.iter().map(|ship| ship.name.clone()).collect()));
            }
        } else if ui.button("Export CSV").clicked() {
            let shown = board.shown.iter().map(|ship| (ship.name.as_str(), ship.ship().class(), &ship.figures));
            let csv = if board.view == View::SideBySide {
                report::csv(shown)
            } else {
                report::csv(board.fleet.iter().map(|(name, class, figures)| (name.as_str(), class.as_str(), figures)))
            };
            let output = settings.output_path("ships", "csv");
            notices.wrote(&output, csv.and_then(|csv| storage::write(&output, &csv)));
        }
    };
    layout.panel("compare", egui::Panel::top("compare bar").exact_size(30.0), |ui, settings| {
        ui.horizontal_centered(|ui| bar(ui, settings));
    })?;
    if catalogue.is_changed()
        || pinned != board.pinned
        || board.shown.len() > board.pinned.len() + 1
        || board.shown.first().is_none_or(|first| !Arc::ptr_eq(first, &blueprint))
    {
        let others = board
            .pinned
            .iter()
            .filter_map(|(name, fit)| Blueprint::named(&catalogue, name, fit, Aids::NONE).map(Arc::new));
        board.shown = [blueprint.0.clone()].into_iter().chain(others).collect();
    }
    *exhibits = Exhibits::line_up(if board.view == View::LineUp { board.shown.clone() } else { Vec::new() });
    match board.view {
        View::SideBySide => layout.page(|ui, _| board.side_by_side(ui)),
        View::Table => layout.page(|ui, _| {
            fly.write_batch(board.table(ui, &blueprint.name).map(Fly));
        }),
        View::Plot => {
            let Board { scatter, fleet, .. } = &mut *board;
            layout.page(|ui, _| scatter.show(ui, fleet, &blueprint))
        }
        View::LineUp => Ok(()),
    }
}

impl Board {
    fn choose_ships(&mut self, ui: &mut Ui, catalogue: &Catalogue, stage: &Stage, class: &str) {
        let stock = |name: &str| (name.to_owned(), Fit::default());
        self.pinned.extend(widgets::pick(ui, "Add a ship…", catalogue.ship_names()).map(stock));
        if ui.button("Add its class").clicked() {
            self.pinned = catalogue
                .ships()
                .filter(|ship| ship.class() == class && *ship.name != stage.scene.ship)
                .map(|ship| stock(&ship.name))
                .take(20)
                .collect();
        }
        if ui
            .button("Pin this fit")
            .on_hover_text("Keep the current ship and fit here, to compare another with")
            .clicked()
        {
            self.pinned.push((stage.scene.ship.clone(), stage.scene.fit.clone()));
        }
        if ui.add_enabled(!self.pinned.is_empty(), egui::Button::new("Clear")).clicked() {
            self.pinned.clear();
        }
    }

    fn side_by_side(&self, ui: &mut Ui) {
        let first = &self.shown[0].figures;
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            egui::Grid::new("sides").striped(true).min_col_width(110.0).show(ui, |ui| {
                ui.label("");
                for ship in &self.shown {
                    ui.strong(&ship.name);
                }
                for figure in Figure::all() {
                    ui.end_row();
                    ui.weak(figure.label());
                    for figures in self.shown.iter().map(|ship| &ship.figures) {
                        let text = widgets::figure_text(figures, figure);
                        let gain = figures[figure] - first[figure];
                        match figures.shown(figure) == first.shown(figure) {
                            true => ui.label(text),
                            false => ui.colored_label(
                                theme::of_change(figure.improves(first[figure], figures[figure])),
                                format!("{text}  {}", if gain > 0.0 { "↑" } else { "↓" }),
                            ),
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
                        let cells = [name.clone(), class.clone()]
                            .into_iter()
                            .chain(Figure::all().map(|figure| figures.shown(figure)));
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
