//! Bouts in which the data's own AI flies.

use super::{
    duels::{bout, duel, until_the_end},
    *,
};
use crate::model::{combat::Bout, outfitting::Bench};

const DART: &str = "<ship name='Dart'><class>Fighter</class>
    <movement><thrust>200</thrust><turn>120</turn><speed>300</speed></movement>
    <characteristics><mass>50</mass></characteristics>
    <health><armour>60</armour><energy>500</energy><energy_regen>50</energy_regen></health>
    <slots><weapon size='small' x='10' y='0' h='0'>Needle</weapon></slots></ship>";
const NEEDLE: &str = "<outfit name='Needle'><general><slot>weapon</slot><size>small</size><mass>1</mass></general>
    <specific type='bolt'><delay>0.5</delay><speed>900</speed><range>900</range><falloff>500</falloff>
    <damage><type>energy</type><physical>10</physical></damage></specific></outfit>";
const HULK: &str = "<ship name='Hulk'><health><armour>30</armour></health></ship>";

/// It attacks the nearest enemy, and `{}` is the body of its task.
const AI: &str = "control_rate = 2
    function create() end
    function attacked() end
    function control() if not ai.taskname() and ai.getenemy() then ai.pushtask('attack', ai.getenemy()) end end
    function attack(target) {} end";
const CLOSE_AND_FIRE: &str = "ai.settarget(target)
    if ai.aim(target) < 0.1 then
        if ai.dist(target) > ai.getweaprange(3) then ai.accel() end
        ai.shoot()
    end";

fn game(version: &str, task: &str) -> (tempfile::TempDir, Catalogue) {
    let ships = [("ships/dart.xml", DART), ("ships/hulk.xml", HULK), ("outfits/needle.xml", NEEDLE)];
    testing::plugin(&[&ships[..], &[("VERSION", version), ("ai/noidle.lua", &AI.replace("{}", task))]].concat())
}

fn fight(catalogue: &Catalogue, own_pilot: bool) -> Fought {
    let mut duel = duel(catalogue, &bout(&["Dart"], &["Hulk"]));
    duel.terms.own_pilot = own_pilot;
    duel.fight(&mut bare_world(), &mut Bench::default(), 4, &Cancel::default()).unwrap()
}

fn scripts_findings(fought: &Fought) -> Vec<Code> {
    let of_ai = fought.findings.iter().filter(|finding| finding.at.origin().path == "ai/noidle.lua");
    of_ai.map(|finding| finding.code).collect()
}

#[test]
fn the_datas_ai_flies_unless_the_era_or_the_user_wants_shakedowns_pilot() {
    let (_folder, idle) = game("0.10.4", "");
    let outcome = fight(&idle, false).outcome;
    assert_eq!((outcome.winner, outcome.ticks, outcome.weapons[0].len()), (None, Bout::TIME_LIMIT, 0));
    assert_eq!(fight(&idle, true).outcome.winner, Some(0));
    assert_eq!(fight(&game("0.9.0", "").1, false).outcome.winner, Some(0));

    let fought = fight(&game("0.10.4", CLOSE_AND_FIRE).1, false);
    assert_eq!((fought.outcome.winner, scripts_findings(&fought)), (Some(0), vec![]));
}

#[test]
fn an_ai_is_told_its_ranges_and_angles_in_the_units_of_its_era() {
    for (version, half_turn, timer) in [("0.8.2", 180.0, 1000.0), ("0.10.4", std::f64::consts::PI, 1.0)] {
        // A bolt's range is midway between 500 and 900. The dart waits for its timer of 100 s, and then attacks.
        let task = format!(
            "local own = ai.pilot()
             assert(ai.getweaprange(1) == (own:ship():nameRaw() == 'Dart' and 700 or 0) and ai.getweaprange(2) == 0)
             assert(math.abs(math.abs(ai.dir(own:pos() - vec2.newP(100, own:dir()))) - {half_turn}) < 1e-6)
             if not mem.waits then mem.waits = true ai.settimer(0, 100 * {timer}) end
             if ai.timeup(0) then {CLOSE_AND_FIRE} end"
        );
        let fought = fight(&game(version, &task).1, false);
        assert_eq!((fought.outcome.winner, scripts_findings(&fought)), (Some(0), vec![]), "{version}");
        assert!(fought.outcome.seconds() > 100.0, "{version}");
    }
}

#[test]
fn an_ai_flies_on_after_an_error_but_gives_way_at_a_limit_or_a_call_that_is_lacking() {
    for (task, winner, code) in [
        ("error('oops')", None, Code::ScriptError),
        ("while true do end", Some(0), Code::OverLimit),
        ("ai.hyperspace()", Some(0), Code::UnsupportedCall),
    ] {
        let fought = fight(&game("0.10.4", task).1, false);
        assert_eq!((fought.outcome.winner, scripts_findings(&fought), fought.is_in_doubt), (winner, vec![code], true));
        assert_eq!(fought.method.last().unwrap().contains("takes over"), winner.is_some());
    }
}

#[test]
fn the_stage_replays_a_bout_that_the_datas_ai_flew_unseen() {
    let (_folder, catalogue) = game("0.10.4", &format!("if rnd.rnd() < 0.9 then {CLOSE_AND_FIRE} end"));
    let duel = duel(&catalogue, &bout(&["Dart", "Hulk"], &["Dart"]));
    let unseen = duel.fight(&mut bare_world(), &mut Bench::default(), 9, &Cancel::default()).unwrap();
    let mut world = bare_world();
    world.insert_resource(catalogue);
    world.trigger(StageRequest::Load(duel.scene(unseen.entries, 9)));
    assert_eq!(until_the_end(&mut world), unseen.outcome);
}
