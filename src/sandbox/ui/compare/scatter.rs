//! Any two figures of the whole fleet against each other, with the current ship marked among its class.

use egui_plot::{HoverPosition, Plot, Points};

use crate::sandbox::{FleetShip, ui::prelude::*};

#[derive(Clone, Copy, Debug, Hash)]
struct Axis {
    figure: Figure,
    /// A logarithmic scale suits figures such as mass and price, which span several powers of ten.
    is_logarithmic: bool,
}

impl Axis {
    /// A ship's position along this axis. A logarithmic axis has none for zero or less.
    fn place(self, figures: &Figures) -> Option<f64> {
        let value = self.figure.quantity().in_unit(figures[self.figure]);
        if !figures.has(self.figure) || value.is_infinite() {
            return None;
        }
        if self.is_logarithmic { (value > 0.0).then(|| value.log10()) } else { Some(value) }
    }

    fn text_at(self, place: f64) -> String {
        let value = if self.is_logarithmic { 10f64.powf(place) } else { place };
        rounded(value, if value.abs() < 100.0 { 2 } else { 0 })
    }
}

/// The horizontal axis and the vertical one.
pub struct Scatter([Axis; 2]);

impl Default for Scatter {
    fn default() -> Self {
        Self([
            Axis { figure: Figure::Mass, is_logarithmic: true },
            Axis { figure: Figure::SpeedMax, is_logarithmic: false },
        ])
    }
}

impl Scatter {
    pub(super) fn show(&mut self, ui: &mut Ui, fleet: &[FleetShip], current: &Blueprint) {
        let own_class = &current.class;
        ui.horizontal_wrapped(|ui| {
            self.choose_axes(ui);
            ui.colored_label(theme::WARN, format!("• {}", current.name));
            ui.colored_label(theme::ACCENT, format!("• {own_class}"));
            ui.colored_label(theme::FAINT, "• other classes");
        });
        let others = fleet.iter().filter(|ship| ship.name != current.name).map(|FleetShip { name, class, figures }| {
            (name, figures, if class == own_class { (theme::ACCENT, 4.5) } else { (theme::FAINT, 3.0) })
        });
        let [across, up] = self.0;
        let plot = Plot::new(("scatter", self.0))
            .x_axis_label(across.figure.quantity().heading())
            .y_axis_label(up.figure.quantity().heading())
            .x_axis_formatter(|mark, _| across.text_at(mark.value))
            .y_axis_formatter(|mark, _| up.text_at(mark.value))
            .label_formatter(|hovered| match hovered {
                HoverPosition::NearDataPoint { plot_name, position, .. } => {
                    Some(format!("{plot_name}\n{}, {}", across.text_at(position.x), up.text_at(position.y)))
                }
                HoverPosition::Elsewhere { .. } => None,
            });
        plot.show(ui, |plot| {
            for (name, figures, (colour, radius)) in
                others.chain(current.as_ship().map(|ship| (&current.name, &ship.figures, (theme::WARN, 7.0))))
            {
                if let (Some(x), Some(y)) = (across.place(figures), up.place(figures)) {
                    plot.points(Points::new(name, [x, y]).color(colour).radius(radius));
                }
            }
        });
    }

    fn choose_axes(&mut self, ui: &mut Ui) {
        for (axis, label) in self.0.iter_mut().zip(["Across", "Up"]) {
            ui.weak(label);
            egui::ComboBox::from_id_salt(label).selected_text(axis.figure.label()).height(420.0).show_ui(ui, |ui| {
                axis.figure = widgets::figure_menu(ui, |figure| figure == axis.figure).unwrap_or(axis.figure);
            });
            ui.checkbox(&mut axis.is_logarithmic, "log");
            ui.separator();
        }
    }
}
