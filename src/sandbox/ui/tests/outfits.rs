//! The table of outfits on the Compare page.

use bevy_egui::egui::Key;

use super::{Panels, User};
use crate::{model::prelude::*, sandbox::OutfitRequest, testing};

/// A user whose Kite has the Zephyr, and who has the Bora too. Both are the Breeze Drive with another speed.
fn with_engines() -> User {
    let (user, fleet) = (User::new(), testing::fleet());
    let drive = &fleet.definitions.outfits["Breeze Drive"].name.at.source.text;
    for (name, speed) in [("Zephyr", "310"), ("Bora", "250")] {
        user.write(&format!("mod/outfits/{name}.xml"), &drive.replace("Breeze Drive", name).replace("280", speed));
    }
    let petrel = &fleet.definitions.ships["Petrel"].document.source.text;
    user.write("mod/ships/kite.xml", &petrel.replace("Petrel", "Kite").replace("Breeze Drive", "Zephyr"));
    user
}

impl Panels {
    #[track_caller]
    fn until_speeds(&mut self, expected: [f64; 2]) {
        self.until(&format!("speeds of {expected:?}"), |_, world| {
            let outfits = &world.resource::<Catalogue>().definitions.outfits;
            let speed = |name: &str| outfits[name].stats.iter().find(|it| it.spelling.name == "speed").unwrap().value;
            (["Zephyr", "Bora"].map(speed) == expected).then_some(())
        });
    }

    /// Clicks the cell of the table that shows `text`.
    #[track_caller]
    fn click_cell(&mut self, text: &str) {
        use egui_kittest::kittest::Queryable;
        self.until(text, |root, _| root.query_by_label(text).map(|cell| cell.click_accesskit()));
    }
}

#[test]
fn cells_of_two_files_change_together_and_are_undone_together() {
    let user = with_engines();
    let mut panels = user.opens("Kite");
    panels.click("Compare");
    panels.click("Outfit table");
    panels.click_cell("310");
    panels.click_cell("250");
    panels.click("Add per cent");
    panels.type_in("2 cells", "10");
    panels.press(Key::Enter);
    panels.until_speeds([341.0, 275.0]);
    panels.sees("Speed 310 → 341");

    panels.click("Undo");
    panels.until_speeds([310.0, 250.0]);
    panels.click("Redo");
    panels.until_speeds([341.0, 275.0]);
    panels.save_all(2);
    assert!(user.read("mod/outfits/Bora.xml").contains("<speed>275</speed>"));
    panels.click("Outfit plot");
    panels.sees("on the Kite");
}

#[test]
fn a_table_goes_out_and_comes_back_as_unsaved_edits() {
    let user = with_engines();
    let mut panels = user.opens("Kite");
    panels.click("Compare");
    panels.click("Outfit table");
    panels.sees("Bora");
    panels.click("Export CSV");
    let table = panels.until("the table", |_, _| Some(user.read("out/small_engines.csv")).filter(|it| !it.is_empty()));
    user.write("back.csv", &table.replace(",310,", ",300,"));
    panels.app.world_mut().write_message(OutfitRequest::Import(user.path("back.csv")));
    panels.until_speeds([300.0, 250.0]);
    panels.sees("The table changes 1 number.");
    assert!(user.read("mod/outfits/Zephyr.xml").contains("310"));
}
