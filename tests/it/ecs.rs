//! The public plugin in an app of the test's own, with no renderer.

use std::{any::TypeId, time::Duration};

use bevy::{prelude::*, time::TimeUpdateStrategy};

use shakedown::{
    Catalogue, Controls, Craft, CraftNotFound, Figure, Fired, Health, Mass, Motion, Mount, Player, Side,
    SimulationPlugin, Slot, SlotKind, Speed, Thrust,
};

use crate::support::{Home, NAEV, assert_near, edited, fleet, read};

fn app(catalogue: Catalogue) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, SimulationPlugin)).insert_resource(catalogue);
    app
}

fn built_in() -> Catalogue {
    Catalogue::open(&[fleet("")]).unwrap()
}

/// Lets `seconds` of real time pass, in frames of equal length.
fn run(app: &mut App, seconds: u32, frames_a_second: u32) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO)).update();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / frames_a_second));
    for _ in 0..seconds * frames_a_second {
        app.update();
    }
}

fn held(thrust: bool, turn: f64) -> Controls {
    let mut controls = Controls::default();
    controls.thrust = thrust;
    controls.turn = turn;
    controls
}

fn motion(app: &App, craft: Entity) -> Motion {
    *app.world().get(craft).unwrap()
}

#[test]
fn a_flight_is_the_same_at_any_frame_rate() {
    let ends = [10, 50, 200].map(|rate| {
        let mut app = app(built_in());
        let petrel = app.world_mut().spawn((Craft::named("Petrel"), held(true, 0.3))).id();
        run(&mut app, 3, rate);
        motion(&app, petrel)
    });
    assert!(ends[0].position.length() > 100.0 && ends[0] == ends[1] && ends[1] == ends[2], "{ends:?}");
}

#[test]
fn the_players_time_mod_sets_the_pace_for_every_ship() {
    let mut app = app(built_in());
    app.world_mut().spawn((Craft::named("Tern"), Player));
    let petrel = app.world_mut().spawn((Craft::named("Petrel"), held(false, 1.0))).id();
    run(&mut app, 2, 50);
    assert_near(motion(&app, petrel).heading.to_degrees(), 135.0 * 2.0 * 0.9, 135.0 / 60.0, "the heading");
}

#[test]
fn new_data_refits_a_ship_in_place_with_a_child_for_each_slot_and_emitter() {
    let home = Home::new();
    let mut app = app(built_in());
    let tern = app.world_mut().spawn((Craft::named("Tern"), held(true, 0.0))).id();
    run(&mut app, 1, 50);
    let before = motion(&app, tern);
    let parts = |app: &App| app.world().get::<Children>(tern).unwrap().len();
    assert_eq!(parts(&app), 7 + 3);

    let text = edited(&read(fleet("ships/shakedown/tern.xml")), "<slots>", "<slots><weapon size='small'/>");
    home.write("ships/shakedown/tern.xml", text);
    run(app.insert_resource(Catalogue::open(&[home.path("")]).unwrap()), 0, 50);
    assert_eq!((motion(&app, tern), parts(&app)), (before, 8 + 3));
}

/// A ship of 50 tonnes, with one gun 10 pixels ahead of its centre.
fn probe_app() -> (Home, App, Entity) {
    let home = crate::probe::home();
    let mut app = app(Catalogue::open(&[home.path("mod")]).unwrap());
    let probe = app.world_mut().spawn(Craft::named("Probe")).id();
    run(&mut app, 0, 50);
    (home, app, probe)
}

fn messages<M: Message + Clone>(app: &App) -> Vec<M> {
    let messages = app.world().resource::<Messages<M>>();
    messages.get_cursor().read(messages).cloned().collect()
}

#[test]
fn a_craft_and_its_slots_have_public_components_with_no_renderer() {
    let (_home, mut app, probe) = probe_app();
    app.world_mut().get_mut::<Motion>(probe).unwrap().position = (30.0, 40.0).into();
    run(&mut app, 1, 50);
    let craft = app.world().entity(probe);
    assert_eq!(
        (craft.get::<Mass>(), craft.get::<Thrust>(), craft.get::<Side>()),
        (Some(&Mass(50.0)), Some(&Thrust(300.0)), Some(&Side::Ours))
    );
    assert_eq!(craft.get::<Name>().unwrap().as_str(), "Probe");
    assert_eq!(craft.get::<Transform>().unwrap().translation.xy(), Vec2::new(30.0, 40.0));

    let gun = app.world().entity(craft.get::<Children>().unwrap()[0]);
    let slot = gun.get::<Slot>().unwrap();
    assert_eq!((slot.kind, slot.index, slot.outfit.as_deref()), (SlotKind::Weapon, 0, Some("Probe Gun")));
    assert_eq!(gun.get::<Transform>().unwrap().translation.xy(), Vec2::new(10.0, 0.0));
    assert!(gun.contains::<Name>() && gun.contains::<Mount>());
}

#[test]
fn the_public_components_are_registered_for_reflection() {
    let app = app(built_in());
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let components = [TypeId::of::<Mass>(), TypeId::of::<Thrust>(), TypeId::of::<Slot>(), TypeId::of::<Mount>()];
    for component in components.into_iter().chain([TypeId::of::<Health>(), TypeId::of::<Side>()]) {
        assert!(registry.get_type_data::<ReflectComponent>(component).is_some());
    }
    assert!(registry.contains(TypeId::of::<Fired>()));
}

#[test]
fn a_shot_is_announced_with_its_craft_and_its_mount() {
    let (_home, mut app, probe) = probe_app();
    app.world_mut().get_mut::<Controls>(probe).unwrap().primary = true;
    app.update();
    let [shot] = &messages::<Fired>(&app)[..] else { panic!("one step fires one shot") };
    assert_eq!((shot.craft, shot.mount), (probe, app.world().get::<Children>(probe).unwrap()[0]));
    assert_eq!((shot.position, shot.direction), ((10.0, 0.0).into(), 0.0));
}

#[test]
fn what_hangs_on_a_mount_stays_there_through_a_change_of_data() {
    let (home, mut app, probe) = probe_app();
    let mount = app.world().get::<Children>(probe).unwrap()[0];
    let lamp = app.world_mut().spawn(ChildOf(mount)).id();
    home.write(crate::probe::FILE, edited(crate::probe::SHIP, "+10", "25"));
    run(app.insert_resource(Catalogue::open(&[home.path("mod")]).unwrap()), 1, 50);
    assert_eq!(app.world().get::<ChildOf>(lamp), Some(&ChildOf(mount)));
    assert_eq!(app.world().get::<Transform>(mount).unwrap().translation.x, 25.0);
}

#[test]
fn a_mistyped_name_is_reported_once_with_the_nearest() {
    let mut app = app(built_in());
    let craft = app.world_mut().spawn(Craft::named("Petrell")).id();
    run(&mut app, 0, 50);
    run(app.insert_resource(built_in()), 0, 50);
    let [report] = &messages::<CraftNotFound>(&app)[..] else { panic!("there is one report") };
    assert!(report.craft == craft && report.reason.contains("`Petrel`"), "{report:?}");
}

#[test]
fn a_host_that_pauses_its_clock_stays_paused() {
    let mut app = app(built_in());
    let petrel = app.world_mut().spawn((Craft::named("Petrel"), Player, held(true, 0.0))).id();
    run(&mut app, 1, 50);
    let before = motion(&app, petrel);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    run(&mut app, 1, 50);
    assert_eq!(motion(&app, petrel), before);
}

#[test]
fn vehicles_reach_speeds_in_the_ratio_of_their_basic_moves() {
    let home = Home::new();
    let kinds = [("slowTracked", 8.0), ("lowWheeled", 10.0), ("fastGev", 15.0), ("grav", 15.0), ("fastVtol", 30.0)];
    for (kind, _) in kinds {
        let parts = format!("<size>2</size><mobility type='{kind}'/><power type='fgp'/>");
        let text = format!("<statistics xmlns='http://yagsbook.sourceforge.net/xml/dirtside'>{parts}</statistics>");
        home.write(&format!("vehicles/{kind}.xml"), text);
    }
    let mut app = app(Catalogue::open(&[home.path("")]).unwrap());
    let vehicles =
        kinds.map(|(kind, inches)| (app.world_mut().spawn((Craft::named(kind), held(true, 0.0))).id(), inches));
    run(&mut app, 6, 10);
    let pace = vehicles.map(|(vehicle, inches)| motion(&app, vehicle).velocity.length() / inches);
    assert!(pace[0] > 0.0 && pace.iter().all(|one| (one - pace[0]).abs() < 1e-9), "{pace:?}");
}

#[test]
#[ignore = "needs Naev's data"]
fn all_79_ships_fly_together_to_their_top_speed() {
    let catalogue = Catalogue::open(&[NAEV.into()]).unwrap();
    let mut app = app(catalogue.clone());
    let spawn = |name| (name, app.world_mut().spawn((Craft::named(name), held(true, 0.0))).id());
    let ships: Vec<(&str, Entity)> = catalogue.ship_names().map(spawn).collect();
    assert_eq!(ships.len(), 79);
    run(&mut app, 40, 5);
    let mut engineless = 0;
    for (name, ship) in ships {
        let speed = motion(&app, ship).velocity.length();
        let mut top = catalogue.figures(name).unwrap()[Figure::SpeedMax];
        if top == 0.0 {
            // It has no engine, and flies on a stand-in. Drag of 3 a second balances the thrust.
            engineless += 1;
            top = app.world().get::<Speed>(ship).unwrap().0 + app.world().get::<Thrust>(ship).unwrap().0 / 3.0;
        }
        assert!(top > 0.0, "{name}");
        assert_near(speed, top, 1e-3, name);
    }
    assert!(engineless < 79 / 2, "{engineless} ships have no engine");
}
