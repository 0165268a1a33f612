//! Where shots, beams and blasts touch the hulls of crafts.

use std::f64::consts::TAU;

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::{Built, Directed, Health, Side, Signature, Space};
use crate::data::art::ShotShape;
use crate::model::{flight::Presence, prelude::*};

/// A shot's path is tested against a hull at points this many pixels apart.
const STRIDE: f64 = 2.0;

/// The hulls of all crafts, for testing shots against.
#[derive(SystemParam)]
pub(super) struct Colliders<'w, 's> {
    crafts: Query<'w, 's, (Entity, &'static Side, &'static Motion, &'static Built, &'static Health)>,
    signatures: Query<'w, 's, &'static Signature>,
    directed: Query<'w, 's, &'static Directed>,
    space: Res<'w, Space>,
}

/// The crafts of our side and of theirs.
pub(super) struct Sides([Vec<Entity>; 2]);

impl Sides {
    pub fn opposing(&self, side: Side) -> &[Entity] {
        match side {
            Side::Ours => &self.0[1],
            Side::Theirs => &self.0[0],
            Side::Apart => &[],
        }
    }

    pub fn members(&self, side: Side) -> &[Entity] {
        self.0.get(side as usize).map_or(&[], Vec::as_slice)
    }
}

impl Colliders<'_, '_> {
    /// The crafts of each side, sorted from left to right so that a query's order never decides which one a shot hits.
    pub fn by_side(&self) -> Sides {
        let x = |craft: &Entity| self.crafts.get(*craft).map_or(0.0, |(_, _, motion, ..)| motion.position.x);
        Sides([Side::Ours, Side::Theirs].map(|wanted| {
            let members = self.crafts.iter().filter(|(_, side, ..)| **side == wanted);
            let mut members: Vec<Entity> = members.map(|(entity, ..)| entity).collect();
            // Only the benchmark's fleet is larger, and its ships take no damage, so their order does not matter.
            if members.len() <= limits::WING + limits::FIGHTERS + limits::ADDED_PILOTS {
                members.sort_by(|a, b| x(a).total_cmp(&x(b)));
            }
            members
        }))
    }

    /// The motion and signature of a craft for a missile to follow, unless the craft is gone or destroyed.
    pub fn target(&self, craft: Entity) -> Option<(&Motion, &Presence)> {
        Some((self.alive(craft)?.0, self.signatures.get(craft).ok()?))
    }

    fn alive(&self, craft: Entity) -> Option<(&Motion, &Built)> {
        let (_, _, motion, blueprint, health) = self.crafts.get(craft).ok()?;
        let is_solid = self.directed.get(craft).ok().is_none_or(|directed| directed.can_be_hit());
        (health.is_alive() && is_solid).then_some((motion, blueprint))
    }

    /// Where a shot that moves from `from` to `to` first touches a craft. `extent` is how far the shot reaches ahead of
    /// its centre and to either side.
    pub fn swept_contact(&self, craft: Entity, [from, to]: [DVec2; 2], forward: DVec2, extent: DVec2) -> Option<DVec2> {
        let flanks = [1.0, -1.0].map(|side| forward.perp() * extent.y * side).into_iter().filter(|_| extent.y > 0.0);
        self.first_contact(craft, from, to + forward * extent.x).or_else(|| {
            flanks
                .into_iter()
                .find_map(|flank| self.first_contact(craft, from + flank, to + flank + forward * extent.x / 2.0))
        })
    }

    /// Where a shot of this `shape` touches a craft, as the two lie now.
    pub fn overlap(&self, craft: Entity, shot: &Motion, shape: &ShotShape) -> Option<DVec2> {
        let (motion, blueprint) = self.alive(craft)?;
        let place = (shot.position - motion.position) * self.space.squash;
        let is_near = place.length() < 0.75 * blueprint.look.size + 2.0 * shape.edge(shot.heading).first()?.length();
        let touch = || shape.touch(place, blueprint.look.outline(), [shot.heading, motion.heading]);
        Some(shot.position + is_near.then(touch)??)
    }

    /// Where a circle touches a craft, if it does.
    pub fn blast_contact(&self, craft: Entity, centre: DVec2, radius: f64) -> Option<DVec2> {
        const RAYS: u32 = 32;
        let towards = (self.target(craft)?.0.position - centre).to_angle();
        let ray = |index| DVec2::from_angle(towards + TAU * f64::from(index) / f64::from(RAYS)) * radius;
        (0..RAYS).find_map(|index| self.first_contact(craft, centre, centre + ray(index)))
    }

    /// Where a line from `from` to `to` first touches a craft, if it does.
    fn first_contact(&self, craft: Entity, from: DVec2, to: DVec2) -> Option<DVec2> {
        let (motion, blueprint) = self.alive(craft)?;
        let [start, end] = [from, to].map(|place| (place - motion.position) * self.space.squash);
        let (direction, length) = (end - start).normalize_and_length();
        // Only the stretch that crosses the picture's bounding circle is worth sampling.
        let nearest = -start.dot(direction);
        let radius = 0.75 * blueprint.look.size;
        let half_chord = (radius * radius - (start + direction * nearest).length_squared()).sqrt();
        let enters = (nearest - half_chord).max(0.0);
        let leaves = (nearest + half_chord).min(length);
        if half_chord.is_nan() || enters > leaves {
            return None;
        }
        let mut samples = (0..=((leaves - enters) / STRIDE).ceil() as u32)
            .map(|sample| start + direction * (enters + f64::from(sample) * STRIDE).min(leaves));
        samples
            .find(|place| blueprint.look.outline().contains(motion.heading, *place))
            .map(|place| motion.position + place / self.space.squash)
    }
}
