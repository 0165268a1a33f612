//! Tries scripts for `check`.

use super::{Scripts, load, prelude::*};
use crate::data::naev::Effect;

impl Fitted {
    /// Starts this ship's scripts, and returns the findings on the script of the outfit `name`.
    pub fn try_outfit(self, name: &str) -> Vec<Diagnostic> {
        let mut scripts = Scripts::default();
        let _keeps_library = scripts.start_alone(self);
        let host = host(&scripts.lua);
        host.findings().filter(|(script, _)| **script.owner.name() == name).map(|(_, found)| found.clone()).collect()
    }

    /// Loads an effect's script with this ship's data and era, and returns the findings on it.
    pub fn try_effect(&self, effect: &Arc<Effect>) -> Vec<Diagnostic> {
        let scripts = Scripts::default();
        load::script_of(&scripts.lua, &Owner::Effect(effect.clone()), self);
        scripts.findings(&self.libraries)
    }
}
