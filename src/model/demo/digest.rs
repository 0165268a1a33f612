//! A short name for the data that a flight rests on, by which a replay can tell that it may go differently.
//!
//! Line endings and encodings do not count, and nor do pictures that nothing collides with, trails or sounds.

use std::{collections::BTreeSet, hash::Hasher};

use encoding_rs::UTF_8;
use rustc_stable_hash::StableSipHasher128;

use crate::{
    base::{diagnostic::Location, limits},
    data::{
        art::Body,
        layers::Layers,
        naev::{DamageType, Outfit, Script},
        scripts::Library,
    },
    model::blueprint::{Blueprint, Design, Look, ShipDesign},
};

/// A digest of the first ship's own files, which is all that older demos hold, and then one of all the `cast`'s.
pub(super) fn of(cast: &[&Blueprint]) -> Option<String> {
    let each: BTreeSet<u64> = cast.iter().map(|craft| of_craft(craft)).collect();
    let mut all = Digest::new();
    each.into_iter().for_each(|one| all.hasher.write_u64(one));
    Some(format!("{:016x}-{:016x}", of_own_files(cast.first()?), all.finish()))
}

fn of_own_files(craft: &Blueprint) -> u64 {
    let places: Vec<&Location> = match &craft.design {
        Design::Ship(ship) => {
            let (hull, outfits) = (ship.hull(), ship.fitted.places().map(|(_, outfit)| &outfit.name.at));
            [&hull.name.at].into_iter().chain(hull.numbers.values().map(|number| &number.at)).chain(outfits).collect()
        }
        // Version 1 of the format counts a vehicle's file six times.
        Design::Vehicle(chassis) => vec![&chassis.appraisal.vehicle.at; 6],
    };
    let mut digest = Digest::new();
    places.into_iter().for_each(|at| digest.text(&at.source.text));
    digest.finish()
}

fn of_craft(craft: &Blueprint) -> u64 {
    let mut digest = Digest::new();
    digest.hasher.write_u64(of_own_files(craft));
    if let Some(ship) = craft.as_ship() {
        digest.ship(craft, ship);
    }
    digest.finish()
}

struct Digest {
    hasher: StableSipHasher128,
    /// The effects that are in it already, since two may name each other.
    effects: BTreeSet<String>,
}

impl Digest {
    fn new() -> Self {
        Self { hasher: StableSipHasher128::new(), effects: BTreeSet::new() }
    }

    fn finish(&self) -> u64 {
        Hasher::finish(&self.hasher)
    }

    fn text(&mut self, text: &str) {
        text.lines().for_each(|line| self.hasher.write(line.as_bytes()));
    }

    fn ship(&mut self, craft: &Blueprint, ShipDesign { fitted, splash, .. }: &ShipDesign) {
        let (libraries, definitions) = (&fitted.libraries, &fitted.libraries.whole.definitions);
        for ancestor in fitted.ship.ancestry(&definitions.ships).take(limits::INHERITANCE + 1) {
            self.text(&ancestor.name.at.source.text);
        }
        self.script(fitted.library(), fitted.ship.info.script.as_ref());
        fitted
            .places()
            .for_each(|(_, outfit)| self.script(libraries.of(outfit.name.at.origin()), outfit.script.as_ref()));
        for gun in craft.guns() {
            // A test weapon is in no slot, and ammunition has a file of its own.
            let names = [&gun.name].into_iter().chain(gun.weapon.ammo.as_deref());
            names.filter_map(|name| definitions.outfits.get(name)).for_each(|outfit| self.outfit(outfit));
            self.damage_type(gun.damage_type);
            gun.fighter.iter().for_each(|fighter| self.hasher.write_u64(of_craft(fighter)));
        }
        self.damage_type(*splash);
        let mut constants = Vec::from_iter(&fitted.library().definitions.constants);
        constants.sort_by_key(|(name, _)| name);
        for (name, value) in constants {
            self.text(name);
            self.hasher.write_u64(value.to_bits());
        }

        self.shape(&craft.look, &libraries.whole.files.layers);
    }

    /// What shots hit. A model also places the mounts.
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
                _ => self.hasher.write(&bytes),
            }
        }
    }

    fn outfit(&mut self, outfit: &Outfit) {
        self.text(&outfit.name.at.source.text);
    }

    fn damage_type(&mut self, DamageType { shield, armour, knockback, recoil, .. }: DamageType) {
        [shield, armour, knockback, recoil].into_iter().for_each(|factor| self.hasher.write_u64(factor.to_bits()));
    }

    /// A script, with the modules and the effects that it names.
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
        data::naev::SlotId,
        model::{
            combat::{Bout, Entry},
            demo::{Demo, Scene},
            fitting::Fit,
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
        let bout = Some(Bout { autopilot: true, wingmates: Vec::new(), opponents });
        let demo = Demo::flown_in(&catalogue, Scene { bout, ..Scene::of("Skua") });
        let plugin = &catalogue.layers.iter().next_back().unwrap().name;
        for (path, text) in FILES {
            let edited = catalogue.trying(plugin, [(path.into(), Some(format!("{text} ").as_bytes().into()))].into());
            assert_eq!(demo.is_outdated_by(&demo.scene.cast(&edited)), !path.contains("bystander"), "{path}");
        }
    }

    #[test]
    fn a_demo_with_only_its_own_ships_digest_is_not_outdated() {
        let fleet = testing::fleet();
        let mut demo = Demo::flown_in(&fleet, Scene::of("Skua"));
        demo.data.as_mut().unwrap().truncate(16);
        assert!(!demo.is_outdated_by(&demo.scene.cast(&fleet)));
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
