//! The kinds of file, besides data files, that define or use names.

use crate::data::{naev::universe, prelude::*};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Chart {
    Lists,
    Places,
    Systems,
    Unidiffs,
    Commodities,
    Spfx,
    Fleets,
    Start,
    Scripts,
    /// A marker in a model names a trail.
    Models,
}

impl Chart {
    #[rustfmt::skip]
    pub const ALL: [Self; 10] = [
        Self::Lists, Self::Places, Self::Systems, Self::Unidiffs, Self::Commodities, Self::Spfx, Self::Fleets,
        Self::Start, Self::Scripts, Self::Models,
    ];

    /// Whether the file at `path` is game data, or of any chart that is text.
    pub fn may_hold_names(path: &str) -> bool {
        DataFile::is_data(path) || Self::of(path).is_some_and(|chart| chart != Self::Models)
    }

    /// How the paths of its files start.
    pub(super) fn starts(self) -> &'static [&'static str] {
        match self {
            Self::Lists => &["tech.xml", "tech/"],
            Self::Places => &["assets/", "spob/"],
            Self::Systems => &["ssys/"],
            Self::Unidiffs => &["unidiff/"],
            Self::Commodities => &["commodity.xml", "commodities/"],
            Self::Spfx => &["spfx.xml", "spfx/"],
            Self::Fleets => &["fleet.xml"],
            Self::Start => &["start.xml", "start.toml"],
            Self::Scripts => &[""],
            Self::Models => &["gfx/"],
        }
    }

    fn holds(self, path: &str) -> bool {
        let ending = match self {
            Self::Scripts => ".lua",
            Self::Models => ".gltf",
            Self::Start => "",
            _ => ".xml",
        };
        path.ends_with(ending) && self.starts().iter().any(|start| path.starts_with(start))
    }

    pub fn of(path: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|chart| chart.holds(path))
    }

    pub fn paths(self, layers: &Layers) -> Vec<&str> {
        self.starts().iter().flat_map(|start| layers.list(start)).filter(|path| self.holds(path)).collect()
    }

    /// The schema's row for one entry of an XML chart, and the kind of thing that such an entry defines.
    pub(super) fn entry(self) -> Option<(&'static Field, Option<Referent>)> {
        Some(match self {
            Self::Lists => (&universe::LIST, Some(Referent::List)),
            Self::Places => (&universe::SPOB, Some(Referent::Spob)),
            Self::Systems => (&universe::SYSTEM, Some(Referent::System)),
            Self::Unidiffs => (&universe::UNIDIFF, Some(Referent::Unidiff)),
            Self::Commodities => (&universe::COMMODITY, Some(Referent::Commodity)),
            Self::Spfx => (&universe::SPFX, Some(Referent::Spfx)),
            Self::Fleets => (&universe::FLEET, None),
            Self::Start => (&universe::START, None),
            Self::Scripts | Self::Models => return None,
        })
    }

    pub(super) fn defining(referent: Referent) -> Option<Self> {
        Self::ALL.into_iter().find(|chart| chart.entry().is_some_and(|(_, kind)| kind == Some(referent)))
    }
}
