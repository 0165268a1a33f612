//! The armies that can field a vehicle, and the form of one.

use super::{
    fields::{self, MARGIN},
    heading, print_button, scroll_rest,
};
use crate::{
    data::dirtside::Vehicle,
    model::costing::{CostedArmy, Unit, page, total},
    sandbox::{DialogRequest, EditRequest, Editor, ItemKind, NewItem, Subject, ui::prelude::*},
    tools::edit::dirtside::{add_infantry, add_unit, add_vehicle, record_at},
};

/// The width of a column of points.
const POINTS: f32 = 48.0;

/// A button for each army that draws on the file of `vehicle`, and one for a new army.
pub(super) fn list(ui: &mut Ui, catalogue: &Catalogue, vehicle: &Arc<Vehicle>) {
    for (file, army) in catalogue.armies_drawing_on(&vehicle.at.origin().path) {
        let Some(list) = record_at(catalogue, &army.at) else { continue };
        let costed = CostedArmy::of(catalogue, army, file);
        let elements = costed.units.iter().flat_map(|unit| &unit.elements);
        let fielded = elements.filter(|(name, ..)| name.eq_ignore_ascii_case(&vehicle.name));
        let number = total(fielded.map(|(_, number, _)| *number));
        let open =
            |ui: &mut Ui| ui.button(format!("Edit “{}”", costed.name)).on_hover_text(&file.source.origin.display);
        let totals = |ui: &mut Ui| ui.weak(format!("{} points, {number} of these", costed.points()));
        let (button, _) = egui::Sides::new().shrink_left().truncate().show(ui, open, totals);
        button.sends(EditRequest::OpenAt(Subject { path: list.path().to_owned(), route: list.route }));
    }
    let army = NewItem { name: "My army".to_owned(), kind: ItemKind::Army(vehicle.clone()) };
    ui.button("New army…").sends(DialogRequest::New(army));
}

/// The form of an `<import-army-list>`. `flown` is the vehicle that it was opened from, which starts any new unit.
pub(super) fn show(ui: &mut Ui, form: &Form, flown: Option<&Arc<Vehicle>>, editor: &Editor) {
    let (catalogue, list) = (form.catalogue, form.record.own.element);
    let found = catalogue
        .file(form.record.path())
        .and_then(|file| Some((file, file.dirtside.armies.iter().find(|army| army.at.span == list.span)?)));
    let Some((file, army)) = found else {
        return ui.send(EditRequest::CloseForms);
    };
    let costed = CostedArmy::of(catalogue, army, file);
    let title = &costed.name;
    let designs = catalogue.designs_for(army, file).ok();
    let mut names: Vec<&str> =
        designs.iter().flat_map(|file| &file.dirtside.vehicles).map(|it| it.name.as_str()).collect();
    names.sort_unstable();

    heading(ui, title, costed.points());
    form.history(ui, editor);
    ui.horizontal(|ui| {
        ui.button("← Back").sends(EditRequest::CloseForms);
        let cards =
            || Vec::from_iter(costed.vehicles.iter().map(|design| Blueprint::card_of(catalogue, &design.vehicle)));
        print_button(ui, "Print army", title, || page(title, &cards(), std::slice::from_ref(&costed)));
        let first = flown.map(|vehicle| vehicle.name.as_str()).or(names.first().copied());
        if let Some(first) = first
            && ui.button("Add a unit").on_hover_text(format!("It starts with one {first}")).clicked()
        {
            form.edit(add_unit(list, first));
        }
    });
    scroll_rest(ui, form.record.path(), |ui| {
        let name = Route::of("@name");
        form.row(ui, &name, ("Army's name", "It heads the printed list."), |ui| form.text(ui, &name, false));
        ui.separator();
        for (index, costed) in costed.units.iter().enumerate() {
            ui.push_id(index, |ui| unit(ui, form, index, costed, &names));
            ui.separator();
        }
        widgets::findings(ui, &costed.findings);
        widgets::note(ui, theme::FAINT, &file.source.origin.display);
    });
}

/// The rows of one unit. `names` are the vehicles that the army can field.
fn unit(ui: &mut Ui, form: &Form, index: usize, costed: &Unit, names: &[&str]) {
    let (route, title) = (Route::default().nth("unit", index), format!("Unit {}", index + 1));
    row(ui, form, &route, costed.points(), theme::ACCENT, |ui| {
        widgets::named(&form.text(ui, &route.to("@name"), false), format!("{title} name"));
    });
    for (place, (name, number, each)) in costed.elements.iter().enumerate() {
        let (element, title) = (route.nth("element", place), format!("{title} element {}", place + 1));
        row(ui, form, &element, number * each, theme::FAINT, |ui| {
            let count = form.count(ui, &element.to("@number"), *number, limits::DIRTSIDE_NUMBER);
            widgets::named(&count, format!("{title} number"));
            let cost = element.to("@cost");
            if form.record.find(&cost).is_none() {
                let field = form.one_of(ui, &element, ui.available_width(), &fields::plain(names.iter().copied()));
                return widgets::named(&field, title);
            }
            let room = egui::vec2(ui.available_width() - 28.0, 18.0);
            widgets::named(&ui.allocate_ui(room, |ui| form.text(ui, &element, false)).inner, &title);
            let each = form.count(ui, &cost, *each, limits::DIRTSIDE_NUMBER);
            widgets::named(&each.on_hover_text(format!("The points of one {name}")), format!("{title} cost"));
        });
    }
    ui.horizontal(|ui| {
        if let Some(name) = widgets::pick(ui, "Add a vehicle…", names.iter().copied()) {
            form.edit(add_vehicle(form.record.own.element, &route, &name));
        }
        if ui.button("Add infantry").on_hover_text("Or anything else whose points you give yourself").clicked() {
            form.edit(add_infantry(&route));
        }
    });
}

/// Some `fields`, then their points, and the button that removes what is at `route`.
fn row(ui: &mut Ui, form: &Form, route: &Route, points: f64, colour: egui::Color32, fields: impl FnOnce(&mut Ui)) {
    ui.push_id(route, |ui| {
        ui.horizontal(|ui| {
            let room = egui::vec2(ui.available_width() - POINTS - MARGIN, 18.0);
            ui.allocate_ui(room, |ui| {
                ui.set_min_size(room);
                fields(ui);
            });
            let text = RichText::new(points.to_string()).color(colour);
            widgets::cell(ui, egui::vec2(POINTS - 8.0, 18.0), egui::Align::Max, text);
            form.remove_button(ui, route);
        });
    });
}
