//! Checks the names in lists of goods, places, unidiffs, scripts and art recipes, and the spellings that differ by era.

use super::{Report, references, wrong_era};
use crate::{
    data::{
        naev::universe,
        names::{Chart, FileNames, Timing},
        scripts::Header,
    },
    tools::{import::Recipes, names::stale_record, prelude::*},
};

/// The charts whose XML is checked.
const OF_XML: [Chart; 5] = [Chart::Lists, Chart::Places, Chart::Unidiffs, Chart::Fleets, Chart::Start];

/// The files of lists, places, unidiffs and the like that `check` covers.
pub(crate) fn chart_files(catalogue: &Catalogue) -> impl Iterator<Item = Origin> {
    let paths = OF_XML.into_iter().flat_map(|chart| chart.paths(&catalogue.layers));
    paths.filter_map(|path| catalogue.layers.origin(path))
}

/// Checks the `wanted` charts and recipes, and the Lua at `scripts`.
pub(super) fn check(all: &mut Report, scripts: &[Origin], wanted: impl Fn(&Origin) -> bool) {
    let catalogue = all.catalogue;
    let of_scripts = scripts.iter().filter_map(|origin| catalogue.names_in(&origin.path));
    for names in OF_XML.into_iter().flat_map(|chart| catalogue.chart(chart, &wanted)).chain(of_scripts) {
        let mut report = Report::new(catalogue, catalogue.era_of(&names.origin));
        references::check(&mut report, &names, None);
        check_form(&mut report, &names);
        all.absorb(report);
    }
    let recipes = catalogue.layers.iter().enumerate().flat_map(|(index, layer)| Recipes::mentions(layer, index));
    let own = recipes.filter(|ship| wanted(ship.origin()));
    all.findings.extend(own.filter_map(|ship| stale_record(catalogue, &ship, "an art recipe")));
}

fn check_form(report: &mut Report, names: &FileNames) {
    let chart = Chart::of(&names.origin.path);
    // Other programs also have a folder called `assets`, and the syntax of Lua has a check of its own.
    if chart != Some(Chart::Scripts) && !names.origin.path.starts_with("assets/") {
        let breaches = names.document.iter().flat_map(|document| &document.breaches);
        report.findings.extend(names.problem.iter().chain(breaches).cloned());
    }
    let header = names.source.as_ref().filter(|_| names.origin.path.starts_with("events/")).and_then(Header::of);
    if let Some(Header { root, source }) = header {
        let document = Document { source: source.clone(), root, breaches: Vec::new() };
        check_spellings(report, &document, &document.root, &universe::EVENT);
    }
    let Some(document) = names.document.as_ref().filter(|_| chart == Some(Chart::Unidiffs)) else { return };
    check_spellings(report, document, &document.root, &universe::UNIDIFF);
    let catalogue = report.catalogue;
    let own = names.defines.iter().filter(|_| catalogue.layers.is_plugins(&names.origin));
    for name in own.map(|one| &one.name).filter(|name| catalogue.shops().timing_of(name) == Timing::Never) {
        let finding = Diagnostic::new(Code::UnappliedUnidiff, &name.at, format!("no script applies {}", quoted(name)));
        // Without the game, it may be an override of one that the game applies.
        let finding = if catalogue.detected.has_base_game { finding } else { finding.graded(Severity::Note) };
        report.add(finding.help("call `diff.apply` with its name, from an event that starts on `load`"));
    }
}

/// Reports each child of `element` that the era spells another way. A file may have both, to serve two eras.
fn check_spellings(report: &mut Report, document: &Document, element: &Element, row: &'static Field) {
    let scope = Scope::new(report.era, None);
    for child in &element.children {
        if let Some(member) = row.member(&child.name, scope) {
            check_spellings(report, document, child, member);
        } else if let Some(other) = row.member_of_other_eras(&child.name, scope) {
            let own = other.other_name.filter(|name| row.member(name, scope).is_some());
            let is_twin = |twin: &Element| {
                twin.text == child.text && Route::of("@name").value(twin) == Route::of("@name").value(child)
            };
            if own.is_none_or(|own| !element.named(own).any(is_twin)) {
                let at = document.source.at(child.name_span.clone());
                wrong_era::unread(report, &at, &child.name, own.map(|own| (own, document.rename(child, own))));
            }
        }
    }
}
