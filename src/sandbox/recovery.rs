//! Keeps unsaved edits on disk as they are made, and offers back those that a killed window left.

use std::time::{Duration, Instant};

use super::{ConfigFolder, Dialog, Fits, Opening, prelude::*};
use crate::{
    engine::sim::Cancel,
    tools::edit::{Draft, RecoveryFile, UnsavedWork},
};

/// While edits keep coming, as in a drag, they are written out this often.
const INTERVAL: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Recover>()
        .init_resource::<Recovery>()
        .add_systems(Startup, offer)
        .add_systems(Update, (answer, quit_on_interrupt).in_set(SandboxSystems))
        .add_systems(Last, keep);
}

/// The user's answer to the offer.
#[derive(Message, Clone, Copy)]
pub(super) enum Recover {
    Restore,
    Discard,
}

#[derive(Resource, Default)]
pub(super) struct Recovery {
    /// The unsaved work of a window that was killed. Unless it is restored or discarded, the next start offers it
    /// again.
    pub offered: Option<(RecoveryFile, UnsavedWork)>,
    /// This window's recovery file, and the work that was last written to it.
    own: Option<(RecoveryFile, UnsavedWork)>,
    written_at: Option<Instant>,
    has_failed: bool,
}

fn folder(config: &ConfigFolder) -> Option<PathBuf> {
    config.0.as_ref().map(|config| config.join("recovery"))
}

fn offer(mut recovery: ResMut<Recovery>, mut workspace: Workspace) {
    let Workspace { config, dialogs, notices, .. } = &mut workspace;
    match folder(config).and_then(|folder| RecoveryFile::left_behind(&folder)) {
        Some(Ok(offered)) => (recovery.offered, dialogs.modal) = (Some(offered), Some(Dialog::Recover)),
        Some(Err(problem)) => notices.fail(format!("Unsaved work from an earlier run cannot be restored: {problem}")),
        None => {}
    }
}

fn answer(
    mut answers: MessageReader<Recover>,
    mut recovery: ResMut<Recovery>,
    mut fits: ResMut<Fits>,
    mut workspace: Workspace,
) {
    let Workspace { commands, stage, layers, editor, dialogs, notices, .. } = &mut workspace;
    let Some(answer) = answers.read().last() else { return };
    let Some((file, work)) = recovery.offered.take() else { return };
    dialogs.modal = None;
    if let Recover::Discard = answer {
        return file.remove().unwrap_or_else(|error| notices.fail(format!("Cannot discard it: {error}")));
    }
    let restored: Option<Vec<Draft>> =
        layers.change(|layers| work.edits.iter().map(|edit| edit.restore(layers)).collect());
    let Some(restored) = restored else {
        return notices.fail(format!("The edits can no longer be read. Their text is in {}", file.path.shown()));
    };
    editor.drafts.extend(restored.into_iter().map(|draft| (draft.origin().path.clone(), draft)));
    work.fits.iter().for_each(|(ship, fit)| fits.keep(ship, fit));
    if let Some(fit) = work.fits.get(&stage.scene().ship) {
        commands.trigger(StageRequest::Refit(fit.clone()));
    }
    commands.insert_resource(Opening::Again(work.ship.clone()));
    // This window takes over the old recovery file, so that the work is on disk at every moment.
    recovery.own = Some((file, work));
}

fn quit_on_interrupt(cancel: Res<Cancel>, mut exit: MessageWriter<AppExit>) {
    if cancel.is_set() {
        exit.write(AppExit::error());
    }
}

/// Keeps this window's recovery file in step with its unsaved edits.
fn keep(mut recovery: ResMut<Recovery>, mut workspace: Workspace, mut exits: MessageReader<AppExit>) {
    let Workspace { catalogue, stage, config, editor, notices, idle, .. } = &mut workspace;
    let exit = exits.read().last();
    let work = UnsavedWork::new(&stage.scene().ship, editor.unsaved().map(|(_, draft)| draft), &catalogue.layers);
    let is_current = recovery.own.as_ref().map_or(work.is_empty(), |(_, written)| *written == work);
    let is_too_soon = exit.is_none() && recovery.written_at.is_some_and(|when| when.elapsed() < INTERVAL);
    if !is_current && is_too_soon && !recovery.has_failed {
        idle.keep_awake();
    } else if !is_current && !is_too_soon {
        recovery.written_at = Some(Instant::now());
        let outcome = recovery.write(work, folder(config));
        if let (Err(error), false) = (&outcome, recovery.has_failed) {
            notices.fail(format!("Unsaved work cannot be kept safe from a crash: {error}"));
        }
        recovery.has_failed = outcome.is_err();
    }
    if exit.is_some() && recovery.own.is_some() && !recovery.has_failed {
        notices.say("Unsaved work is kept, and will be offered at the next start.");
    }
}

impl Recovery {
    fn write(&mut self, work: UnsavedWork, folder: Option<PathBuf>) -> io::Result<()> {
        if work.is_empty() {
            return self.own.take().map_or(Ok(()), |(file, _)| file.remove());
        }
        match &mut self.own {
            Some((file, written)) => file.write(&work).map(|()| *written = work),
            None => {
                let file =
                    RecoveryFile::create(&folder.ok_or_else(|| io::Error::other("there is no folder for settings"))?)?;
                file.write(&work).map(|()| self.own = Some((file, work)))
            }
        }
    }
}
