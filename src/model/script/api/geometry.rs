//! The calls that test whether two things touch: the Lua module `collide`, and a pilot's `collisionTest`.

use glam::DVec2;

use super::{definitions::width, prelude::*};

/// The Lua instructions that a script is charged for comparing the outlines of two ships.
const COST_OF_OUTLINES: u32 = 2000;
/// Outlines are compared at points this many pixels apart, or at `MOST_POINTS` along each axis if that is fewer.
const GRAIN: f64 = 2.0;
const MOST_POINTS: f64 = 64.0;
/// A ship's radius as a share of its picture's width.
pub(super) const RADIUS: f64 = 0.4;

pub(super) fn install(collide: &Module, vec2: &Module, pilot: &Module) -> Result<()> {
    let circle_line = |_: &Lua, (Vector(centre), radius, Vector(from), Vector(to)): (_, f64, _, _)| {
        let mut points = circle_crossings(centre, radius, from, to).map(Vector);
        Ok((points.next(), points.next()))
    };
    collide.add("circle_line", circle_line)?;
    vec2.add("collideCircleLine", circle_line)?;
    collide
        .add("line_line", |_, (Vector(a), Vector(b), Vector(c), Vector(d))| Ok(crossing([a, b], [c, d]).map(Vector)))?;
    vec2.add("collideLineLine", |_, (Vector(a), Vector(b), Vector(c), Vector(d))| {
        // The game's codes are 0 for apart, 1 for crossing, 2 for parallel and 3 for lying on one line.
        let point = crossing([a, b], [c, d]);
        let code = match [d - c, c - a].map(|other| (b - a).perp_dot(other) == 0.0) {
            [true, is_on_line] => 2 + u8::from(is_on_line),
            [false, _] => u8::from(point.is_some()),
        };
        Ok((code, Vector(point.unwrap_or_default())))
    })?;
    pilot.add("collisionTest", collision)
}

/// Where the segment from `from` to `to` crosses a circle's edge, in order along the segment.
fn circle_crossings(centre: DVec2, radius: f64, from: DVec2, to: DVec2) -> impl Iterator<Item = DVec2> {
    let (direction, length) = (to - from).normalize_and_length();
    let nearest = (centre - from).dot(direction);
    let half_chord = (radius * radius - centre.distance_squared(from + direction * nearest)).sqrt();
    let distances = [nearest - half_chord, nearest + half_chord].into_iter().take(1 + usize::from(half_chord > 0.0));
    distances.filter(move |along| (0.0..=length).contains(along)).map(move |along| from + direction * along)
}

/// The one point at which two segments cross.
fn crossing([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> Option<DVec2> {
    let shares = [d - c, b - a].map(|along| (c - a).perp_dot(along) / (b - a).perp_dot(d - c));
    shares.iter().all(|share| (0.0..=1.0).contains(share)).then(|| a.lerp(b, shares[0]))
}

/// A ship's place on the picture and its outline. One that the simulation has not built is a disc.
struct Shape {
    centre: DVec2,
    heading: f64,
    width: f64,
    blueprint: Option<Arc<Blueprint>>,
}

impl Shape {
    fn of(lua: &Lua, id: PilotId, squash: DVec2) -> Result<Self> {
        let (motion, blueprint) = host(lua).pilot(id).map(|pilot| (pilot.motion, pilot.blueprint.clone()))?;
        Ok(Self { centre: motion.position * squash, heading: motion.heading, width: width_of(lua, id)?, blueprint })
    }

    fn covers(&self, place: DVec2) -> bool {
        match &self.blueprint {
            Some(blueprint) => blueprint.look.outline().contains(self.heading, place - self.centre),
            None => place.distance(self.centre) <= RADIUS * self.width,
        }
    }
}

/// The width of a pilot's picture in pixels.
pub(super) fn width_of(lua: &Lua, id: PilotId) -> Result<f64> {
    let (known, ship) = host(lua).pilot(id).map(|pilot| (pilot.facts.size, pilot.fitted.ship.clone()))?;
    known.map_or_else(|| width(lua, &ship), Ok)
}

/// A point that the two ships both cover, if there is one.
fn collision(lua: &Lua, (own, other): (PilotId, PilotId)) -> Result<Option<Vector>> {
    if !host(lua).pilot(other)?.conduct.can_be_targeted() {
        return Ok(None);
    }
    let squash = DVec2::new(1.0, host(lua).rules().world_squash);
    let [a, b] = [Shape::of(lua, own, squash)?, Shape::of(lua, other, squash)?];
    let least = (a.centre - a.width / 2.0).max(b.centre - b.width / 2.0);
    let overlap = (a.centre + a.width / 2.0).min(b.centre + b.width / 2.0) - least;
    if overlap.min_element() < 0.0 {
        return Ok(None);
    }
    lua::spend(lua, COST_OF_OUTLINES)?;
    let counts = (overlap / GRAIN).ceil().clamp(DVec2::ONE, DVec2::splat(MOST_POINTS));
    let cells = (0..counts.x as u32).flat_map(|x| (0..counts.y as u32).map(move |y| DVec2::new(x.into(), y.into())));
    let mut points = cells.map(|cell| least + overlap * (cell + 0.5) / counts);
    Ok(points.find(|place| a.covers(*place) && b.covers(*place)).map(|place| Vector(place / squash)))
}
