//! Work that must not be lost or misplaced: fits, copies and several edited files.

use std::fs;

use super::{KITE, Panels, User};
use crate::{
    engine::sim::{Stage, StageRequest},
    model::prelude::*,
};

impl Panels {
    fn refit(&mut self, fit: &Fit) {
        self.app.world_mut().trigger(StageRequest::Refit(fit.clone()));
        self.until_fit(fit);
    }

    #[track_caller]
    fn until_fit(&mut self, fit: &Fit) {
        self.until("the fit", |_, world| (world.resource::<Stage>().scene().fit == *fit).then_some(()));
    }
}

fn with_gun(slot: usize) -> Fit {
    Fit::default().with(SlotId::weapon(slot), "Pulse Cannon")
}

/// The Kite with a weapon slot at each of these distances forward.
fn kite_with(mounts: &[u32]) -> String {
    let slots: String = mounts.iter().map(|x| format!("<weapon size='small' x='{x}' y='0' h='0'/>")).collect();
    KITE.replace("</ship>", &format!("<slots>{slots}</slots></ship>"))
}

#[test]
fn a_fit_with_no_name_survives_quitting() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    panels.refit(&with_gun(0));
    panels.quit();
    user.opens("Kite").until_fit(&with_gun(0));
}

#[test]
fn a_fit_follows_its_slot_when_an_earlier_one_is_removed_in_this_run_or_between_two() {
    let user = User::new();
    fs::write(user.kite(), kite_with(&[1, 2, 3])).unwrap();
    let mut panels = user.opens("Kite");
    panels.refit(&with_gun(2));
    fs::write(user.kite(), kite_with(&[2, 3])).unwrap();
    panels.until_fit(&with_gun(1));
    panels.quit();
    fs::write(user.kite(), kite_with(&[3])).unwrap();
    user.opens("Kite").until_fit(&with_gun(0));
}

#[test]
fn a_new_outfit_goes_into_the_plugin_being_worked_on_and_is_saved_with_the_ship() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    panels.refit(&with_gun(0));
    panels.click("Outfit");
    panels.until_figure(Figure::DamagePerSecond, 9.0 / 0.36);
    panels.click_on("Pulse Cannon");
    panels.click("New outfit from this one…");
    panels.types("Thorn");
    panels.click("Create");
    panels.fill("physical", "18");
    panels.save_all(2);
    assert!(fs::read_to_string(user.path("mod/outfits/thorn.xml")).unwrap().contains("<physical>18<"));
    assert!(fs::read_to_string(user.kite()).unwrap().contains(">Thorn<"));
}
