//! `equip` and `SHIP@FACTION`: the data's own fitting scripts, and the plain fitter.

use serde_json::{Value, json};

use crate::{
    family::with_shops,
    support::{Home, NAEV, list, number, read, recorded, with_game},
};

const SCRIPT: &str = "game/factions/equip/corsair.lua";

/// The fleet as a game, in which the faction Corsairs fits its ships by a script whose `equip` has this `body`.
pub fn with_corsairs(body: &str) -> Home {
    let home = with_game();
    home.write("game/factions/corsairs.xml", "<faction name='Corsairs'><equip>corsair</equip></faction>")
        .write(SCRIPT, format!("function equip(p)\n{body}\nend"));
    home
}

fn outfits(fit: &Value) -> Vec<&str> {
    list(&fit["outfits"]).iter().filter_map(Value::as_str).collect()
}

fn equip(home: &Home, arguments: &[&str]) -> Value {
    home.over_game(&[&["equip", "--json"], arguments].concat()).exits(0).json()
}

#[test]
fn a_factions_script_fits_the_ship_and_a_seed_repeats_its_choices() {
    // The game's own scripts keep outfits as the keys of a table, whose order in LuaJIT changes from run to run.
    let home = with_corsairs(
        "local set, guns = {}, {}
         for _, name in ipairs { 'Pulse Cannon', 'Ember Cannon', 'Squib Rockets' } do set[outfit.get(name)] = true end
         for gun in pairs(set) do guns[#guns + 1] = gun end
         p:outfitRm('all')
         p:outfitAdd(guns[rnd.rnd(1, 3)])",
    );
    let fits = |seed| equip(&home, &["Tern", "--as", "corsairs", "--count", "30", "--seed", seed]);
    let first = fits("5");
    assert_eq!(first, fits("5"));
    assert_ne!(first, fits("6"));
    let mut guns = std::collections::BTreeSet::new();
    for fit in list(&first) {
        assert_eq!(
            [&fit["ship"], &fit["faction"], &fit["spaceworthy"]],
            [&json!("Tern"), &json!("Corsairs"), &json!(true)]
        );
        assert_eq!(outfits(fit)[..3], ["Breeze Drive", "Clinker Plating", "Candle Core"]);
        guns.insert(outfits(fit)[3..].join("+"));
    }
    assert_eq!(Vec::from_iter(guns), ["Ember Cannon", "Pulse Cannon", "Squib Rockets"]);
    home.over_game(&["equip", "Tern@Corsairs", "--count", "30"])
        .says("factions/equip/corsair.lua")
        .says("30 of 30 fits");
}

#[test]
fn a_ship_at_a_faction_keeps_added_outfits_and_a_saved_fit_of_that_name_wins() {
    let home = with_corsairs("p:outfitRm('all') p:outfitAdd('Ember Cannon') p:outfitAdd('Trim Gyro')");
    let gun = |arguments: &[&str]| {
        let figures = home.over_game(&[&["stats", "--json"], arguments].concat()).exits(0).json();
        figures["weapons"][0]["name"].clone()
    };
    assert_eq!(gun(&["Tern@Corsairs"]), "Ember Cannon");
    assert_eq!(gun(&["Tern@corsair", "--fit", "Pulse Cannon"]), "Pulse Cannon");
    assert_eq!(gun(&["Tern@corsair+Pulse Cannon"]), "Pulse Cannon");
    // The Petrel is sold with two of these, which the script would take out.
    let fit = &equip(&home, &["Petrel@Corsairs+3xPulse Cannon"])[0];
    assert_eq!(outfits(fit).iter().filter(|name| **name == "Pulse Cannon").count(), 3);
    let both = home.over_game(&["compare", "Tern", "Tern@Corsairs+Pulse Cannon", "--json"]).exits(0).json();
    // It loses the Sprint Burner at 30,000, and gains the gun at 9,000 and the Trim Gyro at 11,000.
    assert_eq!(number(&both[1]["stats"]["price_fitted"]) - number(&both[0]["stats"]["price_fitted"]), -10_000.0);

    let saved = "version = 2\nship = 'Tern'\nname = 'Corsairs'\n[fit.slots]\n'weapon 1' = 'Squib Rockets'";
    home.write("config/fits/tern/corsairs.toml", saved);
    assert_eq!(gun(&["Tern@Corsairs"]), "Squib Rockets");
    home.over_game(&["stats", "Tern@Corsiars"]).exits(1).says("no faction has that name").says("`Corsairs`");
    home.over_game(&["equip", "Tern", "--as", "Nobody"]).exits(1).says("no faction named `Nobody`").says("`generic`");
    home.run(&["equip", "Badger"]).exits(1).says("only ships are fitted");
}

#[test]
fn a_ship_that_starts_with_a_factions_name_is_that_factions() {
    let home = with_corsairs("p:outfitAdd('Ember Cannon')");
    home.write("game/ships/own.xml", "<ship name='Corsairs Tern' inherits='Tern'/>")
        .write("game/factions/equip/generic.lua", "function equip_generic(p) p:outfitAdd('Pulse Cannon') end");
    let [own, other] = ["Corsairs Tern", "Tern"].map(|ship| equip(&home, &[ship])[0].clone());
    assert_eq!((&own["faction"], outfits(&own).pop()), (&json!("Corsairs"), Some("Ember Cannon")));
    assert_eq!((&other["faction"], outfits(&other).pop()), (&Value::Null, Some("Pulse Cannon")));
}

#[test]
fn a_script_solves_an_integer_program() {
    // Within a weight of 10, the two of 5 are worth 14. The one of 6 has the most for its weight, but leaves no room.
    let home = with_corsairs(
        "local lp = linopt.new('test', 3, 1, true)
         for column, worth in ipairs { 9, 7, 7 } do lp:set_col(column, 'x', worth, 'binary') end
         lp:set_row(1, 'weight', nil, 10)
         lp:load_matrix({ 1, 1, 1 }, { 1, 2, 3 }, { 6, 5, 5 })
         local best, x, rows = lp:solve()
         assert(best == 14 and x[1] == 0 and x[2] == 1 and x[3] == 1 and rows[1] == 10)
         lp:set_row(1, 'weight', 17, nil)
         local none, why = lp:solve()
         assert(none == nil and type(why) == 'string')
         require('luatk').msg('A message', 'is passed over.')
         p:outfitAdd('Ember Cannon')",
    );
    let fit = &equip(&home, &["Tern@Corsairs"])[0];
    assert_eq!((&fit["fitted_by"], outfits(fit).pop()), (&json!("factions/equip/corsair.lua"), Some("Ember Cannon")));
}

#[test]
fn a_script_that_fails_is_named_and_the_plain_fitter_stands_in() {
    for (body, why) in [
        ("p:outfitAdd('Ember Canon')", "Ember Cannon"),
        ("while true do end", "10000000 instructions"),
        ("local lp = linopt.new('', 1, 1) lp:load_matrix({ 2 }, { 1 }, { 1 }) lp:solve()", "outside the program"),
        ("local lp = linopt.new('', 1, 1) lp:load_matrix({ 1, 1 }, { 1, 1 }, { 1, 1 }) lp:solve()", "given twice"),
        ("local lp = linopt.new('', 1, 1) lp:set_col(1, '', 0 / 0) lp:solve()", "NaN"),
        ("linopt.new('', 30000, 1):solve()", "20000 rows or columns"),
    ] {
        let run = with_corsairs(body).over_game(&["equip", "Tern@Corsairs"]);
        run.exits(0).says("corsair.lua:2").says(why).says("plain fitter");
    }
}

#[test]
fn a_fighter_is_fitted_by_its_carriers_faction_and_knows_its_bay() {
    let home = with_corsairs(
        "if not p:flags('carried') then return p:outfitAddIntrinsic('Trim Gyro') end
         assert(p:mothership():outfitGet(p:dockslot()) == p:dockoutfit())
         p:outfitRm('all')
         p:outfitAddIntrinsic('Trim Gyro')
         p:outfitRmIntrinsic('Trim Gyro')
         p:outfitAdd(p:dockoutfit():nameRaw() == 'Tern Bay' and 'Ember Cannon' or 'Squib Rockets')",
    );
    let fit = &equip(&home, &["Albatross@Corsairs"])[0];
    let gun = |fighter: &str| list(&fit["fighters"][fighter]).last().cloned();
    assert_eq!([gun("Tern"), gun("Petrel")], [Some(json!("Ember Cannon")), Some(json!("Squib Rockets"))]);
    assert_eq!(fit["intrinsics"], json!(["Trim Gyro"]));
    let figures = home.over_game(&["stats", "Albatross@Corsairs", "--json"]).exits(0).json();
    assert_eq!(figures["uncertain"], json!([]));
    assert!(list(&figures["bays"]).iter().all(|bay| number(&bay["fighter_damage_per_second"]) > 0.0));
}

#[test]
fn the_plain_fitter_arms_each_ship_of_the_fleet_so_that_it_can_take_off() {
    let home = Home::new();
    for ship in list(&home.json(&["list", "--json"])).iter().filter_map(|ship| ship["name"].as_str()) {
        let run = home.run(&["equip", ship, "--count", "3", "--json"]);
        if home.json(&["stats", ship, "--json"]).get("spaceworthy").is_none() {
            continue;
        }
        assert!(list(&run.exits(0).json()).iter().all(|fit| fit["spaceworthy"] == true), "{ship}");
        let figures = home.json(&["stats", &format!("{ship}@generic"), "--json"]);
        assert!(number(&figures["mass"]) <= number(&figures["engine_limit"]), "{ship}");
        assert!(number(&figures["damage_per_second"]) > 0.0 || figures.get("bays").is_some(), "{ship}");
    }
}

#[test]
fn a_budget_buys_only_what_is_on_sale_and_what_it_can_afford() {
    // Only the Pulse Cannon is sold, at 9,000. The Tern with its three cores costs 95,000 + 15,000 + 18,000 + 9,000.
    let home = with_shops();
    home.write(
        "game/tech/secret.xml",
        "<tech name='In no shop'><item>Squib Rockets</item><item>Trim Gyro</item></tech>",
    );
    let buy = |budget| equip(&home, &["Tern", "--budget", budget])[0].clone();
    let cores = ["Breeze Drive", "Clinker Plating", "Candle Core"];
    assert_eq!(outfits(&buy("145999")), cores);
    for budget in ["146000", "1e9"] {
        assert_eq!(
            (outfits(&buy(budget)), number(&buy(budget)["price"])),
            ([&cores[..], &["Pulse Cannon"]].concat(), 146e3)
        );
    }
    home.over_game(&["equip", "Tern", "--budget", "136999"]).exits(1).says("costs 137000");
}

/// Each outfit's mean is compared with the game's, in standard errors of their difference.
#[test]
#[ignore = "needs Naev's data"]
fn each_outfit_is_chosen_as_often_as_in_the_game() {
    const COUNT: usize = 40;
    let (home, mut scores) = (Home::new(), Vec::new());
    for game in list(&serde_json::from_str(&read(recorded("naev-0.8.2/fits.json"))).unwrap()) {
        let [ship, faction] = ["ship", "faction"].map(|key| game[key].as_str().unwrap());
        let fits =
            home.json(&["equip", ship, "--as", faction, "--count", &COUNT.to_string(), "--json", "--data", NAEV]);
        let means = game["mean"].as_object().unwrap();
        let ours = list(&fits).iter().flat_map(outfits);
        for name in std::collections::BTreeSet::from_iter(ours.chain(means.keys().map(String::as_str))) {
            let counts = list(&fits).iter().map(|fit| outfits(fit).iter().filter(|it| **it == name).count() as f64);
            let (counts, theirs) = (Vec::from_iter(counts), means.get(name).map_or(0.0, number));
            let mean = counts.iter().sum::<f64>() / COUNT as f64;
            let measured = counts.iter().map(|count| (count - mean).powi(2)).sum::<f64>() / (COUNT - 1) as f64;
            // No whole numbers with the game's mean can vary less than this.
            let variance = measured.max(theirs.fract() * (1.0 - theirs.fract())).max(1e-12);
            let error = (variance / COUNT as f64 + variance / number(&game["count"])).sqrt();
            scores.push(((mean - theirs) / error, format!("{ship}: {name}")));
        }
    }
    // Chance gives a mean square of 1 at most, and passes 5 standard errors in under one of a million.
    let mean_square = scores.iter().map(|(score, _)| score * score).sum::<f64>() / scores.len() as f64;
    scores.retain(|(score, _)| score.abs() > 5.0);
    assert!(mean_square < 1.2 && scores.is_empty(), "{mean_square}: {scores:?}");
}
