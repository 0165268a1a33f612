//! Takes the extension off each picture that a plugin borrows from the game, and keeps its models lit, as 0.13 needs.
//!
//! From 0.13 the game's own art is AVIF, and it tries other extensions only for a name that has none.

use std::{cell::RefCell, sync::LazyLock};

use regex::bytes::{Captures, Regex};
use serde_json::{Map, Value};

use super::{FileEdit, Upgrader, lasts};
use crate::{
    base::xml::Reader,
    data::naev::Entry,
    tools::{
        dating::pictures_in,
        lit::{keep_lit, linearise_glows, white_pixel},
        prelude::*,
    },
};

static URI: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"("uri"\s*:\s*")([^"%:\\]*)""#).expect("the pattern is valid"));

/// `name` without its extension, if it names a picture in `folder` that only an earlier game can have.
fn borrowed<'a>(name: &'a str, folder: &str, upgrader: &Upgrader) -> Option<&'a str> {
    let Upgrader { catalogue, name: plugin, .. } = upgrader;
    let (stem, extension) = name.rsplit_once('.')?;
    let path = layers::join(folder, name)?;
    let is_there = catalogue.layers.iter().any(|layer| layer.has(&path) && lasts(layer, Era::V0_13, catalogue, plugin));
    // The game would take what follows another dot for the extension.
    let can_lose_it = picture::EXTENSIONS.contains(&extension) && !layers::file_name(stem).contains('.');
    (can_lose_it && !is_there && upgrader.layer().role != Role::Game).then_some(stem)
}

/// Converts the pictures that an outfit, an effect or a slot property names.
pub(super) fn convert(edit: &mut FileEdit, upgrader: &Upgrader) {
    if !edit.enters(Era::V0_13) || edit.root().is("ship") {
        return;
    }
    let splices = {
        let reader = Reader::new(&edit.document);
        let pictures = Entry::root(reader.root()).into_iter().flat_map(pictures_in);
        let bare = pictures.filter_map(|(picture, folder)| Some((picture, borrowed(&picture.text, folder, upgrader)?)));
        bare.flat_map(|(picture, stem)| edit.document.set_text(picture, stem)).collect()
    };
    edit.splice(splices);
}

/// Converts the textures that the plugin's models name.
pub(super) fn convert_models(upgrader: &mut Upgrader) {
    if upgrader.from < Era::V0_13 && upgrader.to >= Era::V0_13 {
        upgrader.rewrite_each(".gltf", |upgrader, path, bytes| {
            let rewrite = |found: &Captures| {
                let stem =
                    str::from_utf8(&found[2]).ok().and_then(|name| borrowed(name, layers::parent(path), upgrader));
                stem.map_or(found[0].to_vec(), |stem| [&found[1], stem.as_bytes(), b"\""].concat())
            };
            URI.replace_all(bytes, rewrite).into_owned()
        });
        keep_models_lit(upgrader);
    }
}

fn keep_models_lit(upgrader: &mut Upgrader) {
    let needed = RefCell::new(BTreeMap::new());
    upgrader.rewrite_each(".gltf", |upgrader, path, bytes| {
        let beside = |name: &str| layers::join(layers::parent(path), name).unwrap_or_default();
        let free = |stem: &str| {
            let mut names = user_files::numbered(stem).map(|stem| format!("{stem}.png"));
            names.find(|name| upgrader.is_free(&beside(name))).unwrap_or_default()
        };
        let (white, model) = (free("white"), user_files::file_stem(layers::file_name(path).trim_end_matches(".gltf")));
        let Ok(source) = Source::decode(Origin::default(), bytes, encoding_rs::UTF_8) else { return bytes.to_vec() };
        let Ok(before) = serde_json::from_str::<Map<String, Value>>(&source.text) else { return bytes.to_vec() };
        let mut after = before.clone();
        let read = |uri: &str| upgrader.layer().read(&beside(uri), limits::BINARY_BYTES).ok();
        let glows = linearise_glows(&mut after, read, |index| free(&format!("{model}_linear{index}")));
        let is_needed = keep_lit(&mut after, &white);
        // Naev 0.12 draws a masked material as opaque, and 0.13 refuses the whole model.
        let materials = after.get_mut("materials").and_then(Value::as_array_mut).into_iter().flatten();
        materials.filter(|it| it["alphaMode"] == "MASK").for_each(|it| it["alphaMode"] = "OPAQUE".into());
        let pictures = glows.into_iter().chain(is_needed.then(|| (white, white_pixel())));
        needed.borrow_mut().extend(pictures.map(|(name, png)| (beside(&name), png)));
        if after == before { bytes.to_vec() } else { format!("{:#}\n", Value::from(after)).into_bytes() }
    });
    needed.into_inner().into_iter().for_each(|(path, png)| upgrader.put(&path, png));
}
