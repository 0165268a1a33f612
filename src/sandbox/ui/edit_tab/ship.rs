//! The form of a whole ship.

use bevy_egui::egui::{self, Ui};

use crate::{
    base::xml::Route,
    data::naev::{Field, Value},
    model::{blueprint::ShipDesign, fitting::Fit},
    sandbox::{
        Dialog,
        ui::{
            form::{Form, fold},
            widgets,
        },
    },
    tools::edit::Edit,
};

/// The groups that decide how it flies and fights, which come first.
const FIGURES: [&str; 5] = ["movement", "health", "characteristics", "stats", "slots"];

/// Headings for the values that lie directly in `<ship>`. Any other goes under the first.
const HEADINGS: [(&str, &[&str]); 3] = [
    ("Name, class and description", &[]),
    ("Price, licence and condition", &["price", "points", "rarity", "license", "licence", "cond", "condstr"]),
    ("Art and sound", &["GFX", "gfx", "gfx_space", "gfx_engine", "gfx_comm", "GUI", "sound"]),
];

/// Returns the fit to change to, when that which is `flown` has been made the stock one.
pub(super) fn show(ui: &mut Ui, form: &mut Form, design: &ShipDesign, flown: &Fit, dialog: &mut Dialog) -> Option<Fit> {
    let (ship, root) = (Field::root("ship")?, Route::default());
    let mut refit = None;
    widgets::section(ui, "Whole ship");
    ui.horizontal_wrapped(|ui| {
        if ui.button("New ship from this one…").clicked() {
            *dialog = Dialog::NewShip { name: format!("{} II", *design.hull().name) };
        }
        if ui.add_enabled(!flown.slots.is_empty(), egui::Button::new("Make this fit the stock one")).clicked() {
            let slots = flown.slots.iter().filter(|(id, _)| design.fitted.slot(**id).is_some());
            form.edit(Edit::All(slots.map(|(id, outfit)| Edit::Set(id.route(), outfit.clone())).collect()));
            refit = Some(Fit { cargo: flown.cargo, ..Fit::default() });
        }
    });
    let is_value = |member: &Field| !matches!(member.value, Value::Group) && !member.repeats;
    let heading_of = |member: &Field| HEADINGS.iter().position(|(_, names)| names.contains(&member.name)).unwrap_or(0);
    for (index, (heading, _)) in HEADINGS.into_iter().enumerate() {
        fold(ui, heading, false, |ui| form.members(ui, ship, &root, |it| is_value(it) && heading_of(it) == index));
    }
    for group in FIGURES {
        form.members(ui, ship, &root, |member| member.name == group);
    }
    form.members(ui, ship, &root, |member| matches!(member.value, Value::Group) && !FIGURES.contains(&member.name));
    refit
}
