//! Runs a ship's scripts on that ship alone and at rest, to find the figures that they give it and any errors in them.

use super::{Conduct, Scripts, cue::Cue, loaded::Script, prelude::*};
use crate::model::fitting::{Caveat, ScriptReport};

impl Fitted {
    /// `ship` with the outfits of `fit`, as it is when its scripts have started and had their first `update`.
    pub fn of(catalogue: &Catalogue, ship: &Arc<Ship>, fit: &Fit) -> Self {
        let slotted = Self::before_scripts(catalogue, ship, fit);
        if !slotted.has_scripts() {
            return slotted;
        }
        let mut scripts = Scripts::default();
        let (mut fitted, mut pilot) = scripts.start_alone(slotted.clone());
        // Only intrinsic stats and effects add up from call to call, so without them a second `init` changes nothing.
        let may_stack = !fitted.tuning.intrinsic.is_empty() || !fitted.tuning.effects.is_empty();
        if pilot.running.has(Hook::Update) {
            pilot = scripts.answer_alone(pilot, &[Cue::FirstStep, Cue::UpdateHull, Cue::UpdateOutfits]);
            let before = std::mem::replace(&mut fitted.tuning, pilot.fitted.tuning.clone());
            fitted.script_report().before_update = Some(before);
        }
        scripts.report_failures(&pilot, &mut fitted);
        if fitted.rules.inits_twice && may_stack {
            let mut scripts = Scripts::default();
            let (_, pilot) = scripts.start_alone(slotted);
            let (caveat, pilot) = scripts.init_again(pilot);
            fitted.script_report().second_init = caveat;
            scripts.report_failures(&pilot, &mut fitted);
        }
        fitted
    }

    /// The ship of this name with its stock outfits, if the catalogue has it.
    pub fn stock(catalogue: &Catalogue, name: &str) -> Option<Self> {
        Some(Self::of(catalogue, catalogue.definitions.ships.get(name)?, &Fit::default()))
    }

    pub fn has_scripts(&self) -> bool {
        let has_some = self.ship.info.script.is_some() || self.places().any(|(_, outfit)| outfit.script.is_some());
        has_some && self.rules.runs_scripts
    }

    pub(super) fn script_report(&mut self) -> &mut ScriptReport {
        Arc::make_mut(&mut self.scripts)
    }
}

impl Scripts {
    /// Answers `cues` in a scene that holds only `pilot` and those that its scripts have added, which stay in the
    /// scene. Returns the pilot as its scripts leave it.
    pub(super) fn answer_alone(&mut self, pilot: Pilot, cues: &[Cue]) -> Pilot {
        let id = PilotId(0);
        host(&self.lua).pilots.insert(id, pilot);
        for cue in cues {
            self.answer(id, cue.clone());
        }
        let mut host = host(&self.lua);
        host.actions.clear();
        host.pilots.remove(&id).expect("it was lent")
    }

    /// Starts the scripts of `slotted`. Returns the ship as they leave it, and its pilot for any further cues.
    pub(super) fn start_alone(&mut self, slotted: Fitted) -> (Fitted, Pilot) {
        let pilot = self.answer_alone(Pilot::at_rest(Arc::new(slotted)), &[Cue::Start]);
        let (mut fitted, running) = (Fitted::clone(&pilot.fitted), &pilot.running);
        let findings = self.findings(&fitted.libraries);
        let report = fitted.script_report();
        report.findings = findings;

        let acts = |one: &Instance| one.hooks.iter().any(|hook| hook >= Hook::Update) || one.spfx.is_some();
        let has_changed_scene = pilot.conduct != Conduct::default() || !host(&self.lua).pilots.is_empty();
        report.acts_in_flight =
            running.is_health_set || running.is_energy_set || has_changed_scene || running.instances.iter().any(acts);
        (fitted, pilot)
    }

    /// Adds to the report of `fitted` what has gone wrong since its scripts started on `pilot`.
    fn report_failures(&self, pilot: &Pilot, fitted: &mut Fitted) {
        let mut findings = self.findings(&fitted.libraries);
        let mut doubts = self.doubts(pilot);
        let report = fitted.script_report();
        let known = || report.findings.iter().chain(&report.later_findings);
        findings.retain(|later| known().all(|known| known.message != later.message));
        doubts.retain(|doubt| !report.doubts.contains(doubt));
        report.later_findings.extend(findings);
        report.doubts.extend(doubts);
    }

    /// Why the scripts on `pilot` may have left the figures wrong.
    fn doubts(&self, Pilot { running, .. }: &Pilot) -> Vec<(Place, String)> {
        let host = host(&self.lua);
        let doubt_on = |instance: &Instance| Some((instance.place, doubt(&host.scripts[&instance.script])?));
        // The script of an effect, or of an outfit that was taken out, is in no slot. It may have changed any figure.
        let placeless = host.scripts.iter().filter(|(id, _)| running.instances.iter().all(|one| one.script != **id));
        let of_placeless = placeless.filter_map(|(_, script)| Some((Place::Hull, doubt(script)?)));
        running.instances.iter().filter_map(doubt_on).chain(of_placeless).collect()
    }

    /// Runs `init` a second time. Returns a caveat for any figures that this changes, and the pilot afterwards.
    fn init_again(&mut self, pilot: Pilot) -> (Option<Caveat>, Pilot) {
        let cause = "the game runs `init` twice on a new ship, which makes";
        let before = pilot.figures.clone();
        let pilot = self.answer_alone(pilot, &[Cue::Init]);
        let changed = before.differences(&pilot.figures);
        let value = |figure: &Figure| {
            format!("{} {}", figure.label().to_lowercase(), pilot.figures.measure(*figure).with_unit())
        };
        let values: Vec<String> = changed.iter().filter(|figure| !figure.is_of_barrage()).map(value).collect();
        ((!changed.is_empty()).then(|| (changed, format!("{cause} its {}", values.join(", ")))), pilot)
    }
}

/// Why the figures that `script` gave may not be the game's.
fn doubt(script: &Script) -> Option<String> {
    let why = match &script.first_fault {
        Some(Fault::Syntax | Fault::Error) => "failed".to_owned(),
        Some(Fault::Limit) => "was switched off".to_owned(),
        Some(Fault::NoFile) => "is missing".to_owned(),
        Some(Fault::NoModule(name)) => format!("needs {}, which is missing", quoted(name)),
        Some(Fault::Lack(call)) => format!("stopped at {}, which Shakedown lacks", quoted(call)),
        None => format!("got a made-up value from {}", quoted(script.first_reading.as_ref()?)),
    };
    Some(format!("{} {why}", script.title()))
}
