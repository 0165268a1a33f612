//! Reads and writes the lines of a demo's `[controls]`, such as `90 = "thrust left primary"`.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::{data::prelude::*, model::flight::Controls};

/// The controls that take no value.
const FLAGS: [&str; 8] = ["thrust", "reverse", "left", "right", "primary", "secondary", "afterburn", "cooldown"];
/// The controls that take a value, each with an example.
const WITH_VALUES: [&str; 6] = ["turn=0.5", "mount=1", "aim=X,Y", "target=1", "switch=1", "press=1"];

#[derive(Debug, thiserror::Error)]
pub(super) enum LineError {
    #[error("{} is no tick; count whole sixtieths of a second", quoted(.0))]
    Tick(String),
    #[error("{} is no control; {}", quoted(.0), advice_on(.0))]
    Control(String),
}

/// The control that `word` may be a misspelling of, or else the list of all controls.
fn advice_on(word: &str) -> String {
    let (name, forms) = (split(word).0, [&FLAGS[..], &WITH_VALUES].concat());
    let names = forms.iter().map(|form| split(form).0);
    let nearest = did_you_mean(name, names.clone()).filter(|_| names.clone().all(|known| known != name));
    nearest.unwrap_or_else(|| format!("use {} or {}", forms[..forms.len() - 1].join(", "), forms[forms.len() - 1]))
}

/// A control's name and its value, which is empty if it has none.
fn split(word: &str) -> (&str, &str) {
    word.split_once('=').unwrap_or((word, ""))
}

/// A step's number, which is read from a key of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Tick(pub u32);

impl TryFrom<String> for Tick {
    type Error = LineError;

    fn try_from(text: String) -> Result<Self, LineError> {
        text.parse().map(Self).map_err(|_| LineError::Tick(text))
    }
}

/// Controls that are stored as words with spaces between them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(super) struct ControlsText(pub Controls);

impl From<ControlsText> for String {
    fn from(ControlsText(held): ControlsText) -> Self {
        let Controls { thrust, reverse, turn, primary, secondary, afterburn, cooldown, .. } = held;
        let flags = [thrust, reverse, turn == 1.0, turn == -1.0, primary, secondary, afterburn, cooldown];
        let mut words: Vec<Self> =
            FLAGS.into_iter().zip(flags).filter(|(_, is_held)| *is_held).map(|(word, _)| word.to_owned()).collect();
        words.extend((turn.fract() != 0.0).then(|| format!("turn={turn}")));
        words.extend(held.mount.map(|mount| format!("mount={}", mount + 1)));
        words.extend(held.aim.map(|aim| format!("aim={},{}", aim.x, aim.y)));
        words.extend((held.target > 0).then(|| format!("target={}", held.target + 1)));
        for (word, bits) in [("switch", held.switches), ("press", held.presses)] {
            words.extend((0..u32::BITS).filter(|bit| bits >> bit & 1 == 1).map(|bit| format!("{word}={}", bit + 1)));
        }
        words.join(" ")
    }
}

impl TryFrom<String> for ControlsText {
    type Error = LineError;

    fn try_from(text: String) -> Result<Self, LineError> {
        let mut held = Controls::default();
        for word in text.to_lowercase().split_whitespace() {
            hold(&mut held, split(word)).ok_or_else(|| LineError::Control(word.to_owned()))?;
        }
        Ok(Self(held))
    }
}

/// Applies one control to `held`. Gives `None` if its name or its value is wrong.
fn hold(held: &mut Controls, (name, value): (&str, &str)) -> Option<()> {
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
            let (x, y) = value.split_once(',')?;
            held.aim = Some(DVec2::new(number(x, limits::DEMO_NUMBER)?, number(y, limits::DEMO_NUMBER)?));
        }
        _ => return None,
    }
    Some(())
}
