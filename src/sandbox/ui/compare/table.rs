//! A table that scrolls both ways, while its first row and its first column stay in sight.

use bevy_egui::egui::{Align, Rect, vec2};

use crate::sandbox::ui::prelude::*;

const ROW_HEIGHT: f32 = 21.0;
const PADDING: f32 = 6.0;

pub(super) struct Table {
    /// The id under which egui keeps the table's scroll position.
    pub name: &'static str,
    pub rows: usize,
    /// The width of each column, and the side that its text keeps to.
    pub columns: Vec<(f32, Align)>,
}

impl Table {
    /// Calls `cell` with the row and column of each cell in sight. Returns the row and column of any that was clicked.
    pub fn show(&self, ui: &mut Ui, cell: impl Fn(usize, usize) -> RichText) -> Option<(usize, usize)> {
        let edges: Vec<f32> =
            self.columns.iter().scan(0.0, |left, (width, _)| Some(std::mem::replace(left, *left + width))).collect();
        let whole = vec2(self.columns.iter().map(|(width, _)| width).sum(), self.rows as f32 * ROW_HEIGHT);
        let mut clicked = None;
        egui::ScrollArea::both().id_salt(self.name).auto_shrink(false).show_viewport(ui, |ui, view| {
            let corner = ui.allocate_space(whole).1.min;
            let rows =
                ((view.top() / ROW_HEIGHT) as usize).max(1)..((view.bottom() / ROW_HEIGHT) as usize + 1).min(self.rows);
            let shows =
                |&column: &usize| edges[column] < view.right() && edges[column] + self.columns[column].0 > view.left();
            // The first row and the first column are drawn last, so that they cover the cells that scroll under them.
            for row in rows.chain([0]) {
                for column in (1..self.columns.len()).filter(shows).chain([0]) {
                    let (width, side) = self.columns[column];
                    let left = if column == 0 { view.left() } else { edges[column] };
                    let top = if row == 0 { view.top() } else { row as f32 * ROW_HEIGHT };
                    let place = Rect::from_min_size(corner + vec2(left, top), vec2(width, ROW_HEIGHT));
                    let stripe = if row.is_multiple_of(2) { ui.visuals().faint_bg_color } else { theme::PANEL };
                    ui.painter().rect_filled(place, 0.0, if row == 0 { theme::WELL } else { stripe });
                    let (inner, text) = (place.shrink2(vec2(PADDING, 0.0)), cell(row, column));
                    let mut own = ui.new_child(egui::UiBuilder::new().id_salt((row, column)).max_rect(inner));
                    let whole_text = text.text().to_owned();
                    let label = widgets::cell(&mut own, inner.size(), side, text);
                    let is_cut = label.intrinsic_size().is_some_and(|size| size.x > inner.width());
                    if (if is_cut { label.on_hover_text(whole_text) } else { label }).clicked() {
                        clicked = Some((row, column));
                    }
                }
            }
        });
        clicked
    }
}
