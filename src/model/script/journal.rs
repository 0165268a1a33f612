//! What scripts have got wrong, each thing once, and the hooks that a watched pilot has had called.

use std::sync::{Arc, Weak};

use mlua::Value;
use serde_json::json;

use super::{
    Hook, Host, PilotId,
    call::{Argument, Caller},
    load::Script,
};
use crate::{
    base::{
        diagnostic::{Code, Diagnostic},
        limits,
        lua::Failure,
    },
    data::scripts::Library,
};

#[derive(Default)]
pub(super) struct Journal {
    pub entries: Vec<Entry>,
    pub watched: Option<PilotId>,
    pub calls: Vec<CallRecord>,
}

pub(super) struct Entry {
    library: Weak<Library>,
    /// The name of the ship, outfit or effect whose script it concerns.
    pub owner: String,
    pub finding: Diagnostic,
}

/// One call of a hook.
pub(crate) struct CallRecord {
    /// The name of the outfit or the ship.
    pub owner: String,
    pub hook: Hook,
    /// Those after the pilot and the slot.
    pub arguments: Vec<serde_json::Value>,
    /// What `ontoggle` returned, or `"error"`.
    pub result: Option<serde_json::Value>,
}

impl Journal {
    /// Keeps `finding`, unless the same has been said. An error that recurs on one line may differ in its numbers.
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

    pub fn forget_replaced(&mut self) {
        self.entries.retain(|entry| entry.library.strong_count() > 0);
    }

    pub fn close_record(&mut self, index: Option<usize>, outcome: &Result<Value, Failure>) {
        let Some(record) = index.and_then(|index| self.calls.get_mut(index)) else { return };
        record.result = match outcome {
            Ok(value) => (record.hook == Hook::Toggle).then(|| json!(is_true(value))),
            Err(_) => Some(json!("error")),
        };
    }
}

/// Whether Lua takes `value` as true.
pub(super) fn is_true(value: &Value) -> bool {
    !matches!(value, Value::Nil | Value::Boolean(false))
}

impl Host {
    /// Keeps a finding on the script that is running.
    pub(super) fn note(&mut self, finding: Diagnostic) {
        self.journal.add(&self.scripts[&self.caller().script], finding);
    }

    /// Notes a call if its pilot is watched, and gives the record's index. What scripts call on each other is left out.
    pub(super) fn open_record(&mut self, caller: Caller, hook: Hook, arguments: &[Argument]) -> Option<usize> {
        let pilot = caller.pilot.filter(|pilot| self.journal.watched == Some(*pilot) && self.callers.is_empty())?;
        let owner = self.pilots.get(&pilot)?.fitted.name_at(caller.place?)?.to_owned();
        let shown = |argument: &Argument| match argument {
            Argument::Number(number) => json!(number),
            Argument::Flag(flag) => json!(flag),
            Argument::Word(word) => json!(word),
            Argument::Pilot(_) => json!(if hook == Hook::Hit { "attacker" } else { "target" }),
            Argument::Vector(vector) => json!(vector),
            Argument::Outfit(outfit) => json!(*outfit.name),
            Argument::Any(value) => json!(value.type_name()),
        };
        let arguments = arguments.iter().map(shown).collect();
        self.journal.calls.push(CallRecord { owner, hook, arguments, result: None });
        Some(self.journal.calls.len() - 1)
    }
}
