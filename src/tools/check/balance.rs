//! Figures far from those of other ships in the same class.

use std::collections::HashMap;

use super::Report;
use crate::{
    base::diagnostic::{Code, Diagnostic, rounded},
    data::{
        catalogue::Catalogue,
        naev::{Hull, Ship},
    },
};

/// Each figure, and the factor from its class's median at which it is worth a note.
const FIGURES: [(Hull, f64); 3] = [(Hull::Price, 6.0), (Hull::Mass, 5.0), (Hull::TimeMod, 1.9)];
/// A class needs this many ships for its median to resist one slip.
const QUORUM: usize = 3;

/// The price, mass and `time_mod` usual for a class, in round figures, for data with too few ships to say.
fn usual(class: &str) -> Option<[f64; 3]> {
    Some(match class {
        "Yacht" | "Scout" | "Interceptor" => [150e3, 50.0, 1.0],
        "Luxury Yacht" | "Courier" | "Fighter" | "Bomber" => [400e3, 100.0, 1.0],
        "Corvette" => [900e3, 250.0, 1.25],
        "Freighter" | "Armoured Transport" | "Destroyer" => [1.2e6, 600.0, 1.35],
        "Cruiser" | "Bulk Freighter" => [4e6, 2500.0, 1.6],
        "Battleship" | "Carrier" => [7e6, 4000.0, 1.6],
        _ => return None,
    })
}

/// The median of each figure in each class that has enough ships.
pub(super) struct Peers<'a>(HashMap<(&'a str, usize), f64>);

impl<'a> Peers<'a> {
    pub fn of(catalogue: &'a Catalogue) -> Self {
        let mut values: HashMap<(&str, usize), Vec<f64>> = HashMap::new();
        for ship in catalogue.ships() {
            for (index, (number, _)) in
                FIGURES.into_iter().enumerate().filter(|(_, (number, _))| ship.number(*number) > 0.0)
            {
                values.entry((ship.class(), index)).or_default().push(ship.number(number));
            }
        }
        let median = |(key, mut values): (_, Vec<f64>)| {
            values.sort_by(f64::total_cmp);
            (values.len() >= QUORUM).then(|| (key, values[values.len() / 2]))
        };
        Self(values.into_iter().filter_map(median).collect())
    }
}

pub(super) fn check(report: &mut Report, ship: &Ship, peers: &Peers) {
    let class = ship.class();
    for (index, (number, tolerance)) in FIGURES.into_iter().enumerate() {
        let given = ship.numbers.get(&number).filter(|given| given.value > 0.0 && ship.owns(&given.at));
        let typical = peers.0.get(&(class, index)).copied().or_else(|| Some(usual(class)?[index]));
        let (Some(given), Some(typical)) = (given, typical) else { continue };
        let ratio = given.value / typical;
        let is_reported = report.findings.iter().any(|finding| finding.at.span == given.at.span && finding.is_error());
        if ratio.max(ratio.recip()) >= tolerance && !is_reported {
            let message =
                format!("`{}` is {}, where a typical {class} has {}", number.name(), given.value, rounded(typical, 2));
            let zeros = ratio.log10().round();
            let advice = (1.0..=3.0)
                .contains(&zeros.abs())
                .then(|| format!("did you mean `{}`?", rounded(given.value / 10f64.powf(zeros), 3)));
            report.add(Diagnostic::new(Code::Balance, &given.at, message).help(advice));
        }
    }
}
