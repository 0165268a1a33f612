//! Shakedown inside another Bevy app, which brings its own camera, input and autopilot.
//!
//! Fly with the arrow keys and fire with space. Two escorts copy you, a sentry shoots back until it is destroyed, and a
//! lamp on every mount flashes as it fires. Any arguments are data folders: `cargo run --example escort -- my/plugin`.

use std::path::PathBuf;

use bevy::{math::DVec2, prelude::*};
use shakedown::{
    Controls, Craft, DataPlugin, Destroyed, Diagnostic, Fired, FollowCameraPlugin, Motion, Mount, Player,
    RespawnPlugin, ShakedownPlugin, ShipAsset, Side, SimulationSystems, SlotKind,
};

fn main() -> Result<AppExit, Diagnostic> {
    let data: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let shakedown = ShakedownPlugin.build().disable::<FollowCameraPlugin>().disable::<RespawnPlugin>();
    Ok(App::new()
        .add_plugins((DataPlugin::open(&data)?, DefaultPlugins, shakedown))
        .insert_resource(ClearColor(Color::srgb(0.03, 0.04, 0.08)))
        .add_systems(Startup, launch)
        .add_systems(FixedUpdate, (read_keys, follow_leader).chain().before(SimulationSystems))
        .add_systems(Update, (move_camera, flash_lamps, remove_wrecks))
        .add_observer(hang_lamp)
        .run())
}

#[derive(Component)]
struct Escort;

#[derive(Component)]
struct Lamp;

fn launch(mut commands: Commands, asset_server: Res<AssetServer>) {
    let at = |x, y| {
        let mut motion = Motion::default();
        motion.position = DVec2::new(x, y);
        motion
    };
    commands.spawn(Camera2d);
    commands.spawn((Craft::named("Cormorant"), Player));

    let petrel: Handle<ShipAsset> = asset_server.load("data://ships/shakedown/petrel.xml");
    for y in [-150.0, 150.0] {
        commands.spawn((Craft::from_asset(petrel.clone()), Escort, at(0.0, y)));
    }

    let mut firing = Controls::default();
    firing.mount = Some(0);
    let sentry = Craft::named("Cormorant").with_outfit(SlotKind::Weapon, 0, "Picket Turret");
    commands.spawn((sentry, Side::Theirs, firing, at(450.0, 0.0)));
}

fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut controls: Single<&mut Controls, With<Player>>) {
    let held = |key| f64::from(u8::from(keys.pressed(key)));
    controls.thrust = keys.pressed(KeyCode::ArrowUp);
    controls.turn = held(KeyCode::ArrowLeft) - held(KeyCode::ArrowRight);
    controls.primary = keys.pressed(KeyCode::Space);
}

/// Each escort matches the leader's heading, speed and trigger.
fn follow_leader(
    leader: Single<(&Motion, &Controls), With<Player>>,
    mut escorts: Query<(&Motion, &mut Controls), (With<Escort>, Without<Player>)>,
) {
    let (lead, orders) = *leader;
    for (motion, mut controls) in &mut escorts {
        controls.turn = (5.0 * (lead.heading - motion.heading)).clamp(-1.0, 1.0);
        controls.thrust = (lead.velocity - motion.velocity).dot(DVec2::from_angle(motion.heading)) > 0.0;
        controls.primary = orders.primary;
    }
}

fn move_camera(
    player: Single<&Transform, With<Player>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Player>)>,
    time: Res<Time>,
) {
    camera.translation.smooth_nudge(&player.translation, 2.0, time.delta_secs());
}

fn remove_wrecks(mut commands: Commands, mut destroyed: MessageReader<Destroyed>) {
    for wreck in destroyed.read() {
        commands.entity(wreck.craft).try_despawn();
    }
}

/// A mount is an entity with a `Transform`, so a child of it goes wherever it does.
fn hang_lamp(mount: On<Add, Mount>, mut commands: Commands) {
    let lamp = Sprite::from_color(Color::srgb(0.3, 1.0, 0.5), Vec2::splat(3.0));
    commands.spawn((Lamp, lamp, Transform::from_xyz(0.0, 0.0, 50.0), ChildOf(mount.entity)));
}

fn flash_lamps(
    mut shots: MessageReader<Fired>,
    mut lamps: Query<(&ChildOf, &mut Transform), With<Lamp>>,
    time: Res<Time>,
) {
    let fired: Vec<Entity> = shots.read().map(|shot| shot.mount).collect();
    for (mount, mut transform) in &mut lamps {
        if fired.contains(&mount.parent()) {
            transform.scale = Vec3::splat(4.0);
        }
        transform.scale.smooth_nudge(&Vec3::ONE, 10.0, time.delta_secs());
    }
}
