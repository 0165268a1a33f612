//! The types that an outfit's `<specific>` can have, and sets of them.

use enumset::{EnumSet, EnumSetType, enum_set, enum_set_difference, enum_set_union};

#[derive(Debug, EnumSetType)]
#[rustfmt::skip]
enum Type {
    Bolt, TurretBolt, Beam, TurretBeam, Launcher, TurretLauncher, Bay, Modification,
    Afterburner, Ammo, Fighter, Map, LocalMap, Gui, Licence,
}

/// How each [`Type`] is written, in the same order.
#[rustfmt::skip]
pub(super) const TYPE_NAMES: [&str; 15] = [
    "bolt", "turret bolt", "beam", "turret beam", "launcher", "turret launcher", "fighter bay", "modification",
    "afterburner", "ammo", "fighter", "map", "localmap", "gui", "license",
];

/// A set of outfit types, which the tables can build as a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Types(EnumSet<Type>);

impl Types {
    pub const ALL: Self = Self(EnumSet::all());
    pub const BOLT: Self = Self(enum_set!(Type::Bolt | Type::TurretBolt));
    pub const BEAM: Self = Self(enum_set!(Type::Beam | Type::TurretBeam));
    pub const LAUNCHER: Self = Self(enum_set!(Type::Launcher | Type::TurretLauncher));
    pub const TURRET: Self = Self(enum_set!(Type::TurretBolt | Type::TurretBeam | Type::TurretLauncher));
    pub const BAY: Self = Self(enum_set!(Type::Bay));
    pub const MODIFICATION: Self = Self(enum_set!(Type::Modification));
    pub const AFTERBURNER: Self = Self(enum_set!(Type::Afterburner));
    pub const AMMO: Self = Self(enum_set!(Type::Ammo));
    pub const FIGHTER: Self = Self(enum_set!(Type::Fighter));
    pub const MAP: Self = Self(enum_set!(Type::Map));
    pub const LOCAL_MAP: Self = Self(enum_set!(Type::LocalMap));
    pub const GUI: Self = Self(enum_set!(Type::Gui));
    pub const LICENCE: Self = Self(enum_set!(Type::Licence));
    /// The types that only give knowledge or permission.
    pub const WEIGHTLESS: Self = Self::MAP.and(Self::LOCAL_MAP).and(Self::GUI).and(Self::LICENCE);
    /// The types that go in a slot.
    pub const FITTED: Self = Self::ALL.but(Self::WEIGHTLESS).but(Self::AMMO).but(Self::FIGHTER);

    /// The set of the one type called `name`, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let name = if name.eq_ignore_ascii_case("licence") { "license" } else { name };
        Self::ALL
            .0
            .iter()
            .find(|&kind| TYPE_NAMES[kind as usize].eq_ignore_ascii_case(name))
            .map(|kind| Self(kind.into()))
    }

    pub const fn and(self, Self(others): Self) -> Self {
        let own = self.0;
        Self(enum_set_union!(own, others))
    }

    pub const fn but(self, Self(others): Self) -> Self {
        let own = self.0;
        Self(enum_set_difference!(own, others))
    }

    /// Whether the two sets have a type in common.
    pub fn meets(self, others: Self) -> bool {
        !self.0.is_disjoint(others.0)
    }

    pub fn is_among(self, others: Self) -> bool {
        self.0.is_subset(others.0)
    }

    /// The names of the types. A turret is left out where its fixed form is named, since that name covers both.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let pairs = [Self::BOLT, Self::BEAM, Self::LAUNCHER].into_iter().filter(move |pair| pair.is_among(self));
        let named = pairs.fold(self.0, |named, pair| named - (pair.0 & Self::TURRET.0));
        named.iter().map(|kind| TYPE_NAMES[kind as usize])
    }
}
