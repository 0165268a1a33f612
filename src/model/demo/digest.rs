//! A hash of the data that a flight depends on, so that a replay can warn when that data has changed.
//!
//! Line endings, encodings, trails, sounds and pictures that nothing collides with do not affect the hash.

use encoding_rs::UTF_8;

use crate::{
    data::{
        art::Body,
        naev::{DamageType, Script},
        prelude::*,
        scripts::Library,
    },
    model::{
        blueprint::{Blueprint, Design, Look, ShipDesign},
        demo::Scene,
        fitting::Fitted,
        script::Mind,
    },
};

/// The digest of all of `cast` in `scene`, as 32 hexadecimal digits. The order of the crafts and any repeats do not
/// count.
pub(super) fn of<'a>(scene: &Scene, cast: impl IntoIterator<Item = &'a Blueprint>) -> String {
    let (cast, has_ai) = (Vec::from_iter(cast), scene.bout.as_ref().is_some_and(|bout| !bout.own_pilot));
    let ai = cast.iter().filter(|_| has_ai).find_map(|craft| of_ai(&craft.as_ship()?.fitted));
    let each: BTreeSet<_> = cast.into_iter().map(of_craft).chain(ai).collect();
    blake3::hash(Vec::from_iter(each).as_flattened()).to_hex()[..32].to_owned()
}

fn of_craft(craft: &Blueprint) -> [u8; blake3::OUT_LEN] {
    let mut digest = Digest::default();
    match &craft.design {
        Design::Ship(ship) => digest.ship(craft, ship),
        Design::Vehicle(chassis) => digest.text(&chassis.appraisal.vehicle.at.source.text),
    }
    digest.hasher.finalize().into()
}

/// The digest of every script in `ai/`, if those would fly `ship`.
fn of_ai(ship: &Fitted) -> Option<[u8; blake3::OUT_LEN]> {
    Mind::duellist().script_for(ship)?;
    let (files, mut digest) = (&ship.library().files, Digest::default());
    let scripts = files.layers.list("ai/").into_iter().filter(|path| path.ends_with(".lua"));
    scripts.filter_map(|path| files.file(path)?.ok()).for_each(|code| digest.text(&code));
    Some(digest.hasher.finalize().into())
}

#[derive(Default)]
struct Digest {
    hasher: blake3::Hasher,
    /// The effects that have been hashed. Two effects may name each other.
    effects: BTreeSet<String>,
}

impl Digest {
    fn bytes(&mut self, bytes: &[u8]) {
        self.hasher.update(bytes);
    }

    fn text(&mut self, text: &str) {
        text.lines().for_each(|line| self.bytes(line.as_bytes()));
    }

    fn ship(&mut self, craft: &Blueprint, ShipDesign { fitted, splash, .. }: &ShipDesign) {
        let (libraries, definitions) = (&fitted.libraries, &fitted.libraries.whole.definitions);
        for ancestor in fitted.ship.ancestry(&definitions.ships).take(limits::INHERITANCE + 1) {
            self.text(&ancestor.name.at.source.text);
        }
        self.script(fitted.library(), fitted.ship.info.script.as_ref());
        for (_, outfit) in fitted.places() {
            self.text(&outfit.name.at.source.text);
            self.script(libraries.of(outfit.name.at.origin()), outfit.script.as_ref());
        }
        for gun in craft.guns() {
            // The loop above misses test weapons, which are in no slot, and ammunition, which has a file of its own.
            let names = [&gun.name].into_iter().chain(gun.weapon.ammo.as_deref());
            names
                .filter_map(|name| definitions.outfits.get(name))
                .for_each(|outfit| self.text(&outfit.name.at.source.text));
            self.damage_type(gun.damage_type);
            gun.fighter.iter().for_each(|fighter| self.bytes(&of_craft(fighter)));
        }
        self.damage_type(*splash);
        let mut constants = Vec::from_iter(&fitted.library().definitions.constants);
        constants.sort_by_key(|(name, _)| name);
        for (name, value) in constants {
            self.text(name);
            self.bytes(&value.to_le_bytes());
        }

        self.shape(&craft.look, &libraries.whole.files.layers);
    }

    /// Hashes the files that give a ship its collision shape. A model also places the ship's mounts.
    fn shape(&mut self, look: &Look, layers: &Layers) {
        let body = match &look.body {
            Body::Sheet { plain, .. } if look.polygon.is_none() => Some(plain),
            Body::Model(path) => Some(path),
            _ => None,
        };
        let buffers = look.model.iter().flat_map(|model| &model.files).filter(|path| path.ends_with(".bin"));
        for path in look.polygon.iter().chain(body).chain(buffers) {
            let bytes = layers.read(path, limits::BINARY_BYTES).map(|(_, bytes)| bytes).unwrap_or_default();
            match path.rsplit('.').next() {
                Some("xml" | "gltf") => self.text(&UTF_8.decode(&bytes).0),
                _ => self.bytes(&bytes),
            }
        }
    }

    fn damage_type(&mut self, DamageType { shield, armour, knockback, recoil, .. }: DamageType) {
        [shield, armour, knockback, recoil].into_iter().for_each(|factor| self.bytes(&factor.to_le_bytes()));
    }

    /// Hashes a script, the modules that it requires, and the effects that it names.
    fn script(&mut self, library: &Library, script: Option<&Script>) {
        let codes = script.map(|script| library.files.with_modules(script)).unwrap_or_default();
        codes.iter().for_each(|code| self.text(code));
        for effect in library.definitions.effects_named_in(&codes) {
            if self.effects.insert(effect.name.value.clone()) {
                self.text(&effect.name.at.source.text);
                self.script(library, effect.script.as_ref());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{
        model::{
            combat::{Bout, Entry},
            demo::{Demo, Scene},
            prelude::*,
        },
        testing,
    };

    const BAY: &str = "<outfit name='Bay'><specific type='fighter bay'><ship>Wren</ship></specific></outfit>";
    const WREN: &str = "<ship name='Wren' inherits='Tern'><lua>wren.lua</lua></ship>";
    const FILES: [(&str, &str); 7] = [
        ("ships/foe.xml", "<ship name='Foe' inherits='Petrel'/>"),
        ("outfits/bay.xml", BAY),
        ("ships/wren.xml", WREN),
        ("ships/lua/wren.lua", "local tuning = require 'ships.lua.tuning'"),
        ("ships/lua/tuning.lua", "return { effect = 'Haste' }"),
        ("effects/haste.xml", "<effect name='Haste'/>"),
        ("ships/bystander.xml", "<ship name='Bystander' inherits='Tern'/>"),
    ];

    #[test]
    fn a_demo_is_outdated_by_any_file_that_its_flight_rests_on_and_by_no_other() {
        let (_folder, catalogue) = testing::plugin(&FILES);
        let opponents = vec![Entry { ship: "Foe".to_owned(), fit: Fit::default().with(SlotId::weapon(0), "Bay") }];
        let bout = Some(Bout { autopilot: true, opponents, ..Bout::default() });
        let demo = Demo::flown_in(&catalogue, Scene { bout, ..Scene::of("Skua") });
        let plugin = &catalogue.layers.iter().next_back().unwrap().name;
        for (path, text) in FILES {
            let edited = catalogue.trying(plugin, [(path.into(), Some(format!("{text} ").as_bytes().into()))].into());
            assert_eq!(demo.is_outdated_by(&demo.scene.cast(&edited)), !path.contains("bystander"), "{path}");
        }
    }

    #[test]
    fn the_datas_ai_counts_only_in_a_bout_that_it_flies() {
        let files =
            [("VERSION", "0.8.2"), ("ships/a.xml", "<ship name='A'/>"), ("ai/noidle.lua", ""), ("ai/b.lua", "")];
        let (_folder, catalogue) = testing::plugin(&files);
        let plugin = &catalogue.layers.iter().next_back().unwrap().name;
        let edited = catalogue.trying(plugin, [("ai/b.lua".into(), Some(b"x = 1"[..].into()))].into());
        for (own_pilot, is_outdated) in [(None, false), (Some(true), false), (Some(false), true)] {
            let bout = own_pilot.map(|own_pilot| Bout { own_pilot, ..Bout::default() });
            let demo = Demo::flown_in(&catalogue, Scene { bout, ..Scene::of("A") });
            assert_eq!(demo.is_outdated_by(&demo.scene.cast(&edited)), is_outdated, "{own_pilot:?}");
        }
    }

    #[test]
    fn a_stored_digest_is_compared_only_from_version_3() {
        let fleet = testing::fleet();
        let (version_1, version_3) =
            (include_str!("../../../tests/fixtures/demo-1.toml"), include_str!("../../../tests/fixtures/demo-3.toml"));
        // The digest in the last is all zeros, which is that of no data.
        for (text, is_outdated) in
            [(version_1, false), (&version_3.replace("version = 3", "version = 2"), false), (version_3, true)]
        {
            let demo = Demo::parse(&Source::new(Default::default(), text.to_owned())).unwrap();
            assert_eq!(demo.is_outdated_by(&demo.scene.cast(&fleet)), is_outdated, "{text}");
        }
    }

    #[test]
    fn a_models_shape_counts_and_its_line_endings_do_not() {
        let (_folder, catalogue) = testing::plugin(&FILES);
        let demo = Demo::flown_in(&catalogue, Scene::of("Skua"));
        let is_outdated = |file: &str, edit: fn(Vec<u8>) -> Vec<u8>| {
            let path = format!("gfx/ship3d/Skua/{file}");
            let bytes = edit(catalogue.layers.read(&path, u64::MAX >> 1).unwrap().1);
            let plugin = &catalogue.layers.iter().next_back().unwrap().name;
            demo.is_outdated_by(&demo.scene.cast(&catalogue.trying(plugin, [(path, Some(bytes.into()))].into())))
        };
        assert!(is_outdated("skua.bin", |bytes| [&[!bytes[0]], &bytes[1..]].concat()));
        assert!(!is_outdated("skua.gltf", |bytes| String::from_utf8(bytes).unwrap().replace('\n', "\r\n").into()));
    }
}
