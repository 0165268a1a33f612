//! A bar for each match's share of wins, with its interval and the earlier result.

use bevy_egui::egui::{Align2, Color32, FontId, Painter, Rect, Sense, Stroke, WidgetInfo, WidgetType, vec2};

use crate::{
    model::combat::{Estimate, Member},
    sandbox::{Match, ui::prelude::*},
};

const ROW: f32 = 21.0;
/// The widths in points of the opponent's name, which is before the bar, and of the share and the margin after it.
const NAME: f32 = 128.0;
const SHARE: f32 = 72.0;
const MARGIN: f32 = 44.0;

/// The titles of the columns.
pub(super) fn heading(ui: &mut Ui) {
    let (place, response) = ui.allocate_exact_size(vec2(ui.available_width(), 13.0), Sense::hover());
    for (title, inset) in [("Share", MARGIN), ("Margin", 0.0)] {
        let edge = place.right_center() - vec2(4.0 + inset, 0.0);
        ui.painter().text(edge, Align2::RIGHT_CENTER, title, FontId::proportional(11.0), theme::FAINT);
    }
    response.on_hover_text(
        "The share is your side's wins and half the draws.\n\
         The margin is the percentage of its health that your side has left, less the other's",
    );
}

/// One match's name, bar, share and margin, as a row that can be clicked. `likeness` says why it is a rival.
pub(super) fn row(ui: &mut Ui, one: &Match, likeness: Option<String>, is_chosen: bool) -> egui::Response {
    let (place, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
    let (name, painter) = (Member::name_of(&one.opponents), ui.painter());
    let share = one.tally.as_ref().map(|tally| tally.sides[0].share);
    let was = one.earlier.map(|earlier| format!(", was {}", earlier.shown())).unwrap_or_default();
    let summary = format!("Against {name}: {}{was}", share.map_or("not fought".to_owned(), |share| share.shown()));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &summary));
    if is_chosen || response.hovered() {
        let fill = if is_chosen { ui.visuals().selection.bg_fill } else { ui.visuals().faint_bg_color };
        painter.rect_filled(place, 3.0, fill);
    }
    let label = widgets::truncated(ui, &name, NAME - 10.0);
    painter.galley(place.left_center() + vec2(4.0, -label.size().y / 2.0), label, theme::TEXT);

    let track =
        place.with_min_x(place.left() + NAME).with_max_x(place.right() - SHARE - MARGIN).shrink2(vec2(0.0, 3.0));
    painter.rect_filled(track, 0.0, theme::WELL);
    let (now, before) = track.split_top_bottom_at_fraction(if one.earlier.is_some() { 0.6 } else { 1.0 });
    if let Some(tally) = &one.tally {
        let losses = now.with_min_x(now.right() - now.width() * tally.sides[1].rate.value as f32);
        painter.rect_filled(losses, 0.0, theme::BAD.gamma_multiply(0.22));
        let wins = now.with_max_x(now.left() + now.width() * tally.sides[0].rate.value as f32);
        painter.rect_filled(wins, 0.0, theme::ACCENT.gamma_multiply(0.45));
        bar(painter, now, tally.sides[0].share, theme::ACCENT.gamma_multiply(0.25));
    }
    one.earlier.inspect(|earlier| bar(painter, before, *earlier, theme::FAINT.gamma_multiply(0.6)));
    painter.vline(track.center().x, track.y_range(), Stroke::new(1.0, theme::FAINT.gamma_multiply(0.5)));

    let percent = |share: Estimate| format!("{:.0}", 100.0 * share.value);
    let figure = match (share, one.earlier) {
        (None, _) => "-".to_owned(),
        (Some(share), Some(earlier)) if percent(earlier) != percent(share) => {
            format!("{} → {}%", percent(earlier), percent(share))
        }
        (Some(share), _) => format!("{}%", percent(share)),
    };
    let margin = one.tally.as_ref().map(|tally| format!("{:+.0}", 100.0 * tally.sides[0].margin.value));
    for (figure, inset) in [(figure, MARGIN), (margin.unwrap_or_default(), 0.0)] {
        let edge = place.right_center() - vec2(4.0 + inset, 0.0);
        painter.text(edge, Align2::RIGHT_CENTER, figure, FontId::proportional(12.5), theme::TEXT);
    }
    response.on_hover_text(likeness.iter().fold(summary, |summary, likeness| format!("{summary}\n{likeness}")))
}

fn bar(painter: &Painter, track: Rect, share: Estimate, colour: Color32) {
    let x = |part: f64| track.left() + track.width() * part as f32;
    painter.rect_filled(track.with_max_x(x(share.value)), 0.0, colour);
    let (ends, stroke) = (share.interval.map(x), Stroke::new(1.0, Color32::WHITE));
    painter.hline(ends[0]..=ends[1], track.center().y, stroke);
    for end in ends {
        painter.vline(end, track.shrink2(vec2(0.0, 0.25 * track.height())).y_range(), stroke);
    }
}
