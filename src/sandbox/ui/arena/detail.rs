//! One match in full: its wing, its figures, and each of its bouts.

use bevy_egui::egui::{self, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};

use super::{super::widgets, Roster, Wish};
use crate::{
    base::{diagnostic::counted, limits},
    engine::hud::theme,
    model::{
        combat::{SideTally, Tally},
        demo::Scene,
    },
    sandbox::{Match, Member},
};

/// The most bouts that get a square.
const SQUARES: usize = 200;

/// `staged` is the scene that is being flown.
pub(super) fn show(ui: &mut Ui, one: &mut Match, roster: &Roster, staged: &Scene) -> Option<Wish> {
    let mut wish = None;
    ui.horizontal(|ui| {
        for (label, hint, asked) in [
            ("Fly against it", "You fly your ship", Wish::Fight { autopilot: false }),
            ("Watch a bout", "The combat pilot flies both sides", Wish::Fight { autopilot: true }),
            ("Remove", "Take this opponent off the chart", Wish::Remove),
        ] {
            let is_possible = one.problem().is_none() || matches!(asked, Wish::Remove);
            if ui.add_enabled(is_possible, egui::Button::new(label)).on_hover_text(hint).clicked() {
                wish = Some(asked);
            }
        }
    });
    ui.horizontal_wrapped(|ui| edit_wing(ui, &mut one.opponents, (1, limits::WING), "Add to its wing…", roster));
    if let Some(problem) = one.problem() {
        widgets::note(ui, theme::WARN, problem);
    }
    widgets::findings(ui, &one.findings);
    widgets::caveats(ui, &one.notes);
    let Some(tally) = &one.tally else { return wish };
    ui.add(egui::Label::new(egui::RichText::new(tally.verdict()).strong()).wrap());
    figures(ui, tally);
    widgets::note(
        ui,
        theme::FAINT,
        format!("{}, with {}. Click one to watch it.", counted(tally.runs, "bout"), tally.draws_in_words()),
    );
    bouts(ui, one, tally, staged).map(Wish::Replay).or(wish)
}

/// A wing's ships, to add to and take from within a `size`.
pub(super) fn edit_wing(
    ui: &mut Ui,
    wing: &mut Vec<Member>,
    (least, most): (usize, usize),
    label: &str,
    roster: &Roster,
) {
    if let Some(member) = roster.pick(ui, label, wing.len() < most) {
        let beside = wing.iter().position(|other| *other == member).unwrap_or(wing.len());
        wing.insert(beside, member);
    }
    let mut gone = None;
    for alike in wing.chunk_by(PartialEq::eq).filter(|_| wing.len() > least) {
        if ui.small_button(format!("{} −", Member::name_of(alike))).on_hover_text("Take one out").clicked() {
            gone = wing.iter().position(|member| *member == alike[0]);
        }
    }
    gone.map(|index| wing.remove(index));
}

fn figures(ui: &mut Ui, tally: &Tally) {
    let width = (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0;
    let line = |ui: &mut Ui, label: egui::RichText, values: [egui::RichText; 2]| {
        ui.horizontal(|ui| {
            widgets::cell(ui, vec2(width * 1.2, 13.0), egui::Align::Min, label.small());
            for value in values {
                widgets::cell(ui, vec2(width * 0.9, 13.0), egui::Align::Max, value.small());
            }
        });
    };
    let faint = |text: &str| egui::RichText::new(text).color(theme::FAINT);
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 13.0;
        line(ui, "".into(), [0, 1].map(|side| egui::RichText::new(&tally.sides[side].name).color(theme::SIDES[side])));
        let [ours, theirs] = tally.sides.each_ref().map(SideTally::rows);
        for ((label, ours), (_, theirs)) in ours.into_iter().zip(theirs).skip(1) {
            line(ui, faint(label), [ours.into(), theirs.into()]);
        }
        ui.add_space(3.0);
        line(ui, faint("Weapon"), ["Damage a bout", "Shots that hit"].map(faint));
        for (side, colour) in tally.sides.iter().zip(theme::SIDES) {
            for weapon in &side.weapons {
                let values =
                    [format!("{:.0}", weapon.damage + weapon.disable), format!("{:.0}%", 100.0 * weapon.hit_rate)];
                line(ui, egui::RichText::new(weapon.label()).color(colour), values.map(Into::into));
            }
        }
    });
}

/// A square for each bout, in its winner's colour. Returns the one that was clicked.
fn bouts(ui: &mut Ui, one: &Match, tally: &Tally, staged: &Scene) -> Option<usize> {
    let names = tally.sides.each_ref().map(|side| side.name.as_str());
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        ui.set_row_height(10.0);
        for (index, outcome) in one.outcomes.iter().enumerate().take(SQUARES) {
            let (square, response) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::CLICK);
            let words = || format!("Bout {}. {}", index + 1, outcome.describe(names));
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, words()));
            let colour = outcome.winner.map_or(theme::FAINT, |side| theme::SIDES[side]);
            ui.painter().rect_filled(square, 1.0, colour.gamma_multiply(if response.hovered() { 1.0 } else { 0.7 }));
            if staged.seed == outcome.seed && staged.bout == one.scene().bout {
                ui.painter().rect_stroke(square, 1.0, Stroke::new(1.5, egui::Color32::WHITE), StrokeKind::Outside);
            }
            if response.on_hover_ui(|ui| drop(ui.label(words()))).clicked() {
                clicked = Some(index);
            }
        }
    });
    clicked
}
