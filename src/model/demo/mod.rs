//! Demos: a scene and the controls by step, in a small TOML file that people can also write.

mod digest;
mod showcase;
mod words;

use std::{collections::BTreeMap, path::Path, sync::Arc};

use glam::DVec2;

use serde::{Deserialize, Serialize};

use crate::{
    base::{
        diagnostic::{Code, Diagnostic, Source},
        limits, storage,
    },
    data::{catalogue::Catalogue, naev::Era},
    model::{
        blueprint::{Aids, Blueprint},
        combat::{Bout, Entry, Outcome},
        fitting::Fit,
        flight::{Controls, STEPS_PER_SECOND},
    },
};
use words::{Tick, Words};

/// Version 2 adds bouts. A demo that has none is still written as version 1.
const VERSION: u32 = 2;

/// All that decides how a flight goes, but for the data and the controls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Scene {
    pub ship: String,
    pub seed: u32,
    pub test_weapons: bool,
    pub nebula: bool,
    /// Copies of the ship that drill around it.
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

    /// The ships of each side of its bout. The scene's own is the first.
    pub fn sides(&self) -> Option<[Vec<Entry>; 2]> {
        let (bout, own) = (self.bout.as_ref()?, Entry { ship: self.ship.clone(), fit: self.fit.clone() });
        Some([[own].into_iter().chain(bout.wingmates.clone()).collect(), bout.opponents.clone()])
    }

    /// Its own ship, and then each other kind of ship that flies in it. One that `catalogue` lacks is left out.
    pub fn cast(&self, catalogue: &Catalogue) -> Vec<Blueprint> {
        let own = Entry { ship: self.ship.clone(), fit: self.fit.clone() };
        let contestants = [own].into_iter().chain(self.sides().into_iter().flatten().flatten());
        let targets =
            self.targets.iter().map(|target| (Entry { ship: target.ship.clone(), fit: Fit::default() }, Aids::ALL));
        let mut roles = Vec::new();
        for role in contestants.map(|entry| (entry, self.aids())).chain(targets) {
            if !roles.contains(&role) {
                roles.push(role);
            }
        }
        roles.iter().filter_map(|(entry, aids)| Blueprint::named(catalogue, &entry.ship, &entry.fit, *aids)).collect()
    }

    /// What is lent to its own ship, and to those of its bout.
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Target {
    pub ship: String,
    #[serde(default)]
    pub behaviour: Behaviour,
    /// In pixels, from where the pilot's ship is when the target appears.
    pub at: DVec2,
    /// The step at which it appears.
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
    #[serde(default, skip_serializing_if = "Option::is_none", with = "era_by_name")]
    era: Option<Era>,
    /// Its length in steps. Without one, it ends a second after the last control, or when a bout's time is up.
    #[serde(default)]
    pub ticks: u32,
    /// Where the ship was at the end, when it was flown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end: Option<DVec2>,
    pub scene: Scene,
    /// From each step on, the zoom.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    camera: BTreeMap<Tick, f64>,
    /// From each step on, what is held.
    #[serde(default)]
    controls: BTreeMap<Tick, Words>,
}

mod era_by_name {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use super::Era;

    pub fn serialize<S: Serializer>(era: &Option<Era>, serializer: S) -> Result<S::Ok, S::Error> {
        era.map(|era| era.to_string()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Era>, D::Error> {
        String::deserialize(deserializer)?.parse().map(Some).map_err(Error::custom)
    }
}

impl Demo {
    pub fn new(scene: Scene, data: Option<String>) -> Self {
        Self { version: if scene.bout.is_some() { 2 } else { 1 }, scene, data, ..Self::default() }
    }

    /// The bout of `scene` that had this `outcome`. The `cast` is as [`Scene::cast`] gives it.
    pub fn of_bout<'a>(cast: impl IntoIterator<Item = &'a Blueprint>, scene: &Scene, outcome: &Outcome) -> Self {
        let mut demo = Self::new(Scene { seed: outcome.seed, ..scene.clone() }, None);
        demo.note_data(cast);
        Self { ticks: outcome.ticks + Bout::AFTERMATH, ..demo }
    }

    /// An empty demo of `scene` as `catalogue` now has it.
    pub fn flown_in(catalogue: &Catalogue, scene: Scene) -> Self {
        let mut demo = Self::new(scene, None);
        demo.note_data(&demo.scene.cast(catalogue));
        demo
    }

    /// Records the files and the era that its `cast` flies by.
    pub fn note_data<'a>(&mut self, cast: impl IntoIterator<Item = &'a Blueprint>) {
        let cast = Vec::from_iter(cast);
        self.era = cast.first().and_then(|player| player.as_ship()).map(|ship| ship.fitted.rules.era);
        self.data = digest::of(&cast);
    }

    /// Its ship, and the era that it was flown by if it says. A demo that was typed, and names no era, has neither.
    pub fn ship_and_era(&self) -> Option<(String, Option<Era>)> {
        (self.era.is_some() || self.data.is_some()).then(|| (self.scene.ship.clone(), self.era))
    }

    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(&storage::read_text(path)?)
    }

    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let mut demo: Self = storage::parse_versioned(source, VERSION)?;
        if demo.ticks == 0 && demo.scene.is_on_autopilot() {
            demo.ticks = Bout::TIME_LIMIT;
        } else if demo.ticks == 0 {
            demo.ticks = demo.controls.last_key_value().map_or(0, |(last, _)| last.0).saturating_add(STEPS_PER_SECOND);
        }
        let scene = &demo.scene;
        let longest = limits::FLIGHT_SECONDS as u32 * STEPS_PER_SECOND;
        let is_sane = |number: f64| number.abs() <= limits::DEMO_NUMBER;
        let sides = scene.sides();
        let cargoes: Vec<f64> = sides.iter().flatten().flatten().map(|entry| entry.fit.cargo).collect();
        let faults = [
            (
                sides.iter().flatten().any(|side| !(1..=limits::WING).contains(&side.len())),
                "bout",
                format!("each side of a bout has from 1 to {} ships", limits::WING),
            ),
            (scene.ship.trim().is_empty(), "[scene]", "the scene needs a `ship`".to_owned()),
            (demo.ticks > longest, "ticks", format!("a demo may last {longest} ticks at most")),
            (
                scene.fleet > limits::SCENE_SHIPS,
                "fleet",
                format!("a fleet may have {} ships at most", limits::SCENE_SHIPS),
            ),
            (
                scene.targets.len() > limits::TARGETS,
                "targets",
                format!("a scene may have {} targets at most", limits::TARGETS),
            ),
            (
                !scene.targets.iter().all(|target| is_sane(target.at.x) && is_sane(target.at.y)),
                "targets",
                "a target must be within a million pixels".to_owned(),
            ),
            (
                cargoes.into_iter().chain([scene.fit.cargo]).any(|cargo| !is_sane(cargo) || cargo < 0.0),
                "cargo",
                "cargo must be from 0 to a million tonnes".to_owned(),
            ),
            (
                !demo.camera.values().all(|zoom| limits::ZOOM.contains(zoom)),
                "camera",
                format!("a zoom must be from {} to {}", limits::ZOOM.start(), limits::ZOOM.end()),
            ),
        ];
        match faults.into_iter().find(|(is_broken, ..)| *is_broken) {
            Some((_, key, message)) => {
                let start = source.text.find(key).unwrap_or(0);
                Err(Diagnostic::new(Code::OutOfRange, &source.at(start..start + key.len()), message))
            }
            None => Ok(demo),
        }
    }

    /// Puts its names as the catalogue spells them, or says which ship it lacks.
    /// An outfit that it lacks is left out of the flight, as it was when the demo was flown, and comes back as a note.
    pub fn resolve(&mut self, catalogue: &Catalogue) -> Result<Vec<String>, String> {
        let Scene { ship, targets, fit, bout, .. } = &mut self.scene;
        for target in targets {
            target.ship = catalogue.resolve_name(&target.ship)?;
        }
        let others = bout.iter_mut().flat_map(|bout| bout.wingmates.iter_mut().chain(&mut bout.opponents));
        let mut notes = Vec::new();
        for (ship, fit) in others.map(|Entry { ship, fit }| (ship, fit)).chain([(ship, fit)]) {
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

    /// Whether the files of its `cast` differ from those that it was flown with.
    pub fn is_outdated_by(&self, cast: &[Blueprint]) -> bool {
        // An older demo has only the first part of the digest.
        let now = || digest::of(&Vec::from_iter(cast)).unwrap_or_default();
        self.data.as_ref().is_some_and(|flown| !now().starts_with(flown))
    }

    /// How a replay that has run its course with its ship at `end` went astray, if it did.
    pub fn miss(&self, end: DVec2) -> Option<String> {
        let gap = self.end?.distance(end);
        (gap >= 1.0).then(|| format!("it ends {gap:.0} px from where it did when it was flown"))
    }

    /// As it is written in its file.
    pub fn text(&self) -> String {
        toml::to_string(self).expect("every part of a demo has a form in TOML")
    }

    pub fn controls_at(&self, tick: u32) -> Controls {
        match self.controls.range(..=Tick(tick)).next_back() {
            Some((from, words)) if from.0 == tick => words.0,
            // What is pressed, unlike what is held, is for one step.
            Some((_, words)) => Controls { presses: 0, cooldown: false, ..words.0 },
            None => Controls::default(),
        }
    }

    pub fn zoom_at(&self, tick: u32) -> Option<f64> {
        self.camera.range(..=Tick(tick)).next_back().map(|(_, zoom)| *zoom)
    }

    /// Adds one step to the end.
    pub fn push(&mut self, controls: Controls, zoom: Option<f64>) {
        if controls != self.controls_at(self.ticks) {
            self.controls.insert(Tick(self.ticks), Words(controls));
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
    use crate::{
        base::diagnostic::Origin,
        data::{catalogue::Choices, layers::Layers, naev::SlotId},
    };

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
        assert_eq!(
            demo.controls_at(100),
            Controls { mount: Some(1), aim: Some(DVec2::new(3.0, -4.0)), ..Controls::default() }
        );
        assert_eq!(
            (demo.ticks, demo.zoom_at(5), demo.scene.targets[0].behaviour),
            (160, Some(1.5), Behaviour::Orbiting)
        );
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
        assert_eq!(parse(&toml::to_string(&demo).unwrap()).unwrap(), demo);
        assert!(parse(text.split("opponents").next().unwrap()).unwrap_err().message.contains("from 1 to"));
    }

    #[test]
    fn a_demo_is_replayed_by_the_era_that_it_was_flown_by_unless_another_is_chosen() {
        let fleet = |era, demo| Catalogue::read(Layers::built_in(), Choices { era, demo, ..Choices::default() });

        let text = toml::to_string(&Demo::flown_in(&fleet(Some(Era::V0_11), None), Scene::of("Petrel"))).unwrap();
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
            ("version = 1", "version = 3", 2),
            ("version = 1", "version = 1\nera = '0.99'", 3),
            ("20 =", "x =", 12),
            ("1.5", "nan", 7),
            ("orbiting", "x", 6),
        ] {
            assert_eq!(parse(&WRITTEN.replace(old, new)).unwrap_err().line(), line, "{new}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn what_is_flown_is_what_is_read_back(steps in prop::collection::vec((any::<[bool; 5]>(), -1.0..=1.0, prop::option::of(0..9_usize), any::<u32>()), 1..20)) {
            let mut demo = Demo::new(Scene::of("Ω \"1\""), None);
            for ([thrust, reverse, primary, secondary, afterburn], turn, mount, switches) in steps {
                let aim = mount.map(|_| DVec2::splat(turn * 1e3));
                demo.push(Controls { thrust, reverse, turn, primary, secondary, afterburn, mount, aim, target: mount.unwrap_or(0), switches, presses: switches.rotate_left(3), cooldown: thrust && reverse, ..Controls::NONE }, Some(1.0));
            }
            prop_assert_eq!(parse(&toml::to_string(&demo).unwrap()).unwrap(), demo);
        }
    }
}
