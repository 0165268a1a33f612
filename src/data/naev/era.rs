//! The versions of the game whose rules differ.

use std::{fmt, str::FromStr};

/// A span of Naev's history with one set of rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Era {
    /// Naev 0.8.
    V0_8,
    /// The Naikari fork, which left between 0.8 and 0.9.
    Naikari,
    /// Naev 0.9.
    V0_9,
    /// Naev 0.10.
    V0_10,
    /// Naev 0.11.
    V0_11,
    /// Naev 0.12.
    V0_12,
    /// Naev 0.13.
    V0_13,
    /// Naev 0.14.
    V0_14,
}

impl Era {
    pub(crate) const ALL: [Self; 8] =
        [Self::V0_8, Self::Naikari, Self::V0_9, Self::V0_10, Self::V0_11, Self::V0_12, Self::V0_13, Self::V0_14];
    /// The era that the built-in fleet is written for.
    pub(crate) const BUILT_IN: Self = Self::V0_13;

    fn of_minor(minor: u64) -> Self {
        match minor {
            ..=8 => Self::V0_8,
            9 => Self::V0_9,
            10 => Self::V0_10,
            11 => Self::V0_11,
            12 => Self::V0_12,
            13 => Self::V0_13,
            _ => Self::V0_14,
        }
    }

    pub(crate) fn of_version(version: &str) -> Option<Self> {
        Self::minor_of(version).map(Self::of_minor)
    }

    /// The `N` of a version 0.N.
    pub(crate) fn minor_of(version: &str) -> Option<u64> {
        let minor = version.trim_start_matches(|c: char| !c.is_ascii_digit()).strip_prefix("0.")?;
        minor.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }

    /// The game's name with its version, for a sentence.
    pub(crate) fn game(self) -> String {
        if self == Self::Naikari { self.to_string() } else { format!("Naev {self}") }
    }

    /// The `N` of the latest Naev 0.N in this era.
    pub(crate) fn minor(self) -> u64 {
        [8, 8, 9, 10, 11, 12, 13, 14][self as usize]
    }
}

impl fmt::Display for Era {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["0.8", "Naikari", "0.9", "0.10", "0.11", "0.12", "0.13", "0.14"][*self as usize])
    }
}

impl FromStr for Era {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let known = |era: &Self| *era != Self::V0_14 || text.contains("0.14");
        let fork = text.trim().eq_ignore_ascii_case("naikari").then_some(Self::Naikari);
        fork.or_else(|| Self::of_version(text).filter(known))
            .ok_or_else(|| "the eras are 0.8, naikari, 0.9, 0.10, 0.11, 0.12, 0.13 and 0.14".to_owned())
    }
}

/// A set of eras.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Eras(u16);

impl Eras {
    pub const ALL: Self = Self::between(Era::V0_8, Era::V0_14);

    pub const fn between(first: Era, last: Era) -> Self {
        Self((2 << last as u8) - (1 << first as u8))
    }

    pub const fn only(era: Era) -> Self {
        Self::between(era, era)
    }

    pub const fn since(first: Era) -> Self {
        Self::between(first, Era::V0_14)
    }

    pub const fn until(last: Era) -> Self {
        Self::between(Era::V0_8, last)
    }

    pub const fn and(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub const fn without(self, era: Era) -> Self {
        Self(self.0 & !(1 << era as u8))
    }

    pub fn contains(self, era: Era) -> bool {
        self.0 & (1 << era as u8) != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eras_parse_from_any_release_number_and_from_their_own_names() {
        assert_eq!("0.8.2+dev".parse(), Ok(Era::V0_8));
        assert_eq!("0.10".parse(), Ok(Era::V0_10));
        assert!("0.99".parse::<Era>().is_err());
        for era in Era::ALL {
            assert_eq!(era.to_string().parse(), Ok(era));
        }
    }
}
