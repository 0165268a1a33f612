//! The code that runs together as one script: its own, the modules that it requires, and the data's `common.lua`.

use std::sync::Mutex;

use crate::{
    base::{
        lock::locked,
        lua::{NoOutline, Outline},
    },
    data::scripts::{ScriptFiles, ScriptKind},
    tools::prelude::*,
};

/// The outline of each piece of code that one check has needed, by its file and its place in that.
#[derive(Default)]
pub(in crate::tools::check) struct Outlines(Mutex<HashMap<(String, usize), Result<Arc<Outline>, NoOutline>>>);

impl Outlines {
    pub fn of(&self, code: &At<String>) -> Result<Arc<Outline>, NoOutline> {
        let key = (code.at.origin().display.clone(), code.at.span.start);
        let all = || locked(&self.0);
        // The lock is not held while parsing, so that other threads can parse other files.
        let known = all().get(&key).cloned();
        known.unwrap_or_else(|| {
            let outline = Outline::of(code).map(Arc::new);
            all().entry(key).or_insert(outline).clone()
        })
    }
}

pub(super) struct Program<'a> {
    pub kind: ScriptKind,
    /// The script's own code comes first.
    pub codes: Vec<At<String>>,
    /// Whether every module that it requires was found. If not, any name may be defined in one.
    pub is_whole: bool,
    /// Whether a ship, an outfit or an effect names it. If not, it may be a module that is yet to be required.
    pub is_named: bool,
    outlines: &'a Outlines,
}

impl<'a> Program<'a> {
    pub fn of(files: &ScriptFiles, kind: ScriptKind, own: At<String>, outlines: &'a Outlines) -> Self {
        let (mut codes, is_whole) = files.with_required(own);
        codes.extend(files.file("common.lua").and_then(Result::ok));
        Self { kind, codes, is_whole, is_named: true, outlines }
    }

    pub fn of_definition(catalogue: &Catalogue, definition: &Definition, outlines: &'a Outlines) -> Option<Self> {
        let script = definition.script()?;
        let files = &catalogue.libraries.of(script.at().origin()).files;
        Some(Self::of(files, ScriptKind::of(definition), files.of(script)?.ok()?, outlines))
    }

    pub fn own_outline(&self) -> Option<Arc<Outline>> {
        self.outlines.of(&self.codes[0]).ok()
    }

    /// Whether `holds` for any code that has `word` in its text. No other is parsed, since the game's modules are
    /// large. Code that cannot be parsed may do anything.
    pub fn any(&self, word: &str, holds: impl Fn(&Outline) -> bool) -> bool {
        self.codes
            .iter()
            .filter(|code| code.contains(word))
            .any(|code| self.outlines.of(code).ok().is_none_or(|it| holds(&it)))
    }

    pub fn defines_global(&self, name: &str) -> bool {
        self.any(name, |outline| {
            let reaches_globals = outline.reads.iter().any(|(read, _)| matches!(&*read.text, "_G" | "setfenv"));
            reaches_globals || outline.writes.iter().any(|written| written.text == name)
        })
    }

    pub fn reads_global(&self, name: &str) -> bool {
        self.any(name, |outline| outline.reads.iter().any(|(read, _)| read.text == name))
    }

    pub fn defines_field(&self, name: &str) -> bool {
        self.any(name, |outline| outline.fields.contains(name))
    }

    /// Whether it requires the game's library of cores, which takes an outfit's stats as rows.
    pub fn is_of_core(&self) -> bool {
        self.codes[0].contains("multicore")
    }
}
