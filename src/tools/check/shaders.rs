//! Reports a shader that the game will not find: one that is named wrongly, or lies in the folder of another era.

use super::{Report, wrong_era};
use crate::{
    base::xml::Reader,
    data::{
        art::Bursts,
        naev::{Burst, Entry},
    },
    tools::prelude::*,
};

const EXTENSIONS: [&str; 5] = ["frag", "vert", "geom", "glsl", "wgsl"];

/// The stems of the game's own files in `trail/`.
const STOCK_TRAILS: [&str; 10] =
    ["arc", "bubbles", "default", "flame", "melendez", "nebula", "pale", "pulse", "split", "wave"];

/// The plugins' shaders and special effects.
pub(crate) fn shader_files(catalogue: &Catalogue) -> impl Iterator<Item = Origin> {
    let layers = &catalogue.layers;
    let is_shader = |path: &str| user_files::has_extension(Path::new(path), &EXTENSIONS);
    let folders = BTreeSet::from(Era::ALL.map(|era| era.rules().shader_folder)).into_iter().chain(["spfx"]);
    let paths =
        folders.flat_map(|folder| layers.list(folder)).filter(move |path| is_shader(path) || Burst::is_file(path));
    paths.filter_map(|path| layers.origin(path)).filter(|origin| layers.is_plugins(origin))
}

/// Checks the shaders that `file` names.
pub(super) fn check_names(catalogue: &Catalogue, file: &DataFile) -> Vec<Diagnostic> {
    let Some(document) = &file.document else { return Vec::new() };
    let (reader, era) = (Reader::new(document), catalogue.era_of(&file.source.origin));
    let Some(root) = Entry::root(reader.root()) else { return Vec::new() };
    let names = match &*document.root.name.to_lowercase() {
        "trail" if era.reads("trail/shader") => vec![root.get("shader")],
        "effect" => vec![root.get("shader"), root.get("shader/@vertex")],
        "outfit" if root.get("specific/gfx/@type").string().is_some_and(|kind| kind == "shader") => {
            vec![root.get("specific/gfx"), root.get("specific/gfx/@vertex")]
        }
        _ => Vec::new(),
    };
    let is_heir = document.root.is("trail") && root.get("@inherits").some_text().is_some();
    let judge = |name: At<String>| match is_heir {
        true => Some(
            Diagnostic::new(Code::IgnoredShader, &name.at, "this trail inherits, so its own shader is not used")
                .help("inherit from a trail that has this shader, or give every value and inherit from none"),
        ),
        false => missing(&catalogue.layers, &name, era),
    };
    names.into_iter().filter_map(Entry::some_text).filter_map(judge).collect()
}

/// The finding if no shader is called `name`. Without the game's own shaders, only a near miss can be told.
pub(super) fn missing(layers: &Layers, name: &At<String>, era: Era) -> Option<Diagnostic> {
    // One in another era's folder has a finding of its own.
    if Era::ALL.iter().any(|era| layers.has(&format!("{}{}", era.rules().shader_folder, name.value))) {
        return None;
    }
    let folder = era.rules().shader_folder;
    let advice = did_you_mean(name, layers.list(folder).into_iter().map(|path| &path[folder.len()..]));
    let trail = name.strip_prefix("trail/").and_then(|file| file.strip_suffix(".frag"));
    let severity = match trail {
        _ if has_games(layers, folder) => Severity::Error,
        Some(stem) if !STOCK_TRAILS.contains(&stem) && advice.is_some() => Severity::Warning,
        None if advice.is_some() => Severity::Note,
        _ => return None,
    };
    let message = format!("no layer has the shader {}", quoted(&format!("{folder}{}", name.value)));
    Some(Diagnostic::new(Code::MissingFile, &name.at, message).graded(severity).help_if_any(advice))
}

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

/// Checks that the `wanted` special effects can be read, and that the sheets and the vertex shaders that they name are
/// there.
pub(super) fn check_bursts(catalogue: &Catalogue, wanted: impl Fn(&Origin) -> bool) -> Vec<Diagnostic> {
    let (layers, bursts) = (&catalogue.layers, catalogue.bursts());
    let sheets = bursts.missing.iter().filter(|_| catalogue.game_has(Bursts::FOLDER)).map(|name| {
        let message = format!("there is no {}", Search::image(Bursts::FOLDER, name).describe());
        Diagnostic::new(Code::MissingFile, &name.at, message)
    });
    let vertices = bursts.iter().filter_map(|burst| burst.shader()?.vertex.as_ref());
    let vertices = vertices.filter_map(|name| missing(layers, name, catalogue.era_of(name.at.origin())));
    bursts.problems.iter().cloned().chain(sheets).chain(vertices).filter(|it| wanted(it.at.origin())).collect()
}

/// Whether the game's own shaders are there. A copy of the built-in fleet may be open as a game, and has only its own.
pub(super) fn has_games(layers: &Layers, folder: &str) -> bool {
    let is_games = |path: &str| !path.starts_with(&format!("{folder}shakedown/"));
    layers.games().any(|layer| layer.list(folder).any(is_games))
}
