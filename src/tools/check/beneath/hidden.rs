//! Reports a file that two plugins both have, since the game reads only one of them.

use crate::{
    data::names::Chart,
    tools::{check::Report, prelude::*},
};

pub(super) fn check(report: &mut Report, wanted: impl Fn(&Origin) -> bool) {
    let layers = &report.catalogue.layers;
    let plugins = Vec::from_iter(layers.iter().enumerate().filter(|(_, layer)| layer.role == Role::Plugin));
    // Every plugin has a manifest, a licence and a README of its own at the top.
    let is_read = |path: &&str| path.contains('/') || DataFile::is_data(path) || Chart::of(path).is_some();
    for &(index, lower) in plugins.iter().rev().skip(1) {
        for path in lower.list("").filter(is_read) {
            let winner = plugins.iter().rfind(|(other, layer)| *other > index && layer.has(path));
            let Some(&(above, upper)) = winner.filter(|(_, upper)| !upper.is_copy_of(lower)) else { continue };
            let (shown, hidden) = (upper.origin(path, above), lower.origin(path, index));
            let (own, message) = match (wanted(&shown), wanted(&hidden)) {
                (true, _) => (shown, format!("this file hides the one at the same path in {}", title(lower))),
                (_, true) => (hidden, format!("this file is hidden by the one at the same path in {}", title(upper))),
                _ => continue,
            };
            let [ours, theirs] = [upper, lower].map(|layer| layer.read(path, limits::BINARY_BYTES).ok());
            if ours == theirs {
                continue;
            }
            let finding = Diagnostic::new(Code::HidesFile, &own.location(), message);
            report.add(match Chart::of(path) {
                Some(Chart::Lists | Chart::Places) => {
                    finding.help("remove it, and add to the game's goods by a unidiff, as `shakedown sell` does")
                }
                // A lower number is how a plugin says that it means to override.
                _ if own.layer_index == above && upper.priority() < lower.priority() => finding.graded(Severity::Note),
                _ => finding.help("give it a path of its own, unless it is meant as an override"),
            });
        }
    }
}

fn title(plugin: &Layer) -> String {
    format!("the plugin {}", quoted(plugin.plugin_name().filter(|name| !name.is_empty()).unwrap_or(&plugin.name)))
}
