//! The fuzzer: real files are damaged at random, and each reader must accept or refuse them without a panic.
//! `docs/limits.md` shows how to run it for longer.

use std::sync::LazyLock;

use proptest::{prelude::*, sample::Index};
use regex::bytes::Regex;

#[cfg(feature = "engine")]
use crate::model::demo::Demo;
use crate::{
    data::{
        art::{Model, model_silhouette},
        prelude::*,
    },
    model::{
        blueprint::{Aids, Blueprint},
        fitting::Fit,
    },
    testing,
    tools::check::check_where,
};

static FLEET: LazyLock<Catalogue> = LazyLock::new(testing::fleet);
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"-?[\w.]+").unwrap());

/// Texts that parsers often mishandle. The first 19 are whole values, which can stand in for a word.
#[rustfmt::skip]
const TRICKY_TEXTS: &[&str] = &[
    "", "0", "1", "2", "-1", "0.5", "99", "65536", "4294967296", "18446744073709551615", "1e12", "1e39", "1e-40",
    "1e999", "NaN", "nan", "inf", "null", "true", "<", ">", "/>", "</", "&", "&#0;", "&#x110000;", "<!--", "-->",
    "<![CDATA[", "]]>", "\"", "'", "=", ":", ",", "{", "}", "[", "]", "--[[", "\r", "\n", "\u{feff}", "Ω", "\0", "../",
];

const CORE: &str = "<outfit name='Breeze Drive'><general><slot prop='engines'>structure</slot></general>
<specific type='modification'><lua_inline>require('outfits.lib.multicore').init({ -- Ω
{'mass', 6, 14}, {\"speed\", 2.5e2,}, {'accel', 100, -3}, --[[ {'turn', 1}, ]] {'engine_limit', true},
})</lua_inline></specific></outfit>";

#[cfg(feature = "engine")]
const DEMO: &str = "version = 1\nticks = 90\nend = [1.5, 2]\n[scene]\nship = 'Petrel'\nseed = 3\nfleet = 2
fit = { cargo = 1, slots = { 'weapon 1' = 'Pulse Cannon' } }
targets = [{ ship = 'Tern', behaviour = 'orbiting', at = [300, 0], tick = 5 }]\n[camera]\n0 = 1.5
[controls]\n0 = 'thrust left turn=0.5 mount=2 aim=3,-4 target=1 switch=2'\n60 = ''";

#[derive(Clone, Debug)]
enum Damage {
    Word(Index, &'static str),
    Swap(Index, Index),
    Insert(Index, &'static str),
    Byte(Index, u8),
    Cut(Index, usize),
}

fn damage() -> impl Strategy<Value = Vec<Damage>> {
    let place = any::<Index>;
    let tricky = || prop::sample::select(TRICKY_TEXTS);
    let one = prop_oneof![
        8 => (place(), prop::sample::select(&TRICKY_TEXTS[..19])).prop_map(|(at, text)| Damage::Word(at, text)),
        3 => (place(), place()).prop_map(|(at, from)| Damage::Swap(at, from)),
        1 => (place(), tricky()).prop_map(|(at, text)| Damage::Insert(at, text)),
        1 => (place(), any::<u8>()).prop_map(|(at, byte)| Damage::Byte(at, byte)),
        1 => (place(), 1..200_usize).prop_map(|(at, length)| Damage::Cut(at, length)),
    ];
    prop::collection::vec(one, 1..4)
}

fn damaged(clean: &[u8], damage: &[Damage]) -> Vec<u8> {
    damage.iter().fold(clean.to_vec(), |mut bytes, one| {
        let words: Vec<_> = WORD.find_iter(&bytes).map(|word| word.range()).chain(std::iter::once(0..0)).collect();
        let from =
            |at: &Index, length: usize| at.index(bytes.len() + 1)..bytes.len().min(at.index(bytes.len() + 1) + length);
        let (span, new) = match one {
            Damage::Word(at, text) => (at.get(&words).clone(), text.as_bytes().to_vec()),
            Damage::Swap(at, other) => (at.get(&words).clone(), bytes[other.get(&words).clone()].to_vec()),
            Damage::Insert(at, text) => (from(at, 0), text.as_bytes().to_vec()),
            Damage::Byte(at, byte) => (from(at, 1), vec![*byte]),
            Damage::Cut(at, length) => (from(at, *length), Vec::new()),
        };
        bytes.splice(span, new);
        bytes
    })
}

fn fleet_file(path: &str) -> (Origin, Vec<u8>) {
    FLEET.layers.read(path, limits::BINARY_BYTES).unwrap()
}

/// Checks that a finding renders, and that its line exists in its file.
fn assert_placed(finding: &Diagnostic) {
    assert!(finding.render().contains(finding.code.name()));
    assert!(finding.line() <= finding.at.source.text.split(['\r', '\n']).count(), "{finding}");
}

/// Reads `bytes` in place of a file of the fleet, and builds whatever it may have changed.
fn read_and_build(origin: Origin, bytes: &[u8]) {
    let path = origin.path.clone();

    let file = match DataFile::parse(origin, bytes) {
        Ok(file) => Arc::new(file),
        Err(problem) => return assert_placed(&problem),
    };
    let own = file.ship().map(|ship| &ship.name).or(file.dirtside.vehicles.first().map(|vehicle| &vehicle.name));
    let name = own.map_or("Petrel", |name| name.as_str());
    let catalogue = FLEET.trying("built-in", [(path.clone(), Some(bytes.into()))].into());
    check_where(&catalogue, |origin| origin.path == path, |_| {}).iter().for_each(assert_placed);
    if let Some(blueprint) = Blueprint::named(&catalogue, name, &Fit::default(), Aids::ALL) {
        assert!(blueprint.measures().iter().all(|measure| measure.value.is_finite()), "{:?}", blueprint.measures());
    }
}

proptest! {
    #![proptest_config(testing::seeded(300))]

    #[test]
    fn xml(path in prop::sample::select(Vec::from_iter(DataFile::paths_in(&FLEET.layers))), damage in damage()) {
        let (origin, clean) = fleet_file(path);
        read_and_build(origin, &damaged(&clean, &damage));
    }

    #[test]
    fn core_rows(damage in damage()) {
        read_and_build(fleet_file("outfits/shakedown/breeze_drive.xml").0, &damaged(CORE.as_bytes(), &damage));
    }

    #[test]
    fn gltf(damage in damage()) {
        let (origin, clean) = fleet_file("gfx/ship3d/Skua/skua.gltf");
        match Model::parse(&FLEET.layers, origin, &damaged(&clean, &damage), crate::Era::V0_12) {
            Ok(model) => {
                prop_assert!(model.hull.iter().flat_map(|part| &part.positions).all(|place| place.length() < 1.001));
                model_silhouette(&model.hull, 8.0, 4);
            }
            Err(problem) => assert_placed(&problem),
        }
    }

    #[test]
    fn shaders(damage in damage()) {
        let (origin, clean) = fleet_file("shaders/shakedown/flame.frag");
        let catalogue = FLEET.trying("built-in", [(origin.path.clone(), Some(damaged(&clean, &damage).into()))].into());
        for finding in check_where(&catalogue, |other| other.path == origin.path, |_| {}) {
            assert_placed(&finding);
            prop_assert!(!finding.message.contains("gave up"), "{finding}");
        }
    }

    #[test]
    fn images(damage in damage()) {
        let (origin, clean) = fleet_file("gfx/outfit/space/shakedown/pulse.webp");
        picture::decode(&origin, &damaged(&clean, &damage)).err().iter().for_each(assert_placed);
    }

    #[test]
    #[cfg(feature = "engine")]
    fn demos(damage in damage()) {
        let text = String::from_utf8_lossy(&damaged(DEMO.as_bytes(), &damage)).into_owned();
        match Demo::parse(&Source::new(Origin::default(), text)) {
            Ok(demo) => prop_assert!(demo.controls_at(demo.ticks / 2).turn.abs() <= 1.0),
            Err(problem) => assert_placed(&problem),
        }
    }
}

#[test]
fn the_undamaged_samples_are_valid() {
    #[cfg(feature = "engine")]
    Demo::parse(&Source::new(Origin::default(), DEMO.to_owned())).unwrap();
    let core = DataFile::parse(fleet_file("outfits/shakedown/breeze_drive.xml").0, CORE.as_bytes()).unwrap();
    assert!(core.findings.is_empty(), "{:?}", core.findings);
}
