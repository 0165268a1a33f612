//! The import dialog's preview: the new ship beside the ship that it is modelled on, to one scale.

use bevy_egui::egui::{Align2, FontId, Rect, TextureHandle, Vec2, vec2};
use image::RgbaImage;

use crate::{
    sandbox::{Importer, Order, ui::prelude::*},
    tools::{edit::Part, import::Preview},
};

pub(super) const SIZE: Vec2 = vec2(440.0, 280.0);
/// The room for the names beneath the ships.
const CAPTION: f32 = 22.0;

#[derive(Default)]
pub struct PreviewPane {
    frame: u32,
    is_lit: bool,
    shown: Option<Textures>,
}

/// The textures of one frame of a preview.
struct Textures {
    of: (Arc<Preview>, u32, bool),
    own: TextureHandle,
    like: Option<TextureHandle>,
}

impl PreviewPane {
    pub(super) fn show(&mut self, ui: &mut Ui, importer: &Importer) {
        let (_, area) = ui.allocate_space(SIZE);
        ui.painter().rect_filled(area, 4.0, theme::WELL);
        let mut message = |text: &str, colour| {
            ui.place(area.shrink(16.0), egui::Label::new(RichText::new(text).color(colour)).wrap());
        };
        match &importer.preview {
            None => message("Reading it…", theme::FAINT),
            Some(Err(why)) => message(&why.to_string(), theme::BAD),
            Some(Ok(preview)) => self.paint(&ui.painter_at(area), preview, &importer.order),
        }
        ui.horizontal(|ui| {
            ui.label("Turn");
            ui.spacing_mut().slider_width = 240.0;
            ui.add(egui::Slider::new(&mut self.frame, 0..=Preview::HEADINGS - 1).show_value(false));
            ui.checkbox(&mut self.is_lit, "Engines lit");
        });
    }

    fn paint(&mut self, painter: &egui::Painter, preview: &Arc<Preview>, order: &Order) {
        let (frame, is_lit) = (self.frame, self.is_lit);
        self.shown.take_if(|Textures { of, .. }| !Arc::ptr_eq(&of.0, preview) || (of.1, of.2) != (frame, is_lit));
        let load = |image: &RgbaImage| {
            let size = [image.width(), image.height()].map(|side| side as usize);
            let pixels = egui::ColorImage::from_rgba_unmultiplied(size, image);
            painter.ctx().load_texture("preview", pixels, egui::TextureOptions::LINEAR)
        };
        let Textures { own, like, .. } = self.shown.get_or_insert_with(|| Textures {
            of: (preview.clone(), frame, is_lit),
            own: load(&preview.frames[frame as usize][usize::from(is_lit)]),
            like: preview.like_frames.get(frame as usize).map(load),
        });
        let area = painter.clip_rect();
        let (size, like_size) = (preview.size as f32, like.as_ref().map_or(0.0, |_| preview.like_size as f32));
        let zoom =
            (area.width() / (size + like_size)).min((area.height() - 2.0 * CAPTION) / size.max(like_size)).min(4.0);
        let left = area.center().x - zoom * (size + like_size) / 2.0;
        let ship = |texture: &TextureHandle, start: f32, size: f32, name: &str| {
            let centre = egui::pos2(left + zoom * (start + size / 2.0), area.center().y);
            let place =
                Rect::from_center_size(centre, texture.size_vec2() * zoom * size / texture.size_vec2().max_elem());
            widgets::picture(painter, texture, place);
            let foot = egui::pos2(centre.x, area.bottom() - CAPTION / 2.0);
            painter.text(foot, Align2::CENTER_CENTER, name, FontId::proportional(12.0), theme::FAINT);
            centre
        };
        let names = if order.replaces_art { ["New", "Now"] } else { [order.name.as_str(), &order.drawing.like] };
        let centre = ship(own, 0.0, size, names[0]);
        like.as_ref().map(|like| ship(like, size, like_size, names[1]));

        if frame == 0 {
            let (corner, font) = (area.left_top() + vec2(8.0, 6.0), FontId::proportional(12.0));
            painter.text(corner, Align2::LEFT_TOP, "Both should face right", font, theme::FAINT);
        }
        let mounts = preview.hull.mounts.iter().map(|place| (Part::Mount(0), place));
        let emitters = preview.hull.emitters.iter().map(|(_, place)| (Part::Emitter(0), place));
        for (part, place) in mounts.chain(emitters).filter(|_| !order.replaces_art) {
            let offset = preview.offset(*place, frame).as_vec2() * zoom;
            painter.circle_stroke(centre + vec2(offset.x, -offset.y), 3.5, (1.5, theme::of_part(part)));
        }
    }
}
