//! The dialog for dropped art, and the buttons that make art again.

use image::{Rgba, RgbaImage};

use super::*;
use crate::{data::art::picture, sandbox::Importer};

/// A dart that points up, in one colour.
fn dart(user: &User, colour: [u8; 3]) -> PathBuf {
    let [red, green, blue] = colour;
    let alpha = |x: u32, y: u32| if (4..36).contains(&y) && 3 * x.abs_diff(20) < y { 255 } else { 0 };
    let file = user.path("red_dart.png");
    RgbaImage::from_fn(41, 40, |x, y| Rgba([red, green, blue, alpha(x, y)])).save(&file).unwrap();
    file
}

fn drop_file(panels: &mut Panels, path_buf: PathBuf) {
    panels.app.world_mut().write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
}

#[test]
fn dropped_art_becomes_a_ship_whose_sheets_can_be_made_again_and_taken_back() {
    let user = User::new();
    let mut panels = user.opens("Tern");
    panels.app.world_mut().resource_mut::<Settings>().plugin = Some(user.path("mod"));
    drop_file(&mut panels, dart(&user, [255, 0, 0]));
    panels.sees("This is a picture from above");
    panels.app.world_mut().resource_mut::<Importer>().order.drawing.size = Some(16);
    panels.click("Create");
    panels.sees("as 8×8 frames of 16 px, from a picture from above with its nose pointing up");
    panels.click("Fly it");
    panels.until_flying("Red Dart");

    let sheet = user.path("mod/gfx/ship/red/red_dart.webp");
    let is_red = || {
        let middle = *picture::decode(&default(), &fs::read(&sheet).unwrap()).unwrap().get_pixel(8, 8);
        middle[0] > middle[2]
    };
    assert!(is_red());
    dart(&user, [0, 0, 255]);
    panels.click("Workbench");
    panels.click("Sheets");
    panels.until("blue sheets", |_, _| (!is_red()).then_some(()));
    panels.take_back();
    panels.until("red sheets", |_, _| is_red().then_some(()));
}

#[test]
fn art_that_cannot_be_used_says_why_and_cannot_be_created() {
    let user = User::new();
    let mut panels = user.opens("Tern");
    RgbaImage::new(20, 20).save(user.path("blank.png")).unwrap();
    drop_file(&mut panels, user.path("blank.png"));
    panels.sees("it is transparent all over");
    assert!(panels.until("the button", |root, _| Some(root.query_by_label("Create")?.accesskit_node().is_disabled())));
    panels.click("Cancel");
    panels.until_gone("Create");
}
