//! Proposing where guns and engines sit on a hull, from its outline at each heading alone.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::{data::naev::Slot, tools::prelude::*};

/// The number of sample points along the picture's radius, forward and to port. Heights are sampled twice as closely.
const STEPS: i32 = 32;

/// Points that lie on the hull at every heading, as do their mirror images. Only the centre line and the port side are
/// listed. The picture's radius is 1.
pub(super) struct HullPoints(Vec<Vec3>);

impl HullPoints {
    pub fn of(silhouette: &Silhouette) -> Self {
        let radius = silhouette.size().max_element() / 2.0;
        let frames = silhouette.frames();
        let is_on_hull = |place: &DVec3| {
            let shows = |frame: u32, y: f64| {
                let anchor = Anchor::Marker(Point { x: place.x, y, h: place.z });
                silhouette.contains(frame, radius * anchor.offset(Attitude::of_frame(frame, frames)))
            };
            (0..frames).step_by(frames as usize / 24 + 1).all(|frame| shows(frame, place.y) && shows(frame, -place.y))
        };
        let middle = |(x, y): (i32, i32)| {
            let column =
                (-STEPS..=STEPS).map(|h| DVec3::new(x.into(), y.into(), f64::from(h) / 2.0) / f64::from(STEPS));
            let on_hull: Vec<DVec3> = column.filter(is_on_hull).collect();
            on_hull.get(on_hull.len() / 2).map(|place| place.as_vec3())
        };
        let plan = (-STEPS..=STEPS).into_par_iter().flat_map_iter(|x| (0..=STEPS).map(move |y| (x, y)));
        Self(plan.filter_map(middle).collect())
    }

    /// A mount for each of `slots`. Slots that are alike form mirrored pairs, and the rest go on the centre line.
    pub fn mounts(&self, slots: &[&Slot]) -> Vec<Vec3> {
        let groups = paired(slots);
        let pairs = groups.iter().filter(|(_, twin)| twin.is_some()).count();
        let beam = self.0.iter().filter(|place| place.x >= 0.0).map(|place| place.y).fold(0.0, f32::max);
        let spacing = 0.5 / (groups.len() as f32).sqrt().max(3.0);
        let mut mounts = vec![Vec3::ZERO; slots.len()];
        let mut taken: Vec<Vec3> = Vec::new();
        let mut lanes = (1..).map(|lane| 0.9 * beam * lane as f32 / (pairs + 1) as f32);
        for (first, twin) in groups {
            let lane = twin.and_then(|_| lanes.next()).unwrap_or(0.0);
            let is_free =
                |place: &Vec3| taken.iter().all(|other| other.truncate().distance(place.truncate()) >= spacing);
            let is_in_place = |place: &Vec3| place.x > 0.0 && twin.is_some() == (place.y > 0.0);
            // The very edge of the hull comes and goes from frame to frame, so the mount stands back from it.
            let front =
                self.best(|place| is_free(place) && is_in_place(place), |place| place.x - 4.0 * (place.y - lane).abs());
            let place = self.nearest(front - Vec3::X * 0.04);
            taken.push(place);
            mounts[first] = place;
            twin.inspect(|twin| mounts[*twin] = mirrored(place));
        }
        mounts
    }

    /// One emitter on the centre line if the stern is narrow, and otherwise a pair.
    pub fn emitters(&self) -> Vec<Vec3> {
        // Swept wings may reach further back than the engines do.
        let beam = self.0.iter().map(|place| place.y).fold(0.0, f32::max);
        let is_inboard = |place: &Vec3| place.y <= (0.5 * beam).max(0.2);
        let stern = self.best(is_inboard, |place| -place.x).x;
        let stern_edge = self.0.iter().filter(|place| is_inboard(place) && place.x <= stern + 0.1).map(|place| place.y);
        let (inner, outer) = stern_edge.fold((1.0, 0.0), |(inner, outer), y| (y.min(inner), y.max(outer)));
        let lane = match inner {
            0.0 if outer < 0.16 => 0.0,
            0.0 => 0.65 * outer,
            _ => f32::midpoint(inner, outer),
        };
        // The rearmost point is slightly inside the hull, which would hide the flame, so the emitter goes a little
        // behind it.
        let place = self.best(|_| true, |place| -place.x - 8.0 * (place.y - lane).abs()) - Vec3::X * 0.02;
        if place.y == 0.0 { vec![place] } else { vec![place, mirrored(place)] }
    }

    fn nearest(&self, wanted: Vec3) -> Vec3 {
        self.best(|_| true, |place| -place.truncate().distance(wanted.truncate()))
    }

    /// The point with the most `merit`, preferring those that are `allowed`. With no points it is the centre.
    fn best(&self, allowed: impl Fn(&Vec3) -> bool, merit: impl Fn(&Vec3) -> f32) -> Vec3 {
        let order = |a: &&Vec3, b: &&Vec3| allowed(a).cmp(&allowed(b)).then(merit(a).total_cmp(&merit(b)));
        self.0.iter().max_by(order).copied().unwrap_or_default()
    }
}

fn mirrored(place: Vec3) -> Vec3 {
    place.with_y(-place.y)
}

/// Pairs up slots of the same size and property, and returns their indices. An odd slot has no twin.
fn paired(slots: &[&Slot]) -> Vec<(usize, Option<usize>)> {
    let mut groups: Vec<(usize, Option<usize>)> = Vec::new();
    for (index, slot) in slots.iter().enumerate() {
        let is_alike = |other: &Slot| other.size == slot.size && other.prop.as_deref() == slot.prop.as_deref();
        match groups.iter_mut().find(|(first, twin)| twin.is_none() && is_alike(slots[*first])) {
            Some((_, twin)) => *twin = Some(index),
            None => groups.push((index, None)),
        }
    }
    groups
}
