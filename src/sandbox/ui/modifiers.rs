//! Two corrections to how bevy_egui reports Ctrl and Shift.

use bevy::input::keyboard::Key;
use bevy_egui::{EguiInput, EguiInputSet, EguiPreUpdateSet, input::ModifierKeysState};

use super::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (
            hold_modifiers_to_frame_end.after(EguiInputSet::InitReading).before(EguiInputSet::FocusContext),
            drop_repeats.after(EguiInputSet::WriteEguiEvents).before(EguiPreUpdateSet::BeginPass),
        ),
    );
}

/// Keeps a modifier held to the end of the frame that releases it. bevy_egui gives every key of a frame the modifiers
/// that are held at its end, so on a slow frame a quick Ctrl+S would arrive as a plain S.
fn hold_modifiers_to_frame_end(keys: Res<ButtonInput<Key>>, mut modifiers: ResMut<ModifierKeysState>) {
    let was_held = |key: Key| keys.pressed(key.clone()) || keys.just_released(key);
    modifiers.ctrl = was_held(Key::Control);
    modifiers.shift = was_held(Key::Shift);
    modifiers.win = was_held(Key::Super);
}

/// Drops the `ModifiersChanged` events that bevy_egui sends in every frame although nothing has changed. egui asks for
/// another frame after any event, so the window would never rest.
fn drop_repeats(mut input: Single<&mut EguiInput>, mut last: Local<egui::Modifiers>) {
    input.events.retain(|event| match event {
        egui::Event::ModifiersChanged(now) => std::mem::replace(&mut *last, *now) != *now,
        _ => true,
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn egui_hears_of_modifiers_only_when_they_change() {
        let mut world = World::new();
        let system = world.register_system(drop_repeats);
        let context = world.spawn_empty().id();
        let heard =
            [egui::Modifiers::NONE, egui::Modifiers::CTRL, egui::Modifiers::CTRL, egui::Modifiers::NONE].map(|held| {
                let events = vec![egui::Event::ModifiersChanged(held)];
                world.entity_mut(context).insert(EguiInput(egui::RawInput { events, ..default() }));
                world.run_system(system).unwrap();
                world.get::<EguiInput>(context).unwrap().events.len()
            });
        assert_eq!(heard, [0, 1, 0, 1]);
    }
}
