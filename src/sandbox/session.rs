//! Opens files and folders, decides which craft is flown, and keeps the window's title up to date.

use bevy::window::PrimaryWindow;

use super::{Action, ArtRequest, DemoRequest, Editor, Findings, Fits, Intent, prelude::*};
use crate::{
    engine::loading::LiveChoices,
    model::{
        demo::{Behaviour, Demo},
        outfitting::resolve_with_fit,
    },
    tools::{change, import::Art},
};

pub(super) fn plugin(app: &mut App) {
    let systems = (open, finish_opening, follow_rename, change_craft, fly, name_window).chain();
    app.add_message::<Open>()
        .add_message::<LayerRequest>()
        .add_message::<Fly>()
        .add_systems(Update, systems.in_set(SandboxSystems));
}

#[derive(Message, Clone, Copy)]
pub(crate) enum LayerRequest {
    /// Closes the layer at this height, counting from the bottom.
    Remove(usize),
    /// Reads the data by the rules of this era, or with `None` by those of the detected one.
    ChooseEra(Option<Era>),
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
    /// The ship of the last run, or else any craft.
    Anything,
    /// A craft, or `SHIP@FIT`, from the command line. If there is no such craft, the program exits.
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

/// Answers requests to open or close data, and opens whatever is dropped on the window.
fn open(
    (mut asked, mut dropped): (MessageReader<Open>, MessageReader<FileDragAndDrop>),
    mut requests: MessageReader<LayerRequest>,
    (mut choices, mut opening): (ResMut<LiveChoices>, ResMut<Opening>),
    mut workspace: Workspace,
) {
    let Workspace { commands, layers, settings, notices, .. } = &mut workspace;
    for request in requests.read() {
        match *request {
            LayerRequest::Remove(height) => layers.change(|layers| layers.remove(height)),
            LayerRequest::ChooseEra(era) => choices.era = era,
        }
    }
    let dropped = dropped.read().filter_map(|event| {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = event { Some(path_buf) } else { None }
    });
    for path in asked.read().map(|open| &open.0).chain(dropped) {
        if Art::is_at(path) {
            commands.write_message(ArtRequest::Offer { file: path.clone(), replaces_art: false });
            continue;
        }
        let opened = if Opening::is_demo(path) {
            Demo::load(path).map(|demo| Opening::Demo(Box::new(demo)))
        } else {
            let recovered = layers.change(|layers| {
                layers.add(path).map(|()| change::recover(layers).into_iter().chain(layers.note_if_empty(path)))
            });
            recovered.map(|notes| notices.note(notes)).map(|()| Opening::of_path(path))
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

/// Flies what the `Opening` names, once the catalogue has read everything that was opened.
fn finish_opening(
    (mut opening, mut fits): (ResMut<Opening>, ResMut<Fits>),
    choices: Res<LiveChoices>,
    mut workspace: Workspace,
) {
    let Workspace { commands, catalogue, stage, config, layers, editor, settings, notices, .. } = &mut workspace;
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
        Opening::Name(given) => resolve_with_fit(catalogue, given, config.0.as_deref()).map(|named| {
            let (fit, notes) = named.settled(catalogue);
            if !fit.is_stock() {
                fits.start_with(&named.ship, fit);
            }
            notes.into_iter().for_each(|note| notices.note(Some(note)));
            named.ship
        }),
        Opening::Again(name) => catalogue.resolve_name(name).map_err(Into::into),
        Opening::File(path) => catalogue.resolve_file(path).map_err(Into::into),
        Opening::Demo(demo) => {
            commands.write_message(DemoRequest::Replay(*demo.clone()));
            return;
        }
    };
    let broken = &catalogue.readings.broken;
    match (name, wanted) {
        (Ok(name), _) => _ = commands.write_message(Fly(name)),
        // The file is broken. The Problems panel says why, and its ship is flown once the file is mended.
        (Err(_), Opening::File(path)) if file.is_some_and(|file| broken.contains_key(&file)) => {
            *opening = Opening::File(path)
        }
        (Err(why), Opening::Name(_)) if broken.is_empty() => {
            anstream::eprintln!("error: {}", printable(&why.to_string()));
            commands.write_message(AppExit::error());
        }
        (Err(why), _) => {
            notices.fail(why);
            if stage.scene().ship.is_empty() {
                commands.write_message(Fly(catalogue.any_craft(None)));
            }
        }
    }
}

/// The flown craft, as the last catalogue that had it defined it.
#[derive(Default)]
struct LastDefined {
    name: String,
    /// Its file in the layers, if any catalogue has had it.
    file: Option<String>,
    /// Every craft of that catalogue.
    crafts: BTreeSet<String>,
}

/// Keeps flying the same craft when an edit to its file gives it another name, even if the file was gone for a while.
fn follow_rename(mut workspace: Workspace, mut last: Local<LastDefined>) {
    let Workspace { commands, catalogue, stage, settings, .. } = &mut workspace;
    if last.name != stage.scene().ship {
        *last = LastDefined { name: stage.scene().ship.clone(), ..default() };
    } else if !catalogue.is_changed() {
        return;
    }
    let ships = catalogue.definitions.ships.iter().map(|(name, ship)| (name, &ship.name.at));
    let crafts = ships.chain(catalogue.vehicles.iter().map(|(name, vehicle)| (name, &vehicle.at)));
    let files = BTreeMap::from_iter(crafts.map(|(name, at)| (name, &at.origin().path)));
    let newcomer =
        files.iter().find(|(name, file)| last.file.as_ref() == Some(**file) && !last.crafts.contains(**name));
    // A file of vehicles may have gained one.
    if let Some((&new, file)) = newcomer
        && (catalogue.file(file).is_some_and(|file| file.ship().is_some()) || !catalogue.has_craft(&last.name))
    {
        (last.name, settings.ship) = (new.clone(), Some(new.clone()));
        commands.trigger(StageRequest::Fly { ship: new.clone(), fit: stage.scene().fit.clone() });
    }
    if let Some(&file) = files.get(&last.name) {
        (last.file, last.crafts) = (Some(file.clone()), files.into_keys().cloned().collect());
    }
}

/// The list of crafts: each heading with the names under it, and the vehicles last.
pub(super) fn craft_list<'a>(catalogue: &'a Catalogue, settings: &Settings) -> Vec<(&'a str, Vec<&'a str>)> {
    let mut groups: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for ship in catalogue.ships() {
        let heading = if settings.group_by_base_type { ship.base_type() } else { ship.class() };
        groups.entry(if heading.is_empty() { "No class" } else { heading }).or_default().push(&ship.name);
    }
    let vehicles = catalogue.listed_vehicles().map(|(name, _)| name.as_str());
    groups.into_iter().chain([("Dirtside vehicles", vehicles.collect())]).collect()
}

/// Answers the keys that go to the next or the previous craft, or add a target.
pub(super) fn change_craft(mut actions: MessageReader<Action>, mut workspace: Workspace) {
    let Workspace { commands, catalogue, stage, settings, .. } = &mut workspace;
    for action in actions.read() {
        match action {
            Action::NextShip | Action::PreviousShip => {
                let mut names =
                    Vec::from_iter(craft_list(catalogue, settings).into_iter().flat_map(|(_, names)| names));
                if *action == Action::PreviousShip {
                    names.reverse();
                }
                let next = names.iter().skip_while(|name| **name != stage.scene().ship).nth(1).or(names.first());
                if let Some(name) = next {
                    commands.write_message(Fly((*name).to_owned()));
                }
            }
            Action::AddTarget => commands
                .trigger(StageRequest::AddTarget { ship: stage.scene().ship.clone(), behaviour: Behaviour::Still }),
            _ => {}
        }
    }
}

/// Answers `Fly`. Going from a ship to a vehicle, or back, also clears the targets and starts the scene again.
pub(super) fn fly(
    mut asked: MessageReader<Fly>,
    (mut fits, mut overlays, mut intent): (ResMut<Fits>, ResMut<Overlays>, ResMut<Intent>),
    mut workspace: Workspace,
) {
    let Some(Fly(name)) = asked.read().last().filter(|Fly(name)| *name != workspace.stage.scene().ship) else { return };
    let fit = fits.of(name, &mut workspace);
    let Workspace { commands, catalogue, stage, editor, settings, .. } = &mut workspace;
    let [was_vehicle, is_vehicle] = [&stage.scene().ship, name].map(|name| catalogue.vehicles.contains_key(name));
    if was_vehicle != is_vehicle {
        commands.trigger(StageRequest::ClearTargets);
        commands.trigger(StageRequest::Restart);
        overlays.arcs = is_vehicle;
    }
    commands.trigger(StageRequest::Fly { ship: name.clone(), fit });
    settings.ship = Some(name.clone());
    overlays.selected = None;
    editor.opened.clear();
    intent.switches = 0;
}

fn name_window(
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    (stage, editor, findings, playback): (Res<Stage>, Res<Editor>, Res<Findings>, Res<Playback>),
) {
    let states = [
        (editor.has_unsaved(), " (unsaved)"),
        (findings.has_broken_file, " (broken file)"),
        (matches!(*playback, Playback::Recording { .. }), " (recording)"),
    ];
    let states: String = states.into_iter().filter_map(|(holds, state)| holds.then_some(state)).collect();
    let title = format!("{}{states} - Shakedown", printable(&stage.scene().ship));
    if window.title != title {
        window.title = title;
    }
}
