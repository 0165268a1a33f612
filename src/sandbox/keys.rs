//! Keys and gamepads. What is held becomes the player's [`Controls`], and what is pressed an [`Action`] message.

use bevy::{
    ecs::system::SystemParam,
    input::{InputSystems, keyboard::KeyCode::*},
    math::DVec2,
};
use bevy_egui::input::EguiWantsInput;
use enumset::EnumSet;

use super::{Action, Dialogs, ToolWindow, prelude::*};
use crate::{
    engine::{sim, view::CameraSettings},
    model::fitting::Switchable,
    tools::edit::Part,
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Action>()
        .init_resource::<Intent>()
        .add_systems(PreUpdate, (announce, hold, rebind).chain().after(InputSystems))
        .add_systems(Update, (adjust, switch).in_set(SandboxSystems));
}

/// The keys that fire the first nine mounts, each alone.
const MOUNT_KEYS: [KeyCode; 9] = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
/// The keys that move the selected point on the workbench, and so do not fly the ship there.
const NUDGE_KEYS: [KeyCode; 6] = [ArrowUp, ArrowDown, ArrowLeft, ArrowRight, ShiftLeft, ShiftRight];

/// The player's controls that do not come from a held key: switches, the target, and what the panels ask for.
#[derive(Resource, Default)]
pub(crate) struct Intent {
    /// A bit for each unscripted outfit that is switched on.
    pub switches: u32,
    /// A bit for each scripted outfit whose key has been pressed since the controls were last written.
    presses: u32,
    cooldown: bool,
    pub target: usize,
    pub mouse_aim: bool,
    /// The mouse pointer's offset from the ship, in the game's pixels.
    pub pointer: Option<DVec2>,
    /// The mount whose Fire button in a panel was held down in the last frame.
    pub mount: Option<usize>,
    /// Whether a panel held both triggers in the last frame.
    pub holds_triggers: bool,
    /// Keeps the engines lit on the turntable.
    pub engines_lit: bool,
    /// Lets a mount or an emitter be moved without its mirror twin.
    pub moves_alone: bool,
    pub rebinding: Option<Rebinding>,
}

/// The progress of a change of key, in the Keys window.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rebinding {
    /// The next key goes to this action.
    Waiting(Action),
    /// The key that was pressed already belongs to `holder`, so the user is asked what to do.
    Clash { action: Action, key: KeyCode, holder: Action },
}

impl Intent {
    pub fn switch(&mut self, outfit: &Switchable) {
        if outfit.by_script {
            self.presses |= 1 << outfit.bit;
        } else {
            self.switches ^= 1 << outfit.bit;
        }
    }
}

#[derive(SystemParam)]
struct Devices<'w, 's> {
    keyboard: Res<'w, ButtonInput<KeyCode>>,
    gamepads: Query<'w, 's, &'static Gamepad>,
    settings: Res<'w, Settings>,
    egui: Res<'w, EguiWantsInput>,
    dialogs: Res<'w, Dialogs>,
}

impl Devices<'_, '_> {
    /// The keys that were pressed in this frame, and with `also_held` those that are still down. There are none while
    /// a text field, a dialog or a shortcut has the keyboard.
    fn keys(&self, also_held: bool) -> Vec<KeyCode> {
        let modifiers = [ControlLeft, ControlRight, SuperLeft, SuperRight];
        let is_shortcut = self.keyboard.any_pressed(modifiers) || self.keyboard.any_just_released(modifiers);
        let is_ours = !is_shortcut && !self.egui.wants_keyboard_input() && !self.dialogs.has_keyboard();
        let keys = self.keyboard.get_just_pressed().chain(self.keyboard.get_pressed().filter(|_| also_held));
        keys.filter(|_| is_ours).copied().collect()
    }

    /// The actions of `keys`, and of each gamepad button for which `is_down` holds.
    fn actions(&self, keys: &[KeyCode], is_down: fn(&Gamepad, GamepadButton) -> bool) -> EnumSet<Action> {
        let by_key = |action: Action| keys.iter().any(|key| action.keys(&self.settings).contains(key));
        let by_button =
            |action: Action| self.gamepads.iter().any(|pad| action.buttons().iter().any(|it| is_down(pad, *it)));
        Action::all().filter(|action| by_key(*action) || by_button(*action)).collect()
    }
}

/// Sends an `Action` for each key or button that has just been pressed.
fn announce(devices: Devices, intent: Res<Intent>, mut actions: MessageWriter<Action>) {
    if intent.rebinding.is_none() {
        actions.write_batch(devices.actions(&devices.keys(false), Gamepad::just_pressed));
    }
}

/// Writes the player's `Controls` from what is held down.
fn hold(
    devices: Devices,
    mut intent: ResMut<Intent>,
    (overlays, page, playback): (Res<Overlays>, Res<State<Page>>, Res<Playback>),
    mut controls: Single<&mut Controls, With<Player>>,
) {
    let (presses, cooldown) = (std::mem::take(&mut intent.presses), std::mem::take(&mut intent.cooldown));
    if matches!(*playback, Playback::Playing(_)) {
        return;
    }
    let mut keys = devices.keys(true);
    let on_bench = *page == Page::Workbench;
    if on_bench && overlays.selected.is_some() {
        keys.retain(|key| !NUDGE_KEYS.contains(key));
    }
    let held = devices.actions(&keys, Gamepad::pressed);
    let is_held = |action| held.contains(action);
    let fires = std::mem::take(&mut intent.holds_triggers);
    // A stick's tilt is rounded, so that a demo needs a line for each real move of the stick, and not for each step.
    let tilts = devices.gamepads.iter().map(|pad| (f64::from(pad.left_stick().x) * 20.0).round() / 20.0);
    let stick: f64 = tilts.filter(|tilt| tilt.abs() > 0.15).sum();
    let digit = keys.iter().find_map(|key| MOUNT_KEYS.iter().position(|digit| digit == key));
    let selected = if let Some(Part::Mount(index)) = overlays.selected { index } else { 0 };
    **controls = Controls {
        thrust: is_held(Action::Thrust) || (on_bench && intent.engines_lit),
        reverse: is_held(Action::Reverse),
        turn: (f64::from(i8::from(is_held(Action::TurnLeft)) - i8::from(is_held(Action::TurnRight))) - stick)
            .clamp(-1.0, 1.0),
        primary: is_held(Action::Primary) || fires,
        secondary: is_held(Action::Secondary) || fires,
        afterburn: is_held(Action::Afterburn),
        mount: digit.or(is_held(Action::FireMount).then_some(selected)).or(intent.mount.take()),
        aim: intent.pointer.filter(|_| intent.mouse_aim).map(DVec2::round),
        target: intent.target,
        switches: intent.switches,
        // A frame may pass with no step, so a press stays in the controls until a step has taken it.
        presses: controls.presses | presses,
        cooldown: controls.cooldown || cooldown,
        ..Controls::NONE
    };
}

/// While the Keys window waits for a key, binds the next one that is pressed. Escape gives up.
fn rebind(keyboard: Res<ButtonInput<KeyCode>>, mut intent: ResMut<Intent>, mut workspace: Workspace) {
    intent.rebinding.take_if(|_| workspace.dialogs.window != Some(ToolWindow::Keys));
    let Some(&key) = keyboard.get_just_pressed().next() else { return };
    let Some(rebinding) = intent.rebinding.take().filter(|_| key != Escape) else { return };
    let (Rebinding::Waiting(action) | Rebinding::Clash { action, .. }) = rebinding;
    match Action::all().find(|other| *other != action && other.keys(&workspace.settings).contains(&key)) {
        Some(holder) => intent.rebinding = Some(Rebinding::Clash { action, key, holder }),
        None => action.bind(key, &mut workspace.settings),
    }
}

/// Answers the keys that switch outfits. "Switch every outfit" turns all the unscripted ones off if any is on.
fn switch(
    mut actions: MessageReader<Action>,
    mut intent: ResMut<Intent>,
    ship: Single<&sim::Spacecraft, With<Player>>,
) {
    for &action in actions.read() {
        let held = intent.switches;
        for outfit in ship.current.switchable() {
            let follows_all = outfit.by_script || held == 0 || held >> outfit.bit & 1 == 1;
            if Some(action) == Action::of_switch(outfit.bit) || (action == Action::Switch && follows_all) {
                intent.switch(&outfit);
            }
        }
    }
}

/// Answers the actions that only change a setting or send one request, and tells the HUD which keys switch outfits.
fn adjust(
    mut actions: MessageReader<Action>,
    mut workspace: Workspace,
    (mut intent, mut pace): (ResMut<Intent>, ResMut<Pace>),
    (mut overlays, mut camera_settings): (ResMut<Overlays>, ResMut<CameraSettings>),
    (page, playback, tick): (Res<State<Page>>, Res<Playback>, Res<sim::Tick>),
) {
    let Workspace { commands, stage, settings, dialogs, .. } = &mut workspace;
    let switch_keys: Vec<_> = (0..).map_while(Action::of_switch).map(|action| action.key(settings)).collect();
    if overlays.switch_keys != switch_keys {
        overlays.switch_keys = switch_keys;
    }
    for action in actions.read() {
        match action {
            Action::Cooldown => intent.cooldown = true,
            Action::NextTarget => intent.target = (intent.target + 1) % stage.scene().enemies().max(1),
            Action::MouseAim => intent.mouse_aim ^= true,
            Action::Pause => pace.paused ^= true,
            Action::SingleStep if !playback.is_over(tick.0) => {
                pace.paused = true;
                commands.queue(sim::step);
            }
            Action::SlowMotion => pace.speed = if pace.speed == 1.0 { 0.25 } else { 1.0 },
            Action::Mounts => overlays.mounts ^= true,
            Action::Arcs => overlays.arcs ^= true,
            Action::Polygon => overlays.polygon ^= true,
            Action::Workbench => commands.set_state(if *page == Page::Workbench { Page::Fly } else { Page::Workbench }),
            Action::Help => dialogs.toggle(ToolWindow::Keys),
            Action::ZoomIn => camera_settings.zoom_by(1.25),
            Action::ZoomOut => camera_settings.zoom_by(0.8),
            Action::Mute => settings.muted ^= true,
            Action::Panels => settings.panels ^= true,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;

    #[test]
    fn a_gamepad_writes_the_same_controls_as_keys() {
        let mut app = App::new();
        app.init_resource::<ButtonInput<KeyCode>>()
            .init_resource::<Settings>()
            .init_resource::<EguiWantsInput>()
            .init_resource::<Dialogs>();
        app.init_resource::<Intent>()
            .init_resource::<Overlays>()
            .insert_resource(State::new(Page::Fly))
            .init_resource::<Playback>();
        let world = app.world_mut();
        let mut pad = Gamepad::default();
        pad.digital_mut().press(GamepadButton::South);
        pad.analog_mut().set(GamepadAxis::LeftStickX, 0.5);
        world.spawn(pad);
        let player = world.spawn((Player, Controls::default())).id();
        world.run_system_once(hold).unwrap();
        assert_eq!(world.get(player), Some(&Controls { thrust: true, turn: -0.5, ..default() }));
    }
}
