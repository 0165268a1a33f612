//! Answers requests for completion, hover and definitions. An answer is empty if the file is not open or is not game
//! data.

use lsp_types::{
    CompletionItem, CompletionItemKind, Documentation, Hover, HoverContents, InsertTextFormat, MarkupContent,
    MarkupKind, Position, TextEdit,
};
use serde_json::Value;

use super::{documents::Documents, findings::location, text::Text};
use crate::tools::assist::{Inquiry, Offer, OfferKind};

pub(super) fn completion(
    documents: &mut Documents,
    uri: &str,
    at: Position,
    has_snippets: bool,
) -> Vec<CompletionItem> {
    let Some((question, text)) = question(documents, uri, at) else { return Vec::new() };
    question.offers().into_iter().filter_map(|offer| item(offer, text, has_snippets)).collect()
}

pub(super) fn hover(documents: &mut Documents, uri: &str, at: Position) -> Option<Hover> {
    let (question, text) = question(documents, uri, at)?;
    let (help, span) = question.hover()?;
    Some(Hover { contents: HoverContents::Markup(markdown(help)), range: Some(text.range(&span)) })
}

pub(super) fn definition(documents: &mut Documents, uri: &str, at: Position) -> Option<Value> {
    location(&question(documents, uri, at)?.0.definition()?)
}

fn question<'a>(documents: &'a mut Documents, uri: &str, at: Position) -> Option<(Inquiry<'a>, &'a Text)> {
    let (document, workspace) = documents.get(uri)?;
    let (workspace, text) = (workspace?, &document.text);
    let origin = workspace.layers.origin_at(&document.place)?;
    Some((Inquiry::new(workspace.catalogue(), origin, text.body(), text.offset(at))?, text))
}

/// Converts an offer, unless it would replace more than one line, which the protocol forbids.
fn item(offer: Offer, text: &Text, has_snippets: bool) -> Option<CompletionItem> {
    let range = Some(text.range(&offer.span)).filter(|range| range.start.line == range.end.line)?;
    // Only elements and hooks have a closing part, and their names hold no `$` or other snippet syntax to escape.
    let is_snippet = has_snippets && !offer.closing.is_empty();
    let new_text = if is_snippet { format!("{}$0{}", offer.text, offer.closing) } else { offer.text };
    Some(CompletionItem {
        label: offer.label,
        kind: Some(match offer.kind {
            OfferKind::Element => CompletionItemKind::FIELD,
            OfferKind::Attribute => CompletionItemKind::PROPERTY,
            OfferKind::Stat => CompletionItemKind::VARIABLE,
            OfferKind::Word => CompletionItemKind::ENUM_MEMBER,
            OfferKind::Name => CompletionItemKind::REFERENCE,
            OfferKind::Function => CompletionItemKind::FUNCTION,
            OfferKind::Module => CompletionItemKind::MODULE,
        }),
        detail: offer.detail,
        documentation: offer.help.map(|help| Documentation::MarkupContent(markdown(help))),
        insert_text_format: is_snippet.then_some(InsertTextFormat::SNIPPET),
        text_edit: Some(TextEdit::new(range, new_text).into()),
        ..Default::default()
    })
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}
