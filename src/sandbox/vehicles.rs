//! Making Dirtside vehicles and armies, and printing their cards.

use std::{io, path::PathBuf, sync::Arc};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    Destination, EditRequest, Editor, Fly, Notices, Page, SandboxSystems, Settings, Tab, Writer, editor::Subject,
};
use crate::{
    data::{catalogue::Catalogue, dirtside::Vehicle},
    tools::{
        change::Change,
        edit::{
            dirtside::{NewVehicle, new_army},
            open_in_browser,
        },
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<VehicleRequest>()
        .init_resource::<Vehicles>()
        .add_systems(Update, (serve, show_what_was_made).chain().in_set(SandboxSystems));
}

#[derive(Message)]
pub(crate) enum VehicleRequest {
    Make(Making),
    /// Saves a page of cards under this name.
    Print {
        name: String,
        html: String,
    },
    OpenPrinted,
}

/// The answers that make a new vehicle or army.
#[derive(Clone)]
pub(crate) enum Making {
    Vehicle {
        name: String,
        is_copy: bool,
        /// The vehicle that was flown when it was asked for.
        flown: Option<Arc<Vehicle>>,
        /// The path of the file that it joins. With none, it starts a new one.
        file: Option<String>,
    },
    Army {
        name: String,
        first: Arc<Vehicle>,
    },
}

#[derive(Resource, Default)]
pub(crate) struct Vehicles {
    /// The dialog that is open.
    pub asking: Option<Making>,
    /// The last page that was saved.
    pub printed: Option<PathBuf>,
    /// What has been made, until the catalogue has it.
    awaited: Option<Made>,
}

enum Made {
    Vehicle(String),
    /// By its file's path.
    Army(String),
}

#[derive(SystemParam)]
struct Maker<'w> {
    catalogue: Res<'w, Catalogue>,
    settings: Res<'w, Settings>,
    destination: Res<'w, Destination>,
    writer: Writer<'w>,
    notices: ResMut<'w, Notices>,
    edits: MessageWriter<'w, EditRequest>,
}

impl Maker<'_> {
    fn make(&mut self, making: &Making) -> io::Result<Made> {
        let catalogue = &*self.catalogue;
        let plugin = self.destination.folder(&self.settings);
        match making {
            Making::Vehicle { name, is_copy, flown, file } => {
                let new = NewVehicle { catalogue, name, original: flown.as_deref().filter(|_| *is_copy) };
                if let Some((path, file)) = file.clone().zip(file.as_ref().and_then(|path| catalogue.file(path))) {
                    self.edits
                        .write_batch([EditRequest::EndGesture, EditRequest::Edit { path, edit: new.joining(file)? }]);
                    self.edits.write(EditRequest::EndGesture);
                } else {
                    let made = new.starting_list(&plugin)?;
                    self.write(made)?;
                }
                Ok(Made::Vehicle(name.trim().to_owned()))
            }
            Making::Army { name, first } => {
                let made = new_army(catalogue, name, first, &plugin)?;
                self.write(made).map(Made::Army)
            }
        }
    }

    /// Writes the change that makes a file, and returns that file's path in the layers.
    fn write(&mut self, (change, file): (Change, PathBuf)) -> io::Result<String> {
        self.writer.write(&change).map_err(io::Error::other)?;
        self.notices.wrote(&file, Ok(()));
        self.writer.layers.get().path_of(&file).ok_or_else(|| io::Error::other("another layer covers its file"))
    }
}

fn serve(mut requests: MessageReader<VehicleRequest>, mut maker: Maker, mut vehicles: ResMut<Vehicles>) {
    for request in requests.read() {
        match request {
            VehicleRequest::Make(making) => match maker.make(making) {
                Ok(made) => (vehicles.asking, vehicles.awaited) = (None, Some(made)),
                Err(error) => maker.notices.fail(format!("Cannot make it: {error}")),
            },
            VehicleRequest::Print { name, html } => {
                let page = maker.notices.write_new(&maker.settings, name, "html", Ok(html.clone().into()));
                vehicles.printed = page.or(vehicles.printed.take());
            }
            VehicleRequest::OpenPrinted => {
                if let Some(Err(error)) = vehicles.printed.as_deref().map(open_in_browser) {
                    maker.notices.fail(error);
                }
            }
        }
    }
}

fn show_what_was_made(
    (mut vehicles, catalogue): (ResMut<Vehicles>, Res<Catalogue>),
    (mut editor, mut settings, mut page): (ResMut<Editor>, ResMut<Settings>, ResMut<Page>),
    mut fly: MessageWriter<Fly>,
) {
    match &vehicles.awaited {
        Some(Made::Vehicle(name)) if catalogue.has_craft(name) => drop(fly.write(Fly(name.clone()))),
        Some(Made::Army(path)) if catalogue.file(path).is_some() => {
            editor.opened = vec![Subject { path: path.clone(), route: default() }];
        }
        _ => return,
    }
    vehicles.awaited = None;
    settings.tab = Tab::Edit;
    if !page.shows_scene() {
        *page = Page::Fly;
    }
}
