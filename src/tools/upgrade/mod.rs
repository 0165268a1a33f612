//! Rewrites a plugin for a later game.
//!
//! An upgrade goes an era at a time, each step working on what the last one left, so several runs give the same files
//! as one. Each era's safe fixes are made on the way, so running `check --fix` first makes no difference either.
//! Renamed fields are found from the schema, and values that change their units from `dating`. Renamed Lua calls are
//! among the safe fixes.

mod cores;
mod file_edit;
mod manifest;
mod outcome;
mod outfit;
mod pictures;
mod shaders;
mod ship;
mod spellings;
mod start;
mod stock;
mod trail;

use file_edit::FileEdit;
use outcome::Outcome;
use start::{Start, Verdict};

use super::{
    dating::{self, Conversion},
    fix::Mended,
};
use crate::{
    data::{layers::Overlay, naev::Kind},
    tools::{check::check_text, prelude::*},
};

/// What an upgrade would do. Nothing has been written.
pub(crate) struct Upgrade {
    pub from: Era,
    pub change: Change,
    /// How many safe fixes are among the changes.
    pub fixes: usize,
    /// What the upgrade could not do, and leaves to the user.
    pub tasks: Vec<Diagnostic>,
    /// The values that the user should look over, because the plugin gives conflicting signs of their era.
    pub doubts: Vec<Diagnostic>,
    /// A line on each ship whose figures the upgrade changes.
    pub moved: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum UpgradeError {
    #[error(transparent)]
    Unusable(#[from] Diagnostic),
    /// The plugin could be for any era from `earliest` to `latest`, and the meaning of these `values` depends on which.
    #[error(
        "nothing tells which of {} to {latest} this is written for, and the values above depend on it",
        .earliest.game()
    )]
    UnknownEra { earliest: Era, latest: Era, values: Vec<Diagnostic> },
}

/// The state of an upgrade, between one era's step and the next.
struct Upgrader {
    /// The data as the steps so far have left it, read by the rules of the era that they have reached.
    catalogue: Catalogue,
    /// The name of the plugin's layer.
    name: Arc<str>,
    start: Start,
    /// The current step goes from the era `from` to the era `to`.
    from: Era,
    to: Era,
    /// The files that the current step has changed, and that `catalogue` has not read yet.
    pending: Overlay,
    fixes: usize,
    tasks: Vec<Remark>,
    doubts: Vec<Remark>,
    /// The values whose era nothing tells. Any one of them stops the upgrade.
    unknown: Vec<Remark>,
}

/// Something to tell the user. Later edits move the text, so it is placed at the end, at the first place where the
/// finished file at `path` says `near`.
struct Remark {
    path: String,
    near: String,
    what: String,
}

impl Upgrade {
    /// Plans the upgrade of `layer`, which must be a folder.
    pub fn plan(catalogue: &Catalogue, layer: &Layer, to: Era) -> Result<Self, UpgradeError> {
        let start = Start::of(catalogue, layer, &data_files(layer, catalogue)?, to);
        let from = start.earliest;
        if from > to {
            let message = format!("this is for {} already, and cannot be taken back to {to}", from.game());
            return Err(Diagnostic::new(Code::WrongEra, &Origin::on_disk(&layer.shown).location(), message).into());
        }
        let first = start.claimed;
        let mut upgrader = Upgrader {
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
        upgrader.list_values_left_behind()?;
        upgrader.make_safe_fixes();
        // The first step enters no era, and only mends what is left over from earlier ones.
        for era in Eras::between(first, to.max(first)).iter().filter(|&era| era == first || era != Era::Naikari) {
            upgrader.step(era, era > first || era == to)?;
        }
        if !upgrader.unknown.is_empty() {
            let values = upgrader.unknown.iter().map(|remark| remark.placed(layer)).collect();
            return Err(UpgradeError::UnknownEra { earliest: from, latest: upgrader.start.latest, values });
        }
        upgrader.list_other_data(from);
        let placed =
            |remarks: &[Remark]| remarks.iter().map(|remark| remark.placed(upgrader.layer())).collect::<Vec<_>>();
        let (mut tasks, mut doubts) = (placed(&upgrader.tasks), placed(&upgrader.doubts));
        let outcome = Outcome { before: &read_by(catalogue, from), after: &upgrader.catalogue, plugin: &layer.name };
        tasks.extend(
            [
                stock::mentions(&upgrader),
                spellings::inverted_in_scripts(&upgrader),
                outcome.findings_left(),
                outcome.grounded_ships(),
            ]
            .concat(),
        );
        let moved = outcome.moved_figures();
        tidy(&mut tasks);
        tidy(&mut doubts);
        Ok(Self { from, change: upgrader.change(layer)?, fixes: upgrader.fixes, tasks, doubts, moved })
    }
}

/// The same data, read by the rules of `era`.
fn read_by(catalogue: &Catalogue, era: Era) -> Catalogue {
    let choices = Choices { era: Some(era), ..catalogue.choices.clone() };
    Catalogue::index(catalogue.layers.clone(), catalogue.readings.clone(), choices)
}

/// Whether the files of `layer` will still be beside `plugin` in `era`. Only an earlier game's will not.
fn lasts(layer: &Layer, era: Era, catalogue: &Catalogue, plugin: &str) -> bool {
    layer.role != Role::Game || &*layer.name == plugin || catalogue.detected.game_era >= Some(era)
}

/// The data files of `layer`, even those that another layer covers. One that cannot be read stops the upgrade.
/// A file that `catalogue` has read is not parsed again, unless its bytes have changed since.
fn data_files(layer: &Layer, catalogue: &Catalogue) -> Result<Vec<Arc<DataFile>>, Diagnostic> {
    let read = |path| {
        let (origin, bytes) = layer.load(path, 0, limits::TEXT_BYTES)?;
        let is_same = |file: &&Arc<DataFile>| file.source.origin.layer == layer.name && file.source.encode() == bytes;
        let known = catalogue.readings.good.get(path).filter(is_same).cloned();
        known.map_or_else(|| DataFile::parse(origin, &bytes).map(Arc::new), Ok)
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

impl Upgrader {
    fn layer(&self) -> &Layer {
        self.catalogue.layers.iter().rfind(|layer| layer.name == self.name).expect("no step removes a layer")
    }

    /// The text of each of the plugin's files whose path is `wanted`.
    fn sources(&self, wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Arc<Source>> {
        let layer = self.layer();
        let paths = layer.list("").filter(move |path| wanted(path));
        paths.map(|path| Source::new(layer.origin(path, 0), layer.text(path).unwrap_or_default()))
    }

    /// Takes the plugin into the era `to`. With `claims`, its manifest is made to name that era.
    fn step(&mut self, to: Era, claims: bool) -> Result<(), Diagnostic> {
        (self.from, self.to) = (self.to, to);
        let files = data_files(self.layer(), &self.catalogue)?;
        for file in &files {
            self.convert_file(file)?;
        }
        outfit::retire_ammunition(self, &files);
        drop(files);
        self.copy_polygons();
        shaders::relocate(self);
        pictures::convert_models(self);
        if claims {
            manifest::update(self)?;
        }
        self.catalogue.choices.era = Some(to);
        self.reread();
        self.make_safe_fixes();
        Ok(())
    }

    /// Reads the data again, with the pending changes laid over it.
    fn reread(&mut self) {
        self.catalogue = self.catalogue.trying(&self.name, std::mem::take(&mut self.pending));
    }

    fn make_safe_fixes(&mut self) {
        // A plugin with spellings of a later era must not have them changed back to this era's.
        let is_ahead = self.start.allowed.first > self.to;
        let is_own = |origin: &Origin| origin.layer == self.name;
        let is_wanted = |finding: &Diagnostic| {
            let is_backwards = is_ahead && finding.code == Code::WrongEra;
            finding.safe_fix().is_some() && is_own(finding.at.origin()) && !is_backwards
        };
        let mended = Mended::all(&self.catalogue, &check_text(&self.catalogue, is_own), is_wanted);
        self.fixes += mended.fixes;
        for source in mended.texts() {
            self.put(&source.origin.path, source.encode());
        }
        if !self.pending.is_empty() {
            self.reread();
        }
    }

    /// Lists the values in files whose spellings are older than the era that the plugin claims.
    fn list_values_left_behind(&mut self) -> Result<(), Diagnostic> {
        let claimed = self.start.claimed;
        for document in data_files(self.layer(), &self.catalogue)?.iter().filter_map(|file| file.naev_document()) {
            for era in Eras::until(claimed).iter() {
                self.values_to_convert(document, era);
            }
        }
        Ok(())
    }

    /// Lists the folders of the game's other data, where a step touches only the calls in scripts.
    fn list_other_data(&mut self, from: Era) {
        const OTHERS: [&str; 11] =
            ["ai", "assets", "bkg", "events", "factions", "gui", "missions", "spob", "ssys", "tech", "unidiff"];
        let first_in = |folder: &str| Some(self.layer().list(&format!("{folder}/")).next()?.to_owned());
        for path in Vec::from_iter(OTHERS.into_iter().filter(|_| from < self.to).filter_map(first_in)) {
            let what = "apart from their Lua calls, the files in this folder are not upgraded, so try them in the game";
            self.leave_task(&path, what.to_owned());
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
        let source = self.convert(document.clone())?;
        if source.text != document.source.text {
            self.put(path, source.encode());
        }
        Ok(())
    }

    fn convert(&mut self, document: Arc<Document>) -> Result<Arc<Source>, Diagnostic> {
        let (from, to) = (self.from, self.to);
        let is_behind = !self.start.has_reached(&document.source.origin.path, to);
        let mut edit = FileEdit { document, from, to, is_behind, tasks: Vec::new(), failure: None };
        match edit.root().name.to_ascii_lowercase().as_str() {
            "ship" => ship::convert(&mut edit, &self.catalogue),
            "outfit" => outfit::convert(&mut edit, &self.catalogue),
            "trail" => trail::convert(&mut edit),
            "slot" => trail::tag_core_slot(&mut edit),
            _ => {}
        }
        if self.from < self.to {
            let values = self.values_to_convert(&edit.document, self.to);
            edit.splice(values.into_iter().flat_map(|value| value.splices).collect());
        }
        spellings::convert(&mut edit);
        pictures::convert(&mut edit, self);
        self.tasks.extend(edit.tasks);
        edit.failure.map_or(Ok(edit.document.source.clone()), Err)
    }

    /// Splits `slots.xml` or `trails.xml` into a file for each entry, as the game needs from 0.10.
    fn split(&mut self, list: &Document, folder: &str) -> Result<(), Diagnostic> {
        for item in &list.root.children {
            let stem = user_files::file_stem(item.attribute("name").map_or("", |name| &name.value));
            let mut paths = user_files::numbered(&stem).map(|stem| format!("{folder}/{stem}.xml"));
            let path = paths.find(|path| self.is_free(path)).unwrap_or_default();
            let text = format!("{DECLARATION}\n{}\n", list.written(item));
            let entry = Document::parse(Source::new(self.layer().origin(&path, 0), text))?;
            let source = self.convert(entry.into())?;
            self.put(&path, source.encode());
        }
        self.retire(&list.source);
        Ok(())
    }

    /// Copies collision polygons to where the next era looks. The old files stay, since an author's tools may write
    /// there.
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
                let copy = |path: &str| (path.to_owned(), path.replacen(gone, home, 1));
                copies.extend(layer.list(&format!("{gone}/")).map(copy));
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
                Some(Err(error)) => self.leave_task(&old, format!("copy this to `{new}`; {error}")),
                None => {}
            }
        }
    }

    /// Gives each file whose name ends with `ending` the bytes that `rewrite` makes of its path and its bytes. Working
    /// on bytes keeps whatever encoding and line endings it has.
    fn rewrite_each(&mut self, ending: &str, rewrite: impl Fn(&Self, &str, &[u8]) -> Vec<u8>) {
        for path in Vec::from_iter(self.layer().list("").filter(|path| path.ends_with(ending)).map(str::to_owned)) {
            let latest = match self.pending.get(&path) {
                Some(Some(changed)) => Ok(changed.to_vec()),
                Some(None) => continue,
                None => self.layer().read(&path, limits::TEXT_BYTES),
            };
            match latest {
                Ok(before) => {
                    let after = rewrite(self, &path, &before);
                    if after != before {
                        self.put(&path, after);
                    }
                }
                Err(error) => self.leave_task(&path, format!("this file is not upgraded; {error}")),
            }
        }
    }

    fn is_free(&self, path: &str) -> bool {
        !self.layer().has(path) && !self.pending.contains_key(path)
    }

    fn put(&mut self, path: &str, bytes: Vec<u8>) {
        self.pending.insert(path.to_owned(), Some(bytes.into()));
    }

    /// Renames a file that the game must no longer load to `NAME.old`, and returns its new path.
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
    fn leave_task(&mut self, path: &str, what: String) {
        self.tasks.push(Remark { path: path.to_owned(), near: String::new(), what });
    }

    /// All that the steps have done to the `original` layer, as one change.
    fn change(&self, original: &Layer) -> Result<Change, Diagnostic> {
        let mut change = Change::new(format!("Upgrade to {}", self.to.game()));
        let source = |origin: &Origin, bytes: &[u8]| Some(Document::from_bytes(origin.clone(), bytes).ok()?.source);
        for (path, after) in self.layer().overlay() {
            let before = original.has(path).then(|| original.load(path, 0, limits::TEXT_BYTES)).transpose()?;
            let texts = before.as_ref().zip(after.as_ref());
            let texts = texts.and_then(|((origin, old), new)| source(origin, old).zip(source(origin, new)));
            let folder = &original.shown;
            match texts {
                Some((before, after)) => change.rewrite(folder, path, &before, &after),
                None => change.replace(folder, path, before.map(|(_, bytes)| bytes), after.as_deref().map(Into::into)),
            }
        }
        Ok(change)
    }
}
