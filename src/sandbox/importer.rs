//! Making a ship, or new art for one, from an artist's file. The drawing is done off the main thread.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};

use super::{Destination, Dialog, Editor, Idle, Notices, Open, SandboxSystems, Settings, Writer};
use crate::{
    base::{diagnostic::counted, shown::Shown},
    data::{
        catalogue::Catalogue,
        naev::{Grid, Ship},
    },
    engine::sim::Stage,
    tools::import::{Art, Kind, Made, NewShip, Nose, Preview, Progress, Refusal, Remade, Remake},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ArtRequest>()
        .init_resource::<Importer>()
        .add_systems(Update, (serve, draw_preview, finish).chain().in_set(SandboxSystems));
}

#[derive(Message)]
pub(crate) enum ArtRequest {
    /// Opens the dialog on this file, which may be meant to replace the flown ship's art.
    Offer { file: PathBuf, replaces_art: bool },
    /// Does what the dialog says.
    Accept,
    /// For the ship being flown.
    Remake(Remake),
}

/// What the dialog holds.
#[derive(Clone, Default)]
pub(crate) struct Order {
    pub name: String,
    pub drawing: Drawing,
    /// Whether the art is for the ship that it is like, rather than for a new one.
    pub replaces_art: bool,
    pub overwrite: bool,
}

/// All that a preview depends on. `None` leaves a choice to the art.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Drawing {
    pub file: PathBuf,
    pub kind: Option<Kind>,
    pub grid: Option<Grid>,
    pub like: String,
    pub nose: Option<Nose>,
    pub size: Option<u32>,
    pub sprites: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Importer {
    pub order: Order,
    /// The latest, with what it shows.
    pub preview: Option<(Drawing, Result<Arc<Preview>, String>)>,
    /// Why the last try made nothing.
    pub refusal: Option<Refusal>,
    /// What was made, and how to find it in the game.
    pub report: Vec<String>,
    previewing: Option<Task<(Drawing, Result<Arc<Preview>, String>)>>,
    job: Option<Job>,
}

/// Nothing is written until it ends, so dropping it cancels it.
struct Job {
    task: Task<Result<Outcome, Refusal>>,
    /// Frames that are done, and frames in all.
    frames: Arc<[AtomicUsize; 2]>,
}

enum Outcome {
    New(Made),
    Remade(Remade),
}

impl Drawing {
    fn new_ship(&self, art: Arc<Art>, like: Arc<Ship>) -> NewShip {
        let Self { nose, size, grid, sprites, .. } = *self;
        NewShip { name: String::new(), art, like, plugin: PathBuf::new(), nose, size, grid, sprites, overwrite: false }
    }
}

impl Importer {
    /// The share of its work that is done, while there is any.
    pub fn progress(&self) -> Option<f32> {
        let [done, all] = self.job.as_ref()?.frames.each_ref().map(|count| count.load(Relaxed));
        Some(done as f32 / all.max(1) as f32)
    }

    /// The preview, if it shows the order as that now is.
    pub fn current_preview(&self) -> Option<&Arc<Preview>> {
        self.preview.as_ref().filter(|(of, _)| *of == self.order.drawing)?.1.as_ref().ok()
    }

    fn start(&mut self, work: impl FnOnce(Progress) -> Result<Outcome, Refusal> + Send + 'static) {
        let frames = Arc::<[AtomicUsize; 2]>::default();
        let counts = frames.clone();
        let task = AsyncComputeTaskPool::get().spawn(async move {
            work(&|all| {
                counts[0].fetch_add(1, Relaxed);
                counts[1].store(all, Relaxed);
            })
        });
        (self.job, self.refusal) = (Some(Job { task, frames }), None);
    }

    /// The files go where the ship's own are, or if those are not the user's, into `plugin`.
    fn remake(&mut self, remake: Remake, ship: Arc<Ship>, catalogue: Catalogue, plugin: PathBuf) {
        let remake = Remake { plugin: Remake::own_folder(&catalogue, &ship).is_none().then_some(plugin), ..remake };
        self.start(move |progress| Ok(Outcome::Remade(remake.make(&catalogue, &ship, progress)?)));
    }
}

fn serve(
    mut requests: MessageReader<ArtRequest>,
    (mut importer, mut editor): (ResMut<Importer>, ResMut<Editor>),
    (catalogue, stage, settings, destination): (Res<Catalogue>, Res<Stage>, Res<Settings>, Res<Destination>),
) {
    let ships = &catalogue.definitions.ships;
    let flown = ships.get(&stage.scene().ship);
    for request in requests.read() {
        match request {
            ArtRequest::Offer { file, replaces_art } => {
                let like = flown.or_else(|| catalogue.ships().next()).map(|ship| ship.name.value.clone());
                let drawing = Drawing { file: file.clone(), like: like.unwrap_or_default(), ..default() };
                let order = Order { name: name_from(file), drawing, replaces_art: *replaces_art, overwrite: false };
                *importer = Importer { order, ..default() };
                editor.dialog = Dialog::Import;
            }
            ArtRequest::Accept => {
                let Order { name, drawing, replaces_art, overwrite } = importer.order.clone();
                let (Some(preview), Some(like)) = (importer.current_preview(), ships.get(&drawing.like)) else {
                    continue;
                };
                let (art, like, catalogue) = (preview.hull.art.clone(), like.clone(), catalogue.clone());
                if replaces_art {
                    let (nose, kind) = (Some(preview.hull.nose), art.kind());
                    let remake =
                        Remake { sheets: true, portrait: true, art: Some(drawing.file), nose, kind, ..default() };
                    importer.remake(remake, like, catalogue, destination.folder(&settings));
                } else {
                    let ship = NewShip {
                        plugin: destination.folder_for_ship(&name, &settings),
                        name,
                        overwrite,
                        ..drawing.new_ship(art, like)
                    };
                    importer.start(move |progress| Ok(Outcome::New(ship.make(&catalogue, progress)?)));
                }
            }
            ArtRequest::Remake(remake) => {
                if let Some(ship) = flown {
                    importer.remake(remake.clone(), ship.clone(), catalogue.clone(), destination.folder(&settings));
                }
            }
        }
    }
}

/// `red_kite.glb` suggests "Red Kite".
fn name_from(file: &Path) -> String {
    let capitalised =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    stem.split(['_', '-', ' ']).filter(|word| !word.is_empty()).map(capitalised).collect::<Vec<String>>().join(" ")
}

fn draw_preview(
    mut importer: ResMut<Importer>,
    editor: Res<Editor>,
    catalogue: Res<Catalogue>,
    mut idle: ResMut<Idle>,
) {
    if editor.dialog != Dialog::Import {
        // Closing the dialog frees the art, and cancels what it had started.
        if importer.preview.is_some() || importer.previewing.is_some() {
            *importer = default();
        }
        return;
    }
    if let Some(task) = &mut importer.previewing {
        idle.stir();
        let Some(preview) = check_ready(task) else { return };
        (importer.preview, importer.previewing) = (Some(preview), None);
    }
    let drawing = importer.order.drawing.clone();
    if importer.preview.as_ref().is_some_and(|(shown, _)| *shown == drawing) {
        return;
    }
    let last = importer.preview.as_ref().filter(|(shown, _)| (shown.kind, shown.grid) == (drawing.kind, drawing.grid));
    let known = last.and_then(|(_, preview)| Some(preview.as_ref().ok()?.hull.art.clone()));
    let catalogue = catalogue.clone();
    let draw = move |drawing: &Drawing| {
        let art = known.map_or_else(|| Art::load(&drawing.file, drawing.kind, drawing.grid), Ok)?;
        let like =
            catalogue.definitions.ships.get(&drawing.like).ok_or_else(|| catalogue.no_such_craft(&drawing.like))?;
        Preview::of(&drawing.new_ship(art, like.clone()), &catalogue).map(Arc::new)
    };
    idle.stir();
    importer.previewing = Some(AsyncComputeTaskPool::get().spawn(async move {
        let preview = draw(&drawing);
        (drawing, preview)
    }));
}

fn finish(
    (mut importer, mut editor): (ResMut<Importer>, ResMut<Editor>),
    (mut writer, mut notices, mut idle): (Writer, ResMut<Notices>, ResMut<Idle>),
    mut open: MessageWriter<Open>,
) {
    let Some(job) = &mut importer.job else { return };
    idle.stir();
    let Some(outcome) = check_ready(&mut job.task) else { return };
    importer.job = None;
    let mut write = |change| writer.write(&change).map_err(|refusal| refusal.to_string());
    let written = outcome.and_then(|outcome| {
        match outcome {
            Outcome::New(Made { change, file, report }) => {
                write(change)?;
                open.write(Open(file));
                importer.report = report;
            }
            Outcome::Remade(Remade { change, notes, folder, .. }) => {
                let files = counted(change.files().len(), "file");
                write(change)?;
                notices.say(format!("Wrote {files} in {}.", folder.shown()));
                notes.iter().for_each(|note| notices.say(format!("Note: {note}.")));
                if editor.dialog == Dialog::Import {
                    editor.dialog = Dialog::None;
                }
            }
        }
        Ok(())
    });
    match written {
        Err(refusal) if editor.dialog == Dialog::Import => importer.refusal = Some(refusal),
        Err(refusal) => notices.fail(format!("Not done: {refusal}.")),
        Ok(()) => {}
    }
}
