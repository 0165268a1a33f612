//! `shakedown [SHIP]`.

use std::path::{Path, PathBuf};

use bevy::{prelude::*, window::WindowResizeConstraints};

use super::{Data, Failure, Outcome};
use crate::{
    app,
    catalogue::Catalogue,
    demo::{Demo, Scene},
    sandbox::{self, Opening, SettingsFile},
    sim::{Pace, Stage, TimeRule},
    ui,
};

#[derive(clap::Args)]
#[group(id = "sandbox")]
pub(super) struct Options {
    /// A ship's name, or a ship, vehicle, plugin or demo to open in the sandbox
    ship: Option<String>,
    /// A demo to replay
    #[arg(long, value_name = "FILE", conflicts_with = "ship")]
    demo: Option<PathBuf>,
    /// What a time_mod above 1 does [default: as last set, at first "game"]
    #[arg(long, value_enum, value_name = "RULE")]
    time_mod: Option<TimeRule>,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let is_path = |given: &&str| {
        Catalogue::names_a_file(given)
            || (Path::new(given).is_dir()
                && (given.contains(['/', '\\', '.']) || Path::new(given).join("ships").is_dir()))
    };
    let path = options.demo.as_deref().or(options.ship.as_deref().filter(is_path).map(Path::new));
    let (opening, named) = match (path, &options.ship) {
        (Some(path), _) if options.demo.is_some() || Opening::is_demo(path) => {
            (Opening::Demo(Box::new(Demo::load(path)?)), None)
        }
        (Some(path), _) => (Opening::of_path(path), Some(path.to_owned())),
        (None, Some(name)) => (Opening::Name(name.clone()), None),
        (None, None) => (Opening::Anything, None),
    };
    let catalogue = data.unread(named.clone())?;
    let file = SettingsFile::open();
    let mut settings = file.saved.clone();
    for path in data.data.iter().chain(&named) {
        settings.remember(path);
    }
    let window = Window {
        title: "Shakedown".to_owned(),
        name: Some("shakedown".to_owned()),
        resolution: settings.window.into(),
        position: settings.position.map_or(WindowPosition::Automatic, |position| WindowPosition::At(position.into())),
        resize_constraints: WindowResizeConstraints { min_width: 640.0, min_height: 400.0, ..default() },
        ..default()
    };
    let pace = Pace { rule: options.time_mod.unwrap_or(settings.time_mod), ..default() };
    let exit = app::with_graphics(|| {
        let mut app = app::windowed(catalogue, window);
        app.insert_resource(Stage::new(Scene::default()))
            .insert_resource(opening)
            .insert_resource(pace)
            .insert_resource(settings)
            .insert_resource(file);
        app.add_plugins((sandbox::plugin, ui::plugin)).run()
    })?;
    if exit.is_success() { Ok(()) } else { Err(Failure::Input(None)) }
}
