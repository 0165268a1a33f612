//! Rewriting a plugin for a later game.
//!
//! What is only spelt differently is found from the schema, whatever era the plugin is for. What must be worked out
//! afresh depends on that era, which the plugin states once it is upgraded, so nothing is converted twice.

mod effects;
mod manifest;
mod outfit;
mod page;
mod ship;
mod spellings;
mod trail;

use std::{collections::BTreeMap, path::Path, sync::Arc};

pub(crate) use effects::Moved;
use page::Page;

use super::rewrite::Rewrite;
use crate::{
    base::{
        diagnostic::{Code, Diagnostic, Location, Origin, Source},
        limits, user_files,
        xml::Document,
    },
    data::{
        catalogue::{Catalogue, DataFile},
        layers::Layer,
        naev::{Era, Kind},
    },
};

/// What an upgrade would do. Nothing has been written.
pub(crate) struct Upgrade {
    pub from: Era,
    pub rewrites: Vec<Rewrite>,
    /// What needs a person.
    pub tasks: Vec<Diagnostic>,
    pub moved: Vec<Moved>,
}

/// One plugin on its way to the era `to`.
struct Work<'a> {
    catalogue: &'a Catalogue,
    layer: &'a Layer,
    height: usize,
    to: Era,
    rewrites: Vec<Rewrite>,
    /// The new text of each data file, or `None` for one that goes.
    sources: BTreeMap<String, Option<Arc<Source>>>,
    tasks: Vec<Diagnostic>,
}

impl Upgrade {
    /// Plans the upgrade of the layer at `height`, which must be a folder.
    pub fn plan(catalogue: &Catalogue, height: usize, to: Era) -> Result<Self, Diagnostic> {
        let layer = catalogue.layers.at_height(height).expect("the caller found the layer");
        let files = layer.list("").filter(|path| Kind::of(path).is_some()).map(|path| {
            let (origin, bytes) = layer.load(path, height, limits::TEXT_BYTES)?;
            DataFile::parse(origin, &bytes)
        });
        let files: Vec<DataFile> = files.collect::<Result<_, _>>()?;
        let from = manifest::era_of(catalogue, layer, &files);
        if from > to {
            let message = format!("this is for {} already, and cannot be taken back to {to}", from.game());
            return Err(Diagnostic::new(Code::WrongEra, &Origin::on_disk(&layer.shown).location(), message));
        }
        let mut work =
            Work { catalogue, layer, height, to, rewrites: Vec::new(), sources: BTreeMap::new(), tasks: Vec::new() };
        for file in &files {
            work.file(file, from.max(file.evidence.era().unwrap_or(from)))?;
        }
        outfit::retire_ammunition(&mut work, &files);
        work.copy_polygons(from);
        spellings::check_scripts(&mut work);
        manifest::update(&mut work)?;
        let (left, moved) = effects::of(&work, from);
        work.tasks.extend(left);
        Ok(Self { from, rewrites: work.rewrites, tasks: work.tasks, moved })
    }
}

impl Work<'_> {
    fn file(&mut self, file: &DataFile, from: Era) -> Result<(), Diagnostic> {
        let Some(document) = &file.document else { return Ok(()) };
        let path = document.source.origin.path.as_str();
        if let Some(folder) = ["slots", "trails"].into_iter().find(|folder| path == format!("{folder}.xml"))
            && self.to >= Era::V0_10
        {
            return self.split(document, folder, from);
        }
        let source = self.convert(document.source.clone(), from)?;
        if source.text != document.source.text {
            self.replace(&document.source, source);
        }
        Ok(())
    }

    fn convert(&mut self, source: Arc<Source>, from: Era) -> Result<Arc<Source>, Diagnostic> {
        let mut page = Page::new(Document::parse(source)?, from, self.to);
        match page.root().name.to_ascii_lowercase().as_str() {
            "ship" => ship::convert(&mut page, self.catalogue),
            "outfit" => outfit::convert(&mut page, self.catalogue),
            "trail" => trail::convert(&mut page),
            "slot" => trail::tag_core_slot(&mut page),
            _ => {}
        }
        spellings::convert(&mut page);
        page.finish(&mut self.tasks)
    }

    /// From 0.10 each slot property and each trail has a file of its own.
    fn split(&mut self, list: &Document, folder: &str, from: Era) -> Result<(), Diagnostic> {
        for item in &list.root.children {
            let stem = user_files::file_stem(item.attribute("name").map_or("", |name| &name.value));
            let mut paths =
                (1..).map(|n| if n == 1 { format!("{folder}/{stem}.xml") } else { format!("{folder}/{stem}_{n}.xml") });
            let path = paths.find(|path| !self.layer.has(path) && !self.sources.contains_key(path)).unwrap_or_default();
            let text = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", list.written(item));
            let source = self.convert(Source::new(self.layer.origin(&path, self.height), text), from)?;
            self.create(&path, source.encode());
            self.sources.insert(path, Some(source));
        }
        self.retire(&list.source);
        Ok(())
    }

    /// The old ones stay, since a sheet's own tools may still write there.
    fn copy_polygons(&mut self, from: Era) {
        const SHOTS: &str = "gfx/outfit/space_polygon/";
        let layer = self.layer;
        let (before, after) = (from.rules(), self.to.rules());
        let holds = |folder| layer.list(folder).next().is_some();
        let mut folders = Vec::from_iter(holds("gfx/ship3d/").then_some((before.model_polygons, after.model_polygons)));
        if folders.is_empty() || holds("gfx/ship/") {
            folders.push((before.sheet_polygons, after.sheet_polygons));
        }
        let mut copies: Vec<(&str, String)> = Vec::new();
        for (old, new) in folders {
            let Some(home) = new.last() else { continue };
            for gone in old.iter().filter(|folder| !new.contains(folder)) {
                copies.extend(layer.list(&format!("{gone}/")).map(|path| (path, path.replacen(gone, home, 1))));
            }
        }
        if from == Era::V0_8 && self.to > from {
            let unnamed = layer.list(SHOTS).filter(|path| !path.ends_with(".png.xml"));
            copies.extend(unnamed.filter_map(|path| Some((path, format!("{}.png.xml", path.strip_suffix(".xml")?)))));
        }
        for (old, new) in copies.into_iter().filter(|(_, new)| !layer.has(new)) {
            match layer.read(old, limits::TEXT_BYTES) {
                Ok(bytes) => self.create(&new, bytes),
                Err(error) => {
                    self.ask(&layer.origin(old, self.height).location(), format!("copy this to `{new}`; {error}"))
                }
            }
        }
    }

    fn replace(&mut self, before: &Source, after: Arc<Source>) {
        self.rewrites.extend(Rewrite::of(before, Some(&after)));
        self.sources.insert(before.origin.path.clone(), Some(after));
    }

    fn create(&mut self, path: &str, bytes: Vec<u8>) {
        self.rewrites.push(Rewrite::new_file(Path::new(&self.layer.shown), path, bytes));
    }

    /// Keeps a file that the game must no longer see, under a name that it passes over.
    fn retire(&mut self, source: &Source) {
        let path = &source.origin.path;
        self.rewrites.retain(|rewrite| Some(&rewrite.place) != source.origin.disk.as_ref());
        self.create(&format!("{path}.old"), source.encode());
        self.rewrites.extend(Rewrite::of(source, None));
        self.sources.insert(path.clone(), None);
    }

    fn ask(&mut self, at: &Location, what: String) {
        self.tasks.push(Diagnostic::new(Code::WrongEra, at, what));
    }
}
