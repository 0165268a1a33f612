//! Finds Lua scripts and modules in the layers. Where the game's own libraries are absent, small stand-ins replace the
//! few that plugins cannot do without.

mod calls;
mod constants;
mod dropped;
mod globals;
mod header;
mod hooks;

use std::{
    fmt,
    sync::{LazyLock, Mutex},
};

pub(crate) use calls::{MODULES, Module, TAKE_STATS};
pub(crate) use constants::enumerate;
pub(crate) use dropped::{Dropped, Successor};
pub(crate) use globals::{MISSION_GLOBALS, SCRIPT_GLOBALS};
pub(crate) use header::Header;
pub(crate) use hooks::{GameHook, ScriptKind};
use mlua::{Function, Lua, Table};
use regex::Regex;

use crate::{
    base::{
        lock::locked,
        lua::{self, Failure, Stop},
    },
    data::{
        layers::EMBEDDED,
        naev::{Definition, Definitions, Script},
        prelude::*,
    },
};

/// The folder of the stand-ins among the embedded assets.
const STAND_INS: &str = "stand-ins";
/// The stock point defence, in its two spellings. Shakedown aims such guns itself, so its stand-in always runs.
const POINT_DEFENCE: [&str; 2] = ["outfits/pointdefense/pointdefense.lua", "outfits/pointdefence/pointdefence.lua"];

/// All that a script can look up: other scripts, and ships, outfits and effects by name.
pub(crate) struct Library {
    pub files: ScriptFiles,
    pub definitions: Arc<Definitions>,
    /// Without the base game, a name that is missing may be one of the game's.
    pub has_base_game: bool,
}

impl Library {
    /// If two `definitions` have one name, the later wins.
    pub fn new<'a>(layers: Layers, definitions: impl Iterator<Item = &'a Definition>, has_base_game: bool) -> Self {
        let mut definitions = Definitions::gather(definitions);
        (definitions.constants, definitions.constants_problems) = constants::constants(&layers);
        Self { files: ScriptFiles::new(layers), definitions: Arc::new(definitions), has_base_game }
    }
}

/// Chooses the library that a file's scripts see. The built-in fleet has its own beside a game that could not load it,
/// so that such a game does not change how the fleet behaves.
#[derive(Clone, Debug)]
pub(crate) struct Libraries {
    /// The library of all the layers.
    pub whole: Arc<Library>,
    /// The library of the fleet and the plugins made from it, if the game could not load the fleet.
    pub fleets: Option<Arc<Library>>,
}

impl Libraries {
    /// The library for the ship, outfit or effect at `origin`.
    pub fn of(&self, origin: &Origin) -> &Arc<Library> {
        let is_games = || self.whole.files.layers.is_in_game(&origin.path);
        let holds = |library: &&Arc<Library>| library.files.layers.layer_of(origin).is_some() && !is_games();
        self.fleets.as_ref().filter(holds).unwrap_or(&self.whole)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Library>> {
        std::iter::once(&self.whole).chain(&self.fleets)
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Library")
    }
}

/// Reads each script when it is first asked for, since most of a game's are missions.
pub(crate) struct ScriptFiles {
    pub layers: Layers,
    read: Mutex<HashMap<String, Code>>,
}

/// Lua source with its location, or the reason why its file cannot be read.
pub(crate) type Code = Result<At<String>, Diagnostic>;

impl ScriptFiles {
    pub fn new(layers: Layers) -> Self {
        Self { layers, read: Mutex::default() }
    }

    /// The code that an XML file gives or names, unless there is no such file.
    pub fn of(&self, script: &Script) -> Option<Code> {
        match script {
            Script::Inline(code) => Some(Ok(code.clone())),
            Script::File(name) | Script::ShipFile(name) => {
                let found = Self::search(script)?.find(&self.layers);
                found.and_then(|path| self.file(&path)).or_else(|| self.substitute(name))
            }
        }
    }

    /// Where the game looks for the file that `script` names.
    pub fn search(script: &Script) -> Option<Search> {
        match script {
            Script::File(name) => Some(Search::script(name)),
            Script::ShipFile(name) => Some(Search::ship_script(name)),
            Script::Inline(_) => None,
        }
    }

    /// What `require` finds for `name`, in which dots have become slashes.
    pub fn module(&self, name: &str) -> Option<Code> {
        let file = format!("{name}.lua");
        let mut paths = ["", "scripts"].into_iter().filter_map(|folder| layers::join(folder, &file));
        paths.find_map(|path| self.file(&path)).or_else(|| self.substitute(&file))
    }

    /// The code of `script`, then that of each module which it names in a `require`, and so on.
    pub fn with_modules(&self, script: &Script) -> Vec<At<String>> {
        self.of(script).and_then(Result::ok).map_or(Vec::new(), |own| self.with_required(own).0)
    }

    /// As [`Self::with_modules`], for any code. Also returns whether each of the modules was found.
    pub fn with_required(&self, own: At<String>) -> (Vec<At<String>>, bool) {
        /// The modules that are part of the game's program, and have no file.
        const NATIVE: [&str; 5] = ["bit", "cmark", "enet", "ryaml", "utf8"];
        static REQUIRE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"\brequire\s*[(,]?\s*["']([^"'\n]+)["']"#).expect("the pattern is valid"));
        /// Code that is loaded by a name which is not written out in quotes.
        static UNKNOWN_CODE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"\brequire\s*(\(\s*[^\s"']|\[\[)|\(\s*require\s*,\s*[^\s"']|\bloadstring\b"#)
                .expect("the pattern is valid")
        });
        let (mut all, mut seen, mut next, mut is_whole) = (vec![own], HashSet::new(), 0, true);
        while let Some(code) = all.get(next) {
            let is_in_comment =
                |start: usize| code[..start].rsplit('\n').next().is_some_and(|line| line.contains("--"));
            let found =
                REQUIRE.captures_iter(code).map(|found| (found[1].replace('.', "/"), found.get_match().start()));
            let new: Vec<_> = found.filter(|(name, _)| seen.insert(name.clone())).collect();
            is_whole &= UNKNOWN_CODE.find_iter(code).all(|found| is_in_comment(found.start()));
            let mut modules = Vec::new();
            for (name, start) in new {
                let module = self.module(&name).and_then(Result::ok);
                is_whole &= module.is_some() || NATIVE.contains(&&*name) || is_in_comment(start);
                modules.extend(module);
            }
            all.extend(modules);
            next += 1;
        }
        (all, is_whole)
    }

    /// Whether the game's own libraries are here. Without them, a missing script may be one that the game has.
    pub fn has_games_own(&self) -> bool {
        self.layers.games().any(|game| game.holds("scripts/"))
    }

    /// The stand-in for `path`, unless the game's own libraries are here.
    fn substitute(&self, path: &str) -> Option<Code> {
        stand_in(path).filter(|_| !self.has_games_own())
    }

    pub fn file(&self, path: &str) -> Option<Code> {
        if POINT_DEFENCE.contains(&path) {
            return stand_in(path);
        }
        let load = || {
            let (origin, bytes) = self.layers.read(path, limits::TEXT_BYTES)?;
            Ok(Source::decode(origin, &bytes, encoding_rs::UTF_8)?.whole())
        };
        let mut read = locked(&self.read);
        self.layers.has(path).then(|| read.entry(path.to_owned()).or_insert_with(load).clone())
    }
}

/// Compiles what [`ScriptFiles::module`] found for `name`, as [`lua::environment`] asks.
pub(crate) fn compile_module(lua: &Lua, name: &str, code: Option<Code>, environment: Table) -> mlua::Result<Function> {
    let code = code.ok_or_else(|| Stop::NoModule(name.replace('/', ".")))?;
    let code = code.map_err(|problem| Stop::Failed(Failure::of_file(&problem)))?;
    Ok(lua::compile(lua, &code, environment).map_err(Stop::Failed)?)
}

fn stand_in(path: &str) -> Option<Code> {
    let path = if POINT_DEFENCE.contains(&path) { POINT_DEFENCE[1] } else { path };
    let text = EMBEDDED.get_file(format!("{STAND_INS}/{path}"))?.contents_utf8()?;
    let display = format!("the stand-in for {path}");
    let origin =
        Origin { path: path.to_owned(), display, layer: STAND_INS.into(), built_in: true, ..Origin::default() };
    Some(Ok(Source::new(origin, text.to_owned()).whole()))
}

/// Whether `origin` is a stand-in's, as opposed to that of a script of the built-in fleet.
pub(crate) fn is_stand_in(origin: &Origin) -> bool {
    origin.built_in && &*origin.layer == STAND_INS
}

/// Defines the global helpers that the game gives every script.
pub(crate) fn add_common(lua: &Lua) -> mlua::Result<()> {
    lua.load(include_str!("common.lua")).set_name("=common").exec()
}
