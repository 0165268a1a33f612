//! Checks scripts by compiling each one, and by starting it on a ship.

use super::{Report, role_of};
use crate::{
    base::lua,
    data::{
        naev::{Effect, Script},
        scripts::ScriptFiles,
    },
    tools::prelude::*,
};

/// The folders of the scripts that ships, outfits and effects use. The rest of a game's Lua is missions and pilots.
const FOLDERS: [&str; 4] = ["ships/", "outfits/", "effects/", "constants"];

/// The Lua files that `check` covers.
pub(crate) fn script_files(catalogue: &Catalogue) -> impl Iterator<Item = Origin> {
    let origins = catalogue.layers.list("").into_iter().filter(|path| path.ends_with(".lua"));
    origins.filter_map(|path| catalogue.layers.origin(path)).filter(|origin| {
        FOLDERS.iter().any(|folder| origin.path.starts_with(folder))
            || (role_of(catalogue, origin) == Some(Role::Plugin) && origin.path.starts_with("scripts/"))
    })
}

/// The file of the script that `definition` names.
pub(super) fn origin_of(catalogue: &Catalogue, definition: &Definition) -> Option<Origin> {
    catalogue.layers.origin(&ScriptFiles::search(definition.script()?)?.find(&catalogue.layers)?)
}

/// A ship to try the script of `outfit` on, and whether the outfit really fits that ship.
fn test_bed(catalogue: &Catalogue, outfit: &Arc<Outfit>) -> Option<(Fitted, bool)> {
    let stock = |ship| Fitted::before_scripts(catalogue, ship, &Fit::default());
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
        let mut bed = stock(catalogue.ships().chain(catalogue.definitions.ships.values()).next()?);
        bed.intrinsics.push(outfit.clone());
        Some((bed, outfit.slot.is_none()))
    };
    let (mut bed, fits) = catalogue.ships().filter(has_slot).find_map(fitting).or_else(carrying)?;
    let origin = outfit.name.at.origin();
    bed.rules = catalogue.libraries.of(origin).definitions.rules(catalogue.era_of(origin));
    Some((bed, fits))
}

/// Compiles each file without running it, since some are only libraries.
pub(super) fn check_syntax(catalogue: &Catalogue, origins: impl Iterator<Item = Origin>) -> Vec<Diagnostic> {
    let mut lua = None;
    let check = |origin: Origin| {
        let code = match catalogue.libraries.whole.files.file(&origin.path)? {
            Ok(code) => code,
            Err(problem) => return Some(problem),
        };
        let lua = lua.get_or_insert_with(lua::sandbox).as_ref().ok()?;
        Some(lua::compile(lua, &code, lua.globals()).err()?.finding("this file", &code.at))
    };
    origins.filter_map(check).collect()
}

/// Reports what the scripts of a ship as it is sold get wrong.
pub(super) fn check_fitted(report: &mut Report, fitted: &Fitted) {
    check_named(report, fitted.ship.info.script.as_ref(), "ships/lua/");
    add(report, fitted.scripts.findings.iter().cloned());
    report
        .findings
        .extend(fitted.removals().map(|finding| finding.help("leave the slot empty, or choose other outfits")));
}

pub(super) fn check_outfit(report: &mut Report, outfit: &Arc<Outfit>) {
    let Some(script) = &outfit.script else { return };
    if !report.era.rules().runs_scripts {
        let message =
            format!("{} runs no outfit's script, so {}'s stats always count", report.era.game(), quoted(&outfit.name));
        return report.add(Diagnostic::new(Code::WrongEra, script.at(), message).graded(Severity::Warning));
    }
    check_named(report, Some(script), "outfits/");
    if let Some((bed, fits)) = test_bed(report.catalogue, outfit) {
        // On a ship that the outfit does not fit, its script may rightly warn about the ship.
        let findings = bed.try_outfit(&outfit.name).into_iter();
        add(report, findings.filter(|finding| fits || finding.code != Code::ScriptWarning));
    }
}

pub(super) fn check_effect(report: &mut Report, effect: &Arc<Effect>) {
    let catalogue = report.catalogue;
    check_named(report, effect.script.as_ref(), "effects/");
    if let Some(ship) = catalogue.definitions.ships.values().next().filter(|_| effect.script.is_some()) {
        let rules = catalogue.libraries.of(effect.name.at.origin()).definitions.rules(report.era);
        let bed = Fitted { rules, ..Fitted::before_scripts(catalogue, ship, &Fit::default()) };
        add(report, bed.try_effect(effect));
    }
}

/// Reports a script whose file is missing. Extracts of a game often leave scripts out, so a game is checked only if it
/// has some in `folder`.
fn check_named(report: &mut Report, script: Option<&Script>, folder: &str) {
    let Some(script @ (Script::File(name) | Script::ShipFile(name))) = script else { return };
    let catalogue = report.catalogue;
    let files = &catalogue.libraries.whole.files;
    let is_users =
        |path: &&str| path.ends_with(".lua") && catalogue.layers.origin(path).is_some_and(|origin| !origin.built_in);
    let is_plugins = role_of(catalogue, name.at.origin()) == Some(Role::Plugin);
    if let Some(search) = ScriptFiles::search(script).filter(|_| files.of(script).is_none())
        && (is_plugins || catalogue.layers.list(folder).iter().any(is_users))
    {
        if files.has_games_own() || !is_plugins {
            let referent = if matches!(script, Script::ShipFile(_)) { Referent::ShipScript } else { Referent::Script };
            report.file(referent, name, Code::MissingFile);
        } else if !report.wrong_case(name, &search) {
            report.unresolved.push((name.value.clone(), name.at.clone()));
        }
    }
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
