//! Fixes and upgrades keep what a plugin means, whichever way they are combined.

use proptest::prelude::*;

use crate::support::{Home, read, seeded};

const ERAS: [&str; 5] = ["0.10", "0.11", "0.12", "0.13", "0.14"];

/// A plugin that is right for `ERAS[era]`, but for the slips of typing that the bits of `slips` choose.
#[derive(Clone, Debug)]
struct Plugin {
    era: usize,
    slips: u8,
    /// Each bit leaves out one of the fields whose spelling shows a file's era.
    gaps: u8,
    hiding: i32,
    rounds: u32,
}

fn plugin() -> impl Strategy<Value = Plugin> {
    (0..3_usize, any::<u8>(), any::<u8>(), -60..90, 0..30_u32).prop_map(|(era, slips, gaps, hiding, rounds)| Plugin {
        era,
        slips,
        gaps,
        hiding,
        rounds,
    })
}

impl Plugin {
    fn written(&self) -> Home {
        let Self { era, slips, gaps, hiding, rounds } = *self;
        let element = |name: &str, value: &dyn std::fmt::Display| format!("<{name}>{value}</{name}>");
        let slip =
            |bit: u8, right: &'static str, wrong: &'static str| if slips >> bit & 1 == 1 { wrong } else { right };
        let part = |bit: u8, text: String| if gaps >> bit & 1 == 1 { String::new() } else { text };
        let (accel, evade) = if era == 0 { ("thrust", "ew_evade") } else { ("accel", "ew_signature") };
        let ship = [
            part(0, element(if era < 2 { "GFX" } else { "gfx" }, &"wren")),
            part(1, "<gfx_space sx='1' sy='1'>ship/wren.webp</gfx_space>".repeat(usize::from(era < 2))),
            element(slip(0, "points", "Points"), &(5 * rounds)),
            element("price", &slip(1, "120000", "120,000")),
            part(2, element("license", &"Permit")),
            part(3, element("movement", &element(accel, &90))),
            element("characteristics", &element(slip(2, "mass", "Mass"), &slip(3, "70.5", "70,5"))),
            element("stats", &(element(slip(4, "ew_hide", "EW_hide"), &hiding) + &part(4, element(evade, &25)))),
        ];
        let rack =
            [element(slip(5, "amount", "Amount"), &rounds), element("ammo_mass", &0.5), part(5, element(accel, &7))];
        let general = element("general", &element(slip(6, "mass", "MASS"), &20));
        let version = ERAS[era].replace('.', r"\.");

        let home = Home::new();
        home.write("mod/ships/wren.xml", format!("<ship name='Wren'>\n {}\n</ship>\n", ship.join("\n ")));
        home.write(
            "mod/outfits/rack.xml",
            format!("<outfit name='Rack'>{general}<specific type='launcher'>{}</specific></outfit>", rack.concat()),
        );
        home.write(
            "mod/plugin.xml",
            format!(
                "<plugin name='Old'><author>A</author><version>1.0.0</version><description>B</description>\
                 <compatibility>^{version}\\..*</compatibility></plugin>"
            ),
        );
        home
    }
}

fn upgrade(home: &Home, to: &str) -> [String; 2] {
    home.run(&["upgrade", "mod", "--to", to]).exits(0);
    ["mod/ships/wren.xml", "mod/outfits/rack.xml"].map(|path| read(home.path(path)))
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn fixing_first_changes_nothing_in_an_upgrade(plugin in plugin(), steps in 1..=2_usize, ahead in 0..=2_usize) {
        let (to, fixed) = (ERAS[plugin.era + steps], plugin.written());
        fixed.run(&["check", "mod", "--fix", "--era", ERAS[plugin.era + ahead.min(steps)]]);
        prop_assert_eq!(upgrade(&fixed, to), upgrade(&plugin.written(), to));
    }

    #[test]
    fn upgrading_in_steps_gives_what_one_upgrade_does(plugin in plugin(), stops in any::<[bool; 4]>()) {
        let stepped = plugin.written();
        for (era, _) in ERAS[plugin.era + 1..].iter().zip(stops).filter(|(_, stops)| *stops) {
            upgrade(&stepped, era);
        }
        prop_assert_eq!(upgrade(&stepped, "0.14"), upgrade(&plugin.written(), "0.14"));
    }

    #[test]
    fn safe_fixes_give_back_the_file_that_was_meant(plugin in plugin()) {
        let [slipped, clean] = [plugin.slips, 0].map(|slips| Plugin { slips, ..plugin.clone() }.written());
        for home in [&slipped, &clean] {
            home.run(&["check", "mod", "--fix"]);
        }
        prop_assert!(slipped.files("mod") == clean.files("mod"), "{}", read(slipped.path("mod/ships/wren.xml")));
    }
}

#[test]
fn a_value_whose_era_is_in_doubt_is_listed_or_asked_about() {
    let cloak = |more: &str| {
        format!("<outfit name='Cloak'><specific type='modification'><ew_hide>-20</ew_hide>{more}</specific></outfit>")
    };
    let home = Home::new();
    home.write("mod/plugin.xml", r"<plugin name='Old'><compatibility>^0\.1[012]\..*</compatibility></plugin>");
    home.write("mod/outfits/cloak.xml", cloak(""));
    let before = home.files("mod");
    home.run(&["upgrade", "mod", "--to", "0.13"]).exits(1).says("`ew_hide` is `-20`").says("--era");
    assert!(home.files("mod") == before);

    home.write("mod/outfits/other.xml", cloak("<accel>1</accel>").replace("Cloak", "Other"));
    home.run(&["upgrade", "mod", "--to", "0.13"]).exits(0).says("`ew_hide` stays `-20`; write `25`");
    assert_eq!(read(home.path("mod/outfits/cloak.xml")), cloak(""));
}
