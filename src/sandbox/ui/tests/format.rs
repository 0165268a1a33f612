//! A ship that is written from the game's description of the format alone. Each of its fields shows or acts.

use std::fs;

use image::{Rgba, RgbaImage};

use super::User;
use crate::{data::art::Body, model::prelude::*, testing::NAEV};

const SHIP: &str = include_str!("../../../../tests/fixtures/format-ship.xml");

/// What the Shipyard page says of the fields that only show.
const SHOWN: [&str; 13] = [
    "Nightjar",
    "31",
    "GOATSUCKER",
    "slim",
    "Dusk Hunter (Fighter)",
    "Heathland Yards",
    "Pilots' Guild",
    "You need the Night Permit",
    "faction.playerStanding",
    "The Guild must know you.",
    "It hunts low, and after dark.",
    "crepuscular",
    "210",
];

/// A change to the file, the figure that it moves, and by how much.
const COUNTED: [(&str, &str, Figure, f64); 18] = [
    (">210000<", ">210007<", Figure::PriceHull, 7.0),
    ("<time_mod>1<", "<time_mod>1.5<", Figure::TimeMod, 0.5),
    ("<crew>2<", "<crew>5<", Figure::Crew, 3.0),
    ("<mass>44<", "<mass>45<", Figure::Mass, 1.0),
    (">50<", ">60<", Figure::FuelConsumption, 10.0),
    ("<cargo>7<", "<cargo>9<", Figure::CargoCapacity, 2.0),
    ("<crew>1<", "<crew>4<", Figure::Crew, 3.0),
    ("<mass>-4<", "<mass>-6<", Figure::Mass, -2.0),
    ("<cargo>3<", "<cargo>8<", Figure::CargoCapacity, 5.0),
    ("<thrust>15<", "<thrust>19<", Figure::Thrust, 4.0),
    ("<speed>25<", "<speed>31<", Figure::Speed, 6.0),
    (">51<", ">58<", Figure::Armour, 7.0),
    ("<armour_regen>1<", "<armour_regen>3<", Figure::ArmourRegen, 2.0),
    (">61<", ">69<", Figure::Shield, 8.0),
    ("<shield_regen>4<", "<shield_regen>5<", Figure::ShieldRegen, 1.0),
    (">101<", ">110<", Figure::Energy, 9.0),
    ("<energy_regen>8<", "<energy_regen>11<", Figure::EnergyRegen, 3.0),
    ("<absorb>5<", "<absorb>7<", Figure::Absorb, 0.02),
];

fn with_the_ship() -> User {
    let user = User::new();
    fs::write(user.kite(), SHIP).unwrap();
    fs::create_dir_all(user.path("mod/gfx/ship/nightjar")).unwrap();
    for suffix in ["", "_engine", "_comm"] {
        let sheet = RgbaImage::from_pixel(2 * 48, 3 * 48, Rgba([90, 90, 90, 255]));
        sheet.save(user.path(&format!("mod/gfx/ship/nightjar/nightjar_grey{suffix}.webp"))).unwrap();
    }
    user
}

fn assert_each_field_acts(catalogue: &Catalogue) {
    let era = catalogue.era();
    let built = |text: &str| {
        let plugin = catalogue.layers.iter().next_back().unwrap();
        let edited = catalogue.trying(&plugin.name, [("ships/kite.xml".into(), Some(text.as_bytes().into()))].into());
        Blueprint::named(&edited, "Nightjar", &Fit::default(), Aids::NONE).unwrap()
    };
    let nightjar = built(SHIP);
    let ship = nightjar.as_ship().unwrap();
    for (old, new, figure, gain) in COUNTED {
        let gained = built(&SHIP.replacen(old, new, 1)).as_ship().unwrap().figures[figure] - ship.figures[figure];
        assert!((gained - gain).abs() < 1e-9, "{new} in {era} moves {figure:?} by {gained}");
    }

    let look = &nightjar.look;
    assert!(matches!(look.body, Body::Sheet { engine: Some(_), .. }) && look.comm.is_some(), "{era}");
    assert_eq!((look.size, look.frames()), (48.0, Some(6)), "{era}");
    assert!(nightjar.sounds.engine.is_some(), "{era}");
    let (exhaust, mount) = (&nightjar.exhausts[0], &nightjar.mounts[0]);
    assert!(exhaust.trail.as_ref().is_some_and(|trail| !trail.nebula_only), "{era}");
    assert!(matches!(exhaust.anchor, Anchor::Trail(at) if [at.x, at.y, at.h] == [-20.0, 1.0, 2.0]), "{era}");
    assert!(matches!(mount.anchor, Anchor::Weapon(at, ..) if [at.x, at.y, at.h] == [12.0, 3.0, 4.0]), "{era}");
    assert_eq!(mount.gun.as_ref().unwrap().name, "Pulse Cannon");

    let takes =
        |slot: usize, outfit: &str| ship.fitted.slots[slot].misfit(&catalogue.definitions.outfits[outfit]).is_none();
    let [systems, plain, weapon] = [1, 2, 3];
    assert!(takes(systems, "Candle Core") && !takes(plain, "Candle Core"), "`prop` in {era}");
    assert!(takes(plain, "Sprint Burner") && !takes(systems, "Sprint Burner"), "`exclusive` in {era}");
    assert!(!takes(weapon, "Picket Turret"), "`size` in {era}");
}

#[test]
fn each_field_acts_with_no_game_and_by_the_rules_of_every_era() {
    let user = with_the_ship();
    let layers = Layers::open(&[user.path("mod")], &[]).unwrap();
    for era in [None].into_iter().chain(Era::ALL.map(Some)) {
        assert_each_field_acts(&Catalogue::read(layers.clone(), Choices { era, ..Choices::default() }));
    }
}

#[test]
#[ignore = "needs Naev's data"]
fn each_field_acts_over_0_8_2() {
    let user = with_the_ship();
    assert_each_field_acts(&Catalogue::open(&[NAEV.into(), user.path("mod")]).unwrap());
}

#[test]
fn the_shipyard_shows_the_other_fields_in_every_era() {
    let user = with_the_ship();
    for era in Era::ALL {
        let mut panels = user.opens_by("Nightjar", Choices { era: Some(era), ..Choices::default() });
        panels.click("Shipyard");
        SHOWN.into_iter().for_each(|words| panels.sees(words));
    }
}
