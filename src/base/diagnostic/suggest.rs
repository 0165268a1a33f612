//! Finds the known name that a misspelt one probably means, for "did you mean" advice and fixes.

use super::{At, Code, Diagnostic, Splice, quoted};

/// The candidate nearest to `wrong` if one is near enough to be a slip, and whether it is likely enough to
/// be offered as a fix.
fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<(&'a str, bool)> {
    const LONGEST_NAME: usize = 200;
    if wrong.len() > LONGEST_NAME {
        return None;
    }
    let (as_typed, wrong) = (wrong, wrong.to_lowercase());
    let allowed = wrong.chars().count().div_ceil(3);
    let mut near: Vec<(usize, &str)> = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(wrong.len()) <= 2 * allowed)
        .map(|candidate| (strsim::osa_distance(&wrong, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .collect();
    near.sort_unstable();
    near.dedup();
    let &(distance, right) = near.first()?;
    let stands_out = near.get(1).is_none_or(|(next, _)| *next > distance);
    let is_slight = distance <= (right.len() / 4).min(2) && !differs_in_mark(as_typed, right);
    Some((right, stands_out && (distance == 0 || is_slight)))
}

/// Whether two names differ in a number or a short mark such as `II`. `Laser MK2` is another outfit than `Laser MK1`,
/// and no misspelling of it.
fn differs_in_mark(wrong: &str, right: &str) -> bool {
    let digits = |name: &str| name.chars().filter(char::is_ascii_digit).collect::<String>();
    let is_mark = |word: &&str| word.len() <= 3 && !word.contains(char::is_lowercase);
    let lacks_a_mark_of = |one: &str, other: &str| {
        other.split(' ').filter(is_mark).any(|mark| !one.split(' ').any(|word| word.eq_ignore_ascii_case(mark)))
    };
    digits(wrong) != digits(right) || lacks_a_mark_of(wrong, right) || lacks_a_mark_of(right, wrong)
}

/// Advice naming the candidate nearest to `wrong`, if one is near enough to be a slip.
pub(crate) fn did_you_mean<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(wrong, candidates).map(|(right, _)| format!("did you mean `{right}`?"))
}

impl Diagnostic {
    /// Adds advice that names the candidate nearest to `wrong`, and a fix whose splices `write` makes from that name.
    /// The fix is safe only if just the letter case differs, since a similar name may belong to something else.
    pub(crate) fn suggesting<'a>(
        self,
        wrong: &str,
        candidates: impl IntoIterator<Item = &'a str>,
        write: impl FnOnce(&str) -> Vec<Splice>,
    ) -> Self {
        let Some((right, is_likely)) = nearest(wrong, candidates) else { return self };
        let advised = self.help_if_any(did_you_mean(right, [right]));
        match is_likely && advised.fix.is_none() {
            true if right.to_lowercase() == wrong.to_lowercase() => advised.fixed_by(right, write(right)),
            true => advised.perhaps_fixed_by(right, write(right)),
            false => advised,
        }
    }
}

/// The finding for a `text` that is none of the allowed `names`. `what` says what they name, such as "size".
pub(crate) fn unknown_value(text: &At<String>, what: &str, names: Vec<&str>) -> Diagnostic {
    let advice =
        did_you_mean(text, names.iter().copied()).unwrap_or_else(|| format!("use one of: {}", names.join(", ")));
    Diagnostic::new(Code::UnknownValue, &text.at, format!("{} is not a known {what}", quoted(text))).help(advice)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_gets_a_suggestion_and_a_stranger_none() {
        assert_eq!(did_you_mean("armor", ["shield", "armour"]).as_deref(), Some("did you mean `armour`?"));
        assert_eq!(did_you_mean("warp", ["shield", "armour"]), None);
    }

    #[test]
    fn only_a_slight_slip_with_one_reading_is_offered() {
        for (wrong, candidates, is_offered) in [
            ("armor", &["armour", "armour_regen"][..], true),
            ("laser mk1", &["Laser MK1", "Laser MK2"], true),
            ("Lasr MK1", &["Laser MK1", "Laser MK2"], true),
            ("Laser MK3", &["Laser MK1"], false),
            ("Reactor II", &["Reactor I"], false),
            ("Breeze Drive S", &["Breeze Drive"], false),
            ("Breeze Drive", &["Breeze Drive S"], false),
            ("Tarn", &["Tern", "Turn"], false),
            ("z", &["x"], false),
        ] {
            assert_eq!(nearest(wrong, candidates.iter().copied()).unwrap().1, is_offered, "{wrong}");
        }
    }
}
