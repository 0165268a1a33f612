//! One line of a demo's `[controls]`, such as `90 = "thrust left primary"`.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::{
    base::{
        diagnostic::{did_you_mean, quoted},
        limits,
    },
    model::flight::Controls,
};

const WORDS: [&str; 14] = [
    "thrust",
    "reverse",
    "left",
    "right",
    "primary",
    "secondary",
    "afterburn",
    "cooldown",
    "turn",
    "mount",
    "aim",
    "target",
    "switch",
    "press",
];

/// A step's number, which TOML needs as text when it is a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(super) struct Tick(pub u32);

impl From<Tick> for String {
    fn from(tick: Tick) -> Self {
        tick.0.to_string()
    }
}

impl TryFrom<String> for Tick {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self).map_err(|_| format!("{} is no tick; count whole sixtieths of a second", quoted(&text)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(super) struct Words(pub Controls);

impl From<Words> for String {
    fn from(Words(held): Words) -> Self {
        let flags = [
            held.thrust,
            held.reverse,
            held.turn == 1.0,
            held.turn == -1.0,
            held.primary,
            held.secondary,
            held.afterburn,
            held.cooldown,
        ];
        let mut words: Vec<Self> =
            WORDS.into_iter().zip(flags).filter(|(_, is_held)| *is_held).map(|(word, _)| word.to_owned()).collect();
        words.extend((held.turn.fract() != 0.0).then(|| format!("turn={}", held.turn)));
        words.extend(held.mount.map(|mount| format!("mount={}", mount + 1)));
        words.extend(held.aim.map(|aim| format!("aim={},{}", aim.x, aim.y)));
        words.extend((held.target > 0).then(|| format!("target={}", held.target + 1)));
        for (word, bits) in [("switch", held.switches), ("press", held.presses)] {
            words.extend((0..u32::BITS).filter(|bit| bits >> bit & 1 == 1).map(|bit| format!("{word}={}", bit + 1)));
        }
        words.join(" ")
    }
}

impl TryFrom<String> for Words {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut held = Controls::default();
        for word in text.to_lowercase().split_whitespace() {
            let (name, value) = word.split_once('=').unwrap_or((word, ""));
            hold(&mut held, name, value).ok_or_else(|| {
                let advice = did_you_mean(name, WORDS).filter(|_| !WORDS.contains(&name));
                let forms = "use thrust, reverse, left, right, primary, secondary, afterburn, cooldown, turn=0.5, mount=1, aim=X,Y, target=1, switch=1 or press=1";
                format!("{} is no control; {}", quoted(word), advice.as_deref().unwrap_or(forms))
            })?;
        }
        Ok(Self(held))
    }
}

fn hold(held: &mut Controls, name: &str, value: &str) -> Option<()> {
    let number = |text: &str, most: f64| text.parse().ok().filter(|number: &f64| number.abs() <= most);
    let index = || usize::from(value.parse::<u16>().ok()?).checked_sub(1);
    match (name, value) {
        ("thrust", "") => held.thrust = true,
        ("reverse", "") => held.reverse = true,
        ("left", "") => held.turn = (held.turn + 1.0).min(1.0),
        ("right", "") => held.turn = (held.turn - 1.0).max(-1.0),
        ("primary", "") => held.primary = true,
        ("secondary", "") => held.secondary = true,
        ("afterburn", "") => held.afterburn = true,
        ("cooldown", "") => held.cooldown = true,
        ("press", _) => held.presses |= 1_u32.checked_shl(index()? as u32)?,
        ("turn", _) => held.turn = number(value, 1.0)?,
        ("mount", _) => held.mount = Some(index()?),
        ("target", _) => held.target = index()?,
        ("switch", _) => held.switches |= 1_u32.checked_shl(index()? as u32)?,
        ("aim", _) => {
            held.aim = Some(value.split_once(',').and_then(|(x, y)| {
                Some(DVec2::new(number(x, limits::DEMO_NUMBER)?, number(y, limits::DEMO_NUMBER)?))
            })?)
        }
        _ => return None,
    }
    Some(())
}
