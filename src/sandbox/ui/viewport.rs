//! The mouse and the editing keys on the scene: moving the camera, and dragging mounts and emitters on the turntable.

use std::f64::consts::TAU;

use bevy::math::DVec2;
use bevy_egui::egui::{Key, Modifiers, PointerButton, Response, Sense};

use super::{edit_tab, model_look, prelude::*};
use crate::{
    data::art::frame_at,
    engine::{
        hud,
        sim::{Pilot, Previous, Space},
        view::{CameraSettings, Exhibits, ModelLook, Pose, Viewpoint},
    },
    sandbox::{Dialogs, EditRequest, Intent},
    tools::edit::{Edit, Part, Record},
};

/// How near the pointer must be to pick a point, in pixels.
const REACH: f32 = 12.0;

/// A point that is being dragged, the view in which it was grabbed, and its offset from the pointer.
pub(super) struct Grip {
    part: Part,
    /// Its mirror twin when it was grabbed. The two stay a pair through the drag, even across the keel.
    twin: Option<Part>,
    pose: Pose,
    offset: DVec2,
}

pub(super) fn show(
    mut layout: Layout,
    player: Single<(&Built, &Pose, &mut Motion, &mut Previous, &mut Pilot), With<Player>>,
    (page, viewpoint, exhibits, space): (Res<State<Page>>, Res<Viewpoint>, Res<Exhibits>, Res<Space>),
    (dialogs, catalogue): (Res<Dialogs>, Res<Catalogue>),
    (mut camera_settings, mut overlays, mut intent): (ResMut<CameraSettings>, ResMut<Overlays>, ResMut<Intent>),
    mut look: ResMut<ModelLook>,
    mut grip: Local<Option<Grip>>,
) {
    let (blueprint, pose, mut motion, mut previous, mut pilot) = player.into_inner();
    let mut heading = motion.heading;
    let (context, page) = (layout.context(), **page);
    let send_edit = |edit: Option<Edit>| {
        if let Some((edit, ship)) = edit.zip(blueprint.as_ship()) {
            context.send(EditRequest::edit(&Record::of_ship(&catalogue, ship.hull()), edit));
        }
    };
    if let (Page::Workbench, Pilot::Stand { spin }) = (page, &mut *pilot) {
        layout.panel("turntable", egui::Panel::top("turntable bar"), |ui, _| {
            turntable(ui, blueprint, &mut heading, spin, (&mut camera_settings, &mut overlays, &mut intent, &mut look))
        });
    }
    if page != Page::Workbench {
        look.shading = default();
    }
    let (room, middle) = (layout.room(), layout.middle());
    let mut ui = layout.rest("viewport");
    camera_settings.clear_area = Some(Rect::new(middle.min.x, middle.min.y, middle.max.x, middle.max.y));
    let response = ui.allocate_rect(room, Sense::CLICK | Sense::DRAG);
    let on_picture = |pointer: egui::Pos2| viewpoint.place_at(Vec2::new(pointer.x, pointer.y));
    if let Some(pointer) = response.hover_pos() {
        intent.pointer = Some((on_picture(pointer) - pose.centre) / space.squash);
        camera_settings
            .zoom_by(ui.input(|input| f64::from(input.zoom_delta() * (input.smooth_scroll_delta.y / 400.0).exp())));
    }
    if page == Page::Workbench {
        let views =
            exhibits.hulls.iter().map(|exhibit| exhibit.pose).chain((camera_settings.tilt == 0.0).then_some(*pose));
        let selected = overlays.selected;
        let under = |pointer: egui::Pos2| {
            nearest(blueprint, selected, views.clone(), on_picture(pointer), f64::from(REACH) / viewpoint.zoom)
        };
        if response.hover_pos().and_then(under).is_some() {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grab);
        }
        if response.clicked() || response.drag_started_by(PointerButton::Primary) {
            *grip = ui.input(|input| input.pointer.press_origin()).or(response.interact_pointer_pos()).and_then(under);
            if let Some(grip) = grip.as_mut() {
                let placed = edit_tab::placed(blueprint);
                // A click on the selected one of a stack goes on to the next.
                if response.clicked() && selected == Some(grip.part) {
                    let stack = placed.stacked_with(grip.part);
                    grip.part = *stack.iter().find(|other| **other > grip.part).or(stack.first()).unwrap_or(&grip.part);
                }
                grip.twin = placed.twin(grip.part).filter(|_| !intent.moves_alone);
            }
            overlays.selected =
                grip.as_ref().map(|grip| grip.part).or(overlays.selected.filter(|_| !response.clicked()));
            ui.send(EditRequest::EndGesture);
        }
        *grip = grip.take().filter(|_| response.dragged() || response.drag_stopped());
        let target = grip.as_ref().zip(released_at(&ui).or(response.interact_pointer_pos()));
        let modifiers = ui.input(|input| input.modifiers);
        send_edit(target.and_then(|(grip, pointer)| drag(blueprint, grip, on_picture(pointer), modifiers)));
    }
    if !dialogs.has_keyboard() && !ui.ctx().egui_wants_keyboard_input() {
        let selected = overlays.selected.filter(|_| page == Page::Workbench);
        send_edit(selected.and_then(|part| nudge(&ui, blueprint, part, intent.moves_alone)));
    }
    if grip.is_none() {
        look_around(&response, page, blueprint, *viewpoint, &mut camera_settings, &mut heading);
    }
    if heading != motion.heading {
        motion.heading = heading;
        previous.0 = None;
    }
}

/// On the turntable a plain drag turns the ship and a right drag tips a model too. Any other drag frees the camera.
fn look_around(
    response: &Response,
    page: Page,
    blueprint: &Blueprint,
    viewpoint: Viewpoint,
    camera_settings: &mut CameraSettings,
    heading: &mut f64,
) {
    let delta = response.drag_delta();
    if response.double_clicked() {
        camera_settings.free = None;
        camera_settings.zoom = 1.0;
        camera_settings.tilt = 0.0;
    } else if page == Page::Workbench && response.dragged() && !response.dragged_by(PointerButton::Middle) {
        *heading += f64::from(delta.x) * 0.01;
        if response.dragged_by(PointerButton::Secondary) && blueprint.look.model.is_some() {
            camera_settings.tilt += delta.y * 0.01;
        }
    } else if response.dragged() {
        camera_settings.free =
            Some(viewpoint.centre + DVec2::new(-f64::from(delta.x), delta.y.into()) / viewpoint.zoom);
    }
}

/// Where a mouse button was released in this frame. In a slow frame the pointer may have moved on since.
fn released_at(ui: &Ui) -> Option<egui::Pos2> {
    ui.input(|input| {
        input.events.iter().find_map(|event| match event {
            egui::Event::PointerButton { pos, pressed: false, .. } => Some(*pos),
            _ => None,
        })
    })
}

/// The part under the pointer. The `selected` one wins among several, so that any part in a stack can be dragged.
fn nearest(
    blueprint: &Blueprint,
    selected: Option<Part>,
    views: impl Iterator<Item = Pose>,
    pointer: DVec2,
    reach: f64,
) -> Option<Grip> {
    let grips = views.flat_map(|pose| {
        hud::parts(blueprint).map(move |(part, anchor)| Grip {
            part,
            twin: None,
            pose,
            offset: pose.locate(anchor) - pointer,
        })
    });
    // The selected part counts as nearer by half the reach, so it wins unless the pointer is plainly on another.
    let distance = |grip: &Grip| grip.offset.length() - if Some(grip.part) == selected { reach / 2.0 } else { 0.0 };
    grips.filter(|grip| grip.offset.length() <= reach).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// Where `part` is, if it can be moved.
fn movable(blueprint: &Blueprint, part: Part) -> Option<Anchor> {
    let (_, anchor) = hud::parts(blueprint).find(|(other, _)| *other == part)?;
    (!matches!(anchor, Anchor::Marker(_))).then_some(anchor)
}

/// The edit that moves a dragged part, by whole pixels or with Alt by tenths. With Shift only its height changes.
fn drag(blueprint: &Blueprint, grip: &Grip, pointer: DVec2, modifiers: Modifiers) -> Option<Edit> {
    let anchor = movable(blueprint, grip.part)?;
    let offset = (pointer + grip.offset - grip.pose.centre) / grip.pose.scale;
    let grain = if modifiers.alt { 10.0 } else { 1.0 };
    let old = anchor.point();
    let attitude = grip.pose.attitude;
    let new = if modifiers.shift { anchor.raised_to(offset, attitude) } else { anchor.slid_to(offset, attitude) };
    let snap = |old: f64, new: f64| if (new - old).abs() * grain < 0.5 { old } else { (new * grain).round() / grain };
    let snapped = Point { x: snap(old.x, new.x), y: snap(old.y, new.y), h: snap(old.h, new.h) };
    Some(edit_tab::placed(blueprint).moved(grip.part, grip.twin, snapped))
}

fn pressed(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) > 0
}

/// What the arrows and Delete do to the selected part.
fn nudge(ui: &Ui, blueprint: &Blueprint, part: Part, moves_alone: bool) -> Option<Edit> {
    let point = movable(blueprint, part)?.point();
    let axis = |modifiers, more, less| {
        f64::from(i8::from(pressed(ui, modifiers, more)) - i8::from(pressed(ui, modifiers, less)))
    };
    let rise = axis(Modifiers::SHIFT, Key::ArrowUp, Key::ArrowDown);
    let moved = Point {
        x: point.x + axis(Modifiers::NONE, Key::ArrowRight, Key::ArrowLeft),
        y: point.y + axis(Modifiers::NONE, Key::ArrowUp, Key::ArrowDown),
        h: point.h + rise,
    };
    let deletion = pressed(ui, Modifiers::NONE, Key::Delete).then(|| Edit::Remove(part.route()));
    let placed = edit_tab::placed(blueprint);
    deletion.or((moved != point).then(|| placed.moved(part, placed.twin(part).filter(|_| !moves_alone), moved)))
}

fn turntable(
    ui: &mut Ui,
    blueprint: &Blueprint,
    heading: &mut f64,
    spin: &mut f64,
    (camera_settings, overlays, intent, look): (&mut CameraSettings, &mut Overlays, &mut Intent, &mut ModelLook),
) {
    ui.horizontal_wrapped(|ui| {
        let frames = blueprint.look.frames().unwrap_or(360);
        let mut frame = frame_at(*heading, frames);
        let mut turns = *spin != 0.0;
        let unit = if blueprint.look.frames().is_some() { "frame" } else { "degrees" };
        if ui.add(widgets::slider(&mut frame, 0..=frames - 1).text(unit)).changed() {
            *heading = f64::from(frame) * TAU / f64::from(frames);
        }
        ui.checkbox(&mut turns, "Turn");
        *spin = if turns { 0.7 } else { 0.0 };
        ui.checkbox(&mut intent.engines_lit, "Engines");
        ui.checkbox(&mut overlays.polygon, "Polygon");
        if camera_settings.tilt != 0.0 && ui.button("Game's angle").clicked() {
            camera_settings.tilt = 0.0;
        }
    });
    if blueprint.look.model.is_some() {
        ui.horizontal_wrapped(|ui| {
            model_look::lighting(ui, &mut look.lighting);
            model_look::shading(ui, &mut look.shading);
        });
    }
    let orbit = if blueprint.look.model.is_some() { " Right-drag orbits the model." } else { "" };
    let help = format!("Drag a point in any view for x and y, with Shift for h. Arrows nudge it.{orbit}");
    widgets::note(
        ui,
        theme::FAINT,
        model_look::legend(look.shading).filter(|_| blueprint.look.model.is_some()).unwrap_or(&help),
    );
}
