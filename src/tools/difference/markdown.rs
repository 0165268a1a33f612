//! A difference as Markdown, for release notes or a pull request.

use super::{Changed, Difference, Move, numbers::Number};
use crate::tools::{prelude::*, report::markdown_text};

impl Difference {
    pub fn markdown(&self) -> String {
        let titled = |thing: &Thing| format!("**{}** ({})", markdown_text(&thing.name), thing.kind.noun());
        let added = self.added.iter().map(|(thing, about)| match about.is_empty() {
            true => format!("- {}\n", titled(thing)),
            false => format!("- {}: {}\n", titled(thing), markdown_text(about)),
        });
        let renamed =
            self.renamed.iter().map(|(thing, old)| format!("- {} is now {}\n", markdown_text(old), titled(thing)));
        // A path in the plugin means the same to every reader, as one on this computer does not.
        let broken = self.broken.iter().map(|finding| {
            let place = markdown_text(&format!("{}, line {}", finding.at.origin().path, finding.line()));
            format!("- **{}** in {place}: {}\n", finding.severity, markdown_text(&finding.message.replace('`', "\"")))
        });
        let sections = [
            ("Added", String::from_iter(added)),
            ("Removed", self.removed.iter().map(|thing| format!("- {}\n", titled(thing))).collect()),
            ("Renamed", renamed.collect()),
            ("Changed", Vec::from_iter(self.changed.iter().map(|changed| changed.markdown(None))).join("\n")),
            ("Newly broken", broken.collect()),
        ];
        let sections = sections.into_iter().filter(|(_, text)| !text.is_empty());
        let sections = sections.map(|(title, text)| format!("## {title}\n\n{text}"));
        sections.reduce(|all, next| format!("{all}\n{next}")).unwrap_or_else(|| "Nothing has changed.\n".to_owned())
    }
}

impl Changed {
    /// `old_name` is the name that it had, if the text is to say that it was renamed.
    pub fn markdown(&self, old_name: Option<&str>) -> String {
        let shown =
            |number: &Number| format!("{}{}", number.shown, if number.is_uncertain { " (uncertain)" } else { "" });
        let row = |one: &Move| {
            format!("| {} | {} | {} | {} |\n", markdown_text(&one.label), shown(&one.old), shown(&one.new), one.share())
        };
        let table = match String::from_iter(self.moves.iter().map(row)) {
            rows if rows.is_empty() && self.details.is_empty() => "No figure changed.\n".to_owned(),
            rows if rows.is_empty() => rows,
            rows => format!("| Figure | Before | After | Change |\n| --- | ---: | ---: | ---: |\n{rows}"),
        };
        let renamed = old_name.map(|name| format!("It was renamed from {name}"));
        let doubts = self.doubts.iter().map(|doubt| doubt.replace('`', "\""));
        let sentences = renamed.into_iter().chain(self.details.iter().cloned()).chain(doubts);
        let list = String::from_iter(sentences.map(|sentence| format!("- {}.\n", markdown_text(&sentence))));
        let body = Vec::from_iter([table, list].into_iter().filter(|part| !part.is_empty())).join("\n");
        format!("### {}\n\n{body}", markdown_text(&self.thing.name))
    }
}
