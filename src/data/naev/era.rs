//! The eras, which are the versions of the game whose rules differ, and sets of them.

use std::{fmt, str::FromStr};

use enumset::{EnumSet, EnumSetType, enum_set_difference, enum_set_union};

macro_rules! eras {
    ($($variant:ident $name:literal $minor:literal,)*) => {
        /// A span of Naev's history with one set of rules. Naikari is a fork, which left between 0.8 and 0.9.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, EnumSetType)]
        #[enumset(no_ops, no_super_impls)]
        #[non_exhaustive]
        pub enum Era {
            $(#[doc = concat!("The rules of ", $name, ".")] $variant,)*
        }

        impl Era {
            pub(crate) const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// The `N` of the latest Naev 0.N in this era.
            pub(crate) fn minor(self) -> u64 {
                [$($minor),*][self as usize]
            }
        }
    };
}

// A row for each era, oldest first: its variant, its name, and the `N` of its version 0.N.
eras! {
    V0_8 "0.8" 8,
    Naikari "Naikari" 8,
    V0_9 "0.9" 9,
    V0_10 "0.10" 10,
    V0_11 "0.11" 11,
    V0_12 "0.12" 12,
    V0_13 "0.13" 13,
    V0_14 "0.14" 14,
}

impl Era {
    pub(crate) const LATEST: Self = Self::ALL[Self::ALL.len() - 1];

    /// The era that the built-in fleet is written for.
    pub(crate) const BUILT_IN: Self = Self::V0_13;

    /// The era of a version such as `0.12.6`. One that is newer than every era counts as the latest.
    pub(crate) fn of_version(version: &str) -> Option<Self> {
        let minor = Self::minor_of(version)?;
        Some(Self::ALL.into_iter().find(|era| minor <= era.minor()).unwrap_or(Self::LATEST))
    }

    /// The `N` of a version 0.N.
    pub(crate) fn minor_of(version: &str) -> Option<u64> {
        let minor = version.trim_start_matches(|c: char| !c.is_ascii_digit()).strip_prefix("0.")?;
        minor.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }

    /// The game's name for a sentence, such as "Naev 0.12" or "Naikari".
    pub(crate) fn game(self) -> String {
        if self == Self::Naikari { self.to_string() } else { format!("Naev {self}") }
    }
}

impl fmt::Display for Era {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The error of parsing text that names no [`Era`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the eras are {}", Eras::ALL.listed("and"))]
pub struct UnknownEra;

impl FromStr for Era {
    type Err = UnknownEra;

    fn from_str(text: &str) -> Result<Self, UnknownEra> {
        let is_named = |era: &Self| {
            era.name().eq_ignore_ascii_case(text.trim())
                || Self::minor_of(text).is_some_and(|minor| minor <= era.minor())
        };
        Self::ALL.into_iter().find(is_named).ok_or(UnknownEra)
    }
}

/// A set of eras, which the tables can build as a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Eras(EnumSet<Era>);

impl Eras {
    pub const ALL: Self = Self(EnumSet::all());

    pub const fn only(era: Era) -> Self {
        Self(enum_set_union!(era))
    }

    pub const fn between(first: Era, last: Era) -> Self {
        if first as usize >= last as usize {
            return Self::only(last);
        }
        Self::only(first).and(Self::between(Era::ALL[first as usize + 1], last))
    }

    pub const fn since(first: Era) -> Self {
        Self::between(first, Era::LATEST)
    }

    pub const fn until(last: Era) -> Self {
        Self::between(Era::V0_8, last)
    }

    pub const fn and(self, Self(others): Self) -> Self {
        let own = self.0;
        Self(enum_set_union!(own, others))
    }

    /// The eras that are in both sets.
    pub fn within(self, Self(others): Self) -> Self {
        Self(self.0 & others)
    }

    pub const fn without(self, era: Era) -> Self {
        let own = self.0;
        Self(enum_set_difference!(own, era))
    }

    pub fn contains(self, era: Era) -> bool {
        self.0.contains(era)
    }

    /// Oldest first.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Era> {
        self.0.iter()
    }

    /// The names as they are typed on the command line, such as "0.8, naikari or 0.9" for the `conjunction` "or".
    pub fn listed(self, conjunction: &str) -> String {
        let mut names: Vec<String> = self.iter().map(|era| era.name().to_lowercase()).collect();
        let last = names.pop().unwrap_or_default();
        format!("{} {conjunction} {last}", names.join(", "))
    }
}

/// Short names for the sets of eras that the schema and the table of stats use. Naikari lies between 0.8 and 0.9.
pub(super) mod spans {
    use super::{Era::*, Eras};

    pub const ALL: Eras = Eras::ALL;
    pub const NAEV: Eras = ALL.without(Naikari);
    pub const NAIKARI: Eras = Eras::only(Naikari);
    pub const ONLY_8: Eras = Eras::only(V0_8);
    pub const AFTER_8: Eras = Eras::since(Naikari);
    pub const AFTER_8_TO_13: Eras = Eras::between(Naikari, V0_13);
    pub const IN_9_AND_10: Eras = Eras::between(V0_9, V0_10);
    pub const TO_9: Eras = Eras::until(V0_9);
    pub const TO_10: Eras = Eras::until(V0_10);
    pub const TO_11: Eras = Eras::until(V0_11);
    pub const TO_12: Eras = Eras::until(V0_12);
    pub const TO_13: Eras = Eras::until(V0_13);
    pub const FROM_9: Eras = Eras::since(V0_9);
    pub const FROM_10: Eras = Eras::since(V0_10);
    pub const FROM_11: Eras = Eras::since(V0_11);
    pub const FROM_12: Eras = Eras::since(V0_12);
    pub const FROM_13: Eras = Eras::since(V0_13);
    pub const FROM_14: Eras = Eras::since(V0_14);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eras_parse_from_any_release_number_and_from_their_own_names() {
        assert_eq!("0.8.2+dev".parse(), Ok(Era::V0_8));
        assert_eq!("0.10".parse(), Ok(Era::V0_10));
        assert_eq!("0.99".parse::<Era>(), Err(UnknownEra));
        assert_eq!(Eras::until(Era::V0_9).listed("or"), "0.8, naikari or 0.9");
        for era in Era::ALL {
            assert_eq!(era.to_string().parse(), Ok(era));
        }
    }
}
