//! Groups the repeats of a finding, so that they can be shown once.

use crate::tools::prelude::*;

/// Findings that differ only in their names and numbers stay apart, unless there are more such messages than this.
const MOST_VARIANTS: usize = 15;

/// What a finding says apart from its numbers, so that it can be known again after a change has moved those.
pub(crate) fn gist(finding: &Diagnostic) -> (Code, String) {
    let pieces = finding.message.split('`').zip([false, true].into_iter().cycle());
    let plain = |(piece, is_name): (&str, bool)| piece.replace(|it: char| !is_name && !it.is_alphabetic(), "");
    (finding.code, Vec::from_iter(pieces.map(plain)).join("`"))
}

/// Groups `findings`, with the groups in the order of their first members.
pub(crate) fn grouped(findings: &[Diagnostic]) -> Vec<Vec<&Diagnostic>> {
    let pattern = |finding: &Diagnostic| {
        let words = finding.message.split('`').step_by(2).flat_map(str::chars).filter(|letter| letter.is_alphabetic());
        (finding.severity, finding.code, words.collect::<String>())
    };
    let mut variants: HashMap<_, HashSet<&str>> = HashMap::new();
    for finding in findings {
        variants.entry(pattern(finding)).or_default().insert(&finding.message);
    }
    let mut places = HashMap::new();
    let mut groups: Vec<Vec<&Diagnostic>> = Vec::new();
    for finding in findings {
        let pattern = pattern(finding);
        let variant = (variants[&pattern].len() <= MOST_VARIANTS).then_some(&finding.message);
        let place = *places.entry((pattern, variant)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(finding);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_message_is_grouped_and_so_are_very_many_like_ones() {
        let sizes = |names: &[usize]| {
            let finding = |name| Diagnostic::new(Code::Missing, &Origin::default().location(), format!("no `n{name}`"));
            grouped(&names.iter().map(finding).collect::<Vec<_>>()).iter().map(Vec::len).collect::<Vec<_>>()
        };
        assert_eq!(sizes(&[1, 2, 1]), [2, 1]);
        assert_eq!(sizes(&Vec::from_iter(0..=MOST_VARIANTS)), [MOST_VARIANTS + 1]);
    }
}
