//! Edits a document by replacing byte ranges, so that everything else in the file stays as it was.

use std::ops::Range;

use quick_xml::escape::{escape, partial_escape};

use super::{Document, Element};
use crate::base::diagnostic::Location;
pub(crate) use crate::base::diagnostic::Splice;

/// The first line of a new file.
pub(crate) const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

fn splice(span: Range<usize>, text: impl Into<String>) -> Vec<Splice> {
    vec![Splice::new(span, text)]
}

/// The XML for a new element that holds only text.
pub(crate) fn text_element(name: &str, text: &str) -> String {
    format!("<{name}>{}</{name}>", partial_escape(text))
}

/// The splice that puts `text` in place of the name or value at `at`, or none if a comment or CDATA is part of that.
pub(crate) fn rewrite(at: &Location, text: &str) -> Vec<Splice> {
    let is_quoted_alike = at.source.text[..at.span.start].chars().next_back().is_some_and(|mark| text.contains(mark));
    let escaped = if is_quoted_alike { escape(text) } else { partial_escape(text) };
    if at.text().contains('<') { Vec::new() } else { splice(at.span.clone(), escaped) }
}

impl Document {
    /// The text after `splices`, which must not overlap.
    pub fn spliced(&self, splices: Vec<Splice>) -> String {
        Splice::apply_all(&self.source.text, splices)
    }

    pub fn written(&self, element: &Element) -> &str {
        &self.source.text[element.span.clone()]
    }

    /// An element's text after `splices`, which must all lie inside it.
    pub fn written_with(&self, element: &Element, splices: Vec<Splice>) -> String {
        let text = self.spliced(splices);
        text[element.span.start..text.len() - (self.source.text.len() - element.span.end)].to_owned()
    }

    /// The XML for a new child of the root that holds `xml`, laid out as the root's children are.
    pub fn wrapped(&self, name: &str, xml: &str) -> String {
        let lead = self.root.children.first().map_or("", |first| self.lead(first));
        format!("<{name}>{lead}{}{xml}{lead}</{name}>", self.indent())
    }

    /// What each level of this file is indented by.
    pub fn indent(&self) -> &str {
        self.root.children.first().map_or("", |first| self.lead(first).trim_start_matches(['\r', '\n']))
    }

    /// `xml` from another file, with this one's line endings.
    pub fn with_own_line_endings(&self, xml: &str) -> String {
        xml.lines().collect::<Vec<_>>().join(self.source.line_ending())
    }

    pub fn set_text(&self, element: &Element, text: &str) -> Vec<Splice> {
        if element.text == text {
            return Vec::new();
        }
        let mut escaped = Some(self.with_own_line_endings(&partial_escape(text)));
        if element.text_spans.is_empty() {
            return self.fill(element, &escaped.unwrap_or_default());
        }
        // Comments may cut the text into pieces. The first takes the new value and the others are emptied, so the
        // comments stay.
        let mut pieces: Vec<Range<usize>> = Vec::new();
        for span in &element.text_spans {
            match pieces.last_mut() {
                Some(last) if self.source.text[last.end..span.start].trim().is_empty() => last.end = span.end,
                _ => pieces.push(span.clone()),
            }
        }
        pieces.into_iter().map(|span| Splice { span, text: escaped.take().unwrap_or_default() }).collect()
    }

    /// Changes the name in both of an element's tags.
    pub fn rename(&self, element: &Element, name: &str) -> Vec<Splice> {
        let closing = element.inner.as_ref().map(|inner| inner.end + "</".len());
        let starts = std::iter::once(element.name_span.start).chain(closing);
        // Only the end of each name is replaced, so that a namespace prefix stays.
        let ends = starts.map(|start| start + element.name_span.len());
        ends.map(|end| Splice::new(end - element.name.len()..end, name)).collect()
    }

    pub fn set_attribute(&self, element: &Element, name: &str, value: &str) -> Vec<Splice> {
        if let Some(attribute) = element.attribute(name) {
            return if attribute.value == value {
                Vec::new()
            } else {
                splice(attribute.value_span.clone(), escape(value))
            };
        }
        let end = element.attributes.last().map_or(element.name_span.end, |last| last.value_span.end + 1);
        let quote = self.quote_near(element);
        splice(end..end, format!(" {name}={quote}{}{quote}", escape(value)))
    }

    pub fn remove_attribute(&self, element: &Element, name: &str) -> Vec<Splice> {
        element.attribute(name).map_or_else(Vec::new, |attribute| {
            let start = self.source.text[..attribute.name_span.start].trim_end().len();
            splice(start..attribute.value_span.end + 1, "")
        })
    }

    /// Adds `xml` after `sibling` and any comment on its line, laid out as the sibling is.
    pub fn insert_after(&self, sibling: &Element, xml: &str) -> Vec<Splice> {
        let line_end = self.source.at(sibling.span.end..sibling.span.end).line_span().end;
        let rest = self.source.text[sibling.span.end..line_end].trim();
        let only_a_comment = rest.starts_with("<!--") && rest.find("-->") == Some(rest.len() - 3);
        let end = if only_a_comment { line_end } else { sibling.span.end };
        splice(end..end, format!("{}{xml}", self.lead(sibling)))
    }

    pub fn insert_before(&self, sibling: &Element, xml: &str) -> Vec<Splice> {
        splice(sibling.span.start..sibling.span.start, format!("{xml}{}", self.lead(sibling)))
    }

    /// Adds `xml` as the last child of `parent`.
    pub fn append(&self, parent: &Element, xml: &str) -> Vec<Splice> {
        if let Some(last) = parent.children.last() {
            return self.insert_after(last, xml);
        }
        let lead = self.lead(parent);
        let step = self.indent();
        let closing_has_a_line =
            parent.inner.clone().is_some_and(|inner| self.source.text[inner].contains(['\r', '\n']));
        self.fill(parent, &format!("{lead}{step}{xml}{}", if closing_has_a_line { "" } else { lead }))
    }

    /// Sets the text of the child `name` of `parent`, and adds that child if there is none.
    pub fn put_child(&self, parent: &Element, name: &str, text: &str) -> Vec<Splice> {
        match parent.child(name) {
            Some(child) => self.set_text(child, text),
            None => self.append(parent, &text_element(name, text)),
        }
    }

    /// Removes an element, and its line if nothing else is on it.
    pub fn remove(&self, element: &Element) -> Vec<Splice> {
        let rest = self.source.text[element.span.end..].trim_start_matches([' ', '\t']);
        let lead = if rest.starts_with(['\r', '\n']) { self.lead(element).len() } else { 0 };
        splice(element.span.start - lead..element.span.end, "")
    }

    /// The quote mark that attributes near `element` use.
    pub fn quote_near(&self, element: &Element) -> &str {
        let example = element.attributes.last().or(self.root.attributes.last());
        example.map_or("\"", |attribute| &self.source.text[attribute.value_span.end..=attribute.value_span.end])
    }

    /// Puts `content` first between an element's tags, opening it up if it closes itself.
    fn fill(&self, element: &Element, content: &str) -> Vec<Splice> {
        if let Some(inner) = &element.inner {
            return splice(inner.start..inner.start, content);
        }
        let slash = self.source.text[..element.span.end - "/>".len()].trim_end().len();
        splice(slash..element.span.end, format!(">{content}</{}>", &self.source.text[element.name_span.clone()]))
    }

    /// The line break and indentation before an element.
    pub fn lead(&self, element: &Element) -> &str {
        let before = &self.source.text[..element.span.start];
        let unindented = before.trim_end_matches([' ', '\t']);
        let unbroken = ["\r\n", "\n", "\r"].iter().find_map(|ending| unindented.strip_suffix(ending));
        &before[unbroken.unwrap_or(unindented).len()..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::diagnostic::Origin;

    #[track_caller]
    fn check(before: &str, edit: impl Fn(&Document, &Element) -> Vec<Splice>, after: &str) {
        let document = Document::from_bytes(Origin::default(), before.as_bytes()).unwrap();
        assert_eq!(document.spliced(edit(&document, &document.root.children[0])), after);
    }

    #[test]
    fn a_new_value_keeps_padding_and_comments() {
        check("<a><b> 1<!--c-->0 </b></a>", |d, b| d.set_text(b, "7"), "<a><b> 7<!--c--> </b></a>");
        check("<a><b>R &amp; D</b></a>", |d, b| d.set_text(b, "<"), "<a><b>&lt;</b></a>");
        check("<a><b /></a>", |d, b| d.set_text(b, "7"), "<a><b>7</b></a>");
    }

    #[test]
    fn a_new_attribute_takes_its_neighbours_quotes() {
        check("<a><b x='1' /></a>", |d, b| d.set_attribute(b, "y", "'"), "<a><b x='1' y='&apos;' /></a>");
    }

    #[test]
    fn a_new_element_takes_its_neighbours_indentation_and_line_ending() {
        let before = "<a>\r\n\t<b/> <!--b-->\r\n</a>";
        check(before, |d, b| d.insert_after(b, "<c/>"), "<a>\r\n\t<b/> <!--b-->\r\n\t<c/>\r\n</a>");
        check(before, |d, b| d.append(b, "<c/>"), "<a>\r\n\t<b>\r\n\t\t<c/>\r\n\t</b> <!--b-->\r\n</a>");
    }

    #[test]
    fn removing_an_element_takes_its_line_but_not_its_comment() {
        check("<a>\n <b/>\n <c/>\n</a>", Document::remove, "<a>\n <c/>\n</a>");
        check("<a>\n <b/><!--b-->\n</a>", Document::remove, "<a>\n <!--b-->\n</a>");
    }
}
