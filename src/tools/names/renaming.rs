//! Works out how a new name is carried to all that refers to a thing in one folder.

use walkdir::{DirEntry, WalkDir};

use super::{Rename, uses};
use crate::{
    data::{
        art::Body,
        names::{Chart, GOODS, Mention},
    },
    model::fitting::SavedFits,
    tools::{home::free_path, import::one_line, prelude::*},
};

/// A request for a new name.
pub(crate) struct Renaming<'a> {
    pub catalogue: &'a Catalogue,
    /// The thing under its old name. If only references to it are left, the new name must be that of one which exists.
    pub thing: &'a Thing,
    pub name: &'a str,
    /// The folder whose files may change, with its links resolved.
    pub folder: &'a Path,
    /// The folder of the user's settings, if their saved fits are to follow.
    pub config: Option<&'a Path>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum RenameError {
    #[error("give it a name, on one line")]
    BadName,
    #[error("{0} has that name already")]
    Unchanged(Thing),
    #[error("{0} is already defined at {1}")]
    Taken(Thing, Location),
    #[error("{0} is {1}, so it cannot be renamed. Make a copy of it instead")]
    Foreign(Thing, Foreign),
    #[error("{0} is defined at {1}, outside the folder whose files are to change")]
    Outside(Thing, Location),
    #[error("the name of {0} is not written at {1} in a way that can be changed")]
    Unwritten(Thing, Location),
    #[error("a {} cannot be renamed", .0.noun())]
    Unnamed(Referent),
    #[error("nothing defines {0}")]
    Undefined(Thing),
}

impl Renaming<'_> {
    /// The folder that holds the definition of `thing`, if it is the user's own.
    pub fn home_of(catalogue: &Catalogue, thing: &Thing) -> Result<PathBuf, RenameError> {
        thing.kind.word().ok_or(RenameError::Unnamed(thing.kind))?;
        let at = catalogue.place_of(thing.kind, &thing.name).ok_or_else(|| RenameError::Undefined(thing.clone()))?;
        let folder = catalogue.layers.layer_of(at.origin()).and_then(Layer::folder);
        match (folder, catalogue.layers.foreign_file(at.origin())) {
            (Some(folder), None) => Ok(folder.to_owned()),
            (_, why) => Err(RenameError::Foreign(thing.clone(), why.unwrap_or(Foreign::Nowhere))),
        }
    }

    fn is_own(&self, layer: &Layer) -> bool {
        layer.place.starts_with(self.folder) && self.catalogue.layers.foreign(layer).is_none()
    }

    fn owns(&self, origin: &Origin) -> bool {
        self.catalogue.layers.layer_of(origin).is_some_and(|layer| self.is_own(layer))
    }

    pub fn plan(&self) -> Result<Rename, RenameError> {
        let Self { catalogue, thing, .. } = *self;
        let name = one_line(self.name).ok_or(RenameError::BadName)?;
        let config = self.config.map(Path::to_owned);
        let (edits, followed, guessed, left, moved, fits) = Default::default();
        let mut rename =
            Rename { thing: thing.clone(), name: name.to_owned(), edits, followed, guessed, left, moved, fits, config };
        let uses = uses(catalogue, thing, None);
        match catalogue.place_of(thing.kind, &thing.name) {
            Some(at) => {
                let definition = self.definition(&at)?;
                self.require_free(name, &definition, &uses)?;
                rename.splice(&definition.name.at, definition.rewrite(name));
                self.follow_labels(&mut rename, at.origin());
                rename.moved = self.path_apart(at.origin(), name).map(|path| (at.origin().clone(), path));
            }
            None => {
                let at = catalogue.place_of(thing.kind, name).ok_or_else(|| RenameError::Undefined(thing.clone()))?;
                if self.owns(at.origin()) {
                    self.follow_labels(&mut rename, at.origin());
                }
            }
        }
        // The game does not have the built-in fleet, so nothing breaks there.
        for mention in uses.iter().filter(|mention| !mention.origin().built_in) {
            let (at, splices) = (mention.name.at.clone(), mention.rewrite(name));
            match self.owns(mention.origin()) {
                true if splices.is_empty() => rename.leave(at, "the new name cannot be written there".to_owned()),
                true => {
                    rename.followed += usize::from(rename.splice(&at, splices));
                    rename.guessed.extend((mention.role == Mention::GUESSED).then_some(at));
                }
                false => rename.leave(at, format!("{} lies outside the plugin", mention.user())),
            }
        }
        self.list_look_alikes(&mut rename);
        self.list_unread_scripts(&mut rename);
        self.follow_fits(&mut rename);
        rename.left.sort_by_cached_key(|left| (left.at.origin().display.clone(), left.at.span.start));
        Ok(rename)
    }

    /// Where the thing that is defined at `at` is given its name.
    fn definition(&self, at: &Location) -> Result<Mention, RenameError> {
        let thing = self.thing;
        Self::home_of(self.catalogue, thing)?;
        if !self.owns(at.origin()) {
            return Err(RenameError::Outside(thing.clone(), at.clone()));
        }
        let defined = self.catalogue.names_in(&at.origin().path).map(|file| file.defines.clone()).unwrap_or_default();
        let is_it =
            |one: &Mention| one.referent == thing.kind && *one.name == thing.name && !one.rewrite("name").is_empty();
        defined.into_iter().find(is_it).ok_or_else(|| RenameError::Unwritten(thing.clone(), at.clone()))
    }

    /// A new path for the file at `origin`, if it is a copy of a built-in one. Where it lies it would go on hiding that
    /// one, which the built-in ships still need under the old name.
    fn path_apart(&self, origin: &Origin, name: &str) -> Option<String> {
        let catalogue = self.catalogue;
        catalogue.layers.beneath(origin).filter(|lower| lower.role == Role::BuiltIn)?;
        catalogue.file(&origin.path).filter(|file| file.definitions.len() == 1)?;
        let (folder, _) = origin.path.split_once('/')?;
        let on_disk = catalogue.layers.layer_of(origin)?.folder()?.join(folder);
        Some(free_path(catalogue, folder, name, "xml", &on_disk))
    }

    fn require_free(&self, name: &str, definition: &Mention, uses: &[Mention]) -> Result<(), RenameError> {
        let (catalogue, kind) = (self.catalogue, self.thing.kind);
        if name == self.thing.name || name == definition.name.at.text() {
            return Err(RenameError::Unchanged(self.thing.clone()));
        }
        let rivals: &[Referent] = match kind {
            // An item in a list of goods does not say what kind of thing it is.
            _ if uses.iter().any(|mention| mention.referent == Referent::Goods) => &GOODS,
            Referent::Ship | Referent::Vehicle => &[Referent::Ship, Referent::Vehicle],
            _ => &[],
        };
        let licence = catalogue.is_licence_of_its_name(&self.thing.name).then_some(&Referent::Licence);
        for kind in rivals.iter().chain([&kind]).chain(licence) {
            if let Some(at) = catalogue.place_of(*kind, name).filter(|at| catalogue.lists(at.origin())) {
                return Err(RenameError::Taken(Thing::new(*kind, name), at));
            }
        }
        Ok(())
    }

    /// Changes the words that only repeat the name: what players see it as, the licence that it provides, and a
    /// family of ships that is named after it.
    fn follow_labels(&self, rename: &mut Rename, origin: &Origin) {
        let (catalogue, old, name) = (self.catalogue, self.thing.name.as_str(), rename.name.clone());
        let own = catalogue.file(&origin.path).and_then(|file| file.naev_document());
        for route in ["display", "general/display", "general/shortname", "specific/provides"].map(Route::of) {
            let label =
                own.and_then(|document| Some((document, route.element(&document.root).filter(|it| it.text == old)?)));
            label.inspect(|(document, label)| {
                _ = rename.splice(&document.source.at(0..0), document.set_text(label, &name))
            });
        }
        let ships = catalogue.definitions.ships.values().filter(|ship| !ship.name.at.origin().built_in);
        let family = Vec::from_iter(ships.filter(|ship| self.thing.kind == Referent::Ship && ship.base_type() == old));
        let written = family.iter().filter_map(|ship| Some((ship, ship.info.base_type.as_ref()?)));
        if !written.clone().all(|(_, base_type)| self.owns(base_type.at.origin())) {
            return;
        }
        // The game looks for a model in the folder of its family, unless `path` names another.
        let has_models = family.iter().any(|ship| {
            let body = Pictures::of(ship, catalogue.art_era(ship)).body(&catalogue.layers);
            ship.art.model_folder.is_none() && matches!(body, Body::Model(_))
        });
        for (ship, _) in written.filter(|(ship, base_type)| ship.owns(&base_type.at)) {
            let document = &ship.document;
            let Some(element) = document.root.child("base_type") else { continue };
            let path = (has_models && element.attribute("path").is_none())
                .then(|| document.set_attribute(element, "path", old));
            rename.splice(
                &document.source.at(0..0),
                [path.unwrap_or_default(), document.set_text(element, &name)].concat(),
            );
        }
    }

    /// Lists each other place in the folder where the old name stands whole, since it may mean the same thing.
    fn list_look_alikes(&self, rename: &mut Rename) {
        let (catalogue, old) = (self.catalogue, &self.thing.name);
        for (index, layer) in catalogue.layers.iter().enumerate().filter(|(_, layer)| self.is_own(layer)) {
            for path in layer.list("").filter(|path| Chart::may_hold_names(path)) {
                let is_in_force = catalogue.layers.origin(path).is_some_and(|origin| origin.layer_index == index);
                let names =
                    catalogue.names_in(path).filter(|_| is_in_force && !catalogue.readings.broken.contains_key(path));
                let read = names.as_ref().and_then(|names| names.source.clone());
                let why = match &read {
                    Some(_) => "it may mean something else",
                    None if is_in_force => "its file cannot be read",
                    None => "another plugin hides its file",
                };
                let source = read
                    .unwrap_or_else(|| Source::new(layer.origin(path, index), layer.text(path).unwrap_or_default()));
                // Whatever the index knows has been followed or listed, or is the name of another kind of thing.
                let known = names
                    .iter()
                    .flat_map(|names| names.defines.iter().chain(&names.mentions))
                    .map(|it| &it.name.at.span);
                let spliced = rename
                    .edits
                    .get(&source.origin.display)
                    .into_iter()
                    .flat_map(|(_, splices)| splices)
                    .map(|it| &it.span);
                let left =
                    rename.left.iter().filter(|left| left.at.origin() == &source.origin).map(|left| &left.at.span);
                let settled = BTreeSet::from_iter(known.chain(spliced).chain(left).map(|span| span.start));
                let is_of_art = |at: &Location| source.text[..at.span.start].ends_with("path=\"");
                for at in source.whole_names(old).filter(|at| !settled.contains(&at.span.start) && !is_of_art(at)) {
                    rename.leave(at, why.to_owned());
                }
            }
        }
    }

    /// Lists the old name in Lua that lies in a folder of the author's own naming, which the layers do not index.
    fn list_unread_scripts(&self, rename: &mut Rename) {
        let layers = &self.catalogue.layers;
        let is_apart = |entry: &DirEntry| {
            let is_another_layer = layers.iter().any(|layer| layer.place == entry.path());
            entry.depth() > 0 && (is_another_layer || entry.file_name().as_encoded_bytes().starts_with(b"."))
        };
        for layer in layers.iter().filter(|layer| layer.role == Role::Plugin && self.is_own(layer)) {
            let entries = WalkDir::new(&layer.place).into_iter().filter_entry(|entry| !is_apart(entry));
            let files = entries.flatten().take(limits::LAYER_FILES).map(DirEntry::into_path);
            let is_unread = |file: &PathBuf| layers::relative(file, &layer.place).is_some_and(|path| !layer.has(&path));
            let scripts = files.filter(|file| user_files::has_extension(file, &["lua"])).filter(is_unread);
            for source in scripts.filter_map(|file| storage::read_text(&file).ok()) {
                for at in source.whole_names(&self.thing.name) {
                    rename.leave(at, "Shakedown reads no scripts in that folder".to_owned());
                }
            }
        }
    }

    fn follow_fits(&self, rename: &mut Rename) {
        // What a moved file uncovers keeps the old name, and so do the fits of other ships than the plugin's.
        let is_own_ship = |one: &Mention| {
            let place = self.catalogue.place_of(Referent::Ship, &one.name).filter(|_| one.referent == Referent::Ship);
            place.is_some_and(|at| self.owns(at.origin()) && self.catalogue.layers.beneath(at.origin()).is_none())
        };
        let mut fits = self.config.map(SavedFits::files).unwrap_or_default();
        fits.retain(|fit| rename.moved.is_none() || fit.mentions.iter().any(is_own_ship));
        for fit in fits {
            let named =
                fit.mentions.iter().filter(|one| one.referent == self.thing.kind && *one.name == self.thing.name);
            let splices = Vec::from_iter(named.flat_map(|mention| mention.rewrite(&rename.name)));
            if !splices.is_empty() {
                rename.followed += usize::from(!fit.name.is_empty()) * splices.len();
                let text = fit.source.spliced(splices);
                rename.fits.push((fit, text));
            }
        }
    }
}
