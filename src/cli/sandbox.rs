//! `shakedown [SHIP]`: opens the sandbox window.

use bevy::{
    prelude::*,
    window::WindowResizeConstraints,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};

use super::prelude::*;
use crate::{
    engine::{
        app, graphics,
        sim::{Pace, TimeRule},
    },
    model::demo::Demo,
    sandbox::{self, ConfigFolder, Opening, SettingsFile},
};

#[derive(clap::Args)]
#[group(id = "sandbox")]
pub(super) struct Options {
    /// A ship's name, SHIP@FIT, or a ship, vehicle, plugin or demo to open in the sandbox
    ship: Option<String>,
    /// A demo to replay
    #[arg(long, value_name = "FILE", conflicts_with = "ship")]
    demo: Option<PathBuf>,
    /// What a time_mod above 1 does [default: as last set, at first "game"]
    #[arg(long, value_enum, value_name = "RULE")]
    time_mod: Option<TimeRule>,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    graphics::while_driver_loads(|| open(data, options))
}

fn open(data: &Data, options: &Options) -> Outcome {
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
        (None, Some(name)) => (Opening::Name(name.clone()), files_among([name]).pop()),
        (None, None) => (Opening::Anything, None),
    };
    let catalogue = data.unread(named.as_slice())?;
    let config = ConfigFolder(user_files::config_folder());
    let file = SettingsFile::open(&config);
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
    let mut app = app::windowed(catalogue, window)?;
    let event_loop = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    // Waking fails only once the window has closed.
    app::cancel_on_interrupt(app.world().resource(), move || _ = event_loop.send_event(WinitUserEvent::WakeUp));
    app.insert_resource(opening)
        .insert_resource(pace)
        .insert_resource(settings)
        .insert_resource(file)
        .insert_resource(config);
    // The window has already shown its findings, and the reason for any failure.
    Ok(Answer::new(Body::Nothing, Basis::none()).failing_if(app.add_plugins(sandbox::plugin).run().is_error()))
}
