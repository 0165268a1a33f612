//! Mirrored and stacked mounts.

use super::*;

/// A ship whose mounts are at these places.
fn kite_with(mounts: &[[i32; 2]]) -> String {
    let slots: String = mounts.iter().map(|[x, y]| format!("<weapon size='small' x='{x}' y='{y}' h='0'/>")).collect();
    KITE.replace("</ship>", &format!("<slots>{slots}</slots></ship>"))
}

#[test]
fn mirror_moves_the_twin_that_is_there_and_the_pair_then_moves_together() {
    let user = User::new();
    fs::write(user.kite(), kite_with(&[[10, 4], [8, -5], [2, 0], [2, 0]])).unwrap();
    let mut panels = user.opens("Kite");
    panels.tab("Edit");
    panels.tab("1");
    panels.click("Mirror onto 2");
    panels.sees("Move its mirror twin, 1, with it");
    panels.fill("y", "-7");
    panels.click("Move its mirror twin, 1, with it");
    panels.fill("x", "11");
    panels.tab("3");
    panels.sees("Stacked with 4.");
    panels.save_all(1);
    assert_eq!(user.read("mod/ships/kite.xml"), kite_with(&[[10, 7], [11, -7], [2, 0], [2, 0]]));
}
