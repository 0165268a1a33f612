//! Shakedown inside another Bevy app, which brings its own input and its own autopilot.
//!
//! Fly with the arrow keys and fire with space. Two escorts copy you, and the app hangs a lamp on every mount, which
//! flashes as it fires. Any arguments are data folders: `cargo run --example escort -- path/to/plugin`.

use std::path::PathBuf;

use bevy::{math::DVec2, prelude::*};
use shakedown::{Controls, Craft, DataPlugin, Diagnostic, Fired, Motion, Mount, Player, ShakedownPlugin, ShipAsset};

fn main() -> Result<AppExit, Diagnostic> {
    let data: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    Ok(App::new()
        .add_plugins((DataPlugin::open(&data)?, DefaultPlugins, ShakedownPlugin))
        .add_systems(Startup, launch)
        .add_systems(Update, ((read_keys, follow_leader).chain(), flash_lamps))
        .add_observer(hang_lamp)
        .run())
}

#[derive(Component)]
struct Escort;

#[derive(Component)]
struct Lamp;

fn launch(mut commands: Commands, asset_server: Res<AssetServer>) {
    let petrel: Handle<ShipAsset> = asset_server.load("data://ships/shakedown/petrel.xml");
    commands.spawn((Craft::named("Cormorant"), Player));
    for side in [-1.0, 1.0] {
        let mut motion = Motion::default();
        motion.position.y = 150.0 * side;
        commands.spawn((Craft::from_asset(petrel.clone()), Escort, motion));
    }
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
