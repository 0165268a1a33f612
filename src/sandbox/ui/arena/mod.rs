//! The Arena's panel: who fights, a chart of the results, and each bout to watch. It takes the ship list's place, so
//! that the tabs on the right stay in reach.

mod chart;
mod detail;
mod sweep;

use super::prelude::*;
use crate::{
    model::{
        combat::{Likeness, Member, Terms, Unarmed},
        outfitting,
    },
    sandbox::{Arena, ArenaRequest, EditRequest, Editor, Fly, Sweep},
};

pub(super) fn show(
    mut layout: Layout,
    flown: Flown,
    (stage, catalogue, arena, sweep): (Res<Stage>, Res<Catalogue>, Res<Arena>, Res<Sweep>),
    editor: Res<Editor>,
    (mut chosen, mut form): (Local<usize>, Local<sweep::Form>),
) {
    let panel = egui::Panel::left("arena panel").default_size(370.0).size_range(350.0..=560.0);
    layout.panel("arena", panel, |ui, _| {
        ui.add_space(4.0);
        let heading =
            ui.button(RichText::new(format!("{} ⏷", flown.name)).heading()).on_hover_text("Choose another ship");
        widgets::pick_from(&heading, false, || catalogue.ship_names().collect())
            .into_iter()
            .for_each(|it| ui.send(Fly(it)));
        let Some(ship) = flown.as_ship() else {
            ui.label("Only ships fight here. Choose one above.");
            return;
        };
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if editor.has_unsaved() {
                ui.horizontal(|ui| {
                    ui.label(RichText::new("The bouts use your unsaved edits.").color(theme::WARN));
                    ui.button("Review and save…").sends(EditRequest::Review);
                });
            }
            terms(ui, &arena, &catalogue, ship.hull());
            if let Some(handicap) = arena.matches.iter().find_map(|one| one.duel.as_ref()?.handicap()) {
                widgets::note(ui, theme::WARN, format!("{handicap}."));
                ui.button("Fit it too, around its guns")
                    .sends(ArenaRequest::Terms(Terms { fills: true, ..arena.terms }));
            }
            opponents(ui, &arena, &mut chosen);
            let open = (*chosen).min(arena.matches.len().saturating_sub(1));
            *chosen = open;
            for (index, one) in arena.matches.iter().enumerate() {
                let hull = catalogue.definitions.ships.get(&one.opponents[0].entry.ship);
                let likeness = arena
                    .likeness
                    .filter(|it| *it != Likeness::Class)
                    .zip(hull)
                    .map(|(it, hull)| it.of(&catalogue, hull));
                if chart::row(ui, one, likeness, index == open).clicked() {
                    *chosen = index;
                }
            }
            if let Some(one) = arena.matches.get(open) {
                ui.add_space(4.0);
                widgets::well(ui, 8, |ui| {
                    detail::summary(ui, &arena, open);
                    sweep::show(ui, one, &sweep, &mut form, &catalogue, &flown);
                    detail::figures_and_bouts(ui, &arena, open, stage.scene());
                });
            }
        });
    });
}

/// A button that offers the ships and fits of the `roster`. Returns the one that is chosen.
fn pick_member(ui: &mut Ui, label: &str, is_enabled: bool, roster: &[Member]) -> Option<Member> {
    let button = ui.add_enabled(is_enabled, egui::Button::new(label));
    button.sends(ArenaRequest::ListEntrants);
    let chosen = widgets::pick_from(&button, false, || roster.iter().map(|member| &*member.label).collect())?;
    roster.iter().find(|member| member.label == chosen).cloned()
}

/// How the flown ship is fitted, who is beside it, and the rules of the bouts.
fn terms(ui: &mut Ui, arena: &Arena, catalogue: &Catalogue, ship: &Ship) {
    ui.horizontal_wrapped(|ui| {
        let words = |faction: Option<&str>| faction.map_or("With my fit".to_owned(), |it| format!("As {it} fits it"));
        let menu =
            egui::ComboBox::from_id_salt("fit as").selected_text(words(arena.faction.as_deref())).show_ui(ui, |ui| {
                for faction in [None].into_iter().chain(outfitting::factions(catalogue, ship).into_iter().map(Some)) {
                    let item = ui.selectable_label(arena.faction.as_deref() == faction, words(faction));
                    item.sends(ArenaRequest::FitAs(faction.map(str::to_owned)));
                }
            });
        menu.response
            .on_hover_text("A faction fits it afresh for each bout, and keeps the outfits that you have added");
        ui.menu_button("Terms ⏷", |ui| {
            ui.label(RichText::new("A ship with no gun").color(theme::FAINT));
            for (unarmed, label) in [
                (Unarmed::Fitted, "Is fitted as the game would, for each bout"),
                (Unarmed::TestWeapons, "Gets test weapons, as does any empty mount"),
                (Unarmed::AsSold, "Fights as it is sold"),
            ] {
                ui.radio(arena.terms.unarmed == unarmed, label)
                    .sends(ArenaRequest::Terms(Terms { unarmed, ..arena.terms }));
            }
            let mut fills = arena.terms.fills;
            let checkbox = ui.checkbox(&mut fills, "A ship with guns keeps them, and the rest of it is fitted");
            checkbox.sends(ArenaRequest::Terms(Terms { fills, ..arena.terms }));
            ui.separator();
            let mut own_pilot = arena.terms.own_pilot;
            let checkbox = ui.checkbox(&mut own_pilot, "Shakedown's pilot flies, even if the data has an AI");
            checkbox.sends(ArenaRequest::Terms(Terms { own_pilot, ..arena.terms }));
            ui.separator();
            for runs in [20, 100, 200, 1000] {
                ui.radio(arena.runs == runs, format!("{runs} bouts")).sends(ArenaRequest::Runs(runs));
            }
        });
        if let Some(wing) = detail::edit_wing(ui, &arena.wingmates, 0..=limits::WING - 1, "Add a wingmate…", arena) {
            ui.send(ArenaRequest::Wingmates(wing));
        }
    });
}

fn opponents(ui: &mut Ui, arena: &Arena, chosen: &mut usize) {
    widgets::section(ui, "Rivals");
    ui.horizontal(|ui| {
        for likeness in Likeness::ALL {
            ui.selectable_label(arena.likeness == Some(likeness), format!("{likeness:?}"))
                .sends(ArenaRequest::Rivals(likeness));
        }
        if let Some(member) = pick_member(ui, "Add an opponent…", true, &arena.roster) {
            ui.send(ArenaRequest::AddMatch(member));
            *chosen = 0;
        }
        ui.add_enabled(!arena.matches.is_empty(), egui::Button::new("Clear")).sends(ArenaRequest::ClearMatches);
    });
    let state = match arena.progress() {
        (_, 0) => "Add an opponent to fight.".to_owned(),
        (done, all) if done < all => format!("Fighting: {done} of {all} bouts."),
        _ if arena.matches.iter().any(|one| one.earlier.is_some()) => {
            "Grey is the result before the last change.".to_owned()
        }
        _ => "Lines are 95% intervals. It runs again after an edit.".to_owned(),
    };
    if arena.likeness.is_some() {
        widgets::note(ui, theme::FAINT, &arena.rivalry);
    }
    widgets::note(ui, theme::FAINT, state);
    if !arena.matches.is_empty() {
        chart::heading(ui);
    }
}
