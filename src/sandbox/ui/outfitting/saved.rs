//! The list of a ship's saved fits, with buttons to save, load, rename and delete them.

use crate::{
    model::{blueprint::ShipDesign, fitting::SavedFits},
    sandbox::{FitRequest, ui::prelude::*},
};

/// The room that a row leaves on its right for two buttons.
const BUTTONS_WIDTH: f32 = 125.0;

#[derive(Default)]
pub struct FitList {
    /// The name that has been typed for the current fit.
    name: String,
    /// The names of a ship and one of its fits, and the question that shows in that fit's row.
    asking: Option<(String, String, Question)>,
}

enum Question {
    /// Holds the new name, as typed so far.
    Rename(String),
    Delete,
}

impl FitList {
    pub fn show(&mut self, ui: &mut Ui, ship: &ShipDesign, saved: &SavedFits) {
        let (hull, current) = (ship.hull().name.as_str(), ship.fitted.pinned());
        widgets::section(ui, "Saved fits");
        ui.horizontal(|ui| {
            ui.add(egui::TextEdit::singleline(&mut self.name).hint_text("Name for this fit").desired_width(170.0));
            let name = self.name.trim();
            let label = if saved.fits.contains_key(name) { "Replace" } else { "Save" };
            if ui.add_enabled(!name.is_empty(), egui::Button::new(label)).clicked() {
                ui.send(FitRequest::Save(name.to_owned()));
                self.name.clear();
            }
        });
        for (name, fit) in &saved.fits {
            ui.horizontal(|ui| match &mut self.asking {
                Some((of_ship, of_fit, question)) if of_ship == hull && of_fit == name => {
                    if question.ask(ui, name) {
                        self.asking = None;
                    }
                }
                _ => {
                    let size = egui::vec2(ui.available_width() - BUTTONS_WIDTH, ui.spacing().interact_size.y);
                    let button = egui::Button::new((name.as_str(), egui::Atom::grow())).selected(*fit == current);
                    let load = ui.allocate_ui(size, |ui| ui.add(button.truncate().min_size(size))).inner;
                    let hint = format!("Fly it. On the command line it is \"{hull}@{name}\"");
                    load.on_hover_text(hint).sends(FitRequest::Load(name.clone()));
                    for (label, question) in [("Rename", Question::Rename(name.clone())), ("Delete", Question::Delete)]
                    {
                        if ui.button(label).clicked() {
                            ui.memory_mut(egui::Memory::stop_text_input);
                            self.asking = Some((hull.to_owned(), name.clone(), question));
                        }
                    }
                }
            });
        }
        for problem in &saved.problems {
            widgets::note(ui, theme::BAD, problem.to_string());
        }
    }
}

impl Question {
    /// Asks about the fit of this `name`. Returns whether the user has answered or cancelled.
    fn ask(&mut self, ui: &mut Ui, name: &str) -> bool {
        let is_answered = match self {
            Self::Rename(new) => {
                let is_entered = widgets::search_box(ui, new, "New name", ui.available_width() - BUTTONS_WIDTH);
                let is_confirmed = (ui.button("OK").clicked() || is_entered) && !new.trim().is_empty();
                if is_confirmed && new.trim() != name {
                    ui.send(FitRequest::Rename { old: name.to_owned(), new: new.trim().to_owned() });
                }
                is_confirmed
            }
            Self::Delete => {
                let button = ui.button(RichText::new("Delete it for good").color(theme::BAD));
                button.sends(FitRequest::Delete(name.to_owned()));
                button.clicked()
            }
        };
        ui.button("Cancel").clicked() || is_answered
    }
}
