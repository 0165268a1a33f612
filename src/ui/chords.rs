//! bevy_egui gives every key of a frame the modifiers that are held at its end, so on a slow frame
//! a quick Ctrl+S would arrive as a plain S. Here a modifier lasts to the end of the frame that releases it.

use bevy::{input::keyboard::Key, prelude::*};
use bevy_egui::{EguiInputSet, input::ModifierKeysState};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, linger.after(EguiInputSet::InitReading).before(EguiInputSet::FocusContext));
}

fn linger(keys: Res<ButtonInput<Key>>, mut modifiers: ResMut<ModifierKeysState>) {
    let was_held = |key: Key| keys.pressed(key.clone()) || keys.just_released(key);
    modifiers.ctrl = was_held(Key::Control);
    modifiers.shift = was_held(Key::Shift);
    modifiers.win = was_held(Key::Super);
}
