//! Shares the window out among panels that are drawn by separate systems.

use bevy::ecs::system::SystemParam;
use bevy_egui::EguiContexts;

use super::prelude::*;
use crate::sandbox::Tab;

#[derive(Resource)]
pub(super) struct Screen {
    context: egui::Context,
    /// The part of the window that no panel has taken yet in this pass.
    room: egui::Rect,
}

impl Default for Screen {
    fn default() -> Self {
        Self { context: default(), room: egui::Rect::ZERO }
    }
}

/// Starts a pass, with the whole window free.
pub(super) fn begin(mut contexts: EguiContexts, mut screen: ResMut<Screen>) -> Result {
    let context = contexts.ctx_mut()?.clone();
    *screen = Screen { room: context.viewport_rect(), context };
    Ok(())
}

/// What a panel's system takes in order to draw.
#[derive(SystemParam)]
pub(super) struct Layout<'w> {
    screen: ResMut<'w, Screen>,
    pub settings: ResMut<'w, Settings>,
}

impl Layout<'_> {
    pub fn context(&self) -> egui::Context {
        self.screen.context.clone()
    }

    /// The part of the window that no panel has taken yet. It is empty once a page has been drawn.
    pub fn room(&self) -> egui::Rect {
        self.screen.room
    }

    /// A `Ui` that covers the room that is left.
    pub fn rest(&self, id: &str) -> Ui {
        let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(self.room());
        Ui::new(self.context(), egui::Id::new(id), builder)
    }

    /// Shows `panel` along an edge, and returns its size.
    pub fn panel(&mut self, id: &str, panel: egui::Panel, contents: impl FnOnce(&mut Ui, &mut Settings)) -> egui::Vec2 {
        let mut rest = self.rest(id);
        let size = panel.show(&mut rest, |ui| contents(ui, &mut self.settings)).response.rect.size();
        self.screen.room = rest.available_rect_before_wrap();
        size
    }

    /// Shows the panel on the right, with `contents` under its tabs.
    pub fn inspector(&mut self, contents: impl FnOnce(&mut Ui, &mut Settings)) {
        self.inspector_of("", contents);
    }

    /// As `inspector`, for a tab that shows one of several subjects. Each `subject` keeps its own scroll position.
    pub fn inspector_of(&mut self, subject: &str, contents: impl FnOnce(&mut Ui, &mut Settings)) {
        let panel = egui::Panel::right("inspector").default_size(self.settings.panel_widths[1]);
        let size = self.panel("right", panel.size_range(280.0..=480.0), |ui, settings| {
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                for tab in [Tab::Figures, Tab::Outfit, Tab::Range, Tab::Edit, Tab::Scripts] {
                    ui.selectable_label(settings.tab == tab, format!("{tab:?}")).sends(tab);
                }
            });
            ui.separator();
            let scroll = egui::ScrollArea::vertical().id_salt((settings.tab as u8, subject)).auto_shrink(false);
            scroll.show(ui, |ui| contents(ui, settings));
        });
        self.settings.panel_widths[1] = size.x.round();
    }

    /// Shows a page that fills all the room that is left.
    pub fn page(&mut self, contents: impl FnOnce(&mut Ui)) {
        egui::CentralPanel::default_margins().show(&mut self.rest("page"), contents);
        self.screen.room = egui::Rect::ZERO;
    }
}
