//! The Trials page.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use egui_plot::Line;

use super::{layout::Layout, widgets};
use crate::{
    base::diagnostic::rounded,
    engine::{
        hud::theme,
        sim::{
            Built, Player,
            trials::{Row, Trials},
        },
    },
    sandbox::TrialResults,
};

pub(super) fn show(mut layout: Layout, blueprint: Single<&Built, With<Player>>, results: Res<TrialResults>) -> Result {
    layout.page(|ui, _| {
        ui.heading(format!("Sea trials of the {}", blueprint.name));
        let of_scripts = results.done.first().into_iter().flat_map(|trials| &trials.findings);
        widgets::findings(ui, blueprint.findings_in_flight().iter().chain(of_scripts));
        let Some(now) = results.done.first() else {
            ui.weak("Flying…");
            return;
        };
        let lent = if blueprint.guns().any(|gun| gun.is_test) {
            " Test weapons are firing, and they draw no energy."
        } else {
            ""
        };
        let before = if results.done.len() > 1 { " Grey is the version before the last change." } else { "" };
        widgets::note(ui, theme::FAINT, format!("Measured by flying the simulation, in game seconds.{lent}{before}"));
        let caveats = blueprint.flight_caveats().into_iter().chain(now.caveat());
        let caveats = caveats.map(|caveat| format!("The game may differ: {caveat}"));
        widgets::caveats(ui, &Vec::from_iter(blueprint.grounding("It").into_iter().chain(caveats)));
        egui::Grid::new("results").min_col_width(ui.available_width() / 7.0 - 9.0).show(ui, |ui| {
            for row in now.rows() {
                ui.small(row.label);
            }
            for (trials, (colour, size)) in results.done.iter().zip([(theme::ACCENT, 18.0), (theme::FAINT, 13.0)]) {
                ui.end_row();
                for Row { label, value, unit, mark, .. } in trials.rows() {
                    let text = value
                        .map_or(if label.starts_with("Energy") { "lasts" } else { "never" }.to_owned(), |value| {
                            format!("{} {unit}", rounded(value, 1))
                        });
                    ui.label(egui::RichText::new(text + mark).size(size).color(colour));
                }
            }
        });
        ui.separator();
        let height = ui.available_height() / 2.0 - 26.0;
        ui.columns_const(|[left, right]| {
            plot(left, "Speed, from rest to top speed and back (px/s by s)", height, &results.done, |trials| {
                &trials.speed
            });
            plot(left, "Damage a second, holding every trigger (by s)", height, &results.done, |trials| &trials.damage);
            plot(right, "Path under full thrust and turn (px)", height, &results.done, |trials| &trials.circle);
            plot(right, "Energy, holding every trigger (MJ by s)", height, &results.done, |trials| &trials.energy);
        });
    })
}

fn plot(ui: &mut Ui, title: &str, height: f32, versions: &[Trials], series: fn(&Trials) -> &Vec<[f64; 2]>) {
    ui.weak(title);
    let plot = widgets::plot(title, height);
    let plot = if title.starts_with("Path") { plot.data_aspect(1.0) } else { plot };
    plot.show(ui, |plot| {
        for (trials, colour) in versions.iter().zip([theme::ACCENT, theme::FAINT]).rev() {
            plot.line(Line::new("", series(trials).clone()).color(colour).width(1.5));
        }
    });
}
