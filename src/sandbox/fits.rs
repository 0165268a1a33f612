//! Each ship's last fit and its named fits. They are kept between runs, and follow the ship's slots as those change.

use std::time::{Duration, Instant};

use super::prelude::*;
use crate::{
    data::naev::Definitions,
    model::{
        demo::Scene,
        fitting::{Displaced, SavedFits, SlotLayout},
    },
};

/// While a fit keeps changing, as its cargo does in a drag, it is written out this often.
const INTERVAL: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<SlotsChanged>()
        .add_message::<FitRequest>()
        .init_resource::<Fits>()
        .add_systems(Update, (follow_slots, remember, serve).chain().in_set(SandboxSystems).before(super::session::fly))
        .add_systems(Last, write_unwritten);
}

/// A request about one of the flown ship's named fits.
#[derive(Message)]
pub(crate) enum FitRequest {
    /// Saves the current fit under this name.
    Save(String),
    Load(String),
    Rename {
        old: String,
        new: String,
    },
    Delete(String),
}

#[derive(Resource, Default)]
pub(crate) struct Fits {
    /// The flown ship's named fits. It is `None` for a vehicle, or if there is no folder for settings.
    pub named: Option<SavedFits>,
    /// A fit that a demo or a bout has put on the flown ship. It is not remembered as the user's own.
    pub borrowed: Option<Fit>,
    /// By ship, for those flown in this run. Any other ship's last fit is read from disk when it is first flown.
    last: BTreeMap<String, LastFit>,
}

#[derive(Default)]
struct LastFit {
    fit: Fit,
    /// Outfits that lost their slots in this run. They go back if an undo brings the slot back.
    displaced: Vec<Displaced>,
    is_unwritten: bool,
}

/// Announces that a ship's slots have changed, so that anything which holds a fit for that ship can update it.
#[derive(Message)]
pub(crate) struct SlotsChanged {
    ship: String,
    old: SlotLayout,
    new: SlotLayout,
    removed: Option<SlotId>,
}

impl SlotsChanged {
    /// Moves the outfits of `fit` to their slots' new places, if `ship` is the one that changed.
    pub fn carry(&self, ship: &str, fit: &mut Fit) {
        if ship == self.ship {
            *fit = self.old.carry(fit, &self.new, self.removed, &mut Vec::new());
        }
    }
}

impl Fits {
    /// The fit that `ship` last had, in this run or an earlier one.
    pub(super) fn of(&mut self, ship: &str, Workspace { catalogue, config, notices, .. }: &mut Workspace) -> Fit {
        let from_disk = || {
            let fit = catalogue.definitions.ships.get(ship).and_then(|hull| config.saved_fits(hull)?.unnamed);
            let fit = fit.unwrap_or_default();
            if !fit.is_stock() {
                notices
                    .say(format!("The {ship} has the fit that it last had. The Outfit tab puts back the stock one."));
            }
            LastFit { fit, ..default() }
        };
        self.last.entry(ship.to_owned()).or_insert_with(from_disk).fit.clone()
    }

    /// The user's own fit for a ship that has been flown in this run.
    pub fn last_of(&self, ship: &str) -> Fit {
        self.last.get(ship).map(|last| last.fit.clone()).unwrap_or_default()
    }

    /// Sets the first fit of `ship` in this run. It is a named fit, so it need not be written to disk.
    pub fn start_with(&mut self, ship: &str, fit: Fit) {
        self.last.insert(ship.to_owned(), LastFit { fit, ..default() });
    }

    /// Makes `fit` the last fit of `ship`, and has it written to disk for later runs.
    pub fn keep(&mut self, ship: &str, fit: &Fit) {
        let last = self.last.entry(ship.to_owned()).or_default();
        (last.fit, last.is_unwritten) = (fit.clone(), true);
    }
}

fn serve(mut requests: MessageReader<FitRequest>, mut fits: ResMut<Fits>, mut workspace: Workspace, flown: Flown) {
    let Workspace { commands, config, notices, .. } = &mut workspace;
    let Some(ship) = flown.as_ship() else { return fits.named = None };
    if !fits.named.as_ref().is_some_and(|saved| saved.are_for(ship.hull())) {
        fits.named = config.saved_fits(ship.hull());
    }
    let Some(saved) = &mut fits.named else { return };
    for request in requests.read() {
        let outcome = match request {
            FitRequest::Save(name) => saved.save(name, ship.fitted.pinned()),
            FitRequest::Rename { old, new } => saved.rename(old, new),
            FitRequest::Delete(name) => saved.delete(name),
            FitRequest::Load(name) => {
                saved.fits.get(name).into_iter().for_each(|fit| commands.trigger(StageRequest::Refit(fit.clone())));
                notices.note(saved.loss_of(name));
                Ok(())
            }
        };
        outcome.unwrap_or_else(|error| notices.fail(format!("Cannot change the saved fits: {error}")));
    }
}

/// When a ship's slots change, moves each outfit of its fits to where its slot now is. When an outfit's name changes,
/// by an edit or by an undo, they take the new one.
fn follow_slots(
    mut workspace: Workspace,
    (mut fits, playback): (ResMut<Fits>, Res<Playback>),
    mut earlier: Local<Arc<Definitions>>,
) {
    let Workspace { commands, catalogue, stage, config, editor, notices, .. } = &mut workspace;
    if !catalogue.is_changed() {
        return;
    }
    let earlier = std::mem::replace(&mut *earlier, catalogue.definitions.clone());
    let renamed = renamed_outfits(&earlier, &catalogue.definitions);
    if !renamed.is_empty() {
        fits.named = None;
        for (ship, LastFit { fit, is_unwritten, .. }) in &mut fits.last {
            let mut names =
                fit.slots.values_mut().filter_map(|name| Some((*renamed.get(name.as_str())?, name))).peekable();
            *is_unwritten |= names.peek().is_some();
            names.for_each(|(new, name)| new.clone_into(name));
            if *ship == stage.scene().ship && *fit != stage.scene().fit && !matches!(*playback, Playback::Playing(_)) {
                commands.trigger(StageRequest::Refit(fit.clone()));
            }
        }
    }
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
        if let Some(Err(error)) = config.saved_fits(was).map(|saved| saved.upgrade_version_1_files()) {
            notices.fail(format!("The saved fits of the {name} cannot follow its slots: {error}"));
        }
        if let Some(LastFit { fit, displaced, .. }) = fits.last.get_mut(name) {
            let known = displaced.len();
            *fit = old.carry(fit, &new, removed, displaced);
            for gone in displaced.iter().skip(known) {
                notices.say(format!("The {} came off the {name} with its slot.", gone.outfit));
            }
            if *name == stage.scene().ship && *fit != stage.scene().fit && !matches!(*playback, Playback::Playing(_)) {
                commands.trigger(StageRequest::Refit(fit.clone()));
            }
        }
        commands.write_message(SlotsChanged { ship: name.clone(), old, new, removed });
    }
    if has_seen_removal {
        editor.removed_slot = None;
    }
}

/// By its old name, the new name of each outfit whose file now calls it something else.
fn renamed_outfits<'a>(earlier: &'a Definitions, now: &'a Definitions) -> HashMap<&'a str, &'a str> {
    let only_in = |one: &'a Definitions, other: &'a Definitions| {
        let outfits = one.outfits.iter().filter(|(name, _)| !other.outfits.contains_key(*name));
        HashMap::<_, _>::from_iter(outfits.map(|(name, outfit)| (&outfit.name.at.origin().display, name.as_str())))
    };
    let new = only_in(now, earlier);
    only_in(earlier, now).into_iter().filter_map(|(file, old)| Some((old, *new.get(file)?))).collect()
}

/// Notes any change to the flown fit as that ship's last fit.
fn remember(stage: Res<Stage>, playback: Res<Playback>, mut fits: ResMut<Fits>) {
    let Scene { ship, fit, .. } = stage.scene();
    if matches!(*playback, Playback::Playing(_)) {
        fits.borrowed = Some(fit.clone());
    }
    fits.borrowed.take_if(|borrowed| borrowed != fit);
    let is_known = fits.last.get(ship).map_or(fit.is_stock(), |last| last.fit == *fit);
    if stage.is_changed() && !is_known && fits.borrowed.is_none() {
        fits.keep(ship, fit);
    }
}

fn write_unwritten(
    mut fits: ResMut<Fits>,
    mut workspace: Workspace,
    mut exits: MessageReader<AppExit>,
    mut written_at: Local<Option<Instant>>,
) {
    let Workspace { catalogue, config, notices, idle, .. } = &mut workspace;
    let is_due = exits.read().count() > 0 || written_at.is_none_or(|when| when.elapsed() >= INTERVAL);
    for (ship, last) in fits.last.iter_mut().filter(|(_, last)| last.is_unwritten) {
        // A fit may be restored before its ship has been read, and then waits for the ship.
        let Some(hull) = catalogue.definitions.ships.get(ship) else { continue };
        if !is_due {
            return idle.keep_awake();
        }
        (last.is_unwritten, *written_at) = (false, Some(Instant::now()));
        if let Some(Err(error)) = config.saved_fits(hull).map(|mut saved| saved.keep_unnamed(&last.fit)) {
            notices.fail(format!("The fit cannot be kept for the next start: {error}"));
        }
    }
}
