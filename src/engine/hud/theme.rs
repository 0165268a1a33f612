//! The colours and fonts of the instruments and the panels.

use bevy::prelude::Result;
use bevy_egui::{
    EguiContexts,
    egui::{self, Color32, FontDefinitions, FontFamily, Theme},
};

use crate::{base::diagnostic::Severity, model::fitting::State, tools::edit::Part};

pub(crate) const ACCENT: Color32 = Color32::from_rgb(94, 190, 255);
pub(crate) const GOOD: Color32 = Color32::from_rgb(120, 214, 140);
pub(crate) const WARN: Color32 = Color32::from_rgb(255, 192, 80);
pub(crate) const BAD: Color32 = Color32::from_rgb(255, 116, 108);
pub(crate) const TEXT: Color32 = Color32::from_rgb(214, 221, 232);
pub(crate) const FAINT: Color32 = Color32::from_rgb(142, 153, 170);
pub(crate) const PANEL: Color32 = Color32::from_rgb(19, 23, 32);
pub(crate) const WELL: Color32 = Color32::from_rgb(11, 14, 21);

pub(crate) const ARMOUR: Color32 = Color32::from_gray(205);
/// The colour behind the instruments.
pub(crate) const BACKING: Color32 = Color32::from_rgba_premultiplied(10, 13, 20, 240);
/// The player's side of a bout, and the other.
pub(crate) const SIDES: [Color32; 2] = [ACCENT, BAD];

/// For the lines of a plot, in turn.
pub(crate) const SERIES: [Color32; 6] = [WARN, ACCENT, GOOD, BAD, Color32::from_rgb(200, 150, 255), TEXT];

pub(crate) fn of_state(state: State) -> Color32 {
    match state {
        State::Off => TEXT,
        State::Warmup => WARN,
        State::On => GOOD,
        State::Cooldown => FAINT,
    }
}

pub(crate) fn of_severity(severity: Severity) -> Color32 {
    match severity {
        Severity::Error => BAD,
        Severity::Warning => WARN,
        Severity::Note => FAINT,
    }
}

pub(crate) fn of_part(part: Part) -> Color32 {
    if matches!(part, Part::Mount(_)) { WARN } else { ACCENT }
}

/// The colour of a change that is for the better, for the worse, or neither.
pub(crate) fn of_change(improves: Option<bool>) -> Color32 {
    improves.map_or(ACCENT, |improves| if improves { GOOD } else { BAD })
}

pub(super) fn apply(mut contexts: EguiContexts) -> Result {
    let context = contexts.ctx_mut()?;
    let mut fonts = FontDefinitions::default();
    // The monospace face has the arrows and signs that the other lacks.
    fonts.families.entry(FontFamily::Proportional).or_default().push("Hack".to_owned());
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    // Overlays are placed in logical pixels, which egui's own zoom would change.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        let visuals = &mut style.visuals;
        let widgets = [0, 16, 26, 8];
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = WELL;
        visuals.faint_bg_color = Color32::from_rgb(25, 30, 41);
        visuals.weak_text_color = Some(FAINT);
        visuals.selection.bg_fill = Color32::from_rgb(26, 78, 120);
        visuals.window_shadow = egui::Shadow::NONE;
        let egui::style::Widgets { noninteractive, inactive, hovered, active, open } = &mut visuals.widgets;
        noninteractive.bg_stroke.color = Color32::from_rgb(44, 52, 68);
        noninteractive.fg_stroke.color = TEXT;
        inactive.fg_stroke.color = TEXT;
        for (widget, shade) in [inactive, hovered, active, open].into_iter().zip(widgets) {
            widget.bg_fill = Color32::from_rgb(38 + shade, 46 + shade, 62 + shade);
            widget.weak_bg_fill = widget.bg_fill;
        }
        style.interaction.selectable_labels = false;
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.text_styles.insert(egui::TextStyle::Small, egui::FontId::proportional(11.0));
    });
    Ok(())
}
