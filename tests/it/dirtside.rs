//! Dirtside II vehicles and armies.

use serde_json::{Value, json};

use crate::support::{Home, edited, line_of, list, read, reference};

const NAMESPACE: &str = "http://yagsbook.sourceforge.net/xml";

/// Hull 15 × 1.4 = 21, drive 21 × 80% = 17, guns 8 × 3 + 4, fire control 2 × 3: 72 points.
/// Its gun takes 6 capacity, its turret 3 and its second APSW 1, of 15.
const TANK: &str = r#"<vehicle name="Tank" xmlns="http://yagsbook.sourceforge.net/xml">
<statistics xmlns="http://yagsbook.sourceforge.net/xml/dirtside">
<size>3</size>
<stealth>0</stealth>
<armour front="2"></armour>
<mobility type="fastTracked"/>
<power type="hmt"/>
<elint><firecon quality="basic"/></elint>
<weapons>
<weapon type="MDC" class="3"><turret/></weapon>
<weapon type="APSW" number="2"/>
</weapons>
</statistics>
</vehicle>"#;

fn army(elements: &str) -> String {
    format!(
        "<import-army-list xmlns='{NAMESPACE}/dirtside' href='tank.xml'>\n<unit name='A'>{elements}</unit></import-army-list>"
    )
}

fn cost(home: &Home, text: &str) -> Value {
    home.write("tank.xml", text).json(&["dirtside", "tank.xml", "--json"])["vehicles"].clone()
}

#[test]
#[ignore = "needs the reference files"]
fn reference_all_179_vehicles_cost_what_yagsbook_says() {
    let ours = Home::new().json(&["dirtside", &reference("dirtside/vehicles.xml"), "--json"]);
    let points = list(&ours["vehicles"]).iter().map(|one| (one["name"].as_str().unwrap(), one["points"].clone()));
    assert_eq!(points.len(), 179);
    assert_eq!(points.collect::<Value>(), read(reference("dirtside/points.json")).parse::<Value>().unwrap());
}

#[test]
#[ignore = "needs the reference files"]
fn reference_the_specs_example_as_printed_is_286_points_and_12_of_20() {
    let spec = read(reference("spec/dirtside-vehicle.txt"));
    let example = &spec[spec.find("<statistics xmlns").unwrap()..spec.find("</statistics>").unwrap()];
    let vehicle = &cost(&Home::new(), &format!("{example}</statistics>"))[0];
    assert_eq!([&vehicle["points"], &vehicle["capacity_used"], &vehicle["capacity"]], [286, 12, 20]);
}

#[test]
fn a_vehicle_is_found_alone_in_a_list_in_an_article_or_under_a_prefix_but_not_in_another_game() {
    let home = Home::new();
    let expected = json!([{ "name": "Tank", "points": 72, "capacity": 15, "capacity_used": 10 }]);
    let prefixed = edited(TANK, "<vehicle name=\"Tank\" xmlns=", "<y:vehicle name=\"Tank\" xmlns:y=")
        .replace("</vehicle", "</y:vehicle");
    let other_game = TANK.replace("/dirtside", "/yags");
    for text in [
        TANK.to_owned(),
        format!("<vehicles xmlns='{NAMESPACE}'>{TANK}{other_game}</vehicles>"),
        format!("<article><body><sect1>{TANK}</sect1></body></article>"),
        prefixed,
    ] {
        assert_eq!(cost(&home, &text), expected, "{text}");
    }
}

#[test]
fn an_army_adds_up_and_house_rules_change_it() {
    let home = Home::new();
    home.write("tank.xml", TANK)
        .write("army.xml", army("<element number='3'>Tank</element><element number='2' cost='20'>Rifles</element>"))
        .write("house.toml", include_str!("../fixtures/house-rules-1.toml"));
    let armies = |more: &[&str]| home.json(&[&["dirtside", "army.xml", "--json"], more].concat())["armies"].clone();
    assert_eq!(
        armies(&[]),
        json!([{ "name": "Army", "points": 3 * 72 + 40, "units": [{ "name": "A", "points": 256 }] }])
    );
    assert_eq!(armies(&["--rules", "house.toml"])[0]["points"], 3 * (72 + 6) + 40);

    home.write("army.xml", army("<element>Tnak</element>"));
    home.run(&["check", "army.xml"]).exits(1).says("army.xml:2").says("did you mean `Tank`?");
}

#[test]
fn each_illegal_design_is_found_on_its_line() {
    let home = Home::new();
    assert_eq!(home.write("tank.xml", TANK).findings(&["tank.xml"]), []);
    for (old, new, code) in [
        ("<size>3", "<size>6", "oversize"),
        ("<size>3", "<size>1", "over-capacity"),
        ("<stealth>0", "<stealth>4", "exceeds-size"),
        ("front=\"2\"", "front=\"4\"", "exceeds-size"),
        ("</armour>", "<reactive/><ablative/></armour>", "both-armour-specials"),
        ("\"MDC\"", "\"RFAC\"", "weapon-class"),
        ("\"APSW\"", "\"GMS/L\"", "missing-quality"),
        ("fastTracked", "fastTraked", "unknown-value"),
    ] {
        let findings = home.write("tank.xml", edited(TANK, old, new)).findings(&["tank.xml"]);
        assert!(findings.contains(&(code.to_owned(), line_of(TANK, old))), "{code}: {findings:?}");
    }
    assert_eq!(cost(&home, &edited(TANK, "<stealth>0", "<stealth>4"))[0]["points"], 72 + 20 * 3 * 4);
}

#[test]
fn the_card_gives_dice_and_ranges_and_its_page_escapes_names() {
    let home = Home::new();
    home.write("tank.xml", edited(TANK, "\"Tank\"", "\"&lt;script>\""));
    let card = home.run(&["dirtside", "tank.xml", "--html", "cards.html"]).exits(0).stdout;
    let card = card.split_whitespace().collect::<Vec<_>>().join(" ");
    for words in
        ["Target die D8", "Move 12\"", "front 2, side and rear 1", "close 24\" D8", "medium 36\" D6", "long 48\" D4"]
    {
        assert!(card.contains(words), "{words}: {card}");
    }
    let page = read(home.path("cards.html"));
    assert!(page.contains("<h2>&lt;script&gt;</h2>") && !page.contains("<script"));
    assert!(page.contains("<svg") && page.contains("<polygon"), "the card has no picture: {page}");
}

#[test]
fn an_armys_name_heads_its_list_as_it_was_typed() {
    let home = Home::new();
    let named = edited(&army("<element>Tank</element>"), " href", " name='3rd NAC &lt;Lancers>' href");
    home.write("tank.xml", TANK).write("army.xml", named);
    home.run(&["dirtside", "army.xml", "--html", "cards.html"]).exits(0).says("3rd NAC <Lancers>\n");
    assert!(read(home.path("cards.html")).contains(">3rd NAC &lt;Lancers&gt;</h2>"));
    assert_eq!(home.findings(&["army.xml"]), []);
}

#[test]
fn thick_sides_and_a_name_used_twice_are_found() {
    let home = Home::new();
    let thick = edited(TANK, "front=\"2\"", "front=\"2\" side=\"4\"");
    home.write("tank.xml", &thick);
    assert_eq!(home.findings(&["tank.xml"]), [("exceeds-size".to_owned(), line_of(&thick, "side="))]);
    home.write("tank.xml", format!("<vehicles>{TANK}{TANK}</vehicles>"))
        .write("army.xml", army("<element>Tank</element>"));
    assert_eq!(home.findings(&["army.xml"]), [("duplicate-name".to_owned(), 2)]);
}

#[test]
fn a_loose_army_brings_its_vehicles_even_where_two_files_name_each_other() {
    let home = Home::new();
    let both = format!("<article>{TANK}{}</article>", army("").replace("tank.xml", "army.xml"));
    home.write("tank.xml", both).write("army.xml", army("<element>Tank</element>"));
    assert_eq!(home.json(&["stats", "army.xml", "--json"])["points"], 72);
}
