//! Compares a plugin before and after an upgrade, to find what is still wrong and which ships' figures have moved.

use crate::data::naev::Script;
use crate::tools::{
    check::{check_syntax, check_text, script_files},
    prelude::*,
};

/// The findings on a file's form, which hold whatever game lies beneath the plugin.
const OF_FORM: [Code; 4] = [Code::Missing, Code::Mismatch, Code::UnknownClass, Code::UnknownValue];
/// The findings on names, which mean something only if the game beneath is the one being upgraded to.
const OF_NAMES: [Code; 6] = [
    Code::UnknownOutfit,
    Code::UnknownTrail,
    Code::UnknownLicence,
    Code::UnknownName,
    Code::UnknownShip,
    Code::UnknownSound,
];
/// The findings on a script that cannot be decoded, and so was not upgraded, or that names a stat which is none.
const OF_SCRIPTS: [Code; 2] = [Code::Encoding, Code::UnknownStat];

/// Some data with the layer named `plugin` as it was and as it is upgraded, each read by its own era's rules.
pub(super) struct Outcome<'a> {
    pub before: &'a Catalogue,
    pub after: &'a Catalogue,
    pub plugin: &'a str,
}

impl Outcome<'_> {
    fn is_own(&self, origin: &Origin) -> bool {
        &*origin.layer == self.plugin
    }

    /// The findings that are left for a person.
    pub fn findings_left(&self) -> Vec<Diagnostic> {
        let is_own_data = |origin: &Origin| self.is_own(origin) && DataFile::is_data(&origin.path);
        let key = |finding: &Diagnostic| (finding.at.origin().path.clone(), finding.message.clone());
        let known: HashSet<_> = check_text(self.before, is_own_data).iter().map(key).collect();
        let has_new_game = self.after.detected.game_era == Some(self.after.era());
        let is_left = |finding: &Diagnostic| match finding.code {
            Code::WrongEra | Code::LuaSyntax => true,
            code if !is_own_data(finding.at.origin()) => OF_SCRIPTS.contains(&code),
            code if OF_FORM.contains(&code) => !known.contains(&key(finding)),
            code => has_new_game && OF_NAMES.contains(&code),
        };
        let mut left = check_text(self.after, |origin| self.is_own(origin));
        let files = &self.after.libraries.whole.files;
        let in_files =
            script_files(self.after).filter(|origin| self.is_own(origin)).filter_map(|it| files.file(&it.path));
        let scripts = self.after.files().flat_map(|file| &file.definitions).filter_map(Definition::script);
        let inline = scripts.filter(|script| matches!(script, Script::Inline(code) if self.is_own(code.at.origin())));
        left.extend(check_syntax(in_files.chain(inline.filter_map(|script| files.of(script)))));
        left.retain(|finding| {
            finding.severity != Severity::Note && self.is_own(finding.at.origin()) && is_left(finding)
        });
        left
    }

    /// A finding for each new reason that a ship cannot take off as it is sold. It covers the plugin's ships, and any
    /// other that is sold with one of the plugin's outfits.
    pub fn grounded_ships(&self) -> Vec<Diagnostic> {
        let definitions = &self.after.definitions;
        let is_affected = |ship: &&Arc<Ship>| {
            let outfits = ship.slots.iter().filter_map(|slot| definitions.outfits.get(slot.stock.as_ref()?.as_str()));
            outfits.map(|outfit| &outfit.name).chain([&ship.name]).any(|name| self.is_own(name.at.origin()))
        };
        // Without every ancestor, too little of a ship is known.
        let is_whole = |ship: &&Arc<Ship>| {
            ship.ancestry(&definitions.ships).take(limits::INHERITANCE + 1).any(|ancestor| ancestor.parent.is_none())
        };
        let mut findings = Vec::new();
        for ship in self.after.ships().filter(is_affected).filter(is_whole) {
            let [old, new] = [self.before, self.after].map(|catalogue| {
                Fitted::stock(catalogue, &ship.name).map_or(Vec::new(), |fitted| fitted.sure_faults(&fitted.figures()))
            });
            for fault in new.iter().filter(|fault| !old.contains(fault)) {
                let message = format!("{} can no longer take off, since {fault}", quoted(&ship.name));
                findings.push(Diagnostic::new(Code::Deficit, &ship.name.at, message));
            }
        }
        findings
    }

    /// A line on each of the plugin's ships whose figures moved.
    pub fn moved_figures(&self) -> Vec<String> {
        let ships = self.before.ships().filter(|ship| self.is_own(ship.name.at.origin()));
        ships.filter_map(|ship| Some(format!("{}: {}", printable(&ship.name), self.moves_of(&ship.name)?))).collect()
    }

    fn moves_of(&self, ship: &str) -> Option<String> {
        let fitted = [Fitted::stock(self.before, ship)?, Fitted::stock(self.after, ship)?];
        // No one game has a renamed core under both its names, so one side would be counted without it.
        let [lacked, lacks] = fitted
            .each_ref()
            .map(|fitted| BTreeSet::from_iter(fitted.slots.iter().filter_map(|slot| Some(quoted(slot.missing()?)))));
        if let Some(outfit) = lacked.symmetric_difference(&lacks).next() {
            return Some(format!("not compared, since the data has no {outfit}"));
        }
        let figures = fitted.each_ref().map(Fitted::figures);
        let change = |figure: Figure| {
            let [old, new] = figures.each_ref().map(|figures| figure.show(figures[figure]));
            (old != new).then(|| format!("{} {old} → {new}", figure.label()))
        };
        let in_both = Figure::all().filter(|figure| figures.iter().all(|figures| figures.has(*figure)));
        let changes: Vec<String> = in_both.filter_map(change).collect();
        (!changes.is_empty()).then(|| changes.join(", "))
    }
}
