//! What changes in trails and slot properties, besides spellings.

use super::Page;
use crate::{base::xml::edit::text_element, data::naev::Era};

/// From 0.12 a trail names the file of its shader.
pub(super) fn convert(page: &mut Page) {
    if page.to < Era::V0_12 || page.get(&["shader"]).is_some() {
        return;
    }
    let is_heir = page.root().attribute("inherits").is_some();
    match page.text(&["type"]) {
        Some(kind) => {
            page.rename(&["type"], "shader");
            page.set(&["shader"], &format!("trail/{}.frag", kind.trim_start_matches("trail_")));
            if is_heir {
                page.ask("<shader", "a trail that inherits is now drawn by its parent's shader, whatever it names");
            }
        }
        None if !is_heir => page.append(&[], &text_element("shader", "trail/default.frag")),
        None => {}
    }
}

/// From 0.13 the game's scripts know a core slot by its tags.
pub(super) fn tag_core_slot(page: &mut Page) {
    let tags: &[&str] = match page.root().attribute("name").map(|name| name.value.as_str()) {
        Some("engines") => &["core", "engines"],
        Some("hull" | "systems") => &["core"],
        _ => return,
    };
    if page.to >= Era::V0_13 && page.get(&["tags"]).is_none() {
        page.append(&[], "<tags/>");
        tags.iter().for_each(|tag| page.append(&["tags"], &text_element("tag", tag)));
    }
}
