//! The search box, which reaches every ship, vehicle, outfit and trail, and every item of the menus.

use bevy_egui::egui::{Key, Modifiers};

use super::{
    menus::{Item, Menu, Menus},
    prelude::*,
};
use crate::sandbox::{Awaited, Dialog, DialogRequest, Dialogs, Fly};

const ROW: f32 = 22.0;
const MOST_ROWS: usize = 12;

pub(super) fn show(layout: Layout, menus: Menus, mut dialogs: ResMut<Dialogs>) {
    let Some(Dialog::Search { typed, row }) = &mut dialogs.modal else { return };
    let (context, settings, id) = (layout.context(), &*layout.settings, egui::Id::new("search"));
    let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 44.0]);
    let modal = egui::Modal::new(id).area(area).show(&context, |ui| {
        ui.set_width(520.0);
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let (down, up, is_entered) = (pressed(Key::ArrowDown), pressed(Key::ArrowUp), pressed(Key::Enter) > 0);
        let field = egui::TextEdit::singleline(typed).hint_text("A ship, an outfit or something to do");
        let field = ui.add(field.desired_width(f32::INFINITY));
        field.request_focus();
        let found = find(&menus, settings, typed);
        *row = (if field.changed() { 0 } else { *row } + down).saturating_sub(up).min(found.len().saturating_sub(1));
        let first = (*row + 1).saturating_sub(MOST_ROWS);
        let mut chosen = found.get(*row).filter(|_| is_entered);
        for (index, entry @ (place, item)) in found.iter().enumerate().skip(first).take(MOST_ROWS) {
            let aside = format!("{place}   {}", item.keys(ui, settings));
            let button =
                egui::Button::selectable(index == *row, &item.label).shortcut_text(aside.trim_end()).truncate();
            let response = ui.add_enabled(item.is_enabled, button.min_size(egui::vec2(ui.available_width(), ROW)));
            widgets::named(&response, format!("{}, {place}", item.label));
            chosen = chosen.or(response.clicked().then_some(entry));
        }
        match found.len().saturating_sub(first + MOST_ROWS) {
            0 if found.is_empty() => _ = ui.weak("Nothing matches."),
            0 => {}
            more => _ = widgets::note(ui, theme::FAINT, format!("and {more} more")),
        }
        if let Some((_, item)) = chosen.filter(|(_, item)| item.is_enabled) {
            ui.send(DialogRequest::CloseModal);
            item.run(ui, **menus.page);
        }
    });
    if modal.should_close() {
        context.send(DialogRequest::CloseModal);
    }
}

/// Whatever has each word that is `typed`, the best match first. Each comes with the words for where it belongs.
fn find<'a>(menus: &'a Menus, settings: &'a Settings, typed: &str) -> Vec<(String, Item<'a>)> {
    let catalogue = &*menus.catalogue;
    let crafts = catalogue.crafts().map(|(name, _)| {
        let kind = catalogue
            .definitions
            .ships
            .get(name)
            .map_or("Dirtside vehicle".to_owned(), |ship| format!("Ship, {}", ship.class()));
        (kind, Item::new(name, || Fly(name.to_owned())))
    });
    let actions = Menu::ALL.into_iter().flat_map(|menu| {
        let (menu, groups) = (menus.title(menu), menus.groups(menu, settings));
        groups.into_iter().flat_map(move |group| {
            let place = group.title.map_or(menu.to_owned(), |title| format!("{menu} > {title}"));
            group.items.into_iter().map(move |item| (place.clone(), item))
        })
    });
    let outfits = catalogue.definitions.outfits.iter().filter(|(_, outfit)| catalogue.lists(outfit.name.at.origin()));
    let outfits = outfits.map(|(name, _)| ("Outfit", Referent::Outfit, name));
    let trails = catalogue.definitions.trails.keys().map(|name| ("Trail", Referent::Trail, name));
    let parts = outfits
        .chain(trails)
        .map(|(place, kind, name)| (place.to_owned(), Item::new(name, move || Awaited::Thing(Thing::new(kind, name)))));
    let ranked = actions.chain(crafts).chain(parts).filter_map(|(place, item)| {
        Some((rank(typed, &item.label, &format!("{place} {}", item.also))?, (place, item)))
    });
    let mut ranked = Vec::from_iter(ranked);
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, entry)| entry).collect()
}

/// How well a `label` matches what is `typed`, from 0 for the best. A word may be among the `others` instead.
fn rank(typed: &str, label: &str, others: &str) -> Option<usize> {
    let [typed, label, others] = [typed.trim(), label, others].map(str::to_lowercase);
    let starts_word = |text: &str, word: &str| text.split_whitespace().any(|other| other.starts_with(word));
    let all = |holds: &dyn Fn(&str) -> bool| typed.split_whitespace().all(holds);
    let tests = [
        label == typed,
        label.starts_with(&typed),
        all(&|word| starts_word(&label, word)),
        all(&|word| label.contains(word)),
        all(&|word| label.contains(word) || starts_word(&others, word)),
    ];
    tests.iter().position(|passes| *passes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_name_comes_before_its_start_its_words_and_its_other_words() {
        let ranks =
            ["Shark", "Shark II", "Empire Shark", "Loanshark", "Fish"].map(|label| rank(" SHARK", label, "sharks"));
        assert_eq!(ranks, [0, 1, 2, 3, 4].map(Some));
        assert_eq!(["shark emp", "shark pirate"].map(|typed| rank(typed, "Empire Shark", "")), [Some(2), None]);
    }
}
