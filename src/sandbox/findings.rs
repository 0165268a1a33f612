//! Runs `check`'s rules on the flown ship after every change, off the main thread.

use std::time::{Duration, Instant};

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};

use super::SandboxSystems;
use crate::{
    base::diagnostic::{Code, Diagnostic, tidy},
    data::catalogue::Catalogue,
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
    checked: Vec<Diagnostic>,
    stale_since: Option<Instant>,
    task: Option<Task<Vec<Diagnostic>>>,
}

impl Findings {
    /// Whether `list` may be out of date.
    pub fn is_busy(&self) -> bool {
        self.stale_since.is_some() || self.task.is_some()
    }
}

fn update(
    mut findings: ResMut<Findings>,
    catalogue: Res<Catalogue>,
    art_store: Res<ArtStore>,
    (stage, lua): (Res<Stage>, Res<Lua>),
    player: Query<Ref<Built>, With<Player>>,
) {
    let findings = &mut *findings;
    let player = player.single().ok();
    if catalogue.is_changed() || player.as_ref().is_some_and(DetectChanges::is_changed) {
        findings.stale_since = Some(Instant::now());
    }
    if findings.ship != stage.scene().ship {
        findings.ship = stage.scene().ship.clone();
        findings.checked = Vec::new();
        findings.stale_since = Some(Instant::now());
        findings.task = None;
    }
    if let Some(done) = findings.task.as_mut().and_then(check_ready) {
        findings.checked = done;
        findings.task = None;
    }
    if findings.task.is_none() && findings.stale_since.take_if(|since| since.elapsed() >= DELAY).is_some() {
        let outfits = player
            .iter()
            .filter_map(|blueprint| blueprint.as_ship())
            .flat_map(|ship| ship.fitted.outfits())
            .map(|(_, outfit)| outfit.name.value.clone())
            .collect();
        let catalogue = catalogue.clone();
        let ship = findings.ship.clone();
        findings.task = Some(AsyncComputeTaskPool::get().spawn(async move { catalogue.check_craft(&ship, &outfits) }));
    }
    // What stops a file being read is known at once, with no checking.
    findings.list = findings
        .checked
        .iter()
        .chain(catalogue.readings.broken.values())
        .chain(art_store.problems())
        .cloned()
        .collect();
    // Its scripts as they have really run, which `check` can only try at rest.
    let is_news = |finding: &Diagnostic| {
        let is_same = |known: &Diagnostic| known.code == finding.code && known.at.to_string() == finding.at.to_string();
        !matches!(finding.code, Code::MissingFile | Code::StandIn) && !findings.checked.iter().any(is_same)
    };
    findings.list.extend(lua.findings(&catalogue.library).into_iter().filter(is_news));
    tidy(&mut findings.list);
    findings
        .list
        .sort_by_key(|finding| (!catalogue.readings.broken.contains_key(&finding.at.origin().path), finding.severity));
    findings.has_broken_file = catalogue.has_unreadable_file();
}
