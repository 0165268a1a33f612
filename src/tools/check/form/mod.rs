//! Checks a file against the schema. This file walks the names, and `values`, `required` and `relations` do the rest.

mod relations;
mod required;
mod values;

use super::{Report, wrong_era};
use crate::{base::xml::Reader, data::naev::Entry, tools::prelude::*};

/// The check of one ship, outfit, slot property, trail or effect.
struct SchemaCheck<'a, 'r> {
    report: &'a mut Report<'r>,
    document: &'a Document,
    root: Entry<'a>,
    scope: Scope,
    /// Whether all of a ship's ancestors are known. If not, any absent field may be inherited.
    knows_ancestors: bool,
}

/// Checks what `file` defines. The `ancestors` are a ship's, nearest first, or `None` if one of them is missing.
pub(super) fn check(report: &mut Report, file: &DataFile, ancestors: Option<&[&Element]>) {
    let Some(document) = file.naev_document() else { return };
    let reader = Reader::new(document);
    let top = reader.root();
    // Before 0.10 one file holds all the slot properties, and one all the trails.
    let roots = if Field::root(top.name()).is_some() { vec![top] } else { top.children().collect() };
    for (node, root) in roots.into_iter().filter_map(|node| Some((node, Entry::root(node)?))) {
        let (scope, knows_ancestors) = (Scope::of(node.element, report.era), ancestors.is_some());
        let mut form = SchemaCheck { report, document, root, scope, knows_ancestors };
        if node.name() != root.field.name {
            form.add(node.in_wrong_case(root.field.name));
        }
        form.element(node, root.field, ancestors.unwrap_or_default());
        form.relations();
    }
}

/// What an element turns out to be.
enum Identity {
    Field(&'static Field),
    Stat(&'static str),
    /// A name that was reported as a typo of this one, which is then not also reported as missing.
    TypoOf(&'static str),
    Unknown,
}

impl<'a> SchemaCheck<'a, '_> {
    fn add(&mut self, finding: Diagnostic) {
        if self.report.findings.len() < limits::FINDINGS {
            self.report.add_read(finding, self.root.field.name == "outfit");
        }
    }

    /// Adds a finding that has no advice.
    fn flag(&mut self, code: Code, at: &Location, message: impl Into<String>) {
        self.add(Diagnostic::new(code, at, message));
    }

    /// Checks `node` and all that is inside it. `inherited` holds the same element of each ancestor that has it.
    fn element(&mut self, node: Node<'a>, field: &'static Field, inherited: &[&Element]) {
        self.value(field, node.text());
        let mut given = self.attributes(node, field);
        if field.name == "specific" && self.scope.outfit_type == Types::ALL {
            // With no type there is nothing to judge its children by.
            return self.require(field, Some(node), node, &given, inherited);
        }
        for child in node.children() {
            if self.report.findings.len() >= limits::FINDINGS {
                return;
            }
            let (name, repeats) = match self.identify(child, node, field) {
                Identity::Field(member) => {
                    let inherited = inherited.iter().filter_map(|ancestor| ancestor.child(member.name));
                    self.element(child, member, &inherited.filter(|_| !member.repeats).collect::<Vec<_>>());
                    (member.name, member.repeats)
                }
                Identity::Stat(name) => (name, false),
                Identity::TypoOf(name) => (name, true),
                Identity::Unknown => continue,
            };
            if !given.contains(&name) {
                given.push(name);
            } else if !repeats {
                self.add(child.repeated());
            }
        }
        self.require(field, Some(node), node, &given, inherited);
    }

    /// Checks the attributes of `node`, and returns the names of their rows in the schema.
    fn attributes(&mut self, node: Node<'a>, field: &'static Field) -> Vec<&'static str> {
        let known = field.members(self.scope).filter(|member| member.is_attribute());
        let mut given = Vec::new();
        // A prefixed attribute, such as a schema's location, belongs to another vocabulary.
        for attribute in node.element.attributes.iter().filter(|attribute| !attribute.name.contains(':')) {
            let Some(text) = node.attribute(&attribute.name) else { continue };
            let name = format!("@{}", attribute.name.to_ascii_lowercase());
            if let Some(member) = field.member(&name, self.scope) {
                if attribute.name != member.bare_name() {
                    self.add(node.attribute_in_wrong_case(attribute, member.bare_name()));
                }
                self.value(member, text);
                given.push(member.name);
            } else if let Some(member) = field.member_of_other_eras(&name, self.scope) {
                let (at, scope) = (node.place(attribute.name_span.clone()), self.scope);
                wrong_era::note_later(self.report, &at, member.bare_name(), |era| {
                    field.member(&name, Scope { era, ..scope }).is_some()
                });
                wrong_era::unread_attribute(self.report, &at, member.bare_name());
            } else {
                self.add(node.unknown_attribute(attribute, known.clone().map(Field::bare_name)));
            }
        }
        given
    }

    /// Finds the row or the stat that `node` is, and reports it unless the era reads it as it is written.
    fn identify(&mut self, node: Node<'a>, parent: Node<'a>, field: &'static Field) -> Identity {
        let scope = self.scope;
        let name = node.name();
        let at = node.at_name();
        let stat = Spelling::named(name).filter(|_| field.holds_stats(scope));
        let is_read = |stat: &Spelling| stat.is_read(scope.era, field.name == "stats");
        let rename = |right: &str| node.renamed_among(parent, right);
        if let Some(member) = field.member(name, scope) {
            if let Some(advice) = member.deprecation(scope.era) {
                let finding = Diagnostic::new(Code::Deprecated, &at, format!("`<{name}>` is deprecated")).help(advice);
                self.add(match member.other_name {
                    Some(right) => finding.fixed_by(right, rename(right)),
                    None => finding,
                });
            }
            return Identity::Field(member);
        } else if let Some(stat) = stat.filter(is_read) {
            return Identity::Stat(stat.name);
        }
        wrong_era::note_later(self.report, &at, name, |era| {
            field.member(name, Scope { era, ..scope }).is_some()
                || stat.is_some_and(|stat| stat.is_read(era, field.name == "stats"))
        });
        if let Some(member) = field.member_of_other_eras(name, scope) {
            let own = member.other_name.and_then(|name| field.member(name, scope));
            wrong_era::unread(self.report, &at, name, own.map(|own| (own.name, rename(own.name))));
            return own.map_or(Identity::Unknown, Identity::Field);
        } else if let Some(stat) = stat {
            let own = stat.stat.and_then(|stat| stat.name_in(scope.era)).filter(|own| *own != name);
            wrong_era::unread(self.report, &at, name, own.map(|own| (own, rename(own))));
            return Identity::Stat(stat.name);
        }

        let members = field.members(scope).filter(|member| !member.is_attribute());
        if let Some(member) = members.clone().find(|member| node.element.is(member.name)) {
            let finding = node.in_wrong_case(member.name);
            self.add(if member.repeats { finding } else { finding.fixed_by(member.name, rename(member.name)) });
            return Identity::Field(member);
        }
        let stats = Stat::spellings().iter().filter(|stat| field.holds_stats(scope) && is_read(stat));
        if let Some(stat) = stats.clone().find(|stat| node.element.is(stat.name)) {
            self.add(node.in_wrong_case(stat.name).fixed_by(stat.name, rename(stat.name)));
            return Identity::Stat(stat.name);
        }
        let code = if field.holds_stats(scope) { Code::UnknownStat } else { Code::UnknownElement };
        let finding = Diagnostic::new(code, &at, format!("{} means nothing inside `<{}>`", quoted(name), field.name));
        if let Some(home) = proper_parent(name, self.root.field, scope) {
            self.add(Diagnostic { code: Code::UnknownElement, ..finding }.help(format!("move it into `<{home}>`")));
            return Identity::Unknown;
        }
        let mut meant = None;
        let names = members.clone().map(|member| member.name).chain(stats.map(|stat| stat.name));
        let write = |right: &str| {
            meant = members.clone().find(|member| member.name == right);
            if meant.is_some_and(|meant| meant.repeats) {
                self.document.rename(node.element, right)
            } else {
                rename(right)
            }
        };
        let mut finding = finding.suggesting(name, names, write);
        let offered = finding.suggestion().and_then(|fix| Spelling::named(&fix.splices.first()?.text));
        if let Some(stat) = offered.filter(|stat| stat.stat.is_some_and(Stat::is_relative)) {
            finding =
                finding.help(format!("did you mean `{}`? Its value is a percentage, and not an amount", stat.name));
        }
        self.add(finding);
        meant.map_or(Identity::Unknown, |meant| Identity::TypoOf(meant.name))
    }
}

/// The element, at or under `field`, in which a child called `name` belongs.
fn proper_parent(name: &str, field: &'static Field, scope: Scope) -> Option<&'static str> {
    let is_stat = field.holds_stats(scope) && Spelling::named(name).is_some_and(|stat| stat.is_read(scope.era, true));
    let deeper = || field.members(scope).find_map(|member| proper_parent(name, member, scope));
    (field.member(name, scope).is_some() || is_stat).then_some(field.name).or_else(deeper)
}
