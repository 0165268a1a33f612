//! Reports required fields that are absent, empty or zero, as the game does.

use super::SchemaCheck;
use crate::{
    data::naev::{Need, Value, When},
    tools::prelude::*,
};

impl<'a> SchemaCheck<'a, '_> {
    /// Reports the members that `field` needs and that are not `given` or `inherited`. If the field's own `node` is
    /// absent too, findings go on `blame`, the nearest element above it.
    pub(super) fn require(
        &mut self,
        field: &Field,
        node: Option<Node<'a>>,
        blame: Node<'a>,
        given: &[&str],
        inherited: &[&Element],
    ) {
        for member in field.members(self.scope) {
            let need = member.needs().find(|need| self.applies(need, member));
            let is_given = given.contains(&member.name) || member.other_name.is_some_and(|name| given.contains(&name));
            let in_ancestors: Vec<&Element> =
                inherited.iter().filter_map(|ancestor| ancestor.child(member.name)).collect();
            match (need, node) {
                (Some(need), Some(node)) if is_given => self.require_value(member, need, node),
                (Some(_), Some(node)) if member.is_attribute() => self.lacks_attribute(member, node),
                _ if is_given || member.is_attribute() || !self.knows_ancestors => {}
                (Some(_), _) if in_ancestors.is_empty() => self.lacks_element(member, field, node.is_some(), blame),
                // An outfit of an unknown type has every type's members, and need not have any of their groups.
                (None, _) if matches!(member.value, Value::Group) && self.scope.outfit_type.is_among(member.types) => {
                    self.require(member, None, blame, &[], &in_ancestors)
                }
                _ => {}
            }
        }
    }

    fn applies(&self, need: &Need, field: &Field) -> bool {
        let kind = self.scope.outfit_type;
        let has = |path| self.root.get(path).is_written();
        let has_no_size = || matches!(self.root.get("general/slot").string().as_deref(), Some("intrinsic" | "none"));
        need.eras.contains(self.scope.era)
            && kind.is_among(need.types)
            && kind.is_among(field.types)
            && match need.when {
                When::Always => true,
                When::Aims => kind.is_among(Types::TURRET) || self.root.get("specific/swivel").number() > 0.0,
                When::Seeks => self.seeks(),
                When::Fires => !has("general/shoot_dry"),
                When::Sold => !has("general/template"),
                When::Sized => !has("general/template") && !has_no_size(),
                When::NoSheetPath => !has("gfx_space"),
                When::NoParent => !has("@inherits"),
            }
    }

    /// Whether the game takes this launcher or round for a guided one.
    fn seeks(&self) -> bool {
        let catalogue = self.report.catalogue;
        let own = self.root.get("specific").node.map(|specific| specific.element);
        let of_ammo = |ammo: &Element| {
            let outfit = catalogue.definitions.outfits.get(&ammo.text)?;
            catalogue.file(&outfit.name.at.origin().path)?.document.as_ref()?.root.child("specific")
        };
        let round = match own.and_then(|specific| specific.child("ammo")) {
            Some(ammo) => of_ammo(ammo),
            None => own.filter(|_| self.scope.era > Era::V0_9 || self.scope.outfit_type == Types::AMMO),
        };
        let is_guided_by_default = self.scope.era < Era::V0_14;
        round.is_some_and(|round| round.child("ai").map_or(is_guided_by_default, |ai| ai.text != "unguided"))
    }

    fn require_value(&mut self, field: &Field, need: Need, parent: Node) {
        let name = field.bare_name();
        let text = if field.is_attribute() { parent.attribute(name) } else { parent.child(name).map(Node::text) };
        let Some(text) = text else { return };
        let is_reported = |finding: &Diagnostic| finding.at.span == text.at.span && finding.is_error();
        let is_zero = || number::read(&text, matches!(field.value, Value::Whole), &text.at).0 == 0.0;
        let fault = match field.value {
            _ if need.takes_zero || self.report.findings.iter().any(is_reported) => return,
            Value::Text if text.is_empty() => "is empty",
            Value::Number | Value::Whole if is_zero() => "is 0, which the game counts as missing",
            _ => return,
        };
        self.flag(Code::Missing, &text.at, format!("`{name}` {fault}"));
    }

    fn lacks_attribute(&mut self, field: &Field, node: Node) {
        let message = format!("this `<{}>` has no `{}`", node.name(), field.bare_name());
        self.add(missing(field, node, message).help(lower_first(field.help)));
    }

    fn lacks_element(&mut self, field: &Field, parent: &Field, has_parent: bool, blame: Node) {
        let message = format!("this {} has no `<{}>`", self.root.field.name, field.name);
        let new = if has_parent { "" } else { "a new " };
        let advice = format!("add it inside {new}`<{}>`: {}", parent.name, lower_first(field.help));
        self.add(missing(field, blame, message).help(advice));
    }
}

/// The finding on an absent field. It is an error where the game crashes: on an outfit with no type, or a launcher with
/// no ammunition.
fn missing(field: &Field, blame: Node, message: String) -> Diagnostic {
    let finding = Diagnostic::new(Code::Missing, &blame.at_name(), message);
    let is_fatal = field.name == "@type" || matches!(field.value, Value::Name(Referent::Outfit));
    if is_fatal { finding.graded(Severity::Error) } else { finding }
}

/// The first sentence of a field's help, made to end a sentence of advice.
fn lower_first(help: &str) -> String {
    let (first, rest) = help.split(". ").next().unwrap_or(help).trim_end_matches('.').split_at(1);
    first.to_lowercase() + rest
}
