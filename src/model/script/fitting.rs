//! The hooks that run as a ship is fitted and takes off, and a ship at rest once they have run.

use std::{collections::VecDeque, sync::Arc, time::Instant};

use mlua::Lua;

use super::{
    Cue, Hook, Instance, Pilot, PilotId, Running, Scripts, call, cue, host,
    load::{self, Owner, Script},
    pilot::UPDATE_INTERVAL,
};
use crate::{
    base::{
        diagnostic::{Diagnostic, quoted},
        limits,
        lua::{Allowance, Fault, Stop},
    },
    data::{
        catalogue::Catalogue,
        naev::{Effect, Outfit, Purpose, Ship, SlotId},
    },
    model::{
        blueprint::Performance,
        fitting::{Caveat, Figure, Figures, Fit, Fitted, Place, ScriptReport, Setting, Tuning},
        flight::{Vitals, rescale_energy},
    },
};

const ALONE: PilotId = PilotId(0);

impl Catalogue {
    /// The figures of a ship with its stock outfits.
    pub fn figures(&self, ship: &str) -> Option<Figures> {
        Some(self.fitted(self.definitions.ships.get(ship)?, &Fit::default()).figures())
    }

    /// `ship` with the outfits of `fit`, as it is when its scripts have started.
    pub(crate) fn fitted(&self, ship: &Arc<Ship>, fit: &Fit) -> Fitted {
        let slotted = self.slotted(ship, fit);
        if !slotted.has_scripts() {
            return slotted;
        }
        let mut scripts = Scripts::default();
        let (mut fitted, mut pilot) = scripts.start_alone(slotted);
        // Only these two build up from call to call.
        let may_stack = !fitted.tuning.intrinsic.is_empty() || !fitted.tuning.effects.is_empty();
        if fitted.rules.inits_twice && may_stack {
            (report_of(&mut fitted).second_init, pilot) =
                scripts.try_cues(pilot, &[Cue::Init], "the game runs `init` twice on a new ship, which makes");
        }
        if pilot.running.instances.iter().any(|instance| instance.hooks.has(Hook::Update)) {
            let cues = [Cue::FirstStep, Cue::UpdateHull, Cue::UpdateOutfits];
            (report_of(&mut fitted).first_update, pilot) =
                scripts.try_cues(pilot, &cues, "in flight, the first `update` of its scripts makes");
        }
        let mut findings = scripts.findings(&fitted.libraries);
        let report = report_of(&mut fitted);
        findings.retain(|later| report.findings.iter().all(|known| known.message != later.message));
        (report.doubts, report.later_findings) = (scripts.doubts(&pilot), findings);
        fitted
    }
}

impl Fitted {
    pub fn has_scripts(&self) -> bool {
        let has_some = self.ship.info.script.is_some() || self.places().any(|(_, outfit)| outfit.script.is_some());
        has_some && self.rules.runs_scripts
    }

    /// The findings on the script of the outfit `name` when this ship is started.
    pub fn try_outfit(self, name: &str) -> Vec<Diagnostic> {
        let mut scripts = Scripts::default();
        let _keeps_library = scripts.start_alone(self);
        let entries = std::mem::take(&mut host(&scripts.lua).journal.entries);
        entries.into_iter().filter(|entry| entry.owner == name).map(|entry| entry.finding).collect()
    }

    /// The findings on an effect's script when it is loaded beside this ship.
    pub fn try_effect(&self, effect: &Arc<Effect>) -> Vec<Diagnostic> {
        let scripts = Scripts::default();
        load::script_of(&scripts.lua, &Owner::Effect(effect.clone()), &self.libraries, &self.rules);
        scripts.findings(&self.libraries)
    }
}

impl Scripts {
    /// Returns the ship as its scripts leave it, and the pilot that they run on.
    fn start_alone(&mut self, slotted: Fitted) -> (Fitted, Pilot) {
        self.lend([(ALONE, Pilot::at_rest(Arc::new(slotted)))].into(), 0.0);
        self.answer(ALONE, Cue::Start);
        let pilot = self.take_back().0.remove(&ALONE).expect("it was lent");
        let (mut fitted, running) = (Fitted::clone(&pilot.fitted), &pilot.running);
        let findings = self.findings(&fitted.libraries);
        let report = report_of(&mut fitted);
        report.findings = findings;

        report.acts_in_flight = running.is_health_set
            || running.is_energy_set
            || running.instances.iter().any(|one| one.hooks.act_in_flight() || one.specials.is_some());
        (fitted, pilot)
    }

    /// Why each script that has failed on `pilot` may have left the figures wrong.
    fn doubts(&self, Pilot { running, .. }: &Pilot) -> Vec<(Place, String)> {
        let host = host(&self.lua);
        let doubt_on = |instance: &Instance| Some((instance.place, doubt(&host.scripts[&instance.script])?));
        // An effect has no place, and nor has an outfit that was taken out. Either may have changed any figure.
        let placeless = host.scripts.iter().filter(|(id, _)| running.instances.iter().all(|one| one.script != **id));
        let of_placeless = placeless.filter_map(|(_, script)| Some((Place::Hull, doubt(script)?)));
        running.instances.iter().filter_map(doubt_on).chain(of_placeless).collect()
    }

    /// Answers `cues`. Gives the figures that they change, in words that start with `cause`, and the pilot afterwards.
    fn try_cues(&mut self, pilot: Pilot, cues: &[Cue], cause: &str) -> (Option<Caveat>, Pilot) {
        let before = pilot.figures.clone();
        self.lend([(ALONE, pilot)].into(), 0.0);
        for cue in cues {
            self.answer(ALONE, cue.clone());
        }
        let pilot = self.take_back().0.remove(&ALONE).expect("it was lent");
        let changed = before.differences(&pilot.figures);
        let value = |figure: &Figure| {
            format!("{} {}", figure.label().to_lowercase(), pilot.figures.measure(*figure).with_unit())
        };
        let values: Vec<String> = changed.iter().filter(|figure| !figure.is_of_barrage()).map(value).collect();
        ((!changed.is_empty()).then(|| (changed, format!("{cause} its {}", values.join(", ")))), pilot)
    }
}

fn report_of(fitted: &mut Fitted) -> &mut ScriptReport {
    Arc::make_mut(&mut fitted.scripts)
}

/// Why the figures that `script` gave may not be the game's.
fn doubt(script: &Script) -> Option<String> {
    let why = match script.setback.as_ref()? {
        Fault::Syntax | Fault::Error => "failed".to_owned(),
        Fault::Limit => "was switched off".to_owned(),
        Fault::NoFile => "is missing".to_owned(),
        Fault::NoModule(name) => format!("needs {}, which is missing", quoted(name)),
        Fault::Lack(call) => format!("stopped at {}, which Shakedown lacks", quoted(call)),
    };
    Some(format!("{} {why}", script.title()))
}

pub(super) fn start(lua: &Lua, id: PilotId) {
    load::forget_replaced(lua);
    let owners: Vec<(Place, Owner)> = {
        let mut host = host(lua);
        host.deadline = Some(Instant::now() + limits::LUA_START);
        let pilot = host.pilots.get_mut(&id).expect("it was lent");
        pilot.running = Running::default();
        // A ship that is started again is first as its files give it.
        let tuning = pilot.tune();
        *tuning = Tuning { on: std::mem::take(&mut tuning.on), ..Tuning::default() };
        let fitted = Arc::make_mut(&mut pilot.fitted);
        let granted = std::mem::take(&mut report_of(fitted).granted);
        fitted.intrinsics.truncate(fitted.intrinsics.len() - granted);
        let outfits = fitted.places().map(|(place, outfit)| (place, Owner::Outfit(outfit.clone())));
        [(Place::Hull, Owner::Ship(fitted.ship.clone()))].into_iter().chain(outfits).collect()
    };
    let before = Levels::of(host(lua).pilot(id).expect("it was lent"));
    let restore = || before.restore(host(lua).pilot(id).expect("it was lent"));
    for (place, owner) in &owners {
        attach(lua, id, *place, owner);
    }
    for hook in [Hook::Fit, Hook::Refit] {
        cue::settle(lua);
        call::on_outfits(lua, id, hook, &[]);
    }
    cue::settle(lua);
    restore();
    init(lua, id);
    restore();
    host(lua).deadline = None;
}

pub(super) fn init(lua: &Lua, id: PilotId) {
    call::at(lua, id, Place::Hull, Hook::Init, Vec::new());
    call::on_outfits(lua, id, Hook::Init, &[]);
}

/// What a ship has left before its scripts start. Until its cores have given their figures again it has no shield or
/// battery, and so loses its shares of them.
struct Levels {
    vitals: Vitals,
    energy: f64,
    energy_max: f64,
    mass: f64,
    full_mass: f64,
}

impl Levels {
    fn of(pilot: &Pilot) -> Self {
        let Pilot { vitals, energy, mass, .. } = *pilot;
        Self { vitals, energy, energy_max: pilot.energy_max(), mass, full_mass: pilot.figures[Figure::Mass] }
    }

    /// Gives `pilot` the same shares of its present figures, except of what a script has set.
    fn restore(&self, pilot: &mut Pilot) {
        pilot.recalculate();
        let performance = Performance::from(&*pilot.figures);
        if !pilot.running.is_health_set {
            pilot.vitals = self.vitals.rescaled(&performance.defences);
        }
        if !pilot.running.is_energy_set {
            pilot.energy = rescale_energy(self.energy, self.energy_max, performance.energy);
        }
        pilot.mass = self.mass + (performance.mass - self.full_mass);
    }
}

/// Gives `place` an instance of its owner's script, if that has one.
fn attach(lua: &Lua, id: PilotId, place: Place, owner: &Owner) {
    let Ok((libraries, rules)) = host(lua).pilot(id).map(|pilot| (pilot.fitted.libraries.clone(), *pilot.rules()))
    else {
        return;
    };
    let Some(script) = load::script_of(lua, owner, &libraries, &rules) else { return };
    let mut host = host(lua);
    let super::Host { scripts, pilots, .. } = &mut *host;
    let (loaded, Some(pilot)) = (scripts[&script].loaded.as_ref(), pilots.get_mut(&id)) else { return };
    let hooks = loaded.map(|loaded| loaded.hooks).unwrap_or_default();
    let has_memory = loaded.is_some() && (!rules.script_slips || hooks.has(Hook::Init) || hooks.has(Hook::Fit));
    pilot.running.instances.push(Instance {
        place,
        progress: 0.0,
        printed: VecDeque::new(),
        script,
        hooks,
        update_interval: loaded.map_or(UPDATE_INTERVAL, |loaded| loaded.update_interval),
        mem: has_memory.then(|| lua.create_registry_value(lua.create_table()?)).and_then(Result::ok),
        specials: None,
        allowance: Allowance::default(),
    });
    if let Some(loaded) = loaded {
        let is_modification =
            matches!(owner, Owner::Outfit(outfit) if matches!(outfit.purpose, Purpose::Modification(_)));
        let is_switched = is_modification && !loaded.is_passive;
        let has_switch = is_switched && hooks.has(Hook::Toggle);
        *pilot.setting(place) = Setting { is_switched, has_switch, ..Setting::default() };
    }
}

/// Once a ship flies, its slots are fixed.
fn ensure_fitting(lua: &Lua, call: &str) -> mlua::Result<()> {
    host(lua).deadline.map(drop).ok_or_else(|| Stop::Lack(format!("{call} in flight")).into())
}

/// Empties a slot for a script. Returns whether there was anything in it.
pub(super) fn remove_outfit(lua: &Lua, id: PilotId, slot: SlotId) -> mlua::Result<bool> {
    let place = Place::Slot(slot);
    let Some(outfit) = host(lua).pilot(id)?.fitted.outfit_at(place).cloned() else { return Ok(false) };
    ensure_fitting(lua, "pilot.outfitRmSlot")?;
    let why = format!("{} takes {} out", host(lua).script().title(), quoted(&outfit.name));
    let empty = |pilot: &mut Pilot| {
        let fitted = Arc::make_mut(&mut pilot.fitted);
        report_of(fitted).removals.push((slot, why));
        for emptied in fitted.slots.iter_mut().filter(|other| other.id() == slot) {
            (emptied.wanted, emptied.outfit, emptied.weapon) = (None, None, None);
        }
        pilot.running.instances.retain(|instance| instance.place != place);
        pilot.tune().scripted.remove(&place);
        pilot.recalculate();
    };
    call::at(lua, id, place, Hook::Unfit, Vec::new());
    empty(host(lua).pilot(id)?);
    call::on_outfits(lua, id, Hook::Refit, &[]);
    Ok(true)
}

pub(super) fn add_intrinsic(lua: &Lua, id: PilotId, outfit: Arc<Outfit>) -> mlua::Result<()> {
    ensure_fitting(lua, "pilot.outfitAddIntrinsic")?;
    let place = {
        let mut host = host(lua);
        let pilot = host.pilot(id)?;
        if pilot.fitted.intrinsics.len() >= limits::SLOTS {
            return Err(Stop::Limit(format!("stopped at {} intrinsic outfits", limits::SLOTS)).into());
        }
        pilot.tune();
        let fitted = Arc::make_mut(&mut pilot.fitted);
        report_of(fitted).granted += 1;
        fitted.intrinsics.push(outfit.clone());
        Place::Intrinsic(fitted.intrinsics.len() - 1)
    };
    attach(lua, id, place, &Owner::Outfit(outfit));
    call::at(lua, id, place, Hook::Fit, Vec::new());
    call::on_outfits(lua, id, Hook::Refit, &[]);
    cue::settle(lua);
    Ok(())
}
