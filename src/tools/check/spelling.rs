//! Spellings that Shakedown reads in every era, but that the data's own era does not.

use super::Report;
use crate::{
    base::{
        diagnostic::{Code, Diagnostic, Location, Severity},
        xml::{Node, Reader},
    },
    data::{
        layers::Role,
        naev::{Era, Eras, Ship, StatTerm},
    },
};

/// The parent, the element, the eras that read it, and what the others call it.
const ELEMENTS: &[(&str, &str, Eras, Option<&str>)] = &[
    ("ship", "GFX", Eras::until(Era::V0_12), Some("gfx")),
    ("ship", "gfx", Eras::since(Era::V0_12), Some("GFX")),
    ("ship", "license", Eras::until(Era::V0_12), Some("licence")),
    ("ship", "licence", Eras::since(Era::V0_13), Some("license")),
    ("ship", "gfx_space", Eras::until(Era::V0_11), Some("gfx")),
    ("ship", "gfx_engine", Eras::until(Era::V0_11), Some("gfx")),
    ("ship", "gfx_comm", Eras::until(Era::V0_11), Some("gfx")),
    ("ship", "intrinsics", Eras::since(Era::V0_13), None),
    ("ship", "display", Eras::since(Era::V0_14), None),
    ("ship", "trail_generator", Eras::since(Era::Naikari), None),
    ("ship", "cond", Eras::since(Era::V0_9), None),
    ("ship", "points", Eras::since(Era::V0_9), None),
    ("ship", "tags", Eras::since(Era::Naikari), None),
    ("movement", "thrust", Eras::until(Era::V0_10), Some("accel")),
    ("movement", "accel", Eras::since(Era::V0_11), Some("thrust")),
];

/// The parent, the element, the eras in which it is on its way out, and what to do instead.
const DEPRECATED: &[(&str, &str, Eras, &str)] = &[
    (
        "ship",
        "health",
        Eras::ALL,
        "the format's authors ask for ship `<stats>` instead; keep only `<armour>` here, which the game still needs",
    ),
    ("ship", "GFX", Eras::between(Era::V0_12, Era::V0_12), "write `gfx`, which is all that 0.13 reads"),
    ("ship", "GUI", Eras::since(Era::V0_12), "the game no longer reads it"),
    ("slots", "intrinsic", Eras::since(Era::V0_13), "move it into `<intrinsics>`"),
];

pub(super) fn check_ship(report: &mut Report, ship: &Ship) {
    let reader = Reader::new(&ship.document);
    let root = reader.root();
    for (parent, node) in
        root.children().chain([root]).flat_map(|parent| parent.children().map(move |node| (parent.name(), node)))
    {
        let is_it = |in_parent: &str, name: &str| in_parent == parent && name == node.name();
        if let Some(&(_, name, _, instead)) =
            ELEMENTS.iter().find(|row| is_it(row.0, row.1) && !row.2.contains(report.era))
        {
            unread(report, &node.at_name(), name, instead);
        } else if let Some((_, name, _, advice)) =
            DEPRECATED.iter().find(|row| is_it(row.0, row.1) && row.2.contains(report.era))
            && !is_only_armour(node)
        {
            report.add(
                Diagnostic::new(Code::Deprecated, &node.at_name(), format!("`<{name}>` is deprecated")).advise(advice),
            );
        }
    }
    if let Some(parent) = ship.parent.as_ref().filter(|_| report.era < Era::V0_12) {
        unread(report, &parent.at, "inherits", None);
    }
    check_stats(report, &ship.stats);
}

/// The game warns of a ship with no `<armour>` in its `<health>`, so that much cannot move to `<stats>`.
fn is_only_armour(node: Node) -> bool {
    node.name() == "health" && node.children().all(|child| child.name() == "armour")
}

pub(super) fn check_stats(report: &mut Report, terms: &[StatTerm]) {
    let era = report.era;
    for term in terms.iter().filter(|term| !term.spelling.eras.contains(era)) {
        unread(report, &term.at, term.spelling.name, term.spelling.stat.and_then(|stat| stat.name_in(era)));
    }
}

/// A file that Shakedown finds, where the game looks only at `wanted`.
pub(super) fn unread_file(report: &mut Report, at: &Location, found: &str, wanted: &str) {
    report_unread(report, at, found, format!("save it as {wanted}"));
}

fn unread(report: &mut Report, at: &Location, name: &str, instead: Option<&str>) {
    report_unread(report, at, name, instead.map_or("remove it".to_owned(), |instead| format!("write `{instead}`")));
}

fn report_unread(report: &mut Report, at: &Location, name: &str, fix: String) {
    let detected = &report.catalogue.detected;
    let finding = Diagnostic::new(Code::WrongEra, at, format!("{} does not read `{name}`", report.era.game()));
    let is_installed = report.catalogue.layers.iter().any(|layer| layer.role == Role::Game && layer.discovered);
    report.add(if detected.certain && is_installed {
        finding.help(format!("{fix}; if it is not for the installed game, name another with `--data`"))
    } else if detected.certain {
        finding.help(fix)
    } else {
        finding
            .graded(Severity::Warning)
            .help(format!("{fix}, or set `--era`; this one was guessed from {}", detected.reason))
    });
}
