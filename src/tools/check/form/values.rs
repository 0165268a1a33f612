//! Checks each value by itself: its type, its range, and the words that it may be.

use super::{super::scripts, SchemaCheck, wrong_era};
use crate::{
    base::xml::edit::rewrite,
    data::naev::{Choice, Value},
    tools::prelude::*,
};

impl SchemaCheck<'_, '_> {
    /// Checks the `text` of an element or an attribute against its `field`. Names are looked up by `references`.
    pub(super) fn value(&mut self, field: &Field, text: At<String>) {
        match field.value {
            _ if text.is_empty() && field.may_be_blank => {}
            Value::Group | Value::Flag | Value::Text => {}
            // Only conditions are compiled here. An inline script is compiled with the other scripts.
            Value::Lua if field.name != "cond" || text.is_empty() => {}
            Value::Lua => self.condition(&text),
            Value::Number if self.root.field.name == "effect" && text.eq_ignore_ascii_case("inf") => {}
            Value::Number | Value::Whole | Value::Switch => self.number(field, &text),
            Value::Choice(_) | Value::Name(_) if text.is_empty() => self.blank(field, &text),
            Value::Choice(choice) => self.word(choice, &text),
            Value::Name(_) => {}
        }
    }

    fn number(&mut self, field: &Field, text: &At<String>) {
        let (value, finding) = number::read(text, !matches!(field.value, Value::Number), &text.at);
        if let Some(finding) = finding {
            self.add(finding);
        } else if let Some(rule) = field.range.rule().filter(|_| !field.range.contains(value)) {
            self.flag(Code::OutOfRange, &text.at, format!("`{}` is {value}, and must be {rule}", field.bare_name()));
        }
    }

    fn blank(&mut self, field: &Field, text: &At<String>) {
        use Referent::{DamageType, Image, Outfit, Sound, Spfx};
        let finding = Diagnostic::new(Code::Missing, &text.at, format!("`{}` is empty", field.bare_name()));
        let is_looked_up = matches!(field.value, Value::Name(Sound | Spfx | DamageType | Outfit | Image(_)));
        self.add(if is_looked_up && self.root.field.name == "outfit" && self.scope.era == Era::V0_8 {
            finding.graded(Severity::Error).help("the game can crash on an empty name here, so write one")
        } else {
            finding
        });
    }

    fn word(&mut self, choice: &Choice, text: &At<String>) {
        let era = self.scope.era;
        if choice.allows(text, era) {
            return;
        } else if choice.code == Code::UnknownValue && Era::ALL.iter().any(|&other| choice.allows(text, other)) {
            wrong_era::note_later(self.report, &text.at, text, |era| choice.allows(text, era));
            return wrong_era::unread(self.report, &text.at, text, None);
        }
        let words = choice.words_in(era);
        let message = format!("{} is not a known {} in {}", quoted(text), choice.what, era.game());
        let finding = Diagnostic::new(choice.code, &text.at, message)
            .help(format!("use one of: {}", words.clone().collect::<Vec<_>>().join(", ")));
        self.add(finding.suggesting(text, words, |right| rewrite(&text.at, right)));
    }

    fn condition(&mut self, code: &At<String>) {
        self.report.findings.extend(scripts::check_condition_syntax(code));
        self.report.findings.extend(scripts::check_condition(self.report.catalogue, code));
    }
}
