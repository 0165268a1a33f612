//! Tracks which figures the last reload, edit or refit changed, and sets the ghost that flies beside the ship.

use std::time::{Duration, Instant};

use super::{Action, prelude::*};
use crate::{engine::sim::Ghost, model::measure::Change};

/// Changes closer together than this, as in a drag, count as one.
const GESTURE: Duration = Duration::from_millis(900);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ShowGhost>()
        .init_resource::<Changes>()
        .add_systems(Update, (note_change, set_ghost).chain().in_set(SandboxSystems));
}

/// Asks for the stock craft of this name to fly as the ghost, or with `None` for no ghost.
#[derive(Message)]
pub(crate) struct ShowGhost(pub Option<String>);

#[derive(Resource, Default)]
pub(crate) struct Changes {
    /// The flown craft as it was before the last change to any of its figures.
    pub before: Option<Arc<Blueprint>>,
    pub is_dismissed: bool,
    now: Option<Arc<Blueprint>>,
    when: Option<Instant>,
}

impl Changes {
    /// Each figure that differs, as it was and as it is.
    pub fn list(&self) -> Vec<Change> {
        let (Some(before), Some(now)) = (&self.before, &self.now) else { return Vec::new() };
        before.shown_measures().changes(&now.shown_measures())
    }
}

/// Keeps the old blueprint when the figures change. A ghost of the last version moves on to this one.
fn note_change(
    player: Single<&Built, (With<Player>, Changed<Built>)>,
    mut changes: ResMut<Changes>,
    (mut ghost, stage): (ResMut<Ghost>, Res<Stage>),
) {
    // A bout lends the ship a fit of its own, which is no change of the user's.
    if stage.scene().bout.is_some() {
        return;
    }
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

fn set_ghost(
    (mut requests, mut actions): (MessageReader<ShowGhost>, MessageReader<Action>),
    (changes, catalogue): (Res<Changes>, Res<Catalogue>),
    (mut ghost, mut notices): (ResMut<Ghost>, ResMut<Notices>),
) {
    for ShowGhost(name) in requests.read() {
        let stock = |name: &String| Blueprint::named(&catalogue, name, &Fit::default(), Aids::ALL);
        ghost.0 = name.as_ref().and_then(stock).map(Arc::new);
    }
    for _ in actions.read().filter(|action| **action == Action::Ghost) {
        if ghost.0.is_none() && changes.before.is_none() {
            notices.say("Nothing has changed yet. The Practice tab can make any other ship the ghost.");
        }
        ghost.0 = changes.before.clone().filter(|_| ghost.0.is_none());
    }
}
