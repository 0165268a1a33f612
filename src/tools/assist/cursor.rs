//! Finds what the cursor is on, by a scan that accepts any text, since a file being typed is seldom well formed.

use std::{borrow::Cow, ops::Range};

use quick_xml::escape::unescape;

use crate::base::limits;

type Span = Range<usize>;

pub(super) struct Cursor<'a> {
    pub text: &'a str,
    pub offset: usize,
    /// Every start tag in the file, in order.
    pub tags: Vec<Tag>,
    /// What the cursor is on. `None` in a comment, a declaration or a CDATA section.
    pub spot: Option<Spot>,
}

pub(super) struct Tag {
    pub name: Span,
    /// The index of the tag that this one lies in.
    pub parent: Option<usize>,
    /// Each attribute's name, and what lies between its quotes.
    pub attributes: Vec<(Span, Option<Span>)>,
    /// Whether the tag has its `>`.
    pub is_finished: bool,
    pub has_end_tag: bool,
    /// The text that follows the tag, up to the next one and without padding.
    pub content: Span,
}

/// The kinds of place that a cursor can be. Each `tag` is an index into [`Cursor::tags`], and a span is empty where
/// nothing is typed yet.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Spot {
    /// In the name of a start tag.
    StartName { tag: usize },
    /// In an end tag, which should be that of `tag`.
    EndName { tag: usize, name: Span },
    /// In the name of an attribute, or where one could be added.
    AttributeName { tag: usize, name: Span },
    /// Between the quotes of the attribute `name`.
    AttributeValue { tag: usize, name: Span, value: Span },
    /// Between tags, inside `tag` if there is one.
    Content { tag: Option<usize>, text: Span },
}

impl<'a> Cursor<'a> {
    pub fn at(text: &'a str, offset: usize) -> Self {
        let mut cursor = Self { text, offset: text.floor_char_boundary(offset), tags: Vec::new(), spot: None };
        let mut open = Vec::new();
        let mut next = 0;
        while cursor.tags.len() < limits::ELEMENTS {
            let start = cursor.until(next, |letter| letter == '<');
            if cursor.touches(&(next..start)) {
                let text = cursor.trimmed(next..start);
                let text = text.start.min(cursor.offset)..text.end.max(cursor.offset);
                let text = if cursor.get(&text).trim().is_empty() { cursor.offset..cursor.offset } else { text };
                cursor.spot.get_or_insert(Spot::Content { tag: open.last().copied(), text });
            }
            let rest = &text[start..];
            let skipped = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", ">"), ("<!", ">")];
            next = match skipped.into_iter().find(|(opening, _)| rest.starts_with(opening)) {
                _ if rest.is_empty() => break,
                Some((_, closing)) => rest.find(closing).map_or(text.len(), |length| start + length + closing.len()),
                None if rest.starts_with("</") => cursor.end_tag(start + 2, &mut open),
                None => cursor.start_tag(start + 1, &mut open),
            };
        }
        cursor
    }

    /// Scans a start tag from its name, and returns where it ends. One that lacks its `>` ends at the next tag.
    fn start_tag(&mut self, start: usize, open: &mut Vec<usize>) -> usize {
        let tag = self.tags.len();
        let name = self.name_at(start);
        if self.touches(&name) {
            self.spot.get_or_insert(Spot::StartName { tag });
        }
        let mut attributes = Vec::new();
        let mut next = name.end;
        let (end, is_finished, is_open) = loop {
            let word = self.name_at(self.until(next, |letter| !letter.is_whitespace()));
            if next < self.offset && self.offset <= word.end {
                let name = if self.touches(&word) { word.clone() } else { self.offset..self.offset };
                self.spot.get_or_insert(Spot::AttributeName { tag, name });
            }
            match self.text[word.start..].chars().next() {
                None | Some('<') => break (word.start, false, false),
                Some('>') => break (word.start + 1, true, true),
                Some('/') if self.text[word.start..].starts_with("/>") => break (word.start + 2, true, false),
                Some(stray) if word.is_empty() => next = word.start + stray.len_utf8(),
                Some(_) => {
                    let (value, end) = self.value_after(word.end).unzip();
                    if let Some(value) = value.clone().filter(|value| self.touches(value)) {
                        self.spot.get_or_insert(Spot::AttributeValue { tag, name: word.clone(), value });
                    }
                    next = end.unwrap_or(word.end);
                    attributes.push((word, value));
                }
            }
        };
        let content = self.trimmed(end..if is_open { self.until(end, |letter| letter == '<') } else { end });
        let parent = open.last().copied();
        self.tags.push(Tag { name, parent, attributes, is_finished, has_end_tag: false, content });
        if is_open && open.len() < limits::NESTING {
            open.push(tag);
        }
        end
    }

    /// The quoted value after an attribute's name, and where it ends. One that is never closed ends with its line.
    fn value_after(&self, name_end: usize) -> Option<(Span, usize)> {
        let rest = self.text[name_end..].trim_start().strip_prefix('=')?.trim_start();
        let quote = rest.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
        let start = self.text.len() - rest.len() + 1;
        let end = self.until(start, |letter| letter == quote || letter == '<');
        let inside = &self.text[start..end];
        let length = match (self.text[end..].starts_with(quote), inside.ends_with('=')) {
            (true, false) => return Some((start..end, end + 1)),
            // The quote that was found opens the next attribute's value.
            (true, true) => inside.rfind(char::is_whitespace).unwrap_or(inside.len()),
            (false, _) => inside.split(['\r', '\n', '>']).next()?.trim_end_matches(['/', ' ']).len(),
        };
        Some((start..start + length, start + length))
    }

    /// Scans an end tag, and returns where it ends. It closes the nearest open tag of its name, and any left open
    /// inside that.
    fn end_tag(&mut self, start: usize, open: &mut Vec<usize>) -> usize {
        let name = self.name_at(start);
        let matching = open.iter().rposition(|&tag| self.name(tag).eq_ignore_ascii_case(self.get(&name)));
        if let Some(&tag) = matching.map_or(open.last(), |depth| open.get(depth)).filter(|_| self.touches(&name)) {
            self.spot.get_or_insert(Spot::EndName { tag, name: name.clone() });
        }
        if let Some(depth) = matching {
            self.tags[open[depth]].has_end_tag = true;
            open.truncate(depth);
        }
        let end = self.until(name.end, |letter| !letter.is_whitespace());
        if self.text[end..].starts_with('>') { end + 1 } else { name.end }
    }

    fn until(&self, start: usize, stops: impl Fn(char) -> bool) -> usize {
        self.text[start..].find(stops).map_or(self.text.len(), |length| start + length)
    }

    fn name_at(&self, start: usize) -> Span {
        start..self.until(start, |letter| !is_in_name(letter))
    }

    fn trimmed(&self, span: Span) -> Span {
        let start = span.end - self.get(&span).trim_start().len();
        start..start + self.get(&span).trim().len()
    }

    fn touches(&self, span: &Span) -> bool {
        (span.start..=span.end).contains(&self.offset)
    }

    /// The name-like word that the cursor is in or beside.
    pub fn word(&self) -> Span {
        self.name_at(self.text[..self.offset].trim_end_matches(is_in_name).len())
    }

    pub fn get(&self, span: &Span) -> &'a str {
        &self.text[span.clone()]
    }

    /// What `span` says, with references resolved and padding trimmed.
    pub fn value(&self, span: &Span) -> Cow<'a, str> {
        let written = self.get(span).trim();
        unescape(written).unwrap_or(Cow::Borrowed(written))
    }

    pub fn name(&self, tag: usize) -> &'a str {
        self.get(&self.tags[tag].name)
    }

    pub fn attribute(&self, tag: usize, name: &str) -> Option<Cow<'a, str>> {
        let (_, value) = self.tags[tag].attributes.iter().find(|(own, _)| self.get(own).eq_ignore_ascii_case(name))?;
        Some(self.value(value.as_ref()?))
    }

    /// The first tag of this name, wherever it lies.
    pub fn find(&self, name: &str) -> Option<usize> {
        (0..self.tags.len()).find(|&tag| self.name(tag).eq_ignore_ascii_case(name))
    }

    /// The tags from the outermost down to `tag`.
    pub fn path(&self, tag: usize) -> Vec<usize> {
        let mut path: Vec<usize> = std::iter::successors(Some(tag), |&tag| self.tags[tag].parent).collect();
        path.reverse();
        path
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '-' | '.' | ':')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// Describes what the `|` in `marked` is on.
    fn spot(marked: &str) -> String {
        let text = marked.replace('|', "");
        let cursor = Cursor::at(&text, marked.find('|').unwrap());
        let path = |tag| cursor.path(tag).into_iter().map(|tag| cursor.name(tag)).collect::<Vec<_>>().join("/");
        match cursor.spot.clone() {
            None => "nothing".to_owned(),
            Some(Spot::StartName { tag }) => format!("start {}", path(tag)),
            Some(Spot::EndName { tag, .. }) => format!("end {}", path(tag)),
            Some(Spot::AttributeName { tag, name }) => format!("{}@{}", path(tag), cursor.get(&name)),
            Some(Spot::AttributeValue { tag, name, value }) => {
                format!("{}@{}={}", path(tag), cursor.get(&name), cursor.get(&value))
            }
            Some(Spot::Content { tag, text }) => format!("{}:{}", tag.map(path).unwrap_or_default(), cursor.get(&text)),
        }
    }

    #[test]
    fn the_spot_is_found_in_half_typed_text() {
        for (marked, expected) in [
            ("|", ":"),
            ("<ship><|", "start ship/"),
            ("<ship><a/><b>1</b><ar|\n<c>", "start ship/ar"),
            ("<ship><half\n<a>|</a>", "ship/a:"),
            ("<ship><a><b>1</a>\n |\n</ship>", "ship:"),
            ("<ship></stray><a> Ion Can|non </a>", "ship/a:Ion Cannon"),
            ("<ship><a>Ion |\n<b>", "ship/a:Ion "),
            ("<ship><a x='1' |/>", "ship/a@"),
            ("<ship><a si|ze='1'>", "ship/a@size"),
            ("<ship><a size=\"sm|\n<b>", "ship/a@size=sm"),
            ("<ship><a size=\"sm| x=\"1\"/>", "ship/a@size=sm"),
            ("<ship><a size=\"|/>", "ship/a@size="),
            ("<ship name='a > b|'>", "ship@name=a > b"),
            ("<ship><a>1</|", "end ship/a"),
            ("<ship><!-- <a> | -->", "nothing"),
            ("<ship><!-- <a> --><![CDATA[<b>]]>|", "ship:"),
        ] {
            assert_eq!(spot(marked), expected, "{marked}");
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn any_spot_lies_at_the_cursor(text in "[<>/=\"'!? \\-\né🚀ab]{0,40}", offset in 0..60usize) {
            let cursor = Cursor::at(&text, offset);
            let span = match cursor.spot.clone() {
                None => cursor.word(),
                Some(Spot::StartName { tag }) => cursor.tags[tag].name.clone(),
                Some(Spot::EndName { name, .. } | Spot::AttributeName { name, .. }) => name,
                Some(Spot::AttributeValue { value: span, .. } | Spot::Content { text: span, .. }) => span,
            };
            prop_assert!(cursor.touches(&span) && text.get(span).is_some());
        }
    }
}
