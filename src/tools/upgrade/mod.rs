//! Rewriting a plugin for a later game.
//!
//! It goes an era at a time, each step working on what the last one left, so upgrading in several runs gives the same
//! files as upgrading in one. Each era's safe fixes are made on the way, so `check --fix` beforehand changes nothing
//! either. What is only spelt differently is found from the schema. The values that change their units are in `dating`.

mod effects;
mod manifest;
mod outfit;
mod page;
mod ship;
mod spellings;
mod start;
mod trail;

use std::{collections::BTreeSet, sync::Arc};

pub(crate) use effects::Moved;
use page::Page;
use start::{Start, Verdict};

use super::{
    change::Change,
    dating::{self, Conversion},
    fix::Mended,
};
use crate::{
    base::{
        diagnostic::{Code, Diagnostic, Location, Origin, Source, quoted},
        limits, user_files,
        xml::Document,
    },
    data::{
        catalogue::{Catalogue, Choices, DataFile},
        layers::{Layer, Overlay},
        naev::{Era, Kind},
    },
};

/// What an upgrade would do. Nothing has been written.
pub(crate) struct Upgrade {
    pub from: Era,
    pub change: Change,
    /// How many safe fixes are among the changes.
    pub fixes: usize,
    /// What needs a person.
    pub tasks: Vec<Diagnostic>,
    /// The values that were converted, or were not, although something in the plugin speaks against that.
    pub doubts: Vec<Diagnostic>,
    pub moved: Vec<Moved>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum UpgradeError {
    #[error(transparent)]
    Unusable(#[from] Diagnostic),
    /// The values whose meaning depends on which of some `eras` the plugin is written for.
    #[error("nothing tells which of {eras} this is written for, and the values above depend on it")]
    UnknownEra { eras: String, values: Vec<Diagnostic> },
}

/// One plugin on its way to a later era.
struct Work {
    /// The data as the steps so far have left it, read by the rules of the era that they have reached.
    catalogue: Catalogue,
    /// The name of the plugin's layer.
    name: Arc<str>,
    start: Start,
    /// The eras that this step goes between.
    from: Era,
    to: Era,
    /// What this step has changed so far.
    pending: Overlay,
    fixes: usize,
    tasks: Vec<Remark>,
    doubts: Vec<Remark>,
    unknown: Vec<Remark>,
}

/// Something to tell the user, at the first place where the finished file at `path` says `near`.
struct Remark {
    path: String,
    near: String,
    what: String,
}

impl Upgrade {
    /// Plans the upgrade of `layer`, which must be a folder.
    pub fn plan(catalogue: &Catalogue, layer: &Layer, to: Era) -> Result<Self, UpgradeError> {
        let start = Start::of(catalogue, layer, &data_files(layer)?, to);
        let from = start.earliest;
        if from > to {
            let message = format!("this is for {} already, and cannot be taken back to {to}", from.game());
            return Err(Diagnostic::new(Code::WrongEra, &Origin::on_disk(&layer.shown).location(), message).into());
        }
        let first = start.claimed;
        let mut work = Work {
            catalogue: read_by(catalogue, first),
            name: layer.name.clone(),
            start,
            from: first,
            to: first,
            pending: Overlay::new(),
            fixes: 0,
            tasks: Vec::new(),
            doubts: Vec::new(),
            unknown: Vec::new(),
        };
        work.list_values_left_behind()?;
        work.make_safe_fixes();
        // The first step enters no era, and only mends what is left over from earlier ones.
        for era in Era::ALL.into_iter().filter(|&era| era == first || (first < era && era <= to && era != Era::Naikari))
        {
            work.step(era, era > first || era == to)?;
        }
        if !work.unknown.is_empty() {
            let values = work.unknown.iter().map(|remark| remark.placed(layer)).collect();
            return Err(UpgradeError::UnknownEra { eras: work.start.range(), values });
        }
        work.list_other_data(from);
        let placed = |remarks: &[Remark]| remarks.iter().map(|remark| remark.placed(work.layer())).collect::<Vec<_>>();
        let (mut tasks, doubts) = (placed(&work.tasks), placed(&work.doubts));
        tasks.extend(spellings::check_scripts(&work));
        let (left, moved) = effects::of(catalogue, &read_by(catalogue, from), &work.catalogue, &layer.name);
        tasks.extend(left);
        Ok(Self { from, change: work.change(layer)?, fixes: work.fixes, tasks, doubts, moved })
    }
}

/// The same data by the rules of `era`.
fn read_by(catalogue: &Catalogue, era: Era) -> Catalogue {
    let choices = Choices { era: Some(era), ..catalogue.choices.clone() };
    Catalogue::index(catalogue.layers.clone(), catalogue.readings.clone(), choices)
}

/// The data files of `layer`, even those that another layer covers. One that cannot be read stops the upgrade.
fn data_files(layer: &Layer) -> Result<Vec<Arc<DataFile>>, Diagnostic> {
    let read = |path| {
        let (origin, bytes) = layer.load(path, 0, limits::TEXT_BYTES)?;
        DataFile::parse(origin, &bytes).map(Arc::new)
    };
    layer.list("").filter(|path| Kind::of(path).is_some()).map(read).collect()
}

impl Remark {
    fn placed(&self, layer: &Layer) -> Diagnostic {
        let origin = layer.origin(&self.path, 0);
        let bytes = layer.read(&self.path, limits::TEXT_BYTES).unwrap_or_default();
        let at = Document::from_bytes(origin.clone(), &bytes).map_or(origin.location(), |document| {
            let start = document.source.text.find(&self.near).unwrap_or(0);
            document.source.at(start..start)
        });
        Diagnostic::new(Code::WrongEra, &at, &self.what)
    }

    fn on(value: &Conversion, what: String) -> Self {
        let before = value.at.source.text[..value.at.span.start].chars().next_back().unwrap_or('<');
        Self { path: value.at.origin().path.clone(), near: format!("{before}{}", value.at.text()), what }
    }
}

impl Work {
    fn layer(&self) -> &Layer {
        self.catalogue.layers.iter().rfind(|layer| layer.name == self.name).expect("no step removes a layer")
    }

    /// Takes the plugin into the era `to`, and has its manifest say so if it `claims` that era.
    fn step(&mut self, to: Era, claims: bool) -> Result<(), Diagnostic> {
        (self.from, self.to) = (self.to, to);
        let files = data_files(self.layer())?;
        for file in &files {
            self.convert_file(file)?;
        }
        outfit::retire_ammunition(self, &files);
        self.copy_polygons();
        if claims {
            manifest::update(self)?;
        }
        self.catalogue.choices.era = Some(to);
        self.settle();
        self.make_safe_fixes();
        Ok(())
    }

    /// Reads the data again with what is pending.
    fn settle(&mut self) {
        self.catalogue = self.catalogue.trying(&self.name, std::mem::take(&mut self.pending));
    }

    fn make_safe_fixes(&mut self) {
        // A file that is ahead of this era must not be respelt backwards.
        let is_ahead = self.start.spelt.first > self.to;
        let is_own = |origin: &Origin| origin.layer == self.name;
        let is_wanted = |finding: &Diagnostic| {
            let is_backwards = is_ahead && finding.code == Code::WrongEra;
            finding.safe_fix().is_some() && is_own(finding.at.origin()) && !is_backwards
        };
        let mended = Mended::all(&self.catalogue, &self.catalogue.check_text(is_own), is_wanted);
        self.fixes += mended.fixes;
        for source in mended.texts() {
            self.put(&source.origin.path, source.encode());
        }
        if !self.pending.is_empty() {
            self.settle();
        }
    }

    /// Lists the values in files whose spellings are older than the era that the plugin claims.
    fn list_values_left_behind(&mut self) -> Result<(), Diagnostic> {
        let claimed = self.start.claimed;
        for document in data_files(self.layer())?.iter().filter_map(|file| file.naev_document()) {
            for era in Era::ALL.into_iter().filter(|era| *era <= claimed) {
                self.values_to_convert(document, era);
            }
        }
        Ok(())
    }

    /// Lists the folders of the game's other data, which no step touches.
    fn list_other_data(&mut self, from: Era) {
        const OTHERS: [&str; 9] = ["ai", "assets", "events", "factions", "missions", "spob", "ssys", "tech", "unidiff"];
        let first_in = |folder: &str| Some(self.layer().list(&format!("{folder}/")).next()?.to_owned());
        for path in Vec::from_iter(OTHERS.into_iter().filter(|_| from < self.to).filter_map(first_in)) {
            self.ask(&path, "the files in this folder are not upgraded, so try them in the game".to_owned());
        }
    }

    /// The values of `document` that are to be converted on entering `era`. Those in doubt are noted.
    fn values_to_convert(&mut self, document: &Document, era: Era) -> Vec<Conversion> {
        let verdict = self.start.verdict(&document.source.origin.path, era);
        if verdict == Verdict::Leave {
            return Vec::new();
        }
        let values = dating::conversions(document, era, &self.catalogue.layers);
        for value in &values {
            let (name, old, game) = (quoted(&value.name), quoted(&value.old), era.game());
            let new = value.new.as_deref().map_or("another value".to_owned(), quoted);
            let (list, what) = match verdict {
                Verdict::Ask => {
                    (&mut self.unknown, format!("{name} is {old}, which becomes {new} if it is from before {game}"))
                }
                Verdict::LeaveAndList => {
                    (&mut self.doubts, format!("{name} stays {old}; write {new} if it is from before {game}"))
                }
                _ if value.new.is_none() => {
                    (&mut self.tasks, format!("{name} means something else from {game}, so choose its value again"))
                }
                Verdict::ConvertAndList => {
                    (&mut self.doubts, format!("{name} is now {new}; write {old} again if it was for {game} already"))
                }
                Verdict::Convert | Verdict::Leave => continue,
            };
            list.push(Remark::on(value, what));
        }
        if matches!(verdict, Verdict::Convert | Verdict::ConvertAndList) { values } else { Vec::new() }
    }

    fn convert_file(&mut self, file: &DataFile) -> Result<(), Diagnostic> {
        let Some(document) = &file.document else { return Ok(()) };
        let path = document.source.origin.path.as_str();
        if let Some(folder) = ["slots", "trails"].into_iter().find(|folder| path == format!("{folder}.xml"))
            && self.to >= Era::V0_10
        {
            return self.split(document, folder);
        }
        let source = self.convert(document.source.clone())?;
        if source.text != document.source.text {
            self.put(path, source.encode());
        }
        Ok(())
    }

    fn convert(&mut self, source: Arc<Source>) -> Result<Arc<Source>, Diagnostic> {
        let path = source.origin.path.clone();
        let is_behind = !self.start.has_reached(&path, self.to);
        let mut page = Page::new(Document::parse(source)?, self.from, self.to, is_behind);
        match page.root().name.to_ascii_lowercase().as_str() {
            "ship" => ship::convert(&mut page, &self.catalogue),
            "outfit" => outfit::convert(&mut page, &self.catalogue),
            "trail" => trail::convert(&mut page),
            "slot" => trail::tag_core_slot(&mut page),
            _ => {}
        }
        if self.from < self.to {
            let values = self.values_to_convert(&page.document, self.to);
            page.splice(values.into_iter().flat_map(|value| value.splices).collect());
        }
        spellings::convert(&mut page);
        let (source, tasks) = page.finish()?;
        self.tasks.extend(tasks.into_iter().map(|(near, what)| Remark { path: path.clone(), near, what }));
        Ok(source)
    }

    /// From 0.10 each slot property and each trail has a file of its own.
    fn split(&mut self, list: &Document, folder: &str) -> Result<(), Diagnostic> {
        for item in &list.root.children {
            let stem = user_files::file_stem(item.attribute("name").map_or("", |name| &name.value));
            let mut paths = user_files::numbered(&stem).map(|stem| format!("{folder}/{stem}.xml"));
            let path = paths.find(|path| self.is_free(path)).unwrap_or_default();
            let text = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", list.written(item));
            let source = self.convert(Source::new(self.layer().origin(&path, 0), text))?;
            self.put(&path, source.encode());
        }
        self.retire(&list.source);
        Ok(())
    }

    /// The old ones stay, since a sheet's own tools may still write there.
    fn copy_polygons(&mut self) {
        const SHOTS: &str = "gfx/outfit/space_polygon/";
        let layer = self.layer();
        let (before, after) = (self.from.rules(), self.to.rules());
        let holds = |folder| layer.list(folder).next().is_some();
        let mut folders = Vec::from_iter(holds("gfx/ship3d/").then_some((before.model_polygons, after.model_polygons)));
        if folders.is_empty() || holds("gfx/ship/") {
            folders.push((before.sheet_polygons, after.sheet_polygons));
        }
        let mut copies: BTreeSet<(String, String)> = BTreeSet::new();
        for (old, new) in folders {
            let Some(home) = new.last() else { continue };
            for gone in old.iter().filter(|folder| !new.contains(folder)) {
                copies.extend(
                    layer.list(&format!("{gone}/")).map(|path| (path.to_owned(), path.replacen(gone, home, 1))),
                );
            }
        }
        if self.start.earliest == Era::V0_8 && self.from == Era::V0_8 && self.to > self.from {
            let unnamed =
                layer.list(SHOTS).filter_map(|path| path.strip_suffix(".xml")).filter(|stem| !stem.contains('.'));
            copies.extend(unnamed.map(|stem| (format!("{stem}.xml"), format!("{stem}.png.xml"))));
        }
        for (old, new) in copies {
            match self.is_free(&new).then(|| self.layer().read(&old, limits::TEXT_BYTES)) {
                Some(Ok(bytes)) => self.put(&new, bytes),
                Some(Err(error)) => self.ask(&old, format!("copy this to `{new}`; {error}")),
                None => {}
            }
        }
    }

    fn is_free(&self, path: &str) -> bool {
        !self.layer().has(path) && !self.pending.contains_key(path)
    }

    fn put(&mut self, path: &str, bytes: Vec<u8>) {
        self.pending.insert(path.to_owned(), Some(bytes.into()));
    }

    /// Keeps a file that the game must no longer see, under a name that it passes over, and returns that name.
    fn retire(&mut self, source: &Source) -> String {
        let path = &source.origin.path;
        let mut names = user_files::numbered(path).map(|name| format!("{name}.old"));
        let kept = names.find(|name| self.is_free(name)).unwrap_or_default();
        self.put(&kept, source.encode());
        self.pending.insert(path.clone(), None);
        self.tasks.retain(|task| task.path != *path);
        kept
    }

    /// Leaves a task for a person, on the file at `path` as a whole.
    fn ask(&mut self, path: &str, what: String) {
        self.tasks.push(Remark { path: path.to_owned(), near: String::new(), what });
    }

    /// All that the steps have done to the `original` layer.
    fn change(&self, original: &Layer) -> Result<Change, Diagnostic> {
        let mut change = Change::new(format!("Upgrade to {}", self.to.game()));
        let source = |(origin, bytes): (Origin, &[u8])| Document::from_bytes(origin, bytes).map(|file| file.source);
        for (path, after) in self.layer().overlay() {
            let before = original.has(path).then(|| original.load(path, 0, limits::TEXT_BYTES)).transpose()?;
            let both = before.as_ref().zip(after.as_ref());
            match both.map(|((origin, old), new)| [(origin.clone(), &old[..]), (origin.clone(), new)].map(source)) {
                Some([Ok(before), Ok(after)]) => change.rewrite(&original.shown, path, &before, &after),
                _ => change.replace(
                    &original.shown,
                    path,
                    before.map(|(_, bytes)| bytes),
                    after.as_deref().map(Into::into),
                ),
            }
        }
        Ok(change)
    }
}

/// A task for a person at `at`.
fn task(at: &Location, what: String) -> Diagnostic {
    Diagnostic::new(Code::WrongEra, at, what)
}
