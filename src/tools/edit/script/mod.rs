//! Gives a ship or an outfit a script that the user can edit: a starter, or a copy of the one that it has.

mod starter;
#[cfg(test)]
mod tests;

use super::{Edit, Home};
use crate::{
    data::{
        naev::Script,
        scripts::{ScriptFiles, is_stand_in},
    },
    tools::{home::free_path, prelude::*},
};

/// The folder that a ship's `<lua>` is a path from.
const OF_SHIPS: &str = "ships/lua";

/// A ship, with all that it inherits, or an outfit.
#[derive(Clone, Copy)]
pub(crate) enum ScriptOwner<'a> {
    Ship(&'a Ship),
    Outfit(&'a Outfit),
}

/// Where an owner's script is.
pub(crate) enum ScriptPlace<'a> {
    /// It has none, and its era would run one.
    Vacant,
    File(Origin),
    /// The code lies here, in the owner's XML.
    Inline(&'a Location),
    /// No layer has the file of this name.
    Missing(&'a str),
}

/// What makes a script the user's to edit. Nothing has been written.
pub(crate) struct OwnScript {
    /// It is empty if the script is the user's already.
    pub change: Change,
    /// The file to open, and the line in it.
    pub file: PathBuf,
    pub line: usize,
    /// The override that the change makes, if any.
    pub overrides: Option<Home>,
}

/// A script for one owner alone, and the edit of the owner's XML that names it.
pub(super) struct NewScript {
    pub path: String,
    pub bytes: Vec<u8>,
    pub naming: Edit,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ScriptError {
    #[error("this version of the game runs no script for it")]
    NotRun,
    #[error("there is no file {}", quoted(.0))]
    Missing(String),
    #[error("{0}")]
    Unreadable(Diagnostic),
    #[error("{0} has no place for a script's name")]
    NoPlace(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl<'a> ScriptOwner<'a> {
    /// The ship or the outfit that the file at `path` defines.
    pub fn at(catalogue: &'a Catalogue, path: &str) -> Option<Self> {
        let file = catalogue.file(path)?;
        let Some(own) = file.ship() else { return Some(Self::Outfit(file.outfit()?)) };
        let whole = catalogue.definitions.ships.get(own.name.as_str()).filter(|whole| whole.owns(&own.name.at));
        Some(Self::Ship(whole.unwrap_or(own)))
    }

    pub fn name(self) -> &'a At<String> {
        match self {
            Self::Ship(ship) => &ship.name,
            Self::Outfit(outfit) => &outfit.name,
        }
    }

    pub fn origin(self) -> &'a Origin {
        self.name().at.origin()
    }

    fn script(self) -> Option<&'a Script> {
        match self {
            Self::Ship(ship) => ship.info.script.as_ref(),
            Self::Outfit(outfit) => outfit.script.as_ref(),
        }
    }

    /// `None` if it has no script, and its era would run none.
    pub fn place(self, catalogue: &Catalogue) -> Option<ScriptPlace<'a>> {
        Some(match self.script() {
            None => return self.takes_script(catalogue).then_some(ScriptPlace::Vacant),
            Some(Script::Inline(code)) => ScriptPlace::Inline(&code.at),
            Some(script @ (Script::File(name) | Script::ShipFile(name))) => {
                let path = ScriptFiles::search(script).and_then(|search| search.find(&catalogue.layers));
                let origin = path.and_then(|path| catalogue.layers.origin(&path));
                origin.map_or(ScriptPlace::Missing(name.as_str()), ScriptPlace::File)
            }
        })
    }

    fn takes_script(self, catalogue: &Catalogue) -> bool {
        let (origin, era) = (self.origin(), catalogue.era_of(self.origin()));
        let Self::Outfit(_) = self else { return era.reads("ship/lua") };
        let document = catalogue.file(&origin.path).and_then(|file| file.document.as_ref());
        // The game reads nothing in the `<specific>` of an unknown type.
        let scope = document.map(|it| Scope::of(&it.root, era)).filter(|scope| scope.outfit_type != Types::ALL);
        let has_row = |scope| Field::root("outfit")?.member("specific", scope)?.member("lua", scope);
        scope.and_then(has_row).is_some()
    }

    /// Plans a starter if there is no script, and a copy of one that the user may not change. Files that have no home
    /// in a folder of the user's own go into `plugin`.
    pub fn own_script(self, catalogue: &Catalogue, plugin: &Path) -> Result<OwnScript, ScriptError> {
        let (layers, origin, name) = (&catalogue.layers, self.origin(), self.name().as_str());
        let home = Home::of(layers, origin, plugin);
        let is_in_own_folder = layers.layer_of(origin).is_some_and(|layer| layers.is_own_folder(layer));
        let folder = if is_in_own_folder { &home.folder } else { plugin };
        let beside = Some(layers::parent(&origin.path)).filter(|parent| parent.starts_with("outfits/"));
        let named = |bytes| self.new_script(catalogue, name, beside.unwrap_or("outfits"), folder, bytes);
        let era = catalogue.era_of(origin);
        let as_it_is = |file, line| Ok(OwnScript { change: Change::default(), file, line, overrides: None });

        let mut change = Change::new(format!("Copy the script of the {name}"));
        let (new, line) = match self.place(catalogue).ok_or(ScriptError::NotRun)? {
            ScriptPlace::Missing(name) => return Err(ScriptError::Missing(name.to_owned())),
            ScriptPlace::Inline(at) if home.foreign.is_none() => return as_it_is(home.file(), at.line()),
            ScriptPlace::Inline(at) => (None, at.line()),
            ScriptPlace::File(script) if layers.foreign_file(&script).is_none() => {
                return as_it_is(Home::of(layers, &script, plugin).file(), 1);
            }
            // An override would change every other user of the script too.
            ScriptPlace::File(script) if self.shares(catalogue, &script) => (Some(named(read(layers, &script)?)), 1),
            ScriptPlace::File(script) => {
                let copy = Home::within(layers, &script, folder);
                change.create(folder, &copy.path, read(layers, &script)?);
                copy.prepare(&mut change, layers, era)?;
                return Ok(OwnScript { change, file: copy.file(), line: 1, overrides: Some(copy) });
            }
            ScriptPlace::Vacant => {
                change = Change::new(format!("Add a script to the {name}"));
                (Some(named(self.starter(era).into_bytes())), 1)
            }
        };

        self.write_xml(&mut change, layers, &home, new.as_ref().map(|new| &new.naming))?;
        if !is_in_own_folder {
            Home::within(layers, origin, plugin).prepare(&mut change, layers, era)?;
        }
        let file = new.as_ref().map_or(home.file(), |new| folder.join(&new.path));
        if let Some(NewScript { path, bytes, .. }) = new {
            change.create(folder, &path, bytes);
        }
        Ok(OwnScript { change, file, line, overrides: home.foreign.is_some().then_some(home) })
    }

    fn starter(self, era: Era) -> String {
        match self {
            Self::Ship(_) => starter::of_ship(),
            Self::Outfit(outfit) => starter::of_outfit(outfit, &era.rules()),
        }
    }

    /// Adds the owner's XML to `change`, with any `edit`. It starts from the file on disk, so that edits which the user
    /// has not saved stay unsaved.
    fn write_xml(
        self,
        change: &mut Change,
        layers: &Layers,
        home: &Home,
        edit: Option<&Edit>,
    ) -> Result<(), ScriptError> {
        let origin = self.origin();
        let saved = DataFile::load(&layers.saved(), &origin.path).map_err(ScriptError::Unreadable)?;
        let edited = saved.document.as_ref().and_then(|it| edit.map_or(Some(it.clone()), |edit| edit.apply(it)));
        let edited = edited.ok_or_else(|| ScriptError::NoPlace(origin.display.clone()))?;
        match home.foreign {
            None => change.rewrite(&home.folder, &home.path, &saved.source, &edited.source),
            Some(_) => change.create(&home.folder, &home.path, edited.source.encode()),
        }
        Ok(())
    }

    /// Whether the file of anything else names the `script`, or has a script that requires it.
    fn shares(self, catalogue: &Catalogue, script: &Origin) -> bool {
        let files = &catalogue.libraries.whole.files;
        let runs_it = |other: &Script| files.with_modules(other).iter().any(|it| it.at.origin().path == script.path);
        let others = catalogue.files().filter(|file| file.source.origin.path != self.origin().path);
        self.is_stood_in_for(catalogue)
            || others.flat_map(|file| &file.definitions).filter_map(Definition::script).any(runs_it)
    }

    /// Whether Shakedown runs a stand-in in place of the script, as it does for the game's point defence.
    fn is_stood_in_for(self, catalogue: &Catalogue) -> bool {
        let code = self.script().and_then(|script| catalogue.libraries.whole.files.of(script));
        code.is_some_and(|code| code.is_ok_and(|code| is_stand_in(code.at.origin())))
    }

    /// The script for a copy of the owner called `name` in `plugin`, and the path of the original's. There is none if
    /// the code lies in the XML, is missing, or has a stand-in, which Shakedown finds only by the original's path.
    pub(super) fn script_for_copy(
        self,
        catalogue: &Catalogue,
        name: &str,
        plugin: &Path,
    ) -> io::Result<Option<(NewScript, String)>> {
        match self.place(catalogue) {
            Some(ScriptPlace::File(script)) if !self.is_stood_in_for(catalogue) => {
                let bytes = read(&catalogue.layers, &script)?;
                Ok(Some((self.new_script(catalogue, name, "outfits", plugin, bytes), script.path)))
            }
            _ => Ok(None),
        }
    }

    /// A script under a free form of `name` in `plugin`. An outfit's goes in `of_outfits`.
    fn new_script(
        self,
        catalogue: &Catalogue,
        name: &str,
        of_outfits: &str,
        plugin: &Path,
        bytes: Vec<u8>,
    ) -> NewScript {
        let free_in = |folder| free_path(catalogue, folder, name, "lua", &plugin.join(folder));
        let (path, route, written) = match self {
            Self::Ship(_) => {
                let path = free_in(OF_SHIPS);
                (path.clone(), "lua", layers::file_name(&path).to_owned())
            }
            Self::Outfit(_) => {
                let path = free_in(of_outfits);
                (path.clone(), "specific/lua", path)
            }
        };
        NewScript { path, bytes, naming: Edit::Set(Route::of(route), written) }
    }
}

fn read(layers: &Layers, script: &Origin) -> io::Result<Vec<u8>> {
    Ok(layers.read(&script.path, limits::TEXT_BYTES).map_err(io::Error::other)?.1)
}
