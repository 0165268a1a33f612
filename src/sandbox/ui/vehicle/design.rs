//! The form of a vehicle's design, under its points and capacity.

use super::{
    army, card,
    fields::{self, MARGIN},
    print_card_button, scroll_rest,
};
use crate::{
    data::dirtside::{Electronics, Vehicle},
    model::costing::{Appraisal, Card},
    sandbox::{DialogRequest, Editor, NewItem, ui::prelude::*},
    tools::edit::{
        Edit,
        dirtside::{Kit, Offer, named_record, record_at},
    },
};

const MOST: f64 = limits::SLOTS as f64;
const SPECIALS: [&str; 2] = ["reactive", "ablative"];

/// `listed` is the name that the catalogue knows the vehicle by.
pub(super) fn show(ui: &mut Ui, catalogue: &Catalogue, listed: &str, editor: &Editor) {
    let vehicle = &catalogue.vehicles[listed];
    let Some(form) = record_at(catalogue, &vehicle.at).map(|record| Form::new(ui, catalogue, record)) else { return };
    let about = named_record(catalogue, vehicle).map(|record| Form::new(ui, catalogue, record));
    let appraisal = Appraisal::of(vehicle, &catalogue.choices.table);
    totals(ui, &appraisal);
    form.history(ui, editor);
    ui.horizontal_wrapped(|ui| {
        print_card_button(ui, catalogue, vehicle);
        about.iter().for_each(|about| about.rename_button(ui));
        for (label, is_copy) in [("Copy…", true), ("New vehicle…", false)] {
            if ui.button(label).clicked() {
                ui.send(DialogRequest::New(NewItem::vehicle(catalogue, listed, is_copy)));
            }
        }
    });
    scroll_rest(ui, "design", |ui| {
        fold(ui, "Armies", true, |ui| army::list(ui, catalogue, vehicle));
        fold(ui, "Hull", true, |ui| hull(ui, &form, vehicle));
        fold(ui, "Weapons", true, |ui| kit(ui, &form, Kit::Weapons));
        fold(ui, "Equipment", true, |ui| kit(ui, &form, Kit::Equipment));
        if let Some(about) = &about {
            fold(ui, "Name and description", false, |ui| description(ui, about));
        }
        fold(ui, "Points and capacity", false, |ui| card::bill(ui, &Card::of(&appraisal)));
    });
}

fn totals(ui: &mut Ui, appraisal: &Appraisal) {
    super::heading(ui, &appraisal.vehicle.name, appraisal.points());
    let (used, capacity) = (appraisal.capacity_used(), appraisal.capacity());
    let fill = if used > capacity { theme::BAD.gamma_multiply(0.5) } else { ui.visuals().selection.bg_fill };
    let bar = egui::ProgressBar::new((used / capacity.max(1.0)) as f32).fill(fill).corner_radius(3);
    ui.add(bar.text(format!("Capacity {}", appraisal.capacity_in_words())));
    // The verdict always takes one line, so that the fields below do not move while they are being changed.
    let faults: Vec<&str> = appraisal.findings.iter().map(|finding| finding.message()).collect();
    let (colour, verdict) = match appraisal.findings.iter().map(|finding| finding.severity).min() {
        Some(worst) => (theme::of_severity(worst), widgets::prose(&faults.join("; "))),
        None => (theme::GOOD, "A legal design".to_owned()),
    };
    ui.add(egui::Label::new(RichText::new(verdict).small().color(colour)).truncate());
}

fn hull(ui: &mut Ui, form: &Form, vehicle: &Vehicle) {
    let table = &form.catalogue.choices.table;
    let numbers = [
        ("size", "Size", "It sets the capacity, and limits armour and stealth.", *vehicle.size),
        ("armour/@front", "Front armour", "At most the size.", *vehicle.front),
        ("armour/@side", "Side armour", "One less than the front, unless you set it.", *vehicle.side),
        ("stealth", "Stealth", "At most the size. Each level makes it harder to hit.", *vehicle.stealth),
        ("signature", "Signature", "The size, unless you set it.", vehicle.signature),
    ];
    for (path, label, help, in_force) in numbers {
        let route = Route::of(path);
        form.row(ui, &route, (label, help), |ui| {
            let field = form.count(ui, &route, in_force, MOST);
            if matches!(path, "armour/@side" | "signature") && form.record.find(&route).is_some() {
                form.remove_button(ui, &route);
            }
            field
        });
    }
    special_armour(ui, form, vehicle);
    let mut mobilities: Vec<_> = table.mobility.iter().collect();
    mobilities.sort_by_key(|(_, rule)| (rule.gait as u8, rule.inches as u64, rule.percent as u64));
    let mobilities = mobilities.into_iter().map(|(name, rule)| (name.as_str(), rule.label.as_str())).collect();
    let powers = table.power.iter().map(|(name, rule)| (name.as_str(), rule.label.as_str())).collect();
    let choices = [
        ("mobility/@type", "Mobility", "How it moves, and so how far.", mobilities),
        ("power/@type", "Power", "Its power plant.", powers),
        ("elint/firecon/@quality", "Fire control", "The die that its guns roll.", qualities(&table.firecon)),
        ("elint/ecm/@quality", "ECM", "The die that it rolls against missiles.", qualities(&table.ecm)),
    ];
    for (path, label, help, options) in choices {
        let route = Route::of(path);
        form.row(ui, &route, (label, help), |ui| form.one_of(ui, &route, ui.available_width() - 8.0, &options));
    }
}

/// The names of `grades` as options for a list, from the worst to the best.
fn qualities(grades: &BTreeMap<String, Electronics>) -> Vec<(&str, &str)> {
    let mut grades: Vec<_> = grades.iter().collect();
    grades.sort_by(|(_, one), (_, other)| one.die.total_cmp(&other.die));
    fields::plain(grades.into_iter().map(|(name, _)| name.as_str()))
}

fn special_armour(ui: &mut Ui, form: &Form, vehicle: &Vehicle) {
    let armour = Route::of("armour");
    let options = fields::plain(["plain"].into_iter().chain(SPECIALS));
    let written: Vec<&str> = vehicle.specials.iter().map(|special| special.value).collect();
    let shown = if written.is_empty() { "plain".to_owned() } else { written.join(" and ") };
    form.row(ui, &armour, ("Armour type", "Reactive and ablative armour cost more."), |ui| {
        let (field, chosen) = fields::list(ui, &armour, ui.available_width() - 8.0, &shown, &options);
        if let Some((wanted, _)) = chosen.map(|index| options[index]) {
            let removals = written.iter().map(|special| Edit::Remove(armour.to(special)));
            let addition = SPECIALS.contains(&wanted).then(|| Edit::Add(armour.clone(), format!("<{wanted} />")));
            form.edit(Edit::All(removals.chain(addition).collect()));
        }
        field
    });
}

fn kit(ui: &mut Ui, form: &Form, kit: Kit) {
    let offers = kit.offers(&form.catalogue.choices.table);
    let noun = if kit == Kit::Weapons { "Weapon" } else { "Item" };
    for (index, route) in kit.fitted(&form.record).iter().enumerate() {
        ui.push_id(route, |ui| fitting(ui, form, (kit, &offers), route, &format!("{noun} {}", index + 1)));
    }
    let label = if kit == Kit::Weapons { "Add a weapon…" } else { "Add equipment…" };
    let chosen = widgets::pick(ui, label, offers.iter().map(|offer| offer.label.as_str()));
    if let Some(offer) = chosen.and_then(|label| offers.iter().find(|offer| offer.label == label)) {
        form.edit(kit.add(offer));
    }
}

/// The weapon or item at `route`, whose fields screen readers know by `title`.
fn fitting(ui: &mut Ui, form: &Form, (kit, offers): (Kit, &[Offer]), route: &Route, title: &str) {
    let written = form.record.value(&route.to(kit.key())).unwrap_or_default();
    ui.horizontal(|ui| {
        widgets::named(&form.count(ui, &route.to("@number"), 1.0, MOST), format!("{title} number"));
        let options: Vec<_> = offers.iter().map(|offer| (offer.name, offer.label.as_str())).collect();
        let (field, chosen) = fields::list(ui, route, ui.available_width() - MARGIN, written, &options);
        widgets::named(&field, title);
        if let Some(index) = chosen {
            form.edit(kit.swap(&form.record, route, &offers[index]));
        }
        form.remove_button(ui, route);
    });
    let Some(offer) = offers.iter().find(|offer| offer.name.eq_ignore_ascii_case(written)) else { return };
    let turret = route.to("turret");
    let mut has_turret = form.record.find(&turret).is_some();
    if offer.classes.is_empty() && offer.qualities.is_empty() && !has_turret {
        return;
    }
    ui.horizontal(|ui| {
        ui.add_space(ui.spacing().interact_size.x + ui.spacing().item_spacing.x);
        for (name, grades, width) in [("class", &offer.classes, 44.0), ("quality", &offer.qualities, 90.0)] {
            if !grades.is_empty() {
                ui.weak(name);
                let options = fields::plain(grades.iter().copied());
                let field = form.one_of(ui, &route.to(&format!("@{name}")), width, &options);
                widgets::named(&field, format!("{title} {name}"));
            }
        }
        if kit == Kit::Weapons && ui.checkbox(&mut has_turret, "Turret").changed() {
            let add = Edit::Add(route.clone(), "<turret />".to_owned());
            form.edit(if has_turret { add } else { Edit::Remove(turret) });
        }
    });
}

fn description(ui: &mut Ui, form: &Form) {
    let name = Route::of("@name");
    form.row(ui, &name, ("Name", "What armies call it."), |ui| form.name(ui, &name));
    for (part, label) in [("type", "Type"), ("manufacturer", "Manufacturer"), ("year", "Year"), ("short", "Notes")] {
        let route = Route::of("description").to(part);
        form.row(ui, &route, (label, "It is shown on the card."), |ui| form.text(ui, &route, part == "short"));
    }
    let has_others = form.catalogue.file(form.record.path()).is_some_and(|file| file.dirtside.vehicles.len() > 1);
    if ui.add_enabled(has_others, egui::Button::new("Remove from its file")).clicked() {
        form.edit(Edit::Remove(Route::default()));
    }
}
