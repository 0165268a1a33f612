//! "Did you mean".

use super::{At, Code, Diagnostic, quoted};

/// Advice naming the candidate nearest to `wrong`, if one is near enough to be a slip.
pub(crate) fn did_you_mean<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LONGEST_NAME: usize = 200;
    if wrong.len() > LONGEST_NAME {
        return None;
    }
    let wrong = wrong.to_lowercase();
    let allowed = wrong.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(wrong.len()) <= 2 * allowed)
        .map(|candidate| (strsim::osa_distance(&wrong, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, nearest)| format!("did you mean `{nearest}`?"))
}

/// The finding for `text` being none of `names`, which are every `what` that there is.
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
}
