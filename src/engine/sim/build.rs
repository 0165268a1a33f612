//! From a [`Craft`] to its blueprint, and from that to components and children.

use std::sync::Arc;

use bevy::{ecs::query::QueryData, prelude::*};

use super::{
    Armed, Built, Craft, Energy, GroundVehicle, Health, HullHeat, Mass, Mount, Pilot, Player, Prepare, PrepareSystems,
    Rated, Scripted, Side, Slot, Spacecraft, Speed, Switched, Thrust, TrailEmitter, Turn, craft::Plan, scripts::Cues,
};
use crate::{
    data::{
        catalogue::Catalogue,
        naev::{Ship, SlotId, SlotKind},
    },
    engine::loading::ShipAsset,
    model::{
        blueprint::{Aids, Blueprint, Design, Performance},
        fitting::{Fit, Place},
        flight::{Attitude, Motion, Wake, heat, rescale_energy},
        script::Cue,
    },
};

pub(super) fn plugin(app: &mut App) {
    // An unseen world has no frames to keep smooth, so its first shot works the outlines out.
    let trace_outlines = trace_outlines.run_if(not(resource_exists::<super::Unseen>));
    app.add_message::<CraftNotFound>()
        .add_systems(Prepare, (find_blueprints, fit_out, trace_outlines).chain().in_set(PrepareSystems::Build));
}

/// Written once when a [`Craft::named`] names nothing in the [`Catalogue`].
#[derive(Message, Clone, Debug, Reflect)]
#[non_exhaustive]
pub struct CraftNotFound {
    /// The entity, which stays as it was.
    pub craft: Entity,
    /// What is wrong, with the nearest name if there is one.
    pub reason: String,
}

/// A craft whose [`CraftNotFound`] has been written.
#[derive(Component)]
struct Reported;

fn find_blueprints(
    mut commands: Commands,
    (catalogue, assets): (Option<Res<Catalogue>>, Option<Res<Assets<ShipAsset>>>),
    crafts: Query<(Entity, Ref<Craft>, Option<&FromAsset>, Has<Built>, Has<Reported>)>,
    mut not_found: MessageWriter<CraftNotFound>,
) {
    let data_changed = catalogue.as_ref().is_some_and(DetectChanges::is_changed);
    let catalogue = catalogue.as_deref().filter(|catalogue| catalogue.is_read());
    // A fleet of one design shares one blueprint.
    let mut made: Vec<(Plan, Option<Arc<Blueprint>>)> = Vec::new();
    let mut shared = |plan: &Plan, make: &dyn Fn() -> Option<Blueprint>| {
        let known = made.iter().find(|(earlier, _)| earlier == plan).map(|(_, blueprint)| blueprint.clone());
        known.unwrap_or_else(|| made.push_mut((plan.clone(), make().map(Arc::new))).1.clone())
    };
    for (entity, craft, built_from, is_built, is_reported) in &crafts {
        let is_stale = craft.is_changed() || data_changed;
        let blueprint = match (&craft.0, catalogue) {
            (Plan::Fixed(blueprint), _) if craft.is_changed() => Some(blueprint.clone()),
            (Plan::Named { name, fit, aids }, Some(catalogue)) if is_stale => {
                let blueprint = shared(&craft.0, &|| Blueprint::named(catalogue, name, fit, *aids));
                if blueprint.is_none() && (craft.is_changed() || !(is_built || is_reported)) {
                    let reason = catalogue.no_such_craft(name);
                    warn!("{reason}");
                    not_found.write(CraftNotFound { craft: entity, reason });
                    commands.entity(entity).insert(Reported);
                }
                blueprint
            }
            (Plan::Asset(handle), Some(catalogue)) => {
                let is_new = |asset: &&ShipAsset| built_from.is_none_or(|from| !Arc::ptr_eq(&from.0, &asset.ship));
                let asset =
                    assets.as_ref().and_then(|assets| assets.get(handle)).filter(|asset| is_stale || is_new(asset));
                let Some(asset) = asset else { continue };
                commands.entity(entity).insert(FromAsset(asset.ship.clone()));
                shared(&craft.0, &|| {
                    let ship = catalogue.definitions.inherited(&asset.ship, &mut Vec::new());
                    Some(Blueprint::of_ship(catalogue, &ship, &Fit::default(), Aids::ALL, 0))
                })
            }
            _ => None,
        };
        if let Some(blueprint) = blueprint {
            commands.entity(entity).insert((Name::new(blueprint.name.clone()), Built(blueprint)));
        }
    }
}

/// The version of its asset that a craft was built from.
#[derive(Component)]
struct FromAsset(Arc<Ship>);

/// A craft with a new blueprint, and what it has from the last one.
#[derive(QueryData)]
struct Refit {
    entity: Entity,
    blueprint: &'static Built,
    motion: &'static Motion,
    health: Option<&'static Health>,
    energy: Option<&'static Energy>,
    hull_heat: Option<&'static HullHeat>,
    children: Option<&'static Children>,
    pilot: &'static Pilot,
    is_player: Has<Player>,
}

type Slots<'w, 's> = Query<'w, 's, (Entity, &'static Slot, Option<&'static Armed>, Option<&'static Switched>)>;

/// Gives a craft its figures and its children. All that still applies is kept: its motion, its share of health and
/// energy, its heat, its trails, and the state of each outfit that it still has. Its scripts start again.
fn fit_out(
    mut commands: Commands,
    crafts: Query<Refit, Changed<Built>>,
    slots: Slots,
    mut emitters: Query<(Entity, &mut TrailEmitter)>,
    mut cues: ResMut<Cues>,
) {
    for craft in &crafts {
        let children = craft.children.map_or(&[][..], |children| children);
        let switched_on = fit_slots(&mut commands, &craft, children, &slots);
        fit_emitters(&mut commands, &craft, children, &mut emitters);
        let mut entity = commands.entity(craft.entity);
        entity.remove_with_requires::<Scripted>();
        let performance = match &craft.blueprint.design {
            Design::Ship(design) => {
                let (mut current, mut in_force) = (design.flown.clone(), design.flown_figures.clone());
                if !switched_on.is_empty() {
                    Arc::make_mut(&mut current).tuning.on = switched_on;
                    in_force = Arc::new(current.figures());
                }
                // What the others' scripts did as they were fitted is all that they ever do. The player's are on show.
                let is_on_show = craft.is_player && !craft.pilot.fights() && current.has_scripts();
                if current.scripts.acts_in_flight || is_on_show {
                    entity.insert(Scripted::default());
                    cues.add(craft.entity, Cue::Start);
                }
                let cold = heat::Body::hull(in_force.core_mass);
                let hull = craft.hull_heat.map_or(cold, |before| cold.as_hot_as(&before.0));
                entity.remove::<(GroundVehicle, HullHeat)>().insert_if(HullHeat(hull), || design.fitted.rules.heat);
                let performance = Performance::from(&*in_force);
                entity.insert(Spacecraft { design: design.clone(), current, in_force });
                performance
            }
            Design::Vehicle(chassis) => {
                entity.remove::<(Spacecraft, HullHeat)>().insert(GroundVehicle(chassis.clone()));
                craft.blueprint.performance
            }
        };
        let Performance { defences, energy: max, .. } = performance;
        let level = craft.energy.map_or(max, |before| rescale_energy(before.level, before.max, max));
        entity.insert((
            Rated(performance),
            Mass(performance.mass),
            Thrust(performance.thrust),
            Turn(performance.turn.to_radians()),
            Speed(performance.speed),
            Energy { level, max },
            craft.health.map_or(Health::whole(&defences), |before| Health {
                vitals: before.vitals.rescaled(&defences),
                ..*before
            }),
        ));
        // Systems ask for `Children`, which a hull with no slots would otherwise lack.
        entity.insert_if_new(Children::default());
    }
}

/// Returns the slots whose outfits are still switched on.
fn fit_slots(commands: &mut Commands, craft: &RefitItem, children: &[Entity], slots: &Slots) -> Vec<SlotId> {
    let blueprint = craft.blueprint;
    let heading = craft.motion.heading;
    let mut earlier: Vec<_> = slots.iter_many(children).collect();
    // Reuses the slot's entity, and hands back the state of the outfit in it.
    let mut place = |commands: &mut Commands, id: SlotId, outfit: Option<&String>| {
        let before = earlier.iter().position(|(_, slot, ..)| slot.id() == id).map(|index| earlier.swap_remove(index));
        let entity = before.map_or_else(|| commands.spawn(ChildOf(craft.entity)).id(), |(entity, ..)| entity);
        let slot = Slot { kind: id.kind, index: id.index, outfit: outfit.cloned() };
        commands.entity(entity).remove::<(Armed, Switched)>().insert((Name::new(id.to_string()), slot));
        (entity, before.and_then(|(_, _, armed, _)| armed), before.and_then(|(.., switched)| switched))
    };
    let mut switched_on = Vec::new();
    let fitted = blueprint.as_ship().map(|ship| &ship.fitted);
    for (fitted, slot) in fitted.iter().flat_map(|fitted| fitted.slots.iter().map(move |slot| (fitted, slot))) {
        if slot.id().kind == SlotKind::Weapon {
            continue;
        }
        let (entity, _, before) = place(commands, slot.id(), slot.outfit.as_ref().map(|outfit| &outfit.name.value));
        if let Some(outfit) =
            slot.outfit.as_ref().filter(|outfit| fitted.plain_switch(Place::Slot(slot.id()), outfit).is_some())
        {
            let bit = fitted.switchable().find(|one| one.slot == slot.id()).map(|one| one.bit);
            let switched = Switched::new(outfit.clone(), bit, before);
            switched_on.extend(switched.is_on.then_some(slot.id()));
            commands.entity(entity).insert(switched);
        }
    }
    for (index, mount) in blueprint.mounts.iter().enumerate() {
        let (entity, before, _) = place(commands, SlotId::weapon(index), mount.gun.as_ref().map(|gun| &gun.name));
        let offset = mount.anchor.offset(Attitude::level(heading));
        commands.entity(entity).insert(Mount {
            offset,
            anchor: mount.anchor,
            barrel: mount.barrel,
            traverse: mount.traverse,
        });
        if let Some(gun) = &mount.gun {
            commands.entity(entity).insert(Armed::new(gun.clone(), heading, before));
        }
    }
    for (gone, ..) in earlier {
        commands.entity(gone).despawn();
    }
    switched_on
}

fn fit_emitters(
    commands: &mut Commands,
    craft: &RefitItem,
    children: &[Entity],
    emitters: &mut Query<(Entity, &mut TrailEmitter)>,
) {
    let mut exhausts = craft.blueprint.exhausts.iter().enumerate();
    let mut earlier = emitters.iter_many_mut(children);
    while let Some((entity, mut emitter)) = earlier.fetch_next() {
        match exhausts.next() {
            Some((_, exhaust)) => emitter.exhaust = exhaust.clone(),
            None => commands.entity(entity).despawn(),
        }
    }
    for (index, exhaust) in exhausts {
        let emitter = TrailEmitter { exhaust: exhaust.clone(), wake: Wake::default() };
        commands.spawn((ChildOf(craft.entity), Name::new(format!("trail {}", index + 1)), emitter));
    }
}

/// A craft whose outline is ready, or is being worked out.
#[derive(Component)]
struct Traced(Arc<Blueprint>);

/// Once there is anything to shoot at, has each hull's outline worked out on another thread, since that decodes its art.
/// A shot that arrives sooner waits for it, which keeps a flight the same on any machine.
fn trace_outlines(mut commands: Commands, crafts: Query<(Entity, &Built, &Side, &Pilot, Option<&Traced>)>) {
    if !crafts.iter().any(|(_, _, side, pilot, _)| *side == Side::Theirs || matches!(pilot, Pilot::Drill { .. })) {
        return;
    }
    let mut started: Vec<&Built> = Vec::new();
    for (entity, blueprint, _, _, traced) in &crafts {
        if traced.is_some_and(|traced| Arc::ptr_eq(&traced.0, blueprint)) {
            continue;
        }
        commands.entity(entity).insert(Traced(blueprint.0.clone()));
        if started.iter().all(|other| !Arc::ptr_eq(other, blueprint)) {
            started.push(blueprint);
            let blueprint = blueprint.0.clone();
            // Not on rayon's threads: one that is tracing takes on other jobs meanwhile, and would wait for itself.
            std::thread::spawn(move || blueprint.trace_outlines());
        }
    }
}
