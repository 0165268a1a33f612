//! The findings on the files that a blueprint is made from, and the doubts that they cast on its figures and flights.

use super::{Blueprint, ShipDesign};
use crate::{
    data::naev::{Kind, Weapon},
    model::{costing::Appraisal, prelude::*},
};

impl Fitted {
    /// A finding on each slot that a script emptied.
    pub fn removals(&self) -> impl Iterator<Item = Diagnostic> {
        self.scripts.removals.iter().map(|(slot, why)| {
            let at = self.slot(*slot).map_or(&self.ship.name.at, |slot| &slot.slot.at);
            Diagnostic::new(Code::Misfit, at, format!("{why} of {slot}")).graded(Severity::Warning)
        })
    }

    /// The findings on the files that this ship's figures come from.
    pub fn findings(&self, catalogue: &Catalogue) -> Vec<Diagnostic> {
        let definitions = &catalogue.definitions;
        let ship = &self.ship;
        // A missing script is left out here, because the figures carry a caveat for it.
        let of_scripts = self.scripts.findings.iter().chain(&self.scripts.later_findings);
        let of_scripts = of_scripts.filter(|finding| finding.code != Code::MissingFile);
        let mut found: Vec<Diagnostic> =
            of_scripts.chain(&self.library().definitions.constants_problems).map(as_logged).collect();
        found.extend(self.removals());
        let mut rest_on = |kind, name: &str, defined: Option<&At<String>>| {
            found.extend(catalogue.unreadable_sources(kind, name, defined.is_none()).cloned());
            found.extend(defined.into_iter().flat_map(|name| catalogue.misreadings(name.at.origin())));
        };
        let line: Vec<&Ship> = ship.ancestry(&definitions.ships).take(limits::INHERITANCE + 1).collect();
        rest_on(Kind::Ship, &ship.name, Some(&ship.name));
        for parent in line.iter().filter_map(|heir| heir.parent.as_ref()) {
            rest_on(Kind::Ship, parent, definitions.ships.get(parent.as_str()).map(|parent| &parent.name));
        }
        let ammunition = self.slots.iter().filter_map(|slot| slot.weapon.as_ref()?.ammo.as_ref());
        let named = ship.intrinsics.iter().chain(ammunition.clone()).map(|name| &name.value);
        for name in self.slots.iter().filter_map(|slot| slot.wanted.as_ref()).chain(named) {
            rest_on(Kind::Outfit, name, definitions.outfits.get(name).map(|outfit| &outfit.name));
        }
        for name in self.slots.iter().filter_map(|slot| slot.prop()) {
            rest_on(Kind::Slot, name, definitions.slots.get(name).map(|property| &property.name));
        }
        let mut of_line = Vec::new();
        if ship.parent.is_some() {
            let own = definitions.ships.get(ship.name.as_str()).filter(|own| own.owns(&ship.name.at));
            definitions.inherited(own.unwrap_or(ship), &mut of_line);
        }
        // A plugin that is opened without its game still flies, as far as it can.
        found.extend(of_line.into_iter().map(|problem| match problem.code {
            Code::UnknownParent => {
                let message =
                    format!("the parent {} is missing, so nothing is inherited from it", quoted(problem.at.text()));
                Diagnostic::new(problem.code, &problem.at, message)
                    .graded(Severity::Warning)
                    .help("add the base game with `--data`")
                    .help_if_any(problem.help)
            }
            _ => problem,
        }));
        found.extend(ammunition.filter(|name| !definitions.outfits.contains_key(name.as_str())).map(|name| {
            let message = format!("the ammunition {} is missing, so it weighs nothing and does nothing", quoted(name));
            Diagnostic::new(Code::UnknownOutfit, &name.at, message).graded(Severity::Warning)
        }));
        tidy(&mut found);
        found
    }
}

/// Lowers a finding on a script to a warning at most. The game logs a script's error and flies on, so a command should
/// not fail for one.
fn as_logged(finding: &Diagnostic) -> Diagnostic {
    finding.clone().graded(finding.severity.max(Severity::Warning))
}

/// The findings of scripts in flight, sorted, each once, and lowered to warnings.
pub(crate) fn in_flight(findings: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    let mut findings = findings.into_iter().map(|finding| as_logged(&finding)).collect();
    tidy(&mut findings);
    findings
}

/// Whether a flight with this `finding` may not be the one that its files meant, or the one that the game would give.
fn casts_doubt(finding: &Diagnostic) -> bool {
    !matches!(finding.code, Code::ScriptWarning | Code::UnknownStat | Code::WrongEra | Code::StandIn | Code::Misfit)
}

/// Whether a flight of the crafts in `cast` may differ in the game, because something was missing, unread or lent, or
/// because of the flight's own `findings`.
pub(crate) fn is_flight_in_doubt<'a>(cast: impl IntoIterator<Item = &'a Blueprint>, findings: &[Diagnostic]) -> bool {
    let is_in_doubt = |craft: &Blueprint| {
        craft.has_loan() || !craft.flight_caveats().is_empty() || craft.findings_in_flight().iter().any(casts_doubt)
    };
    cast.into_iter().any(is_in_doubt) || findings.iter().any(casts_doubt)
}

/// The findings that bear on a vehicle's cost.
pub(super) fn of_vehicle(catalogue: &Catalogue, appraisal: &Appraisal) -> Vec<Diagnostic> {
    let path = &appraisal.vehicle.at.origin().path;
    let of_file = catalogue.file(path).into_iter().flat_map(|file| file.findings_on(&appraisal.vehicle));
    let of_costing = appraisal.findings.iter().filter(|finding| !Appraisal::is_only_illegal(finding));
    let all = of_file.chain(of_costing).chain(catalogue.readings.broken.get(path));
    all.filter(|finding| finding.is_error()).cloned().collect()
}

/// The findings that bear on what a weapon does in flight, beyond those on the outfit itself.
pub(super) fn of_weapon(catalogue: &Catalogue, weapon: &Weapon, fighter: Option<&Blueprint>) -> Vec<Diagnostic> {
    let round = &weapon.round;
    let is_missing = |name: &str| !catalogue.definitions.ships.contains_key(name);
    let of_bay = round.ship.iter().flat_map(|name| catalogue.unreadable_sources(Kind::Ship, name, is_missing(name)));
    let of_damage = [Kind::DamageType, Kind::DamageTypeToml]
        .into_iter()
        .flat_map(|kind| catalogue.unreadable_sources(kind, &round.damage.kind, false));
    let mut found: Vec<Diagnostic> = of_bay.chain(of_damage).cloned().collect();
    if let Some(name) = round.ship.as_ref().filter(|name| is_missing(name)) {
        let message = format!("the fighter {} is missing, so this bay launches nothing", quoted(name));
        found.push(Diagnostic::new(Code::UnknownShip, &name.at, message).graded(Severity::Warning));
    }
    found.extend(fighter.into_iter().flat_map(Blueprint::findings_in_flight));
    found
}

impl Blueprint {
    /// The findings that bear on a flight: those on its figures, and those on what its weapons launch.
    pub fn findings_in_flight(&self) -> Vec<Diagnostic> {
        let mut found: Vec<Diagnostic> =
            self.findings.iter().chain(self.guns().flat_map(|gun| &gun.findings)).cloned().collect();
        tidy(&mut found);
        found
    }

    /// Why some of its figures may differ in the game, each reason once.
    pub fn caveats(&self) -> BTreeSet<&String> {
        self.as_ship()
            .into_iter()
            .flat_map(|ship| Figure::all().flat_map(|figure| ship.figures.caveats(figure)))
            .collect()
    }

    /// Why a flight of this craft or of its fighters may differ in the game.
    pub fn flight_caveats(&self) -> BTreeSet<String> {
        let mut caveats: BTreeSet<String> = self.caveats().into_iter().cloned().collect();
        for fighter in self.guns().filter_map(|gun| gun.fighter.as_ref()) {
            let of_fighter = fighter.flight_caveats().into_iter();
            caveats.extend(of_fighter.map(|caveat| format!("its fighter {}: {caveat}", quoted(&fighter.name))));
        }
        caveats
    }

    /// Each of [`Self::flight_caveats`] after the craft's name, for a flight that has other crafts too.
    pub fn named_flight_caveats(&self) -> impl Iterator<Item = String> {
        self.flight_caveats().into_iter().map(|caveat| format!("{}: {caveat}", self.name))
    }

    /// Whether it flies with a stand-in for an engine or a battery that it lacks.
    pub fn has_loan(&self) -> bool {
        self.as_ship().is_some_and(|ship| !ship.flown.lent.is_empty())
    }

    /// Why no player could take off in this ship, as a sentence that calls it `label`. A fault that missing data may
    /// explain is left out.
    pub fn grounding(&self, label: &str) -> Option<String> {
        let ShipDesign { fitted, figures, .. } = self.as_ship()?;
        let faults = fitted.sure_faults(figures);
        (!faults.is_empty()).then(|| format!("{label} cannot take off in the game: {}", faults.join(", and ")))
    }
}
