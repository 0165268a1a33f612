//! Scripts in flight. The hooks that the game was measured on are tested through `simulate`.

use serde_json::{Value, json};

use super::*;
use crate::model::{fitting::State, prelude::*, script::Hook};

const PRESS: Controls = Controls { presses: 1, ..Controls::NONE };
const BOLT: &str = "<speed>1000</speed><range>1000</range><energy>10</energy>";

fn inline(script: &str) -> String {
    format!("<lua_inline><![CDATA[{script}]]></lua_inline>")
}

fn scripted(era: Era, script: &str) -> Arc<Blueprint> {
    probe(era, "utility", &format!("<specific type='modification'>{}</specific>", inline(script)), "")
}

fn gun(era: Era, script: &str) -> Arc<Blueprint> {
    probe(era, "weapon", &weapon("bolt", &(BOLT.to_owned() + &inline(script))), "")
}

fn flown(ship: &Arc<Blueprint>) -> TestFlight {
    TestFlight::watching_scripts(ship, 0.0, STEP.as_secs_f64())
}

/// The first script's `mem`, once it is known to have met no trouble.
#[track_caller]
fn mem(flight: &TestFlight) -> Value {
    assert!(flight.script_findings().is_empty(), "{:?}", flight.script_findings());
    flight.memory(&flight.instances()[0]).unwrap()
}

fn facing(ship: &Arc<Blueprint>, victim: Arc<Blueprint>) -> TestFlight {
    let mut flight = flown(ship);
    flight.add_victim(victim, Motion { position: DVec2::X * 300.0, ..default() });
    flight
}

#[test]
fn a_ship_with_no_script_makes_no_lua_state() {
    let (mut flight, _) = test_flight(&testing::fleet(), "Petrel", &Fit::default());
    hold(&mut flight, Controls { primary: true, presses: u32::MAX, ..Controls::NONE }, 30);
    assert!(flight.world.resource::<Lua>().0.is_none());
}

#[test]
fn the_slipstream_coil_warms_up_runs_and_rests() {
    let slot = SlotId { kind: crate::SlotKind::Utility, index: 2 };
    let (mut flight, ship) = test_flight(&testing::fleet(), "Petrel", &Fit::default().with(slot, "Slipstream Coil"));
    flight.step(PRESS);
    let seen = [30, 60, 240, 370].map(|steps| {
        hold(&mut flight, Controls::NONE, steps);
        let now = flight.ship().unwrap();
        (
            now.current.tuning.state(Place::Slot(slot)),
            (10.0 * now.in_force[Figure::Speed] / ship.performance().speed).round(),
        )
    });
    assert_eq!(seen, [(State::Warmup, 10.0), (State::On, 14.0), (State::Cooldown, 10.0), (State::Off, 10.0)]);
}

#[test]
fn a_weapons_script_can_forbid_a_shot_at_no_cost() {
    for (era, hook) in [(Era::V0_10, "ontoggle"), (Era::V0_13, "onshoot")] {
        let script = format!("function {hook}() mem.asked = (mem.asked or 0) + 1 return mem.asked > 3 end");
        let mut flight = flown(&gun(era, &script));
        let fired = [(); 4].map(|()| flight.step(FIRST_MOUNT).len());
        assert_eq!((fired, flight.get::<Energy>().level), ([0, 0, 0, 1], 90.0), "{era}");
    }
}

#[test]
fn a_shot_is_followed_by_its_impact_or_its_miss() {
    let script = "function onshootany() mem.shots = 1 end
        function onimpact(p, target, pos, vel, o, armour) mem.hit = { target:armour(true), vel.x, o:nameRaw(), armour } end
        function onanyimpact(p, po, target) mem.any = target ~= p end
        function onmiss(p, pos) mem.missed_at = math.floor(pos.x / 100 + 0.5) end";
    let ship = gun(Era::V0_14, script);
    let [mut hitting, mut missing] = [facing(&ship, armed_with(&weapon("bolt", BOLT), "")), flown(&ship)];
    for flight in [&mut hitting, &mut missing] {
        hold(flight, FIRST_MOUNT, 90);
    }
    assert_eq!(mem(&hitting), json!({ "any": true, "hit": [900, 1000, "Part", 100], "shots": 1 }));
    assert_eq!(mem(&missing), json!({ "missed_at": 10, "shots": 1 }));
}

#[test]
fn an_effect_burns_a_ship_that_has_no_script_for_its_duration() {
    let ship = gun(Era::V0_13, "function onimpact(p, target) target:effectAdd('Embers', 2, 30) end");
    let lost = loss(&ship, armed_with(&weapon("bolt", BOLT), "<absorb>50</absorb>"), DVec2::X * 300.0);
    // Half of the shot is absorbed, and none of the burn.
    assert!((lost - (50.0 + 2.0 * 30.0)).abs() < 0.6, "{lost}");
}

#[test]
fn a_munition_is_a_free_shot_of_any_weapon() {
    let ship =
        scripted(Era::V0_13, "function ontoggle(p, po) po:munition(p, 'Pulse Cannon', p:target()) return true end");
    let mut flight = facing(&ship, ship.clone());
    flight.step(PRESS);
    hold(&mut flight, Controls::NONE, 60);
    assert_eq!((flight.target().unwrap().0.armour(), flight.get::<Energy>().level), (1000.0 - 9.0, 100.0));
}

#[test]
fn damage_from_a_script_is_answered_by_the_victims() {
    let script =
        "function ontoggle(p) p:getEnemies(400)[1]:damage(40, 0, 0, 'raw', p) assert(#p:getEnemies(200) == 0) end
        function onhit(p, po, armour, shield, attacker) if armour > 30 then attacker:damage(armour / 4) end end";
    let ship = scripted(Era::V0_13, script);
    let mut flight = facing(&ship, ship.clone());
    flight.step(PRESS);
    hold(&mut flight, Controls::NONE, 2);
    assert_eq!([flight.target().unwrap().0.armour(), flight.get::<Health>().armour()], [960.0, 990.0]);
}

#[test]
fn an_error_is_noted_once_and_a_greedy_script_is_stopped_in_all() {
    let mut failing = flown(&scripted(Era::V0_13, "function update(p) error('at ' .. naev.ticks()) end"));
    // Each call is within the limit of one, but ten of them a second are not.
    let mut greedy = flown(&scripted(Era::V0_13, "function update() for _ = 1, 6e5 do end end"));
    for (flight, code, calls) in [(&mut failing, Code::ScriptError, 9), (&mut greedy, Code::OverLimit, 2)] {
        hold(flight, Controls::NONE, 60);
        assert_eq!(flight.script_findings().iter().map(|finding| finding.code).collect::<Vec<_>>(), [code]);
        assert_eq!(flight.take_calls().iter().filter(|call| call.hook == Hook::Update).count(), calls);
    }
}

#[test]
fn a_ships_own_script_updates_at_its_own_rate() {
    let ship = "<ship name='Kite' inherits='Tern'><lua>kite.lua</lua></ship>";
    let script = "update_dt = 0.5 function update(p, dt) mem.flown = (mem.flown or 0) + dt end";
    let (_folder, catalogue) = testing::plugin(&[("ships/kite.xml", ship), ("ships/lua/kite.lua", script)]);
    let mut flight = flown(&test_flight(&catalogue, "Kite", &Fit::default()).1);
    hold(&mut flight, Controls::NONE, 100);
    assert_eq!(mem(&flight), json!({ "flown": 1.5 }));
}

#[test]
fn two_quick_presses_of_a_key_are_a_double_tap() {
    let mut flight = flown(&scripted(Era::V0_13, "function keydoubletap(p, po, key) mem[#mem + 1] = key end"));
    let (left, thrust) = (Controls { turn: 1.0, ..Controls::NONE }, Controls { thrust: true, ..Controls::NONE });
    for (controls, gap) in [(thrust, 30), (thrust, 30), (left, 4), (left, 4)] {
        hold(&mut flight, controls, 2);
        hold(&mut flight, Controls::NONE, gap);
    }
    assert_eq!(mem(&flight), json!(["left"]));
}

#[test]
fn a_moving_ship_brakes_before_it_cools_down() {
    let (mut flight, _) = test_flight(&testing::fleet(), "Petrel", &Fit::default());
    hold(&mut flight, Controls { thrust: true, ..Controls::NONE }, 60);
    flight.step(Controls { cooldown: true, ..Controls::NONE });
    assert!(*flight.get::<Cooling>() == Cooling::Braking);
    hold(&mut flight, Controls::NONE, 300);
    assert!(flight.get::<Cooling>().is_running() && flight.get::<Motion>().velocity.length() < 5.0);
    flight.step(Controls { thrust: true, ..Controls::NONE });
    assert!(*flight.get::<Cooling>() == Cooling::Idle);
}

#[test]
fn a_demo_of_a_script_that_rolls_dice_replays_exactly_and_differs_by_seed() {
    let ship = "<ship name='Kite' inherits='Tern'><lua>kite.lua</lua></ship>";
    let script = "calls = 0
        function update(p) calls = calls + 1 p:setVel(vec2.newP(calls + 50 * math.random(), rnd.angle())) end";
    let (_folder, catalogue) = testing::plugin(&[("ships/kite.xml", ship), ("ships/lua/kite.lua", script)]);
    let mut app = App::new();
    app.add_plugins(SimulationPlugin).insert_resource(catalogue);
    let world = app.world_mut();
    let ends = [1, 1, 2].map(|seed| {
        world.trigger(StageRequest::Load(Scene { ship: "Kite".to_owned(), seed, ..default() }));
        prepare(world);
        seek(world, 90);
        world.query_filtered::<&Motion, With<Player>>().single(world).unwrap().position
    });
    assert!(ends[0] == ends[1] && ends[0] != ends[2], "{ends:?}");
}
