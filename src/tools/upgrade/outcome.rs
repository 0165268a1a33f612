//! Compares a plugin before and after an upgrade, to find what is still wrong and which ships' figures have moved.

use crate::{model::prelude::*, tools::check::check_text};

/// The figures of one ship as it is sold that an upgrade changes, each as it is shown before and after.
pub(crate) struct Moved {
    pub ship: String,
    pub figures: Vec<(Figure, String, String)>,
}

/// The findings on a file's form, which hold whatever game lies beneath the plugin.
const OF_FORM: [Code; 5] = [Code::WrongEra, Code::Missing, Code::Mismatch, Code::UnknownClass, Code::UnknownValue];
/// The findings on names, which mean something only if the game beneath is the one being upgraded to.
const OF_NAMES: [Code; 6] = [
    Code::UnknownOutfit,
    Code::UnknownTrail,
    Code::UnknownLicence,
    Code::UnknownName,
    Code::UnknownShip,
    Code::UnknownSound,
];

/// The findings left for a person, and the figures that moved. `given` is the data as the user opened it. `before` and
/// `after` are that data with the layer named `plugin` old and upgraded, each read by its own era's rules.
pub(super) fn of(
    given: &Catalogue,
    before: &Catalogue,
    after: &Catalogue,
    plugin: &str,
) -> (Vec<Diagnostic>, Vec<Moved>) {
    let is_own = |origin: &Origin| &*origin.layer == plugin && DataFile::is_data(&origin.path);
    let key = |finding: &Diagnostic| (finding.at.origin().path.clone(), finding.message.clone());
    let known: HashSet<_> = check_text(before, is_own).iter().map(key).collect();
    let has_new_game = given.detected.has_base_game && given.era() == after.era();
    let mut left = check_text(after, is_own);
    left.retain(|finding| {
        let is_new =
            OF_FORM.contains(&finding.code) && (finding.code == Code::WrongEra || !known.contains(&key(finding)));
        finding.severity != Severity::Note && (is_new || (has_new_game && OF_NAMES.contains(&finding.code)))
    });

    let moved = |ship: &str| {
        let (old, new) = (Fitted::stock(before, ship)?.figures(), Fitted::stock(after, ship)?.figures());
        let figures = Figure::all().map(|figure| (figure, figure.show(old[figure]), figure.show(new[figure])));
        let figures: Vec<_> = figures.filter(|(_, old, new)| old != new).collect();
        (!figures.is_empty()).then(|| Moved { ship: ship.to_owned(), figures })
    };
    (left, before.ships().filter(|ship| is_own(ship.name.at.origin())).filter_map(|ship| moved(&ship.name)).collect())
}
