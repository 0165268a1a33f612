//! Lays an element out from its rows in the schema: a field for each value that it has, and a button for each that it
//! could.

use bevy_egui::egui::Response;

use super::{Form, LABEL_WIDTH, fold};
use crate::{
    base::xml::edit::text_element,
    data::naev::{Scope, Spelling, Value, When},
    sandbox::{EditRequest, ui::prelude::*},
    tools::edit::Edit,
};

/// A value that the file does not have, and the edit that would give it one.
struct Offer {
    label: String,
    help: &'static str,
    edit: Edit,
}

impl Form<'_> {
    fn scope(&self) -> Scope {
        let own = self.record.own;
        Scope::of(own.element, self.catalogue.era_of(&own.document.source.origin))
    }

    /// Every member of `field`, which is at `route`, and any stats that it holds.
    pub fn all(&self, ui: &mut Ui, field: &'static Field, route: &Route) {
        self.members(ui, field, route, |_| true);
        self.stats(ui, field, route);
    }

    /// The members of `field` that are `wanted`: first its values, and then its groups.
    pub fn members(&self, ui: &mut Ui, field: &'static Field, route: &Route, wanted: impl Fn(&Field) -> bool) {
        let scope = self.scope();
        // Names match in any letter case, so `GFX` and `gfx` are one element.
        let is_replaced = |member: &Field| {
            member.deprecated.is_some_and(|(eras, _)| eras.contains(scope.era))
                && (member.other_name.is_some() || self.record.find(&route.to(member.name)).is_none())
        };
        let members: Vec<&'static Field> = field.members(scope).filter(|it| wanted(it) && !is_replaced(it)).collect();
        let is_group = |member: &&&Field| matches!(member.value, Value::Group) && !member.repeats;
        let mut offers = Vec::new();
        for member in members.iter().filter(|member| !is_group(member)) {
            if member.repeats {
                self.list(ui, member, route, &mut offers);
            } else {
                self.value(ui, member, (field, route), "", &mut offers);
            }
        }
        self.offer(ui, offers);
        for group in members.iter().filter(is_group).filter(|it| !it.inside.is_empty() || it.holds_stats(scope)) {
            let route = route.to(group.name);
            let title = group.name.replace('_', " ");
            fold(ui, &title, self.record.find(&route).is_some(), |ui| {
                self.whole_group_notes(ui, &route);
                self.all(ui, group, &route);
                self.whole_group_button(ui, &route);
            });
        }
    }

    /// The rows of one value and its attributes, or if the file lacks it, an offer to add it. For an attribute, `owner`
    /// is the name of its element.
    fn value(
        &self,
        ui: &mut Ui,
        field: &'static Field,
        (holder, parent): (&Field, &Route),
        owner: &str,
        offers: &mut Vec<Offer>,
    ) {
        match field.name {
            "@r" => {
                return self
                    .row(ui, &parent.to("@r"), ("colour", "Its red, green and blue."), |ui| self.colour(ui, parent));
            }
            "@g" | "@b" => return,
            _ => {}
        }
        // The file may have the value under its name in another era, which `check` then reports.
        let is_apart = |name: &&str| holder.member(name, self.scope()).is_none();
        let names = [Some(field.name), field.other_name.filter(is_apart)];
        let Some(route) =
            names.into_iter().flatten().map(|name| parent.to(name)).find(|it| self.record.find(it).is_some())
        else {
            let label = format!("{owner} {}", field.bare_name()).trim_start().to_owned();
            let edit = Edit::Set(parent.to(field.name), first_value(field, self.scope()));
            return offers.push(Offer { label, help: field.help, edit });
        };
        let label = format!("{}{}", if owner.is_empty() { "" } else { "    " }, field.bare_name());
        let is_removable = !self.is_required(field) && self.record.inherited_from(&route).is_none();
        self.field(ui, field, &route, &label, is_removable);
        for attribute in field.members(self.scope()).filter(|_| !field.is_attribute()) {
            self.value(ui, attribute, (field, &route), field.name, offers);
        }
    }

    /// Each element of a kind that repeats, and an offer to add another.
    fn list(&self, ui: &mut Ui, field: &'static Field, parent: &Route, offers: &mut Vec<Offer>) {
        let routes = (0..).map(|index| parent.nth(field.name, index));
        let routes: Vec<Route> = routes.take_while(|route| self.record.find(route).is_some()).collect();
        for (index, route) in routes.iter().enumerate() {
            if field.inside.is_empty() {
                self.field(ui, field, route, field.name, true);
                continue;
            }
            let words = ["@size", "@name", ""].map(|name| self.record.value(&route.join(&Route::of(name))));
            let words: Vec<&str> = words.into_iter().flatten().filter(|word| !word.is_empty()).collect();
            let title = format!("{} {}  {}", field.name, index + 1, words.join(", "));
            let title = widgets::truncated(ui, title.trim_end(), ui.available_width() - 28.0);
            egui::CollapsingHeader::new(title).id_salt(route).show(ui, |ui| self.item(ui, field, route));
        }
        let edit = match SlotKind::named(field.name) {
            Some(kind) => Edit::add_slot(self.record.own.document, kind),
            None => Edit::Add(parent.clone(), text_element(field.name, &first_value(field, self.scope()))),
        };
        offers.push(Offer { label: field.name.to_owned(), help: field.help, edit });
    }

    /// One element of a list, such as a slot.
    pub fn item(&self, ui: &mut Ui, field: &'static Field, route: &Route) {
        if let Value::Name(referent) = field.value {
            self.field(ui, field, route, referent.noun(), false);
        }
        self.members(ui, field, route, |_| true);
        if ui.button(format!("Remove {}", route.steps.last().map_or("", |step| &step.name))).clicked() {
            self.edit(Edit::Remove(route.clone()));
        }
    }

    /// The row of one value.
    pub fn field(&self, ui: &mut Ui, field: &'static Field, route: &Route, label: &str, is_removable: bool) {
        let is_wide = is_long(field) || matches!(field.value, Value::Name(Referent::Outfit | Referent::Trail));
        let width = if is_wide { ui.available_width() } else { LABEL_WIDTH };
        self.row_within(width, ui, route, (label, &field.describe()), |ui| {
            let widget = self.widget(ui, field, route);
            self.row_button(ui, route, is_removable);
            widget
        });
    }

    fn widget(&self, ui: &mut Ui, field: &'static Field, route: &Route) -> Response {
        let era = self.scope().era;
        match field.value {
            Value::Group | Value::Flag => ui.label("yes"),
            Value::Text if field.name == "@name" => self.name(ui, route),
            Value::Text | Value::Lua => self.text(ui, route, is_long(field)),
            Value::Switch => self.switch(ui, route),
            Value::Choice(choice) => self.choice(ui, route, false, || choice.words_in(era).collect()),
            Value::Name(referent) => self.reference(ui, field, route, referent),
            Value::Number | Value::Whole => {
                let widget = self.number(ui, route, if matches!(field.value, Value::Whole) { 0 } else { 4 });
                let value = self.record.value(route).and_then(widgets::typed_number);
                match field.range.rule().filter(|_| value.is_some_and(|value| !field.range.contains(value))) {
                    Some(rule) => ui.colored_label(theme::BAD, format!("must be {rule}")),
                    None => ui.weak(field.unit),
                };
                widget
            }
        }
    }

    /// A value that names something else. If that is an outfit or a trail, a button opens its form.
    fn reference(&self, ui: &mut Ui, field: &'static Field, route: &Route, referent: Referent) -> Response {
        let (catalogue, era) = (self.catalogue, self.scope().era);
        let name = self.record.value(route).unwrap_or_default();
        if matches!(referent, Referent::Outfit | Referent::Trail)
            && catalogue.defines(referent, name)
            && ui.button("Open").on_hover_text(format!("Edit the {} {name}", referent.noun())).clicked()
        {
            ui.send(EditRequest::Open(referent, name.to_owned()));
        }
        let slot = SlotId::at(route).filter(|_| referent == Referent::Outfit).and_then(|id| self.fitted?.slot(id));
        let origin = &self.record.own.document.source.origin;
        self.choice(ui, route, true, || {
            let fits =
                |name: &&str| slot.is_none_or(|slot| slot.misfit(&catalogue.definitions.outfits[*name]).is_none());
            let names = catalogue.names_for(referent, field.name, origin, era).into_iter().filter(fits);
            field.may_be_blank.then_some("").into_iter().chain(names).collect()
        })
    }

    /// The stats that the element at `route` holds, if `field` is one that does.
    pub fn stats(&self, ui: &mut Ui, field: &'static Field, route: &Route) {
        let scope = self.scope();
        if !field.holds_stats(scope) {
            return;
        }
        let is_stat = |name: &str| field.member(name, scope).is_none();
        let spelling =
            |child: &Element| Spelling::named(&child.name.to_ascii_lowercase()).filter(|it| is_stat(it.name));
        let holder = self.record.find(route).map(|written| written.element);
        let mut written: Vec<Spelling> = Vec::new();
        for stat in holder.into_iter().flat_map(|holder| &holder.children).filter_map(spelling) {
            if written.iter().all(|earlier| earlier.name != stat.name) {
                written.push(stat);
            }
        }
        for stat in &written {
            let route = route.to(stat.name);
            self.row(ui, &route, (stat.name, &format!("{}. {}", stat.name, stat.describe())), |ui| {
                let widget = if stat.is_flag() { ui.label("yes") } else { self.number(ui, &route, 4) };
                ui.weak(if stat.stat.is_some_and(Stat::is_relative) { "%" } else { "" });
                self.row_button(ui, &route, true);
                widget
            });
        }
        let is_new = |stat: &&Spelling| is_stat(stat.name) && written.iter().all(|known| known.name != stat.name);
        let usable = Stat::spellings().iter().filter(|stat| stat.is_read(scope.era, field.name == "stats"));
        if let Some(name) = widgets::pick(ui, "Add a stat…", usable.filter(is_new).map(|stat| stat.name)) {
            let is_flag = Spelling::named(&name).is_some_and(Spelling::is_flag);
            self.edit(Edit::Number(route.to(&name), u8::from(is_flag).into()));
        }
    }

    fn offer(&self, ui: &mut Ui, offers: Vec<Offer>) {
        if offers.is_empty() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 2.0);
            for Offer { label, help, edit } in offers {
                let button = egui::Button::new(RichText::new(format!("+ {label}")).small()).fill(theme::WELL);
                if ui.add(button).on_hover_text(widgets::prose(help)).clicked() {
                    self.edit(edit);
                }
            }
        });
    }

    fn is_required(&self, field: &Field) -> bool {
        let scope = self.scope();
        let is_usual = |when| matches!(when, When::Always | When::Sold | When::Sized | When::NoSheetPath);
        field.needs().any(|need| is_usual(need.when) && scope.covers(need.eras, need.types))
    }
}

/// Whether `field` holds text that may run to several lines.
fn is_long(field: &Field) -> bool {
    matches!(field.value, Value::Lua) || matches!(field.name, "description" | "desc_extra" | "condstr")
}

/// What a value starts as when it is added.
fn first_value(field: &Field, scope: Scope) -> String {
    let default = widgets::typed_number(field.default).filter(|number| field.range.contains(*number));
    match field.value {
        Value::Number | Value::Whole => default.unwrap_or(u8::from(!field.range.contains(0.0)).into()).to_string(),
        Value::Switch => "1".to_owned(),
        Value::Choice(choice) => choice.words_in(scope.era).next().unwrap_or_default().to_owned(),
        _ => String::new(),
    }
}
