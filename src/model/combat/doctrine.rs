//! The tactics of each class of ship. The distances and masses are the game's, as `tests/oracle/duels.md` lists them.

/// The distances at which a pilot changes what it does, as fractions of the mean range of its guns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Doctrine {
    /// The pilot opens fire within this distance.
    pub fires_within: f64,
    /// Within this distance the pilot aims its guns. Beyond it, the pilot steers to intercept the enemy.
    pub aims_within: f64,
    /// Within this distance the pilot stops thrusting. It is `None` for a ship that makes passes.
    pub coasts_within: Option<f64>,
}

impl Doctrine {
    /// Closes, and turns to keep its guns on the enemy.
    const DOGFIGHT: Self = Self { fires_within: 0.8, aims_within: 0.8, coasts_within: Some(0.4) };
    /// Fires as it flies through, and swings round for another run.
    const PASSES: Self = Self { fires_within: 0.75, aims_within: 0.75, coasts_within: None };
    /// Holds its course, and lets its turrets do the work.
    const LINE: Self = Self { fires_within: 1.0, aims_within: 0.3, coasts_within: Some(0.3) };
    /// For classes that are not warships: keeps the enemy at half its gun range.
    const WARY: Self = Self { fires_within: 1.0, aims_within: 1.0, coasts_within: Some(0.5) };

    /// The tactics of a ship of this `class` against an enemy whose mass is `tonnes`.
    pub fn of(class: &str, tonnes: f64) -> Self {
        match class {
            "Fighter" | "Light Fighter" | "Interceptor" | "Drone" if tonnes < 200.0 => Self::DOGFIGHT,
            "Corvette" if tonnes < 500.0 => Self::DOGFIGHT,
            "Fighter" | "Light Fighter" | "Interceptor" | "Drone" | "Corvette" | "Bomber" => Self::PASSES,
            "Destroyer" | "Cruiser" | "Battleship" | "Carrier" => Self::LINE,
            _ => Self::WARY,
        }
    }
}
