//! Reports the mistakes that a plugin's overrides cause in ships which are not its own.

use rayon::prelude::*;

use crate::{
    model::fitting::{Fault, Term},
    tools::{
        check::{Report, fit, gist, role_of},
        prelude::*,
    },
};

pub(super) fn check(report: &mut Report, overrides: &[Origin], wanted: &(dyn Fn(&Origin) -> bool + Sync)) {
    let catalogue = report.catalogue;
    let others = catalogue.ships().filter(|ship| !overrides.is_empty() && !wanted(ship.name.at.origin()));
    let by_path: HashMap<&str, &Origin> = overrides.iter().map(|origin| (origin.path.as_str(), origin)).collect();
    let touched = others.map(|ship| (ship, causes(catalogue, ship, &by_path))).filter(|(_, all)| !all.is_empty());
    let touched = Vec::from_iter(touched);
    if touched.is_empty() {
        return;
    }
    let before = without(catalogue, overrides);
    let findings = touched.par_iter().flat_map_iter(|(ship, causes)| {
        let mut new = mistakes(catalogue, ship);
        new.retain(|finding| !wanted(finding.at.origin()));
        let was = before.definitions.ships.get(ship.name.as_str()).filter(|_| !new.is_empty());
        was.map(|was| caused(new, [(&before, was), (catalogue, ship)], causes)).unwrap_or_default()
    });
    report.findings.par_extend(findings);
}

/// The data as it would be without `overrides`.
fn without(catalogue: &Catalogue, overrides: &[Origin]) -> Catalogue {
    let mut layers = catalogue.layers.saved_except(|path| overrides.iter().all(|origin| origin.path != path));
    for plugin in catalogue.layers.iter().filter(|layer| layer.role == Role::Plugin) {
        let own = overrides.iter().filter(|origin| origin.layer == plugin.name);
        layers.lay_over(&plugin.name, own.map(|origin| (origin.path.clone(), None)).collect());
    }
    catalogue.following(layers)
}

/// Where each of the `overrides` that the figures of `ship` rest on starts.
fn causes(catalogue: &Catalogue, ship: &Ship, overrides: &HashMap<&str, &Origin>) -> Vec<Location> {
    let definitions = &catalogue.definitions;
    let named = ship.slots.iter().flat_map(|slot| &slot.stock).chain(&ship.intrinsics);
    let outfits = Vec::from_iter(named.filter_map(|name| definitions.outfits.get(name.as_str())));
    let rounds = outfits.iter().filter_map(|outfit| definitions.outfits.get(outfit.weapon()?.ammo.as_ref()?.as_str()));
    let properties = ship.slots.iter().filter_map(|slot| definitions.slots.get(slot.prop.as_ref()?.as_str()));
    let line = ship.ancestry(&definitions.ships).take(limits::INHERITANCE + 1);
    let names = line.map(|ship| &ship.name).chain(outfits.iter().copied().chain(rounds).map(|outfit| &outfit.name));
    let mut places = Vec::from_iter(names.chain(properties.map(|property| &property.name)).map(|name| name.at.clone()));

    let files = &catalogue.libraries.whole.files;
    if overrides.keys().any(|path| path.ends_with(".lua")) {
        let scripts = outfits.iter().flat_map(|outfit| &outfit.script).chain(&ship.info.script);
        let constants = overrides.keys().filter(|path| path.starts_with("constants"));
        let codes = scripts.flat_map(|script| files.with_modules(script));
        places.extend(
            codes.chain(constants.filter_map(|path| files.file(path)?.ok())).map(|code| code.at.source.at_line(1)),
        );
    }
    places.retain(|at| overrides.contains_key(at.origin().path.as_str()));
    places
}

fn mistakes(catalogue: &Catalogue, ship: &Arc<Ship>) -> Vec<Diagnostic> {
    let mut report = Report::new(catalogue, catalogue.era_of(ship.name.at.origin()));
    fit::check(&mut report, ship);
    report.findings.retain(|finding| finding.severity != Severity::Note);
    report.findings
}

/// Those of the `findings` on a ship that it did not have before, each moved to the line that caused it.
fn caused(findings: Vec<Diagnostic>, versions: [(&Catalogue, &Arc<Ship>); 2], causes: &[Location]) -> Vec<Diagnostic> {
    let [(before, was), (catalogue, ship)] = versions;
    let known: HashSet<_> = mistakes(before, was).iter().map(gist).collect();
    let fitted = versions.map(|(data, ship)| Fitted::of(data, ship, &Fit::default()));
    let [old, new] = fitted.each_ref().map(Fitted::figures);
    let is_grounded = fitted[0].sure_faults(&old).is_empty() && !fitted[1].sure_faults(&new).is_empty();
    let needs_an_error = is_grounded && !findings.iter().any(Diagnostic::is_error);
    // Only the game's own ships are sure to lie beneath the plugin for every player.
    let (whose, gravest) = match role_of(catalogue, ship.name.at.origin()) {
        Some(Role::Game) => ("the game's", Severity::Error),
        Some(Role::BuiltIn) => ("the built-in", Severity::Note),
        _ => ("another plugin's", Severity::Warning),
    };
    let moved = |finding: Diagnostic| {
        let is_cause = |at: &&Location| causes.iter().any(|cause| cause.origin() == at.origin());
        let changed = figures_behind(finding.code, &new).into_iter().flat_map(|figure| {
            let is_new =
                |term: &&Term| old.terms(figure).iter().all(|was| (&was.step, &was.what) != (&term.step, &term.what));
            Vec::from_iter(new.terms(figure).iter().filter(is_new).filter_map(|term| term.at.as_ref()))
        });
        let named = causes.iter().filter(|cause| finding.message.contains(&quoted(cause.text())));
        let at = changed.filter(is_cause).chain(named).next().unwrap_or(&causes[0]);
        let message = format!("this breaks {whose} {}: {}", quoted(&ship.name), finding.message);
        let severity = if needs_an_error { Severity::Error } else { finding.severity };
        Diagnostic::new(finding.code, at, message)
            .graded(severity.max(gravest))
            .help(format!("change this, or override `{}` too", ship.name.at.origin().path))
    };
    findings.into_iter().filter(|finding| !known.contains(&gist(finding))).map(moved).collect()
}

/// The figures that a finding with this `code` is about.
fn figures_behind(code: Code, figures: &Figures) -> Vec<Figure> {
    let of_fault = |fault: &Fault| if let Fault::Negative(it) | Fault::Zero(it) = fault { Some(*it) } else { None };
    match code {
        Code::Cpu => vec![Figure::Cpu, Figure::CpuMax],
        Code::Overloaded => vec![Figure::EngineLimit, Figure::Mass],
        Code::CannotJump => vec![Figure::FuelMax, Figure::FuelConsumption],
        Code::Immobile => vec![Figure::Thrust, Figure::Turn, Figure::Speed],
        Code::Deficit => figures.faults.iter().filter_map(of_fault).filter(|figure| *figure != Figure::Cpu).collect(),
        _ => Vec::new(),
    }
}
