//! Applies the fixes that findings carry, in memory, and returns them as a change.

use super::import::Remake;
use crate::tools::{check::check_text, prelude::*};

/// How many times files are fixed and checked again. One fix can bring another to light, as when a group's letter case
/// is mended and its children are checked for the first time.
const ROUNDS: usize = 4;

/// Files with their fixes made, not yet written.
#[derive(Default)]
pub(crate) struct Mended {
    /// Each file as it was and as it is now, by its name in messages.
    files: BTreeMap<String, (Arc<Source>, Arc<Source>)>,
    /// The collision polygons that were traced again.
    traced: Change,
    pub fixes: usize,
    /// Why a fix that was wanted could not be made.
    pub failures: Vec<String>,
}

impl Mended {
    /// Makes the fixes of the `findings` that are wanted, and then of any findings that those fixes bring to light.
    pub fn all(catalogue: &Catalogue, findings: &[Diagnostic], is_wanted: impl Fn(&Diagnostic) -> bool) -> Self {
        let mut mended = Self::default();
        let findings: Vec<Diagnostic> = findings.iter().filter(|finding| is_wanted(finding)).cloned().collect();
        let mut changed = mended.apply(&findings);
        let mut layers = catalogue.layers.clone();
        for _ in 1..ROUNDS {
            changed.retain(|source| DataFile::is_data(&source.origin.path) || source.origin.path.ends_with(".lua"));
            if changed.is_empty() {
                break;
            }
            for source in &changed {
                let Origin { layer, path, .. } = &source.origin;
                layers.lay_over(layer, [(path.clone(), Some(source.encode().into()))].into());
            }
            let names: Vec<&str> = changed.iter().map(|source| source.origin.display.as_str()).collect();
            let is_changed = |origin: &Origin| names.binary_search(&origin.display.as_str()).is_ok();
            let mut next = check_text(&catalogue.following(layers.clone()), is_changed);
            next.retain(|finding| is_changed(finding.at.origin()) && is_wanted(finding));
            changed = mended.apply(&next);
        }
        mended.trace(catalogue, &findings);
        mended
    }

    /// Makes the fixes of `findings`, and looks for no others.
    pub fn only(catalogue: &Catalogue, findings: &[Diagnostic]) -> Self {
        let mut mended = Self::default();
        mended.apply(findings);
        mended.trace(catalogue, findings);
        mended
    }

    /// Traces the collision polygons again for each ship that one of `findings` asks that for.
    fn trace(&mut self, catalogue: &Catalogue, findings: &[Diagnostic]) {
        let remake = Remake { polygons: true, ..Remake::default() };
        let ships = findings.iter().filter_map(|finding| ship_to_trace(catalogue, finding));
        let ships: BTreeMap<&str, &Arc<Ship>> = ships.map(|ship| (ship.name.as_str(), ship)).collect();
        for (name, ship) in ships {
            match remake.make(catalogue, ship, &|_| {}) {
                // Tracing would edit the ship's XML as it was, and so undo the fixes just made to it.
                Ok(remade) if remade.edits_xml && self.files.contains_key(&ship.name.at.origin().display) => {
                    self.failures.push(format!("the polygons of the {name} wait for its other fixes, so ask again"));
                }
                Ok(remade) => {
                    self.traced.extend(remade.change);
                    self.fixes += 1;
                }
                Err(why) => self.failures.push(format!("the polygons of the {name} were not traced: {why}")),
            }
        }
    }

    /// Makes the fixes that edit text, and returns each changed file in order of name. Of fixes that overlap, the first
    /// is made.
    fn apply(&mut self, findings: &[Diagnostic]) -> Vec<Arc<Source>> {
        let mut by_file: BTreeMap<&str, (&Arc<Source>, Vec<Splice>)> = BTreeMap::new();
        for (finding, fix) in findings.iter().filter_map(|finding| Some((finding, finding.fix_in_file()?))) {
            let (source, splices) = by_file.entry(finding.file()).or_insert((&finding.at.source, Vec::new()));
            if source.text == finding.at.source.text && fix.join(splices) {
                self.fixes += 1;
            }
        }
        let mend = |(name, (source, splices)): (&str, (&Arc<Source>, Vec<Splice>))| {
            let after = source.spliced(splices);
            self.files.entry(name.to_owned()).or_insert((source.clone(), after.clone())).1 = after.clone();
            after
        };
        by_file.into_iter().map(mend).collect()
    }

    /// The new text of each file.
    pub fn texts(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.files.values().map(|(_, after)| after)
    }

    pub fn change(&self, catalogue: &Catalogue) -> Change {
        let mut change = Change::new(format!("Fix {}", counted(self.fixes, "finding")));
        self.files.values().for_each(|(before, after)| change.edit(&catalogue.layers, before, after));
        change.extend(self.traced.clone());
        change
    }
}

/// The reason that the user may not change the file which the fix of `finding` would change, if there is one.
pub(crate) fn bar_to_fix(catalogue: &Catalogue, finding: &Diagnostic) -> Option<Foreign> {
    let art = ship_to_trace(catalogue, finding).map(|ship| Remake::topmost(catalogue, ship));
    catalogue.layers.foreign_file(art.as_ref().unwrap_or(finding.at.origin()))
}

fn ship_to_trace<'a>(catalogue: &'a Catalogue, finding: &Diagnostic) -> Option<&'a Arc<Ship>> {
    catalogue.definitions.ships.get(finding.fix.as_ref()?.traces.as_ref()?)
}
