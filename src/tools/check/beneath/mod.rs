//! Checks what a plugin does to the layers beneath it. Each finding is on a line of the plugin's own.

mod hidden;
mod lost;
mod ships;

use super::Report;
use crate::{data::names::Chart, tools::prelude::*};

pub(super) fn check(report: &mut Report, wanted: &(dyn Fn(&Origin) -> bool + Sync)) {
    let overrides = overrides(&report.catalogue.layers, wanted);
    lost::check(report, &overrides, wanted);
    ships::check(report, &overrides, wanted);
    hidden::check(report, wanted);
}

/// The `wanted` files that define or name something, and that take the place of another's. An edit to a game's file
/// that is not saved yet is one, since it will be saved as an override.
fn overrides(layers: &Layers, wanted: impl Fn(&Origin) -> bool) -> Vec<Origin> {
    let of_plugins = layers.iter().filter(|layer| layer.role == Role::Plugin).flat_map(|layer| layer.list(""));
    let paths: BTreeSet<&str> = of_plugins.chain(layers.unsaved_paths().map(String::as_str)).collect();
    let is_override = |origin: &Origin| match layers.is_plugins(origin) {
        true => layers.beneath(origin).is_some(),
        false => layers.foreign_file(origin).is_some(),
    };
    let origins = paths.into_iter().filter(|path| Chart::may_hold_names(path)).filter_map(|path| layers.origin(path));
    origins.filter(|origin| is_override(origin) && wanted(origin)).collect()
}
