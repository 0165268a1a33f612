//! Demos: a scene and the controls for each step, in a small TOML file that can be recorded or written by hand.

mod controls;
mod digest;
mod showcase;

use controls::{ControlsText, Tick};
use glam::{DVec2, UVec2};
use serde::{Deserialize, Deserializer, Serialize};

use crate::model::{
    combat::{Bout, Entry, Outcome},
    fitting::FitError,
    flight::STEPS_PER_SECOND,
    measure::as_text,
    prelude::*,
};

/// Version 2 adds bouts. Version 3 makes `data` with BLAKE3, lets the data's AI fly a bout, gives fighters fits, and
/// adds `view`.
const VERSION: u32 = 3;

/// The ships and settings of a flight. With the data and the controls, they decide everything that happens in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Scene {
    pub ship: String,
    pub seed: u32,
    pub test_weapons: bool,
    pub nebula: bool,
    /// The number of copies of the ship that fly manoeuvres around it.
    #[serde(skip_serializing_if = "is_zero")]
    pub fleet: usize,
    #[serde(skip_serializing_if = "Fit::is_stock")]
    pub fit: Fit,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<Target>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bout: Option<Bout>,
}

impl Scene {
    pub fn of(ship: &str) -> Self {
        Self { ship: ship.to_owned(), ..Self::default() }
    }

    /// This scene with the name that `name_of` gives for each ship, vehicle and outfit.
    pub fn renamed(&self, name_of: impl Fn(Referent, &str) -> String) -> Self {
        let craft = |name: &mut String| *name = name_of(Referent::Vehicle, &name_of(Referent::Ship, name));
        let mut scene = self.clone();
        scene.targets.iter_mut().for_each(|target| craft(&mut target.ship));
        for (ship, fit) in scene.contestants_mut() {
            craft(ship);
            *fit = fit.renamed(&name_of);
        }
        scene
    }

    fn contestants_mut(&mut self) -> impl Iterator<Item = (&mut String, &mut Fit)> {
        let others = self.bout.iter_mut().flat_map(|bout| bout.wingmates.iter_mut().chain(&mut bout.opponents));
        others.map(|Entry { ship, fit }| (ship, fit)).chain([(&mut self.ship, &mut self.fit)])
    }

    /// The scene's own ship, and then any others in its bout.
    fn contestants(&self) -> impl Iterator<Item = Entry> {
        let others = self.bout.iter().flat_map(|bout| bout.wingmates.iter().chain(&bout.opponents));
        [Entry { ship: self.ship.clone(), fit: self.fit.clone() }].into_iter().chain(others.cloned())
    }

    /// The ships on each side of the bout, if there is one. The scene's own ship is the first.
    pub fn sides(&self) -> Option<[Vec<Entry>; 2]> {
        let bout = self.bout.as_ref()?;
        Some([self.contestants().take(1 + bout.wingmates.len()).collect(), bout.opponents.clone()])
    }

    /// A blueprint of each different craft in the scene, its own ship first. Any that `catalogue` lacks is left out.
    pub fn cast(&self, catalogue: &Catalogue) -> Vec<Blueprint> {
        let targets =
            self.targets.iter().map(|target| (Entry { ship: target.ship.clone(), fit: Fit::default() }, Aids::ALL));
        let mut roles = Vec::new();
        for role in self.contestants().map(|entry| (entry, self.aids())).chain(targets) {
            if !roles.contains(&role) {
                roles.push(role);
            }
        }
        roles.iter().filter_map(|(entry, aids)| Blueprint::named(catalogue, &entry.ship, &entry.fit, *aids)).collect()
    }

    /// The test weapons and stand-ins for the scene's own ship, and for the ships of its bout.
    pub fn aids(&self) -> Aids {
        Aids { armed_fighters: self.test_weapons || self.bout.is_some(), ..Aids::in_flight(self.test_weapons) }
    }

    pub fn is_on_autopilot(&self) -> bool {
        self.bout.as_ref().is_some_and(|bout| bout.autopilot)
    }

    /// How many ships there are to choose a target from.
    pub fn enemies(&self) -> usize {
        self.targets.len() + self.bout.as_ref().map_or(0, |bout| bout.opponents.len())
    }

    /// Adds a target within the player's reach, ahead of it but clear of those that are there.
    pub fn add_target(&mut self, ship: &str, behaviour: Behaviour, player: &Blueprint, heading: f64, tick: u32) {
        let count = self.targets.len();
        let bearing = heading + 0.7 * count.div_ceil(2) as f64 * if count.is_multiple_of(2) { -1.0 } else { 1.0 };
        if count < limits::TARGETS {
            let at = (DVec2::from_angle(bearing) * player.sparring_distance()).round();
            self.targets.push(Target { ship: ship.to_owned(), behaviour, at, tick });
        }
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            ship: String::new(),
            seed: 1,
            test_weapons: true,
            nebula: false,
            fleet: 0,
            fit: Fit::default(),
            targets: Vec::new(),
            bout: None,
        }
    }
}

fn is_zero<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A ship that is put in the scene to be shot at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Target {
    pub ship: String,
    #[serde(default)]
    pub behaviour: Behaviour,
    /// In pixels, from where the pilot's ship is when the target appears.
    pub at: DVec2,
    /// The step at which the target appears.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub tick: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Behaviour {
    #[default]
    Still,
    Orbiting,
    Shooting,
    /// Stays ahead of the pilot's ship, wherever that goes.
    Leading,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Demo {
    version: u32,
    /// A digest of the data as it was when the demo was flown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<String>,
    /// The era whose rules the ship was flown by.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        serialize_with = "as_text",
        deserialize_with = "era_named"
    )]
    era: Option<Era>,
    /// The length in steps. If the file gives none, the demo ends a second after its last control, or at a bout's time
    /// limit.
    #[serde(default)]
    pub ticks: u32,
    /// Where the ship ended when the demo was recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end: Option<DVec2>,
    /// The size of the scene in the window where it was flown, in logical pixels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub view: Option<UVec2>,
    pub scene: Scene,
    /// The camera's zoom, by the step at which it changes.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    camera: BTreeMap<Tick, f64>,
    /// The controls that are held, by the step at which they change.
    #[serde(default)]
    controls: BTreeMap<Tick, ControlsText>,
}

fn era_named<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Era>, D::Error> {
    String::deserialize(deserializer)?.parse().map(Some).map_err(serde::de::Error::custom)
}

impl Demo {
    /// The view of a demo that gives none, which is that of a new window.
    const USUAL_VIEW: UVec2 = UVec2::new(790, 636);

    pub fn new(scene: Scene, data: Option<String>) -> Self {
        Self { version: VERSION, scene, data, ..Self::default() }
    }

    /// A demo of the bout of `scene` that had this `outcome`. `cast` is the scene's crafts, as from [`Scene::cast`].
    pub fn of_bout<'a>(cast: impl IntoIterator<Item = &'a Blueprint>, scene: &Scene, outcome: &Outcome) -> Self {
        let mut demo = Self::new(Scene { seed: outcome.seed, ..scene.clone() }, None);
        demo.record_digest(cast);
        Self { ticks: outcome.ticks + Bout::AFTERMATH, ..demo }
    }

    /// A demo of `scene` with no controls yet, and with the digest of the data that `catalogue` now has.
    pub fn flown_in(catalogue: &Catalogue, scene: Scene) -> Self {
        let mut demo = Self::new(scene, None);
        demo.record_digest(&demo.scene.cast(catalogue));
        demo
    }

    /// Records the digest of `cast`, and the era of its first ship.
    pub fn record_digest<'a>(&mut self, cast: impl IntoIterator<Item = &'a Blueprint>) {
        let cast = Vec::from_iter(cast);
        self.era = cast.first().and_then(|player| player.as_ship()).map(|ship| ship.fitted.rules.era);
        self.data = (!cast.is_empty()).then(|| digest::of(&self.scene, cast));
        self.version = VERSION;
    }

    /// The demo's ship and the era that it was recorded under, if known. A hand-written demo that names no era gives
    /// `None`.
    pub fn ship_and_era(&self) -> Option<(String, Option<Era>)> {
        (self.era.is_some() || self.data.is_some()).then(|| (self.scene.ship.clone(), self.era))
    }

    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(&storage::read_text(path)?)
    }

    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let mut demo: Self = storage::parse_versioned(source, VERSION)?;
        demo.scene.bout.iter_mut().for_each(|bout| bout.own_pilot |= demo.version < 3);
        if demo.ticks == 0 && demo.scene.is_on_autopilot() {
            demo.ticks = Bout::TIME_LIMIT;
        } else if demo.ticks == 0 {
            demo.ticks = demo.controls.last_key_value().map_or(0, |(last, _)| last.0).saturating_add(STEPS_PER_SECOND);
        }
        let Some((key, message)) = demo.broken_limit() else { return Ok(demo) };
        let start = source.text.find(key).unwrap_or(0);
        Err(Diagnostic::new(Code::OutOfRange, &source.at(start..start + key.len()), message))
    }

    /// The first limit that the demo breaks, as the key to point at in its file and a message.
    fn broken_limit(&self) -> Option<(&'static str, String)> {
        let (scene, sides) = (&self.scene, self.scene.sides());
        let longest = limits::FLIGHT_SECONDS as u32 * STEPS_PER_SECOND;
        let is_sane = |number: f64| number.abs() <= limits::DEMO_NUMBER;
        Some(if sides.iter().flatten().any(|side| !(1..=limits::WING).contains(&side.len())) {
            ("bout", format!("each side of a bout has from 1 to {} ships", limits::WING))
        } else if scene.ship.trim().is_empty() {
            ("[scene]", "the scene needs a `ship`".to_owned())
        } else if self.ticks > longest {
            ("ticks", format!("a demo may last {longest} ticks at most"))
        } else if scene.fleet > limits::SCENE_SHIPS {
            ("fleet", format!("a fleet may have {} ships at most", limits::SCENE_SHIPS))
        } else if scene.targets.len() > limits::TARGETS {
            ("targets", format!("a scene may have {} targets at most", limits::TARGETS))
        } else if !scene.targets.iter().all(|target| is_sane(target.at.x) && is_sane(target.at.y)) {
            ("targets", "a target must be within a million pixels".to_owned())
        } else if scene.contestants().any(|entry| !is_sane(entry.fit.cargo) || entry.fit.cargo < 0.0) {
            ("cargo", "cargo must be from 0 to a million tonnes".to_owned())
        } else if self.view.is_some_and(|view| view.min_element() == 0 || view.max_element() > limits::VIEW_SIDE) {
            ("view", format!("each side of the view must be from 1 to {} pixels", limits::VIEW_SIDE))
        } else if !self.camera.values().all(|zoom| limits::ZOOM.contains(zoom)) {
            ("camera", format!("a zoom must be from {} to {}", limits::ZOOM.start(), limits::ZOOM.end()))
        } else {
            return None;
        })
    }

    /// Respells the demo's names as the catalogue has them, and fails on an unknown ship. An unknown outfit only leaves
    /// its slot empty, and a note about each one is returned.
    pub fn resolve(&mut self, catalogue: &Catalogue) -> Result<Vec<String>, FitError> {
        for target in &mut self.scene.targets {
            target.ship = catalogue.resolve_name(&target.ship)?;
        }
        let mut notes = Vec::new();
        for (ship, fit) in self.scene.contestants_mut() {
            *ship = catalogue.resolve_name(ship)?;
            for (slot, name) in fit.slots.iter_mut().filter(|(_, name)| !name.is_empty()) {
                match catalogue.resolve_outfit(name) {
                    Ok(proper) => *name = proper,
                    Err(why) => notes.push(format!("the demo's {slot} is empty, since {why}")),
                }
            }
        }
        Ok(notes)
    }

    /// Whether the files of `cast` differ from those that the demo was flown with. Before version 3 the digest was made
    /// another way and cannot be compared, so for such a demo only [`Self::miss`] shows a change.
    pub fn is_outdated_by(&self, cast: &[Blueprint]) -> bool {
        self.version >= 3 && self.data.as_ref().is_some_and(|flown| *flown != digest::of(&self.scene, cast))
    }

    /// Words for how far a finished replay, whose ship is at `end`, is from the recorded end. It is `None` within 1 px.
    pub fn miss(&self, end: DVec2) -> Option<String> {
        let gap = self.end?.distance(end);
        (gap >= 1.0).then(|| format!("it ends {gap:.0} px from where it did when it was flown"))
    }

    pub fn text(&self) -> String {
        toml::to_string(self).expect("every part of a demo has a form in TOML")
    }

    pub fn controls_at(&self, tick: u32) -> Controls {
        match self.controls.range(..=Tick(tick)).next_back() {
            Some((from, words)) if from.0 == tick => words.0,
            // A press lasts only for the step of its line, whereas the other controls stay held.
            Some((_, words)) => Controls { presses: 0, cooldown: false, ..words.0 },
            None => Controls::default(),
        }
    }

    /// The view that a `picture` of this size is framed by. A bout's camera holds every ship in a view of any shape, so
    /// that takes the picture's.
    pub fn view_for(&self, picture: UVec2) -> UVec2 {
        let view = self.view.unwrap_or(Self::USUAL_VIEW);
        if self.scene.bout.is_some() { view.with_x((view.y * picture.x).div_ceil(picture.y)) } else { view }
    }

    pub fn zoom_at(&self, tick: u32) -> Option<f64> {
        self.camera.range(..=Tick(tick)).next_back().map(|(_, zoom)| *zoom)
    }

    /// Adds one step to the end.
    pub fn push(&mut self, controls: Controls, zoom: Option<f64>) {
        if controls != self.controls_at(self.ticks) {
            self.controls.insert(Tick(self.ticks), ControlsText(controls));
        }
        if let Some(zoom) = zoom.filter(|_| zoom != self.zoom_at(self.ticks)) {
            self.camera.insert(Tick(self.ticks), zoom);
        }
        self.ticks += 1;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const WRITTEN: &str = r#"
version = 1
[scene]
ship = "Petrel"
fit.slots."weapon 1" = "Gun"
targets = [{ ship = "Auk", behaviour = "orbiting", at = [300, 0] }]
[camera]
0 = 1.5
[controls]
0 = "Thrust  left"
100 = "mount=2 aim=3,-4"
20 = ""
"#;

    fn parse(text: &str) -> Result<Demo, Diagnostic> {
        Demo::parse(&Source::new(Origin::default(), text.to_owned()))
    }

    #[test]
    fn a_version_1_demo_written_by_hand_opens_whole() {
        let demo = parse(WRITTEN).unwrap();
        assert_eq!(demo.controls_at(19), Controls { thrust: true, turn: 1.0, ..Controls::default() });
        assert_eq!(demo.controls_at(99), Controls::default());
        let aim = Some(DVec2::new(3.0, -4.0));
        assert_eq!(demo.controls_at(100), Controls { mount: Some(1), aim, ..Controls::default() });
        assert_eq!((demo.ticks, demo.zoom_at(5)), (160, Some(1.5)));
        assert_eq!(demo.scene.targets[0].behaviour, Behaviour::Orbiting);
        assert_eq!(demo.scene.fit, Fit::default().with(SlotId::weapon(0), "Gun"));
    }

    #[test]
    fn a_version_2_demo_opens_with_its_bout_and_a_bout_needs_an_opponent() {
        let text = include_str!("../../../tests/fixtures/demo-2.toml");
        let demo = parse(text).unwrap();
        let [ours, theirs] = demo.scene.sides().unwrap();
        assert_eq!([&ours[0], &ours[1], &theirs[0]].map(|entry| &*entry.ship), ["Petrel", "Petrel", "Skua"]);
        assert_eq!((demo.ticks, demo.scene.seed, demo.scene.is_on_autopilot()), (180 * 60, 7, true));
        assert_eq!(theirs[0].fit, Fit::default().with(SlotId::weapon(0), "Ember Cannon"));
        assert!(demo.scene.bout.as_ref().unwrap().own_pilot, "it was flown before any data's AI could");
        assert_eq!(parse(&demo.text()).unwrap(), demo);
        assert!(parse(text.split("opponents").next().unwrap()).unwrap_err().message.contains("from 1 to"));
    }

    #[test]
    fn a_version_3_demo_opens_whole() {
        let text = include_str!("../../../tests/fixtures/demo-3.toml");
        assert_eq!(parse(text).unwrap().text(), text);

        let demo = parse(include_str!("../../../tests/fixtures/demo-3-bout.toml")).unwrap();
        let bout = demo.scene.bout.as_ref().unwrap();
        let fit = &bout.opponents[0].fit;
        assert_eq!((bout.own_pilot, &fit.intrinsics[..]), (false, &["Trim Gyro".to_owned()][..]));
        assert_eq!(fit.fighters["Tern"], Fit::default().with(SlotId::weapon(0), "Ember Cannon"));
        assert_eq!(parse(&demo.text()).unwrap(), demo);
    }

    #[test]
    fn a_demo_is_replayed_by_the_era_that_it_was_flown_by_unless_another_is_chosen() {
        let fleet = |era, demo| Catalogue::read(Layers::built_in(), Choices { era, demo, ..Choices::default() });

        let text = Demo::flown_in(&fleet(Some(Era::V0_11), None), Scene::of("Petrel")).text();
        assert!(text.contains("era = \"0.11\""), "{text}");
        for (text, chosen, expected) in
            [(&*text, None, Era::V0_11), (&text, Some(Era::V0_8), Era::V0_8), (WRITTEN, None, Era::BUILT_IN)]
        {
            let catalogue = fleet(chosen, parse(text).unwrap().ship_and_era());
            assert_eq!(catalogue.rules_of(&catalogue.definitions.ships["Petrel"]).era, expected);
        }
    }

    #[test]
    fn each_mistake_is_refused_on_its_line() {
        for (old, new, line) in [
            ("Thrust", "thurst", 10),
            ("version = 1", "version = 4", 2),
            ("version = 1", "version = 1\nera = '0.99'", 3),
            ("20 =", "x =", 12),
            ("1.5", "nan", 7),
            ("version = 1", "version = 1\nview = [0, 480]", 3),
            ("orbiting", "x", 6),
        ] {
            assert_eq!(parse(&WRITTEN.replace(old, new)).unwrap_err().line(), line, "{new}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn what_is_flown_is_what_is_read_back(steps in prop::collection::vec(
            (any::<[bool; 5]>(), -1.0..=1.0, prop::option::of(0..9_usize), any::<u32>()), 1..20,
        )) {
            let mut demo = Demo::new(Scene::of("Ω \"1\""), None);
            for ([thrust, reverse, primary, secondary, afterburn], turn, mount, switches) in steps {
                let aim = mount.map(|_| DVec2::splat(turn * 1e3));
                let (target, presses, cooldown) = (mount.unwrap_or(0), switches.rotate_left(3), thrust && reverse);
                let held = Controls { thrust, reverse, turn, primary, secondary, afterburn, ..Controls::NONE };
                demo.push(Controls { mount, aim, target, switches, presses, cooldown, ..held }, Some(1.0));
            }
            prop_assert_eq!(parse(&demo.text()).unwrap(), demo);
        }
    }
}
