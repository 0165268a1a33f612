//! The pointer on the scene, and the turntable's controls.

use std::f64::consts::TAU;

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, Key, Modifiers, PointerButton, Response, Sense, Ui};

use super::{edit_tab, layout::Layout, widgets};
use crate::{
    data::{art::frame_at, catalogue::Catalogue, naev::Point},
    engine::{
        hud::{self, Overlays, theme},
        sim::{Built, Pilot, Player, Previous, Space},
        view::{CameraSettings, Exhibits, Pose, Viewpoint},
    },
    model::{
        blueprint::Blueprint,
        flight::{Anchor, Motion},
    },
    sandbox::{Dialog, EditRequest, Editor, Intent, Page},
    tools::edit::{Edit, Part, Record},
};

/// How near the pointer must be to pick a point, in pixels.
const REACH: f32 = 12.0;

/// A point being dragged, the view in which it was taken, and where on it.
pub(super) struct Grip {
    part: Part,
    pose: Pose,
    offset: DVec2,
}

pub(super) fn show(
    mut layout: Layout,
    player: Single<(&Built, &Pose, &mut Motion, &mut Previous, &mut Pilot), With<Player>>,
    (page, viewpoint, exhibits, space): (Res<Page>, Res<Viewpoint>, Res<Exhibits>, Res<Space>),
    (editor, catalogue): (Res<Editor>, Res<Catalogue>),
    (mut camera_settings, mut overlays, mut intent): (ResMut<CameraSettings>, ResMut<Overlays>, ResMut<Intent>),
    mut requests: MessageWriter<EditRequest>,
    mut grip: Local<Option<Grip>>,
) -> Result {
    let (blueprint, pose, mut motion, mut previous, mut pilot) = player.into_inner();
    let mut heading = motion.heading;
    let request = |edit| Some(EditRequest::edit(&Record::of_ship(&catalogue, blueprint.as_ship()?.hull()), edit));
    if let (Page::Workbench, Pilot::Stand { spin }) = (*page, &mut *pilot) {
        layout.panel("turntable", egui::Panel::top("turntable bar"), |ui, _| {
            turntable(ui, blueprint, &mut heading, spin, (&mut camera_settings, &mut overlays, &mut intent))
        })?;
    }
    let room = layout.room.0;
    let mut ui = layout.rest("viewport")?;
    camera_settings.clear_area = Some(Rect::new(room.min.x, room.min.y, room.max.x, room.max.y));
    let response = ui.allocate_rect(room, Sense::CLICK | Sense::DRAG);
    let on_picture = |pointer: egui::Pos2| viewpoint.to_picture(Vec2::new(pointer.x, pointer.y));
    if let Some(pointer) = response.hover_pos() {
        intent.pointer = Some((on_picture(pointer) - pose.centre) / space.squash);
        camera_settings
            .zoom_by(ui.input(|input| f64::from(input.zoom_delta() * (input.smooth_scroll_delta.y / 400.0).exp())));
    }
    if *page == Page::Workbench {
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
            overlays.selected =
                grip.as_ref().map(|grip| grip.part).or(overlays.selected.filter(|_| !response.clicked()));
            requests.write(EditRequest::EndGesture);
        }
        *grip = grip.take().filter(|_| response.dragged() || response.drag_stopped());
        let target = grip.as_ref().zip(released_at(&ui).or(response.interact_pointer_pos()));
        requests.write_batch(target.and_then(|(grip, pointer)| {
            request(drag(blueprint, grip, on_picture(pointer), ui.input(|input| input.modifiers))?)
        }));
    }
    // After the drag, or its last move would redo what an undo in the same frame had undone.
    if editor.dialog == Dialog::None && !ui.ctx().egui_wants_keyboard_input() {
        requests.write_batch(shortcuts(&ui));
        let selected = overlays.selected.filter(|_| *page == Page::Workbench);
        requests.write_batch(selected.and_then(|part| request(nudge(&ui, blueprint, part)?)));
    }
    if grip.is_none() {
        look_around(&response, *page, blueprint, *viewpoint, &mut camera_settings, &mut heading);
    }
    if heading != motion.heading {
        motion.heading = heading;
        previous.0 = None;
    }
    Ok(())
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
        camera_settings.tilt += if response.dragged_by(PointerButton::Secondary) && blueprint.look.model.is_some() {
            delta.y * 0.01
        } else {
            0.0
        };
    } else if response.dragged() {
        camera_settings.free =
            Some(viewpoint.centre + DVec2::new(-f64::from(delta.x), delta.y.into()) / viewpoint.zoom);
    }
}

/// Where a button was let go in this frame. On a slow one the pointer may have moved on since.
fn released_at(ui: &Ui) -> Option<egui::Pos2> {
    ui.input(|input| {
        input.events.iter().find_map(|event| match event {
            egui::Event::PointerButton { pos, pressed: false, .. } => Some(*pos),
            _ => None,
        })
    })
}

/// The part under the pointer. Of several there it is the `selected` one, so that any in a stack can be dragged.
fn nearest(
    blueprint: &Blueprint,
    selected: Option<Part>,
    views: impl Iterator<Item = Pose>,
    pointer: DVec2,
    reach: f64,
) -> Option<Grip> {
    let grips = views.flat_map(|pose| {
        hud::parts(blueprint).map(move |(part, anchor)| Grip { part, pose, offset: pose.locate(anchor) - pointer })
    });
    // The selected one wins unless the pointer is plainly on another.
    let distance = |grip: &Grip| grip.offset.length() - if Some(grip.part) == selected { reach / 2.0 } else { 0.0 };
    grips.filter(|grip| grip.offset.length() <= reach).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// Where `part` is, if it can be moved.
fn movable(blueprint: &Blueprint, part: Part) -> Option<Anchor> {
    let (_, anchor) = hud::parts(blueprint).find(|(other, _)| *other == part)?;
    edit_tab::fixed_by(blueprint, anchor).is_none().then_some(anchor)
}

/// The move of a part, to whole pixels, or with Alt to tenths. With Shift only its height changes.
fn drag(blueprint: &Blueprint, grip: &Grip, pointer: DVec2, modifiers: Modifiers) -> Option<Edit> {
    let anchor = movable(blueprint, grip.part)?;
    let offset = (pointer + grip.offset - grip.pose.centre) / grip.pose.scale;
    let grain = if modifiers.alt { 10.0 } else { 1.0 };
    let old = anchor.point();
    let new = if modifiers.shift {
        anchor.raised_to(offset, grip.pose.attitude)
    } else {
        anchor.slid_to(offset, grip.pose.attitude)
    };
    let snap = |old: f64, new: f64| if (new - old).abs() * grain < 0.5 { old } else { (new * grain).round() / grain };
    Some(grip.part.moved(old, Point { x: snap(old.x, new.x), y: snap(old.y, new.y), h: snap(old.h, new.h) }))
}

fn pressed(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) > 0
}

fn shortcuts(ui: &Ui) -> impl Iterator<Item = EditRequest> {
    let command = Modifiers::COMMAND;
    let all = [
        (command | Modifiers::SHIFT, Key::Z, EditRequest::Step(1)),
        (command, Key::Y, EditRequest::Step(1)),
        (command, Key::Z, EditRequest::Step(-1)),
        (command, Key::S, EditRequest::Review),
    ];
    all.into_iter().filter_map(|(modifiers, key, request)| pressed(ui, modifiers, key).then_some(request))
}

/// What the arrows and Delete do to the selected part.
fn nudge(ui: &Ui, blueprint: &Blueprint, part: Part) -> Option<Edit> {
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
    deletion.or((moved != point).then(|| part.moved(point, moved)))
}

fn turntable(
    ui: &mut Ui,
    blueprint: &Blueprint,
    heading: &mut f64,
    spin: &mut f64,
    (camera_settings, overlays, intent): (&mut CameraSettings, &mut Overlays, &mut Intent),
) {
    ui.horizontal(|ui| {
        let frames = blueprint.look.frames().unwrap_or(360);
        let mut frame = frame_at(*heading, frames);
        let mut turns = *spin != 0.0;
        if ui
            .add(
                egui::Slider::new(&mut frame, 0..=frames - 1)
                    .custom_parser(widgets::typed_number)
                    .text(if blueprint.look.frames().is_some() { "frame" } else { "degrees" }),
            )
            .changed()
        {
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
    let orbit = if blueprint.look.model.is_some() { " Right-drag orbits the model." } else { "" };
    widgets::note(
        ui,
        theme::FAINT,
        format!("Drag a point in any view for x and y, with Shift for h. Arrows nudge it, and F fires it.{orbit}"),
    );
}
