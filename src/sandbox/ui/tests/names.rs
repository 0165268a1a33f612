//! A family of ships: variants, renaming, shops and release notes.

use bevy::prelude::*;
use bevy_egui::egui::Key;

use super::{KITE, Panels, User};
use crate::{model::prelude::*, testing};

impl User {
    /// Adds the Shrike, which is a copy of the Petrel, and a yard that sells it.
    fn with_shrike() -> Self {
        let (user, fleet) = (Self::new(), testing::fleet());
        let yard = "<spob name='Yard'><general><services><shipyard/></services></general>\n\
                    <tech>\n<item>Shrike</item>\n</tech></spob>";
        user.write(
            "mod/ships/shrike.xml",
            &fleet.definitions.ships["Petrel"].document.source.text.replace("Petrel", "Shrike"),
        )
        .write("mod/spob/yard.xml", yard)
        .write("mod/ssys/sol.xml", "<ssys name='Sol'><spobs><spob>Yard</spob></spobs></ssys>");
        user
    }
}

impl Panels {
    /// Presses `button`, and gives the dialog that it opens a name.
    fn name(&mut self, button: &str, name: &str, confirm: &str) {
        self.click(button);
        self.types(name);
        self.click(confirm);
    }
}

#[test]
fn a_variant_is_sold_and_follows_its_parents_new_name_with_the_unsaved_edits() {
    let user = User::with_shrike();
    let mut panels = user.opens("Shrike");
    panels.tab("Edit");
    panels.name("New variant…", "Shrike Raider", "Create");
    panels.until_flying("Shrike Raider");
    panels.sees("Sold at Yard (Sol).");

    panels.click("Shrike");
    panels.until_flying("Shrike");
    let mass = panels.mass();
    panels.fill("mass", "75");
    panels.until_mass(mass + 5.0);
    let before = user.read("mod/ships/shrike.xml");
    panels.click("Rename…");
    panels.types("Butcher");
    panels.sees("and 2 places that name it, in 3 files");
    panels.sees("Your unsaved edits to ships/shrike.xml are saved with it");
    assert_eq!(user.read("mod/ships/shrike.xml"), before);
    panels.click("Rename");
    panels.until_flying("Butcher");
    assert_eq!(user.read("mod/ships/shrike.xml"), before.replace("Shrike", "Butcher").replace("<mass>70", "<mass>75"));
    assert!(user.read("mod/ships/shrike_raider.xml").contains("inherits=\"Butcher\""));
    assert!(user.read("mod/spob/yard.xml").contains("<item>Butcher</item>\n<item>Shrike Raider</item>"));
}

#[test]
fn a_ship_that_nobody_can_buy_is_put_on_sale_beside_another() {
    let user = User::with_shrike();
    let mut panels = user.opens("Kite");
    panels.tab("Edit");
    panels.sees("No shop sells it.");
    panels.click("Sell it beside…");
    panels.types("shr");
    panels.press(Key::Enter);
    panels.sees("Sold at Yard (Sol).");
    panels.take_back();
    panels.sees("No shop sells it.");
}

#[test]
fn an_heir_gives_a_value_back_and_says_when_it_copies_the_stats() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    let outfits = panels.mass() - 77.0;
    panels.tab("Edit");
    panels.click("Give characteristics › mass back to the Tern");
    panels.until_mass(outfits + 24.0);

    panels.sees("so changing one copies them all here");
    panels.fill("speed_mod", "20");
    panels.sees("These replace all the Tern's stats");
    panels.save_all(1);
    let saved = user.read("mod/ships/kite.xml");
    assert!(saved.contains("<speed_mod>20<") && saved.matches("<stats>").count() == 1, "{saved}");
    assert!(saved.contains("<!-- copied from the parent: speed_mod 15, turn_mod 15 -->") && !saved.contains("mass"));

    panels.until_gone("Save");
    panels.click("Inherit the Tern's stats again");
    panels.sees("These are the Tern's. The game takes “stats” whole");
    panels.save_all(1);
    assert!(!user.read("mod/ships/kite.xml").contains("stats"));
}

#[test]
fn a_trail_is_copied_into_the_plugin_and_takes_the_originals_place() {
    let user = User::with_shrike();
    let mut panels = user.opens("Shrike");
    panels.tab("Edit");
    panels.click("t1");
    panels.click("Open");
    panels.name("New trail from this one…", "red wake", "Create");
    panels.until("the new trail", |_, world| {
        let emitters = &world.resource::<Catalogue>().definitions.ships["Shrike"].emitters;
        let trails = Vec::from_iter(emitters.iter().map(|emitter| emitter.trail.as_str()));
        (trails == ["red wake", "red wake", "vapour wake", "vapour wake"]).then_some(())
    });
    assert!(user.read("mod/trails/red_wake.xml").contains("name=\"red wake\""));
}

#[test]
fn changes_are_shown_against_an_earlier_folder_and_saved_as_release_notes() {
    let user = User::new();
    user.write("old/ships/kite.xml", &KITE.replace("Kite", "Kestrel"));
    let mut panels = user.opens("Kite");
    let mass = panels.mass();
    panels.tab("Edit");
    panels.fill("mass", "88");
    panels.menu("File", "Changes and release notes…");
    panels.sees("Git has no commit of this plugin");
    panels.sees("Kite (ship): Scout, a variant of the Tern");

    panels.type_in("Since", user.path("old").to_str().unwrap());
    panels.press(Key::Enter);
    panels.sees("Kestrel is now Kite (ship)");
    panels.click("Save release notes");
    let row = format!("| Mass | {mass} | {} |", mass + 11.0);
    panels.until(&row, |_, _| user.read("out/mod_changes.md").contains(&row).then_some(()));
}
