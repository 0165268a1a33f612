//! The actions that keys and gamepad buttons stand for, and the user's changes to those keys.

use enumset::{EnumSet, EnumSetType};
use serde::{Deserialize, Serialize};

use super::{key_label, prelude::*};

macro_rules! actions {
    ($($variant:ident $label:literal [$($key:ident)*] [$($button:ident)*],)*) => {
        /// Something that the user can do with a key. It is sent as a message when its key or button is pressed.
        #[derive(Message, EnumSetType, Debug, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub(crate) enum Action { $($variant,)* }

        const ACTIONS: &[(Action, &str, &[KeyCode], &[GamepadButton])] =
            &[$((Action::$variant, $label, &[$(KeyCode::$key),*], &[$(GamepadButton::$button),*])),*];
    };
}

// Each row has an action, its label, its default keys and its gamepad buttons.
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
    NextShip "Next in the list" [BracketRight PageDown] [],
    PreviousShip "Previous in the list" [BracketLeft PageUp] [],
    Mute "Mute" [KeyX] [],
    Help "All the keys" [F1] [],
    Panels "Hide or show the panels" [F2] [],
    Demo "Start or stop recording" [F9] [],
    Screenshot "Screenshot" [F12] [],
}

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        EnumSet::all().into_iter()
    }

    pub fn label(self) -> &'static str {
        ACTIONS[self as usize].1
    }

    pub fn buttons(self) -> &'static [GamepadButton] {
        ACTIONS[self as usize].3
    }

    /// The action that switches the outfit which has this bit in `Controls::switches`.
    pub fn of_switch(bit: u32) -> Option<Self> {
        ACTIONS[Self::Outfit1 as usize..=Self::Outfit8 as usize].get(bit as usize).map(|row| row.0)
    }

    /// The keys that the user has chosen, or else the default keys that no other action has been given.
    pub fn keys(self, settings: &Settings) -> Vec<KeyCode> {
        let is_free = |key: &KeyCode| settings.keys.values().all(|taken| !taken.contains(key));
        let defaults = || ACTIONS[self as usize].2.iter().copied().filter(is_free).collect();
        settings.keys.get(&self).cloned().unwrap_or_else(defaults)
    }

    /// Makes `key` this action's only key. A key has one meaning, so any other action loses it.
    pub fn bind(self, key: KeyCode, settings: &mut Settings) {
        for other in Self::all() {
            let keys = other.keys(settings);
            if keys.contains(&key) {
                settings.keys.insert(other, keys.into_iter().filter(|bound| *bound != key).collect());
            }
        }
        settings.keys.insert(self, vec![key]);
    }

    /// The label of this action's first key.
    pub fn key(self, settings: &Settings) -> Option<String> {
        self.keys(settings).first().map(|key| key_label(*key, settings))
    }

    /// A tooltip, such as "Pause (P)".
    pub fn hint(self, settings: &Settings) -> String {
        self.with_key(self.label(), settings)
    }

    /// `words`, followed by this action's first key in brackets.
    pub fn with_key(self, words: &str, settings: &Settings) -> String {
        self.key(settings).map_or(words.to_owned(), |key| format!("{words} ({key})"))
    }
}

/// Key bindings in the settings file, where a key is written as its `KeyCode` variant, in any letter case.
pub(super) mod stored {
    use std::collections::BTreeMap;

    use bevy::{
        input::keyboard::NativeKeyCode,
        prelude::*,
        reflect::{Typed, enums::DynamicEnum},
    };
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Action;

    type Bindings<Key> = BTreeMap<Action, Vec<Key>>;

    pub fn serialize<S: Serializer>(bindings: &Bindings<KeyCode>, serializer: S) -> Result<S::Ok, S::Error> {
        let names = |keys: &[KeyCode]| Vec::from_iter(keys.iter().map(|key| format!("{key:?}")));
        serializer.collect_map(bindings.iter().map(|(action, keys)| (action, names(keys))))
    }

    /// A name that is no key's is left out, so that a slip in one name does not cost the user all their settings.
    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Bindings<KeyCode>, D::Error> {
        let keys = |names: Vec<String>| names.iter().filter_map(|name| key_named(&name.to_lowercase())).collect();
        Ok(Bindings::deserialize(deserializer)?.into_iter().map(|(action, names)| (action, keys(names))).collect())
    }

    fn key_named(name: &str) -> Option<KeyCode> {
        // A key that Bevy has no name for goes by the platform's number for it, as in `Unidentified(Xkb(191))`.
        if let Some(native) = name.strip_prefix("unidentified(") {
            return Some(KeyCode::Unidentified(match native.trim_end_matches(')').split_once('(')? {
                ("xkb", number) => NativeKeyCode::Xkb(number.parse().ok()?),
                ("windows", number) => NativeKeyCode::Windows(number.parse().ok()?),
                ("macos", number) => NativeKeyCode::MacOS(number.parse().ok()?),
                _ => return None,
            }));
        }
        let variants = KeyCode::type_info().as_enum().ok()?.variant_names();
        let variant = variants.iter().find(|variant| variant.eq_ignore_ascii_case(name))?;
        KeyCode::from_reflect(&DynamicEnum::new(*variant, ()))
    }
}
