//! Ship files as assets, in an app that has an `assets` folder of its own and no renderer.

use bevy::{asset::LoadState, prelude::*};
use shakedown::{Craft, DataPlugin, DataState, LoadingPlugin, Mass, ShipAsset, SimulationPlugin};

use crate::support::{Home, wait_for};

fn ship(mass: u32) -> String {
    format!("<ship name='Auk'>\n<characteristics><mass>{mass}</mass></characteristics></ship>")
}

fn host(home: &Home) -> App {
    let assets = AssetPlugin { file_path: home.path("assets").display().to_string(), ..default() };
    let data = DataPlugin::open(&[home.path("mod")]).unwrap();
    let mut app = App::new();
    app.add_plugins((data, MinimalPlugins, assets, SimulationPlugin, LoadingPlugin));
    app.finish();
    app
}

#[track_caller]
fn until<T>(app: &mut App, what: &str, probe: impl Fn(&World) -> Option<T>) -> T {
    wait_for(what, || {
        app.update();
        probe(app.world())
    })
}

fn load(app: &App, path: &'static str) -> Handle<ShipAsset> {
    app.world().resource::<AssetServer>().load(path)
}

fn state(world: &World) -> DataState {
    **world.resource::<State<DataState>>()
}

#[test]
fn a_ship_in_the_apps_own_assets_becomes_components() {
    let home = Home::new();
    home.write("mod/ships/a.xml", ship(5)).write("assets/ships/heir.xml", "<ship name='Heir' inherits='Auk'/>");
    let mut app = host(&home);
    let handle = load(&app, "ships/heir.xml");
    let craft = app.world_mut().spawn(Craft::from_asset(handle.clone())).id();
    assert_eq!(until(&mut app, "the craft", |world| world.get::<Mass>(craft).copied()), Mass(5.0));
    assert_eq!(app.world().resource::<Assets<ShipAsset>>().get(&handle).unwrap().name(), "Heir");
}

#[test]
fn a_save_reloads_the_asset_and_refits_its_craft() {
    let home = Home::new();
    let mut app = host(home.write("mod/ships/a.xml", ship(5)));
    let handle = load(&app, "data://ships/a.xml");
    let craft = app.world_mut().spawn(Craft::from_asset(handle)).id();
    for tonnes in [5, 6, 7] {
        home.write("mod/ships/a.xml", ship(tonnes));
        until(&mut app, "the mass", |world| {
            world.get::<Mass>(craft).filter(|mass| mass.0 == f64::from(tonnes)).copied()
        });
    }
}

#[test]
fn a_malformed_file_fails_its_load_and_the_state_until_it_is_mended() {
    let home = Home::new();
    let mut app = host(home.write("mod/ships/a.xml", ship(5).replace("</mass>", "")));
    assert_eq!(state(app.world()), DataState::Loading);
    let handle = load(&app, "data://ships/a.xml");
    let error = until(&mut app, "the failure", |world| match world.resource::<AssetServer>().load_state(&handle) {
        LoadState::Failed(error) => Some(error.to_string()),
        _ => None,
    });
    assert!(error.contains("a.xml:2"), "{error}");
    until(&mut app, "the failed state", |world| (state(world) == DataState::Failed).then_some(()));
    home.write("mod/ships/a.xml", ship(5));
    until(&mut app, "the ready state", |world| (state(world) == DataState::Ready).then_some(()));
}

#[test]
fn loading_an_outfit_as_a_ship_does_not_count_against_the_file() {
    let home = Home::new();
    home.write("mod/outfits/o.xml", "<outfit name='O'><specific type='modification'/></outfit>");
    let mut app = host(&home);
    until(&mut app, "the first load", |world| (state(world) == DataState::Ready).then_some(()));
    let wrong = load(&app, "data://outfits/o.xml");
    until(&mut app, "the failure", |world| {
        world.resource::<AssetServer>().load_state(&wrong).is_failed().then_some(())
    });
    (0..5).for_each(|_| app.update());
    assert_eq!(state(app.world()), DataState::Ready);
}

#[test]
#[should_panic(expected = "add `DataPlugin` before `DefaultPlugins`")]
fn data_that_is_added_after_the_asset_server_is_refused() {
    App::new().add_plugins((MinimalPlugins, AssetPlugin::default(), DataPlugin::open(&[]).unwrap()));
}

#[test]
#[should_panic(expected = "`ViewPlugin` needs `LoadingPlugin`")]
fn a_plugin_names_the_one_that_it_lacks() {
    App::new().add_plugins((MinimalPlugins, SimulationPlugin, shakedown::ViewPlugin));
}
