//! Flights and fights, stepped by hand.

mod combat;
mod duels;
mod eras;
mod minds;
mod scripts;

use bevy::{math::DVec2, prelude::*};

use super::*;
use crate::{
    model::{
        demo::{Behaviour, Demo, Scene, Target},
        flight::STEP,
        prelude::*,
    },
    testing,
};

const FIRST_MOUNT: Controls = Controls { mount: Some(0), ..Controls::NONE };

fn test_flight(catalogue: &Catalogue, ship: &str, fit: &Fit) -> (TestFlight, Arc<Blueprint>) {
    let blueprint = Arc::new(Blueprint::named(catalogue, ship, fit, Aids::NONE).unwrap());
    (TestFlight::new(&blueprint, 0.0, STEP.as_secs_f64()), blueprint)
}

/// `ship` with `weapon` on its first mount, and a target at `at`.
fn range(catalogue: &Catalogue, ship: &str, weapon: &str, at: DVec2) -> TestFlight {
    let (mut test_flight, blueprint) = test_flight(catalogue, ship, &Fit::default().with(SlotId::weapon(0), weapon));
    test_flight.add_target(Arc::new(blueprint.practice_target()), at);
    test_flight
}

/// The game seconds until the first mount fires, and where it did.
fn first_shot(test_flight: &mut TestFlight) -> Option<(f64, DVec2)> {
    (0..3600).find_map(|tick| Some((Tick(tick).seconds(), test_flight.step(FIRST_MOUNT).first()?.position)))
}

fn hold(test_flight: &mut TestFlight, controls: Controls, steps: u32) {
    for _ in 0..steps {
        test_flight.step(controls);
    }
}

/// The built-in fleet's `scene`, with the player holding `controls`.
fn staged(scene: Scene, controls: Controls) -> World {
    let mut demo = Demo::new(scene.clone(), None);
    demo.push(controls, None);
    let mut world = bare_world();
    world.insert_resource(testing::fleet());
    world.insert_resource(Playback::Playing(demo));
    world.trigger(StageRequest::Load(scene));
    world
}

fn against(ship: &str, target: &str, behaviour: Behaviour) -> Scene {
    let target = Target { ship: target.to_owned(), behaviour, at: DVec2::X * 300.0, tick: 0 };
    Scene { targets: vec![target], ..Scene::of(ship) }
}

/// A ship with one outfit in a slot of this `kind`. `outfit` is the whole of its `<specific>`, and `stats` goes in the
/// ship's `<stats>`.
fn probe(era: Era, kind: &str, outfit: &str, stats: &str) -> Arc<Blueprint> {
    let stats = format!("<stats><armour>1000</armour><energy>100</energy>{stats}</stats>");
    let slots = format!("<slots><{kind} size='small'>Part</{kind}></slots>");
    let ship = format!("<ship name='Probe'><characteristics><mass>100</mass></characteristics>{slots}{stats}</ship>");
    let outfit = format!("<outfit name='Part'><general><slot>{kind}</slot><mass>25</mass></general>{outfit}</outfit>");
    let files = [("ships/probe.xml", &*ship), ("outfits/part.xml", &outfit), ("damagetype.xml", DAMAGE_TYPES)];
    let (_folder, catalogue) = testing::plugin_in(era, &files);

    Arc::new(Blueprint::named(&catalogue, "Probe", &Fit::default(), Aids::NONE).unwrap())
}

const DAMAGE_TYPES: &str = "<dtypes>
    <dtype name='slug'><shield>0.5</shield><armour>1.5</armour><recoil>0.5</recoil></dtype>
    <dtype name='fog'><armour stat='nebu_absorb'>2</armour></dtype>
    <dtype name='rust'><armour stat='armour_regen_mod'>2</armour></dtype>
</dtypes>";

fn armed_with(weapon: &str, stats: &str) -> Arc<Blueprint> {
    probe(Era::BUILT_IN, "weapon", weapon, stats)
}

fn weapon(kind: &str, fields: &str) -> String {
    let damage = "<damage><physical>100</physical></damage>";
    format!("<specific type='{kind}'><delay>100</delay><amount>1</amount>{damage}{fields}</specific>")
}

/// The armour that is lost by a `victim` at `place`, once `shooter` has fired and five seconds have passed.
fn loss(shooter: &Arc<Blueprint>, victim: Arc<Blueprint>, place: DVec2) -> f64 {
    let mut test_flight = TestFlight::new(shooter, 0.0, STEP.as_secs_f64());
    test_flight.add_victim(victim, Motion { position: place, ..default() });
    hold(&mut test_flight, FIRST_MOUNT, 300);
    1000.0 - test_flight.target().unwrap().0.armour()
}

fn each_weapon_leaves_its_mount(catalogue: &Catalogue, ship: &str) -> usize {
    let outfits = catalogue.outfits_for(&catalogue.definitions.ships[ship]).filter(|outfit| outfit.weapon().is_some());
    let fire = |name: &str| {
        let mut test_flight = range(catalogue, ship, name, DVec2::X * 700.0);
        let (_, at) = first_shot(&mut test_flight).unwrap_or_else(|| panic!("{name} never fires"));
        let on_picture = at * test_flight.world.resource::<Space>().squash;
        assert!(on_picture.abs_diff_eq(test_flight.mounts().next().unwrap().offset, 1e-9), "{name}");
        hold(&mut test_flight, FIRST_MOUNT, 3);
        let (gun, burn) = test_flight.guns().next().map(|armed| (armed.gun.clone(), armed.burn)).unwrap();
        let has_left = match gun.weapon.kind {
            WeaponKind::Beam => burn.is_some(),
            WeaponKind::Bay => test_flight.world.query::<&Craft>().iter(&test_flight.world).count() == 3,
            _ => test_flight.world.query::<&Shot>().iter(&test_flight.world).any(|shot| shot.motion.position.x > at.x),
        };
        let look = &gun.weapon.round.look;
        assert!(has_left && look.image.is_some() == gun.image.is_some(), "{name}");
    };
    outfits.inspect(|outfit| fire(&outfit.name)).count()
}

#[test]
fn each_built_in_weapon_leaves_its_mount() {
    assert_eq!(each_weapon_leaves_its_mount(&testing::fleet(), "Albatross"), 12);
}

#[test]
#[ignore = "needs Naev's data"]
fn each_weapon_of_0_8_2_leaves_its_mount() {
    let catalogue = Catalogue::open(&[testing::NAEV.into()]).unwrap();
    // Its files have 52 bolt guns, 11 beams, 27 launchers and 7 bays.
    assert_eq!(each_weapon_leaves_its_mount(&catalogue, "Goddard"), 97);
}

fn log_deliveries(world: &mut World) {
    world.resource_mut::<RangeStats>().deliveries = Some(Vec::new());
}

/// All the damage that has reached a target since `log_deliveries`.
fn delivered(world: &World) -> f64 {
    world.resource::<RangeStats>().deliveries.as_ref().unwrap().iter().map(|(_, damage)| damage).sum()
}

#[test]
fn a_turret_hits_what_lies_astern_and_a_cannon_does_not() {
    let hits = |weapon| {
        let mut test_flight = range(&testing::fleet(), "Cormorant", weapon, DVec2::X * -450.0);
        log_deliveries(&mut test_flight.world);
        hold(&mut test_flight, FIRST_MOUNT, 180);
        delivered(&test_flight.world) > 0.0
    };
    assert_eq!(["Picket Turret", "Lance Turret", "Pulse Cannon"].map(hits), [true, true, false]);
}

#[test]
fn a_seeker_waits_for_its_lock_spends_a_round_and_turns_on_to_its_target() {
    let mut test_flight = range(&testing::fleet(), "Cormorant", "Harrier Missiles", DVec2::new(900.0, 300.0));
    log_deliveries(&mut test_flight.world);
    let rating = test_flight.guns().next().unwrap().rating;
    let (wait, _) = first_shot(&mut test_flight).unwrap();
    assert!(rating.lockon > 0.0 && (wait - rating.lockon).abs() < 0.05, "{wait}");
    assert_eq!(test_flight.guns().next().unwrap().ammo, rating.capacity - 1);
    hold(&mut test_flight, Controls::NONE, (60.0 * rating.life.max(rating.reload)) as u32 + 2);
    assert!(delivered(&test_flight.world) > 0.0);
    assert_eq!(test_flight.guns().next().unwrap().ammo, rating.capacity);
}

#[test]
fn a_test_weapon_changes_no_figure_and_draws_no_energy() {
    let catalogue = testing::fleet();
    let tern = Arc::new(Blueprint::named(&catalogue, "Tern", &Fit::default(), Aids::ALL).unwrap());
    assert_eq!(
        tern.as_ship().unwrap().flown_figures.measures().changes(&catalogue.figures("Tern").unwrap().measures()).len(),
        0
    );
    let mut test_flight = TestFlight::new(&tern, 0.0, STEP.as_secs_f64());
    assert!(first_shot(&mut test_flight).is_some() && test_flight.get::<Energy>().level == tern.performance().energy);
}

#[test]
fn reverse_thrusts_astern_with_retro_jets_and_turns_about_without() {
    let end = |ship| {
        let (mut test_flight, _) = test_flight(&testing::fleet(), ship, &Fit::default());
        hold(&mut test_flight, Controls { thrust: true, ..Controls::NONE }, 30);
        hold(&mut test_flight, Controls { reverse: true, ..Controls::NONE }, 180);
        let motion = test_flight.get::<Motion>();
        (motion.velocity.x < 0.0, motion.heading.to_degrees().abs().round())
    };
    assert_eq!([end("Petrel"), end("Tern")], [(true, 0.0), (false, 180.0)]);
}

#[test]
fn a_switched_outfit_counts_only_while_it_is_on() {
    let (mut test_flight, petrel) = test_flight(&testing::fleet(), "Petrel", &Fit::default());
    let mut changes = |switches| {
        hold(&mut test_flight, Controls { switches, ..Controls::NONE }, 2);
        !test_flight.get::<Spacecraft>().in_force.measures().changes(&petrel.measures()).is_empty()
    };
    assert_eq!([changes(0), changes(1), changes(0)], [false, true, false]);
}

#[test]
fn a_target_is_destroyed_and_comes_back_whole() {
    let mut world =
        staged(against("Cormorant", "Tern", Behaviour::Still), Controls { primary: true, ..Controls::NONE });
    let mut lives = Vec::new();
    for tick in 1..1200 {
        seek(&mut world, tick);
        let (health, _) =
            world.query::<(&Health, &Side)>().iter(&world).find(|(_, side)| **side == Side::Theirs).unwrap();
        lives.push(health.is_alive());
    }
    lives.dedup();
    assert!(
        lives.starts_with(&[true, false, true]) && world.resource::<RangeStats>().time_to_kill.is_some(),
        "{lives:?}"
    );
}

#[test]
fn a_bays_fighters_attack_the_target() {
    let mut world = staged(against("Albatross", "Pelican", Behaviour::Still), FIRST_MOUNT);
    // Staging clears the log.
    seek(&mut world, 1);
    log_deliveries(&mut world);
    seek(&mut world, 900);
    assert!(delivered(&world) > 0.0);
}

#[test]
fn seeking_back_and_forth_ends_where_flying_straight_through_does() {
    let controls = Controls { thrust: true, turn: 0.2, primary: true, secondary: true, ..Controls::NONE };
    let end = |stops: &[u32]| {
        let mut world = staged(against("Albatross", "Cormorant", Behaviour::Shooting), controls);
        for tick in stops.iter() {
            seek(&mut world, *tick);
        }
        let mut crafts: Vec<String> = world
            .query::<(&Motion, &Health)>()
            .iter(&world)
            .map(|(motion, health)| format!("{motion:?} {:?}", health.vitals))
            .collect();
        crafts.sort();
        crafts
    };
    assert_eq!(end(&[700, 100, 900]), end(&[900]));
}

#[test]
fn a_ghost_flies_the_same_controls_with_its_own_figures() {
    let mut world = staged(Scene::of("Tern"), Controls::NONE);
    world.insert_resource(Playback::Idle);
    world.insert_resource(Ghost(Some(test_flight(&testing::fleet(), "Petrel", &Fit::default()).1)));
    prepare(&mut world);
    world.query_filtered::<&mut Controls, With<Player>>().single_mut(&mut world).unwrap().turn = 1.0;
    seek(&mut world, 60);
    for (motion, side) in world.query::<(&Motion, &Side)>().iter(&world) {
        let turn = if *side == Side::Apart { 135.0 } else { 135.0 * 1.15 };
        assert!((motion.heading.to_degrees() - turn).abs() < 1e-3, "{side:?}");
    }
    assert_eq!(world.query::<&Craft>().iter(&world).count(), 2);
}

/// `foreshortening` is the world's y for each unit of the emitter's y. It is 1 in the eras that squash the world as
/// they do the ships.
fn trails_follow_the_throttle(catalogue: &Catalogue, ship: &str, foreshortening: f64) {
    let (mut test_flight, _) = test_flight(catalogue, ship, &Fit::default());
    hold(&mut test_flight, Controls::NONE, 6);
    hold(&mut test_flight, Controls { thrust: true, ..Controls::NONE }, 12);
    let centre = test_flight.get::<Motion>().position;
    let mut emitters = test_flight.world.query::<&TrailEmitter>();
    let emitter = emitters
        .iter(&test_flight.world)
        .find(|emitter| emitter.exhaust.trail.as_ref().is_some_and(|trail| !trail.nebula_only))
        .unwrap();
    let (particles, point): (Vec<_>, _) = (emitter.wake.particles().collect(), emitter.exhaust.anchor.point());
    let expected = centre + DVec2::new(point.x, (point.y + point.h) * foreshortening);
    assert!(particles[0].position.abs_diff_eq(expected, 1e-9));
    let states = [particles[0].state, particles[particles.len() - 1].state];
    assert_eq!(states, [crate::data::naev::TrailState::Glow, crate::data::naev::TrailState::Idle]);
}

#[test]
fn a_built_in_trail_starts_at_its_emitter_and_follows_the_throttle() {
    trails_follow_the_throttle(&testing::fleet(), "Petrel", 1.0);
}

#[test]
#[ignore = "needs the reference files"]
fn reference_a_naikari_trail_starts_at_its_emitter_and_follows_the_throttle() {
    trails_follow_the_throttle(&testing::corpus("naikari"), "Llama", 0.5_f64.sqrt());
}

#[test]
fn new_data_leaves_a_fight_exactly_as_it_was() {
    let controls = Controls { thrust: true, primary: true, secondary: true, switches: 1, ..Controls::NONE };
    let end = |ship, reloads: bool| {
        let mut world = staged(against(ship, "Cormorant", Behaviour::Shooting), controls);
        for tick in [100, 250, 400] {
            seek(&mut world, tick);
            if reloads {
                world.insert_resource(testing::fleet());
            }
        }
        seek(&mut world, 500);
        let mut states: Vec<String> =
            world.query::<(&Motion, &Health, &Energy)>().iter(&world).map(|craft| format!("{craft:.6?}")).collect();
        let of_gun = |armed: &Armed| format!("{} {:.6} {:.6?}", armed.ammo, armed.timer, armed.heat);
        states.extend(world.query::<&Armed>().iter(&world).map(of_gun));
        states.extend(
            world.query::<&TrailEmitter>().iter(&world).map(|emitter| emitter.wake.particles().len().to_string()),
        );
        states.sort();
        states
    };
    for ship in ["Petrel", "Albatross"] {
        assert_eq!(end(ship, true), end(ship, false), "{ship}");
    }
}

#[test]
fn an_outline_is_traced_before_any_step_once_there_is_a_target() {
    let mut world = staged(against("Petrel", "Pelican", Behaviour::Still), Controls::NONE);
    prepare(&mut world);
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(60);
    let mut crafts = world.query::<&Built>();
    while crafts.iter(&world).filter(|craft| craft.look.has_outline()).count() < 2 {
        assert!(std::time::Instant::now() < deadline, "the outlines were never traced");
        std::thread::yield_now();
    }
    assert_eq!(world.resource::<Tick>().0, 0);
}

#[test]
fn a_cancelled_trial_gives_no_result() {
    let (_, blueprint) = test_flight(&testing::fleet(), "Tern", &Fit::default());
    let cancel = Cancel::default();
    assert!(trials::Trials::run(&blueprint, &cancel).is_some());
    cancel.set();
    assert!(trials::Trials::run(&blueprint, &cancel).is_none());
}
