//! Answers requests for the references to a name, and to rename it.

use lsp_server::ErrorCode;
use lsp_types::{Position, TextEdit};
use serde_json::{Map, Value, json};

use super::{documents::Documents, transport::Refusal};
use crate::{
    cli::prelude::*,
    tools::names::{self, Left, Renaming},
};

/// How many of the places that keep an old name a message lists.
const LISTED: usize = 5;

/// The data around the file at `uri`, the thing that is named at the cursor, and where that name is written.
fn named_at(documents: &mut Documents, uri: &str, at: Position) -> Option<(Catalogue, Thing, Location)> {
    let (document, workspace) = documents.get(uri)?;
    let workspace = workspace?;
    let origin = workspace.layers.origin_at(&document.place)?;
    let catalogue = workspace.catalogue();
    // While a file is half typed, the catalogue has an earlier text of it, whose offsets are not the editor's.
    let is_current = !catalogue.readings.broken.contains_key(&origin.path);
    let (thing, place) = catalogue.name_at(&origin.path, document.text.offset(at)).filter(|_| is_current)?;
    Some((catalogue.clone(), thing, place))
}

pub(super) fn references(documents: &mut Documents, uri: &str, at: Position, with_definition: bool) -> Vec<Value> {
    let Some((catalogue, thing, _)) = named_at(documents, uri, at) else { return Vec::new() };
    let definition = catalogue.place_of(thing.kind, &thing.name).filter(|_| with_definition);
    let uses = names::uses(&catalogue, &thing, None).into_iter().map(|mention| mention.name.at);
    definition.into_iter().chain(uses).filter_map(|at| documents.location(&at)).collect()
}

/// The place of a name that a schema's row or a call of Lua takes, for a file that completion does not cover.
pub(super) fn definition(documents: &mut Documents, uri: &str, at: Position) -> Option<Value> {
    let (catalogue, thing, _) = named_at(documents, uri, at)?;
    documents.location(&catalogue.place_of(thing.kind, &thing.name)?)
}

pub(super) fn prepare_rename(documents: &mut Documents, uri: &str, at: Position) -> Result<Value, Refusal> {
    let Some((catalogue, thing, place)) = named_at(documents, uri, at) else { return Ok(Value::Null) };
    Renaming::home_of(&catalogue, &thing).map_err(refusal)?;
    Ok(documents
        .location(&place)
        .map_or(Value::Null, |place| json!({ "range": place["range"], "placeholder": thing.name })))
}

/// The edit, and a message on any places that keep the old name.
pub(super) fn rename(
    documents: &mut Documents,
    uri: &str,
    at: Position,
    name: &str,
) -> Result<(Value, Option<String>), Refusal> {
    let (catalogue, thing, _) =
        named_at(documents, uri, at).ok_or_else(|| refusal("there is no name here to change"))?;
    let folder = Renaming::home_of(&catalogue, &thing).map_err(refusal)?;
    let rename = Renaming { catalogue: &catalogue, thing: &thing, name, folder: &folder, config: None }
        .plan()
        .map_err(refusal)?;
    let mut changes = Map::new();
    for (source, splices) in rename.edits.values() {
        let stale = || refusal(format!("{} cannot be read as it is now, so mend it first", source.origin.display));
        let (uri, text) = documents.text_of(source).ok_or_else(stale)?;
        let edits = splices.iter().map(|splice| TextEdit::new(text.range(&splice.span), splice.text.clone()));
        changes.insert(uri, json!(Vec::from_iter(edits)));
    }

    let config = user_files::config_folder();
    let fits =
        names::uses(&catalogue, &thing, config.as_deref()).into_iter().filter(|one| one.origin().path.is_empty());
    let fits = fits.map(|fit| format!("{}: a saved fit, which `shakedown rename` can still change", fit.name.at));
    let left = Vec::from_iter(rename.left.iter().map(|Left { at, why }| format!("{at}: {why}")).chain(fits));
    let listed = left[..left.len().min(LISTED)].join("; ");
    let message =
        (!left.is_empty()).then(|| format!("The old name stays in {}. {listed}", counted(left.len(), "place")));
    Ok((json!({ "changes": changes }), message))
}

fn refusal(why: impl ToString) -> Refusal {
    (ErrorCode::RequestFailed, why.to_string())
}
