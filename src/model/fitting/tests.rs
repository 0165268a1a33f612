//! Tests of each rule that differs by era and changes a ship's figures or its weapons' ratings.

use super::{Figure, Figures, Fitted, Rating};
use crate::{
    data::{
        naev::Era::{Naikari, V0_8, V0_9, V0_10, V0_11, V0_12, V0_13, V0_14},
        prelude::*,
    },
    testing,
};

/// A ship of 100 tonnes with `hull` added to its XML. `part` is the XML of an outfit called `Part`, which it may fit.
fn fitted(era: Era, hull: &str, part: &str) -> Fitted {
    let ship = format!("<ship name='Probe'><characteristics><mass>100</mass></characteristics>{hull}</ship>");
    let outfit = format!("<outfit name='Part'>{part}</outfit>");
    let (_folder, catalogue) = testing::plugin_in(era, &[("ships/probe.xml", &ship), ("outfits/part.xml", &outfit)]);

    Fitted::stock(&catalogue, "Probe").unwrap()
}

fn weapon(kind: &str, fields: &str) -> String {
    format!("<general><slot>weapon</slot><mass>30</mass></general><specific type='{kind}'>{fields}</specific>")
}

fn armed(stats: &str) -> String {
    format!("<slots><weapon size='small'>Part</weapon></slots><stats>{stats}</stats>")
}

fn rating(era: Era, stats: &str, kind: &str, fields: &str) -> Rating {
    let fitted = fitted(era, &armed(stats), &weapon(kind, fields));
    fitted.slots[0].weapon.as_ref().unwrap().rated(&fitted.figures().modifiers, &fitted.rules)
}

fn with_stats(era: Era, stats: &str) -> Figures {
    fitted(era, &format!("<stats>{stats}</stats>"), "").figures()
}

/// A ship that can fly in any era, with two of a part that has `general` and gives `stats`.
fn with_two(era: Era, general: &str, stats: &str) -> Figures {
    let hull = "<slots><utility size='small'>Part</utility><utility size='small'>Part</utility></slots>\
        <stats><speed>100</speed><armour>1</armour><energy_regen>1</energy_regen>\
        <engine_limit>100</engine_limit></stats>";
    let part =
        format!("<general><slot>utility</slot>{general}</general><specific type='modification'>{stats}</specific>");
    fitted(era, hull, &part).figures()
}

#[track_caller]
fn assert_by_era(expected: &[(Era, f64)], value: impl Fn(Era) -> f64) {
    for &(era, expected) in expected {
        assert!((value(era) - expected).abs() < 1e-9, "{era}: {}, not {expected}", value(era));
    }
}

#[test]
fn a_launchers_mass_includes_its_rounds_from_0_11() {
    let launcher = &weapon("launcher", "<amount>10</amount><ammo_mass>2</ammo_mass>");
    let mass = |stats| move |era| fitted(era, &armed(stats), launcher).figures()[Figure::Mass];
    assert_by_era(&[(V0_10, 150.0), (V0_11, 130.0), (V0_13, 130.0)], mass(""));
    assert_by_era(&[(V0_10, 160.0), (V0_13, 140.0), (V0_14, 130.0)], mass("<ammo_capacity>50</ammo_capacity>"));
}

#[test]
fn mass_mod_reaches_outfits_from_0_13() {
    let mass = |era| fitted(era, &armed("<mass_mod>-20</mass_mod>"), &weapon("bolt", "")).figures()[Figure::Mass];
    assert_by_era(&[(V0_11, 110.0), (V0_12, 110.0), (V0_13, 104.0)], mass);
}

#[test]
fn each_era_has_its_own_floors_and_ceilings() {
    let figure = |stats, figure| move |era| with_stats(era, stats)[figure];
    assert_by_era(&[(V0_8, 1.2), (V0_9, 1.0), (V0_12, 1.2)], figure("<absorb>120</absorb>", Figure::Absorb));
    assert_by_era(&[(V0_11, 0.0), (V0_12, -0.1)], figure("<absorb>-10</absorb>", Figure::Absorb));
    assert_by_era(&[(V0_10, -5.0), (V0_11, 0.0)], figure("<shield_regen>-5</shield_regen>", Figure::ShieldRegen));
    assert_by_era(&[(V0_11, -5.0), (V0_12, 0.0)], figure("<shield>-5</shield>", Figure::Shield));
    let speed = |era| with_two(era, "", "<speed_mod>-60</speed_mod>")[Figure::Speed];
    assert_by_era(&[(V0_8, 0.0), (V0_11, 16.0), (V0_12, -20.0), (V0_13, -20.0)], speed);
}

#[test]
fn each_era_grounds_a_ship_for_its_own_reasons() {
    for (general, stats, grounded_in) in [
        ("<limit>one</limit>", "", &[][..]),
        ("<size>large</size>", "", &[V0_8, Naikari, V0_9, V0_10]),
        ("<mass>100</mass>", "", &[V0_12, V0_13, V0_14]),
        ("", "<crew>-1</crew>", &[V0_11, V0_12, V0_13, V0_14]),
        ("", "<armour>-0.5</armour>", &[Naikari]),
        ("", "<energy_regen>-0.5</energy_regen>", &[V0_14]),
        ("", "<energy_regen>-0.5</energy_regen><energy>5</energy>", &[V0_11, V0_12, V0_13, V0_14]),
    ] {
        let grounded = Era::ALL.into_iter().filter(|era| !with_two(*era, general, stats).is_spaceworthy());
        assert_eq!(grounded.collect::<Vec<_>>(), grounded_in, "{general}{stats}");
    }
}

#[test]
fn a_core_slot_that_does_not_say_so_is_optional_in_naikari_and_0_9() {
    let is_required =
        |era| fitted(era, "<slots><structure size='small' prop='hull'/></slots>", "").slots[0].is_required();
    assert_eq!([V0_8, Naikari, V0_9, V0_10].map(is_required), [true, false, false, true]);
}

#[test]
fn a_rocket_with_speed_and_thrust_keeps_gaining_from_0_10() {
    let mace = "<duration>1.5</duration><speed>600</speed><accel>600</accel>";
    let range = |stats| move |era| rating(era, stats, "launcher", mace).range;
    assert_by_era(&[(V0_9, 300.0 + 300.0), (Naikari, 900.0), (V0_10, 1575.0), (V0_13, 1575.0)], range(""));
    let life = |era| rating(era, "<launch_speed>50</launch_speed>", "launcher", mace).life;
    assert_by_era(&[(V0_12, 1.5), (V0_13, 1.0)], life);
}

#[test]
fn launchers_reload_lock_and_take_stats_by_era() {
    let rated = |era| {
        let stats = "<launch_lockon>-50</launch_lockon><fwd_damage>50</fwd_damage>";
        rating(era, stats, "launcher", "<amount>1</amount><reload_time>2.5</reload_time>")
    };
    assert_by_era(&[(V0_9, 2.0), (V0_10, 2.5)], |era| rated(era).reload);
    assert_by_era(&[(Naikari, 1.0), (V0_9, 0.5), (V0_10, 2.0)], |era| rated(era).lock_rate);
    assert_by_era(&[(Naikari, 1.5), (V0_9, 1.0)], |era| rated(era).damage);
    assert_by_era(&[(V0_13, 0.0), (V0_14, 1.0)], |era| rating(era, "", "launcher", "").capacity.into());
}

#[test]
fn fire_rate_does_more_to_a_beam_in_each_era() {
    let rated = |era| {
        let beam = "<delay>4</delay><duration>6</duration><energy>10</energy>";
        rating(era, "<fwd_firerate>100</fwd_firerate>", "beam", beam)
    };
    for (era, expected) in [
        (V0_8, [4.0, 1.0, 6.0, 10.0, 0.0]),
        (Naikari, [2.0, 1.0, 6.0, 10.0, 1.0]),
        (V0_9, [2.0, 1.0, 6.0, 10.0, 10.0]),
        (V0_11, [2.0, 2.0, 6.0, 10.0, 2.5]),
        (V0_13, [2.0, 2.0, 3.0, 20.0, 2.5]),
    ] {
        let Rating { delay, damage, life, energy, heat, .. } = rated(era);
        assert_eq!([delay, damage, life, energy, heat], expected, "{era}");
    }
}

#[test]
fn naikaris_stats_by_kind_multiply_with_those_by_mount() {
    let stats = "<blt_damage>50</blt_damage><fwd_damage>100</fwd_damage>\
        <blt_salvo>1</blt_salvo><fwd_salvo_mod>50</fwd_salvo_mod>";
    let Rating { damage, shots, .. } = rating(Naikari, stats, "bolt", "<salvo>2</salvo>");
    assert_eq!((damage, shots), (3.0, 5));
}

#[test]
fn a_bolt_may_give_its_life_and_a_missile_its_range() {
    let bolt =
        rating(V0_14, "", "bolt", "<speed>400</speed><duration>2</duration><duration_falloff>1.5</duration_falloff>");
    assert_eq!((bolt.range, bolt.life, bolt.fades_at), (800.0, 2.0, 1.5));
    // The game solves 100 T² + 200 T = 800.
    assert_eq!(rating(V0_14, "", "launcher", "<speed>200</speed><accel>100</accel><range>800</range>").life, 2.0);
}

#[test]
fn in_naikari_shares_of_damage_that_disable_add() {
    let share = "<fwd_dam_as_dis>25</fwd_dam_as_dis>";
    let disabling = |era| rating(era, share, "bolt", share).converts.physical_to_disabling;
    assert_eq!([Naikari, V0_9].map(disabling), [0.25 + 0.25, 1.25 * 1.25 - 1.0]);
}

#[test]
fn in_0_8_and_0_9_a_slot_with_no_size_takes_that_of_its_class() {
    let sizes = |era, class: &str| {
        let hull = format!("<slots><utility/><weapon size='small'/></slots><class>{class}</class>");
        fitted(era, &hull, "").slots.iter().map(|slot| slot.slot.size.name()).collect::<Vec<_>>()
    };
    assert_eq!([sizes(V0_8, "Carrier"), sizes(V0_9, "Corvette")], [["large", "small"], ["medium", "small"]]);
    assert_eq!([sizes(V0_8, "Bomber"), sizes(Naikari, "Carrier"), sizes(V0_10, "Carrier")], [["small"; 2]; 3]);
}

#[test]
fn a_ship_is_surely_overloaded_only_if_all_its_mass_is_known() {
    for (gun, is_sure) in [("", true), ("Unknown Gun", false)] {
        let ship = format!(
            "<ship name='S'><characteristics><mass>9000</mass></characteristics>\
            <stats><engine_limit>100</engine_limit></stats><slots><weapon>{gun}</weapon></slots></ship>"
        );
        let fitted = Fitted::stock(&crate::testing::plugin_in(Era::V0_13, &[("ships/s.xml", &ship)]).1, "S").unwrap();
        assert_eq!(fitted.sure_faults(&fitted.figures()).iter().any(|why| why.contains("too heavy")), is_sure);
    }
}
