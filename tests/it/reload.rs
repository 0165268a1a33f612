//! Saving files under a running app, which is the public plugin with no window.

use std::{
    fs,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::Duration,
};

use bevy::{
    app::PluginGroupBuilder, gilrs::GilrsPlugin, log::LogPlugin, prelude::*,
    render::pipelined_rendering::PipelinedRenderingPlugin, time::TimeUpdateStrategy, window::ExitCondition,
    winit::WinitPlugin,
};
use shakedown::{
    Catalogue, Code, Controls, Craft, DataPlugin, Energy, Figure, Motion, Player, ShakedownPlugin, SimulationSystems,
};

use crate::support::{Home, wait_for};

fn ship(name: &str, mass: u32) -> String {
    format!("<ship name='{name}'>\n<characteristics><mass>{mass}</mass></characteristics></ship>")
}

pub fn engine_with_no_window() -> PluginGroupBuilder {
    DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .disable::<WinitPlugin>()
        .disable::<LogPlugin>()
        .disable::<GilrsPlugin>()
        .disable::<PipelinedRenderingPlugin>()
}

struct Running(App);

impl Running {
    fn on(home: &Home, layers: &[&str]) -> Self {
        let layers: Vec<_> = layers.iter().map(|layer| home.path(layer)).collect();
        let mut app = App::new();
        app.add_plugins((DataPlugin(Catalogue::open(&layers).unwrap()), engine_with_no_window(), ShakedownPlugin));
        app.finish();
        app.cleanup();
        app.update();
        Self(app)
    }

    #[track_caller]
    fn until(&mut self, what: &str, holds: impl Fn(&World) -> bool) {
        wait_for(what, || {
            self.0.update();
            holds(self.0.world()).then_some(())
        });
    }

    /// Runs until the ship has this mass, or with `None` until it is gone.
    #[track_caller]
    fn until_mass(&mut self, name: &str, expected: Option<u32>) {
        self.until(&format!("{name} to weigh {expected:?}"), |world| mass(world, name) == expected);
    }
}

fn mass(world: &World, name: &str) -> Option<u32> {
    Some(world.resource::<Catalogue>().figures(name)?[Figure::Mass] as u32)
}

#[test]
fn writes_renames_new_files_and_deletions_all_reload() {
    let home = Home::new();
    home.write("game/ships/a.xml", ship("A", 1)).write("mod/plugin.xml", "<plugin name='Mod'/>");
    let mut app = Running::on(&home, &["game", "mod"]);

    home.write("game/ships/a.xml", ship("A", 2));
    app.until_mass("A", Some(2));

    home.write("game/ships/a.xml~", ship("A", 3));
    fs::rename(home.path("game/ships/a.xml~"), home.path("game/ships/a.xml")).unwrap();
    app.until_mass("A", Some(3));

    home.write("mod/ships/a.xml", ship("A", 4)).write("mod/ships/new/child.xml", "<ship name='Child' inherits='A'/>");
    app.until_mass("Child", Some(4));

    fs::remove_file(home.path("mod/ships/a.xml")).unwrap();
    app.until_mass("Child", Some(3));

    fs::remove_dir_all(home.path("mod/ships/new")).unwrap();
    app.until_mass("Child", None);
}

#[test]
fn a_neighbour_that_is_written_all_the_time_does_not_hold_up_a_reload() {
    let home = Home::new();
    let mut app = Running::on(home.write("game/ships/a.xml", ship("A", 1)), &["game"]);
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            wait_for("the reload", || {
                home.write("game/ships/log.txt", "more").write("game/ships/b.xml", ship("B", 1));
                is_done.load(Ordering::Relaxed).then_some(())
            });
        });
        app.until_mass("B", Some(1));
        home.write("game/ships/a.xml", ship("A", 2));
        app.until_mass("A", Some(2));
        is_done.store(true, Ordering::Relaxed);
    });
}

#[test]
fn a_save_that_sends_no_event_reloads_too() {
    let home = Home::new();
    home.write("elsewhere/a.xml", ship("A", 1)).write("mod/plugin.xml", "<plugin name='Mod'/>");
    // A write through the other name of a hard link tells this folder nothing, as one on a network share does not.
    fs::create_dir(home.path("mod/ships")).unwrap();
    fs::hard_link(home.path("elsewhere/a.xml"), home.path("mod/ships/a.xml")).unwrap();
    let mut app = Running::on(&home, &["mod"]);
    app.until_mass("A", Some(1));
    // The first save may come before the first poll, which only notes how the files are.
    wait_for("the reload", || {
        home.write("elsewhere/a.xml", ship("A", 22));
        app.0.update();
        (mass(app.0.world(), "A") == Some(22)).then_some(())
    });
    home.write("elsewhere/a.xml", ship("A", 333));
    app.until_mass("A", Some(333));
}

#[test]
#[cfg(unix)]
fn a_ship_that_is_a_link_reloads_when_its_target_is_saved() {
    let home = Home::new();
    home.write("elsewhere/a.xml", ship("A", 1)).write("game/ships/b.xml", ship("B", 1));
    std::os::unix::fs::symlink(home.path("elsewhere/a.xml"), home.path("game/ships/a.xml")).unwrap();
    let mut app = Running::on(&home, &["game"]);
    home.write("elsewhere/a.xml", ship("A", 2));
    app.until_mass("A", Some(2));
    fs::rename(home.write("elsewhere/new", ship("A", 3)).path("elsewhere/new"), home.path("elsewhere/a.xml")).unwrap();
    app.until_mass("A", Some(3));
}

#[test]
fn a_project_under_a_folder_named_gfx_reloads() {
    let home = Home::new();
    let mut app = Running::on(home.write("gfx/mod/ships/a.xml", ship("A", 1)), &["gfx/mod"]);
    home.write("gfx/mod/ships/a.xml", ship("A", 2));
    app.until_mass("A", Some(2));
}

#[test]
fn saving_another_file_leaves_a_craft_as_it_was() {
    let home = Home::new();
    let mut app = Running::on(home.write("game/ships/a.xml", ship("A", 1)), &["game"]);
    let mut firing = Controls::default();
    firing.primary = true;
    let craft = app.0.world_mut().spawn((Craft::named("Cormorant"), firing)).id();
    let energy = |world: &World| world.get::<Energy>(craft).copied();
    app.until("a shot", |world| energy(world).is_some_and(|energy| energy.level < energy.max));
    app.0.world_mut().resource_mut::<Time<Virtual>>().pause();
    let spent = energy(app.0.world());
    home.write("game/ships/a.xml", ship("A", 2));
    app.until_mass("A", Some(2));
    app.0.update();
    assert_eq!(energy(app.0.world()), spent);
}

#[test]
fn a_broken_save_keeps_the_last_good_ship_until_it_is_mended() {
    let home = Home::new();
    let mut app = Running::on(home.write("game/ships/a.xml", ship("A", 1)), &["game"]);
    let broken_line = |world: &World| {
        world
            .resource::<Catalogue>()
            .check()
            .iter()
            .find(|finding| finding.code() == Code::Malformed)
            .map(|finding| finding.line())
    };
    home.write("game/ships/a.xml", ship("A", 2).replace("</mass>", ""));
    app.until("the mistake on line 2", |world| broken_line(world) == Some(2));
    assert_eq!(mass(app.0.world(), "A"), Some(1));

    home.write("game/ships/a.xml", ship("A", 3));
    app.until_mass("A", Some(3));
    assert_eq!(broken_line(app.0.world()), None);
}

#[test]
fn a_folder_that_vanishes_leaves_the_ship_flying_and_is_watched_again_when_it_returns() {
    let home = Home::new();
    let mut app = Running::on(home.write("work/game/ships/a.xml", ship("A", 1)), &["work/game"]);
    let craft = app.0.world_mut().spawn((Craft::named("A"), Player)).id();
    app.0.update();
    fs::remove_dir_all(home.path("work")).unwrap();
    app.until_mass("A", None);
    assert_eq!(app.0.world().get::<Name>(craft).unwrap().as_str(), "A");
    for tonnes in [2, 3] {
        home.write("work/game/ships/a.xml", ship("A", tonnes));
        app.until_mass("A", Some(tonnes));
    }
}

#[test]
fn hundreds_of_files_rewritten_in_flight_end_on_the_last_version() {
    let (home, indices) = (Home::new(), 0..400);
    // As git does it: each file is removed and made again, and whole folders come and go.
    let check_out = |version: u32, app: &mut Option<Running>| {
        for index in indices.clone() {
            let path = format!("game/ships/{}/{index}.xml", index / 50);
            if index % 50 == 0 && version > 1 {
                fs::remove_dir_all(home.path(&path).parent().unwrap()).unwrap();
                for app in app.iter_mut() {
                    app.0.update();
                }
            }
            home.write(&path, ship(&index.to_string(), version));
        }
    };
    check_out(1, &mut None);
    let mut app = Some(Running::on(&home, &["game"]));
    for version in 2..=5 {
        check_out(version, &mut app);
    }
    app.unwrap()
        .until("the last version", |world| indices.clone().all(|index| mass(world, &index.to_string()) == Some(5)));
}

#[test]
fn saving_a_vehicle_changes_its_mounts() {
    let vehicle = |barrels: u32| {
        let parts = format!(
            "<size>3</size><mobility type='grav'/><weapons><weapon type='MDC' class='1' number='{barrels}'/></weapons>"
        );
        format!("<statistics xmlns='http://yagsbook.sourceforge.net/xml/dirtside'>{parts}</statistics>")
    };
    let home = Home::new();
    let mut app = Running::on(home.write("army/vehicles/tank.xml", vehicle(1)), &["army"]);
    let tank = app.0.world_mut().spawn(Craft::named("tank")).id();
    app.0.update();
    let parts = |world: &World| world.get::<Children>(tank).unwrap().len();
    let before = parts(app.0.world());
    home.write("army/vehicles/tank.xml", vehicle(3));
    app.until("two more mounts", |world| parts(world) == before + 2);
}

#[test]
fn a_thousand_reloads_and_switches_leave_no_entity_or_asset_behind() {
    let home = Home::new();
    let mut app = Running::on(home.write("game/ships/a.xml", ship("A", 1)), &["game"]);
    let craft = app.0.world_mut().spawn((Craft::named("A"), Player)).id();
    let census = |world: &World| {
        [world.entity_count() as usize, world.resource::<Assets<Image>>().len(), world.resource::<Assets<Mesh>>().len()]
    };
    let mut most = [[0; 3]; 2];
    for round in 0..1000 {
        app.0.world_mut().entity_mut(craft).insert(Craft::named(["Tern", "Skua", "Badger", "A"][round % 4]));
        home.write("game/ships/a.xml", ship("A", 2 + round as u32));
        app.until_mass("A", Some(2 + round as u32));
        let half = &mut most[round / 500];
        *half = std::array::from_fn(|kind| half[kind].max(census(app.0.world())[kind]));
    }
    // A leak of one in each cycle of four ships would add 125.
    assert!((0..3).all(|kind| most[1][kind] < most[0][kind] + 30), "{most:?}");
}

#[test]
fn a_craft_is_drawn_where_it_is_while_the_app_holds_the_simulation() {
    #[derive(Resource)]
    struct Held;
    let home = Home::new();
    let mut app = Running::on(home.write("game/ships/a.xml", ship("A", 1)), &["game"]);
    app.0.configure_sets(FixedUpdate, SimulationSystems.run_if(not(resource_exists::<Held>)));
    let mut motion = Motion::default();
    motion.velocity.x = 600.0;
    let craft = app.0.world_mut().spawn((Craft::named("Tern"), motion)).id();
    let x = |world: &World| world.get::<Motion>(craft).unwrap().position.x as f32;
    app.until("it to move", |world| x(world) > 0.0);
    app.0.insert_resource(Held).insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
    (0..3).for_each(|_| app.0.update());
    assert_eq!(app.0.world().get::<Transform>(craft).unwrap().translation.x, x(app.0.world()));
}
