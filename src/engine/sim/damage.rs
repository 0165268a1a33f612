//! What a shot hits, what that does, and wrecks that come back.

use std::{f64::consts::TAU, sync::Arc};

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::{
    Armed, Built, Effect, Energy, Health, Mass, Pilot, Previous, RangeStats, Side, Space, Step, StepLength,
    StepSystems, Tick, craft::Rated,
};
use crate::{
    data::naev::WeaponKind,
    model::{
        blueprint::Gun,
        demo::Behaviour,
        flight::{Blow, Motion, Presence},
    },
};

/// Seconds from an explosion until the ship is back.
const ABSENCE: f64 = 2.0;
/// A hull is sampled this many pixels apart along a shot's path.
const STRIDE: f64 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Hits>()
        .add_message::<SoundEvent>()
        .add_systems(Step, (take_hits, tend_wrecks).chain().in_set(StepSystems::Strike).after(super::beams::burn));
}

pub(super) struct Hit {
    pub victim: Entity,
    pub at: DVec2,
    pub gun: Arc<Gun>,
    pub blow: Blow,
    /// The shot's, through the world.
    pub velocity: DVec2,
}

/// The hits of this step.
#[derive(Resource, Default)]
pub(super) struct Hits(pub Vec<Hit>);

#[derive(Message)]
pub(crate) enum SoundEvent {
    Impact(Arc<Gun>, DVec2),
    Explosion(DVec2),
}

/// Every craft, as something to hit.
#[derive(SystemParam)]
pub(super) struct Colliders<'w, 's> {
    crafts: Query<'w, 's, (Entity, &'static Side, &'static Motion, &'static Built, &'static Health)>,
    ratings: Query<'w, 's, &'static Rated>,
    space: Res<'w, Space>,
}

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
    pub fn by_side(&self) -> Sides {
        Sides([Side::Ours, Side::Theirs].map(|wanted| {
            self.crafts.iter().filter(|(_, side, ..)| **side == wanted).map(|(entity, ..)| entity).collect()
        }))
    }

    /// What a missile sees of a craft, unless that is gone or a wreck.
    pub fn target(&self, craft: Entity) -> Option<(&Motion, &Presence)> {
        let (_, _, motion, ..) = self.crafts.get(craft).ok().filter(|(.., health)| health.is_alive())?;
        Some((motion, &self.ratings.get(craft).ok()?.presence))
    }

    /// Where something that moves along `path` first touches a craft. It reaches `extent` ahead and to either side.
    pub fn swept_contact(&self, craft: Entity, [from, to]: [DVec2; 2], forward: DVec2, extent: DVec2) -> Option<DVec2> {
        let flanks = [1.0, -1.0].map(|side| forward.perp() * extent.y * side).into_iter().filter(|_| extent.y > 0.0);
        self.first_contact(craft, from, to + forward * extent.x).or_else(|| {
            flanks
                .into_iter()
                .find_map(|flank| self.first_contact(craft, from + flank, to + flank + forward * extent.x / 2.0))
        })
    }

    /// The first of `points` from `at` that lies within a craft.
    pub fn overlap(&self, craft: Entity, at: DVec2, points: &[DVec2]) -> Option<DVec2> {
        let (_, _, motion, blueprint, _) = self.crafts.get(craft).ok().filter(|(.., health)| health.is_alive())?;
        let from_centre = (at - motion.position) * self.space.squash;
        let is_near = from_centre.length() < 0.75 * blueprint.look.size + 2.0 * points.first()?.length();
        let covers = |point: &&DVec2| blueprint.look.outline().contains(motion.heading, from_centre + **point);
        Some(at + is_near.then(|| points.iter().find(covers))??)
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
        let (_, _, motion, blueprint, _) = self.crafts.get(craft).ok().filter(|(.., health)| health.is_alive())?;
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

fn take_hits(
    mut commands: Commands,
    mut hits: ResMut<Hits>,
    mut victims: Query<(&mut Health, &Rated, &Pilot, &Side, &mut Motion, &Mass, &Built)>,
    mut sounds: MessageWriter<SoundEvent>,
    (mut range_stats, tick): (ResMut<RangeStats>, Res<Tick>),
) {
    for hit in hits.0.drain(..) {
        let Some((mut health, rated, pilot, side, mut motion, mass, blueprint)) =
            victims.get_mut(hit.victim).ok().filter(|(health, ..)| health.is_alive())
        else {
            continue;
        };
        let weapon = &hit.gun.weapon;
        let now = tick.seconds();
        if weapon.kind != WeaponKind::Beam || tick.0.is_multiple_of(5) {
            commands.spawn(Effect::impact(hit.at, motion.velocity, health.vitals.shield > 0.0, &hit.gun));
        }
        if matches!(pilot, Pilot::Drill { .. }) {
            continue;
        }
        let harm = health.vitals.hit(&hit.blow, &rated.defences, mass.0, *side == Side::Ours);
        motion.velocity += hit.velocity * harm.knockback.clamp(-1.0, 1.0);
        health.hits += 1;
        let first_hit = *health.first_hit.get_or_insert(now);
        if *side == Side::Theirs {
            range_stats.note_hit(now, harm.lost, hit.blow.physical + hit.blow.disable);
            range_stats.time_to_kill = if health.is_alive() { range_stats.time_to_kill } else { Some(now - first_hit) };
        }
        if !health.is_alive() {
            commands.spawn(Effect::explosion(&motion, blueprint.look.size, tick.0));
            sounds.write(SoundEvent::Explosion(motion.position));
        } else if weapon.kind != WeaponKind::Beam {
            sounds.write(SoundEvent::Impact(hit.gun, hit.at));
        }
    }
}

fn tend_wrecks(
    mut commands: Commands,
    mut crafts: Query<(Entity, &mut Health, &mut Energy, &mut Motion, &mut Previous, &Rated, &Pilot)>,
    mut bays: Query<&mut Armed>,
    dt: Res<StepLength>,
) {
    for (entity, mut health, mut energy, mut motion, mut previous, rated, pilot) in &mut crafts {
        if health.is_alive() {
            let vitals = health.vitals;
            health.first_hit =
                health.first_hit.filter(|_| vitals.shield < vitals.shield_max || vitals.armour < vitals.armour_max);
        } else if let Pilot::Escort { bay, .. } = pilot {
            if let Ok(mut bay) = bays.get_mut(*bay) {
                bay.aloft = bay.aloft.saturating_sub(1);
            }
            commands.entity(entity).despawn();
        } else if health.wrecked_for < ABSENCE {
            health.wrecked_for += dt.0;
        } else {
            *health = Health::whole(&rated.defences);
            energy.level = energy.max;
            if let Pilot::Target { behaviour: Behaviour::Still, home, .. } = pilot {
                motion.position = *home;
                motion.velocity = DVec2::ZERO;
                previous.0 = None;
            }
        }
    }
}
