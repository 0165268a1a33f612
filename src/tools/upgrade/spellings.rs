//! Elements, attributes and stats that the later game calls something else, or does not have.

use super::{Page, Work, task};
use crate::{
    base::{
        diagnostic::{Diagnostic, Splice, rounded},
        xml::{Document, Element},
    },
    data::naev::{Era, Field, Scope, Spelling, Stat},
    tools::dating::inverted,
};

/// Stats that gave way to another that does nearly the same.
const SUCCESSORS: [(&str, &str); 7] = [
    ("energy_flat", "energy"),
    ("shield_flat", "shield"),
    ("armour_flat", "armour"),
    ("mass_rel", "mass_mod"),
    ("crew_rel", "crew_mod"),
    ("ew_evade", "ew_signature"),
    ("energy_loss", "energy_regen_malus"),
];

/// What went with nothing to take its place: heat, cockpit displays and weapon sets.
#[rustfmt::skip]
const DROPPED: [&str; 13] = [
    "heatup", "heat_base", "heat_cap", "overheat_min", "overheat_max", "heat_dissipation", "fwd_heat", "tur_heat",
    "ew_lockon", "GUI", "@group", "ammo_mass", "ship_mass",
];

pub(super) fn convert(page: &mut Page) {
    let Some(field) = Field::root(&page.root().name) else { return };
    let mut pass = Pass { page, scope: Scope::of(page.root(), page.to), splices: Vec::new(), tasks: Vec::new() };
    pass.visit(page.root(), field);
    let Pass { splices, tasks, .. } = pass;
    page.splice(splices);
    tasks.into_iter().for_each(|(near, what)| page.ask(&near, what));
}

struct Pass<'a> {
    page: &'a Page,
    scope: Scope,
    splices: Vec<Splice>,
    tasks: Vec<(String, String)>,
}

impl<'a> Pass<'a> {
    fn document(&self) -> &'a Document {
        &self.page.document
    }

    /// Whether something was read before the era that is aimed at, and is not read after it.
    fn is_past(&self, is_read_in: impl Fn(Era) -> bool) -> bool {
        Era::ALL.into_iter().rfind(|era| is_read_in(*era)).is_some_and(|last| last < self.scope.era)
    }

    fn visit(&mut self, element: &Element, field: &Field) {
        for attribute in &element.attributes {
            let name = format!("@{}", attribute.name);
            let old =
                field.member_of_other_eras(&name, self.scope).filter(|_| field.member(&name, self.scope).is_none());
            if old.is_some_and(|old| self.is_past(|era| old.eras.contains(era))) {
                self.splices.extend(self.document().remove_attribute(element, &attribute.name));
                if !DROPPED.contains(&name.as_str()) {
                    let what = format!(
                        "`{}` of `<{}>` was taken out, since it is no longer read",
                        attribute.name, element.name
                    );
                    self.tasks.push((format!("<{}", element.name), what));
                }
            }
        }
        for child in &element.children {
            self.child(child, element, field);
        }
    }

    fn child(&mut self, child: &Element, parent: &Element, field: &Field) {
        let (scope, name) = (self.scope, child.name.as_str());
        let stat = Spelling::named(name).filter(|_| field.holds_stats(scope));
        let current = field.member(name, scope);
        let is_deprecated = current.and_then(|own| own.deprecated).is_some_and(|(eras, _)| eras.contains(scope.era));
        let old = field.inside.iter().find(|row| {
            let is_over = is_deprecated || self.is_past(|era| row.eras.contains(era));
            row.name == name && row.types.meets(scope.outfit_type) && is_over
        });
        match (current, stat, old) {
            (Some(own), ..) if !is_deprecated => self.visit(child, own),
            (None, Some(stat), _) if stat.eras.contains(scope.era) => {}
            (.., Some(old)) => match old.other_name.and_then(|name| field.member(name, scope)) {
                Some(new) if parent.children.iter().all(|other| other.name != new.name) => {
                    self.splices.extend(self.document().rename(child, new.name));
                    self.visit(child, new);
                }
                _ => self.set_aside(child),
            },
            (None, Some(stat), None) if self.is_past(|era| stat.eras.contains(era)) => match successor(stat, scope.era)
            {
                Some(new) => self.convert_stat(child, parent, new),
                None => self.set_aside(child),
            },
            _ => {}
        }
    }

    fn convert_stat(&mut self, stat: &Element, parent: &Element, name: &str) {
        let document = self.document();
        let value = stat.text.parse::<f64>().ok().filter(|value| value.is_finite());
        // Unlike its kin in `dating`, this stat shows by its name that it is in the old units.
        if stat.name == "ew_evade" {
            match inverted(stat) {
                Some(change) => self.splices.extend(document.set_text(stat, &change)),
                None => self
                    .tasks
                    .push((format!("<{name}"), format!("lower is now better for `{name}`, so choose its value again"))),
            }
        }
        let twin = parent.children.iter().find(|other| other.name == name);
        let is_amount = Spelling::named(name).and_then(|new| new.stat).is_some_and(|new| !new.is_relative());
        let is_alone = parent.children.iter().filter(|other| other.name == stat.name).count() == 1;
        match twin
            .and_then(|twin| Some((twin, twin.text.parse::<f64>().ok()? + value?)))
            .filter(|_| is_amount && is_alone)
        {
            Some((twin, sum)) => {
                self.splices.extend(document.set_text(twin, &rounded(sum, 4)).into_iter().chain(document.remove(stat)));
            }
            None => self.splices.extend(document.rename(stat, name)),
        }
    }

    /// Removes what has no successor. What a person may want to carry over becomes a comment.
    fn set_aside(&mut self, element: &Element) {
        let document = self.document();
        if DROPPED.contains(&element.name.as_str()) {
            return self.splices.extend(document.remove(element));
        }
        let mut inner = document.written(element).to_owned();
        while inner.contains("--") {
            inner = inner.replace("--", "- -");
        }
        self.splices.push(Splice::new(element.span.clone(), format!("<!-- {inner} -->")));
        let what = format!("`<{}>` is now a comment, since {} does not read it", element.name, self.scope.era.game());
        self.tasks.push((format!("<!-- <{}", element.name), what));
    }
}

/// What `era` calls `stat`.
fn successor(stat: Spelling, era: Era) -> Option<&'static str> {
    let is_read = |name: &&str| Spelling::named(name).is_some_and(|new| new.eras.contains(era));
    let other = SUCCESSORS.iter().find(|(old, _)| *old == stat.name).map(|(_, new)| *new).filter(is_read);
    stat.stat.and_then(|stat| stat.name_in(era)).or(other)
}

/// Scripts are not rewritten, but each name of a stat that is gone is pointed out.
pub(super) fn check_scripts(work: &Work) -> Vec<Diagnostic> {
    let mut tasks = Vec::new();
    let gone = Stat::spellings().iter().filter(|stat| {
        !stat.eras.contains(work.to)
            && Era::ALL.into_iter().any(|era| era < work.to && era != Era::Naikari && stat.eras.contains(era))
    });
    let gone: Vec<&Spelling> = gone.collect();
    let (layer, files) = (work.layer(), &work.catalogue.libraries.whole.files);
    let scripts = ["outfits/", "ships/", "effects/"].into_iter().flat_map(|folder| layer.list(folder));
    for code in scripts.filter(|path| path.ends_with(".lua")).filter_map(|path| files.file(path)?.ok()) {
        for stat in &gone {
            let Some(start) = ['"', '\''].iter().find_map(|mark| code.find(&format!("{mark}{}{mark}", stat.name)))
            else {
                continue;
            };
            let now = successor(**stat, work.to).map_or("gone".to_owned(), |new| format!("now `{new}`"));
            let what = format!("this script names the stat `{}`, which is {now}", stat.name);
            tasks.push(task(&code.at.source.at(start..start), what));
        }
    }
    tasks
}
