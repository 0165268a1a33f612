//! The record that is kept of each script: whose it is, whether it has loaded, and which hooks it defines.

use std::sync::Weak;

use mlua::RegistryKey;

use super::hook::Hooks;
use crate::{
    base::lua::Fault,
    data::{
        naev::{self, Effect},
        prelude::*,
        scripts::Library,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ScriptId(pub u64);

/// The ship, outfit or effect whose XML names a script, or a script that stands by itself.
#[derive(Clone)]
pub(super) enum Owner {
    Ship(Arc<Ship>),
    Outfit(Arc<Outfit>),
    Effect(Arc<Effect>),
    Routine(Arc<Routine>),
}

/// A script that the game finds by its path: one that fits a faction's ships, or an AI.
pub(super) struct Routine {
    /// The path, at the script's own text.
    path: At<String>,
    script: naev::Script,
    /// The registry key of a function that is given the script's globals before the script runs.
    pub prepare: Option<&'static str>,
}

impl Owner {
    /// The script at `path`, if there is such a file.
    pub fn routine(library: &Library, path: &str, prepare: Option<&'static str>) -> Option<Self> {
        let at = library.files.file(path)?.map_or_else(|problem| problem.at.clone(), |code| code.at);
        let path = At { value: path.to_owned(), at };
        Some(Self::Routine(Arc::new(Routine { script: naev::Script::File(path.clone()), path, prepare })))
    }

    pub fn name(&self) -> &At<String> {
        match self {
            Self::Ship(ship) => &ship.name,
            Self::Outfit(outfit) => &outfit.name,
            Self::Effect(effect) => &effect.name,
            Self::Routine(routine) => &routine.path,
        }
    }

    pub fn script(&self) -> Option<&naev::Script> {
        match self {
            Self::Ship(ship) => ship.info.script.as_ref(),
            Self::Outfit(outfit) => outfit.script.as_ref(),
            Self::Effect(effect) => effect.script.as_ref(),
            Self::Routine(routine) => Some(&routine.script),
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other) && **self.name() == **other.name()
    }
}

pub(super) struct Script {
    pub owner: Owner,
    pub library: Weak<Library>,
    pub rules: Rules,
    /// The script's code, or if that cannot be read, the XML that names it.
    pub at: Location,
    /// `None` until the script has loaded, and again once it has been switched off.
    pub loaded: Option<Loaded>,
    /// Why the script does not run, if it does not.
    pub halt: Option<&'static str>,
    /// The first failure or missing call that kept the script from doing all that it does in the game.
    pub first_fault: Option<Fault>,
    /// The first thing that the script stopped for, and that the game has but Shakedown or the open data lacks.
    pub first_lack: Option<Lack>,
    /// The first call for which the script was given a made-up value, such as the size of the screen.
    pub first_reading: Option<String>,
    /// Whether a stand-in gives the script hooks or state, and so may cause an error by doing less than the game's.
    pub rests_on_stand_in: bool,
    /// The random generator for code that runs with no pilot, such as `onload`.
    pub dice: fastrand::Rng,
}

pub(super) struct Loaded {
    pub globals: RegistryKey,
    /// The hook functions by name, as they were after loading. The game ignores any later change to them.
    pub functions: RegistryKey,
    pub hooks: Hooks,
    /// Whether the script sets `notactive`, so that its outfit's stats count in every state.
    pub is_passive: bool,
    pub update_interval: f64,
}

impl Script {
    pub fn is_from(&self, library: &Arc<Library>) -> bool {
        self.library.as_ptr() == Arc::as_ptr(library)
    }

    /// The words by which findings refer to the script.
    pub fn title(&self) -> String {
        let of = if matches!(self.owner, Owner::Routine(_)) { "" } else { "of " };
        format!("the script {of}{}", quoted(self.owner.name()))
    }
}

/// Something missing that stopped a hook, and that may therefore be the cause of a later error.
pub(super) struct Lack {
    /// What is missing, as a clause.
    pub what: String,
    /// Whether the script was starting, when it sets up what its other hooks need.
    pub was_starting: bool,
}
