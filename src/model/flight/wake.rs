//! The particles of one engine trail or missile trail.

use std::collections::VecDeque;

use glam::DVec2;

use crate::data::naev::{Trail, TrailState};

/// A particle is left behind when the one before it has lost this fraction of its life, or after `LONGEST_GAP` seconds.
const SPACING: f64 = 0.05;
const LONGEST_GAP: f64 = 0.08;
const MOST_PARTICLES: usize = 128;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Particle {
    pub position: DVec2,
    /// The particle's velocity when it is new. It slows as it ages.
    pub drift: DVec2,
    /// Falls from 1 to 0.
    pub life: f64,
    pub state: TrailState,
    /// How far the emitter had travelled when the particle left it. This keeps a pattern from sliding along the trail.
    pub along: f64,
}

/// A trail's particles, newest first. The newest one moves with the emitter.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wake {
    particles: VecDeque<Particle>,
    /// The seconds since the first particle.
    pub age: f64,
    /// A number of its own, by which a shader can tell it from other trails.
    pub seed: u64,
}

impl Wake {
    pub fn particles(&self) -> impl ExactSizeIterator<Item = &Particle> {
        self.particles.iter()
    }

    /// The particles to draw. Any that a faster one has overtaken is left out, since it would fold the ribbon back.
    pub fn unfolded(&self) -> Vec<&Particle> {
        let mut kept: Vec<&Particle> = Vec::with_capacity(self.particles.len());
        for particle in &self.particles {
            let is_overtaken = matches!(kept[..], [.., before, last] if last.state == TrailState::Afterburn
                && last.drift.length_squared() > particle.drift.length_squared()
                && (particle.position - last.position).dot(last.position - before.position) < 0.0);
            if !is_overtaken {
                kept.push(particle);
            }
        }
        kept
    }

    /// Whether the trail has any length. It has none when the ship has been at rest for a while.
    pub fn is_spread(&self) -> bool {
        let ends = self.particles.front().zip(self.particles.back());
        ends.is_some_and(|(newest, oldest)| newest.position.distance(oldest.position) > 0.5)
    }

    pub fn age(&mut self, trail: &Trail, dt: f64) {
        self.age += dt;
        let ageing = dt / trail.ttl.max(1e-3);
        for particle in &mut self.particles {
            particle.position += particle.drift * particle.life.max(0.0) * dt;
            particle.life -= ageing;
        }
        // One dead particle stays, so that the tail fades out rather than snapping short.
        let alive = self.particles.iter().take_while(|particle| particle.life > 0.0).count();
        self.particles.truncate((alive + 1).min(MOST_PARTICLES));
    }

    /// Ages the particles by `dt`, and emits at `position`. `exhaust` is the thrust, pointing astern.
    pub fn advance(&mut self, trail: &Trail, position: DVec2, exhaust: DVec2, state: TrailState, dt: f64) {
        let travelled =
            |last: &Particle| last.along + last.position.distance(position) + exhaust.length().min(60.0) * dt;
        let along = self.particles.front().map_or(0.0, travelled);
        self.age(trail, dt);
        if self.particles.is_empty() {
            self.seed = position.x.to_bits() ^ position.y.to_bits().rotate_left(32);
        }
        let drift = exhaust * trail.accel_mod + exhaust.normalize_or_zero() * trail.accel_base;
        let spacing = SPACING.min(LONGEST_GAP / trail.ttl) - 1e-9;
        if self.particles.get(1).is_some_and(|last_fixed| self.particles[0].life - last_fixed.life < spacing) {
            self.particles.pop_front();
        }
        self.particles.push_front(Particle { position, drift, life: 1.0, state, along });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::naev::TrailLook;

    #[test]
    fn a_trail_does_not_fold_back_when_an_afterburner_lights() {
        let mut trail = Trail::plain(2.0, 1.0, TrailLook::Plain, [1.0; 4]);
        trail.accel_mod = 1.0;
        let mut wake = Wake::default();
        for step in 0..120 {
            let (thrust, state) = if step < 100 { (100.0, TrailState::Glow) } else { (300.0, TrailState::Afterburn) };
            wake.advance(&trail, DVec2::X * f64::from(step), DVec2::NEG_X * thrust, state, 0.01);
        }
        let runs_astern = |particles: Vec<&Particle>| particles.is_sorted_by(|a, b| a.position.x > b.position.x);
        assert!(!runs_astern(wake.particles().collect()) && runs_astern(wake.unfolded()));
        assert_eq!(wake.unfolded().last().unwrap().state, TrailState::Glow);
    }

    #[test]
    fn a_trail_is_as_long_as_speed_times_ttl_with_about_twenty_particles() {
        let trail = Trail::plain(2.0, 1.0, TrailLook::Plain, [1.0; 4]);
        let mut wake = Wake::default();
        for step in 0..=500 {
            wake.advance(&trail, DVec2::X * f64::from(step), DVec2::ZERO, TrailState::Glow, 0.01);
        }
        let length = 500.0 - wake.particles().last().unwrap().position.x;
        assert!((100.0..=106.0).contains(&length), "{length}");
        assert!((18..=23).contains(&wake.particles().len()), "{}", wake.particles().len());
    }
}
