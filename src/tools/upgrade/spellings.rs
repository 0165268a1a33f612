//! Renames the elements, attributes and stats that the next era calls something else, and removes those that it lacks.

use std::sync::LazyLock;

use regex::Regex;

use super::{FileEdit, Upgrader};
use crate::tools::{dating::inverted, prelude::*};

pub(super) fn convert(edit: &mut FileEdit) {
    let Some(field) = Field::root(&edit.root().name) else { return };
    let scope = Scope::of(edit.root(), edit.to);
    let mut pass = Pass { document: &edit.document, scope, splices: Vec::new(), tasks: Vec::new() };
    pass.visit(edit.root(), field);
    let Pass { splices, tasks, .. } = pass;
    edit.splice(splices);
    tasks.into_iter().for_each(|(near, what)| edit.leave_task(&near, what));
}

/// One walk over a file, which gathers its edits so that they can be made together.
struct Pass<'a> {
    document: &'a Document,
    scope: Scope,
    splices: Vec<Splice>,
    tasks: Vec<(String, String)>,
}

impl Pass<'_> {
    /// Whether the last of `eras` comes before the era that is being entered.
    fn is_past(&self, eras: Eras) -> bool {
        eras.iter().all(|era| era < self.scope.era)
    }

    fn visit(&mut self, element: &Element, field: &Field) {
        for attribute in &element.attributes {
            let name = format!("@{}", attribute.name);
            let old =
                field.member_of_other_eras(&name, self.scope).filter(|_| field.member(&name, self.scope).is_none());
            let Some(old) = old.filter(|old| self.is_past(old.eras)) else { continue };
            self.splices.extend(self.document.remove_attribute(element, &attribute.name));
            if !old.is_dropped {
                let what =
                    format!("`{}` of `<{}>` was taken out, since it is no longer read", attribute.name, element.name);
                self.tasks.push((format!("<{}", element.name), what));
            }
        }
        for child in &element.children {
            self.child(child, element, field);
        }
    }

    /// Keeps, renames or removes one `child` of `parent`, whose row in the schema is `field`.
    fn child(&mut self, child: &Element, parent: &Element, field: &Field) {
        let (scope, name) = (self.scope, child.name.as_str());
        let stat = Spelling::named(name).filter(|_| field.holds_stats(scope));
        let current = field.member(name, scope);
        let is_deprecated = current.is_some_and(|own| own.deprecation(scope.era).is_some());
        let old = field.inside.iter().find(|row| {
            let is_over = is_deprecated || self.is_past(row.eras);
            row.name == name && row.types.meets(scope.outfit_type) && is_over
        });
        match (current, stat, old) {
            (Some(own), ..) if !is_deprecated => self.visit(child, own),
            (None, Some(stat), _) if stat.eras.contains(scope.era) => {}
            (.., Some(old)) => match old.other_name.and_then(|name| field.member(name, scope)) {
                Some(new) if parent.children.iter().all(|other| other.name != new.name) => {
                    self.splices.extend(self.document.rename(child, new.name));
                    self.visit(child, new);
                }
                _ => self.remove_or_comment_out(child, old.is_dropped),
            },
            (None, Some(stat), None) if self.is_past(stat.eras) => match stat.replacement_in(scope.era) {
                Some(new) => self.convert_stat(child, parent, new),
                None => self.remove_or_comment_out(child, stat.is_dropped),
            },
            _ => {}
        }
    }

    fn convert_stat(&mut self, stat: &Element, parent: &Element, name: &str) {
        let document = self.document;
        // The values in `dating` keep their names. This one is renamed too, so its old name shows that it is in the old
        // units.
        if stat.name == "ew_evade" {
            let what = format!("lower is now better for `{name}`, so choose its value again");
            match inverted(stat) {
                Some(change) => self.splices.extend(document.set_text(stat, &change)),
                None => self.tasks.push((format!("<{name}"), what)),
            }
        }
        // An amount that is there under both names becomes their sum.
        let twin = parent.children.iter().find(|other| other.name == name);
        let is_amount = Spelling::named(name).and_then(|new| new.stat).is_some_and(|new| !new.is_relative());
        let is_alone = parent.children.iter().filter(|other| other.name == stat.name).count() == 1;
        let sum = twin.and_then(|twin| Some(number::exact(&twin.text)? + number::exact(&stat.text)?));
        self.splices.extend(match twin.zip(sum).filter(|_| is_amount && is_alone) {
            Some((twin, sum)) => [document.set_text(twin, &rounded(sum, 4)), document.remove(stat)].concat(),
            None => document.rename(stat, name),
        });
    }

    /// Removes an element that has no successor. Unless it `is_dropped`, it stays as a comment, for a person to carry
    /// over.
    fn remove_or_comment_out(&mut self, element: &Element, is_dropped: bool) {
        let document = self.document;
        if is_dropped {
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

/// A task for each place where a script names a stat whose sense 0.11 reversed. Only a person can tell its new value.
pub(super) fn inverted_in_scripts(upgrader: &Upgrader) -> Vec<Diagnostic> {
    static NAMED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"["']ew_(hide|stealth|evade)["']|\bew_(hide|stealth|evade)\s*="#).expect("the pattern is valid")
    });
    const WHAT: &str = "from 0.11 `ew_hide`, `ew_stealth` and `ew_signature`, which was `ew_evade`, say how far away a \
        ship is seen, so make +25 here into −20";
    let has_crossed = upgrader.start.earliest < Era::V0_11 && upgrader.to >= Era::V0_11;
    let mut tasks = Vec::new();
    for source in upgrader.sources(|path| has_crossed && (path.ends_with(".lua") || DataFile::is_data(path))) {
        let places = NAMED.find_iter(&source.text).map(|found| source.at(found.range()));
        tasks.extend(places.map(|at| Diagnostic::new(Code::WrongEra, &at, WHAT)));
    }
    tasks
}
