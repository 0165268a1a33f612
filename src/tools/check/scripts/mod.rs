//! Checks Lua. `reading` and `names` judge its text, this file runs each script on a ship, and `stats` judges what that
//! does to an outfit's stats.

mod names;
mod program;
mod reading;
mod stats;

pub(super) use program::Outlines;
use program::Program;
pub(super) use reading::{check_condition, check_condition_syntax, check_names};
pub(crate) use reading::{check_syntax, script_files};

use super::{Report, role_of};
use crate::{
    data::{
        naev::{Effect, Script, Slot, StatTerm},
        scripts::{ScriptFiles, ScriptKind},
    },
    model::{fitting::Place, script::Rehearsal},
    tools::prelude::*,
};

/// The file of the script that `definition` names.
pub(super) fn origin_of(catalogue: &Catalogue, definition: &Definition) -> Option<Origin> {
    catalogue.layers.origin(&ScriptFiles::search(definition.script()?)?.find(&catalogue.layers)?)
}

/// A ship to try the script of `outfit` on, and whether the outfit really fits that ship.
fn test_bed(catalogue: &Catalogue, outfit: &Arc<Outfit>) -> Option<(Fitted, bool)> {
    let stock = |ship: &Arc<Ship>| Fitted::before_scripts(catalogue, ship, &Fit::default());
    let fitting = |ship| {
        let slot = stock(ship).place_for(outfit, |_| true)?;
        Some((Fitted::before_scripts(catalogue, ship, &Fit::default().with(slot, &outfit.name)), true))
    };
    let has_slot = |ship: &&Arc<Ship>| {
        ship.slots.iter().any(|slot| {
            let prop = outfit.prop.as_deref();
            Some(slot.id.kind) == outfit.slot
                && slot.size >= outfit.size
                && (prop.is_none() || prop == slot.prop.as_deref())
        })
    };
    let carrying = || {
        let any = catalogue.ships().chain(catalogue.definitions.ships.values()).next()?;
        Some((stock(&Arc::new(built_for(any, outfit, outfit.prop.as_ref()))), outfit.slot.is_none()))
    };
    let (mut bed, fits) = catalogue.ships().filter(has_slot).find_map(fitting).or_else(carrying)?;
    let origin = outfit.name.at.origin();
    bed.rules = catalogue.libraries.of(origin).definitions.rules(catalogue.era_of(origin));
    Some((bed, fits))
}

/// What comes of flying the script of `outfit`, and whether the ship that it was flown on suits it.
fn rehearse(catalogue: &Catalogue, outfit: &Arc<Outfit>) -> Option<(Rehearsal, bool)> {
    let (bed, fits) = test_bed(catalogue, outfit)?;
    let place = place_of(&bed, outfit)?;
    Some((bed.rehearse(place), fits))
}

/// The stats that the script of `outfit` gives it once it has started, and what keeps those from being sure. The first
/// are for its usual slot, and the second for one of its `prop_extra`, as when a core is the second of a pair.
pub(crate) fn scripted_stats(catalogue: &Catalogue, outfit: &Arc<Outfit>) -> [(Vec<StatTerm>, Vec<String>); 2] {
    let Some((bed, _)) = outfit.script.as_ref().and_then(|_| test_bed(catalogue, outfit)) else {
        return Default::default();
    };
    // The hull is bare, since an engine's script mixes its figures with those of any other engine.
    let mut hull = Ship { slots: Vec::new(), intrinsics: Vec::new(), ..Ship::clone(&bed.ship) };
    hull.info.script = None;
    [Some(outfit.prop.as_ref()), outfit.prop_extra.as_ref().map(Some)].map(|prop| {
        let Some(ship) = prop.map(|prop| Arc::new(built_for(&hull, outfit, prop))) else { return Default::default() };
        let bed = Fitted { rules: bed.rules, ..Fitted::before_scripts(catalogue, &ship, &Fit::default()) };
        let Some(place) = place_of(&bed, outfit) else { return Default::default() };
        let Rehearsal { at_rest, on_starting, .. } = bed.rehearse_start(place);
        let faults = on_starting.into_iter().filter(|it| it.is_error() || it.code == Code::UnsupportedCall);
        (at_rest.map(|setting| setting.stats).unwrap_or_default(), faults.map(|it| it.message).collect())
    })
}

fn place_of(bed: &Fitted, outfit: &Outfit) -> Option<Place> {
    bed.places().filter(|(_, fitted)| *fitted.name == *outfit.name).last().map(|(place, _)| place)
}

/// `ship` with `outfit` in a new slot for `prop`, or as part of the hull if it takes no slot.
fn built_for(ship: &Ship, outfit: &Outfit, prop: Option<&At<String>>) -> Ship {
    let mut ship = ship.clone();
    let Some(kind) = outfit.slot else {
        ship.intrinsics.push(outfit.name.clone());
        return ship;
    };
    ship.slots.push(Slot {
        id: SlotId { kind, index: ship.slots.iter().filter(|slot| slot.id.kind == kind).count() },
        at: outfit.name.at.clone(),
        size: outfit.size,
        states_size: true,
        name: prop.cloned(),
        prop: prop.cloned(),
        exclusive: None,
        required: None,
        locked: None,
        mount: Default::default(),
        stock: Some(outfit.name.clone()),
    });
    ship
}

/// Reports what the scripts of a ship as it is sold get wrong.
pub(super) fn check_fitted(report: &mut Report, fitted: &Fitted) {
    check_named(report, fitted.ship.info.script.as_ref(), ScriptKind::Ship);
    add(report, fitted.scripts.findings.iter().cloned());
    if fitted.ship.info.script.is_some() && fitted.rules.runs_scripts {
        let rehearsal = Fitted::before_scripts(report.catalogue, &fitted.ship, &Fit::default()).rehearse(Place::Hull);
        add_rehearsed(report, &rehearsal, true);
    }
    report
        .findings
        .extend(fitted.removals().map(|finding| finding.help("leave the slot empty, or choose other outfits")));
}

pub(super) fn check_outfit(report: &mut Report, outfit: &Arc<Outfit>, outlines: &Outlines) {
    let Some(script) = &outfit.script else { return };
    if !report.era.rules().runs_scripts {
        let message =
            format!("{} runs no outfit's script, so {}'s stats always count", report.era.game(), quoted(&outfit.name));
        return report.add(Diagnostic::new(Code::WrongEra, script.at(), message).graded(Severity::Warning));
    }
    check_named(report, Some(script), ScriptKind::Outfit);
    let Some((rehearsal, fits)) = rehearse(report.catalogue, outfit) else { return };
    add_rehearsed(report, &rehearsal, fits);
    if let Some(program) = Program::of_definition(report.catalogue, &Definition::Outfit(outfit.clone()), outlines) {
        stats::check(report, outfit, script.at(), &program, &rehearsal);
    }
}

pub(super) fn check_effect(report: &mut Report, effect: &Arc<Effect>) {
    let catalogue = report.catalogue;
    check_named(report, effect.script.as_ref(), ScriptKind::Effect);
    if let Some(ship) = catalogue.definitions.ships.values().next().filter(|_| effect.script.is_some()) {
        let rules = catalogue.libraries.of(effect.name.at.origin()).definitions.rules(report.era);
        let bed = Fitted { rules, ..Fitted::before_scripts(catalogue, ship, &Fit::default()) };
        add_rehearsed(report, &bed.rehearse_effect(effect), true);
    }
}

/// Reports a script whose file is missing. Extracts of a game often leave scripts out, so a game is checked only if it
/// has some of this `kind`.
fn check_named(report: &mut Report, script: Option<&Script>, kind: ScriptKind) {
    let Some(script @ (Script::File(name) | Script::ShipFile(name))) = script else { return };
    let catalogue = report.catalogue;
    let files = &catalogue.libraries.whole.files;
    let is_users =
        |path: &&str| path.ends_with(".lua") && catalogue.layers.origin(path).is_some_and(|origin| !origin.built_in);
    let is_plugins = role_of(catalogue, name.at.origin()) == Some(Role::Plugin);
    if let Some(search) = ScriptFiles::search(script).filter(|_| files.of(script).is_none())
        && (is_plugins || catalogue.layers.list(kind.folder()).iter().any(is_users))
    {
        if files.has_games_own() || !is_plugins {
            let referent = if matches!(script, Script::ShipFile(_)) { Referent::ShipScript } else { Referent::Script };
            report.file(referent, name, Code::MissingFile);
        } else if !report.wrong_case(name, &search) {
            report.unresolved.push((name.value.clone(), name.at.clone()));
        }
    }
}

/// `fits` says that the script was on a ship that it suits. On any other it may rightly warn about the ship.
fn add_rehearsed(report: &mut Report, rehearsal: &Rehearsal, fits: bool) {
    let catalogue = report.catalogue;

    let in_flight = rehearsal.in_flight.iter().cloned().map(|finding| match finding.code {
        Code::ScriptError if rehearsal.rests_on_stand_in && finding.is_error() => finding.graded(Severity::Warning),
        _ => spare_game(catalogue, finding),
    });
    let all = rehearsal.on_starting.iter().cloned().chain(in_flight);
    add(report, all.filter(|finding| fits || finding.code != Code::ScriptWarning));
}

/// Makes an error in a game's own script a warning. The game was released with it, and it must not stop a plugin.
pub(super) fn spare_game(catalogue: &Catalogue, finding: Diagnostic) -> Diagnostic {
    let is_spared = finding.is_error() && role_of(catalogue, finding.at.origin()) == Some(Role::Game);
    if is_spared { finding.graded(Severity::Warning) } else { finding }
}

/// Of two findings on one name in one line of Lua, from `reading` it and from running it, keeps the graver. Of equals
/// it keeps the first, which knows the column and has the fix.
pub(super) fn merge(reading: Vec<Diagnostic>, others: &mut Vec<Diagnostic>) {
    const OF_RUNNING: [Code; 5] =
        [Code::ScriptError, Code::ScriptWarning, Code::UnsupportedCall, Code::UnknownStat, Code::WrongEra];
    let mut kept = Vec::new();
    for read in reading {
        let is_twin = |run: &Diagnostic| {
            let (name, mut words) = (read.at.text(), run.message.split(|c: char| !c.is_alphanumeric() && c != '_'));
            OF_RUNNING.contains(&run.code)
                && (run.at.origin(), run.line()) == (read.at.origin(), read.line())
                && (words.any(|word| word == name) || run.message.contains(&quoted(name)))
        };
        if !others.iter().any(|run| is_twin(run) && run.severity < read.severity) {
            others.retain(|run| !is_twin(run));
            kept.push(read);
        }
    }
    others.extend(kept);
}

/// Adds the findings of a run of scripts, without those that other checks report.
fn add(report: &mut Report, findings: impl IntoIterator<Item = Diagnostic>) {
    let catalogue = report.catalogue;
    for finding in findings {
        let is_lua = finding.at.origin().path.ends_with(".lua");
        match (finding.code, finding.missing_module.as_deref()) {
            // `check_syntax` reports these, once for each file.
            (Code::LuaSyntax, _) if is_lua && script_files(catalogue).any(|origin| origin == *finding.at.origin()) => {}
            // `check_named` reports a missing script.
            (Code::MissingFile, None) => {}
            (_, Some(module)) if !catalogue.is_complete_for(finding.at.origin()) => {
                report.unresolved.push((module.to_owned(), finding.at))
            }
            (_, Some(_)) if !catalogue.libraries.whole.files.has_games_own() => {
                report.add(
                    finding.graded(Severity::Warning).help("if it is the game's, add the game's data with `--data`"),
                );
            }
            _ => report.add(finding),
        }
    }
}
