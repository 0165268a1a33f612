//! What a shot hits, and what that does.

use std::{f64::consts::TAU, sync::Arc};

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::{
    Built, Effect, Energy, Health, Mass, Pilot, RangeStats, Referee, Scripted, Side, Space, Spacecraft, Step,
    StepLength, StepSystems, Tick, Unseen, craft::Rated, scripts::Cues,
};
use crate::{
    base::limits,
    data::naev::{Stat, WeaponKind},
    model::{
        blueprint::Gun,
        fitting::Place,
        flight::{Blow, Harm, Motion, Presence},
        script::{Cue, Hook, Impact},
    },
};

/// A hull is sampled this many pixels apart along a shot's path.
const STRIDE: f64 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Hits>()
        .add_message::<SoundEvent>()
        .init_resource::<Wounds>()
        .add_systems(Step, (smoulder, take_hits).chain().in_set(StepSystems::Strike).after(super::wrecks::blow_up))
        .add_systems(Step, count_wounds.in_set(StepSystems::Count));
}

pub(super) struct Hit {
    pub victim: Entity,
    pub at: DVec2,
    /// `None` for the blast of a wreck, and for a burn.
    pub gun: Option<Arc<Gun>>,
    /// The craft that fired it, and the place on that.
    pub from: Option<(Entity, Place)>,
    pub blow: Blow,
    /// The shot's, through the world.
    pub velocity: DVec2,
    /// How many steps ago it was fired.
    pub steps: u32,
}

/// The hits of this step.
#[derive(Resource, Default)]
pub(super) struct Hits(pub Vec<Hit>);

/// Harm that a craft has taken, from a hit or from a script.
pub(super) struct Wound {
    pub victim: Entity,
    pub harm: Harm,
    /// The damage before any absorption, unless it came from a wreck and so says nothing of the weapons.
    pub dealt: Option<f64>,
    /// How many steps ago its cause was fired.
    pub steps: u32,
}

/// Those that have not been counted.
#[derive(Resource, Default)]
pub(super) struct Wounds(pub Vec<Wound>);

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
    /// From left to right, so that which of two a shot hits does not depend on the order of a query.
    pub fn by_side(&self) -> Sides {
        let x = |craft: &Entity| self.crafts.get(*craft).map_or(0.0, |(_, _, motion, ..)| motion.position.x);
        Sides([Side::Ours, Side::Theirs].map(|wanted| {
            let members = self.crafts.iter().filter(|(_, side, ..)| **side == wanted);
            let mut members: Vec<Entity> = members.map(|(entity, ..)| entity).collect();
            // Only a drilling fleet is larger, and nothing harms that.
            if members.len() <= limits::WING + limits::FIGHTERS {
                members.sort_by(|a, b| x(a).total_cmp(&x(b)));
            }
            members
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

/// The stats `damage` and `disable`, which effects give, are harm by the second that nothing absorbs.
fn smoulder(ships: Query<(Entity, &Spacecraft, &Rated, &Motion)>, mut hits: ResMut<Hits>, dt: Res<StepLength>) {
    for (victim, ship, rated, motion) in &ships {
        let [physical, disable] =
            [Stat::Damage, Stat::Disable].map(|stat| ship.in_force.modifiers[stat].max(0.0) * rated.own_time(dt.0));
        if physical + disable > 0.0 {
            let blow = Blow { physical, disable, penetration: f64::INFINITY, is_lingering: true, ..default() };
            hits.0.push(Hit {
                victim,
                at: motion.position,
                gun: None,
                from: None,
                blow,
                velocity: DVec2::ZERO,
                steps: 0,
            });
        }
    }
}

fn take_hits(
    mut commands: Commands,
    (mut hits, mut wounds, mut cues): (ResMut<Hits>, ResMut<Wounds>, ResMut<Cues>),
    mut victims: Query<(&mut Health, &mut Energy, &Rated, &Pilot, &Side, &mut Motion, &Mass)>,
    (ships, scripted): (Query<&Spacecraft>, Query<&Scripted>),
    (mut sounds, mut referee): (MessageWriter<SoundEvent>, ResMut<Referee>),
    (tick, unseen): (Res<Tick>, Option<Res<Unseen>>),
) {
    // Queries list entities in an order that depends on what the world held before, and a replay must not.
    hits.0.sort_by(|a, b| a.at.x.total_cmp(&b.at.x).then(a.blow.total().total_cmp(&b.blow.total())));
    for hit in hits.0.drain(..) {
        let Some((mut health, mut energy, rated, pilot, side, mut motion, mass)) =
            victims.get_mut(hit.victim).ok().filter(|(health, ..)| health.is_alive())
        else {
            continue;
        };
        let is_beam = hit.gun.as_ref().is_some_and(|gun| gun.weapon.kind == WeaponKind::Beam);

        if let Some(gun) = hit.gun.as_ref().filter(|_| unseen.is_none() && (!is_beam || tick.0.is_multiple_of(5))) {
            commands.spawn(Effect::impact(hit.at, motion.velocity, health.vitals.shield > 0.0, gun));
        }
        if matches!(pilot, Pilot::Drill { .. }) {
            continue;
        }
        let resisted = |ship: &Spacecraft| hit.blow.against(&ship.in_force.modifiers, &ship.fitted.rules);
        let blow = ships.get(hit.victim).map_or(hit.blow, resisted);
        let harm = health.vitals.hit(&blow, &rated.defences, mass.0, *side == Side::Ours && !referee.is_impartial);
        hit.gun.iter().for_each(|gun| referee.count_hit(*side, gun, &harm));
        // Shots carry their ship's velocity, so with no bound two ships could knock each other ever faster.
        motion.velocity +=
            hit.velocity * if hit.gun.is_some() { harm.knockback.clamp(-1.0, 1.0) } else { harm.knockback };
        energy.level = (energy.level + harm.energy).min(energy.max);
        let dealt = (hit.gun.is_some() || blow.is_lingering).then_some(blow.total());
        wounds.0.push(Wound { victim: hit.victim, harm, dealt, steps: hit.steps });

        let listens = |ship, hook| scripted.get(ship).is_ok_and(|scripts| scripts.has(hook));
        if listens(hit.victim, Hook::Hit) {
            cues.add(hit.victim, Cue::Hit { attacker: hit.from.map(|(shooter, _)| shooter.into()), harm });
        }
        if let Some(((shooter, place), outfit)) = hit.from.zip(hit.gun.as_ref().and_then(|gun| gun.outfit.as_ref()))
            && ships.contains(hit.victim)
            && (listens(shooter, Hook::AnyImpact) || (outfit.script.is_some() && scripted.contains(shooter)))
        {
            let (outfit, struck) = (outfit.clone(), Some((hit.victim.into(), harm)));
            cues.add(shooter, Cue::Impact(Impact { place, outfit, struck, position: hit.at, velocity: hit.velocity }));
        }
        if let Some(gun) = hit.gun.filter(|_| !is_beam && health.is_alive()) {
            sounds.write(SoundEvent::Impact(gun, hit.at));
        }
    }
}

pub(super) fn count_wounds(
    mut wounds: ResMut<Wounds>,
    mut victims: Query<(&mut Health, &Side)>,
    (mut range_stats, tick): (ResMut<RangeStats>, Res<Tick>),
) {
    let now = tick.seconds();
    for Wound { victim, harm, dealt, steps } in wounds.0.drain(..) {
        let Ok((mut health, side)) = victims.get_mut(victim) else { continue };
        health.hits += 1;
        let first_hit = *health.first_hit.get_or_insert(now);
        if let Some(dealt) = dealt.filter(|_| *side == Side::Theirs) {
            range_stats.note_hit(now, harm.lost(), (Tick(tick.0.saturating_sub(steps)), dealt));
            range_stats.time_to_kill = if health.is_alive() { range_stats.time_to_kill } else { Some(now - first_hit) };
        }
    }
}
