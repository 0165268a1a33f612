//! Gives each [`Craft`] its blueprint, and a new one whenever the craft or the data changes.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{Built, Craft, craft::Source};
use crate::{
    engine::loading::{DataAssets, ShipAsset},
    model::prelude::*,
};

/// Puts a test weapon on each empty mount, so that every mount can be seen to fire. It weighs nothing and draws no
/// energy. With or without this plugin, a ship that has no engine or battery is lent one.
pub struct TestWeaponsPlugin;

impl Plugin for TestWeaponsPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(LendsTestWeapons);
    }
}

#[derive(Resource)]
pub(super) struct LendsTestWeapons;

/// Written once when a [`Craft::named`] names nothing in the [`Catalogue`].
#[derive(Message, Clone, Debug, Reflect)]
#[non_exhaustive]
pub struct CraftNotFound {
    /// The entity, which stays as it was.
    pub craft: Entity,
    /// What is wrong, with the nearest name if there is one.
    pub reason: String,
}

/// Written once when a slot cannot take what [`Craft::fit`] asked for. The slot returns to its stock outfit.
#[derive(Message, Clone, Debug, Reflect)]
#[non_exhaustive]
pub struct OutfitRefused {
    /// The [`Craft`].
    pub craft: Entity,
    /// The kind of the slot.
    pub kind: SlotKind,
    /// The slot's place among those of its kind, counting from 0.
    pub index: usize,
    /// Why the game would not allow it.
    pub reason: String,
}

/// Marks a craft whose [`CraftNotFound`] has been written.
#[derive(Component)]
pub(super) struct Reported;

/// The version of its ship's file that a craft was built from.
#[derive(Component)]
pub(super) struct BuiltFrom(Arc<Ship>);

/// Each slot that refused what the app asked for, with the reason.
#[derive(Component, Clone, Default)]
pub(super) struct Refusals(Vec<(SlotId, String)>);

type Drawn = (Arc<Blueprint>, Refusals);

/// The ship assets. An app that has no `LoadingPlugin` has none.
#[derive(SystemParam)]
pub(super) struct ShipAssets<'w> {
    handles: Option<Res<'w, DataAssets>>,
    assets: Option<Res<'w, Assets<ShipAsset>>>,
}

impl ShipAssets<'_> {
    fn loaded(&self, handle: &Handle<ShipAsset>) -> Option<&Arc<Ship>> {
        Some(&self.assets.as_ref()?.get(handle)?.ship)
    }

    /// The ship that `source` means, as its own file gives it. A name leads to the asset of the file that defines it.
    fn ship<'a>(&'a self, source: &Source, catalogue: &'a Catalogue) -> Option<&'a Arc<Ship>> {
        match source {
            Source::Asset(handle) => self.loaded(handle),
            Source::Named(name) => {
                let path = &catalogue.definitions.ships.get(name)?.name.at.origin().path;
                let asset = self.handles.as_ref().and_then(|handles| self.loaded(handles.ships.get(path)?));
                // A catalogue that was read without the asset server holds the same reading of the file.
                asset.or_else(|| catalogue.file(path)?.ship())
            }
            Source::Fixed(_) => None,
        }
    }
}

/// A craft, with what is known of its last blueprint.
#[derive(QueryData)]
pub(super) struct Known {
    entity: Entity,
    craft: Ref<'static, Craft>,
    built_from: Option<&'static BuiltFrom>,
    built: Option<&'static Built>,
    label: Option<&'static Name>,
    refused: Option<&'static Refusals>,
    is_reported: Has<Reported>,
}

pub(super) fn find_blueprints(
    mut commands: Commands,
    (catalogue, ships): (Option<Res<Catalogue>>, ShipAssets),
    crafts: Query<Known>,
    lends_test_weapons: Option<Res<LendsTestWeapons>>,
) {
    let data_changed = catalogue.as_ref().is_some_and(DetectChanges::is_changed);
    let catalogue = catalogue.as_deref().filter(|catalogue| catalogue.is_read());
    // Crafts that are alike, such as a fleet of one design, share a blueprint.
    let mut drawn: Vec<(Craft, Option<Drawn>)> = Vec::new();
    for KnownItem { entity, craft, built_from, built, label, refused, is_reported } in &crafts {
        let mut give = |blueprint: Arc<Blueprint>| {
            // A name that the app gave stays.
            let follows_design = || label.is_none_or(|label| built.is_some_and(|built| built.name == label.as_str()));
            commands
                .entity(entity)
                .insert_if(Name::new(blueprint.name.clone()), follows_design)
                .insert(Built(blueprint));
        };
        let (catalogue, has_new_design) = match (&craft.source, catalogue) {
            (Source::Fixed(blueprint), _) if craft.is_changed() => {
                give(blueprint.clone());
                continue;
            }
            (Source::Fixed(_), _) | (_, None) => continue,
            // Following the catalogue alone makes files that were saved together come into force together.
            (Source::Named(_), Some(catalogue)) => (catalogue, false),
            (Source::Asset(handle), Some(catalogue)) => {
                let Some(ship) = ships.loaded(handle) else { continue };
                (catalogue, built_from.is_none_or(|from| !Arc::ptr_eq(&from.0, ship)))
            }
        };
        if !(has_new_design || data_changed || craft.is_changed()) {
            continue;
        }
        let ship = ships.ship(&craft.source, catalogue);
        let index = drawn.iter().position(|(other, _)| *other == *craft).unwrap_or_else(|| {
            let aids = craft.aids.unwrap_or(Aids::in_flight(lends_test_weapons.is_some()));
            drawn.push((Craft::clone(&craft), draw(catalogue, &craft, ship, aids)));
            drawn.len() - 1
        });
        match (drawn[index].1.clone(), &craft.source) {
            (Some((blueprint, refusals)), _) => {
                give(blueprint);
                if let Some(ship) = ship {
                    commands.entity(entity).insert(BuiltFrom(ship.clone()));
                }
                let is_new = |refusal: &&_| refused.is_none_or(|before| !before.0.contains(refusal));
                for (slot, reason) in refusals.0.iter().filter(is_new).cloned() {
                    warn!("{slot} has its stock outfit: {reason}");
                    commands.write_message(OutfitRefused { craft: entity, kind: slot.kind, index: slot.index, reason });
                }
                commands.entity(entity).insert(refusals);
            }
            (None, Source::Named(name)) if craft.is_changed() || !(built.is_some() || is_reported) => {
                let reason = catalogue.no_such_craft(name).to_string();
                warn!("{reason}");
                commands.write_message(CraftNotFound { craft: entity, reason }).entity(entity).insert(Reported);
            }
            (None, _) => {}
        }
    }
}

/// Draws up the blueprint of `ship`, or else of the vehicle that `craft` names.
fn draw(catalogue: &Catalogue, craft: &Craft, ship: Option<&Arc<Ship>>, aids: Aids) -> Option<Drawn> {
    let Some(ship) = ship else {
        let Source::Named(name) = &craft.source else { return None };
        let vehicle = Blueprint::of_vehicle(catalogue, name, catalogue.vehicles.get(name)?);
        let refusals = craft.fit.slots.keys().map(|slot| (*slot, "a vehicle takes no outfits".to_owned()));
        return Some((Arc::new(vehicle), Refusals(refusals.filter(|_| craft.is_apps_own()).collect())));
    };
    let ship = catalogue.definitions.inherited(ship, &mut Vec::new());
    // The sandbox flies an illegal fit too, and lists its faults.
    let wanted = craft.fit.clone();
    let (fit, refusals) = if craft.is_apps_own() { legal_part(catalogue, &ship, wanted) } else { (wanted, default()) };
    Some((Arc::new(Blueprint::of_ship(catalogue, &ship, &fit, aids, 0)), refusals))
}

/// As much of `wanted` as the game would let a player fit to `ship`, and why each other slot refuses.
fn legal_part(catalogue: &Catalogue, ship: &Arc<Ship>, mut wanted: Fit) -> (Fit, Refusals) {
    let mut refusals = Refusals::default();
    // A slot that refuses has its stock outfit back, which may clash with an outfit that had been accepted.
    while let Some((slot, reason)) = first_refusal(catalogue, ship, &wanted) {
        wanted.slots.remove(&slot);
        refusals.0.push((slot, reason));
    }
    (wanted, refusals)
}

fn first_refusal(catalogue: &Catalogue, ship: &Arc<Ship>, wanted: &Fit) -> Option<(SlotId, String)> {
    // The slots start empty, so that an outfit does not clash with one that is about to be replaced.
    let mut fit = wanted.slots.keys().fold(Fit::default(), |fit, slot| fit.with(*slot, ""));
    wanted.slots.iter().find_map(|(&id, name)| {
        let fitted = Fitted::before_scripts(catalogue, ship, &fit);
        fit.slots.insert(id, name.clone());
        let refusal = match (fitted.slot(id), catalogue.definitions.outfits.get(name)) {
            (None, _) => Some(format!("{} has no such slot", quoted(&ship.name))),
            (Some(slot), Some(outfit)) => fitted.refusal(slot, outfit),
            (Some(slot), None) if name.is_empty() => slot.is_locked().then(|| "the slot is locked".to_owned()),
            (Some(_), None) => Some(catalogue.no_such_outfit(name).to_string()),
        };
        Some((id, refusal?))
    })
}
