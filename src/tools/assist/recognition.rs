//! Tells a Naev plugin from another program's folder, which may also have a `plugin.xml` or a folder called `ships`.

use std::sync::LazyLock;

use encoding_rs::UTF_8;
use regex::Regex;

use crate::{
    base::xml,
    data::naev::{Kind, PLUGIN_TOML, PLUGIN_XML},
    tools::prelude::*,
};

/// This pattern and the next find names in a file that may be too broken to parse.
static ELEMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<([A-Za-z][\w:.-]*)").expect("the pattern is valid"));
static KEY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^\s*([\w-]+)\s*=").expect("the pattern is valid"));

/// Whether any file in the layer that holds `origin` is plainly Naev's or Dirtside's.
pub(super) fn is_naev_layer(catalogue: &Catalogue, origin: &Origin) -> bool {
    let Some(layer) = catalogue.layers.at_index(origin.layer_index) else { return false };
    let is_sign = |path: &str| {
        let bytes = || layer.read(path, limits::TEXT_BYTES).unwrap_or_default();
        let has_root = |name: &str| xml::root_name(&bytes()).is_some_and(|root| root == name);
        let names = |pattern: &Regex| -> Vec<String> {
            pattern.captures_iter(&UTF_8.decode(&bytes()).0).map(|found| found[1].to_owned()).collect()
        };
        match (path, Kind::of(path)) {
            ("plugin.xml", _) => has_root("plugin") && is_manifest(&names(&ELEMENT), &PLUGIN_XML, "description"),
            ("plugin.toml", _) => is_manifest(&names(&KEY), &PLUGIN_TOML, "abstract"),
            (_, Some(kind)) => kind.is_xml() && has_root(kind.element()),
            _ if path.starts_with("vehicles/") => UTF_8.decode(&bytes()).0.contains("/xml/dirtside"),
            _ => path.ends_with(".lua") && ["outfits/", "ships/lua/"].iter().any(|folder| path.starts_with(folder)),
        }
    };
    let mut files = catalogue.files().filter(|file| file.source.origin.layer_index == origin.layer_index);
    files.any(|file| !file.definitions.is_empty() || !file.dirtside.is_empty()) || layer.list("").any(is_sign)
}

/// Whether a file with these `names` in it is Naev's `manifest`. It is if it has `naev_version`. Otherwise at least
/// half of the names must be the manifest's, and one must be `compatibility` or the `usual` one.
fn is_manifest(names: &[String], manifest: &Field, usual: &str) -> bool {
    let known = names.iter().filter(|name| manifest.inside.iter().any(|field| field.name == **name)).count();
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    has("naev_version") || (2 * known >= names.len() && (has("compatibility") || has(usual)))
}
