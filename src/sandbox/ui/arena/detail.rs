//! One match in full: its wing, its figures, and each of its bouts.

use std::ops::RangeInclusive;

use bevy_egui::egui::{Sense, Stroke, StrokeKind, WidgetInfo, WidgetType, vec2};

use super::pick_member;
use crate::{
    model::{
        combat::{Member, SideTally, Tally},
        demo::Scene,
    },
    sandbox::{Arena, ArenaRequest, Match, ui::prelude::*},
};

/// The verdict on the match at `index`, and what can be done with the match.
pub(super) fn summary(ui: &mut Ui, arena: &Arena, index: usize) {
    let one = &arena.matches[index];
    let verdict = one.tally.as_ref().map(|tally| format!(" {}", tally.verdict())).unwrap_or_default();
    ui.add(
        egui::Label::new(RichText::new(format!("Against {}.{verdict}", Member::name_of(&one.opponents))).strong())
            .wrap(),
    );
    ui.horizontal(|ui| {
        for (label, hint, autopilot) in
            [("Fly against it", "You fly your ship", false), ("Watch a bout", "Computer pilots fly both sides", true)]
        {
            let button = ui.add_enabled(one.problem.is_none(), egui::Button::new(label)).on_hover_text(hint);
            button.sends(ArenaRequest::Fight { index, autopilot });
        }
        let remove = ui.button("Remove").on_hover_text("Take this opponent off the chart");
        remove.sends(ArenaRequest::Opponents(index, Vec::new()));
    });
    if let Some(problem) = &one.problem {
        widgets::note(ui, theme::WARN, problem);
    }
    widgets::findings(ui, &one.bouts.findings);
    widgets::caveats(ui, &one.bouts.notes);
}

/// The figures of the match at `index`, and a square for each bout. `staged` is the scene that is being flown.
pub(super) fn figures_and_bouts(ui: &mut Ui, arena: &Arena, index: usize, staged: &Scene) {
    let one = &arena.matches[index];
    widgets::section(ui, "The bouts");
    if let Some(tally) = &one.tally {
        let summary =
            format!("{}, with {}. Click one to watch it.", counted(tally.runs, "bout"), tally.draws_in_words());
        widgets::note(ui, theme::FAINT, summary);
        bouts(ui, one, index, tally, staged);
        figures(ui, tally);
        widgets::note(ui, theme::FAINT, one.bouts.method().join(" "));
    }
    ui.horizontal_wrapped(|ui| {
        if let Some(wing) = edit_wing(ui, &one.opponents, 1..=limits::WING, "Add to its wing…", arena) {
            ui.send(ArenaRequest::Opponents(index, wing));
        }
    });
}

/// Buttons that add ships to `wing` and take them out, within `size`. Returns the new wing if one was clicked.
pub(super) fn edit_wing(
    ui: &mut Ui,
    wing: &[Member],
    size: RangeInclusive<usize>,
    label: &str,
    arena: &Arena,
) -> Option<Vec<Member>> {
    let (mut edited, place_of) = (wing.to_vec(), |member: &Member| wing.iter().position(|other| other == member));
    if let Some(member) = pick_member(ui, label, wing.len() < *size.end(), &arena.roster) {
        edited.insert(place_of(&member).unwrap_or(wing.len()), member);
    }
    for alike in wing.chunk_by(PartialEq::eq).filter(|_| wing.len() > *size.start()) {
        if ui.small_button(format!("{} −", Member::name_of(alike))).on_hover_text("Take one out").clicked() {
            edited.remove(place_of(&alike[0])?);
        }
    }
    (edited != wing).then_some(edited)
}

fn figures(ui: &mut Ui, tally: &Tally) {
    let width = (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0;
    let line = |ui: &mut Ui, label: RichText, values: [RichText; 2]| {
        ui.horizontal(|ui| {
            widgets::cell(ui, vec2(width, 13.0), egui::Align::Min, label.small());
            for value in values {
                widgets::cell(ui, vec2(width, 13.0), egui::Align::Max, value.small());
            }
        });
    };
    let faint = |text: &str| RichText::new(text).color(theme::FAINT);
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 13.0;
        line(ui, "".into(), [0, 1].map(|side| RichText::new(&tally.sides[side].name).color(theme::SIDES[side])));
        let [ours, theirs] = tally.sides.each_ref().map(SideTally::rows);
        for ((label, ours), (_, theirs)) in ours.into_iter().zip(theirs).skip(1) {
            line(ui, faint(label), [ours.into(), theirs.into()]);
        }
        ui.add_space(3.0);
        line(ui, faint("Weapon"), ["Damage a bout", "Shots that hit"].map(faint));
        for (side, colour) in tally.sides.iter().zip(theme::SIDES) {
            for weapon in side.main_weapons() {
                let values =
                    [format!("{:.0}", weapon.damage + weapon.disable), format!("{:.0}%", 100.0 * weapon.hit_rate)];
                line(ui, RichText::new(weapon.label()).color(colour), values.map(Into::into));
            }
        }
    });
}

/// A square for each bout, in its winner's colour. A click on one replays that bout.
fn bouts(ui: &mut Ui, one: &Match, index: usize, tally: &Tally, staged: &Scene) {
    let names = tally.sides.each_ref().map(|side| side.name.as_str());

    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        ui.set_row_height(10.0);
        for (bout, outcome) in one.bouts.outcomes.iter().enumerate().take(one.bouts.entries.len()) {
            let (square, response) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::CLICK);
            let words = || format!("Bout {}. {}", bout + 1, outcome.describe(names));
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, words()));
            let colour = outcome.winner.map_or(theme::FAINT, |side| theme::SIDES[side]);
            ui.painter().rect_filled(square, 1.0, colour.gamma_multiply(if response.hovered() { 1.0 } else { 0.7 }));
            if one.is_staged(bout, staged) {
                ui.painter().rect_stroke(square, 1.0, Stroke::new(1.5, egui::Color32::WHITE), StrokeKind::Outside);
            }
            if response.on_hover_ui(|ui| drop(ui.label(words()))).clicked() {
                ui.send(ArenaRequest::Replay { index, bout });
            }
        }
    });
}
