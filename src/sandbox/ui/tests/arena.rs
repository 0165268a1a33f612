//! The Arena page.

use super::*;
use crate::{
    engine::sim::{self, Referee},
    model::demo::Demo,
    sandbox::Arena,
};

#[test]
fn the_chart_runs_again_after_a_save_and_any_of_its_bouts_is_watched_and_saved() {
    let user = User::new();
    let kite =
        |armour| format!("<ship name='Kite' inherits='Petrel'><health><armour>{armour}</armour></health></ship>");
    fs::write(user.kite(), kite(9000)).unwrap();
    let mut panels = user.opens("Kite");
    panels.app.world_mut().resource_mut::<Arena>().runs = 2;
    panels.click("Arena");
    panels.sees("Against Petrel");
    panels.click("Clear");
    panels.click("Add an opponent…");
    panels.types("Skua");
    panels.press(egui::Key::Enter);
    // Wilson's interval for two wins in two starts at 34%.
    panels.sees("Against Skua: 100% (34–100)");
    fs::write(user.kite(), kite(1)).unwrap();
    panels.sees("Against Skua: 0% (0–66), was 100% (34–100)");

    panels.click_on("Bout 2. Skua won");
    let listed = panels.app.world().resource::<Arena>().matches[0].bouts.outcomes[1].clone();
    panels.until("the replay", |_, world| {
        (matches!(world.resource(), Playback::Playing(_)) && world.resource::<Stage>().scene().seed == listed.seed)
            .then_some(())
    });
    sim::seek(panels.app.world_mut(), listed.ticks);
    assert_eq!(panels.app.world().resource::<Referee>().outcome, Some(listed.clone()));
    panels.click("Save as a demo");
    panels.sees("Saved");
    let file = fs::read_dir(user.path("out")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(Demo::load(&file).unwrap().scene, *panels.app.world().resource::<Stage>().scene());

    panels.click("Fly against it");
    panels.sees("Another bout");
    assert!(!panels.app.world().resource::<Stage>().scene().is_on_autopilot());
    panels.click("Fly");
    panels.until("the bout to end", |_, world| world.resource::<Stage>().scene().bout.is_none().then_some(()));
}
