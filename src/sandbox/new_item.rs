//! Makes a new ship, variant, outfit, trail, Dirtside vehicle or army, and shows it once its file has been read.

use super::{AnyError, Destination, EditRequest, Fly, Open, Subject, Tab, prelude::*};
use crate::{
    data::dirtside::Vehicle,
    tools::{
        change::Change,
        edit::{
            Edit, Part, Record,
            dirtside::{NewVehicle, new_army, takes_more_vehicles},
            new_outfit, new_ship, new_trail,
        },
        import::NewVariant,
    },
};

pub(super) fn plugin(app: &mut App) {
    let systems = (make, show_when_read.run_if(resource_exists::<Awaited>));
    app.add_message::<NewItem>().add_systems(Update, systems.chain().in_set(SandboxSystems));
}

/// The form of the dialog for a new item. Sent as a message, it asks for that item to be made.
#[derive(Message, Clone)]
pub(crate) struct NewItem {
    pub name: String,
    pub kind: ItemKind,
}

#[derive(Clone)]
pub(crate) enum ItemKind {
    /// A copy of this ship.
    Ship(Arc<Ship>),
    Variant {
        parent: Arc<Ship>,
        /// Whether it goes on sale wherever its parent is.
        is_sold: bool,
    },
    /// A copy of the `original`.
    Trail {
        original: String,
        /// Whether the flown ship's emitters are to leave the copy in place of the original.
        is_used: bool,
    },
    /// A copy of the `original`, which takes its place on the flown ship.
    Outfit {
        original: String,
        /// Whether the flown ship is to be sold with the copy, and not only fitted with it.
        is_stock: bool,
    },
    Vehicle {
        /// The vehicle being flown, if any, which the new one may be a copy of.
        flown: Option<Arc<Vehicle>>,
        is_copy: bool,
        /// The path of the file that the vehicle joins. With none, it starts a new file.
        file: Option<String>,
    },
    /// An army that starts with one of this vehicle.
    Army(Arc<Vehicle>),
}

impl NewItem {
    pub fn variant(parent: &Arc<Ship>) -> Self {
        Self { name: format!("{} II", *parent.name), kind: ItemKind::Variant { parent: parent.clone(), is_sold: true } }
    }

    pub fn copy(ship: &Arc<Ship>) -> Self {
        Self { name: format!("{} II", *ship.name), kind: ItemKind::Ship(ship.clone()) }
    }

    /// The first answers for a copy of an outfit. If the flown `ship` is the user's own, it is to be sold with it.
    pub fn outfit(catalogue: &Catalogue, ship: &Ship, original: &str) -> Self {
        let is_stock = catalogue.layers.foreign_file(ship.name.at.origin()).is_none();
        Self { name: format!("{original} II"), kind: ItemKind::Outfit { original: original.to_owned(), is_stock } }
    }

    /// The first answers for a vehicle. It joins the file of the `flown` one, or else the file in the topmost layer.
    pub fn vehicle(catalogue: &Catalogue, flown: &str, is_copy: bool) -> Self {
        let flown = catalogue.vehicles.get(flown).cloned();
        let own = flown.as_ref().map(|vehicle| &vehicle.at.origin().path);
        let origins = Self::vehicle_files(catalogue).map(|file| &file.source.origin);
        let file = origins.max_by_key(|it| (Some(&it.path) == own, it.layer_index)).map(|origin| origin.path.clone());
        let name = flown.as_ref().filter(|_| is_copy).map(|original| format!("{} II", *original.name));
        Self { name: name.unwrap_or_default(), kind: ItemKind::Vehicle { flown, is_copy, file } }
    }

    /// The files that a new vehicle can join.
    pub fn vehicle_files(catalogue: &Catalogue) -> impl Iterator<Item = &DataFile> {
        let listed = catalogue.files().filter(|file| catalogue.lists(&file.source.origin));
        listed.map(|file| &**file).filter(|file| takes_more_vehicles(catalogue, file))
    }

    /// The folder of the plugin that would take the item's file.
    pub fn plugin(&self, destination: &Destination, settings: &Settings) -> PathBuf {
        match self.kind {
            ItemKind::Ship(_) | ItemKind::Variant { .. } => destination.folder_for_ship(&self.name, settings),
            _ => destination.folder(settings),
        }
    }
}

/// An item to show as soon as it can be, such as one that has been made and that the catalogue does not have yet.
#[derive(Resource)]
pub(crate) enum Awaited {
    Outfit {
        name: String,
        original: String,
        is_stock: bool,
    },
    Trail {
        name: String,
        replaces: Option<String>,
    },
    Vehicle(String),
    Army {
        path: String,
    },
    /// Something that was searched for, or whose file has moved as it was renamed.
    Thing(Thing),
}

fn make(mut requests: MessageReader<NewItem>, mut workspace: Workspace) {
    let Some(item) = requests.read().last() else { return };
    match write_item(item, &mut workspace) {
        Ok(()) => workspace.dialogs.modal = None,
        Err(why) => workspace.notices.fail(format!("Cannot make the {}: {why}", item.name.trim())),
    }
}

fn write_item(item: &NewItem, workspace: &mut Workspace) -> Result<(), AnyError> {
    let (name, catalogue) = (item.name.trim(), &workspace.catalogue.clone());
    let plugin = item.plugin(&workspace.destination, &workspace.settings);
    match &item.kind {
        ItemKind::Ship(original) => {
            let (change, file) = new_ship(catalogue, original, name, &plugin)?;
            workspace.write(&change)?;
            workspace.notices.say(format!("Made the {name} in {}", plugin.shown()));
            workspace.commands.write_message(Open(file));
        }
        ItemKind::Variant { parent, is_sold } => {
            let made =
                NewVariant { name, parent, plugin: &plugin, is_sold: *is_sold, overwrite: false }.make(catalogue)?;
            workspace.write(&made.change)?;
            if let Some(done) = made.report.into_iter().next() {
                workspace.notices.say(done);
            }
            workspace.commands.write_message(Open(made.file));
        }
        ItemKind::Trail { original, is_used } => {
            workspace.write(&new_trail(catalogue, original, name, &plugin)?)?;
            workspace.notices.say(format!("Made the trail {name} in {}", plugin.shown()));
            let replaces = is_used.then(|| original.clone());
            workspace.commands.insert_resource(Awaited::Trail { name: name.to_owned(), replaces });
        }
        ItemKind::Outfit { original, is_stock } => {
            let outfit = catalogue.definitions.outfits.get(original).ok_or("the original is gone")?;
            workspace.write(&new_outfit(catalogue, outfit, name, &plugin)?)?;
            workspace.notices.say(format!("Made the {name} in {}", plugin.shown()));
            let (name, original) = (name.to_owned(), original.clone());
            workspace.commands.insert_resource(Awaited::Outfit { name, original, is_stock: *is_stock });
        }
        ItemKind::Vehicle { flown, is_copy, file } => {
            let new = NewVehicle { catalogue, name, original: flown.as_deref().filter(|_| *is_copy) };
            if let Some((path, file)) = file.clone().zip(file.as_ref().and_then(|path| catalogue.file(path))) {
                let edit = EditRequest::Edit { path, edit: new.joining(file)? };
                for request in [EditRequest::EndGesture, edit, EditRequest::EndGesture] {
                    workspace.commands.write_message(request);
                }
            } else {
                write_dirtside_file(workspace, new.starting_list(&plugin)?)?;
            }
            workspace.commands.insert_resource(Awaited::Vehicle(name.to_owned()));
        }
        ItemKind::Army(first) => {
            let path = write_dirtside_file(workspace, new_army(catalogue, name, first, &plugin)?)?;
            workspace.commands.insert_resource(Awaited::Army { path });
        }
    }
    Ok(())
}

/// Writes the `change` that makes `file`, and returns that file's path in the layers.
fn write_dirtside_file(workspace: &mut Workspace, (change, file): (Change, PathBuf)) -> Result<String, AnyError> {
    workspace.write(&change)?;
    workspace.notices.wrote(&file, Ok(()));
    Ok(workspace.layers.get().path_of(&file).ok_or("another layer covers its file")?)
}

fn show_when_read(awaited: Res<Awaited>, mut workspace: Workspace, flown: Flown, page: Res<State<Page>>) {
    let Workspace { commands, catalogue, stage, editor, settings, .. } = &mut workspace;
    match &*awaited {
        Awaited::Outfit { name, original, is_stock } if catalogue.definitions.outfits.contains_key(name) => {
            let Some(ship) = flown.as_ship() else { return };
            let mut fit = stage.scene().fit.clone();
            let slots = ship.fitted.slots.iter().filter(|slot| slot.wanted.as_ref() == Some(original));
            let ids = slots.map(|slot| slot.id());
            if *is_stock {
                let edits = ids.inspect(|id| drop(fit.slots.remove(id))).map(|id| Edit::Set(id.route(), name.clone()));
                let record = Record::of_ship(catalogue, ship.hull());
                commands.write_message(EditRequest::edit(&record, Edit::All(edits.collect())));
            } else {
                fit.slots.extend(ids.map(|id| (id, name.clone())));
            }
            commands.trigger(StageRequest::Refit(fit));
            editor.opened.clear();
            commands.write_message(EditRequest::Open(Referent::Outfit, name.clone()));
        }
        Awaited::Trail { name, replaces } if catalogue.defines(Referent::Trail, name) => {
            let Some(ship) = flown.as_ship().map(|ship| ship.hull()) else { return };
            let emitters =
                (0..ship.emitters.len()).filter(|index| Some(&*ship.emitters[*index].trail) == replaces.as_ref());
            let edits = emitters.map(|index| Edit::Set(Part::Emitter(index).route(), name.clone()));
            commands.write_message(EditRequest::edit(&Record::of_ship(catalogue, ship), Edit::All(edits.collect())));
            editor.opened.clear();
            commands.write_message(EditRequest::Open(Referent::Trail, name.clone()));
        }
        Awaited::Vehicle(name) | Awaited::Thing(Thing { kind: Referent::Ship, name }) if catalogue.has_craft(name) => {
            commands.write_message(Fly(name.clone()));
        }
        // The forms of outfits and trails open beside a ship.
        Awaited::Thing(Thing { kind: Referent::Outfit | Referent::Trail, .. }) if flown.as_ship().is_none() => {
            return catalogue.ship_names().take(1).for_each(|ship| _ = commands.write_message(Fly(ship.to_owned())));
        }
        Awaited::Thing(Thing { kind, name }) if catalogue.defines(*kind, name) => {
            editor.opened.clear();
            commands.write_message(EditRequest::Open(*kind, name.clone()));
        }
        Awaited::Army { path } if catalogue.file(path).is_some() => {
            editor.opened = vec![Subject { path: path.clone(), route: default() }];
        }
        _ => return,
    }
    commands.remove_resource::<Awaited>();
    (settings.tab, settings.panels) = (Tab::Edit, true);
    if !page.shows_scene() {
        commands.set_state(Page::Fly);
    }
}
