//! The sides of a duel as the command line names them: ships with commas between, each with an optional count.

use std::collections::hash_map;

use crate::{
    cli::{
        entrants::{Entrant, enter, with_count},
        prelude::*,
    },
    engine::sim::Duel,
    model::{
        combat::{Contender, Entry, Member, Terms},
        fitting::ship_and_fit,
        outfitting::{Fitter, Named},
    },
};

/// The ships of each side, each with its catalogue. Ships that were given as files may come from different ones.
pub(in crate::cli) struct Lineup(pub [Vec<(Member, Arc<Catalogue>)>; 2]);

impl Lineup {
    /// Parses both sides, and finds their ships. `plain` is the data without any files that the sides name.
    pub fn enter(data: &Data, plain: &Arc<Catalogue>, sides: [&str; 2]) -> Result<Self, Failure> {
        let [ours, theirs] = sides.map(|side| members(plain, side));
        let (ours, theirs) = (ours?, theirs?);
        let (names, counts): (Vec<String>, Vec<usize>) = ours.iter().chain(&theirs).cloned().unzip();
        let copies = |(Entrant { label, named, catalogue }, count)| {
            let Named { ship, fit, faction, loss } = named;
            print_notes(&loss);
            vec![(Member { label, entry: Entry { ship, fit }, faction }, catalogue); count]
        };
        let all = Vec::from_iter(enter(data, plain, &names)?.into_iter().zip(counts).map(copies));
        Ok(Self([all[..ours.len()].concat(), all[ours.len()..].concat()]))
    }

    /// The ships of one side.
    pub fn wing(data: &Data, plain: &Arc<Catalogue>, side: &str) -> Result<Vec<Member>, Failure> {
        let Self([wing, _]) = Self::enter(data, plain, [side, side])?;
        Ok(wing.into_iter().map(|(member, _)| member).collect())
    }

    pub fn catalogues(&self) -> impl Iterator<Item = &Catalogue> {
        self.0.iter().flatten().map(|(_, catalogue)| &**catalogue)
    }

    /// The duel, with the data that `changed` gives in place of each catalogue.
    pub fn duel_under(
        &self,
        terms: Terms,
        changed: impl Fn(&Arc<Catalogue>) -> Result<Arc<Catalogue>, Failure>,
    ) -> Result<Duel, Failure> {
        let (mut fitters, mut sides) = (HashMap::new(), [Vec::new(), Vec::new()]);
        for (side, wing) in sides.iter_mut().zip(&self.0) {
            for alike in wing.chunk_by(|a, b| a.0 == b.0) {
                let (member, catalogue) = &alike[0];
                let fitter = match fitters.entry(Arc::as_ptr(catalogue)) {
                    hash_map::Entry::Occupied(known) => known.into_mut(),
                    hash_map::Entry::Vacant(new) => new.insert(Arc::new(Fitter::new(changed(catalogue)?))),
                };
                side.extend(vec![Contender::new(fitter, member, terms)?; alike.len()]);
            }
        }
        Ok(Duel { sides, terms })
    }

    /// Fails if a demo could not tell two of the ships apart.
    pub fn require_one_version_of_each(&self) -> Result<(), Failure> {
        let mut files = HashMap::new();
        for (Member { entry: Entry { ship, .. }, .. }, catalogue) in self.0.iter().flatten() {
            let file = catalogue.definitions.ships.get(ship).map(|hull| &hull.name.at.origin().display);
            if *files.entry(ship).or_insert(file) != file {
                return Err(format!("a demo goes by names, so it cannot hold two versions of {}", quoted(ship)).into());
            }
        }
        Ok(())
    }
}

/// Splits `side` into ships and their counts. A ship whose own name looks like a list or a count is not split.
fn members(catalogue: &Catalogue, side: &str) -> Result<Vec<(String, usize)>, Failure> {
    let is_one = |given: &str| {
        let head = given.split('+').next().unwrap_or(given);
        let is_ship = |ship: &str| Path::new(ship).is_file() || catalogue.resolve_name(ship).is_ok();
        is_ship(given) || ship_and_fit(head).any(|(ship, _)| is_ship(ship))
    };
    let member = |given: &str| {
        let (count, ship) = with_count(given).filter(|_| !is_one(given)).unwrap_or((1, given));
        (ship.to_owned(), count)
    };
    let is_whole = Path::new(side).is_file() || catalogue.resolve_name(side).is_ok();
    let members: Vec<(String, usize)> = side
        .splitn(if is_whole { 1 } else { usize::MAX }, ',')
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .map(member)
        .collect();
    let total = members.iter().fold(0_usize, |total, (_, count)| total.saturating_add(*count));
    if !(1..=limits::WING).contains(&total) || members.iter().any(|(_, count)| *count == 0) {
        return Err(Failure::Usage(format!("a side has from 1 to {} ships, and no count of 0", limits::WING)));
    }
    Ok(members)
}
