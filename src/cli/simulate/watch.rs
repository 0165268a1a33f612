//! The columns of `simulate`'s trace, and how each is read from the flight.

use super::error::CaseError;
use crate::{
    cli::prelude::*,
    engine::sim::{Energy, Health, TestFlight},
    model::fitting::State,
};

#[derive(Clone, Copy)]
pub(super) enum Column {
    Time,
    Distance,
    Of(fn(&TestFlight) -> f64),
    Figure(Figure),
    Stat(Stat),
    Progress(Place),
}

impl Column {
    /// The columns that a trace has without being asked. The last two are only for cases in which health can change.
    pub const USUAL: [(&str, Self); 12] = [
        ("t", Self::Time),
        ("x", Self::Of(|flight| flight.get::<Motion>().position.x)),
        ("y", Self::Of(|flight| flight.get::<Motion>().position.y)),
        ("vx", Self::Of(|flight| flight.get::<Motion>().velocity.x)),
        ("vy", Self::Of(|flight| flight.get::<Motion>().velocity.y)),
        ("heading", Self::Of(|flight| flight.get::<Motion>().heading.to_degrees())),
        ("distance", Self::Distance),
        ("energy", Self::Of(|flight| flight.get::<Energy>().level)),
        ("weapon_heat", Self::Of(|flight| flight.guns().map(|armed| armed.heat.gauge()).fold(0.0, f64::max))),
        ("hull_temp", Self::Of(TestFlight::hull_temperature)),
        ("armour", Self::Of(|flight| flight.get::<Health>().armour())),
        ("shield", Self::Of(|flight| flight.get::<Health>().shield())),
    ];

    /// The column that a name in `watch` asks for.
    pub fn watched(name: &str, fitted: Option<&Fitted>) -> Result<Self, CaseError> {
        let fitted = fitted.ok_or(CaseError::WatchOnVehicle)?;
        let (kind, wanted) = name.split_once('.').unwrap_or(("", name));
        let known: Vec<(&str, Self)> = match kind {
            "stats" => Figure::all().map(|figure| (figure.key(), Self::Figure(figure))).collect(),
            "shipstat" => Stat::spellings().iter().filter_map(|one| Some((one.name, Self::Stat(one.stat?)))).collect(),
            "progress" => fitted.places().map(|(place, one)| (one.name.as_str(), Self::Progress(place))).collect(),
            _ => Vec::new(),
        };
        let is_wanted = |name: &str| name == wanted || (kind == "progress" && name.eq_ignore_ascii_case(wanted));
        known.iter().find(|(name, _)| is_wanted(name)).map(|(_, column)| *column).ok_or_else(|| {
            let advice = did_you_mean(wanted, known.iter().map(|(name, _)| *name));
            let forms = "use stats.FIGURE, shipstat.STAT, or progress.OUTFIT of an outfit that is fitted";
            CaseError::Unwatchable { name: name.to_owned(), advice: advice.unwrap_or(forms.to_owned()) }
        })
    }

    pub fn read(self, flight: &TestFlight, time: f64, distance: f64) -> f64 {
        match (self, flight.ship()) {
            (Self::Time, _) => time,
            (Self::Distance, _) => distance,
            (Self::Of(read), _) => read(flight),
            (Self::Figure(figure), Some(ship)) => ship.in_force[figure],
            (Self::Stat(stat), Some(ship)) if stat.is_relative() => 100.0 * (ship.in_force.modifiers[stat] - 1.0),
            (Self::Stat(stat), Some(ship)) => ship.in_force.modifiers[stat],
            (Self::Progress(place), Some(ship)) if ship.current.tuning.state(place) != State::Off => {
                flight.instances().iter().find(|one| one.place == place).map_or(0.0, |one| one.progress)
            }
            _ => 0.0,
        }
    }
}
