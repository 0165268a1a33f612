//! The rows of the table of eras that only a flight shows. Each ship weighs 125 tonnes.

use super::*;
use crate::data::naev::{
    Era::{Naikari, V0_8, V0_9, V0_10, V0_11, V0_12, V0_13, V0_14},
    TrailState,
};

const DT: f64 = 0.01;
const AFTERBURN: Controls = Controls { afterburn: true, ..Controls::NONE };
const ENGINE: &str = "<accel>100</accel><speed>200</speed><turn>90</turn><engine_limit>1000</engine_limit>";

fn flight(era: Era, weapon: &str, stats: &str) -> TestFlight {
    TestFlight::new(&probe(era, "weapon", weapon, &format!("{ENGINE}{stats}")), 0.0, DT)
}

fn with_burner(era: Era, fields: &str) -> TestFlight {
    let burner = format!("<specific type='afterburner'><accel>80</accel><speed>80</speed>{fields}</specific>");
    TestFlight::new(&probe(era, "utility", &burner, ENGINE), 0.0, DT)
}

fn of_type(weapon: &str, kind: &str) -> String {
    weapon.replace("<damage>", &format!("<damage><type>{kind}</type>"))
}

fn bolt(fields: &str) -> String {
    weapon("bolt", &format!("<speed>1000</speed><range>1000</range>{fields}"))
}

/// Reads or changes the one `C` in the world.
fn first<C, T>(flight: &mut TestFlight, read: impl FnOnce(&mut C) -> T) -> T
where
    C: Component<Mutability = bevy::ecs::component::Mutable>,
{
    read(&mut flight.world.query::<&mut C>().iter_mut(&mut flight.world).next().unwrap())
}

#[track_caller]
fn assert_near(found: f64, expected: f64, era: Era) {
    assert!((found - expected).abs() < 1e-6, "{era}: {found} is not {expected}");
}

#[test]
fn an_afterburner_at_twice_its_mass_limit_gives_half_or_in_naikari_an_eighth() {
    for (era, thrust) in [(V0_8, 140.0), (Naikari, 110.0), (V0_13, 140.0)] {
        let mut flight = with_burner(era, "<mass_limit>62.5</mass_limit>");
        flight.step(AFTERBURN);
        assert_near(flight.get::<Engine>().thrust, thrust, era);
    }
}

#[test]
fn from_0_11_an_afterburner_needs_half_a_seconds_energy_but_lights_when_hotter() {
    let lights = |era, drain: f64, temperature| {
        let heat = "<heat_base>300</heat_base><heat_cap>500</heat_cap>";
        let mut flight = with_burner(era, &format!("<mass_limit>200</mass_limit><energy>{drain}</energy>{heat}"));
        first(&mut flight, |burner: &mut Switched| burner.heat.temperature = temperature);
        flight.step(AFTERBURN);
        flight.get::<Engine>().state == TrailState::Afterburn
    };
    // The battery holds 100. At 700 K it has a fifth of its thrust, and at 775 K a twentieth.
    let cases = [(190.0, 250.0), (210.0, 250.0), (10.0, 700.0), (10.0, 775.0)];
    assert_eq!(cases.map(|(drain, kelvin)| lights(V0_10, drain, kelvin)), [true, true, false, false]);
    assert_eq!(cases.map(|(drain, kelvin)| lights(V0_11, drain, kelvin)), [true, false, true, false]);
}

#[test]
fn until_0_12_a_trail_stays_bright_while_the_glow_fades() {
    let states = [V0_11, V0_12].map(|era| {
        let mut flight = flight(era, &bolt(""), "");
        hold(&mut flight, Controls { thrust: true, ..Controls::NONE }, 50);
        flight.step(Controls::NONE);
        flight.get::<Engine>().state
    });
    assert_eq!(states, [TrailState::Glow, TrailState::Idle]);
}

#[test]
fn turning_about_overrides_the_turn_keys_and_reverse_thrust_does_not() {
    let heading = |stats| {
        let mut flight = flight(V0_13, &bolt(""), stats);
        flight.insert(Motion { velocity: DVec2::Y * 100.0, ..default() });
        hold(&mut flight, Controls { reverse: true, turn: 1.0, ..Controls::NONE }, 50);
        flight.get::<Motion>().heading.to_degrees().round()
    };
    assert_eq!(["", "<misc_reverse_thrust/>"].map(heading), [-45.0, 45.0]);
}

#[test]
fn from_0_11_a_beam_hits_within_half_its_width() {
    let beam = weapon("beam", "<duration>1</duration><range>900</range><shader width='90'/>");
    let hits = |era| {
        let ship = probe(era, "weapon", &beam, "");
        loss(&ship, ship.clone(), DVec2::new(300.0, 45.0)) > 0.0
    };
    assert_eq!([V0_10, V0_11].map(hits), [false, true]);
}

#[test]
fn from_0_11_a_shot_moves_in_the_step_that_fires_it() {
    for (era, x) in [(V0_10, 0.0), (V0_11, 10.0)] {
        let mut flight = flight(era, &bolt(""), "");
        flight.step(FIRST_MOUNT);
        assert_near(first(&mut flight, |shot: &mut Shot| shot.motion.position.x), x, era);
    }
}

#[test]
fn recoil_comes_from_the_outfit_in_0_14_and_from_the_damage_type_in_naikari() {
    let gun = of_type(&bolt("<recoil>500</recoil><shots>2</shots>"), "slug");
    // In Naikari, each shot's 50 + 150 is set against the mean of no shield and 1000 of armour.
    let by_type = 2.0 * 0.5 * 1000.0 * (200.0 / 500.0 / 9.0 + 1.0 / 125.0 / 6.0);
    for (era, speed) in [(Naikari, by_type), (V0_9, 0.0), (V0_13, 0.0), (V0_14, 500.0 / 125.0)] {
        let mut flight = flight(era, &gun, "");
        flight.step(FIRST_MOUNT);
        assert_near(flight.get::<Motion>().velocity.x, -speed, era);
    }
    // Twice the fire rate burns a beam, and pushes, twice as fast.
    let beam = weapon("beam", "<duration>9</duration><range>900</range><recoil>500</recoil>");
    let mut flight = flight(V0_14, &beam, "<fwd_firerate>100</fwd_firerate>");
    hold(&mut flight, FIRST_MOUNT, 100);
    assert_near(flight.get::<Motion>().velocity.x, -2.0 * 500.0 / 125.0, V0_14);
}

#[test]
fn heat_shortens_a_beams_burn_and_a_little_its_rest() {
    let cycle = |era| {
        let mut flight = flight(era, &weapon("beam", "<duration>1.005</duration><range>900</range>"), "");
        flight.step(FIRST_MOUNT);
        let burnt = (1..1000).find(|_| {
            first(&mut flight, |armed: &mut Armed| armed.heat.temperature = 800.0);
            flight.step(FIRST_MOUNT);
            flight.guns().all(|armed| armed.burn.is_none())
        });
        (burnt.unwrap(), flight.guns().next().unwrap().timer.round())
    };
    // 800 K is halfway from warm to seized. The burn takes half as long, and half of the other half counts as used.
    assert_eq!([V0_9, Naikari, V0_12].map(cycle), [(101, 100.0), (51, 75.0), (51, 75.0)]);
}

#[test]
fn a_damage_type_is_lessened_by_the_stat_that_it_names() {
    let lost = |era, kind, stats| {
        let ship = probe(era, "weapon", &of_type(&bolt(""), kind), stats);
        loss(&ship, ship.clone(), DVec2::X * 300.0)
    };
    assert_near(lost(V0_13, "fog", "<nebu_absorb>40</nebu_absorb>"), 200.0 * 0.6, V0_13);
    assert_near(lost(V0_13, "fog", "<nebu_absorb>140</nebu_absorb>"), 0.0, V0_13);
    // A factor of 0.75 leaves 2 − 0.75 of the damage in 0.8, and 1 − 0.75 later.
    for (era, left) in [(V0_8, 1.25), (V0_9, 0.25)] {
        assert_near(lost(era, "rust", "<armour_regen_mod>-25</armour_regen_mod>"), 200.0 * left, era);
    }
}

#[test]
fn naikaris_guns_store_up_waiting_as_far_as_the_battery_allows() {
    let volley = |era, energy: f64| {
        let gun = bolt(&format!("<charge>1</charge><energy>{energy}</energy>")).replace("<delay>100", "<delay>0.5");
        let mut flight = flight(era, &gun, "<blt_charge>0.5</blt_charge>");
        hold(&mut flight, Controls::NONE, 200);
        flight.step(FIRST_MOUNT);
        (first(&mut flight, |shot: &mut Shot| shot.blow().physical), flight.get::<Energy>().level)
    };
    // A charge of 1.5 s is three more delays.
    assert_eq!([volley(Naikari, 10.0), volley(Naikari, 40.0)], [(400.0, 60.0), (250.0, 0.0)]);
    assert_eq!(volley(V0_9, 10.0), (100.0, 90.0));
}

#[test]
fn naikari_converts_between_kinds_of_damage() {
    let stats = "<fwd_dam_as_dis>20</fwd_dam_as_dis><blt_dam_as_dis>5</blt_dam_as_dis>\
        <fwd_dis_as_dam>50</fwd_dis_as_dam><blt_dam_armor_as_shield>50</blt_dam_armor_as_shield>";
    let gun = of_type(&bolt(""), "slug").replace("</damage>", "<disable>40</disable></damage>");
    let ship = probe(Naikari, "weapon", &gun, stats);
    let gun = ship.guns().next().unwrap();
    let blow = gun.blow(&gun.rating, 1.0);
    let found = [blow.physical, blow.disable, blow.kind.shield, blow.kind.armour];
    for (found, expected) in found.into_iter().zip([75.0 + 20.0, 20.0 + 25.0, 0.5 + 0.75, 0.75]) {
        assert_near(found, expected, Naikari);
    }
}

#[test]
fn a_converted_cannon_hits_astern_with_a_turrets_damage_at_a_cannons_rate() {
    let stats = "<turret_conversion/><tur_damage>50</tur_damage><tur_firerate>100</tur_firerate>";
    let ship = probe(Naikari, "weapon", &bolt(""), stats);
    assert_eq!(ship.guns().next().unwrap().rating.delay, 100.0);
    assert_eq!(loss(&ship, ship.clone(), DVec2::X * -300.0), 150.0);
}

#[test]
fn a_dynamo_charges_the_battery_of_the_ship_that_is_hit() {
    let ship = probe(Naikari, "weapon", &bolt(""), "<armour_dynamo>20</armour_dynamo>");
    let mut flight = TestFlight::new(&ship, 0.0, DT);
    flight.add_victim(ship.clone(), Motion { position: DVec2::X * 300.0, ..default() });
    let mut batteries = flight.world.query::<&mut Energy>();
    for mut energy in batteries.iter_mut(&mut flight.world) {
        energy.level = 0.0;
    }
    hold(&mut flight, FIRST_MOUNT, 100);
    assert_eq!(batteries.iter(&flight.world).map(|energy| energy.level).sum::<f64>(), 20.0);
}
