//! What the last reload, edit or refit changed, and the ghost of what was there before.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bevy::prelude::*;

use super::{Action, Notices, SandboxSystems};
use crate::{
    engine::sim::{Built, Ghost, Player},
    model::{blueprint::Blueprint, measure::Change},
};

/// Changes closer together than this, as in a drag, count as one.
const GESTURE: Duration = Duration::from_millis(900);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Changes>().add_systems(Update, (notice, toggle_ghost).chain().in_set(SandboxSystems));
}

#[derive(Resource, Default)]
pub(crate) struct Changes {
    /// The version before the last change of any figure.
    pub before: Option<Arc<Blueprint>>,
    pub is_dismissed: bool,
    now: Option<Arc<Blueprint>>,
    when: Option<Instant>,
}

impl Changes {
    /// Each figure that differs, as it was and as it is.
    pub fn list(&self) -> Vec<Change> {
        self.before
            .as_ref()
            .zip(self.now.as_ref())
            .map(|(before, now)| before.measures().changes(&now.measures()))
            .unwrap_or_default()
    }
}

fn notice(
    player: Single<&Built, (With<Player>, Changed<Built>)>,
    mut changes: ResMut<Changes>,
    mut ghost: ResMut<Ghost>,
) {
    let Some(old) = changes.now.replace(player.0.clone()) else { return };
    let was_ghost =
        ghost.0.as_ref().zip(changes.before.as_ref()).is_some_and(|(ghost, before)| Arc::ptr_eq(ghost, before));
    if old.name != player.name {
        changes.before = None;
    } else if old.measures().changes(&player.measures()).is_empty() {
        return;
    } else if changes.when.replace(Instant::now()).is_none_or(|last| last.elapsed() > GESTURE)
        || changes.before.is_none()
    {
        changes.before = Some(old);
        changes.is_dismissed = false;
    }
    if was_ghost {
        ghost.0.clone_from(&changes.before);
    }
}

fn toggle_ghost(
    mut actions: MessageReader<Action>,
    changes: Res<Changes>,
    mut ghost: ResMut<Ghost>,
    mut notices: ResMut<Notices>,
) {
    for _ in actions.read().filter(|action| **action == Action::Ghost) {
        if ghost.0.is_none() && changes.before.is_none() {
            notices.say("Nothing has changed yet. The Range tab can make any other ship the ghost.");
        }
        ghost.0 = changes.before.clone().filter(|_| ghost.0.is_none());
    }
}
