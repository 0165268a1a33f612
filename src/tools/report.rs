//! Figures as documents for other programs: CSV for spreadsheets, and Markdown for pull requests.

#[cfg(feature = "engine")]
use crate::model::combat::Tally;
use crate::{
    model::measure::{self, Measure, Measures},
    tools::prelude::*,
};

/// A CSV table with a row for each craft's name, class and figures. A figure that a craft lacks is empty, and the last
/// column lists the figures that may differ in the game.
pub(crate) fn csv(crafts: &[(&str, &str, Measures)]) -> io::Result<Vec<u8>> {
    csv_with(crafts, Measure::rounded)
}

/// As [`csv()`], with each figure written by `cell`.
pub(crate) fn csv_with(crafts: &[(&str, &str, Measures)], cell: fn(&Measure) -> String) -> io::Result<Vec<u8>> {
    let mut quantities = measure::quantities(crafts.iter().map(|(.., measures)| &measures.own));
    if crafts.is_empty() {
        quantities.extend(Figure::all().map(Figure::quantity));
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    let keys = quantities.iter().map(|quantity| quantity.key);
    writer.write_record(["name", "class"].into_iter().chain(keys).chain(["uncertain"]))?;
    for (name, class, measures) in crafts {
        let values = quantities.iter().map(|quantity| measures.get(*quantity).map(cell).unwrap_or_default());
        let uncertain: Vec<&str> = measures.iter().filter(|one| one.is_uncertain).map(|one| one.quantity.key).collect();
        writer
            .write_record([*name, *class].map(defuse_formula).into_iter().chain(values).chain([uncertain.join(" ")]))?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// Puts an apostrophe before text that a spreadsheet would otherwise run as a formula.
fn defuse_formula(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// A table of the win rate against each of some opponents, before a change and after it.
#[cfg(feature = "engine")]
pub(crate) fn win_rates(tallies: &[[Tally; 2]]) -> String {
    let row = |[before, after]: &[Tally; 2]| {
        let [old, new] = [before, after].map(|tally| tally.sides[0].rate);
        let is_clear = old.interval[0] > new.interval[1] || new.interval[0] > old.interval[1];
        let doubt = if is_clear || old == new { "" } else { ", within the error" };
        let (opponent, points) = (markdown_text(&after.sides[1].name), 100.0 * (new.value - old.value));
        format!("| {opponent} | {} | {} | {points:+.0} points{doubt} |\n", old.shown(), new.shown())
    };
    let rows: String = tallies.iter().map(row).collect();
    let runs = tallies.first().map_or(0, |[tally, _]| tally.runs);
    format!(
        "\n| Win rate against | Before | After | Change |\n| --- | ---: | ---: | ---: |\n{rows}\n\
        Each rate comes from {runs} bouts, and has its 95% interval.\n"
    )
}

/// Escapes text from a file, so that Markdown shows it as plain text on one line.
pub(crate) fn markdown_text(text: &str) -> String {
    let (text, mut escaped) = (printable(text), String::new());
    for (index, c) in text.char_indices() {
        let (before, after) = (&text[..index], &text[index + c.len_utf8()..]);
        let is_plain = match c {
            // These could start a list.
            '.' | ')' => before.is_empty() || !before.bytes().all(|byte| byte.is_ascii_digit() || byte == b' '),
            '-' | '+' => !before.trim_start().is_empty(),
            // This could join an address, or name an emoji.
            ':' => after.starts_with(' '),
            '_' => before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric),
            _ => !c.is_ascii_punctuation() || ",;?'\"%/(".contains(c),
        };
        escaped.extend((!is_plain).then_some('\\').into_iter().chain([c]));
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn names_stay_text() {
        let figures = testing::fleet().figures("Tern").unwrap().measures();
        let csv = String::from_utf8(csv(&[("=cmd|'/c',1", "@x", figures)]).unwrap()).unwrap();
        assert!(csv.lines().nth(1).unwrap().starts_with("\"'=cmd|'/c',1\",'@x,"), "{csv}");
        assert_eq!(markdown_text("<b>|\n"), "\\<b\\>\\| ");
        for (text, escaped) in
            [("1. _a_", r"1\. \_a\_"), ("- a:b:", r"\- a\:b\:"), ("PT-16: cpu_max 1.5", "PT-16: cpu_max 1.5")]
        {
            assert_eq!(markdown_text(text), escaped);
        }
    }
}
