//! Designing Dirtside vehicles and armies. The points are worked out by hand from the rules.

use std::fs;

use bevy_egui::egui::{Key, accesskit::Role};
use egui_kittest::kittest::{NodeT, Queryable};

use super::{Panels, User};
use crate::{base::shown::Shown, data::dirtside::DIRTSIDE, sandbox::settings::Settings};

impl Panels {
    /// Chooses `option` from the list that has this label.
    #[track_caller]
    fn choose(&mut self, label: &str, option: &str) {
        self.until(label, |root, _| {
            let list = root.query_all_by_label(label).find(|node| node.accesskit_node().role() == Role::ComboBox);
            list.map(|list| list.click_accesskit())
        });
        // A list is measured out of sight before it shows, and a click needs its real place.
        (0..3).for_each(|_| self.app.update());
        self.until(option, |root, _| {
            let option = root.query_all_by_label(option).find(|node| node.accesskit_node().role() == Role::Button);
            option.map(|option| option.click())
        });
    }
}

fn opens(user: &User, craft: &str) -> Panels {
    let mut panels = user.opens(craft);
    panels.app.world_mut().resource_mut::<Settings>().plugin = Some(user.path("mod"));
    panels
}

#[test]
fn a_tank_is_designed_from_nothing_put_in_a_new_army_and_printed() {
    let user = User::new();
    let mut panels = opens(&user, "Kite");
    panels.menu("File", "New Dirtside vehicle…");
    panels.types("Wolverine");
    panels.click("A new file");
    panels.click("Create");
    panels.until_flying("Wolverine");
    panels.sees("Capacity 0 of 15");

    // This is the example in the format's description, which costs 286.
    for (label, number) in [("Front armour", "4"), ("Stealth", "1")] {
        panels.type_number(label, number);
    }
    panels.sees("armour 4 is more than size 3");
    panels.type_number("Size", "4");
    panels.sees("Capacity 0 of 20");
    for (label, option) in
        [("Mobility", "Grav"), ("Power", "Fusion plant"), ("Fire control", "enhanced"), ("ECM", "basic")]
    {
        panels.choose(label, option);
    }
    panels.click("Add a weapon…");
    panels.click("MDC, mass-driver cannon");
    panels.choose("Weapon 1 class", "4");
    panels.sees("Capacity 8 of 20");
    panels.click("Add a weapon…");
    panels.click("APSW, anti-personnel support weapon");
    panels.type_number("Weapon 2 number", "2");
    panels.sees("Capacity 9 of 20");
    panels.click("Add equipment…");
    panels.click("Point defence");
    panels.choose("Item 1 quality", "enhanced");
    panels.sees("286 points");
    panels.sees("Capacity 12 of 20, 8 free");
    panels.click("Turret");
    panels.sees("Capacity 16 of 20");
    panels.click("Undo");
    panels.sees("Capacity 12 of 20");

    panels.click("New army…");
    panels.types("3rd NAC");
    panels.click("Create");
    panels.type_in("Army's name", " Lancers");
    panels.press(Key::Enter);
    panels.type_number("Unit 1 element 1 number", "3");
    panels.sees("858 points");
    panels.click("Add infantry");
    panels.type_number("Unit 1 element 2 cost", "20");
    panels.click("Add a unit");
    panels.sees("1164 points");
    panels.click("Remove unit 2");
    panels.sees("878 points");
    panels.click("Review and save…");
    for name in ["3rd_nac.xml", "wolverine.xml"] {
        panels.until(name, |root, _| root.query_by_label(&user.path("mod/vehicles").join(name).shown()).map(drop));
    }
    panels.click("Save all");
    panels.click("← Back");
    panels.sees("878 points, 3 of these");
    panels.sees("Edit “3rd NAC Lancers”");
    panels.click("Print card");
    panels.sees("Open wolverine.html");
    let page = fs::read_to_string(user.path("out/wolverine.html")).unwrap();
    assert!(page.matches("<section>").count() == 1 && page.contains("<td>Points</td><td>286</td>"), "{page}");

    panels.quit();
    let mut panels = opens(&user, "Wolverine");
    panels.tab("Design");
    panels.sees("878 points, 3 of these");
    panels.click("NAME AND DESCRIPTION");
    panels.type_in("Name", " II");
    panels.press(Key::Enter);
    panels.click("Rename");
    panels.until_flying("Wolverine II");
    panels.sees("878 points, 3 of these");
}

#[test]
fn a_copy_joins_an_existing_army_and_is_saved_merged_with_what_changed_on_disk() {
    let mule = format!(
        "\r\n\t<vehicle name='Mule'>\r\n\t\t<statistics xmlns='{DIRTSIDE}'>\r\n\t\t\t\
         <size> 2 </size> <!--small-->\r\n\t\t\t\
         <stealth>0</stealth><armour front='0'/><mobility type='grav'/><power type='cfe'/>\
         \r\n\t\t</statistics>\r\n\t</vehicle>"
    );
    let list = |vehicles: &str| format!("<vehicles>{vehicles}\r\n</vehicles>");
    let army = format!(
        "<import-army-list xmlns='{DIRTSIDE}' href='list.xml'>\
         <unit name='Train'><element>Mule</element></unit></import-army-list>"
    );
    let user = User::new();
    let [list_file, army_file] = ["list", "train"].map(|name| user.path(&format!("mod/vehicles/{name}.xml")));
    fs::create_dir(user.path("mod/vehicles")).unwrap();
    fs::write(&list_file, list(&mule)).unwrap();
    fs::write(&army_file, &army).unwrap();
    let mut panels = opens(&user, "Mule");
    for label in ["Design", "Copy…", "Create"] {
        panels.click(label);
    }
    panels.until_flying("Mule II");
    panels.click("Undo");
    panels.sees("no longer in its file");
    panels.click("Redo");
    panels.type_number("Size", "3");
    // A hull is 5 points for each size, and this drive adds 120%.
    panels.sees("33 points");
    panels.click("Edit “Train”");
    panels.click("Add a unit");
    panels.sees("55 points");

    let theirs = mule.replace("> 2 <", "> 1 <");
    fs::write(&list_file, list(&theirs)).unwrap();
    panels.sees("44 points");
    panels.save_all(2);
    let ours = mule.replace("Mule", "Mule II").replace("> 2 <", "> 3 <");
    panels.until("both saves", |_, _| {
        (fs::read_to_string(&list_file).unwrap() == list(&(theirs.clone() + &ours))).then_some(())
    });
    let unit = "<unit name='Unit 2'><element number=\"1\">Mule II</element></unit>";
    assert_eq!(fs::read_to_string(army_file).unwrap(), army.replace("</unit>", &format!("</unit>{unit}")));
}
