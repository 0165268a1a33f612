//! The columns of a trace.

use crate::{
    base::diagnostic::{did_you_mean, quoted},
    data::naev::{Spelling, Stat},
    engine::sim::{Energy, Health, TestFlight},
    model::{
        fitting::{Figure, Fitted, Place, State},
        flight::Motion,
    },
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
    pub fn watched(name: &str, fitted: Option<&Fitted>) -> Result<Self, String> {
        let fitted = fitted.ok_or("a vehicle has nothing to `watch`")?;
        let (found, known): (_, Vec<&str>) = match name.split_once('.') {
            Some(("stats", key)) => (
                Figure::all().find(|figure| figure.key() == key).map(Self::Figure),
                Figure::all().map(Figure::key).collect(),
            ),
            Some(("shipstat", stat)) => {
                let known = Stat::spellings().iter().filter(|spelling| spelling.stat.is_some());
                (
                    Spelling::named(stat).and_then(|spelling| spelling.stat).map(Self::Stat),
                    known.map(|one| one.name).collect(),
                )
            }
            Some(("progress", outfit)) => {
                let place = fitted.places().find(|(_, fitted)| fitted.name.eq_ignore_ascii_case(outfit));
                (
                    place.map(|(place, _)| Self::Progress(place)),
                    fitted.places().map(|(_, one)| one.name.as_str()).collect(),
                )
            }
            _ => (None, Vec::new()),
        };
        found.ok_or_else(|| {
            let advice = did_you_mean(name.split_once('.').map_or(name, |(_, rest)| rest), known);
            let forms = "use stats.FIGURE, shipstat.STAT, or progress.OUTFIT of an outfit that is fitted";
            format!("{} cannot be watched; {}", quoted(name), advice.as_deref().unwrap_or(forms))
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
            (Self::Progress(place), Some(ship)) if ship.current.tuning.state(place) != State::Off => flight
                .instances()
                .iter()
                .find(|instance| instance.place == place)
                .map_or(0.0, |instance| instance.progress),
            _ => 0.0,
        }
    }
}
