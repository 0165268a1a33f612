//! The figures of weapons, in `stats`, `compare` and `trials`, and saved fits on the command line.

use crate::support::*;

const SHIP: &str = "<ship name='Kite' inherits='Tern'><health><armour>100</armour><absorb>20</absorb></health>
    <slots><weapon size='small'>Gun</weapon><weapon size='small'>Gun</weapon></slots></ship>";
const GUN: &str = "<outfit name='Gun'><general><slot>weapon</slot><size>small</size></general><specific type='bolt'>
    <delay>0.5</delay><speed>400</speed><range>900</range><energy>0</energy>
    <damage><type>hot</type><physical>10</physical><disable>2</disable><penetrate>30</penetrate></damage>
    </specific></outfit>";

fn armed() -> Home {
    let home = Home::new();
    home.write("mod/ships/kite.xml", SHIP).write("mod/outfits/gun.xml", GUN);
    home.write("mod/damagetype/hot.xml", "<dtype name='hot'><shield>1.5</shield><armour>0.5</armour></dtype>");
    home
}

#[test]
fn a_ship_and_each_weapon_have_the_figures_that_arithmetic_gives() {
    let stats = armed().json(&["stats", "mod/ships/kite.xml", "--json"]);
    for (figure, expected) in [
        ("damage_per_second", 40.0),
        ("shield_damage_per_second", 60.0),
        ("armour_damage_per_second", 20.0),
        ("disable_per_second", 8.0),
        ("burst_damage", 48.0),
        ("sustained_damage", 48.0),
        ("weapon_range", 900.0),
        ("effective_health", 125.0),
        ("battery_seconds", 120.0),
    ] {
        assert_near(number(&stats[figure]), expected, 0.02 * expected, figure);
    }
    let [gun] = list(&stats["weapons"]) else { panic!("{stats}") };
    let each = ["count", "shield_damage_per_second", "penetration", "range", "shot_speed"].map(|key| number(&gun[key]));
    assert_eq!(each, [2.0, 30.0, 30.0, 900.0, 400.0]);
}

#[test]
fn a_battery_lasts_its_size_over_its_drain() {
    let home = armed();
    home.write("mod/outfits/gun.xml", edited(GUN, "<energy>0", "<energy>5"));
    home.write("mod/ships/kite.xml", edited(SHIP, "<absorb>", "<energy>200</energy><absorb>"));
    // The battery pays for forty shots, which are fired four a second, starting at time 0.
    let stats = home.json(&["stats", "mod/ships/kite.xml", "--json"]);
    assert_near(number(&stats["battery_seconds"]), 9.75, 0.05, "battery_seconds");
    assert_eq!(number(&stats["sustained_damage"]), 0.0);
}

#[test]
fn a_saved_fit_is_named_after_an_at_sign() {
    let home = armed();
    let fit = "version = 1\nship = 'Kite'\nname = 'One @ most'\n[fit.slots]\n'weapon 2' = ''";
    home.write("config/fits/kite/one.toml", fit);
    let rows = home.json(&[
        "compare",
        "--data",
        "mod",
        "Kite",
        "kite@one @ most",
        "mod/ships/kite.xml@One @ most+Gun",
        "--json",
    ]);
    assert_eq!([0, 1, 2].map(|row| number(&rows[row]["stats"]["damage_per_second"])), [40.0, 20.0, 40.0]);
    assert_eq!(number(&home.json(&["stats", "mod/ships/kite.xml@One @ most", "--json"])["damage_per_second"]), 20.0);
    home.run(&["stats", "--data", "mod", "Kite@Two"]).exits(1).says("It has `One @ most`");
}

#[cfg(feature = "engine")]
fn trials_agree(ship_and_outfits: &[&str]) {
    let home = Home::new();
    let [stats, trials] =
        ["stats", "trials"].map(|command| home.json(&[&[command, "--json"], ship_and_outfits].concat()));
    let what = |figure| format!("{figure} of {ship_and_outfits:?}");
    assert!(number(&stats["burst_damage"]) > 0.0, "{}", what("burst_damage"));
    for (figure, share) in [("burst_damage", 0.02), ("sustained_damage", 0.02)] {
        assert_near(number(&trials[figure]), number(&stats[figure]), share * number(&stats[figure]), &what(figure));
    }
    let lasted = trials["energy_endurance"].as_f64().unwrap_or(120.0);
    assert_near(lasted, number(&stats["battery_seconds"]), 0.5, &what("battery_seconds"));
}

#[test]
#[cfg(feature = "engine")]
fn trials_agree_with_the_figures_of_guns_beams_and_launchers() {
    for (ship, outfit) in [("Pelican", "Scatter Cannon"), ("Pelican", "Cutting Lance"), ("Petrel", "Squib Rockets")] {
        trials_agree(&[ship, "--fit", outfit, "--fit", outfit]);
    }
}

#[test]
#[cfg(feature = "engine")]
#[ignore = "needs Naev's data"]
fn trials_agree_with_the_figures_where_heat_and_energy_tell() {
    for (ship, outfit) in [
        ("Hyena", "Ion Cannon"),
        ("Vendetta", "Plasma Blaster MK2"),
        ("Admonisher", "Orion Lance"),
        ("Pacifier", "Mass Driver MK2"),
    ] {
        trials_agree(&["--data", NAEV, ship, "--fit", outfit, "--fit", outfit]);
    }
    // These guns get so hot that their shots scatter.
    trials_agree(&[&["--data", NAEV, "Goddard"][..], &["--fit", "Laser Cannon MK1"].repeat(3)].concat());
}
