//! Findings for what Shakedown reads in every era, but the data's own era does not.

use super::Report;
use crate::{
    base::diagnostic::{Code, Diagnostic, Location, Severity, Splice},
    data::layers::Role,
};

/// A name or a word of other eras. If this era has its own for the same thing, `instead` is that and how to write it.
pub(super) fn unread(report: &mut Report, at: &Location, name: &str, instead: Option<(&str, Vec<Splice>)>) {
    let catalogue = report.catalogue;
    let has_manifest = || catalogue.layers.iter().any(|layer| !layer.discovered && layer.first_supported().is_some());
    let finding = match instead {
        // Where nothing but its own spellings tells the era, the file may be right as it is.
        Some((right, splices)) if catalogue.detected.certain || catalogue.detected.has_base_game || has_manifest() => {
            finding(report, at, name, format!("write `{right}`")).fixed_by(right, splices)
        }
        Some((right, _)) => finding(report, at, name, format!("write `{right}`")),
        None => finding(report, at, name, "remove it, or see what `shakedown upgrade` makes of it".to_owned()),
    };
    report.add(finding);
}

/// The game says nothing of an attribute that it does not read. Only a parent that is passed over ruins a file.
pub(super) fn unread_attribute(report: &mut Report, at: &Location, name: &str) {
    let finding = finding(report, at, name, "remove it".to_owned());
    report.add(if name == "inherits" { finding } else { finding.graded(Severity::Warning) });
}

/// A file that Shakedown finds, where the game looks only at `wanted`.
pub(super) fn unread_file(report: &mut Report, at: &Location, found: &str, wanted: &str) {
    report.add(finding(report, at, found, format!("save it as {wanted}")));
}

fn finding(report: &Report, at: &Location, name: &str, advice: String) -> Diagnostic {
    let detected = &report.catalogue.detected;
    let finding = Diagnostic::new(Code::WrongEra, at, format!("{} does not read `{name}`", report.era.game()));
    let is_installed = report.catalogue.layers.iter().any(|layer| layer.role == Role::Game && layer.discovered);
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
