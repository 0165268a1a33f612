//! The button that adds a script to a ship or an outfit, or opens the one that it has.

use super::prelude::*;
use crate::{
    sandbox::OpenScript,
    tools::edit::{ScriptOwner, ScriptPlace},
};

/// Shows nothing if the era of `owner` would run no script for it.
pub(super) fn show(ui: &mut Ui, catalogue: &Catalogue, owner: ScriptOwner) {
    const OPEN: &str = "Open the script";
    let opening = |origin: &Origin| match catalogue.layers.foreign_file(origin) {
        Some(why) => format!("{} is {why}, so this copies it into your plugin and opens the copy", origin.path),
        None => format!("Open {} in your editor", origin.path),
    };
    let (label, hint) = match owner.place(catalogue) {
        None => return,
        Some(ScriptPlace::Vacant) => {
            ("Add a script", "Write a commented Lua script into your plugin, and open it in your editor".to_owned())
        }
        Some(ScriptPlace::File(script)) => (OPEN, opening(&script)),
        Some(ScriptPlace::Inline(at)) => (OPEN, opening(at.origin())),
        Some(ScriptPlace::Missing(name)) => {
            let hint =
                format!("{name} is not here. Add the data that has it, or remove its name to start a new script");
            ui.add_enabled(false, egui::Button::new(OPEN)).on_disabled_hover_text(hint);
            return;
        }
    };
    ui.button(label).on_hover_text(hint).sends(OpenScript(owner.origin().path.clone()));
}
