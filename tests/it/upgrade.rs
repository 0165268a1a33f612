//! `upgrade`, on plugins written for the purpose and on a whole game.

use std::fs;

use crate::support::{Home, read, reference};

/// Upgrades `mod`, and returns the output. Neither `--diff` before it nor a second run after it may change a file.
#[track_caller]
pub fn upgrade(home: &Home, to: &str, more: &[&str]) -> String {
    let run = |flags: &[&str]| home.run(&[&["upgrade", "mod", "--to", to], more, flags].concat()).exits(0);
    let before = home.files("mod");
    run(&["--diff"]).says("\n+++ ");
    assert!(home.files("mod") == before);
    let report = run(&[]).stdout;
    let after = home.files("mod");
    run(&[]).says("Changed 0 files");
    assert!(home.files("mod") == after);
    assert!(home.findings(&["mod", "--era", to]).iter().all(|(code, _)| code != "wrong-era"));
    report
}

const MANIFEST: &str = r"<plugin name='Old Mod'><author>A</author><version>1.2</version><description>B</description>
    <compatibility>^0\.10\..*</compatibility><priority>3</priority></plugin>";

fn outfit(name: &str, general: &str, specific: &str) -> String {
    format!("<outfit name='{name}'>\r\n <general>{general}</general>\r\n <specific {specific}</specific>\r\n</outfit>")
}

#[test]
fn names_units_and_the_manifest_go_from_0_10_to_0_13() {
    let home = Home::new();
    let ship = |gfx: &str, licence: &str, accel: &str, stats: &str| {
        format!(
            "<ship name='Wren'> <!-- mine -->\n <{gfx}>wren</{gfx}>\n <{licence}>L</{licence}>\n \
             <movement><{accel}>90</{accel}></movement>\n <stats>{stats}</stats>\n</ship>"
        )
    };
    let rack = |mass: u32, accel: &str| {
        let rounds = format!("type='launcher'><amount>10</amount><ammo_mass>0.5</ammo_mass><{accel}>7</{accel}>");
        outfit("Rack", &format!("<mass>{mass}</mass>"), &rounds)
    };
    let old_stats = "<ew_evade>25</ew_evade><ew_hide>100</ew_hide><heat_dissipation>5</heat_dissipation>";
    home.write("mod/plugin.xml", MANIFEST).write("mod/ships/wren.xml", ship("GFX", "license", "thrust", old_stats));
    home.write("mod/outfits/rack.xml", rack(4, "thrust"));
    let report = upgrade(home.write("mod/missions/errand.lua", ""), "0.13", &[]);
    assert!(report.contains("not upgraded") && report.contains("errand.lua"), "{report}");
    // Hiding 25% better is being seen at 1/1.25 of the distance.
    let new_stats = "<ew_signature>-20</ew_signature><ew_hide>-50</ew_hide>";
    assert_eq!(read(home.path("mod/ships/wren.xml")), ship("gfx", "licence", "accel", new_stats));
    assert_eq!(read(home.path("mod/outfits/rack.xml")), rack(4 + 5, "accel"));

    let toml: toml::Table = read(home.path("mod/plugin.toml")).parse().unwrap();
    let values = ["identifier", "version", "priority"].map(|key| toml[key].to_string());
    assert_eq!(values, ["\"OldMod\"", "\"1.2.0\"", "3"]);
    assert_eq!(home.findings(&["mod/plugin.toml"]).iter().filter(|(code, _)| code == "unknown-value").count(), 0);
    home.run(&["check", "mod"]).says("by the rules of Naev 0.13");
}

#[test]
fn a_launcher_of_0_8_takes_over_its_ammunition_and_keeps_its_loaded_mass() {
    let home = Home::new();
    let general = "<slot>weapon</slot><mass>4</mass><gfx_store>rack</gfx_store>";
    let dart = outfit("Dart", "<mass>2</mass>", "type='ammo'><thrust>300</thrust><speed>500</speed>");
    home.write(
        "mod/outfits/rack.xml",
        outfit("Rack", general, "type='launcher'><ammo>Dart</ammo><amount>3</amount><ew_target>2</ew_target>"),
    )
    .write("mod/outfits/dart.xml", &dart)
    .write("mod/slots.xml", "<Slots><slot name='bay'><exclusive/></slot></Slots>");
    let report = upgrade(&home, "0.12", &["--era", "0.8"]);
    let rack = read(home.path("mod/outfits/rack.xml"));
    for part in [
        "<mass>10<",
        ">rack.png<",
        "<accel>300<",
        "<speed_max>500<",
        "<ammo_mass>2<",
        "<!-- <ew_target>2</ew_target> -->",
    ] {
        assert!(rack.contains(part), "no {part} in {rack}");
    }
    assert!(report.contains("`<ew_target>` is now a comment"), "{report}");
    assert_eq!(read(home.path("mod/outfits/dart.xml.old")), dart);
    assert!(!home.path("mod/outfits/dart.xml").exists() && home.path("mod/slots/bay.xml").exists());
}

#[test]
fn pictures_and_their_polygons_gain_an_extension_once_for_0_9() {
    let home = Home::new();
    home.write("mod/outfits/gun.xml", outfit("Gun", "", "type='bolt'><gfx>pea</gfx>"))
        .write("mod/gfx/outfit/space_polygon/pea.xml", "<polygons/>");
    upgrade(&home, "0.9", &["--era", "0.8"]);
    assert!(read(home.path("mod/outfits/gun.xml")).contains("<gfx>pea.png</gfx>"));
    assert_eq!(read(home.path("mod/gfx/outfit/space_polygon/pea.png.xml")), "<polygons/>");
}

#[test]
fn figures_that_move_are_listed() {
    let home = Home::new();
    let ship = "<ship name='Wren'><health><armour>100</armour></health><stats><armour_mod>50</armour_mod></stats>
        <slots><structure size='small'>Plate</structure></slots></ship>";
    let plate = outfit("Plate", "<slot>structure</slot>", "type='modification'><armour_mod>50</armour_mod>");
    home.write("mod/plugin.xml", MANIFEST).write("mod/ships/wren.xml", ship).write("mod/outfits/plate.xml", plate);
    // Percentages multiply in 0.10, and add from 0.12.
    let report = upgrade(&home, "0.12", &[]);
    assert!(report.contains("Armour 225 → 200"), "{report}");
}

#[test]
fn one_file_that_cannot_be_read_or_written_leaves_all_as_they_were() {
    let home = Home::new();
    let ship = |name: &str| format!("<ship name='{name}'><GFX>a</GFX></ship>");
    home.write("mod/plugin.xml", MANIFEST).write("mod/ships/a.xml", ship("A")).write("mod/ships/z.xml", "<ship");
    let refuses = |why: &str| {
        let before = home.files("mod");
        home.run(&["upgrade", "mod", "--to", "0.13"]).exits(1).says("z.xml").says(why);
        assert!(home.files("mod") == before);
    };
    refuses("malformed");
    let last = home.write("mod/ships/z.xml", ship("Z")).path("mod/ships/z.xml");
    let mut permissions = fs::metadata(&last).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&last, permissions).unwrap();
    refuses("read-only");
    home.run(&["upgrade", "mod", "--to", "0.9"]).exits(1).says("cannot be taken back");
}

#[test]
#[ignore = "needs the reference files"]
fn reference_0_10_4_goes_to_0_13_with_nothing_of_the_wrong_era_left() {
    let home = Home::new();
    home.copy(reference("corpus/naev-0.10.4"), "mod");
    upgrade(&home, "0.13", &[]);
    home.run(&["check", "mod"]).exits(0).says("by the rules of Naev 0.13");
}
