//! Runs a bout: spawns its ships, keeps each weapon's score, and decides when it is over.

use std::sync::Arc;

use bevy::prelude::*;

use super::{craft::CraftRng, *};
use crate::model::{
    blueprint::Gun,
    combat::{Bout, Condition, Outcome, WeaponScore},
    flight::Harm,
    script::Mind,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Referee>().add_systems(Step, call_the_end.in_set(StepSystems::Judge));
}

/// Marks a ship of a bout, with its place in its wing. Such a ship never respawns.
#[derive(Component)]
pub(crate) struct Contestant(pub usize);

#[derive(Resource, Default)]
pub(crate) struct Referee {
    /// The seed of the bout in progress, if there is one.
    seed: Option<u32>,
    /// Whether the combat pilot flies both sides, so that neither gets the allowances that the game makes for the
    /// player's.
    pub(super) is_impartial: bool,
    scores: [Vec<(Arc<Gun>, WeaponScore)>; 2],
    pub outcome: Option<Outcome>,
}

impl Referee {
    /// Spawns the two sides, with the pilots that `bout` asks for. The first ship of the first is the [`Player`].
    pub(super) fn begin(commands: &mut Commands, sides: [Vec<Craft>; 2], seed: u32, bout: &Bout) {
        let autopilot = bout.autopilot;
        for (side, crafts) in [Side::Ours, Side::Theirs].into_iter().zip(sides) {
            for (place, craft) in crafts.into_iter().enumerate() {
                let (motion, dice) = Bout::start(seed, side as usize, place);
                let is_player = side == Side::Ours && place == 0;
                let pilot = if is_player && !autopilot { Pilot::Outside } else { Pilot::Combat };
                commands
                    .spawn((craft, Contestant(place), pilot, side, motion, CraftRng(dice)))
                    .insert_if(Player, || is_player)
                    .insert_if(GameAi::from(Mind::duellist()), || pilot.fights() && !bout.own_pilot);
            }
        }
        commands.insert_resource(Self { seed: Some(seed), is_impartial: autopilot, ..default() });
    }

    pub(super) fn count_shots(&mut self, side: Side, pilot: &Pilot, gun: &Arc<Gun>, shots: u32) {
        let Some(scores) = self.scores.get_mut(side as usize).filter(|_| self.seed.is_some()) else { return };
        let index = scores.iter().position(|(known, _)| Arc::ptr_eq(known, gun)).unwrap_or_else(|| {
            let on_fighters = matches!(pilot, Pilot::Escort { .. });
            scores.push((gun.clone(), WeaponScore { name: gun.name.clone(), on_fighters, ..default() }));
            scores.len() - 1
        });
        scores[index].1.shots += u64::from(shots);
    }

    /// Credits `gun` with a hit on a ship of the side `victims`.
    pub(super) fn count_hit(&mut self, victims: Side, gun: &Arc<Gun>, harm: &Harm) {
        let scores = &mut self.scores[usize::from(victims == Side::Ours)];
        if let Some((_, score)) = scores.iter_mut().find(|(known, _)| Arc::ptr_eq(known, gun)) {
            score.hits += 1;
            score.damage += harm.lost();
            score.disable += harm.disable;
        }
    }
}

/// The shares of shield and armour that `ships` have left between them.
pub(crate) fn condition<'a>(ships: impl Iterator<Item = &'a Health>) -> Condition {
    let [shield, shield_max, armour, armour_max, able] = ships.fold([0.0; 5], |[a, b, c, d, e], health| {
        let shield = if health.is_alive() { health.shield() } else { 0.0 };
        let able = if health.can_act() { shield + health.armour() } else { 0.0 };
        [a + shield, b + health.shield_max(), c + health.armour(), d + health.armour_max(), e + able]
    });
    let share = |left: f64, full: f64| left / full.max(1e-9);
    Condition {
        shield: share(shield, shield_max),
        armour: share(armour, armour_max),
        health: share(able, shield_max + armour_max),
    }
}

fn call_the_end(
    mut referee: ResMut<Referee>,
    ships: Query<(&Side, &Health, &Built), With<Contestant>>,
    tick: Res<Tick>,
) {
    let Some(seed) = referee.seed.filter(|_| referee.outcome.is_none()) else { return };
    let members = |wanted: Side| ships.iter().filter(move |(side, ..)| **side == wanted).map(|(_, health, _)| health);
    let is_standing = [Side::Ours, Side::Theirs].map(|side| members(side).any(Health::can_act));
    let is_armed = |wanted: Side| ships.iter().any(|(side, _, blueprint)| *side == wanted && blueprint.is_armed());
    let is_pointless = tick.0 == 1 && !is_armed(Side::Ours) && !is_armed(Side::Theirs);
    if is_standing == [true; 2] && tick.0 < Bout::TIME_LIMIT && !is_pointless {
        return;
    }
    let weapons = referee.scores.each_ref().map(|scores| {
        let mut merged = Vec::new();
        scores.iter().for_each(|(_, score)| score.add_to(&mut merged));
        merged
    });
    referee.outcome = Some(Outcome {
        seed,
        winner: (0..2).find(|side| is_standing[*side] && !is_standing[1 - side]),
        ticks: if is_pointless { 0 } else { tick.0 },
        is_armed: [Side::Ours, Side::Theirs].map(is_armed),
        left: [Side::Ours, Side::Theirs].map(|side| condition(members(side))),
        weapons,
    });
}
