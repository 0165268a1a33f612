//! Numbers as the game reads them: the digits up to the first stray character.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::{
    diagnostic::{Code, Diagnostic, Location, Severity, quoted},
    limits,
};

static DECIMAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?").expect("the pattern is valid"));

/// The value that the game takes from `text`, and a finding if that is not what it seems to say.
pub(super) fn read(text: &str, whole: bool, at: &Location) -> (f64, Option<Diagnostic>) {
    if text.is_empty() {
        let finding = Diagnostic::new(Code::EmptyNumber, at, "this number is empty");
        return (0.0, Some(finding.advise("write `0` if that is meant")));
    }
    let digits = DECIMAL.find(text).map_or("", |found| found.as_str());
    let meant: f64 = digits.parse().unwrap_or(0.0);
    if meant.abs() > limits::NUMBER {
        let message = format!("{} is beyond the limit of ±{:e}", quoted(text), limits::NUMBER);
        return (0.0, Some(Diagnostic::new(Code::OverLimit, at, message)));
    }
    let whole_part = || digits.split(['.', 'e', 'E']).next().and_then(|part| part.parse().ok()).unwrap_or(0.0);
    let value = if whole { whole_part() } else { meant };
    let finding = if digits != text {
        let message = format!("{} is not a number, and reads as {value}", quoted(text));
        Some(Diagnostic::new(Code::BadNumber, at, message).help(advice(text)))
    } else if value == meant {
        None
    } else {
        let message = format!("{} must be a whole number in plain digits, and reads as {value}", quoted(text));
        let severity = if (value - meant).abs() < 1.0 { Severity::Warning } else { Severity::Error };
        Some(Diagnostic::new(Code::BadNumber, at, message).graded(severity).help(format!("write `{}`", meant.round())))
    };
    (value, finding)
}

fn advice(text: &str) -> String {
    let decimal_comma = text.rsplit_once(',').is_some_and(|(_, tail)| tail.len() != 3);
    let mended =
        text.replace(',', if decimal_comma { "." } else { "" }).replace('−', "-").replace([' ', '_', '%', '\''], "");
    match mended.parse::<f64>() {
        Ok(value) if value.is_finite() => format!("did you mean `{mended}`?"),
        _ => "write digits, with a point for decimals".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::diagnostic::Origin;

    #[test]
    fn numbers_read_as_c_reads_them() {
        let at = Origin::default().location();
        for (text, whole, value, code) in [
            ("+25", false, 25.0, None),
            ("13.", true, 13.0, None),
            ("-.5e1", false, -5.0, None),
            ("120,000", true, 120.0, Some(Code::BadNumber)),
            ("1e5", true, 1.0, Some(Code::BadNumber)),
            ("2.9", true, 2.0, Some(Code::BadNumber)),
            ("NaN", false, 0.0, Some(Code::BadNumber)),
            ("1e999", false, 0.0, Some(Code::OverLimit)),
            ("", false, 0.0, Some(Code::EmptyNumber)),
        ] {
            let (read, finding) = read(text, whole, &at);
            assert_eq!((read, finding.map(|finding| finding.code)), (value, code), "{text}");
        }
    }

    #[test]
    fn advice_tells_thousands_from_decimals() {
        assert_eq!(advice("120,000"), "did you mean `120000`?");
        assert_eq!(advice("0,75"), "did you mean `0.75`?");
    }
}
