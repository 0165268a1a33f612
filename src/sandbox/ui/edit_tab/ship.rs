//! The form of a whole ship.

use crate::{
    data::{art::Body, naev::Value},
    model::blueprint::ShipDesign,
    sandbox::{ArtRequest, DialogRequest, Fly, Importer, NewItem, Picking, ui::prelude::*},
    tools::{edit::Edit, import::Remake},
};

/// The groups of numbers that the form starts with.
const NUMBERS: [&str; 3] = ["characteristics", "health", "movement"];
/// The other groups that decide how a ship flies and fights. They come before the rest.
const FIGURES: [&str; 2] = ["stats", "slots"];

/// Headings for the values that lie directly in `<ship>`. Any other goes under the first.
const HEADINGS: [(&str, &[&str]); 3] = [
    ("Name, class and description", &[]),
    ("Price, licence and condition", &["price", "points", "rarity", "license", "licence", "cond", "condstr"]),
    ("Art and sound", &["GFX", "gfx", "gfx_space", "gfx_engine", "gfx_comm", "GUI", "sound"]),
];

/// The buttons that make the ship's polygons, sheets or portrait again.
pub(super) fn art_buttons(ui: &mut Ui, blueprint: &Blueprint, importer: &Importer) {
    widgets::section(ui, "Make its art again");
    if let Some(done) = importer.progress() {
        ui.add(egui::ProgressBar::new(done).text("Rendering…"));
        return;
    }
    let is_model = matches!(blueprint.look.body, Body::Model(_));
    ui.horizontal_wrapped(|ui| {
        let mut button = |label, hint| ui.button(label).on_hover_text(hint);
        button("Polygons", "Trace its collision polygons from its picture as that is now")
            .sends(ArtRequest::Remake(Remake { polygons: true, ..default() }));
        button(
            if is_model { "Model" } else { "Sheets" },
            "From the file that it was made from, with polygons to match",
        )
        .sends(ArtRequest::Remake(Remake { sheets: true, ..default() }));
        if !is_model {
            button("Portrait", "From the file that it was made from, or else from its sheet")
                .sends(ArtRequest::Remake(Remake { portrait: true, ..default() }));
        }
        button("Other art…", "Choose a model, a picture or a sheet to replace its art")
            .sends(DialogRequest::Pick(Picking::Art { replaces_art: true }));
    });
}

/// The ship's name and parent.
pub(super) fn heading(ui: &mut Ui, ship: &Ship) {
    ui.add(egui::Label::new(RichText::new(ship.name.as_str()).heading().strong()).truncate());
    if let Some(parent) = &ship.parent {
        ui.horizontal_wrapped(|ui| {
            widgets::note(ui, theme::FAINT, "Values in italics come from");
            ui.link(RichText::new(parent.as_str()).small()).sends(Fly(parent.value.clone()));
        });
    }
}

pub(super) fn numbers(ui: &mut Ui, form: &Form) {
    let Some(ship) = Field::root("ship") else { return };
    for group in NUMBERS {
        form.members(ui, ship, &Route::default(), |member| member.name == group);
    }
}

/// `flown` is the fit that the ship is flying with.
pub(super) fn show(ui: &mut Ui, form: &Form, design: &ShipDesign, flown: &Fit, show_usage: impl FnOnce(&mut Ui)) {
    let (Some(ship), root) = (Field::root("ship"), Route::default()) else { return };
    widgets::section(ui, "Whole ship");
    ui.horizontal_wrapped(|ui| {
        form.rename_button(ui);
        ui.button("New variant…")
            .on_hover_text("A ship of this family, whose file holds only what differs")
            .sends(DialogRequest::New(NewItem::variant(design.hull())));
        ui.button("New ship from this one…")
            .on_hover_text("A copy that stands alone")
            .sends(DialogRequest::New(NewItem::copy(design.hull())));
        form.script_button(ui);
        if ui.add_enabled(!flown.slots.is_empty(), egui::Button::new("Make this fit the stock one")).clicked() {
            let slots = flown.slots.iter().filter(|(id, _)| design.fitted.slot(**id).is_some());
            form.edit(Edit::All(slots.map(|(id, outfit)| Edit::Set(id.route(), outfit.clone())).collect()));
            ui.send(StageRequest::Refit(Fit { cargo: flown.cargo, ..Fit::default() }));
        }
    });
    show_usage(ui);
    let is_value = |member: &Field| !matches!(member.value, Value::Group) && !member.repeats;
    let heading_of = |member: &Field| HEADINGS.iter().position(|(_, names)| names.contains(&member.name)).unwrap_or(0);
    for (index, (heading, _)) in HEADINGS.into_iter().enumerate() {
        fold(ui, heading, false, |ui| form.members(ui, ship, &root, |it| is_value(it) && heading_of(it) == index));
    }
    let is_listed = |member: &Field| NUMBERS.contains(&member.name) || FIGURES.contains(&member.name);
    for group in FIGURES {
        form.members(ui, ship, &root, |member| member.name == group);
    }
    form.members(ui, ship, &root, |member| matches!(member.value, Value::Group) && !is_listed(member));
}
