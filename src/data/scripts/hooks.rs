//! The globals of a script that the game looks for: its hooks, and its settings.

use crate::data::naev::Definition;

/// The kind of thing that a script belongs to, which decides its hooks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScriptKind {
    Outfit,
    Ship,
    Effect,
}

/// A function that the game calls if a script defines it.
pub(crate) struct GameHook {
    pub name: &'static str,
    /// The usual names of its parameters. `p`, `target` and `attacker` are pilots, `po` is the slot, and `o` an outfit.
    pub parameters: &'static [&'static str],
    /// When the game calls it.
    pub help: &'static str,
}

macro_rules! game_hooks {
    ($($name:ident($($parameter:ident),*) $help:literal,)*) => {
        &[$(GameHook { name: stringify!($name), parameters: &[$(stringify!($parameter)),*], help: $help },)*]
    };
}

const OF_OUTFIT: &[GameHook] = game_hooks! {
    onload(o) "Runs once for each type of outfit, when its script loads.",
    descextra(p, o, po) "Returns more text for the shop. `p` and `po` may be nil.",
    onadd(p, po) "Runs when the outfit is fitted.",
    onremove(p, po) "Runs when the outfit is taken out.",
    onoutfitchange(p, po) "Runs when any outfit of the ship is fitted or taken out.",
    init(p, po) "Runs when the ship appears, takes off or jumps in.",
    cleanup(p, po) "Runs when the ship is removed.",
    update(p, po, dt) "Runs ten times a second.",
    ontoggle(p, po, on, natural) "Runs when the outfit is switched. Return true to accept.",
    onshoot(p, po) "Runs before this weapon fires. Return true to let it.",
    onshootany(p, po) "Runs when any weapon of the ship fires.",
    onhit(p, po, armour, shield) "Runs after damage. `attacker` and `pos` follow, and in 0.14 `disable` first.",
    onimpact(p, target, pos, vel, o) "Runs when a shot of this weapon hits.",
    onanyimpact(p, po, target, pos, vel, o) "Runs when any shot of the ship hits.",
    onmiss(p, pos, vel, o) "Runs when a shot of this weapon runs out.",
    outofenergy(p, po) "Runs when the ship's energy runs out.",
    cooldown(p, po, done, detail) "Runs when an active cooldown starts or ends.",
    ondeath(p, po) "Runs when the ship is destroyed.",
    keydoubletap(p, po, key) "Runs on a double tap of `accel`, `left` or `right`.",
    keyrelease(p, po, key) "Runs when `accel`, `left` or `right` is released.",
    message(p, po, name, data) "Answers `outfitMessageSlot`.",
    onstealth(p, po, stealthed) "Runs when the ship enters or leaves stealth.",
    onscan(p, po, target) "Runs when the ship has scanned another.",
    onscanned(p, po, scanner) "Runs when the ship has been scanned.",
    board(p, po, target) "Runs when the ship boards another.",
    land(p, po) "Runs when the player lands.",
    takeoff(p, po) "Runs when the player takes off.",
    jumpin(p, po) "Runs when the player jumps into a system.",
    price(quantity) "Returns the price as text, and whether the outfit can be bought and sold.",
    buy(quantity) "Runs in place of paying. Returns whether it was bought, and how many or why not.",
    sell(quantity) "Runs in place of being paid. Returns whether it was sold, and how many or why not.",
};

const OF_SHIP: &[GameHook] = game_hooks! {
    descextra(p, s) "Returns more text for the shipyard. `p` may be nil.",
    init(p) "Runs when the ship appears, takes off or jumps in.",
    cleanup(p) "Runs when the ship is removed.",
    update(p, dt) "Runs every `update_dt` seconds.",
    onshootany(p) "Runs when any weapon of the ship fires.",
    cooldown(p, done, detail) "Runs when an active cooldown starts or ends.",
    explode_init(p) "Runs when the ship starts to explode.",
    explode_update(p, dt) "Runs in each frame of the ship's explosion.",
};

const OF_EFFECT: &[GameHook] = game_hooks! {
    add(p) "Runs when the effect starts.",
    extend(p) "Runs when the effect is renewed.",
    remove(p) "Runs when the effect ends.",
};

impl ScriptKind {
    pub fn of(owner: &Definition) -> Self {
        match owner {
            Definition::Ship(_) => Self::Ship,
            Definition::Effect(_) => Self::Effect,
            _ => Self::Outfit,
        }
    }

    /// The folder in which scripts of this kind usually lie.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Outfit => "outfits/",
            Self::Ship => "ships/",
            Self::Effect => "effects/",
        }
    }

    /// The kind of script that a file at `path` usually is.
    pub fn usually_at(path: &str) -> Option<Self> {
        [Self::Outfit, Self::Ship, Self::Effect].into_iter().find(|kind| path.starts_with(kind.folder()))
    }

    pub fn hooks(self) -> &'static [GameHook] {
        match self {
            Self::Outfit => OF_OUTFIT,
            Self::Ship => OF_SHIP,
            Self::Effect => OF_EFFECT,
        }
    }

    /// The name of each hook and each setting.
    pub fn globals(self) -> impl Iterator<Item = &'static str> {
        self.hooks().iter().map(|hook| hook.name).chain(self.settings().iter().map(|(name, _)| *name))
    }

    /// The other globals that the game reads, each with what it means.
    pub fn settings(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Outfit => &[
                ("notactive", "If true, the outfit has no switch, and its stats always count."),
                ("hidestats", "If true, the shop does not list the outfit's stats."),
            ],
            Self::Ship => &[("update_dt", "The seconds between calls of `update`.")],
            Self::Effect => &[],
        }
    }
}
