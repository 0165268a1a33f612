//! What an app can do with the simulation: order its systems, hear of damage, fit outfits, and leave parts out.

use std::time::Duration;

use bevy::{app::PluginGroupBuilder, prelude::*, time::TimeUpdateStrategy};
use shakedown::{
    Catalogue, Controls, Craft, Destroyed, Fired, Health, Hit, Mass, Motion, Mount, OutfitRefused, Player,
    RespawnPlugin, Side, SimulationPlugin, SimulationSystems, Slot, SlotKind, TestWeaponsPlugin, Thrust, TrailEmitter,
};

use crate::support::{Home, assert_near};

/// It has 25 MJ of armour, no shield and a `time_mod` of 2. Its second weapon slot is empty.
const SHIP: &str = "<ship name='Skiff'><time_mod>2</time_mod><characteristics><mass>50</mass></characteristics>
<movement><accel>60</accel><turn>90</turn><speed>1000</speed></movement><health><armour>25</armour></health>
<slots><weapon size='small' x='10' y='4' h='3'>Turret</weapon><weapon size='small'/><structure size='small'/></slots>
<trail_generator x='-12' y='-2' h='1'/></ship>";
/// It deals 10 MJ each game second.
const TURRET: &str = "<outfit name='Turret'><general><slot>weapon</slot><size>small</size></general>
<specific type='turret bolt'><delay>1</delay><speed>2000</speed><range>2000</range><falloff>2000</falloff>
<damage><type>raw</type><physical>10</physical></damage></specific></outfit>";
const BALLAST: &str = "<outfit name='Ballast'><general><slot>structure</slot><size>small</size><mass>7</mass></general>
<specific type='modification'/></outfit>";

const RACER: &str = "<ship name='Racer'><characteristics><mass>50</mass></characteristics>
<slots><utility size='small'/><utility size='small'>Boost</utility></slots></ship>";
const BOOST: &str = "<outfit name='Boost'><general><slot>utility</slot><size>small</size><limit>boost</limit></general>
<specific type='modification'/></outfit>";

/// An app whose frames last 1/50 s, and which keeps each message in a `Log`.
struct Host(App);

#[derive(Resource)]
struct Log<M>(Vec<M>);

impl Host {
    fn new(plugins: PluginGroupBuilder) -> Self {
        let home = Home::new();
        home.write("ships/skiff.xml", SHIP).write("outfits/turret.xml", TURRET).write("outfits/ballast.xml", BALLAST);
        home.write("ships/racer.xml", RACER).write("outfits/boost.xml", BOOST);
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, plugins))
            .insert_resource(Catalogue::open(&[home.path("")]).unwrap())
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)))
            .update();
        Self(app).logging::<Fired>().logging::<Hit>().logging::<Destroyed>().logging::<OutfitRefused>()
    }

    fn logging<M: Message + Clone>(mut self) -> Self {
        let keep = |mut messages: MessageReader<M>, mut log: ResMut<Log<M>>| log.0.extend(messages.read().cloned());
        self.0.insert_resource(Log::<M>(Vec::new())).add_systems(Update, keep);
        self
    }

    fn spawn(&mut self, craft: impl Bundle) -> Entity {
        let entity = self.0.world_mut().spawn(craft).id();
        self.0.update();
        entity
    }

    fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.0.update());
    }

    fn get<C: Component>(&self, entity: Entity) -> &C {
        self.0.world().get(entity).unwrap()
    }

    fn log<M: Message>(&self) -> &[M] {
        &self.0.world().resource::<Log<M>>().0
    }

    fn outfits(&self, craft: Entity, kind: SlotKind) -> Vec<Option<&str>> {
        let slots = self.get::<Children>(craft).iter().filter_map(|part| self.0.world().get::<Slot>(part));
        slots.filter(|slot| slot.kind == kind).map(|slot| slot.outfit.as_deref()).collect()
    }

    /// A skiff of their side, which fires its turret at one of ours that lies astern of it. Returns the two.
    fn ambush(&mut self) -> [Entity; 2] {
        let (mut controls, mut motion) = (Controls::default(), Motion::default());
        (controls.mount, motion.position.x) = (Some(0), 300.0);
        let ours = self.spawn(Craft::named("Skiff"));
        [self.spawn((Craft::named("Skiff"), Side::Theirs, controls, motion)), ours]
    }
}

#[test]
fn time_mod_sets_the_fixed_timestep_and_the_hosts_own_speed_multiplies_it() {
    let mut host = Host::new(SimulationPlugin.build());
    let mut turning = Controls::default();
    turning.turn = 1.0;
    let skiff = host.spawn((Craft::named("Skiff"), Player));
    assert_near(host.0.world().resource::<Time<Fixed>>().timestep().as_secs_f64(), 1.0 / 120.0, 1e-8, "the timestep");
    assert_eq!(host.0.world().resource::<Time<Virtual>>().relative_speed(), 1.0);

    host.0.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(0.25);
    host.0.world_mut().entity_mut(skiff).insert(turning);
    host.run(100);
    // Two real seconds at a quarter speed, doubled by `time_mod`, are one game second.
    assert_near(host.get::<Motion>(skiff).heading.to_degrees(), 90.0, 90.0 / 60.0, "the heading");
}

#[test]
fn systems_run_on_either_side_of_a_step() {
    #[derive(Resource, Default)]
    struct Speeds(Vec<f64>);
    let mut host = Host::new(SimulationPlugin.build());
    host.spawn(Craft::named("Skiff"));
    let thrust = |mut controls: Single<&mut Controls>| controls.thrust = true;
    let read = |motion: Single<&Motion>, mut speeds: ResMut<Speeds>| speeds.0.push(motion.velocity.x);
    host.0
        .init_resource::<Speeds>()
        .add_systems(FixedUpdate, (thrust.before(SimulationSystems), read.after(SimulationSystems)));
    host.run(2);
    assert_near(host.0.world().resource::<Speeds>().0[0], 60.0 / 60.0, 0.05, "the speed after one step");
}

#[test]
fn a_craft_flies_by_its_components() {
    let mut host = Host::new(SimulationPlugin.build());
    let skiff = host.spawn(Craft::named("Skiff"));
    let mut controls = Controls::default();
    controls.thrust = true;
    host.0.world_mut().entity_mut(skiff).insert((Thrust(200.0), controls));
    host.run(50);
    assert_near(host.get::<Motion>(skiff).velocity.x, 200.0, 10.0, "the speed after a second");
}

#[test]
fn a_mount_and_an_emitter_give_x_y_and_h() {
    let mut host = Host::new(SimulationPlugin.build());
    let skiff = host.spawn(Craft::named("Skiff"));
    let (world, parts) = (host.0.world(), host.get::<Children>(skiff));
    let (mount, at) = parts.iter().find_map(|part| world.get::<Mount>(part).zip(world.get::<Transform>(part))).unwrap();
    assert_eq!(([mount.x, mount.y, mount.h], at.translation.z), ([10.0, 4.0, 3.0], 3.0));
    let emitter = parts.iter().find_map(|part| world.get::<TrailEmitter>(part)).unwrap();
    assert_eq!([emitter.x, emitter.y, emitter.h], [-12.0, -2.0, 1.0]);
}

#[test]
fn their_craft_aims_at_ours_and_each_hit_and_the_kill_are_announced() {
    let mut host = Host::new(SimulationPlugin.build());
    let [theirs, ours] = host.ambush();
    host.run(150);
    let hits: Vec<_> = host.log::<Hit>().iter().map(|hit| (hit.craft, hit.attacker, hit.shield)).collect();
    assert_eq!(hits, [(ours, Some(theirs), 0.0); 3]);
    assert_eq!(host.log::<Hit>()[0].armour, 10.0);
    let [kill] = host.log::<Destroyed>() else { panic!("one craft is destroyed once") };
    assert_eq!((kill.craft, kill.attacker), (ours, Some(theirs)));
}

#[test]
fn a_destroyed_craft_comes_back_only_with_the_plugin_for_that() {
    let is_back = |plugins| {
        let mut host = Host::new(plugins);
        let [theirs, ours] = host.ambush();
        host.run(150);
        host.0.world_mut().despawn(theirs);
        host.run(150);
        assert_eq!(host.log::<Destroyed>().len(), 1);
        host.get::<Health>(ours).is_alive()
    };
    assert!(is_back(SimulationPlugin.build()) && !is_back(SimulationPlugin.build().disable::<RespawnPlugin>()));
}

#[test]
fn an_empty_mount_gets_a_test_weapon_only_with_the_plugin_for_that() {
    let is_armed = |plugins| {
        let mut host = Host::new(plugins);
        let skiff = host.spawn(Craft::named("Skiff"));
        host.outfits(skiff, SlotKind::Weapon)[1].is_some()
    };
    assert!(is_armed(SimulationPlugin.build()) && !is_armed(SimulationPlugin.build().disable::<TestWeaponsPlugin>()));
}

#[test]
fn outfits_are_fitted_at_spawning_and_changed_in_flight() {
    let mut host = Host::new(SimulationPlugin.build().disable::<TestWeaponsPlugin>());
    let skiff = host.spawn(Craft::named("Skiff").with_outfit(SlotKind::Structure, 0, "Ballast"));
    assert_eq!(host.get::<Mass>(skiff), &Mass(57.0));

    let mut craft = host.0.world_mut().get_mut::<Craft>(skiff).unwrap();
    craft.fit(SlotKind::Structure, 0, None);
    craft.fit(SlotKind::Weapon, 0, None);
    craft.fit(SlotKind::Weapon, 1, Some("Turret"));
    host.run(1);
    assert_eq!(
        (host.get::<Mass>(skiff), host.outfits(skiff, SlotKind::Weapon)),
        (&Mass(50.0), vec![None, Some("Turret")])
    );
    assert!(host.log::<OutfitRefused>().is_empty());
}

#[test]
fn a_slot_refuses_what_the_game_would_and_has_its_stock_outfit() {
    for (index, outfit, why) in
        [(0, "Ballast", "structure slot"), (0, "Turet", "`Turret`"), (2, "Turret", "no such slot")]
    {
        let mut host = Host::new(SimulationPlugin.build().disable::<TestWeaponsPlugin>());
        let skiff = host.spawn(Craft::named("Skiff").with_outfit(SlotKind::Weapon, index, outfit));
        host.run(5);
        let [refusal] = host.log::<OutfitRefused>() else { panic!("{outfit} is refused once") };
        assert!((refusal.craft, refusal.index) == (skiff, index) && refusal.reason.contains(why), "{refusal:?}");
        assert_eq!(host.outfits(skiff, SlotKind::Weapon), [Some("Turret"), None]);
    }
}

#[test]
fn a_stock_outfit_that_a_refusal_puts_back_counts_against_the_other_slots() {
    let mut host = Host::new(SimulationPlugin.build());
    let swapped = Craft::named("Racer").with_outfit(SlotKind::Utility, 0, "Boost");
    let racer = host.spawn(swapped.with_outfit(SlotKind::Utility, 1, "Typo"));
    assert_eq!(host.outfits(racer, SlotKind::Utility), [None, Some("Boost")]);
    assert_eq!(host.log::<OutfitRefused>().len(), 2);
}

#[test]
fn a_reload_undoes_none_of_the_apps_changes_and_repeats_no_refusal() {
    let mut host = Host::new(SimulationPlugin.build());
    let skiff = host.spawn((Craft::named("Skiff").with_outfit(SlotKind::Weapon, 0, "Typo"), Name::new("Mine")));
    host.0.world_mut().entity_mut(skiff).insert(Thrust(999.0));
    host.0.world_mut().resource_mut::<Catalogue>().set_changed();
    host.run(3);
    host.0.world_mut().get_mut::<Craft>(skiff).unwrap().fit(SlotKind::Structure, 0, Some("Ballast"));
    host.run(3);
    assert_eq!(
        (host.get::<Name>(skiff).as_str(), host.get(skiff), host.get(skiff)),
        ("Mine", &Thrust(999.0), &Mass(57.0))
    );
    assert_eq!(host.log::<OutfitRefused>().len(), 1);
}

#[test]
fn a_craft_aims_at_fighters_when_they_are_its_only_enemies() {
    let mut host = Host::new(SimulationPlugin.build());
    let mut first_mount = Controls::default();
    first_mount.mount = Some(0);
    let carrier = host.spawn((Craft::named("Albatross"), first_mount));
    host.run(100);
    host.0.world_mut().entity_mut(carrier).insert((Side::Apart, Controls::default()));
    let mut motion = Motion::default();
    motion.position.x = 3000.0;
    let theirs = host.spawn((Craft::named("Skiff"), Side::Theirs, motion));
    host.run(10);
    host.0.world_mut().entity_mut(theirs).insert(first_mount);
    host.run(2);
    // With no target the turret would fire ahead, and the fighters are astern.
    let shot = host.log::<Fired>().iter().find(|shot| shot.craft == theirs).unwrap();
    assert!(shot.direction.cos() < 0.0, "{shot:?}");
}
