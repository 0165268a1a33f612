//! Checks the places where shots and trails start, against the hull and against each other.

use super::Report;
use crate::{data::art::Body, tools::prelude::*};

/// A tolerance that grows with the hull: a `share` of its size, but at `least` this many pixels.
struct Slack {
    least: f64,
    share: f64,
}

impl Slack {
    fn at(&self, size: f64) -> f64 {
        self.least.max(self.share * size)
    }
}

/// A point that is further off the hull than this gets a warning.
const FAR: Slack = Slack { least: 8.0, share: 0.16 };
/// A mount that is further off than this gets a note. A trail does not, since the engine's glow covers such a gap.
const VISIBLE: Slack = Slack { least: 9.0, share: 0.02 };
/// Two points that miss being mirror images by no more than this were probably meant to be.
const NEARLY: Slack = Slack { least: 6.0, share: 0.04 };

/// Checks the mounts and emitters that the XML gives, unless the model's markers replace them.
pub(super) fn check_written(report: &mut Report, ship: &Ship, look: &Look) {
    let model = look.model.as_deref();
    if model.is_none_or(|model| model.mounts.is_empty()) {
        let slots = ship.weapon_slots().filter(|slot| ship.owns(&slot.at));
        let placed = slots.map(|slot| Placed { what: slot.id.to_string(), kind: "", point: slot.mount, at: &slot.at });
        report.findings.extend(askew(&placed.collect::<Vec<_>>(), look.size));
    }
    if model.is_none_or(|model| model.emitters.is_empty()) {
        let placed = (1..).zip(&ship.emitters).map(|(number, emitter)| Placed {
            what: format!("trail emitter {number}"),
            kind: &emitter.trail,
            point: emitter.point,
            at: &emitter.at,
        });
        report.findings.extend(askew(&placed.collect::<Vec<_>>(), look.size));
        report.findings.extend(lost_trails(report, ship, look));
    }
}

/// A mount or an emitter, with the name to call it by in a message.
struct Placed<'a> {
    what: String,
    /// An emitter's trail. Only points of the same kind can make a pair.
    kind: &'a str,
    point: Point,
    at: &'a Location,
}

/// Reports two points that are almost mirror images, missing by a little on one axis, where neither has an exact twin.
fn askew(all: &[Placed], size: f64) -> Vec<Diagnostic> {
    let misses = |a: &Placed, b: &Placed| {
        let (p, q) = (a.point, b.point);
        let axes = [("x", p.x, q.x, p.x - q.x), ("y", p.y, q.y, p.y + q.y), ("h", p.h, q.h, p.h - q.h)];
        let is_across = a.kind == b.kind && p.y * q.y < 0.0;
        is_across.then(|| axes.into_iter().filter(|axis| axis.3.abs() >= 1.0).collect::<Vec<_>>())
    };
    let has_twin = |one: &Placed| all.iter().any(|other| misses(one, other).is_some_and(|axes| axes.is_empty()));
    let mut single: Vec<&Placed> = all.iter().filter(|one| !has_twin(one)).collect();
    let mut found = Vec::new();
    while let Some(later) = single.pop() {
        let near = |(index, earlier): (usize, &&Placed)| match misses(earlier, later)?[..] {
            [axis] if axis.3.abs() <= NEARLY.at(size) => Some((index, axis)),
            _ => None,
        };
        let Some((index, (axis, first, second, _))) = single.iter().enumerate().rev().find_map(near) else { continue };
        let pair = format!("{} and {}", single.remove(index).what, later.what);
        let message = format!("{pair} are nearly a mirrored pair, but their `{axis}` is {first} and {second}");
        let mirrored = rounded(if axis == "y" { -first } else { first }, 3);
        let advice = format!("for a pair, write `{axis}=\"{mirrored}\"`");
        found.push(Diagnostic::new(Code::Askew, later.at, message).help(advice));
    }
    found
}

/// Reports a ship with no emitters whose ancestor has some, since the game does not pass them on.
fn lost_trails(report: &Report, ship: &Ship, look: &Look) -> Option<Diagnostic> {
    let parent = ship.parent.as_ref().filter(|_| ship.emitters.is_empty())?;
    let is_unseen = look.body == Body::Missing && look.model.is_none();
    // The ship names a model of its own that cannot be found, and that model may well have trail markers.
    if is_unseen && ship.art.gfx.as_ref().is_some_and(|gfx| ship.owns(&gfx.at)) {
        return None;
    }
    let mut line = ship.ancestry(&report.catalogue.definitions.ships).take(limits::INHERITANCE + 1);
    let owner = line.find(|ancestor| !ancestor.emitters.is_empty())?;
    let emitters = counted(owner.emitters.len(), "trail emitter");
    let message = format!("{} has {emitters}, and {} inherits none", quoted(&owner.name), quoted(&ship.name));
    let unless = if is_unseen { ", unless its model has trail markers" } else { "" };
    let advice = format!("copy each `<trail_generator>` into this file{unless}");
    Some(Diagnostic::new(Code::LostTrails, &parent.at, message).help(advice))
}

/// Checks the mounts of a ship with no picture. One that is further out than the whole `size` must be off the hull.
pub(super) fn check_reach(report: &mut Report, ship: &Ship) {
    let Some(size) = ship.art.size.as_ref().map(|size| size.value).filter(|size| *size > 0.0) else { return };
    for slot in ship.weapon_slots() {
        let reach = slot.mount.x.hypot(slot.mount.y);
        if reach > size {
            let message = format!("{} is {reach:.0} px from the centre of a hull that is {size} px across", slot.id);
            report.add(Diagnostic::new(Code::MountOffHull, &slot.at, message));
        }
    }
}

/// Checks that each mount and emitter lies on the `hull`. A model's marker has no line in the XML, so it is reported on
/// `name`.
pub(super) fn check_on_hull(report: &mut Report, ship: &Ship, name: &At<String>, look: &Look, hull: &Silhouette) {
    let catalogue = report.catalogue;
    let numbers = look.model.as_ref().map_or(&[][..], |model| &model.mount_numbers);
    let mounts = look.mounts(ship, catalogue.definitions.rules(report.era).projection);
    let named: Vec<(&Location, String)> = match numbers {
        [] => ship.weapon_slots().map(|slot| (&slot.at, slot.id.to_string())).collect(),
        _ => numbers.iter().map(|number| (&name.at, format!("the model's mount {number}"))).collect(),
    };
    for ((at, what), anchor) in named.into_iter().zip(mounts) {
        report.findings.extend(off_hull(hull, anchor, Code::MountOffHull, at, &what));
    }
    for (index, exhaust) in look.exhausts(catalogue, ship, &catalogue.rules_of(ship)).iter().enumerate() {
        let (at, what) = match (exhaust.anchor, ship.emitters.get(index)) {
            (Anchor::Trail(_), Some(emitter)) => (&emitter.at, "trail emitter"),
            _ => (&name.at, "the model's trail marker"),
        };
        let what = format!("{what} {}", index + 1);
        report.findings.extend(off_hull(hull, exhaust.anchor, Code::EmitterOffHull, at, &what));
    }
}

pub(super) fn describe_frame(frame: u32, frames: u32) -> String {
    format!("frame {frame} (heading {:.0}°)", Attitude::of_frame(frame, frames).heading.to_degrees())
}

fn off_hull(hull: &Silhouette, anchor: Anchor, code: Code, at: &Location, what: &str) -> Option<Diagnostic> {
    let frames = hull.frames();
    let gap = |frame| Some((frame, hull.distance(frame, anchor.offset(Attitude::of_frame(frame, frames)))?));
    let (frame, worst) = (0..frames).filter_map(gap).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let size = hull.size().max_element();
    let severity = if worst > FAR.at(size) {
        Severity::Warning
    } else if worst > VISIBLE.at(size) && code == Code::MountOffHull {
        Severity::Note
    } else {
        return None;
    };
    let message = format!("{what} is {worst:.0} px off the hull in {}", describe_frame(frame, frames));
    let advice = match anchor {
        Anchor::Marker(_) => "move it on to the hull in the modelling program, and export again",
        _ => "drag it on to the hull in the sandbox's workbench",
    };
    Some(Diagnostic::new(code, at, message).graded(severity).help(advice).in_frame(frame))
}
