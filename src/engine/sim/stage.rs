//! Spawns the crafts of a [`Scene`], and keeps them in step with it. The sandbox and `record` change the scene by
//! triggering a [`StageRequest`].

use std::f64::consts::PI;

use bevy::{math::DVec2, prelude::*};

use super::{craft::CraftRng, *};
use crate::model::{
    combat::{Bout, Entry},
    demo::{Behaviour, Scene},
    prelude::*,
};

pub(super) fn plugin(app: &mut App) {
    let follow = (clear, spawn_player, spawn_targets, spawn_fleet, spawn_ghost)
        .chain()
        .run_if(|stage: Res<Stage>| !stage.scene.ship.is_empty());
    app.init_resource::<Stage>()
        .add_observer(apply_request)
        .init_resource::<Space>()
        .init_resource::<Ghost>()
        .add_systems(Prepare, follow.in_set(PrepareSystems::Spawn))
        .add_systems(Prepare, describe_space.in_set(PrepareSystems::DescribeSpace));
}

/// Marks the [`Craft`] that the camera follows, and whose `time_mod` sets the pace.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
pub struct Player;

/// The scene that is being flown. It is empty in an app that spawns its own crafts.
#[derive(Resource, Default)]
pub(crate) struct Stage {
    scene: Scene,
    /// Whether the ship is alone on the turntable.
    standing: bool,
    /// Whether the scene must be cleared and started again.
    is_stale: bool,
    targets: Vec<Option<Entity>>,
    fleet: Vec<Entity>,
}

/// A change to the [`Stage`]. Trigger one, and the world follows before the next step.
#[derive(Event, Clone)]
pub(crate) enum StageRequest {
    /// Starts this scene, with the ship off the turntable.
    Load(Scene),
    /// Goes back to the scene's first step.
    Restart,
    /// Goes back to the first step, with every target there from the start.
    RestartWithTargets,
    /// Swaps the player's ship, where it is.
    Fly {
        ship: String,
        fit: Fit,
    },
    Refit(Fit),
    /// Adds a target ahead of the player.
    AddTarget {
        ship: String,
        behaviour: Behaviour,
    },
    ClearTargets,
    /// Sets how many of the benchmark's ships fly.
    Fleet(usize),
    /// Starts this bout from this seed, with no targets and no fleet.
    Fight(Bout, u32),
    /// Gives the user control of the player's ship, without restarting the bout.
    TakeOver,
    /// Starts again with no bout, if one is on.
    LeaveBout,
    Nebula(bool),
    TestWeapons(bool),
    /// Puts the ship on the turntable, or takes it off.
    Stand(bool),
}

fn apply_request(
    request: On<StageRequest>,
    mut stage: ResMut<Stage>,
    player: Query<(&Built, &Motion), With<Player>>,
    tick: Res<Tick>,
) {
    let Stage { scene, standing, is_stale, .. } = &mut *stage;
    match request.clone() {
        StageRequest::Load(new) => (*scene, *standing, *is_stale) = (new, false, true),
        StageRequest::Restart => *is_stale = true,
        StageRequest::RestartWithTargets => {
            for target in &mut scene.targets {
                target.tick = 0;
            }
            *is_stale = true;
        }
        StageRequest::Fly { ship, fit } => {
            // Another ship cannot join a bout that is under way.
            *is_stale |= scene.bout.take().is_some();
            (scene.ship, scene.fit) = (ship, fit);
        }
        StageRequest::Fight(bout, seed) => {
            (scene.bout, scene.seed, scene.fleet, *is_stale) = (Some(bout), seed, 0, true);
            scene.targets.clear();
        }
        StageRequest::TakeOver => scene.bout.iter_mut().for_each(|bout| bout.autopilot = false),
        StageRequest::LeaveBout => *is_stale |= scene.bout.take().is_some(),
        StageRequest::Refit(fit) => scene.fit = fit,
        StageRequest::AddTarget { ship, behaviour } => {
            if let Ok((blueprint, motion)) = player.single() {
                scene.add_target(&ship, behaviour, blueprint, motion.heading, tick.0);
            }
        }
        StageRequest::ClearTargets => scene.targets.clear(),
        StageRequest::Fleet(count) => scene.fleet = count,
        StageRequest::Nebula(nebula) => scene.nebula = nebula,
        StageRequest::TestWeapons(lent) => scene.test_weapons = lent,
        StageRequest::Stand(wanted) => *is_stale |= std::mem::replace(standing, wanted) != wanted,
    }
}

impl Stage {
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn is_standing(&self) -> bool {
        self.standing
    }

    fn craft(&self) -> Craft {
        Craft::staged(&self.scene.ship, &self.scene.fit, self.scene.aids())
    }

    /// Random numbers for one craft. Each craft of a scene has its own `stream`.
    fn rng(&self, stream: usize) -> CraftRng {
        CraftRng(fastrand::Rng::with_seed(u64::from(self.scene.seed) << 32 | stream as u64))
    }
}

/// The design that flies beside the player on the same controls, to show what an edit changed.
#[derive(Resource, Default)]
pub(crate) struct Ghost(pub Option<Arc<Blueprint>>);

/// The kind of world that the crafts are in, which depends on the [`Player`]'s craft.
#[derive(Resource, Clone, Copy, PartialEq)]
pub struct Space {
    /// Pixels on the picture for each pixel of the world, along each axis.
    pub(crate) squash: DVec2,
    pub(crate) nebula: bool,
    pub(crate) is_ground: bool,
}

impl Space {
    /// Where a position of the world, such as that of a [`Motion`] or a [`Hit`](super::Hit), lies in the units of
    /// `Transform`. The two differ in the eras that draw the world tilted.
    pub fn to_picture(&self, position: DVec2) -> Vec2 {
        (position * self.squash).as_vec2()
    }
}

impl Default for Space {
    fn default() -> Self {
        Self { squash: DVec2::ONE, nebula: false, is_ground: false }
    }
}

/// Removes everything of the last scene, if a restart has been asked for.
pub(super) fn clear(
    mut commands: Commands,
    mut stage: ResMut<Stage>,
    (mut tick, mut range_stats): (ResMut<Tick>, ResMut<RangeStats>),
    (mut lua, mut referee): (ResMut<Lua>, ResMut<Referee>),
    actors: Query<Entity, Or<(With<Craft>, With<Shot>, With<Effect>)>>,
) {
    if stage.is_stale {
        for actor in actors.iter() {
            commands.entity(actor).despawn();
        }
        stage.is_stale = false;
        stage.targets = Vec::new();
        stage.fleet = Vec::new();
        *tick = Tick(0);
        *lua = Lua::default();
        *referee = Referee::default();
        *range_stats = RangeStats::default();
    }
}

/// Spawns the player's craft, and in a bout all the other ships with it.
fn spawn_player(
    mut commands: Commands,
    stage: Res<Stage>,
    mut player: Query<(&mut Craft, &mut Pilot, Has<Contestant>), With<Player>>,
) {
    let scene = &stage.scene;
    if let Ok((mut craft, mut pilot, is_contestant)) = player.single_mut() {
        if stage.is_changed() {
            craft.set_if_neq(stage.craft());
        }
        if is_contestant && !scene.is_on_autopilot() {
            pilot.set_if_neq(Pilot::Outside);
        }
    } else if let Some((sides, bout)) = scene.sides().zip(scene.bout.as_ref()).filter(|_| !stage.standing) {
        let craft = |Entry { ship, fit }: &Entry| Craft::staged(ship, fit, stage.scene.aids());
        let sides = sides.map(|side| side.iter().map(craft).collect());
        Referee::begin(&mut commands, sides, scene.seed, bout);
    } else {
        let pilot = if stage.standing { Pilot::Stand { spin: 0.0 } } else { Pilot::Outside };
        commands.spawn((Player, stage.craft(), pilot, stage.rng(0)));
    }
}

fn spawn_targets(
    mut commands: Commands,
    mut stage: ResMut<Stage>,
    tick: Res<Tick>,
    player: Single<&Motion, With<Player>>,
) {
    let stage = stage.bypass_change_detection();
    let wanted = if stage.standing { 0 } else { stage.scene.targets.len() };
    for gone in stage.targets.drain(wanted.min(stage.targets.len())..).flatten() {
        commands.entity(gone).queue(added::release).despawn();
    }
    stage.targets.resize(wanted, None);
    for (index, target) in stage.scene.targets.iter().enumerate().take(wanted) {
        if stage.targets[index].is_none() && target.tick <= tick.0 {
            let home = player.position + target.at;
            let facing = target.at.to_angle() + if target.behaviour == Behaviour::Leading { 0.0 } else { PI };
            let pilot = Pilot::Target { behaviour: target.behaviour, home, distance: target.at.length(), index };
            let motion = Motion { position: home, heading: facing, ..default() };
            let craft = Craft::staged(&target.ship, &Fit::default(), Aids::ALL);
            stage.targets[index] =
                Some(commands.spawn((craft, pilot, motion, Side::Theirs, stage.rng(1 + index))).id());
        }
    }
}

/// Spawns the benchmark's fleet: a grid of 1000 by 500 pixels, in which each ship shoots at its neighbour.
fn spawn_fleet(
    mut commands: Commands,
    mut stage: ResMut<Stage>,
    player: Single<&Motion, With<Player>>,
    mut crafts: Query<&mut Craft>,
) {
    let count = if stage.standing { 0 } else { stage.scene.fleet };
    if count == stage.fleet.len() {
        let mut members = crafts.iter_many_mut(stage.fleet.iter().filter(|_| stage.is_changed()));
        while let Some(mut craft) = members.fetch_next() {
            craft.set_if_neq(stage.craft());
        }
        return;
    }
    for gone in stage.fleet.drain(..) {
        commands.entity(gone).queue(added::release).despawn();
    }
    stage.fleet = (0..count).map(|_| commands.spawn_empty().id()).collect();
    let columns = ((count as f64 * 16.0 / 9.0).sqrt().ceil() as usize).max(1);
    let grid = DVec2::new(columns as f64, count.div_ceil(columns) as f64);
    for (index, member) in stage.fleet.iter().enumerate() {
        let cell = DVec2::new((index % columns) as f64, (index / columns) as f64);
        let home = player.position + ((cell + 0.5) / grid - 0.5) * DVec2::new(1000.0, 500.0);
        let neighbour =
            if (index + 1) % columns == 0 || index + 1 == count { index.saturating_sub(1) } else { index + 1 };
        let pilot =
            Pilot::Drill { home, neighbour: Some(stage.fleet[neighbour]).filter(|neighbour| neighbour != member) };
        let motion = Motion { position: home, heading: (index as f64 * 37.0).to_radians(), ..default() };
        commands.entity(*member).insert((stage.craft(), pilot, motion, stage.rng(1000 + index)));
    }
}

/// A new ghost starts where the player is. Demos have none, since it is no part of a scene.
fn spawn_ghost(
    mut commands: Commands,
    (ghost, stage, playback): (Res<Ghost>, Res<Stage>, Res<Playback>),
    player: Single<&Motion, With<Player>>,
    crafts: Query<(Entity, &Pilot)>,
) {
    let wanted = ghost
        .0
        .as_ref()
        .filter(|_| !stage.standing && stage.scene.bout.is_none() && matches!(*playback, Playback::Idle));
    let present = crafts.iter().find(|(_, pilot)| **pilot == Pilot::Ghost).map(|(entity, _)| entity);
    if ghost.is_changed() || wanted.is_some() != present.is_some() {
        if let Some(old) = present {
            commands.entity(old).queue(added::release).despawn();
        }
        if let Some(blueprint) = wanted {
            commands.spawn((Craft::fixed(blueprint.clone()), Pilot::Ghost, Side::Apart, **player));
        }
    }
}

fn describe_space(
    mut space: ResMut<Space>,
    stage: Res<Stage>,
    player: Single<Option<&Spacecraft>, (With<Player>, With<Built>)>,
) {
    space.set_if_neq(Space {
        squash: DVec2::new(1.0, player.map_or(1.0, |ship| ship.fitted.rules.world_squash)),
        nebula: stage.scene.nebula,
        is_ground: player.is_none(),
    });
}
