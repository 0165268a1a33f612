//! The form that sweeps one number in a match, and the plot of the share against that number.

use egui_plot::{HLine, Line, LineStyle, Points, VLine};

use crate::{
    model::combat::{Balance, Estimate, Member},
    sandbox::{EditRequest, Match, Sweep, SweepRequest, ui::prelude::*},
    tools::dial::Dial,
};

/// What has been chosen in the form.
#[derive(Default)]
pub(in crate::sandbox::ui) struct Form {
    owner: Option<String>,
    dial: Option<Dial>,
    ends: [f64; 2],
}

/// `flown` is the ship whose outfits are offered first.
pub(super) fn show(ui: &mut Ui, one: &Match, sweep: &Sweep, form: &mut Form, catalogue: &Catalogue, flown: &Blueprint) {
    widgets::section(ui, "Sweep a number");
    form.show(ui, &one.opponents, catalogue, flown);
    let Some((_, dial)) = sweep.subject.as_ref().filter(|(opponents, _)| *opponents == one.opponents) else { return };
    if let Some(problem) = &sweep.problem {
        widgets::note(ui, theme::WARN, problem);
        return;
    }
    let shares = sweep.points.iter().filter_map(|point| Some((point.value, point.tally.as_ref()?.sides[0].share)));
    let shares = Vec::from_iter(shares);
    plot(ui, dial, sweep, &shares);
    let balance = Balance::of(sweep.points.iter().filter_map(|point| Some((point.value, point.tally.as_ref()?))));
    ui.horizontal_wrapped(|ui| {
        ui.label(match balance.value() {
            _ if !sweep.is_running() => balance.in_words(),
            Some(value) => format!("Fighting… So far, even at {value}."),
            None => "Fighting…".to_owned(),
        });
        if let Some(value) = balance.value() {
            let (path, edit) = dial.edit_to(value.parse().unwrap_or(dial.value));
            let hint = "As an edit, which you can undo or save";
            ui.button(format!("Use {value}")).on_hover_text(hint).sends(EditRequest::Batch(vec![(path, edit)]));
        }
        ui.button("Close").sends(SweepRequest::Close);
    });
}

impl Form {
    fn show(&mut self, ui: &mut Ui, opponents: &[Member], catalogue: &Catalogue, flown: &Blueprint) {
        let owner = self.owner.clone().unwrap_or(flown.name.clone());
        self.dial.take_if(|dial| dial.owner != owner);
        ui.horizontal_wrapped(|ui| {
            let button =
                ui.button(widgets::truncated(ui, &format!("{owner} ⏷"), 130.0)).on_hover_text("A ship or an outfit");
            if let Some(name) = widgets::pick_from(&button, false, || owners(catalogue, flown)) {
                self.owner = Some(name).filter(|name| *name != flown.name);
            }
            let label = self.dial.as_ref().map_or("Choose a number", |dial| dial.short_key());
            let button = ui.button(widgets::truncated(ui, &format!("{label} ⏷"), 150.0));
            let is_listed = button.clicked() || egui::Popup::menu(&button).is_open();
            let mut dials = if is_listed { Dial::all(catalogue, &owner) } else { Vec::new() };
            dials.sort_by_key(|dial| !dial.is_plain());
            let key = widgets::pick_from(&button, false, || dials.iter().map(|dial| &*dial.key).collect());
            if let Some(dial) = dials.iter().find(|dial| Some(&dial.key) == key.as_ref()) {
                let reach = if dial.value == 0.0 { 10.0 } else { dial.value.abs() / 2.0 };
                (self.ends, self.dial) = ([dial.value - reach, dial.value + reach], Some(dial.clone()));
            }
        });
        let Some(dial) = &self.dial else { return };
        ui.horizontal(|ui| {
            for (end, words) in self.ends.iter_mut().zip(["From", "to"]) {
                let label = ui.label(words);
                let field = egui::DragValue::new(end).speed(dial.value.abs().max(1.0) / 100.0).max_decimals(4);
                ui.add(field.range(-limits::NUMBER..=limits::NUMBER).custom_parser(widgets::typed_number))
                    .labelled_by(label.id);
            }
            let start = SweepRequest::Start { opponents: opponents.to_vec(), dial: dial.clone(), ends: self.ends };
            ui.add_enabled(self.ends[0] != self.ends[1], egui::Button::new("Sweep")).sends(start);
        });
    }
}

/// The flown ship, its outfits, and then every other ship and outfit.
fn owners<'a>(catalogue: &'a Catalogue, flown: &'a Blueprint) -> Vec<&'a str> {
    let carried = flown.as_ship().into_iter().flat_map(|ship| ship.fitted.outfits()).map(|(_, outfit)| &outfit.name);
    let outfits = catalogue.definitions.outfits.values().filter(|outfit| catalogue.lists(outfit.name.at.origin()));
    let carried = Vec::from_iter(carried).into_iter().rev();
    let rest =
        carried.chain(outfits.map(|outfit| &outfit.name)).map(|name| name.as_str()).chain(catalogue.ship_names());
    let mut seen = HashSet::new();
    [flown.name.as_str()].into_iter().chain(rest).filter(|name| seen.insert(*name)).collect()
}

/// The share at each value with its interval, and a line at the value that the number has now.
fn plot(ui: &mut Ui, dial: &Dial, sweep: &Sweep, shares: &[(f64, Estimate)]) {
    widgets::note(ui, theme::FAINT, format!("Your share, by {} of {}.", dial.short_key(), dial.owner));
    let values = || sweep.points.iter().map(|point| point.value);
    let (least, most) = (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max));
    let line = Vec::from_iter(shares.iter().map(|(value, share)| [*value, 100.0 * share.value]));
    let spare = 0.06 * (most - least);
    let frame =
        widgets::plot("sweep", 150.0).default_x_bounds(least - spare, most + spare).default_y_bounds(-4.0, 104.0);
    frame.y_axis_formatter(|mark, _| format!("{:.0}%", mark.value)).show(ui, |plot| {
        plot.set_plot_bounds_x(least - spare..=most + spare);
        plot.hline(HLine::new("", 50.0).color(theme::FAINT.gamma_multiply(0.5)));
        plot.vline(VLine::new("", dial.value).color(theme::WARN).style(LineStyle::dashed_loose()));
        for (value, share) in shares {
            plot.line(
                Line::new("", share.interval.map(|end| [*value, 100.0 * end]).to_vec()).color(egui::Color32::WHITE),
            );
        }
        plot.line(Line::new("", line.clone()).color(theme::ACCENT));
        plot.points(Points::new("", line).color(theme::ACCENT).radius(3.0));
    });
}
