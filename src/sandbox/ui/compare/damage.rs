//! The damage of several fits, plotted against range and against time.

use egui_plot::Line;

use crate::{
    model::flight::{Barrage, Blow, Defences},
    sandbox::{CompareRequest, Comparison, ui::prelude::*},
};

/// What the damage is counted against.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Against {
    #[default]
    Nothing,
    Shields,
    Armour,
}

pub(super) fn show(ui: &mut Ui, catalogue: &Catalogue, comparison: &Comparison, against: &mut Against) {
    let Comparison { columns, target, .. } = comparison;
    ui.horizontal(|ui| choose_target(ui, catalogue, target.as_ref(), against));
    let bare = Defences { damage_taken: 1.0, ..Defences::default() };
    let damage_of = |blow: &Blow| {
        let [shields, armour] = blow.damage(target.as_ref().map_or(&bare, |(_, defences)| defences));
        match against {
            Against::Nothing => blow.total(),
            Against::Shields => shields,
            Against::Armour => armour,
        }
    };
    let (unarmed, fits): (Vec<(&str, &Figures)>, Vec<_>) = columns
        .iter()
        .filter_map(|column| Some((column.label.as_str(), &column.craft.as_ship()?.figures)))
        .partition(|(_, figures)| figures.weapons.is_empty());
    if !unarmed.is_empty() {
        let labels = Vec::from_iter(unarmed.iter().map(|(label, _)| *label)).join("; ");
        let advice = "Fit weapons in the Outfit tab, and pin each fit here.";
        widgets::note(ui, theme::WARN, format!("Left out, for want of a fitted gun: {labels}. {advice}"));
    }
    if fits.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        for ((label, _), colour) in fits.iter().zip(theme::SERIES.into_iter().cycle()) {
            ui.add(egui::Label::new(RichText::new(format!("— {label}")).color(colour)).extend());
        }
    });
    let height = (ui.available_height() / 2.0 - 26.0).max(80.0);
    let furthest = fits.iter().flat_map(|(_, it)| &it.weapons).map(|group| group.rating.range).fold(100.0, f64::max);
    ui.weak("Damage a second at each range in px, if every shot hits");
    let lines = fits.iter().map(|(label, figures)| (*label, by_range(figures, 1.1 * furthest, &damage_of)));
    plot(ui, "range", height, lines);
    ui.weak(
        "Damage a second after so many seconds with every trigger held, as heat builds and energy and ammunition run down",
    );
    plot(ui, "time", height, fits.iter().map(|(label, figures)| (*label, by_time(figures, &damage_of))));
}

fn choose_target(ui: &mut Ui, catalogue: &Catalogue, target: Option<&(String, Defences)>, against: &mut Against) {
    ui.selectable_value(against, Against::Nothing, "Before defences");
    ui.selectable_value(against, Against::Shields, "Against shields");
    ui.selectable_value(against, Against::Armour, "Against armour");
    let label = match target {
        _ if *against == Against::Nothing => return,
        Some((name, defences)) => format!("of the {name}, which absorbs {:.0}% ⏷", 100.0 * defences.absorb),
        None => "of a ship that absorbs nothing ⏷".to_owned(),
    };
    if let Some(name) = widgets::pick(ui, label, [""].into_iter().chain(catalogue.ship_names())) {
        ui.send(CompareRequest::Target(name));
    }
}

/// Damage a second out to the range `end`. The line bends only where a weapon starts to fade or falls short.
fn by_range(figures: &Figures, end: f64, damage_of: &dyn Fn(&Blow) -> f64) -> Vec<[f64; 2]> {
    let ratings = figures.weapons.iter().map(|group| group.rating);
    let bends = ratings.flat_map(|it| [(it.fades_at * it.speed).min(it.range), it.range, it.range + 0.01]);
    let mut distances: Vec<f64> = bends.chain([0.0, end]).collect();
    distances.sort_by(f64::total_cmp);
    let rate = |distance| figures.weapons.iter().map(|it| damage_of(&it.volley) * it.volleys_at(distance)).sum();
    distances.into_iter().map(|distance| [distance, rate(distance)]).collect()
}

fn by_time(figures: &Figures, damage_of: &dyn Fn(&Blow) -> f64) -> Vec<[f64; 2]> {
    let rate = |period| figures.barrage().rates(&figures.weapons, period, damage_of).sum();
    Barrage::periods().map(|period| [period.1 as f64, rate(period)]).collect()
}

fn plot<'a>(ui: &mut Ui, id: &str, height: f32, lines: impl Iterator<Item = (&'a str, Vec<[f64; 2]>)>) {
    widgets::plot(id, height).include_x(0.0).set_margin_fraction(egui::vec2(0.01, 0.08)).show(ui, |plot| {
        for ((label, points), colour) in lines.zip(theme::SERIES.into_iter().cycle()) {
            plot.line(Line::new(label, points).color(colour).width(2.0));
        }
    });
}
