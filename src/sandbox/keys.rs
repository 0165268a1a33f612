//! Keys and gamepads. What is held becomes the player's [`Controls`], and what is pressed an [`Action`] message.

use bevy::{ecs::system::SystemParam, input::InputSystems, math::DVec2, prelude::*};
use bevy_egui::input::EguiWantsInput;
use serde::{Deserialize, Serialize};

use super::{Dialog, Editor, Page, SandboxSystems, Settings};
use crate::{
    engine::{
        hud::Overlays,
        sim::{self, Pace, Playback, Player, Stage},
        view::CameraSettings,
    },
    model::{fitting::Switchable, flight::Controls},
    tools::edit::Part,
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Action>()
        .init_resource::<Intent>()
        .add_systems(PreUpdate, (announce, note_use, hold, rebind).chain().after(InputSystems))
        .add_systems(Update, (adjust, switch, label_switches).in_set(SandboxSystems));
}

macro_rules! actions {
    ($($variant:ident $label:literal [$($key:ident)*] [$($button:ident)*],)*) => {
        #[derive(Message, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub(crate) enum Action { $($variant,)* }

        const ACTIONS: &[(Action, &str, &[KeyCode], &[GamepadButton])] =
            &[$((Action::$variant, $label, &[$(KeyCode::$key),*], &[$(GamepadButton::$button),*])),*];
    };
}

// Each with its label, its usual keys and its gamepad buttons.
actions! {
    Thrust "Thrust" [KeyW ArrowUp] [South DPadUp],
    Reverse "Reverse, or turn about" [KeyS ArrowDown] [East DPadDown],
    TurnLeft "Turn left" [KeyA ArrowLeft] [DPadLeft],
    TurnRight "Turn right" [KeyD ArrowRight] [DPadRight],
    Afterburn "Afterburner" [KeyZ] [LeftTrigger],
    Primary "Fire primary" [Space] [RightTrigger2],
    Secondary "Fire secondary" [ShiftLeft] [LeftTrigger2],
    FireMount "Fire the selected mount" [KeyF] [RightTrigger],
    Switch "Switch every outfit" [KeyE] [West],
    Outfit1 "Switch outfit 1" [KeyH] [],
    Outfit2 "Switch outfit 2" [KeyJ] [],
    Outfit3 "Switch outfit 3" [KeyK] [],
    Outfit4 "Switch outfit 4" [KeyL] [],
    Outfit5 "Switch outfit 5" [KeyY] [],
    Outfit6 "Switch outfit 6" [KeyU] [],
    Outfit7 "Switch outfit 7" [KeyB] [],
    Outfit8 "Switch outfit 8" [Semicolon] [],
    Cooldown "Active cooldown" [KeyQ] [],
    AddTarget "Add a target" [KeyN] [],
    NextTarget "Next target" [KeyT] [North],
    MouseAim "Aim with the mouse" [KeyM] [],
    Pause "Pause" [KeyP] [Start],
    SingleStep "Single step" [Period] [],
    SlowMotion "Slow motion" [Comma] [],
    Restart "Start again" [KeyR] [Select],
    Mounts "Number the mounts" [KeyO] [],
    Arcs "Arcs and ranges" [KeyI] [],
    Polygon "Collision polygon" [KeyC] [],
    Ghost "Ghost of the last version" [KeyG] [],
    Workbench "Workbench and turntable" [KeyV] [],
    ZoomIn "Zoom in" [Equal NumpadAdd] [],
    ZoomOut "Zoom out" [Minus NumpadSubtract] [],
    NextShip "Next ship" [BracketRight PageDown] [],
    PreviousShip "Previous ship" [BracketLeft PageUp] [],
    Mute "Mute" [KeyX] [],
    Help "Keys" [F1] [],
    Panels "Hide or show the panels" [F2] [],
    Demo "Start or stop a demo" [F9] [],
    Screenshot "Screenshot" [F12] [],
}

impl Action {
    /// Those that a new user is shown, until each has been used.
    pub const FIRST: [Self; 6] =
        [Self::Thrust, Self::TurnLeft, Self::TurnRight, Self::Primary, Self::AddTarget, Self::Help];
    pub fn all() -> impl Iterator<Item = Self> {
        ACTIONS.iter().map(|row| row.0)
    }

    pub fn label(self) -> &'static str {
        ACTIONS[self as usize].1
    }

    /// The one that switches the outfit with this bit in the controls.
    pub fn of_switch(bit: u32) -> Option<Self> {
        ACTIONS[Self::Outfit1 as usize..=Self::Outfit8 as usize].get(bit as usize).map(|row| row.0)
    }

    /// Its keys, by Bevy's names for them. A usual key that the user has given to another action is not among them.
    pub fn keys(self, settings: &Settings) -> Vec<String> {
        let is_free = |key: &String| !settings.keys.values().flatten().any(|taken| taken.eq_ignore_ascii_case(key));
        let usual = || ACTIONS[self as usize].2.iter().map(|key| format!("{key:?}")).filter(is_free).collect();
        settings.keys.get(&self).cloned().unwrap_or_else(usual)
    }

    fn has_key(self, key: &str, settings: &Settings) -> bool {
        self.keys(settings).iter().any(|bound| bound.eq_ignore_ascii_case(key))
    }

    /// Makes `key` its only key. A key has one meaning, so any other action loses it.
    pub fn bind(self, key: &str, settings: &mut Settings) {
        for other in Self::all().filter(|other| other.has_key(key, settings)).collect::<Vec<_>>() {
            let kept = other.keys(settings).into_iter().filter(|bound| !bound.eq_ignore_ascii_case(key)).collect();
            settings.keys.insert(other, kept);
        }
        settings.keys.insert(self, vec![key.to_owned()]);
    }

    /// Its first key, as that is printed on the keyboard.
    pub fn key(self, settings: &Settings) -> Option<String> {
        self.keys(settings).first().map(|key| key_name(key).to_owned())
    }

    /// Its label and first key, for a tooltip.
    pub fn hint(self, settings: &Settings) -> String {
        self.with_key(self.label(), settings)
    }

    pub fn with_key(self, words: &str, settings: &Settings) -> String {
        self.key(settings).map_or(words.to_owned(), |key| format!("{words} ({key})"))
    }
}

/// A key as it is printed on the keyboard.
pub(crate) fn key_name(code: &str) -> &str {
    match code {
        "Period" => ".",
        "Comma" => ",",
        "Semicolon" => ";",
        "Equal" => "=",
        "Minus" => "-",
        "BracketLeft" => "[",
        "BracketRight" => "]",
        "ShiftLeft" => "Left Shift",
        "NumpadAdd" => "Num +",
        "NumpadSubtract" => "Num -",
        _ => code.trim_start_matches("Key").trim_start_matches("Digit").trim_start_matches("Arrow"),
    }
}

/// The part of the controls that stays set, or comes from the panels.
#[derive(Resource, Default)]
pub(crate) struct Intent {
    pub switches: u32,
    /// What has been pressed since the controls were last written.
    presses: u32,
    cooldown: bool,
    pub target: usize,
    pub mouse_aim: bool,
    /// Where the pointer is, from the ship.
    pub pointer: Option<DVec2>,
    /// The mount whose button was held down in the last frame.
    pub mount: Option<usize>,
    /// Whether a panel held both triggers in the last frame.
    pub holds_triggers: bool,
    /// Keeps the engines lit on the turntable.
    pub engines_lit: bool,
    pub rebinding: Option<Rebinding>,
}

/// A key that is being changed.
#[derive(Clone, PartialEq)]
pub(crate) enum Rebinding {
    /// The next key goes to this action.
    Waiting(Action),
    /// The key that was pressed is the `holder`'s, so the user is asked.
    Clash { action: Action, key: String, holder: Action },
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
    editor: Res<'w, Editor>,
}

impl Devices<'_, '_> {
    /// The keys that are ours rather than a text field's, a dialog's or a shortcut's. A tap between two frames counts as held.
    fn keys(&self, also_held: bool) -> Vec<String> {
        let modifiers = [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];
        let is_shortcut = self.keyboard.any_pressed(modifiers) || self.keyboard.any_just_released(modifiers);
        let is_ours = !is_shortcut && !self.egui.wants_keyboard_input() && self.editor.dialog == Dialog::None;
        let keys = self.keyboard.get_just_pressed().chain(self.keyboard.get_pressed().filter(|_| also_held));
        keys.filter(|_| is_ours).map(|key| format!("{key:?}")).collect()
    }

    fn actions(&self, keys: &[String], button_counts: impl Fn(&Gamepad, GamepadButton) -> bool) -> Vec<Action> {
        let by_key = |action: Action| keys.iter().any(|key| action.has_key(key, &self.settings));
        let by_button = |action: Action| {
            self.gamepads.iter().any(|pad| ACTIONS[action as usize].3.iter().any(|button| button_counts(pad, *button)))
        };
        Action::all().filter(|action| by_key(*action) || by_button(*action)).collect()
    }
}

fn announce(devices: Devices, intent: Res<Intent>, mut actions: MessageWriter<Action>) {
    if intent.rebinding.is_none() {
        actions.write_batch(devices.actions(&devices.keys(false), Gamepad::just_pressed));
    }
}

fn note_use(mut actions: MessageReader<Action>, mut settings: ResMut<Settings>) {
    for action in actions.read().filter(|action| Action::FIRST.contains(action)) {
        settings.keys_used.insert(*action);
    }
}

fn hold(
    devices: Devices,
    mut intent: ResMut<Intent>,
    (overlays, page, playback): (Res<Overlays>, Res<Page>, Res<Playback>),
    mut controls: Single<&mut Controls, With<Player>>,
) {
    let (presses, cooldown) = (std::mem::take(&mut intent.presses), std::mem::take(&mut intent.cooldown));
    if matches!(*playback, Playback::Playing(_)) {
        return;
    }
    let mut keys = devices.keys(true);
    let on_bench = *page == Page::Workbench;
    // On the workbench the arrows and Shift move the selected point.
    keys.retain(|key| {
        !(on_bench && overlays.selected.is_some() && (key.starts_with("Arrow") || key.starts_with("Shift")))
    });
    let held = devices.actions(&keys, Gamepad::pressed);
    let is_held = |action| held.contains(&action);
    let fires = std::mem::take(&mut intent.holds_triggers);
    // A stick is rounded, so that a demo has a line for each move of it rather than for each step.
    let stick: f64 = devices
        .gamepads
        .iter()
        .map(|pad| (f64::from(pad.left_stick().x) * 20.0).round() / 20.0)
        .filter(|tilt| tilt.abs() > 0.15)
        .sum();
    let digit = keys.iter().find_map(|key| key.strip_prefix("Digit")?.parse::<usize>().ok()?.checked_sub(1));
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
        // A frame may pass with no step, so a press waits for one.
        presses: controls.presses | presses,
        cooldown: controls.cooldown || cooldown,
        ..Controls::NONE
    };
}

fn rebind(keyboard: Res<ButtonInput<KeyCode>>, mut intent: ResMut<Intent>, mut settings: ResMut<Settings>) {
    let Some(code) = keyboard.get_just_pressed().next() else { return };
    let Some(rebinding) = intent.rebinding.take().filter(|_| *code != KeyCode::Escape) else { return };
    let (Rebinding::Waiting(action) | Rebinding::Clash { action, .. }) = rebinding;
    let key = format!("{code:?}");
    match Action::all().find(|other| *other != action && other.has_key(&key, &settings)) {
        Some(holder) => intent.rebinding = Some(Rebinding::Clash { action, key, holder }),
        None => action.bind(&key, &mut settings),
    }
}

/// Switching every outfit turns the plain ones all off if any is on.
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

fn label_switches(settings: Res<Settings>, mut overlays: ResMut<Overlays>) {
    let keys: Vec<_> = (0..).map_while(Action::of_switch).map(|action| action.key(&settings)).collect();
    if overlays.switch_keys != keys {
        overlays.switch_keys = keys;
    }
}

/// The actions that only flip a setting.
fn adjust(
    mut commands: Commands,
    mut actions: MessageReader<Action>,
    (mut intent, mut pace, mut overlays, mut camera_settings): (
        ResMut<Intent>,
        ResMut<Pace>,
        ResMut<Overlays>,
        ResMut<CameraSettings>,
    ),
    (mut settings, mut page, stage, playback, tick): (
        ResMut<Settings>,
        ResMut<Page>,
        Res<Stage>,
        Res<Playback>,
        Res<sim::Tick>,
    ),
) {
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
            Action::Workbench => *page = if *page == Page::Workbench { Page::Fly } else { Page::Workbench },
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
            .init_resource::<Editor>();
        app.init_resource::<Intent>().init_resource::<Overlays>().init_resource::<Page>().init_resource::<Playback>();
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
