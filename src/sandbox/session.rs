//! Which ship is flown, opening files, and turning from page to page.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use bevy::{prelude::*, window::PrimaryWindow};

use super::{
    Action, ArtRequest, ConfigFolder, Editor, Findings, Fits, Intent, Notices, Page, Recorder, SandboxSystems,
    Settings, Tab,
};
use crate::{
    base::diagnostic::printable,
    data::{
        catalogue::{Catalogue, Choices},
        layers::Manifest,
    },
    engine::{
        hud::Overlays,
        loading::{Input, LiveLayers},
        sim::{Built, Playback, Player, Stage, StageRequest},
        view::{CameraSettings, Exhibits, Framing},
    },
    model::demo::{Behaviour, Demo},
    tools::{change, import::Art},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Open>().add_message::<Fly>().add_systems(
        Update,
        (open, finish_opening, follow_rename, act, fly, turn_page, name_window).chain().in_set(SandboxSystems),
    );
}

/// Asks for a file or a folder to be opened: a ship, a plugin, a game, a demo or art.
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
    /// The ship of an earlier run, if the data still has it.
    Again(String),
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
    (mut layers, mut choices, mut opening): (ResMut<LiveLayers>, ResMut<Input<Choices>>, ResMut<Opening>),
    (mut settings, mut notices): (ResMut<Settings>, ResMut<Notices>),
    mut offers: MessageWriter<ArtRequest>,
) {
    let dropped = dropped.read().filter_map(|event| {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = event { Some(path_buf) } else { None }
    });
    for path in asked.read().map(|open| &open.0).chain(dropped) {
        if Art::is_at(path) {
            offers.write(ArtRequest::Offer { file: path.clone(), replaces_art: false });
            continue;
        }
        let opened = if Opening::is_demo(path) {
            Demo::load(path).map(|demo| Opening::Demo(Box::new(demo)))
        } else {
            let recovered = layers.change(|layers| layers.add(path).map(|()| change::recover(layers)));
            recovered.iter().flatten().for_each(|note| notices.say(format!("Note: {note}.")));
            recovered.map(|_| Opening::of_path(path))
        };
        match opened {
            Ok(next) => {
                if let Opening::File(file) = &next {
                    choices.named_files.retain(|earlier| earlier != file);
                    choices.named_files.push(file.clone());
                }
                *opening = next;
                settings.remember(path);
            }
            Err(problem) => notices.fail(problem),
        }
    }
}

fn finish_opening(
    (mut opening, catalogue): (ResMut<Opening>, Res<Catalogue>),
    (layers, choices, editor): (Res<LiveLayers>, Res<Input<Choices>>, Res<Editor>),
    (settings, stage, mut recorder): (Res<Settings>, Res<Stage>, ResMut<Recorder>),
    (mut notices, mut fits, config): (ResMut<Notices>, ResMut<Fits>, Res<ConfigFolder>),
    (mut fly, mut exit): (MessageWriter<Fly>, MessageWriter<AppExit>),
) {
    if *opening == Opening::Nothing {
        return;
    }
    let layers = layers.get();
    let file = if let Opening::File(place) = &*opening { layers.path_of(place) } else { None };
    let has_caught_up = catalogue.is_read()
        && !layers.changed_since(&catalogue.layers, |path| file.as_deref() == Some(path) || !layers.has(path))
        && catalogue.choices.named_files == choices.named_files
        && editor.unsaved().all(|(path, _)| catalogue.layers.is_unsaved(path));
    if !has_caught_up {
        return;
    }
    let wanted = std::mem::replace(&mut *opening, Opening::Nothing);
    let name = match &wanted {
        Opening::Nothing | Opening::Anything => Ok(catalogue.any_craft(settings.ship.as_deref())),
        Opening::Name(given) => catalogue
            .resolve_with_fit(given, config.0.as_deref())
            .map(|(name, fit, loss)| {
                if !fit.is_stock() {
                    fits.start_with(&name, fit);
                }
                loss.into_iter().for_each(|loss| notices.say(format!("Note: {loss}.")));
                name
            })
            .map_err(|error| error.to_string()),
        Opening::Again(name) => catalogue.resolve_name(name),
        Opening::File(path) => catalogue.resolve_file(path),
        Opening::Demo(demo) => return recorder.cue(*demo.clone()),
    };
    let broken = &catalogue.readings.broken;
    match (name, wanted) {
        (Ok(name), _) => {
            fly.write(Fly(name));
        }
        // The problems panel says why, and the ship appears when the file is mended.
        (Err(_), Opening::File(path)) if file.is_some_and(|file| broken.contains_key(&file)) => {
            *opening = Opening::File(path)
        }
        (Err(why), Opening::Name(_)) if broken.is_empty() => {
            anstream::eprintln!("error: {}", printable(&why));
            exit.write(AppExit::error());
        }
        (Err(why), _) => {
            notices.fail(why);
            fly.write_batch(stage.scene().ship.is_empty().then(|| Fly(catalogue.any_craft(None))));
        }
    }
}

/// When the flown craft's file gives it another name, the window goes with it.
fn follow_rename(
    mut commands: Commands,
    player: Single<&Built, With<Player>>,
    (catalogue, stage, mut settings): (Res<Catalogue>, Res<Stage>, ResMut<Settings>),
    mut earlier: Local<BTreeSet<String>>,
) {
    if !catalogue.is_changed() && !earlier.is_empty() {
        return;
    }
    let known = std::mem::replace(
        &mut *earlier,
        catalogue.definitions.ships.keys().chain(catalogue.vehicles.keys()).cloned().collect(),
    );
    let old = &stage.scene().ship;
    let ships = catalogue.definitions.ships.iter().map(|(name, ship)| (name, ship.name.at.origin()));
    let all = ships.chain(catalogue.vehicles.iter().map(|(name, vehicle)| (name, vehicle.at.origin())));
    let mut newcomers = all.filter(|(name, origin)| origin.path == player.origin().path && !known.contains(*name));
    if let Some((new, _)) = newcomers.next().filter(|_| known.contains(old) && *old == player.name)
        && catalogue.file(&player.origin().path).is_some_and(|file| file.ship().is_some() || !catalogue.has_craft(old))
    {
        settings.ship = Some(new.clone());
        commands.trigger(StageRequest::Fly { ship: new.clone(), fit: stage.scene().fit.clone() });
    }
}

pub(super) fn act(
    mut commands: Commands,
    mut actions: MessageReader<Action>,
    stage: Res<Stage>,
    catalogue: Res<Catalogue>,
    mut fly: MessageWriter<Fly>,
) {
    for action in actions.read() {
        match action {
            Action::NextShip | Action::PreviousShip => {
                let mut names: Vec<&str> = catalogue.crafts().map(|(name, _)| name).collect();
                if *action == Action::PreviousShip {
                    names.reverse();
                }
                let next = names.iter().skip_while(|name| **name != stage.scene().ship).nth(1).or(names.first());
                fly.write_batch(next.map(|name| Fly((*name).to_owned())));
            }
            Action::AddTarget => commands
                .trigger(StageRequest::AddTarget { ship: stage.scene().ship.clone(), behaviour: Behaviour::Still }),
            _ => {}
        }
    }
}

pub(super) fn fly(
    mut asked: MessageReader<Fly>,
    mut commands: Commands,
    (stage, catalogue, config): (Res<Stage>, Res<Catalogue>, Res<ConfigFolder>),
    (mut fits, mut notices): (ResMut<Fits>, ResMut<Notices>),
    (mut settings, mut overlays, mut intent): (ResMut<Settings>, ResMut<Overlays>, ResMut<Intent>),
    mut editor: ResMut<Editor>,
) {
    let Some(Fly(name)) = asked.read().last().filter(|Fly(name)| *name != stage.scene().ship) else { return };
    let [was_vehicle, is_vehicle] = [&stage.scene().ship, name].map(|name| catalogue.vehicles.contains_key(name));
    if was_vehicle != is_vehicle {
        commands.trigger(StageRequest::ClearTargets);
        commands.trigger(StageRequest::Restart);
        overlays.arcs = is_vehicle;
    }
    commands.trigger(StageRequest::Fly { ship: name.clone(), fit: fits.of(name, &catalogue, &config, &mut notices) });
    settings.ship = Some(name.clone());
    overlays.selected = None;
    editor.opened.clear();
    intent.switches = 0;
}

fn turn_page(
    page: Res<Page>,
    mut commands: Commands,
    (mut camera_settings, mut overlays): (ResMut<CameraSettings>, ResMut<Overlays>),
    (mut settings, mut exhibits): (ResMut<Settings>, ResMut<Exhibits>),
    mut last: Local<Option<(Page, bool)>>,
) {
    camera_settings.shows_reach = overlays.arcs;
    if last.is_some_and(|(last, _)| last == *page) {
        return;
    }
    // The workbench always numbers the mounts. Flight goes back to what it had.
    let mounts_in_flight =
        last.filter(|(last, _)| *last == Page::Workbench).map_or(overlays.mounts, |(_, mounts)| mounts);
    *last = Some((*page, mounts_in_flight));
    overlays.mounts = mounts_in_flight || *page == Page::Workbench;
    overlays.gauges = matches!(*page, Page::Fly | Page::Arena);
    *exhibits = Exhibits { hulls: Vec::new(), alone: !page.shows_scene() };
    let framing = match *page {
        Page::Fly | Page::Arena => Framing::Follow,
        Page::Workbench => Framing::Turntable { strip: true },
        _ => Framing::Exhibits,
    };
    *camera_settings = CameraSettings { framing, clear_area: camera_settings.clear_area, ..default() };
    if *page != Page::Arena {
        commands.trigger(StageRequest::LeaveBout);
    }
    if page.shows_scene() {
        commands.trigger(StageRequest::Stand(*page == Page::Workbench));
    }
    if *page == Page::Workbench {
        settings.tab = Tab::Edit;
    }
}

fn name_window(
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    (stage, editor, findings, playback): (Res<Stage>, Res<Editor>, Res<Findings>, Res<Playback>),
) {
    let states = [
        (editor.unsaved().next().is_some(), " (unsaved)"),
        (findings.has_broken_file, " (broken file)"),
        (matches!(*playback, Playback::Recording { .. }), " (recording)"),
    ];
    let states: String = states.into_iter().filter_map(|(holds, state)| holds.then_some(state)).collect();
    let title = format!("{}{states} - Shakedown", printable(&stage.scene().ship));
    if window.title != title {
        window.title = title;
    }
}
