//! Converts findings to the protocol's diagnostics, and their fixes to code actions.

use lsp_types::{DiagnosticSeverity, NumberOrString, Range, TextEdit};
use serde_json::{Value, json};

use super::{documents::OpenFile, text::Text, uri};
use crate::{base::diagnostic::Fix, cli::prelude::*};

pub(super) const QUICK_FIX: &str = "quickfix";
pub(super) const FIX_ALL: &str = "source.fixAll";

/// The protocol's `Location` in the file as it is saved, unless that is built in or lies in a zip.
pub(super) fn location(at: &Location) -> Option<Value> {
    let range = Text::new(at.source.text.clone()).range(&at.span);
    Some(json!({ "uri": uri::of_path(at.origin().disk.as_ref()?)?, "range": range }))
}

impl OpenFile {
    /// Whether `at` is in this text, as opposed to another file's.
    fn holds(&self, at: &Location) -> bool {
        let is_here = |disk: &Path| disk == self.place || disk.canonical().is_ok_and(|to| to == self.place);
        at.origin().disk.as_deref().is_some_and(is_here)
    }

    /// The diagnostic for `finding`. One in another file, such as a picture or a script, goes on the first line with a
    /// link to its real place.
    pub fn diagnostic(&self, finding: &Diagnostic) -> Value {
        let is_own = self.holds(&finding.at);
        let headline = if is_own { finding.message.clone() } else { finding.to_string() };
        let mut diagnostic = json!(lsp_types::Diagnostic {
            range: if is_own { self.text.range(&finding.at.span) } else { Range::default() },
            severity: Some(match finding.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Note => DiagnosticSeverity::INFORMATION,
            }),
            code: Some(NumberOrString::String(finding.code.name().to_owned())),
            source: Some("shakedown".to_owned()),
            message: finding.help.iter().fold(headline, |headline, help| format!("{headline}\nhelp: {help}")),
            ..Default::default()
        });
        if !is_own && let Some(location) = location(&finding.at) {
            diagnostic["relatedInformation"] = json!([{ "location": location, "message": finding.message }]);
        }
        diagnostic
    }

    /// A quick fix for each finding on the lines of `asked`, and one action for all the safe fixes in the file. `only`
    /// lists the kinds of action that the editor wants, if it does not want all.
    pub fn actions(&self, findings: &[Diagnostic], uri: &str, asked: Range, only: Option<&[String]>) -> Vec<Value> {
        // A fix's offsets are into the text that was checked, which differs from the editor's if the encoding is wrong.
        let applies = |finding: &&Diagnostic| self.holds(&finding.at) && finding.at.source.text == self.text.body();
        let fixable: Vec<(&Diagnostic, &Fix)> =
            findings.iter().filter(applies).filter_map(|finding| Some((finding, finding.fix_in_file()?))).collect();
        let is_wanted = |kind: &str| {
            let covers = |wanted: &String| format!("{kind}.").starts_with(&format!("{wanted}."));
            only.is_none_or(|only| only.iter().any(covers))
        };
        let replace = |splice: &Splice| TextEdit::new(self.text.range(&splice.span), splice.text.clone());
        let edit = |splices: &[Splice]| json!({ "changes": { uri: Vec::from_iter(splices.iter().map(replace)) } });
        let mut actions = Vec::new();
        for (finding, fix) in fixable.iter().filter(|_| is_wanted(QUICK_FIX)) {
            let Range { start, end } = self.text.range(&finding.at.span);
            if start.line <= asked.end.line && asked.start.line <= end.line {
                actions.push(json!({
                    "title": capitalised(&fix.title),
                    "kind": QUICK_FIX,
                    "isPreferred": fix.is_safe,
                    "diagnostics": [self.diagnostic(finding)],
                    "edit": edit(&fix.splices),
                }));
            }
        }
        if is_wanted(FIX_ALL) && fixable.iter().any(|(_, fix)| fix.is_safe) {
            let mut splices = Vec::new();
            let count = fixable.iter().filter(|(_, fix)| fix.is_safe && fix.join(&mut splices)).count();
            let title = format!("Fix all in this file ({})", counted(count, "finding"));
            actions.push(json!({ "title": title, "kind": FIX_ALL, "edit": edit(&splices) }));
        }
        actions
    }
}

fn capitalised(title: &str) -> String {
    let mut letters = title.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
