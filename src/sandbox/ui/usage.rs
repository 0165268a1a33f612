//! The parts of a form that say what refers to its subject, and where that is sold.

use super::prelude::*;
use crate::{
    data::names::Mention,
    sandbox::{EditRequest, Fly, Sell, Uses},
};

/// How many users, or shops, show before the rest are folded away.
const UNFOLDED: usize = 6;

/// "On sale", for a ship or an outfit, and "Used by". `uses` is `None` while they are being worked out.
pub(super) fn show(ui: &mut Ui, thing: &Thing, uses: Option<&Uses>) {
    if matches!(thing.kind, Referent::Ship | Referent::Outfit) {
        fold(ui, "On sale", true, |ui| on_sale(ui, uses));
    }
    fold(ui, "Used by", true, |ui| match uses {
        None => _ = ui.weak("Looking…"),
        Some(uses) => used_by(ui, &uses.mentions),
    });
}

pub(super) fn on_sale(ui: &mut Ui, uses: Option<&Uses>) {
    let Some(Uses { thing, availability: Some(availability), on_sale, .. }) = uses else {
        return drop(ui.weak("Looking…"));
    };
    match (availability.whereabouts(), &availability.unapplied) {
        (Some(whereabouts), _) => widgets::note(ui, theme::TEXT, format!("Sold {whereabouts}.")),
        (_, Some(unidiff)) => {
            widgets::note(ui, theme::WARN, format!("Not sold, since no script applies the unidiff {unidiff}."))
        }
        _ if on_sale.is_empty() => widgets::note(
            ui,
            theme::FAINT,
            "This data has no shops. Open the game's data beneath it, with File > Open a folder.",
        ),
        _ => widgets::note(ui, theme::WARN, "No shop sells it."),
    };
    ui.horizontal(|ui| {
        let button = ui
            .add_enabled(!on_sale.is_empty(), egui::Button::new("Sell it beside…"))
            .on_hover_text("Puts it on sale wherever another is, by a unidiff in your plugin");
        if let Some(like) = widgets::pick_from(&button, false, || on_sale.iter().map(String::as_str).collect()) {
            ui.send(Sell { thing: thing.clone(), like });
        }
    });
    if availability.outlets.len() > 3 {
        egui::CollapsingHeader::new(format!("All {}", availability.outlets.len())).id_salt("outlets").show(ui, |ui| {
            availability.outlets.iter().for_each(|outlet| _ = widgets::note(ui, theme::TEXT, outlet.to_string()));
        });
    }
}

fn used_by(ui: &mut Ui, mentions: &[Mention]) {
    let users = Vec::from_iter(mentions.chunk_by(|a, b| a.origin() == b.origin() && a.owner == b.owner));
    if users.is_empty() {
        widgets::note(ui, theme::FAINT, "Nothing names it.");
    }
    let (first, rest) = users.split_at(users.len().min(UNFOLDED));
    first.iter().for_each(|places| user(ui, places));
    if !rest.is_empty() {
        let header = egui::CollapsingHeader::new(format!("{} more", rest.len())).id_salt("users");
        header.show(ui, |ui| rest.iter().for_each(|places| user(ui, places)));
    }
}

/// One row for all the `places` where one thing or file names the subject. A click goes to that thing.
fn user(ui: &mut Ui, places: &[Mention]) {
    let Some(first) = places.first() else { return };
    let times = if places.len() > 1 { format!(" × {}", places.len()) } else { String::new() };
    let text = widgets::truncated(ui, &format!("{}{times}", first.user()), ui.available_width());
    let at = &first.name.at;
    let has_form =
        first.owner.as_deref().filter(|it| matches!(it.kind, Referent::Ship | Referent::Outfit | Referent::Trail));
    let label = if has_form.is_some() || at.origin().disk.is_some() { ui.link(text) } else { ui.label(text) };
    let label = label.on_hover_text(format!("{}, at {at}", first.role));
    match has_form {
        Some(Thing { kind: Referent::Ship, name }) => label.sends(Fly(name.clone())),
        Some(Thing { kind, name }) => label.sends(EditRequest::Open(*kind, name.clone())),
        None => label.sends(EditRequest::Reveal(at.clone())),
    }
}
