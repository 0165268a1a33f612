//! The findings that the Problems panel lists. `check`'s rules run in the background after every change, on the flown
//! ship and on the open plugins. A click on a finding shows it or fixes it.

use std::time::{Duration, Instant};

use super::{Editor, Job, Tab, prelude::*};
use crate::{
    data::art::MODEL_HEADINGS,
    engine::{
        loading::ArtStore,
        sim::{Lua, Pilot, Previous},
    },
    tools::{
        check::{check_craft, check_plugins},
        edit::Part,
        fix::Mended,
    },
};

/// How long after a change a check starts. It decodes the ship's art, which would delay showing the change itself.
const DELAY: Duration = Duration::from_millis(200);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<FindingRequest>()
        .init_resource::<Findings>()
        .add_systems(Update, (update, serve, turn_to_frame).chain().in_set(SandboxSystems));
}

#[derive(Message)]
pub(crate) enum FindingRequest {
    /// Shows the slot, emitter or frame of the flown ship that this finding concerns.
    Show(Diagnostic),
    /// Makes the fixes of these findings, and saves the files at once.
    Fix(Vec<Diagnostic>),
}

#[derive(Resource, Default)]
pub(crate) struct Findings {
    /// Every finding, the worst first.
    pub list: Vec<Diagnostic>,
    pub has_broken_file: bool,
    /// The name of the ship that `of_ship` checks.
    ship: String,
    /// The flown ship has a check of its own, so that its findings need not wait for those of a large plugin.
    of_ship: Check,
    of_plugins: Check,
    /// The sprite frame that the ship is to turn to, once it is on the workbench's turntable.
    frame_to_show: Option<u32>,
}

/// A check that runs in the background whenever its input changes, and what it last found.
#[derive(Default)]
struct Check {
    found: Vec<Diagnostic>,
    stale_since: Option<Instant>,
    job: Job<Vec<Diagnostic>>,
}

impl Check {
    fn is_busy(&self) -> bool {
        self.stale_since.is_some() || self.job.is_running()
    }

    /// Takes the result of the running check if it is ready, and returns whether it is time to start another.
    fn is_due(&mut self, has_changed: bool) -> bool {
        if has_changed {
            self.stale_since = Some(Instant::now());
        }
        if let Some(found) = self.job.poll() {
            self.found = found;
        }
        !self.job.is_running() && self.stale_since.take_if(|since| since.elapsed() >= DELAY).is_some()
    }
}

impl Findings {
    /// Whether `list` may be out of date.
    pub fn is_busy(&self) -> bool {
        self.of_ship.is_busy() || self.of_plugins.is_busy()
    }
}

/// Starts any check that is due, and gathers `Findings::list` from every source.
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
    if findings.of_ship.is_due(is_another || is_refitted || catalogue.is_changed()) {
        let fitted = player.iter().filter_map(|blueprint| blueprint.as_ship()).flat_map(|ship| ship.fitted.outfits());
        let outfits = fitted.map(|(_, outfit)| outfit.name.value.clone()).collect();
        let (catalogue, ship) = (catalogue.clone(), stage.scene().ship.clone());
        findings.of_ship.job.start(move |_| check_craft(&catalogue, &ship, &outfits));
    }
    if findings.of_plugins.is_due(catalogue.is_changed()) {
        let catalogue = catalogue.clone();
        findings.of_plugins.job.start(move |_| check_plugins(&catalogue));
    }
    // A finding in an older version of a file is dropped as soon as the file changes.
    let of_plugins = findings.of_plugins.found.iter().filter(|finding| {
        let is_current = |file: &Arc<DataFile>| Arc::ptr_eq(&file.source, &finding.at.source);
        finding.code != Code::BaseGameMissing && catalogue.file(&finding.at.origin().path).is_none_or(is_current)
    });
    // Files and art that cannot be read are known at once, with no check.
    let at_once = catalogue.readings.broken.values().chain(&editor.unreadable).chain(art_store.problems());
    findings.list = findings.of_ship.found.iter().chain(of_plugins).chain(at_once).cloned().collect();
    // Add what the ship's scripts have reported in flight, since `check` runs them only at rest.
    let is_new = |finding: &Diagnostic| {
        let is_same = |known: &Diagnostic| known.code == finding.code && known.at.to_string() == finding.at.to_string();
        !matches!(finding.code, Code::MissingFile | Code::StandIn) && !findings.of_ship.found.iter().any(is_same)
    };
    findings.list.extend(lua.findings(&catalogue.libraries).into_iter().filter(is_new));
    tidy(&mut findings.list);
    let own = catalogue.definitions.ships.get(&findings.ship);
    findings.list.sort_by_key(|finding| {
        let is_broken = catalogue.readings.broken.contains_key(&finding.at.origin().path);
        (!is_broken, finding.severity, !own.is_some_and(|ship| ship.owns(&finding.at)))
    });
    findings.has_broken_file = catalogue.has_unreadable_file() || !editor.unreadable.is_empty();
}

fn serve(
    mut requests: MessageReader<FindingRequest>,
    mut workspace: Workspace,
    (mut findings, mut overlays): (ResMut<Findings>, ResMut<Overlays>),
    flown: Option<Flown>,
) {
    for request in requests.read() {
        match (request, flown.as_ref().and_then(|craft| craft.as_ship()).map(|ship| ship.hull())) {
            (FindingRequest::Fix(chosen), _) => fix(&mut workspace, chosen),
            (FindingRequest::Show(finding), Some(ship)) => {
                overlays.selected = part_at(ship, finding);
                overlays.polygon |= finding.code == Code::Collision;
                // A frame of another ship means nothing on this one.
                let owner = workspace.catalogue.file(&finding.at.origin().path).and_then(|file| file.ship());
                findings.frame_to_show = finding.frame.filter(|_| owner.is_none_or(|owner| *owner.name == *ship.name));
                if overlays.selected.is_some() || findings.frame_to_show.is_some() {
                    workspace.commands.set_state(Page::Workbench);
                } else if ship.slots.iter().any(|slot| slot.at.contains(&finding.at)) {
                    workspace.settings.tab = Tab::Outfit;
                }
            }
            (FindingRequest::Show(_), None) => {}
        }
    }
}

fn fix(workspace: &mut Workspace, findings: &[Diagnostic]) {
    let mended = Mended::only(&workspace.catalogue, findings);
    let change = mended.change(&workspace.catalogue);
    mended.failures.iter().for_each(|why| workspace.notices.fail(format!("Not done: {why}.")));
    match workspace.write(&change) {
        Ok(()) if change.is_empty() => {}
        Ok(()) => {
            let (fixes, files) = (counted(mended.fixes, "problem"), counted(change.files().len(), "file"));
            workspace.notices.say(format!("Fixed {fixes}, in {files}."));
        }
        Err(refusal) => workspace.notices.fail(format!("Not done: {refusal}.")),
    }
}

/// The mount or emitter of `ship` whose element holds `finding`.
fn part_at(ship: &Ship, finding: &Diagnostic) -> Option<Part> {
    let mount = ship.weapon_slots().position(|slot| slot.at.contains(&finding.at)).map(Part::Mount);
    mount.or_else(|| ship.emitters.iter().position(|emitter| emitter.at.contains(&finding.at)).map(Part::Emitter))
}

fn turn_to_frame(
    mut findings: ResMut<Findings>,
    flown: Flown,
    player: Single<(&Pilot, &mut Motion, &mut Previous), With<Player>>,
) {
    let (pilot, mut motion, mut previous) = player.into_inner();
    if let Some(frame) = findings.frame_to_show.take_if(|_| matches!(pilot, Pilot::Stand { .. })) {
        motion.heading = Attitude::of_frame(frame, flown.look.frames().unwrap_or(MODEL_HEADINGS)).heading;
        previous.0 = None;
    }
}
