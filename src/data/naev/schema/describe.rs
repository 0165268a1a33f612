//! Puts the schema into words, for hovers, tooltips and the reference page.

use std::fmt::Write;

use super::{Field, Need, PLUGIN_TOML, ROOTS, Types, Value, When, other, universe};
use crate::data::naev::{Era, Eras, Spelling, Stat, StatKind};

impl Field {
    /// The field's help line, and a sentence for each other thing that the schema says of it, in Markdown.
    pub fn describe(&self) -> String {
        let labelled = |label: &str, text: String| (!text.is_empty()).then(|| format!(" {label}: {text}."));
        let facts = [
            labelled("Value", self.value_in_words()),
            labelled("Default", self.default.to_owned()),
            labelled("Read by", if self.eras == Eras::ALL { String::new() } else { self.eras.to_string() }),
            labelled("Required", self.needs_in_words()),
        ];
        format!("{}{}", self.help, facts.into_iter().flatten().collect::<String>())
    }

    fn value_in_words(&self) -> String {
        let kind = match self.value {
            Value::Group => String::new(),
            Value::Flag => "none needed".to_owned(),
            Value::Text => "text".to_owned(),
            Value::Lua => "Lua".to_owned(),
            Value::Number => "number".to_owned(),
            Value::Whole => "whole number".to_owned(),
            Value::Switch => "`1` or `0`".to_owned(),
            Value::Name(referent) => format!("name of {}", referent.noun()),
            Value::Choice(choice) => {
                let words = |&(eras, words): &(Eras, &[&str])| format!("`{}`{}", words.join("`, `"), aside(eras));
                choice.words.iter().map(words).collect::<Vec<_>>().join("; ")
            }
        };
        let unit = Some(self.unit.to_owned()).filter(|unit| !unit.is_empty());
        [Some(kind), unit, self.range.rule()].into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    fn needs_in_words(&self) -> String {
        let words = |need: Need| {
            let when = match need.when {
                When::Always => "",
                When::Aims => "if it is a turret or swivels",
                When::Seeks => "if it is guided",
                When::Fires => "unless `shoot_dry`",
                When::Sold | When::Sized => "unless a `template`",
                When::NoSheetPath => "unless it has `gfx_space`",
                When::NoParent => "unless it inherits",
            };
            let types = if self.types.is_among(need.types) { String::new() } else { in_words(need.types) };
            let words = [types.as_str(), when].join(" ");
            format!("{}{}", if words == " " { "yes" } else { words.trim() }, aside(need.eras))
        };
        self.needs().map(words).collect::<Vec<_>>().join("; ")
    }
}

impl Spelling {
    /// What the stat's number means and which eras read it, in Markdown.
    pub fn describe(self) -> String {
        format!("A ship stat: {}. Read by: {}.", self.meaning(), self.eras)
    }

    fn meaning(self) -> &'static str {
        match self.stat.map(Stat::kind) {
            _ if self.is_flag() => "on if it is there",
            Some(StatKind::Percent) => "a change in per cent",
            Some(StatKind::Cost) => "a change in per cent, where lower is better",
            Some(StatKind::Amount) => "an amount that adds",
            None => "a number that Shakedown does not work with",
        }
    }
}

/// The eras in brackets, or nothing if they are all of them.
fn aside(eras: Eras) -> String {
    if eras == Eras::ALL { String::new() } else { format!(" ({eras})") }
}

fn in_words(types: Types) -> String {
    match types {
        _ if types == Types::ALL => String::new(),
        _ if types == Types::FITTED => "any that is fitted".to_owned(),
        _ => types.names().collect::<Vec<_>>().join(", "),
    }
}

const INTRODUCTION: &str = "\
# File reference

Every element and attribute that the game reads in ships, outfits, slots, trails, effects and manifests. This page is
the output of `shakedown reference`, from the table that `check`, `upgrade`, the language server and the Edit tab use.
Factions, damage types and the files that say what is sold where follow, as far as Shakedown reads them.

`@` marks an attribute. **Required** says when the game warns of one that is absent or empty; a number that is 0 mostly
counts as absent. A type such as `bolt` covers its turret too. [rules.md](rules.md) says how well each era is known.
";

/// The text of `docs/reference.md`.
pub(crate) fn reference_page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for root in ROOTS.into_iter().chain([&PLUGIN_TOML, &other::FACTION, &other::DAMAGE_TYPE]).chain(universe::DESCRIBED)
    {
        let has_types = root.name == "outfit";
        let (heading, rule) = if has_types { (" Types |", " --- |") } else { ("", "") };
        let _ = write!(page, "\n## `{}`\n\n{}\n\n", root.name, root.help);
        let _ = writeln!(page, "| Name |{heading} Meaning | Value | Default | Eras | Required |");
        let _ = writeln!(page, "| --- |{rule} --- | --- | --- | --- | --- |");
        add_rows(&mut page, root, "", has_types);
    }
    page.push_str("\n## Stats\n\n| Name | Value | Eras |\n| --- | --- | --- |\n");
    let mut stats = Stat::spellings().to_vec();
    stats.sort_by_key(|stat| stat.name);
    for stat in stats {
        let _ = writeln!(page, "| `{}` | {} | {} |", stat.name, stat.meaning(), stat.eras);
    }
    page
}

fn add_rows(page: &mut String, parent: &Field, path: &str, has_types: bool) {
    for (index, field) in parent.inside.iter().enumerate() {
        let path = format!("{path}{}{}", if path.is_empty() || field.is_attribute() { "" } else { "/" }, field.name);
        let types = if has_types { format!(" {} |", in_words(field.types)) } else { String::new() };
        let Field { help, default, eras, .. } = field;
        let (value, needs) = (field.value_in_words(), field.needs_in_words());
        let _ = writeln!(page, "| `{path}` |{types} {help} | {value} | {default} | {eras} | {needs} |");
        let names = |field: &Field| field.inside.iter().map(|member| member.name).collect::<Vec<_>>();
        let is_listed = |earlier: &Field| earlier.name == field.name && names(earlier) == names(field);
        if !parent.inside[..index].iter().any(is_listed) {
            add_rows(page, field, &path, has_types);
        }
    }
}

/// Names the eras in runs, as in "0.8 to 0.10, from 0.13, Naikari".
impl std::fmt::Display for Eras {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if *self == Self::ALL {
            return f.write_str("all");
        }
        let naev: Vec<Era> = Era::ALL.into_iter().filter(|&era| era != Era::Naikari).collect();
        let runs = naev.split(|&era| !self.contains(era)).filter_map(|run| match run {
            [] => None,
            [first, ..] if run.contains(&Era::LATEST) => Some(format!("from {first}")),
            [only] => Some(only.to_string()),
            [first, .., last] => Some(format!("{first} to {last}")),
        });
        let fork = self.contains(Era::Naikari).then(|| Era::Naikari.to_string());
        f.write_str(&runs.chain(fork).collect::<Vec<_>>().join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eras_are_named_in_runs_with_the_fork_last() {
        assert_eq!(Eras::until(Era::V0_10).to_string(), "0.8 to 0.10, Naikari");
        assert_eq!(Eras::only(Era::V0_8).and(Eras::since(Era::V0_13)).to_string(), "0.8, from 0.13");
    }
}
