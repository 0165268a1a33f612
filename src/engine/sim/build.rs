//! Turns a craft's blueprint into components, with a child for each slot and each trail emitter.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{
    blueprints::find_blueprints,
    figures::{Cause, put_in_force},
    *,
};
use crate::model::{
    blueprint::Design,
    flight::{Wake, heat},
    prelude::*,
    script::Cue,
};

pub(super) fn plugin(app: &mut App) {
    // With nobody watching there are no frames to keep smooth, so the first shot can wait for the outlines.
    let trace_outlines = trace_outlines.run_if(not(resource_exists::<Unwatched>));
    app.add_message::<CraftNotFound>()
        .add_message::<OutfitRefused>()
        .add_systems(Prepare, (find_blueprints, fit_out, trace_outlines).chain().in_set(PrepareSystems::Build));
}

/// A craft that has just been given a blueprint, with the state that it carries over from its last one.
#[derive(QueryData)]
struct Refit {
    entity: Entity,
    blueprint: &'static Built,
    motion: &'static Motion,

    hull_heat: Option<&'static HullHeat>,
    children: Option<&'static Children>,
    pilot: &'static Pilot,
    is_player: Has<Player>,
    ship: Option<&'static Spacecraft>,
    by_script: Option<&'static FittedByScript>,
}

type Slots<'w, 's> = Query<'w, 's, (Entity, &'static Slot, Option<&'static Armed>, Option<&'static Switched>)>;

/// Gives a craft its figures and its children. A reload must not disturb a flight, so the craft keeps its motion, its
/// shares of health and energy, its heat, its trails and the state of each outfit that it still has. Its scripts start
/// again, unless the new blueprint is their doing.
fn fit_out(
    mut commands: Commands,
    crafts: Query<Refit, Changed<Built>>,
    slots: Slots,
    mut emitters: Query<&mut TrailEmitter>,
    mut cues: ResMut<Cues>,
) {
    for craft in &crafts {
        let children = craft.children.map_or(&[][..], |children| children);
        let switched_on = fit_slots(&mut commands, &craft, children, &slots);
        fit_emitters(&mut commands, &craft, children, &mut emitters);
        let mut entity = commands.entity(craft.entity);
        let by_script = craft.by_script.filter(|given| Arc::ptr_eq(&given.0, craft.blueprint));
        let running = craft.ship.filter(|_| by_script.is_some());
        entity.remove::<FittedByScript>();
        if running.is_none() {
            entity.remove_with_requires::<Scripted>();
        }
        if running.is_none() && craft.ship.is_some() {
            entity.queue(added::release);
        }
        match &craft.blueprint.design {
            Design::Ship(design) => {
                let (mut current, mut in_force) = (design.flown.clone(), design.flown_figures.clone());
                if let Some(running) = running {
                    (current, in_force) = (running.current.clone(), running.in_force.clone());
                } else if !switched_on.is_empty() {
                    Arc::make_mut(&mut current).tuning.on = switched_on;
                    in_force = Arc::new(current.figures());
                }
                // Scripts with no hook for flight need not run again, except on the player's ship, where the Scripts
                // panel shows them.
                let is_in_panel = craft.is_player && !craft.pilot.fights() && current.has_scripts();
                if running.is_none() && (current.scripts.acts_in_flight || is_in_panel) {
                    entity.insert(Scripted::default());
                    cues.add(craft.entity, Cue::Start);
                }
                let cold = heat::Body::hull(in_force.core_mass);
                let hull = craft.hull_heat.map_or(cold, |before| cold.as_hot_as(&before.0));
                entity.remove::<(GroundVehicle, HullHeat)>().insert_if(HullHeat(hull), || design.fitted.rules.heat);
                entity.insert(Spacecraft { design: design.clone(), current, in_force });
            }
            Design::Vehicle(chassis) => {
                entity.remove::<(Spacecraft, HullHeat)>().insert(GroundVehicle(chassis.clone()));
            }
        }
        // Systems ask for `Children`, which a hull with no slots would otherwise lack.
        entity.insert_if_new(Children::default()).queue(put_in_force(Cause::Build));
    }
}

/// Gives a craft a child for each slot. Returns the slots whose outfits were switched on before, and still are.
fn fit_slots(commands: &mut Commands, craft: &RefitItem, children: &[Entity], slots: &Slots) -> Vec<SlotId> {
    let blueprint = craft.blueprint;
    let heading = craft.motion.heading;
    let mut earlier: Vec<_> = slots.iter_many(children).collect();
    // Reuses the slot's entity, and returns it with the state of the outfit that was in it.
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
        let (anchor, barrel, traverse) = (mount.anchor, mount.barrel, mount.traverse);
        let (Point { x, y, h }, offset) = (anchor.point(), anchor.offset(Attitude::level(heading)));
        commands.entity(entity).insert(Mount { x, y, h, offset, anchor, barrel, traverse }).queue(raise_to(h));
        if let Some(gun) = &mount.gun {
            commands.entity(entity).insert(Armed::new(gun.clone(), heading, before));
        }
    }
    for (gone, ..) in earlier {
        commands.entity(gone).despawn();
    }
    switched_on
}

/// The command that gives a part's `Transform` its height on the hull as its depth.
fn raise_to(h: f64) -> impl EntityCommand {
    move |mut part: EntityWorldMut| {
        part.get_mut::<Transform>().into_iter().for_each(|mut at| at.translation.z = h as f32)
    }
}

fn fit_emitters(
    commands: &mut Commands,
    craft: &RefitItem,
    children: &[Entity],
    emitters: &mut Query<&mut TrailEmitter>,
) {
    let mut earlier =
        children.iter().copied().filter(|child| emitters.contains(*child)).collect::<Vec<_>>().into_iter();
    for (index, exhaust) in craft.blueprint.exhausts.iter().enumerate() {
        let name = Name::new(format!("trail {}", index + 1));
        let entity = earlier.next().unwrap_or_else(|| commands.spawn((ChildOf(craft.entity), name)).id());
        let wake = emitters.get_mut(entity).map_or(Wake::default(), |mut before| std::mem::take(&mut before.wake));
        let Point { x, y, h } = exhaust.anchor.point();
        commands.entity(entity).insert(TrailEmitter { x, y, h, exhaust: exhaust.clone(), wake }).queue(raise_to(h));
    }
    earlier.for_each(|gone| commands.entity(gone).despawn());
}

/// A craft whose outline is ready, or is being worked out.
#[derive(Component)]
struct Traced(Arc<Blueprint>);

/// Starts tracing each hull's outline on another thread once there is anything to shoot at, since tracing decodes the
/// hull's art. A shot that arrives sooner waits for the outline, which keeps a flight the same on any machine.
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
            // Tracing uses rayon, and a rayon thread that took up a second trace of the same hull would wait for
            // itself.
            std::thread::spawn(move || blueprint.trace_outlines());
        }
    }
}
