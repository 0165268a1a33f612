//! The Rust state that scripts work on: the ships that they can reach, and which script is running for which ship.

use std::time::Instant;

use mlua::{AppDataRefMut, Lua};

use super::{
    ai::Helm,
    conduct::PilotId,
    hook::Hook,
    loaded::{Script, ScriptId},
    ordnance::{Mark, Munition, MunitionId},
    pilot::{Instance, Pilot},
};
use crate::{
    base::lua::{self, Failure},
    data::scripts::Library,
    model::{flight::Harm, prelude::*},
};

/// Everything that the API's calls work on. It is stored in the Lua state, and reached through [`host`].
#[derive(Default)]
pub(super) struct Host {
    pub pilots: BTreeMap<PilotId, Pilot>,
    pub munitions: BTreeMap<MunitionId, Munition>,
    pub wants_munitions: bool,
    /// How many pilots scripts have added, and how many shots they have fired.
    pub pilots_added: u64,
    pub munitions_added: u64,
    pub scripts: BTreeMap<ScriptId, Script>,
    /// The hooks that are running, the innermost last.
    pub callers: Vec<Caller>,
    /// A limit that was reached in a hook which another script called. The outermost script is blamed for it.
    pub inner_limit: Option<Failure>,
    /// The time by which a ship's scripts must have started. It is `None` except during fitting.
    pub deadline: Option<Instant>,
    /// Each finding, with the script that it concerns.
    pub findings: Vec<(ScriptId, Diagnostic)>,
    /// The pilot whose hooks are recorded in `calls`.
    pub watched: Option<PilotId>,
    pub calls: Vec<CallRecord>,
    pub actions: Vec<ScriptAction>,
    /// The pilot whose AI is running, with its controls.
    pub helm: Option<(PilotId, Helm)>,
    /// Game seconds since the scene began.
    pub time: f64,
}

/// The script that is running, and the pilot and place that it is running for.
#[derive(Clone, Copy)]
pub(super) struct Caller {
    pub script: ScriptId,
    pub pilot: Option<PilotId>,
    /// The place of the instance whose `mem` and allowance the script uses.
    pub place: Option<Place>,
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

/// A change that a script has asked for, and that the simulation must make because it reaches beyond a [`Pilot`].
pub(crate) enum ScriptAction {
    /// A script has damaged a pilot. Its health has already changed, and the hit remains to be shown and reported.
    Wound {
        victim: PilotId,
        attacker: Option<PilotId>,
        harm: Harm,
    },
    /// A script fires a shot of `outfit` from `start`, at no cost in energy or ammunition.
    Launch {
        shooter: PilotId,
        place: Place,
        outfit: Arc<Outfit>,
        target: Option<PilotId>,
        start: Motion,
        munition: MunitionId,
    },
    /// A script fires the gun in `slot`, as the pilot would.
    Shoot {
        shooter: PilotId,
        slot: SlotId,
        mark: Option<Mark>,
    },
    /// A script switches an afterburner or an outfit with `<active>`.
    Switch {
        pilot: PilotId,
        slot: SlotId,
        on: bool,
    },
    /// A script has brought the hull or a [`Part`](super::Part) to this temperature.
    Heat {
        pilot: PilotId,
        place: Place,
        kelvin: f64,
    },
    SetStrength(MunitionId, f64),
    ClearMunitions,
    FillMagazines(PilotId),
}

/// Borrows the [`Host`]. The borrow must end before any Lua code runs, or a call from that code will panic.
pub(super) fn host(lua: &Lua) -> AppDataRefMut<'_, Host> {
    lua.app_data_mut().expect("`Scripts::default` has put it there")
}

/// The fitted ship of pilot `id`, which unlike the [`host`] may be held while Lua runs.
pub(super) fn fitted(lua: &Lua, id: PilotId) -> mlua::Result<Arc<Fitted>> {
    Ok(host(lua).pilot(id)?.fitted.clone())
}

impl Host {
    pub fn pilot(&mut self, id: PilotId) -> mlua::Result<&mut Pilot> {
        self.pilots.get_mut(&id).ok_or_else(|| mlua::Error::runtime("the pilot no longer exists"))
    }

    /// Puts a new pilot in the scene, under a number of its own.
    pub fn enlist(&mut self, pilot: Pilot) -> PilotId {
        let id = PilotId(PilotId::FIRST_ADDED + self.pilots_added);
        self.pilots_added += 1;
        self.pilots.insert(id, pilot);
        id
    }

    pub fn munition(&mut self, id: MunitionId) -> mlua::Result<&mut Munition> {
        self.munitions.get_mut(&id).ok_or_else(|| mlua::Error::runtime("the munition no longer exists"))
    }

    pub fn motion_of(&self, mark: Mark) -> Option<Motion> {
        match mark {
            Mark::Pilot(id) => self.pilots.get(&id).map(|pilot| pilot.motion),
            Mark::Munition(id) => self.munitions.get(&id).map(|munition| munition.motion),
        }
    }

    pub fn instance(&mut self, caller: Caller) -> Option<&mut Instance> {
        self.pilots.get_mut(&caller.pilot?)?.instance(caller.place?)
    }

    /// The caller of the innermost running hook.
    pub fn caller(&self) -> Caller {
        *self.callers.last().expect("scripts run only through `call::enter`")
    }

    pub fn script(&self) -> &Script {
        &self.scripts[&self.caller().script]
    }

    pub fn rules(&self) -> &Rules {
        &self.script().rules
    }

    pub fn library(&self) -> mlua::Result<Arc<Library>> {
        self.script().library.upgrade().ok_or_else(|| mlua::Error::runtime("its files have been replaced"))
    }

    /// Records a finding against the script that is running.
    pub fn note(&mut self, finding: Diagnostic) {
        self.note_on(self.caller().script, finding);
    }

    /// Keeps `finding` unless it repeats one. Errors are compared by line, since the numbers in their text may differ.
    pub fn note_on(&mut self, id: ScriptId, finding: Diagnostic) {
        let script = &self.scripts[&id];
        let is_same = |(other, earlier): (&Script, &Diagnostic)| {
            let is_here = earlier.at.origin() == finding.at.origin() && earlier.at.span == finding.at.span;
            earlier.code == finding.code
                && match finding.code {
                    Code::StandIn | Code::UnsupportedCall => earlier.message == finding.message,
                    _ => is_here && **other.owner.name() == **script.owner.name(),
                }
        };
        let earlier = || self.findings().filter(|(other, _)| other.library.ptr_eq(&script.library));
        if earlier().count() < limits::FINDINGS && !earlier().any(is_same) {
            self.findings.push((id, finding));
        }
    }

    pub fn findings(&self) -> impl Iterator<Item = (&Script, &Diagnostic)> {
        self.findings.iter().map(|(id, finding)| (&self.scripts[id], finding))
    }

    /// Updates the figures of each pilot for which a hook has asked that.
    pub fn recalculate_touched(&mut self) {
        self.pilots.values_mut().filter(|pilot| pilot.running.is_touched).for_each(Pilot::recalculate);
    }
}

/// The innermost running line in a file that the user can edit, or else the whole of the running script.
pub(super) fn here(lua: &Lua) -> Location {
    let own = lua::frames(lua).into_iter().map(|frame| frame.at).find(|at| !at.origin().built_in);
    own.unwrap_or_else(|| host(lua).script().at.clone())
}
