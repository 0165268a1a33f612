//! The data's own shaders and sheets, as `record` draws them.

use image::RgbaImage;

use crate::{
    probe::{self, BOLT, FILE, GUN_FILE, HULL, SHIP, count},
    support::{Home, edited, read},
};

const CYAN: [u8; 3] = [0, 255, 255];
const YELLOW: [u8; 3] = [255, 255, 0];
const TARGET: &str = "[[scene.targets]]\nship = 'Probe'\nat = [110, 0]\n";

/// The probe after `seconds` of these `controls`, on black. `scene` is more of the demo's scene.
fn still(home: &Home, era: &str, controls: &str, seconds: &str, scene: &str) -> RgbaImage {
    home.write(
        "demo.toml",
        format!("version = 3\nticks = 600\nview = [400, 200]\n[controls]\n0 = '{controls}'\n[scene]\nship = 'Probe'\n{scene}"),
    );
    let record = "record --data mod --demo demo.toml --size 400x200 --backdrop black -o a.png".split(' ');
    home.run(&Vec::from_iter(record.chain(["--era", era, "--seconds", seconds]))).exits(0);
    image::open(home.path("a.png")).unwrap().into_rgba8()
}

/// The mean place of the pixels that are nearly `colour`.
#[track_caller]
fn middle(picture: &RgbaImage, colour: [u8; 3]) -> [f64; 2] {
    let is_so = |pixel: &image::Rgba<u8>| pixel.0.iter().zip(colour).all(|(level, wanted)| level.abs_diff(wanted) < 4);
    let places = Vec::from_iter(picture.enumerate_pixels().filter(|(.., pixel)| is_so(pixel)).map(|(x, y, _)| [x, y]));
    assert!(places.len() > 20, "{} pixels are {colour:?}", places.len());
    [0, 1].map(|axis| places.iter().map(|place| f64::from(place[axis])).sum::<f64>() / places.len() as f64)
}

#[test]
fn a_bolt_is_a_square_that_heads_along_x_and_its_colour_is_linear() {
    let home = probe::with_shaded_bolt(
        "colour = pos.x > 0.0 ? vec4(0, 1, 1, 1) : pos.y > 0.0 ? vec4(0, 0.2159, 0, 1) : vec4(1, 1, 0, 0.2159);",
    );
    home.edit(GUN_FILE, "<delay>0.2", "<delay>9");
    let picture = still(&home, "0.13", "primary", "1", "");
    // The ship is 48 px wide and a quarter of the picture high, so the zoom is 1. 0.2159 is 128 in sRGB.
    assert!(count(&picture, CYAN).abs_diff(10 * 20) <= 20, "{}", count(&picture, CYAN));
    let [front, port, starboard] = [CYAN, [0, 128, 0], [128, 128, 0]].map(|colour| middle(&picture, colour));
    assert!((front[0] - port[0] - 10.0).abs() < 1.0 && (starboard[1] - port[1] - 10.0).abs() < 1.0);
}

#[test]
fn a_loop_with_an_end_runs_whole_and_one_without_stops_and_shows_as_stripes() {
    let code = "float n = 0.0; for (int i = 0; i < 500; i++) n += 0.002; while (pos.x < 0.0) { for (;;) {} } colour = vec4(0, n, n, 1);";
    let home = probe::with_shaded_bolt(code);
    let picture = still(home.edit(GUN_FILE, "<delay>0.2", "<delay>9"), "0.13", "primary", "1", "");
    assert!(middle(&picture, CYAN)[0] > middle(&picture, [255, 0, 255])[0] + 8.0);
}

#[test]
fn check_reports_a_value_that_the_game_never_gives_a_shader() {
    let home = probe::with_shaded_bolt("colour = vec4(u_time, dt, spare, given);");
    let check =
        |declared: &str| home.write("mod/shaders/tint.glsl", declared).run(&["check", "mod", "--era", "0.13"]).stdout;
    let said = check("uniform float u_time, unused, given = 1.0;\nuniform float dt; float spare;");
    assert!(
        said.matches("[unset-uniform]").count() == 1 && said.contains("tint.glsl:2") && said.contains("u_fade"),
        "{said}"
    );
    assert!(check("float u_time, dt, given; in float spare;").contains("gives no `float spare`"));
}

#[test]
fn globals_see_the_uniforms_and_only_what_must_be_worked_out_is() {
    let home = probe::with_shaded_bolt(
        "float n = 0.0; bool b = later > 9.0 && bump(n) || later < 9.0 || bump(n); bump(colour.g);
        colour.rba = vec3(n, step(0.2, later) * float(b), 1);",
    );
    let globals = "uniform float u_time; float twice = 2.0 * u_time, later = twice; bool bump(inout float x) { x += 1.0; return true; }";
    home.write("mod/shaders/tint.glsl", globals);
    middle(&still(&home, "0.13", "primary", "1", ""), CYAN);
}

#[test]
fn check_reports_a_special_effect_that_the_game_cannot_load() {
    let home = probe::home();
    let shader = "<shader><vert>ovn.vert</vert><frag>own.frag</frag><size>9</size></shader>";
    home.write("mod/spfx/a.xml", "<spfx name='A'>")
        .write("mod/spfx/b.xml", format!("<spfx name='B'><anim>9</anim>{shader}</spfx>"));
    home.write("mod/glsl/own.vert", "").write("mod/glsl/own.frag", "out vec4 c; void main() {}");
    home.run(&["check", "mod", "--era", "0.12"]).exits(1).says("spfx/a.xml").says("did you mean `own.vert`?");
}

#[test]
fn a_trail_is_given_its_colour_its_life_and_its_pattern_in_each_era() {
    let body = "uniform vec4 c1; in vec2 pos; out vec4 colour;\n";
    for (era, element, path, code) in [
        (
            "0.13",
            "<shader>own.frag</shader>",
            "shaders/own.frag",
            "uniform vec2 t; void main() { colour = mix(t.x, t.y, pos.x) > 0.5 ? c1 : vec4(1, 1, 0, 1); }",
        ),
        (
            "0.10",
            "<type>trail_wave</type>",
            "glsl/trail.frag",
            "uniform float t1, t2; subroutine vec4 shape(); subroutine uniform shape chosen;
            subroutine(shape) vec4 trail_default() { return vec4(0); }
            subroutine(shape) vec4 trail_wave() { return mix(t1, t2, pos.x) > 0.5 ? c1 : vec4(1, 1, 0, 1); }
            void main() { colour = chosen(); }",
        ),
    ] {
        let home = probe::home();
        let trail = format!(
            "<trail name='own'>{element}<thickness>4</thickness><ttl>0.6</ttl><glow r='0' g='0.5' b='1' a='1'/></trail>"
        );
        let ship = edited(SHIP, "<slots>", "<trail_generator x='-20' y='0' h='0'>own</trail_generator><slots>");
        home.write(
            FILE,
            ship.replace(
                "<accel>300</accel>",
                if era == "0.10" { "<thrust>300</thrust>" } else { "<accel>300</accel>" },
            ),
        );
        home.write("mod/trails/own.xml", trail).write(&format!("mod/{path}"), format!("{body}{code}"));
        let picture = still(&home, era, "thrust", "3", "");
        assert!(middle(&picture, YELLOW)[0] + 30.0 < middle(&picture, [0, 128, 255])[0], "{era}");
    }
}

#[test]
fn a_beam_is_as_long_as_its_range_and_as_wide_as_its_file_says() {
    let home = probe::home();
    let beam = "<outfit name='Probe Gun'><general><slot>weapon</slot></general><specific type='beam'><range>100</range>
        <duration>9</duration><shader r='0' g='1' b='1' a='1' width='8'>own</shader></specific></outfit>";
    let code = "uniform vec4 colour; in vec2 pos_px; out vec4 c; void main() { c = pos_px.x < 75.0 ? colour : vec4(1, 1, 0, 1); }";
    home.write(GUN_FILE, beam).write("mod/shaders/beam/own.frag", code);
    let picture = still(&home, "0.14", "primary", "1", "");
    assert!(count(&picture, CYAN).abs_diff(75 * 8) <= 8 && count(&picture, YELLOW).abs_diff(25 * 8) <= 8);
}

#[test]
fn an_effect_redraws_the_hull_and_its_vertex_shader_may_enlarge_it() {
    let home = probe::home();
    let plain = count(&still(&home, "0.13", "", "0.5", ""), HULL);
    let effect = "<effect name='Odd'><duration>9</duration><shader vertex='big.vert'>odd.frag</shader></effect>";
    let vertex = "uniform mat4 projection, tex_mat; in vec4 vertex; out vec2 tex_coord;
        void main() { tex_coord = (tex_mat * vertex).st; gl_Position = projection * vec4(2.0 * vertex.xy - 0.5, 0, 1); }";
    let fragment = "uniform sampler2D u_tex; uniform float u_timer, u_elapsed; in vec2 tex_coord; out vec4 c;
        void main() { c = texture(u_tex, tex_coord).grra * float(abs(u_timer - 8.5) < 0.1 && abs(u_elapsed - 0.5) < 0.1); }";
    home.write("mod/effects/odd.xml", effect)
        .write("mod/shaders/big.vert", vertex)
        .write("mod/shaders/odd.frag", fragment);
    home.write("mod/ships/lua/odd.lua", "function init(p) p:effectAdd('Odd') end");
    home.write(FILE, edited(SHIP, "<slots>", "<lua>odd.lua</lua><slots>"));
    let picture = still(&home, "0.13", "", "0.5", "");
    assert!(count(&picture, HULL) == 0 && count(&picture, CYAN).abs_diff(4 * plain) < plain / 2, "{plain}");
}

#[test]
fn a_hit_is_the_datas_own_sheet_or_shader() {
    let home = probe::home();
    let gun = edited(
        &read(home.path(GUN_FILE)),
        "<delay>",
        "<spfx_armour>Pop</spfx_armour><damage><physical>1</physical></damage><delay>",
    );
    home.write(GUN_FILE, gun).write(FILE, edited(SHIP, "<slots>", "<health><armour>900</armour></health><slots>"));
    let hit = |look: &str| {
        home.write("mod/spfx/pop.xml", format!("<spfx name='Pop'><anim>900</anim>{look}</spfx>"));
        still(&home, "0.12", "primary", "1.5", TARGET)
    };
    probe::paint(&home, "spfx/pop", 16, CYAN);
    let picture = hit("<gfx sx='2' sy='2'>pop.png</gfx>");
    assert!(middle(&picture, CYAN)[0] > middle(&picture, BOLT)[0]);
    home.write(
        "mod/glsl/pop.frag",
        "uniform vec3 tint = vec3(1); uniform int on; out vec4 c; void main() { c = vec4(tint, on); }",
    );
    let uniforms = "<uniforms><tint x='1' y='1' z='0'/><on int='1' x='1'/></uniforms>";
    let picture =
        hit(&format!("<shader><vert>project_pos.vert</vert><frag>pop.frag</frag><size>12</size>{uniforms}</shader>"));
    assert!(count(&picture, YELLOW).abs_diff(12 * 12) <= 40, "{}", count(&picture, YELLOW));
}

#[test]
fn check_places_a_mistake_in_an_include_and_record_draws_a_plain_look() {
    let home = probe::with_shaded_bolt("colour = tint;");
    home.write("mod/shaders/tint.glsl", "// The colour.\nvec4 tint = vec4(0, 1, 1, 1)");
    let run = home.run(&["check", "mod", "--era", "0.13"]).exits(1);
    run.says("error[bad-shader]: expected `;`").says("tint.glsl:2");
    home.run(&["record", "Probe", "--data", "mod", "--era", "0.13", "-o", "a.png"]).says("tint.glsl:2");
}

#[test]
fn a_copy_of_the_fleets_trail_takes_its_shaders_to_its_eras_folder() {
    for (era, folder) in [("0.12", "glsl"), ("0.13", "shaders")] {
        let home = Home::new();
        home.run(&["new", "Hauler", "--variant-of", "Pelican", "--into", "mod", "--era", era]).exits(0);
        assert!(
            ["flame.frag", "noise.glsl"]
                .iter()
                .all(|name| home.path(&format!("mod/{folder}/shakedown/{name}")).exists())
        );
        home.run(&["check", "mod", "--era", era, "--deny-warnings"]).exits(0);
    }
}

#[test]
fn a_clip_chooses_its_backdrop() {
    let home = Home::new();
    let corner = |name: &str| {
        home.run(&["record", "Tern", "--turntable", "--size", "160x90", "--backdrop", name, "-o", "a.png"]).exits(0);
        image::open(home.path("a.png")).unwrap().into_rgba8()[(1, 1)].0
    };
    assert_eq!([corner("White"), corner("#2b4a6f")], [[255; 4], [43, 74, 111, 255]]);
    home.run(&["record", "--backdrop", "sunset", "-o", "a.png"]).exits(2).says("nebula");
}
