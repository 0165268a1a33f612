//! Small pieces that several panels use.

use std::ops::RangeInclusive;

use bevy_egui::egui::{Color32, Response};
use egui_plot::{GridInput, Plot};

use super::prelude::*;
use crate::{
    model::{
        costing::Drawing,
        fitting::WeaponGroup,
        measure::{Change, Measure},
    },
    sandbox::{Action, EditRequest},
};

pub(super) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(7.0);
    ui.label(RichText::new(title.to_uppercase()).small().color(theme::ACCENT));
}

pub(super) fn note(ui: &mut Ui, colour: Color32, text: impl Into<String>) -> Response {
    ui.add(egui::Label::new(RichText::new(prose(&text.into())).small().color(colour)).wrap())
}

/// A message as the window shows it. Messages set names off with backticks, which suit only a terminal.
pub(super) fn prose(message: &str) -> String {
    let (mut shown, mut rest) = (String::new(), message);
    while let Some((before, (name, after))) =
        rest.split_once('`').and_then(|(it, more)| Some((it, more.split_once('`')?)))
    {
        shown.extend([before, "“", name, "”"]);
        rest = after;
    }
    shown + rest
}

/// Gives a widget a name for screen readers, where its own words do not serve.
pub(super) fn named(widget: &Response, name: impl Into<String>) {
    widget.ctx.accesskit_node_builder(widget.id, |node| node.set_label(name.into()));
}

/// Paints a vehicle's drawing as large as fits in `place`.
pub(super) fn drawing(painter: &egui::Painter, drawing: &Drawing, place: egui::Rect) {
    let Some((corner, size)) = drawing.bounds() else { return };
    let scale = (place.width() / size.x).min(place.height() / size.y);
    for (corners, [red, green, blue]) in &drawing.shapes {
        let corners = corners.iter().map(|at| (*at - corner - size / 2.0) * scale);
        let corners = corners.map(|at| place.center() + egui::vec2(at.x, at.y)).collect();
        painter.add(egui::Shape::convex_polygon(corners, Color32::from_rgb(*red, *green, *blue), egui::Stroke::NONE));
    }
}

/// A label on the left, and its value on the right.
pub(super) fn row(ui: &mut Ui, label: &str, value: impl Into<RichText>) -> Response {
    let sides = egui::Sides::new().shrink_right().truncate().height(15.0);
    ui.scope(|ui| sides.show(ui, |ui| ui.weak(label), |ui| ui.label(value.into()))).response
}

/// A file, line and column. If the file is on disk, this is a link that opens the user's editor there.
pub(super) fn place(ui: &mut Ui, at: &Location) {
    let origin = at.origin();
    let file = origin.short_name();
    let place = RichText::new(format!("{file}:{}:{}", at.line(), at.column())).small().color(theme::ACCENT);
    if origin.disk.is_none() {
        ui.label(place).on_hover_text(format!("In {}", origin.layer));
    } else {
        ui.link(place.underline())
            .on_hover_text("Open your editor at this line")
            .sends(EditRequest::Reveal(at.clone()));
    }
}

/// Paints a whole texture so that it fills `place`.
pub(super) fn picture(painter: &egui::Painter, texture: &egui::TextureHandle, place: egui::Rect) {
    let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
    painter.image(texture.id(), place, whole, Color32::WHITE);
}

/// Paints a ship's portrait as large as fits in `place`, but at no more than twice its own size.
pub(super) fn portrait(painter: &egui::Painter, texture: &egui::TextureHandle, place: egui::Rect) {
    let size = texture.size_vec2() * (place.size() / texture.size_vec2()).min_elem().min(2.0);
    picture(painter, texture, egui::Rect::from_center_size(place.center(), size));
}

/// A slider that takes typed text as [`typed_number`] reads it.
pub(super) fn slider<N: egui::emath::Numeric>(value: &mut N, range: RangeInclusive<N>) -> egui::Slider<'_> {
    egui::Slider::new(value, range).custom_parser(typed_number)
}

/// Every figure under its heading, as the items of a menu. Returns the one that was clicked.
pub(super) fn figure_menu(ui: &mut Ui, is_chosen: impl Fn(Figure) -> bool) -> Option<Figure> {
    let mut clicked = None;
    for (title, group) in Figure::GROUPS {
        section(ui, title);
        for &figure in group {
            clicked = ui.selectable_label(is_chosen(figure), figure.label()).clicked().then_some(figure).or(clicked);
        }
    }
    clicked
}

/// One weapon's figures, a row each.
pub(super) fn weapon(ui: &mut Ui, group: &WeaponGroup) {
    let is_idle =
        |measure: &Measure| measure.value == 0.0 && matches!(measure.quantity.key, "disable_per_second" | "swivel");
    for measure in group.measures().iter().filter(|measure| !is_idle(measure)) {
        row(ui, measure.quantity.label, measure_text(measure));
    }
}

/// The label that stands for an empty name.
pub(super) const NONE: &str = "(none)";

/// A button that drops down a searchable list of `names`. Returns the one that is chosen.
pub(super) fn pick<'a>(
    ui: &mut Ui,
    label: impl Into<egui::WidgetText>,
    names: impl Iterator<Item = &'a str>,
) -> Option<String> {
    pick_from(&ui.button(label), false, || names.collect())
}

/// The list that drops from `button`. Typing searches it, and Enter takes the first match. With `takes_others`, what
/// is typed can be chosen too.
pub(super) fn pick_from<'a>(
    button: &Response,
    takes_others: bool,
    names: impl FnOnce() -> Vec<&'a str>,
) -> Option<String> {
    let popup = egui::Popup::menu(button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.show(|ui| {
        let kept = ui.data(|data| data.get_temp(button.id)).filter(|_| !button.clicked());
        let mut search: String = kept.unwrap_or_default();
        let is_entered = search_box(ui, &mut search, "Search", 220.0);
        let mut names: Vec<&str> = names().into_iter().filter(|name| matches(name, &search)).collect();
        let typed = search.trim();
        names.sort_by_key(|name| !name.eq_ignore_ascii_case(typed));
        let listed = names.len();
        names.extend(Some(typed).filter(|typed| takes_others && !typed.is_empty() && !names.contains(typed)));
        let mut chosen = names.first().filter(|_| is_entered && !typed.is_empty()).map(|name| (*name).to_owned());
        let height = (names.len() as f32 * 21.0).min(260.0);
        let scroll = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
        scroll.show_rows(ui, 18.0, names.len(), |ui, rows| {
            for (row, &name) in rows.clone().zip(&names[rows]) {
                let label = match name {
                    "" => NONE.to_owned(),
                    _ if row == listed => format!("Use “{name}”"),
                    _ => name.to_owned(),
                };
                if ui.button(label).clicked() {
                    chosen = Some(name.to_owned());
                }
            }
        });
        ui.data_mut(|data| data.insert_temp(button.id, search));
        chosen.inspect(|_| ui.close())
    });
    shown?.inner
}

/// A field that holds the keyboard for as long as it shows, so that typing never flies the ship. Returns whether Enter
/// was pressed.
pub(super) fn search_box(ui: &mut Ui, search: &mut String, hint: &str, width: f32) -> bool {
    let field = ui.add(egui::TextEdit::singleline(search).hint_text(hint).desired_width(width));
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    is_entered
}

/// A label that takes exactly this `size`, with its text against the given `side`.
pub(super) fn cell(ui: &mut Ui, size: egui::Vec2, side: egui::Align, text: impl Into<RichText>) -> Response {
    let layout = match side {
        egui::Align::Max => egui::Layout::right_to_left(egui::Align::Center),
        _ => egui::Layout::left_to_right(egui::Align::Center),
    };
    let contents = |ui: &mut Ui| {
        ui.set_min_size(size);
        ui.add(egui::Label::new(text.into()).truncate().show_tooltip_when_elided(false).sense(egui::Sense::CLICK))
    };
    ui.allocate_ui_with_layout(size, layout, contents).inner
}

/// Text that is cut short at `width`, for a widget that would otherwise grow to hold it.
pub(super) fn truncated(ui: &Ui, text: &str, width: f32) -> Arc<egui::Galley> {
    egui::WidgetText::from(text).into_galley(ui, Some(egui::TextWrapMode::Truncate), width, egui::TextStyle::Button)
}

pub(super) fn matches(text: &str, search: &str) -> bool {
    text.to_lowercase().contains(&search.trim().to_lowercase())
}

/// A figure with its unit, and a mark if the game might say otherwise.
pub(super) fn measure_text(measure: &Measure) -> String {
    let is_price = measure.quantity.unit == "¤";
    let value = if is_price { format!("{} ¤", thousands(measure.value)) } else { measure.with_unit() };
    format!("{value}{}", measure.mark())
}

/// The worst few `findings`, a line each, for a panel whose figures rest on the files that they concern.
pub(super) fn findings<'a>(ui: &mut Ui, findings: impl IntoIterator<Item = &'a Diagnostic>) {
    const MOST: usize = 3;
    let mut findings: Vec<Diagnostic> = findings.into_iter().cloned().collect();
    tidy(&mut findings);
    findings.sort_by_key(Diagnostic::severity);
    for finding in findings.iter().take(MOST) {
        let file = Path::new(finding.file()).file_name().unwrap_or_default().display();
        note(ui, theme::of_severity(finding.severity), format!("{file}:{}: {}", finding.line(), finding.message))
            .on_hover_text(finding.file());
    }
    if findings.len() > MOST {
        note(ui, theme::FAINT, format!("and {} more", findings.len() - MOST));
    }
}

/// The first few reasons to doubt a result. Hovering over the last line gives the rest.
pub(super) fn caveats(ui: &mut Ui, sentences: &[String]) {
    let (shown, rest) = sentences.split_at(sentences.len().min(3));
    for sentence in shown {
        note(ui, theme::WARN, format!("{sentence}."));
    }
    if !rest.is_empty() {
        note(ui, theme::FAINT, format!("and {} more", rest.len())).on_hover_text(prose(&rest.join(".\n")) + ".");
    }
}

fn thousands(value: f64) -> String {
    let digits: Vec<char> = format!("{:.0}", value.abs()).chars().collect();
    let groups: Vec<String> = digits.rchunks(3).rev().map(String::from_iter).collect();
    format!("{}{}", if value < 0.0 { "-" } else { "" }, groups.join(","))
}

/// A changed figure, such as "Turn 112 → 126", coloured by whether the change is for the better.
pub(super) fn change(Change { label, before, after }: &Change) -> RichText {
    let text = format!("{label} {} → {}", before.shown(), after.shown());
    RichText::new(text).size(12.0).color(theme::of_change(after.improves_on(before)))
}

/// Parses the text typed into a field for a number. egui's own parser would accept `nan`.
pub(super) fn typed_number(text: &str) -> Option<f64> {
    text.trim().replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn grid<const N: usize>(ui: &mut Ui, id: impl egui::AsId, headings: [&str; N], rows: &[[String; N]]) {
    egui::Grid::new(egui::Id::new(id)).striped(true).min_col_width(16.0).show(ui, |ui| {
        for heading in headings.iter() {
            ui.weak(*heading);
        }
        for row in rows {
            ui.end_row();
            for cell in row.iter() {
                ui.label(cell);
            }
        }
        ui.end_row();
    });
}

/// A plot that cannot be panned or zoomed, and always shows all its lines and zero.
pub(super) fn plot<'a>(id: &str, height: f32) -> Plot<'a> {
    // egui_plot's own grid lines are at powers of ten, which can leave a small plot with only one.
    let marks = |room: f64| {
        egui_plot::uniform_grid_spacer(move |grid: GridInput| {
            let least = (room * grid.base_step_size).max(1e-6);
            let power = 10_f64.powf(least.log10().floor());
            [[1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|step| *step > least).unwrap_or(10.0 * power); 3]
        })
    };
    let plot = Plot::new(id).x_grid_spacer(marks(10.0)).y_grid_spacer(marks(4.0)).height(height).include_y(0.0);
    // Its own labels have no decimals at a step of 0.5.
    let label = |mark: egui_plot::GridMark, _: &RangeInclusive<f64>| rounded(mark.value, 6);
    plot.x_axis_formatter(label).y_axis_formatter(label).allow_scroll(false).allow_drag(false).allow_zoom(false)
}

/// `words`, followed by the key that switches the outfit with this `bit`, if it has one.
pub(super) fn with_switch_key(words: &str, bit: u32, settings: &Settings) -> String {
    Action::of_switch(bit).map_or(words.to_owned(), |action| action.with_key(words, settings))
}

/// A dark box of the full width, with this `margin` inside it.
pub(super) fn well(ui: &mut Ui, margin: i8, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::new().fill(theme::WELL).corner_radius(4).inner_margin(margin).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}

/// A drop-down list of a few `choices`, each with its words.
pub(super) fn choose<T: Copy + PartialEq>(ui: &mut Ui, id: &str, value: &mut T, choices: &[(T, &str)]) -> Response {
    let words = choices.iter().find(|(choice, _)| choice == value).map_or("", |(_, words)| words);
    let list =
        |ui: &mut Ui| choices.iter().for_each(|(choice, words)| drop(ui.selectable_value(value, *choice, *words)));
    egui::ComboBox::from_id_salt(id).selected_text(words).show_ui(ui, list).response
}
