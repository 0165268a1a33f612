//! How each class of ship fights. The shares and masses are those of the game's pilots, in `tests/oracle/duels.md`.

/// Distances are shares of the range of the ship's guns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Doctrine {
    /// It opens fire within this.
    pub fires_within: f64,
    /// Within this it points its guns, and beyond it steers to meet the enemy.
    pub aims_within: f64,
    /// Within this it stops closing. A ship that makes passes never does.
    pub coasts_within: Option<f64>,
}

impl Doctrine {
    /// Closes, and turns to keep its guns on the enemy.
    const DOGFIGHT: Self = Self { fires_within: 0.8, aims_within: 0.8, coasts_within: Some(0.4) };
    /// Fires as it flies through, and swings round for another run.
    const PASSES: Self = Self { fires_within: 0.75, aims_within: 0.75, coasts_within: None };
    /// Holds its course, and lets its turrets do the work.
    const LINE: Self = Self { fires_within: 1.0, aims_within: 0.3, coasts_within: Some(0.3) };
    /// What is not built to fight keeps half its range.
    const WARY: Self = Self { fires_within: 1.0, aims_within: 1.0, coasts_within: Some(0.5) };

    /// For a ship of this `class`, against an enemy of so many `tonnes`.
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
