//! The Arena's panel: who fights, a chart of win rates, and each bout to watch.

mod chart;
mod detail;

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::{layout::Layout, widgets};
use crate::{
    base::limits,
    data::{catalogue::Catalogue, naev::Ship},
    engine::{
        hud::theme,
        sim::{Built, Pace, Playback, Player, Stage, StageRequest},
    },
    model::{combat::Entry, demo::Demo, fitting::SavedFits},
    sandbox::{Arena, ConfigFolder, Match, Member, Recorder},
};

/// What the user has asked for of one match.
enum Wish {
    Fight {
        autopilot: bool,
    },
    /// The bout at this index of its outcomes.
    Replay(usize),
    Remove,
}

/// The ships that can be entered, and their saved fits.
struct Roster<'a> {
    catalogue: &'a Catalogue,
    config: &'a ConfigFolder,
}

impl Roster<'_> {
    fn pick(&self, ui: &mut Ui, label: &str, is_enabled: bool) -> Option<Member> {
        let button = ui.add_enabled(is_enabled, egui::Button::new(label));
        let is_open = button.clicked() || egui::Popup::is_id_open(ui.ctx(), egui::Popup::default_response_id(&button));
        let members = if is_open { self.members() } else { Vec::new() };
        let chosen = widgets::pick_from(&button, false, || members.iter().map(|member| &*member.label).collect())?;
        members.into_iter().find(|member| member.label == chosen)
    }

    fn members(&self) -> Vec<Member> {
        let with_fits = |hull: &Ship| {
            let ship = hull.name.as_str();
            let saved = self.config.0.iter().flat_map(|config| SavedFits::of(hull, config).fits);
            let saved = saved.map(|(name, fit)| Member {
                label: format!("{ship}@{name}"),
                entry: Entry { ship: ship.to_owned(), fit },
            });
            [Member::stock(ship)].into_iter().chain(saved).collect::<Vec<_>>()
        };
        self.catalogue.ships().flat_map(|ship| with_fits(ship)).collect()
    }
}

pub(super) fn show(
    mut layout: Layout,
    mut commands: Commands,
    flown: Single<&Built, With<Player>>,
    (catalogue, config, stage): (Res<Catalogue>, Res<ConfigFolder>, Res<Stage>),
    (mut arena, mut recorder, mut playback, mut pace): (
        ResMut<Arena>,
        ResMut<Recorder>,
        ResMut<Playback>,
        ResMut<Pace>,
    ),
    mut chosen: Local<usize>,
) -> Result {
    let roster = Roster { catalogue: &catalogue, config: &config };
    let mut test_weapons = stage.scene().test_weapons;
    let mut wish = None;
    layout.panel(
        "arena",
        egui::Panel::right("arena panel").default_size(360.0).size_range(340.0..=560.0),
        |ui, _| {
            ui.add_space(4.0);
            if flown.as_ship().is_none() {
                ui.label("Only ships fight here. Choose one from the list.");
                return;
            }
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                own_side(ui, &flown.name, &mut arena, &roster, &mut test_weapons);
                opponents(ui, &mut arena, &roster, &mut chosen);
                *chosen = (*chosen).min(arena.matches.len().saturating_sub(1));
                let Arena { matches, follows_class, .. } = &mut *arena;
                chart::show(ui, matches, &mut chosen, |ui, one| {
                    let size = one.opponents.len();
                    wish = detail::show(ui, one, &roster, stage.scene());
                    *follows_class &= one.opponents.len() == size;
                });
            });
        },
    )?;
    if test_weapons != stage.scene().test_weapons {
        commands.trigger(StageRequest::TestWeapons(test_weapons));
    }
    match wish.zip(arena.matches.get(*chosen)) {
        Some((Wish::Fight { autopilot }, one)) => {
            if matches!(*playback, Playback::Playing(_)) {
                *playback = Playback::Idle;
            }
            (pace.paused, pace.speed) = (false, 1.0);
            commands.trigger(StageRequest::Fight(arena.bout(&one.opponents, autopilot), fastrand::u32(..)));
        }
        Some((Wish::Replay(bout), one)) => {
            recorder.cue(Demo::of_bout(&one.scene().cast(&catalogue), one.scene(), &one.outcomes[bout]))
        }
        Some((Wish::Remove, _)) => {
            arena.matches.remove(*chosen);
            arena.follows_class = false;
        }
        None => {}
    }
    Ok(())
}

fn own_side(ui: &mut Ui, flown: &str, arena: &mut Arena, roster: &Roster, test_weapons: &mut bool) {
    ui.add(egui::Label::new(egui::RichText::new(flown).heading()).truncate());
    ui.horizontal_wrapped(|ui| {
        detail::edit_wing(ui, &mut arena.wingmates, (0, limits::WING - 1), "Add a wingmate…", roster)
    });
    ui.horizontal(|ui| {
        ui.checkbox(test_weapons, "Test weapons on empty mounts")
            .on_hover_text("On both sides. They weigh nothing and draw no energy");
        egui::ComboBox::from_id_salt("bouts").selected_text(format!("{} bouts", arena.runs)).show_ui(ui, |ui| {
            for runs in [20, 100, 200, 1000] {
                ui.selectable_value(&mut arena.runs, runs, format!("{runs} bouts"));
            }
        });
    });
}

fn opponents(ui: &mut Ui, arena: &mut Arena, roster: &Roster, chosen: &mut usize) {
    widgets::section(ui, "Win rate against");
    ui.horizontal(|ui| {
        ui.toggle_value(&mut arena.follows_class, "Its class").on_hover_text("If it is alone in its class, every ship");
        if let Some(member) = roster.pick(ui, "Add an opponent…", true) {
            arena.matches.insert(0, Match::against(vec![member]));
            (arena.follows_class, *chosen) = (false, 0);
        }
        if ui.add_enabled(!arena.matches.is_empty(), egui::Button::new("Clear")).clicked() {
            arena.matches.clear();
            arena.follows_class = false;
        }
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
