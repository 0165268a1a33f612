//! The panel on the left: the ships and vehicles, to search, group, filter and choose from.

use bevy_egui::egui::{Align2, FontId, Sense, vec2};

use super::prelude::*;
use crate::sandbox::{Editor, Fly, Portraits, session::craft_list};

const ROW: f32 = 32.0;
const HEADING: f32 = 22.0;

#[derive(Default)]
pub(super) struct Filter {
    search: String,
    tag: Option<String>,
    /// The ship that was last scrolled to.
    followed: String,
}

pub(super) fn show(
    mut layout: Layout,
    (catalogue, stage, editor): (Res<Catalogue>, Res<Stage>, Res<Editor>),
    mut portraits: ResMut<Portraits>,
    mut filter: Local<Filter>,
) {
    let panel = egui::Panel::left("ships").default_size(layout.settings.panel_widths[0]).size_range(190.0..=360.0);
    let size = layout.panel("left", panel, |ui, settings| {
        show_filter(ui, &catalogue, &mut filter, &mut settings.group_by_base_type);
        let mut groups = craft_list(&catalogue, settings);
        groups.iter_mut().for_each(|(heading, names)| names.retain(|name| filter.passes(&catalogue, heading, name)));
        groups.retain(|(_, names)| !names.is_empty());
        if groups.is_empty() {
            ui.weak("Nothing matches.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (heading, names) in groups {
                let (_, place) = ui.allocate_space(vec2(ui.available_width(), HEADING));
                if ui.is_rect_visible(place) {
                    let (corner, font) = (place.left_bottom() - vec2(0.0, 2.0), FontId::proportional(11.0));
                    ui.painter().text(corner, Align2::LEFT_BOTTOM, heading.to_uppercase(), font, theme::ACCENT);
                }
                for name in names {
                    let row = ui.allocate_response(vec2(ui.available_width(), ROW), Sense::CLICK);
                    let is_flown = name == stage.scene().ship;
                    if is_flown && filter.followed != name {
                        name.clone_into(&mut filter.followed);
                        row.scroll_to_me(None);
                    }
                    if ui.is_rect_visible(row.rect) {
                        paint_row(ui, &row, name, is_flown, has_edits(&catalogue, &editor, name));
                        paint_thumbnail(ui, row.rect, name, &catalogue, &mut portraits);
                    }
                    row.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Button, true, is_flown, name));
                    row.sends(Fly(name.to_owned()));
                }
            }
        });
    });
    layout.settings.panel_widths[0] = size.x.round();
}

fn show_filter(ui: &mut Ui, catalogue: &Catalogue, filter: &mut Filter, by_base_type: &mut bool) {
    ui.add_space(6.0);
    ui.add(egui::TextEdit::singleline(&mut filter.search).hint_text("Filter this list").desired_width(f32::INFINITY));
    ui.horizontal(|ui| {
        ui.selectable_value(by_base_type, false, "Class");
        ui.selectable_value(by_base_type, true, "Type").on_hover_text("Group the ships by their base type");
        egui::ComboBox::from_id_salt("tag")
            .width(70.0)
            .truncate()
            .selected_text(filter.tag.clone().unwrap_or("Any tag".to_owned()))
            .show_ui(ui, |ui| {
                ui.selectable_value(&mut filter.tag, None, "Any tag");
                for tag in catalogue.ships().flat_map(|ship| &ship.tags).collect::<BTreeSet<_>>() {
                    ui.selectable_value(&mut filter.tag, Some(tag.clone()), tag);
                }
            });
    });
}

impl Filter {
    fn passes(&self, catalogue: &Catalogue, heading: &str, name: &str) -> bool {
        let has_tag = |tag| catalogue.definitions.ships.get(name).is_some_and(|ship| ship.tags.contains(tag));
        self.tag.as_ref().is_none_or(has_tag) && [name, heading].iter().any(|it| widgets::matches(it, &self.search))
    }
}

/// Whether the craft of this name has unsaved edits. A vehicle shares its file, so only edits to its own element count.
fn has_edits(catalogue: &Catalogue, editor: &Editor, name: &str) -> bool {
    let draft = |at: &Location| editor.drafts.get(&at.origin().path);
    match (catalogue.definitions.ships.get(name), catalogue.vehicles.get(name)) {
        (Some(ship), _) => draft(&ship.name.at).is_some_and(|draft| draft.is_dirty()),
        (_, Some(vehicle)) => draft(&vehicle.at).is_some_and(|draft| draft.has_changed(vehicle)),
        _ => false,
    }
}

fn paint_row(ui: &Ui, row: &egui::Response, name: &str, is_flown: bool, has_edits: bool) {
    let (painter, place) = (ui.painter(), row.rect);
    if is_flown || row.hovered() {
        let fill = if is_flown { ui.visuals().selection.bg_fill } else { ui.visuals().widgets.inactive.bg_fill };
        painter.rect_filled(place, 4.0, fill);
    }
    let (text, colour) = if has_edits { (format!("{name} *"), theme::WARN) } else { (name.to_owned(), theme::TEXT) };
    let mut job = egui::text::LayoutJob::simple(text, FontId::proportional(12.5), colour, place.width() - 50.0);
    job.wrap.max_rows = 2;
    let words = painter.layout_job(job);
    painter.galley(place.left_center() + vec2(48.0, -words.size().y / 2.0), words, colour);
}

fn paint_thumbnail(ui: &Ui, row: egui::Rect, name: &str, catalogue: &Catalogue, portraits: &mut Portraits) {
    let frame = egui::Rect::from_min_size(row.min, vec2(44.0, ROW)).shrink(3.0);
    match catalogue.definitions.ships.get(name).map(|ship| portraits.get(catalogue, ship, Portraits::THUMBNAIL)) {
        Some(Some(picture)) => widgets::portrait(ui.painter(), &picture, frame),
        Some(None) => _ = ui.painter().circle_stroke(frame.center(), 4.0, (1.0, theme::FAINT)),
        None => {
            portraits.of_vehicle(catalogue, name).into_iter().for_each(|it| widgets::drawing(ui.painter(), it, frame))
        }
    }
}
