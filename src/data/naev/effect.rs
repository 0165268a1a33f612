//! Reads a file of `effects/`, which holds stats that a script puts on a ship for a while.

use super::{Draws, Entry, Script, ShaderName, stat::StatTerm};
use crate::base::prelude::*;

#[derive(Debug)]
pub(crate) struct Effect {
    pub name: At<String>,
    /// How many seconds the effect lasts, unless the script that adds it says otherwise.
    pub duration: f64,
    pub stats: Vec<StatTerm>,
    /// Effects with the same word here replace one another, unless the newer has the higher `priority` number.
    pub overwrite: Option<String>,
    pub priority: f64,
    pub is_buff: bool,
    pub is_debuff: bool,
    pub script: Option<Script>,
    /// What draws a hull that is under the effect, and the picture that is given to it.
    pub shader: Option<Arc<ShaderName>>,
    pub picture: Option<String>,
}

impl Effect {
    pub(super) fn read(root: Entry, name: At<String>) -> Self {
        let (duration, shader) = (root.get("duration"), root.get("shader"));
        let is_endless = duration.text().is_some_and(|text| text.eq_ignore_ascii_case("inf"));
        Self {
            name,
            duration: if is_endless { limits::NUMBER } else { duration.number() },
            stats: root.get("stats").stats(),
            overwrite: root.get("overwrite").some_text().map(|word| word.value),
            priority: root.get("priority").number(),
            is_buff: root.get("buff").is_written(),
            is_debuff: root.get("debuff").is_written(),
            script: root.get("lua").some_text().map(Script::File),
            shader: shader
                .some_text()
                .map(|name| ShaderName::new(Draws::Hull, name, shader.get("@vertex").some_text())),
            picture: shader.get("@img").string(),
        }
    }
}
