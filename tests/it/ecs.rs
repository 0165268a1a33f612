//! The public plugin in an app of the test's own, with no renderer.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use shakedown::{Catalogue, Controls, Craft, Figure, Motion, Player, SimulationPlugin};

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
    for (name, ship) in ships {
        let speed = motion(&app, ship).velocity.length();
        let top = catalogue.figures(name).unwrap()[Figure::SpeedMax];
        // A ship with no engine flies on a stand-in.
        assert!(speed > 0.0 && (top == 0.0 || (speed - top).abs() < 1e-3), "{name}: {speed} of {top}");
    }
}
