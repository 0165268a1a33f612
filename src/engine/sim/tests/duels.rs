//! Bouts, with no window and on the stage.

use super::*;
use crate::model::{
    combat::{Bout, Entry, Member, Outcome, Terms},
    outfitting::{Bench, Fitter},
};

pub(super) fn bout(ours: &[&str], theirs: &[&str]) -> Scene {
    let entries =
        |ships: &[&str]| ships.iter().map(|ship| Entry { ship: (*ship).to_owned(), fit: default() }).collect();
    let bout = Bout { autopilot: true, own_pilot: false, wingmates: entries(&ours[1..]), opponents: entries(theirs) };
    Scene { test_weapons: false, bout: Some(bout), ..Scene::of(ours[0]) }
}

pub(super) fn duel(catalogue: &Catalogue, scene: &Scene) -> Duel {
    let [ours, theirs] = scene.sides().unwrap().map(|side| Vec::from_iter(side.into_iter().map(Member::of)));
    Duel::of(&Arc::new(Fitter::new(Arc::new(catalogue.clone()))), [&ours, &theirs], Terms::default()).unwrap()
}

fn fight(catalogue: &Catalogue, scene: &Scene, seed: u32) -> Outcome {
    duel(catalogue, scene).fight(&mut bare_world(), &mut Bench::default(), seed, &Cancel::default()).unwrap().outcome
}

#[test]
fn a_bout_goes_the_same_whatever_was_fought_before_it() {
    let fleet = testing::fleet();
    let scenes = [bout(&["Albatross"], &["Cormorant"]), bout(&["Petrel", "Petrel"], &["Skua"])];
    let duels = scenes.each_ref().map(|scene| duel(&fleet, scene));
    let mut outcomes = Vec::new();
    let bouts = [(&duels[1], 0), (&duels[0], 1), (&duels[1], 2)];
    Duel::fight_all(&bouts, 1, &Cancel::default(), |_, fought| outcomes.push(fought.outcome));
    assert_eq!(outcomes[1..], [fight(&fleet, &scenes[0], 1), fight(&fleet, &scenes[1], 2)]);
}

pub(super) fn until_the_end(world: &mut World) -> Outcome {
    loop {
        let next = world.resource::<Tick>().0 + 1;
        seek(world, next);
        if let Some(outcome) = &world.resource::<Referee>().outcome {
            return outcome.clone();
        }
    }
}

#[test]
fn the_stage_fights_the_very_bout_that_was_fought_unseen_whatever_it_held_before() {
    let mut world = staged(against("Cormorant", "Albatross", Behaviour::Shooting), Controls::NONE);
    seek(&mut world, 60);
    for scene in [bout(&["Petrel", "Petrel"], &["Skua"]), bout(&["Albatross"], &["Cormorant"])] {
        world.insert_resource(Playback::Idle);
        let duel = duel(&testing::fleet(), &scene);
        let Fought { outcome: unwatched, entries, .. } =
            duel.fight(&mut bare_world(), &mut Bench::default(), 5, &Cancel::default()).unwrap();
        world.trigger(StageRequest::Load(duel.scene(entries, 5)));
        prepare(&mut world);
        let staged = until_the_end(&mut world);
        assert_eq!((staged.winner, staged.ticks), (unwatched.winner, unwatched.ticks));
        assert!(unwatched.winner.is_some());
    }
}

#[test]
fn changing_the_sides_over_changes_the_result_over() {
    let fleet = testing::fleet();
    let (first, second) =
        (fight(&fleet, &bout(&["Petrel"], &["Skua"]), 2), fight(&fleet, &bout(&["Skua"], &["Petrel"]), 3));
    assert_eq!((first.winner.map(|side| 1 - side), first.ticks), (second.winner, second.ticks));
    assert_eq!((first.left, &first.weapons[0]), ([second.left[1], second.left[0]], &second.weapons[1]));
}

#[test]
fn the_damage_that_is_credited_is_what_the_loser_lost() {
    let hulk = "<ship name='Hulk'><health><armour>300</armour><shield>50</shield></health></ship>";
    let (_folder, catalogue) = testing::plugin(&[("ships/hulk.xml", hulk), ("VERSION", "0.12.0")]);
    let outcome = fight(&catalogue, &bout(&["Petrel"], &["Hulk"]), 0);
    let dealt: f64 = outcome.weapons[0].iter().map(|score| score.damage).sum();
    assert!((dealt - 350.0 * (1.0 - 300.0 / 350.0 * outcome.left[1].armour)).abs() < 1e-6, "{outcome:?}");
    assert_eq!((outcome.winner, outcome.left[0].armour), (Some(0), 1.0));
    assert!(outcome.weapons[0].iter().all(|score| score.hits <= score.shots) && outcome.weapons[1].is_empty());
}

#[test]
fn a_bout_that_was_flown_by_hand_is_on_tape_and_its_wrecks_stay_wrecks() {
    let mut scene = bout(&["Petrel"], &["Cormorant"]);
    scene.bout.as_mut().unwrap().autopilot = false;
    let mut world = staged(scene, Controls { turn: 0.5, ..Controls::NONE });
    let outcome = until_the_end(&mut world);
    seek(&mut world, outcome.ticks + 2 * Bout::AFTERMATH);
    let tape = world.resource::<BoutRecording>().0.clone().unwrap();
    assert_eq!((outcome.winner, tape.ticks, tape.controls_at(9).turn), (Some(1), outcome.ticks + Bout::AFTERMATH, 0.5));
    assert!(!world.query_filtered::<&Health, With<Player>>().single(&world).unwrap().is_alive());
}
