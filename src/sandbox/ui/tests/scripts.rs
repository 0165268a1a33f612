//! Adding a script, and opening one in the user's editor.

use std::fs;

use super::{KITE, Panels, User};
use crate::{
    model::prelude::*,
    sandbox::{Editor, OpenScript, settings::Settings},
};

impl Panels {
    /// Clicks `label`, and returns the text of the file that the user's editor is given.
    fn opened_by(&mut self, user: &User, label: &str) -> String {
        let copy = user.path("opened");
        drop(fs::remove_file(&copy));
        self.app.world_mut().resource_mut::<Settings>().editor = format!("cp {{file}} {}", copy.display());
        self.click(label);
        self.until("the editor", |_, _| fs::read_to_string(&copy).ok().filter(|text| text.ends_with("end\n")))
    }

    fn until_kite_has_script(&mut self, expected: bool) {
        self.until("the script to come or go", |_, world| {
            (world.resource::<Catalogue>().definitions.ships["Kite"].info.script.is_some() == expected).then_some(())
        });
    }
}

#[test]
fn a_script_is_added_beneath_unsaved_edits_and_taken_back_without_them() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    let mass = panels.mass() + 11.0;
    panels.tab("Edit");
    panels.fill("mass", "88");
    panels.until_mass(mass);

    let script = user.path("mod/ships/lua/kite.lua");
    assert_eq!(panels.opened_by(&user, "Add a script"), fs::read_to_string(&script).unwrap());
    assert_eq!(fs::read_to_string(user.kite()).unwrap(), KITE.replace("</ship>", "<lua>kite.lua</lua>\n</ship>"));
    panels.until_kite_has_script(true);
    panels.sees("Open the script");
    assert!(panels.mass() == mass && panels.app.world().resource::<Editor>().has_unsaved());

    panels.take_back();
    panels.until_kite_has_script(false);
    assert!(panels.mass() == mass && !script.exists());
    panels.save_all(1);
    assert_eq!(fs::read_to_string(user.kite()).unwrap(), KITE.replace("77", "88"));
}

#[test]
fn the_scripts_tab_adds_a_script_that_runs_when_it_is_saved() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    panels.click("Scripts");
    let starter = panels.opened_by(&user, "Add a script");
    assert_eq!(panels.opened_by(&user, "Open the script"), starter);
    fs::write(user.path("mod/ships/lua/kite.lua"), starter.replace("--p:shippropSet(\"speed", "p:shippropSet(\"speed"))
        .unwrap();
    // The script's tenth adds to the 15% that the hull has.
    let speed = crate::testing::fleet().figures("Tern").unwrap()[Figure::Speed] / 1.15 * 1.25;
    panels.until_figure(Figure::Speed, speed);
}

#[test]
fn a_double_click_makes_one_script() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    panels.app.world_mut().resource_mut::<Settings>().editor = "true".to_owned();
    for _ in 0..2 {
        panels.app.world_mut().write_message(OpenScript("ships/kite.xml".to_owned()));
        panels.app.update();
    }
    panels.until_kite_has_script(true);
    panels.app.update();
    assert_eq!(fs::read_dir(user.path("mod/ships/lua")).unwrap().count(), 1);
}

#[test]
fn the_shipyard_shows_the_text_of_descextra_without_its_colour_codes() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    panels.click("Scripts");
    panels.opened_by(&user, "Add a script");
    let script = "function descextra(p, s) return '#gA fine#0 ' .. s:name() end";
    fs::write(user.path("mod/ships/lua/kite.lua"), script).unwrap();
    panels.click("Shipyard");
    panels.sees("A fine Kite");
}
