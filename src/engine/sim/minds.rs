//! Lets the data's own AI write the controls of each ship that has a [`GameAi`].

use bevy::prelude::*;

use super::{added::Roster, scripts::ScriptAccess, *};
use crate::model::{
    prelude::*,
    script::{Mind, Thought},
};

pub(super) fn plugin(app: &mut App) {
    let in_order = (observe, think, act).chain().run_if(any_with_component::<GameAi>);
    app.add_systems(Step, in_order.in_set(StepSystems::GameAi));
}

/// A ship that its data's AI flies. It loses this, and the combat pilot takes over, if there is no AI that can.
#[derive(Component)]
pub(super) struct GameAi {
    pub mind: Mind,
    is_due: bool,
    thought: Option<Thought>,
}

/// Present once some ship's AI has failed, and Shakedown's pilot has taken over.
#[derive(Resource)]
pub(super) struct AiFailed;

impl From<Mind> for GameAi {
    fn from(mind: Mind) -> Self {
        Self { mind, is_due: false, thought: None }
    }
}

impl GameAi {
    /// Whether the AI has the controls, and not the user or an outfit's script.
    pub fn flies(directed: Option<&Directed>, pilot: &Pilot) -> bool {
        pilot.fights() && !directed.is_some_and(|directed| directed.has_controls())
    }
}

/// Tells each AI of its guns, and of what is aimed at it.
fn observe(
    mut ships: Query<(Entity, &mut GameAi, &Health, &Pilot, Option<&Directed>, &TimeRate, &Children), With<Spacecraft>>,
    (guns, shots): (Query<(&Armed, &Slot)>, Query<&Shot>),
    (dt, tick): (Res<StepLength>, Res<Tick>),
    mut hunted: Local<Vec<(Entity, bool)>>,
) {
    let beams = guns.iter().filter(|(armed, _)| armed.burn.is_some()).filter_map(|(armed, _)| armed.target);
    hunted.clear();
    hunted.extend(shots.iter().filter_map(Shot::quarry).chain(beams.map(|target| (target, false))));
    for (ship, mut ai, health, pilot, directed, time_rate, parts) in &mut ships {
        let own = guns.iter_many(parts).map(|(armed, slot)| (slot.index, &armed.gun, &armed.state));
        let incoming = (hunted.iter().any(|(quarry, _)| *quarry == ship), hunted.contains(&(ship, true)));
        ai.mind.observe(time_rate.own_time(dt.0), own, incoming);
        let has_helm = health.can_act() && GameAi::flies(directed, pilot);
        ai.thought.take_if(|_| !has_helm);
        ai.is_due = has_helm && (ai.thought.is_none() || tick.0.is_multiple_of(Mind::STEPS_TO_A_THOUGHT));
    }
}

fn think(mut access: ScriptAccess, mut ships: Query<(Entity, &mut GameAi, &Built)>, mut commands: Commands) {
    let mut can_think = false;
    for (ship, mut ai, blueprint) in ships.iter_mut().filter(|(_, ai, _)| ai.is_due) {
        ai.is_due = blueprint.as_ship().is_some_and(|design| ai.mind.can_fly(&design.fitted));
        can_think |= ai.is_due;
        if !ai.is_due {
            ai.thought = None;
            commands.entity(ship).remove::<GameAi>();
        }
    }
    if !can_think {
        return;
    }
    access.lend(|scripts, roster| {
        for (ship, mut ai, _) in ships.iter_mut().filter(|(_, ai, _)| ai.is_due) {
            ai.thought = scripts.think(roster.id(ship), &mut ai.mind);
            if ai.thought.is_none() {
                commands.insert_resource(AiFailed);
                commands.entity(ship).remove::<GameAi>();
            }
        }
    });
}

fn act(
    mut commands: Commands,
    mut ships: Query<(Entity, &mut GameAi, &Pilot, &Motion, &mut Controls, &mut AimsAt)>,
    mut bays: Query<&mut Armed>,
    roster: Roster,
) {
    for (ship, mut ai, pilot, motion, mut controls, mut aims_at) in &mut ships {
        let Some(thought) = &mut ai.thought else { continue };
        *controls = thought.next_controls(motion.heading);
        aims_at.0 = thought.target.and_then(|target| roster.entity(target));
        if let Pilot::Escort { bay, .. } = pilot
            && let Some(mut bay) = bays.get_mut(*bay).ok().filter(|_| thought.docks)
        {
            (bay.fighters_out, bay.ammo) = (bay.fighters_out.saturating_sub(1), bay.ammo + 1);
            commands.entity(ship).despawn();
        }
    }
}
