//! The Edit tab: mounts, emitters, the hull's numbers and its stats.

use bevy::prelude::*;
use bevy_egui::egui::{self, DragValue, Ui};

use super::{layout::Layout, widgets};
use crate::{
    base::{
        diagnostic::{Location, rounded},
        limits,
    },
    data::{
        catalogue::Catalogue,
        naev::{Field, Hull, Point, Scope, Ship, SlotId, Stat},
    },
    engine::{
        hud::{self, Overlays, theme},
        sim::{Built, Player, Spacecraft, Stage, StageRequest},
    },
    model::{
        blueprint::{Blueprint, ShipDesign},
        fitting::Fit,
        flight::Anchor,
    },
    sandbox::{Dialog, EditRequest, Editor, Intent},
    tools::edit::{Edit, Part},
};

/// Why a part cannot be moved here, if it cannot.
pub(super) fn fixed_by(blueprint: &Blueprint, part: Part, anchor: Anchor) -> Option<String> {
    let Some(ship) = blueprint.as_ship() else { return Some("A vehicle's mounts follow from its weapons.".to_owned()) };
    match part {
        _ if matches!(anchor, Anchor::Marker(_)) => {
            Some("A marker in the model places this, so move it there.".to_owned())
        }
        Part::Mount(index) => inherited(ship.hull(), &ship.fitted.slot(SlotId::weapon(index))?.slot.at),
        Part::Emitter(_) => None,
    }
}

fn inherited(ship: &Ship, at: &Location) -> Option<String> {
    (!ship.owns(at)).then(|| format!("Inherited from {}.", at.origin().path))
}

/// Gathers what one pass over the tab asks for.
struct Form<'a> {
    catalogue: &'a Catalogue,
    blueprint: &'a Blueprint,
    design: &'a ShipDesign,
    requests: Vec<EditRequest>,
}

pub(super) fn show(
    mut layout: Layout,
    mut commands: Commands,
    player: Single<(&Built, &Spacecraft), With<Player>>,
    (catalogue, stage, mut editor): (Res<Catalogue>, Res<Stage>, ResMut<Editor>),
    (mut overlays, mut intent): (ResMut<Overlays>, ResMut<Intent>),
    mut requests: MessageWriter<EditRequest>,
) -> Result {
    let (blueprint, design) = *player;
    let mut form = Form { catalogue: &catalogue, blueprint, design, requests: Vec::new() };
    layout.inspector(|ui, _| {
        form.history(ui, &mut editor);
        form.parts(ui, &mut overlays.selected, &mut intent);
        widgets::section(ui, "Hull");
        form.numbers(ui);
        widgets::section(ui, "Stats");
        form.stats(ui);
        widgets::section(ui, "Whole ship");
        if ui
            .add_enabled(!stage.scene().fit.slots.is_empty(), egui::Button::new("Make this fit the stock one"))
            .clicked()
        {
            form.adopt("slots");
            let Fit { cargo, mut slots } = stage.scene().fit.clone();
            commands.trigger(StageRequest::Refit(Fit { cargo, ..default() }));
            slots.retain(|id, _| design.fitted.slot(*id).is_some());
            form.edit(Edit::Stock(slots));
        }
        if ui.button("New ship from this one…").clicked() {
            editor.dialog = Dialog::NewShip { name: format!("{} II", blueprint.name) };
        }
    })?;
    requests.write_batch(form.requests);
    Ok(())
}

impl Form<'_> {
    fn edit(&mut self, edit: Edit) {
        self.requests.push(EditRequest::Edit(edit));
    }

    fn adopt(&mut self, element: &str) {
        self.requests.extend(
            Edit::adopting(self.design.hull(), &self.catalogue.definitions.ships, element).map(EditRequest::Edit),
        );
    }

    /// A number that can be dragged or typed. Returns it if it changed.
    fn number(&mut self, ui: &mut Ui, mut value: f64, speed: f64, decimals: u8) -> Option<f64> {
        let field = DragValue::new(&mut value)
            .speed(speed)
            .range(-limits::NUMBER..=limits::NUMBER)
            .max_decimals(decimals.into())
            .custom_formatter(move |value, _| rounded(value, decimals.into()))
            .custom_parser(widgets::typed_number)
            .update_while_editing(false);
        let response = ui.add(field);
        if response.drag_started() || response.gained_focus() {
            self.requests.push(EditRequest::EndGesture);
        }
        response.changed().then_some(value)
    }

    fn history(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let path = &self.design.hull().name.at.origin().path;
        let draft = editor.drafts.get(path);
        let is_dirty = draft.is_some_and(|draft| draft.is_dirty());
        let can_step = |by| draft.is_some_and(|draft| draft.can_step(by));
        let buttons = [
            ("Undo", "Ctrl+Z", can_step(-1), EditRequest::Step(-1)),
            ("Redo", "Ctrl+Shift+Z", can_step(1), EditRequest::Step(1)),
            ("Review and save…", "Ctrl+S", is_dirty, EditRequest::Review),
        ];
        ui.horizontal(|ui| {
            for (label, keys, is_enabled, request) in buttons {
                if ui.add_enabled(is_enabled, egui::Button::new(label)).on_hover_text(keys).clicked() {
                    self.requests.push(request);
                }
            }
        });
        if editor.is_in_conflict(path, self.catalogue) {
            widgets::note(
                ui,
                theme::WARN,
                "The file has changed on disk since these edits began. You are flying your edits; saving will ask which to keep.",
            );
        }
    }

    fn parts(&mut self, ui: &mut Ui, selected: &mut Option<Part>, intent: &mut Intent) {
        let blueprint = self.blueprint;
        let trails = &self.catalogue.definitions.trails;
        widgets::section(ui, "Mounts and trail emitters");
        ui.horizontal_wrapped(|ui| {
            for (part, _) in hud::parts(blueprint) {
                let label = egui::RichText::new(part.to_string()).color(theme::of_part(part));
                if ui
                    .add(egui::Button::new(label).selected(*selected == Some(part)).min_size(egui::vec2(24.0, 0.0)))
                    .clicked()
                {
                    *selected = Some(part).filter(|part| *selected != Some(*part));
                }
            }
        });
        ui.horizontal(|ui| {
            if ui.button("Add a mount").clicked() {
                self.adopt("slots");
                self.edit(Edit::AddMount);
                *selected = Some(Part::Mount(blueprint.mounts.len()));
            }
            if let Some(trail) = widgets::pick(ui, "Add an emitter…", trails.keys().map(String::as_str)) {
                self.edit(Edit::AddEmitter(trail.to_owned()));
                *selected = Some(Part::Emitter(self.design.hull().emitters.len()));
            }
        });
        match hud::parts(blueprint).find(|(part, _)| Some(*part) == *selected) {
            Some((part, anchor)) => {
                ui.group(|ui| self.part(ui, part, anchor, selected, intent));
            }
            None => {
                widgets::note(ui, theme::FAINT, "Pick one here, or click it on the hull in the Workbench.");
            }
        }
    }

    fn part(&mut self, ui: &mut Ui, part: Part, anchor: Anchor, selected: &mut Option<Part>, intent: &mut Intent) {
        let blueprint = self.blueprint;
        let point = anchor.point();
        let fixed = fixed_by(self.blueprint, part, anchor);
        ui.set_width(ui.available_width());
        if let Some(why) = &fixed {
            widgets::note(ui, theme::WARN, why);
            if !matches!(anchor, Anchor::Marker(_)) && ui.button("Copy the parent's slots into this file").clicked() {
                self.adopt("slots");
            }
        }
        ui.add_enabled_ui(fixed.is_none(), |ui| {
            ui.horizontal(|ui| {
                let [x, y, h] = [("x", point.x), ("y", point.y), ("h", point.h)].map(|(axis, value)| {
                    ui.weak(axis);
                    self.number(ui, value, 0.1, 1).unwrap_or(value)
                });
                let moved = Point { x, y, h };
                if moved != point {
                    self.edit(Edit::Move(part, moved));
                }
            });
            ui.horizontal(|ui| match part {
                Part::Mount(index) => {
                    let size = self.design.fitted.slot(SlotId::weapon(index)).map(|slot| slot.slot.size.name());
                    for choice in ["small", "medium", "large"] {
                        if ui.radio(size == Some(choice), choice).clicked() {
                            self.edit(Edit::SetSize(index, choice));
                        }
                    }
                }
                Part::Emitter(index) => {
                    let trails = self.catalogue.definitions.trails.keys().map(String::as_str);
                    if let Some(trail) = widgets::pick(ui, format!("Trail: {}", blueprint.exhausts[index].name), trails)
                    {
                        self.edit(Edit::SetTrail(index, trail.to_owned()));
                    }
                }
            });
            ui.horizontal(|ui| {
                let last = if matches!(part, Part::Mount(_)) {
                    Part::Mount(blueprint.mounts.len())
                } else {
                    Part::Emitter(blueprint.exhausts.len())
                };
                let copy = |point| (Edit::Copy(part, point), Some(last));
                for (label, (edit, next)) in [
                    ("Mirror", copy(Point { y: -point.y, ..point })),
                    ("Duplicate", copy(Point { x: point.x - 3.0, ..point })),
                    ("Delete", (Edit::Delete(part), None)),
                ] {
                    if ui.button(label).clicked() {
                        self.edit(edit);
                        *selected = next;
                    }
                }
            });
        });
        if let Part::Mount(index) = part
            && ui.button("Hold to test-fire").is_pointer_button_down_on()
        {
            intent.mount = Some(index);
        }
    }

    fn numbers(&mut self, ui: &mut Ui) {
        let ship = self.design.hull();
        egui::Grid::new("numbers").min_col_width(120.0).show(ui, |ui| {
            for number in Hull::all().filter(|number| ship.numbers.contains_key(number)) {
                let value = ship.number(number);
                let origin = inherited(ship, &ship.numbers[&number].at);
                let field = Field::of_hull(number);
                match origin {
                    Some(origin) => ui.weak(format!("{} (inherited)", number.name())).on_hover_text(origin),
                    None => ui.label(number.name()),
                }
                .on_hover_text(field.describe());
                let speed = (value.abs() * 0.004).max(if number == Hull::TimeMod { 0.005 } else { 0.1 });
                ui.horizontal(|ui| {
                    let changed = self.number(ui, value, speed, if number.is_whole() { 0 } else { 3 });
                    if let Some(value) = changed {
                        self.edit(Edit::Number(number, if number.is_whole() { value.round() } else { value }));
                    }
                    match field.range.rule().filter(|_| !field.range.contains(value)) {
                        Some(rule) => ui.colored_label(theme::BAD, format!("must be {rule}")),
                        None => ui.weak(field.unit),
                    };
                });
                ui.end_row();
            }
        });
        let era = self.design.fitted.rules.era;
        // What the era calls it, if it reads it at all.
        let name_in_era = |number: Hull| {
            let field = Field::of_hull(number);
            if Scope::new(era, None).covers(field.eras, field.types) { Some(field.name) } else { field.other_name }
        };
        let name = |number| name_in_era(number).unwrap_or_default();
        let absent =
            || Hull::all().filter(|number| !ship.numbers.contains_key(number) && name_in_era(*number).is_some());
        if let Some(number) = widgets::pick(ui, "Add a number…", absent().map(name))
            .and_then(|chosen| absent().find(|number| name(*number) == chosen))
        {
            self.edit(Edit::AddNumber(number, name(number), ship.number(number)));
        }
    }

    fn stats(&mut self, ui: &mut Ui) {
        let ship = self.design.hull();
        let mut changes = Vec::new();
        if let Some(origin) = ship.stats.first().and_then(|term| inherited(ship, &term.at)) {
            widgets::note(ui, theme::FAINT, format!("{origin} A change copies them all into this file."));
        }
        egui::Grid::new("stats").min_col_width(60.0).show(ui, |ui| {
            for term in &ship.stats {
                ui.label(term.spelling.name).on_hover_text(term.spelling.describe());
                changes.extend(self.number(ui, term.value, 0.2, 2).map(|value| (term.spelling.name, Some(value))));
                changes.extend(ui.small_button("Remove").clicked().then_some((term.spelling.name, None)));
                ui.end_row();
            }
        });
        let usable = Stat::spellings().iter().filter(|spelling| {
            spelling.is_read(self.design.fitted.rules.era, true)
                && ship.stats.iter().all(|term| term.spelling.name != spelling.name)
        });
        changes.extend(
            widgets::pick(ui, "Add a stat…", usable.map(|spelling| spelling.name)).map(|name| (name, Some(0.0))),
        );
        for (name, value) in changes {
            self.adopt("stats");
            self.edit(Edit::Stat(name, value));
        }
    }
}
