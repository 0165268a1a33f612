//! The three ways to print a diagnostic: for a terminal, as JSON, and as a GitHub annotation.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use serde::{Serialize, Serializer, ser::SerializeStruct};

use super::{Diagnostic, Severity, printable};

impl Diagnostic {
    /// The source line, a caret, the reason and any advice, in the style of rustc and with ANSI colours.
    pub fn render(&self) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let title = level.primary_title(self.message.as_str()).id(self.code.name());
        let file = printable(self.file());
        let excerpt = self.at.excerpt_span();
        let written = &self.at.source.text[excerpt.clone()];
        let clean = |text: &str| text.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}");
        let offset = |place: usize| clean(&written[..place.min(excerpt.end) - excerpt.start]).len();
        let text = clean(written);
        let caret = AnnotationKind::Primary.span(offset(self.at.span.start)..offset(self.at.span.end));
        let snippet = Snippet::source(&text).line_start(self.line()).annotation(caret);
        let mut group = if text.is_empty() {
            title.element(Origin::path(&file).line(self.line()))
        } else if excerpt.start == self.at.line_span().start {
            title.element(snippet.path(&file))
        } else {
            // The snippet would count its column from the start of the excerpt.
            title.element(Origin::path(&file).line(self.line()).char_column(self.column())).element(snippet)
        };
        group = group.element(Level::NOTE.with_name("why").message(self.code.why()));
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        if let Some(fix) = &self.fix {
            group = group
                .element(Level::HELP.with_name(if fix.is_safe { "fix" } else { "suggestion" }).message(&fix.title));
        }
        Renderer::styled().render(&[group])
    }

    /// A workflow command that GitHub Actions shows beside the line.
    pub(crate) fn github_annotation(&self) -> String {
        let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let level = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let help = self.help.as_ref().map(|help| format!("\n{help}")).unwrap_or_default();
        format!(
            "::{level} file={},line={},col={},title={}::{}",
            property(&printable(self.file().trim_start_matches("./"))),
            self.line(),
            self.column(),
            self.code,
            data(&format!("{}{help}", self.message)),
        )
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Diagnostic", 9)?;
        object.serialize_field("file", self.file())?;
        object.serialize_field("line", &self.line())?;
        object.serialize_field("column", &self.column())?;
        object.serialize_field("severity", &self.severity)?;
        object.serialize_field("code", self.code.name())?;
        object.serialize_field("message", &self.message)?;
        object.serialize_field("help", &self.help)?;
        object.serialize_field("fix", &self.safe_fix().map(|fix| &fix.title))?;
        object.serialize_field("suggestion", &self.suggestion().map(|fix| &fix.title))?;
        object.end()
    }
}

#[cfg(test)]
mod tests {
    use crate::base::diagnostic::{Code, Diagnostic, Origin, Source};

    #[test]
    fn a_file_name_or_message_cannot_start_another_workflow_command() {
        let source = Source::new(Origin::on_disk("a,b.xml".as_ref()), "<x/>".into());
        let finding = Diagnostic::new(Code::Malformed, &source.at(1..2), "50%\n::stop").help("so");
        assert_eq!(
            finding.github_annotation(),
            "::error file=a%2Cb.xml,line=1,col=2,title=malformed::50%25 ::stop%0Aso"
        );
    }
}
