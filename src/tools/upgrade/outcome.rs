//! Compares a plugin before and after an upgrade, to find what is still wrong and which ships' figures have moved.

use crate::tools::{check::check_text, prelude::*};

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

/// The findings left for a person, and a line on each ship whose figures moved. `given` is the data as the user opened
/// it. `before` and `after` are that data with the layer named `plugin` old and upgraded, each read by its own era's
/// rules.
pub(super) fn of(
    given: &Catalogue,
    before: &Catalogue,
    after: &Catalogue,
    plugin: &str,
) -> (Vec<Diagnostic>, Vec<String>) {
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
        let change = |figure: Figure| {
            let [old, new] = [&old, &new].map(|figures| figure.show(figures[figure]));
            (old != new).then(|| format!("{} {old} → {new}", figure.label()))
        };
        let changes: Vec<String> =
            Figure::all().filter(|&figure| old.has(figure) && new.has(figure)).filter_map(change).collect();
        (!changes.is_empty()).then(|| format!("{}: {}", printable(ship), changes.join(", ")))
    };
    (left, before.ships().filter(|ship| is_own(ship.name.at.origin())).filter_map(|ship| moved(&ship.name)).collect())
}
