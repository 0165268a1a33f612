//! The fit that each ship last had. It is kept between runs, and follows the ship's slots as they change.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use bevy::prelude::*;

use super::{ConfigFolder, Editor, Idle, Notices, SandboxSystems};
use crate::{
    data::{
        catalogue::Catalogue,
        naev::{Definitions, Ship, SlotId},
    },
    engine::sim::{Playback, Stage, StageRequest},
    model::{
        demo::Scene,
        fitting::{Displaced, Fit, SavedFits, SlotLayout},
    },
};

/// While a fit keeps changing, as its cargo does in a drag, it is written out this often.
const INTERVAL: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<SlotsChanged>()
        .init_resource::<Fits>()
        .add_systems(Update, (follow_slots, remember).chain().in_set(SandboxSystems).before(super::session::fly))
        .add_systems(Last, write_unwritten);
}

/// By ship. One that has not been flown in this run is not here, and has the fit that is kept on disk.
#[derive(Resource, Default)]
pub(crate) struct Fits(BTreeMap<String, LastFit>);

#[derive(Default)]
struct LastFit {
    fit: Fit,
    /// Outfits that lost their slots in this run. They go back if an undo brings the slot back.
    displaced: Vec<Displaced>,
    is_unwritten: bool,
}

/// Says that a ship's slots are no longer as they were, so that whoever holds a fit for it can carry that over.
#[derive(Message)]
pub(crate) struct SlotsChanged {
    ship: String,
    old: SlotLayout,
    new: SlotLayout,
    removed: Option<SlotId>,
}

impl SlotsChanged {
    /// Carries over `fit`, if the `ship` that it is for is this one.
    pub fn carry(&self, ship: &str, fit: &mut Fit) {
        if ship == self.ship {
            *fit = self.old.carry(fit, &self.new, self.removed, &mut Vec::new());
        }
    }
}

impl Fits {
    /// The fit that `ship` last had, in this run or an earlier one.
    pub fn of(&mut self, ship: &str, catalogue: &Catalogue, config: &ConfigFolder, notices: &mut Notices) -> Fit {
        let from_disk = || {
            let fit = catalogue.definitions.ships.get(ship).and_then(|hull| saved_fits(hull, config)?.unnamed);
            let fit = fit.unwrap_or_default();
            if !fit.is_stock() {
                notices
                    .say(format!("The {ship} has the fit that it last had. The Outfit tab puts back the stock one."));
            }
            LastFit { fit, ..default() }
        };
        self.0.entry(ship.to_owned()).or_insert_with(from_disk).fit.clone()
    }

    /// Has `ship` fly with `fit`, which is a named one and so is on disk already.
    pub fn start_with(&mut self, ship: &str, fit: Fit) {
        self.0.insert(ship.to_owned(), LastFit { fit, ..default() });
    }

    /// Makes `fit` the one that `ship` last had, in later runs too.
    pub fn keep(&mut self, ship: &str, fit: &Fit) {
        let last = self.0.entry(ship.to_owned()).or_default();
        (last.fit, last.is_unwritten) = (fit.clone(), true);
    }
}

fn saved_fits(ship: &Ship, config: &ConfigFolder) -> Option<SavedFits> {
    config.0.as_deref().map(|config| SavedFits::of(ship, config))
}

fn follow_slots(
    mut commands: Commands,
    (catalogue, stage, playback, config): (Res<Catalogue>, Res<Stage>, Res<Playback>, Res<ConfigFolder>),
    (mut fits, mut editor, mut notices): (ResMut<Fits>, ResMut<Editor>, ResMut<Notices>),
    mut changes: MessageWriter<SlotsChanged>,
    mut earlier: Local<Arc<Definitions>>,
) {
    if !catalogue.is_changed() {
        return;
    }
    let earlier = std::mem::replace(&mut *earlier, catalogue.definitions.clone());
    let mut has_seen_removal = false;
    for (name, ship) in &catalogue.definitions.ships {
        let Some(was) = earlier.ships.get(name).filter(|was| !Arc::ptr_eq(was, ship)) else { continue };
        let (old, new) = (SlotLayout::of(was), SlotLayout::of(ship));
        if old == new {
            continue;
        }
        let is_edited = |(path, _): &&(String, SlotId)| was.slots.iter().any(|slot| slot.at.origin().path == *path);
        let removed = editor.removed_slot.as_ref().filter(is_edited).map(|(_, slot)| *slot);
        let removed = removed.filter(|_| ship.slots.len() < was.slots.len());
        has_seen_removal |= removed.is_some();
        if let Some(Err(error)) = saved_fits(was, &config).map(|saved| saved.note_layout()) {
            notices.fail(format!("The saved fits of the {name} cannot follow its slots: {error}"));
        }
        if let Some(LastFit { fit, displaced, .. }) = fits.0.get_mut(name) {
            let known = displaced.len();
            *fit = old.carry(fit, &new, removed, displaced);
            for gone in displaced.iter().skip(known) {
                notices.say(format!("The {} came off the {name} with its slot.", gone.outfit));
            }
            if *name == stage.scene().ship && *fit != stage.scene().fit && !matches!(*playback, Playback::Playing(_)) {
                commands.trigger(StageRequest::Refit(fit.clone()));
            }
        }
        changes.write(SlotsChanged { ship: name.clone(), old, new, removed });
    }
    if has_seen_removal {
        editor.removed_slot = None;
    }
}

fn remember(stage: Res<Stage>, playback: Res<Playback>, mut fits: ResMut<Fits>, mut demos_fit: Local<Option<Fit>>) {
    let Scene { ship, fit, .. } = stage.scene();
    // A demo's fit is the demo's and not the user's, even after it has ended.
    if matches!(*playback, Playback::Playing(_)) {
        *demos_fit = Some(fit.clone());
    }
    demos_fit.take_if(|demos| demos != fit);
    let is_known = fits.0.get(ship).map_or(fit.is_stock(), |last| last.fit == *fit);
    if stage.is_changed() && !is_known && demos_fit.is_none() {
        fits.keep(ship, fit);
    }
}

fn write_unwritten(
    (mut fits, mut notices, mut idle): (ResMut<Fits>, ResMut<Notices>, ResMut<Idle>),
    (catalogue, config): (Res<Catalogue>, Res<ConfigFolder>),
    mut exits: MessageReader<AppExit>,
    mut written_at: Local<Option<Instant>>,
) {
    let is_due = exits.read().count() > 0 || written_at.is_none_or(|when| when.elapsed() >= INTERVAL);
    for (ship, last) in fits.0.iter_mut().filter(|(_, last)| last.is_unwritten) {
        // A fit that is restored before its ship has been read waits for it.
        let Some(hull) = catalogue.definitions.ships.get(ship) else { continue };
        if !is_due {
            return idle.stir();
        }
        (last.is_unwritten, *written_at) = (false, Some(Instant::now()));
        if let Some(Err(error)) = saved_fits(hull, &config).map(|mut saved| saved.keep_unnamed(&last.fit)) {
            notices.fail(format!("The fit cannot be kept for the next start: {error}"));
        }
    }
}
