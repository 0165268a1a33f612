//! The bar under a replay.

use bevy::prelude::*;
use bevy_egui::egui;

use super::{layout::Layout, widgets};
use crate::{
    engine::{
        hud::theme,
        sim::{Built, Pace, Playback, Player, Tick},
    },
    model::flight::Motion,
    sandbox::{Export, Page, Seek},
};

pub(super) fn show(
    mut layout: Layout,
    player: Single<(&Built, &Motion), With<Player>>,
    (mut playback, mut pace, tick, page): (ResMut<Playback>, ResMut<Pace>, Res<Tick>, Res<Page>),
    (mut seeks, mut exports): (MessageWriter<Seek>, MessageWriter<Export>),
) -> Result {
    let (Playback::Playing(demo), Page::Fly) = (&*playback, *page) else { return Ok(()) };
    let (blueprint, motion) = *player;
    let is_over = playback.is_over(tick.0);
    let mut is_closed = false;
    layout.panel("replay", egui::Panel::bottom("replay bar"), |ui, _| {
        ui.add_space(4.0);
        let mut at = tick.0;
        ui.spacing_mut().slider_width = ui.available_width();
        if ui.add(egui::Slider::new(&mut at, 0..=demo.ticks).show_value(false).trailing_fill(true)).changed() {
            seeks.write(Seek(at));
        }
        ui.horizontal(|ui| {
            if ui.button(if pace.paused || is_over { "Play" } else { "Pause" }).clicked() {
                pace.paused = !pace.paused && !is_over;
                if is_over {
                    seeks.write(Seek(0));
                }
            }
            ui.monospace(format!("{:.1} / {:.1} s", tick.seconds(), Tick(demo.ticks).seconds()));
            for speed in [0.25, 0.5, 1.0, 2.0, 4.0] {
                ui.selectable_value(&mut pace.speed, speed, format!("×{speed}"));
            }
            if ui.button("Export GIF").on_hover_text("Other formats are under Capture").clicked() {
                exports.write(Export::Clip("gif"));
            }
            is_closed = ui.button("Take over").on_hover_text("Stop replaying, and fly on from here").clicked();
        });
        if demo.is_outdated_by(blueprint) {
            let gap = demo
                .end
                .filter(|_| is_over)
                .map(|end| format!(" It ends {:.0} px from where it did.", end.distance(motion.position)));
            widgets::note(
                ui,
                theme::WARN,
                format!("The data has changed since this demo was flown.{}", gap.unwrap_or_default()),
            );
        }
    })?;
    if is_closed {
        *playback = Playback::Idle;
        pace.speed = 1.0;
    }
    Ok(())
}
