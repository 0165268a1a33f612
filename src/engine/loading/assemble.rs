//! Makes a new [`Catalogue`] whenever the files or the user's choices change. Nothing else writes that resource.

use bevy::prelude::*;

use super::{DataFiles, DataState, LiveLayers, LoadingSystems};
use crate::model::prelude::*;

pub(super) fn plugin(app: &mut App) {
    let pass_on_era = pass_on_era.run_if(resource_changed::<LiveChoices>);
    app.add_systems(PreUpdate, (pass_on_era.before(LoadingSystems::Watch), assemble.in_set(LoadingSystems::Assemble)));
}

/// The user's current choices of how to read the data. Change them, and a new catalogue follows.
#[derive(Resource, Deref, DerefMut)]
pub(crate) struct LiveChoices(pub Choices);

/// The chosen era decides which of a plugin's manifests counts, and so which files there are.
fn pass_on_era(choices: Res<LiveChoices>, mut layers: ResMut<LiveLayers>) {
    layers.change(|layers| layers.choose_era(choices.era));
}

fn assemble(
    (files, choices): (Res<DataFiles>, Res<LiveChoices>),
    mut catalogue: ResMut<Catalogue>,
    (state, mut next_state): (Res<State<DataState>>, ResMut<NextState<DataState>>),
    mut is_stale: Local<bool>,
) {
    *is_stale |= files.is_changed() || choices.is_changed();
    // Files that changed together come into force together.
    let Some((layers, readings)) = files.settled().filter(|_| *is_stale) else { return };
    *is_stale = false;
    let next = Catalogue::index(layers.clone(), readings.clone(), choices.0.clone()).keeping_caches_of(&catalogue);
    match (state.get(), catalogue.has_unreadable_file(), next.has_unreadable_file()) {
        (DataState::Ready, _, true) => next_state.set(DataState::Failed),
        (DataState::Failed, true, false) => next_state.set(DataState::Ready),
        _ => {}
    }
    *catalogue = next;
}
