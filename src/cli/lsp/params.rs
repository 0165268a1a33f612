//! The parameters that name a file. Those of lsp-types refuse a URI that is not escaped in full, as some editors send.

use lsp_types::{Position, Range, TextDocumentContentChangeEvent};
use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct Named {
    pub uri: String,
    pub version: Option<i32>,
}

#[derive(Deserialize)]
pub(super) struct Item {
    pub uri: String,
    pub version: Option<i32>,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Open {
    pub text_document: Item,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Change {
    pub text_document: Named,
    pub content_changes: Vec<TextDocumentContentChangeEvent>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Close {
    pub text_document: Named,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct AtCursor {
    pub text_document: Named,
    pub position: Position,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Actions {
    pub text_document: Named,
    pub range: Range,
    #[serde(default)]
    pub context: ActionContext,
}

#[derive(Default, Deserialize)]
pub(super) struct ActionContext {
    /// The kinds of action that are wanted, if not all.
    pub only: Option<Vec<String>>,
}
