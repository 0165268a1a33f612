//! Outfits by themselves: their figures, their peers, and tables of them.

use serde_json::{Value, json};

use crate::{
    family::{DRIVE, GUN, fleet_file, with_family, with_shops},
    support::{Home, NAEV, assert_near, edited, line_of, list, number, read, reference},
};

fn stats(home: &Home, arguments: &[&str]) -> Value {
    home.over_game(&[&["stats", "--data", "mod", "--json"], arguments].concat()).exits(0).json()
}

fn widest(text: &str) -> usize {
    text.lines().map(|line| line.chars().count()).max().unwrap()
}

/// [`with_shops`], and a small engine in `mod` for each of `speeds`.
fn with_engines(speeds: &[u32]) -> Home {
    let home = with_shops();
    home.edit("game/tech/boats.xml", "<item>", "<item>Breeze Drive</item><item>");
    for (index, speed) in speeds.iter().enumerate() {
        let drive = fleet_file(DRIVE).replace("Breeze Drive", &format!("Drive {index}"));
        home.write(&format!("mod/outfits/{index}.xml"), edited(&drive, "<speed>280", &format!("<speed>{speed}")));
    }
    home
}

#[test]
fn two_guns_are_compared_by_name_or_by_file_with_what_they_give_for_their_cost() {
    let home = with_family();
    home.edit(GUN, "<physical>9", "<physical>18").edit(GUN, "<mass>3", "<mass>4");
    let rows = home.over_game(&["compare", "pulse cannon", GUN, "--json"]).exits(0).json();
    assert_eq!([&rows[0]["name"], &rows[1]["name"]], ["Pulse Cannon", "Thorn"]);
    // It deals 18 MJ every 0.36 s.
    let expected = [("mass", 4.0), ("cpu", -4.0), ("price", 9000.0), ("damage_per_second", 50.0)];
    for (key, value) in expected.into_iter().chain([("damage_per_tonne", 12.5), ("damage_per_cpu", 12.5)]) {
        assert_near(number(&rows[1]["stats"][key]), value, 1e-9, key);
    }
    assert_eq!(stats(&home, &["Thorn"]), rows[1]["stats"]);
    home.over_game(&["compare", "Pulse Cannon", GUN]).exits(0).says("50 +").says("4 -");
    home.over_game(&["compare", "Pulse Cannon", "Pulse Canon"]).exits(1).says("no outfit is named `Pulse Canon`");
    home.over_game(&["compare", "Tern", "Trn"]).exits(1).says("no ship is named `Trn`");
}

#[test]
fn a_kind_is_listed_with_the_best_first_and_a_stat_is_shown_as_it_is_written() {
    let home = with_engines(&[300, 250]);
    let of_kind = |more: &[&str]| home.over_game(&[&["compare", "--data", "mod", "--kind"], more].concat());
    let rows = of_kind(&["Small Engine", "--sort", "speed", "--json"]).exits(0).json();
    assert_eq!(Vec::from_iter(list(&rows).iter().map(|row| &row["name"])), ["Drive 0", "Breeze Drive", "Drive 1"]);
    assert!(widest(&of_kind(&[""]).exits(0).stdout) <= 100);
    of_kind(&["huge engines"]).exits(1).says("small engines");
    of_kind(&["engines", "--sort", "sped"]).exits(2).says("speed");

    let plating = home.over_game(&["stats", "Clinker Plating"]).exits(0).stdout;
    assert!(plating.lines().any(|line| line.split_whitespace().eq(["absorb", "3"])), "{plating}");
}

#[test]
fn a_bay_counts_its_fighters_with_what_the_carrier_gives_them() {
    let home = with_family();
    let coach = "<outfit name='Coach'><general><slot>utility</slot><size>small</size><mass>1</mass></general>\
                 <specific type='modification'><fbay_health>40</fbay_health></specific></outfit>";
    home.write("mod/outfits/coach.xml", coach);
    let (bay, petrel) = (stats(&home, &["Petrel Bay"]), stats(&home, &["Petrel"]));
    let amount = fleet_file("outfits/shakedown/petrel_bay.xml");
    assert!(amount.contains(&format!("<amount>{}<", bay["fighters"])));
    for (total, each) in [("fighter_damage_per_second", "damage_per_second"), ("fighter_health", "effective_health")] {
        assert_near(number(&bay[total]), number(&bay["fighters"]) * number(&petrel[each]), 1e-6, total);
    }
    let [plain, coached] = [&["Albatross"][..], &["Albatross", "--fit", "Coach"]].map(|ship| stats(&home, ship));
    assert_near(number(&coached["fighter_health"]) / number(&plain["fighter_health"]), 1.4, 1e-9, "the gain");
    let fighters = |bay: &Value| number(&bay["count"]) * number(&bay["fighters"]);
    assert_eq!(list(&plain["bays"]).iter().map(fighters).sum::<f64>(), number(&plain["fighters"]));
    let table = home.over_game(&["compare", "Albatross", "Albatross+Coach", "--data", "mod"]).exits(0).stdout;
    assert!(table.lines().any(|line| line.starts_with("Fighters' health") && line.contains(" +")), "{table}");
}

#[test]
fn an_outfit_can_have_a_count_and_long_fits_get_short_labels() {
    let home = Home::new();
    let (long, counted) = (format!("Cormorant{}", "+Picket Turret".repeat(4)), "Cormorant+4 × picket turret");
    let rows = home.json(&["compare", &long, counted, "--json"]);
    assert!(rows[0]["stats"] == rows[1]["stats"] && rows[0]["name"] == *long);
    let text = home.run(&["compare", &long, &format!("{long}+Gale Drive"), "Albatross"]).exits(0).stdout;
    assert!(text.starts_with("Cormorant [1] is Cormorant+4xPicket Turret\n") && widest(&text) <= 100, "{text}");
    home.run(&["stats", "Tern", "--fit", "99999999999xPulse Cannon"]).exits(1).says("Pulse Cannon");

    #[cfg(feature = "engine")]
    {
        let text = home.run(&["duel", &long, &format!("{long}+Gale Drive"), "--runs", "2"]).exits(0).stdout;
        assert!(
            text.contains("Cormorant [2] is") && text.contains("Cormorant [2] has a gun") && widest(&text) <= 100,
            "{text}"
        );
    }
}

#[test]
fn a_number_far_from_its_peers_is_noted_on_its_line_and_a_spread_is_not() {
    let notes = |speeds: &[u32]| with_engines(speeds).coded("unusual-for-class", &[]);
    let (line, peers) = (line_of(&fleet_file(DRIVE), "<speed>"), "4 other outfits of its kind (small engines)");
    let note = format!("note mod/outfits/3.xml:{line} `speed` is 2750, where {peers} have 260 to 300");
    assert_eq!(notes(&[260, 270, 300, 2750]), [note]);
    assert_eq!(notes(&[260, 270, 300, 27]).len(), 1);
    assert_eq!(notes(&[100, 200, 400, 700]), [""; 0]);
    assert_eq!(notes(&[270, 2750]), [""; 0]);
}

#[test]
fn a_table_comes_back_as_a_spreadsheet_saves_it_and_the_games_outfit_gets_an_override() {
    let utf16 = |text: String| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let savers: [&dyn Fn(String) -> Vec<u8>; 4] = [
        &String::into_bytes,
        &|text| {
            format!("\u{feff}sep=;\n{}\n;;\n", text.replace(',', ";").replace('.', ",")).replace('\n', "\r\n").into()
        },
        &|text| utf16(text.replace(',', "\t").to_uppercase()),
        &|text| format!("# Engines\n{}", text.replace(',', " , ")).into(),
    ];
    for save in savers {
        let home = with_engines(&[300, 250]);
        let (before, game) = (home.files("mod"), home.files("game"));
        let table = home.over_game(&["compare", "--kind", "engines", "--csv", "--data", "mod"]).exits(0).stdout;
        let retune = |table: &str, more: &[&str]| {
            home.write("t.csv", save(table.to_owned())).over_game(&[&["retune", "t.csv", "--in", "mod"], more].concat())
        };
        retune(&table, &[]).exits(0).says("Changed 0 numbers");
        let table = edited(&edited(&table, ",300,", ",312.5,"), ",280,", ",270,");
        retune(&table, &["--diff"]).exits(0).says("+  <speed>312.5</speed>");
        assert!(home.files("mod") == before);

        retune(&table, &[]).exits(0).says("Changed 2 numbers");
        assert_eq!(read(home.path(&format!("mod/{DRIVE}"))), edited(&fleet_file(DRIVE), "280", "270"));
        assert_eq!(stats(&home, &["Drive 0"])["speed"], json!(312.5));
        assert!(home.files("game") == game);
    }
}

#[test]
fn no_change_in_a_table_is_lost_and_none_is_made_up() {
    let home = with_family();
    home.edit(GUN, "<delay>0.36", "<delay>1.125");
    let changed = |table: &str| {
        let diff = home.write("t.csv", table).over_game(&["retune", "t.csv", "--in", "mod", "--diff"]).exits(0).stdout;
        String::from_iter(diff.lines().filter_map(|line| Some(line.strip_prefix("+ ")?.trim())))
    };
    assert_eq!(changed(&home.over_game(&["compare", "--kind", "cannon", "--csv", "--data", "mod"]).stdout), "");
    for (table, written) in [
        ("name;delay\nThorn;1,125", ""),
        ("name,delay\nThorn,1.13", "<delay>1.13</delay>"),
        ("Table 1\nid,name,mass,notes; why\n#1,Thorn,7,", "<mass>7</mass>"),
        ("name,penetration,shot_speed\nThorn,8,", "<penetrate>8</penetrate>"),
    ] {
        assert_eq!(changed(table), written, "{table}");
    }
}

#[test]
fn a_game_inside_the_plugins_folder_is_overridden_and_not_edited() {
    let home = with_shops();
    let game = home.copy(home.path("game"), "mod/naev").files("mod/naev");
    home.write("t.csv", "name,boost_speed\nSprint Burner,60");
    home.run(&["retune", "t.csv", "--in", "mod", "--data", "mod/naev"]).exits(0);
    assert!(home.files("mod/naev") == game);
    assert!(read(home.path("mod/outfits/shakedown/sprint_burner.xml")).contains("<speed>60<"));
}

#[test]
#[ignore = "needs the reference files"]
fn reference_a_loaded_bay_weighs_what_it_adds_to_a_ship() {
    let (home, game) = (Home::new(), reference("corpus/naev-0.10.4"));
    let stats = |arguments: &[&str]| home.json(&[&["stats", "--json", "--data", &game], arguments].concat());
    let [bare, laden] = [&["Kestrel"][..], &["Kestrel", "--fit", "Hyena Dock"]].map(|it| number(&stats(it)["mass"]));
    assert_near(number(&stats(&["Hyena Dock"])["mass_loaded"]), laden - bare, 1e-9, "the loaded mass");
}

#[test]
fn a_doubtful_table_names_its_line_and_changes_nothing() {
    let home = with_family();
    let before = home.files("mod");
    let retune = |table: &str| home.write("t.csv", table).over_game(&["retune", "t.csv", "--in", "mod"]);
    for (table, why) in [
        ("name,mass\r\nThorn,5\r\nThorm,5", "t.csv:3: no outfit is named `Thorm`; did you mean `Thorn`?"),
        ("name,mass\nThorn,5\n\nthorn,6", "t.csv:4: `Thorn` has a row already"),
        ("name,price\nThorn,\"9,500\"", "t.csv:2: `9,500` under `price` could be thousands or a fraction"),
        ("name;price\nThorn;9.500", "could be thousands or a fraction"),
        ("name,price\nThorn,9,500", "more cells than there are headings"),
        ("name,mass,Mass\nThorn,7,8", "t.csv:1: two columns are headed `mass`"),
        ("name,mass\nThorn,−7", "is below zero"),
        ("", "no column is headed `name`"),
        ("name,mass\nThorn,=A1", "is not a plain number"),
        ("name,mass\nThorn,NaN", "is not a plain number"),
        ("outfit,mass\nThorn,5", "t.csv:1: no column is headed `name`"),
    ] {
        retune(table).exits(1).says(why);
    }
    retune("name,damage_per_second,mas\nThorn,99,5")
        .exits(0)
        .says("is not one number in the file")
        .says("did you mean `mass`?");
    assert!(home.files("mod") == before);
}

#[test]
#[cfg(feature = "engine")]
fn no_gun_that_a_player_cannot_buy_is_lent() {
    let lent = |cheat: &str, is_listed: bool| {
        let home = with_shops();
        let gun = fleet_file("outfits/shakedown/pulse_cannon.xml").replace("Pulse Cannon", "Cheat");
        home.write("game/outfits/cheat.xml", edited(&gun, "9000", "1").replace("</outfit>", cheat));
        if is_listed {
            home.edit("game/tech/boats.xml", "<item>", "<item>Cheat</item><item>");
        }
        home.write("game/ships/kite.xml", "<ship name='Kite' inherits='Tern'/>");
        let result = home.over_game(&["duel", "Kite", "Tern", "--test-weapons", "--runs", "2", "--json"]).json();
        result["sides"][0]["weapons"][0]["name"].clone()
    };
    assert_eq!(lent("</outfit>", true), "Cheat");
    assert_eq!(lent("</outfit>", false), "Pulse Cannon");
    assert_eq!(lent("<tags><tag>noplayer</tag></tags></outfit>", true), "Pulse Cannon");
}

#[test]
#[ignore = "needs the reference files"]
fn reference_an_engines_figures_are_its_own_rows_and_no_mix_with_another_engine() {
    let stats =
        Home::new().json(&["stats", "Unicorp Hawk 160 Engine", "--data", &reference("corpus/naev-0.13"), "--json"]);
    let own = ["mass", "accel", "speed", "engine_limit"].map(|key| number(&stats[key]));
    assert_eq!(own, [6.0, 299.0, 295.0, 160.0]);
    assert_eq!(["mass", "fuel"].map(|key| number(&stats["secondary"][key])), [14.0, 100.0]);
}

#[test]
#[ignore = "needs Naev's data"]
fn every_outfit_of_the_real_game_comes_back_from_its_table_unchanged() {
    let home = Home::new();
    let table = home.run(&["compare", "--kind", "", "--csv", "--data", NAEV]).exits(0).stdout;
    assert!(table.lines().count() > 300);
    home.write("t.csv", table).write("mod/README", "");
    let run = home.run(&["retune", "t.csv", "--in", "mod", "--data", NAEV, "--diff"]).exits(0);
    assert_eq!((run.stdout.as_str(), run.stderr.contains("left out")), ("", false), "{}", run.stderr);
}

#[test]
fn a_misspelt_name_is_answered_as_an_outfit_or_a_ship_by_which_it_is_near() {
    let home = Home::new();
    home.run(&["stats", "Pulse Canon"]).exits(1).says("no outfit is named").says("`Pulse Cannon`");
    home.run(&["stats", "Petrle"]).exits(1).says("no ship is named").says("`Petrel`");
}
