//! Changes to a file's text that leave every other byte as it was.

use std::ops::Range;

/// Text to put in place of a range of a file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Splice {
    pub span: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    /// Returns `text` with `splices` applied. They must not overlap, and insertions at one place keep their order.
    pub fn apply_all(text: &str, mut splices: Vec<Self>) -> String {
        splices.sort_by_key(|splice| (splice.span.start, splice.span.end));
        let mut result = String::with_capacity(text.len());
        let mut copied = 0;
        for splice in &splices {
            result.push_str(&text[copied..splice.span.start]);
            result.push_str(&splice.text);
            copied = splice.span.end;
        }
        result + &text[copied..]
    }
}

/// A change that mends a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fix {
    /// The action as the user sees it, such as "write `armour`".
    pub title: String,
    /// A safe fix cannot change what the author meant. Any other is a suggestion, applied only when the user picks it.
    pub is_safe: bool,
    /// The edits to the file that the finding is in.
    pub splices: Vec<Splice>,
    /// Set instead of `splices` when the fix is to trace this ship's collision polygons again.
    pub traces: Option<String>,
}

impl Fix {
    /// Adds this fix's splices to `others`, unless one would overlap or touch a splice there. Returns whether it did.
    pub fn join(&self, others: &mut Vec<Splice>) -> bool {
        let meets =
            |new: &Splice| others.iter().any(|old| old.span.start <= new.span.end && new.span.start <= old.span.end);
        let is_clear = !self.splices.iter().any(meets);
        if is_clear {
            others.extend_from_slice(&self.splices);
        }
        is_clear
    }
}
