//! A ship's saved fits: saving, loading, renaming and deleting them.

use std::io;

use bevy_egui::egui::{self, Ui};

use crate::{
    engine::hud::theme,
    model::{
        blueprint::ShipDesign,
        fitting::{Fit, SavedFits},
    },
    sandbox::{ConfigFolder, Notices, ui::widgets},
};

#[derive(Default)]
pub(super) struct FitList {
    saved: Option<SavedFits>,
    /// What has been typed as the name to save under.
    name: String,
    asking: Option<Question>,
}

enum Question {
    Rename { old: String, new: String },
    Delete(String),
}

impl FitList {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        ship: &ShipDesign,
        config: &ConfigFolder,
        fit: &mut Fit,
        notices: &mut Notices,
    ) {
        let Some(config) = &config.0 else { return };
        let hull = ship.hull().name.as_str();
        if self.saved.take_if(|saved| !saved.are_for(ship.hull())).is_some() {
            self.asking = None;
        }
        let saved = self.saved.get_or_insert_with(|| SavedFits::of(ship.hull(), config));
        let (current, mut outcome) = (ship.fitted.pinned(), Ok(()));
        widgets::section(ui, "Saved fits");
        ui.horizontal(|ui| {
            ui.add(egui::TextEdit::singleline(&mut self.name).hint_text("Name for this fit").desired_width(170.0));
            let name = self.name.trim();
            let label = if saved.fits.contains_key(name) { "Replace" } else { "Save" };
            if ui.add_enabled(!name.is_empty(), egui::Button::new(label)).clicked() {
                outcome = saved.save(name, current.clone());
                self.name.clear();
            }
        });
        for (name, chosen) in saved.fits.clone() {
            ui.horizontal(|ui| match &mut self.asking {
                Some(question @ (Question::Rename { .. } | Question::Delete(_))) if question.is_about(&name) => {
                    if let Some(answered) = question.ask(ui, saved) {
                        (outcome, self.asking) = (answered, None);
                    }
                }
                _ => {
                    let size = egui::vec2(ui.available_width() - 125.0, ui.spacing().interact_size.y);
                    let button = egui::Button::new((name.as_str(), egui::Atom::grow())).selected(chosen == current);
                    let load = ui.allocate_ui(size, |ui| ui.add(button.truncate().min_size(size))).inner;
                    if load.on_hover_text(format!("Fly it. On the command line it is \"{hull}@{name}\"")).clicked() {
                        *fit = chosen;
                        saved.loss_of(&name).into_iter().for_each(|loss| notices.say(format!("Note: {loss}.")));
                    }
                    if ui.button("Rename").clicked() {
                        ui.memory_mut(egui::Memory::stop_text_input);
                        self.asking = Some(Question::Rename { old: name.clone(), new: name.clone() });
                    }
                    if ui.button("Delete").clicked() {
                        self.asking = Some(Question::Delete(name));
                    }
                }
            });
        }
        outcome.unwrap_or_else(|error| notices.fail(format!("Cannot change the saved fits: {error}")));
        for problem in &saved.problems {
            widgets::note(ui, theme::BAD, problem.to_string());
        }
    }
}

impl Question {
    fn is_about(&self, fit: &str) -> bool {
        let (Self::Rename { old: name, .. } | Self::Delete(name)) = self;
        name == fit
    }

    /// Returns how it went, once it is answered.
    fn ask(&mut self, ui: &mut Ui, saved: &mut SavedFits) -> Option<io::Result<()>> {
        let done = match self {
            Self::Rename { old, new } => {
                let is_entered = widgets::search_box(ui, new, "New name", ui.available_width() - 125.0);
                let (new, is_confirmed) = (new.trim(), ui.button("OK").clicked() || is_entered);
                (is_confirmed && !new.is_empty()).then(|| if new == old { Ok(()) } else { saved.rename(old, new) })
            }
            Self::Delete(name) => {
                let button = egui::Button::new(egui::RichText::new("Delete it for good").color(theme::BAD));
                ui.add(button).clicked().then(|| saved.delete(name))
            }
        };
        done.or(ui.button("Cancel").clicked().then_some(Ok(())))
    }
}
