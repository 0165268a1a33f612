//! Shares the window out among panels that are drawn by separate systems.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{
    EguiContexts,
    egui::{self, Ui},
};

use crate::sandbox::{Settings, Tab};

/// The part of the window that no panel has taken yet.
#[derive(Resource)]
pub(super) struct FreeArea(pub egui::Rect);

impl Default for FreeArea {
    fn default() -> Self {
        Self(egui::Rect::ZERO)
    }
}

pub(super) fn begin(mut layout: Layout) -> Result {
    let context = layout.context()?;
    layout.room.0 = context.viewport_rect();
    // A click on a tab waits until now, or two tabs' systems would both draw in one pass.
    layout.settings.tab = context.data_mut(|data| data.remove_temp(egui::Id::NULL)).unwrap_or(layout.settings.tab);
    Ok(())
}

#[derive(SystemParam)]
pub(super) struct Layout<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    pub room: ResMut<'w, FreeArea>,
    pub settings: ResMut<'w, Settings>,
}

impl Layout<'_, '_> {
    pub fn context(&mut self) -> Result<egui::Context> {
        Ok(self.contexts.ctx_mut()?.clone())
    }

    /// The room that is left, to add to.
    pub fn rest(&mut self, id: &str) -> Result<Ui> {
        let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(self.room.0);
        Ok(Ui::new(self.context()?, egui::Id::new(id), builder))
    }

    /// Shows `panel` along an edge, and returns its size.
    pub fn panel(
        &mut self,
        id: &str,
        panel: egui::Panel,
        contents: impl FnOnce(&mut Ui, &mut Settings),
    ) -> Result<egui::Vec2> {
        let mut rest = self.rest(id)?;
        let size = panel.show(&mut rest, |ui| contents(ui, &mut self.settings)).response.rect.size();
        self.room.0 = rest.available_rect_before_wrap();
        Ok(size)
    }

    /// The panel on the right, under its tabs.
    pub fn inspector(&mut self, contents: impl FnOnce(&mut Ui, &mut Settings)) -> Result {
        self.inspector_of("", contents)
    }

    /// The same for a tab that shows one of several subjects, each of which scrolls by itself.
    pub fn inspector_of(&mut self, subject: &str, contents: impl FnOnce(&mut Ui, &mut Settings)) -> Result {
        let panel =
            egui::Panel::right("inspector").default_size(self.settings.panel_widths[1]).size_range(280.0..=480.0);
        let size = self.panel("right", panel, |ui, settings| {
            let shown = settings.tab;
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                for tab in [Tab::Figures, Tab::Outfit, Tab::Range, Tab::Edit, Tab::Scripts] {
                    if ui.selectable_label(shown == tab, format!("{tab:?}")).clicked() {
                        ui.data_mut(|data| data.insert_temp(egui::Id::NULL, tab));
                    }
                }
            });
            ui.separator();
            egui::ScrollArea::vertical()
                .id_salt((shown as u8, subject))
                .auto_shrink(false)
                .show(ui, |ui| contents(ui, settings));
        })?;
        self.settings.panel_widths[1] = size.x.round();
        Ok(())
    }

    /// A page that fills what is left.
    pub fn page(&mut self, contents: impl FnOnce(&mut Ui, &mut Settings)) -> Result {
        let mut rest = self.rest("page")?;
        egui::CentralPanel::default_margins().show(&mut rest, |ui| contents(ui, &mut self.settings));
        self.room.0 = egui::Rect::ZERO;
        Ok(())
    }
}
