//! Opens the folders, zips and files that the user names as a stack of layers.

use std::fs;

use super::{
    Layer, Layers, Manifest, Role, discover,
    installs::{PACKAGED, packaged_in},
    layer::Store,
    owner,
    scan::{FOLDERS, REFERRED_TO, relative},
};
use crate::{base::xml, data::prelude::*};

/// The files that the game reads at the top of a data root. Any other file there is opened as a file by itself.
const TOP_FILES: [&str; 7] =
    ["plugin.toml", "plugin.xml", "slots.xml", "trails.xml", "faction.xml", "damagetype.xml", "constants.lua"];

/// The folders of a root that define nothing.
const ART: [&str; 3] = ["gfx", "snd", "collision"];

impl Layers {
    /// Opens `data`, later above earlier, and above them each of `named` with the root that it lies in.
    /// With no `data`, an installed game and the user's plugins lie beneath.
    pub fn open(data: &[PathBuf], named: &[PathBuf]) -> Result<Self, Diagnostic> {
        let mut layers = Self::built_in();
        Arc::make_mut(&mut layers.stack[0]).is_listed = data.is_empty();
        for path in data {
            layers.add_root(path)?;
        }
        for path in named {
            layers.add(path)?;
        }
        if data.is_empty() && layers.games().next().is_none() {
            layers.add_installed_game();
        }
        Ok(layers)
    }

    /// Adds any file or folder on top, with the data root that it lies in. An army's file brings the files of its
    /// vehicles.
    pub fn add(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let failed = |error: io::Error| storage::unreadable(&Origin::on_disk(path), &error);
        let place = path.canonical().map_err(failed)?;
        if is_zip(path) || is_app_image(path) || (path.is_dir() && root_around(path).is_none()) {
            return self.add_root(path);
        }
        let root = root_around(path);
        if let Some(root) = &root {
            self.add_root(root)?;
        }
        let is_lua = user_files::has_extension(path, &["lua"]);
        let has_a_meaning = |path: String| is_lua || path.contains('/') || TOP_FILES.contains(&path.as_str());
        if path.is_dir() || self.path_of(&place).is_some_and(has_a_meaning) {
            return Ok(());
        } else if is_lua {
            return Err(failed(io::Error::other("it lies in no folder of a plugin or a game from which Lua is read")));
        }

        let in_root = root.and_then(|root| relative(&place, &root.canonical().ok()?));
        let listed_as =
            in_root.filter(|path| path.ends_with(".xml")).unwrap_or_else(|| loose_path(path, self.stack.len()));
        if self.iter().any(|mounted| mounted.place == place) {
            return Ok(());
        }
        self.push(Layer::open(path, Role::File, Store::File(listed_as)).map_err(failed)?);
        designs_named_in(path).iter().try_for_each(|designs| self.add(designs))
    }

    /// The path at which the merged tree shows the file at `place`, unless another layer covers it.
    pub fn path_of(&self, place: &Path) -> Option<String> {
        let place = place.canonical().ok()?;
        let shows =
            |path: &String| self.origin(path).and_then(|origin| origin.disk?.canonical().ok()).as_ref() == Some(&place);
        self.iter().rev().find_map(|layer| {
            let path = if layer.role == Role::File {
                layer.list("").next().map(str::to_owned)
            } else {
                let linked = || layer.links().find(|(_, target)| *target == place).map(|(path, _)| path.to_owned());
                linked().or_else(|| relative(&place, &layer.place))
            };
            path.filter(shows)
        })
    }

    /// A note if the folder or zip at `path` was opened and holds nothing that a game or a plugin could.
    pub fn note_if_empty(&self, path: &Path) -> Option<String> {
        let place = path.canonical().ok()?;
        let layer = self.iter().find(|layer| layer.place == place && layer.role != Role::File)?;
        let is_data = |path: &str| match path.split_once('/') {
            Some((top, _)) => FOLDERS.contains(&top) || path.ends_with(".lua") || path.ends_with(".xml"),
            None => TOP_FILES.contains(&path),
        };
        if layer.list("").any(is_data) {
            return None;
        }
        let advice = enclosing_root(path).map(|root| format!("; it lies within {}, so name that", root.shown()));
        Some(format!(
            "{} holds no ships or other data. Shakedown looked for files in `ships/`, `outfits/` and the like, a \
             `plugin.toml` or `plugin.xml`, a game in `dat/` or `{}/`, and plugins one folder down{}",
            path.shown(),
            PACKAGED[0],
            advice.unwrap_or_default(),
        ))
    }

    /// Adds a data root, a checkout, a plugin or a folder of plugins.
    fn add_root(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let place = path.canonical().ok();
        if let Some(mounted) = self.stack.iter_mut().find(|mounted| Some(&mounted.place) == place.as_ref()) {
            // By opening an installed plugin, the user allows it to be changed.
            if mounted.is_someone_elses {
                Arc::make_mut(mounted).is_someone_elses = false;
            }
            return Ok(());
        }
        for layer in layers_at(path, self.game_version)? {
            self.stack.retain(|mounted| !(mounted.discovered && mounted.is_copy_of(&layer)));
            self.push(layer);
        }
        Ok(())
    }

    pub(super) fn push(&mut self, mut layer: Layer) {
        if self.iter().all(|mounted| mounted.place != layer.place) {
            layer.given = self.iter().map(|mounted| mounted.given + 1).max().unwrap_or(0);
            self.stack.push(Arc::new(layer));
            self.restack();
        }
    }

    /// Puts the installed game and its plugins beneath what the user opened, unless an opened plugin is for another
    /// version.
    fn add_installed_game(&mut self) {
        // An installed plugin that cannot be opened is skipped, since the user did not ask for it.
        let open = |path: PathBuf| layers_at(&path, None).unwrap_or_default();
        let game = discover::installed_game().map(open).unwrap_or_default();
        let era = game.iter().rev().find_map(Layer::version);
        if era.is_some_and(|era| self.iter().any(|layer| layer.supports(era) == Some(false))) {
            return;
        }
        let asked_for = self.stack.split_off(1);
        // A game too old for plugins gets only those that claim it or are made from the fleet, since the workbench
        // saves into the same folder.
        let belongs = |plugin: &Layer| {
            era.is_none_or(|era| {
                era.rules().manifest.is_some() || plugin.supports(era) == Some(true) || self.draws_on_fleet(plugin)
            })
        };
        let own = discover::users_own_folder();
        let plugins = own.as_ref().map(|own| plugins_in(&own.join(discover::PLUGINS), era)).unwrap_or_default();
        // The user's own folder counts as part of the game, because a plugin's blacklist hides its files too.
        let own = own
            .filter(|_| era.is_some_and(|era| era.rules().reads_user_folder))
            .filter(|own| is_root(own) || TOP_FILES.iter().any(|name| own.join(name).is_file()))
            .and_then(|own| Layer::of_folder(&own, Role::Game).ok());
        let is_copy = |plugin: &Layer| asked_for.iter().any(|asked| plugin.is_copy_of(asked));
        let plugins: Vec<Layer> =
            plugins.into_iter().flat_map(open).filter(|plugin| belongs(plugin) && !is_copy(plugin)).collect();
        for mut layer in game.into_iter().chain(own).chain(plugins) {
            layer.discovered = asked_for.iter().all(|asked| asked.place != layer.place);
            if layer.discovered {
                layer.is_someone_elses = !owner::is_users_own(&layer.place);
                self.push(layer);
            }
        }
        for layer in asked_for {
            self.push(Arc::unwrap_or_clone(layer));
        }
    }
}

/// The layers at `path`. `era` is that of the game beneath, which decides which entries of a folder of plugins are
/// skipped.
pub(super) fn layers_at(path: &Path, era: Option<Era>) -> Result<Vec<Layer>, Diagnostic> {
    open_layers(path, era).map_err(|error| storage::unreadable(&Origin::on_disk(path), &error))
}

fn open_layers(path: &Path, era: Option<Era>) -> io::Result<Vec<Layer>> {
    if is_zip(path) {
        return Ok(vec![Layer::zip(path)?]);
    } else if !fs::metadata(path)?.is_dir() {
        return Err(io::Error::other(match is_app_image(path) {
            true => {
                "it is a packed AppImage; run it with `--appimage-extract`, and open the `squashfs-root` that it makes"
            }
            false => "it is not a folder or a zip",
        }));
    }
    if let Some(data) = packaged_in(path) {
        return Ok(vec![Layer::of_folder(&data, Role::Game)?]);
    }
    let dat = path.join("dat");
    if is_root(&dat) {
        return checkout(path, &dat);
    }
    if let Some(parent) = path.parent().filter(|parent| path.ends_with("dat") && parent.join("meson.build").is_file()) {
        return checkout(parent, path);
    }
    match plugins_in(path, era) {
        plugins if plugins.is_empty() || is_root(path) => Ok(vec![Layer::of_folder(path, Role::Plugin)?]),
        plugins => plugins
            .iter()
            .map(|plugin| if is_zip(plugin) { Layer::zip(plugin) } else { Layer::of_folder(plugin, Role::Plugin) })
            .collect(),
    }
}

/// The layers of a git checkout of the game, from the bottom up: what its build made, its art, and its data.
fn checkout(top: &Path, dat: &Path) -> io::Result<Vec<Layer>> {
    let built = ["build/dat", "builddir/dat"].map(|name| top.join(name)).into_iter().filter(|folder| folder.is_dir());
    let art = ["artwork", "assets"].map(|name| top.join(name)).into_iter().filter(|folder| folder.join("gfx").is_dir());
    built.chain(art).chain([dat.to_owned()]).map(|folder| Layer::of_folder(&folder, Role::Game)).collect()
}

/// The enabled plugins in a folder, ordered so that the first by name ends up highest.
fn plugins_in(folder: &Path, era: Option<Era>) -> Vec<PathBuf> {
    // Hidden and disabled plugins are skipped, as the latest game does, unless the game beneath is one that loads them.
    let skips = era.map(Era::rules).filter(|rules| rules.manifest.is_some()).is_none_or(|rules| rules.skips_plugins);
    let is_enabled = |entry: &fs::DirEntry| {
        let name = entry.file_name().display().to_string();
        !(skips && (name.starts_with('.') || folder.join(format!(".{name}.disabled")).exists()))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().filter(is_enabled);
    let mut plugins: Vec<PathBuf> =
        entries.map(|entry| entry.path()).filter(|path| is_zip(path) || is_root(path)).collect();
    plugins.sort_by(|a, b| b.cmp(a));
    plugins
}

fn is_zip(path: &Path) -> bool {
    path.is_file() && user_files::has_extension(path, &["zip"])
}

fn is_app_image(path: &Path) -> bool {
    path.is_file() && user_files::has_extension(path, &["appimage"])
}

pub(crate) fn is_root(folder: &Path) -> bool {
    FOLDERS.iter().any(|name| folder.join(name).is_dir())
        || Manifest::FILES.iter().any(|name| folder.join(name).is_file())
}

/// The data root that `path` lies in. It is relative if `path` is, where that is possible.
fn enclosing_root(path: &Path) -> Option<PathBuf> {
    if path.is_dir() && is_root(path) {
        return None;
    }
    let home = home_folder(path);
    let search = |path: &Path| {
        let name = |part: &Path| part.file_name().and_then(|name| name.to_str()).unwrap_or_default().to_owned();
        // Any folder on the way may happen to be called `gfx` or `ships`, so its name alone proves nothing.
        let is_part = |part: &&Path| match home {
            _ if !part.is_dir() => TOP_FILES.contains(&name(part).as_str()),
            Some(home) => name(part) == home,
            None => {
                FOLDERS.contains(&name(part).as_str())
                    && (!ART.contains(&name(part).as_str()) || holds_data(&part.join("..")))
            }
        };
        path.ancestors().find(is_part)?.parent().map(or_here)
    };
    search(path).or_else(|| search(&path.canonical().ok()?))
}

/// The data root that `file` lies in, even if it is only referred to, as a script is, or is not on disk yet.
pub(crate) fn root_around(file: &Path) -> Option<PathBuf> {
    // A script may lie at the top of its plugin, or in a folder such as `scripts/outfits` that looks like a root's.
    let is_lua = user_files::has_extension(file, &["lua"]);
    let plugin_around = |file: &Path| file.ancestors().find(|folder| is_lua && Manifest::is_in(folder)).map(or_here);
    let above_others = |file: &Path| {
        let is_part = |part: &&Path| REFERRED_TO.iter().any(|name| part.ends_with(name));
        let beside = file.parent().filter(|_| is_lua);
        file.ancestors()
            .filter(is_part)
            .filter_map(Path::parent)
            .chain(beside)
            .find(|root| holds_data(root))
            .map(or_here)
    };
    // A ship or the like is read wherever it lies, but is part of a root only in its own folder there.
    let may_be_referred_to = || !is_known_by_contents(file) && !is_root(file);
    let referring = || above_others(file).or_else(|| above_others(&file.canonical().ok()?));
    plugin_around(file).or_else(|| enclosing_root(file)).or_else(|| may_be_referred_to().then(referring)?)
}

/// `folder`, or `.` for the empty path that is the parent of a bare name.
fn or_here(folder: &Path) -> PathBuf {
    if folder.as_os_str().is_empty() { PathBuf::from(".") } else { folder.to_owned() }
}

/// Whether the file at `place` is among the pictures, sounds or polygons of some game or plugin.
pub(crate) fn is_among_art(place: &Path) -> bool {
    let art = place.ancestors().skip(1).filter(|folder| ART.iter().any(|name| folder.ends_with(name)));
    art.filter_map(Path::parent).any(holds_data)
}

/// Whether the contents of `file` show it to be a data file, wherever it lies.
pub(crate) fn is_known_by_contents(file: &Path) -> bool {
    home_folder(file).is_some()
}

/// Whether `folder` has a manifest, or one of the folders that define things.
fn holds_data(folder: &Path) -> bool {
    Manifest::is_in(folder) || FOLDERS.iter().any(|name| !ART.contains(name) && folder.join(name).is_dir())
}

/// The folder of a data root in which `file` belongs, going by its top element. That works even if the rest is broken.
fn home_folder(file: &Path) -> Option<&'static str> {
    let bytes = user_files::has_extension(file, &["xml"]).then(|| storage::read(file, limits::TEXT_BYTES))?.ok()?;
    match xml::root_name(&bytes)?.as_str() {
        "ship" => Some("ships"),
        "outfit" => Some("outfits"),
        "trail" => Some("trails"),
        "slot" => Some("slots"),
        _ => encoding_rs::UTF_8.decode(&bytes).0.contains("/xml/dirtside").then_some("vehicles"),
    }
}

/// The files that the armies in `file` take their vehicles from.
fn designs_named_in(file: &Path) -> Vec<PathBuf> {
    let Ok(read) = DataFile::load_dirtside(file) else { return Vec::new() };
    let hrefs = read.dirtside.armies.iter().filter_map(|army| army.href.as_deref());
    let places = hrefs.map(|href| file.with_file_name("").join(href));
    places.filter(|place| home_folder(place) == Some("vehicles")).collect()
}

/// The path in the layers for a file that lies in no data root. `number` gives each such file a folder of its own.
fn loose_path(file: &Path, number: usize) -> String {
    let folder = home_folder(file).unwrap_or("vehicles");
    format!("{folder}/{number}/{}.xml", file.file_stem().unwrap_or_default().display())
}
