//! Damage: from a strike on a hull, through the craft's defences, to the [`Hit`] that is announced.

use bevy::{math::DVec2, prelude::*};

use super::{added::Roster, *};
use crate::model::{
    blueprint::Gun,
    flight::{Blow, Harm},
    prelude::*,
    script::{Cue, Flag, Hook, Impact},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Strikes>()
        .init_resource::<Wounds>()
        .add_message::<Hit>()
        .add_message::<SoundEvent>()
        .add_systems(Step, (harm_over_time, take_strikes).chain().in_set(StepSystems::TakeDamage))
        .add_systems(Step, report_wounds.in_set(StepSystems::ReportDamage));
}

/// Written for each hit that a craft takes. A beam or a burn gives one in every step.
#[derive(Message, Clone, Debug, Reflect)]
#[non_exhaustive]
pub struct Hit {
    /// The [`Craft`](super::Craft) that was hit.
    pub craft: Entity,
    /// The craft that fired, which may be gone by now. There is none for a wreck's blast or a burn.
    pub attacker: Option<Entity>,
    /// Where it landed, in the units of [`Motion::position`].
    pub position: DVec2,
    /// The megajoules of shield that were lost.
    pub shield: f64,
    /// The megajoules of armour that were lost.
    pub armour: f64,
    /// The disabling damage that was taken.
    pub disable: f64,
}

/// A shot, a beam or a blast that has touched a craft, before the craft's defences have had their effect.
pub(super) struct Strike {
    pub victim: Entity,
    pub at: DVec2,
    /// There is none for a wreck's blast or a burn.
    pub gun: Option<Arc<Gun>>,
    /// The craft that fired, and the place of the outfit on that craft.
    pub from: Option<(Entity, Place)>,
    pub blow: Blow,
    /// The velocity of the shot, which knocks the victim back.
    pub velocity: DVec2,
    /// The direction in which a weapon's own knockback pushes.
    pub heading: f64,
    /// The number of steps since the shot was fired.
    pub steps: u32,
}

impl Strike {
    /// A strike that comes from no gun, and knocks nothing back.
    pub fn new(victim: Entity, at: DVec2, blow: Blow) -> Self {
        Self { victim, at, gun: None, from: None, blow, velocity: DVec2::ZERO, heading: 0.0, steps: 0 }
    }
}

/// The strikes of this step that have yet to do their damage.
#[derive(Resource, Default)]
pub(super) struct Strikes(pub Vec<Strike>);

/// Harm that a craft has taken from a strike or from a script, and that has yet to be reported.
pub(super) struct Wound {
    pub victim: Entity,
    pub attacker: Option<Entity>,
    pub at: DVec2,
    pub harm: Harm,
    /// The damage before absorption, for the firing range. A wreck's blast has none, since it is no weapon's doing.
    pub dealt: Option<f64>,
    /// The number of steps since the shot was fired.
    pub steps: u32,
}

#[derive(Resource, Default)]
pub(super) struct Wounds(pub Vec<Wound>);

/// Something that makes a sound, with its position.
#[derive(Message)]
pub(crate) enum SoundEvent {
    Impact(Arc<Gun>, DVec2),
    Explosion(DVec2),
}

/// Effects such as a burn give a ship the stats `damage` and `disable`, which harm it each second, unabsorbed.
fn harm_over_time(
    ships: Query<(Entity, &Spacecraft, &TimeRate, &Motion)>,
    mut strikes: ResMut<Strikes>,
    dt: Res<StepLength>,
) {
    for (victim, ship, time_rate, motion) in &ships {
        let [physical, disable] =
            [Stat::Damage, Stat::Disable].map(|stat| ship.in_force.modifiers[stat].max(0.0) * time_rate.own_time(dt.0));
        if physical + disable > 0.0 {
            let blow = Blow { physical, disable, penetration: f64::INFINITY, is_lingering: true, ..default() };
            strikes.0.push(Strike::new(victim, motion.position, blow));
        }
    }
}

fn take_strikes(
    mut commands: Commands,
    (mut strikes, mut wounds, mut cues): (ResMut<Strikes>, ResMut<Wounds>, ResMut<Cues>),
    mut victims: Query<(&mut Health, &mut Energy, &Protection, &Pilot, &Side, &mut Motion, &Mass, &Built)>,
    (ships, scripted): (Query<&Spacecraft>, Query<&Scripted>),
    (directed, player): (Query<&Directed>, Query<(), With<Player>>),
    (mut sounds, mut referee): (MessageWriter<SoundEvent>, ResMut<Referee>),
    (tick, unwatched): (Res<Tick>, Option<Res<Unwatched>>),
) {
    // Queries list entities in an order that depends on what the world held before, and a replay must not.
    strikes.0.sort_by(|a, b| a.at.x.total_cmp(&b.at.x).then(a.blow.total().total_cmp(&b.blow.total())));
    for strike in strikes.0.drain(..) {
        let Some((mut health, mut energy, protection, pilot, side, mut motion, mass, blueprint)) =
            victims.get_mut(strike.victim).ok().filter(|(health, ..)| health.is_alive())
        else {
            continue;
        };
        let directed = directed.get(strike.victim).ok();
        let is_players = || strike.from.is_some_and(|(shooter, _)| player.contains(shooter));
        if directed.is_some_and(|it| !it.can_be_hit() || (it.has(Flag::SafeFromPlayer) && is_players())) {
            continue;
        }
        let is_beam = strike.gun.as_ref().is_some_and(|gun| gun.weapon.kind == WeaponKind::Beam);

        if let Some(gun) = strike.gun.as_ref().filter(|_| unwatched.is_none() && (!is_beam || tick.0.is_multiple_of(5)))
        {
            let shield = (health.vitals.shield > 0.0).then_some(blueprint.look.size / 2.0);
            commands.spawn(Effect::impact(strike.at, &motion, shield, gun, *tick));
        }
        if matches!(pilot, Pilot::Drill { .. }) {
            continue;
        }
        let resisted = |ship: &Spacecraft| strike.blow.against(&ship.in_force.modifiers, &ship.fitted.rules);
        let blow = ships.get(strike.victim).map_or(strike.blow, resisted);
        let harm = health.vitals.hit(&blow, protection, mass.0, *side == Side::Ours && !referee.is_impartial);
        directed.iter().for_each(|directed| directed.protect(&mut health.vitals, protection, mass.0));
        strike.gun.iter().for_each(|gun| referee.count_hit(*side, gun, &harm));
        // Shots carry their ship's velocity, so with no bound two ships could knock each other ever faster.
        motion.velocity +=
            strike.velocity * if strike.gun.is_some() { harm.knockback.clamp(-1.0, 1.0) } else { harm.knockback };
        motion.velocity += DVec2::from_angle(strike.heading) * harm.kick;
        energy.level = (energy.level + harm.energy).min(energy.max);
        let dealt = (strike.gun.is_some() || blow.is_lingering).then_some(blow.total());
        let attacker = strike.from.map(|(shooter, _)| shooter);
        wounds.0.push(Wound { victim: strike.victim, attacker, at: strike.at, harm, dealt, steps: strike.steps });

        let listens = |ship, hook| scripted.get(ship).is_ok_and(|scripts| scripts.has(hook));
        if listens(strike.victim, Hook::Hit) {
            cues.add(strike.victim, Cue::Hit { attacker: attacker.map(Into::into), harm });
        }
        if let Some(((shooter, place), outfit)) =
            strike.from.zip(strike.gun.as_ref().and_then(|gun| gun.outfit.as_ref()))
            && ships.contains(strike.victim)
            && (listens(shooter, Hook::AnyImpact) || (outfit.script.is_some() && scripted.contains(shooter)))
        {
            let (outfit, struck) = (outfit.clone(), Some((strike.victim.into(), harm)));
            cues.add(
                shooter,
                Cue::Impact(Impact { place, outfit, struck, position: strike.at, velocity: strike.velocity }),
            );
        }
        if let Some(gun) = strike.gun.filter(|_| !is_beam && health.is_alive()) {
            sounds.write(SoundEvent::Impact(gun, strike.at));
        }
    }
}

fn report_wounds(
    mut wounds: ResMut<Wounds>,
    mut hits: MessageWriter<Hit>,
    mut victims: Query<(&mut Health, &Side, Option<&mut GameAi>)>,
    roster: Roster,
    (mut range_stats, tick): (ResMut<RangeStats>, Res<Tick>),
) {
    let now = tick.seconds();
    for Wound { victim, attacker, at, harm, dealt, steps } in wounds.0.drain(..) {
        let Ok((mut health, side, ai)) = victims.get_mut(victim) else { continue };
        if let Some((mut ai, attacker)) = ai.zip(attacker).filter(|_| health.can_act()) {
            ai.mind.note_attacker(roster.id(attacker));
        }
        let Harm { shield, armour, disable, .. } = harm;
        hits.write(Hit { craft: victim, attacker, position: at, shield, armour, disable });
        health.hits += 1;
        let first_hit = *health.first_hit.get_or_insert(now);
        if let Some(dealt) = dealt.filter(|_| *side == Side::Theirs) {
            range_stats.note_hit(now, harm.lost(), (Tick(tick.0.saturating_sub(steps)), dealt));
            range_stats.time_to_kill = if health.is_alive() { range_stats.time_to_kill } else { Some(now - first_hit) };
        }
    }
}
