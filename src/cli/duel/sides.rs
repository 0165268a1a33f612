//! The sides of a duel as the command line names them: ships with commas between, each with an optional count.

use crate::{
    cli::{
        entrants::{Entrant, enter, with_count},
        prelude::*,
    },
    engine::sim::{Duel, Wing},
    model::{
        combat::{Bout, Entry, Outcome},
        demo::{Demo, Scene},
        fitting::ship_and_fit,
    },
};

/// The ships of each side, and how many there are of each.
pub(in crate::cli) struct Lineup([Vec<(Entrant, usize)>; 2]);

impl Lineup {
    /// Parses both sides, and builds their ships. `plain` is the data without any files that the sides name.
    pub fn enter(data: &Data, plain: &Arc<Catalogue>, sides: [&str; 2], aids: Aids) -> Result<Self, Failure> {
        let [ours, theirs] = sides.map(|side| members(plain, side));
        let (ours, theirs) = (ours?, theirs?);
        let (names, counts): (Vec<String>, Vec<usize>) = ours.iter().chain(&theirs).cloned().unzip();
        let mut entrants: Vec<_> = enter(data, plain, &names, aids)?.into_iter().zip(counts).collect();
        let theirs = entrants.split_off(ours.len());
        Ok(Self([entrants, theirs]))
    }

    /// The ships and fits of one side, as a scene holds them.
    pub fn wing(data: &Data, plain: &Arc<Catalogue>, side: &str) -> Result<Vec<Entry>, Failure> {
        Ok(Self::enter(data, plain, [side, side], Aids::NONE)?.entries(0))
    }

    /// The catalogue of each ship. Ships that were given as files may come from different catalogues.
    pub fn catalogues(&self) -> impl Iterator<Item = &Catalogue> {
        self.0.iter().flatten().map(|(entrant, _)| &*entrant.catalogue)
    }

    fn ships(&self, side: usize) -> impl Iterator<Item = &Entrant> {
        self.0[side].iter().flat_map(|(entrant, count)| std::iter::repeat_n(entrant, *count))
    }

    fn entries(&self, side: usize) -> Vec<Entry> {
        self.ships(side).map(|entrant| Entry { ship: entrant.ship.name.clone(), fit: entrant.fit.clone() }).collect()
    }

    pub fn duel(&self) -> Result<Duel, Failure> {
        Ok(Duel::new([0, 1].map(|side| Wing {
            name: Wing::name_of(self.ships(side).map(|entrant| &*entrant.label)),
            ships: self.ships(side).map(|entrant| entrant.ship.clone()).collect(),
        }))?)
    }

    /// A demo that replays the bout which had this `outcome`.
    pub fn demo(&self, outcome: &Outcome, test_weapons: bool) -> Result<Demo, Failure> {
        let ships = || self.0.iter().flatten().map(|(entrant, _)| &entrant.ship);
        if let Some(ship) = ships().find(|ship| ships().any(|other| is_another_version(ship, other))) {
            let name = quoted(&ship.name);
            return Err(format!("a demo goes by names, so it cannot hold two versions of {name}").into());
        }
        let mut wingmates = self.entries(0);
        let Entry { ship, fit } = wingmates.remove(0);
        let bout = Some(Bout { autopilot: true, wingmates, opponents: self.entries(1) });
        Ok(Demo::of_bout(ships().map(Arc::as_ref), &Scene { fit, test_weapons, bout, ..Scene::of(&ship) }, outcome))
    }
}

fn is_another_version(ship: &Blueprint, other: &Blueprint) -> bool {
    ship.name == other.name && ship.origin().display != other.origin().display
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
    let members: Vec<(String, usize)> =
        side.splitn(if is_whole { 1 } else { usize::MAX }, ',').map(str::trim).map(member).collect();
    let total = members.iter().fold(0_usize, |total, (_, count)| total.saturating_add(*count));
    if total > limits::WING || members.iter().any(|(_, count)| *count == 0) {
        return Err(Failure::Usage(format!("a side has from 1 to {} ships, and no count of 0", limits::WING)));
    }
    Ok(members)
}
