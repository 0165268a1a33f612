//! Runs `check`'s rules on the flown ship and on the open plugins after every change, off the main thread.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};

use super::{Editor, SandboxSystems};
use crate::{
    base::diagnostic::{Code, Diagnostic, tidy},
    data::catalogue::{Catalogue, DataFile},
    engine::{
        loading::ArtStore,
        sim::{Built, Lua, Player, Stage},
    },
};

/// Checking decodes the ship's art, so it waits until the change itself is on screen.
const DELAY: Duration = Duration::from_millis(200);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Findings>().add_systems(Update, update.in_set(SandboxSystems));
}

#[derive(Resource, Default)]
pub(crate) struct Findings {
    /// The worst first.
    pub list: Vec<Diagnostic>,
    pub has_broken_file: bool,
    ship: String,
    /// The ship has a check of its own, so that it need not wait for a large plugin's.
    of_ship: Check,
    of_plugins: Check,
}

/// The last answer of a check that runs in the background.
#[derive(Default)]
struct Check {
    found: Vec<Diagnostic>,
    stale_since: Option<Instant>,
    task: Option<Task<Vec<Diagnostic>>>,
}

impl Check {
    fn is_busy(&self) -> bool {
        self.stale_since.is_some() || self.task.is_some()
    }

    /// Takes any answer, and starts what `prepare` gives if another check is due.
    fn advance<F>(&mut self, is_stale: bool, prepare: impl FnOnce() -> F)
    where
        F: FnOnce() -> Vec<Diagnostic> + Send + 'static,
    {
        if is_stale {
            self.stale_since = Some(Instant::now());
        }
        if let Some(done) = self.task.as_mut().and_then(check_ready) {
            self.found = done;
            self.task = None;
        }
        if self.task.is_none() && self.stale_since.take_if(|since| since.elapsed() >= DELAY).is_some() {
            let check = prepare();
            self.task = Some(AsyncComputeTaskPool::get().spawn(async move { check() }));
        }
    }
}

impl Findings {
    /// Whether `list` may be out of date.
    pub fn is_busy(&self) -> bool {
        self.of_ship.is_busy() || self.of_plugins.is_busy()
    }
}

fn update(
    mut findings: ResMut<Findings>,
    catalogue: Res<Catalogue>,
    art_store: Res<ArtStore>,
    (stage, lua, editor): (Res<Stage>, Res<Lua>, Res<Editor>),
    player: Query<Ref<Built>, With<Player>>,
) {
    let findings = &mut *findings;
    let player = player.single().ok();
    let is_another = findings.ship != stage.scene().ship;
    if is_another {
        findings.ship = stage.scene().ship.clone();
        findings.of_ship = Check::default();
    }
    let is_refitted = player.as_ref().is_some_and(DetectChanges::is_changed);
    findings.of_ship.advance(is_another || is_refitted || catalogue.is_changed(), || {
        let fitted = player.iter().filter_map(|blueprint| blueprint.as_ship()).flat_map(|ship| ship.fitted.outfits());
        let outfits = fitted.map(|(_, outfit)| outfit.name.value.clone()).collect();
        let (catalogue, ship) = (catalogue.clone(), stage.scene().ship.clone());
        move || catalogue.check_craft(&ship, &outfits)
    });
    findings.of_plugins.advance(catalogue.is_changed(), || {
        let catalogue = catalogue.clone();
        move || catalogue.check_plugins()
    });
    // What was found in an older version of a file goes as soon as the file changes.
    let of_plugins = findings.of_plugins.found.iter().filter(|finding| {
        let is_current = |file: &Arc<DataFile>| Arc::ptr_eq(&file.source, &finding.at.source);
        finding.code != Code::BaseGameMissing && catalogue.file(&finding.at.origin().path).is_none_or(is_current)
    });
    // What stops a file being read is known at once, with no checking.
    let at_once = catalogue.readings.broken.values().chain(&editor.unreadable).chain(art_store.problems());
    findings.list = findings.of_ship.found.iter().chain(of_plugins).chain(at_once).cloned().collect();
    // Its scripts as they have really run, which `check` can only try at rest.
    let is_news = |finding: &Diagnostic| {
        let is_same = |known: &Diagnostic| known.code == finding.code && known.at.to_string() == finding.at.to_string();
        !matches!(finding.code, Code::MissingFile | Code::StandIn) && !findings.of_ship.found.iter().any(is_same)
    };
    findings.list.extend(lua.findings(&catalogue.libraries).into_iter().filter(is_news));
    tidy(&mut findings.list);
    let own = catalogue.definitions.ships.get(&findings.ship);
    findings.list.sort_by_key(|finding| {
        let is_broken = catalogue.readings.broken.contains_key(&finding.at.origin().path);
        (!is_broken, finding.severity, !own.is_some_and(|ship| ship.owns(&finding.at)))
    });
    findings.has_broken_file = catalogue.has_unreadable_file() || !editor.unreadable.is_empty();
}
