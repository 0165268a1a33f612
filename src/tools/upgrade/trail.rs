//! Upgrades what trails and slot properties need beyond renamed fields.

use super::FileEdit;
use crate::{base::xml::edit::text_element, data::naev::Era};

/// Turns a trail's `type` into the file of its `shader`, as 0.12 needs.
pub(super) fn convert(edit: &mut FileEdit) {
    if !edit.to.reads("trail/shader") || edit.get("shader").is_some() {
        return;
    }
    let inherits = edit.text("@inherits").is_some();
    match edit.text("type") {
        Some(kind) => {
            edit.rename("type", "shader");
            edit.set("shader", &format!("trail/{}.frag", kind.trim_start_matches("trail_")));
            if inherits {
                let what = "a trail that inherits is now drawn by its parent's shader, whatever it names";
                edit.leave_task("<shader", what);
            }
        }
        None if !inherits => edit.append("", &text_element("shader", "trail/default.frag")),
        None => {}
    }
}

/// Tags a core slot's property, since from 0.13 the game's scripts recognise core slots by their tags.
pub(super) fn tag_core_slot(edit: &mut FileEdit) {
    let tags: &[&str] = match edit.text("@name").as_deref() {
        Some("engines") => &["core", "engines"],
        Some("hull" | "systems") => &["core"],
        _ => return,
    };
    if edit.to >= Era::V0_13 && edit.get("tags").is_none() {
        edit.append("", "<tags/>");
        tags.iter().for_each(|tag| edit.append("tags", &text_element("tag", tag)));
    }
}
