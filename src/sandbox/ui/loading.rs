//! The progress bar that shows while the data is read for the first time.

use bevy_egui::EguiContexts;
use iyes_progress::ProgressTracker;

use super::prelude::*;
use crate::engine::loading::DataState;

pub(super) fn show(mut contexts: EguiContexts, tracker: Res<ProgressTracker<DataState>>) -> Result {
    let progress = tracker.get_global_progress();
    // With so many files that the bar is needed, there are too few frames to fade it in.
    let area = egui::Area::new("loading".into()).anchor(egui::Align2::CENTER_CENTER, [0.0; 2]).fade_in(false);
    area.show(contexts.ctx_mut()?, |ui| {
        ui.label(format!("Reading the data: {} of {} files", progress.done, progress.total));
        let share = progress.done as f32 / progress.total.max(1) as f32;
        ui.add(egui::ProgressBar::new(share).desired_width(260.0).desired_height(4.0));
    });
    Ok(())
}
