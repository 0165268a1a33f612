//! Applying the fixes that findings carry.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use super::{import::Remake, rewrite::Rewrite};
use crate::{
    base::diagnostic::{Diagnostic, Origin, Source, Splice},
    data::{
        catalogue::{Catalogue, DataFile},
        layers::Role,
        naev::Ship,
    },
};

/// One fix can bring another to light, as when a misspelt group is mended and its children are first read.
const ROUNDS: usize = 4;

/// Files with their fixes made, not yet written.
#[derive(Default)]
pub(crate) struct Mended {
    /// Each file as it was and as it is now, by its name in messages.
    files: BTreeMap<String, (Arc<Source>, Arc<Source>)>,
    /// The collision polygons that were traced again. Several ships may share a file.
    traced: BTreeMap<PathBuf, Rewrite>,
    pub fixes: usize,
}

impl Mended {
    /// The fixes of `findings`, and then of what `is_wanted` among the findings that those bring to light.
    pub fn all(catalogue: &Catalogue, findings: &[Diagnostic], is_wanted: impl Fn(&Diagnostic) -> bool) -> Self {
        let mut mended = Self::default();
        mended.trace(catalogue, findings);
        let mut changed = mended.apply(findings);
        let mut drafts = catalogue.drafts.clone();
        for _ in 1..ROUNDS {
            let in_force =
                changed.iter().map(|source| &source.origin).map(|origin| catalogue.layers.origin(&origin.path));
            let reread = changed.iter().zip(in_force).filter_map(|(source, in_force)| {
                let origin = in_force.filter(|origin| *origin == source.origin && DataFile::is_data(&origin.path))?;
                Some((origin.path.clone(), Arc::new(DataFile::parse(origin, &source.encode()).ok()?)))
            });
            let reread: BTreeMap<String, Arc<DataFile>> = reread.collect();
            if reread.is_empty() {
                break;
            }
            drafts.extend(reread.clone());
            let is_reread = |origin: &Origin| reread.contains_key(&origin.path);
            let mut next = catalogue.with_drafts(drafts.clone()).check_where(is_reread, |_| {});
            next.retain(|finding| is_reread(finding.at.origin()) && is_wanted(finding));
            changed = mended.apply(&next);
        }
        mended
    }

    /// Just the fixes of `findings`.
    #[cfg(feature = "engine")]
    pub fn only(catalogue: &Catalogue, findings: &[Diagnostic]) -> Self {
        let mut mended = Self::default();
        mended.trace(catalogue, findings);
        mended.apply(findings);
        mended
    }

    /// A ship whose art cannot be read by now keeps its finding.
    fn trace(&mut self, catalogue: &Catalogue, findings: &[Diagnostic]) {
        let remake = Remake { polygons: true, ..Remake::default() };
        for ship in findings.iter().filter_map(|finding| catalogue.ship_to_trace(finding)) {
            for rewrite in remake.make(catalogue, ship, &|_| {}).into_iter().flat_map(|remade| remade.rewrites) {
                self.traced.insert(rewrite.place.clone(), rewrite);
            }
            self.fixes += 1;
        }
    }

    /// Returns the new text of each file that changed. Of fixes that overlap, the first is made.
    fn apply(&mut self, findings: &[Diagnostic]) -> Vec<Arc<Source>> {
        let mut by_file: BTreeMap<&str, (&Arc<Source>, Vec<Splice>)> = BTreeMap::new();
        for (finding, fix) in findings.iter().filter_map(|finding| Some((finding, finding.fix_in_file()?))) {
            let (source, splices) = by_file.entry(finding.file()).or_insert((&finding.at.source, Vec::new()));
            if source.text == finding.at.source.text && fix.join(splices) {
                self.fixes += 1;
            }
        }
        let mend = |(name, (source, splices)): (&str, (&Arc<Source>, Vec<Splice>))| {
            let after = source.rewritten(source.origin.clone(), Splice::apply_all(&source.text, splices));
            self.files.entry(name.to_owned()).or_insert((source.clone(), after.clone())).1 = after.clone();
            after
        };
        by_file.into_iter().map(mend).collect()
    }

    pub fn rewrites(&self) -> Vec<Rewrite> {
        let texts = self.files.values().filter_map(|(before, after)| Rewrite::of(before, Some(after)));
        texts.chain(self.traced.values().cloned()).collect()
    }
}

impl Catalogue {
    /// Whether `finding` has a fix that may be made. A zip, the built-in fleet, an installed game and the game under
    /// a plugin are not the user's to change.
    pub(crate) fn can_fix(&self, finding: &Diagnostic) -> bool {
        let art = self.ship_to_trace(finding).map(|ship| Remake::topmost(self, ship));
        let origin = art.as_ref().unwrap_or(finding.at.origin());
        let has_plugin = || self.layers.iter().any(|layer| layer.role == Role::Plugin && !layer.discovered);
        let layer = self.layers.at_height(origin.height).filter(|_| art.is_some() || DataFile::is_data(&origin.path));
        let is_foreign = layer.is_some_and(|layer| {
            (layer.role == Role::Game && (layer.discovered || has_plugin())) || (art.is_some() && !layer.is_writable())
        });
        finding.fix.is_some() && origin.disk.is_some() && !is_foreign
    }

    fn ship_to_trace(&self, finding: &Diagnostic) -> Option<&Arc<Ship>> {
        self.definitions.ships.get(finding.fix.as_ref()?.traces.as_ref()?)
    }
}
