//! The top bar: the menus, the pages, and the buttons for searching, editing and recording.

use super::{
    menus::{self, Group, Item, Menu, Menus},
    prelude::*,
};
use crate::sandbox::DialogRequest;

/// In a narrower window the pages fold into a list, and in one narrower still the search box goes too.
const ROOM_FOR_PAGES: f32 = 1100.0;
const ROOM_FOR_SEARCH: f32 = 800.0;

pub(super) fn show(mut layout: Layout, menus: Menus) {
    let (page, width) = (**menus.page, layout.room().width());
    layout.panel("top", egui::Panel::top("top bar").exact_size(32.0), |ui, settings| {
        ui.horizontal_centered(|ui| {
            ui.scope(|ui| menu_bar(ui, &menus, settings));
            ui.separator();
            let pages = Page::all(menus.is_vehicle());
            if width >= ROOM_FOR_PAGES {
                for &(choice, title) in pages {
                    ui.selectable_label(page == choice, RichText::new(title).size(14.0)).sends(choice);
                }
            } else {
                let mut chosen = page;
                widgets::choose(ui, "page", &mut chosen, pages);
                Some(chosen).filter(|chosen| *chosen != page).into_iter().for_each(|chosen| ui.send(chosen));
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if page.shows_scene() {
                    record_button(ui, &menus, settings);
                }
                if let Some(item) = menus.open_in_editor() {
                    let hint = "Opens its file in your text editor, and each save shows here.\n\
                        A built-in or installed file is first copied into a plugin of yours.";
                    if ui.button(&item.label).on_hover_text(format!("{hint} ({})", item.keys(ui, settings))).clicked() {
                        item.run(ui, page);
                    }
                }
                if width >= ROOM_FOR_SEARCH {
                    let button = egui::Button::new(RichText::new("Search").weak()).fill(theme::WELL);
                    let button = button.shortcut_text(ui.ctx().format_shortcut(&menus::SEARCH));
                    ui.add_sized([ui.available_width().min(170.0), 20.0], button).sends(DialogRequest::Search);
                }
            });
        });
    });
}

fn record_button(ui: &mut Ui, menus: &Menus, settings: &Settings) {
    let (item, dot) = (menus.record(), egui::Id::new("record dot"));
    let button = egui::Button::new((egui::Atom::custom(dot, egui::Vec2::splat(10.0)), item.label.as_str())).atom_ui(ui);
    if let Some(place) = button.rect(dot) {
        ui.painter().rect_filled(place, if menus.is_recording() { 1.0 } else { 5.0 }, theme::BAD);
    }
    let format = settings.clip.format.extension().to_uppercase();
    let hint = format!(
        "Starts the scene again. When you stop, a clip of your flight is saved as {format}. ({})",
        item.keys(ui, settings)
    );
    if button.response.on_hover_text(hint).clicked() {
        item.run(ui, **menus.page);
    }
}

/// The menus, without the items that this page has no use for. While one is open, pointing at another opens that.
fn menu_bar(ui: &mut Ui, menus: &Menus, settings: &Settings) {
    let page = **menus.page;
    let ids = Menu::ALL.map(|menu| egui::Id::new(("menu", menu as usize)));
    let is_any_open = ids.iter().any(|id| egui::Popup::is_id_open(ui, *id));
    ui.spacing_mut().item_spacing.x = 4.0;
    for (menu, id) in Menu::ALL.into_iter().zip(ids) {
        let is_open = egui::Popup::is_id_open(ui, id);
        let button = ui.add(egui::Button::new(menus.title(menu)).frame_when_inactive(is_open));
        if is_any_open && !is_open && button.hovered() && !button.clicked() {
            egui::Popup::open_id(ui, id);
        }
        egui::Popup::menu(&button).id(id).show(|ui| {
            let mut groups = menus.groups(menu, settings);
            groups.iter_mut().for_each(|group| group.items.retain(|item| page.shows_scene() || !item.needs_scene));
            groups.retain(|group| !group.items.is_empty());
            ui.set_min_width(220.0);
            let has_ticks = groups.iter().flat_map(|group| &group.items).any(|item| item.is_on.is_some());
            for (index, Group { title, items }) in groups.iter().enumerate() {
                let list = |ui: &mut Ui| items.iter().for_each(|item| row(ui, item, has_ticks, page, settings));
                match title {
                    Some(title) => _ = ui.menu_button((tick(false, has_ticks), *title), list),
                    None if index == 0 => list(ui),
                    None => {
                        ui.separator();
                        list(ui);
                    }
                }
            }
        });
    }
}

/// The margin of a menu that has ticks, with a tick in it or none.
fn tick(is_on: bool, has_ticks: bool) -> RichText {
    RichText::new(if has_ticks { "✔" } else { "" }).color(if is_on {
        theme::ACCENT
    } else {
        egui::Color32::TRANSPARENT
    })
}

fn row(ui: &mut Ui, item: &Item, has_ticks: bool, page: Page, settings: &Settings) {
    let button = egui::Button::new((tick(item.is_on == Some(true), has_ticks), item.label.as_str()));
    let button = button.shortcut_text(item.keys(ui, settings)).wrap_mode(egui::TextWrapMode::Extend);
    let response = ui.add_enabled(item.is_enabled, button);
    widgets::named(&response, &item.label);
    if response.clicked() {
        item.run(ui, page);
        ui.close();
    }
}
