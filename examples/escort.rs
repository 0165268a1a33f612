//! Shakedown inside another Bevy app, which brings its own input and its own autopilot.
//!
//! Fly with the arrow keys and fire with space. Two escorts copy you. Any arguments are data folders:
//! `cargo run --example escort -- path/to/plugin`.

use std::path::PathBuf;

use bevy::{math::DVec2, prelude::*};
use shakedown::{Catalogue, Controls, Craft, DataPlugin, Diagnostic, Motion, Player, ShakedownPlugin};

fn main() -> Result<AppExit, Diagnostic> {
    let data: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    Ok(App::new()
        .add_plugins((DataPlugin(Catalogue::open(&data)?), DefaultPlugins, ShakedownPlugin))
        .add_systems(Startup, launch)
        .add_systems(Update, (read_keys, follow_leader).chain())
        .run())
}

#[derive(Component)]
struct Escort;

fn launch(mut commands: Commands) {
    commands.spawn((Craft::named("Cormorant"), Player));
    for side in [-1.0, 1.0] {
        let mut motion = Motion::default();
        motion.position.y = 150.0 * side;
        commands.spawn((Craft::named("Petrel"), Escort, motion));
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
