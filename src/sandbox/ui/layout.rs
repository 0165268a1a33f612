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
    /// The room that a page has filled in this pass, if one has.
    page: Option<egui::Rect>,
    is_of_vehicle: bool,
}

impl Default for Screen {
    fn default() -> Self {
        Self { context: default(), room: egui::Rect::ZERO, page: None, is_of_vehicle: false }
    }
}

/// Starts a pass, with the whole window free.
pub(super) fn begin(mut contexts: EguiContexts, mut screen: ResMut<Screen>, vehicle: Option<FlownVehicle>) -> Result {
    let context = contexts.ctx_mut()?.clone();
    *screen = Screen { room: context.viewport_rect(), page: None, is_of_vehicle: vehicle.is_some(), context };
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

    /// The part of the window that the scene or the page has, between the panels.
    pub fn middle(&self) -> egui::Rect {
        self.screen.page.unwrap_or(self.screen.room)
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
        let tabs = Tab::all(self.screen.is_of_vehicle);
        let size = self.panel("right", panel.size_range(280.0..=480.0), |ui, settings| {
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                for &(tab, title) in tabs {
                    ui.selectable_label(settings.tab == tab, title).sends(tab);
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
        self.screen.page = Some(std::mem::replace(&mut self.screen.room, egui::Rect::ZERO));
    }
}
