//! The cards that float over the scene: why time stands still, what the last change did, hints on keys, and notices.

use bevy_egui::egui::{Align2, vec2};

use super::prelude::*;
use crate::{
    engine::{hud::scoreboard, sim::Ghost, view::CameraSettings},
    sandbox::{Action, Changes, Idle},
};

const MARGIN: f32 = 10.0;
/// The most changed figures that are listed.
const MOST_CHANGES: usize = 16;

fn card<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let frame = egui::Frame::new().fill(theme::WELL).stroke(ui.visuals().widgets.noninteractive.bg_stroke);
    frame.corner_radius(4).inner_margin(6).show(ui, contents).inner
}

/// Something that floats at one `corner` of `room`.
fn area(id: &str, corner: Align2, room: egui::Rect) -> egui::Area {
    egui::Area::new(egui::Id::new(id)).fade_in(false).pivot(corner).fixed_pos(corner.pos_in_rect(&room.shrink(MARGIN)))
}

pub(super) fn show(
    layout: Layout,
    (pace, playback, idle, page): (Res<Pace>, Res<Playback>, Res<Idle>, Res<State<Page>>),
    (stage, ghost, camera_settings): (Res<Stage>, Res<Ghost>, Res<CameraSettings>),
    (mut changes, notices): (ResMut<Changes>, Res<Notices>),
) {
    let (context, room, settings) = (layout.context(), layout.room(), &*layout.settings);
    if page.shows_scene() {
        let room = room.with_min_y(room.top() + if stage.scene().bout.is_some() { scoreboard::HEIGHT } else { 0.0 });
        area("state", Align2::LEFT_TOP, room).show(&context, |ui| {
            ui.set_max_width(card_width(room));
            if !settings.panels {
                ui.button(Action::Panels.with_key("Show the panels", settings)).sends(Action::Panels);
            }
            let states = [
                (pace.paused, "Paused"),
                (idle.is_in_background && !pace.paused, "Waiting for focus. Saves still reload."),
                (camera_settings.free.is_some(), "Free camera. Double-click to follow again."),
            ];
            for (_, text) in states.into_iter().filter(|(holds, _)| *holds) {
                card(ui, |ui| ui.weak(text));
            }
            changed_figures(ui, &mut changes, (*page == Page::Fly).then_some(&*ghost), settings);
        });
    }
    if *page == Page::Fly && !matches!(*playback, Playback::Playing(_)) {
        first_keys(&context, room, settings);
    }
    show_notices(&context, if room.is_positive() { room } else { context.viewport_rect() }, &notices);
}

/// The width of a card, which leaves room for the flight instruments beside it.
fn card_width(room: egui::Rect) -> f32 {
    (room.width() - 210.0).clamp(170.0, 420.0)
}

/// The figures that the last change moved. The button for the `ghost` shows only where that is given.
fn changed_figures(ui: &mut Ui, changes: &mut Changes, ghost: Option<&Ghost>, settings: &Settings) {
    let list = if changes.is_dismissed { Vec::new() } else { changes.list() };
    if list.is_empty() {
        return;
    }
    card(ui, |ui| {
        for change in list.iter().take(MOST_CHANGES) {
            ui.label(widgets::change(change));
        }
        ui.horizontal(|ui| {
            if let Some(ghost) = ghost {
                let button = ui.add(egui::Button::new("Ghost").selected(ghost.0.is_some()));
                button.on_hover_text(Action::Ghost.hint(settings)).sends(Action::Ghost);
            }
            changes.is_dismissed = ui.button("Dismiss").clicked();
        });
    });
}

/// The keys that a new user needs, each until it has been used.
fn first_keys(context: &egui::Context, room: egui::Rect, settings: &Settings) {
    let unused = Action::FIRST.into_iter().filter(|action| !settings.keys_used.contains(action));
    let unused: Vec<(String, Action)> = unused.filter_map(|action| Some((action.key(settings)?, action))).collect();
    if unused.is_empty() {
        return;
    }
    area("first keys", Align2::RIGHT_CENTER, room).interactable(false).show(context, |ui| {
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
}

/// Notices stack up from the bottom right, where no page has a heading. Clicks pass through them.
fn show_notices(context: &egui::Context, room: egui::Rect, notices: &Notices) {
    area("notices", Align2::RIGHT_BOTTOM, room).interactable(false).order(egui::Order::Tooltip).show(context, |ui| {
        ui.allocate_ui_with_layout(vec2(card_width(room), 0.0), egui::Layout::top_down(egui::Align::Min), |ui| {
            for notice in notices.current() {
                let colour = if notice.is_failure { theme::BAD } else { theme::TEXT };
                card(ui, |ui| widgets::note(ui, colour, &notice.text));
            }
        });
    });
}
