//! Figures as documents for other programs: CSV for spreadsheets, and Markdown for pull requests.

use crate::naev::{Figure, Figures};

/// One row for each ship, from its name, its class and its figures.
pub(crate) fn csv<'a>(ships: impl Iterator<Item = (&'a str, &'a str, &'a Figures)>) -> std::io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["name", "class"].into_iter().chain(Figure::all().map(Figure::key)))?;
    for (name, class, figures) in ships {
        writer.write_record(
            [name, class].map(inert).into_iter().chain(Figure::all().map(|figure| figures.shown(figure))),
        )?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn inert(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

/// A table of the figures that differ.
pub(crate) fn markdown(name: &str, before: &Figures, after: &Figures) -> String {
    let escape = |c: char| {
        if c.is_ascii_punctuation() { format!("\\{c}") } else { c.to_string().replace(char::is_control, " ") }
    };
    let row = |figure: Figure| {
        let change = if before[figure] == 0.0 {
            String::new()
        } else {
            format!("{:+.1}%", 100.0 * (after[figure] - before[figure]) / before[figure].abs())
        };
        format!("| {} | {} | {} | {change} |\n", figure.label(), before.shown(figure), after.shown(figure))
    };
    let rows: String = before.changes(after).map(row).collect();
    let body = if rows.is_empty() {
        "No figure changed.\n".to_owned()
    } else {
        format!("| Figure | Before | After | Change |\n| --- | ---: | ---: | ---: |\n{rows}")
    };
    format!("### {}\n\n{body}", name.chars().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn names_stay_text() {
        let figures = testing::fleet().figures("Tern").unwrap();
        let csv = String::from_utf8(csv([("=cmd|'/c',1", "@x", &figures)].into_iter()).unwrap()).unwrap();
        assert!(csv.lines().nth(1).unwrap().starts_with("\"'=cmd|'/c',1\",'@x,"), "{csv}");
        assert_eq!(markdown("<b>|\n", &figures, &figures), "### \\<b\\>\\| \n\nNo figure changed.\n");
    }
}
