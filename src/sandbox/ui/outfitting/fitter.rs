//! The buttons that fit the whole ship as a faction would, or for a budget.

use crate::{
    model::{
        blueprint::ShipDesign,
        outfitting::{self, GENERIC},
    },
    sandbox::{FitterRequest, Outfitter, ui::prelude::*},
};

/// What the user has chosen, with the ship that it is for.
#[derive(Default)]
pub(in crate::sandbox::ui) struct FitterForm(Option<(String, String, f64)>);

impl FitterForm {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        catalogue: &Catalogue,
        ship: &ShipDesign,
        outfitter: &Outfitter,
        stage: &Stage,
    ) {
        let hull = ship.hull();
        self.0.take_if(|(name, ..)| *name != *hull.name);
        let (_, faction, budget) = self.0.get_or_insert_with(|| {
            (
                hull.name.value.clone(),
                outfitting::usual_faction(catalogue, hull),
                2.0 * ship.figures[Figure::PriceStock],
            )
        });
        ui.horizontal(|ui| {
            let button =
                ui.button("Fit as the game would").on_hover_text("Each click gives another of the faction's fits");
            let menu = ui.button(widgets::truncated(ui, &format!("{faction} ⏷"), 100.0));
            let menu =
                menu.on_hover_text(format!("The faction that fits it. “{GENERIC}” is any with no script of its own"));
            let chosen = widgets::pick_from(&menu, false, || outfitting::factions(catalogue, hull));
            if button.clicked() || chosen.is_some() {
                *faction = chosen.unwrap_or(faction.clone());
                ui.send(FitterRequest::As(faction.clone(), fastrand::u64(..)));
            }
        });
        ui.horizontal(|ui| {
            let button =
                ui.button("Best buy").on_hover_text("The best of what is on sale. The budget includes the hull");
            let label = ui.label("for at most");
            let field = egui::DragValue::new(budget).speed(2000.0).max_decimals(0).range(0.0..=limits::NUMBER);
            ui.add(field.suffix(" ¤").custom_parser(widgets::typed_number)).labelled_by(label.id);
            button.sends(FitterRequest::BestBuy(*budget));
        });
        if let Some(made) = outfitter.maker_of(stage) {
            widgets::note(ui, theme::FAINT, format!("Fitted by {}.", made.method));
            widgets::findings(ui, &made.findings);
            if ui.button("Back to my fit").clicked() {
                ui.send(StageRequest::Refit(made.before.clone()));
            }
        }
    }
}
