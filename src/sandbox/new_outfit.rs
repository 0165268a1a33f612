//! Making a new outfit from another, and putting it in that one's place on the flown ship.

use std::path::PathBuf;

use bevy::prelude::*;

use super::{Dialog, EditRequest, Editor, Notices, SandboxSystems, Writer};
use crate::{
    base::shown::Shown,
    data::{catalogue::Catalogue, naev::Referent},
    engine::sim::{Player, Spacecraft, Stage, StageRequest},
    tools::edit::{Edit, Record, new_outfit},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<NewOutfit>()
        .add_systems(Update, (make, fit.run_if(resource_exists::<Made>)).in_set(SandboxSystems));
}

#[derive(Message, Clone, Debug, PartialEq)]
pub(crate) struct NewOutfit {
    pub original: String,
    pub name: String,
    pub plugin: PathBuf,
    /// Whether the flown ship is to be sold with it, and not only fitted with it.
    pub is_stock: bool,
}

/// One whose file has been written, and has yet to be read.
#[derive(Resource)]
struct Made(NewOutfit);

fn make(
    mut commands: Commands,
    mut asked: MessageReader<NewOutfit>,
    catalogue: Res<Catalogue>,
    (mut writer, mut editor, mut notices): (Writer, ResMut<Editor>, ResMut<Notices>),
) {
    let Some(new @ NewOutfit { original, name, plugin, .. }) = asked.read().last() else { return };
    let Some(original) = catalogue.definitions.outfits.get(original) else { return };
    let change = new_outfit(&catalogue, original, name, plugin).map_err(|error| error.to_string());
    let made = change.and_then(|change| writer.write(&change).map_err(|refusal| refusal.to_string()));
    match made {
        Ok(()) => {
            notices.say(format!("Made the {} in {}", name.trim(), plugin.shown()));
            editor.dialog = Dialog::None;
            commands.insert_resource(Made(new.clone()));
        }
        Err(why) => notices.fail(format!("Cannot make the outfit: {why}")),
    }
}

fn fit(
    mut commands: Commands,
    ship: Single<&Spacecraft, With<Player>>,
    (made, catalogue, stage): (Res<Made>, Res<Catalogue>, Res<Stage>),
    mut editor: ResMut<Editor>,
    mut requests: MessageWriter<EditRequest>,
) {
    let (NewOutfit { original, is_stock, .. }, name) = (&made.0, made.0.name.trim());
    if !catalogue.definitions.outfits.contains_key(name) {
        return;
    }
    let mut fit = stage.scene().fit.clone();
    let slots = ship.fitted.slots.iter().filter(|slot| slot.wanted.as_ref() == Some(original)).map(|slot| slot.id());
    if *is_stock {
        let edits = slots.inspect(|id| drop(fit.slots.remove(id))).map(|id| Edit::Set(id.route(), name.to_owned()));
        requests.write(EditRequest::edit(&Record::of_ship(&catalogue, ship.hull()), Edit::All(edits.collect())));
    } else {
        fit.slots.extend(slots.map(|id| (id, name.to_owned())));
    }
    commands.trigger(StageRequest::Refit(fit));
    editor.opened.clear();
    requests.write(EditRequest::Open(Referent::Outfit, name.to_owned()));
    commands.remove_resource::<Made>();
}
