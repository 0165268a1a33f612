//! What lies over the picture: why time stands still, what the last change did, the first keys, and notices.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, RichText, Ui, vec2};

use super::{layout::Layout, widgets};
use crate::{
    engine::{
        hud::{scoreboard, theme},
        sim::{Ghost, Pace, Playback, Stage},
        view::CameraSettings,
    },
    sandbox::{Action, Changes, Idle, Notices, Page},
};

const MARGIN: f32 = 10.0;
/// The most changed figures that are listed.
const CHANGES: usize = 16;

fn card<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let frame = egui::Frame::new().fill(theme::WELL).stroke(ui.visuals().widgets.noninteractive.bg_stroke);
    frame.corner_radius(4).inner_margin(6).show(ui, contents).inner
}

/// Something that floats at one `corner` of `room`.
fn area(id: &str, corner: Align2, room: egui::Rect) -> egui::Area {
    egui::Area::new(egui::Id::new(id)).fade_in(false).pivot(corner).fixed_pos(corner.pos_in_rect(&room.shrink(MARGIN)))
}

pub(super) fn show_state(
    mut layout: Layout,
    (pace, idle, page, stage): (Res<Pace>, Res<Idle>, Res<Page>, Res<Stage>),
    (ghost, camera_settings, mut changes): (Res<Ghost>, Res<CameraSettings>, ResMut<Changes>),
    mut actions: MessageWriter<Action>,
) -> Result {
    if !page.shows_scene() {
        return Ok(());
    }
    let (context, room) = (layout.context()?, layout.room.0);
    let room = room.with_min_y(room.top() + if stage.scene().bout.is_some() { scoreboard::HEIGHT } else { 0.0 });
    area("state", Align2::LEFT_TOP, room).show(&context, |ui| {
        ui.set_max_width((room.width() - 210.0).clamp(170.0, 420.0));
        if !layout.settings.panels && ui.button(Action::Panels.with_key("Show the panels", &layout.settings)).clicked()
        {
            actions.write(Action::Panels);
        }
        let states = [
            (pace.paused, "Paused"),
            (idle.is_in_background && !pace.paused, "Waiting for focus. Saves still reload."),
            (camera_settings.free.is_some(), "Free camera. Double-click to follow again."),
        ];
        for (_, text) in states.into_iter().filter(|(holds, _)| *holds) {
            card(ui, |ui| ui.weak(text));
        }
        let list = if changes.is_dismissed { Vec::new() } else { changes.list() };
        if !list.is_empty() {
            card(ui, |ui| {
                for change in list.iter().take(CHANGES) {
                    ui.label(widgets::change(change));
                }
                ui.horizontal(|ui| {
                    let button = egui::Button::new("Ghost").selected(ghost.0.is_some());
                    if *page == Page::Fly
                        && ui.add(button).on_hover_text(Action::Ghost.hint(&layout.settings)).clicked()
                    {
                        actions.write(Action::Ghost);
                    }
                    changes.is_dismissed = ui.button("Dismiss").clicked();
                });
            });
        }
    });
    Ok(())
}

/// Each of the first keys, until it has been used.
pub(super) fn show_first_keys(mut layout: Layout, (page, playback): (Res<Page>, Res<Playback>)) -> Result {
    let (context, room, settings) = (layout.context()?, layout.room.0, &layout.settings);
    let unused = Action::FIRST.into_iter().filter(|action| !settings.keys_used.contains(action));
    let unused: Vec<(String, Action)> = unused.filter_map(|action| Some((action.key(settings)?, action))).collect();
    if unused.is_empty() || *page != Page::Fly || matches!(*playback, Playback::Playing(_)) {
        return Ok(());
    }
    area("first keys", Align2::RIGHT_CENTER, room).interactable(false).show(&context, |ui| {
        card(ui, |ui| {
            egui::Grid::new("keys").min_col_width(10.0).show(ui, |ui| {
                for (key, action) in unused {
                    ui.label(RichText::new(key).color(theme::ACCENT));
                    ui.label(if action == Action::Help { "All the keys" } else { action.label() });
                    ui.end_row();
                }
            });
        });
    });
    Ok(())
}

/// They stack up from the bottom right, where no page has a heading, and clicks pass through them.
pub(super) fn show_notices(mut layout: Layout, notices: Res<Notices>) -> Result {
    let context = layout.context()?;
    let room = Some(layout.room.0).filter(egui::Rect::is_positive).unwrap_or(context.viewport_rect());
    area("notices", Align2::RIGHT_BOTTOM, room).interactable(false).order(egui::Order::Tooltip).show(&context, |ui| {
        let width = (room.width() - 210.0).clamp(170.0, 420.0);
        ui.allocate_ui_with_layout(vec2(width, 0.0), egui::Layout::top_down(egui::Align::Min), |ui| {
            for notice in notices.current() {
                card(ui, |ui| {
                    widgets::note(ui, if notice.is_failure { theme::BAD } else { theme::TEXT }, &notice.text)
                });
            }
        });
    });
    Ok(())
}
