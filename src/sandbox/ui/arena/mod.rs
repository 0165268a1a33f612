//! The Arena's panel: who fights, a chart of win rates, and each bout to watch.

mod chart;
mod detail;

use super::prelude::*;
use crate::sandbox::{Arena, ArenaRequest, Member};

pub(super) fn show(mut layout: Layout, flown: Flown, stage: Res<Stage>, arena: Res<Arena>, mut chosen: Local<usize>) {
    let panel = egui::Panel::right("arena panel").default_size(360.0).size_range(340.0..=560.0);
    layout.panel("arena", panel, |ui, _| {
        ui.add_space(4.0);
        if flown.as_ship().is_none() {
            ui.label("Only ships fight here. Choose one from the list.");
            return;
        }
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            own_side(ui, &flown.name, &arena, stage.scene().test_weapons);
            opponents(ui, &arena, &mut chosen);
            let open = (*chosen).min(arena.matches.len().saturating_sub(1));
            *chosen = open;
            for (index, one) in arena.matches.iter().enumerate() {
                if chart::row(ui, one, index == open).clicked() {
                    *chosen = index;
                }
                if index == open {
                    widgets::well(ui, 8, |ui| detail::show(ui, &arena, index, stage.scene()));
                }
            }
        });
    });
}

/// A button that offers the ships and saved fits of the `roster`. Returns the one that is chosen.
fn pick_member(ui: &mut Ui, label: &str, is_enabled: bool, roster: &[Member]) -> Option<Member> {
    let button = ui.add_enabled(is_enabled, egui::Button::new(label));
    button.sends(ArenaRequest::ListEntrants);
    let chosen = widgets::pick_from(&button, false, || roster.iter().map(|member| &*member.label).collect())?;
    roster.iter().find(|member| member.label == chosen).cloned()
}

fn own_side(ui: &mut Ui, flown: &str, arena: &Arena, mut test_weapons: bool) {
    ui.add(egui::Label::new(RichText::new(flown).heading()).truncate());
    ui.horizontal_wrapped(|ui| {
        if let Some(wing) = detail::edit_wing(ui, &arena.wingmates, 0..=limits::WING - 1, "Add a wingmate…", arena) {
            ui.send(ArenaRequest::Wingmates(wing));
        }
    });
    ui.horizontal(|ui| {
        let checkbox = ui.checkbox(&mut test_weapons, "Test weapons on empty mounts");
        checkbox
            .on_hover_text("On both sides. They weigh nothing and draw no energy")
            .sends(StageRequest::TestWeapons(test_weapons));
        egui::ComboBox::from_id_salt("bouts").selected_text(format!("{} bouts", arena.runs)).show_ui(ui, |ui| {
            for runs in [20, 100, 200, 1000] {
                ui.selectable_label(arena.runs == runs, format!("{runs} bouts")).sends(ArenaRequest::Runs(runs));
            }
        });
    });
}

fn opponents(ui: &mut Ui, arena: &Arena, chosen: &mut usize) {
    widgets::section(ui, "Win rate against");
    ui.horizontal(|ui| {
        ui.selectable_label(arena.follows_class, "Its class")
            .on_hover_text("If it is alone in its class, every ship")
            .sends(ArenaRequest::FollowClass(!arena.follows_class));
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
        _ => "Lines are 95% intervals. It runs again after a save.".to_owned(),
    };
    widgets::note(ui, theme::FAINT, state);
}
