//! Reports a plugin's shaders that lie in the folder of another era, where the game does not look.

use super::{Report, wrong_era};
use crate::tools::prelude::*;

const EXTENSIONS: [&str; 5] = ["frag", "vert", "geom", "glsl", "wgsl"];

pub(super) fn check(catalogue: &Catalogue, wanted: impl Fn(&Origin) -> bool) -> Vec<Diagnostic> {
    let folders = BTreeSet::from(Era::ALL.map(|era| era.rules().shader_folder));
    let mut report = Report::new(catalogue, catalogue.era());
    for (index, layer) in catalogue.layers.iter().enumerate().filter(|(_, layer)| layer.role == Role::Plugin) {
        let mut scripts = None;
        for (folder, path) in folders.iter().flat_map(|folder| layer.list(folder).map(move |path| (*folder, path))) {
            let origin = layer.origin(path, index);
            report.era = catalogue.era_of(&origin);
            let right = path.replacen(folder, report.era.rules().shader_folder, 1);
            // A plugin for several eras may have the file in both folders.
            if layer.has(&right) || !wanted(&origin) || !user_files::has_extension(Path::new(path), &EXTENSIONS) {
                continue;
            }
            if !may_open(scripts.get_or_insert_with(|| all_scripts(layer)), path) {
                wrong_era::unread_file(&mut report, &origin.location(), path, &quoted(&right));
            }
        }
    }
    report.findings
}

/// The text of every script in `layer`, joined.
fn all_scripts(layer: &Layer) -> String {
    layer.list("").filter(|path| path.ends_with(".lua")).filter_map(|path| layer.text(path)).collect()
}

/// Whether a string in `scripts` starts with the folder of `path`. A script can read a shader from any folder.
fn may_open(scripts: &str, path: &str) -> bool {
    ['"', '\''].iter().any(|mark| scripts.contains(&format!("{mark}{}/", layers::parent(path))))
}
