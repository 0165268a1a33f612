//! Finds the language at the cursor, since Lua may be a file of its own or lie inside XML.

use std::ops::Range;

use super::{Offer, Question, lua::LuaQuestion, recognition::is_naev_layer};
use crate::{
    data::{naev::Value, scripts::ScriptKind},
    tools::prelude::*,
};

/// A request for help at one place in any file.
pub(crate) enum Inquiry<'a> {
    Data(Question<'a>),
    Lua(LuaQuestion<'a>),
}

impl<'a> Inquiry<'a> {
    /// `None` if there is no help for files such as the one at `origin`.
    pub fn new(catalogue: &'a Catalogue, origin: Origin, text: &'a str, offset: usize) -> Option<Self> {
        if origin.path.ends_with(".lua") {
            let question = || Self::Lua(LuaQuestion::in_file(catalogue, &origin, text, offset));
            return is_naev_layer(catalogue, &origin).then(question);
        }
        let question = Question::new(catalogue, origin, text, offset)?;
        Some(question.inner_lua().map_or(Self::Data(question), Self::Lua))
    }

    pub fn offers(&self) -> Vec<Offer> {
        match self {
            Self::Data(question) => question.offers(),
            Self::Lua(question) => question.offers(),
        }
    }

    /// The hover's text, and the piece of the file that it is about.
    pub fn hover(&self) -> Option<(String, Range<usize>)> {
        match self {
            Self::Data(question) => question.hover(),
            Self::Lua(question) => question.hover(),
        }
    }

    pub fn definition(&self) -> Option<Location> {
        match self {
            Self::Data(question) => question.definition(),
            Self::Lua(question) => question.definition(),
        }
    }
}

impl<'a> Question<'a> {
    /// The question on the Lua of an element such as `<lua_inline>`, if the cursor is in some.
    fn inner_lua(&self) -> Option<LuaQuestion<'a>> {
        let cursor = &self.cursor;
        let tag = cursor.tags.iter().rposition(|tag| tag.name.end < cursor.offset)?;
        let field = self.field(tag).filter(|field| matches!(field.value, Value::Lua))?;
        let span = self.code_in(tag).filter(|span| (span.start..=span.end).contains(&cursor.offset))?;
        let kind = (field.name == "lua_inline").then_some(ScriptKind::Outfit);
        Some(LuaQuestion::new(self.catalogue, self.scope.era, kind, cursor.text, &span, cursor.offset))
    }

    /// All the text in `tag`, or in the CDATA section that it starts with.
    fn code_in(&self, tag: usize) -> Option<Range<usize>> {
        let (text, name) = (self.cursor.text, &self.cursor.tags[tag].name);
        let start = name.end + text[name.end..].find('>')? + 1;
        let (inside, closing) = match text[start..].trim_start().strip_prefix("<![CDATA[") {
            _ if text[..start].ends_with("/>") => return None,
            Some(inside) => (inside, "]]>"),
            None => (&text[start..], "<"),
        };
        let start = text.len() - inside.len();
        Some(start..start + inside.find(closing).unwrap_or(inside.len()))
    }
}
