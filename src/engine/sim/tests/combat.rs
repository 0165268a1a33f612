//! What weapons do to ships, and what is left afterwards.

use super::*;
use crate::model::flight::{Attitude, Sighting, aim, angle_between};

#[test]
fn a_rocket_with_speed_and_thrust_flies_as_far_as_they_take_it() {
    // 600 × 1.5 + 600 × 1.5² ÷ 2 is 1575.
    let mace = armed_with(&weapon("launcher", "<duration>1.5</duration><speed>600</speed><accel>600</accel>"), "");
    assert_eq!([1550.0, 1650.0].map(|x| loss(&mace, mace.clone(), DVec2::X * x)), [100.0, 0.0]);
}

#[test]
fn a_blast_deals_its_whole_damage_to_what_it_reaches() {
    let shell = |fields| armed_with(&weapon("bolt", &format!("<speed>300</speed><range>300</range>{fields}")), "");
    let beside = DVec2::new(300.0, 150.0);
    for (fields, expected) in [
        ("<radius>200</radius>", 0.0),
        ("<radius>200</radius><miss_explode/>", 100.0),
        ("<radius>50</radius><miss_explode/>", 0.0),
    ] {
        assert_eq!(loss(&shell(fields), shell(""), beside), expected, "{fields}");
    }
}

#[test]
fn point_defence_shoots_down_a_missile_that_has_armour() {
    let flak = "<speed>2000</speed><range>300</range><pointdefense/><miss_ships/>";
    for (armour, script, expected) in
        [(10, "<lua>flak.lua</lua>", 0.0), (0, "<lua>flak.lua</lua>", 100.0), (10, "", 100.0)]
    {
        let missile = format!("<duration>4</duration><speed>300</speed><armour>{armour}</armour>");
        let launcher = armed_with(&weapon("launcher", &missile), "");
        let defender = armed_with(&weapon("turret bolt", &format!("{flak}{script}")), "");
        assert_eq!(loss(&launcher, defender, DVec2::X * 800.0), expected, "{armour} {script}");
    }
}

#[test]
fn a_disabled_ship_brakes_to_a_stop() {
    let ion = weapon("turret bolt", "<speed>5000</speed><range>900</range>")
        .replace("physical>100</physical", "disable>5000</disable");
    let victim = Blueprint::named(&testing::fleet(), "Pelican", &Fit::default(), Aids::NONE).unwrap();
    let mut test_flight = TestFlight::new(&armed_with(&ion, ""), 0.0, STEP.as_secs_f64());
    test_flight
        .add_victim(Arc::new(victim), Motion { position: DVec2::X * 300.0, velocity: DVec2::Y * 50.0, heading: 0.0 });
    hold(&mut test_flight, FIRST_MOUNT, 300);
    let (health, motion) = test_flight.target().unwrap();
    assert!(health.is_disabled() && motion.velocity.length() < 0.01, "{motion:?}");
}

#[test]
fn a_carriers_bay_stats_reach_its_fighters() {
    let armour = |stats| {
        let carrier = armed_with(&weapon("fighter bay", "<ship>Tern</ship>"), stats);
        carrier.guns().next().unwrap().fighter.as_ref().unwrap().performance().defences.armour
    };
    assert!((armour("<fbay_health>50</fbay_health>") / armour("") - 1.5).abs() < 1e-9);
}

#[test]
#[ignore = "needs Naev's data"]
fn guns_lead_and_track_as_the_games_do() {
    let combat: serde_json::Value = include_str!("../../../../tests/oracle/naev-0.8.2/combat.json").parse().unwrap();
    let catalogue = Catalogue::open(&[testing::NAEV.into()]).unwrap();
    let mut shots = 0;
    for run in combat["aim"].as_array().unwrap() {
        let [ship, gun, target] = ["ship", "gun", "target_ship"].map(|key| run[key].as_str().unwrap());
        let stock = crate::model::fitting::Fitted::stock(&catalogue, ship).unwrap();
        let slot = stock.place_for(&catalogue.definitions.outfits[gun], |slot| slot.wanted.is_none()).unwrap();
        let [ship, target] = [(ship, Fit::default().with(slot, gun)), (target, Fit::default())]
            .map(|(name, fit)| Blueprint::named(&catalogue, name, &fit, Aids::NONE).unwrap());
        let mount = &ship.mounts[slot.index];
        let gun = mount.gun.as_ref().unwrap();
        for [x, y, vx, vy, _, expected] in serde_json::from_value::<Vec<[f64; 6]>>(run["aims"].clone()).unwrap() {
            let sighting = Sighting {
                weapon: &gun.weapon,
                rating: &gun.rating,
                rules: &gun.rules,
                shooter: &Motion::default(),
                target: &Motion { position: DVec2::new(x, y), velocity: DVec2::new(vx, vy), heading: 0.0 },
                presence: Some(&target.performance().presence),
                last_speed: vx.hypot(vy),
            };
            let aimed = aim::within(
                0.0,
                gun.rating.swivel,
                sighting.direction(mount.anchor.offset(Attitude::level(0.0)), true),
            );
            let error = angle_between(aimed, expected.to_radians()).to_degrees();
            assert!(error.abs() < 1e-6, "{} at {x}, {y}, {vx}, {vy} is {error}° out", gun.name);
            shots += 1;
        }
    }
    assert_eq!(shots, 136);
}

#[test]
fn a_wreck_blows_up_after_a_while_and_harms_the_ship_that_destroyed_it() {
    let cannon = weapon("bolt", "<speed>500</speed><range>500</range>").replace(">100</physical", ">5000</physical");
    let ship = armed_with(&cannon, "<shield>0</shield>");
    let mut test_flight = TestFlight::new(&ship, 0.0, STEP.as_secs_f64());
    test_flight.add_victim(ship.clone(), Motion { position: DVec2::X * 0.9 * ship.look.size, ..default() });
    let mut lost_after = |steps| {
        hold(&mut test_flight, FIRST_MOUNT, steps);
        1000.0 - test_flight.get::<Health>().armour()
    };
    // With no shield the fuse is 0.8 s. It has 125 tonnes and no fuel, and is near enough for the whole of its blast.
    assert_eq!(lost_after(45), 0.0);
    assert!((lost_after(15) - 2.0 * 125_f64.sqrt() * (1.0 + 1.0 / 28.0)).abs() < 1e-9);
}

#[test]
fn a_trail_outlives_its_missile_or_its_ship_by_its_ttl() {
    let left = |test_flight: &mut TestFlight| {
        let mut effects = test_flight.world.query::<&Effect>();
        effects.iter(&test_flight.world).filter(|effect| matches!(effect.kind, EffectKind::Trail(..))).count()
    };
    // The missile lives for 0.5 s, and its trail's `ttl` is 0.6 s.
    let fields = "<duration>0.5</duration><speed>300</speed><trail_generator>smoke plume</trail_generator>";
    let mut launcher = TestFlight::new(&armed_with(&weapon("launcher", fields), ""), 0.0, STEP.as_secs_f64());
    let counts = [29, 5, 30, 6].map(|steps| {
        hold(&mut launcher, FIRST_MOUNT, steps);
        left(&mut launcher)
    });
    assert_eq!(counts, [0, 1, 1, 0]);

    let (mut tern, blueprint) = test_flight(&testing::fleet(), "Tern", &Fit::default());
    hold(&mut tern, Controls { thrust: true, ..Controls::NONE }, 30);
    let mut health = *tern.get::<Health>();
    health.vitals.armour = 0.0;
    tern.insert(health);
    hold(&mut tern, Controls::NONE, 5);
    let shown =
        blueprint.exhausts.iter().filter(|exhaust| exhaust.trail.as_ref().is_some_and(|trail| !trail.nebula_only));
    assert!(left(&mut tern) > 0 && left(&mut tern) == shown.count());
}
