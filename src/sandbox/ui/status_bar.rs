//! The bars beneath the scene: notices, hints on keys, exports, and what the last change did. None covers the scene.

use super::{menus, prelude::*};
use crate::{
    engine::{sim::Ghost, view::CameraSettings},
    sandbox::{Action, Changes, Export, Exports, Idle},
};

/// The most changed figures that are listed.
const MOST_CHANGES: usize = 12;

pub(super) fn show(
    mut layout: Layout,
    flown: Option<Flown>,
    (pace, playback, idle, page): (Res<Pace>, Res<Playback>, Res<Idle>, Res<State<Page>>),
    (stage, camera_settings): (Res<Stage>, Res<CameraSettings>),
    (notices, exports): (Res<Notices>, Res<Exports>),
) {
    let rate = flown.as_ref().map_or(1.0, |craft| pace.rate(craft.performance().time_mod));
    let states = [
        (matches!(*playback, Playback::Recording { .. }), theme::BAD, "Recording".to_owned()),
        (pace.paused, theme::WARN, "Paused".to_owned()),
        (idle.is_in_background && !pace.paused, theme::WARN, "Waiting for focus. Saves still reload".to_owned()),
        (camera_settings.free.is_some(), theme::WARN, "Double-click to follow again".to_owned()),
        (rate != 1.0, theme::FAINT, format!("Time ×{}", rounded(rate, 2))),
    ];
    let is_watching = matches!(*playback, Playback::Playing(_)) || stage.scene().is_on_autopilot();
    layout.panel("status", egui::Panel::bottom("status bar").resizable(false).default_size(25.0), |ui, settings| {
        let row = egui::vec2(ui.available_width(), 20.0);
        ui.allocate_ui_with_layout(row, egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.set_min_height(row.y);
            outputs(ui, &exports, &notices);
            for (_, colour, words) in states.into_iter().filter(|(holds, ..)| *holds && page.shows_scene()) {
                ui.separator();
                ui.colored_label(colour, words);
            }
            let news =
                Vec::from_iter(notices.current().filter(|it| !it.is_failure).map(|it| it.text.trim_end_matches('.')));
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| match (&news[..], &flown) {
                ([], Some(craft)) => hints(ui, key_hints(craft, **page, is_watching, ui, settings)),
                _ => _ = ui.add(egui::Label::new(widgets::prose(&news.join(". "))).truncate()),
            });
        });
        failures(ui, &notices);
    });
}

/// The failures are shown whole, however many lines that takes.
pub(super) fn failures(ui: &mut Ui, notices: &Notices) {
    for notice in notices.current().filter(|notice| notice.is_failure) {
        ui.add(egui::Label::new(RichText::new(widgets::prose(&notice.text)).color(theme::BAD)).wrap());
    }
}

/// From right to left, each export that is under way, or else a link to the last file that was made.
fn outputs(ui: &mut Ui, exports: &Exports, notices: &Notices) {
    let name_of = |file: &Path| file.file_name().unwrap_or_default().display().to_string();
    for (file, done) in exports.progress().take(2) {
        ui.button("Cancel")
            .on_hover_text(format!("Stop making {}", file.shown()))
            .sends(Export::Cancel(file.to_owned()));
        ui.add(egui::ProgressBar::new(done).desired_width(110.0).desired_height(8.0));
        ui.label(widgets::truncated(ui, &format!("Making {}", name_of(file)), 200.0));
    }
    if let Some(file) = notices.latest_output.as_ref().filter(|_| exports.progress().next().is_none()) {
        let link = |words: &str| egui::Link::new(RichText::new(words).color(theme::ACCENT).underline());
        ui.add(link("Show its folder")).sends(Export::Browse(file.with_file_name("")));
        ui.add(link(&format!("Open {}", name_of(file))))
            .on_hover_text(file.shown())
            .sends(Export::Browse(file.clone()));
    }
}

/// The main keys of this page, each with what it does, the most needed first.
fn key_hints(
    craft: &Blueprint,
    page: Page,
    is_watching: bool,
    ui: &Ui,
    settings: &Settings,
) -> Vec<(String, &'static str)> {
    let keys = |actions: &[Action]| Vec::from_iter(actions.iter().filter_map(|action| action.key(settings))).join(" ");
    let digits = match craft.mounts.len().min(9) {
        0 | 1 => String::new(),
        last => format!("1–{last}"),
    };
    let mut hints = Vec::from_iter((!settings.panels).then(|| (keys(&[Action::Panels]), "Show the panels")));
    match page {
        Page::Workbench => {
            hints.extend([(keys(&[Action::FireMount]), "Fire the selected mount"), (digits, "Fire one mount")])
        }
        Page::Fly | Page::Arena if is_watching => hints.push((keys(&[Action::Pause]), "Pause")),
        Page::Fly | Page::Arena => hints.extend([
            (keys(&[Action::Thrust]), if craft.as_ship().is_some() { "Thrust" } else { "Drive" }),
            (keys(&[Action::TurnLeft, Action::TurnRight]), "Turn"),
            (keys(&[Action::Primary]), "Fire"),
            (digits, "Fire one mount"),
            (keys(&[Action::AddTarget]), "Add a target"),
        ]),
        _ => hints.push((ui.ctx().format_shortcut(&menus::SEARCH), "Search")),
    }
    hints.push((keys(&[Action::Help]), "All the keys"));
    hints.retain(|(keys, _)| !keys.is_empty());
    hints
}

/// As many of the `hints` as fit.
fn hints(ui: &mut Ui, hints: Vec<(String, &str)>) {
    for (keys, words) in hints {
        if widgets::truncated(ui, &format!("{keys}   {words}"), f32::INFINITY).size().x > ui.available_width() {
            return;
        }
        ui.colored_label(theme::ACCENT, keys);
        ui.weak(words);
        ui.add_space(8.0);
    }
}

/// The figures that the last reload, edit or refit changed.
pub(super) fn show_changes(
    mut layout: Layout,
    mut changes: ResMut<Changes>,
    ghost: Res<Ghost>,
    page: Res<State<Page>>,
) {
    let list = if changes.is_dismissed || !page.shows_scene() { Vec::new() } else { changes.list() };
    if list.is_empty() {
        return;
    }
    layout.panel("changes", egui::Panel::bottom("changed figures").resizable(false), |ui, settings| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
            changes.is_dismissed = ui.button("Dismiss").clicked();
            if *page == Page::Fly {
                let button = ui.add(egui::Button::new("Ghost").selected(ghost.0.is_some()));
                button.on_hover_text(Action::Ghost.hint(settings)).sends(Action::Ghost);
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Min).with_main_wrap(true), |ui| {
                ui.spacing_mut().item_spacing = egui::vec2(16.0, 2.0);
                for change in list.iter().take(MOST_CHANGES) {
                    ui.add(egui::Label::new(widgets::change(change)).extend());
                }
                if list.len() > MOST_CHANGES {
                    ui.add(
                        egui::Label::new(RichText::new(format!("and {} more", list.len() - MOST_CHANGES)).weak())
                            .extend(),
                    );
                }
            });
        });
    });
}
