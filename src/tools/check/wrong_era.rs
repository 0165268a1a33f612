//! Reports names and files that Shakedown reads in every era, but that the data's own era does not.

use super::Report;
use crate::{data::eras::Detected, tools::prelude::*};

/// Reports a name that only other eras read. If this era has its own name for the thing, `instead` holds that and the
/// fix.
pub(super) fn unread(report: &mut Report, at: &Location, name: &str, instead: Option<(&str, Vec<Splice>)>) {
    let catalogue = report.catalogue;
    let has_manifest = || catalogue.layers.iter().any(|layer| !layer.discovered && layer.first_supported().is_some());
    let finding = match instead {
        // A fix needs a sure era. If only the files' own spellings tell it, the file may be right as it is.
        Some((right, splices)) if catalogue.detected.certain || catalogue.detected.has_base_game || has_manifest() => {
            finding(report, at, name, format!("write `{right}`")).fixed_by(right, splices)
        }
        Some((right, _)) => finding(report, at, name, format!("write `{right}`")),
        None => finding(report, at, name, removal(report, at, ", or see what `shakedown upgrade` makes of it")),
    };
    report.add(finding);
}

/// Reports an attribute that only other eras read. The game skips it in silence, which ruins a file only for
/// `inherits`.
pub(super) fn unread_attribute(report: &mut Report, at: &Location, name: &str) {
    let finding = finding(report, at, name, removal(report, at, ""));
    report.add(if name == "inherits" { finding } else { finding.graded(Severity::Warning) });
}

/// The advice on a name that the era has no word for. `if_older` is added for one that no later era reads.
fn removal(report: &Report, at: &Location, if_older: &str) -> String {
    match report.later.last().filter(|(_, later, _)| later.span == at.span) {
        Some((.., era)) => {
            format!("it is read from {}, so use `--era {era}` if it is for that, or else remove it", era.game())
        }
        None => format!("remove it{if_older}"),
    }
}

/// Reports a file that Shakedown finds, where the game looks only at `wanted`.
pub(super) fn unread_file(report: &mut Report, at: &Location, found: &str, wanted: &str) {
    report.add(finding(report, at, found, format!("save it as {wanted}")));
}

fn finding(report: &Report, at: &Location, name: &str, advice: String) -> Diagnostic {
    let detected = &report.catalogue.detected;
    let finding = Diagnostic::new(Code::WrongEra, at, format!("{} does not read `{name}`", report.era.game()));
    let is_installed = report.catalogue.layers.games().any(|layer| layer.discovered);
    if detected.certain && is_installed {
        finding.help(format!("{advice}; if it is not for the installed game, name another with `--data`"))
    } else if detected.certain {
        finding.help(advice)
    } else {
        finding
            .graded(Severity::Warning)
            .help(format!("{advice}, or set `--era`; this one was guessed from {}", detected.reason))
    }
}

/// Records `name` for [`merge_later_names`], if some later era `reads` it.
pub(super) fn note_later(report: &mut Report, at: &Location, name: &str, reads: impl Fn(Era) -> bool) {
    let first = Era::ALL.into_iter().find(|&era| era > report.era && era != Era::Naikari && reads(era));
    report.later.extend(first.map(|era| (name.to_owned(), at.clone(), era)));
}

/// Replaces a file's findings with one, if it has several names that only later eras read. One such name may be a
/// mistake, but several mean that the file is for another game.
pub(super) fn merge_later_names(report: &mut Report) {
    let mut later = std::mem::take(&mut report.later);
    let mut seen = HashSet::new();
    later.retain(|(name, ..)| seen.insert(name.clone()));
    let ([(_, at, _), _, ..], Some(era)) = (&later[..], later.iter().map(|(.., era)| *era).max()) else { return };
    let catalogue = report.catalogue;
    let is_for_this_era = |layer: &Layer| layer.role == Role::Game || layer.supports(report.era) == Some(true);
    if catalogue.layers.at_index(at.origin().layer_index).is_some_and(is_for_this_era) {
        return;
    }
    let names: Vec<String> = later.iter().map(|(name, ..)| quoted(name)).collect();
    let message = format!("this is written for a later Naev: {} does not read {}", report.era.game(), names.join(", "));
    let help = format!("read it as {} does with `--era {era}`, or put that game beneath it with `--data`", era.game());
    let finding = Diagnostic::new(Code::WrongEra, at, message).help(help);
    let Detected { certain, has_base_game, .. } = catalogue.detected;
    let mut is_grave = certain;
    if certain || has_base_game {
        // The one finding is never milder than those that it replaces.
        let is_replaced = |finding: &Diagnostic| !WRONG_IN_EVERY_ERA.contains(&finding.code);
        is_grave |= report.findings.iter().any(|finding| is_replaced(finding) && finding.is_error());
        report.findings.retain(|finding| !is_replaced(finding));
        report.unresolved.clear();
    } else {
        report.findings.retain(|other| other.code != Code::WrongEra || !seen.contains(other.at.text()));
    }
    report.add(if is_grave { finding } else { finding.graded(Severity::Warning) });
}

/// The findings that hold whichever era a file is for.
const WRONG_IN_EVERY_ERA: [Code; 9] = {
    use Code::*;
    [Malformed, Encoding, OverLimit, BadNumber, EmptyNumber, UnknownElement, UnknownStat, Repeated, LuaSyntax]
};
