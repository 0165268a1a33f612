//! Any two figures against each other, for the whole fleet or for one kind of outfit. What is flown is marked.

use egui_plot::{HoverPosition, Plot, Points, Text};

use crate::{
    model::measure::Quantity,
    sandbox::{FleetShip, OutfitTable, ui::prelude::*},
    tools::outfits,
};

const FLOWN: (egui::Color32, f32) = (theme::WARN, 7.0);
const ALIKE: (egui::Color32, f32) = (theme::ACCENT, 4.5);
const OTHER: (egui::Color32, f32) = (theme::FAINT, 3.0);
/// With more points than this, a name shows only under the pointer.
const MOST_NAMED: usize = 16;

#[derive(Clone, Copy)]
struct Axis {
    quantity: Quantity,
    /// A logarithmic scale suits figures such as mass and price, which span several powers of ten.
    is_logarithmic: bool,
}

impl Axis {
    /// The position of `value` along this axis. A logarithmic axis has none for zero or less.
    fn place(self, value: Option<f64>) -> Option<f64> {
        let value = self.quantity.in_unit(value.filter(|value| value.is_finite())?);
        if self.is_logarithmic { (value > 0.0).then(|| value.log10()) } else { Some(value) }
    }

    fn text_at(self, place: f64) -> String {
        let value = if self.is_logarithmic { 10f64.powf(place) } else { place };
        rounded(value, if value.abs() < 100.0 { 2 } else { 0 })
    }
}

/// The horizontal axis and the vertical one of each plot.
pub struct Scatter {
    of_ships: [Axis; 2],
    of_outfits: [Axis; 2],
}

impl Default for Scatter {
    fn default() -> Self {
        let axes = |across, is_logarithmic, up| {
            [Axis { quantity: across, is_logarithmic }, Axis { quantity: up, is_logarithmic: false }]
        };
        Self {
            of_ships: axes(Figure::Mass.quantity(), true, Figure::SpeedMax.quantity()),
            of_outfits: axes(outfits::PRICE, false, Figure::DamagePerSecond.quantity()),
        }
    }
}

impl Scatter {
    pub(super) fn show_ships(&mut self, ui: &mut Ui, fleet: &[FleetShip], current: &Blueprint) {
        let own_class = &current.class;
        ui.horizontal_wrapped(|ui| {
            choose_axes(ui, &mut self.of_ships, |ui, chosen| {
                widgets::figure_menu(ui, |figure| figure.quantity() == chosen).map(Figure::quantity)
            });
            ui.colored_label(FLOWN.0, format!("• {}", current.name));
            ui.colored_label(ALIKE.0, format!("• {own_class}"));
            ui.colored_label(OTHER.0, "• other classes");
        });
        let others = fleet.iter().filter(|ship| ship.name != current.name);
        let others = others.map(|it| (&*it.name, &it.figures, if it.class == *own_class { ALIKE } else { OTHER }));
        let ships = others.chain(current.as_ship().map(|ship| (&*current.name, &ship.figures, FLOWN)));
        let plotted = self.of_ships.map(|axis| Figure::all().find(|figure| figure.quantity() == axis.quantity));
        let values = |figures: &Figures| plotted.map(|it| it.filter(|it| figures.has(*it)).map(|it| figures[it]));
        plot(ui, self.of_ships, ships.map(|(name, figures, look)| (name, values(figures), look)));
    }

    pub(super) fn show_outfits(
        &mut self,
        ui: &mut Ui,
        OutfitTable { sheets, columns, .. }: &OutfitTable,
        current: &Blueprint,
    ) {
        // The first figures are mass, CPU and price, which every outfit has. Of the rest, one that varies tells most.
        let variety = |quantity: &&Quantity| {
            BTreeSet::from_iter(sheets.iter().filter_map(|sheet| Some(sheet.get(quantity.key)?.value.to_bits()))).len()
        };
        let fallback = || columns.iter().skip(3).rev().max_by_key(variety).copied().unwrap_or(outfits::MASS);
        for axis in self.of_outfits.iter_mut().filter(|axis| !columns.is_empty() && !columns.contains(&axis.quantity)) {
            axis.quantity = fallback();
        }
        ui.horizontal_wrapped(|ui| {
            choose_axes(ui, &mut self.of_outfits, |ui, chosen| {
                columns.iter().filter(|it| ui.selectable_label(**it == chosen, it.label).clicked()).copied().last()
            });
            ui.colored_label(FLOWN.0, format!("• on the {}", current.name));
            ui.colored_label(ALIKE.0, "• the others");
        });
        let fitted = current.as_ship().into_iter().flat_map(|ship| ship.fitted.places());
        let fitted = BTreeSet::from_iter(fitted.map(|(_, outfit)| outfit.name.as_str()));
        let points = sheets.iter().map(|sheet| {
            let values = self.of_outfits.map(|axis| sheet.get(axis.quantity.key).map(|figure| figure.value));
            let name = sheet.outfit.name.as_str();
            (name, values, if fitted.contains(name) { FLOWN } else { ALIKE })
        });
        plot(ui, self.of_outfits, points);
    }
}

/// `menu` shows the quantities with the chosen one marked, and returns any that is clicked.
fn choose_axes(ui: &mut Ui, axes: &mut [Axis; 2], menu: impl Fn(&mut Ui, Quantity) -> Option<Quantity>) {
    for (axis, label) in axes.iter_mut().zip(["Across", "Up"]) {
        ui.weak(label);
        egui::ComboBox::from_id_salt(label).selected_text(axis.quantity.label).height(420.0).show_ui(ui, |ui| {
            axis.quantity = menu(ui, axis.quantity).unwrap_or(axis.quantity);
        });
        ui.checkbox(&mut axis.is_logarithmic, "log");
        ui.separator();
    }
}

/// Each of `points` has a name, its two values, and a colour and a radius.
fn plot<'a>(
    ui: &mut Ui,
    axes: [Axis; 2],
    points: impl Iterator<Item = (&'a str, [Option<f64>; 2], (egui::Color32, f32))>,
) {
    let [across, up] = axes;
    let points = Vec::from_iter(points.map(|(name, [x, y], look)| (name, across.place(x).zip(up.place(y)), look)));
    let absent = Vec::from_iter(points.iter().filter(|(_, place, _)| place.is_none()).map(|(name, ..)| *name));
    if !absent.is_empty() {
        let note = format!("{} not shown, for want of a figure or, on a log scale, of one above zero.", absent.len());
        widgets::note(ui, theme::WARN, note).on_hover_text(absent.join(", "));
    }
    let plot = Plot::new(("scatter", axes.map(|axis| (axis.quantity.key, axis.is_logarithmic))))
        .set_margin_fraction(egui::vec2(if points.len() <= MOST_NAMED { 0.2 } else { 0.05 }, 0.05))
        .x_axis_label(across.quantity.heading())
        .y_axis_label(up.quantity.heading())
        .x_axis_formatter(|mark, _| across.text_at(mark.value))
        .y_axis_formatter(|mark, _| up.text_at(mark.value))
        .label_formatter(|hovered| match hovered {
            HoverPosition::NearDataPoint { plot_name, position, .. } => {
                Some(format!("{plot_name}\n{}, {}", across.text_at(position.x), up.text_at(position.y)))
            }
            HoverPosition::Elsewhere { .. } => None,
        });
    plot.show(ui, |plot| {
        for &(name, place, (colour, radius)) in &points {
            let Some(place) = place.map(<[f64; 2]>::from) else { continue };
            plot.points(Points::new(name, place).color(colour).radius(radius));
            if points.len() <= MOST_NAMED {
                let words = RichText::new(format!("   {name}")).small();
                plot.text(
                    Text::new("", place.into(), words)
                        .color(colour)
                        .anchor(egui::Align2::LEFT_CENTER)
                        .allow_hover(false),
                );
            }
        }
    });
}
