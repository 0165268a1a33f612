//! The Trials page: the measured handling and firepower of the flown craft, as a table and four plots.

use egui_plot::{Line, Plot};

use super::prelude::*;
use crate::{
    engine::sim::trials::{Row, Trials},
    sandbox::TrialResults,
};

pub(super) fn show(mut layout: Layout, blueprint: Flown, results: Res<TrialResults>) {
    layout.page(|ui| {
        ui.heading(format!("Sea trials of the {}", blueprint.name));
        let of_scripts = results.done.first().into_iter().flat_map(|trials| &trials.findings);
        widgets::findings(ui, blueprint.findings_in_flight().iter().chain(of_scripts));
        let Some(now) = results.done.first() else {
            ui.weak("Flying…");
            return;
        };
        let has_test_weapon = blueprint.guns().any(|gun| gun.is_test);
        let lent = if has_test_weapon { " Test weapons are firing, and they draw no energy." } else { "" };
        let before = if results.done.len() > 1 { " Grey is the version before the last change." } else { "" };
        widgets::note(ui, theme::FAINT, format!("Measured by flying the simulation, in game seconds.{lent}{before}"));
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
        let height = ui.available_height() / 2.0 - 26.0;
        ui.columns_const(|[left, right]| {
            let (plot, done) = (widgets::plot, &results.done[..]);
            show_plot(
                left,
                "Speed in px/s over the seconds, from rest to top speed and back",
                plot("speed", height),
                done,
                |it| &it.speed,
            );
            show_plot(
                left,
                "Damage a second over the seconds, with every trigger held",
                plot("damage", height),
                done,
                |it| &it.damage,
            );
            let to_scale = plot("path", height).data_aspect(1.0);
            show_plot(right, "Path in px, under full thrust and turn", to_scale, done, |it| &it.circle);
            show_plot(
                right,
                "Energy in MJ over the seconds, with every trigger held",
                plot("energy", height),
                done,
                |it| &it.energy,
            );
        });
    });
}

/// Draws one `series` of each of the `versions`, with the current one on top.
fn show_plot(ui: &mut Ui, title: &str, plot: Plot, versions: &[Trials], series: fn(&Trials) -> &Vec<[f64; 2]>) {
    ui.weak(title);
    plot.show(ui, |plot| {
        for (trials, colour) in versions.iter().zip([theme::ACCENT, theme::FAINT]).rev() {
            plot.line(Line::new("", series(trials).clone()).color(colour).width(1.5));
        }
    });
}
