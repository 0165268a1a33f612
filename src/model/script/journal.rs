//! The record of a Lua state: each finding on its scripts, once, and the hooks that were called on a watched pilot.

use std::sync::Weak;

use super::{hook::Hook, loaded::Script, pilot::PilotId};
use crate::data::{prelude::*, scripts::Library};

#[derive(Default)]
pub(super) struct Journal {
    pub entries: Vec<Entry>,
    pub watched: Option<PilotId>,
    pub calls: Vec<CallRecord>,
}

/// A finding, with the data that its script came from, so that it can be dropped when that data is reloaded.
pub(super) struct Entry {
    pub library: Weak<Library>,
    /// The name of the ship, outfit or effect whose script the finding concerns.
    pub owner: String,
    pub finding: Diagnostic,
}

/// One call of a hook.
pub(crate) struct CallRecord {
    /// The name of the outfit or the ship.
    pub owner: String,
    pub hook: Hook,
    /// The arguments after the pilot and the slot.
    pub arguments: Vec<serde_json::Value>,
    /// What `ontoggle` returned, or `"error"`.
    pub result: Option<serde_json::Value>,
}

impl Journal {
    /// Keeps `finding` unless it repeats one. Errors are compared by line, since the numbers in their text may differ.
    pub fn add(&mut self, script: &Script, finding: Diagnostic) {
        let owner = script.owner.name();
        let is_same = |Entry { finding: earlier, owner: earlier_owner, .. }: &Entry| {
            let is_here = earlier.at.origin() == finding.at.origin() && earlier.at.span == finding.at.span;
            earlier.code == finding.code
                && match finding.code {
                    Code::StandIn | Code::UnsupportedCall => earlier.message == finding.message,
                    _ => is_here && *earlier_owner == **owner,
                }
        };
        let earlier = || self.entries.iter().filter(|entry| entry.library.ptr_eq(&script.library));
        if earlier().count() < limits::FINDINGS && !earlier().any(is_same) {
            self.entries.push(Entry { library: script.library.clone(), owner: owner.value.clone(), finding });
        }
    }

    pub fn findings(&self, library: &Arc<Library>) -> impl Iterator<Item = &Diagnostic> {
        self.entries.iter().filter(|entry| entry.library.as_ptr() == Arc::as_ptr(library)).map(|entry| &entry.finding)
    }
}
