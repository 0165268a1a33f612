//! Turns what egui painted into a drawing.

use std::ops::Range;

use bevy::{
    prelude::*,
    render::{Extract, Render, RenderApp, RenderSystems, render_resource::UniformBuffer},
};
use bevy_egui::{
    EguiManagedTextures, EguiOutput, EguiPlugin, EguiRenderOutput,
    egui::{
        self, TextureId,
        epaint::{Primitive, Vertex, WHITE_UV},
    },
};

use super::{Drawing, Uploader};
use crate::engine::view::{Brush, canvas::Strokes};

/// The area in points from which triangles of one colour are worth a draw of their own, which reads no picture.
const LARGE: f32 = 1500.0;

/// bevy_egui, with [`DirectRenderPlugin`](super::DirectRenderPlugin) in place of its own pass, which can draw only into
/// the texture of Bevy's pipeline.
pub(crate) struct DirectEguiPlugin;

const EGUI: EguiPlugin = EguiPlugin { bindless_mode_array_size: None };

impl Plugin for DirectEguiPlugin {
    fn build(&self, app: &mut App) {
        EGUI.build(app);
        app.sub_app_mut(RenderApp)
            .add_systems(ExtractSchedule, extract)
            .add_systems(Render, upload.in_set(RenderSystems::PrepareBindGroups));
    }

    fn finish(&self, app: &mut App) {
        // bevy_egui adds its own drawing now, if it finds a renderer.
        let renderer = app.remove_sub_app(RenderApp).expect("`build` has used it");
        EGUI.finish(app);
        app.insert_sub_app(RenderApp, renderer);
    }
}

/// This frame's widgets.
#[derive(Resource, Default)]
pub(super) struct WidgetDrawing {
    pub drawing: Drawing,
    clip_from_points: UniformBuffer<Mat4>,
}

fn extract(
    widgets: ResMut<WidgetDrawing>,
    contexts: Extract<Query<(Entity, &Camera, &EguiOutput, &EguiRenderOutput)>>,
    textures: Extract<Res<EguiManagedTextures>>,
) {
    let WidgetDrawing { drawing, clip_from_points } = widgets.into_inner();
    drawing.clear();
    let Ok((context, camera, output, painted)) = contexts.single() else { return };
    let screen = URect::from_corners(UVec2::ZERO, camera.physical_target_size().unwrap_or_default());
    let points = screen.max.as_vec2() / output.pixels_per_point;
    clip_from_points.set(Mat4::orthographic_rh(0.0, points.x, points.y, 0.0, 0.0, 1.0));
    let to_pixels = |place: egui::Pos2| (Vec2::new(place.x, place.y) * output.pixels_per_point).round().as_uvec2();
    for job in &painted.paint_jobs {
        let clip = URect { min: to_pixels(job.clip_rect.min), max: to_pixels(job.clip_rect.max) }.intersect(screen);
        let Primitive::Mesh(mesh @ egui::Mesh { texture_id: TextureId::Managed(id), .. }) = &job.primitive else {
            continue;
        };
        let Some(texture) = textures.get(&(context, *id)).filter(|_| !clip.is_empty()) else { continue };
        let mut strokes = Strokes::default();
        for Vertex { pos, uv, color } in &mesh.vertices {
            let colour = Vec4::from(color.to_normalized_gamma_f32());
            strokes.vertex(Vec2::new(pos.x, pos.y), Vec2::new(uv.x, uv.y), colour, Vec2::ZERO);
        }
        drawing.add_vertices(&strokes.numbers);
        for (fill, indices) in runs(mesh) {
            let widget = || Brush::Widget {
                picture: texture.handle.clone(),
                is_letters: mesh.texture_id == TextureId::default(),
            };
            let brush = fill.map_or_else(widget, |colour| Brush::Panel { is_opaque: colour.is_opaque() });
            drawing.add_draw(brush, indices).clip = Some(clip);
        }
    }
}

/// Cuts the indices of `mesh` wherever a large area of one colour starts or ends, and gives that colour.
fn runs(mesh: &egui::Mesh) -> impl Iterator<Item = (Option<egui::Color32>, &[u32])> {
    let corners = |triangle: &[u32; 3]| triangle.map(|corner| &mesh.vertices[corner as usize]);
    let colour = |triangle: &[u32; 3]| {
        let corners @ [first, ..] = corners(triangle);
        let is_plain = corners.iter().all(|corner| corner.uv == WHITE_UV && corner.color == first.color);
        (is_plain && mesh.texture_id == TextureId::default()).then_some(first.color)
    };
    let area = |[a, b, c]: [&Vertex; 3]| (b.pos - a.pos).rot90().dot(c.pos - a.pos).abs() / 2.0;
    let mut runs: Vec<(_, Range<usize>)> = Vec::new();
    for alike in mesh.indices.as_chunks().0.chunk_by(|a, b| colour(a) == colour(b)) {
        let fill = colour(&alike[0]).filter(|_| alike.iter().map(corners).map(area).sum::<f32>() >= LARGE);
        let start = runs.last().map_or(0, |(_, last)| last.end);
        let end = start + 3 * alike.len();
        match runs.last_mut() {
            Some((None, last)) if fill.is_none() => last.end = end,
            _ => runs.push((fill, start..end)),
        }
    }
    runs.into_iter().map(|(fill, indices)| (fill, &mesh.indices[indices]))
}

fn upload(widgets: ResMut<WidgetDrawing>, uploader: Uploader) {
    let WidgetDrawing { drawing, clip_from_points } = widgets.into_inner();
    clip_from_points.write_buffer(&uploader.device, &uploader.queue);
    drawing.upload(clip_from_points.binding(), &uploader);
}

#[cfg(test)]
mod tests {
    use egui::{Color32, pos2};

    use super::*;

    #[test]
    fn only_large_areas_of_one_colour_are_drawn_apart() {
        let square = |side: f32| egui::Rect::from_min_max(pos2(0.0, 0.0), pos2(side, side));
        let mut mesh = egui::Mesh::default();
        // Its two triangles are large only together.
        mesh.add_colored_rect(square(40.0), Color32::RED);
        mesh.add_colored_rect(square(100.0), Color32::BLUE);
        // One is small, one shows letters, and one has a corner of another colour in both of its triangles.
        mesh.add_colored_rect(square(10.0), Color32::GREEN);
        mesh.add_rect_with_uv(square(100.0), square(1.0), Color32::BLUE);
        mesh.add_colored_rect(square(100.0), Color32::BLUE);
        mesh.vertices[17].color = Color32::RED;
        let cut = Vec::from_iter(runs(&mesh).map(|(fill, indices)| (fill, indices.len())));
        assert_eq!(cut, [(Some(Color32::RED), 6), (Some(Color32::BLUE), 6), (None, 18)]);

        mesh.texture_id = TextureId::Managed(1);
        assert!(runs(&mesh).all(|(fill, _)| fill.is_none()));
    }
}
