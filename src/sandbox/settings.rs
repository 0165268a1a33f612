//! The settings that are kept between runs, in `settings.toml`.

use std::time::Duration;

use bevy::{
    time::common_conditions::on_real_timer,
    window::{Monitor, PrimaryWindow},
};
use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::{Action, prelude::*};
use crate::{
    base::writer::own::{self, NewName},
    engine::{
        sim::TimeRule,
        view::{Backdrop, Speakers},
    },
    model::fitting::SavedFits,
};

const VERSION: u32 = 1;
const MOST_RECENT_PATHS: usize = 8;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, |file: Res<SettingsFile>, mut notices: ResMut<Notices>| {
        if let Some(problem) = &file.problem {
            notices.fail(format!("Settings are at their defaults, and will not be saved: {problem}"));
        }
    })
    .add_systems(Update, bring_on_screen)
    .add_systems(
        Last,
        (sync_with_window, save.run_if(on_real_timer(Duration::from_secs(1)).or_else(on_message::<AppExit>))).chain(),
    );
}

/// A tab of the panel on the right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tab {
    #[default]
    Figures,
    Outfit,
    #[serde(rename = "range")]
    Practice,
    Edit,
    Scripts,
}

impl Tab {
    /// The tabs that a ship or a vehicle has, with their titles.
    pub fn all(is_vehicle: bool) -> &'static [(Self, &'static str)] {
        match is_vehicle {
            true => &[(Self::Figures, "Card"), (Self::Edit, "Design"), (Self::Practice, "Practice")],
            false => &[
                (Self::Figures, "Figures"),
                (Self::Outfit, "Outfit"),
                (Self::Edit, "Edit"),
                (Self::Practice, "Practice"),
                (Self::Scripts, "Scripts"),
            ],
        }
    }
}

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    version: u32,
    /// The window's width and height, in logical pixels.
    pub window: [u32; 2],
    pub position: Option<[i32; 2]>,
    /// Whether the side panels show. This is not saved, so that a user who hid them by accident gets them back.
    #[serde(skip)]
    pub panels: bool,
    pub panel_widths: [f32; 2],
    pub problems_open: bool,
    /// The command that opens a file at a line. If it is empty, an editor is looked for.
    pub editor: String,
    pub tab: Tab,
    pub group_by_base_type: bool,
    pub volume: f32,
    pub muted: bool,
    pub time_mod: TimeRule,
    pub ship: Option<String>,
    pub recent: Vec<PathBuf>,
    /// Where screenshots, demos and exports go.
    pub output: Option<PathBuf>,
    /// The plugin folder that was last picked. It takes new files while no plugin of the user's is open.
    pub plugin: Option<PathBuf>,
    /// The keys of the actions that the user has rebound. Any other action has its default keys.
    #[serde(with = "super::actions::stored")]
    pub keys: BTreeMap<Action, Vec<KeyCode>>,
    /// What is printed on those keys of this keyboard that differ from an American one's, by the `KeyCode`'s name.
    pub key_names: BTreeMap<String, String>,
    pub clip: ClipSettings,
}

/// How a clip is exported.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ClipSettings {
    pub format: ClipFormat,
    pub size: [u32; 2],
    pub fps: u32,
    pub hud: bool,
    pub title: bool,
    pub backdrop: Backdrop,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ClipFormat {
    Gif,
    Apng,
    Mp4,
    WebM,
}

impl Default for ClipSettings {
    fn default() -> Self {
        Self { format: ClipFormat::Gif, size: [640, 360], fps: 25, hud: false, title: false, backdrop: default() }
    }
}

impl ClipFormat {
    pub fn extension(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            window: [1280, 720],
            position: None,
            panels: true,
            panel_widths: [200.0, 290.0],
            problems_open: false,
            editor: String::new(),
            tab: Tab::default(),
            group_by_base_type: false,
            volume: 0.7,
            muted: false,
            time_mod: TimeRule::default(),
            ship: None,
            recent: Vec::new(),
            output: None,
            plugin: None,
            keys: BTreeMap::new(),
            key_names: BTreeMap::new(),
            clip: ClipSettings::default(),
        }
    }
}

impl Settings {
    fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(&storage::read_text(path)?)
    }

    fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let mut settings: Self = storage::parse_versioned(source, VERSION)?;
        let finite = |number: f32| if number.is_finite() { number } else { 0.0 };
        settings.window = [settings.window[0].clamp(640, 8192), settings.window[1].clamp(400, 8192)];
        settings.panel_widths = settings.panel_widths.map(finite);
        settings.volume = finite(settings.volume).clamp(0.0, 1.0);
        Ok(settings)
    }

    pub fn remember(&mut self, path: &Path) {
        let Ok(path) = std::path::absolute(path) else { return };
        self.recent.retain(|other| *other != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT_PATHS);
    }

    pub fn output_folder(&self) -> PathBuf {
        self.output.clone().unwrap_or_else(|| etcetera::home_dir().unwrap_or_default().join("Shakedown"))
    }

    /// Reserves an unused file name in the output folder.
    pub fn new_output(&self, name: &str, extension: &str) -> io::Result<NewName> {
        self.new_outputs(name, [extension]).map(|[name]| name)
    }

    /// Reserves unused names in the output folder that differ only in their `extensions`.
    pub fn new_outputs<const N: usize>(&self, name: &str, extensions: [&str; N]) -> io::Result<[NewName; N]> {
        let folder = self.output_folder();
        NewName::claim_alike(&folder, name, extensions)
            .map_err(|error| io::Error::other(format!("{}: {error}", folder.shown())))
    }
}

/// Where the settings, the saved fits and unsaved work are kept, if the platform has such a place.
#[derive(Resource)]
pub(crate) struct ConfigFolder(pub Option<PathBuf>);

impl ConfigFolder {
    /// Reads the fits that are saved for `ship`.
    pub fn saved_fits(&self, ship: &Ship) -> Option<SavedFits> {
        self.0.as_deref().map(|folder| SavedFits::of(ship, folder))
    }
}

/// The settings as this window last read or wrote them. A file that cannot be read is never written over.
#[derive(Resource)]
pub(crate) struct SettingsFile {
    path: Option<PathBuf>,
    pub saved: Settings,
    problem: Option<Diagnostic>,
}

impl SettingsFile {
    pub fn open(config: &ConfigFolder) -> Self {
        let path = config.0.as_ref().map(|folder| folder.join("settings.toml"));
        match path.as_deref().filter(|path| path.exists()).map(Settings::read).transpose() {
            Ok(saved) => Self { path, saved: saved.unwrap_or_default(), problem: None },
            Err(problem) => Self { path: None, saved: Settings::default(), problem: Some(problem) },
        }
    }
}

/// Moves the window to the first monitor if its saved place is out of sight, as when a monitor has been unplugged.
/// Maximises it if it is too tall for every monitor, where the status bar would be off the screen.
fn bring_on_screen(
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    monitors: Query<&Monitor>,
    mut is_done: Local<bool>,
) {
    if monitors.is_empty() || std::mem::replace(&mut *is_done, true) {
        return;
    }
    // A title bar and a task bar take about this many logical pixels.
    let room = |monitor: &Monitor| f64::from(monitor.physical_height) / monitor.scale_factor - 80.0;
    if monitors.iter().all(|monitor| room(monitor) < f64::from(window.height())) {
        window.set_maximized(true);
    }
    let WindowPosition::At(corner) = window.position else { return };
    // A point on the title bar, which must be on a monitor for the user to drag the window.
    let grip = corner.saturating_add(IVec2::new(100, 10));
    let shows_it = |monitor: &Monitor| {
        IRect::from_corners(monitor.physical_position, monitor.physical_position + monitor.physical_size().as_ivec2())
            .contains(grip)
    };
    if !monitors.iter().any(shows_it) {
        window.position =
            WindowPosition::At(monitors.iter().map(|monitor| monitor.physical_position).next().unwrap_or_default());
    }
}

/// Copies the window's size and place into the settings, and the volume out of them.
fn sync_with_window(
    mut settings: ResMut<Settings>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut speakers: ResMut<Speakers>,
) {
    settings.window = window.size().as_uvec2().to_array();
    if let WindowPosition::At(position) = window.position {
        settings.position = Some(position.to_array());
    }
    speakers.volume = if settings.muted { 0.0 } else { settings.volume };
}

fn save(settings: Res<Settings>, mut file: ResMut<SettingsFile>, mut notices: ResMut<Notices>) {
    let Some(path) = file.path.as_ref().filter(|_| *settings != file.saved) else { return };
    if let Err(error) = write_changes(path, &file.saved, &settings) {
        notices.wrote(path, Err(error));
        file.path = None;
    }
    file.saved = settings.clone();
}

/// Writes what differs between `before` and `now`. The rest of the file stays, since another window may have changed
/// it.
fn write_changes(path: &Path, before: &Settings, now: &Settings) -> io::Result<()> {
    let lock = own::lock_file(path)?;
    lock.lock()?;
    let source = path.exists().then(|| storage::read_text(path)).transpose().map_err(io::Error::other)?;
    let on_disk = source.as_ref().map_or(Ok(Settings::default()), Settings::parse).map_err(io::Error::other)?;
    let mut merged = now.clone();
    for theirs in on_disk.recent.iter().rev().filter(|theirs| !before.recent.contains(theirs)) {
        merged.remember(theirs);
    }
    let parse = |text: &str| text.parse::<DocumentMut>().map_err(io::Error::other);
    let document = |settings: &Settings| parse(&toml::to_string(settings).map_err(io::Error::other)?);
    let mut file = source.as_ref().map_or_else(|| document(&on_disk), |source| parse(&source.text))?;
    apply_changes(file.as_table_mut(), document(before)?.as_table(), document(&merged)?.as_table());
    let bytes = match source {
        Some(source) => {
            let text = file.to_string().replace("\r\n", "\n").replace('\n', source.line_ending());
            source.rewritten(source.origin.clone(), text).encode()
        }
        None => file.to_string().into_bytes(),
    };
    own::write(path, &bytes)
}

/// Changes values in place, so that the comments and the layout of a file that is edited by hand stay.
fn apply_changes(file: &mut dyn TableLike, before: &dyn TableLike, now: &dyn TableLike) {
    for (key, _) in before.iter().filter(|(key, _)| !now.contains_key(key)) {
        file.remove(key);
    }
    for (key, new) in now.iter() {
        let old = before.get(key);
        match (file.get_mut(key), new) {
            _ if old.is_some_and(|old| old.is_value() && old.to_string() == new.to_string()) => {}
            (own, Item::Table(new)) => {
                let mut added = Table::new();
                let own = own.and_then(Item::as_table_like_mut).unwrap_or(&mut added);
                apply_changes(own, old.and_then(Item::as_table_like).unwrap_or(&Table::new()), new);
                if !added.is_empty() {
                    file.insert(key, Item::Table(added));
                }
            }
            (Some(Item::Value(own)), Item::Value(new)) => {
                let comments = own.decor().clone();
                *own = new.clone();
                *own.decor_mut() = comments;
            }
            _ => drop(file.insert(key, new.clone())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_opens_whole_and_a_later_version_is_refused() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        std::fs::write(&path, include_str!("../../tests/fixtures/settings-1.toml")).unwrap();
        let keys = [(Action::TurnLeft, vec![KeyCode::KeyJ])].into();
        let expected = Settings {
            window: [1024, 640],
            tab: Tab::Edit,
            muted: true,
            ship: Some("Petrel".to_owned()),
            time_mod: TimeRule::Spec,
            recent: vec!["/a".into()],
            keys,
            ..default()
        };
        assert_eq!(Settings::read(&path).unwrap(), expected);
        std::fs::write(&path, "version = 2").unwrap();
        assert!(Settings::read(&path).is_err());
    }

    #[test]
    fn two_windows_keep_each_others_changes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        let start = Settings::default();
        let bound = |action, key| BTreeMap::from([(action, vec![key])]);
        let first = Settings {
            muted: true,
            keys: bound(Action::Thrust, KeyCode::KeyI),
            recent: vec!["/a".into()],
            ..default()
        };
        let second = Settings {
            tab: Tab::Outfit,
            keys: bound(Action::Pause, KeyCode::KeyK),
            recent: vec!["/b".into()],
            ..default()
        };
        write_changes(&path, &start, &first).unwrap();
        write_changes(&path, &start, &second).unwrap();
        let both = Settings::read(&path).unwrap();
        assert_eq!((both.muted, both.tab, both.keys.len(), both.recent.len()), (true, Tab::Outfit, 2, 2));
        write_changes(&path, &first, &Settings { keys: default(), ..first.clone() }).unwrap();
        assert_eq!(Settings::read(&path).unwrap().keys, second.keys);
    }

    #[test]
    fn a_file_that_is_edited_by_hand_keeps_its_comments_and_its_layout() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let text = "\u{feff}version = 1\r\n# For the laptop.\r\nmuted  =  false # quiet\r\nmine = 2\r\n\r\n\
            [clip] # small\r\nfps = 10\r\n";
        std::fs::write(&path, text).unwrap();
        let before = Settings::read(&path).unwrap();
        let now = Settings { muted: true, clip: ClipSettings { fps: 12, ..before.clip }, ..before.clone() };
        write_changes(&path, &before, &now).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text.replace("false", "true").replace("10", "12"));
    }

    #[test]
    fn key_names_open_in_any_letter_case_and_an_unknown_one_binds_nothing() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let names = "['keyi', 'ARROWUP', 'NoSuchKey', 'Unidentified(Xkb(191))']";
        std::fs::write(&path, format!("version = 1\n[keys]\nthrust = {names}")).unwrap();
        let unnamed = KeyCode::Unidentified(bevy::input::keyboard::NativeKeyCode::Xkb(191));
        assert_eq!(Action::Thrust.keys(&Settings::read(&path).unwrap()), [KeyCode::KeyI, KeyCode::ArrowUp, unnamed]);
    }
}
