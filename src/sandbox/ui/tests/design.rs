//! Designing a ship, a gun and a trail, and comparing fits.

use std::fs;

use bevy::prelude::*;
use bevy_egui::egui::Key;
use egui_kittest::kittest::Queryable;

use super::{KITE, Panels, User};
use crate::{
    engine::sim::{Shot, Stage},
    model::{fitting::SavedFits, prelude::*},
    sandbox::Action,
    testing,
};

impl Panels {
    /// Puts `outfit` in the empty first weapon slot, by typing its name in the picker.
    fn fit(&mut self, outfit: &str) {
        self.click("Outfit");
        self.click_on("Test weapon");
        self.types(outfit);
        self.press(Key::Enter);
    }
}

#[test]
fn a_slower_variant_gets_a_gun_of_its_own_and_both_are_saved_as_shown() {
    let user = User::new();
    let mut panels = user.opens("Tern");
    let plugin = user.path("mod");
    panels.tab("Edit");
    panels.click("New ship from this one…");
    panels.types("Shrike");
    panels.click("Create");
    panels.until_flying("Shrike");

    // The Tern has 15% more speed than its engine gives.
    let speed = testing::fleet().figures("Tern").unwrap()[Figure::Speed] / 1.15 * 0.9;
    panels.fill("speed_mod", "-10");
    panels.until_figure(Figure::Speed, speed);

    panels.fit("pulse");
    panels.until_figure(Figure::DamagePerSecond, 9.0 / 0.36);
    panels.click_on("Pulse Cannon");
    panels.click("New outfit from this one…");
    panels.types("Thorn");
    panels.click("Create");
    panels.click("Keep firing");
    panels.fill("physical", "18");
    panels.until_figure(Figure::DamagePerSecond, 50.0);
    panels.until("a shot of the new gun", |_, world| {
        let mut shots = world.query::<&Shot>();
        shots
            .iter(world)
            .any(|shot| shot.gun.name == "Thorn" && shot.gun.weapon.round.damage.physical == 18.0)
            .then_some(())
    });
    panels.sees("1 ship sold with it");
    panels.sees("Damage 25 → 50");
    panels.save_all(2);

    let saved = Catalogue::open(&[plugin]).unwrap();
    let figures = saved.figures("Shrike").unwrap();
    assert!((figures[Figure::Speed] - speed).abs() < 1e-9 && (figures[Figure::DamagePerSecond] - 50.0).abs() < 1e-9);
    assert_eq!(saved.definitions.outfits["Pulse Cannon"].weapon().unwrap().round.damage.physical, 9.0);
}

#[test]
fn words_slots_and_tags_are_edited_and_only_what_is_inherited_whole_is_copied() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    panels.tab("Edit");
    panels.click("NAME, CLASS AND DESCRIPTION");
    panels.click("Scout ⏷");
    panels.types("yacht");
    panels.press(Key::Enter);
    panels.click("Remove tags › tag 1");
    panels.click("+ utility");
    panels.until("the slot", |_, world| {
        let kite = &world.resource::<Catalogue>().definitions.ships["Kite"];
        (kite.slots.len() == 8)
            .then(|| assert_eq!((kite.class(), &kite.tags[..]), ("Yacht", &["light".to_owned()][..])))
    });
    panels.save_all(1);
    let saved = fs::read_to_string(user.kite()).unwrap();
    assert!(saved.starts_with(KITE.trim_end_matches("</ship>\n")) && !saved.contains("price"), "{saved}");
}

#[test]
fn a_trail_is_opened_from_its_emitter_and_changed() {
    let user = User::new();
    let mut panels = user.opens("Tern");
    panels.tab("Edit");
    panels.click("t1");
    panels.click("Open");
    panels.sees("px long at top speed");
    panels.fill("ttl", "3.5");
    panels.until("the longer trail", |_, world| {
        (world.resource::<Catalogue>().definitions.trails["ion wake"].ttl == 3.5).then_some(())
    });
    panels.click("← Back");
    panels.sees("Add a mount");
}

#[test]
fn a_save_elsewhere_is_merged_and_only_a_true_conflict_is_asked_about() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    let outfits = panels.mass() - 77.0;
    panels.tab("Edit");
    panels.fill("mass", "88");
    panels.until_mass(outfits + 88.0);
    let priced = KITE.replace("</ship>", "<!-- dear --><price>7</price>\n</ship>");
    fs::write(user.kite(), &priced).unwrap();
    panels.until_figure(Figure::PriceHull, 7.0);
    assert_eq!(panels.mass(), outfits + 88.0);

    panels.fill("armour", "20");
    let clashing = priced.replace("77", "99");
    fs::write(user.kite(), &clashing).unwrap();
    panels.sees("Mine: 88");
    panels.click("On disk: 99");
    panels.click("Merge");
    panels.until_mass(outfits + 99.0);
    panels.save_all(1);
    let saved = fs::read_to_string(user.kite()).unwrap();
    assert!(saved.starts_with(clashing.trim_end_matches("\n</ship>\n")) && saved.contains("<armour>20<"), "{saved}");
}

#[test]
fn the_picker_sorts_by_a_figure_and_enter_takes_the_best() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    panels.click("Outfit");
    panels.click_on("Test weapon");
    panels.until("the menu", |root, _| root.query_by_value("Name").map(|menu| menu.click_accesskit()));
    panels.click("Mass");
    panels.types("cannon");
    panels.press(Key::Enter);
    // The Ember Cannon comes first by name, and weighs a tonne more.
    panels.until("the fit", |_, world| {
        world.resource::<Stage>().scene().fit.slots.get(&SlotId::weapon(0)).map(|name| assert_eq!(name, "Pulse Cannon"))
    });
}

#[test]
fn a_fit_is_saved_renamed_pinned_plotted_and_deleted() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    let kite = panels.app.world().resource::<Catalogue>().definitions.ships["Kite"].clone();
    let names = || SavedFits::of(&kite, &user.path("config")).fits.into_keys().collect::<Vec<_>>();
    panels.fit("pulse");
    panels.until("the name field", |root, _| {
        root.query_by(|node| node.placeholder() == Some("Name for this fit")).map(|field| field.focus())
    });
    panels.types("Gun");
    panels.click("Save");
    panels.click("Rename");
    panels.types("s");
    panels.press(Key::Enter);
    panels.until("the new name", |_, _| (names() == ["Guns"]).then_some(()));

    panels.click("Compare");
    panels.click("Pin this fit");
    panels.sees("Kite@Guns");
    panels.sees("1 × Pulse Cannon");
    panels.click("Damage plots");
    panels.sees("Damage a second at each range");
    panels.click("Fly");
    panels.click("Delete");
    panels.click("Delete it for good");
    panels.until("it to go", |_, _| names().is_empty().then_some(()));
}

#[test]
fn a_key_that_is_in_use_is_taken_only_once_the_user_agrees() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    let keys = |world: &World| [Action::Afterburn, Action::Pause].map(|action| action.keys(world.resource()));
    panels.menu("Help", "All the keys");
    panels.click("Z");
    panels.sees("Press a key…");
    let window = Entity::PLACEHOLDER;
    let (key_code, logical_key) = (KeyCode::KeyP, bevy::input::keyboard::Key::Character("p".into()));
    let state = bevy::input::ButtonState::Pressed;
    let press =
        bevy::input::keyboard::KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window };
    panels.app.world_mut().write_message(press);
    panels.sees("P is already the key for “Pause”");
    assert_eq!(keys(panels.app.world()), [[KeyCode::KeyZ], [KeyCode::KeyP]]);
    panels.click("Swap their keys");
    panels.until("the swap", |_, world| (keys(world) == [[KeyCode::KeyP], [KeyCode::KeyZ]]).then_some(()));
}
