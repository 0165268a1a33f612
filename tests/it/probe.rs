//! A plugin whose ship is drawn in pure colours, so that counting pixels shows what it is doing.

use image::{Rgba, RgbaImage};

use crate::support::Home;

pub const HULL: [u8; 3] = [255, 0, 0];
pub const ENGINE: [u8; 3] = [0, 0, 255];
pub const BOLT: [u8; 3] = [0, 255, 0];
/// The hull of the graphic `spare`.
pub const SPARE: [u8; 3] = [255, 0, 255];

pub const FILE: &str = "mod/ships/probe.xml";
pub const SHIP: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<ship name="Probe">
 <GFX sx="2" sy="2">probe</GFX>
 <sound>shakedown/engine_light</sound>
 <characteristics><mass>50</mass></characteristics>
 <movement><accel>300</accel><turn>90</turn><speed>100</speed></movement>
 <slots>
  <weapon size='small' x="+10" y="0" h="0">Probe Gun</weapon> <!-- the nose -->
 </slots>
</ship>
"#;
pub const GUN_FILE: &str = "mod/outfits/gun.xml";
const GUN: &str = r#"<outfit name="Probe Gun"><general><slot>weapon</slot></general><specific type="bolt">
<gfx sx="2" sy="2">bolt</gfx><delay>0.2</delay><speed>100</speed><range>200</range></specific></outfit>"#;

/// A home with the plugin in `mod`.
pub fn home() -> Home {
    let home = Home::new();
    home.write(FILE, SHIP).write(GUN_FILE, GUN);
    paint(&home, "ship/probe/probe", 48, HULL);
    paint(&home, "ship/probe/probe_engine", 48, ENGINE);
    paint(&home, "ship/spare/spare", 48, SPARE);
    paint(&home, "outfit/space/bolt", 16, BOLT);
    home
}

/// As [`home`], for 0.13, with a bolt 20 px wide whose shader runs `code`. That includes the empty `tint.glsl`.
pub fn with_shaded_bolt(code: &str) -> Home {
    let home = home();
    let shader = format!("#include \"tint.glsl\"\nin vec2 pos;\nout vec4 colour;\nvoid main() {{ {code} }}");
    home.edit(GUN_FILE, r#"<gfx sx="2" sy="2">bolt"#, r#"<gfx type="shader" size="10">bolt.frag"#);
    home.write("mod/shaders/bolt.frag", shader).write("mod/shaders/tint.glsl", "");
    home
}

/// Writes a sheet of four frames, each `side` wide, with a square of `colour` in its middle.
pub fn paint(home: &Home, name: &str, side: u32, [red, green, blue]: [u8; 3]) {
    let is_inside = |at: u32| (side / 8..side - side / 8).contains(&(at % side));
    let pixel = |x, y| Rgba([red, green, blue, if is_inside(x) && is_inside(y) { 255 } else { 0 }]);
    let path = format!("mod/gfx/{name}.png");
    home.write(&path, "");
    RgbaImage::from_fn(2 * side, 2 * side, pixel).save(home.path(&path)).unwrap();
}

/// The pixels of `picture` that are nearly `colour`.
pub fn count(picture: &RgbaImage, colour: [u8; 3]) -> usize {
    picture
        .pixels()
        .filter(|pixel| pixel.0.iter().zip(colour).all(|(level, wanted)| level.abs_diff(wanted) < 40))
        .count()
}
