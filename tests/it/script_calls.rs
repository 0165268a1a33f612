//! The game's calls for scripts, at fitting and in flight. Each expected value is worked out beside its script.

use crate::support::{Home, Run, number};

/// 100 tonnes with 1,000 of armour and a mount 30 pixels ahead. Its picture is missing, so it is a disc.
const HULL: &str = "<class>Scout</class><gfx size='40'>none</gfx>\
    <characteristics><mass>100</mass><cpu>10</cpu></characteristics>\
    <movement><accel>100</accel><turn>180</turn><speed>200</speed></movement>\
    <health><armour>1000</armour><energy>100</energy></health><stats><engine_limit>900</engine_limit></stats>";

/// A gun of 10 damage and 2 energy, twice a second.
fn gun(name: &str, more: &str) -> String {
    format!(
        "<outfit name='{name}'><general><slot>weapon</slot><size>small</size><mass>2</mass></general>\
         <specific type='bolt'><delay>0.5</delay><speed>1000</speed><range>900</range><energy>2</energy>\
         <damage><type>raw</type><physical>10</physical></damage>{more}</specific></outfit>"
    )
}

/// The Probe, with `part` as the script of its Part and `on_gun` as that of its gun, and the Dummy, with a plain gun.
fn plugin(part: &str, on_gun: &str) -> Home {
    let home = Home::new();
    let ship = |name: &str, gun: &str, part: &str| {
        let slots =
            format!("<weapon size='small' x='30' y='0' h='0'>{gun}</weapon><utility size='small'>{part}</utility>");
        format!("<ship name='{name}'>{HULL}<slots>{slots}<utility size='small'/></slots></ship>")
    };
    let utility = |name: &str, more: &str| {
        format!(
            "<outfit name='{name}'><general><slot>utility</slot><size>small</size>\
             <illegalto><faction>Raiders</faction></illegalto></general>\
             <specific type='modification'>{more}</specific></outfit>"
        )
    };
    home.write("mod/ships/probe.xml", ship("Probe", "Own Gun", "Part"))
        .write("mod/ships/dummy.xml", ship("Dummy", "Gun", ""))
        .write("mod/outfits/gun.xml", gun("Gun", ""))
        .write("mod/outfits/own_gun.xml", gun("Own Gun", "<lua>outfits/gun.lua</lua>"))
        .write("mod/outfits/part.xml", utility("Part", "<lua>outfits/part.lua</lua>"))
        .write("mod/outfits/booster.xml", utility("Booster", "<active/><speed>50</speed>"))
        .write("mod/factions/raiders.xml", "<faction name='Raiders'><player>-20</player></faction>")
        .write("mod/outfits/part.lua", part)
        .write("mod/outfits/gun.lua", on_gun);
    home
}

fn stats(home: &Home, era: &str) -> Run {
    home.run(&["stats", "Probe", "--data", "mod", "--era", era, "--json"]).exits(0)
}

/// Runs `body` in `init`, where it may `assert`.
#[track_caller]
fn holds(era: &str, body: &str) {
    let run = stats(&plugin(&format!("function init(p, po)\n{body}\npo:set('cargo', 7) end"), ""), era);
    assert!(number(&run.json()["cargo_capacity"]) == 7.0 && !run.stderr.contains("script"), "{}", run.stderr);
}

#[test]
fn the_player_is_new_and_owns_only_what_is_fitted() {
    holds(
        "0.13",
        "assert(#player.outfits(true) == 0 and #player.outfits() == 2 and player.outfitNum('Part') == 1)
         player.shipvarPush('a', 3) assert(p:shipvarPeek('a') == 3 and not player.misnDone('Any'))
         local later = time.new(0, 1, 9999) + time.new(0, 0, 2)
         assert(later > time.new(0, 2, 0) and table.concat({later:split()}, ' ') == '0 2 1')
         assert(tmerge_r({a = {b = 1}}, {a = {c = 2}}).a.b == 1 and math.log2(8) == 3 and collectgarbage('count') > 0)",
    );
}

#[test]
fn weapstats_gives_numbers_and_from_0_14_a_table() {
    holds("0.13", "assert(table.concat({outfit.get('Gun'):weapstats()}, ' ', 1, 4) == '20 0 4 900')");
    holds(
        "0.14",
        "p:intrinsicSet('fwd_damage', 50, true) local gun = outfit.get('Gun'):weapstats(p)
         assert(gun.dps == 30 and gun.range == 900 and not po:outfit():weapstats())",
    );
}

#[test]
fn factions_take_a_side_by_their_reputation() {
    holds(
        "0.13",
        "local raiders = po:outfit():illegality()[1]
         assert(raiders == faction.get('Raiders') and raiders:reputationDefault() == -20)
         assert(p:faction() == faction.player() and raiders:areEnemies(p:faction()))
         raiders:setReputationOverride(5) assert(raiders:reputationGlobal() == 5)",
    );
}

#[test]
fn segments_and_ships_collide_where_they_cross() {
    holds(
        "0.14",
        "local v = vec2.new local a, b = collide.circle_line(v(0, 3), 5, v(-9, 0), v(9, 0))
         assert(a.x == -4 and b.x == 4 and not collide.circle_line(v(0, 6), 5, v(-9, 0), v(9, 0)))
         assert(collide.line_line(v(0, 0), v(4, 4), v(0, 2), v(4, 2)).x == 2)
         local other = pilot.add('Dummy', 'Raiders', v(25, 0)) assert(p:collisionTest(other))
         other:setPos(v(35, 0)) assert(not p:collisionTest(other))",
    );
}

#[test]
fn an_added_pilot_can_be_fitted_and_removed_at_once_with_no_flight() {
    holds(
        "0.13",
        "local new = pilot.add('Dummy', p:faction(), p:pos(), 'Twin', {naked = true})
         assert(new:name() == 'Twin' and #new:outfitsList() == 0 and new:mass() == 100)
         assert(new:outfitAdd('Gun', 5) == 1 and new:mass() == 102 and new:outfitAdd('Booster', 2) == 2)
         assert(#new:actives() == 2 and new:outfitRm('Booster') == 1)
         new:setHealth(40) new:setLeader(p) local copy = new:clone()
         assert(copy:armour(true) == 400 and #copy:outfitsList() == 2 and p:followers()[1] == new)
         assert(#pilot.get() == 3) new:rm() copy:rm() assert(not new:exists() and #p:getAllies() == 0)",
    );
}

#[test]
fn a_script_that_adds_pilots_without_end_is_stopped() {
    for body in ["while true do pilot.add('Dummy', 'Raiders', p:pos()) end", "p:clone()"] {
        stats(&plugin(&format!("function init(p) {body} end"), ""), "0.13").says("over-limit");
    }
}

#[test]
fn a_call_is_lacking_misspelt_or_dropped() {
    for (era, call, expected) in [
        ("0.13", "p:land()", "lacks `pilot.land`"),
        ("0.13", "p:cargoAd()", "did you mean `cargoAdd`"),
        ("0.13", "p:lockon()", "lacks `pilot.lockon`"),
        ("0.13", "p:temp()", "attempt to call method 'temp'"),
    ] {
        stats(&plugin(&format!("function init(p) {call} end"), ""), era).says(expected);
    }
    holds("0.12", "assert(p:temp() == 250)");
}

#[test]
fn the_stand_ins_for_twins_and_sets_work_beside_that_for_cores() {
    let script = "assert(require('outfits.lib.multicore').init{ {'crew', 3} }.set)
        local bonuses = { { stats = { cargo = 1 } }, { stats = { cargo = 10 } }, { stats = { cargo = 100 } } }
        require('outfits.lib.set').init('Kit', { outfit.get('Part'), outfit.get('Booster') }, bonuses)
        assert(require('outfits.lib.alone').init)";
    let home = plugin(script, "");
    for (more, cargo) in [(&[][..], 1.0), (&["--fit", "Booster"], 11.0)] {
        let stats = home.json(&[&["stats", "Probe", "--data", "mod", "--era", "0.13", "--json"], more].concat());
        assert_eq!([number(&stats["cargo_capacity"]), number(&stats["crew"])], [cargo, 3.0]);
    }
    let home = plugin("require('outfits.lib.multicore').init{ {'crew', 3} } require('outfits.lib.twins').init()", "");
    assert!(!stats(&home, "0.13").stderr.contains("script-error"));
}

#[cfg(feature = "engine")]
mod in_flight {
    use serde_json::{Value, json};

    use super::*;
    use crate::support::list;

    /// Flies the Probe through `drive`, with a Dummy 300 pixels ahead, and with whatever `more` adds to the case.
    fn fly(home: &Home, era: &str, drive: Value, more: Value) -> Value {
        let mut case = json!({ "ship": "Probe", "target": [300, 0], "target_ship": "Dummy", "drive": drive });
        case.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        home.write("case.json", json!([case]).to_string());
        let run = home.run(&["simulate", "case.json", "--data", "mod", "--era", era]).exits(0);
        assert!(!run.stderr.contains("script-error"), "{}", run.stderr);
        run.json()[0].clone()
    }

    fn pressed(seconds: f64) -> Value {
        json!([{ "seconds": seconds, "on": ["Part"] }])
    }

    fn mem<'a>(answer: &'a Value, outfit: &str) -> &'a Value {
        &list(&answer["mem"]).iter().find(|row| row[0] == outfit).unwrap()[1]
    }

    fn damage(answer: &Value) -> f64 {
        list(&answer["hits"]).last().map_or(0.0, |hit| 1000.0 - number(&hit[2]))
    }

    #[test]
    fn a_munition_leaves_the_mount_and_is_as_strong_as_its_script_makes_it() {
        let script = "function onshoot(p, po)
            local shot = po:munition(p, po:outfit(), p:target(), p:dir(), po:mount(p), p:vel(), true)
            shot:strengthSet(3) mem.from = shot:pos().x return true end";
        let watcher = "function update() mem.most = math.max(mem.most or 0, #munition.getAll()) end";
        let answer =
            fly(&plugin(watcher, script), "0.13", json!([{"seconds": 1.2, "fire": true}, {"seconds": 1}]), json!({}));
        assert_eq!((damage(&answer), &mem(&answer, "Own Gun")["from"]), (3.0 * (10.0 + 30.0), &json!(30)));
        assert_eq!(mem(&answer, "Part")["most"], 2);
    }

    #[test]
    fn a_gun_fires_though_its_script_has_stopped_for_a_lack() {
        for script in ["function onshoot(p) p:land() end", "function init(p) p:land() end function onshoot() end"] {
            let answer = fly(&plugin("", script), "0.13", json!([{ "seconds": 1.2, "fire": true }]), json!({}));
            assert_eq!(list(&answer["shots"]).len(), 3, "{script}");
        }
    }

    #[test]
    fn a_script_fires_its_gun_no_faster_than_the_gun_can() {
        let script = "function onshoot() return false end function update(p, po) po:shoot(p, p:target(), true) end";
        // At 0.1 s, and then at the first update after each delay of 0.5 s.
        let answer = fly(&plugin("", script), "0.13", json!([{ "seconds": 1.0 }]), json!({}));
        assert_eq!(list(&answer["shots"]).len(), 2);
    }

    #[test]
    fn an_added_pilot_fights_is_hit_and_is_removed() {
        let ally = "function ontoggle(p)
              mem.new = pilot.add('Dummy', p:faction(), vec2.new(0, 100), nil, {naked = true})
              mem.new:outfitAdd('Gun') mem.new:control() mem.new:attack(p:target()) return true end
            function update(p) if mem.new and naev.ticks() > 4 then mem.new:rm() end mem.count = #pilot.get() end";
        let answer = fly(&plugin(ally, ""), "0.13", pressed(6.0), json!({}));
        let last_hit = number(&list(&answer["hits"]).last().unwrap()[0]);
        assert!(damage(&answer) >= 10.0 && last_hit < 5.0 && mem(&answer, "Part")["count"] == 2, "{answer}");

        let foe = "function init(p) mem.new = pilot.add('Dummy', 'Raiders', vec2.new(150, 0), nil, {ai = 'dummy'}) end
            function onanyimpact(p, po, target) mem.left = target == mem.new and target:armour(true) end";
        let answer = fly(&plugin(foe, ""), "0.13", json!([{ "seconds": 1.4, "fire": true }]), json!({}));
        assert_eq!((&mem(&answer, "Part")["left"], damage(&answer)), (&json!(970), 0.0));
    }

    #[test]
    fn a_lunge_takes_the_controls_until_the_ships_touch() {
        let script = "function ontoggle(p) p:control() p:pushtask('lunge', p:target()) return true end
            function update(p)
               local touches = p:target() and p:collisionTest(p:target())
               if touches and not mem.gap then mem.gap = 300 - p:pos().x p:control(false) end end";
        let answer = fly(&plugin(script, ""), "0.13", pressed(4.0), json!({}));
        assert!((0.0..=40.0).contains(&number(&mem(&answer, "Part")["gap"])), "{answer}");
    }

    #[test]
    fn flags_keep_a_ship_from_harm() {
        for (call, lost) in [("setInvincible()", 0.0), ("setNoDeath()", 999.0), ("setNoDeath(false)", 1000.0)] {
            let script = format!("function ontoggle(p) local t = p:target() t:{call} t:damage(5000) end");
            let drive = json!([{ "seconds": 1, "on": ["Part"], "fire": true }]);
            assert_eq!(damage(&fly(&plugin(&script, ""), "0.13", drive, json!({}))), lost, "{call}");
        }
    }

    #[test]
    fn stealth_needs_room_halves_speed_and_ends_with_a_shot() {
        let script = "function ontoggle(p) mem.hid = p:tryStealth() return true end
            function onstealth(p, po, is_hidden) mem[tostring(is_hidden)] = p:speed() end";
        let drive = json!([{ "seconds": 0.5, "on": ["Part"] }, { "seconds": 0.2, "fire": true }]);
        let [near, far] =
            [300, 9000].map(|x| fly(&plugin(script, ""), "0.13", drive.clone(), json!({"target": [x, 0]})));
        assert_eq!(*mem(&near, "Part"), json!({ "hid": false }));
        assert_eq!(*mem(&far, "Part"), json!({ "hid": true, "true": 100, "false": 200 }));
    }

    #[test]
    fn a_script_fits_an_outfit_in_flight_and_switches_it() {
        let script = "function ontoggle(p) mem.slot = select(2, p:outfitAdd('Booster')) return true end
            function update(p) p:outfitToggle(mem.slot or 2, true) mem.speed = p:speed() end";
        let answer = fly(&plugin(script, ""), "0.13", pressed(1.0), json!({}));
        assert_eq!(*mem(&answer, "Part"), json!({ "slot": 2, "speed": 250 }));
    }

    #[test]
    fn an_outfit_that_its_script_heats_cools_again() {
        let script = "function init(p, po) po:heatup(po:outfit():heatFor(1)) mem.first = po:heat(true) end
            function update(p, po) mem.last = po:heat(true) end";
        let answer = fly(&plugin("", script), "0.12", json!([{ "seconds": 2 }]), json!({}));
        let [first, last] = ["first", "last"].map(|when| number(&mem(&answer, "Own Gun")[when]));
        assert!(first >= 800.0 && 250.0 < last && last < first, "{first} {last}");
    }

    #[test]
    fn figures_count_the_first_update_and_a_flight_gains_none() {
        let script = "function update(p, po) mem.count = (mem.count or 0) + 1 po:set('cargo', 10 * mem.count) end";
        let home = plugin(script, "");
        let (figures, answer) = (stats(&home, "0.13"), fly(&home, "0.13", json!([{ "seconds": 0.25 }]), json!({})));
        assert_eq!((number(&figures.json()["cargo_capacity"]), figures.stderr.as_str()), (10.0, ""));
        assert_eq!((number(&answer["stats"]["cargo_capacity"]), &mem(&answer, "Part")["count"]), (0.0, &json!(2)));
    }

    #[test]
    fn a_special_effect_has_its_data_and_is_told_when_it_ends() {
        let script = "function ontoggle(p)
            local function finish(effect) effect:data().victim:damage(25) end
            spfx.new(0.5, nil, nil, nil, nil, p:pos(), nil, nil, 1, finish, { victim = p:target() }) end";
        assert_eq!(damage(&fly(&plugin(script, ""), "0.13", pressed(1.0), json!({}))), 25.0);
    }
}
