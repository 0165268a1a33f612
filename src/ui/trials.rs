//! The Trials page.

use std::sync::Arc;

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_egui::egui::{self, Ui};
use egui_plot::{Line, Plot};

use super::{layout::Layout, widgets};
use crate::{
    blueprint::Blueprint,
    diagnostic::rounded,
    hud::theme,
    sandbox::{Changes, Idle},
    sim::{Built, Player, trials::Trials},
};

/// The trials of the ship as it is, and then of its last version if there is one.
#[derive(Default)]
pub(super) struct Results {
    of: Option<Arc<Blueprint>>,
    task: Option<Task<Vec<Trials>>>,
    done: Vec<Trials>,
}

pub(super) fn show(
    mut layout: Layout,
    blueprint: Single<&Built, With<Player>>,
    changes: Res<Changes>,
    mut idle: ResMut<Idle>,
    mut results: Local<Results>,
) -> Result {
    if results.of.as_ref().is_none_or(|of| !Arc::ptr_eq(of, &blueprint)) {
        let versions: Vec<Arc<Blueprint>> = [blueprint.0.clone()].into_iter().chain(changes.before.clone()).collect();
        let task = AsyncComputeTaskPool::get().spawn(async move { versions.iter().map(Trials::run).collect() });
        *results = Results { of: Some(blueprint.0.clone()), task: Some(task), done: Vec::new() };
    }
    if let Some(done) = results.task.as_mut().and_then(check_ready) {
        results.done = done;
        results.task = None;
    }
    layout.page(|ui, _| {
        ui.heading(format!("Sea trials of the {}", blueprint.name));
        let Some(now) = results.done.first() else {
            idle.stir();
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
        egui::Grid::new("results").min_col_width(ui.available_width() / 7.0 - 9.0).show(ui, |ui| {
            for (label, ..) in now.rows().iter() {
                ui.small(*label);
            }
            for (trials, (colour, size)) in results.done.iter().zip([(theme::ACCENT, 18.0), (theme::FAINT, 13.0)]) {
                ui.end_row();
                for (label, value, unit) in trials.rows() {
                    let text = value
                        .map_or(if label.starts_with("Energy") { "lasts" } else { "never" }.to_owned(), |value| {
                            format!("{} {unit}", rounded(value, 1))
                        });
                    ui.label(egui::RichText::new(text).size(size).color(colour));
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
    let plot = Plot::new(title).height(height).include_y(0.0).allow_scroll(false).allow_drag(false).allow_zoom(false);
    let plot = if title.starts_with("Path") { plot.data_aspect(1.0) } else { plot };
    plot.show(ui, |plot| {
        for (trials, colour) in versions.iter().zip([theme::ACCENT, theme::FAINT]).rev() {
            plot.line(Line::new("", series(trials).clone()).color(colour).width(1.5));
        }
    });
}
