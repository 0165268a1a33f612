//! Makes a ship, or new art for one, from an artist's file. The rendering is done in the background.

use super::{AnyError, Dialog, Job, Open, Picking, prelude::*};
use crate::tools::import::{Art, Kind, Made, NewShip, Nose, Preview, Progress, Refusal, Remade, Remake};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ArtRequest>()
        .init_resource::<Importer>()
        .add_systems(Update, (serve, draw_preview, finish).chain().in_set(SandboxSystems));
}

#[derive(Message)]
pub(crate) enum ArtRequest {
    /// Opens the import dialog on this file. With `replaces_art`, it starts as new art for the flown ship.
    Offer { file: PathBuf, replaces_art: bool },
    /// Makes the ship or the art that the dialog's form describes.
    Accept,
    /// Makes the flown ship's polygons, sheets or portrait again.
    Remake(Remake),
}

/// The form of the import dialog.
#[derive(Clone, Default)]
pub(crate) struct Order {
    pub name: String,
    pub drawing: Drawing,
    /// Whether the art replaces that of the ship in `drawing.like`, rather than making a new ship.
    pub replaces_art: bool,
    pub overwrite: bool,
}

/// The choices that a preview depends on. Any that is `None` is guessed from the art.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Drawing {
    pub file: PathBuf,
    pub kind: Option<Kind>,
    pub grid: Option<Grid>,
    /// The name of the ship that lends its numbers, slots and shipyards.
    pub like: String,
    pub nose: Option<Nose>,
    pub size: Option<u32>,
    pub sprites: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Importer {
    pub order: Order,
    /// The latest preview, or why the art cannot be used.
    pub preview: Option<Result<Arc<Preview>, AnyError>>,
    /// Why the last try wrote nothing.
    pub failure: Option<AnyError>,
    /// Lines that say what was made, and how to find it in the game.
    pub report: Vec<String>,
    /// The choices that the preview job is drawing, or that `preview` shows once the job has ended.
    previewed: Option<Drawing>,
    preview_job: Job<Result<Arc<Preview>, AnyError>>,
    /// Renders the art. Nothing is written until it ends.
    job: Job<Result<Outcome, AnyError>>,
}

enum Outcome {
    New(Made),
    Remade(Remade),
}

impl Drawing {
    fn new_ship(&self, art: Arc<Art>, like: Arc<Ship>) -> NewShip {
        let Self { nose, size, grid, sprites, .. } = *self;
        let (name, plugin) = Default::default();
        NewShip { name, art, like, is_variant: false, plugin, nose, size, grid, sprites, overwrite: false }
    }
}

impl Importer {
    /// The share of the frames that have been rendered, from 0 to 1, while art is being made.
    pub fn progress(&self) -> Option<f32> {
        self.job.progress().map(|progress| progress.done as f32 / progress.total.max(1) as f32)
    }

    /// The preview, if it shows the order as it now stands.
    pub fn current_preview(&self) -> Option<&Arc<Preview>> {
        let is_current = !self.preview_job.is_running() && self.previewed.as_ref() == Some(&self.order.drawing);
        self.preview.as_ref().filter(|_| is_current)?.as_ref().ok()
    }

    /// Whether the last try failed for a file that the user may choose to overwrite.
    pub fn is_file_in_the_way(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| matches!(failure.downcast_ref(), Some(Refusal::InTheWay { .. })))
    }

    fn start(&mut self, work: impl FnOnce(Progress) -> Result<Outcome, AnyError> + Send + 'static) {
        self.failure = None;
        self.job.start(|worker| {
            work(&|total| {
                let mut progress = worker.progress();
                (progress.done, progress.total) = (progress.done + 1, total);
            })
        });
    }

    /// The new files go beside the ship's own, or into the destination plugin if the ship is not the user's.
    fn remake(&mut self, remake: Remake, ship: &Arc<Ship>, workspace: &Workspace) {
        let (ship, catalogue) = (ship.clone(), workspace.catalogue.clone());
        let plugin = Remake::own_folder(&catalogue, &ship).is_none().then(|| workspace.plugin());
        self.start(move |progress| Ok(Outcome::Remade(Remake { plugin, ..remake }.make(&catalogue, &ship, progress)?)));
    }

    fn accept(&mut self, workspace: &Workspace) {
        let Order { name, drawing, replaces_art, overwrite } = self.order.clone();
        let like = workspace.catalogue.definitions.ships.get(&drawing.like);
        let (Some(preview), Some(like)) = (self.current_preview(), like) else { return };
        if replaces_art {
            let (art, nose, kind) = (Some(drawing.file), Some(preview.hull.nose), preview.hull.art.kind());
            self.remake(Remake { sheets: true, portrait: true, art, nose, kind, ..default() }, like, workspace);
        } else {
            let plugin = workspace.destination.folder_for_ship(&name, &workspace.settings);
            let ship = NewShip { plugin, name, overwrite, ..drawing.new_ship(preview.hull.art.clone(), like.clone()) };
            let catalogue = workspace.catalogue.clone();
            self.start(move |progress| Ok(Outcome::New(ship.make(&catalogue, progress)?)));
        }
    }
}

fn serve(mut requests: MessageReader<ArtRequest>, mut importer: ResMut<Importer>, mut workspace: Workspace) {
    for request in requests.read() {
        let catalogue = &workspace.catalogue;
        match (request, catalogue.definitions.ships.get(&workspace.stage.scene().ship)) {
            (ArtRequest::Offer { file, replaces_art }, flown) => {
                let like = flown.or_else(|| catalogue.ships().next()).map(|ship| ship.name.value.clone());
                let drawing = Drawing { file: file.clone(), like: like.unwrap_or_default(), ..default() };
                let order = Order { name: name_from(file), drawing, replaces_art: *replaces_art, overwrite: false };
                *importer = Importer { order, ..default() };
                workspace.dialogs.modal = Some(Dialog::Import);
            }
            (ArtRequest::Accept, _) => importer.accept(&workspace),
            // Sheets are made from the artist's file, so ask for one if the ship has none on record.
            (ArtRequest::Remake(remake), Some(ship))
                if remake.sheets && matches!(Remake::recipe(catalogue, ship), Ok(None)) =>
            {
                workspace.dialogs.picking = Some(Picking::Art { replaces_art: true });
            }
            (ArtRequest::Remake(remake), Some(ship)) => importer.remake(remake.clone(), ship, &workspace),
            (ArtRequest::Remake(_), None) => {}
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

fn draw_preview(mut importer: ResMut<Importer>, mut workspace: Workspace) {
    if !matches!(workspace.dialogs.modal, Some(Dialog::Import)) {
        // Closing the dialog frees the art, and cancels the work that the dialog started.
        if importer.previewed.is_some() {
            *importer = default();
        }
        return;
    }
    if let Some(preview) = workspace.idle.wait_for(&mut importer.preview_job) {
        importer.preview = Some(preview);
    }
    let drawing = importer.order.drawing.clone();
    if importer.preview_job.is_running() || importer.previewed.as_ref() == Some(&drawing) {
        return;
    }
    // The file need not be loaded again unless it is to be read in another way.
    let last = importer.previewed.replace(drawing.clone());
    let is_read_alike = last.is_some_and(|last| (last.kind, last.grid) == (drawing.kind, drawing.grid));
    let loaded = importer.preview.iter().flatten().find(|_| is_read_alike).map(|preview| preview.hull.art.clone());
    let catalogue = workspace.catalogue.clone();
    workspace.idle.keep_awake();
    importer.preview_job.start(move |_| {
        let art = loaded.map_or_else(|| Art::load(&drawing.file, drawing.kind, drawing.grid), Ok)?;
        let like =
            catalogue.definitions.ships.get(&drawing.like).ok_or_else(|| catalogue.no_such_craft(&drawing.like))?;
        Ok(Arc::new(Preview::of(&drawing.new_ship(art, like.clone()), &catalogue)?))
    });
}

/// Writes the art once it has been rendered.
fn finish(mut importer: ResMut<Importer>, mut workspace: Workspace) {
    let Some(outcome) = workspace.idle.wait_for(&mut importer.job) else { return };
    let has_dialog = matches!(workspace.dialogs.modal, Some(Dialog::Import));
    let written = outcome.and_then(|outcome| {
        match outcome {
            Outcome::New(Made { change, file, report }) => {
                workspace.write(&change)?;
                workspace.commands.write_message(Open(file));
                importer.report = report;
            }
            Outcome::Remade(Remade { change, notes, folder, .. }) => {
                workspace.write(&change)?;
                let files = counted(change.files().len(), "file");
                workspace.notices.say(format!("Wrote {files} in {}.", folder.shown()));
                workspace.notices.note(notes);
                workspace.dialogs.modal.take_if(|_| has_dialog);
            }
        }
        Ok(())
    });
    match written {
        Err(failure) if has_dialog => importer.failure = Some(failure),
        Err(failure) => workspace.notices.fail(format!("Not done: {failure}.")),
        Ok(()) => {}
    }
}
