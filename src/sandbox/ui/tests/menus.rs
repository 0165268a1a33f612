//! The menus, the search box and the status bar.

use bevy_egui::egui::{Key, Modifiers};

use super::*;
use crate::sandbox::{Dialogs, ToolWindow};

impl Panels {
    /// Runs the best match for `words` in the search box.
    fn search(&mut self, words: &str) {
        self.sees("Search");
        self.press_with(Modifiers::COMMAND, Key::P);
        self.types(words);
        self.press(Key::Enter);
    }

    #[track_caller]
    fn until_window(&mut self, expected: Option<ToolWindow>) {
        self.until("the window", |_, world| (world.resource::<Dialogs>().window == expected).then_some(()));
    }
}

#[test]
fn the_search_box_reaches_a_ship_a_vehicle_an_outfit_and_an_action() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    for (words, craft) in [("raider sk", "Skua Raider"), ("BADGER", "Badger")] {
        panels.search(words);
        panels.until_flying(craft);
    }
    panels.search("pulse cannon");
    panels.fill("physical", "18");
    panels.until("the edit", |_, world| {
        let gun = &world.resource::<Catalogue>().definitions.outfits["Pulse Cannon"];
        (gun.weapon()?.round.damage.physical == 18.0).then_some(())
    });
    panels.search("zip manifest");
    panels.until_window(Some(ToolWindow::Publish));
}

#[test]
fn one_dialog_is_open_at_a_time_and_escape_closes_each() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    let is_clear = |_: Node, world: &mut World| {
        let dialogs = world.resource::<Dialogs>();
        (dialogs.window.is_none() && !dialogs.has_keyboard()).then_some(())
    };
    panels.menu("File", "Open a file…");
    panels.sees("Cancel");
    panels.press(Key::Escape);
    panels.until("the picker to close", is_clear);
    for (menu, item, words) in [
        ("File", "New variant of the Kite…", "Create"),
        ("File", "Changes and release notes…", "Since"),
        ("File", "Publish a plugin…", "Save the manifest"),
        ("Edit", "Rename the Kite…", "Cancel"),
        ("Capture", "Clip settings and demos…", "None has been recorded"),
        ("Help", "All the keys", "Turn left"),
        ("Help", "Search for anything…", " more"),
    ] {
        panels.menu("File", "Data and settings…");
        panels.until_window(Some(ToolWindow::Data));
        panels.menu(menu, item);
        panels.sees(words);
        panels.until_gone("Data and settings");
        panels.press(Key::Escape);
        panels.until(&format!("{item} to close"), is_clear);
    }
}

#[test]
fn the_status_bar_says_how_to_fire_one_mount() {
    let user = User::new();
    let mut panels = user.opens("Petrel");
    panels.sees("Fire one mount");
    panels.sees("1–3");
}

#[test]
#[cfg(unix)]
fn open_in_editor_copies_a_built_in_ship_whose_saves_then_fly() {
    let user = User::new();
    let mut panels = user.opens("Petrel");
    let mass = panels.mass();
    panels.app.world_mut().resource_mut::<Settings>().editor = "sed -i s/mass>70/mass>75/ {file}".to_owned();
    panels.click("Open in editor");
    panels.until_mass(mass + 5.0);
    assert!(user.read("mod/ships/shakedown/petrel.xml").contains("<mass>75<"));

    // The second time, the copy is opened as it is.
    panels.app.world_mut().resource_mut::<Settings>().editor = "sed -i s/mass>75/mass>79/ {file}".to_owned();
    panels.press_with(Modifiers::COMMAND, Key::E);
    panels.until_mass(mass + 9.0);
}

#[test]
fn saving_takes_in_what_is_still_being_typed() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    panels.tab("Edit");
    panels.type_number("mass", "88");
    panels.press_with(Modifiers::COMMAND, Key::S);
    panels.click("Save");
    panels.until("the save", |_, _| user.read("mod/ships/kite.xml").contains("<mass>88<").then_some(()));
}

#[test]
fn the_next_craft_is_the_next_in_the_list() {
    let user = User::new();
    let mut panels = user.opens("Petrel");
    // Freighters come after fighters. By name, the Skua would be next.
    panels.menu("Flight", "Next in the list");
    panels.until_flying("Pelican");
}
