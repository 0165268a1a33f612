//! Reports a ship whose sheet or model cannot be found, with advice drawn from similar files that are there.

use super::{Report, ShipArt, mounts};
use crate::{
    data::{art::EXPORT_ADVICE, naev::ModelName},
    tools::prelude::*,
};

/// The extensions of model formats that the game does not read.
const OTHER_MODELS: [&str; 6] = ["glb", "blend", "fbx", "obj", "dae", "stl"];

pub(super) fn check(report: &mut Report, &ShipArt { ship, name, era, ref pictures, .. }: &ShipArt) {
    if report.wrong_case(name, &pictures.model) || report.wrong_case(name, &pictures.sheet) {
        return;
    }
    mounts::check_reach(report, ship);
    let layers = &report.catalogue.layers;
    let same_named = same_named(layers.list("gfx/ship"), name);
    let has_models = era.rules().model_name != ModelName::NoModels;
    let gltf = same_named.iter().find(|path| extension(path) == "gltf");
    if has_models
        && gltf.is_none()
        && let Some(finding) = same_named.iter().find_map(|path| not_gltf(name, path, era))
    {
        return report.add(finding);
    }
    let stem = stem(name);
    let advice = match gltf {
        _ if !has_models => same_named
            .iter()
            .find(|path| ["gltf", "glb"].contains(&extension(path).as_str()))
            .map(|path| format!("{} reads no glTF, so render `{path}` to a sheet", era.game())),
        _ if extension(name) == "gltf" && era.rules().model_name == ModelName::Stem => {
            Some(format!("write `{stem}`, since {} adds `.gltf` itself", era.game()))
        }
        Some(path) if stem != name.as_str() => Some(format!("write `{stem}`, to use `{path}`")),
        Some(path) => Some(format!("`{path}` is in another folder; a model's is named by `base_type`")),
        None => None,
    };
    let misplaced = || {
        let path = same_named.iter().find(|path| picture::EXTENSIONS.contains(&extension(path).as_str()))?;
        Some(format!("`{path}` is not where the game looks"))
    };
    let advice = advice.or_else(misplaced).or_else(|| pictures.sheet.near_miss(layers));
    let finding = Diagnostic::new(Code::MissingFile, &name.at, format!("there is no {}", pictures.describe_body()));
    report.unknown_name(finding.help_if_any(advice), name);
}

/// The finding on a file that is offered as a model, if its extension shows that it is something else.
pub(super) fn not_gltf(name: &At<String>, path: &str, era: Era) -> Option<Diagnostic> {
    let kind = extension(path);
    let write = format!("write `{}`", stem(name));
    let (message, advice) = if OTHER_MODELS.contains(&kind.as_str()) {
        let rename = if stem(name) == name.as_str() { String::new() } else { format!(", and {write}") };
        let message = format!("`{path}` is there, but {} reads only a `.gltf` model", era.game());
        (message, format!("{EXPORT_ADVICE}{rename}"))
    } else if name.strip_prefix('/') == Some(path)
        && era.rules().model_name == ModelName::StemOrFile
        && picture::EXTENSIONS.contains(&kind.as_str())
    {
        let message = format!("{} loads `{path}` as a model, since its whole path is given", era.game());
        (message, format!("for a sheet, {write} and `extension=\".{kind}\"`"))
    } else {
        return None;
    };
    Some(Diagnostic::new(Code::BadModel, &name.at, message).help(advice))
}

/// Those of `paths` that have the file name of `name`, whatever their folder, extension and letter case.
pub(super) fn same_named<'a>(paths: impl IntoIterator<Item = &'a str>, name: &str) -> Vec<&'a str> {
    let wanted = stem(layers::file_name(name));
    paths.into_iter().filter(|path| stem(layers::file_name(path)).eq_ignore_ascii_case(wanted)).collect()
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The extension of `path` in lower case, or nothing if it has none.
pub(super) fn extension(path: &str) -> String {
    path.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}
