//! The Lua calls that some era of the game has dropped, and what took the place of each.

use crate::data::naev::Era;

pub(crate) struct Dropped {
    /// The module that had the call. It is empty for a global function.
    pub module: &'static str,
    pub name: &'static str,
    /// The first era without it.
    pub since: Era,
    pub successor: Successor,
}

pub(crate) enum Successor {
    /// This name does the same, with the same arguments, so it can be written in the old one's place.
    Renamed(&'static str),
    /// What a person must do, as the end of a finding's advice.
    Advice(&'static str),
}

impl Dropped {
    /// The calls that `era` no longer has.
    pub fn by(era: Era) -> impl Iterator<Item = &'static Self> {
        DROPPED.iter().filter(move |dropped| era >= dropped.since)
    }
}

const fn renamed(since: Era, module: &'static str, name: &'static str, now: &'static str) -> Dropped {
    Dropped { module, name, since, successor: Successor::Renamed(now) }
}

const fn removed(since: Era, module: &'static str, name: &'static str, advice: &'static str) -> Dropped {
    Dropped { module, name, since, successor: Successor::Advice(advice) }
}

const DROPPED: &[Dropped] = &[
    renamed(Era::V0_10, "", "unpack", "table.unpack"),
    renamed(Era::V0_13, "faction", "playerStanding", "reputationGlobal"),
    removed(Era::V0_13, "pilot", "temp", "ships have no heat now, so leave it out"),
];
