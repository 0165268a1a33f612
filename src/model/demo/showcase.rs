//! The demo that `record` flies when it is given none.

use std::f64::consts::TAU;

use glam::DVec2;

use super::{Behaviour, Demo, Scene, Target};
use crate::model::{flight::STEPS_PER_SECOND, prelude::*};

impl Demo {
    /// A demo of `ticks` steps in which the ship weaves after a copy of itself. Each mount fires alone, and then all
    /// fire.
    pub fn showcase(blueprint: &Blueprint, scene: Scene, ticks: u32) -> Self {
        let gap = blueprint.sparring_distance();
        let twin = Target { ship: scene.ship.clone(), behaviour: Behaviour::Leading, at: DVec2::X * gap, tick: 0 };
        let mut demo = Self::new(Scene { targets: vec![twin], bout: None, ..scene }, None);
        let seconds = f64::from(ticks) / f64::from(STEPS_PER_SECOND);
        // One swing to each side in a short clip, and one every eight seconds in a long one.
        let swings = (seconds / 8.0).round().max(1.0);
        let rudder = (1.1 * TAU * swings / seconds / blueprint.performance().turn.to_radians().max(1e-3)).min(0.8);
        let mounts = blueprint.mounts.len();
        for tick in 0..ticks {
            let share = f64::from(tick) / f64::from(ticks);
            let solo = ((share - 0.1) / 0.35 * mounts as f64).floor();
            let in_full = share >= 0.45;
            let controls = Controls {
                thrust: true,
                turn: (rudder * (TAU * swings * share).cos() * 100.0).round() / 100.0,
                mount: (solo >= 0.0 && (solo as usize) < mounts).then_some(solo as usize),
                primary: in_full,
                secondary: in_full,
                afterburn: (0.7..0.85).contains(&share),
                ..Controls::default()
            };
            demo.push(controls, None);
        }
        demo
    }
}
