//! The numbers that flight and combat run on, which ships and vehicles both have.

use crate::model::{
    flight::{Defences, Presence},
    prelude::*,
};

/// A craft's figures in the form that flight and combat use. Units are those of the [`Figure`]s of the same names.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Performance {
    pub mass: f64,
    pub thrust: f64,
    pub turn: f64,
    pub speed: f64,
    /// It is infinite where there is no drag.
    pub top_speed: f64,
    pub time_mod: f64,
    /// The seconds that pass for this craft in each second of the world.
    pub time_rate: f64,
    pub energy: f64,
    pub defences: Defences,
    pub presence: Presence,
}

#[cfg(feature = "engine")]
impl Performance {
    /// The fastest that autopilots fly and gauges show: the top speed, or `speed` if there is none.
    pub fn cruising_speed(&self) -> f64 {
        if self.top_speed.is_finite() { self.top_speed } else { self.speed }
    }
}

impl From<&Figures> for Performance {
    fn from(figures: &Figures) -> Self {
        let stats = &figures.modifiers;
        Self {
            mass: figures[Figure::Mass],
            thrust: figures[Figure::Thrust],
            turn: figures[Figure::Turn],
            speed: figures[Figure::Speed],
            top_speed: figures[Figure::SpeedMax],
            time_mod: figures[Figure::TimeMod],
            time_rate: stats[Stat::TimeSpeedup].clamp(*limits::OWN_TIME_RATE.start(), *limits::OWN_TIME_RATE.end()),
            energy: figures[Figure::Energy].max(0.0),
            defences: Defences {
                shield: figures[Figure::Shield],
                shield_regen: figures[Figure::ShieldRegen],
                armour: figures[Figure::Armour],
                armour_regen: figures[Figure::ArmourRegen],
                absorb: figures[Figure::Absorb],
                shield_downtime: stats[Stat::ShielddownMod],
                stress_dissipation: stats[Stat::StressDissipation],
                damage_taken: stats[Stat::DamageTaken],
                dynamos: [Stat::ShieldDynamo, Stat::ArmourDynamo, Stat::AbsorbDynamo]
                    .map(|stat| (stats[stat] / 100.0).clamp(0.0, 1.0)),
                is_invincible: stats[Stat::Invincible] > 0.0,
                rules: figures.rules,
            },
            presence: Presence::of(figures),
        }
    }
}
