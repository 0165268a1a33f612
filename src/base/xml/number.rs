//! Reads numbers as the game does, which takes the digits up to the first stray character.

use std::sync::LazyLock;

use regex::Regex;

use super::edit::rewrite;
use crate::base::prelude::*;

static DECIMAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?").expect("the pattern is valid"));

/// The value that the game takes from `text`, and a finding if that is not what it seems to say.
pub(crate) fn read(text: &str, whole: bool, at: &Location) -> (f64, Option<Diagnostic>) {
    if text.is_empty() {
        let finding = Diagnostic::new(Code::EmptyNumber, at, "this number is empty");
        return (0.0, Some(finding.help("write `0` if that is meant")));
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
        let finding = Diagnostic::new(Code::BadNumber, at, message);
        Some(match mended(text) {
            Some(right) if is_sure(text, whole) => {
                finding.help(format!("did you mean `{right}`?")).fixed_by(&right, rewrite(at, &right))
            }
            Some(right) if could_be_either(text, whole) => {
                let decimal = text.replace(',', ".").replace('−', "-");
                finding.help(format!("write `{right}` or `{decimal}`, whichever is meant"))
            }
            Some(right) => finding.help(format!("did you mean `{right}`?")),
            None => finding.help("write digits, with a point for decimals"),
        })
    } else if value == meant {
        None
    } else {
        let message = format!("{} must be a whole number in plain digits, and reads as {value}", quoted(text));
        let severity = if (value - meant).abs() < 1.0 { Severity::Warning } else { Severity::Error };
        let right = meant.round().to_string();
        let finding = Diagnostic::new(Code::BadNumber, at, message).graded(severity).help(format!("write `{right}`"));
        Some(if meant.fract() == 0.0 { finding.fixed_by(&right, rewrite(at, &right)) } else { finding })
    };
    (value, finding)
}

/// The number that `text` most likely stands for.
fn mended(text: &str) -> Option<String> {
    let decimal_comma = text.rsplit_once(',').is_some_and(|(head, tail)| {
        !text.contains('.') && (tail.trim_end_matches('%').len() != 3 || head.trim_start_matches('-') == "0")
    });
    let mended =
        text.replace(',', if decimal_comma { "." } else { "" }).replace('−', "-").replace([' ', '_', '%', '\''], "");
    mended.parse().is_ok_and(f64::is_finite).then_some(mended)
}

/// Whether the one comma in `text` may separate either thousands or decimals, as in `70,500` where decimals are
/// allowed.
fn could_be_either(text: &str, whole: bool) -> bool {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let parts = text.trim_start_matches(['+', '-', '−']).split_once(',');
    !whole && parts.is_some_and(|(head, tail)| head != "0" && tail.len() == 3 && is_digits(head) && is_digits(tail))
}

/// Whether `text` can stand for only one number, so that mending it is safe.
fn is_sure(text: &str, whole: bool) -> bool {
    static THOUSANDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^[+−-]?[1-9][0-9]{0,2}([,_' ][0-9]{3})+(\.[0-9]+)?$").expect("the pattern is valid")
    });
    static FRACTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^[+−-]?(0,[0-9]+|[0-9]+(,[0-9]{1,2}|\.[0-9]+)?)$").expect("the pattern is valid")
    });

    (THOUSANDS.is_match(text) && !could_be_either(text, whole))
        || (FRACTION.is_match(text) && !(whole && text.contains(',')))
}

/// The number that `text` is, if all of it is one. Code that rewrites a value leaves any other text alone.
pub(crate) fn exact(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::diagnostic::{Origin, Source};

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
    fn a_fix_tells_thousands_from_decimals_and_leaves_what_could_be_either() {
        for (text, whole, right) in [
            ("120,000", true, Some("120000")),
            ("1,250", true, Some("1250")),
            ("1,250", false, None),
            ("70,500", false, None),
            ("-120,000", false, None),
            ("1,250,000", false, Some("1250000")),
            ("1 250", false, Some("1250")),
            ("0,750", false, Some("0.750")),
            ("1,5", false, Some("1.5")),
            ("−4", false, Some("-4")),
            ("1e5", true, Some("100000")),
            ("2.9", true, None),
            ("12,00", true, None),
            ("10 20", false, None),
            ("50%", false, None),
        ] {
            let at = Source::new(Origin::default(), text.to_owned()).at(0..text.len());
            let fix = read(text, whole, &at).1.unwrap().fix;
            assert_eq!(fix.as_ref().map(|fix| fix.splices[0].text.as_str()), right, "{text}");
        }
    }
}
