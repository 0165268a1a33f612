//! Notes a ship's figures that are far from those of other ships in its class.

use super::Report;
use crate::tools::prelude::*;

/// Each figure, and the factor from its class's median at which it is worth a note.
const FIGURES: [(Hull, f64); 3] = [(Hull::Price, 6.0), (Hull::Mass, 5.0), (Hull::TimeMod, 1.9)];
/// A class needs this many ships before one wrong value cannot be its median.
const QUORUM: usize = 3;
/// A class needs this many ships for its median to replace the built-in figure.
const STRONG_QUORUM: usize = 5;
/// A `time_mod` outside its class's range is worth a note once it is this factor from their median.
const TIME_STEP: f64 = 1.12;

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

/// The ships of each class.
pub(super) struct Peers<'a>(HashMap<&'a str, Vec<&'a Ship>>);

impl<'a> Peers<'a> {
    pub fn of(catalogue: &'a Catalogue) -> Self {
        let mut classes: HashMap<&str, Vec<&Ship>> = HashMap::new();
        for ship in catalogue.ships().filter(|ship| !ship.is_moored()) {
            classes.entry(ship.class()).or_default().push(ship);
        }
        Self(classes)
    }

    /// The positive values of `number` among the ships of `class` that count, from the least.
    fn values(&self, class: &str, number: Hull, counts: impl Fn(&Ship) -> bool) -> Vec<f64> {
        let ships = self.0.get(class).into_iter().flatten().filter(|ship| counts(ship));
        let mut values: Vec<f64> = ships.map(|ship| ship.number(number)).filter(|value| *value > 0.0).collect();
        values.sort_by(f64::total_cmp);
        values
    }
}

pub(super) fn check(report: &mut Report, ship: &Ship, peers: &Peers) {
    if ship.is_moored() {
        return;
    }
    let class = ship.class();
    let has_own_scale =
        report.catalogue.layers.iter().filter_map(Layer::manifest).any(|manifest| manifest.total_conversion);
    for (index, (number, tolerance)) in FIGURES.into_iter().enumerate() {
        let Some(given) = ship.numbers.get(&number).filter(|given| given.value > 0.0 && ship.owns(&given.at)) else {
            continue;
        };
        if report.findings.iter().any(|finding| finding.at.span == given.at.span && finding.is_error()) {
            continue;
        }
        let values = peers.values(class, number, |_| true);
        let typical =
            typical(given.value, &values, usual(class).filter(|_| !has_own_scale).map(|usual| usual[index]), tolerance);
        report.findings.extend(match typical.filter(|typical| factor(given.value, *typical) >= tolerance) {
            Some(typical) => Some(far_from(class, number, given, typical)),
            None if number == Hull::TimeMod => odd_time_mod(ship, given, peers),
            None => None,
        });
    }
}

/// How many times the smaller of the two the larger is.
fn factor(a: f64, b: f64) -> f64 {
    a.max(b) / a.min(b)
}

/// The figure to compare `given` with: the median of its class's `values`, or the built-in figure.
fn typical(given: f64, values: &[f64], built_in: Option<f64>, tolerance: f64) -> Option<f64> {
    let median = |quorum| (values.len() >= quorum).then(|| values[values.len() / 2]);
    let Some(built_in) = built_in else { return median(QUORUM) };
    Some(match median(STRONG_QUORUM) {
        // The class is full of oddities, such as buoys, or the data has a scale of its own. Either figure will do.
        Some(median) if factor(median, built_in) >= tolerance && factor(given, built_in) < tolerance => built_in,
        median => median.unwrap_or(built_in),
    })
}

fn far_from(class: &str, number: Hull, given: &At<f64>, typical: f64) -> Diagnostic {
    let message =
        format!("`{}` is {}, where a typical {class} has {}", number.name(), given.value, rounded(typical, 2));
    let zeros = (given.value / typical).log10().round();
    let advice = (1.0..=3.0)
        .contains(&zeros.abs())
        .then(|| format!("did you mean `{}`?", rounded(given.value / 10f64.powf(zeros), 3)));
    Diagnostic::new(Code::Balance, &given.at, message).help_if_any(advice)
}

/// A game gives each class one or two values of `time_mod`, so a small step outside them already stands out.
fn odd_time_mod(ship: &Ship, given: &At<f64>, peers: &Peers) -> Option<Diagnostic> {
    let class = ship.class();
    let height = |ship: &Ship| ship.name.at.origin().layer_index;
    // Lower layers set the standard if they have enough ships, so that a mistake repeated in a plugin does not become
    // the norm.
    let beneath = peers.values(class, Hull::TimeMod, |peer| height(peer) < height(ship));
    let beside = peers.values(class, Hull::TimeMod, |peer| *peer.name != *ship.name);
    let others = [beneath, beside].into_iter().find(|values| values.len() + 1 >= STRONG_QUORUM)?;
    let median = others[others.len() / 2];
    if (others[0]..=others[others.len() - 1]).contains(&given.value) || factor(given.value, median) < TIME_STEP {
        return None;
    }
    let mut groups: Vec<&[f64]> = others.chunk_by(|a, b| a == b).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let shown: Vec<String> = groups.iter().take(4).map(|group| format!("{} ({})", group[0], group.len())).collect();
    let message =
        format!("`time_mod` is {}, where other ships of class {class} have {}", given.value, shown.join(" or "));
    Some(Diagnostic::new(Code::Balance, &given.at, message).help(format!("did you mean `{}`?", groups[0][0])))
}
