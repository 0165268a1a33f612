//! The Trials page: the measured handling and firepower of the flown craft, as a table and plots.

use egui_plot::{Line, Plot};

use super::prelude::*;
use crate::{
    engine::sim::trials::{Row, Trials},
    sandbox::TrialResults,
};

pub(super) fn show(mut layout: Layout, blueprint: Flown, results: Res<TrialResults>) {
    layout.page(|ui| {
        let [kind, unit, flying, full] = match blueprint.as_ship() {
            Some(_) => ["Sea", "pixels", "flying the simulation, in game seconds", "full thrust and turn"],
            None => [
                "Field",
                "inches",
                "driving it. Its speeds and damage are an illustration, and not Dirtside's rules",
                "full power and lock",
            ],
        };
        ui.heading(format!("{kind} trials of the {}", blueprint.name));
        let of_scripts = results.done.first().into_iter().flat_map(|trials| &trials.findings);
        widgets::findings(ui, blueprint.findings_in_flight().iter().chain(of_scripts));
        let Some(now) = results.done.first() else {
            ui.weak("Measuring…");
            return;
        };
        let has_test_weapon = blueprint.guns().any(|gun| gun.is_test);
        let lent = if has_test_weapon { " Test weapons are firing, and they draw no energy." } else { "" };
        let before = if results.done.len() > 1 { " Grey is the version before the last change." } else { "" };
        widgets::note(ui, theme::FAINT, format!("Measured by {flying}.{lent}{before}"));
        let caveats = blueprint.flight_caveats().into_iter().chain(now.caveats());
        let caveats = caveats.map(|caveat| format!("The game may differ: {caveat}"));
        widgets::caveats(ui, &Vec::from_iter(blueprint.grounding("It").into_iter().chain(caveats)));
        egui::Grid::new("results").min_col_width(ui.available_width() / 7.0 - 9.0).show(ui, |ui| {
            for row in now.rows() {
                ui.small(row.label);
            }
            for (trials, (colour, size)) in results.done.iter().zip([(theme::ACCENT, 18.0), (theme::FAINT, 13.0)]) {
                ui.end_row();
                for Row { label, value, unit, mark, .. } in trials.rows() {
                    let absent = if label.starts_with("Energy") { "unlimited" } else { "never" };
                    let text = value.map_or(absent.to_owned(), |value| format!("{} {unit}", rounded(value, 1)));
                    ui.label(RichText::new(text + mark).size(size).color(colour));
                }
            }
        });
        ui.separator();
        let plots: [(String, Series, bool); 4] = [
            (format!("Speed in {unit} a second, over a sprint and a stop"), |it| &it.speed, false),
            (format!("Path in {unit}, under {full}"), |it| &it.circle, true),
            ("Damage a second, as every trigger is held for two minutes".to_owned(), |it| &it.damage, false),
            ("Energy left in MJ, as every trigger is held for two minutes".to_owned(), |it| &it.energy, false),
        ];
        let has_line = |series: Series| results.done.iter().flat_map(series).any(|[_, height]| *height != 0.0);
        let plots = Vec::from_iter(plots.into_iter().filter(|(_, series, _)| has_line(*series)));
        let height = ui.available_height() / plots.len().div_ceil(2).max(1) as f32 - 26.0;
        for row in plots.chunks(2) {
            ui.columns(row.len(), |columns| {
                for (ui, (title, series, is_to_scale)) in columns.iter_mut().zip(row) {
                    let plot = widgets::plot(title, height);
                    show_plot(
                        ui,
                        title,
                        if *is_to_scale { plot.data_aspect(1.0) } else { plot },
                        &results.done,
                        *series,
                    );
                }
            });
        }
    });
}

type Series = fn(&Trials) -> &Vec<[f64; 2]>;

/// Draws one `series` of each of the `versions`, with the current one on top.
fn show_plot(ui: &mut Ui, title: &str, plot: Plot, versions: &[Trials], series: Series) {
    ui.weak(title);
    plot.show(ui, |plot| {
        for (trials, colour) in versions.iter().zip([theme::ACCENT, theme::FAINT]).rev() {
            plot.line(Line::new("", series(trials).clone()).color(colour).width(1.5));
        }
    });
}
