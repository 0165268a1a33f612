//! Tests of starters, and of the copies that make a script the user's own.

use std::fs;

use regex::Regex;
use serde_json::Value;
use tempfile::TempDir;

use super::*;
use crate::{
    engine::sim::TestFlight,
    model::{fitting::State, flight::STEP},
    testing,
    tools::{
        change::Undo,
        edit::{new_outfit, new_ship},
    },
};

const PART: &str = "outfits/part.xml";
const PROBE: &str = "ships/probe.xml";
const PASSIVE: &str = "<specific type='modification'><speed>30</speed></specific>";
const SWITCHED: &str = "<specific type='modification'><speed>30</speed><active cooldown='2'>1</active></specific>";
const GUN: &str = "<specific type='bolt'><delay>1</delay><speed>900</speed><range>900</range>\
                   <damage><physical>10</physical></damage></specific>";

/// The Probe, which has a speed of 100 and is sold with an outfit of this `<specific>`.
fn probe(era: Era, specific: &str) -> (TempDir, Catalogue) {
    let kind = if specific == GUN { "weapon" } else { "utility" };
    let ship = format!(
        "<ship name='Probe'><characteristics><mass>100</mass></characteristics><movement><speed>100</speed></movement>\
         <health><armour>50</armour><shield>50</shield><energy>50</energy></health>\
         <stats><engine_limit>900</engine_limit></stats><slots><{kind} size='small'>Part</{kind}></slots></ship>"
    );
    let general = format!("<general><slot>{kind}</slot><size>small</size><mass>5</mass></general>");
    testing::plugin_in(era, &[(PROBE, &ship), (PART, &format!("<outfit name='Part'>{general}{specific}</outfit>"))])
}

fn plan(catalogue: &Catalogue, path: &str, plugin: &Path) -> Result<OwnScript, ScriptError> {
    ScriptOwner::at(catalogue, path).unwrap().own_script(catalogue, plugin)
}

/// Writes `change`, and reads the data again.
fn after(catalogue: &Catalogue, change: &Change) -> Catalogue {
    let mut layers = catalogue.layers.clone();
    change.write(&mut layers).unwrap();
    catalogue.following(layers)
}

fn paths(change: &Change) -> BTreeSet<&str> {
    change.files().iter().map(|file| file.path.as_str()).filter(|path| !path.starts_with("plugin.")).collect()
}

fn findings(catalogue: &Catalogue) -> BTreeSet<String> {
    catalogue.check().into_iter().map(|finding| finding.message).collect()
}

fn figures(catalogue: &Catalogue, ship: &str, fit: &Fit) -> Value {
    serde_json::to_value(Fitted::of(catalogue, &catalogue.definitions.ships[ship], fit).figures()).unwrap()
}

fn script_text(catalogue: &Catalogue, path: &str) -> String {
    let script = ScriptOwner::at(catalogue, path).unwrap().script().unwrap();
    catalogue.libraries.whole.files.of(script).unwrap().unwrap().value
}

/// The Probe's speed and its outfit's state after each of the `phases`, which are seconds and whether they start with a
/// press of the switch.
fn flown(catalogue: &Catalogue, phases: &[(f64, bool)]) -> Vec<(f64, State)> {
    let ship = Arc::new(Blueprint::named(catalogue, "Probe", &Fit::default(), Aids::NONE).unwrap());
    let mut flight = TestFlight::watching_scripts(&ship, 0.0, STEP.as_secs_f64());
    let fly = |&(seconds, presses): &(f64, bool)| {
        for step in 0..(seconds / STEP.as_secs_f64()) as u32 {
            flight.step(Controls { presses: u32::from(presses && step == 0), primary: true, ..Controls::NONE });
        }
        assert!(flight.script_findings().is_empty(), "{:?}", flight.script_findings());
        let fitted = &flight.ship().unwrap().current;
        (fitted.figures()[Figure::Speed], fitted.tuning.state(Place::Slot(fitted.slots[0].id())))
    };
    phases.iter().map(fly).collect()
}

#[test]
fn a_starter_is_offered_only_where_the_era_would_run_it() {
    let offers = |era, specific, path| {
        let (_folder, catalogue) = probe(era, specific);
        ScriptOwner::at(&catalogue, path).unwrap().place(&catalogue).is_some()
    };
    assert!(!offers(Era::V0_8, PASSIVE, PART) && offers(Era::V0_9, PASSIVE, PART));
    assert!(!offers(Era::V0_9, GUN, PART) && offers(Era::V0_10, GUN, PART));
    assert!(!offers(Era::V0_9, GUN, PROBE) && offers(Era::V0_13, GUN, PROBE));
    assert!(!offers(Era::V0_13, "<specific type='map'/>", PART) && !offers(Era::V0_13, "<specific type='x'/>", PART));
}

#[test]
fn in_each_era_a_starter_changes_no_figure_and_neither_it_nor_its_examples_get_a_finding() {
    let example = Regex::new(r"(?m)^( +)--(\S)").unwrap();
    let mut count = 0;
    for era in Era::ALL {
        for (specific, path) in [(PASSIVE, PART), (SWITCHED, PART), (GUN, PART), (GUN, PROBE)] {
            let (folder, before) = probe(era, specific);
            let Ok(script) = plan(&before, path, folder.path()) else { continue };
            let (started, known) = (after(&before, &script.change), findings(&before));
            let stock = |catalogue: &Catalogue| figures(catalogue, "Probe", &Fit::default());
            assert_eq!((stock(&started), findings(&started)), (stock(&before), known.clone()), "{era} {specific}");

            let mut tried = Change::new("Try");
            let text = example.replace_all(&script_text(&started, path), "$1$2").into_owned();
            assert_ne!(text, script_text(&started, path));
            let place = started.layers.path_of(&script.file).unwrap();
            tried.put(folder.path(), &place, Some(text.into_bytes())).unwrap();
            let tried = after(&started, &tried);
            assert_eq!(findings(&tried), known, "{era} {specific}");
            flown(&tried, &[(0.3, false), (0.3, true)]);
            count += 1;
        }
    }
    assert!(count >= 4 * 4, "only {count} starters were made");
}

#[test]
fn in_flight_a_passive_outfit_keeps_its_stats_and_a_switched_one_its_times() {
    use State::{Cooldown, Off, On};
    for era in [Era::V0_9, Era::V0_10, Era::V0_13] {
        let started = |specific: &str| {
            let (folder, before) = probe(era, specific);
            (after(&before, &plan(&before, PART, folder.path()).unwrap().change), folder)
        };
        assert_eq!(flown(&started(PASSIVE).0, &[(0.5, false)])[0].0, 130.0, "{era}");

        // It is on for one second, and then ignores a press during two of rest.
        let phases = [(0.5, false), (0.8, true), (0.5, false), (1.5, true), (0.6, false), (0.3, true), (0.3, true)];
        let states = [Off, On, Cooldown, Cooldown, Off, On, Cooldown];
        let expected = states.map(|state| (if state == On { 130.0 } else { 100.0 }, state));
        assert_eq!(flown(&started(SWITCHED).0, &phases), expected, "{era}");

        let endless = started("<specific type='modification'><speed>30</speed><active/></specific>");
        let phases = [(0.5, false), (5.0, true), (0.2, true)];
        assert_eq!(flown(&endless.0, &phases), [(100.0, Off), (130.0, On), (100.0, Off)], "{era}");
    }
}

#[test]
fn each_built_in_outfit_takes_a_starter_by_an_override_and_keeps_its_figures() {
    let fleet = testing::fleet();
    let stock = |ship: &Arc<Ship>| Fitted::before_scripts(&fleet, ship, &Fit::default());
    let is_vacant = |outfit: &&Arc<Outfit>| outfit.slot.is_some() && outfit.script.is_none();
    for outfit in fleet.definitions.outfits.values().filter(is_vacant) {
        let (folder, name) = (tempfile::tempdir().unwrap(), outfit.name.as_str());
        let started = after(&fleet, &plan(&fleet, &outfit.name.at.origin().path, folder.path()).unwrap().change);
        assert!(started.definitions.outfits[name].script.is_some(), "{name}");
        let carrier = fleet.ships().find_map(|ship| Some((ship, stock(ship).place_for(outfit, |_| true)?)));
        let carries = |ship: &&Arc<Ship>| stock(ship).outfits().any(|(_, own)| *own.name == name);
        let (ship, fit) = match fleet.ships().find(carries) {
            Some(ship) => (ship, Fit::default()),
            None => carrier.map(|(ship, slot)| (ship, Fit::default().with(slot, name))).expect(name),
        };
        assert_eq!(figures(&started, &ship.name, &fit), figures(&fleet, &ship.name, &fit), "{name}");
        let findings = crate::tools::check::check_where(&started, |origin| !origin.built_in, |_| {});
        assert!(findings.is_empty(), "{name}: {findings:#?}");
    }
}

#[test]
fn a_starter_replaces_no_file_and_can_be_taken_back() {
    let (folder, before) = probe(Era::V0_13, PASSIVE);
    let [xml, stray] = [PART, "outfits/part.lua"].map(|path| folder.path().join(path));
    let original = fs::read(&xml).unwrap();
    fs::write(&stray, "-- mine").unwrap();
    let script = plan(&before, PART, "unused".as_ref()).unwrap();
    assert_eq!(paths(&script.change), [PART, "outfits/part_2.lua"].into());
    let mut started = after(&before, &script.change);
    assert!(plan(&started, PART, "unused".as_ref()).unwrap().change.is_empty());
    Undo::latest(folder.path()).unwrap().unwrap().apply(&mut started.layers).unwrap();
    assert_eq!((fs::read(xml).unwrap(), fs::read(stray).unwrap()), (original, b"-- mine".into()));
    assert!(!script.file.exists());
}

/// A game whose outfits A and B share a script, C has its own, D has its code inline, and E names none that exists.
fn game_and_plugin() -> (TempDir, TempDir, Catalogue) {
    let outfit = |name, lua| format!("<outfit name='{name}'>\n<specific type='modification'>{lua}</specific></outfit>");
    let game = testing::folder(&[
        ("VERSION", "0.13.0"),
        ("outfits/a.xml", &outfit("A", "<lua>outfits/both.lua</lua>")),
        ("outfits/b.xml", &outfit("B", "<lua>outfits/both.lua</lua>")),
        ("outfits/c.xml", &outfit("C", "<lua>outfits/c.lua</lua>")),
        ("outfits/d.xml", &outfit("D", "<lua_inline>x = 1</lua_inline>")),
        ("outfits/e.xml", &outfit("E", "<lua>outfits/gone.lua</lua>")),
        ("outfits/both.lua", "-- both"),
        ("outfits/c.lua", "-- c"),
        ("ships/parent.xml", "<ship name='Parent'><lua>pirate.lua</lua></ship>"),
        ("ships/heir.xml", "<ship name='Heir' inherits='Parent'/>"),
        ("ships/lua/pirate.lua", "-- pirate"),
    ]);
    let plugin = testing::folder(&[("plugin.toml", "name = 'Mine'\nnaev_version = '>=0.13'")]);
    let catalogue = Catalogue::open(&[game.path().to_owned(), plugin.path().to_owned()]).unwrap();
    (game, plugin, catalogue)
}

#[test]
fn opening_a_script_of_the_games_copies_it_so_that_nothing_else_changes() {
    let (_game, plugin, catalogue) = game_and_plugin();
    for (owner, written, opened, line) in [
        ("outfits/a.xml", &["outfits/a.lua", "outfits/a.xml"][..], "outfits/a.lua", 1),
        ("outfits/c.xml", &["outfits/c.lua"], "outfits/c.lua", 1),
        ("outfits/d.xml", &["outfits/d.xml"], "outfits/d.xml", 2),
        ("ships/heir.xml", &["ships/heir.xml", "ships/lua/heir.lua"], "ships/lua/heir.lua", 1),
    ] {
        let script = plan(&catalogue, owner, plugin.path()).unwrap();
        assert_eq!(Vec::from_iter(paths(&script.change)), written);
        assert_eq!((&script.file, script.line), (&plugin.path().join(opened), line));
        let copied = after(&catalogue, &script.change);
        assert_eq!(script_text(&copied, owner), script_text(&catalogue, owner));
        assert!(plan(&copied, owner, plugin.path()).unwrap().change.is_empty(), "{owner}");
    }
    assert!(matches!(plan(&catalogue, "outfits/e.xml", plugin.path()), Err(ScriptError::Missing(_))));
}

#[test]
fn a_copy_has_a_script_of_its_own_unless_that_is_inline_or_missing() {
    let (_game, plugin, catalogue) = game_and_plugin();
    let Catalogue { definitions, .. } = &catalogue;
    let copy = |original: &str| new_outfit(&catalogue, &definitions.outfits[original], "Z", plugin.path()).unwrap();
    assert_eq!(paths(&copy("D")), ["outfits/z.xml"].into());
    assert_eq!(paths(&copy("E")), ["outfits/z.xml"].into());
    let (ship, _) = new_ship(&catalogue, &definitions.ships["Heir"], "Y", plugin.path()).unwrap();
    let copied = after(&after(&catalogue, &copy("A")), &ship);
    for (owner, script, text) in
        [("outfits/z.xml", "outfits/z.lua", "-- both"), ("ships/y.xml", "ships/lua/y.lua", "-- pirate")]
    {
        let place = ScriptOwner::at(&copied, owner).unwrap().place(&copied);
        assert!(matches!(place, Some(ScriptPlace::File(origin)) if origin.path == script), "{owner}");
        assert_eq!(script_text(&copied, owner), text);
    }
}

#[test]
fn a_copy_of_a_built_in_outfit_takes_its_effect_along_and_does_not_override_the_originals_script() {
    let (folder, fleet) = (tempfile::tempdir().unwrap(), testing::fleet());
    let change = new_outfit(&fleet, &fleet.definitions.outfits["Ember Cannon"], "Mine", folder.path()).unwrap();
    let of_outfits: Vec<&str> = paths(&change).into_iter().filter(|path| path.starts_with("outfits/")).collect();
    assert_eq!(of_outfits, ["outfits/mine.lua", "outfits/mine.xml"]);
    assert!(paths(&change).contains("effects/shakedown/embers.xml"));
}
