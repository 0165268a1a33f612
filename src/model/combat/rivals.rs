//! The ships against which a design is judged.

use crate::model::prelude::*;

/// The most ships of a class that are listed, and the number that are taken by price or by points.
const MOST_OF_A_CLASS: usize = 24;
const NEAREST: usize = 8;

/// What makes another ship a rival.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Likeness {
    Class,
    Price,
    Points,
}

pub(crate) struct Rivals {
    pub ships: Vec<String>,
    /// A sentence that says which they are.
    pub description: String,
}

impl Likeness {
    pub const ALL: [Self; 3] = [Self::Class, Self::Price, Self::Points];

    /// The figure of `ship` that is compared, if it has one. A price is that of the hull with its stock outfits.
    fn measure(self, catalogue: &Catalogue, ship: &Ship) -> Option<f64> {
        let figure = match self {
            Self::Points => ship.number(Hull::Points),
            Self::Class | Self::Price => catalogue.definitions.stock_price(ship),
        };
        Some(figure).filter(|figure| *figure > 0.0)
    }

    /// What is alike in `ship`, in a word or two.
    pub fn of(self, catalogue: &Catalogue, ship: &Ship) -> String {
        match (self, self.measure(catalogue, ship)) {
            (Self::Class, _) => ship.class().to_owned(),
            (Self::Price, price) => Figure::PriceStock.quantity().at(price.unwrap_or(0.0)).with_unit(),
            (Self::Points, points) => format!("{} points", rounded(points.unwrap_or(0.0), 1)),
        }
    }

    /// The rivals of `ship`. If none is alike in this way, they are those that are nearest in price.
    pub fn rivals(self, catalogue: &Catalogue, ship: &Ship) -> Rivals {
        let others = catalogue.ships().filter(|other| *other.name != *ship.name && !other.slots.is_empty());
        let own = self.measure(catalogue, ship);
        // Twice as much is as far off as half as much.
        let gap = |other: &Ship| Some((self.measure(catalogue, other)? / own?).ln().abs());
        let mut alike: Vec<_> = match self {
            Self::Class => others.filter(|other| other.class() == ship.class()).collect(),
            Self::Price if own.is_none() => others.collect(),
            Self::Price | Self::Points => others.filter(|other| gap(other).is_some()).collect(),
        };
        let count = alike.len();
        alike.sort_by(|a, b| gap(a).unwrap_or(f64::INFINITY).total_cmp(&gap(b).unwrap_or(f64::INFINITY)));
        alike.truncate(if self == Self::Class { MOST_OF_A_CLASS } else { NEAREST });
        let (some, like) = (counted(alike.len(), "other ship"), self.of(catalogue, ship));
        let description = match self {
            Self::Class | Self::Points if count == 0 => {
                let Rivals { ships, description } = Self::Price.rivals(catalogue, ship);
                let why =
                    if self == Self::Class { "No other ship is of its class" } else { "It has no rival in points" };
                return Rivals { ships, description: format!("{why}. {description}") };
            }
            Self::Class if count > alike.len() => {
                format!("{some} of the {count} in the class {like}, nearest in price.")
            }
            Self::Class => format!("The {some} in the class {like}."),
            Self::Price if own.is_none() => format!("It has no price, so these are simply {some}."),
            Self::Price | Self::Points => format!("The {some} nearest to its {like}."),
        };
        Rivals { ships: alike.iter().map(|other| other.name.value.clone()).collect(), description }
    }
}
