//! Comparing two sequences, and unified diffs of text.
//!
//! `similar::TextDiff` compiles all six of the crate's algorithms for several types, dozens of copies in all. So
//! everything goes through [`runs`], which compiles one algorithm for one type.

use std::collections::HashMap;

use similar::{
    DiffOp, DiffableStr,
    algorithms::{Capture, Compact, Replace, myers},
    udiff::UnifiedHunkHeader,
};

/// The runs of equal, removed and added items that turn `old` into `new`.
pub(crate) fn runs(old: &[usize], new: &[usize]) -> Vec<DiffOp> {
    let mut found = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut found, old, 0..old.len(), new, 0..new.len());
    found.into_inner().into_inner().into_ops()
}

/// The hunks of a unified diff, with `context` unchanged lines around each change. `missing_newline` follows a last
/// line that has no line ending.
pub(crate) fn hunks(old: &str, new: &str, context: usize, missing_newline: &str) -> String {
    let [old, new] = [old, new].map(str::tokenize_lines);
    let ids: HashMap<&str, usize> = old.iter().chain(&new).copied().zip(0..).collect();
    let [old_ids, new_ids] = [&old, &new].map(|lines| Vec::from_iter(lines.iter().map(|line| ids[line])));
    let mut text = String::new();
    for hunk in similar::group_diff_ops(runs(&old_ids, &new_ids), context) {
        text += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for line in hunk.iter().flat_map(|run| run.iter_changes(&old, &new)) {
            let ending = if line.value().ends_with_newline() { "" } else { missing_newline };
            text += &format!("{}{}{ending}", line.tag(), line.value());
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_hunk_is_written_as_gnu_diff_writes_it() {
        let diff = super::hunks("a\nb\nc\nd\n", "a\nb\nC\nd", 1, "\n\\ No newline at end of file\n");
        assert_eq!(diff, "@@ -2,3 +2,3 @@\n b\n-c\n-d\n+C\n+d\n\\ No newline at end of file\n");
    }
}
