//! A file of `effects/`: stats that a script puts on a ship for a while.

use super::{Script, stat::StatTerm};
use crate::base::{diagnostic::At, limits, xml::Node};

#[derive(Debug)]
pub(crate) struct Effect {
    pub name: At<String>,
    /// Seconds, unless the script that adds it says otherwise.
    pub duration: f64,
    pub stats: Vec<StatTerm>,
    /// Effects with the same word here replace one another, unless the newer has the higher `priority` number.
    pub overwrite: Option<String>,
    pub priority: f64,
    pub is_buff: bool,
    pub is_debuff: bool,
    pub script: Option<Script>,
}

impl Effect {
    pub(super) fn read(root: Node, name: At<String>) -> Self {
        let text = |name| root.child(name).and_then(Node::some_text);
        let number = |name| root.child(name).map(|node| node.number().value);
        Self {
            name,
            duration: match text("duration") {
                Some(text) if text.eq_ignore_ascii_case("inf") => limits::NUMBER,
                _ => number("duration").unwrap_or(0.0),
            },
            stats: root.child("stats").map(StatTerm::read_all).unwrap_or_default(),
            overwrite: text("overwrite").map(|word| word.value),
            priority: number("priority").unwrap_or(5.0),
            is_buff: root.child("buff").is_some(),
            is_debuff: root.child("debuff").is_some(),
            script: text("lua").map(Script::File),
        }
    }
}
