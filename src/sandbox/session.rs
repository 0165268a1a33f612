//! Which ship is flown, opening files, and turning from page to page.

use std::path::{Path, PathBuf};

use bevy::{prelude::*, window::PrimaryWindow};

use super::{Action, Findings, Intent, Notices, Page, Recorder, SandboxSystems, Settings, Tab, Workshop};
use crate::{
    catalogue::Catalogue,
    demo::{Behaviour, Demo},
    flight::Motion,
    hud::Overlays,
    layers::Manifest,
    loading::Sources,
    naev::Fit,
    sim::{Built, Player, Stage, Tape, Tick},
    view::{Exhibits, Framing, Lens},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Open>()
        .add_message::<Fly>()
        .add_systems(Update, (open, finish_opening, act, fly, turn_page, name_window).chain().in_set(SandboxSystems));
}

/// Asks for a file or a folder to be opened: a ship, a plugin, a game or a demo.
#[derive(Message)]
pub(crate) struct Open(pub PathBuf);

/// Asks for this ship or vehicle to be flown.
#[derive(Message)]
pub(crate) struct Fly(pub String);

/// What to fly once the data has been read.
#[derive(Resource, Clone, PartialEq)]
pub(crate) enum Opening {
    Nothing,
    Anything,
    Name(String),
    File(PathBuf),
    Demo(Box<Demo>),
}

impl Opening {
    /// Whether `path` is meant as a demo. A manifest is the only other TOML that people open.
    pub fn is_demo(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) && !Manifest::is_at(path)
    }

    /// What to fly after `path` has been added to the layers.
    pub fn of_path(path: &Path) -> Self {
        let is_xml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml"));
        if is_xml && !Manifest::is_at(path) { Self::File(path.to_owned()) } else { Self::Anything }
    }
}

fn open(
    (mut asked, mut dropped): (MessageReader<Open>, MessageReader<FileDragAndDrop>),
    (mut sources, mut opening): (ResMut<Sources>, ResMut<Opening>),
    (mut settings, mut notices): (ResMut<Settings>, ResMut<Notices>),
) {
    let dropped = dropped.read().filter_map(|event| {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = event { Some(path_buf) } else { None }
    });
    for path in asked.read().map(|open| &open.0).chain(dropped) {
        let opened = if Opening::is_demo(path) {
            Demo::load(path).map(|demo| Opening::Demo(Box::new(demo)))
        } else {
            sources.layers.add(path).map(|()| Opening::of_path(path))
        };
        match opened {
            Ok(next) => {
                *opening = next;
                settings.remember(path);
            }
            Err(problem) => notices.fail(problem),
        }
    }
}

fn finish_opening(
    (mut opening, sources, mut catalogue): (ResMut<Opening>, Res<Sources>, ResMut<Catalogue>),
    (settings, stage, mut recorder): (Res<Settings>, Res<Stage>, ResMut<Recorder>),
    mut notices: ResMut<Notices>,
    (mut fly, mut exit): (MessageWriter<Fly>, MessageWriter<AppExit>),
) {
    // A change of layers is not even pending until the next frame.
    if *opening == Opening::Nothing || sources.is_changed() || !sources.is_settled() {
        return;
    }
    let wanted = std::mem::replace(&mut *opening, Opening::Nothing);
    let name = match &wanted {
        Opening::Nothing | Opening::Anything => Ok(catalogue.any_craft(settings.ship.as_deref())),
        Opening::Name(name) => catalogue.resolve_name(name),
        Opening::File(path) => catalogue.bypass_change_detection().resolve_file(path),
        Opening::Demo(demo) => return recorder.cue(*demo.clone()),
    };
    let is_broken =
        |path: &PathBuf| catalogue.layers.path_of(path).is_some_and(|path| catalogue.broken.contains_key(&path));
    match (name, wanted) {
        (Ok(name), _) => {
            fly.write(Fly(name));
        }
        // The problems panel says why, and the ship appears when the file is mended.
        (Err(_), Opening::File(path)) if is_broken(&path) => *opening = Opening::File(path),
        (Err(why), Opening::Name(_)) if catalogue.broken.is_empty() => {
            anstream::eprintln!("error: {why}");
            exit.write(AppExit::error());
        }
        (Err(why), _) => {
            notices.fail(why);
            fly.write_batch(stage.scene.ship.is_empty().then(|| Fly(catalogue.any_craft(None))));
        }
    }
}

pub(super) fn act(
    mut actions: MessageReader<Action>,
    mut stage: ResMut<Stage>,
    catalogue: Res<Catalogue>,
    player: Query<(&Built, &Motion), With<Player>>,
    tick: Res<Tick>,
    mut fly: MessageWriter<Fly>,
) {
    for action in actions.read() {
        match (action, player.single()) {
            (Action::NextShip | Action::PreviousShip, _) => {
                let mut names: Vec<&str> = catalogue.crafts().map(|(name, _)| name).collect();
                if *action == Action::PreviousShip {
                    names.reverse();
                }
                let next = names.iter().skip_while(|name| **name != stage.scene.ship).nth(1).or(names.first());
                fly.write_batch(next.map(|name| Fly((*name).to_owned())));
            }
            (Action::AddTarget, Ok((blueprint, motion))) => {
                stage.scene.add_target(&blueprint.name, Behaviour::Still, blueprint, motion.heading, tick.0)
            }
            _ => {}
        }
    }
}

fn fly(
    mut asked: MessageReader<Fly>,
    (mut stage, catalogue): (ResMut<Stage>, Res<Catalogue>),
    (mut settings, mut overlays, mut intent): (ResMut<Settings>, ResMut<Overlays>, ResMut<Intent>),
) {
    let Some(Fly(name)) = asked.read().last().filter(|Fly(name)| *name != stage.scene.ship) else { return };
    let [was_vehicle, is_vehicle] = [&stage.scene.ship, name].map(|name| catalogue.vehicles.contains_key(name));
    if was_vehicle != is_vehicle {
        stage.scene.targets.clear();
        stage.restart();
        overlays.arcs = is_vehicle;
    }
    stage.scene.ship = name.clone();
    stage.scene.fit = Fit::default();
    settings.ship = Some(name.clone());
    overlays.selected = None;
    intent.switches = 0;
}

fn turn_page(
    page: Res<Page>,
    (mut stage, mut lens, mut overlays): (ResMut<Stage>, ResMut<Lens>, ResMut<Overlays>),
    (mut settings, mut exhibits): (ResMut<Settings>, ResMut<Exhibits>),
    mut last: Local<Option<(Page, bool)>>,
) {
    lens.shows_reach = overlays.arcs;
    if last.is_some_and(|(last, _)| last == *page) {
        return;
    }
    // The workbench always numbers the mounts. Flight goes back to what it had.
    let mounts_in_flight =
        last.filter(|(last, _)| *last == Page::Workbench).map_or(overlays.mounts, |(_, mounts)| mounts);
    *last = Some((*page, mounts_in_flight));
    overlays.mounts = mounts_in_flight || *page == Page::Workbench;
    overlays.gauges = *page == Page::Fly;
    *exhibits = Exhibits { hulls: Vec::new(), alone: !page.shows_scene() };
    let framing = match *page {
        Page::Fly => Framing::Follow,
        Page::Workbench => Framing::Turntable { strip: true },
        _ => Framing::Exhibits,
    };
    *lens = Lens { framing, clear_area: lens.clear_area, ..default() };
    if page.shows_scene() {
        stage.set_standing(*page == Page::Workbench);
    }
    if *page == Page::Workbench {
        settings.tab = Tab::Edit;
    }
}

fn name_window(
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    (stage, workshop, findings, tape): (Res<Stage>, Res<Workshop>, Res<Findings>, Res<Tape>),
) {
    let states = [
        (workshop.unsaved().next().is_some(), " (unsaved)"),
        (findings.has_broken_file, " (broken file)"),
        (matches!(*tape, Tape::Recording { .. }), " (recording)"),
    ];
    let states: String = states.into_iter().filter_map(|(holds, state)| holds.then_some(state)).collect();
    let title = format!("{}{states} - Shakedown", stage.scene.ship.replace(char::is_control, " "));
    if window.title != title {
        window.title = title;
    }
}
