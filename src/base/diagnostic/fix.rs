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

    /// `text` after `splices`, which must not overlap.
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
    /// What it does, such as "write `armour`".
    pub title: String,
    /// Whether it cannot change what was meant. Otherwise it is a suggestion, and is made only when it is chosen.
    pub is_safe: bool,
    /// In the finding's own file.
    pub splices: Vec<Splice>,
    /// The ship whose collision polygons are traced again, in place of any splices.
    pub traces: Option<String>,
}

impl Fix {
    /// Adds its splices to those of other fixes, unless it overlaps or touches one. Returns whether it did.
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
