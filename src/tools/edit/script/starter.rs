//! The text that a new script starts as, joined from the files in `assets/starters`. A starter changes no figure.

use crate::{
    data::{
        layers::EMBEDDED,
        naev::{Purpose, Switch},
    },
    tools::prelude::*,
};

pub(super) fn of_ship() -> String {
    joined(&["ship"])
}

pub(super) fn of_outfit(outfit: &Outfit, rules: &Rules) -> String {
    match &outfit.purpose {
        Purpose::Modification(Some(switch)) => timed(&joined(&["outfit", "switched"]), switch),
        // The 0.9 alpha does not read `notactive`.
        Purpose::Modification(None) if rules.script_slips => joined(&["outfit", "passive", "kept_on"]),
        Purpose::Modification(None) => joined(&["outfit", "passive", "hooks"]),
        Purpose::Weapon(weapon) if weapon.kind != WeaponKind::Bay => match rules.own_onshoot {
            true => joined(&["outfit", "weapon", "may_fire"]),
            false => joined(&["outfit", "weapon"]),
        },
        _ => joined(&["outfit", "hooks"]),
    }
}

fn joined(pieces: &[&str]) -> String {
    let text = |piece| EMBEDDED.get_file(format!("starters/{piece}.lua"))?.contents_utf8();
    pieces.iter().map(|piece| text(piece).expect("each piece is among the assets")).collect()
}

/// `starter` with the times of the outfit's `<active>`, which the game no longer follows once a script has the switch.
fn timed(starter: &str, Switch { duration, cooldown }: &Switch) -> String {
    let duration = if duration.is_finite() { duration.to_string() } else { "nil".to_owned() };
    starter
        .replace("local DURATION = nil", &format!("local DURATION = {duration}"))
        .replace("local COOLDOWN = 0", &format!("local COOLDOWN = {cooldown}"))
}
