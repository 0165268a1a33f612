//! Explains the element or attribute under the cursor, in Markdown.

use std::ops::Range;

use super::{
    Question,
    names::in_brief,
    question::{Meaning, Target},
};
use crate::tools::prelude::*;

impl Question<'_> {
    /// The hover's text, and the piece of the file that it is about.
    pub fn hover(&self) -> Option<(String, Range<usize>)> {
        if self.is_toml() {
            return self.key_hover();
        }
        let target = self.target()?;
        let meaning = match target.meaning {
            Meaning::Field(field) => format!("**`{}`**: {}", field.bare_name(), field.describe()),
            Meaning::Stat(stat) => format!("**`{}`**: {}", stat.name, stat.describe()),
        };
        let paragraphs: Vec<String> =
            [Some(meaning), self.what_is_named(&target), self.fitted_figures(&target)].into_iter().flatten().collect();
        Some((paragraphs.join("\n\n"), target.span))
    }

    fn what_is_named(&self, target: &Target) -> Option<String> {
        let at = self.place_of(target)?;
        let outfits = &self.catalogue.definitions.outfits;
        let outfit = outfits.get(&*target.value).filter(|_| target.referent() == Some(Referent::Outfit));
        let brief = outfit.map(|outfit| in_brief(outfit)).filter(|brief| !brief.is_empty());
        let brief = brief.map(|brief| format!(" ({brief})")).unwrap_or_default();
        Some(format!("{}{brief} is in {}.", verbatim(&target.value), verbatim(&at.origin().display)))
    }
}

/// A user's text as a Markdown code span, so that none of its characters count as markup.
pub(super) fn verbatim(text: &str) -> String {
    let text = printable(text);
    let longest_run = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{padding}{text}{padding}{fence}")
}
