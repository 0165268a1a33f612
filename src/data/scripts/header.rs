//! The XML that a mission or an event has in the comment at the top of its Lua.

use crate::data::prelude::*;

pub(crate) struct Header<'a> {
    /// The `<mission>` or the `<event>`, whose spans are places in `source`.
    pub root: Element,
    pub source: &'a Arc<Source>,
}

impl<'a> Header<'a> {
    /// `None` if `source` is no mission or event, or its header is not well formed.
    pub fn of(source: &'a Arc<Source>) -> Option<Self> {
        let (folder, _) = source.origin.path.split_once('/')?;
        let name = folder.strip_suffix('s').filter(|name| matches!(*name, "mission" | "event"))?;
        let closing = format!("</{name}>");
        let (start, end) = (source.text.find(&format!("<{name} "))?, source.text.find(&closing)? + closing.len());
        let padded = " ".repeat(start) + source.text.get(start..end)?;
        Some(Self { root: Document::parse(Source::new(source.origin.clone(), padded)).ok()?.root, source })
    }

    /// The element called `name`, which older missions have inside `<avail>`.
    pub fn get(&self, name: &str) -> Option<&Element> {
        self.root.child(name).or_else(|| self.root.child("avail")?.child(name))
    }

    pub fn condition(&self) -> Option<At<String>> {
        let cond = self.get("cond").filter(|cond| !cond.text.is_empty())?;
        Some(At { value: cond.text.clone(), at: self.source.at(cond.value_span()) })
    }
}
