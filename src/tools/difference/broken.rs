//! Finds the errors and warnings that the new version has, and the old one did not.

use rayon::prelude::*;

use super::{Side, Versions, pairing::Entry};
use crate::{
    data::names::Demand,
    tools::{
        check::{check_sparing_art, check_where, gist},
        needs::Needs,
        prelude::*,
    },
};

impl Versions<'_> {
    pub(super) fn newly_broken(&self) -> Vec<Diagnostic> {
        // Opening art is most of a check, so it is done only for the ships whose art may have changed.
        let is_own_ship = |entry: &Entry| entry.thing.kind == Referent::Ship && self.new.owns(entry.origin());
        let pairs = self.pairing.pairs.par_iter().filter(|[_, new]| is_own_ship(new));
        let redrawn: Vec<&[Entry; 2]> = pairs.filter(|pair| is_redrawn(pair)).collect();
        let added = self.pairing.added.iter().filter(|entry| is_own_ship(entry));
        let mut found = mistakes(self.new, redrawn.iter().map(|[_, new]| new).chain(added));
        if !found.is_empty() {
            let paths = HashMap::<_, _>::from_iter(
                self.pairing.pairs.iter().map(|pair| pair.each_ref().map(|it| &it.origin().path).into()),
            );
            let mut known: HashMap<_, usize> = HashMap::new();
            for old in mistakes(self.old, redrawn.iter().map(|[old, _]| old)) {
                let path = &old.at.origin().path;
                *known.entry((paths.get(path).copied().unwrap_or(path).clone(), self.gist_now(&old))).or_default() += 1;
            }
            found.retain(|new| {
                let count = known.entry((new.at.origin().path.clone(), gist(new))).or_default();
                std::mem::replace(count, count.saturating_sub(1)) == 0
            });
        }
        let places: HashSet<_> = found.iter().map(|it| (it.file().to_owned(), it.at.span.start)).collect();
        found.extend(self.dangling().filter(|it| !places.contains(&(it.file().to_owned(), it.at.span.start))));
        tidy(&mut found);
        found.sort_by_key(Diagnostic::severity);
        found
    }

    /// The gist of a finding on the old version, with the names that things have now.
    fn gist_now(&self, finding: &Diagnostic) -> (Code, String) {
        let (code, words) = gist(finding);
        (code, Vec::from_iter(words.split('`').map(|name| self.pairing.any_new_name(name))).join("`"))
    }

    /// A finding wherever a name that has gone is still used. A check cannot know that of a plugin without its game.
    fn dangling(&self) -> impl Iterator<Item = Diagnostic> {
        let catalogue = &self.new.catalogue;
        let gone = self.pairing.removed.iter().map(|entry| &entry.thing).chain(self.pairing.new_names.keys());
        gone.filter(|thing| catalogue.place_of(thing.kind, &thing.name).is_none_or(|at| !catalogue.lists(at.origin())))
            .flat_map(move |thing| {
                let now = self.pairing.new_names.get(thing);
                let message = format!(
                    "this names {thing}, which {}",
                    now.map_or("is gone".to_owned(), |now| format!("is now {}", quoted(now)))
                );
                let uses = catalogue
                    .sure_uses_of(thing)
                    .into_iter()
                    .filter(|it| it.demand != Demand::Asked && !it.origin().built_in);
                uses.map(move |mention| Diagnostic::new(Code::LostName, &mention.name.at, &message))
            })
    }
}

/// The errors and warnings in the files of `side`. Only the art of the `drawn` ships is opened.
fn mistakes<'a>(side: &Side, drawn: impl Iterator<Item = &'a Entry<'a>>) -> Vec<Diagnostic> {
    let drawn: HashSet<&str> = drawn.map(|entry| entry.origin().path.as_str()).collect();
    let mut findings = check_sparing_art(&side.catalogue, |origin| side.owns(origin));
    if !drawn.is_empty() {
        let of_art = check_where(&side.catalogue, |origin| drawn.contains(origin.path.as_str()), |_| {});
        findings.extend(of_art);
    }
    findings.retain(|finding| finding.severity != Severity::Note && finding.code != Code::BaseGameMissing);
    tidy(&mut findings);
    findings
}

/// Whether anything differs that the checks of a ship's art look at.
fn is_redrawn(pair: &[Entry; 2]) -> bool {
    let ships = pair.each_ref().map(|entry| (entry.catalogue, &entry.catalogue.definitions.ships[&entry.thing.name]));
    let [old, new] = ships.map(|(catalogue, ship)| {
        let points =
            ship.weapon_slots().map(|slot| slot.mount).chain(ship.emitters.iter().map(|emitter| emitter.point));
        let mut needs = Needs::new(catalogue);
        needs.pictures_of(ship);
        (ship.art.grid, ship.art.size.as_deref().copied(), Vec::from_iter(points), needs.paths)
    });
    let differs = |path: &String| {
        let [old, new] = ships.map(|(catalogue, _)| &catalogue.layers);
        let bytes = |layers: &Layers| layers.read(path, limits::BINARY_BYTES).ok().map(|(_, bytes)| bytes);
        old.origin(path) != new.origin(path) && bytes(old) != bytes(new)
    };
    old != new || new.3.iter().any(differs)
}
