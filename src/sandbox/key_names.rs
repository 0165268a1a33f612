//! Names keys as they are printed on this keyboard. A `KeyCode` is only a place, named as on an American one.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    reflect::enums::Enum,
};

use super::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, learn_from_presses.in_set(SandboxSystems));
    #[cfg(target_os = "linux")]
    app.add_systems(Startup, ask_x_server.run_if(resource_exists::<bevy::winit::DisplayHandleWrapper>));
}

/// The keys whose print depends on the layout, in rows. Each row has the X server's number for its first key, and what an
/// American keyboard has on them. The digits are on every layout, so they are left out.
const ROWS: [(u8, &[KeyCode], &str); 4] = {
    use KeyCode::*;
    [
        (20, &[Minus, Equal], "-="),
        (24, &[KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, BracketLeft, BracketRight], "QWERTYUIOP[]"),
        (38, &[KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote, Backquote], "ASDFGHJKL;'`"),
        (51, &[Backslash, KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash], "\\ZXCVBNM,./"),
    ]
};

/// Each of those keys, with its number and its American print.
fn layout_keys() -> impl Iterator<Item = (KeyCode, u8, char)> {
    let rows = ROWS.into_iter();
    rows.flat_map(|(first, keys, prints)| keys.iter().zip(first..).zip(prints.chars()))
        .map(|((key, number), print)| (*key, number, print))
}

fn american_print(key: KeyCode) -> Option<char> {
    layout_keys().find(|(other, ..)| *other == key).map(|(.., print)| print)
}

pub(crate) fn key_label(key: KeyCode, settings: &Settings) -> String {
    let name = key.variant_name();
    if let Some(print) = settings.key_names.get(name).cloned().or(american_print(key).map(String::from)) {
        return print;
    }
    let (alt, system) = match std::env::consts::OS {
        "macos" => ("Option", "Command"),
        "windows" => ("Alt", "Windows"),
        _ => ("Alt", "Super"),
    };
    for (modifier, print) in [("Shift", "Shift"), ("Control", "Ctrl"), ("Alt", alt), ("Super", system)] {
        if let Some(side) = name.strip_prefix(modifier) {
            return format!("{side} {print}");
        }
    }
    let name = name.replace("Add", "+").replace("Subtract", "-").replace("Numpad", "Num ").replace("Page", "Page ");
    name.trim_start_matches("Digit").trim_start_matches("Arrow").to_owned()
}

/// Notes that `key` types `letter`.
fn learn(key: KeyCode, letter: char, settings: &mut Settings) {
    let Some(american) = american_print(key) else { return };
    // The capital of ß is two letters, and is not what the key shows.
    let print = if letter.to_uppercase().len() == 1 { letter.to_uppercase().to_string() } else { letter.to_string() };
    if print == american.to_string() {
        settings.key_names.remove(key.variant_name());
    } else {
        settings.key_names.insert(key.variant_name().to_owned(), print);
    }
}

/// Every system says what a key types when it is pressed.
fn learn_from_presses(
    mut presses: MessageReader<KeyboardInput>,
    keyboard: Res<ButtonInput<KeyCode>>,
    mut settings: ResMut<Settings>,
) {
    use KeyCode::*;
    let modifiers = [ShiftLeft, ShiftRight, AltLeft, AltRight, ControlLeft, ControlRight, SuperLeft, SuperRight];
    let is_plain = !keyboard.any_pressed(modifiers) && !keyboard.any_just_released(modifiers);
    for press in presses.read().filter(|press| is_plain && press.state.is_pressed()) {
        let letter = match &press.logical_key {
            Key::Character(text) => text.parse().ok(),
            Key::Dead(accent) => *accent,
            _ => None,
        };
        letter.into_iter().for_each(|letter| learn(press.key_code, letter, &mut settings));
    }
}

/// An X server tells the whole layout before any key is pressed.
#[cfg(target_os = "linux")]
fn ask_x_server(mut settings: ResMut<Settings>) {
    use x11rb::protocol::xproto::ConnectionExt;
    use xkeysym::Keysym;

    const FIRST: u8 = ROWS[0].0;
    let Ok((server, _)) = x11rb::connect(None) else { return };
    let Some(map) = server.get_keyboard_mapping(FIRST, 42).ok().and_then(|asked| asked.reply().ok()) else { return };
    for (key, number, _) in layout_keys() {
        let symbol = map.keysyms.get(usize::from(number - FIRST) * usize::from(map.keysyms_per_keycode));
        let letter = symbol.and_then(|symbol| match Keysym::new(*symbol) {
            Keysym::dead_circumflex => Some('^'),
            Keysym::dead_acute => Some('´'),
            Keysym::dead_diaeresis => Some('¨'),
            Keysym::dead_tilde => Some('~'),
            Keysym::dead_grave => Some('`'),
            other => other.key_char(),
        });
        letter.into_iter().for_each(|letter| learn(key, letter, &mut settings));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_named_by_what_it_types_until_the_layout_changes_back() {
        let mut settings = Settings::default();
        for (key, letter) in [(KeyCode::KeyW, 'z'), (KeyCode::Minus, 'ß'), (KeyCode::Digit1, '&')] {
            learn(key, letter, &mut settings);
        }
        let keys =
            [KeyCode::KeyW, KeyCode::Minus, KeyCode::Digit1, KeyCode::Period, KeyCode::ControlRight, KeyCode::PageUp];
        assert_eq!(keys.map(|key| key_label(key, &settings)), ["Z", "ß", "1", ".", "Right Ctrl", "Page Up"]);
        learn(KeyCode::KeyW, 'w', &mut settings);
        assert_eq!(Vec::from_iter(settings.key_names.keys()), ["Minus"]);
    }
}
