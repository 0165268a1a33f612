//! The stock figures of every ship, as a table that sorts.

use bevy_egui::egui::{Align, RichText, Ui};

use super::table::Table;
use crate::{
    base::diagnostic::{Diagnostic, tidy},
    data::{catalogue::Catalogue, naev::Kind},
    engine::hud::theme,
    model::fitting::{Figure, Figures, Fit},
};

#[derive(Default)]
pub(super) struct Fleet {
    /// The name, class and figures of each.
    pub ships: Vec<(String, String, Figures)>,
    /// What could not be read of them.
    pub findings: Vec<Diagnostic>,
    /// The column that they are sorted by, and whether downwards.
    order: (usize, bool),
}

/// Those before the figures: the name and the class.
const WORDS: [(&str, f32); 2] = [("Ship", 190.0), ("Class", 130.0)];

fn figure_in(column: usize) -> Option<Figure> {
    Figure::by_group().nth(column.checked_sub(WORDS.len())?)
}

impl Fleet {
    pub fn read(&mut self, catalogue: &Catalogue) {
        self.ships.clear();
        self.findings = catalogue.unreadable(Kind::Ship).chain(catalogue.layer_errors(None)).cloned().collect();
        for ship in catalogue.ships() {
            let fitted = catalogue.fitted(ship, &Fit::default());
            self.ships.push((ship.name.value.clone(), ship.class().to_owned(), fitted.figures()));
            self.findings.extend(fitted.findings(catalogue));
        }
        tidy(&mut self.findings);
        self.sort();
    }

    fn sort(&mut self) {
        let (column, is_down) = self.order;
        self.ships.sort_by(|a, b| {
            let order = match figure_in(column) {
                Some(figure) => a.2[figure].total_cmp(&b.2[figure]),
                None if column == 0 => a.0.cmp(&b.0),
                None => a.1.cmp(&b.1),
            };
            if is_down { order.reverse() } else { order }
        });
    }

    /// Returns the name of a ship that was clicked.
    pub fn show(&mut self, ui: &mut Ui, current: &str) -> Option<String> {
        let width = |figure: Figure| (figure.quantity().heading().chars().count() as f32 * 6.6 + 32.0).max(80.0);
        let figures = (WORDS.len()..).map_while(figure_in).map(|figure| (width(figure), Align::Max));
        let columns = WORDS.iter().map(|(_, width)| (*width, Align::Min)).chain(figures).collect();
        let (row, column) = Table { name: "fleet", rows: self.ships.len() + 1, columns }.show(ui, |row, column| {
            let Some((name, class, figures)) = row.checked_sub(1).map(|row| &self.ships[row]) else {
                let arrow = [("", self.order.0 != column), (" ↓", self.order.1)].into_iter().find(|(_, holds)| *holds);
                let heading =
                    figure_in(column).map_or_else(|| WORDS[column].0.to_owned(), |figure| figure.quantity().heading());
                return RichText::new(format!("{heading}{}", arrow.map_or(" ↑", |(arrow, _)| arrow)))
                    .color(theme::ACCENT);
            };
            let text = match figure_in(column).map(|figure| figures.measure(figure)) {
                Some(measure) => format!("{}{}", measure.shown(), measure.mark()),
                None => [name, class][column].clone(),
            };
            RichText::new(text).color(if name == current { theme::WARN } else { theme::TEXT })
        })?;
        if row == 0 {
            self.order = (column, self.order == (column, false));
            self.sort();
        }
        Some(self.ships[row.checked_sub(1)?].0.clone())
    }
}
