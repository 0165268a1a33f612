//! The Arena page.

use super::*;
use crate::{
    engine::sim::{self, Referee},
    model::demo::Demo,
    sandbox::{Arena, Fits, changes::Changes},
};

#[test]
fn the_chart_runs_again_after_a_save_and_any_of_its_bouts_is_watched_and_saved() {
    let user = User::new();
    let kite =
        |armour| format!("<ship name='Kite' inherits='Petrel'><health><armour>{armour}</armour></health></ship>");
    fs::write(user.kite(), kite(9000)).unwrap();
    let mut panels = user.opens("Kite");
    panels.app.world_mut().resource_mut::<Arena>().runs = 2;
    panels.click("Arena");
    panels.sees("Against Petrel");
    panels.click("Clear");
    panels.click("Add an opponent…");
    panels.types("Skua");
    panels.press(egui::Key::Enter);
    // Wilson's interval for two wins in two starts at 34%.
    panels.sees("Against Skua: 100% (34–100)");
    fs::write(user.kite(), kite(1)).unwrap();
    panels.sees("Against Skua: 0% (0–66), was 100% (34–100)");

    panels.click_on("Bout 2. Skua won");
    let listed = panels.app.world().resource::<Arena>().matches[0].bouts.outcomes[1].clone();
    panels.until("the replay", |_, world| {
        (matches!(world.resource(), Playback::Playing(_)) && world.resource::<Stage>().scene().seed == listed.seed)
            .then_some(())
    });
    sim::seek(panels.app.world_mut(), listed.ticks);
    assert_eq!(panels.app.world().resource::<Referee>().outcome, Some(listed.clone()));
    panels.click("Save as a demo");
    panels.sees("Saved");
    let file = fs::read_dir(user.path("out")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(Demo::load(&file).unwrap().scene, *panels.app.world().resource::<Stage>().scene());

    panels.click("Fly against it");
    panels.sees("Another bout");
    assert!(!panels.app.world().resource::<Stage>().scene().is_on_autopilot());
    panels.click("Fly");
    panels.until("the bout to end", |_, world| world.resource::<Stage>().scene().bout.is_none().then_some(()));
}

/// Gives the user's plugin a script for any faction, which arms a ship with `gun`.
fn with_script(user: &User, gun: &str) {
    let script = format!("function equip_generic(p) p:outfitAdd('{gun}') end");
    fs::write(user.kite().parent().unwrap().with_file_name("factions").join("equip/generic.lua"), script).unwrap();
}

/// A user whose Kite is a Tern, which has no gun.
fn unarmed_kite(gun: &str) -> User {
    let user = User::new();
    fs::write(user.kite(), "<ship name='Kite' inherits='Tern'><health><armour>20</armour></health></ship>").unwrap();
    fs::create_dir_all(user.kite().parent().unwrap().with_file_name("factions").join("equip")).unwrap();
    with_script(&user, gun);
    user
}

fn until_gun(panels: &mut Panels, gun: Option<&str>) {
    panels.until("the gun", |_, world| {
        let fit = &world.resource::<Stage>().scene().fit;
        (fit.slots.get(&SlotId::weapon(0)).map(String::as_str) == gun).then_some(())
    });
}

#[test]
fn the_outfit_tab_fits_as_the_game_would_and_again_when_the_script_is_saved() {
    let user = unarmed_kite("Ember Cannon");
    let mut panels = user.opens("Kite");
    panels.click("Outfit");
    panels.click("Fit as the game would");
    panels.sees("Fitted by factions/equip/generic.lua");
    until_gun(&mut panels, Some("Ember Cannon"));
    with_script(&user, "Squib Rockets");
    until_gun(&mut panels, Some("Squib Rockets"));
    panels.click("Best buy");
    panels.sees("plain fitter");
    panels.click("Back to my fit");
    until_gun(&mut panels, None);
}

#[test]
fn a_fit_that_was_drawn_for_a_bout_is_given_back_and_never_kept_as_the_users_own() {
    let user = unarmed_kite("Ember Cannon");
    let mut panels = user.opens("Kite");
    panels.app.world_mut().resource_mut::<Arena>().runs = 2;
    panels.click("Arena");
    panels.sees("The 1 other ship in the class Scout");
    panels.sees("Kite has no gun, so it is fitted afresh");
    panels.click("Fly against it");
    until_gun(&mut panels, Some("Ember Cannon"));
    panels.sees("Kite has no gun, so it is fitted afresh");
    assert!(panels.app.world().resource::<Changes>().list().is_empty());
    panels.click("Fly");
    until_gun(&mut panels, None);
    assert!(panels.app.world().resource::<Stage>().scene().test_weapons);
    assert!(panels.app.world().resource::<Fits>().last_of("Kite").is_stock());
}

#[test]
fn a_sweep_finds_where_two_ships_are_even_and_that_value_becomes_an_edit() {
    let user = unarmed_kite("Ember Cannon");
    let mut panels = user.opens("Kite");
    panels.app.world_mut().resource_mut::<Arena>().runs = 2;
    panels.click("Arena");
    panels.click_on("Choose a number");
    panels.types("armour");
    panels.press(egui::Key::Enter);
    // The fourth of the seven values is 15, which is the Tern's own armour.
    panels.type_number("From", "-45");
    panels.type_number("to", "75");
    panels.click("Sweep");
    panels.sees("They are even at about 15.");
    panels.click("Use 15");
    panels.sees("Against Tern: 50%");
    panels.save_all(1);
    assert!(fs::read_to_string(user.kite()).unwrap().contains("<armour>15</armour>"));
}
