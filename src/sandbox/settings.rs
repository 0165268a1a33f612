//! What is remembered between runs.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::{prelude::*, time::common_conditions::on_real_timer, window::PrimaryWindow};
use serde::{Deserialize, Serialize};

use super::{Action, Notices};
use crate::{diagnostic::Diagnostic, sim::TimeRule, storage, view::Speakers};

const VERSION: u32 = 1;
const MOST_RECENT: usize = 8;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, |file: Res<SettingsFile>, mut notices: ResMut<Notices>| {
        if let Some(problem) = &file.problem {
            notices.fail(format!("Settings are at their defaults, and will not be saved: {problem}"));
        }
    })
    .add_systems(
        Last,
        (exchange, save.run_if(on_real_timer(Duration::from_secs(1)).or_else(on_message::<AppExit>))).chain(),
    );
}

/// A tab of the panel on the right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tab {
    #[default]
    Figures,
    Outfit,
    Range,
    Edit,
}

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    version: u32,
    /// In logical pixels.
    pub window: [u32; 2],
    pub position: Option<[i32; 2]>,
    pub panels: bool,
    pub panel_widths: [f32; 2],
    pub problems_open: bool,
    pub tab: Tab,
    pub group_by_base_type: bool,
    pub volume: f32,
    pub muted: bool,
    pub time_mod: TimeRule,
    pub ship: Option<String>,
    pub recent: Vec<PathBuf>,
    /// Where screenshots, demos and exports go.
    pub output: Option<PathBuf>,
    /// The plugin that overrides are saved in.
    pub plugin: Option<PathBuf>,
    /// Only the actions whose keys have been changed.
    pub keys: BTreeMap<Action, Vec<String>>,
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
        }
    }
}

impl Settings {
    fn read(path: &Path) -> Result<Self, Diagnostic> {
        let mut settings: Self = storage::parse_versioned(&storage::read_text(path)?, VERSION)?;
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
        self.recent.truncate(MOST_RECENT);
    }

    pub fn output_folder(&self) -> PathBuf {
        self.output.clone().unwrap_or_else(|| etcetera::home_dir().unwrap_or_default().join("Shakedown"))
    }

    /// A name in the output folder that nothing has yet.
    pub fn output_path(&self, name: &str, extension: &str) -> PathBuf {
        storage::unused_path(&self.output_folder(), &storage::file_stem(name), extension)
    }
}

/// The settings as they are on disk. A file that cannot be read is never written over.
#[derive(Resource)]
pub(crate) struct SettingsFile {
    path: Option<PathBuf>,
    pub saved: Settings,
    problem: Option<Diagnostic>,
}

impl SettingsFile {
    pub fn open() -> Self {
        let path = storage::config_folder().map(|folder| folder.join("settings.toml"));
        match path.as_deref().filter(|path| path.exists()).map(Settings::read).transpose() {
            Ok(saved) => Self { path, saved: saved.unwrap_or_default(), problem: None },
            Err(problem) => Self { path: None, saved: Settings::default(), problem: Some(problem) },
        }
    }
}

fn exchange(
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
    if let Err(error) = storage::write_toml(path, &*settings) {
        notices.wrote(path, Err(error));
        file.path = None;
    }
    file.saved = settings.clone();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_opens_whole_and_a_later_version_is_refused() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        std::fs::write(&path, "version = 1\nwindow = [1024, 640]\ntab = 'edit'\ntime_mod = 'spec'\nrecent = ['/a']\n[keys]\nturn-left = ['KeyJ']").unwrap();
        let keys = [(Action::TurnLeft, vec!["KeyJ".to_owned()])].into();
        let expected = Settings {
            window: [1024, 640],
            tab: Tab::Edit,
            time_mod: TimeRule::Spec,
            recent: vec!["/a".into()],
            keys,
            ..default()
        };
        assert_eq!(Settings::read(&path).unwrap(), expected);
        std::fs::write(&path, "version = 2").unwrap();
        assert!(Settings::read(&path).is_err());
    }
}
